package view

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// A Token is a run of the command line; LSM is set where it names a module.
type Token struct{ Text, LSM string }

// Tokens splits a command line so that modules' names can be underlined.
func (m *Model) Tokens(line string) (tokens []Token) {
	for rest := line; rest != ""; {
		end := strings.IndexAny(rest, ",= \"\n")
		if end < 0 {
			end = len(rest)
		}
		t := Token{Text: rest[:max(end, 1)]}
		named := func(module engine.Module) bool { return module.Name == t.Text }
		if slices.ContainsFunc(m.Report.Modules, named) {
			t.LSM = t.Text
		}
		if last := len(tokens) - 1; last >= 0 && t.LSM == "" && tokens[last].LSM == "" {
			tokens[last].Text += t.Text
		} else {
			tokens = append(tokens, t)
		}
		rest = rest[len(t.Text):]
	}
	return tokens
}
