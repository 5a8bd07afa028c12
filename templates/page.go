package templates

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// A Page is one HTML document.
type Page struct {
	Path               string // from the site's root: "learn/list/"
	Title, Description string
	Kicker             string // set above the title: "Chapter 3"
	Layout             string // "", "home", "wide" or "full"
	Previous, Next     *Page
	Base               string // the site's root, for a page that may be served at any path
	Picture            string // the whole address of the picture that previews a link to it, if that is known
	Assets             *Assets
}

// Assets are the hashed files' paths, from the site's root.
type Assets struct{ CSS, Script, Stage, Theme string }

// Root is the way from the page to the site's root. Links are relative, so the site works under any path.
func (p *Page) Root() string {
	switch depth := strings.Count(p.Path, "/"); {
	case p.Base != "":
		return p.Base
	case depth > 0:
		return strings.Repeat("../", depth)
	}
	return "./"
}

// Offline is what the single-file page has inside it.
type Offline struct {
	CSS, Script, Worker string
	Wasm                string // gzipped, in base 64
	Views               []engine.Choice

	Talk      Talk
	TalkFirst bool // the page opens on it
}
