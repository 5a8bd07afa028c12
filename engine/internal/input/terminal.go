package input

import (
	"strings"
	"unicode"
)

// Bare returns a line of a tool's output without a terminal's colours, or the marks that quote it in mail.
func Bare(line string) string {
	// An escape sequence ends at its first letter.
	parts := strings.Split(line, "\x1b[")
	for i := 1; i < len(parts); i++ {
		end := strings.IndexFunc(parts[i], unicode.IsLetter)
		parts[i] = parts[i][end+1:]
	}
	return strings.TrimSpace(strings.TrimLeft(strings.Join(parts, ""), "> \t\u00a0"))
}
