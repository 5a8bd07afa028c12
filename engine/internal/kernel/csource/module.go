package csource

import (
	"cmp"
	"slices"
	"strings"
)

// A setup is one use of a macro that declares a boot parameter.
type setup struct {
	Place
	macro   string
	args    []string
	handler string // the body of the function that it names
}

// module reads DEFINE_LSM. rest is the text after the macro's argument.
func (s *scanner) module(place Place, macro string, args []string, rest string) {
	if len(args) != 1 || !IsIdentifier(args[0]) {
		s.fault(place, "write %s(NAME) = { … };", macro)
		return
	}
	early := macro == "DEFINE_EARLY_LSM"
	if s.pairUp(place, args[0], early) {
		return
	}
	if len(s.Modules) == mostModules {
		s.fault(place, "one text may define at most %d modules", mostModules)
		return
	}
	m := Module{Place: place, Early: early, argument: args[0]}
	if strings.HasPrefix(strings.TrimSpace(rest), "=") {
		m.fields, _, _ = strings.Cut(rest, "}")
		m.LastLine += strings.Count(m.fields, "\n")
	}
	s.Modules = append(s.Modules, m)
}

// pairUp joins a definition to the one before, if they are the two branches of an #if.
func (s *scanner) pairUp(place Place, argument string, early bool) bool {
	if len(s.Modules) == 0 || len(place.Conditions) == 0 {
		return false
	}
	m := &s.Modules[len(s.Modules)-1]
	if m.argument != argument || m.Early == early || len(m.Conditions) != len(place.Conditions) {
		return false
	}
	top := len(place.Conditions) - 1
	m.EarlyIf = m.Conditions[top:]
	if early {
		m.EarlyIf = place.Conditions[top:]
	}
	m.Early = false
	m.Conditions = m.Conditions[:top]
	return true
}

// readHandlers finds the function behind each boot parameter, if a module may need it.
func (s *scanner) readHandlers() {
	s.setups = s.setups[:min(len(s.setups), mostSetups)]
	for i, use := range s.setups {
		if len(s.Modules) > 0 && len(use.args) > 1 && !strings.HasPrefix(use.macro, "module_param") {
			s.setups[i].handler = s.block(use.args[1], "(")
		}
	}
}

// complete reads a module's fields, which may refer to anything else in the text.
func (s *scanner) complete(m *Module) {
	m.Name, m.Unseen = s.name(m)
	m.Order = firstWord(field(m.fields, "order"))
	partsFlags := func(c rune) bool { return strings.ContainsRune("|() \t\n", c) }
	m.Flags = strings.FieldsFunc(field(m.fields, "flags"), partsFlags)
	m.Flags = slices.DeleteFunc(m.Flags, func(word string) bool { return !strings.HasPrefix(word, "LSM_") })
	m.First = strings.Contains(m.fields, "LSM_ORDER_FIRST")
	m.Last = strings.Contains(m.fields, "LSM_ORDER_LAST")
	m.Exclusive = strings.Contains(m.fields, "LSM_FLAG_EXCLUSIVE")
	m.LegacyMajor = strings.Contains(m.fields, "LSM_FLAG_LEGACY_MAJOR")
	blobs := strings.TrimPrefix(field(m.fields, "blobs"), "&")
	m.Xattr = strings.Contains(s.block(blobs, "="), ".lbs_xattr_count")

	variable := strings.TrimPrefix(field(m.fields, "enabled"), "&")
	if !IsIdentifier(variable) {
		return
	}
	m.Off = s.startsAsZero(variable)
	for _, use := range s.setups {
		p, sets := use.parameter(m.Name, variable)
		if sets {
			m.Parameters = append(m.Parameters, p)
		}
	}
}

// field returns the value that a designated initialiser gives to a field.
func field(fields, name string) string {
	for _, rest := range after(fields, name) {
		value, assigned := strings.CutPrefix(strings.TrimSpace(rest), "=")
		if assigned {
			value = strings.TrimSpace(value)
			if strings.HasPrefix(value, `"`) {
				return value[:literalEnd(value, 0)]
			}
			value, _, _ = strings.Cut(value, ",")
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// name returns the name by which lsm= knows a module. From 6.19 it is in the module's lsm_id.
func (s *scanner) name(m *Module) (name, unseen string) {
	value := field(m.fields, "name")
	if value == "" {
		id := strings.TrimPrefix(field(m.fields, "id"), "&")
		value = field(s.block(id, "="), "name")
	}
	name, found := stringValue(value)
	if !found {
		unseen = cmp.Or(value, m.argument)
		name, found = MacroString(s.text, unseen)
	}
	if !found {
		return m.argument, unseen
	}
	return name, ""
}

// block returns the text of a function or an initialiser: from a name that is
// followed by the given mark, to the closing brace.
func (s *scanner) block(name, mark string) string {
	closer := "}"
	if mark == "(" {
		closer = "\n}"
	}
	for _, rest := range after(s.text, name) {
		rest = rest[:min(len(rest), longestMacro)]
		head, body, opens := strings.Cut(rest, "{")
		if opens && strings.Contains(head, mark) && !strings.Contains(head, ";") {
			body, _, _ = strings.Cut(body, closer)
			return body
		}
	}
	return ""
}

// MacroString returns the string that a #define in a text gives to a name.
func MacroString(text, name string) (string, bool) {
	for _, rest := range after(text, name) {
		before := text[:len(text)-len(rest)-len(name)]
		defined := strings.HasSuffix(strings.TrimRight(before, " \t"), "define")
		rest = strings.TrimLeft(rest, " \t")
		if defined && strings.HasPrefix(rest, `"`) {
			return stringValue(rest[:literalEnd(rest, 0)])
		}
	}
	return "", false
}

// startsAsZero reports whether a variable is defined in the text, with no value or with 0.
func (s *scanner) startsAsZero(variable string) bool {
	for _, rest := range after(s.text, variable) {
		at := len(s.text) - len(rest) - len(variable)
		before := s.text[max(0, at-longestMacro):at]
		words := strings.Fields(before[strings.LastIndexAny(before, ";{}\n")+1:])
		typed := slices.Contains(words, "int") || slices.Contains(words, "bool")
		if !typed || slices.Contains(words, "extern") {
			continue
		}
		rest, _, _ = strings.Cut(rest, ";")
		_, value, assigned := strings.Cut(rest, "=")
		value = strings.TrimSpace(value)
		return !assigned || value == "0" || value == "false"
	}
	return false
}

// parameter reports whether a boot parameter sets a module's enabled variable.
func (use setup) parameter(module, variable string) (Parameter, bool) {
	args := use.args
	switch {
	case len(args) < 2:
		return Parameter{}, false
	case use.macro == "module_param":
		return Parameter{use.Place, module + "." + args[0], isBoolean(args[1])}, args[0] == variable
	case use.macro == "module_param_named":
		return Parameter{use.Place, module + "." + args[0], len(args) > 2 && isBoolean(args[2])}, args[1] == variable
	}
	name, isString := stringValue(args[0])
	boolean := strings.Contains(use.handler, "strtobool")
	sets := isString && len(after(use.handler, variable)) > 0
	return Parameter{use.Place, strings.TrimSuffix(name, "="), boolean}, sets
}

func isBoolean(kind string) bool { return strings.HasSuffix(kind, "bool") || kind == "bint" }
