package widget_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
	"github.com/lsmlab/lsmlab/internal/words"
)

// checkForms finds a figure's setting, sentences, numbers and marks in the page, the SVG and the text.
func checkForms(t *testing.T, m *view.Model, p *page) {
	if m.Lack != nil {
		p.shows("data-lack")
		return
	}
	image, _ := widget.Export(m, "svg")
	plain, _ := widget.Export(m, "txt")
	if fault := exportFault("svg", image); fault != "" {
		t.Errorf("the SVG: %s", fault)
	}
	forms := map[string]string{"page": squeezed(readable(p.Output)), "SVG": squeezed(readable(image)), "text": squeezed(plain)}
	find := func(words string, in ...string) {
		for _, form := range in {
			if !strings.Contains(forms[form], squeezed(words)) {
				t.Errorf("the %s of %s lacks %.200q", form, m.View, words)
			}
		}
	}

	find(m.Sheet.Title, "SVG", "text")
	for _, fact := range m.Sheet.Setting {
		find(fact.Text, "SVG", "text")
		if !m.Entry.WholePage && !m.Shows(fact.Control) {
			find(fact.Text, "page")
		}
	}
	c := &content{words: []string{m.Sheet.Step}}
	sheet.Print(c, m.Sheet.Blocks...)
	for _, words := range c.words {
		find(words, "page", "SVG", "text")
	}
	for _, label := range c.labels {
		find(label, "page", "SVG")
	}
	for _, fact := range c.drawn {
		find(fact, "text")
	}
	for _, row := range c.current {
		marks := map[string][2]string{
			"page": {p.Output, `(?s)<tr class="[^"]*\bcurrent\b.*?</tr>`},
			"SVG":  {image, `<text[^>]* fill="#fbfaf7"[^>]*>[^<]*`},
			"text": {plain, `(?m)^\* .*(\n        \S.*)*`},
		}
		for form, mark := range marks {
			marked := strings.Join(regexp.MustCompile(mark[1]).FindAllString(mark[0], -1), "")
			if form != "text" {
				marked = readable(marked)
			}
			if !strings.Contains(squeezed(marked), squeezed(row)) {
				t.Errorf("the %s of %s does not mark %q", form, m.View, row)
			}
		}
	}
}

var tags = regexp.MustCompile(`<[^>]*>`)

func readable(markup string) string { return html.UnescapeString(tags.ReplaceAllString(markup, "")) }

// squeezed leaves out what each form sets in its own way: spaces, and the backticks around code.
func squeezed(words string) string {
	return strings.Join(strings.Fields(text.Safe(strings.NewReplacer("`", "", "\t", "").Replace(words))), "")
}

// content is the printer that gathers what a sheet says.
type content struct {
	words   []string
	labels  []string // of its drawings
	drawn   []string // the numbers and modules in those
	current []string // the instructions that are marked as running
}

func (c *content) add(words ...string) { c.words = append(c.words, words...) }

func (c *content) Heading(h sheet.Heading) { c.add(string(h)) }
func (c *content) Para(p sheet.Para)       { c.add(string(p)) }
func (c *content) Remark(r sheet.Remark)   { c.add(string(r)) }
func (c *content) Note(n sheet.Note)       { c.add(string(n)) }
func (c *content) Command(s sheet.Command) { c.add(string(s)) }
func (c *content) Link(sheet.Link)         {}

// Drawing gathers the labels that are in sight. Text words them in its own way, but has their numbers and modules.
func (c *content) Drawing(d sheet.Drawing) {
	var gather func(shapes []*drawings.Shape, lasts bool)
	gather = func(shapes []*drawings.Shape, lasts bool) {
		for _, s := range shapes {
			if !s.IsSeen(d.Still()) {
				continue
			}
			lasts := lasts && (s.During == nil || s.During.To > d.Clock.End) // text has no clock
			c.labels = append(c.labels, s.Text)
			if lasts {
				c.drawn = append(append(c.drawn, s.LSM), numbers.FindAllString(s.Text, -1)...)
			}
			gather(s.Shapes, lasts)
		}
	}
	gather(d.Widest().Shapes, true)
}

var numbers = regexp.MustCompile(`\b\d+([.,]\d+)*\b`)

func (c *content) Finding(f sheet.Finding) {
	c.add(f.Severity, f.Code, f.Message)
	for _, d := range f.Details {
		c.add(d.Label, d.Text)
	}
}

func (c *content) List(l sheet.List) {
	for _, item := range l.Items {
		c.add(item.Text)
		sheet.Print(c, item.Blocks...)
	}
}

func (c *content) Fold(f sheet.Fold) {
	c.add(f.Title)
	sheet.Print(c, f.Blocks...)
}

// Code is gathered word by word, since a page sets a dump or the registers in its own order.
func (c *content) Code(code sheet.Code) {
	for _, line := range code {
		for word := range strings.FieldsSeq(line.Text) {
			c.add(strings.Trim(word, "'()"))
		}
	}
}

func (c *content) Chips(chips sheet.Chips) {
	c.add(chips.Label, chips.Detail)
	for _, chip := range chips.Items {
		if chip.LSM != "" {
			c.add(chip.LSM, chip.Caption)
		}
	}
}

func (c *content) Table(t sheet.Table) {
	for _, cell := range slices.Concat(t.Rows...) {
		isPlace := t.Columns[0].Title == "#" && len(cell.Text) <= 2 // a page shows an order without counting it
		if !isPlace {
			c.add(cell.Text)
		}
		c.add(cell.Modules...)
	}
}

func (c *content) Bars(b sheet.Bars) {
	for _, bar := range b.Rows {
		c.add(bar.Group, bar.Detail, bar.Label, bar.Text)
	}
}

func (c *content) Chart(chart sheet.Chart) {
	c.add(chart.X, chart.Y)
	for _, s := range chart.Series {
		c.add(s.Name)
	}
}

func (c *content) Listing(l sheet.Listing) {
	c.add(l.Title, l.Detail)
	for _, row := range l.Rows {
		c.add(row.Heading, row.Bytes, row.Mnemonic+row.Operands, row.Aside)
		if row.Current {
			c.current = append(c.current, row.Mnemonic+row.Operands)
		}
	}
}

func TestADownloadWithCyclesSaysWhatTheyRestOn(t *testing.T) {
	const link = "preset=debian-6.1&cpu=zen3&cmdline=root%3DUUID%3D1234+lsm%3Dyama,apparmor,bpf"
	for _, name := range []string{"playground", "lanes", "track", "call", "cost"} {
		m := model(t, name, link)
		list := m.Report.List.Code.Cost
		for _, format := range []string{"svg", "txt"} {
			out, _ := widget.Export(m, format)
			out = squeezed(readable(out))
			for _, want := range []string{
				"Debian 12", "lsm=yama,apparmor,bpf", "Zen 3", m.Report.Mitigations.Summary, list.Basis,
				words.Range(list.Low, list.High),
			} {
				if !strings.Contains(out, squeezed(want)) {
					t.Errorf("the %s of %s lacks %q", format, name, want)
				}
			}
			if strings.Contains(out, "1234") {
				t.Errorf("the %s of %s names the machine's disk", format, name)
			}
		}
	}
}

var (
	aNumberOfCycles = regexp.MustCompile(`\d cycles|[Cc]ycles (per|in|added|that)`)
	aRange          = regexp.MustCompile(`\d–\d|\d to [−+]?\d|ranges`)
)

func TestEveryDownloadWithCyclesHasTheirRange(t *testing.T) {
	for _, v := range figure.Views.Figures() {
		plain, _ := widget.Export(model(t, v.Name, "cpu=zen3"), "txt")
		plain = strings.Join(strings.Fields(plain), " ")
		if aNumberOfCycles.MatchString(plain) && !(aRange.MatchString(plain) && strings.Contains(plain, "Zen 3")) {
			t.Errorf("%s lacks the range or the machine: %.300s", v.Name, plain)
		}
	}
}

func TestTheTextOfARefusedCallHasTheRefusal(t *testing.T) {
	p := open(t, "lanes", "hook=file_open").press("return.apparmor=-13")
	out := squeezed(p.export("txt").Output)
	for _, want := range []string{"apparmor returns -13", "-EACCES", "landlock, apparmor, tomoyo (not asked), bpf (not asked)"} {
		if !strings.Contains(out, squeezed(want)) {
			t.Errorf("it lacks %q:\n%s", want, p.export("txt").Output)
		}
	}
}

func TestADownloadIsOfTheMomentOnScreen(t *testing.T) {
	for _, name := range []string{"playground", "coil"} {
		at := func(time string) string { return open(t, name, "").press("ui.time=" + time).export("svg").Output }
		if at("0") == at("1e6") || at("1e6") != at("1e7") {
			t.Errorf("the image of %s does not follow its clock as far as its end", name)
		}
	}
	if link := open(t, "lanes", "ui.time=20").press("cpu=zen3").Link; strings.Contains(link, "ui.time") {
		t.Errorf("the moment outlasts an edit: %s", link)
	}
}

func TestTheImageOfTheKeysHasItsGrid(t *testing.T) {
	p := open(t, "keys", "bpf-keys=on-attach&do=attach+file_open+0")
	if squares := strings.Count(p.export("svg").Output, "<rect"); squares < 200 {
		t.Errorf("the image has %d squares", squares)
	}
	if out := squeezed(p.export("txt").Output); !strings.Contains(out, squeezed("It is on for file_open.")) {
		t.Error(out)
	}
}
