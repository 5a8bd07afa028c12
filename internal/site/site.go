// Package site builds the static site from the source tree, and serves it.
package site

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"path"
	"strings"
)

// Files is a built site, by path from its root.
type Files map[string][]byte

// A Builder builds the site. It compiles the wasm once, however often it builds.
type Builder struct {
	Source   string    // a checkout, or the embedded source unpacked
	Base     Base      // where the site will be served
	Progress io.Writer // may be nil

	// Context ends a compilation early, and leaves no temporary file. It may be nil.
	Context context.Context

	engine *compiled
}

// Build returns every file of the site.
func (b *Builder) Build() (Files, error) {
	files := Files{"_headers": []byte(headersFile()), ".nojekyll": nil}
	bundles, err := b.bundle(files)
	if err != nil {
		return nil, err
	}
	pages, err := buildPages(os.DirFS(b.Source), bundles, b.Base)
	maps.Copy(files, pages)
	if err == nil {
		err = checkLinks(files, bundles.links)
	}
	return files, err
}

// hashed adds a file under a name that changes with its content, so that it can be cached for ever.
func (f Files) hashed(name string, content []byte) string {
	name = hashedName(name, content)
	f[name] = content
	return name
}

func hashedName(name string, content []byte) string {
	sum, ext := sha256.Sum256(content), path.Ext(name)
	return "assets/" + strings.TrimSuffix(name, ext) + "-" + hex.EncodeToString(sum[:5]) + ext
}
