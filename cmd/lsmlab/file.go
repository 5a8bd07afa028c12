package main

import (
	"bufio"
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

// inputName is what messages call a path.
func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// withFile opens a file, or standard input for "-", for as long as it is used.
func (c *cli) withFile(path string, use func(io.Reader) error) error {
	if path == "-" {
		return use(c.stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return use(f)
}

// read returns a file that should be text.
func (c *cli) read(path string) (data []byte, err error) {
	err = c.withFile(path, func(r io.Reader) error {
		data, err = readText(r)
		return err
	})
	return data, err
}

// readText stops one byte past the limit, so that the engine can refuse it.
func readText(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, engine.MaxInput+1)) }

// readEither reads a file as a kernel image if it begins as one, and otherwise as text. It may be a pipe.
func (c *cli) readEither(path string) (data []byte, image *engine.Image, err error) {
	err = c.withFile(path, func(file io.Reader) error {
		r := bufio.NewReaderSize(file, aid.ImageHead)
		head, _ := r.Peek(aid.ImageHead) // whatever is wrong, reading on will say
		if !aid.IsImage(head) {
			data, err = readText(r)
			return err
		}
		image, err = imageIn(file, r)
		if err != nil {
			return fmt.Errorf("%s: %w", inputName(path), err)
		}
		return nil
	})
	return data, image, err
}

// readImage reads a file that should be a kernel image.
func (c *cli) readImage(path string) (*engine.Image, error) {
	data, image, err := c.readEither(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; some distributions let only root read their kernels, so copy it with sudo", err)
	}
	if err != nil || image != nil {
		return image, err
	}
	image, err = kernelimage.Read(bytes.NewReader(data), int64(len(data)), nil) // which says what else it is
	if err != nil {
		return nil, fmt.Errorf("%s: %w", inputName(path), err)
	}
	return image, nil
}

// imageIn reads only the parts that it needs of a regular file. Of anything else, it reads all that r has.
func imageIn(file, r io.Reader) (*engine.Image, error) {
	if f, isFile := file.(*os.File); isFile {
		info, err := f.Stat()
		if err == nil && info.Mode().IsRegular() {
			return kernelimage.Read(f, info.Size(), nil)
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, kernelimage.MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > kernelimage.MaxSize {
		return nil, fmt.Errorf("the limit through a pipe is %d MiB; name the file instead", kernelimage.MaxSize>>20)
	}
	return kernelimage.Read(bytes.NewReader(data), int64(len(data)), nil)
}
