package paste

import (
	"path"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/machine"
)

// readMachine reads a line of /proc/cpuinfo, of lscpu or of a vulnerabilities file, as package machine knows them.
func readMachine(lines []line, name string) *found {
	text := lines[0].text
	if !strings.Contains(text, ":") && name == "" || strings.Contains(text, "=") {
		return nil
	}
	isState := strings.Contains(name, "vulnerabilities/") &&
		hasAnyPrefix(text, "Mitigation", "Vulnerable", "Not affected")
	if isState && consistsOf(path.Base(name), isWord) {
		text = path.Base(name) + ":" + text
	}
	if !isState && !new(machine.Facts).Add(text) {
		return nil
	}
	return &found{taken: 1, kind: Mitigation, hardware: []string{text}}
}

func (s *scan) addHardware(text string) {
	s.Machine.Add(text)
	label, state, _ := strings.Cut(text, ":")
	name := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(label, "Vulnerability "), " ", "_"))
	if slices.Contains(machine.Flaws, name) {
		s.Vulnerabilities[name] = excerpt(trim(state))
	}
}

var architectures = []string{"x86_64", "aarch64", "i686", "armv7l", "ppc64le", "s390x", "riscv64", "loongarch64"}

// readUname reads what uname prints with -r, -rm or -a.
func readUname(lines []line, name string) *found {
	word, rest := firstWord(lines[0].text)
	if word == "Linux" {
		word, rest = firstWord(rest)
		if !isRelease(word) { // it was the host's name
			word, rest = firstWord(rest)
		}
		if strings.Contains(rest, "=") {
			return nil
		}
	} else if rest != "" && !slices.Contains(architectures, rest) {
		return nil
	}
	// A number is a release only if it has a release's three parts, or was asked for.
	dots := strings.Count(word, ".")
	isAddress := dots > 2 && strings.Trim(word, "0123456789.") == ""
	if !isRelease(word) || name == "" && rest == "" && (dots < 2 || isAddress) {
		return nil
	}
	f := &found{taken: 1, kind: Release, uname: word}
	for field := range strings.FieldsSeq(rest) {
		if slices.Contains(architectures, field) {
			f.arch = field
		}
	}
	return f
}

func isRelease(word string) bool {
	return word != "" && isDigit(word[0]) && versionAfter(" "+word, " ") == word
}

func isReleaseCharacter(c byte) bool { return isName(c) || c == '+' || c == '~' }

// versionAfter returns the release in a name such as config-6.8.0-50-generic.
func versionAfter(s, prefix string) string {
	const longest = 64 // the kernel's own limit
	_, s, _ = strings.Cut(s, prefix)
	s, _ = cutWhile(s, isReleaseCharacter)
	for _, suffix := range [...]string{".gz", ".txt", ".config"} {
		s = strings.TrimSuffix(s, suffix)
	}
	if s == "" || len(s) > longest || !isDigit(s[0]) {
		return ""
	}
	v, ok := release.Parse(s)
	if !ok || v/1000 > release.Newest/1000+1 {
		return ""
	}
	return s
}

// addRelease keeps the fullest name of each release. It reports false if there is no room for another.
func (s *scan) addRelease(uname string) bool {
	series := func(uname string) string {
		v, _ := release.Parse(uname)
		return v.String()
	}
	for i, other := range s.releases {
		if series(other) == series(uname) && len(uname) >= len(other) {
			s.releases[i] = uname
		}
	}
	return addRival(&s.releases, uname, series)
}
