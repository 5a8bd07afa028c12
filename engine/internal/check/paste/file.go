package paste

import (
	"path"
	"strings"
)

// A File is the text of one section, or of a run of lines that has the form of a boot loader's settings.
type File struct {
	Kind FileKind // empty if it is not one of a boot loader's
	Path string   // as the input shows it; empty if the text has no name
	Text string   // without prompts, prefixes or colour
}

// A FileKind is a kind of file that lsmlab knows.
type FileKind string

// The kinds that hold a boot loader's settings.
const (
	GRUBSettings  FileKind = "GRUB's settings" // /etc/default/grub, or a drop-in
	GRUBMenu      FileKind = "grub.cfg entry"
	BootEntry     FileKind = "boot entry" // of the Boot Loader Specification, or as bootctl prints one
	Grubby        FileKind = "grubby entry"
	Extlinux      FileKind = "extlinux entry"
	KernelCmdline FileKind = "/etc/kernel/cmdline" // or a file of /etc/cmdline.d
	PiCmdline     FileKind = "cmdline.txt"
	PiConfig      FileKind = "config.txt"
	Armbian       FileKind = "armbianEnv.txt"
	Limine        FileKind = "Limine entry"
	Refind        FileKind = "rEFInd entry"
	Bootconfig    FileKind = "bootconfig"
)

// A reader takes the lines of one kind of file from the start of a section, and returns what they say.
// It returns nil if the first line is not of its kind. The path is empty unless it names that kind.
type reader func(lines []line, path string) *found

// A knownFile is what a name says of a section.
type knownFile struct {
	read       reader
	isVerbatim bool // a source of this name is the file itself, and not a transcript that was saved under it
	resumes    bool // the file has lines that its reader does not know, and goes on below them
}

// knownFileAt returns what is known of a path, or of a program that prints such a file.
func knownFileAt(name string) knownFile {
	base := path.Base(name)
	switch {
	case strings.HasSuffix(name, procCmdline):
		return knownFile{read: readRunningLine, isVerbatim: true}
	case strings.HasSuffix(name, securityfs):
		return knownFile{read: readSecurityfs}
	case isGRUBSettings(name):
		return knownFile{read: readGRUB, isVerbatim: strings.Contains(name, "default/grub")}
	case base == "grub.cfg", base == "grubenv", name == "bootctl":
		return knownFile{read: readEntries, resumes: true}
	case containsAny(name, "loader/entries", "extlinux.conf", "syslinux.cfg", "refind_linux.conf", "armbianEnv.txt"),
		base == "limine", base == "limine.conf", name == "grubby", name == "grub2-editenv":
		return knownFile{read: readEntries}
	case strings.HasSuffix(name, "etc/kernel/cmdline"), strings.Contains(name, "cmdline.d/"):
		return knownFile{read: readKernelCmdline}
	case base == "cmdline.txt":
		return knownFile{read: readPiCmdline}
	case base == "config.txt" && strings.Contains(name, "boot/"):
		return knownFile{read: readPiConfig}
	case base == "bootconfig":
		return knownFile{read: readBootconfig}
	case base == "config.gz", base == ".config", strings.HasPrefix(base, "config-"):
		return knownFile{read: readConfig, resumes: true}
	case strings.Contains(name, "vulnerabilities/"), name == "/proc/cpuinfo", name == "lscpu":
		return knownFile{read: readMachine, resumes: true}
	case name == "uname":
		return knownFile{read: readUname}
	case name == "dmesg", name == "journalctl":
		return knownFile{read: readLog, resumes: true}
	case name == "getenforce", name == "aa-enabled":
		return knownFile{read: readStatus}
	}
	return knownFile{}
}

// byForm are the readers that know their kind without a name. Results come before settings, which they may resemble.
var byForm = []reader{
	readConfig, readLog, readSecurityfs, readLockdown, readUname, readMachine, readRunningLine,
	readParameters, readGRUB, readEntries, readBootconfig, readFiller,
}
