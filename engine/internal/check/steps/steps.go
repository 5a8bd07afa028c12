// Package steps says how to change the kernel's command line on one system, how to
// see that it worked, and how to take it back.
//
// A step says in words what to change in a file. The commands are the makers' own, but for
// those that internal/stepstest runs against the real tools. docs/steps.md lists which is which.
package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

// Verify shows, after the reboot, what the kernel was given and what it started.
const Verify = "cat /proc/cmdline /sys/kernel/security/lsm; echo"

// A Step is an instruction, with what to type or write, if anything. Code may be indented, but not wrapped.
type Step struct{ Text, Code string }

// A Recipe makes one change on one system, and keeps the line's other parameters.
type Recipe struct {
	Title               string // the system's, or a closer one where the input says more
	Apply, Verify, Undo []Step
}

// A System is a way in which a machine gets its command line.
type System struct {
	Name  string // as in the JSON's recipes
	Title string

	method method            // if the line has one place
	fit    func(task) method // otherwise
	family sign              // set by a nickname that names a distribution
}

// A method is what one system needs for one task.
type method struct {
	title string         // if it is closer than the system's
	where string         // the one place that holds the line, in words
	kind  paste.FileKind // of that place, if the reader knows it

	edit
	commit string // the command that carries the edit to where the boot loader reads it
	look   string // the command that prints the line as the next boot will get it
	boot   Step   // takes the place of those two and of the reboot
	verify string // takes the place of Verify
	rescue string // what to do if the machine does not start
}

// An edit is the steps that change the settings, and those that change them back.
type edit struct{ apply, undo []Step }

// after puts a step ahead of an edit that is still to be made.
func (e edit) after(first Step) edit {
	if len(e.apply) > 0 {
		e.apply = slices.Insert(e.apply, 0, first)
	}
	return e
}

// Recipe returns the steps that make the change on a machine. It has none if there is
// nothing to change, or if a parameter would need quoting: nobody's text may become a command.
func (s System) Recipe(machine Machine, c Change) Recipe {
	t := task{c, machine}
	isEmpty := len(t.names()) == 0 && !t.Pending
	if isEmpty || slices.ContainsFunc(slices.Concat(t.Set, t.Unset), needsQuotes) {
		return Recipe{}
	}
	t.family = cmp.Or(s.family, t.family)
	m := s.method
	if s.fit != nil {
		m = s.fit(t)
	} else {
		m.edit = t.byHand(m.where, t.shown(m.kind))
	}

	const afterReboot = "After the reboot, look at the line and at the modules that started:"
	r := Recipe{
		Title:  cmp.Or(m.title, s.Title),
		Apply:  slices.Concat(m.apply, []Step{m.bootStep()}),
		Verify: []Step{{afterReboot, cmp.Or(m.verify, Verify)}},
		Undo:   slices.Concat(m.undo, []Step{m.bootAgainStep()}),
	}
	if m.rescue != "" {
		r.Undo = append(r.Undo, Step{Text: "If it does not start, " + m.rescue + "."})
	}
	return r
}

// bootStep gets from edited settings to a running machine, with a look at the line on the way.
func (m method) bootStep() Step {
	switch {
	case m.boot.Text != "":
		return m.boot
	case m.commit != "":
		return Step{"Apply it and look at the new line. If that is right, reboot:", lines(m.commit, m.look)}
	}
	return Step{"Look at the new line. If that is right, reboot:", m.look}
}

func (m method) bootAgainStep() Step {
	switch {
	case m.boot.Text != "":
		return Step{Text: "Apply that in the same way as the change."}
	case m.commit != "":
		return Step{"Apply it, and reboot:", m.commit}
	}
	return Step{Text: "Reboot."}
}

// lines joins the pieces of code that are not empty.
func lines(code ...string) string {
	return strings.Join(slices.DeleteFunc(code, func(line string) bool { return line == "" }), "\n")
}

// each writes every item between a prefix and a suffix.
func each(prefix string, items []string, suffix string) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString(prefix + item + suffix)
	}
	return b.String()
}
