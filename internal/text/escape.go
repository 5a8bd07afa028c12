package text

import "strings"

// inline escapes whatever could start markup inside a line.
var inline = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "\n", " ",
)

// escape keeps text from being read as Markdown. No backslash stops GitHub from linking
// a URL, an address, a user or an issue, so such a word goes in a code span.
func escape(s string) string {
	words := strings.Split(strings.ReplaceAll(Safe(s), "\n", " "), " ")
	for i, word := range words {
		words[i] = inline.Replace(word)
		if isLinked(word) {
			words[i] = codeSpan(word)
		}
	}
	return strings.Join(words, " ")
}

func isLinked(word string) bool {
	lower := strings.ToLower(word)
	hasEmoji := strings.Count(word, ":") > 1
	return strings.ContainsAny(word, "@#") || hasEmoji ||
		strings.Contains(word, "://") || strings.Contains(lower, "www.") || strings.Contains(lower, "gh-")
}

// fence returns more backticks than s has in a row.
func fence(s string, least int) string {
	longest, run := 0, 0
	for _, c := range s {
		run++
		if c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(least, longest+1))
}

func codeSpan(s string) string {
	s = strings.ReplaceAll(Safe(s), "\n", " ")
	f := fence(s, 1)
	if len(f) > 1 {
		s = " " + s + " "
	}
	return f + s + f
}
