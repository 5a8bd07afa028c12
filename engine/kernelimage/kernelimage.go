// Package kernelimage reads a kernel image, for the Image field of an engine.Scenario.
//
// It is apart from package engine because its decompressors and instruction decoders are large,
// and a program that opens no image should not carry them.
package kernelimage

import (
	"io"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/container"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
)

// MaxSize is the limit on a kernel, in bytes, once it is unpacked and less any debug information.
const MaxSize = limit.Image

// Read reads a bzImage, an arm64 Image, an EFI zboot image, a unified kernel image or a vmlinux, of the given size.
// It reads only the parts that it needs. Its result is an *engine.Image. For anything else, the error says what
// the file is.
//
// If progress is not nil, it is told now and then what share of the work is done, from 0 to 1.
func Read(file io.ReaderAt, size int64, progress func(share float64)) (*extract.Image, error) {
	const unpacking = 0.8 // about its share of the time
	if progress == nil {
		progress = func(float64) {}
	}
	kernel, err := container.Open(container.OnDisk(file, size), func(share float64) { progress(unpacking * share) })
	if err != nil {
		return nil, err
	}
	progress(unpacking)
	return vmlinux.Read(kernel)
}

// Pack writes the whole of an image, code included, for aid.UnpackImage in another program of the same version.
func Pack(image *extract.Image) []byte { return extract.Pack(image) }
