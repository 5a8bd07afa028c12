// Package finding holds everything that lsmlab can say about an input or a boot.
// The sentences are data here; the packages that raise them hold only the logic.
package finding

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// A Severity says how much a finding matters.
type Severity string

const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// A Kind is one thing that can be found. Several kinds may share a code.
// Its sentences have {placeholders}, which [Kind.At] fills.
type Kind struct {
	Code     string
	Severity Severity
	Message  string
	Symptom  string // what someone who has the problem sees
	Fix      string
	Brief    string // the message in one short sentence, if the playground shows it too
	Curable  bool   // the planner's line puts it right, and the fix ends by naming that line
}

// A Finding is a kind with its sentences filled in.
type Finding struct {
	Kind
	Token string // the text that it points at
	Place Place
}

// A Place is a line of an input. It is zero for a finding that is about no one line.
type Place struct {
	Input string
	Line  int // from 1
}

// With gives the text of each placeholder, by its name.
type With map[string]string

// At returns the finding that points at token.
func (k Kind) At(token string, with With) Finding {
	k.Message = Fill(k.Message, with)
	k.Symptom = Fill(k.Symptom, with)
	k.Fix = Fill(k.Fix, with)
	k.Brief = Fill(k.Brief, with)
	return Finding{Kind: k, Token: token}
}

// AsNote returns the kind for a case in which it does no harm, and so needs no cure.
func (k Kind) AsNote() Kind {
	k.Severity = Note
	k.Curable = false
	return k
}

// Fill replaces the placeholders in a sentence. What it puts in is never read for more.
func Fill(sentence string, with With) string {
	var filled strings.Builder
	for {
		before, rest, found := strings.Cut(sentence, "{")
		if !found {
			return filled.String() + sentence
		}
		name, after, _ := strings.Cut(rest, "}")
		text, given := with[name]
		if !given {
			text = "{" + name + "}"
		}
		filled.WriteString(before + text)
		sentence = after
	}
}

// About fills {names} with the names, and {is}, {it} and {runs} with the forms that agree with them.
func About(names []string) With {
	if len(names) == 1 {
		return With{"names": names[0], "is": "is", "it": "it", "runs": "runs"}
	}
	return With{"names": spell.And(names), "is": "are", "it": "them", "runs": "run"}
}

// And adds one more placeholder.
func (w With) And(name, text string) With {
	w[name] = text
	return w
}
