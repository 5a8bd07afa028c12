package input

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

func zipped(s string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	w.Write([]byte(s))
	w.Close()
	return b.String()
}

func wide(s string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestText(t *testing.T) {
	const clean = "CONFIG_A=y\n# é\u00a0\tkept \n"
	for name, saved := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"converted twice":  strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"marks":            bom + strings.Replace(clean, "#", bom+"#", 1),
		"colour":           strings.Replace(clean, "CONFIG", "\x1b[01;31m\x1b[KCONFIG\x1b[m", 1),
		"DOS end":          clean + "\x1a",
		"device tree":      clean + "\x00",
		"gzip":             zipped(clean),
		"gzip, in parts":   zipped(clean[:5]) + zipped(clean[5:]),
		"UTF-16LE":         wide(bom+clean, binary.LittleEndian),
		"UTF-16BE":         wide(bom+clean, binary.BigEndian),
		"gzip of UTF-16LE": zipped(wide(bom+clean, binary.LittleEndian)),
	} {
		if got, err := Text([]byte(saved)); got != clean || err != nil {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestOtherBytesAreKept(t *testing.T) {
	for _, text := range []string{"", "a", "caf\xe9 lsm=bpf\a\n", "^C\x03\n"} {
		if got, err := Text([]byte(text)); got != text || err != nil {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	}
}

func TestTextRefuses(t *testing.T) {
	const notText = "it is not text; unpack it first"
	large := strings.Repeat("x", limit.Input+1)
	for _, c := range []struct{ name, data, want string }{
		{"a program", "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00>", notText},
		{"xz", "\xfd7zXZ\x00\x00\x04", notText},
		{"zstd", "\x28\xb5\x2f\xfd\x04\x58", notText},
		{"bzip2", "BZh91AY&SY\x9f\x03", notText},
		{"a gzipped archive", zipped("config\x00\x00ustar"), notText},
		{"UTF-16 with no mark", wide("CONFIG_A=y\n", binary.LittleEndian), "save it as UTF-8"},
		{"gzip, cut short", zipped("CONFIG_A=y\n")[:20], "the gzip data is damaged"},
		{"gzip, then text", zipped("CONFIG_A=y\n") + "CONFIG_B=y\n", "the gzip data is damaged"},
		{"too large", large, "larger than the limit of 16 MiB"},
	} {
		if _, err := Text([]byte(c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestLimitHoldsOnceUnpacked(t *testing.T) {
	full := strings.Repeat(" ", limit.Profile)
	got, err := TextWithin([]byte(zipped(full)), limit.Profile, "profile")
	if got != full || err != nil {
		t.Errorf("a file at the limit gave %d bytes, %v", len(got), err)
	}
	const want = "the profile is larger than the limit of 64 KiB once unpacked"
	for _, data := range []string{zipped(full + " "), zipped(full) + zipped(" ")} {
		_, err = TextWithin([]byte(data), limit.Profile, "profile")
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
