package widget_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
)

func model(t *testing.T, name, link string) *view.Model {
	t.Helper()
	s, problems := figure.Views.Open(name, link)
	m, err := view.Build(s)
	if err != nil || problems != nil {
		t.Fatal(err, problems)
	}
	return m
}

func TestOnlyTheMovedNameMoves(t *testing.T) {
	p := open(t, "playground", "cmdline=lsm=landlock,lockdown,yama,integrity,apparmor,bpf").press("move=bpf,landlock")
	p.shows(">lsm=bpf,landlock,lockdown,yama,integrity,apparmor</textarea>")
}

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{"2,000": "2,000 ns", "850ns": "850 ns", " 1.5 µs": "1,500 ns"} {
		open(t, "playground", "ui.panel=workload").typeIn("ui.ns", text).shows("Of " + want).lacks("data-refused")
	}
}

func TestARefusedValueNeverBarsItsField(t *testing.T) {
	for _, text := range []string{"soon", "2,5", "1"} {
		p := open(t, "playground", "ui.panel=workload").typeIn("ui.ns", text)
		p.press("show=code").lacks("data-refused").press("show=workload").reload()
		p.shows(`name="ui.ns" value="`+text+`"`, "data-refused", "Of an assumed")
		p.typeIn("ui.ns", "900").lacks("data-refused")
	}
}

func TestATimeBelongsToItsOperation(t *testing.T) {
	p := open(t, "workload", "").typeIn("ui.ns", "850").shows("Of 850 ns")
	p.press("ui.workload=fork_exec_wait").shows("Of an assumed")
	p.press("ui.workload=open_close").shows("Of 850 ns")
	p.typeIn("ui.ns", "1").shows("cannot take 1 ns", "Of 850 ns")
}

func TestADraftIsTakenOnceItIsGood(t *testing.T) {
	p := open(t, "playground", "kernel=5.4").typeIn("hook", "uring_cmd").shows("data-refused")
	p.press("cpu=zen3").shows(`value="uring_cmd"`, "data-refused")
	p.press("kernel=7.1").lacks("data-refused")
	if !strings.Contains(p.Link, "hook=uring_cmd") {
		t.Errorf("the hook was not taken: %s", p.Link)
	}
}

func TestUndoingSwitchesInAnyOrderRestoresTheKernel(t *testing.T) {
	const fedora = "v=1&preset=fedora-43&cmdline=selinux=0"
	p := open(t, "playground", fedora).press("CONFIG_SECURITY_SELINUX=off&CONFIG_SECURITY_LOCKDOWN_LSM=off")
	p.press("CONFIG_SECURITY_SELINUX=on&CONFIG_SECURITY_LOCKDOWN_LSM=on")
	if p.Link != fedora || slices.Contains(p.Active, "selinux") {
		t.Errorf("%s starts %s", p.Link, p.Active)
	}

	random := rand.New(rand.NewPCG(13, 1))
	for _, preset := range slices.Repeat([]string{"fedora-43", "series", "debian-6.1", "defconfig-6.12"}, 5) {
		start := model(t, "playground", "preset="+preset)
		m, flipped := start, map[string]bool{}
		var undo []view.Edit
		for range 4 {
			switches := m.Controls("modules", "options")
			c := switches[random.IntN(len(switches))]
			isAsItBegan := slices.ContainsFunc(start.Controls("modules", "options"), func(was view.Control) bool {
				return was.Name == c.Name && was.Value == c.Value
			})
			if flipped[c.Name] || !isAsItBegan {
				continue
			}
			flipped[c.Name] = true
			m, _ = m.Apply(view.Edit{Name: c.Name, Value: map[string]string{"on": "off", "off": "on"}[c.Value]})
			undo = append(undo, view.Edit{Name: c.Name, Value: c.Value})
		}
		random.Shuffle(len(undo), func(i, j int) { undo[i], undo[j] = undo[j], undo[i] })
		made := m.Scenario.Set
		for _, e := range undo {
			m, _ = m.Apply(e)
		}
		if m.Report.Kernel.Config != start.Report.Kernel.Config {
			t.Errorf("%s: undoing %s by %v leaves %s", preset, made, undo, m.Scenario.Set)
		}
	}
}

func TestProgramsWaitForBPF(t *testing.T) {
	p := open(t, "playground", "do=attach+file_ioctl+-1").press("CONFIG_BPF_LSM=off")
	p.lacks("Program 0").shows("Set aside").reload().press("CONFIG_BPF_LSM=on").shows("Program 0").lacks("Set aside")
}

func TestCommentsInTheConfigOutliveASwitch(t *testing.T) {
	const text = "CONFIG_SECURITY=y\n# Yama is for ptrace.\nCONFIG_SECURITY_YAMA=y\nCONFIG_LSM=\"yama\"\n"
	p := open(t, "playground", "").typeIn("config", text).press("CONFIG_SECURITY_YAMA=off")
	p.shows("# Yama is for ptrace.\n# CONFIG_SECURITY_YAMA is not set\n")
	p.press("CONFIG_SECURITY_YAMA=on").shows(text)
}

func TestAFileReplacesARefusedConfig(t *testing.T) {
	p := open(t, "playground", "").typeIn("config", "").shows("data-refused")
	p.drop("CONFIG_SECURITY=y\nCONFIG_LSM=\"yama\"\n").lacks("data-refused")
	if p.Error != "" {
		t.Error(p.Error)
	}
}

func TestANewLineIsANewBoot(t *testing.T) {
	p := open(t, "playground", "preset=series&set=SECURITY_SELINUX_DISABLE=y").press("do=disable+selinux")
	p.lacks("Unhook SELinux").press("cmdline=lsm%3Dbpf").press("cmdline=").shows("Unhook SELinux")
}

func TestEveryOfferedProgramAttaches(t *testing.T) {
	kinds := map[string]bool{}
	for _, hook := range []string{"file_ioctl", "task_free", "ismaclabel", "audit_rule_known", "getprocattr"} {
		m := model(t, "playground", "hook="+hook)
		kinds[m.Report.Hook.Attach] = true
		if len(m.Attachments())+len(m.ProgramNotes()) == 0 {
			t.Errorf("%s has no program, and no reason", hook)
		}
		for _, offer := range m.Attachments() {
			if _, err := m.Apply(view.Edit{Name: "do", Value: offer.Name}); err != nil {
				t.Errorf("%q: %v", offer.Title, err)
			}
		}
	}
	if !kinds[engine.AttachBool] || !kinds[engine.AttachRefused] {
		t.Errorf("the hooks are only of these kinds: %v", kinds)
	}
}

func TestProgramsFollowTheSelectedLane(t *testing.T) {
	p := open(t, "playground", "bpf-keys=as-posted&do=attach+file_ioctl+-1")
	p.shows("but never runs", "and gives 0.", "do not compare").lacks("× as fast")
	p.press("ui.lane=list").shows("and gives <code>-EPERM<").lacks("but never runs")
}

func TestTabsSayWhyTheyAreEmpty(t *testing.T) {
	for link, reason := range map[string]string{arm64: "x86-64 only", "hook=ib_pkey_access": "not built"} {
		p := open(t, "playground", link)
		for _, tab := range []string{"slots", "code", "cost"} {
			p.press("show="+tab).shows(`data-tab="`+tab+`"`, reason)
		}
		p.press("show=hooks").shows(">capable</button>").lacks("data-lack")
		open(t, "slots", link+"&ui.lane=list").shows("Linked list")
	}
	open(t, "playground", arm64).shows(`class="drawing"`, "still an indirect call")
}

func TestShowingDoesNotBootAgain(t *testing.T) {
	start := model(t, "playground", "")
	m := start
	const edits = "step=1&show=code&ui.lane=list&ui.step=stall&ui.unfold=1&show=hooks&ui.query=file&view=order"
	for _, e := range view.Pairs(edits) {
		m, _ = m.Apply(e)
		if m.Report != start.Report {
			t.Fatalf("%s=%s booted the kernel again", e.Name, e.Value)
		}
	}
}

func TestTypingALineLeavesOutOnlyWhatItCannotChange(t *testing.T) {
	p := open(t, "playground", "")
	before := model(t, "playground", "")
	for _, line := range []string{"lsm=bpf", "lsm= mitigations=off", "security=selinux"} {
		e := view.Edit{Name: "cmdline", Value: line, Typed: true}
		res := widget.Handle(widget.Request{State: p.State, Shown: true, Edits: []view.Edit{e}})
		if strings.Contains(res.Output, `name="preset"`) || !strings.Contains(res.Output, "data-lsm") {
			t.Errorf("%s sends the build again, or not the modules", line)
		}
		after, _ := before.Apply(e)
		leftOut := []string{"preset", "hook", "kernel", "config", "options", "code"}
		if !reflect.DeepEqual(before.Controls(leftOut...), after.Controls(leftOut...)) {
			t.Errorf("%s changes a control that is left out", line)
		}
	}
}

func TestSteppingGoesByEvent(t *testing.T) {
	m := model(t, "call", "ui.lane=list")
	events := m.Report.List.Code.Moments
	for _, event := range events {
		m, _ = m.Apply(view.Edit{Name: "step", Value: "1"})
		if m.Step() != event.Step || m.Sentence() != event.Sentence {
			t.Fatalf("at %s: step %d says %q", m.Progress(), m.Step(), m.Sentence())
		}
	}

	// A link's step counts instructions, and may stand in the middle of an event.
	middle := model(t, "playground", "ui.lane=list&ui.step=12")
	if middle.Sentence() != middle.Report.List.Code.Trace[11].Sentence || middle.Controls("show")[0].Value != "code" {
		t.Errorf("step 12 says %q", middle.Sentence())
	}
	for edits, want := range map[string]int{
		"step=1": events[1].Step, "step=-1": events[0].Step, "ui.by=instruction&step=1": 13,
	} {
		m := middle
		for _, e := range view.Pairs(edits) {
			m, _ = m.Apply(e)
		}
		if m.Step() != want {
			t.Errorf("%s leads to step %d, not %d", edits, m.Step(), want)
		}
	}
}

func TestListingsNameTheirParts(t *testing.T) {
	open(t, "code", "ui.lane=static").
		shows("slot 0: landlock", "<b>NOP</b> × 7", "rc = landlock(…);", "8 slots, never")
	open(t, "code", "ui.lane=static&ui.unfold=1").shows("<b>NOP</b>  <i>2 bytes").lacks("<b>xchg", "<b>nopl")
}

func TestThePlaygroundComesBackWholeFromASlide(t *testing.T) {
	slide := open(t, "playground", "ui.slide=1").lacks("data-lsm")
	slide.Response = widget.Handle(widget.Request{State: slide.State, Shown: true, Edits: view.Pairs("ui.slide=")})
	slide.shows("data-lsm", `name="preset"`)
}
