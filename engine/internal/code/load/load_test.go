package load_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/load"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/boottest"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

// boot starts a small image, in which capability and warden are on file_ioctl.
func boot(t *testing.T, k imagetest.Kernel) (load.Boot, *dispatch.Hook) {
	t.Helper()
	file := k.Vmlinux()
	image, err := kernelimage.Read(bytes.NewReader(file), int64(len(file)), nil)
	if err != nil {
		t.Fatal(err)
	}
	b, err := extract.Build(image, nil)
	if err != nil {
		t.Fatal(err)
	}
	table := dispatch.Bind(b, boottest.Order(b, "lsm=warden"), k.Static, dispatch.Always)
	hook, err := table.Hook("file_ioctl")
	if err != nil {
		t.Fatal(err)
	}
	patching := patch.Boot{Indirect: mitigation.Retpoline, Return: mitigation.Ret}
	return load.Boot{Kernel: image.Code, Table: table, Patching: patching}, hook
}

func wrapper(t *testing.T, k imagetest.Kernel) *load.Wrapper {
	t.Helper()
	b, hook := boot(t, k)
	w, err := b.Wrapper(hook)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// spell lists the instructions that have a role: each one's slot, and where it now leads.
func spell(w *load.Wrapper, role code.Role) string {
	var words []string
	segment := w.Program.Segments[0]
	for _, note := range segment.Notes {
		if note.Role != role {
			continue
		}
		in, _ := w.Program.Fetch(segment.Address + uint64(note.Offset))
		word := "nop"
		switch {
		case in.Indirect:
			word = "indirect"
		case in.Flow == code.Call:
			word = w.Program.Name(in.Target)
		case in.Flow == code.Jump:
			word = "jump"
		}
		if note.Slot != code.NoSlot {
			word = strconv.Itoa(note.Slot) + ":" + word
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestKeysAndCallsAreFoundAndPatched(t *testing.T) {
	const keys = "0:jump 1:jump 2:nop 3:nop 4:nop"
	for _, c := range []struct {
		kernel      imagetest.Kernel
		keys, calls string
	}{
		{imagetest.Kernel{}, "", "__x86_indirect_thunk_rax"},
		{imagetest.Kernel{ARM64: true}, "", "indirect"},
		{imagetest.Kernel{Static: true}, keys, "0:cap_file_ioctl 1:warden_file_ioctl 2:nop 3:nop 4:nop"},
		{imagetest.Kernel{Static: true, ARM64: true}, keys, "0:indirect 1:indirect 2:indirect 3:indirect 4:indirect"},
	} {
		c.kernel.NoBPF = true
		w := wrapper(t, c.kernel)
		if got := spell(w, code.RoleKey); got != c.keys {
			t.Errorf("%+v: the keys are %q, want %q", c.kernel, got, c.keys)
		}
		if got := spell(w, code.RoleCall); got != c.calls {
			t.Errorf("%+v: the calls are %q, want %q", c.kernel, got, c.calls)
		}
		for _, note := range w.Program.Segments[0].Notes {
			if note.Why == "" {
				t.Errorf("%+v: the instruction at %d is not explained", c.kernel, note.Offset)
			}
		}
	}
}

func TestAnUnknownBranchLeadsToTheDispatch(t *testing.T) {
	w := wrapper(t, imagetest.Kernel{})
	segment := w.Program.Segments[0]
	for _, note := range segment.Notes {
		address := segment.Address + uint64(note.Offset)
		in, _ := w.Program.Fetch(address)
		if in.Flow == code.Branch { // the first one skips the loop
			if w.Chooser()(in.Target, address+uint64(in.Len)) {
				t.Error("the loop is skipped")
			}
			return
		}
	}
	t.Fatal("there is no branch")
}

func TestAnImageCannotGainSlots(t *testing.T) {
	b, hook := boot(t, imagetest.Kernel{Static: true})
	b.Table.Slots++
	_, err := b.Wrapper(hook)
	if err == nil || !strings.Contains(err.Error(), "more slots than the image") {
		t.Errorf("got %v", err)
	}
}
