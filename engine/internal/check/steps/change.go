package steps

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
)

// A Change is what to do to the command line.
type Change struct {
	Set     []string // parameters to add, such as lsm=a,b and apparmor=1
	Unset   []string // names of parameters to take out, besides those that Set replaces
	Pending bool     // one of the user's files has the new line already
}

var plainWord = regexp.MustCompile(`^[\w.,=/-]+$`)

// needsQuotes reports whether a word would need quoting in a shell, YAML, TOML or Nix.
func needsQuotes(word string) bool { return !plainWord.MatchString(word) }

func (c Change) parameters() string { return strings.Join(c.Set, " ") }

// names lists the parameters whose present values go.
func (c Change) names() []string { return namesOf(slices.Concat(c.Set, c.Unset)) }

func namesOf(parameters []string) []string {
	var names []string
	for _, parameter := range parameters {
		name, _, _ := strings.Cut(parameter, "=")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// anyOf names parameters in a sentence: "any lsm= or apparmor=".
func anyOf(names []string) string { return "any " + strings.Join(names, "= or ") + "=" }

// A task is a change, and the machine to make it on.
type task struct {
	Change
	Machine
}

// ran returns the values that this boot had for the parameters that change.
func (t task) ran() []string {
	var values []string
	names := t.names()
	line := cmdline.Parse(t.Running)
	for _, p := range line.Params {
		if !p.ForInit && slices.ContainsFunc(names, p.Is) {
			values = append(values, line.Raw(p))
		}
	}
	return values
}

// written returns the values that files have for the parameters that change.
func (t task) written(files []paste.File) []string {
	var values []string
	for _, name := range t.names() {
		values = append(values, wordsWith(name+"=", files)...)
	}
	return values
}

// wordsWith returns the words of files that have a prefix, outside comments. Spaces and quotes end a word.
// One may also follow its line's key, as in extraargs=lsm=bpf.
func wordsWith(prefix string, files []paste.File) []string {
	var words []string
	isBreak := func(r rune) bool { return r <= ' ' || r == '"' || r == '\'' }
	for _, f := range files {
		for line := range strings.Lines(f.Text) {
			if !strings.Contains(line, prefix) || strings.HasPrefix(strings.TrimSpace(line), "#") {
				continue
			}
			for word := range strings.FieldsFuncSeq(line, isBreak) {
				_, afterKey, _ := strings.Cut(word, "=")
				if strings.HasPrefix(word, prefix) {
					words = append(words, word)
				} else if strings.HasPrefix(afterKey, prefix) {
					words = append(words, afterKey)
				}
			}
		}
	}
	return words
}

// stale names the parameters that may have to be taken out of the files, shown or not.
func (t task) stale(shown []paste.File) []string {
	if t.Running == "" && len(shown) == 0 {
		return t.names()
	}
	// A generated file, or a description that lsmlab does not read, may show what an unseen file holds.
	mentioned := slices.DeleteFunc(t.names(), func(name string) bool {
		return !slices.ContainsFunc(t.Sources, func(s paste.Source) bool { return strings.Contains(s.Text, name+"=") })
	})
	return namesOf(slices.Concat(t.ran(), mentioned, t.Unset))
}

// hasInitArguments reports whether the line has a "--", after which the kernel reads nothing.
func (t task) hasInitArguments(shown []paste.File) bool {
	isForInit := func(p cmdline.Param) bool { return p.ForInit }
	isInRunning := slices.ContainsFunc(cmdline.Parse(t.Running).Params, isForInit)
	return isInRunning || slices.Contains(wordsWith("--", shown), "--")
}

// isMade reports whether the user has made the edit in these files. One that is made in a
// generated file does not count, since the next run of the generator would lose it.
func (t task) isMade(shown []paste.File) bool {
	isWritten := len(shown) > 0 && sameWords(t.written(shown), t.Set)
	return t.Pending && (isWritten || len(t.names()) == 0)
}

func sameWords(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
