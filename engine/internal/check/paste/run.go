package paste

import (
	"cmp"
	"slices"
)

// A run is some lines of a section, and what was made of them.
type run struct {
	*found
	lines   []line
	isNamed bool // the section's name said what it is
}

// runsOf offers a section to the readers that its names call for, and what they leave to those that go by form.
// It stops once it has found more than so many statements.
func runsOf(sec section, most int) []run {
	switch {
	case sec.isFile && isGRUBSettings(sec.paths[0]):
		f := readGRUBFile(sec.lines, sec.paths[0])
		return []run{{f, sec.lines[:f.taken], true}}
	case sec.isFile:
		return []run{{wholeRunningLine(sec.lines), sec.lines, true}}
	}

	var runs []run
	if sec.command.text != "" {
		f := readMentions(line{text: withoutPatterns(sec.command.text), number: sec.command.number})
		runs = append(runs, run{cmp.Or(f, &found{kind: Command}), []line{sec.command}, false})
	}
	names := namesOf(sec)
	for rest := rejoin(sec.lines); len(rest) > 0 && most >= 0; {
		f := names.read(rest)
		isNamed := f != nil
		if !isNamed {
			f = readByForm(rest)
		}
		if f.isStatement() {
			most--
		}
		runs = appendRun(runs, run{f, rest[:f.taken], isNamed})
		rest = rest[f.taken:]
		if f.err != nil {
			break
		}
	}
	return runs
}

// names are the known files of a section that have yet to be read, in the order in which they were printed.
type names struct {
	paths []string
	files []knownFile
}

func namesOf(sec section) *names {
	n := &names{}
	for _, path := range sec.paths {
		file := knownFileAt(path)
		if file.read != nil {
			n.paths, n.files = append(n.paths, path), append(n.files, file)
		}
	}
	return n
}

// read offers lines to each file's reader in turn. A file has had its turn then, unless it is the last and resumes.
func (n *names) read(lines []line) *found {
	if lines[0].text == "" || isFence(lines[0].text) {
		return nil
	}
	for len(n.files) > 0 {
		file, path := n.files[0], n.paths[0]
		if file.resumes && len(n.files) == 1 {
			return file.read(lines, path)
		}
		n.files, n.paths = n.files[1:], n.paths[1:]
		f := file.read(lines, path)
		if f != nil {
			return f
		}
	}
	return nil
}

func readByForm(lines []line) *found {
	text := lines[0].text
	switch {
	case text == "":
		return blank
	case consistsOf(text, isWord) && moduleNamed(text) == "" && !slices.Contains(usualFlags, text):
		return ignored // no other word says anything alone
	}
	for _, read := range byForm {
		f := read(lines, "")
		if f != nil {
			return f
		}
	}
	return readForeign(lines)
}

// appendRun joins lines that say nothing to those like them, of which a large input can have a million.
func appendRun(runs []run, r run) []run {
	saysNothing := func(r run) bool { return r.remarks == nil && (r.kind == Ignored || r.kind == filler) }
	if len(runs) == 0 || !saysNothing(r) {
		return append(runs, r)
	}
	last := &runs[len(runs)-1]
	if !saysNothing(*last) || last.kind == filler && r.kind == Ignored {
		return append(runs, r)
	}
	last.lines = last.lines[:len(last.lines)+len(r.lines)]
	return runs
}

// isStatement reports whether the lines count towards limit.Statements. No one machine has very many such.
func (f *found) isStatement() bool {
	return !slices.Contains([]Kind{Build, Mitigation, Ignored, filler}, f.kind)
}
