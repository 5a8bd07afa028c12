package container

import (
	"errors"
	"fmt"
	"io"

	"github.com/therootcompany/xz"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/sniff"
)

// unpack replaces the kernel's file by what a part of it decompresses to.
func (k *Kernel) unpack(offset, size int64, progress Progress) error {
	if size > limit.Image {
		return ErrTooLarge
	}
	if offset+size > k.Size {
		return truncated(k.innermost(), k.Size, offset+size)
	}
	packed, err := k.Bytes(offset, size)
	if err != nil {
		return err
	}
	if sniff.Kind(packed) == sniff.ELF { // some vendors offer a bzImage with no compression
		k.File = InMemory(packed)
		return nil
	}
	p := payload{sniff.Compression(packed), packed}
	if p.format == "" {
		return errors.New("this image is damaged: its payload is in no known compression")
	}
	around := k.innermost()
	k.Layers = append(k.Layers, p.format)
	if offset == 0 { // nothing around it says that it is a kernel
		err = k.checkInside(p)
		if err != nil {
			return err
		}
	}
	expected, err := expectedSize(p, around)
	if err != nil {
		return err
	}
	data, err := p.unpack(expected, progress)
	if err != nil {
		return explain(err, p.format, around)
	}
	k.File = InMemory(data)
	return nil
}

// checkInside refuses a compressed file that does not begin as a kernel. Any damage is left for unpacking to explain.
func (k *Kernel) checkInside(p payload) error {
	head, err := p.head()
	switch {
	case err != nil || sniff.Kind(head) != sniff.Other:
		return nil
	case !sniff.IsBinary(head) && p.format != "gzip": // gzip is undone wherever text is read
		return fmt.Errorf("this file is not text; unpack it first. Inside its %s layer is %s",
			p.format, sniff.Describe(head))
	}
	return k.refuse(sniff.Describe(head))
}

// expectedSize says how large a payload should be once it is unpacked, and refuses one that declares too much.
func expectedSize(p payload, around string) (int64, error) {
	// The kernel's build ends a bzImage's payload with its size. So does gzip, unless it is cut short or added to.
	last := uint64(le.Uint32(p.packed[len(p.packed)-4:]))
	declared := p.declaredSize()
	if around == "bzImage" {
		declared = last
	}
	if declared > limit.Image {
		return 0, ErrTooLarge
	}
	const usualRatio = 5
	switch {
	case declared > 0:
		return int64(declared), nil
	case p.format == "gzip":
		return int64(last), nil
	}
	return usualRatio * int64(len(p.packed)), nil
}

// explain words a decoder's error. around is the layer that holds the compressed bytes, if there is one.
func explain(err error, format, around string) error {
	advice := "unpack it first"
	switch around {
	case "bzImage":
		advice = "unpack it with the kernel's scripts/extract-vmlinux"
	case "EFI zboot":
		advice = "give the kernel's config or its vmlinux instead"
	}
	switch {
	case errors.Is(err, ErrTooLarge):
		return err
	case errors.Is(err, errNoDecoder):
		return fmt.Errorf("this is compressed with %s, which lsmlab cannot undo; %s", format, advice)
	case errors.Is(err, xz.ErrOptions):
		return fmt.Errorf("this is compressed with an xz filter that lsmlab cannot undo, such as arm64's; %s", advice)
	case errors.Is(err, xz.ErrMemlimit):
		return fmt.Errorf("this is compressed with xz and a larger dictionary than a kernel's build uses; %s", advice)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, xz.ErrBuf):
		return fmt.Errorf("this image is truncated or damaged: its %s data ends too soon", format)
	}
	return fmt.Errorf("this image is damaged: its %s data cannot be unpacked (%w)", format, err)
}
