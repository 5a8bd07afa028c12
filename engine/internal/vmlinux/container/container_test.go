package container

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/imagetest"
)

var (
	vmlinux = imagetest.Kernel{}.Vmlinux()
	image   = imagetest.Kernel{ARM64: true}.Image()
	blank   = make([]byte, 8192)

	with, compress = imagetest.With, imagetest.Compress
	bzImage, zboot = imagetest.BzImage, imagetest.Zboot
)

func open(file []byte) (*Kernel, error) {
	return Open(OnDisk(bytes.NewReader(file), int64(len(file))), func(float64) {})
}

func unified(kernel []byte, before ...imagetest.Section) []byte {
	return imagetest.EFI(append(before, imagetest.Section{Name: ".linux", Data: kernel})...)
}

func expectKernel(t *testing.T, file []byte, layers string, want []byte) {
	t.Helper()
	k, err := open(file)
	if err != nil {
		t.Fatalf("%s: %v", layers, err)
	}
	got, _ := k.Bytes(0, k.Size)
	if strings.Join(k.Layers, ", ") != layers || !bytes.Equal(got, want) {
		t.Errorf("%s gives %d bytes of %d, from %q", layers, len(got), len(want), k.Layers)
	}
}

func TestEveryContainer(t *testing.T) {
	signed := func(file []byte) []byte { return slices.Concat(file, bytes.Repeat([]byte("signed"), 200)) }
	for _, format := range []string{"gzip", "zstd", "lz4", "xz"} {
		x86, arm := bzImage(compress(format, vmlinux)), zboot(compress(format, image))
		x86Layers, armLayers := "bzImage, "+format, "EFI zboot, "+format+", arm64 Image"
		expectKernel(t, x86, x86Layers, vmlinux)
		expectKernel(t, signed(x86), x86Layers, vmlinux)
		expectKernel(t, signed(unified(x86)), "unified kernel image, "+x86Layers, vmlinux)
		expectKernel(t, signed(arm), armLayers, image)
		expectKernel(t, unified(arm), "unified kernel image, "+armLayers, image)
		expectKernel(t, compress(format, image), format+", arm64 Image", image)
	}
	padded := slices.Concat(vmlinux, make([]byte, 4<<20)) // which outgrows the room that is first made for it
	expectKernel(t, bzImage(compress("zstd", padded)), "bzImage, zstd", padded)
	expectKernel(t, signed(compress("gzip", image)), "gzip, arm64 Image", image)
}

func TestSectionsPastTheFirstPage(t *testing.T) {
	deviceTrees := slices.Repeat([]imagetest.Section{{Name: ".dtbauto", Data: []byte("tree")}}, 200)
	expectKernel(t, unified(image, deviceTrees...), "unified kernel image, arm64 Image", image)
}

// withARM64Filter returns an xz file whose block names that filter before LZMA2.
func withARM64Filter(file []byte) []byte {
	header := []byte{2, 1, 0x0a, 0, 0x21, 1, 16, 0}
	return with(file, 12, string(le.AppendUint32(header, crc32.ChecksumIEEE(header))))
}

func TestRefusalsNameTheFile(t *testing.T) {
	cpio := with(blank, 0, "070701000002D1000041ED")
	config := []byte("CONFIG_LSM=\"yama\"\n")
	lzma := with(blank, 0, "\x5d\x00\x00\x00\x04")
	loongArch := with(imagetest.EFI(imagetest.Section{Name: ".text", Data: blank}), 0x44, "\x64\x62")
	small := imagetest.Small()
	cut := func(file []byte) []byte { return file[:len(file)/2] }
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"an empty file", nil},
		{"text, not a kernel image", []byte("MZ is how this text begins\n")},
		{"a kernel's config", config},
		{"not text; unpack it first. Inside its xz layer is a kernel's config", compress("xz", config)},
		{"not a kernel image: lsmlab reads", blank},
		{"this is an initramfs", cpio},
		{"inside its zstd layer, this is an initramfs", compress("zstd", cpio)},
		{"inside its gzip layer, this is an initramfs", cut(compress("gzip", slices.Concat(cpio, vmlinux)))},
		{"a Debian package", []byte("!<arch>\ndebian-binary   ")},
		{"an Android boot image", with(blank, 0, "ANDROID!")},
		{"such as a boot loader", imagetest.EFI(imagetest.Section{Name: ".text", Data: blank})},
		{"damaged or truncated header", with(unified(small), 0x46, "\xff\xff")},

		{"for RISC-V", with(blank, 0x38, "RSC\x05")},
		{"for RISC-V", zboot(compress("gzip", with(blank, 0x38, "RSC\x05")))},
		{"for LoongArch", zboot(compress("zstd", loongArch))},
		{"for 32-bit Arm", with(blank, 0x24, "\x18\x28\x6f\x01")},
		{"for 32-bit x86", with(small, 0x236, "\x00")},

		{"compressed with bzip2", bzImage(with(blank, 0, "BZh91AY&SY"))},
		{"compressed with lzo", bzImage(with(blank, 0, "\x89LZO"))},
		{"lzma, which lsmlab cannot undo; unpack it with the kernel's scripts/extract-vmlinux", bzImage(lzma)},
		{"lzma, which lsmlab cannot undo; unpack it first", lzma},
		{"lzma, which lsmlab cannot undo; give the kernel's config", zboot(lzma)},
		{"such as arm64's; unpack it first", withARM64Filter(compress("xz", image))},
		{"no known compression", bzImage(blank)},

		{"bzImage is truncated", small[:len(small)-100]},
		{"unified kernel image is truncated", cut(unified(small))},
		{"gzip data ends too soon", cut(compress("gzip", vmlinux))},
		{"zstd data ends too soon", cut(compress("zstd", vmlinux))},
		{"lz4 data ends too soon", cut(compress("lz4", vmlinux))},
		{"xz data ends too soon", cut(compress("xz", vmlinux))},
		{"is damaged: its gzip data", bzImage(with(compress("gzip", vmlinux), 3000, "damage"))},
	} {
		_, err := open(c.file)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestADeclaredSizeIsRefusedWithoutUnpacking(t *testing.T) {
	const huge = 700 << 20
	small := imagetest.Small()
	zstdHeader := le.AppendUint32([]byte("\x28\xb5\x2f\xfd\x80\x58"), huge)
	xzIndex := binary.AppendUvarint([]byte{0, 1, 100}, huge)
	xzFooter := []byte{2, 0, 0, 0, 0, 0}
	xzFooter = append(le.AppendUint32(nil, crc32.ChecksumIEEE(xzFooter)), xzFooter...)
	for name, file := range map[string][]byte{
		"a bzImage's header":  with(small, 0x24c, "\x00\x00\x00\x30"),
		"a bzImage's payload": with(small, len(small)-4, "\x00\x00\x00\x30"),
		"zstd":                slices.Concat(zstdHeader, blank),
		"xz":                  slices.Concat(compress("xz", image)[:8192], xzIndex, blank[:4], xzFooter, []byte("YZ")),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := open(file)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err != ErrTooLarge || allocated > 32<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, allocated)
		}
	}
}
