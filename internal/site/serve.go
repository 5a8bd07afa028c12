package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
)

// types is spelt out because the system's table may lack wasm, or get it wrong.
var types = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".wasm": "application/wasm", ".svg": "image/svg+xml", ".png": "image/png",
}

// A Server serves a site, compressed.
type Server struct {
	files      func() (Files, error)
	compressed sync.Map // ETag → func() []byte
}

// NewServer serves whatever files returns at the time of each request.
func NewServer(files func() (Files, error)) *Server { return &Server{files: files} }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the site's files can only be read", http.StatusMethodNotAllowed)
		return
	}
	files, err := s.files()
	if err != nil {
		http.Error(w, "The site does not build:\n\n"+err.Error(), http.StatusInternalServerError)
		return
	}
	name := fileFor(strings.TrimPrefix(r.URL.Path, "/"))
	content, found := files[name]
	if _, folder := files[name+"/index.html"]; !found && folder {
		w.Header().Set("Location", path.Base(name)+"/") // relative, so that it holds under any prefix
		w.WriteHeader(http.StatusMovedPermanently)
		return
	}
	if !found {
		setHeaders(w.Header(), "/404.html")
		w.Header().Set("Content-Type", types[".html"])
		w.WriteHeader(http.StatusNotFound)
		w.Write(files["404.html"])
		return
	}

	h, encoding := w.Header(), preferredEncoding(r.Header.Get("Accept-Encoding"))
	setHeaders(h, "/"+name)
	tag := fmt.Sprintf(`"%.8x%s"`, sha256.Sum256(content), encoding)
	h.Set("Content-Type", cmp.Or(types[path.Ext(name)], "text/plain; charset=utf-8"))
	h.Set("Vary", "Accept-Encoding")
	h.Set("ETag", tag)
	if encoding != "" {
		plain := content
		once, _ := s.compressed.LoadOrStore(tag, sync.OnceValue(func() []byte { return compress(plain, encoding) }))
		content = once.(func() []byte)()
		h.Set("Content-Encoding", encoding)
		r.Header.Del("Range")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func preferredEncoding(accept string) (best string) {
	for offer := range strings.SplitSeq(accept, ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q=")
		q, _ := strconv.ParseFloat(weight, 64)
		isAccepted := q > 0 || !weighted
		isBetter := name == "br" || name == "gzip" && best == ""
		if isAccepted && isBetter {
			best = name
		}
	}
	return best
}

// compress favours speed: brotli's best level would take a minute over the wasm.
func compress(content []byte, encoding string) []byte {
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	if encoding == "br" {
		w = brotli.NewWriterLevel(&out, 5)
	}
	w.Write(content)
	w.Close()
	return out.Bytes()
}
