package site

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/book"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
	"github.com/lsmlab/lsmlab/templates"
)

// A press sets pages. Failures gather in err, so that one build reports them all.
type press struct {
	*bundles
	base   Base
	source fs.FS
	files  Files
	terms  map[string]string // the glossary
	err    error
}

// A leaf is a page set from Markdown.
type leaf struct {
	*templates.Page
	chapter *book.Chapter
}

func buildPages(source fs.FS, b *bundles, base Base) (Files, error) {
	p := &press{bundles: b, base: base, source: source, files: Files{}}
	chapters := p.chapters()
	cases := []leaf{p.read("content/cases/index.md", "cases/")}
	for i, c := range engine.Cases() {
		l := p.read("content/cases/"+c.Name+".md", "cases/"+c.Name+"/")
		l.Kicker = "Case study " + strconv.Itoa(i+1)
		cases = append(cases, l)
	}
	home, lost := p.read("content/index.md", ""), p.read("content/404.md", "404.html")
	contents, glossary := p.read("content/learn/index.md", "learn/"), p.read(glossaryFile, "glossary/")
	embedding := p.read("docs/embedding.md", "embedding/")
	if p.err != nil {
		return nil, p.err
	}

	p.terms = glossary.chapter.Definitions()
	reading := slices.Concat(chapters, cases)
	p.printEdition(slices.Concat(reading, []leaf{glossary}))
	var pages []*templates.Page
	for _, l := range reading {
		pages = append(pages, l.Page)
	}
	chain(pages)
	home.Layout, lost.Base = "home", cmp.Or(base.path, "/")
	blocks := map[string]templ.Component{
		"doors":    templates.Doors(home.Page),
		"contents": templates.Contents(contents.Page, pages[:len(chapters)]),
	}
	for _, l := range append(reading, home, lost, contents, glossary, embedding) {
		p.set(l.Page, templates.Article(l.Page, p.body(l, book.Setting{Root: l.Root(), Blocks: blocks})))
	}
	p.reference()
	p.talk()
	p.applications()
	p.offlinePage()
	return p.files, p.err
}

// chain gives each page its previous and its next.
func chain(pages []*templates.Page) {
	for i := 1; i < len(pages); i++ {
		pages[i].Previous, pages[i-1].Next = pages[i-1], pages[i]
	}
}

func (p *press) page(at, title, description string) *templates.Page {
	return &templates.Page{
		Path: at, Title: title, Description: description, Picture: p.base.picture(), Assets: &p.assets,
	}
}

func (p *press) read(file, at string) leaf {
	c, err := readChapter(p.source, file)
	if err != nil {
		p.fail(err)
		return leaf{Page: &templates.Page{}}
	}
	return leaf{p.page(at, c.Title, c.Description), c}
}

func readChapter(source fs.FS, file string) (*book.Chapter, error) {
	data, err := fs.ReadFile(source, file)
	if err != nil {
		return nil, err
	}
	return book.Read(file, data)
}

// chapters reads content/learn/NN-NAME.md, in order, for /learn/NAME/.
func (p *press) chapters() (all []leaf) {
	files, _ := fs.Glob(p.source, "content/learn/[0-9]*-*.md")
	for i, file := range files {
		_, name, _ := strings.Cut(strings.TrimSuffix(path.Base(file), ".md"), "-")
		l := p.read(file, "learn/"+name+"/")
		l.Kicker = "Chapter " + strconv.Itoa(i+1)
		all = append(all, l)
	}
	return all
}

func (p *press) body(l leaf, s book.Setting) templ.Component {
	s.Terms, s.Glossary = p.terms, s.Root+"glossary/#"
	body, links, err := l.chapter.Render(s)
	if p.links = append(p.links, links...); err != nil {
		p.fail(err)
		return templ.NopComponent
	}
	return body
}

// fail reports an error once, though a chapter is set twice.
func (p *press) fail(err error) {
	if err != nil && (p.err == nil || !strings.Contains(p.err.Error(), err.Error())) {
		p.err = errors.Join(p.err, err)
	}
}

func (p *press) set(at *templates.Page, body templ.Component) {
	p.write(at.Path, templates.Framed(at, body))
}

func (p *press) write(name string, document templ.Component) {
	html, err := widget.HTML(document)
	p.fail(err)
	p.files[fileFor(name)] = []byte(html)
}

// fileFor maps a URL's path to the file that answers it.
func fileFor(name string) string {
	if name == "" || strings.HasSuffix(name, "/") {
		return name + "index.html"
	}
	return name
}

func (p *press) printEdition(leaves []leaf) {
	whole := p.page("book/", "The whole book", "Every chapter and case study on one page, to print or to search.")
	var articles []templ.Component
	for i, l := range leaves {
		setting := book.Setting{Root: whole.Root(), Prefix: "c" + strconv.Itoa(i+1) + "-"}
		articles = append(articles, templates.Article(l.Page, p.body(l, setting)))
	}
	p.set(whole, templ.Join(articles...))
}

func (p *press) applications() {
	application := func(at *templates.Page, name, link string) templ.Component {
		state, _ := figure.Views.Open(name, link)
		m, err := view.Build(state)
		if p.fail(err); err != nil {
			return templ.NopComponent
		}
		m.ID, m.Site = name, at.Root()
		return templates.Application(at, m)
	}
	playground := p.page("playground/", "Playground",
		"Edit lsm= and Kconfig, and watch the order, the slots, the x86 code and the estimated cycles change.")
	playground.Layout = "full"
	p.set(playground, application(playground, "playground", figure.FirstVisit))

	check := p.page("check/", "What will my machine do?",
		"Which security modules will start, what is wrong, and the exact line to use, before you reboot.")
	check.Layout = "wide"
	p.set(check, templates.Article(check, application(check, "check", "")))

	p.write("embed/", templates.Stage(p.page("embed/", "Figure", "An lsmlab figure, for an iframe."), "embed"))
	slide := p.page("slides/", "Slide", "An lsmlab figure as a slide. The arrow keys step it.")
	p.write("slides/", templates.Stage(slide, "slide"))
}

func (p *press) offlinePage() {
	for _, v := range figure.Views.Figures() {
		p.offline.Views = append(p.offline.Views, engine.Choice{Name: v.Name, Title: v.Title})
	}
	p.write("offline.html", templates.OfflinePage(p.offline))
}
