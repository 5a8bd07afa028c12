package container

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/therootcompany/xz"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/sniff"
)

// A payload is compressed bytes. Other bytes may follow its stream, such as a size, a signature or a device tree.
type payload struct {
	format string // as sniff.Compression names it
	packed []byte
}

var errNoDecoder = errors.New("no decoder")

// reader returns the unpacked bytes as a stream, and the source that it reads them from.
func (p payload) reader() (io.Reader, *bytes.Reader, error) {
	const xzDictionary = 128 << 20 // what the kernel's build asks for
	source := bytes.NewReader(p.packed)
	switch p.format {
	case "gzip":
		r, err := gzip.NewReader(source)
		if err == nil {
			r.Multistream(false)
		}
		return r, source, err
	case "xz":
		source.Reset(xzStream(p.packed))
		r, err := xz.NewReader(source, xzDictionary)
		r.Multistream(false)
		return r, source, err
	case "zstd":
		r, err := zstdReader(source)
		return r, source, err
	case "lz4":
		return lz4.NewReader(source), source, nil
	}
	return nil, nil, errNoDecoder
}

func zstdReader(source io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(source,
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(limit.Image), zstd.WithDecodeAllCapLimit(true))
}

// head returns the first unpacked bytes, so that an initramfs is named without being unpacked.
func (p payload) head() ([]byte, error) {
	r, _, err := p.reader()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, sniff.Size))
}

// unpack returns all the unpacked bytes. It first makes room for the size that is expected, if that is a likely one.
func (p payload) unpack(expected int64, progress Progress) ([]byte, error) {
	const (
		highestRatio = 16
		spareRoom    = 256 << 10 // decoders ask for a little room past their last byte
		step         = 1 << 20
	)
	room := make([]byte, 0, min(expected, highestRatio*int64(len(p.packed)), limit.Image)+spareRoom)
	if p.format == "zstd" { // if the room is too small, it is read as a stream like the rest
		unpacked, err := unZstd(p.packed, room)
		if err == nil || isEnd(err) {
			return unpacked, nil
		}
	}
	r, source, err := p.reader()
	unpacked := bytes.NewBuffer(room)
	for err == nil && unpacked.Len() <= limit.Image {
		_, err = io.CopyN(unpacked, r, step)
		progress(1 - float64(source.Len())/float64(source.Size()))
	}
	switch {
	case unpacked.Len() > limit.Image:
		return nil, ErrTooLarge
	case !isEnd(err):
		return nil, err
	}
	return unpacked.Bytes(), nil
}

// unZstd decodes into room, and no further. That is its window too, for which a stream would take 128 MiB more.
func unZstd(packed, room []byte) ([]byte, error) {
	d, err := zstdReader(nil)
	if err != nil {
		return nil, err
	}
	return d.DecodeAll(packed, room)
}

// isEnd reports whether an error only marks the end of the stream. zstd takes what follows for a second frame.
func isEnd(err error) bool { return err == io.EOF || errors.Is(err, zstd.ErrMagicMismatch) }

// xzStream cuts off what follows the stream, since the decoder would take a zero there for damaged padding.
func xzStream(packed []byte) []byte {
	const magic = "YZ"
	at := bytes.LastIndex(packed, []byte(magic))
	if at < 0 {
		return packed
	}
	return packed[:at+len(magic)]
}

// declaredSize returns the unpacked size that the stream itself states, or 0.
func (p payload) declaredSize() uint64 {
	var header zstd.Header
	switch {
	case p.format == "zstd" && header.Decode(p.packed) == nil:
		return header.FrameContentSize
	case p.format == "xz":
		return xzSize(xzStream(p.packed))
	}
	return 0
}

// xzSize adds up the blocks in an xz stream's index, which lies just before its footer.
//
//	the index:    0x00 | the number of blocks | each one's packed and unpacked size, as varints
//	the footer:   0 CRC32 of the next six bytes   4 the index's size/4 - 1   8 flags   10 "YZ"
func xzSize(stream []byte) uint64 {
	const footerSize = 12
	end := int64(len(stream) - footerSize)
	if end < 0 {
		return 0
	}
	footer := stream[end:]
	start := end - 4*(int64(le.Uint32(footer[4:]))+1)
	if start < 0 || crc32.ChecksumIEEE(footer[4:10]) != le.Uint32(footer) {
		return 0
	}
	index := bytes.NewReader(stream[start+1 : end])
	var total uint64
	for blocks, _ := binary.ReadUvarint(index); blocks > 0 && index.Len() > 0; blocks-- {
		_, _ = binary.ReadUvarint(index)
		size, _ := binary.ReadUvarint(index)
		total += size
	}
	return total
}
