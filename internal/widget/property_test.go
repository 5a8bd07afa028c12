package widget_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
	"github.com/lsmlab/lsmlab/templates"
)

// editsPerView keeps the test to a few seconds. The playground, which has the most controls, gets several rounds.
const (
	editsPerView     = 10
	playgroundRounds = 4
)

// anywhere are edits that a script may make to any view, whichever controls it shows.
var anywhere = view.Pairs("preset=series&preset=ubuntu-24.04&kernel=5.4&kernel=7.1&cpu=icelake&hook=task_free&" +
	"hook=getselfattr&hook=ib_pkey_access&cmdline=lsm=bpf,selinux&move=bpf,yama&start=selinux&stop=bpf&" +
	"do=attach+file_ioctl+-1&do=detach+0&bpf-keys=as-posted&step=1&step=1&step=-1&ui.step=30&ui.step=stall&" +
	"ui.lane=list&ui.unfold=1&ui.slide=1&cpu=zen9&do=fly&step=far&ui.nothing=1&nothing=1")

// texts are typed into any field: good for some, and bad for the rest.
var texts = []string{
	"", " ", "0", "-13", "2,000", "1e309", "NaN", "capable", "read", "lsm=yama,apparmor,bpf", "mitigations=off",
	"LSM_HOOK_INIT(file_open, yama_open)", "DEFINE_LSM(a) = { .order = LSM_ORDER_LAST };",
	`lsm="`, "CONFIG_SECURITY=y\nCONFIG_LSM=\"yama\"\n", "a&b=c#d%", "<b>\x00</b>", strings.Repeat("long,", 2000),
}

// TestRandomEdits goes through the registry, so it covers a view from the moment that it is added.
func TestRandomEdits(t *testing.T) {
	for i, v := range figure.Views.Figures() {
		rounds := 1
		if v.Name == figure.Playground {
			rounds = playgroundRounds
		}
		for round := range rounds {
			t.Run(v.Name, func(t *testing.T) {
				walk(t, v, rand.New(rand.NewPCG(uint64(i), uint64(round))))
			})
		}
	}
}

func walk(t *testing.T, v *view.View, random *rand.Rand) {
	start := model(t, v.Name, "")
	m, p := start, rendered(t, start)
	var made, undo []view.Edit
	for range editsPerView {
		before := m
		e := randomEdit(m, random)
		made, undo = append(made, e), append(undoOf(m, e), undo...)
		wasOnScreen := p.has(`name="` + e.Name + `"`)

		var refusal error
		m, refusal = m.Apply(e)
		p = rendered(t, m)
		if refusal != nil && m.Report != before.Report {
			t.Errorf("the refused edit changed the report")
		}
		if e.Typed && wasOnScreen && !p.has(`name="`+e.Name+`"`) {
			t.Errorf("the field that was typed in has gone")
		}
		checkSaved(t, m)
		checkLink(t, m)
		checkForms(t, m, p)
		checkControls(t, m, p)
		if t.Failed() {
			t.Fatalf("after %.200v", made)
		}
	}
	checkTabs(t, m)
	for _, e := range undo {
		m, _ = m.Apply(e)
	}
	if !sameReport(*start.Report, *m.Report) {
		t.Errorf("undoing %.200v leaves %s", made, m.Link())
	}
}

func rendered(t *testing.T, m *view.Model) *page {
	html, err := widget.HTML(templates.Figure(m))
	if err != nil {
		t.Fatal(err)
	}
	return &page{widget.Response{Output: html}, t}
}

// sameReport compares all that the two say. The scenarios that they came from may be spelt differently.
func sameReport(a, b engine.Report) bool {
	a.Scenario, b.Scenario = engine.Scenario{}, engine.Scenario{}
	return reflect.DeepEqual(a, b)
}

// controlsOf lists the view's own controls. A whole page has the scenario's too.
func controlsOf(m *view.Model) []view.Control {
	names := slices.Concat(m.ControlNames(), m.Entry.ControlNames())
	if m.Entry.WholePage {
		names = append(names, "cmdline", "hook", "cpu", "modules", "config", "returns", "syntax", "by", "beside")
	}
	return slices.DeleteFunc(m.Controls(names...), func(c view.Control) bool { return c.Kind == "programs" })
}

func randomEdit(m *view.Model, random *rand.Rand) view.Edit {
	controls := controlsOf(m)
	if len(controls) == 0 || random.IntN(3) == 0 {
		return anywhere[random.IntN(len(anywhere))]
	}
	c := controls[random.IntN(len(controls))]
	e := view.Edit{Name: c.Name, Value: texts[random.IntN(len(texts))]}
	isBad := random.IntN(5) == 0
	switch {
	case c.Kind != "select" && c.Kind != "radio" && c.Kind != "toggle" && c.Kind != "range":
		e.Typed = true
	case isBad:
	case c.Kind == "toggle":
		e.Value = []string{"on", "off"}[random.IntN(2)]
	case c.Kind == "range":
		steps := random.IntN(1 + int((c.Max-c.Min)/c.Step))
		e.Value = strconv.FormatFloat(c.Min+c.Step*float64(steps), 'f', -1, 32)
	case len(c.Options) > 0:
		e.Value = c.Options[random.IntN(len(c.Options))].Name
	}
	return e
}

// undoOf is what a user would do to take an edit back, so far as it bears on the report.
func undoOf(before *view.Model, e view.Edit) []view.Edit {
	s := before.Scenario
	put := func(name, value string) []view.Edit { return []view.Edit{{Name: name, Value: value}} }
	switch e.Name {
	case "move", "start", "stop":
		return put("cmdline", s.Cmdline)
	case "do":
		return put("do", "")
	case "define": // the field may have shown an example, which was not in force
		return put("define", strings.Join(s.Define, ""))
	case "preset", "config":
		return put("preset", s.Preset)
	}
	names := []string{"cmdline", "kernel", "cpu", "hook", "bpf-keys", "syntax", "modules", "returns"}
	for _, c := range append(before.Controls(names...), controlsOf(before)...) {
		if c.Name == e.Name {
			return put(c.Name, c.Value)
		}
	}
	return nil
}

func checkSaved(t *testing.T, m *view.Model) {
	again, err := figure.Views.Restore(m.Save())
	if err != nil || again.Save() != m.Save() {
		t.Errorf("the saved state does not come back whole: %v", err)
	}
}

// checkLink allows for a link's holding only the part of the command line that bears on security modules.
func checkLink(t *testing.T, m *view.Model) {
	link := m.Link()
	again, problems := figure.Views.Open(m.View, link)
	if again.Link() != link || problems != nil {
		t.Errorf("the link %.200s opens as %.200s. %s", link, again.Link(), problems)
	}
	here := *m.Report
	there, err := engine.Evaluate(again.Scenario)
	here.Notes, there.Notes = nil, nil // one may remark on the rest of the line
	if err != nil || !sameReport(here, there) {
		t.Errorf("the link %.200s opens on another report", link)
	}
}

// checkControls finds each of a figure's controls on screen. A whole page places its own, on tabs.
func checkControls(t *testing.T, m *view.Model, p *page) {
	if m.Entry.WholePage {
		return
	}
	for _, c := range m.Controls(m.ControlNames()...) {
		if c.Name != "" && !p.has(c.Name+`"`) {
			t.Errorf("the control %s has gone", c.Name)
		}
	}
}

func checkTabs(t *testing.T, m *view.Model) {
	for _, tabs := range m.Controls("show") {
		for _, tab := range tabs.Options {
			next, err := m.Apply(view.Edit{Name: tabs.Name, Value: tab.Name})
			if err != nil || next.Controls("show")[0].Value != tab.Name {
				t.Errorf("the %s tab cannot be reached: %v", tab.Name, err)
			}
		}
	}
}
