// Package link reads and writes the text after "#" in a playground URL: key=value
// pairs joined by "&". Which key holds which field of a scenario is the engine's business.
package link

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
)

// version is the format of links. Later releases read every earlier one.
const version = "1"

// A Writer gathers a link's pairs.
type Writer struct{ pairs []string }

// readable undoes the escapes that a fragment or query does not need.
var readable = strings.NewReplacer("%2C", ",", "%3D", "=", "%3A", ":", "%2F", "/")

// Add adds a pair.
func (w *Writer) Add(key, value string) {
	w.pairs = append(w.pairs, "&"+key+"="+readable.Replace(url.QueryEscape(value)))
}

// AddIf adds a pair unless its value is empty.
func (w *Writer) AddIf(key, value string) {
	if value != "" {
		w.Add(key, value)
	}
}

func (w *Writer) String() string { return "v=" + version + strings.Join(w.pairs, "") }

// A Reader hands out a link's values, and gathers a sentence for each part that is left out.
type Reader struct {
	values   map[string][]string // not yet read
	problems []string
}

// maxPairs bounds the work: every pair costs a boot.
const maxPairs = 3 * limit.Actions

// Read splits a URL, or the part after its "#" or "?". Keys that begin with "ui." are passed over.
func Read(text string) *Reader {
	r := &Reader{values: map[string][]string{}}
	if len(text) > limit.Link {
		r.Problem("the link is longer than the limit of %d KiB", limit.Link>>10)
		return r
	}
	r.split(pairsOf(strings.TrimSpace(text)))
	v, given := r.Last("v")
	if given && v != version {
		r.Problem("%s is left out: this lsmlab knows format %s, and reads the rest as that",
			spell.Quote("v="+v), version)
	}
	return r
}

// pairsOf drops the rest of the URL, if there is any.
func pairsOf(text string) string {
	_, fragment, hasFragment := strings.Cut(text, "#")
	before, query, hasQuery := strings.Cut(text, "?")
	startsWithPair := strings.Contains(before, "=")
	switch {
	case hasFragment:
		return fragment
	case startsWithPair:
		return text
	case hasQuery:
		return query
	case strings.Contains(before, "://"):
		return "" // a bare URL: the default scenario
	}
	return text
}

func (r *Reader) split(text string) {
	for i, pair := range strings.Split(strings.ReplaceAll(text, "&amp;", "&"), "&") {
		key, escaped, hasValue := strings.Cut(pair, "=")
		value, err := url.QueryUnescape(escaped)
		switch {
		case i == maxPairs:
			r.Problem("the link has more than %d parts; the rest is left out", maxPairs)
			return
		case pair == "" || strings.HasPrefix(key, "ui."):
		case !hasValue, pair == "preset=":
			r.Problem("%s is left out: it has no value. Was the link cut short?", spell.Quote(key))
		case err != nil:
			r.Problem("%s is left out: it has a broken %% escape", spell.Quote(key))
		default:
			r.displace(key, value)
			r.values[key] = append(r.values[key], value)
		}
	}
}

// displace lets a named build or CPU replace one that the link has so far spelt out.
func (r *Reader) displace(key, value string) {
	var replaced func(key string) bool
	var unknown error
	switch key {
	case "preset":
		replaced = func(key string) bool { return isConfigKey(key) || key == imageKey }
		_, unknown = preset.Config(value)
	case "cpu":
		replaced = isProfileKey
		_, unknown = cost.Named(value)
	}
	if replaced != nil && unknown == nil {
		maps.DeleteFunc(r.values, func(key string, _ []string) bool { return replaced(key) })
	}
}

// Problem records that something is left out.
func (r *Reader) Problem(format string, args ...any) {
	r.problems = append(r.problems, fmt.Sprintf(format, args...))
}

// Report records that something is left out if err is not nil, and reports whether it was kept.
func (r *Reader) Report(what string, err error) (kept bool) {
	if err != nil {
		r.Problem("%s is left out: %v", what, err)
	}
	return err == nil
}

// Take returns every value of a key, which then counts as read.
func (r *Reader) Take(key string) []string {
	values := r.values[key]
	delete(r.values, key)
	return values
}

// Last takes a key that has one value, so that a later one overrides.
func (r *Reader) Last(key string) (value string, given bool) {
	values := r.Take(key)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// Each offers every value of a key to use, in order.
func (r *Reader) Each(key string, use func(value string) error) {
	for _, value := range r.Take(key) {
		r.Report(spell.Quote(key+"="+value), use(value))
	}
}

// One offers the values of a key to use, from the last, until it accepts one.
func (r *Reader) One(key string, use func(value string) error) {
	for _, value := range slices.Backward(r.Take(key)) {
		kept := r.Report(spell.Quote(key+"="+value), use(value))
		if kept {
			return
		}
	}
}

// Finish returns the problems, with one for each key that nothing read.
func (r *Reader) Finish() []string {
	for _, key := range slices.Sorted(maps.Keys(r.values)) {
		r.Problem("%s is no part of a link", spell.Quote(key))
	}
	return r.problems
}
