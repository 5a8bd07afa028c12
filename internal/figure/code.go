package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var code = &view.View{
	Name: "code", Title: "Machine code", Controls: []string{"stage", "syntax"}, Tab: CodeTab,
	Build: buildCode,
}

// buildCode lists both lanes, unless the state names one or there is room for only one.
func buildCode(m *view.Model) error {
	listed := lane.Both(m)
	if view.LaneParam.Given(m.State) || m.Slide() {
		listed = []lane.Lane{lane.Selected(m)}
	}
	listed = slices.DeleteFunc(listed, func(l lane.Lane) bool { return l.Code == nil })
	if len(listed) == 0 {
		return m.NoCode()
	}
	var both sheet.Beside
	for _, l := range listed {
		both.Parts = append(both.Parts, []sheet.Block{l.Layout()})
	}
	stage := view.StageParam.Of(m.State)
	m.Sheet = sheet.Sheet{Title: m.Report.Hook.Wrapper + ", " + stage, Untitled: true}
	m.Sheet.Add(both)
	m.Sheet.Notes(lane.Notes(listed)...)
	if stage != "compiled" && m.HasCode() {
		m.Sheet.Notes(ranges(&m.Report.List, &m.Report.Static))
	}

	r := m.AsSelected()
	if r.Lane().Listed() == nil {
		r.Dispatch = listed[0].Dispatch
	}
	m.Data = CodeData(r, stage)
	return nil
}

// Short drops a branch's absolute address, and the function's own name, from gdb's text.
func Short(text, function string) string {
	if at := strings.Index(text, " <"); at >= 0 {
		text = text[:strings.LastIndexByte(text[:at], ' ')] + text[at:]
	}
	return strings.Replace(text, "<"+function+"+", "<+", 1)
}

// Listing sets instructions as code, with those that boot changed marked, and the cycles of those that run.
func Listing(function string, instructions []engine.Instruction) (code sheet.Code) {
	const longestPadding = 4 // more than this after a function's end is folded into one line
	end := len(instructions)
	for end > 0 && instructions[end-1].Role == engine.RolePadding && instructions[end-1].Was == "" {
		end--
	}
	if len(instructions)-end <= longestPadding {
		end = len(instructions)
	}
	var column sheet.Tally
	shares := make([]string, end)
	for i, in := range instructions[:end] {
		shares[i] = column.Add(in)
	}
	total := column.Total()
	for i, in := range instructions[:end] {
		text := fmt.Sprintf("%+4d  %-14s  %s", in.Offset, in.Bytes, Short(in.Text, function))
		if total != "" {
			text = fmt.Sprintf("%*s %s", len(total), shares[i], text)
		}
		code = append(code, sheet.Line{Text: text, LSM: in.LSM, Marked: in.Was != ""})
		if in.Unmodelled != "" {
			code = append(code, sheet.Line{Text: "      ^ " + in.Unmodelled})
		}
	}
	if end < len(instructions) {
		text := fmt.Sprintf("%+4d  padding, up to the next function", instructions[end].Offset)
		code = append(code, sheet.Line{Text: text})
	}
	if total != "" {
		code = append(code, sheet.Line{Text: total + " " + sheet.InAll + ", each call with all that it leads to"})
	}
	return code
}

// Stage returns the listing as "compiled", or else as it runs.
func Stage(c *engine.Code, stage string) []engine.Instruction {
	if stage == "compiled" {
		return c.Compiled
	}
	return c.Running
}

// CodeSheet lists the wrapper in the given lanes.
func CodeSheet(r *engine.Report, stage string, lanes ...*engine.Lane) sheet.Sheet {
	s := sheet.Sheet{Title: r.Hook.Wrapper + ", " + cmp.Or(stage, "running")}
	if lanes[0].Code != nil {
		s.Title += ", on " + r.Mitigations.CPU
	}
	for _, l := range lanes {
		s.Add(sheet.Heading(lane.Title(l)), Listing(r.Hook.Wrapper, Stage(l.Listed(), stage)))
	}
	if stage != "compiled" {
		s.Notes("Marked lines were rewritten by the kernel.")
	}
	if stage != "compiled" && lanes[0].Code != nil { // the mitigations are x86's
		s.Notes(r.Mitigations.WhyIndirect, r.Mitigations.WhyReturn)
	}
	s.Notes(lanes[0].Listed().Notes...)
	return s
}
