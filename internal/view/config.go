package view

import (
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// longestTyped is the most of a config or a patch that is kept as it was typed. Every edit has to carry it.
const longestTyped = 512 << 10

const reducedNotice = "That text is over 512 KiB, so only the lines that matter are kept."

// An Untyped is the build as it was before the user began to type in its text.
type Untyped struct {
	Scenario engine.Scenario `json:"scenario"`
	Shown    string          `json:"shown"` // the symbols that the text then had
}

// configText is what the field shows: the user's own text if there is one, or else the symbols in force.
func (m *Model) configText() string {
	if m.ConfigText == "" {
		return m.Report.Kernel.Config
	}
	return m.ConfigText
}

// typeConfig changes only the symbols whose lines the user has changed. The text shows the build as the switches and
// the release leave it, so taking it whole would lose the symbols that those hide.
func (m *Model) typeConfig(s *State, text string) (notice string, err error) {
	typed, err := engine.ReadConfig([]byte(text))
	if err != nil {
		return "", err
	}
	if s.Untyped == nil {
		shown, _ := engine.ReadConfig([]byte(m.configText())) // it has been read before
		s.Untyped = &Untyped{m.Scenario, shown}
	}
	from, was := s.Untyped.Shown, withCode(s.Untyped.Scenario)
	s.Scenario.Preset, s.Scenario.Config, s.Scenario.Image, s.Scenario.Set = was.Preset, was.Config, was.Image, was.Set

	isOtherBuild := header(typed) != header(from) || was.Image != nil
	switch {
	case typed == from:
	case isOtherBuild:
		err = setConfig(s, []byte(typed))
	default:
		amend(&s.Scenario, changedLines(from, typed))
	}
	s.ConfigText = text
	if len(text) > longestTyped {
		s.ConfigText, notice = "", reducedNotice
	}
	return notice, err
}

// amend writes lines into a scenario's config, and withdraws the switches that would overrule them.
func amend(s *engine.Scenario, changed map[string]string) {
	own := s.Config
	if own == "" {
		shipped, _ := evaluate(engine.Scenario{Preset: s.Preset})
		own = shipped.Kernel.Config
	}
	lines := linesBySymbol(own)
	maps.Copy(lines, changed)
	s.Preset, s.Config = "", header(own)
	for _, symbol := range slices.Sorted(maps.Keys(lines)) {
		s.Config += lines[symbol]
	}
	s.Set = slices.DeleteFunc(slices.Clone(s.Set), func(entry string) bool {
		symbol, _, _ := strings.Cut(strings.TrimPrefix(entry, "CONFIG_"), "=")
		_, isChanged := changed["CONFIG_"+symbol]
		return isChanged
	})
}

// followConfig rewrites the lines of the user's text whose symbols some other control has changed.
func followConfig(text string, before, after *engine.Report) string {
	if text == "" || before.Kernel.Config == after.Kernel.Config {
		return text
	}
	changed := changedLines(before.Kernel.Config, after.Kernel.Config)
	var b strings.Builder
	missing := maps.Clone(changed)
	for line := range strings.Lines(strings.TrimRight(text, "\n") + "\n") {
		symbol := symbolOf(line)
		now, isChanged := changed[symbol]
		if isChanged && now == "" {
			line = "# " + symbol + " is not set\n"
		} else if isChanged {
			line = now
		}
		b.WriteString(line)
		delete(missing, symbol)
	}
	for _, symbol := range slices.Sorted(maps.Keys(missing)) {
		b.WriteString(missing[symbol])
	}
	return b.String()
}

// changedLines returns, by symbol, the lines in which two configs differ. One that has gone is empty.
func changedLines(before, after string) map[string]string {
	return replaced(linesBySymbol(after), linesBySymbol(before))
}

func linesBySymbol(config string) map[string]string {
	lines := map[string]string{}
	for line := range strings.Lines(config) {
		lines[symbolOf(line)] = line
	}
	delete(lines, "")
	return lines
}

// header returns the lines of a reduced config that say which kernel it is for, and whether it is whole.
func header(config string) (lines string) {
	for line := range strings.Lines(config) {
		if symbolOf(line) == "" {
			lines += line
		}
	}
	return lines
}

// symbolOf names the symbol that a line of a config sets, if it sets one.
func symbolOf(line string) string {
	line = strings.TrimSpace(line)
	symbol, _, _ := strings.Cut(line, "=")
	if unset, ok := strings.CutSuffix(line, " is not set"); ok {
		symbol = strings.TrimPrefix(unset, "# ")
	}
	if !strings.HasPrefix(symbol, "CONFIG_") {
		return ""
	}
	return symbol
}
