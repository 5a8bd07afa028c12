package extract

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// As text, an image is the JSON of its facts, deflated and in base 64. Most callbacks are named after their
// module and their hook, so a line end, which no name has, stands for the hook's name in a callback's.
const (
	hookMark    = "\n"
	longestJSON = 1 << 20 // a distribution's kernel takes 50 KiB
)

var alphabet = base64.RawURLEncoding

// MarshalText writes the image's facts, and not its code, in letters, digits, "-" and "_".
func (im *Image) MarshalText() ([]byte, error) {
	return []byte(im.whole.get(func() string { return encode(im.Facts) })), nil
}

// UnmarshalText reads what MarshalText wrote.
func (im *Image) UnmarshalText(text []byte) error {
	if len(text) > limit.Link {
		return fmt.Errorf("an image's facts are longer than the limit of %d KiB", limit.Link>>10)
	}
	deflated := base64.NewDecoder(alphabet, bytes.NewReader(text))
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(deflated), longestJSON))
	var facts Facts
	if err != nil || json.Unmarshal(data, &facts) != nil {
		return errors.New("the image's facts are damaged or cut short")
	}
	*im = Image{Facts: facts}
	im.whole.get(func() string { return string(text) })
	return nil
}

// PublicText is MarshalText, of the facts that public leaves. The result is kept, so public must always be the same.
func PublicText(im *Image, public func(Facts) Facts) string {
	return im.public.get(func() string { return encode(public(im.Facts)) })
}

func encode(facts Facts) string {
	var deflated bytes.Buffer
	w, _ := flate.NewWriter(&deflated, flate.BestCompression)
	_ = json.NewEncoder(w).Encode(facts) // neither can fail, in memory
	w.Close()
	return alphabet.EncodeToString(deflated.Bytes())
}

// MarshalText writes a callback as "HOOK", a tab, and its name with the hook's abbreviated.
func (c Callback) MarshalText() ([]byte, error) {
	return []byte(c.Hook + "\t" + strings.Replace(c.Name, c.Hook, hookMark, 1)), nil
}

// UnmarshalText reads what MarshalText wrote.
func (c *Callback) UnmarshalText(text []byte) error {
	hook, name, _ := strings.Cut(string(text), "\t")
	*c = Callback{hook, strings.Replace(name, hookMark, hook, 1)}
	return nil
}
