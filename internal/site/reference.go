package site

import (
	"github.com/a-h/templ"

	"github.com/lsmlab/lsmlab/internal/book"
	"github.com/lsmlab/lsmlab/internal/reference"
	"github.com/lsmlab/lsmlab/templates"
)

// reference sets the indexes of hooks, modules and system calls, and a page for each hook and module of any release.
func (p *press) reference() {
	b, err := reference.Compile()
	if err != nil {
		p.fail(err)
		return
	}
	p.index("hooks", func(at *templates.Page) templ.Component { return templates.HookIndex(at, b) })
	p.index("modules", func(at *templates.Page) templ.Component { return templates.ModuleIndex(at, b) })
	p.index("syscalls", func(at *templates.Page) templ.Component { return templates.CallIndex(at, b) })
	p.hookPages(b)
	p.modulePages(b)
}

// index sets content/NAME.md, in which a fence named index stands for the list.
func (p *press) index(name string, list func(*templates.Page) templ.Component) {
	l := p.read("content/"+name+".md", name+"/")
	if l.chapter == nil {
		return
	}
	l.Kicker = "Reference"
	blocks := map[string]templ.Component{"index": list(l.Page)}
	body := p.body(l, book.Setting{Root: l.Root(), Blocks: blocks})
	p.set(l.Page, templates.Article(l.Page, templ.Join(templates.ReferenceTabs(l.Page), body)))
}

func (p *press) hookPages(b *reference.Book) {
	var pages []*templates.Page
	for _, h := range b.Hooks {
		at := p.page(h.Path(), h.Name, h.Fires)
		at.Kicker = "Hook"
		pages = append(pages, at)
	}
	chain(pages)
	for i, at := range pages {
		p.set(at, templates.Article(at, templates.HookReference(at, b, b.Hooks[i])))
	}
}

func (p *press) modulePages(b *reference.Book) {
	fates, err := reference.Fates()
	p.fail(err)
	var pages []*templates.Page
	for _, m := range b.Modules {
		at := p.page(m.Path(), m.Name, m.Purpose)
		at.Kicker = "Module"
		pages = append(pages, at)
	}
	chain(pages)
	for i, m := range b.Modules {
		p.set(pages[i], templates.Article(pages[i], templates.ModuleReference(pages[i], m, fates[m.Name])))
	}
}
