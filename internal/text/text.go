// Package text sets lsmlab's output as plain text, 72 columns wide, fit for a
// terminal or a mailing list.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Width is what mailing lists ask for.
const Width = 72

// Safe spells out what a terminal would act on or hide: control characters,
// direction overrides and broken UTF-8. Newlines stay.
func Safe(s string) string {
	if !strings.ContainsFunc(s, isNotPlainASCII) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == '\n' || unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			b.WriteString(s[:size])
		} else {
			quoted := strconv.QuoteToASCII(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[size:]
	}
	return b.String()
}

func isNotPlainASCII(r rune) bool { return r < ' ' || r > '~' }

func width(s string) int { return utf8.RuneCountInString(s) }

func pad(s string, to int) string { return s + strings.Repeat(" ", max(0, to-width(s))) }

// Wrap breaks a paragraph at spaces, and ends it with a newline. The first line
// starts with first and the others with rest. A word too long for a line stays whole.
func Wrap(paragraph, first, rest string) string {
	var b strings.Builder
	line, empty := first, true
	for _, word := range strings.Fields(Safe(paragraph)) {
		switch {
		case empty:
			line += word
		case width(line)+1+width(word) > Width:
			b.WriteString(line + "\n")
			line = rest + word
		default:
			line += " " + word
		}
		empty = false
	}
	return b.String() + strings.TrimRight(line, " ") + "\n"
}

// Fold breaks a line of code that is too wide, after a space or comma where there is one.
func Fold(line string) []string {
	const indent = "        "
	var lines []string
	rest := []rune(strings.TrimRight(Safe(strings.ReplaceAll(line, "\t", "    ")), " "))
	for len(rest) > Width {
		cut := Width
		for i := Width; i > Width/3; i-- {
			if rest[i-1] == ' ' || rest[i-1] == ',' {
				cut = i
				break
			}
		}
		lines = append(lines, strings.TrimRight(string(rest[:cut]), " "))
		rest = append([]rune(indent), rest[cut:]...)
	}
	return append(lines, string(rest))
}

// SafeJSON escapes what encoding/json lets through to a terminal: DEL, C1 controls and direction overrides.
func SafeJSON(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r < 0x7f || r > 0xffff || unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(`\u` + strconv.FormatInt(0x10000+int64(r), 16)[1:])
		}
	}
	return b.String()
}
