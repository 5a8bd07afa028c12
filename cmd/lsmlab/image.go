package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
)

// readImage reads a kernel image from a file, or from standard input for "-".
func (c *cli) readImage(path string) (*engine.Image, error) {
	if path == "-" {
		return imageFrom("standard input", c.stdin)
	}
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; some distributions let only root read their kernels, so copy it with sudo", err)
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return imageFrom(path, f)
}

// imageFrom reads only the parts that it needs of a regular file, and all of a pipe.
func imageFrom(name string, r io.Reader) (*engine.Image, error) {
	file, size, err := seekable(r)
	var image *engine.Image
	if err == nil {
		image, err = kernelimage.Read(file, size, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return image, nil
}

func seekable(r io.Reader) (io.ReaderAt, int64, error) {
	f, isFile := r.(*os.File)
	if isFile {
		info, err := f.Stat()
		if err == nil && info.Mode().IsRegular() {
			return f, info.Size(), nil
		}
	}
	data := make([]byte, aid.ImageHead)
	n, err := io.ReadFull(r, data)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		return nil, 0, err
	}
	whole := bytes.NewBuffer(data[:n])
	// The first bytes are enough to refuse anything else, however long it goes on.
	if aid.IsImage(data[:n]) {
		_, err = whole.ReadFrom(io.LimitReader(r, kernelimage.MaxSize))
		if err != nil {
			return nil, 0, err
		}
	}
	if whole.Len() > kernelimage.MaxSize {
		return nil, 0, fmt.Errorf("the limit through a pipe is %d MiB; name the file instead", kernelimage.MaxSize>>20)
	}
	return bytes.NewReader(whole.Bytes()), int64(whole.Len()), nil
}
