// Package mitigation selects, as arch/x86/kernel/cpu/bugs.c does, how indirect
// calls and returns are rewritten.
package mitigation

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// Indirect is what an indirect call becomes.
type Indirect string

const (
	Plain     Indirect = "plain"
	Retpoline Indirect = "retpoline"
	Lfence    Indirect = "lfence"
	ITS       Indirect = "its"
)

// Return is the thunk that returns jump to, by its symbol.
type Return string

const (
	Ret       Return = "ret" // no thunk
	Retbleed  Return = "retbleed_return_thunk"
	SRSO      Return = "srso_return_thunk"
	SRSOAlias Return = "srso_alias_return_thunk"
	ITSReturn Return = "its_return_thunk"
	CallDepth Return = "call_depth_return_thunk"
)

// A Selection is the outcome of cpu_select_mitigations, with a sentence for each half.
type Selection struct {
	Indirect    Indirect
	Return      Return
	WhyIndirect string
	WhyReturn   string
	OnEntry     string // "IBRS" or "IBPB", if each entry to the kernel pays for one in place of thunks
}

type selector struct {
	Selection
	cpu     CPU
	config  *kconfig.Config
	line    cmdline.Line
	release release.Version
	tree    release.Tree

	allOff     bool   // mitigations= turns off all that is modelled here
	offBy      string // the words that did so
	guestOnly  bool   // mitigations= opts out of attacks on the kernel from user space, but not from guests
	unusedIBRS bool   // the CPU has automatic IBRS, and the kernel does not know of it
	retbleed   string // retbleed='s command
	spectreOn  bool   // spectre_v2_enabled is not NONE
	eibrs      bool
	ibpb       bool // retbleed chose IBPB on entry
}

// Select goes through spectre_v2, retbleed, SRSO and ITS. A later return thunk replaces an earlier one.
func Select(cpu CPU, config *kconfig.Config, v release.Version, line cmdline.Line) Selection {
	cpu = cpu.asReported()
	s := &selector{cpu: cpu, config: config, line: line, release: v, tree: config.Tree(v)}
	reportsEIBRS := strings.HasPrefix(cpu.Report.Spectre, "eibrs") || cpu.Report.EIBRS == Yes
	if !cpu.Intel && !reportsEIBRS && !s.tree.Has(release.AutoIBRS) {
		s.cpu.EIBRS, s.unusedIBRS = false, cpu.EIBRS
	}
	s.parseMitigations()
	if s.allOff && v < release.AttackVectors {
		why := "mitigations=off overrides every other parameter."
		return Selection{Indirect: Plain, Return: Ret, WhyIndirect: why, WhyReturn: why}
	}
	s.setReturn(Ret, "No return mitigation applies to this CPU.")
	s.parseRetbleed()
	s.selectSpectre()
	s.selectRetbleed()
	s.selectSRSO()
	s.selectITS()
	if !s.built("RETHUNK") {
		s.setReturn(Ret, "The kernel is built without return thunks.")
	}
	if s.allOff {
		s.noThunk(s.offBy + " turns off whatever no other parameter asks for.")
	}
	if s.guestOnly {
		s.WhyIndirect += " no_user_kernel alone changes nothing here, if KVM is built, as is assumed."
	}
	return s.Selection
}

func (s *selector) built(name string) bool { return s.config.On("MITIGATION_" + name) }

func (s *selector) setReturn(r Return, why string) { s.Return, s.WhyReturn = r, why }

// noThunk explains a plain return, unless an earlier stage chose a thunk.
func (s *selector) noThunk(why string) {
	if s.Return == Ret {
		s.WhyReturn = why
	}
}

// asReported replaces a command that leaves the choice to the kernel by the choice that the kernel reports.
func (s *selector) asReported(command, from string) (string, string) {
	reported := s.cpu.Report.Spectre
	if reported == Unaffected {
		reported = "off"
	}
	isDefault := command == "auto" || from == fromConfig
	isLeftToKernel := isDefault && !s.allOff || command == "on" && reported != "off"
	if !isLeftToKernel || reportedOr(reported, "") == "" {
		return command, from
	}
	return reported, fromReport
}

// These stand where a parameter would, in a sentence on what was chosen.
const (
	fromReport = "What this machine's kernel reports"
	fromConfig = "CONFIG_MITIGATION_SPECTRE_V2=n"
)

// chosenBy names what chose a command that is not the kernel's default.
func (s *selector) chosenBy(parameter, command string) string {
	if s.option(parameter, "", command) == "" && !s.allOff {
		return fromReport
	}
	return parameter + "=" + command
}

func (s *selector) selectSpectre() {
	command, from := s.asReported(s.spectreCommand())
	lfence := strings.HasSuffix(command, "lfence") || command == "retpoline,amd"
	thunks := lfence || strings.Contains(command, "retpoline")
	var unmet string
	s.eibrs = strings.HasPrefix(command, "eibrs")
	switch {
	case thunks && !s.built("RETPOLINE"):
		unmet = "retpolines are not built"
	case s.eibrs && s.unusedIBRS:
		unmet = "this kernel does not know automatic IBRS"
	case s.eibrs && !s.cpu.EIBRS:
		unmet = "this CPU has no enhanced IBRS"
	case command == "ibrs" && !(s.cpu.Intel && s.built("IBRS_ENTRY")):
		unmet = "that needs an Intel CPU and CONFIG_MITIGATION_IBRS_ENTRY"
	}
	if unmet != "" {
		s.WhyIndirect, command = from+" is ignored: "+unmet+". ", "auto"
	}
	if command == "auto" && s.allOff {
		command, from, s.eibrs = "off", s.offBy, false
	}
	s.spectreOn = command != "off"
	mode, why := Plain, from+" leaves indirect calls plain."
	switch {
	case command == "auto" || command == "on":
		mode, why = s.spectreAuto(command == "auto" || s.release < release.BugsRework)
	case lfence:
		mode, why = Lfence, from+" puts an lfence before each indirect call."
	case thunks && from == fromReport:
		mode, why = Retpoline, "This machine's kernel reports retpolines."
	case thunks:
		mode, why = Retpoline, from+" asks for retpolines."
	case command == "ibrs":
		s.OnEntry = "IBRS"
	}
	s.Indirect, s.WhyIndirect = mode, s.WhyIndirect+why
}

func (s *selector) spectreAuto(mayUseIBRS bool) (Indirect, string) {
	s.eibrs = s.cpu.EIBRS
	needsIBRS := s.cpu.Intel && s.cpu.Retbleed && s.retbleed != "off" && s.retbleed != "stuff"
	switch {
	case s.eibrs && s.cpu.Intel:
		return Plain, "This CPU has enhanced IBRS, so it needs no retpolines."
	case s.eibrs:
		return Plain, "This CPU has automatic IBRS, so it needs no retpolines."
	case mayUseIBRS && needsIBRS && s.built("IBRS_ENTRY"):
		s.OnEntry = "IBRS"
		return Plain, "Retbleed defeats retpolines on this CPU, so the kernel sets IBRS on entry instead."
	case s.built("RETPOLINE") && s.unusedIBRS:
		return Retpoline, "This kernel does not know this CPU's automatic IBRS, so the default is retpolines."
	case s.built("RETPOLINE"):
		return Retpoline, "This CPU has no enhanced IBRS, so the default is retpolines."
	}
	s.spectreOn = false
	return Plain, "The kernel is built without retpolines."
}

// generic reports whether the mode is plain retpoline, which call depth tracking needs.
func (s *selector) generic() bool { return s.Indirect == Retpoline && !s.eibrs }

func (s *selector) selectRetbleed() {
	if !s.cpu.Retbleed {
		return
	}
	const leftToIBRS = "On Intel CPUs Retbleed is left to IBRS, with no thunk."
	mayStuff := s.built("CALL_DEPTH_TRACKING") && s.generic()
	onlyIBPB := !s.cpu.Intel && !s.built("UNRET_ENTRY")
	switch {
	case s.retbleed == "off":
		s.noThunk("The Retbleed mitigation is switched off.")
	case s.retbleed == "stuff" && mayStuff:
		s.setReturn(CallDepth,
			"retbleed=stuff counts calls and returns, to refill the return predictor before it empties.")
	case s.cpu.Intel && s.release >= release.BugsRework:
		s.noThunk(leftToIBRS)
	case (s.retbleed == "ibpb" || onlyIBPB) && s.built("IBPB_ENTRY"):
		s.ibpb = true
		s.OnEntry = "IBPB"
		s.noThunk("Retbleed is met by an IBPB on kernel entry, which needs no thunk.")
	case s.built("UNRET_ENTRY") && (s.retbleed == "unret" || !s.cpu.Intel):
		s.setReturn(Retbleed, "Against Retbleed, every return goes through one ret that the kernel untrains on entry.")
	case s.cpu.Intel:
		s.noThunk(leftToIBRS)
	}
}

func (s *selector) selectSRSO() {
	if !s.cpu.SRSO || s.ibpb {
		return
	}
	if s.cpu.Family < 0x19 && s.option("nosmt", "", "force") == "force" {
		s.WhyReturn += " nosmt=force makes SMT impossible, so this CPU needs nothing against SRSO."
		return
	}
	why := "This CPU has SRSO, so safe RET makes every return mispredict, on purpose."
	if s.cpu.Report.SRSO == "safe-ret" {
		why = "This machine's kernel reports safe RET, which makes every return mispredict, on purpose."
	}
	fallback := s.unlessOff(reportedOr(s.cpu.Report.SRSO, "safe-ret"))
	command := s.option("spec_rstack_overflow", fallback, "off", "microcode", "safe-ret", "ibpb", "ibpb-vmexit")
	switch {
	case command == "ibpb" && s.built("IBPB_ENTRY"):
		s.OnEntry = "IBPB"
		s.setReturn(Ret, "spec_rstack_overflow=ibpb uses a barrier on kernel entry and cancels return thunks.")
	case command != "safe-ret":
		s.noThunk(s.chosenBy("spec_rstack_overflow", command) + " leaves returns plain.")
	case s.cpu.SRSOGuestsOnly:
		s.noThunk("SRSO cannot cross from user space to the kernel on this CPU, so returns stay plain.")
	case !s.built("SRSO"):
		s.noThunk("The kernel is built without the SRSO mitigation.")
	case s.cpu.Family == 0x19:
		s.setReturn(SRSOAlias, why)
	default:
		s.setReturn(SRSO, why)
	}
}

func (s *selector) selectITS() {
	const name = "indirect_target_selection"
	if !s.cpu.ITS && s.option(name, "", "force") == "" || s.Return == CallDepth {
		return
	}
	command := s.option(name, s.unlessOff(reportedOr(s.cpu.Report.ITS, "on")), "off", "on", "force", "vmexit", "stuff")
	switch {
	case !s.built("ITS") || !s.built("RETPOLINE") || !s.built("RETHUNK"):
		s.noThunk("The kernel is built without the ITS mitigation.")
	case command == "off", command == "vmexit" && s.cpu.ITSNativeOnly:
		s.noThunk(s.chosenBy(name, command) + " leaves returns plain.")
	case !s.spectreOn || s.Indirect == Lfence:
		s.noThunk("The ITS mitigation is off when spectre_v2 is off or uses lfence.")
	case command == "stuff" && s.Indirect == Retpoline && s.built("CALL_DEPTH_TRACKING"):
		s.setReturn(CallDepth, name+"=stuff counts calls and returns, to refill the return predictor.")
	default:
		s.setReturn(ITSReturn,
			"Against ITS, a return in the lower half of a cache line jumps to a ret in an upper half.")
		if s.Indirect == Plain {
			s.Indirect = ITS
			s.WhyIndirect += " Against ITS, a call that ends in the lower half of a cache line goes through a thunk."
		}
	}
}

// String names the selection in a few words.
func (s Selection) String() string {
	indirect := map[Indirect]string{Plain: "plain calls", Retpoline: "retpolines", Lfence: "lfence", ITS: "ITS thunks"}
	returns := map[Return]string{
		Ret: "plain returns", Retbleed: "retbleed thunk", SRSO: "safe RET", SRSOAlias: "safe RET",
		ITSReturn: "ITS returns", CallDepth: "call depth tracking",
	}
	words := indirect[s.Indirect] + ", " + returns[s.Return]
	if s.OnEntry != "" {
		words += ", " + s.OnEntry + " on entry"
	}
	return words
}
