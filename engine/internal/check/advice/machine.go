package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

const (
	earlyLockdown = "SECURITY_LOCKDOWN_LSM_EARLY"
	selinuxParam  = "SECURITY_SELINUX_BOOTPARAM"
)

// A machine is one reading of the facts, completed by assumptions into a kernel that can boot.
type machine struct {
	*paste.Facts
	Question
	names    []string          // of every module that is known
	known    *kconfig.Config   // what the facts establish, and no more
	build    *build.Build      // known, completed; nil if the kernel is too old
	releases []release.Version // one for each era that fits the facts, if they name no release
	seen     []string          // the observed list, if it is complete

	// Three boots of the build: as its system supplies it, as it runs now, and as it will next.
	usual, booted, next boot

	readings []*machine // under every reading that the user has not ruled out, this one among them
	plain    *machine   // under the known files alone, if there is a candidate
	unsure   unsure
	isGuess  bool // a part of the next line could not be read

	assumptions []string
	findings    []finding.Finding
}

// A boot is the outcome of one line.
type boot struct {
	*order.Order
	loader string       // what the boot loader passes
	line   cmdline.Line // what the kernel makes of that
}

func bootOf(b *build.Build, loader string) boot {
	line, _ := cmdline.Effective(b.Config, loader)
	return boot{order.Boot(b.Catalog, b.Release, b.Config, line), loader, line}
}

// withConfig returns a build like b, with another config.
func withConfig(b *build.Build, c *kconfig.Config) *build.Build {
	other := *b
	other.Config = c
	return &other
}

func newMachine(f *paste.Facts, q Question) (*machine, error) {
	m := &machine{Facts: f, Question: q, names: q.moduleNames(), known: (&kconfig.Config{}).Clone()}
	m.findings = slices.Clone(f.Remarks)
	m.isGuess = f.Unsettled || f.Intended != nil && f.Intended.Uncertain
	if f.Build != nil {
		m.known = f.Build.Clone()
	}
	if f.Observed != nil && !f.Observed.Partial {
		m.seen = f.Observed.Names
	}
	m.identify()
	m.infer()

	kernel := q.Kernel
	if kernel == "" && m.tooOld() {
		return m, nil
	}
	if kernel == "" && m.known.Version == "" {
		m.releases = m.plausibleReleases()
		kernel = m.releases[0].String()
		m.assume("The release is not given; %s is assumed.", kernel)
	}

	usual, running, next := m.loaderLines()
	m.inferRefused(running)
	err := m.complete(kernel, running+" "+next+" "+f.Misplaced)
	if err != nil {
		return nil, err
	}
	m.usual, m.booted, m.next = bootOf(m.build, usual), bootOf(m.build, running), bootOf(m.build, next)
	_, notes := cmdline.Effective(m.build.Config, next)
	m.assumptions = append(m.assumptions, notes...)
	return m, nil
}

func (m *machine) report(k finding.Kind, token string, with finding.With) {
	m.findings = append(m.findings, k.At(token, with))
}

func (m *machine) assume(format string, args ...any) {
	m.assumptions = append(m.assumptions, fmt.Sprintf(format, args...))
}

// loaderLines returns what the boot loader passes on an untouched system, what it passed, and what it will.
func (m *machine) loaderLines() (usual, running, next string) {
	if m.isNixOS() {
		usual = "lsm=landlock,yama,bpf"
		m.assume("NixOS passes %s unless it is told otherwise.", usual)
	}
	running, next = usual, usual
	if m.Running != nil {
		running = m.withoutBuiltIn(m.Running.Text)
		next = running
	}
	if m.Exact != nil && m.Exact.Cmdline != "" {
		next = m.Exact.Cmdline
		if m.Running == nil {
			running = next
		}
		m.assume("A unified image has its own command line. With Secure Boot on, no other can replace it.")
	}
	switch {
	case m.Intended == nil:
	case m.Intended.Adds:
		next = m.withoutBuiltIn(m.Intended.Onto(next))
	default:
		next = m.withoutBuiltIn(m.Intended.Text)
	}
	return usual, running, next
}

// isNixOS reports whether the system is one that sets lsm= itself, so that CONFIG_LSM is not its default.
// An older NixOS does not, which its running line shows.
func (m *machine) isNixOS() bool {
	if m.Running != nil {
		return strings.Contains(m.Running.Text, "/nix/store/") && strings.Contains(m.Running.Text, "lsm=")
	}
	return m.Build != nil && strings.HasPrefix(m.Build.Preset, "nixos")
}

// withoutBuiltIn undoes CONFIG_CMDLINE, which /proc/cmdline already includes.
func (m *machine) withoutBuiltIn(line string) string {
	builtIn := m.known.Values["CMDLINE"]
	rest, hasIt := strings.CutPrefix(line+" ", builtIn+" ")
	if builtIn != "" && m.known.On("CMDLINE_BOOL") && hasIt {
		return strings.TrimSpace(rest)
	}
	return line
}

// identify takes the release and architecture from uname where the config has none.
func (m *machine) identify() {
	c := m.known
	running, _ := release.Parse(m.Uname)
	own, _ := release.Parse(c.Version)
	if own != 0 && running != 0 && own != running && m.Kernel == "" && m.Exact == nil {
		m.report(finding.ReleaseDiffers, m.Uname, finding.With{"config": own.String(), "running": running.String()})
	}
	namesVendor := release.Identify(m.Uname).Vendor != release.Mainline
	if own == running && namesVendor && c.Tree(own).Vendor == release.Mainline {
		c.Version = m.Uname
	}
	c.Version = cmp.Or(c.Version, m.Uname, m.Running.Release())
	if c.Architecture() == "" {
		c.Arch = strings.Replace(m.Arch, "aarch64", "arm64", 1)
	}
}

// tooOld explains a kernel from before CONFIG_LSM. One that has the symbol, or bpf, all the same is a backport.
func (m *machine) tooOld() bool {
	v, _ := release.Parse(m.known.Version)
	isBackport := m.listKnown() || m.known.On("BPF_LSM") || strings.Contains(m.known.Version, ".el8") && !m.known.Whole
	if v == 0 || v >= release.Oldest || isBackport {
		return false
	}
	m.report(finding.TooOld, m.known.Version, finding.With{"release": v.String(), "oldest": release.Oldest.String()})
	return true
}

// isOtherKernel reports whether the build being judged is not the one that was observed, as after an upgrade.
func (m *machine) isOtherKernel() bool {
	running, _ := release.Parse(m.Uname)
	own, _ := release.Parse(m.known.Version)
	switch {
	case m.seen == nil || m.Build == nil:
		return false
	case m.hasImagesLine():
		return true
	case m.Exact != nil && m.Uname != "":
		return m.Uname != m.known.Version
	case m.Exact != nil:
		return !m.explains(m.booted)
	}
	return running != 0 && own != 0 && running != own && m.Kernel == ""
}

// hasImagesLine reports whether a unified image's own line chooses other modules than the running one did.
func (m *machine) hasImagesLine() bool {
	isUnified := m.Exact != nil && m.Exact.Cmdline != "" && m.Intended == nil
	return isUnified && !slices.Equal(m.next.Active(), m.booted.Active())
}

func (m *machine) isModule(name string) bool { return slices.Contains(m.names, name) }

func (m *machine) isVendors(name string) bool { return !m.isModule(name) }

// labels reports whether a module is one of the major ones that answer /proc/PID/attr.
func (m *machine) labels(name string) bool { return plan.Labels(m.catalog(), name) }

// symbol returns the Kconfig symbol that builds a module, or "" if none is known.
func (m *machine) symbol(name string) string {
	if m.Exact != nil && m.Exact.Build.HasModule(name) {
		return m.Exact.Build.Catalog.Module(name).Symbol
	}
	return paste.Symbol(name)
}

// listKnown reports whether CONFIG_LSM is given.
func (m *machine) listKnown() bool {
	_, ok := m.known.Values["LSM"]
	return ok
}

// defaultKnown reports whether the facts say which list an untouched system has.
func (m *machine) defaultKnown() bool { return m.listKnown() || m.known.Whole || m.usual.FromCmdline }

// hasList reports whether the list in force at the next boot rests on facts and not on a guess.
func (m *machine) hasList() bool { return m.next.FromCmdline || m.defaultKnown() || m.seen != nil }

// certain reports whether the facts say if the module is built.
func (m *machine) certain(name string) bool { return m.known.Known(m.symbol(name)) }

// exists reports whether the release has the module, built or not.
func (m *machine) exists(name string) bool {
	return m.build.HasModule(name) || m.isInsideIntegrity(name)
}

// builds reports whether the module is in this kernel, as far as is known or assumed.
func (m *machine) builds(name string) bool {
	isBuilt := m.build.Builds(name) || m.isInsideIntegrity(name) && m.build.Config.On(m.symbol(name))
	return isBuilt && m.build.Config.On("SECURITY")
}

// unbuilt reports whether the module is known to be missing from this kernel.
func (m *machine) unbuilt(name string) bool {
	if !m.exists(name) {
		return m.isModule(name) && m.releases == nil
	}
	return (m.certain(name) || m.isKnownOff("SECURITY")) && !m.builds(name)
}

// absence says why a release has no such module.
func (m *machine) absence(name string) string {
	if name == "integrity" {
		return "integrity stopped being a module in " + release.StopAtDefault.String()
	}
	return "Linux " + m.build.Release.String() + " has no " + name + " module"
}

// assuming qualifies a claim about modules that the facts do not show to be built.
func (m *machine) assuming(names ...string) string {
	unsure := filter(names, func(name string) bool { return !m.certain(name) })
	if unsure == nil {
		return ""
	}
	return finding.Fill(" (assuming that {names} {is} built)", finding.About(unsure))
}
