package paste

// A File is one that the input names, or a run of lines that has the form of a boot loader's settings.
type File struct {
	Kind FileKind // empty if it is not one of a boot loader's
	Path string   // as the input shows it; empty if the text was known by its form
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
