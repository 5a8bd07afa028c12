package mitigation

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// parseMitigations reads mitigations=. With attack vectors, each occurrence can only turn more of them off.
func (s *selector) parseMitigations() {
	s.offBy = "mitigations=off"
	if s.release < release.AttackVectors {
		s.allOff = s.option("mitigations", "auto", "off", "auto", "auto,nosmt") == "off"
		return
	}
	var optedOut []string
	for _, p := range s.line.All("mitigations") {
		s.allOff = s.allOff || strings.HasPrefix(p.Value, "off")
		optedOut = append(optedOut, vectors(p.Value)...)
	}
	noUser := slices.Contains(optedOut, "no_user_kernel")
	noGuest := slices.Contains(optedOut, "no_guest_host")
	if !s.allOff && noUser && noGuest {
		s.allOff, s.offBy = true, "mitigations= with no_user_kernel and no_guest_host"
	}
	s.guestOnly = noUser && !s.allOff
}

// AllOff reports whether a line turns off all that is modelled here, on a kernel that knows attack vectors.
func AllOff(line cmdline.Line) bool {
	s := &selector{line: line, release: release.AttackVectors}
	s.parseMitigations()
	return s.allOff
}

var vectorNames = []string{"no_user_kernel", "no_user_user", "no_guest_host", "no_guest_guest", "no_cross_thread"}

// vectors returns the attack vectors that follow the global option, up to the first that the kernel does not know.
func vectors(value string) []string {
	for _, global := range []string{"auto,nosmt", "auto", "off"} {
		if strings.HasPrefix(value, global) {
			value = value[len(global):]
			break
		}
	}
	list, given := strings.CutPrefix(value, ",")
	if !given {
		return nil
	}
	words := strings.Split(list, ",")
	unknown := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(vectorNames, word) })
	if unknown >= 0 {
		return words[:unknown]
	}
	return words
}

// option returns the last valid value of an early parameter; the kernel ignores the rest.
func (s *selector) option(name, fallback string, valid ...string) string {
	for _, p := range s.line.All(name) {
		if slices.Contains(valid, p.Value) {
			fallback = p.Value
		}
	}
	return fallback
}

// byDefault is "auto" unless the symbol that sets the default exists and is off.
func (s *selector) byDefault(name string) string {
	if s.release >= release.SpectreDefault && !s.built(name) {
		return "off"
	}
	return "auto"
}

// unlessOff returns a default that mitigations=off cancels.
func (s *selector) unlessOff(command string) string {
	if s.allOff {
		return "off"
	}
	return command
}

func (s *selector) parseRetbleed() {
	s.retbleed = s.unlessOff(reportedOr(s.cpu.Report.Retbleed, s.byDefault("RETBLEED")))
	newer := s.tree.Has(release.RetbleedStuff)
	for _, p := range s.line.All("retbleed") {
		for word := range strings.SplitSeq(p.Value, ",") {
			switch {
			case word == "off", word == "auto", word == "unret", word == "ibpb", word == "stuff" && newer:
				s.retbleed = word
			case word == "force" && newer:
				s.cpu.Retbleed = true
			}
		}
	}
	if s.retbleed == "auto" && !s.allOff {
		s.retbleed = reportedOr(s.cpu.Report.Retbleed, "auto")
	}
	canStuff := s.built("CALL_DEPTH_TRACKING") && s.cpu.Intel
	if s.retbleed == "stuff" && !canStuff && s.release >= release.BugsRework {
		s.retbleed = "auto" // before spectre_v2 looks at it
	}
	if s.retbleed == "auto" {
		s.retbleed = s.unlessOff("auto")
	}
}

var spectreOptions = []string{
	"off", "on", "auto", "retpoline", "retpoline,generic", "retpoline,lfence", "retpoline,amd",
	"eibrs", "eibrs,lfence", "eibrs,retpoline", "ibrs",
}

// spectreCommand returns the option in force, and the words that gave it.
func (s *selector) spectreCommand() (command, from string) {
	fallback := s.byDefault("SPECTRE_V2")
	if s.release >= release.SpectreParam {
		isOff := func(p cmdline.Param) bool { return !p.ForInit && p.Is("nospectre_v2") }
		if slices.ContainsFunc(s.line.Params, isOff) {
			return "off", "nospectre_v2"
		}
		command = s.option("spectre_v2", "", spectreOptions...)
	} else {
		for _, word := range s.line.Words() {
			if word == "nospectre_v2" {
				return "off", word
			} else if value, ok := strings.CutPrefix(word, "spectre_v2="); ok {
				command = value
			}
		}
	}
	if slices.Contains(spectreOptions, command) {
		return command, "spectre_v2=" + command
	}
	if command != "" {
		s.WhyIndirect = "spectre_v2=" + spell.Quote(command) + " is no known value. "
	}
	return fallback, fromConfig
}
