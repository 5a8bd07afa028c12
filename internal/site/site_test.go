package site

import (
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lsmlab/lsmlab"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/shared"
)

var (
	builder = &Builder{Source: "../..", Base: Base{"https://example.org", "/"}}
	once    = sync.OnceValues(builder.Build)
)

func built(t *testing.T) Files {
	t.Helper()
	files, err := once()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func asset(t *testing.T, pattern string) string {
	for name := range built(t) {
		if ok, _ := filepath.Match("assets/"+pattern, name); ok {
			return name
		}
	}
	t.Fatalf("no asset is named %s", pattern)
	return ""
}

// TestChapterSize weighs each chapter with its styles and scripts. The engine comes later, and only when needed.
func TestChapterSize(t *testing.T) {
	const limit = 100_000
	files, largest := built(t), 0
	reference := regexp.MustCompile(`"[./]*(assets/[^"]+)"`)
	for name, html := range files {
		if name != "index.html" && !strings.HasPrefix(name, "learn/") && !strings.HasPrefix(name, "cases/") {
			continue
		}
		parts := map[string]bool{name: true}
		for _, pattern := range []string{"site-*.css", "site-*.js", "theme-*.js", "worker-*.js"} {
			parts[asset(t, pattern)] = true
		}
		for _, match := range reference.FindAllSubmatch(html, -1) {
			parts[string(match[1])] = true
		}
		weight := 0
		for part := range parts {
			weight += len(compress(files[part], "gzip"))
		}
		if weight > limit {
			t.Errorf("%s is %d bytes with gzip, which is over %d", name, weight, limit)
		}
		largest = max(largest, weight)
	}
	t.Logf("the largest chapter is %d bytes gzipped, with its styles and scripts", largest)
	if largest == 0 {
		t.Error("there are no chapters")
	}
}

// Every reference in every page is relative and leads somewhere, and every scenario opens whole.
func TestReferences(t *testing.T) {
	files, seen := built(t), map[string]bool{}
	reference := regexp.MustCompile(`<(?:a|link|script|img) [^>]*?(?:href|src)="([^"]*)"`)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, ".html") || name == "offline.html" {
			continue
		}
		if !bytes.Contains(files[name], []byte(`<meta name="description" content="`)) || bytes.Contains(files[name], []byte(` style="`)) {
			t.Errorf("%s lacks a description, or has an inline style", name)
		}
		for _, m := range reference.FindAllSubmatch(files[name], -1) {
			href := strings.ReplaceAll(string(m[1]), "&amp;", "&")
			if strings.HasPrefix(href, "https://") && bytes.HasPrefix(m[0], []byte("<a ")) {
				continue
			}
			path, fragment, _ := strings.Cut(href, "#")
			to := (&url.URL{Path: "/" + name}).ResolveReference(&url.URL{Path: path}).Path + "#" + fragment
			if strings.HasPrefix(href, "/") && name != "404.html" {
				t.Errorf("%s: %s would break under a base path", name, href)
			} else if !seen[to] {
				if seen[to] = true; deadEnd(files, to) != "" {
					t.Errorf("%s: %s: %s", name, href, deadEnd(files, to))
				}
			}
		}
	}
	if hooks := len(aid.Reference()); len(seen) < 2*hooks {
		t.Errorf("only %d references were found, for %d hooks", len(seen), hooks)
	}
}

// The embedded source builds the site, which follows its content, and a dead link stops it.
func TestLiveFromEmbeddedSource(t *testing.T) {
	built(t)
	b := &Builder{Source: t.TempDir(), engine: builder.engine}
	if err := os.CopyFS(b.Source, lsmlab.Source); err != nil {
		t.Fatal(err)
	}
	current := b.Live()
	if files, err := current(); err != nil || len(files) != len(built(t)) {
		t.Fatalf("%d files: %v", len(files), err)
	}
	for link, want := range map[string]string{"/learn/#nope": "content/404.md:6: dead link /learn/#nope: the page has no such heading", "/nope/": "content/404.md:6: dead link /nope/: there is no such page"} {
		os.WriteFile(filepath.Join(b.Source, "content", "404.md"), []byte("---\ntitle: T\ndescription: D\n---\n\n[a]("+link+")\n"), 0o644)
		if _, err := current(); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestServer(t *testing.T) {
	server, wasm := NewServer(once), "/"+asset(t, "engine-*.wasm")
	get := func(path string, header ...string) *httptest.ResponseRecorder {
		r, w := httptest.NewRequest("GET", path, nil), httptest.NewRecorder()
		for pair := range slices.Chunk(header, 2) {
			r.Header.Set(pair[0], pair[1])
		}
		server.ServeHTTP(w, r)
		return w
	}
	for _, c := range []struct {
		path, accept string
		status       int
		header       string
	}{
		{"/", "", 200, "Content-Type: text/html; charset=utf-8"},
		{"/", "gzip, br;q=0", 200, "Content-Encoding: gzip"},
		{"/playground", "", 301, "Location: playground/"},
		{"/nope", "", 404, "Content-Security-Policy: " + policy},
		{"/../go.mod", "", 404, "X-Content-Type-Options: nosniff"},
		{"/widget.js", "", 200, "Access-Control-Allow-Origin: *"},
		{"/frame.js", "", 200, "Content-Type: text/javascript; charset=utf-8"},
		{"/embed/", "", 200, "X-Frame-Options: "},
		{"/slides/", "", 200, "Cache-Control: no-cache"},
		{"/offline.html", "", 200, "Content-Security-Policy: "},
		{wasm, "gzip, br", 200, "Content-Encoding: br"},
		{wasm, "gzip, br", 200, "Content-Type: application/wasm"},
		{wasm, "", 200, "Cache-Control: public, max-age=31536000, immutable"},
	} {
		name, want, _ := strings.Cut(c.header, ": ")
		if w := get(c.path, "Accept-Encoding", c.accept); w.Code != c.status || w.Header().Get(name) != want {
			t.Errorf("%s: %d with %s: %s; want %d with %s", c.path, w.Code, name, w.Header().Get(name), c.status, want)
		}
	}
	w := get("/", "Accept-Encoding", "gzip")
	r, _ := gzip.NewReader(w.Body)
	if page, _ := io.ReadAll(r); !bytes.Equal(page, built(t)["index.html"]) {
		t.Error("the compressed page is not the page")
	}
	if again := get("/", "Accept-Encoding", "gzip", "If-None-Match", w.Header().Get("ETag")); again.Code != 304 {
		t.Errorf("an unchanged page gave %d", again.Code)
	}
}

// People link to pages, and other sites load scripts by name.
func TestAddressesStay(t *testing.T) {
	var addresses []string
	for name := range built(t) {
		changesWithContent := strings.HasPrefix(name, "assets/") || strings.HasPrefix(name, "talk/slide-")
		if !changesWithContent {
			addresses = append(addresses, "/"+strings.TrimSuffix(name, "index.html"))
		}
	}
	shared.Pinned(t, "testdata/addresses.txt", addresses)
}

func TestTalkHasAStillOfEachFigure(t *testing.T) {
	files := built(t)
	page := string(files["talk/index.html"])
	stills := regexp.MustCompile(`<noscript class="still"><img src="([^"]+)"`).FindAllStringSubmatch(page, -1)
	if len(stills) == 0 || len(stills) != strings.Count(page, "<lsm-widget") {
		t.Fatalf("%d stills stand for %d figures", len(stills), strings.Count(page, "<lsm-widget"))
	}
	for _, still := range stills {
		if !bytes.HasPrefix(files["talk/"+still[1]], []byte("<svg")) {
			t.Errorf("%s is no image", still[1])
		}
	}
	if bytes.Contains(files["offline.html"], []byte(`class="still"`)) {
		t.Error("the offline page names a file that it does not carry")
	}
}
