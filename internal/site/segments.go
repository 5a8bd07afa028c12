package site

import (
	"encoding/binary"
	"errors"
	"slices"
)

// These are from WebAssembly's binary format.
const (
	wasmHeader  = 8  // bytes before the first section
	dataSection = 11 // its ID
)

// A segment starts with its mode and then its address, as the instructions "i32.const ADDRESS; end".
var beforeAddress, afterAddress = []byte{0, 0x41}, []byte{0x0b}

// The linker does not notice when it cannot write all of its output.
var errCutShort = errors.New("the compiled wasm is cut short; the temporary folder may be full")

// withOneSegment rewrites a module's data as a single segment. Go's linker cuts it into as many as 100,000, to leave
// out runs of zeros. Zeros compress to nothing and addresses do not, so the download is then a twentieth smaller.
func withOneSegment(wasm []byte) ([]byte, error) {
	if len(wasm) <= wasmHeader {
		return nil, errCutShort
	}
	out, rest := slices.Clone(wasm[:wasmHeader]), wasm[wasmHeader:]
	for len(rest) > 0 {
		id := rest[0]
		length, body := number(rest[1:])
		if length == 0 || length > len(body) {
			return nil, errCutShort
		}
		section := body[:length]
		rest = body[length:]
		if id == dataSection {
			const count, address = 1, 0
			segment := slices.Concat([]byte{count}, beforeAddress, []byte{address}, afterAddress)
			section = appendSized(segment, memoryOf(section))
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

// memoryOf returns the memory that a data section describes.
func memoryOf(section []byte) (memory []byte) {
	count, rest := number(section)
	for range count {
		var address int
		var data []byte
		address, rest = number(rest[len(beforeAddress):])
		data, rest = sized(rest[len(afterAddress):])
		memory = append(memory, make([]byte, max(0, address+len(data)-len(memory)))...)
		copy(memory[address:], data)
	}
	return memory
}

func number(b []byte) (n int, rest []byte) {
	value, length := binary.Uvarint(b)
	return int(value), b[length:]
}

// sized splits off some bytes that follow their own length.
func sized(b []byte) (content, rest []byte) {
	length, b := number(b)
	return b[:length], b[length:]
}

func appendSized(b, content []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(content))), content...)
}
