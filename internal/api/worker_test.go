//go:build worker

package api_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/shared"
	"github.com/lsmlab/lsmlab/internal/site"
)

// startWorker builds the site and the Worker, runs them in workerd on loopback, and returns their URL.
func startWorker(t testing.TB) string {
	root, dir := shared.Root(t), t.TempDir()
	write := func(name string) func(site.Files, error) {
		return func(files site.Files, err error) {
			if err == nil {
				err = files.Write(filepath.Join(dir, name))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	write("public")((&site.Builder{Source: root}).Build())
	write("worker")((&site.Builder{Source: root}).Worker())

	node := exec.Command("node", "testdata/miniflare.mjs", dir)
	node.Stderr = os.Stderr
	stdin, _ := node.StdinPipe()
	stdout, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stdin.Close(); node.Wait() })
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal("miniflare did not start: ", err)
	}
	return strings.TrimRight(url, "/\n")
}

func TestWorker(t *testing.T) {
	origin := startWorker(t)
	fetch := func(method, url, body string) (*http.Response, string) {
		req, _ := http.NewRequest(method, url, strings.NewReader(body))
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		content, err := io.ReadAll(res.Body)
		if err != nil {
			t.Fatal(err)
		}
		return res, string(content)
	}
	for _, r := range routes {
		url := target(origin, r.path)
		native := call(r.method, url, strings.NewReader(r.body))
		res, body := fetch(r.method, url, r.body)
		if res.StatusCode != r.status || body != native.Body.String() || res.Header.Get("Content-Type") != r.contentType {
			t.Errorf("%s %s: the Worker gave %d %.200s", r.method, r.path, res.StatusCode, body)
		}
	}
	if res, body := fetch("GET", origin+"/playground/", ""); !strings.Contains(body, `data-lsm="bpf"`) || !strings.Contains(res.Header.Get("Content-Security-Policy"), "wasm-unsafe-eval") {
		t.Errorf("the playground, or its policy, is missing: %d %v", res.StatusCode, res.Header)
	}
	if res, _ := fetch("GET", origin+"/widget.js", ""); res.Header.Get("Access-Control-Allow-Origin") != "*" {
		t.Errorf("widget.js is not open to other origins: %v", res.Header)
	}
	if res, _ := fetch("GET", origin+"/offline.html", ""); res.StatusCode != 200 || res.Header.Get("Content-Security-Policy") != "" {
		t.Errorf("the offline page could not run: %d %v", res.StatusCode, res.Header)
	}
	if res, body := fetch("GET", origin+"/no/such/page", ""); res.StatusCode != 404 || !strings.Contains(body, "This slot is empty") {
		t.Errorf("a missing page gave %d %.200s", res.StatusCode, body)
	}
}

// BenchmarkWorker times whole requests on loopback, once the Worker has started.
func BenchmarkWorker(b *testing.B) {
	origin := startWorker(b)
	get := func(b *testing.B, route string) {
		res, err := http.Get(origin + "/" + route + "?v=1&hook=file_open")
		if err != nil {
			b.Fatal(err)
		}
		defer res.Body.Close()
		_, err = io.Copy(io.Discard, res.Body)
		if err != nil || res.StatusCode != http.StatusOK {
			b.Fatal(res.Status, err)
		}
	}
	for _, route := range []string{"p", "api/evaluate", "api/figure.svg"} {
		b.Run(route, func(b *testing.B) {
			get(b, route)
			for b.Loop() {
				get(b, route)
			}
		})
	}
}
