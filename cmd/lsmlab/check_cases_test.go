package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// A userCase is a paste such as people bring, with its right answer. A field that is left out is not checked.
type userCase struct {
	Why  string
	Args []string
	Exit *int

	Active, Likely, Suggestion json.RawMessage
	OrUnknown                  bool `json:"or_unknown"` // null will do in their place
	OrLikely                   bool `json:"or_likely"`  // Active may be only likely

	MostLines int `json:"most_lines"` // of the text
	Machines  int // of a fleet

	Codes        []string
	NotCodes     []string `json:"not_codes"`
	Keeps, Lacks []string // names in the suggestion
	Says         []string // phrases in the text
	NeverSays    []string `json:"never_says"`
}

func TestUsersCases(t *testing.T) {
	t.Chdir("testdata/cases")
	data, err := os.ReadFile("expected.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases map[string]userCase
	err = json.Unmarshal(data, &cases)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { c.check(t) })
	}
}

func (c userCase) check(t *testing.T) {
	command := "check '" + strings.Join(c.Args, "' '") + "'"
	text, _, _ := lsmlab("", command)
	stdout, stderr, status := lsmlab("", command+" --json")
	if status > 1 || c.Exit != nil && status != *c.Exit {
		t.Fatalf("exit %d: %s\n%s", status, stderr, c.Why)
	}
	var got struct {
		Active, Likely, Suggestion json.RawMessage
		Findings                   []struct{ Code string }
		Machines                   []json.RawMessage
	}
	err := json.Unmarshal([]byte(stdout), &got)
	if err != nil {
		t.Fatal(err)
	}

	compact := func(raw json.RawMessage) string { return strings.Join(strings.Fields(string(raw)), "") }
	if c.OrLikely && compact(got.Active) == "null" {
		got.Active = got.Likely
	}
	lines := strings.Count(text, "\n")
	if c.MostLines > 0 && lines > c.MostLines || len(got.Machines) != c.Machines {
		t.Errorf("%d lines, and %d machines. %s", lines, len(got.Machines), c.Why)
	}
	for _, pair := range [][2]json.RawMessage{{got.Active, c.Active}, {got.Likely, c.Likely}, {got.Suggestion, c.Suggestion}} {
		isExcused := c.OrUnknown && compact(pair[0]) == "null"
		if pair[1] != nil && compact(pair[0]) != compact(pair[1]) && !isExcused {
			t.Errorf("got %s, want %s. %s", compact(pair[0]), compact(pair[1]), c.Why)
		}
	}

	var codes []string
	for _, f := range got.Findings {
		codes = append(codes, f.Code)
	}
	names := strings.Split(strings.TrimPrefix(strings.Trim(compact(got.Suggestion), `"`), "lsm="), ",")
	text = strings.Join(strings.Fields(text), " ")
	expect := func(what string, wanted, unwanted []string, has func(string) bool) {
		for _, item := range slices.Concat(wanted, unwanted) {
			if has(item) != slices.Contains(wanted, item) {
				t.Errorf("wrong about %q in the %s. %s\n%s", item, what, c.Why, text)
			}
		}
	}
	expect("findings", c.Codes, c.NotCodes, func(code string) bool { return slices.Contains(codes, code) })
	expect("suggestion", c.Keeps, c.Lacks, func(name string) bool { return slices.Contains(names, name) })
	expect("text", c.Says, c.NeverSays, func(phrase string) bool { return strings.Contains(text, phrase) })
}
