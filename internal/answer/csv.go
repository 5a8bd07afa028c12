package answer

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/text"
)

// CSV sets a row for each machine, and one with no name for each stray.
func CSV(f engine.Fleet) string {
	groups := map[string]int{}
	for i, g := range f.Groups {
		for _, name := range g.Machines {
			groups[name] = i
		}
	}
	rows := [][]string{{
		"machine", "outcome", "group", "parameters", "kconfig", "steps",
		"release", "active", "gained", "lost", "findings", "failed", "reason",
	}}
	for _, m := range f.Machines {
		g := f.Groups[groups[m.Name]]
		var steps, release string
		if g.Recipe != nil {
			steps = g.Recipe.Title
		}
		if m.Release != "" {
			release = "Linux " + m.Release // a spreadsheet would make 6.1 of 6.10
		}
		failed := "no"
		if m.Failed {
			failed = "yes"
		}
		row := []string{
			m.Name, m.Outcome, "group " + strconv.Itoa(groups[m.Name]+1), strings.Join(g.Set, " "),
			strings.Join(g.Kconfig, " "), steps, release, strings.Join(m.Active, ","), strings.Join(m.Gained, ","),
			strings.Join(m.Lost, ","), strings.Join(m.Findings, ","), failed, m.Reason,
		}
		for i, cell := range row {
			row[i] = textCell(cell)
		}
		rows = append(rows, row)
	}
	for _, stray := range f.Strays {
		reason := textCell(fmt.Sprintf("line %d of %s: %s", stray.Line, stray.Input, stray.Message))
		rows = append(rows, []string{"", "unknown", "", "", "", "", "", "", "", "", stray.Code, "yes", reason})
	}
	var b strings.Builder
	_ = csv.NewWriter(&b).WriteAll(rows) // a Builder does not fail
	return b.String()
}

// textCell puts an apostrophe in front of whatever a spreadsheet would take for a formula, a number or a date.
func textCell(cell string) string {
	cell = strings.ReplaceAll(text.Safe(cell), "\n", " ")
	start := strings.TrimSpace(cell)
	if start == "" {
		return cell
	}
	isFormula := strings.ContainsRune("=+-@", rune(start[0]))
	isAddress := strings.Count(start, ".") == 3
	hasDigit := strings.ContainsAny(start, "0123456789")
	isNumber := hasDigit && strings.Trim(start, "0123456789.,:/-%eE ") == "" && !isAddress
	if isFormula || isNumber {
		cell = "'" + cell
	}
	// Where the separator is a semicolon, what follows one begins a cell.
	for _, sign := range "=+-@" {
		cell = strings.ReplaceAll(cell, ";"+string(sign), ";'"+string(sign))
	}
	return cell
}
