// Package input turns a file, as people really save it, into plain text.
package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

const (
	gzipMagic = "\x1f\x8b"
	bom       = "\ufeff"
)

var errNotText = errors.New("it is not text; unpack it first, or save it as UTF-8")

// colour matches a terminal's control sequence.
var colour = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// Text undoes gzip, the encoding that a byte-order mark names, foreign line ends and a terminal's colours.
// It leaves every other byte alone, since the kernel would act on it.
func Text(data []byte) (string, error) {
	return TextWithin(data, limit.Input, "input")
}

// TextWithin is Text for a kind of file that has a limit of its own. The limit, in
// bytes, holds both before and after unpacking, and its error calls the file what.
func TextWithin(data []byte, most int, what string) (string, error) {
	if len(data) > most {
		return "", limit.Exceeded("the %s is larger than the limit of %s", what, size(most))
	}
	data, err := gunzip(data, most+1)
	if err != nil {
		return "", fmt.Errorf("the gzip data is damaged: %w", err)
	}
	if len(data) > most {
		return "", limit.Exceeded("the %s is larger than the limit of %s once unpacked", what, size(most))
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", errNotText
	}

	// DOS editors end a file with ^Z; device trees end a command line with NUL.
	text := strings.TrimRight(string(data), "\x00\x1a")
	if !isText(text) {
		return "", errNotText
	}
	text = strings.ReplaceAll(text, bom, "") // concatenated files have one each
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	if strings.Contains(text, "\x1b[") {
		text = colour.ReplaceAllString(text, "")
	}
	return text, nil
}

// gunzip unpacks at most so many bytes. Data that is not gzip comes back as it is.
func gunzip(data []byte, most int) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte(gzipMagic)) {
		return data, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, int64(most)))
}

// isText accepts UTF-8, and also older encodings unless they hold controls that no terminal prints.
func isText(s string) bool {
	if strings.Contains(s, "\x00") {
		return false
	}
	return utf8.ValidString(s) || !strings.ContainsAny(s, "\x01\x02\x03\x04\x05\x06")
}

func size(n int) string {
	if n >= 1<<20 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d KiB", n>>10)
}
