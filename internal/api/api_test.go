package api_test

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/api"
)

var handler = api.Handler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "an asset") }))

const hostile = `%3C%2Ftitle%3E%3Cscript%3Ealert(%22x%22)%3C%2Fscript%3E%60%27`

// routes pins the HTTP interface: add rows, and change none. SITE stands for the site's own URL.
var routes = []struct {
	method, path, body string
	status             int
	contentType, has   string
}{
	{"GET", "/api/evaluate", "", 200, "application/json", `"slots":11`},
	{
		"GET", "/api/evaluate?v=1&preset=series&cmdline=lsm=bpf", "",
		200, "application/json", `"active":["capability","bpf"]`,
	},
	{
		"POST", "/api/evaluate", `{"preset":"debian-6.1","cmdline":"lsm=yama"}`,
		200, "application/json", `"active":["lockdown","capability","yama"]`,
	},
	{
		"POST", "/api/evaluate", `{"config":"CONFIG_SECURITY=y\r\nCONFIG_LSM=\"yama\"\r\n"}`,
		200, "application/json", `"active":["capability","yama"]`,
	},
	{"OPTIONS", "/api/evaluate", "", 204, "", ""},
	{"GET", "/api/figure.svg?v=1&hook=capable", "", 200, "image/svg+xml", "security_capable"},
	{"GET", "/api/figure.svg?v=1&ui.view=apparmor&ui.cores=8", "", 200, "image/svg+xml", "8 cores"},
	{
		"GET", "/api/figure.svg?ui.view=order&cmdline=lsm.debug+lsm=" + hostile, "",
		200, "image/svg+xml", "&lt;script&gt;",
	},
	{
		"GET", "/api/figure.txt?v=1&preset=series&ui.view=code", "",
		200, "text/plain; charset=utf-8", "call selinux_file_ioctl",
	},
	{"GET", "/api/figure.json?v=1&ui.view=cost", "", 200, "application/json", `"cycles"`},
	{
		"GET", "/p?v=1&preset=series&hook=capable", "",
		200, "text/html; charset=utf-8", "<title>capable on Linux 6.1 · lsmlab</title>",
	},
	{
		"GET", "/p?v=1&preset=series", "",
		200, "text/html; charset=utf-8", `content="Active: capability, selinux, bpf. Static calls save`,
	},
	{"GET", "/p?cmdline=lsm=" + hostile, "", 200, "text/html; charset=utf-8", "%3Cscript%3E"},
	{"GET", "/p?v=1", "", 200, "text/html; charset=utf-8", `/preview.png"><meta property="og:image:alt"`},
	{
		"GET", "/api/oembed?maxwidth=500&url=SITE" + url.QueryEscape("playground/#v=1&preset=series"), "",
		200, "application/json", `"width":500`,
	},
	{
		"GET", "/api/oembed?url=SITE" + url.QueryEscape("p?v=1&ui.view=order"), "",
		200, "application/json", "ui.view=order",
	},
	{"GET", "/api/oembed?url=SITE" + url.QueryEscape("playground/?utm=1"), "", 200, "application/json", "iframe"},
	{
		"GET", "/api/oembed?url=SITE" + url.QueryEscape("embed?utm=1#v=1&hook=capable"), "",
		200, "application/json", "capable",
	},

	{"GET", "/api/evaluate?preset=debain-6.1", "", 400, "application/json", `the nearest is \"debian-6.1\"`},
	{"GET", "/api/figure.svg?ui.view=lines", "", 400, "application/json", "unknown view"},
	{"GET", "/api/figure.svg?ui.view=apparmor&ui.cores=0", "", 400, "application/json", "64"},
	{"POST", "/api/evaluate", `{"hook":"file_opne"}`, 400, "application/json", "file_open"},
	{"POST", "/api/evaluate", `{"hok":1}`, 400, "application/json", "hok"},
	{"POST", "/api/evaluate", `{} {}`, 400, "application/json", "more after"},
	{"POST", "/api/evaluate", `{"config":"` + strings.Repeat("x", 1<<20) + `"}`, 413, "application/json", "1 MiB"},
	{"DELETE", "/api/evaluate", "", 405, "text/plain; charset=utf-8", ""},
	{"GET", "/api/nothing", "", 404, "text/plain; charset=utf-8", ""},
	{"GET", "/api/oembed", "", 400, "application/json", "url"},
	{"GET", "/api/oembed?url=https://other.example/playground/", "", 404, "application/json", "only this site"},
	{"GET", "/api/oembed?url=SITElearn/", "", 404, "application/json", "only this site"},
	{
		"GET", "/api/oembed?url=SITE" + url.QueryEscape("playground/#v=1&preset=debi"), "",
		404, "application/json", "debi",
	},
	{"GET", "/api/oembed?format=xml&url=SITEembed/", "", 501, "application/json", "json"},
}

func call(method, target string, body io.Reader) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest(method, target, body))
	return w
}

func target(site, path string) string {
	return site + strings.ReplaceAll(path, "SITE", url.QueryEscape(site+"/"))
}

func TestRoutes(t *testing.T) {
	for _, r := range routes {
		w := call(r.method, target("https://lsmlab.example", r.path), strings.NewReader(r.body))
		body := w.Body.String()
		if w.Code != r.status || w.Header().Get("Content-Type") != r.contentType || !strings.Contains(body, r.has) || strings.Contains(body, "<script") {
			t.Errorf("%s %s: %d %s %.300s", r.method, r.path, w.Code, w.Header().Get("Content-Type"), body)
		}
	}
	if got := call("GET", "/learn/", nil).Body.String(); got != "an asset" {
		t.Errorf("a page was answered with %q", got)
	}
}

func TestBodyOfUnknownLength(t *testing.T) {
	if w := call("POST", "/api/evaluate", io.MultiReader(strings.NewReader(strings.Repeat(" ", 2<<20)))); w.Code != 413 {
		t.Errorf("status %d, want 413", w.Code)
	}
}

// FuzzRequest requires an answer that is well formed, whatever is asked.
func FuzzRequest(f *testing.F) {
	for _, r := range routes {
		if _, query, _ := strings.Cut(r.path, "?"); len(r.body) < 1000 {
			f.Add(query, r.body)
		}
	}
	f.Add("ui.view=call&ui.step=stall&ui.lane=list&ui.pin=v%3D1", `{"do":["attach capable -1"],"return":{"bpf":1},"set":["IMA=n"]}`)
	f.Add("ui.view=seccomp&ui.show=growth&ui.allow=0-9", `{"profile":{"version":1,"name":"x","like":"zen2","ghz":1,"prices":{"nop":{"basis":"assumed"}}}}`)
	f.Add("ui.view=workload&ui.ns=5&set=SECURITY=n", `{"kernel":"5.1","dispatch":"static"}`)
	f.Fuzz(func(t *testing.T, query, body string) {
		for _, route := range []string{"POST /api/evaluate", "GET /api/figure.svg", "GET /api/figure.json", "GET /api/oembed", "GET /p"} {
			method, path, _ := strings.Cut(route, " ")
			r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
			r.URL.RawQuery = query
			handler.ServeHTTP(w, r)
			out := w.Body.Bytes()
			switch kind := w.Header().Get("Content-Type"); {
			case w.Code >= 500 && w.Code != 501, strings.Contains(string(out), "<script") && kind != "application/json",
				kind == "application/json" && !json.Valid(out), kind == "image/svg+xml" && xml.Unmarshal(out, new(any)) != nil:
				t.Fatalf("%s: %d %s", route, w.Code, out)
			}
		}
	})
}
