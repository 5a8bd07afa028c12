package paste

import "strings"

// A variant settles the ambiguities that change how single lines are read.
type variant struct {
	before   bool // take a diff's old side
	straight bool // take curly quotes around a value for straight ones
}

// An unwrapper strips what mail, Markdown and diff put around a line.
type unwrapper struct {
	variant
	inHunk   bool // every line has a diff's sign
	inAngles bool // the diff marks its sides with < and >

	sawDiff, sawCurly bool
}

var markdownEscapes = strings.NewReplacer(`\_`, "_", `\#`, "#", "&quot;", `"`)

// unwrap returns a line's own text. It is empty for the side of a diff that is not being read.
func (u *unwrapper) unwrap(raw string) string {
	text := trim(raw)
	if u.inAngles && u.before && strings.HasPrefix(text, "> ") {
		return ""
	}
	for strings.HasPrefix(text, ">") {
		text = trim(text[1:])
	}
	if containsAny(text, `\_`, `\# `, "&quot;") {
		text = markdownEscapes.Replace(text)
	}
	return u.stripSign(text)
}

func (u *unwrapper) stripSign(text string) string {
	switch {
	case text == "" || strings.IndexByte("@-+<di", text[0]) < 0:
		return text
	case hasAnyPrefix(text, "@@ -", "--- a/", "+++ b/", "diff --git "):
		u.inHunk = text[0] == '@'
		return ""
	}
	sign, rest := text[0], text[1:]
	isAngle := strings.HasPrefix(text, "< ") && startsSetting(trim(rest))
	isSign := (sign == '-' || sign == '+') && (u.inHunk || startsSetting(rest))
	if !isAngle && !isSign {
		return text
	}
	u.sawDiff = true
	u.inAngles = u.inAngles || isAngle
	if (sign == '+') == u.before {
		return ""
	}
	return trim(rest)
}

func startsSetting(s string) bool {
	return hasAnyPrefix(s, "CONFIG_", "# CONFIG_", "# Linux/", "GRUB_", "options ", "lsm=", "BOOT_IMAGE=")
}

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'")

// straighten deals with a setting whose value opens with a curly quote, as the variant says.
func (u *unwrapper) straighten(text string) string {
	name, value, _ := strings.Cut(text, "=")
	if !hasAnyPrefix(name, "CONFIG_", "GRUB_") || !hasAnyPrefix(value, "“", "”", "„", "‘", "’") {
		return text
	}
	u.sawCurly = true
	if u.straight {
		return straightQuotes.Replace(text)
	}
	return text
}

// cutLocation splits off the file's name and the line's number that grep and cat -n add.
func cutLocation(text string) (file, rest string) {
	file, rest = cutFile(strings.TrimPrefix(text, "(standard input):"))
	number, after := cutWhile(rest, isDigit)
	if number == "" || after == "" || strings.IndexByte(":-\t ", after[0]) < 0 {
		return file, trim(rest)
	}
	if after[0] == '\t' || file != "" && after[0] == ':' || startsSetting(trim(after[1:])) {
		return file, trim(after[1:])
	}
	return file, trim(rest)
}

// cutFile splits "FILE:text", and the "FILE-N-text" of grep's context lines in a config.
func cutFile(text string) (file, rest string) {
	word, after := cutWhile(text, func(c byte) bool { return isName(c) || strings.IndexByte("/+~@", c) >= 0 })
	isPath := containsAny(word, "/", "config", ".conf", ".cfg")
	switch {
	case !isPath:
		return "", text
	case strings.HasPrefix(after, ":") && !hasAnyPrefix(after, ":~", "://") && !strings.Contains(word, "@"):
		return word, after[1:]
	}
	end := strings.Index(word, "-CONFIG_")
	if end < 0 && strings.HasPrefix(text[len(word)-1:], "-#") {
		end = len(word) - 1
	}
	if end < 0 {
		return "", text
	}
	file = text[:end]
	withoutNumber, isNumbered := strings.CutSuffix(strings.TrimRight(file, "0123456789"), "-")
	if isNumbered {
		file = withoutNumber
	}
	return file, text[end+1:]
}
