package figure

import (
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// FirstVisit is the link that the playground opens on when it is given none.
const FirstVisit = "v=1&preset=debian-6.12&hook=file_open"

// A PlaygroundExample is a state of the playground that shows one thing.
type PlaygroundExample struct {
	Name, Title string
	Notice      string // what to look at
	Link        string
}

// PlaygroundExamples are its menu. TestExamplesShowWhatTheySay holds each to its sentence.
var PlaygroundExamples = []PlaygroundExample{
	{
		"only-bpf", "lsm=bpf turns AppArmor off",
		"lsm= replaces the kernel's list, so apparmor and the others no longer run, and nothing warns of it. " +
			"Press + beside apparmor to bring it back.",
		"v=1&preset=debian-6.12&cmdline=lsm=bpf&hook=file_open",
	},
	{
		"one-more", "One more module built",
		"smack is built but never starts, and still every hook gains an empty slot. Untick it, and one slot goes.",
		"v=1&preset=debian-6.12&set=SECURITY_SMACK=y&hook=file_open",
	},
	{
		"denied", "A BPF program that denies",
		"bpf's stub calls the attached program, which refuses the open. Press Race to see the call turned back.",
		"v=1&preset=debian-6.12&cmdline=lsm=landlock,apparmor,bpf&do=attach+file_open+-1&hook=file_open",
	},
	{
		"series", "The series' own listing",
		"This is security_file_ioctl as the 2023 series showed it. selinux's key is a jump, " +
			"and bpf's stays a NOP until a program is attached.",
		"v=1&preset=series&bpf-keys=on-attach&ui.beside=bytes&ui.tab=code",
	},
	{
		"as-posted", "Patch 4 as it was posted",
		"A program that denies is attached, but the patch turns on every key of bpf's except that one. " +
			"The list refuses the open, and static calls allow it.",
		"v=1&preset=series&bpf-keys=as-posted&do=attach+file_open+-1&hook=file_open",
	},
	{
		"guest", "A guest in a cloud",
		"The hypervisor hides features from this Zen 5, so its kernel falls back to retpolines, " +
			"and the list waits on every lap. Choose AMD Zen 5 to see the same core without them.",
		"v=1&preset=debian-6.12&cpu=zen5-guest&hook=file_open",
	},
	{
		"upgrade", "Linux 6.1 against 6.12",
		"A is Debian's kernel with lists, and B is its successor with static calls. " +
			"See who starts, and what each hook saves.",
		"v=1&preset=debian-6.12&hook=file_open&ui.a=v%3D1%26preset%3Ddebian-6.1&ui.tab=compare",
	},
}

const exampleEdit = "example"

// openExample puts an example in the place of all that was there, but for how the figure is dressed.
func openExample(s view.State, e view.Edit) (view.State, error) {
	for _, example := range PlaygroundExamples {
		if example.Name == e.Value {
			opened, _ := s.Views().Open(Playground, example.Link)
			opened.Parked = s.Parked
			return opened.Carrying(s, view.ThemeParam), nil
		}
	}
	return s, fmt.Errorf("there is no example named %.64q", e.Value)
}

// Sentence says what the last edit did. Before any, it says what to notice.
func Sentence(m *view.Model) string {
	if m.Last != nil && m.Last.Name != exampleEdit {
		return m.Last.Sentence
	}
	scenario := m.Scenario.Link()
	for _, example := range PlaygroundExamples {
		own, settings, _ := strings.Cut(example.Link, "&ui.")
		first := view.SettingsIn("ui." + settings)[view.FirstParam.Name]
		if own == scenario && (first == "" || first == view.FirstParam.Of(m.State)) {
			return example.Notice
		}
	}
	r := m.Report
	opening := "This kernel runs " + words.Plural(len(r.Active), "module") + ", and " + r.Hook.Name
	if r.Hook.Wrapper == "" {
		opening += " is not in its build."
	} else {
		opening += " asks " + view.Asked(r) + "."
	}
	if warnings := view.Warnings(r); len(warnings) > 0 {
		return opening + " " + strings.Join(warnings, " ")
	}
	return opening + " Edit the line, or untick a module."
}
