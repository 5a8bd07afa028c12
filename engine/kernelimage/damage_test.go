package kernelimage_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

func TestAKernelMustNameItsRelease(t *testing.T) {
	_, err := tryRead(bytes.ReplaceAll(imagetest.Kernel{}.Vmlinux(), []byte("Linux version"), []byte("Other version")))
	if err == nil || !strings.Contains(err.Error(), "does not say which version") {
		t.Errorf("got %v", err)
	}
}

// sparse is a file with much after it that must not be read.
type sparse struct {
	head []byte
	read int
}

func (s *sparse) ReadAt(part []byte, offset int64) (int, error) {
	s.read += len(part)
	if offset > int64(len(s.head)) {
		return 0, io.ErrUnexpectedEOF
	}
	return bytes.NewReader(s.head).ReadAt(part, offset)
}

func TestDebugInformationIsNotRead(t *testing.T) {
	file := &sparse{head: imagetest.Kernel{Symbols: imagetest.SymbolTable}.Vmlinux()}
	_, err := kernelimage.Read(file, 3<<30, nil)
	if err != nil || file.read > 2*len(file.head) {
		t.Errorf("read %d bytes: %v", file.read, err)
	}
}

// survives reads a file that may be anything. Whatever comes of it must boot or be refused, in bounded memory.
func survives(t *testing.T, file []byte) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	image, err := tryRead(file)
	runtime.ReadMemStats(&after)
	// Compressed data may truly be large, so this bounds only what is not.
	allocated := after.TotalAlloc - before.TotalAlloc
	if bytes.HasPrefix(file, []byte("\x7fELF")) && allocated > 64<<20 {
		t.Errorf("reading %d bytes allocated %d", len(file), allocated)
	}
	if err != nil {
		return
	}
	for _, h := range image.Hooks[:min(len(image.Hooks), len(imagetest.Hooks))] {
		engine.Evaluate(engine.Scenario{Image: image, Hook: h.Name})
	}
}

func seeds() [][]byte {
	return [][]byte{
		imagetest.Kernel{Static: true}.Vmlinux(),
		imagetest.Kernel{Symbols: imagetest.SymbolTable, NoBPF: true}.Vmlinux(),
		imagetest.Kernel{Symbols: imagetest.OffsetsBefore, NoDataSymbols: true, Cmdline: "quiet"}.Vmlinux(),
		imagetest.Kernel{Symbols: imagetest.OffsetsOwnBase, ARM64: true, Static: true, NoDataSymbols: true}.Image(),
	}
}

// damage changes a few places of a file, most of which is padding: it picks those that hold something.
func damage(file []byte, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	place := func() int {
		for {
			at := random.IntN(len(file)-8) &^ 3
			if !bytes.Equal(file[at:at+4], file[at+4:at+8]) {
				return at
			}
		}
	}
	damaged := slices.Clone(file)
	for range 1 + random.IntN(24) {
		switch at := place(); random.IntN(4) {
		case 0:
			damaged[at+random.IntN(8)] ^= 1 << random.IntN(8)
		case 1:
			copy(damaged[at:at+8], file[place():])
		case 2:
			copy(damaged[at:], imagetest.Word(random.Uint64()>>random.IntN(64)))
		default:
			copy(damaged[at:], imagetest.Word(-(random.Uint64() >> random.IntN(64))))
		}
	}
	return damaged
}

func TestDamageIsSurvived(t *testing.T) {
	for _, file := range seeds() {
		for seed := range uint64(50) {
			survives(t, damage(file, seed))
		}
	}
}

// FuzzTables damages kernels by a seed, since the fuzzer itself is slow on files of this size.
func FuzzTables(f *testing.F) {
	files := seeds()
	f.Add(uint8(0), uint64(0))
	f.Fuzz(func(t *testing.T, which uint8, seed uint64) { survives(t, damage(files[int(which)%len(files)], seed)) })
}

func FuzzContainers(f *testing.F) {
	header := imagetest.Kernel{}.Vmlinux()[:128]
	for _, format := range []string{"gzip", "zstd", "lz4", "xz"} {
		f.Add(imagetest.Compress(format, header))
	}
	f.Add(header)
	f.Add(imagetest.BzImage(imagetest.Compress("gzip", header)))
	f.Add(imagetest.Zboot(imagetest.Compress("zstd", header)))
	f.Add(imagetest.EFI(imagetest.Section{Name: ".linux", Data: header}, imagetest.Section{Name: ".cmdline"}))
	f.Add(imagetest.Kernel{ARM64: true}.Image()[:128])
	f.Fuzz(func(t *testing.T, file []byte) {
		aid.IsImage(file)
		survives(t, file)
	})
}
