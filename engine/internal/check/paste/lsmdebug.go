package paste

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A debugLog is what lsm.debug has printed, in any of its three dialects.
type debugLog struct {
	early, ordered, started []string
	parameters              []string // lsm= and security=, as the kernel got them; nil if it did not say
	orderedAll              bool
}

// readLSM reads what follows "LSM:" in the log. It reports false for a message that it does not know.
func (b *boot) readLSM(m string, at line) bool {
	// cut takes the first of prefixes that m has off it.
	cut := func(prefixes ...string) bool {
		i := slices.IndexFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(m, prefix) })
		if i >= 0 {
			m = trim(m[len(prefixes[i]):])
		}
		return i >= 0
	}
	d := &b.debug
	major, list, isSuperseded := strings.Cut(m, " is ignored because it is superseded by lsm=")
	switch {
	case cut("initializing lsm="):
		b.observed, _ = listAt(m, "kernel log")
		b.observed.Partial = b.observed.Partial || !slices.Contains(b.observed.Names, "capability")
		if strings.Contains(m, "integrity") {
			b.isBuilt("integrity", true)
		}
	case cut("initializing "):
		d.started = b.withModule(d.started, m)
	case cut("CONFIG_LSM=", "built-in LSM config:"):
		b.config = newPart()
		b.config.set("LSM", m[:min(len(m), limit.Cmdline)])
	case cut("legacy security=", "legacy LSM parameter:"):
		d.parameter("security", m)
	case cut("boot arg lsm=", "boot LSM parameter:"):
		d.parameter("lsm", m)
	case isSuperseded && major == "security=": // the older wording gives no values
		b.remark(finding.SecurityIgnoredInLog, at, m, nil)
	case isSuperseded:
		d.parameter("security", strings.TrimPrefix(major, "security="))
		d.parameter("lsm", list)
	case cut("available LSMs:"):
		b.available(strings.Split(m, ","))
	case cut("early started:", "enabled LSM early:"):
		d.early = b.withModule(d.early, m)
	case cut("Security Framework initializing", "all enabled LSMs", "running "):
	case strings.Contains(m, "blob"):
		d.orderedAll = true
	default:
		return b.decision(m)
	}
	return true
}

// decision reads a step of the ordering: "builtin ordered: yama (enabled)",
// or since the rework "enabling LSM builtin:yama".
func (b *boot) decision(m string) bool {
	verb, name, _ := strings.Cut(m, ":")
	name, state := firstWord(trim(name))
	d := &b.debug
	switch {
	case strings.HasPrefix(verb, "enabling LSM "), strings.Contains(verb, " order") && state == "(enabled)":
		d.ordered = b.withModule(d.ordered, name)
	case strings.HasPrefix(verb, "exclusive disabled"):
		d.ordered = slices.DeleteFunc(d.ordered, func(s string) bool { return s == name })
		b.isBuilt(name, true)
	case hasAnyPrefix(verb, "skip ", "select ", "exclusive "), containsAny(verb, " order", " disabled", " skipped"):
		b.isBuilt(name, true)
	case strings.HasSuffix(verb, " ignored"): // said of modules that no list can move, as well as of those not built
	default:
		return false
	}
	if strings.Contains(verb, " LSM ") {
		b.since = release.InitRework
	}
	return true
}

func (b *boot) withModule(names []string, text string) []string {
	name, _ := cutWhile(text, isWord)
	if name == "" || len(name) > maxName {
		return names
	}
	b.isBuilt(name, true)
	return appendNew(names, name)
}

// available reads the list of all that is built, with "(E)" after an early module.
func (b *boot) available(names []string) {
	b.since = release.InitRework
	for _, m := range knownModules {
		if m != "integrity" {
			b.isBuilt(m, slices.Contains(names, m) || slices.Contains(names, m+"(E)"))
		}
	}
	b.built["SECURITY_LOCKDOWN_LSM_EARLY"] = slices.Contains(names, "lockdown(E)")
}

// parameter records the value that the kernel says it got.
func (d *debugLog) parameter(name, value string) {
	others := slices.DeleteFunc(d.parameters, func(p string) bool { return strings.HasPrefix(p, name+"=") })
	d.parameters = append([]string{}, others...)
	if strings.Contains(value, " ") {
		value = `"` + value + `"`
	}
	if value != "*unspecified*" && value != "(null)" {
		d.parameters = append(d.parameters, name+"="+value)
	}
}

// endDebug fills in what the boot's other messages have not given.
func (b *boot) endDebug() {
	d := b.debug
	if b.running == nil && d.parameters != nil {
		b.running = &Line{Text: strings.Join(d.parameters, " "), Origin: debugOrigin}
	}
	names, hasEnded := d.started, true
	if names == nil {
		names, hasEnded = d.ordered, d.orderedAll
	}
	if b.observed == nil && len(names)+len(d.early) > 0 {
		b.observed, _ = listAt(strings.Join(slices.Concat(d.early, names), ","), debugOrigin)
		// Only the dialects that print the parameters also print the early modules.
		b.observed.Partial = !hasEnded || d.parameters == nil || !slices.Contains(names, "capability")
	}
}

// debugOrigin is that of a line which has only lsm= and security=, and so gives way to a whole one.
const debugOrigin = "lsm.debug"
