package paste

import (
	"slices"
	"strings"
)

// trim leaves a final no-break space, which the kernel would act on.
func trim(s string) string {
	isIndent := func(c rune) bool { return c == ' ' || c == '\t' || c == '\u00a0' || c == '\u200b' || c == '\u3000' }
	return strings.TrimLeftFunc(strings.TrimRight(s, " \t"), isIndent)
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// cutWhile splits off the leading bytes that satisfy ok.
func cutWhile(s string, ok func(byte) bool) (head, rest string) {
	n := 0
	for n < len(s) && ok(s[n]) {
		n++
	}
	return s[:n], s[n:]
}

// consistsOf reports whether s has bytes, and all satisfy ok.
func consistsOf(s string, ok func(byte) bool) bool {
	head, rest := cutWhile(s, ok)
	return head != "" && rest == ""
}

// firstWord splits at the first blank.
func firstWord(s string) (word, rest string) {
	word, rest = cutWhile(s, func(c byte) bool { return !isBlank(c) })
	_, rest = cutWhile(rest, isBlank)
	return word, rest
}

// unquote removes one pair of quotes from around a value.
func unquote(s string) string {
	isQuoted := len(s) >= 2 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0]
	if isQuoted {
		return s[1 : len(s)-1]
	}
	return s
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isWord(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }

// isName reports whether c may be part of a parameter's name.
func isName(c byte) bool { return isWord(c) || c == '.' || c == '-' }

// excerpt shortens the user's text for a message.
func excerpt(s string) string {
	const longest = 120
	if len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return s
}

func appendNew(names []string, name string) []string {
	if len(names) == maxNames || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
