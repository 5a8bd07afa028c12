package figure

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
)

// A droppedFile is one of those that an edit carries, one after another, in its data.
type droppedFile struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// addFiles puts files in the box. The edit's value lists them; with none, the data is a single file.
func addFiles(s view.State, e view.Edit) (view.State, error) {
	files := []droppedFile{{Size: len(e.Data)}}
	if e.Value != "" && json.Unmarshal([]byte(e.Value), &files) != nil {
		return s, errors.New("the list of files is damaged")
	}
	hasHeadings := strings.HasPrefix(s.Paste, "==> ")
	if len(files) == 1 && !hasHeadings && !eachParam.Of(s) {
		content, err := engine.ReadText(e.Data)
		return withPaste(s, strings.TrimLeft(s.Paste+"\n"+content, "\n")), err
	}

	var paste strings.Builder
	if !hasHeadings && strings.TrimSpace(s.Paste) != "" {
		paste.WriteString(heading("what was typed"))
	}
	paste.WriteString(strings.TrimSpace(s.Paste) + "\n")
	data := e.Data
	for _, f := range files {
		if f.Size < 0 || f.Size > len(data) {
			return s, errors.New("the list of files is damaged")
		}
		paste.WriteString("\n" + heading(unusedName(paste.String(), f.Name)) + fileText(data[:f.Size]))
		data = data[f.Size:]
	}
	s = withPaste(s, strings.TrimLeft(paste.String(), "\n"))
	if !eachParam.Given(s) && looksLikeFleet(s.Paste) {
		s = eachParam.With(s, "on")
	}
	return s, nil
}

// heading names the file that follows, as head does.
func heading(name string) string { return "==> " + name + " <==\n" }

// unusedName keeps files of one name, from several machines, apart.
func unusedName(paste, name string) string {
	name = strings.Join(strings.Fields(strings.ReplaceAll(name, "/", " ")), " ")
	if name == "" {
		name = "a file"
	}
	for strings.Contains(paste, heading(name)) {
		name += "+"
	}
	return name
}

// fileText returns a file's text, or why it has none. Of a config alone it keeps the few dozen lines that matter.
func fileText(data []byte) string {
	content, err := engine.ReadText(data)
	if err != nil {
		return "This file was not read: " + err.Error() + ".\n"
	}
	const wholeConfig = 20 << 10 // bytes; none is shorter
	isConfig := len(content) > wholeConfig
	for line := range strings.Lines(content) {
		isConfig = isConfig && (line == "\n" || line[0] == '#' || strings.HasPrefix(line, "CONFIG_"))
	}
	if !isConfig {
		return strings.TrimSpace(content) + "\n"
	}
	reduced, err := engine.ReadConfig(data)
	if err != nil {
		return content
	}
	return reduced
}

// looksLikeFleet reports whether the files are rivals, as several machines' are, and not parts of one account.
func looksLikeFleet(paste string) bool {
	d, err := engine.Check(engine.CheckRequest{Inputs: []engine.Input{{Data: []byte(paste)}}})
	hasSeveralBuilds := slices.ContainsFunc(d.Ambiguities, func(a engine.Ambiguity) bool {
		return strings.HasPrefix(a.Readings[0].ID, "build-")
	})
	return err == nil && (hasSeveralBuilds || Check{Diagnosis: &d}.hasSeveralMachines())
}

func (c Check) hasSeveralMachines() bool {
	return c.Diagnosis != nil && slices.ContainsFunc(c.Diagnosis.Findings, func(f engine.Finding) bool {
		return f.Code == "several-machines"
	})
}
