// Package paste finds the facts about a kernel in whatever text people have to hand.
//
// Certainty comes from known files. The text is split into sections by file name, prompt or grep's prefix,
// and each known kind of file has one pure reader. Any other mention of a parameter, a symbol or a list of
// modules is a candidate: the user may confirm it, and until then it settles nothing.
//
// What terminals, mail and Markdown do to text is undone. Nothing is repaired that the kernel,
// Kconfig or the shell would act on.
package paste

import (
	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/machine"
)

// A Paste is a set of sources, with what the user stated outright.
type Paste struct {
	Sources []Source
	Build   *Config // pasted fragments amend it
	Cmdline *Line

	scans map[variant]*scan
}

// A Source is one file or text box, already decoded.
type Source struct{ Name, Text string }

// Facts are one reading of a paste. The first four are nil where it is silent.
type Facts struct {
	Build    *Config
	Intended *Line // what the next boot is meant to get
	Running  *Line // what this boot got
	Observed *List // what this boot started

	Uname     string          // the running release, as uname -r prints it
	Arch      string          // as uname -m prints it
	Since     release.Version // the oldest release that logs in this dialect
	Built     map[string]bool // by symbol: what the running kernel shows of its own build
	Lockdown  string          // the mode that the running kernel shows, or Restricting
	Absent    []string        // modules that a program reports not to be in use
	Misplaced string          // parameters that are written where the kernel will not get them

	Machine         machine.Facts
	Vulnerabilities map[string]string // by file name under /sys/devices/system/cpu/vulnerabilities

	// Unsettled says that something which could change the answer cannot even be guessed at.
	Unsettled bool

	Files   []File
	Remarks []finding.Finding
	Choices []Choice
	Spans   []Span // at most maxSpans
	Omitted int    // lines past the last span
}

// Restricting is lockdown's mode where the log shows that it acts, and not how strictly.
const Restricting = "restricting"

// A Config is a build configuration and where it came from.
type Config struct {
	*kconfig.Config
	Origin string
	Preset string // the preset that it is, or amends
	Final  bool   // no pasted config amends it, or is its rival
}

// A List is the modules seen to have started, in order, as securityfs names them.
type List struct {
	Names   []string
	Origin  string
	Partial bool // others may have started silently
}

// A Kind is what a line was taken for.
type Kind string

const (
	Build      Kind = "build"
	Intended   Kind = "intended"
	Running    Kind = "running"
	Observed   Kind = "observed"
	Release    Kind = "release"
	Mitigation Kind = "mitigation"
	Symptom    Kind = "symptom"
	Command    Kind = "command" // what was typed, as opposed to its output
	Unclear    Kind = "unclear" // a candidate
	Ignored    Kind = "ignored"

	filler Kind = "filler" // blank lines, fences and comments: part of whatever surrounds them
)

// A Span is a run of lines of one kind.
type Span struct {
	Source      string
	First, Last int // lines, from 1
	Kind        Kind
	Excerpt     string // the start of an ignored or unclear run
}
