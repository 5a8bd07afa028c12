package paste

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
)

// inherited stands for what one of GRUB's two variables held before the text that is shown.
const inherited = "\x00"

// A value is a variable's text. With a doubt, that is only the best guess.
type value struct {
	text  string
	isSet bool
	doubt *finding.Place // where something that only the machine can evaluate came into it
}

// An assignment is one that was followed.
type assignment struct {
	name, text string
	place      finding.Place
}

func (a assignment) isGRUBs() bool { return a.name == grubAlways || a.name == grubNormal }

// A shell follows plain assignments and expansions as sh would. It runs nothing, and calls the rest unknown.
type shell struct {
	found
	script      *script
	variables   map[string]value
	wasRead     map[string]bool
	assignments []assignment
	stripped    []string       // parameters that the block of lsmlab's earlier steps takes out
	maybe       *finding.Place // the statement at hand, if it may or may not run
	isBroken    bool           // some script is no valid shell, which has been reported
	lost        *finding.Place // a statement after which no assignment is sure
}

func newShell() *shell {
	unseen := value{text: inherited, isSet: true}
	return &shell{variables: map[string]value{grubAlways: unseen, grubNormal: unseen}, wasRead: map[string]bool{}}
}

func (sh *shell) source(s *script) {
	sh.script = s
	if s.isBroken {
		place := finding.Place{Input: s.input, Line: s.lines[0].number}
		sh.lost, sh.isBroken = cmp.Or(sh.lost, &place), true
		sh.set(grubAlways, value{inherited + " " + parametersIn(textOf(s.lines, " ")), true, &place}, place)
	}
	for _, statement := range s.statements {
		sh.run(statement)
	}
}

func (sh *shell) placeOf(node syntax.Node) *finding.Place {
	return &finding.Place{Input: sh.script.input, Line: sh.script.lineAt(node.Pos()).number}
}

func (sh *shell) run(statement *syntax.Stmt) {
	isPlain := !statement.Background && !statement.Negated && statement.Redirs == nil
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		if isPlain {
			sh.call(command)
			return
		}
	case *syntax.DeclClause:
		if isPlain && command.Variant.Value == "export" {
			sh.export(command.Args)
			return
		}
	case *syntax.BinaryCmd:
		if isPlain && command.Op == syntax.AndStmt && succeeds(command.X) {
			sh.run(command.X)
			sh.run(command.Y)
			return
		}
	}
	sh.guess(statement)
}

// succeeds reports whether a statement only assigns, and runs no command that could fail.
func succeeds(statement *syntax.Stmt) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	_, isExport := statement.Cmd.(*syntax.DeclClause)
	runsNothing := (isExport || isCall && call.Args == nil) && !statement.Negated && statement.Redirs == nil
	syntax.Walk(statement, func(node syntax.Node) bool {
		_, isCommand := node.(*syntax.CmdSubst)
		runsNothing = runsNothing && !isCommand
		return runsNothing
	})
	return runsNothing
}

// guess follows a branch, a loop or the like as if every part ran once. All that it assigns is in doubt.
func (sh *shell) guess(statement *syntax.Stmt) {
	sh.maybe = sh.placeOf(statement)
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			return false
		case *syntax.CallExpr:
			sh.call(node)
			return false
		case *syntax.Word:
			sh.expand(node.Parts, false)
			return false
		case *syntax.WordIter:
			sh.set(node.Name.Value, value{}, *sh.maybe)
		case *syntax.DeclClause:
			sh.export(node.Args)
			if node.Variant.Value != "export" {
				sh.lost = cmp.Or(sh.lost, sh.maybe)
			}
			return false
		case *syntax.FuncDecl, *syntax.LetClause, *syntax.ArithmCmd:
			sh.lost = cmp.Or(sh.lost, sh.maybe)
		}
		return true
	})
	sh.maybe = nil
}

// call follows a simple command. A program cannot change the shell's variables, but some builtins can.
func (sh *shell) call(call *syntax.CallExpr) {
	if call.Args == nil {
		for i, a := range call.Assigns {
			sh.assign(a, sh.valueOf(a), call.Assigns[:i])
		}
		return
	}
	place := sh.placeOf(call)
	var words []string
	for _, word := range call.Args {
		v := sh.expand(word.Parts, false)
		if v.doubt != nil && (words == nil || words[0] == "unset") {
			sh.lost = cmp.Or(sh.lost, place)
		}
		words = append(words, v.text)
	}
	isTest := slices.Contains([]string{"[", "test", "grep", ":"}, words[0])
	if !isTest && parametersIn(strings.Join(words, " ")) != "" { // it may write the parameter to a file
		sh.lost = cmp.Or(sh.lost, place)
	}
	name, _, _ := strings.Cut(words[0], "=")
	if call.Assigns != nil {
		name = call.Assigns[0].Name.Value
	}
	switch words[0] {
	case "unset":
		for _, variable := range words[1:] {
			sh.set(variable, value{}, *place)
		}
		if len(words) > 1 && strings.HasPrefix(words[1], "-") {
			sh.lost = cmp.Or(sh.lost, place)
		}
	case ".", "source", "eval", "read", "getopts", "printf", "command", "alias", "set", "exec", "trap",
		"return", "exit":
		if len(words) != 2 || words[1] != "/etc/os-release" {
			sh.lost = cmp.Or(sh.lost, place)
		}
	}
	mentioned := parametersIn(sh.script.lineAt(call.Pos()).text)
	if strings.HasPrefix(name, "GRUB_") || call.Assigns != nil && mentioned != "" {
		sh.lost, sh.isBroken = cmp.Or(sh.lost, place), true
		sh.report(finding.NotAssigned, *place, mentioned, finding.With{"name": name})
	}
}

// export expands all its values before it assigns any.
func (sh *shell) export(arguments []*syntax.Assign) {
	values := make([]value, len(arguments))
	for i, a := range arguments {
		values[i] = sh.valueOf(a)
	}
	for i, a := range arguments {
		switch {
		case a.Name == nil:
			sh.lost = cmp.Or(sh.lost, sh.placeOf(a))
		case !a.Naked:
			sh.assign(a, values[i], arguments[:i])
		}
	}
}

func (sh *shell) valueOf(a *syntax.Assign) value {
	if a.Name == nil || a.Value == nil {
		return value{}
	}
	names := sh.script.stripsAt(a.Pos(), a.Name.Value)
	if names == nil {
		return sh.expand(a.Value.Parts, false)
	}
	v := sh.get(a.Name.Value)
	old := cmdline.Parse(v.text)
	var kept []string
	for _, p := range old.Params {
		if !p.HasValue || !slices.Contains(names, p.Name) {
			kept = append(kept, old.Raw(p))
		}
	}
	v.text, sh.stripped = strings.Join(kept, " "), append(sh.stripped, names...)
	return v
}

func (sh *shell) assign(a *syntax.Assign, v value, earlier []*syntax.Assign) {
	name, place := a.Name.Value, sh.placeOf(a)
	v.isSet = true
	if a.Append {
		v.text = sh.get(name).text + v.text
		sh.report(finding.BashOnly, *place, name+"+=", finding.With{"name": name})
	}
	if a.Append || a.Index != nil || a.Array != nil {
		v.doubt = place
	}
	sh.set(name, v, *place)
	if len(earlier) > 0 && matters(name+"="+v.text) {
		sh.report(finding.CutShort, *place, name+"="+v.text, nil)
	}
}

func (sh *shell) set(name string, v value, place finding.Place) {
	v.doubt = cmp.Or(v.doubt, sh.maybe)
	if len(v.text) > limit.Cmdline {
		v.text, sh.err = "", errLongLine
	}
	sh.variables[name] = v
	text := name + "=" + v.text // it may be a parameter that the shell took for a variable
	if strings.HasPrefix(name, grubAlways) || parametersIn(text) != "" {
		sh.assignments = append(sh.assignments, assignment{name, text, place})
	}
}

func (sh *shell) get(name string) value { return sh.variables[name] }

// assignmentOf returns the first assignment that has some text in it, or else the last of all.
func (sh *shell) assignmentOf(text string) assignment {
	var a assignment
	for _, a = range sh.assignments {
		if strings.Contains(a.text, text) {
			break
		}
	}
	return a
}

func (sh *shell) report(kind finding.Kind, place finding.Place, token string, with finding.With) {
	before := len(sh.remarks)
	sh.remark(kind, line{}, token, with)
	if len(sh.remarks) > before {
		sh.remarks[before].Place = place
	}
}
