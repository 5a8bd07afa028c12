// Package sniff tells what a file is from its first bytes. It is light, so that
// any program can ask whether a file is worth handing to the image reader.
package sniff

import (
	"bytes"
	"compress/gzip"
	"io"
)

// Size is how many of a file's first bytes suffice.
const Size = 4096

// A Format is something that the reader can open.
type Format int

const (
	Other Format = iota
	ELF
	BzImage
	ARM64
	Zboot
	PE // an EFI program, which may be a unified kernel image
	Compressed
)

// A signature is bytes that a format has at a fixed offset.
type signature struct {
	offset int
	magic  string
	name   string
}

func has(head []byte, offset int, magic string) bool {
	return offset < len(head) && bytes.HasPrefix(head[offset:], []byte(magic))
}

func match(head []byte, signatures []signature) string {
	for _, s := range signatures {
		if has(head, s.offset, s.magic) {
			return s.name
		}
	}
	return ""
}

var compressions = []signature{
	{0, "\x1f\x8b\x08", "gzip"},
	{0, "\x28\xb5\x2f\xfd", "zstd"},
	{0, "\xfd7zXZ\x00", "xz"},
	{0, "\x02\x21\x4c\x18", "lz4"},
	{0, "\x04\x22\x4d\x18", "lz4"},
	{4, "1AY&SY", "bzip2"},
	{0, "\x89LZO", "lzo"},
	{0, "\x5d\x00\x00", "lzma"},
}

var architectures = []signature{
	{0x38, "RSC\x05", "RISC-V"},
	{0x24, "\x18\x28\x6f\x01", "32-bit Arm"},
	{0x08, "\x02\x00\x00\x18\x60\x00\x00\x50\x02\x00\x00\x68", "s390"},
	{0x40, "PE\x00\x00\x64\x62", "LoongArch"},
}

// strangers are what people take for a kernel image. Each refusal says where the kernel is.
var strangers = []signature{
	{0, "07070", "an initramfs, not a kernel image; the kernel is the file named vmlinuz beside it"},
	{0, "!<arch>\ndebian", "a Debian package, not a kernel image; unpack it with dpkg-deb -x, and open its vmlinuz"},
	{0, "\xed\xab\xee\xdb", "an RPM package, not a kernel image; unpack it with rpm2cpio, and open its vmlinuz"},
	{0, "ANDROID!", "an Android boot image; take the kernel out with unpack_bootimg"},
	{0, "\x27\x05\x19\x56", "a U-Boot uImage; take the kernel out with dumpimage"},
	{0, "\xd0\x0d\xfe\xed", "a device tree or a U-Boot FIT image; dumpimage takes a kernel out of the latter"},
}

// Compression names the compression that the bytes begin with, or returns "".
func Compression(head []byte) string {
	if len(head) < 8 {
		return ""
	}
	return match(head, compressions)
}

// Kind returns the format that a file begins as.
func Kind(head []byte) Format {
	switch {
	case has(head, 0, "\x7fELF"):
		return ELF
	case has(head, 0x38, "ARM\x64"):
		return ARM64
	case has(head, 0x1fe, "\x55\xaa") && has(head, 0x202, "HdrS"):
		return BzImage
	case match(head, architectures) != "":
		return Other
	case has(head, 0, "MZ") && has(head, 4, "zimg"):
		return Zboot
	case has(head, 0, "MZ") && IsBinary(head):
		return PE
	case Compression(head) != "":
		return Compressed
	}
	return Other
}

// Describe says what a file of no known Format is, in words that follow "this is".
func Describe(head []byte) string {
	architecture := match(head, architectures)
	stranger := match(head, strangers)
	switch {
	case len(head) == 0:
		return "an empty file, not a kernel image"
	case architecture != "":
		return OtherArchitecture(architecture)
	case stranger != "":
		return stranger
	case IsBinary(head):
		return "not a kernel image: lsmlab reads a bzImage, an arm64 Image, a unified kernel image or a vmlinux"
	case bytes.Contains(head, []byte("CONFIG_")):
		return "a kernel's config, not its image"
	}
	return "text, not a kernel image"
}

// OtherArchitecture describes a kernel that the reader does not read, in words that follow "this is".
func OtherArchitecture(name string) string {
	const advice = "lsmlab reads images for x86-64 and arm64 only. The kernel's config gives its order of modules"
	return "for " + name + "; " + advice
}

// ForReader reports whether a file is a kernel, or something that is mistaken for one, which the reader can name.
// Text is not, gzipped or plain. Of other compressions, only the reader can see the inside.
func ForReader(head []byte) bool {
	if Compression(head) == "gzip" {
		head = gunzip(head)
	}
	if Kind(head) == Compressed {
		return len(head) >= Size // no kernel is smaller
	}
	isStranger := match(head, strangers) != "" && IsBinary(head)
	return Kind(head) != Other || match(head, architectures) != "" || isStranger
}

// gunzip returns as much of the first Size bytes as the start of a gzip file holds.
func gunzip(head []byte) []byte {
	r, err := gzip.NewReader(bytes.NewReader(head))
	if err != nil {
		return nil
	}
	inside, _ := io.ReadAll(io.LimitReader(r, Size))
	return inside
}

// IsBinary tells a header from text that begins with the same letters: every header has a zero byte.
func IsBinary(head []byte) bool { return bytes.Contains(head, []byte{0}) }
