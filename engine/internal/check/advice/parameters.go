package advice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// maxRepeats bounds the findings of one code that a single line can raise.
const maxRepeats = 8

// reportRepeated is report for what a line can have hundreds of. It says when it stops.
func (m *machine) reportRepeated(k finding.Kind, token string, with finding.With) {
	count := 0
	for _, f := range m.findings {
		if f.Code == k.Code {
			count++
		}
	}
	more := finding.MoreFindings.At(k.Code, finding.With{"limit": strconv.Itoa(maxRepeats)})
	switch {
	case count < maxRepeats:
		m.report(k, token, with)
	case !slices.Contains(m.findings, more):
		m.findings = append(m.findings, more)
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return c < 'a' || c > 'z' })
}

// guessName returns the module that a word is, forgiving a slip or two, or "".
func (m *machine) guessName(word string) string {
	const shortest, longest = 3, 12
	switch {
	case m.isModule(word):
		return word
	case word == "bfp" || word == "ebpf":
		return "bpf"
	case len(word) < shortest || len(word) > longest:
		return ""
	}
	nearest, edits := spell.Nearest(word, m.names)
	if edits > (len(word)+1)/4 {
		return ""
	}
	return nearest
}

// guessNames returns the modules that a text names, forgiving case, punctuation and slips.
func (m *machine) guessNames(text string) []string {
	var names []string
	for _, word := range union(wordsOf(text)) {
		names = append(names, m.guessName(word))
	}
	return without(names, "")
}

// meant returns the modules that an item of a list was meant to be. It is nil if the item may be a vendor's module.
func (m *machine) meant(item string) []string {
	if m.isModule(item) {
		return []string{item}
	}
	isVendors := slices.ContainsFunc(wordsOf(item), func(word string) bool { return m.guessName(word) == "" })
	if slices.Contains(m.seen, item) || isVendors && plan.IsPlainName(item) {
		return nil
	}
	return m.guessNames(item)
}

// strays returns the words that a space cut off from the end of lsm=.
func (m *machine) strays(line cmdline.Line) []cmdline.Param {
	var all []cmdline.Param
	followsList := false
	for _, p := range line.Params {
		isStray := followsList && !p.HasValue && p.Name != "--" && !slices.ContainsFunc(wordsOf(p.Name), m.isVendors)
		if isStray {
			all = append(all, p)
		}
		followsList = isStray || p.Is("lsm")
	}
	return all
}

// checkParameters finds the tokens that look as if they chose modules, but do not.
func (m *machine) checkParameters() {
	line := m.next.line
	strays := m.strays(line)
	lastList, _ := line.Last("lsm")
	lastMajor, _ := line.Last("security")
	for _, p := range line.Params {
		token := line.Raw(p)
		with := finding.With{"name": p.Name}
		chooses := p.HasValue && (p.Is("lsm") || p.Is("security"))
		isReplaced := p.Is("lsm") && p.Value != lastList.Value || p.Is("security") && p.Value != lastMajor.Value
		switch {
		case slices.Contains(strays, p):
			m.reportRepeated(finding.CutBySpace, token, with.And("word", spell.Quote(token)))
		case p.ForInit && (chooses || p.HasValue && plan.Owner(m.build.Catalog, p) != "" || p.Configures() != ""):
			m.reportRepeated(finding.AfterDashes, token, with)
		case p.HasValue && paste.LooksLikeLSM(p.Name):
			with = finding.With{"word": spell.Quote(p.Name), "characters": codePoints(p.Name)}
			m.reportRepeated(finding.Lookalike, token, with)
		case p.Is("lsm") && !p.HasValue:
			m.reportRepeated(finding.NoEquals, token, with)
		case chooses && isReplaced:
			m.reportRepeated(finding.GivenTwice, token, with)
		case hidesParameter(p):
			m.reportRepeated(finding.JoinedByQuotes, token, with)
		}
	}
}

func hidesParameter(p cmdline.Param) bool {
	text := p.Name + "=" + p.Value
	return slices.ContainsFunc([]string{" lsm=", " security=", " apparmor=", " selinux="}, func(inner string) bool {
		return strings.Contains(text, inner)
	})
}

// codePoints spells out the characters of s that are not plain ASCII.
func codePoints(s string) string {
	var odd []string
	for i, c := range s {
		switch {
		case c == utf8.RuneError && s[i] == 0xc2: // the kernel splits at 0xA0, which is half of this
			odd = append(odd, "a no-break space, U+00A0")
		case c < ' ' || c > '~':
			odd = append(odd, fmt.Sprintf("U+%04X", c))
		}
		if len(odd) == maxRepeats {
			break
		}
	}
	if odd == nil {
		return ""
	}
	return " (it has " + spell.And(union(odd)) + ")"
}

// listToken is the list in force, as the user would find it.
func (m *machine) listToken() string {
	p, isGiven := m.next.line.Last("lsm")
	switch {
	case isGiven:
		return m.next.line.Raw(p)
	case m.listKnown():
		return `CONFIG_LSM="` + m.next.List + `"`
	}
	return ""
}

// listed returns the items of the list in force, if the user or the build supplied it.
func (m *machine) listed() []string {
	if !m.next.FromCmdline && !m.listKnown() {
		return nil
	}
	return items(m.next.List)
}

// checkNames finds names that match no module. The kernel skips them without a word.
func (m *machine) checkNames() {
	for _, item := range without(filter(m.listed(), m.isVendors), slices.Concat(m.seen, modes[2:])...) {
		meant := m.meant(item)
		with := finding.With{
			"word": spell.Quote(item), "characters": codePoints(item), "source": m.next.Source(),
			"meant": commas(meant), "symptom": symptomOf(without(meant, m.next.Active()...)),
		}
		kind := finding.Misspelt
		if meant == nil {
			kind = finding.UnknownName
		}
		m.reportRepeated(kind, item, with)
	}
	p, isGiven := m.next.line.Last("security")
	namesVendorsModule := isGiven && m.isVendors(p.Value) && !choosesNoMajor(p)
	if namesVendorsModule && !m.next.FromCmdline && !slices.Contains(m.seen, p.Value) {
		with := finding.With{"word": spell.Quote(p.Value), "characters": codePoints(p.Value)}
		m.report(finding.UnknownMajor, m.next.line.Raw(p), with)
	}
}

// choosesNoMajor reports whether security= is the usual way to ask for no major module at all.
func choosesNoMajor(p cmdline.Param) bool { return p.Value == "" || p.Value == "none" }

func symptomOf(absent []string) string {
	var all []string
	for _, name := range absent {
		all = append(all, finding.Symptoms[name])
	}
	return strings.Join(without(all, ""), "; ")
}

// checkSwitches explains selinux=, apparmor= and security=, token by token.
func (m *machine) checkSwitches() {
	for _, p := range m.next.line.Params {
		module := m.next.Module(plan.Owner(m.build.Catalog, p))
		if module != nil && module.Verdict != order.NotBuilt && !p.ForInit && p.HasValue {
			m.checkSwitch(p, module)
		}
	}
	p, isGiven := m.next.line.Last("security")
	if isGiven && !m.next.FromCmdline {
		m.reportTurnedOff(p, func(other cmdline.Param) bool { return other.Is("security") })
	}
}

func (m *machine) checkSwitch(p cmdline.Param, module *order.Module) {
	token := m.next.line.Raw(p)
	with := finding.With{"token": token, "name": module.Name, "source": m.next.Source()}
	on, works := order.Switches(module.Module, p, m.build.Config, m.build.Release)
	number, isNumber := cmdline.Uint(p.Value)
	switch {
	case !works && isNumber && number == 0:
		kind := finding.NoSuchSwitch
		kind.Curable = m.isDraft(p) // what runs is not taken away on the word of a parameter that does nothing
		if !module.Starts() {
			kind = kind.AsNote()
		}
		m.reportRepeated(kind, token, with.And("symbol", selinuxParam))
	case !works && !isNumber:
		m.reportRepeated(finding.NotANumber, token, with.And("name", p.Name).And("value", spell.Quote(p.Value)))
	case (on || !works) && module.Verdict == order.NotListed && m.hasList():
		m.reportRepeated(finding.SwitchDoesNotList, token, with.And("symptom", finding.Symptoms[module.Name]))
	case module.Verdict == order.SwitchedOff && module.By == token:
		isModules := func(other cmdline.Param) bool { return plan.Owner(m.build.Catalog, other) == module.Name }
		m.reportTurnedOff(p, isModules)
	}
}

// isDraft reports whether a parameter of the next boot is one that the running line lacks.
func (m *machine) isDraft(p cmdline.Param) bool {
	return m.Intended != nil && !slices.ContainsFunc(m.booted.line.Params, func(running cmdline.Param) bool {
		return running.Name == p.Name && running.Value == p.Value
	})
}

// reportTurnedOff says what differs from a boot without the matching parameters.
func (m *machine) reportTurnedOff(p cmdline.Param, match func(cmdline.Param) bool) {
	token := m.next.line.Raw(p)
	active := m.next.Active()
	plainLine := cmdline.Parse(plan.Without(m.next.line, match))
	plain := order.Boot(m.build.Catalog, m.build.Release, m.build.Config, plainLine)
	lost := without(plain.Active(), active...)
	if lost == nil {
		return
	}
	promoted := without(active, slices.Concat(plain.Active(), m.asks().on)...)
	with := finding.About(lost).And("token", token).And("symptom", symptomOf(lost))
	leavesNoMajor := filter(lost, m.labels) != nil && filter(active, m.labels) == nil
	isMistaken := p.Is("security") && !choosesNoMajor(p) && leavesNoMajor
	switch {
	case promoted != nil:
		kind := finding.MakesWay
		kind.Curable = intersect(promoted, m.present()) == nil
		m.reportRepeated(kind, token, with.And("promoted", spell.And(promoted)))
	case isMistaken:
		m.reportRepeated(finding.SwitchedOffForNothing, token, with)
	default:
		m.reportRepeated(finding.SwitchedOff, token, with)
	}
}

func (m *machine) checkSecurity() {
	p, isGiven := m.next.line.Last("security")
	if !isGiven || !m.next.FromCmdline {
		return
	}
	// The log may have reported it too, in fewer words.
	m.findings = slices.DeleteFunc(m.findings, func(f finding.Finding) bool {
		return f.Code == finding.SecurityIgnored.Code
	})
	token := m.next.line.Raw(p)
	m.report(finding.SecurityIgnored, token+" "+m.listToken(), finding.With{"token": token})
}
