package steps

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

// alreadyMade is the edit that the user has made.
var alreadyMade = edit{undo: []Step{{Text: "Take your edit back."}}}

// byHand says in words how to edit the line. shown holds what the input has of that place.
func (t task) byHand(where string, shown []paste.File) edit {
	if t.isMade(shown) {
		return alreadyMade
	}
	stale := t.stale(shown)
	if len(t.Set) == 0 {
		return edit{
			apply: []Step{{Text: "In " + where + ", take out " + anyOf(stale) + "."}},
			undo:  []Step{t.putBack("In the same place, put back what you took out", shown)},
		}
	}

	add := t.addThis(shown)
	takeOutNew := "In the same place, take out what you added"
	if len(stale) == 0 {
		return edit{
			apply: []Step{{"In " + where + ", " + add, t.parameters()}},
			undo:  []Step{{Text: takeOutNew + "."}},
		}
	}
	return edit{
		apply: []Step{{"In " + where + ", take out " + anyOf(stale) + ", and " + add, t.parameters()}},
		undo:  []Step{t.putBack(takeOutNew+", and put back what you took out", shown)},
	}
}

func (t task) addThis(shown []paste.File) string {
	if t.hasInitArguments(shown) {
		return "add this ahead of the --:"
	}
	return "add this:"
}

// putBack ends an instruction to undo with the old values, where they are known.
func (t task) putBack(instruction string, shown []paste.File) Step {
	ran, written := t.ran(), t.written(shown)
	isCutByQuote := func(value string) bool { return strings.HasSuffix(value, "=") }
	isUnambiguous := len(written) == len(namesOf(written)) && !slices.ContainsFunc(written, isCutByQuote)
	switch {
	case len(ran) > 0:
		return Step{instruction + ". This boot had:", strings.Join(ran, " ")}
	case t.Running == "" && len(written) > 0 && isUnambiguous:
		return Step{instruction + ". What you showed had:", strings.Join(written, " ")}
	}
	return Step{Text: instruction + "."}
}

// acrossFiles is for a line that several files make up, of which some may not have been shown.
// It takes the old values out of them all, and then has add write the new ones in one.
func (t task) acrossFiles(files string, shown []paste.File, add edit) edit {
	stale := t.stale(nil)
	if len(stale) == 0 {
		return add
	}
	add.apply = slices.Insert(add.apply, 0, Step{Text: "In " + files + ", take out " + anyOf(stale) + "."})
	add.undo = append(add.undo, t.putBack("In the files that you edited, put back what you took out", shown))
	return add
}

// A tool is a system's own command for editing the line.
type tool struct {
	show    string                            // prints the line
	command func(remove, add []string) string // takes whole parameters, such as lsm=bpf
	remove  string                            // the option that takes a parameter out
	holder  string                            // where the tool writes the line, in words
	caveat  string
}

// byTool has a system's own command edit the line. Only the values that are known can go into a command.
func (t task) byTool(tool tool) edit {
	if len(t.names()) == 0 {
		return alreadyMade
	}
	if t.hasInitArguments(nil) { // the tools append, and the kernel would not read that
		return t.byHand(tool.holder, nil)
	}

	var e edit
	old := t.ran()
	isUnseen := func(name string) bool { return !slices.Contains(namesOf(old), name) }
	isNewer := func(value string) bool { return !slices.Contains(old, value) && !slices.Contains(t.Set, value) }
	differsFromRunning := slices.ContainsFunc(t.Unset, isUnseen) || slices.ContainsFunc(t.written(t.Files), isNewer)
	isKnown := t.Running != "" && !differsFromRunning && !slices.ContainsFunc(old, needsQuotes)
	if !isKnown {
		old = nil
		text := "If this shows " + anyOf(t.names()) + ", note it, and take it out with " + tool.remove + ":"
		e.apply = []Step{{text, tool.show}}
	}
	if len(old)+len(t.Set) > 0 {
		end := ":"
		if tool.caveat != "" {
			end = ". " + tool.caveat + ":"
		}
		e.apply = append(e.apply, Step{"Change the line" + end, tool.command(old, t.Set)})
		e.undo = []Step{{"Change the line back" + end, tool.command(t.Set, old)}}
	}
	if !isKnown {
		e.undo = append(e.undo, Step{Text: "Add again what you noted."})
	}
	return e
}
