package cmdline

import (
	"slices"
	"strings"
)

// With returns the text with name=value in force and everything else kept.
func (l Line) With(name, value string) string {
	token := name + "=" + value
	if p, ok := l.Last(name); ok {
		return l.Text[:p.Start] + token + l.Text[p.End:]
	}
	at := len(l.Text)
	for _, p := range l.Params {
		// After "--", or inside an unclosed quote, the token would be lost.
		if p.ForInit || strings.Count(l.Raw(p), `"`)%2 == 1 {
			at = p.Start
			break
		}
	}
	return strings.TrimSpace(strings.TrimRight(l.Text[:at], " ") + " " + token + " " + l.Text[at:])
}

// relevant are the parameters that lsmlab acts on.
var relevant = []string{
	"lsm", "security", "selinux", "apparmor", "apparmor.enabled", "mitigations", "spectre_v2", "nospectre_v2",
	"retbleed", "spec_rstack_overflow", "indirect_target_selection", "nosmt", "hardened_usercopy",
}

// Relevant reports whether the parameter bears on security modules or on their code.
func (p Param) Relevant() bool {
	return p.HasPrefix("lsm.debug") || slices.ContainsFunc(relevant, p.Is) || p.Configures() != ""
}

// Configures returns the module whose behaviour the parameter sets, if that is lockdown, ima or evm.
// Such a parameter has no say in whether the module starts.
func (p Param) Configures() string {
	switch {
	case p.HasValue && (p.Is("lockdown") || p.Is("evm")):
		return p.Name
	case p.HasPrefix("ima_"):
		return "ima"
	}
	return ""
}

// Public returns the line without what identifies a machine, but with the same effect. Only
// relevant parameters stay, those named in own, and stray words made of the given module names.
func (l Line) Public(modules []string, own ...string) string {
	matters := func(p Param) bool { return p.Relevant() || slices.ContainsFunc(own, p.Is) }
	var kept []string
	for _, p := range l.Params {
		raw := l.Raw(p)
		token, hidesSpectre := mask(raw, modules, matters)
		isSeparator := p.Name == "--" && !p.HasValue
		isStray := stray(raw, modules) && strings.Count(raw, `"`)%2 == 0
		if !matters(p) && !hidesSpectre && !isSeparator && !isStray {
			continue
		}
		// A no-break space ends a token, but not one of Words, so it stays.
		if p.Start > 0 && l.Text[p.Start-1] == 0xa0 {
			token = "\u00a0" + token
		}
		if p.End < len(l.Text) && l.Text[p.End] == 0xa0 {
			token += "\xa0"
		}
		kept = append(kept, token)
	}
	if n := len(kept); n > 0 && kept[n-1] == "--" {
		kept = kept[:n-1]
	}
	return strings.Join(kept, " ")
}

// stray reports whether a word is nothing but module names.
func stray(word string, modules []string) bool {
	names := strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return strings.ContainsRune(`,"'`, r) })
	return !slices.ContainsFunc(names, func(n string) bool { return !slices.Contains(modules, n) })
}

// mask blanks out the private words of a token, which a quote may have swallowed.
// It reports whether one of the words is spectre_v2's, whose parser ignores quotes.
func mask(token string, modules []string, matters func(Param) bool) (masked string, spectre bool) {
	for token != "" {
		end := strings.IndexFunc(token, func(r rune) bool { return r <= ' ' })
		if end < 0 {
			end = len(token)
		}
		word := token[:end]
		spectre = spectre || word == "nospectre_v2" || strings.HasPrefix(word, "spectre_v2=")
		inner := Parse(word).Params
		if len(inner) == 0 || !matters(inner[0]) && inner[0].Name != "--" {
			items := strings.Split(word, ",")
			for i, item := range items {
				if !stray(item, modules) {
					items[i] = "…" + strings.Repeat(`"`, strings.Count(item, `"`)%2)
				}
			}
			word = strings.Join(items, ",")
		}
		next := min(end+1, len(token))
		masked, token = masked+word+token[end:next], token[next:]
	}
	return masked, spectre
}
