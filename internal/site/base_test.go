package site

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
)

func TestParseBase(t *testing.T) {
	for text, want := range map[string]Base{
		"":                           {"", "/"},
		"lsmlab":                     {"", "/lsmlab/"},
		"/a b//c/":                   {"", "/a%20b/c/"},
		"https://example.org":        {"https://example.org", "/"},
		"HTTP://example.org:81/lab/": {"http://example.org:81", "/lab/"},
	} {
		got, err := ParseBase(text)
		if err != nil || got != want {
			t.Errorf("%q gave %v and %v, want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"ftp://a/", "https:/a", "//a/", "localhost:80", "https://me:key@a/", "/a?b", "/%"} {
		got, err := ParseBase(text)
		if err == nil {
			t.Errorf("%q gave %v, and no error", text, got)
		}
	}
}

func TestEveryPageHasAPreviewPicture(t *testing.T) {
	const tag = `<meta property="og:image" content="https://example.org/preview.png"`
	files := built(t)
	for name, html := range files {
		isPage := strings.HasSuffix(name, ".html") && name != "offline.html"
		if isPage && !bytes.Contains(html, []byte(tag)) {
			t.Errorf("%s has no picture", name)
		}
	}
	size, err := png.DecodeConfig(bytes.NewReader(files[previewPicture]))
	if err != nil || size.Width != 1200 || size.Height != 630 {
		t.Errorf("the picture is %d by %d: %v", size.Width, size.Height, err)
	}
	if picture := (Base{path: "/lab/"}).picture(); picture != "" {
		t.Errorf("a path alone gave the picture %q, which no preview could fetch", picture)
	}
}
