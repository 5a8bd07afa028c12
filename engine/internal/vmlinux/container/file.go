package container

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// A File is bytes that are either in memory or read on demand.
type File struct {
	Size   int64
	reader io.ReaderAt
	data   []byte
}

// OnDisk returns a file of which only the parts asked for are read.
func OnDisk(r io.ReaderAt, size int64) File { return File{Size: size, reader: r} }

// InMemory returns a file whose parts share data's memory.
func InMemory(data []byte) File { return File{Size: int64(len(data)), data: data} }

// Bytes returns a part of the file. It allocates nothing until the part is known to exist.
func (f File) Bytes(offset, size int64) ([]byte, error) {
	switch {
	case offset < 0 || size < 0 || offset > f.Size || size > f.Size-offset:
		return nil, errors.New("this image is truncated or damaged: a part of it lies past its end")
	case size > limit.Image:
		return nil, ErrTooLarge
	case f.reader == nil:
		return f.data[offset : offset+size : offset+size], nil
	}
	part := make([]byte, size)
	n, err := f.reader.ReadAt(part, offset)
	if n < len(part) {
		return nil, fmt.Errorf("cannot read the image: %w", err)
	}
	return part, nil
}

// Decode fills a little-endian record of a fixed size, or a slice of them, from an offset.
func (f File) Decode(offset int64, into any) error {
	data, err := f.Bytes(offset, int64(binary.Size(into)))
	if err != nil {
		return err
	}
	_, err = binary.Decode(data, le, into)
	return err
}

// part narrows the file, without reading it.
func (f File) part(offset, size int64) File {
	if f.reader == nil {
		return InMemory(f.data[offset : offset+size])
	}
	return OnDisk(io.NewSectionReader(f.reader, offset, size), size)
}
