package csource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// These bounds keep the work linear on any text. Real source is far inside them.
const (
	longestMacro = 2048 // bytes of a macro's arguments, or of a module's fields
	deepestIf    = 32
	longestIf    = 256 // bytes of a condition
	mostModules  = 32
	mostSetups   = 64
	mostFaults   = 32
)

// A scanner goes once through a text that has no comments.
type scanner struct {
	File
	text string
	at   int
	line int

	conditions []string
	tooDeep    int // open #if blocks beyond deepestIf
	defineEnd  int // the offset at which the current #define ends
	array      string
	setups     []setup
}

func (s *scanner) run() {
	startsLine := true
	for s.at < len(s.text) && len(s.Faults) < mostFaults {
		c := s.text[s.at]
		switch {
		case c == '\n':
			s.line++
			s.at++
			startsLine = true
			continue
		case c == ' ' || c == '\t':
			s.at++
			continue
		case c == '#' && startsLine && s.at >= s.defineEnd:
			s.directive()
		case c == '"' || c == '\'':
			s.skipTo(literalEnd(s.text, s.at))
		case c == ';':
			s.array = ""
			s.at++
		case isWord(c):
			s.word()
		default:
			s.at++
		}
		startsLine = false
	}
}

func (s *scanner) skipTo(end int) {
	s.line += strings.Count(s.text[s.at:end], "\n")
	s.at = end
}

// ahead returns as much of the text from an offset as one definition may take.
func (s *scanner) ahead(from int) string {
	return s.text[from:min(len(s.text), from+longestMacro)]
}

// directive reads a line of the preprocessor's, with its continuations.
func (s *scanner) directive() {
	end := s.at
	for end < len(s.text) && (s.text[end] != '\n' || s.text[end-1] == '\\') {
		end++
	}
	text := strings.TrimSpace(s.text[s.at+1 : end])
	keyword := firstWord(text)
	if keyword == "define" {
		// bpf registers its stubs from inside a macro, so the body is scanned too.
		s.defineEnd = end
		s.at++
		return
	}
	s.conditional(keyword, oneLine(text[len(keyword):]))
	s.skipTo(end)
}

// conditional keeps the stack of conditions. Places share it, so it is never changed in place.
func (s *scanner) conditional(keyword, expression string) {
	opens := keyword == "if" || keyword == "ifdef" || keyword == "ifndef"
	top := len(s.conditions) - 1
	if len(expression) > longestIf {
		expression = "(a long condition)"
	}
	switch {
	case opens && len(s.conditions) == deepestIf:
		s.tooDeep++
	case keyword == "ifndef":
		s.conditions = append(slices.Clip(s.conditions), "!"+expression)
	case opens:
		s.conditions = append(slices.Clip(s.conditions), expression)
	case keyword == "endif" && s.tooDeep > 0:
		s.tooDeep--
	case top < 0 || s.tooDeep > 0:
		// A part of a file may close a block that it did not open.
	case keyword == "endif":
		s.conditions = s.conditions[:top]
	case keyword == "else":
		s.conditions = append(slices.Clip(s.conditions[:top]), negate(s.conditions[top]))
	case keyword == "elif":
		s.conditions = append(slices.Clip(s.conditions[:top]), "(elif branch)")
	}
}

func negate(condition string) string {
	_, _, simple := Term(condition)
	switch {
	case !simple:
		return "(else branch)"
	case condition[0] == '!':
		return condition[1:]
	}
	return "!" + condition
}

// Term reads a condition on one macro: NAME, defined(NAME) or IS_ENABLED(NAME), with or without a "!".
func Term(condition string) (macro string, negated, ok bool) {
	condition, negated = strings.CutPrefix(strings.TrimSpace(condition), "!")
	condition = strings.TrimSpace(condition)
	test := firstWord(condition)
	if test == "defined" || test == "IS_ENABLED" {
		condition = condition[len(test):]
	}
	macro = strings.Trim(condition, "( )")
	return macro, negated, macro != "" && wordEnd(macro, 0) == len(macro)
}

// word reads an identifier, and the definition that it begins, if any.
func (s *scanner) word() {
	start := s.at
	s.at = wordEnd(s.text, start)
	name := s.text[start:s.at]
	inDefine := start < s.defineEnd
	switch name {
	case "security_hook_list":
		s.array = firstWord(s.ahead(s.at))
	case "LSM_HOOK_INIT":
		s.macro(name, inDefine)
	case "LSM_HOOK", "DEFINE_LSM", "DEFINE_EARLY_LSM", "EXPORT_SYMBOL", "EXPORT_SYMBOL_GPL",
		"__setup", "early_param", "module_param", "module_param_named":
		if !inDefine {
			s.macro(name, false)
		}
	default:
		if !inDefine && (strings.HasPrefix(name, "LSM_H") || strings.HasPrefix(name, "DEFINE_")) {
			s.slip(name)
		}
	}
}

// slip notes a use of a macro whose name is nearly one that defines something. To pass over it would lose that.
func (s *scanner) slip(name string) {
	const mostEdits = 2
	isUse := strings.HasPrefix(strings.TrimLeft(s.ahead(s.at), " \t"), "(")
	if !isUse || len(s.Slips) == mostFaults {
		return
	}
	nearest, edits := spell.Nearest(name, []string{"LSM_HOOK", "LSM_HOOK_INIT", "DEFINE_LSM", "DEFINE_EARLY_LSM"})
	if strings.HasPrefix(name, "LSM_HOOK_IN") {
		nearest, edits = "LSM_HOOK_INIT", 1
	}
	if edits <= mostEdits {
		message := fmt.Sprintf("unknown macro %s; the nearest is %s", spell.Quote(name), nearest)
		s.Slips = append(s.Slips, Fault{Place{s.line, s.line, s.conditions}, message})
	}
}

func (s *scanner) macro(name string, inDefine bool) {
	text := s.ahead(s.at)
	if !strings.HasPrefix(strings.TrimSpace(text), "(") {
		return // a mention, not a use
	}
	args, length, closed := arguments(text)
	read := strings.TrimSpace(text[:length])
	place := Place{s.line, s.line + strings.Count(read, "\n"), s.conditions}
	defines := strings.Contains(name, "LSM")
	switch {
	case !closed && defines && !inDefine:
		s.fault(place, "%s( is never closed", name)
	case !closed:
	case name == "LSM_HOOK":
		s.hook(place, args)
	case name == "LSM_HOOK_INIT":
		s.init(place, args, inDefine)
	case defines:
		s.module(place, name, args, s.ahead(s.at+length))
	case strings.HasPrefix(name, "EXPORT_SYMBOL"):
		s.Exports = append(s.Exports, args[0])
	default:
		s.setups = append(s.setups, setup{Place: place, macro: name, args: args})
	}
	s.skipTo(s.at + length)
}

// arguments splits the parenthesised list that text begins with, and returns how many bytes it takes.
func arguments(text string) (args []string, length int, closed bool) {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '"':
			i = literalEnd(text, i) - 1
		case c == ';' || c == '{' || c == '}' || strings.HasPrefix(text[i:], "LSM_HOOK"):
			return nil, i, false
		case c == '(':
			depth++
			if depth == 1 {
				start = i + 1
			}
		case c == ')' && depth > 1:
			depth--
		case depth == 1 && (c == ',' || c == ')'):
			args = append(args, oneLine(text[start:i]))
			start = i + 1
			if c == ')' {
				return args, start, true
			}
		}
	}
	return nil, len(text), false
}

func (s *scanner) fault(place Place, format string, args ...any) {
	s.Faults = append(s.Faults, Fault{place, fmt.Sprintf(format, args...)})
}

func (s *scanner) hook(place Place, args []string) {
	if len(args) < 4 || !IsIdentifier(args[2]) || slices.Contains(args, "") {
		s.fault(place, "write LSM_HOOK(TYPE, DEFAULT, NAME, PARAMETERS), with void for no parameters")
		return
	}
	h := Hook{Place: place, Type: args[0], Default: args[1], Name: args[2]}
	if args[3] != "void" {
		h.Params = args[3:]
	}
	s.Hooks = append(s.Hooks, h)
}

func (s *scanner) init(place Place, args []string, inDefine bool) {
	prefix, _, pasted := strings.Cut(args[len(args)-1], "##")
	callback := strings.TrimSpace(strings.TrimPrefix(prefix, "&"))
	wellFormed := len(args) == 2 && IsIdentifier(args[0]) && IsIdentifier(callback)
	switch {
	case inDefine && !(pasted && wellFormed):
		// This is the macro's own definition, or that of a wrapper for it.
	case !wellFormed:
		s.fault(place, "write LSM_HOOK_INIT(HOOK, CALLBACK)")
	default:
		s.Inits = append(s.Inits, Init{place, args[0], callback, pasted, s.array})
	}
}
