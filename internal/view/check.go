package view

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
)

// An Example is a paste to try, made up for the purpose. Its build applies for as long as the paste is the example.
type Example struct{ Title, Preset, Paste string }

// Examples are offered while there is nothing to check.
var Examples = []Example{
	{"bpf before AppArmor", "", "$ cat /sys/kernel/security/lsm\ncapability,landlock,yama,bpf,apparmor\n"},
	{"lsm=bpf on Debian", "debian-13", "GRUB_CMDLINE_LINUX=\"quiet lsm=bpf\"\n"},
	{"A stray space", "ubuntu-24.04", "options root=LABEL=root rw lsm=landlock, yama,apparmor,bpf\n"},
}

var (
	buildParam    = Text("build", "Build", "") // a preset; by default the paste alone tells
	addParam      = Text("add", "Add", "")
	removeParam   = Text("remove", "Remove", "")
	readingsParam = Text("readings", "Readings", "")           // the user's choices, where the paste can be read two ways
	stepsParam    = Text("steps", "Steps for", "")             // the system to give steps for; by default the paste tells
	eachParam     = Toggle("each", "Each is a machine", false) // each file in the box, or each host in a stream

	checkParams = []Parameter{buildParam, addParam, removeParam, readingsParam, stepsParam, eachParam}

	checkFields = map[string]func(*Model) []Control{
		"build":  one(buildField),
		"add":    moduleField(addParam, engine.Programs()),
		"remove": moduleField(removeParam, nil),
		"steps":  one(stepsField),
	}
	checkEdits = map[string]func(State, Edit) (State, error){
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

func buildCheck(m *Model) error {
	m.Body = Check{}
	req := engine.CheckRequest{
		Scenario: engine.Scenario{Image: m.Scenario.Image, CPU: m.Scenario.CPU, Profile: m.Scenario.Profile},
		Steps:    stepsParam.Of(m.State),
		Add:      strings.Fields(addParam.Of(m.State)),
		Remove:   strings.Fields(removeParam.Of(m.State)),
		Readings: strings.Fields(readingsParam.Of(m.State)),
	}
	if req.Scenario.Image == nil {
		req.Scenario.Preset = m.checkedBuild()
	}
	if strings.TrimSpace(m.Paste) != "" {
		req.Inputs = []engine.Input{{Data: []byte(m.Paste)}}
	} else if req.Scenario.Preset == "" && req.Scenario.Image == nil {
		return nil
	}
	if eachParam.Of(m.State) && req.Inputs != nil {
		req.Readings = nil
		fleet, err := engine.CheckEach(req)
		if err == nil {
			m.Body = Check{Fleet: &fleet}
		}
		return err
	}
	d, err := engine.Check(req)
	if err != nil {
		return err
	}
	m.Body = Check{Diagnosis: &d}
	return nil
}

// checkedBuild is the preset that the user chose, or else that of the example which is in the box.
func (s State) checkedBuild() string {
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
func chooseBuild(s State, e Edit) (State, error) {
	if e.Value == openedImage {
		return s, nil
	}
	s.Scenario.Image = nil
	s = buildParam.With(s, e.Value)
	if e.Value == "" && s.checkedBuild() != "" {
		s.values = with(s.values, buildParam.Name, value{"", ""})
	}
	return s, nil
}

func typePaste(s State, e Edit) (State, error) {
	return readingsParam.Unset(s.withPaste(e.Value)), nil
}

func chooseReading(s State, e Edit) (State, error) {
	return readingsParam.With(s, strings.TrimSpace(e.Value+" "+readingsParam.Of(s))), nil
}

// withPaste lets the user's own config replace a build that was picked before it came.
func (s State) withPaste(paste string) State {
	bringsConfig := strings.Contains(paste, "CONFIG_LSM=") && !strings.Contains(s.Paste, "CONFIG_LSM=")
	if bringsConfig || buildParam.Of(s) == "" {
		s = buildParam.Unset(s)
	}
	s.Paste = paste
	return s
}

// openedImage is the Build menu's value while a kernel image is the build.
const openedImage = "image"

func buildField(m *Model) Control {
	if m.Scenario.Image != nil {
		own := choices(openedImage, imageTitle(m.Scenario), "", "From the paste")
		return menu("ui.build", "Build", openedImage, own, options.Presets)
	}
	return menu("ui.build", "Build", m.checkedBuild(), choices("", "From the paste"), options.Presets)
}

// stepsField shows the system that the steps are for, whether the paste told it or the user did.
func stepsField(m *Model) Control {
	first := "Choose your system"
	check, _ := m.Body.(Check)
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
	return menu("ui.steps", "Steps for", stepsParam.Of(m.State), choices("", first), engine.Systems())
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

func moduleField(p *Param[string], more []engine.Choice) func(*Model) []Control {
	return one(func(m *Model) Control {
		optional := plainChoices(options.Modules[1:]) // the first is capability, which always starts
		return menu(uiPrefix+p.Name, p.Field.Label, p.Of(m.State), choices("", "nothing"), optional, more)
	})
}

// CheckControls choose the build, and what to ask of it.
func (m *Model) CheckControls() []Control {
	names := []string{"build", "add", "remove"}
	check, _ := m.Body.(Check)
	if eachParam.Given(m.State) || strings.HasPrefix(m.Paste, "==> ") || check.hasSeveralMachines() {
		names = append(names, "each")
	}
	if check.Fleet != nil {
		names = append(names, "steps")
	}
	return m.Controls(names...)
}

func exportCheck(m *Model) (sheet.Sheet, any) {
	s, d := sheet.Sheet{Title: "lsmlab check"}, m.Body.(Check).Diagnosis
	fleet := m.Body.(Check).Fleet
	if fleet != nil {
		s.Add(lines(strings.Split(strings.TrimRight(text.Fleet(*fleet, false), "\n"), "\n")...))
		return s, fleet
	}
	if d == nil {
		command := lines(strings.Split(engine.CollectCommand(), "\n")...)
		s.Add(sheet.Para("Run this on the machine, and paste its output:"), command)
		return s, nil
	}
	s.Add(lines(strings.Split(strings.TrimRight(text.Diagnosis(*d, false), "\n"), "\n")...))
	return s, d
}

// Markdown is the diagnosis, fit for an issue thread.
func (m *Model) Markdown() string {
	return text.DiagnosisMarkdown(*m.Body.(Check).Diagnosis, m.Site+"playground/")
}

// A Fact is one of the four kinds of thing that a paste can state.
type Fact struct {
	Kind string
	*engine.Fact
}

// Facts keeps the four apart.
func (m *Model) Facts() []Fact {
	f := m.Body.(Check).Diagnosis.Facts
	return []Fact{
		{"Build", f.Build}, {"Intended line", f.Intended}, {"Running line", f.Running}, {"Observed list", f.Observed},
	}
}
