package book

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A number is written {{WHAT ARGUMENT… LINK}}, where the link, if there is one, gives the scenario.
var number = regexp.MustCompile(`\{\{[a-z][^{}]*\}\}`)

func (c *Chapter) fillNumbers(lines []string) (all error) {
	for i, line := range lines {
		lines[i] = number.ReplaceAllStringFunc(line, func(directive string) string {
			words, link := strings.Fields(strings.Trim(directive, "{}")), ""
			if last := len(words) - 1; last > 0 && strings.Contains(words[last], "=") {
				words, link = words[:last], words[last]
			}
			if words[0] != "case" {
				link = strings.Trim(c.Scenario+"&"+link, "&")
			}
			value, err := compute(words, link)
			if err != nil {
				all = errors.Join(all, c.errorf(i+1, "bad number %s: %v", directive, err))
			}
			if words[0] == "purpose" {
				return value
			}
			return strings.Replace(value, " ", "\u00a0", 1) // a number stays with its unit
		})
	}
	return all
}

func compute(words []string, link string) (string, error) {
	path, key := words[:len(words)-1], words[len(words)-1]
	values, err := lookUp(path, link)
	if err != nil {
		return "", err
	}
	value, ok := values[key]
	if !ok {
		return "", fmt.Errorf("there is no %q here", key)
	}
	return value, nil
}

// lookUp returns the figures that a directive's last word chooses among.
func lookUp(path []string, link string) (map[string]string, error) {
	if len(path) == 2 && path[0] == "case" {
		params := map[string]string{}
		for _, e := range view.Pairs(link) {
			params[e.Name] = e.Value
		}
		c, err := engine.Case(path[1], params, engine.Scenario{})
		return c.Values, err
	}
	s, problems := engine.ParseLink(link)
	if len(problems) > 0 {
		return nil, errors.New(problems[0])
	}
	r, err := engine.Evaluate(s)
	switch {
	case err != nil:
		return nil, err
	case r.List.Code == nil:
		return nil, errors.New(r.Verdict)
	case len(path) == 0:
		return reportNumbers(&r), nil
	case len(path) == 1 && path[0] == "price":
		return priceNumbers(&r), nil
	case len(path) == 1 && path[0] == "cpus":
		return cpuNumbers(s)
	case len(path) == 1 && path[0] == "fired":
		return firedNumbers(s)
	case len(path) == 1 && path[0] == "purpose":
		return purposes(), nil
	case len(path) == 1 && path[0] == "recorded":
		return recordedNumbers(), nil
	case len(path) == 2 && path[0] == "fit":
		return fitNumbers(path[1])
	case len(path) == 2 && path[0] == "workload":
		return workloadNumbers(&r, path[1])
	}
	return nil, fmt.Errorf("%q is no kind of number", strings.Join(path, " "))
}

func reportNumbers(r *engine.Report) map[string]string {
	list, static := r.List.Code.Cost.Cycles, r.Static.Code.Cost.Cycles
	keys, _ := figure.Keys(r)
	last := r.Lane().Code.Running[len(r.Lane().Code.Running)-1]
	firstFill, lastFill := fillingSteps(r.Lane().Code.Patches)
	return map[string]string{
		"list":       words.Whole(list),
		"static":     words.Whole(static),
		"saving":     words.Whole(math.Round(list) - math.Round(static)), // so that a reader's subtraction agrees
		"first-fill": strconv.Itoa(firstFill),
		"last-fill":  strconv.Itoa(lastFill),
		"catalogs":   strconv.Itoa(len(engine.Choices().Catalogs)),
		"ratio":      strconv.FormatFloat(list/static, 'f', 1, 64) + "×",
		"active":     strconv.Itoa(len(r.Active)),
		"hooks":      strconv.Itoa(len(r.Hooks)),
		"slots":      strconv.Itoa(len(r.Static.Slots)),
		"callbacks":  spelt(len(r.List.Slots)),
		"patches":    strconv.Itoa(len(r.Lane().Code.Patches)),
		"steps":      strconv.Itoa(len(r.Lane().Code.Trace)),
		"bytes":      strconv.Itoa(last.Offset + len(last.Bytes)/2),
		"keys-on":    strconv.Itoa(len(slices.DeleteFunc(keys, func(k drawings.Key) bool { return !k.On }))),
	}
}

// fillingSteps returns the first and last steps of boot at which a module takes a slot. Steps count from 1.
func fillingSteps(patches []engine.Patch) (first, last int) {
	for i, p := range patches {
		if p.By == "security_init" {
			first, last = cmp.Or(first, i+1), i+1
		}
	}
	return first, last
}

// cpuNumbers count, in words, the CPUs and those on which the two designs tie.
func cpuNumbers(s engine.Scenario) (map[string]string, error) {
	c, err := engine.Compare(s)
	tied := 0
	for _, pair := range c.CPUs {
		if pair.Tie() {
			tied++
		}
	}
	return map[string]string{"all": spelt(len(c.CPUs)), "tied": spelt(tied)}, err
}

func spelt(n int) string {
	words := strings.Fields("none one two three four five six seven eight nine")
	if n < len(words) {
		return words[n]
	}
	return strconv.Itoa(n)
}

// firedNumbers count the hooks of each system call that the first chapter follows.
func firedNumbers(s engine.Scenario) (map[string]string, error) {
	counts := map[string]string{}
	for _, name := range []string{"open", "connect", "execve"} {
		hooks, err := figure.HooksFired(s, name)
		if err != nil {
			return nil, err
		}
		counts[name] = spelt(len(hooks))
	}
	return counts, nil
}

func purposes() map[string]string {
	sentences := map[string]string{}
	for _, module := range modules {
		sentences[module] = aid.ModulePurpose(module)
	}
	return sentences
}

// priceNumbers are the prices in either lane's sum, by event with dashes for spaces.
func priceNumbers(r *engine.Report) map[string]string {
	prices := map[string]string{}
	for _, t := range slices.Concat(r.List.Code.Cost.Terms, r.Static.Code.Cost.Terms) {
		prices[strings.NewReplacer(", ", "-", " ", "-").Replace(t.Event)] = words.Whole(t.Price.Cycles)
	}
	return prices
}

func workloadNumbers(r *engine.Report, name string) (map[string]string, error) {
	all, err := engine.Workloads(r.Scenario, name)
	if err != nil {
		return nil, err
	}
	w := all[0]
	percent := func(cycles float64) string {
		return words.Whole(100*figure.Share(cycles, w.Nanoseconds, r.Mitigations.GHz)) + "%"
	}
	return map[string]string{
		"calls":        strconv.Itoa(figure.Calls(w)),
		"list":         words.Whole(w.List.Cycles),
		"static":       words.Whole(w.Static.Cycles),
		"list-share":   percent(w.List.Cycles),
		"static-share": percent(w.Static.Cycles),
		"saved":        percent(w.List.Cycles - w.Static.Cycles),
		"time":         words.Whole(w.Nanoseconds) + " ns",
		"idle-list":    words.Whole(w.IdleBPF.List.Cycles),
		"idle-static":  words.Whole(w.IdleBPF.Static.Cycles),
	}, nil
}
