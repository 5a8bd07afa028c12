package paste

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
)

// A Line is a kernel command line and where it came from.
type Line struct {
	Text, Origin string
	Uncertain    bool // a part that matters could not be evaluated
	Adds         bool // Text adds to a line that was not given
	InFile       bool // it is written in the boot loader's settings, and not merely proposed

	isBare  bool     // nothing but its form says what it is
	removes []string // names of parameters that are taken from the line that it adds to
	kernel  string   // the release that a boot entry starts
	effect  *string  // what key has worked out
}

var errLongLine = limit.Exceeded("the command line is longer than the limit of %d bytes", limit.Cmdline)

// public returns the parameters that bear on the answer.
func public(text string) string { return cmdline.Parse(text).Public(knownModules) }

// key is the same for lines that have the same effect.
func (l *Line) key() string {
	if l.effect == nil {
		effect := public(l.Text) + strings.Join(l.removes, " -")
		if l.Uncertain {
			effect += " ?"
		}
		l.effect = &effect
	}
	return *l.effect
}

func (l *Line) label() string {
	text := public(l.Text)
	if text == "" {
		text = "no parameter that matters"
	}
	return l.Origin + ": " + excerpt(text)
}

// Release returns the release in the name of the image that the line boots, or "".
func (l *Line) Release() string {
	if l == nil {
		return ""
	}
	image, _ := cmdline.Parse(l.Text).Last("BOOT_IMAGE")
	return versionAfter(image.Value, "vmlinuz-")
}

// onto returns the line that results if l adds to base. Otherwise, or if base is nil, that is l itself.
func (l *Line) onto(base *Line) *Line {
	if l == nil || !l.Adds || base == nil {
		return l
	}
	old, added := cmdline.Parse(base.Text), cmdline.Parse(l.Text)
	var kept, last []string
	hasOpenQuote := false
	repeated := map[string]bool{} // a running line has what its settings gave it already
	for _, p := range added.Params {
		repeated[added.Raw(p)] = true
	}
	for _, p := range old.Params {
		raw := old.Raw(p)
		isReplaced := p.Relevant() && added.All(p.Name) != nil
		switch {
		case repeated[raw] && (!p.ForInit || repeated["--"]):
		case p.ForInit:
			last = append(last, raw)
		case strings.Count(raw, `"`)%2 == 1: // it would swallow what came after it
			last, hasOpenQuote = append(last, raw), true
		case !isReplaced && !slices.ContainsFunc(l.removes, p.Is):
			kept = append(kept, raw)
		}
	}
	sum := Line{
		Text:      trim(strings.Join(slices.Concat(kept, []string{l.Text}, last), " ")),
		Origin:    l.Origin,
		Uncertain: l.Uncertain || base.Uncertain || hasOpenQuote,
		Adds:      base.Adds,
		InFile:    l.InFile,
		removes:   slices.Concat(base.removes, l.removes),
	}
	if !strings.Contains(base.Origin, l.Origin) {
		sum.Origin = excerpt(l.Origin + ", added to " + base.Origin)
	}
	return &sum
}

// Onto returns the line that results if l is added to text, which a system supplies itself.
func (l *Line) Onto(text string) string { return l.onto(&Line{Text: text, Origin: l.Origin}).Text }

// harmlessVariables are those that distributions' own entries expand, and that hold other things.
var harmlessVariables = []string{"tuned_params", "tuned_initrd", "vt_handoff", "cbootargs"}

func isHarmlessVariable(word string) bool {
	name, isVariable := strings.CutPrefix(word, "$")
	return isVariable && slices.Contains(harmlessVariables, strings.Trim(name, "{}"))
}

// literal returns the line without the words that stand for text which is not shown: a boot loader's variables,
// a template's fields, and a writer's dots. If one of those may choose modules, the line is uncertain.
func (f *found) literal(l Line, at line) Line {
	if !strings.ContainsAny(l.Text, "$`{<%…") && !strings.Contains(l.Text, "...") {
		return l
	}
	parsed := cmdline.Parse(l.Text)
	var kept []string
	for _, p := range parsed.Params {
		raw := parsed.Raw(p)
		isVariable := containsAny(strings.ReplaceAll(raw, `\$`, ""), "$", "`", "{{", "{%")
		isLeftOut := containsAny(raw, "...", "…", "<", "%", "{") && (p.Relevant() || !p.HasValue)
		switch {
		case isHarmlessVariable(raw):
			f.remark(finding.NotEvaluatedButHarmless, at, raw, nil)
		case isVariable || isLeftOut:
			l.Uncertain = true
			f.remark(finding.NotEvaluated, at, "", nil)
		default:
			kept = append(kept, raw)
		}
	}
	l.Text = strings.Join(kept, " ")
	return l
}

// intend adds a line that a boot loader's file gives the next boot.
func (f *found) intend(l Line, at line) {
	l.InFile = true
	f.kind = Intended
	f.intended = append(f.intended, f.literal(l, at))
}
