package figure

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/view"
)

// A droppedFile is one of those that an edit carries, one after another, in its data.
type droppedFile struct {
	Name    string `json:"name"`
	Size    int    `json:"size"`
	Refusal string `json:"refusal"` // by the reader of images
}

var errDamagedList = errors.New("the list of files is damaged")

// addFiles judges each file alone, and lists it. The edit's value names them; with none, the data is a single file.
func addFiles(s view.State, e view.Edit) (view.State, error) {
	dropped := []droppedFile{{Size: len(e.Data)}}
	if e.Value != "" && json.Unmarshal([]byte(e.Value), &dropped) != nil {
		return s, errDamagedList
	}
	data := e.Data
	for _, d := range dropped {
		if d.Size < 0 || d.Size > len(data) {
			return s, errDamagedList
		}
		f := view.File{Name: d.Name, Refusal: d.Refusal}
		if f.Refusal == "" {
			f = readFile(d.Name, data[:d.Size], len(s.Files) >= filesKeptWhole)
		}
		s = withFile(s, f)
		data = data[d.Size:]
	}
	return s, nil
}

// addImage lists the image whose extract the page's reader has sent. A check needs its facts, and not its code.
func addImage(s view.State, e view.Edit) (view.State, error) {
	image, err := aid.UnpackImage(e.Data)
	if err != nil {
		return s, err
	}
	return withFile(s, view.File{Name: e.Value, Image: &engine.Image{Facts: image.Facts}, States: view.AnImage}), nil
}

// filesKeptWhole bounds the state, which every edit copies. Of later configs it has only the lines that matter.
const filesKeptWhole = 4

func readFile(name string, data []byte, mayReduce bool) view.File {
	refused := func(err error) view.File {
		return view.File{Name: name, Refusal: strings.TrimPrefix(err.Error(), name+": ")}
	}
	text, err := aid.ReadText(data)
	if err == nil && mayReduce && isOnlyConfig(text) {
		text, err = engine.ReadConfig(data)
	}
	if err != nil {
		return refused(err)
	}
	f := view.File{Name: name, Text: text}
	f.States, err = subjectsOf(f)
	if err != nil {
		return refused(err)
	}
	return f
}

// subjectsOf says what a text states of a machine. A stream of hosts states everything.
func subjectsOf(f view.File) (states view.Subjects, err error) {
	d, fleet, err := consult(view.State{Files: []view.File{f}})
	if fleet != nil {
		return view.AnImage | view.ABuild | view.ARunningLine | view.AList, nil
	}
	if err != nil {
		return 0, err
	}
	if d.Facts.Build != nil && !d.Facts.Build.Partial {
		states |= view.ABuild
	}
	if d.Facts.Running != nil {
		states |= view.ARunningLine
	}
	if d.Facts.Observed != nil {
		states |= view.AList
	}
	return states, nil
}

func withFile(s view.State, f view.File) view.State {
	f.Name = unusedName(s.Files, cmp.Or(f.Name, "a file"))
	s.Files = append(slices.Clip(s.Files), f)
	return withNewInput(s, f.Image != nil || hasConfig(f.Text))
}

func isOnlyConfig(text string) bool {
	const wholeConfig = 20 << 10 // bytes; none is shorter
	for line := range strings.Lines(text) {
		if line != "\n" && line[0] != '#' && !strings.HasPrefix(line, "CONFIG_") {
			return false
		}
	}
	return len(text) > wholeConfig
}

// unusedName keeps files of one name, from several machines, apart.
func unusedName(files []view.File, wanted string) string {
	taken := map[string]bool{pasteName: true}
	for _, f := range files {
		taken[f.Name] = true
	}
	name := wanted
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
	return name
}

// discardFile removes the file of that name or, with no name, all of them.
func discardFile(s view.State, e view.Edit) (view.State, error) {
	var kept []view.File
	lostItsMachine := false
	for _, f := range s.Files {
		if e.Value == "" || f.Name == e.Value {
			lostItsMachine = !f.IsPart
			continue
		}
		f.IsPart = f.IsPart && !lostItsMachine // or it would become a part of another
		kept, lostItsMachine = append(kept, f), false
	}
	s.Files = kept
	if kept == nil {
		s = eachParam.Unset(s)
	}
	return withNewInput(s, false), nil
}

// togglePart makes a file a part of the machine before it, or a machine of its own again.
func togglePart(s view.State, e view.Edit) (view.State, error) {
	s.Files = slices.Clone(s.Files)
	for i, f := range s.Files {
		if f.Name == e.Value {
			s.Files[i].IsPart = !f.IsPart
		}
	}
	return withNewInput(eachParam.With(s, "on"), false), nil
}

// A Listed is a row of the page's list of files.
type Listed struct {
	view.File
	Role    string // what it was taken for
	CanJoin bool   // it could be a part of the machine before it
}

// ListedFiles says what each file was taken for.
func ListedFiles(m *view.Model) (rows []Listed) {
	fleet := checked(m).Fleet
	machines := map[string]int{}
	if fleet != nil {
		for _, one := range fleet.Machines {
			machines[one.Input]++
		}
	}
	owner := "" // the source that the next part would join
	if strings.TrimSpace(m.Paste) != "" && machines[pasteName] <= 1 {
		owner = pasteName
	}
	for _, f := range m.Files {
		row := Listed{File: f}
		switch {
		case f.Refusal != "":
			row.Role, owner = "not read: "+f.Refusal, ""
		case machines[f.Name] > 1:
			row.Role, owner = fmt.Sprintf("%d machines", machines[f.Name]), ""
		case f.IsPart && owner != "":
			row.Role, row.CanJoin = "part of "+owner, true
		case fleet != nil:
			row.Role, row.CanJoin, owner = "a machine", owner != "", f.Name
		case f.Image != nil:
			row.Role, owner = "this machine's kernel, "+f.Image.Release, f.Name
		default:
			row.Role, owner = "part of this machine", f.Name
		}
		rows = append(rows, row)
	}
	return rows
}
