package figure

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var syscall = &view.View{
	Name: "syscall", Title: "One system call's hooks", Controls: []string{"call", "refuse"}, Narrow: true,
	Ignores: view.TheHook | view.TheMachine | view.TheAnswers,
	Params:  []view.Parameter{errandParam, refuseParam},
	Fields:  view.Fields{"refuse": view.One(refuseField)},
	Build:   buildJourney,
}

var (
	errandParam = view.Choice("call", "System call", "open", "open", "connect", "connect", "execve", "execve")
	refuseParam = view.Text("refuse", "Who refuses", "")
)

// An errand is a system call that the first chapter follows.
type errand struct {
	call, madeOn  string // which of the engine's traces it is
	written, done string
	hook          string // the one at which the reader can have a module refuse
}

var errands = map[string]errand{
	"open":    {"openat", "read ", `open("/tmp/d/f")`, "the file is open", "file_open"},
	"connect": {"connect", "TCP", `connect(socket, server)`, "the socket is connected", "socket_connect"},
	"execve":  {"execve", "", `execve("program")`, "the program is running", "bprm_check_security"},
}

// HooksFired lists the hooks that one of the syscall view's calls fires in a scenario.
func HooksFired(s engine.Scenario, name string) ([]string, error) {
	calls, err := aid.SystemCalls(s)
	e := errands[name]
	for _, c := range calls {
		if c.Name == e.call && strings.HasPrefix(c.MadeOn, e.madeOn) {
			return c.Hooks, nil
		}
	}
	return nil, errors.Join(err, fmt.Errorf("there is no trace of %.64q", name))
}

// refusers are the modules that listen on the errand's deciding hook.
func refusers(m *view.Model) (names []string) {
	for _, c := range m.Report.Hooks[errands[errandParam.Of(m.State)].hook] {
		if c.Enabled {
			names = append(names, c.LSM)
		}
	}
	return names
}

// refuser is the module that the reader chose, if it is one that can refuse this call.
func refuser(m *view.Model) string {
	if name := refuseParam.Of(m.State); slices.Contains(refusers(m), name) {
		return name
	}
	return ""
}

func refuseField(m *view.Model) view.Control {
	nobody, modules := view.Choices("", "nobody"), view.PlainChoices(refusers(m))
	return view.Menu(refuseParam.FieldName(), "Who refuses", refuser(m), nobody, modules)
}

func buildJourney(m *view.Model) error {
	const accessDenied = -13
	name := errandParam.Of(m.State)
	e, s := errands[name], m.Scenario
	hooks, err := HooksFired(s, name)
	if err != nil {
		return err
	}
	s.Hook, s.Return = e.hook, nil
	if module := refuser(m); module != "" {
		s.Return = map[string]int{module: accessDenied}
	}
	r, err := engine.Evaluate(s)
	if err != nil {
		return err
	}
	draw(m, drawings.Journey(&r, drawings.Errand{Written: e.written, Done: e.done, Hooks: hooks}))
	return nil
}
