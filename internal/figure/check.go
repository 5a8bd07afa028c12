package figure

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/view"
)

var check = &view.View{
	Name: "check", Title: "Check a machine", WholePage: true, Home: "check/",
	Ignores: view.TheKernel | view.TheMachine | view.TheHook,
	Params:  checkParams, Fields: checkFields, Edits: checkEdits,
	Build: buildCheck,
}

// An Example is a paste to try, made up for the purpose. Its build applies for as long as the paste is the example.
type Example struct{ Title, Preset, Paste string }

// Examples are offered while there is nothing to check.
var Examples = []Example{
	{"bpf before AppArmor", "", "$ cat /sys/kernel/security/lsm\ncapability,landlock,yama,bpf,apparmor\n"},
	{"lsm=bpf on Debian", "debian-13", "GRUB_CMDLINE_LINUX=\"quiet lsm=bpf\"\n"},
	{"A stray space", "ubuntu-24.04", "options root=LABEL=root rw lsm=landlock, yama,apparmor,bpf\n"},
}

var (
	buildParam    = &view.Param[string]{Name: "build", Parse: anyText, KeepsEmpty: true} // a preset, or the paste's own
	addParam      = view.Text("add", "Add", "")
	removeParam   = view.Text("remove", "Remove", "")
	readingsParam = view.Text("readings", "Readings", "")           // the user's choices, where the paste can be read two ways
	stepsParam    = view.Text("steps", "Steps for", "")             // the system to give steps for; by default the paste tells
	eachParam     = view.Toggle("each", "Each is a machine", false) // each file in the box, or each host in a stream

	checkParams = []view.Parameter{buildParam, addParam, removeParam, readingsParam, stepsParam, eachParam}

	checkFields = view.Fields{
		"build":  view.One(buildField),
		"add":    moduleField(addParam, engine.Programs()),
		"remove": moduleField(removeParam, nil),
		"steps":  view.One(stepsField),
	}
	checkEdits = view.Edits{
		"paste":    typePaste,
		"file":     addFiles,
		"reading":  chooseReading,
		"ui.build": chooseBuild,
	}
)

// A Check is the answer to a paste.
type Check struct {
	Diagnosis *engine.Diagnosis // nil until there is something to check
	Fleet     *engine.Fleet     // in its place, if each is a machine
}

// PrintTo gives a page its layout, and any other printer the answer alone.
func (c Check) PrintTo(p sheet.Printer) {
	if page, ok := p.(Templates); ok {
		page.Check(c)
		return
	}
	asCode := func(s string) sheet.Code { return sheet.Lines(strings.Split(strings.TrimRight(s, "\n"), "\n")...) }
	switch {
	case c.Fleet != nil:
		p.Code(asCode(text.Fleet(*c.Fleet, false)))
	case c.Diagnosis != nil:
		p.Code(asCode(text.Diagnosis(*c.Diagnosis, false)))
	default:
		sheet.Print(p, sheet.Para("This read-only command collects everything"), asCode(engine.CollectCommand()))
	}
}

func buildCheck(m *view.Model) error {
	c, err := answer(m)
	m.Sheet = sheet.Sheet{Title: "lsmlab check", Blocks: []sheet.Block{c}}
	m.Data = c.Diagnosis
	if c.Fleet != nil {
		m.Data = c.Fleet
	}
	return err
}

func answer(m *view.Model) (Check, error) {
	req := engine.CheckRequest{
		Scenario: engine.Scenario{Image: m.Scenario.Image, CPU: m.Scenario.CPU, Profile: m.Scenario.Profile},
		Steps:    stepsParam.Of(m.State),
		Add:      strings.Fields(addParam.Of(m.State)),
		Remove:   strings.Fields(removeParam.Of(m.State)),
		Readings: strings.Fields(readingsParam.Of(m.State)),
	}
	if req.Scenario.Image == nil {
		req.Scenario.Preset = checkedBuild(m.State)
	}
	if strings.TrimSpace(m.Paste) != "" {
		req.Inputs = []engine.Input{{Data: []byte(m.Paste)}}
	} else if req.Scenario.Preset == "" && req.Scenario.Image == nil {
		return Check{}, nil
	}
	if eachParam.Of(m.State) && req.Inputs != nil {
		req.Readings = nil
		fleet, err := engine.CheckEach(req)
		if err != nil {
			return Check{}, err
		}
		return Check{Fleet: &fleet}, nil
	}
	d, err := engine.Check(req)
	if err != nil {
		return Check{}, err
	}
	return Check{Diagnosis: &d}, nil
}

// checked returns the answer in a check's figure.
func checked(m *view.Model) Check { return m.Sheet.Blocks[0].(Check) }

// checkedBuild is the preset that the user chose, or else that of the example which is in the box.
func checkedBuild(s view.State) string {
	if buildParam.Given(s) {
		return buildParam.Of(s)
	}
	for _, e := range Examples {
		if e.Paste == s.Paste {
			return e.Preset
		}
	}
	return ""
}

// chooseBuild keeps "From the paste" as a value only where it overrules an example's build.
func chooseBuild(s view.State, e view.Edit) (view.State, error) {
	if e.Value == openedImage {
		return s, nil
	}
	s.Scenario.Image = nil
	s = buildParam.Unset(s)
	if e.Value == "" && checkedBuild(s) == "" {
		return s, nil
	}
	return buildParam.With(s, e.Value), nil
}

func typePaste(s view.State, e view.Edit) (view.State, error) {
	return readingsParam.Unset(withPaste(s, e.Value)), nil
}

func chooseReading(s view.State, e view.Edit) (view.State, error) {
	return readingsParam.With(s, strings.TrimSpace(e.Value+" "+readingsParam.Of(s))), nil
}

// withPaste lets the user's own config replace a build that was picked before it came.
func withPaste(s view.State, paste string) view.State {
	bringsConfig := strings.Contains(paste, "CONFIG_LSM=") && !strings.Contains(s.Paste, "CONFIG_LSM=")
	if bringsConfig || buildParam.Of(s) == "" {
		s = buildParam.Unset(s)
	}
	s.Paste = paste
	return s
}

// openedImage is the Build menu's value while a kernel image is the build.
const openedImage = "image"

func buildField(m *view.Model) view.Control {
	if m.Scenario.Image != nil {
		own := view.Choices(openedImage, view.ImageTitle(m.Scenario), "", "From the paste")
		return view.Menu("ui.build", "Build", openedImage, own, view.Options.Presets)
	}
	return view.Menu("ui.build", "Build", checkedBuild(m.State), view.Choices("", "From the paste"), view.Options.Presets)
}

// stepsField shows the system that the steps are for, whether the paste told it or the user did.
func stepsField(m *view.Model) view.Control {
	first := "Choose your system"
	check := checked(m)
	if check.Fleet != nil {
		first = "From each paste"
	}
	r := check.Recipe()
	if r != nil {
		first = "From the paste"
		if !stepsParam.Given(m.State) {
			first = r.Title
		}
	}
	return view.Menu("ui.steps", "Steps for", stepsParam.Of(m.State), view.Choices("", first), engine.Systems())
}

// Recipe returns the steps for the machine's own system, or nil if there are none or it is not known.
func (c Check) Recipe() *engine.Recipe {
	if c.Diagnosis == nil || c.Diagnosis.Change == nil {
		return nil
	}
	recipes := c.Diagnosis.Change.Recipes
	if len(recipes) == 0 || !recipes[0].Detected {
		return nil
	}
	return &recipes[0]
}

func moduleField(p *view.Param[string], more []engine.Choice) func(*view.Model) []view.Control {
	return view.One(func(m *view.Model) view.Control {
		optional := view.PlainChoices(view.Options.Modules[1:]) // the first is capability, which always starts
		return view.Menu(p.FieldName(), p.Field.Label, p.Of(m.State), view.Choices("", "nothing"), optional, more)
	})
}

// CheckControls choose the build, and what to ask of it.
func CheckControls(m *view.Model) []view.Control {
	names := []string{"build", "add", "remove"}
	check := checked(m)
	if eachParam.Given(m.State) || strings.HasPrefix(m.Paste, "==> ") || check.hasSeveralMachines() {
		names = append(names, "each")
	}
	if check.Fleet != nil {
		names = append(names, "steps")
	}
	return m.Controls(names...)
}

// A Fact is one of the four kinds of thing that a paste can state.
type Fact struct {
	Kind string
	*engine.Fact
}

// Facts keeps the four apart.
func (c Check) Facts() []Fact {
	f := c.Diagnosis.Facts
	return []Fact{
		{"Build", f.Build}, {"Intended line", f.Intended}, {"Running line", f.Running}, {"Observed list", f.Observed},
	}
}
