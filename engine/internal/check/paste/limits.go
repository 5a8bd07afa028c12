package paste

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// Past a limit a paste is refused, or its answer is unknown. Nothing is dropped in silence.

func (s *scan) isFull() bool { return s.err != nil || s.statements > limit.Statements }

// fits refuses a line that is too long to read, unless it has nothing to do with the answer. That one it shortens.
func (s *scan) fits(sec section) bool {
	for _, lines := range [][]line{{sec.command}, sec.lines} {
		for i, l := range lines {
			if len(l.text) <= limit.Line {
				continue
			}
			if sec.isFile || containsAny(l.text, "lsm=", "security=", "apparmor", "selinux", "CONFIG_", "GRUB_") {
				s.refuse(l, limit.Exceeded("the line is longer than the limit of %d bytes", limit.Line))
				return false
			}
			lines[i].text = excerpt(l.text)
		}
	}
	return true
}

func (s *scan) refuse(at line, why error) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d of %s: %w", at.number, s.paste.Sources[s.source].Name, why)
	}
}

// tooMany ends the scan, with the answer unknown.
func (s *scan) tooMany(at line, what string, most int) {
	if s.statements <= limit.Statements {
		f := finding.TooManyToWeigh.At("", finding.With{"what": what, "limit": strconv.Itoa(most)})
		f.Place = s.place(at)
		s.Remarks = append(s.Remarks, f)
	}
	s.Unsettled, s.recognised, s.statements = true, true, limit.Statements+1
}

func (s *scan) checkLimits(r run) {
	isTooLong := func(l Line) bool { return len(l.Text) > limit.Cmdline }
	if r.script != nil {
		s.scriptSize += r.script.size
	}
	switch {
	case r.err != nil:
		s.refuse(r.lines[len(r.lines)-1], r.err)
	case slices.ContainsFunc(r.intended, isTooLong), r.running != nil && isTooLong(*r.running):
		s.refuse(r.lines[0], errLongLine)
	case s.scriptSize > limit.Script:
		s.refuse(r.lines[0], errLongScript)
	case r.isStatement() && s.statements == limit.Statements:
		s.tooMany(r.lines[0], "commands, settings and lists", limit.Statements)
	case r.isStatement():
		s.statements++
	}
}
