package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// A boot is what one boot has logged so far.
type boot struct {
	found
	said    []string // the messages that a boot logs only once
	banners []string // modules that announced themselves
	debug   debugLog
}

var (
	// stages are messages that every boot logs, in this order.
	stages = []string{"Linux version ", "Command line:", "Kernel command line:", "LSM: initializing lsm="}
	// onceABoot are the messages of which a second shows another boot.
	onceABoot = append([]string{"LSM: boot arg lsm=", "LSM: boot LSM parameter:", "LSM: legacy "}, stages...)
)

// banners are what modules print as they start.
var banners = map[string]string{
	"landlock: Up and running": "landlock", "Yama: becoming mindful": "yama", "Yama: disabled by default": "yama",
	"LoadPin: ready to pin": "loadpin", "AppArmor: AppArmor initialized": "apparmor",
	"SELinux:  Initializing": "selinux", "SELinux: Initializing": "selinux", "Smack:  Initializing": "smack",
	"TOMOYO Linux initialized": "tomoyo", "LSM support for eBPF active": "bpf",
}

// readLog reads an unbroken run of one machine's log. Of several boots in it, the last is the running one.
func readLog(lines []line, _ string) *found {
	_, _, isRecord := cutRecord(lines[0].text)
	if !isRecord {
		return nil
	}
	b, host, taken := &boot{}, "", 0
	for i, l := range lines {
		if l.text == "" && i > 0 {
			continue
		}
		from, message, isRecord := cutRecord(l.text)
		if !isRecord || from != host && from != "" && host != "" {
			break
		}
		host = cmp.Or(from, host)
		if b.isOver(message) {
			if isReversed(lines[:i+1]) {
				break
			}
			b = &boot{}
			b.remark(finding.EarlierBoots, l, "", nil)
		}
		if !b.read(message, l) {
			break
		}
		taken = i + 1
	}
	if taken == 0 {
		return nil
	}
	return b.end(taken)
}

// isReversed reports whether a log has its newest record first, as the order within its first boot shows.
func isReversed(lines []line) bool {
	const sample = 2000
	stage := -1
	for _, l := range lines[:min(len(lines)-1, sample)] {
		at := slices.IndexFunc(stages, func(message string) bool { return strings.Contains(l.text, message) })
		if at >= 0 && stage >= 0 {
			return at < stage
		}
		stage = max(stage, at)
	}
	return false
}

// cutRecord splits a line that a logger has stamped. The message is empty if it is not the kernel's.
func cutRecord(text string) (host, message string, isRecord bool) {
	bare := strings.TrimPrefix(text, "kernel: ")
	isAudits := strings.HasPrefix(text, "type=") && strings.Contains(text, "audit(")
	switch {
	case isBareMessage(bare):
		return "", bare, true
	case isAudits, hasAnyPrefix(text, "-- Boot", "-- Reboot"):
		return "", "", true
	}

	head, _, _ := strings.Cut(text, "=")
	stamp, _, isKernels := strings.Cut(head, " kernel: ")
	before, after, hasBracket := strings.Cut(head, "]")
	_, bracketed, _ := strings.Cut(before, "[")
	isUptime := hasBracket && strings.Contains(bracketed, ".") && strings.Trim(bracketed, " +0123456789.") == ""
	isDmesgs := hasAnyPrefix(before, "[", "<", "kern") || strings.Contains(before, " kern:")
	switch {
	case isKernels && (hasTime(stamp) || isUptime):
		host, message = stamp[strings.LastIndexByte(stamp, ' ')+1:], text[len(stamp)+len(" kernel: "):]
	case hasBracket && isDmesgs && (isUptime || hasTime(bracketed)):
		message = strings.TrimPrefix(text[len(before)+1:], ":")
	default:
		isOtherPrograms := strings.HasPrefix(after, ": ") && hasTime(before)
		return "", "", isOtherPrograms
	}
	if strings.HasPrefix(message, "[") { // a second stamp: the uptime, or the caller's thread
		_, message, _ = strings.Cut(message, "]")
	}
	return host, trim(message), true
}

func hasTime(text string) bool {
	_, after, _ := strings.Cut(text, ":")
	return len(after) > 2 && isDigit(after[0]) && isDigit(after[1]) && after[2] == ':'
}

// isBareMessage knows the kernel's messages that dmesg -t prints without a stamp.
func isBareMessage(text string) bool {
	_, isBanner := banners[strings.TrimSuffix(text, ".")]
	starts := []string{"LSM: ", "Kernel command line:", "Command line: BOOT_IMAGE=", "Linux version "}
	return isBanner || hasAnyPrefix(text, starts...)
}

// isOver reports whether a message begins another boot.
func (b *boot) isOver(message string) bool {
	at := slices.IndexFunc(onceABoot, func(start string) bool { return strings.HasPrefix(message, start) })
	continuesLine := b.running != nil && strings.HasSuffix(b.running.Text, ` \`)
	if at < 0 || continuesLine {
		return false
	}
	isRepeat := slices.Contains(b.said, onceABoot[at])
	b.said = append(b.said, onceABoot[at])
	return isRepeat
}

// read takes one message. It reports false for one that it does not know, and that mentions something.
func (b *boot) read(message string, at line) bool {
	label, rest, _ := strings.Cut(message, ":")
	rest = trim(rest)
	switch {
	case strings.HasPrefix(message, "Linux version "):
		b.uname = versionAfter(message, "Linux version ")
		return true
	case label == "Command line" || label == "Kernel command line":
		b.readLine(rest, at)
		return true
	case label == "LSM" && b.readLSM(rest, at):
		return true
	case label == "ima" || label == "evm":
		b.isBuilt(label, true)
		return true
	case containsAny(at.text, "audit(", "Unknown kernel command line parameters"): // their fields set nothing
		return true
	case !isOnSubject(at.text):
		return true
	}
	for banner, module := range banners {
		if strings.HasPrefix(message, banner) {
			b.banners = appendNew(b.banners, module)
			return true
		}
	}
	b.readSymptom(at)
	return readMentions(at) == nil
}

// readLine reads the command line. The kernel breaks a long one with " \", and repeats the label.
func (b *boot) readLine(text string, at line) {
	if b.running != nil && strings.HasSuffix(b.running.Text, ` \`) && len(b.running.Text) <= limit.Cmdline {
		text = strings.TrimSuffix(b.running.Text, `\`) + text
	}
	b.running = &Line{Text: text, Origin: "kernel log"}
	b.noticeDamage(b.running, []line{at})
}

func (f *found) isBuilt(module string, built bool) {
	if f.built == nil {
		f.built = map[string]bool{}
	}
	if Symbol(module) != "" {
		f.built[Symbol(module)] = built
	}
}

// end turns what the boot logged into facts.
func (b *boot) end(taken int) *found {
	b.endDebug()
	if b.observed == nil && b.banners != nil {
		b.observed = &List{Names: b.banners, Origin: "start-up messages", Partial: true}
	}
	b.taken = taken
	switch {
	case b.observed != nil:
		b.kind = Observed
	case b.running != nil:
		b.kind = Running
	case b.config != nil || b.built != nil && b.remarks == nil:
		b.kind = Build
	case b.uname != "":
		b.kind = Release
	case b.remarks != nil:
		b.kind = Symptom
	default:
		b.kind = Ignored
	}
	return &b.found
}
