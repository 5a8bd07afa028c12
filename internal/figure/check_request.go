package figure

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
)

// pasteName is what the engine calls an input with no name.
const pasteName = "the paste"

// Sources lists what is to be checked: the text in the box, if there is some, and then the files.
func Sources(s view.State) (all []view.File) {
	if strings.TrimSpace(s.Paste) != "" {
		all = append(all, view.File{Name: pasteName, Text: s.Paste})
	}
	return append(all, s.Files...)
}

// consult puts the page's question to the engine. It gives one answer or a fleet, or neither if nothing is asked.
func consult(s view.State) (*engine.Diagnosis, *engine.Fleet, error) {
	sources := Sources(s)
	if len(sources) == 0 && checkedBuild(s) == "" && s.Scenario.Image == nil {
		return nil, nil, nil
	}
	isFleet := eachParam.Of(s) || !eachParam.Given(s) && areRivals(sources)
	if isFleet {
		fleet, err := consultEach(s, sources)
		if err != nil || isMany(fleet) {
			return nil, fleet, err
		}
	}
	d, err := consultOne(s, sources)
	suspectsSeveral := func(f engine.Finding) bool { return f.Code == "several-machines" }
	mayBeFleet := err != nil || slices.ContainsFunc(d.Findings, suspectsSeveral)
	if mayBeFleet && !eachParam.Given(s) {
		fleet, fleetErr := consultEach(s, sources)
		if fleetErr == nil && isMany(fleet) {
			return nil, fleet, nil
		}
	}
	return d, nil, err
}

func isMany(f *engine.Fleet) bool { return len(f.Machines)+len(f.Strays) > 1 }

// areRivals reports whether two sources each state something of which a machine has one.
func areRivals(sources []view.File) bool {
	if len(sources) < 2 {
		return false
	}
	var stated view.Subjects
	for _, f := range sources {
		if f.Name == pasteName {
			f.States, _ = subjectsOf(f)
		}
		if stated&f.States != 0 {
			return true
		}
		stated |= f.States
	}
	return false
}

// request is the page's question about a machine that has these sources, but for their text.
func request(s view.State, sources []view.File) engine.CheckRequest {
	req := engine.CheckRequest{
		Scenario: engine.Scenario{
			Image: s.Scenario.Image, Machine: s.Scenario.Machine, CPU: s.Scenario.CPU, Profile: s.Scenario.Profile,
		},
		Steps:    stepsParam.Of(s),
		Add:      strings.Fields(addParam.Of(s)),
		Remove:   strings.Fields(removeParam.Of(s)),
		Readings: strings.Fields(readingsParam.Of(s)),
	}
	for _, f := range sources {
		req.Scenario.Image = cmp.Or(f.Image, req.Scenario.Image)
	}
	if req.Scenario.Image == nil {
		req.Scenario.Preset = checkedBuild(s)
	}
	return req
}

// consultOne takes the sources as parts of one machine, and leaves out those that could not be read.
func consultOne(s view.State, sources []view.File) (*engine.Diagnosis, error) {
	req := request(s, sources)
	images, refused := 0, 0
	for _, f := range sources {
		switch {
		case f.Refusal != "":
			refused++
		case f.Image != nil:
			images++
		default:
			req.Inputs = append(req.Inputs, engine.Input{Name: f.Name, Data: []byte(f.Text)})
		}
	}
	if refused > 0 && refused == len(sources) {
		return nil, errors.New("there is nothing to read in " + sources[0].Name + ": " + sources[0].Refusal)
	}
	if images > 1 {
		return nil, errors.New("a machine boots one kernel image, so remove the others")
	}
	d, err := engine.Check(req)
	if err != nil {
		return nil, err
	}
	return &d, nil
}

// byMachine puts each source that is a part with the one before it.
func byMachine(sources []view.File) (machines [][]view.File) {
	for _, f := range sources {
		last := len(machines) - 1
		if f.IsPart && last >= 0 {
			machines[last] = append(machines[last], f)
		} else {
			machines = append(machines, []view.File{f})
		}
	}
	return machines
}

// consultEach takes each source, with its parts, as a machine or a stream of them.
func consultEach(s view.State, sources []view.File) (*engine.Fleet, error) {
	var parts []engine.Fleet
	for _, own := range byMachine(sources) {
		req := request(s, own)
		req.Readings = fleetReadings(s)
		if own[0].Refusal != "" {
			parts = append(parts, req.Unreadable(own[0].Name, errors.New(own[0].Refusal)))
			continue
		}
		req.Inputs = []engine.Input{{Name: own[0].Name, Data: []byte(joinedText(own))}}
		part, err := engine.CheckEach(req)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	fleet, err := engine.Fleet{}.Join(parts...)
	if err != nil {
		return nil, err
	}
	return &fleet, nil
}

// joinedText makes one text of a machine's files, as head prints them.
func joinedText(files []view.File) string {
	var text string
	for _, f := range files {
		if f.Text != "" && text != "" {
			text += "\n==> " + f.Name + " <==\n"
		}
		text += f.Text
	}
	if text == "" && files[0].Image != nil {
		return files[0].Image.Release
	}
	return text
}

// fleetReadings are the user's choices that are not about one machine's lines.
func fleetReadings(s view.State) []string {
	return slices.DeleteFunc(strings.Fields(readingsParam.Of(s)), func(id string) bool { return id != "applies" })
}

// consultAbout gives the whole answer for one machine of the fleet.
func consultAbout(s view.State, m engine.Machine) (*engine.Diagnosis, error) {
	if m.Text == "" {
		return nil, errors.New("nothing is known of " + m.Name + ": " + m.Reason)
	}
	source := view.File{Name: m.Name, Text: m.Text}
	for _, own := range byMachine(Sources(s)) {
		image := request(s, own).Scenario.Image
		if own[0].Name == m.Input && image != nil {
			return consultOne(s, []view.File{source, {Image: image}})
		}
	}
	return consultOne(s, []view.File{source})
}
