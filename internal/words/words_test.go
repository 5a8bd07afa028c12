package words

import (
	"errors"
	"strings"
	"testing"
)

func TestWording(t *testing.T) {
	letters := strings.Fields("a b c d e")
	for _, c := range []struct{ got, want string }{
		{Plural(1, "slot"), "1 slot"},
		{Plural(0, "slot"), "0 slots"},
		{And(nil), ""},
		{And(letters[:1]), "a"},
		{And(letters[:3]), "a, b and c"},
		{Few(letters[:4]), "a, b, c and d"},
		{Few(letters), "a, b, c and 2 more"},
		{Sentence(errors.New("it is not text")), "It is not text."},
		{Sentence(errors.New("file_open is not built.")), "file_open is not built."},
		{Whole(8_309_725.5), "8,309,726"},
		{Whole(-0.4), "0"},
		{Whole(-1200), "−1,200"},
		{Number(12.34), "12.3"},
		{Number(-0.001), "0"},
		{Range(97.6, 98.4), "98"},
		{Percent(0.077434), "7.7%"},
		{Roughly(999_600), "1 million"},
		{Roughly(12_345), "12,300"},
		{RoughSpan(900_000, 1_254_000), "0.9 to 1.25 million"},
		{UnitFor(1).Signed(-0.01), "0"},
		{FinePercent(0.0000314), "0.0031%"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
