package input

import "strings"

// Unquoted returns a line of a tool's output without its margins, or the marks that quote it in mail or Markdown.
func Unquoted(line string) string { return strings.TrimSpace(strings.TrimLeft(line, "> \t\u00a0")) }
