package figure

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

func (c caseView) uring() []sheet.Block {
	if c.Param("show") == "devices" {
		return c.uringDevices()
	}
	dispatch := c.bar("dispatch", "dispatch")
	other := "With a list it would take {loss-list}."
	if c.Param("design") == engine.List {
		dispatch.Style = sheet.Hatched
		other = "With static calls it would take {loss-static}."
	}
	modelled := grouped("The hook's time", "model on "+c.CPU+"; policy is fitted",
		dispatch, c.bar("policy", "policy"))
	published := grouped("From the published bandwidths", "one module, list",
		c.bar("/dev/null", "null-hook"), c.bar("NVMe", "nvme-hook"))
	lost := grouped("Bandwidth lost at "+c.Values["device"]+" a command", "fitted",
		c.bar("list", "loss-list"), c.bar("static", "loss-static"))
	return []sheet.Block{
		barsOf(modelled, published),
		barsOf(lost),
		c.say("The hook takes {loss} of this device's bandwidth. " + other),
		c.say("Fitted to /dev/null, the model predicts a loss of {nvme-predicted-loss} on NVMe; " +
			"the published loss is {nvme-loss}."),
	}
}

func (c caseView) uringDevices() []sheet.Block {
	fitted := c.bar("fitted", "null-loss")
	fitted.Style = sheet.Fitted
	null := grouped("Bandwidth lost on /dev/null", "", c.bar("published", "null-loss"), fitted)
	nvme := grouped("Bandwidth lost on NVMe", "",
		c.bar("published", "nvme-loss"), c.bar("predicted", "nvme-predicted-loss"))
	return []sheet.Block{
		barsOf(null, nvme),
		c.say("A hook of {hook} should cost NVMe {nvme-predicted-loss}. " +
			"It cost {nvme-loss}, which is {nvme-miss} a command more."),
	}
}
