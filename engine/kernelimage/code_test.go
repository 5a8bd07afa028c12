package kernelimage_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/imagetest"
	"github.com/lsmlab/lsmlab/internal/recorded"
	"github.com/lsmlab/lsmlab/internal/shared"
)

// listed returns the chosen hook's report, and its function in the image's design.
func listed(t *testing.T, s engine.Scenario) (*engine.Report, *engine.Code) {
	t.Helper()
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatal(err)
	}
	c := r.Lane().Listed()
	if c == nil || !c.Real {
		t.Fatalf("%s has no real listing: %+v", s.Hook, c)
	}
	return &r, c
}

// TestRealListings lists and steps every hook of every recorded image.
func TestRealListings(t *testing.T) {
	eachRecordedImage(t, func(t *testing.T, name string, image *engine.Image) {
		var want boot
		first := shared.Glob(t, "images/"+name+"/*.json")[0]
		shared.JSON(t, "images/"+name+"/"+filepath.Base(first), &want)

		var modelled []string
		for _, hook := range slices.Sorted(maps.Keys(want.Hooks)) {
			r, c := listed(t, engine.Scenario{Image: image, Cmdline: want.Cmdline, CPU: want.CPU, Hook: hook})
			ran, dumped := want.Functions[r.Hook.Wrapper]
			if dumped {
				checkBytes(t, c, r.Hook.Wrapper, ran.Bytes)
			}
			checkRoles(t, r, c)
			if r.Lane().Code != nil && c.Trace[1].Function != r.Hook.Wrapper {
				modelled = append(modelled, hook)
				if !strings.Contains(r.Verdict, "both costs are the model's") {
					t.Errorf("%s falls back in silence: %s", hook, r.Verdict)
				}
			}
		}
		// With no module that reserves an xattr slot, its real path never reaches the dispatch.
		if len(modelled) > 0 && !slices.Equal(modelled, []string{"inode_init_security"}) {
			t.Errorf("these fell back to the model: %v", modelled)
		}
	})
}

// checkBytes demands that each instruction is as it really ran, or says that it may not be.
func checkBytes(t *testing.T, c *engine.Code, wrapper, want string) {
	t.Helper()
	end := 0
	for _, in := range c.Running {
		end = 2*in.Offset + len(in.Bytes)
		if end > len(want) || in.Bytes != want[2*in.Offset:end] && in.Unmodelled == "" {
			t.Fatalf("%s: %+v did not run so", wrapper, in)
		}
	}
	if end != len(want) {
		t.Errorf("%s: the listing has %d bytes of %d", wrapper, end/2, len(want)/2)
	}
}

// checkRoles demands a call in every loop, and a key and a call in every slot.
func checkRoles(t *testing.T, r *engine.Report, c *engine.Code) {
	t.Helper()
	find := func(role string, slot int) *engine.Instruction {
		i := slices.IndexFunc(c.Running, func(in engine.Instruction) bool { return in.Role == role && in.Slot == slot })
		if i < 0 {
			t.Fatalf("%s: slot %d has no %s", r.Hook.Name, slot, role)
		}
		return &c.Running[i]
	}
	if r.Dispatch == engine.List || r.Hook.OwnLoop {
		find(engine.RoleCall, -1)
		return
	}
	for i, slot := range r.Lane().Slots {
		key, call := find(engine.RoleKey, i), find(engine.RoleCall, i)
		if slot.Enabled != (key.Flow == engine.FlowJump) || key.LSM != slot.LSM {
			t.Errorf("%s: %+v has the key %+v", r.Hook.Name, slot, key)
		}
		direct := strings.HasSuffix(call.Target.Function, slot.Callback.Callback)
		onARM := r.Lane().Code == nil
		if onARM && !call.Indirect || !onARM && !direct {
			t.Errorf("%s: %+v has the call %+v", r.Hook.Name, slot, call)
		}
	}
}

// The recorded timings are of Debian's own bytes. The engine's tests fit prices to their events, and hold the accuracy.
func TestRealEvents(t *testing.T) {
	images := map[string]*engine.Image{
		"debian-6.1":  open(t, imagetest.Recorded(t, "6.1.0-59-amd64")),
		"debian-6.12": open(t, imagetest.Recorded(t, "6.12.122+deb12-amd64")),
	}
	for _, cpu := range []string{"zen2", "zen5", "zen5-cold"} {
		var lines strings.Builder
		for _, timing := range recorded.All().TimingsOn(cpu) {
			s := timing.Scenario()
			s.Image = images[s.Preset]
			s.Preset = ""
			_, c := listed(t, s)
			counts := map[string]int{}
			for _, term := range c.Cost.Terms {
				counts[term.Event] = term.Count
			}
			err := json.NewEncoder(&lines).Encode(counts)
			if err != nil {
				t.Fatal(err)
			}
		}
		shared.Golden(t, "../testdata/real-events-"+cpu+".txt", lines.String())
	}
}
