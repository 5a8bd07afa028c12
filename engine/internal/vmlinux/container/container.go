// Package container takes a kernel out of whatever it is shipped in: a bzImage,
// an EFI zboot image, a unified kernel image, or plain compression.
package container

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/sniff"
)

// A Kernel is an ELF file or an arm64 Image, with what its containers said.
type Kernel struct {
	File
	Flat     bool     // an arm64 Image, which is laid out as it will be in memory
	Layers   []string // what held it, outermost first: "bzImage", "zstd"
	Cmdline  string   // a unified kernel image's own command line
	Profiles int      // how many ways of booting a unified kernel image offers, if more than one
}

// Progress is told what share of the compressed bytes has been unpacked, from 0 to 1.
type Progress func(share float64)

// deepest is more layers than any real image has: a unified image of a zboot image makes three.
const deepest = 6

var le = binary.LittleEndian

// Open peels off containers until it reaches the kernel.
func Open(f File, progress Progress) (*Kernel, error) {
	k := &Kernel{File: f}
	for range deepest {
		head, err := k.Bytes(0, min(k.Size, sniff.Size))
		if err != nil {
			return nil, err
		}
		switch kind := sniff.Kind(head); kind {
		case sniff.ELF:
			return k, nil
		case sniff.ARM64:
			k.Flat = true
			k.Layers = append(k.Layers, "arm64 Image")
			return k, k.checkFlat(head)
		case sniff.BzImage:
			err = k.openBzImage(head, progress)
		case sniff.Zboot:
			err = k.openZboot(head, progress)
		case sniff.PE:
			err = k.openUnified()
		case sniff.Compressed:
			err = k.unpack(0, k.Size, progress)
		default:
			err = k.refuse(sniff.Describe(head))
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("this is not a kernel image: it is packed more than %d layers deep", deepest)
}

// innermost names the layer that was peeled off last, or returns "".
func (k *Kernel) innermost() string {
	if len(k.Layers) == 0 {
		return ""
	}
	return k.Layers[len(k.Layers)-1]
}

func (k *Kernel) refuse(what string) error {
	if len(k.Layers) > 0 {
		return fmt.Errorf("inside its %s layer, this is %s", k.innermost(), what)
	}
	return errors.New("this is " + what)
}

// openBzImage follows the x86 boot protocol's header.
//
//	0x1f1 setup_sects   0x206 version   0x236 xloadflags   0x248 payload_offset   0x24c payload_length
func (k *Kernel) openBzImage(head []byte, progress Progress) error {
	const (
		headerEnd    = 0x250
		sector       = 512
		hasFlags     = 0x20c // the protocol's version that brought xloadflags
		kernel64     = 1     // XLF_KERNEL_64
		defaultSetup = 4
	)
	if len(head) < headerEnd {
		return errors.New("this bzImage is truncated: it ends inside its header")
	}
	if le.Uint16(head[0x206:]) < hasFlags {
		return errors.New("this bzImage is older than Linux 3.8, or is another program that boots as Linux does")
	}
	if head[0x236]&kernel64 == 0 {
		return k.refuse(sniff.OtherArchitecture("32-bit x86"))
	}
	sectors := int64(head[0x1f1])
	if sectors == 0 {
		sectors = defaultSetup
	}
	k.Layers = append(k.Layers, "bzImage")
	start := (sectors+1)*sector + int64(le.Uint32(head[0x248:]))
	return k.unpack(start, int64(le.Uint32(head[0x24c:])), progress)
}

// openZboot follows the header of an EFI zboot image.
//
//	0 "MZ"   4 "zimg"   8 the payload's offset   12 its size, less the four bytes that give its unpacked size
func (k *Kernel) openZboot(head []byte, progress Progress) error {
	if len(head) < 16 {
		return errors.New("this EFI zboot image is truncated: it ends inside its header")
	}
	k.Layers = append(k.Layers, "EFI zboot")
	return k.unpack(int64(le.Uint32(head[8:])), int64(le.Uint32(head[12:])), progress)
}

// checkFlat refuses an arm64 Image that cannot be read.
//
//	16 image_size   24 flags, of which bit 0 means big-endian
func (k *Kernel) checkFlat(head []byte) error {
	if head[24]&1 != 0 {
		return k.refuse(sniff.OtherArchitecture("big-endian arm64"))
	}
	if k.Size > limit.Image {
		return ErrTooLarge
	}
	// Only the EFI stub's header says how long the file should be.
	sections, _ := peSections(k.File)
	for _, s := range sections {
		end := int64(s.PointerToRawData) + int64(s.SizeOfRawData)
		if end > k.Size {
			return truncated("arm64 Image", k.Size, end)
		}
	}
	return nil
}

// ErrTooLarge refuses a kernel past the limit.
var ErrTooLarge = fmt.Errorf("this image is larger than the limit of %d MiB unpacked", limit.Image>>20)

func truncated(what string, size, wanted int64) error {
	return fmt.Errorf("this %s is truncated: it has %d bytes, and its header promises %d", what, size, wanted)
}
