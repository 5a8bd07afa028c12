package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// firstKeys are those by which an entry is known without its file's name.
var firstKeys = []string{
	"title", "index", "menuentry", "submenu", "label", "default", "timeout", "version", "linux", "linux16", "linuxefi",
	"kernel", "initrd", "options", "append", "kernelopts", "kernel_cmdline",
}

// otherKeys are those of boot loaders' files that give no parameters.
var otherKeys = []string{
	"version", "initrd", "initrdefi", "initrd16", "machine-id", "sort-key", "id", "root", "source", "type",
	"devicetree",
	"architecture", "grub_users", "grub_arg", "grub_class", "saved_entry", "boot_success", "default",
	"timeout", "prompt", "menu", "fdt", "fdtdir", "fdtoverlays", "protocol", "path", "kernel_path", "module_path",
	"comment", "insmod", "search", "echo", "set", "load_video", "recordfail", "gfxmode", "savedefault",
	"if", "else", "fi",
}

// entries gathers the entries of one boot loader's file.
type entries struct {
	found
	isNamed    bool
	at         line     // where the present entry's parameters begin
	parts      []string // of its line
	adds       bool     // they are not all of that line
	kernel     string   // the release that it starts
	kernelopts string   // the variable that older Fedora and RHEL entries expand
	keys       int      // lines that only a boot loader's file would have
}

// readEntries reads the files of systemd-boot, GRUB's menu, grubby, extlinux, Limine, rEFInd and Armbian.
func readEntries(lines []line, path string) *found {
	key, _ := cutWhile(lines[0].text, isName)
	isKey := func(known string) bool { return len(known) == len(key) && strings.EqualFold(known, key) }
	if path == "" && !slices.ContainsFunc(firstKeys, isKey) && !hasAnyPrefix(lines[0].text, "/", `"`) {
		return nil
	}
	e := &entries{isNamed: path != ""}
	for i, l := range lines[:min(len(lines), limit.Statements)] {
		if e.read(l) {
			e.taken = i + 1
		} else if i == 0 && !e.isNamed || !e.skipsComment(l) {
			break
		}
	}
	e.close()
	// One key and one parameter are as likely to be a sentence: "append lsm=bpf".
	isSlight := e.keys == 1 && len(e.intended) == 1 && !strings.Contains(e.intended[0].Text, " ") && e.file != Limine
	switch {
	case e.taken == 0 || isSlight && !e.isNamed:
		return nil
	case e.intended == nil && e.isNamed:
		e.kind = filler
	case e.intended == nil:
		e.kind = Ignored
	}
	return &e.found
}

// read takes a line of an entry.
func (e *entries) read(l line) bool {
	key, rest := cutWhile(l.text, isName)
	value := trim(rest)
	isAssigned := hasAnyPrefix(value, "=", ":")
	if isAssigned {
		value = trim(value[1:])
	}
	isSpaced := !isAssigned && hasAnyPrefix(rest, " ", "\t")
	key = strings.ToLower(key)
	e.keys++
	switch {
	case key == "options" && (isSpaced || hasRoot(value)):
		return e.add(BootEntry, value, l)
	case key == "append" && isSpaced:
		return e.replace(Extlinux, unquote(value), l)
	case key == "args" && strings.HasPrefix(rest, `="`) && (e.isNamed || e.kernel != ""):
		return e.replace(Grubby, unquote(value), l)
	case key == "kernelopts" && isAssigned:
		e.kernelopts = unquote(value)
		return e.replace(Grubby, e.kernelopts, l)
	case key == "extraargs" && isAssigned && e.isNamed:
		e.adds = true
		return e.replace(Armbian, value, l)
	case key == "cmdline" && isAssigned && (e.isNamed || e.keys > 1 && hasRoot(value)):
		return e.replace(Limine, value, l)
	case key == "kernel_cmdline" && strings.HasPrefix(rest, "["):
		return e.readLimine(rest, l)
	case slices.Contains([]string{"linux", "linux16", "linuxefi", "kernel"}, key):
		return e.readImage(unquote(value), l)
	case strings.HasPrefix(l.text, `"`):
		_, parameters, _ := strings.Cut(l.text[1:], `"`)
		isRefinds := strings.HasPrefix(trim(parameters), `"`) && hasRoot(unquote(trim(parameters)))
		e.close()
		return isRefinds && e.replace(Refind, unquote(trim(parameters)), l)
	}

	opensEntry := slices.Contains([]string{"title", "index", "menuentry", "submenu", "label"}, key)
	opensEntry = opensEntry || l.text == "}" || strings.HasPrefix(l.text, "/") && !strings.Contains(l.text, "=")
	isOtherSetting := slices.Contains(otherKeys, key) || e.isNamed && isAssigned && key != "" && rest[0] == '='
	isOtherSetting = isOtherSetting && !hasAnyPrefix(l.text, "GRUB_", "CONFIG_", "BOOT_IMAGE=")
	if !opensEntry && !isOtherSetting || readMentions(l) != nil {
		e.keys--
		return false
	}
	if opensEntry {
		e.close()
	}
	return true
}

// readImage reads "linux /vmlinuz-6.12.9", which has parameters in grub.cfg and none elsewhere.
func (e *entries) readImage(value string, l line) bool {
	image, parameters := firstWord(value)
	if !hasAnyPrefix(image, "/", "(", "vmlinu", "../") || strings.Contains(image, "=") {
		return false
	}
	if parameters != "" {
		e.close()
	}
	e.kernel = cmp.Or(versionAfter(image, "vmlinuz-"), "?")
	return parameters == "" || e.replace(GRUBMenu, parameters, l)
}

// readLimine reads what follows KERNEL_CMDLINE in /etc/default/limine: [default]="…", or += to extend it.
func (e *entries) readLimine(rest string, l line) bool {
	kernel, value, _ := strings.Cut(rest, "=")
	kernel, extends := strings.CutSuffix(kernel, "+")
	if kernel != "[default]" || !extends {
		e.close()
	}
	e.adds = e.adds || extends && e.parts == nil && !hasRoot(unquote(value))
	return e.add(Limine, unquote(value), l)
}

func (e *entries) replace(file FileKind, parameters string, l line) bool {
	if e.parts != nil {
		e.close()
	}
	return e.add(file, parameters, l)
}

// add takes parameters for the present entry. Without the file's name its key is not enough, since other
// syntaxes have the same words.
func (e *entries) add(file FileKind, parameters string, l line) bool {
	isKernels := isParameters(parameters) || strings.HasPrefix(parameters, "$kernelopts")
	if !e.isNamed && !isKernels && !(hasRoot(parameters) && looksLikeCmdline(parameters)) {
		return false
	}
	if e.parts == nil {
		e.at = l
	}
	if e.kernelopts != "" {
		parameters = strings.Replace(parameters, "$kernelopts", e.kernelopts, 1)
	}
	e.file, e.parts = file, append(e.parts, parameters)
	return true
}

// close ends an entry. One for recovery is not the one that boots, unless it is all there is.
func (e *entries) close() {
	text := strings.Join(e.parts, " ")
	isRecovery := containsAny(text+" ", " single ", " recovery ") && e.intended != nil
	if e.parts != nil && !isRecovery {
		e.intend(Line{Text: text, Origin: string(e.file), Adds: e.adds, kernel: e.kernel}, e.at)
	}
	if e.parts != nil {
		e.parts, e.kernel, e.adds = nil, "", false
	}
}
