// Package paste finds the facts about a kernel in whatever text people have
// to hand: configs, command lines, boot-loader settings, logs and terminal
// transcripts, mixed and in any order.
//
// It undoes what terminals, mail and Markdown do to text. It repairs nothing
// that the kernel, Kconfig or the shell would act on.
//
// No set of readers knows every format, so the readers are audited. A separate
// scan finds each mention of a parameter, symbol or list that could change the
// answer, and each one that no reader claims becomes a [Doubt].
package paste

import (
	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A Paste is a set of sources, with what the user stated outright.
type Paste struct {
	Sources []Source
	Build   *Config // pasted fragments amend it
	Cmdline *Line

	scans map[variant]*reader
}

// A Source is one file or text box, already decoded.
type Source struct{ Name, Text string }

// Facts are one reading of a paste. The first four are nil where it is silent.
type Facts struct {
	Build    *Config
	Intended *Line // what the next boot is meant to get
	Running  *Line // what this boot got
	Observed *List // what this boot started

	Uname           string            // the running release, as uname -r prints it
	Arch            string            // as uname -m prints it
	Since           release.Version   // the oldest release that logs in this dialect
	Vulnerabilities map[string]string // by file name under /sys/devices/system/cpu/vulnerabilities
	Absent          []string          // modules that a program reports not to be in use
	Misplaced       string            // parameters that are written where the kernel will not get them

	// Unsettled says that something which could change the answer cannot even be guessed at.
	Unsettled bool

	Files   []File
	Remarks []finding.Finding
	Choices []Choice
	Spans   []Span // at most maxSpans
	Omitted int    // lines past the last span
}

// A Config is a build configuration and where it came from.
type Config struct {
	*kconfig.Config
	Origin string
	Preset string // the preset that it is, or amends
	Final  bool   // no pasted config amends it, or is its rival
}

// A Line is a kernel command line and where it came from.
type Line struct {
	Text, Origin string
	Uncertain    bool // a part that matters could not be evaluated
	Adds         bool // Text adds to a line that was not given
	InFile       bool // it is written in the boot loader's settings, and not merely proposed

	removes []string // parameters taken from the line that it adds to, as name or name=value
	kernel  string   // the release that a boot entry starts
	input   string   // the source that it is in
}

// A List is the modules seen to have started, in order, as securityfs names them.
type List struct {
	Names   []string
	Origin  string
	Partial bool // others may have started silently
}

// A Choice is a point on which the paste can be read in several ways.
type Choice struct {
	Why        string
	Readings   []Reading
	Taken      int
	OfMachines bool   // the rivals may each be true, of a machine of its own
	Doubt      *Doubt // the text that was not understood, if that is the point; otherwise facts are rivals
}

// A Reading is one way. Its ID selects it in [Paste.Facts].
type Reading struct{ ID, Label string }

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
	Unclear    Kind = "unclear" // it mentions something that matters, and no reader understood it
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
