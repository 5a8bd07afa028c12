package site

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type texts = map[string]string

func filesOf(t texts) Files {
	files := Files{}
	for name, text := range t {
		files[name] = []byte(text)
	}
	return files
}

func put(t *testing.T, dir string, files texts) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(name), 0o755)
		err := os.WriteFile(name, []byte(text), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
}

func expectFolder(t *testing.T, dir string, want texts) {
	t.Helper()
	got := texts{}
	fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() && name != manifestName {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			got[name] = string(content)
		}
		return nil
	})
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %.80q\nwant %.80q", got, want)
	}
}

func mustWrite(t *testing.T, dir string, files texts) {
	t.Helper()
	err := filesOf(files).Write(dir)
	if err != nil {
		t.Fatal(err)
	}
}

func expectRefusal(t *testing.T, dir string, files texts, name string) {
	t.Helper()
	err := filesOf(files).Write(dir)
	if err == nil || !strings.Contains(err.Error(), ": "+name+";") {
		t.Errorf("got %v, want a refusal that names %s", err, name)
	}
}

func TestWriteReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, texts{"assets/photo.jpg": "mine"})
	mustWrite(t, dir, texts{"widget.js": "1", "assets/a-1.js": "1", "old/page/index.html": "1", "edited.html": "1"})
	put(t, dir, texts{"edited.html": "mine"})
	mustWrite(t, dir, texts{"widget.js": "2", "assets/a-2.js": "2"})
	expectFolder(t, dir, texts{
		"widget.js": "2", "assets/a-2.js": "2", "assets/photo.jpg": "mine", "edited.html": "mine",
	})
	_, err := os.Stat(filepath.Join(dir, "old"))
	if err == nil {
		t.Error("an emptied folder is left")
	}
}

func TestWriteRefusesTheUsersFiles(t *testing.T) {
	dir, site := t.TempDir(), texts{"index.html": "1", "widget.js": "1", "assets/a-1.js": "1"}
	mine := texts{"index.html": "mine", "assets/photo.jpg": "mine"}
	put(t, dir, mine)
	expectRefusal(t, dir, site, "index.html")
	expectFolder(t, dir, mine)

	edited := t.TempDir()
	mustWrite(t, edited, site)
	put(t, edited, texts{"widget.js": "mine"})
	expectRefusal(t, edited, site, "widget.js")
}

func TestWriteStaysInItsFolder(t *testing.T) {
	parent := t.TempDir()
	dir, outside := filepath.Join(parent, "public"), filepath.Join(parent, "outside")
	put(t, outside, texts{"file": "mine"})
	put(t, dir, texts{manifestName: list("", []byte("mine")).sum + "  ../outside/file\n"})
	os.Symlink(outside, filepath.Join(dir, "assets"))
	expectRefusal(t, dir, texts{"assets/a.js": "1"}, "assets/a.js")
	mustWrite(t, dir, texts{"index.html": "1"})
	expectFolder(t, outside, texts{"file": "mine"})
}
