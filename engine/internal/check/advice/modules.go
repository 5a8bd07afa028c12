package advice

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// checkBuilt finds modules that are asked for but are not in the kernel.
func (m *machine) checkBuilt() {
	if !m.build.Config.On("SECURITY") {
		m.report(finding.NoFramework, "# CONFIG_SECURITY is not set", nil)
		return
	}
	asked, tokens := m.askedFor()
	for _, name := range filter(without(asked, "integrity"), m.unbuilt) {
		with := finding.With{"name": name, "symbol": m.symbol(name), "absence": m.absence(name), "symptom": ""}
		if name != "bpf" { // without that module, programs do not even load
			with["symptom"] = finding.Symptoms[name]
		}
		kind := finding.NotBuilt
		if !m.exists(name) {
			kind = finding.NotInRelease
		}
		m.report(kind, tokens[name], with)
	}
	skipped := filter(without(m.listed(), append(asked, "integrity")...), m.unbuilt)
	if skipped != nil {
		m.report(finding.ListedNotBuilt, commas(skipped), finding.About(skipped))
	}
}

// askedFor returns the modules that the line or the user asks for, each with the text that asks.
func (m *machine) askedFor() (names []string, tokens map[string]string) {
	tokens = map[string]string{}
	ask := func(name, token string) {
		if m.isModule(name) && tokens[name] == "" {
			names = append(names, name)
			tokens[name] = token
		}
	}
	line := m.next.line
	if m.next.FromCmdline {
		for _, name := range m.listed() {
			ask(name, m.listToken())
		}
	}
	for _, p := range line.Params {
		number, _ := cmdline.Uint(p.Value)
		if !p.ForInit && number != 0 {
			ask(plan.Owner(m.build.Catalog, p), line.Raw(p))
		}
		if !p.ForInit && p.Value != "none" && p.Value != "off" {
			ask(p.Configures(), line.Raw(p))
		}
	}
	major, _ := line.Last("security")
	ask(major.Value, line.Raw(major))
	for _, name := range m.Add {
		ask(name, name)
	}
	return names, tokens
}

func (m *machine) checkExclusive() {
	for _, module := range m.next.Modules {
		if module.Verdict != order.Excluded || !m.hasList() {
			continue
		}
		with := finding.With{
			"name": module.Name, "winner": module.By, "source": m.next.Source(),
			"assuming": m.assuming(module.Name, module.By), "symptom": "",
		}
		kind := finding.ExclusiveConflict
		if m.next.FromCmdline {
			with["symptom"] = finding.Symptoms[module.Name]
			kind.Curable = with["assuming"] == "" // otherwise the second is a fallback, and worth keeping
		} else if !slices.Contains(m.asks().on, module.Name) {
			kind = kind.AsNote()
		}
		m.report(kind, m.listToken(), with)
	}
}

// majorBehindBPF returns the major module whose /proc/PID/attr bpf would answer, if any.
func (m *machine) majorBehindBPF(active []string) string {
	bpf, major := slices.Index(active, "bpf"), slices.IndexFunc(active, m.labels)
	if bpf >= 0 && bpf < major {
		return active[major]
	}
	return ""
}

// checkBPFOrder finds bpf where it breaks a major module, at the next boot or else now.
func (m *machine) checkBPFOrder() {
	about := func(major string) finding.With {
		return finding.With{"major": major, "assuming": m.assuming("bpf", major)}
	}
	isPredicted := m.build != nil && m.hasList() && m.effective().Order == m.next.Order
	if isPredicted && m.majorBehindBPF(m.next.Active()) != "" {
		major := m.majorBehindBPF(m.next.Active())
		p, _ := m.next.line.Last("security")
		switch {
		case m.next.Module(major).Verdict == order.Appended:
			m.report(finding.BPFBeforeAppendedMajor, m.next.line.Raw(p), about(major))
		case m.listToken() == "":
			m.report(finding.BPFBeforeMajor, commas(m.seen), about(major))
		default:
			m.report(finding.BPFBeforeMajor, m.listToken(), about(major))
		}
		return
	}
	if m.Observed == nil || m.majorBehindBPF(m.Observed.Names) == "" {
		return
	}
	kind := finding.BPFRunsBeforeMajor
	kind.Curable = m.build == nil || !m.pending() || !m.next.FromCmdline // otherwise the intended line cures it
	m.report(kind, commas(m.Observed.Names), about(m.majorBehindBPF(m.Observed.Names)))
}

// An attachNeed is a symbol without which BPF LSM programs cannot attach.
type attachNeed struct {
	symbol, symptom string
	kconfig         []string // the lines that turn it on
}

var attachNeeds = []attachNeed{
	{"DEBUG_INFO_BTF", "libbpf: kernel BTF is missing at '/sys/kernel/btf/vmlinux'",
		[]string{"CONFIG_DEBUG_INFO_BTF=y"}},
	// This one has no prompt. It follows from the others wherever the architecture has direct calls.
	{directCalls, "failed to auto-attach: -524", []string{"CONFIG_FUNCTION_TRACER=y", "CONFIG_DYNAMIC_FTRACE=y"}},
}

const directCalls = "DYNAMIC_FTRACE_WITH_DIRECT_CALLS"

// unmetAttachNeeds returns those that the build is known to lack.
func (m *machine) unmetAttachNeeds() []attachNeed {
	mayBeMet := func(need attachNeed) bool { return !m.isKnownOff(need.symbol) }
	return slices.DeleteFunc(slices.Clone(attachNeeds), mayBeMet)
}

func (m *machine) checkAttach() {
	if !m.build.Config.On("BPF_LSM") {
		return
	}
	kind := finding.CannotAttach
	if !slices.Contains(union(m.next.Active(), m.Add, m.Require), "bpf") {
		kind = kind.AsNote()
	}
	for _, need := range m.unmetAttachNeeds() {
		m.report(kind, "CONFIG_"+need.symbol, finding.With{"symbol": need.symbol, "symptom": need.symptom})
	}
}

func (m *machine) isKnownOff(symbol string) bool { return m.known.Known(symbol) && !m.known.On(symbol) }

// needsIntegrity reports whether a list must, or may have to, name integrity.
func (m *machine) needsIntegrity() bool {
	if m.isKnownOff("INTEGRITY") {
		return false
	}
	if m.releases != nil {
		return slices.Min(m.releases) < release.OrderLast
	}
	return m.build.Release < release.OrderLast
}

func (m *machine) checkIntegrity() {
	module := m.next.Module("integrity")
	isListed := slices.Contains(m.listed(), "integrity")
	canPanic := !m.isKnownOff("IMA") // only IMA asks for what integrity would have set up
	with := finding.With{"source": m.next.Source(), "assuming": m.assuming("integrity"),
		"absence": m.absence("integrity")}
	switch {
	case m.releases != nil:
		if m.next.FromCmdline && !isListed && m.needsIntegrity() && canPanic {
			m.report(finding.IntegrityUnlisted, m.listToken(), with)
		}
	case module == nil && isListed:
		m.report(finding.ObsoleteName, "integrity", with)
	case module != nil && module.Verdict == order.NotListed && canPanic && m.hasList():
		m.report(finding.IntegrityRequired, m.listToken(), with)
	}
}

// expected returns the modules that the user can be taken to want: those that run
// now, and those that the build would run if the machine's own line did not drop them.
func (m *machine) expected() []string {
	present := m.present()
	if !m.defaultKnown() {
		return present
	}
	running := m.booted
	if m.Running == nil && m.explains(m.next) {
		running = m.next
	}
	hasMajor := filter(without(present, union(m.Remove, m.Forbid)...), m.labels) != nil
	return union(present, filter(m.usual.Active(), func(name string) bool {
		return !running.Module(name).Starts() && !(hasMajor && m.labels(name))
	}))
}

// dropped returns the expected modules that lsm= leaves out. Those that give way
// to another major module, which the list names instead, are apart.
func (m *machine) dropped() (dropped, replaced []string) {
	if !m.next.FromCmdline {
		return nil, nil
	}
	unwanted := union(m.Remove, m.Forbid, m.asks().off)
	dropped = filter(without(m.expected(), unwanted...), func(name string) bool {
		module := m.next.Module(name)
		if module == nil {
			return !slices.Contains(m.listed(), name) && m.isVendors(name)
		}
		return module.Verdict == order.NotListed
	})
	if filter(without(m.next.Active(), unwanted...), m.labels) == nil {
		return dropped, nil
	}
	replaced = filter(dropped, m.labels)
	return without(dropped, replaced...), replaced
}

func (m *machine) checkDrops() {
	dropped, replaced := m.dropped()
	if replaced != nil {
		major := spell.And(filter(m.next.Active(), m.labels))
		m.report(finding.Replaced, m.listToken(), finding.About(replaced).And("major", major))
	}
	isBlind := m.next.FromCmdline && !m.defaultKnown() && (m.seen == nil || !m.pending())
	switch {
	case dropped != nil:
		with := finding.About(dropped).And("symptom", symptomOf(dropped))
		m.report(finding.DropsDefault, m.listToken(), with.And("assuming", m.assuming(filter(dropped, m.isModule)...)))
	case isBlind && filter(m.asks().named, m.labels) == nil:
		m.report(finding.MayDropMajor, m.listToken(), nil)
	}
}

// checkUnlisted notes the modules whose fate the list does not show.
func (m *machine) checkUnlisted() {
	if m.listed() == nil && !m.next.FromCmdline {
		return
	}
	dropped, replaced := m.dropped()
	spokenFor := union(m.listed(), dropped, replaced, []string{"integrity"})
	var always, unlisted []string
	for _, module := range m.next.Modules {
		switch {
		case !m.certain(module.Name) || slices.Contains(spokenFor, module.Name):
		case module.Verdict == order.Last || module.Verdict == order.Early:
			always = append(always, module.Name)
		case module.Verdict == order.NotListed && !slices.Contains(m.seen, module.Name):
			unlisted = append(unlisted, module.Name)
		}
	}

	if unlisted != nil {
		with := finding.About(unlisted).And("source", m.next.Source()).And("symptom", symptomOf(unlisted))
		m.report(finding.BuiltNotListed, m.listToken(), with)
	}
	if always != nil {
		m.report(finding.AlwaysActive, commas(always), finding.About(always))
	}
}
