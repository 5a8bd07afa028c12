package lane_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// bare is a view that has a lane's timelines, and draws nothing.
var bare = view.Registry{{
	Name: "bare", Params: []view.Parameter{view.TimelineParam}, Build: func(*view.Model) error { return nil },
}}

func model(t *testing.T, link string) *view.Model {
	t.Helper()
	s, problems := bare.Open("bare", link)
	m, err := view.Build(s)
	if err != nil || problems != nil {
		t.Fatal(err, problems)
	}
	return m
}

func TestTheColumnAddsUpToTheTotal(t *testing.T) {
	for _, cpu := range view.Options.CPUs {
		for _, rest := range []string{"", "&ui.unfold=1", "&caches=cold", "&do=attach+file_open+-1&ui.step=20"} {
			link := "hook=file_open&cpu=" + cpu.Name + rest
			for _, l := range lane.Both(model(t, link)) {
				listing, sum := l.Layout(), 0.0
				for _, row := range listing.Rows {
					share, _ := strconv.ParseFloat(row.Share, 64)
					sum += share
				}
				addsUp := strconv.FormatFloat(sum, 'f', 1, 64) == listing.Total
				if !addsUp || math.Abs(sum-l.Code.Cost.Cycles) > 0.1 {
					t.Errorf("%s: the column adds up to %v, over %s; the call takes %v",
						link, sum, listing.Total, l.Code.Cost.Cycles)
				}
			}
		}
	}
}

func TestAnEventMarksItsInstruction(t *testing.T) {
	for _, design := range []string{engine.List, engine.Static} {
		m := model(t, "cmdline=lsm=apparmor,bpf&do=attach+file_open+0&hook=file_open&ui.lane="+design)
		for _, event := range m.Selected().Code.Moments {
			m, _ = m.Apply(view.Edit{Name: "step", Value: "1"})
			isOther := func(row sheet.Row) bool { return !row.Current }
			marked := slices.DeleteFunc(lane.Selected(m).Layout().Rows, isOther)
			subject := m.Selected().Code.Trace[event.Step-1]
			if len(marked) != 1 || marked[0].Text != subject.Text && marked[0].Folds == 0 {
				t.Errorf("%s: %q marks %+v, and not %s", design, m.Sentence(), marked, subject.Text)
			}
		}
	}
}

func TestSlotsAndListingAgreeThroughoutBoot(t *testing.T) {
	m := model(t, "bpf-keys=on-attach&do=attach+file_ioctl+0&do=detach+0&ui.timeline=boot&ui.unfold=1")
	var bpf []bool // the positions that its key passes through
	for range m.Steps() {
		m, _ = m.Apply(view.Edit{Name: "step", Value: "1"})
		slots := lane.Selected(m).Chips().Items
		for _, row := range lane.Selected(m).Layout().Rows {
			if row.Role != engine.RoleKey {
				continue
			}
			isOn := slots[row.Slot].LSM != "" && !slots[row.Slot].Off
			if isOn != (row.Mnemonic == "jmp") {
				t.Errorf("at step %d slot %d disagrees with its %s", m.Step(), row.Slot, row.Mnemonic)
			}
			if row.LSM == "bpf" {
				bpf = append(bpf, isOn)
			}
		}
	}
	if got := slices.Compact(bpf); !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("bpf's key goes %v", got)
	}
}

func TestListingsCanBeFollowed(t *testing.T) {
	links := []string{"", "ui.unfold=1", "ui.step=40", "set=JUMP_LABEL=n", "hook=task_prctl", "hook=task_free"}
	for _, link := range links {
		for _, l := range lane.Both(model(t, link)) {
			layout, instructions := l.Layout(), 0
			for _, row := range layout.Rows {
				if row.Heading == "" && !row.Inset {
					instructions += max(1, row.Folds)
				}
			}
			if instructions != len(l.Code.Running) || len(layout.Arrows) == 0 {
				t.Errorf("%s: %d of %d instructions, %d arrows",
					link, instructions, len(l.Code.Running), len(layout.Arrows))
			}
			for _, a := range layout.Arrows {
				target, to := layout.Rows[a.From].Target.Offset, layout.Rows[a.To]
				if to.Offset != target && (to.Folds == 0 || to.Offset > target) {
					t.Errorf("%s: the jump to +%d is drawn to +%d", link, target, to.Offset)
				}
			}
		}
	}
}
