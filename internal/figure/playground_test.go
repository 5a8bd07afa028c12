package figure_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
)

// playground opens a link, and makes some edits that must be taken.
func playground(t *testing.T, link, edits string) *view.Model {
	t.Helper()
	s, problems := figure.Views.Open(figure.Playground, link)
	m, err := view.Build(s)
	for _, e := range view.Pairs(edits) {
		if err == nil {
			m, err = m.Apply(e)
		}
	}
	if err != nil || problems != nil {
		t.Fatal(link, edits, err, problems)
	}
	return m
}

func TestExamplesShowWhatTheySay(t *testing.T) {
	usual := playground(t, figure.FirstVisit, "").Report
	runs := func(m *view.Model, name string) bool { return slices.Contains(m.Report.Active, name) }
	keyFlow := func(m *view.Model, lsm string) string {
		listing := m.Report.Static.Code.Running
		isKey := func(in engine.Instruction) bool { return in.Role == engine.RoleKey && in.LSM == lsm }
		return listing[slices.IndexFunc(listing, isKey)].Flow
	}
	claims := map[string]func(*view.Model) bool{
		"only-bpf": func(m *view.Model) bool {
			return !runs(m, "apparmor") && runs(playground(t, m.Link(), "start=apparmor"), "apparmor")
		},
		"one-more": func(m *view.Model) bool { return !runs(m, "smack") && *m.Report.Slots == *usual.Slots+1 },
		"denied":   func(m *view.Model) bool { return m.Report.Static.Call.Value == "-EPERM" },
		"series": func(m *view.Model) bool {
			return m.Report.Hook.Name == "file_ioctl" &&
				keyFlow(m, "selinux") == engine.FlowJump && keyFlow(m, "bpf") == engine.FlowNop
		},
		"as-posted": func(m *view.Model) bool {
			return m.Report.List.Call.Value == "-EPERM" && m.Report.Static.Call.Value == "0"
		},
		"guest": func(m *view.Model) bool {
			bare := playground(t, m.Link(), "cpu=zen5").Report
			return m.Report.Mitigations.Indirect == "retpoline" && bare.Mitigations.Indirect == "plain"
		},
		"upgrade": func(m *view.Model) bool {
			return m.Baseline.Dispatch == engine.List && m.Report.Dispatch == engine.Static
		},
	}
	for _, example := range figure.PlaygroundExamples {
		linked := playground(t, example.Link, "")
		chosen := playground(t, "preset=fedora-43&ui.tab=code", "example="+example.Name)
		if linked.Link() != example.Link || chosen.Link() != example.Link {
			t.Errorf("%s opens as %s, and is chosen as %s", example.Link, linked.Link(), chosen.Link())
		}
		if figure.Sentence(linked) != example.Notice || figure.Sentence(chosen) != example.Notice {
			t.Errorf("%s says %q", example.Name, figure.Sentence(chosen))
		}
		if !claims[example.Name](linked) {
			t.Errorf("this is not so: %s", example.Notice)
		}
		undone, _ := chosen.Apply(view.Edit{Name: view.Undo})
		if undone.Link() != "v=1&preset=fedora-43&ui.tab=code" {
			t.Errorf("undoing %s leaves %s", example.Name, undone.Link())
		}
	}
}

func TestEveryOldTabOpensOnItsContent(t *testing.T) {
	for setting, want := range map[string][2]string{
		"ui.tab=slots":      {"slots", "lanes"},
		"ui.tab=code":       {"code", ""},
		"ui.tab=cost":       {"cost", "cost"},
		"ui.panel=cpus":     {"cost", "cpus"},
		"ui.panel=scaling":  {"cost", "scaling"},
		"ui.panel=idle":     {"cost", "idle"},
		"ui.panel=workload": {"cost", "workload"},
		"ui.panel=hooks":    {"hooks", "hooks"},
		"ui.panel=define":   {"hooks", "define"},
		"ui.panel=compare":  {"compare", "compare"},

		"ui.tab=code&ui.panel=idle": {"cost", "idle"},
	} {
		bench := playground(t, setting, "").Sheet.Blocks[0].(figure.Workbench)
		isWanted := func(panel *view.Model) bool { return panel.View == want[1] && panel.Lack == nil }
		hasContent := slices.ContainsFunc(bench.Panels, isWanted) || want[1] == "" && len(bench.Lanes) == 2
		if bench.Tab != want[0] || !hasContent {
			t.Errorf("%s opens %s, without %s", setting, bench.Tab, want[1])
		}
	}
}

func TestAFileGoesWhereItBelongs(t *testing.T) {
	const counts = "% time     seconds  usecs/call     calls    errors syscall\n" +
		"100.00    0.000100           1       100           openat\n"
	const lscpu = "Architecture: x86_64\nVendor ID: AuthenticAMD\nCPU family: 25\nModel: 1\n" +
		"Vulnerability Spectre v2: Mitigation; Retpolines\n"
	start := playground(t, "", "")
	drop := func(text string) (*view.Model, error) {
		return start.Apply(view.Edit{Name: "file", Value: "a.txt", Data: []byte(text)})
	}
	for text, want := range map[string]string{
		counts:                "&ui.panel=workload&ui.workload=counts",
		lscpu:                 "&machine=zen3",
		"CONFIG_SECURITY=y\n": "config=SECURITY",
	} {
		m, err := drop(text)
		if err != nil || !strings.Contains(m.Link(), want) {
			t.Errorf("%q leads to %s: %v", text, m.Link(), err)
		}
	}
	_, err := drop("Dear all,\n")
	if err == nil || !strings.Contains(err.Error(), `"a.txt": it is not a kernel config, an image`) {
		t.Errorf("a letter is met with %v", err)
	}
}

func TestEverySwitchIsOfferedOnce(t *testing.T) {
	for _, preset := range view.Options.Presets {
		m := playground(t, "preset="+preset.Name, "")
		var offered, symbols []string
		for _, row := range figure.ModuleRows(m) {
			offered = append(offered, row.Switch)
		}
		for _, c := range figure.OtherSwitches(m) {
			offered = append(offered, c.Name)
		}
		for _, symbol := range m.Report.Kernel.Symbols {
			symbols = append(symbols, "CONFIG_"+symbol.Name)
		}
		slices.Sort(offered)
		slices.Sort(symbols)
		if !slices.Equal(offered, symbols) {
			t.Errorf("%s offers %s, and has %s", preset.Name, strings.Join(offered, " "), symbols)
		}
	}
}
