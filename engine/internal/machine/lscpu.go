package machine

import (
	"encoding/json"
	"strings"
)

// An entry is one line of lscpu's, with those that are indented beneath it.
type entry struct {
	Field, Data string
	Children    []entry
}

// Flatten returns what lscpu --json printed as the lines that lscpu alone would have. Any other text stays as it is.
func Flatten(text string) string {
	var file struct{ Lscpu []entry }
	err := json.Unmarshal([]byte(text), &file)
	if err != nil || file.Lscpu == nil {
		return text
	}
	var lines strings.Builder
	writeEntries(&lines, file.Lscpu)
	return lines.String()
}

func writeEntries(lines *strings.Builder, entries []entry) {
	for _, e := range entries {
		lines.WriteString(e.Field + " " + e.Data + "\n")
		writeEntries(lines, e.Children)
	}
}
