package figure

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

func (c caseView) usercopy() []sheet.Block {
	if c.Param("show") == "code" {
		return []sheet.Block{
			sheet.Bars{Rows: grouped("Cycles added to a copy", "model on "+c.CPU, c.floor(), c.thisBoot())},
			caseFunctions(c.Listings), c.say("{finding} Marked lines run."),
		}
	}
	loss := c.bar("UDP receive", "published-loss-low")
	loss.Low, loss.High = loss.Value, c.Result("published-loss-high").Value
	loss.Text = words.Range(loss.Low, loss.High) + "%"
	added := grouped("Cycles added to a copy", "model on "+c.CPU, c.floor(),
		c.bar("off in callee", "off-callee"), c.bar("off in caller", "off-caller"), c.bar("not built", "not-built"))
	lost := grouped("Throughput lost to the checks", "published", loss)
	spent := grouped("CPU time in __check_object_size and __virt_addr_valid", "published, roughly",
		c.bar("object size", "published-check"), c.bar("address", "published-addr-valid"))
	return []sheet.Block{
		barsOf(added),
		c.say("Switched off in the callee, a copy still pays {off-callee} for the call; " +
			"switched off in the caller, {off-caller}."),
		barsOf(lost, spent),
	}
}

// floor is the cost with the checks on, which leaves out their work.
func (c caseView) floor() sheet.Bar {
	b := c.bar("checks on", "on")
	b.Style, b.Text = sheet.Hatched, "≥ "+b.Text
	return b
}

func (c caseView) thisBoot() sheet.Bar {
	b := c.bar("this boot", "cycles")
	if c.Values["checks"] == "on" {
		b.Text = "≥ " + b.Text
	}
	return b
}

// caseFunctions lists functions without their padding, and marks what runs.
func caseFunctions(listings []engine.CaseListing) (code sheet.Code) {
	for _, l := range listings {
		code = append(code, sheet.Line{Text: l.Name + ":"})
		for i, line := range Listing(l.Name, l.Instructions) {
			if in := l.Instructions[i]; in.Text != "int3" {
				code = append(code, sheet.Line{Text: line.Text, Marked: slices.Contains(l.Ran, in.Offset)})
			}
		}
	}
	return code
}
