package paste

import (
	"testing"
)

func TestMentions(t *testing.T) { checkShapes(t, "mention") }

func TestACandidateHasItsLine(t *testing.T) {
	f, err := factsOf("pool.hcl", "pool {\n  flags <- <<apparmor=0>>\n}")
	if err != nil || len(f.Choices) != 1 {
		t.Fatalf("%+v, %v", f, err)
	}
	c := f.Choices[0].Candidate
	if c.Place.Input != "pool.hcl" || c.Place.Line != 2 || c.Text != "apparmor=0" ||
		c.Excerpt != "flags <- <<apparmor=0>>" {
		t.Errorf("%+v", c)
	}
}
