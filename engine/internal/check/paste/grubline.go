package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
)

// followGRUB sources the scripts as grub-mkconfig would, and returns the line of a normal entry. If one
// of the two variables is not shown, there is a second line: the running parameters may have come from either.
func followGRUB(scripts []*script, running *Line) *found {
	sh := newShell()
	for _, s := range inGRUBsOrder(scripts) {
		isUnsourced := strings.Contains(s.path, "grub.d/") && !strings.HasSuffix(s.path, ".cfg")
		if isUnsourced && !strings.HasSuffix(s.path, "/") && !strings.Contains(s.path, "*") {
			lost := parametersIn(textOf(s.lines, " "))
			if lost != "" {
				sh.report(finding.InUnsourcedFile, finding.Place{Input: s.input, Line: s.lines[0].number}, lost, nil)
			}
			continue
		}
		sh.source(s)
	}
	always, normal := sh.get(grubAlways), sh.get(grubNormal)
	if sh.assignments == nil && sh.lost == nil {
		return &sh.found
	}
	l := sh.entryLine(always, normal)
	sh.explain(l, normal)
	sh.intended = []Line{l}

	isOneUnseen := (always.text == inherited || normal.text == inherited) &&
		strings.Count(always.text+normal.text, inherited) == 1
	if isOneUnseen && running != nil {
		own := cmdline.Parse(l.Text)
		for _, p := range cmdline.Parse(running.Text).Params {
			if parametersIn(p.Name+"="+p.Value) != "" && own.All(p.Name) == nil {
				l.removes = append(slices.Clip(l.removes), p.Name)
			}
		}
		l.Origin += ", if the variable that is not shown has no parameter that matters"
		sh.intended = append(sh.intended, l)
	}
	return &sh.found
}

// inGRUBsOrder puts /etc/default/grub first and the drop-ins in order of name, if every file is named.
func inGRUBsOrder(scripts []*script) []*script {
	if slices.ContainsFunc(scripts, func(s *script) bool { return s.path == "" }) {
		return scripts
	}
	rank := func(s *script) string {
		_, dropIn, _ := strings.Cut(s.path, "grub.d/")
		return dropIn
	}
	byRank := func(a, b *script) int { return cmp.Compare(rank(a), rank(b)) }
	return slices.SortedStableFunc(slices.Values(scripts), byRank)
}

// entryLine makes a line of the variables' text, which GRUB reads as a script of its own.
func (sh *shell) entryLine(always, normal value) Line {
	text := always.text + " " + normal.text
	l := Line{Origin: grubDefaults, InFile: true, Adds: strings.Contains(text, inherited), removes: sh.stripped}
	at := sh.assignmentOf(grubAlways)
	doubt := cmp.Or(sh.lost, always.doubt, normal.doubt)
	isGlued := slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return word != inherited && strings.Contains(word, inherited)
	})
	if doubt == nil && isGlued {
		doubt = &at.place
	}
	l.Uncertain = doubt != nil
	if doubt != nil && !sh.isBroken {
		sh.report(finding.NotEvaluated, *doubt, "", nil)
	}

	text = strings.ReplaceAll(text, inherited, " ")
	_, afterBreak, _ := strings.Cut(trim(text), "\n")
	if parametersIn(afterBreak) != "" {
		sh.report(finding.LineBreak, sh.assignmentOf(parametersIn(afterBreak)).place, parametersIn(afterBreak), nil)
	}
	if !strings.Contains(text, `"`) && strings.Count(text, "'")%2 == 0 {
		text = strings.ReplaceAll(text, "'", `"`) // GRUB takes off either kind, and the kernel only this one
	}
	special := strings.IndexAny(strings.ReplaceAll(text, `\$`, "  "), `;'|&<>#\`)
	if special >= 0 && parametersIn(text[strings.LastIndexByte(text[:special], ' ')+1:]) != "" {
		l.Uncertain = true
		sh.report(finding.GRUBSyntax, at.place, "", finding.With{"character": text[special : special+1]})
	}
	l.Text = trim(strings.ReplaceAll(text, "\n", " "))

	var own found
	l = own.literal(l, line{})
	for _, remark := range own.remarks {
		sh.report(remark.Kind, sh.assignmentOf(cmp.Or(remark.Token, "{{")).place, remark.Token, nil)
	}
	return l
}

// explain reports the parameters that were assigned, and that some or all entries will not get.
func (sh *shell) explain(l Line, normal value) {
	for _, a := range sh.assignments {
		var lost []string
		for word := range strings.FieldsSeq(parametersIn(a.text)) {
			name, _, _ := strings.Cut(word, "=")
			if !strings.Contains(parametersIn(l.Text)+" ", word+" ") && !slices.Contains(sh.stripped, name) {
				lost = append(lost, word)
			}
		}
		token, with := strings.Join(lost, " "), finding.With{"name": a.name}
		switch {
		case lost == nil || slices.Contains(choosers, a.name) && sh.remarks != nil ||
			l.Uncertain || sh.wasRead[a.name] && !a.isGRUBs():
		case a.isGRUBs():
			sh.report(finding.Overridden, a.place, token, with)
		default:
			sh.report(finding.InOtherVariable, a.place, token, with)
		}
	}
	for word := range strings.FieldsSeq(normal.text) {
		if hasAnyPrefix(word, "lsm=", "security=") {
			sh.report(finding.NotInRecovery, sh.assignmentOf(word).place, word, nil)
			break
		}
	}
}
