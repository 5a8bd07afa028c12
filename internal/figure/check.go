package figure

import (
	"net/url"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/answer"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var check = &view.View{
	Name: "check", Title: "Check a machine", WholePage: true, Home: "check/",
	Ignores: view.TheKernel | view.TheMachine | view.TheHook,
	Params:  []view.Parameter{buildParam, addParam, removeParam, readingsParam, stepsParam, eachParam},
	Fields: view.Fields{
		"build":  view.One(buildField),
		"add":    moduleField(addParam, aid.Programs()),
		"remove": moduleField(removeParam, nil),
		"steps":  view.One(stepsField),
		"each":   view.One(eachField),
	},
	Edits: view.Edits{
		"paste":    typePaste,
		"file":     addFiles,
		"image":    addImage,
		"discard":  discardFile,
		"part":     togglePart,
		"open":     openMachine,
		"reading":  chooseReading,
		"leave":    leaveOut,
		"ui.build": chooseBuild,
	},
	Build: buildCheck,
}

var (
	buildParam    = &view.Param[string]{Name: "build", Parse: anyText, KeepsEmpty: true} // a preset, or the paste's own
	addParam      = view.Text("add", "Add", "")
	removeParam   = view.Text("remove", "Remove", "")
	readingsParam = view.Text("readings", "Readings", "") // the user's choices, the latest first
	stepsParam    = view.Text("steps", "Steps for", "")
	eachParam     = view.Toggle("each", "Each is a machine", false) // until it is given, the input tells
)

// An Example is a paste to try, made up for the purpose. Its build applies for as long as the paste is the example.
type Example struct{ Title, Preset, Paste string }

// Examples are offered while there is nothing to check.
var Examples = []Example{
	{"bpf before AppArmor", "", "$ cat /sys/kernel/security/lsm\ncapability,landlock,yama,bpf,apparmor\n"},
	{"lsm=bpf on Debian", "debian-13", "GRUB_CMDLINE_LINUX=\"quiet lsm=bpf\"\n"},
	{"A stray space", "ubuntu-24.04", "options root=LABEL=root rw lsm=landlock, yama,apparmor,bpf\n"},
	{"A fleet", "debian-13", "web[1-3]: lockdown,capability,landlock,yama,apparmor,tomoyo,bpf,ipe,ima,evm\n" +
		"db1: lockdown,capability,bpf,apparmor,ima,evm\npdsh@gate: db2: ssh exited with exit code 255\n"},
}

// A Check is an answer. A page sets the question beside it.
type Check struct {
	Answer []sheet.Block
	Fleet  *engine.Fleet // if the input is of several machines
	Opened string        // the one of them that Answer is about, or none

	HasAnswer  bool
	HasChoices bool // the user has settled some readings
}

func (c Check) PrintTo(p sheet.Printer) {
	if page, ok := p.(Templates); ok {
		page.Check(c)
		return
	}
	sheet.Print(p, c.Answer...)
}

// checked returns the block of a check's figure.
func checked(m *view.Model) Check { return m.Sheet.Blocks[0].(Check) }

func buildCheck(m *view.Model) error {
	c := Check{HasChoices: readingsParam.Given(m.State)}
	d, fleet, err := consult(m.State)
	if fleet != nil {
		c.Fleet = fleet
		opened := slices.IndexFunc(fleet.Machines, func(one engine.Machine) bool { return one.Name == m.Opened })
		if opened >= 0 {
			c.Opened = m.Opened
			d, err = consultAbout(m.State, fleet.Machines[opened])
		}
	}

	switch {
	case err != nil:
		m.Sheet = sheet.Sheet{Title: "There is no answer to this."}
		m.Sheet.Add(sheet.Para(words.Sentence(err)))
	case d != nil:
		m.Sheet, m.Data, c.HasAnswer = machineSheet(m.State, *d, c.Opened), d, true
	case fleet != nil:
		m.Sheet, m.Data, c.HasAnswer = answer.OnPage.Fleet(*fleet), fleet, true
	default:
		m.Sheet = invitation()
	}
	c.Answer = m.Sheet.Blocks
	m.Sheet.Blocks = []sheet.Block{c}
	return err
}

// machineSheet is the answer for one machine, which has a name if it is one of a fleet.
func machineSheet(s view.State, d engine.Diagnosis, name string) sheet.Sheet {
	page := answer.OnPage.Machine(d)
	if name != "" {
		page.Setting = slices.Insert(page.Setting, 0, sheet.Fact{Text: name})
	}
	for _, f := range s.Files {
		if f.Refusal != "" && name == "" {
			left := sheet.Remark("This leaves out " + f.Name + ": " + f.Refusal + ".")
			page.Blocks = slices.Insert(page.Blocks, 0, sheet.Block(left))
		}
	}
	if d.Scenario != nil {
		page.Add(sheet.Link{Title: "Open this machine in the playground", Address: "playground/#" + d.Scenario.Link()})
	}
	return page
}

func invitation() sheet.Sheet {
	var examples sheet.Buttons
	for _, e := range Examples {
		examples = append(examples, sheet.Button{Label: e.Title, Edits: "ui.build=&paste=" + url.QueryEscape(e.Paste)})
	}
	return sheet.Sheet{Title: "Nothing to check yet.", Blocks: []sheet.Block{
		sheet.Para("You will see which modules start, what is wrong, and the exact line to use."),
		examples,
		sheet.Heading("For a sure answer"),
		sheet.Para("Run this on the machine, and paste its output. It only reads."),
		sheet.Command(engine.CollectCommand()),
	}}
}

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

// linkedImage is the Build menu's value while the build is an image that came with the scenario.
const linkedImage = "image"

// chooseBuild keeps "From the paste" as a value only where it overrules an example's build.
func chooseBuild(s view.State, e view.Edit) (view.State, error) {
	if e.Value == linkedImage {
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
	bringsConfig := hasConfig(e.Value) && !hasConfig(s.Paste)
	s.Paste = e.Value
	return withNewInput(s, bringsConfig), nil
}

func hasConfig(text string) bool { return strings.Contains(text, "CONFIG_LSM=") }

// withNewInput forgets what was confirmed of the old input. The user's own build replaces one that was picked before.
func withNewInput(s view.State, bringsBuild bool) view.State {
	if bringsBuild {
		s.Scenario.Image = nil
	}
	if bringsBuild || buildParam.Of(s) == "" {
		s = buildParam.Unset(s)
	}
	return readingsParam.Unset(s)
}

func chooseReading(s view.State, e view.Edit) (view.State, error) {
	return readingsParam.With(s, strings.TrimSpace(e.Value+" "+readingsParam.Of(s))), nil
}

// leaveOut adds to the modules that are to be removed.
func leaveOut(s view.State, e view.Edit) (view.State, error) {
	return removeParam.With(s, strings.TrimSpace(removeParam.Of(s)+" "+e.Value)), nil
}

// openMachine shows one machine of a fleet or, with no name, all of them again.
func openMachine(s view.State, e view.Edit) (view.State, error) {
	s.Opened = e.Value
	return readingsParam.With(s, strings.Join(fleetReadings(s), " ")), nil
}

// CheckControls choose the build, and what to ask of it.
func CheckControls(m *view.Model) []view.Control {
	names := []string{"build", "add", "remove"}
	c := checked(m)
	if c.Fleet != nil && c.Opened == "" {
		names = append(names, "steps")
	}
	if c.Fleet != nil || eachParam.Given(m.State) || len(Sources(m.State)) > 1 {
		names = append(names, "each")
	}
	return m.Controls(names...)
}

func buildField(m *view.Model) view.Control {
	own, value := view.Choices("", "From the input"), checkedBuild(m.State)
	if m.Scenario.Image != nil {
		own, value = append(own, view.Choices(linkedImage, view.ImageTitle(m.Scenario))...), linkedImage
	}
	return view.Menu("ui.build", "Build", value, own, view.Options.Presets)
}

func stepsField(m *view.Model) view.Control {
	return view.Menu("ui.steps", "Steps for", stepsParam.Of(m.State), view.Choices("", "From the input"), aid.Systems())
}

// eachField shows how the input was taken, whether the user said so or not.
func eachField(m *view.Model) view.Control {
	c := eachParam.Control(m.State)
	if checked(m).Fleet != nil {
		c.Value = "on"
	}
	return c
}

func moduleField(p *view.Param[string], more []engine.Choice) func(*view.Model) []view.Control {
	return view.One(func(m *view.Model) view.Control {
		optional := view.PlainChoices(view.Options.Modules[1:]) // the first is capability, which always starts
		value, own := p.Of(m.State), view.Choices("", "nothing")
		if names := strings.Fields(value); len(names) > 1 {
			own = append(own, view.Choices(value, strings.Join(names, ", "))...)
		}
		return view.Menu(p.FieldName(), p.Field.Label, value, own, optional, more)
	})
}
