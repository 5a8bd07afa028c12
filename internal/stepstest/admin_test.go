//go:build steps

package stepstest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// A place is the line of a file that steps mean when they say in words what to change.
type place struct {
	words     string // by which a step names it
	file, key string // the key is what comes before the line's first parameter
}

// An admin follows steps to the letter: commands go to a user's shell, and the rest is done by hand.
type admin struct {
	*guest
	places []place
	added  []string
	taken  map[place][]string
}

// ask gives check the machine's facts and some of its files.
func (g *guest) ask(req engine.CheckRequest, files ...string) *engine.Change {
	g.Helper()
	facts := "echo '$ uname -r'; uname -r; grep -H . /proc/cmdline /sys/kernel/security/lsm"
	req.Inputs = []engine.Input{
		{Name: "config", Data: []byte(g.run("cat /boot/config-*"))},
		{Name: "facts", Data: []byte(g.run(facts))},
	}
	for _, file := range files {
		req.Inputs = append(req.Inputs, engine.Input{Name: file, Data: []byte(g.read(file))})
	}
	d, err := engine.Check(req)
	if err != nil {
		g.Fatal(err)
	}
	if d.Change == nil || len(d.Change.Recipes) == 0 || !d.Change.Recipes[0].Detected {
		g.Fatalf("there are no steps for this machine in %+v, with %+v", d.Change, d.Findings)
	}
	g.Logf("Steps for %s, from %s", d.Change.Recipes[0].Title, d.Change.Recipes[0].Clue)
	return d.Change
}

// follow takes the steps, and returns what the last command printed.
func (a *admin) follow(steps []engine.RecipeStep) (output string) {
	a.Helper()
	for _, step := range steps {
		a.Log(strings.TrimSpace(step.Text + "\n" + step.Code))
		if strings.HasPrefix(step.Text, "In ") {
			a.edit(step)
		} else if step.Code != "" {
			output, _ = a.try("cd /; sudo -u admin sh -c " + quoted(step.Code))
			a.Log("> " + output)
		}
	}
	return output
}

var (
	takeOutAny    = regexp.MustCompile(`take out any (\S+=(?: or \S+=)*)`)
	parameterWord = regexp.MustCompile(`'?[^\s"']+'? ?`)
)

// edit does what a step says, in each place that it names.
func (a *admin) edit(step engine.RecipeStep) {
	a.Helper()
	says := func(words string) bool { return strings.Contains(step.Text, words) }
	places := slices.DeleteFunc(slices.Clone(a.places), func(p place) bool {
		return !says(p.words) && !says("In the same place") && !says("In the files that you edited")
	})
	if len(places) == 0 {
		a.Fatalf("this step names none of %q", a.places)
	}
	for _, p := range places {
		before, line, after := a.lineAt(p)
		if names := takeOutAny.FindStringSubmatch(step.Text); names != nil {
			line, a.taken[p] = without(line, strings.Split(names[1], " or "))
		}
		if says("take out what you added") {
			line, _ = without(line, a.added)
		}
		if says("put back what you took out") {
			line = strings.Join(a.taken[p], "") + line
		}
		if says("add this") {
			a.added = strings.Fields(step.Code)
			line = step.Code + " " + line
		}
		a.write(p.file, before+line+after)
	}
}

// lineAt splits a file around the parameters of a place.
func (a *admin) lineAt(p place) (before, line, after string) {
	a.Helper()
	text := a.read(p.file)
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(p.key) + `(.*)`).FindStringSubmatchIndex(text)
	if match == nil {
		a.Fatalf("%s has no line %s:\n%s", p.file, p.key, text)
	}
	return text[:match[2]], text[match[2]:match[3]], text[match[3]:]
}

// without takes out of a line the words that begin with any of the prefixes.
func without(line string, prefixes []string) (rest string, taken []string) {
	rest = parameterWord.ReplaceAllStringFunc(line, func(word string) string {
		begins := func(prefix string) bool { return strings.HasPrefix(strings.TrimPrefix(word, "'"), prefix) }
		if !slices.ContainsFunc(prefixes, begins) {
			return word
		}
		taken = append(taken, strings.TrimSpace(word)+" ")
		return ""
	})
	return rest, taken
}
