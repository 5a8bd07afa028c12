package drawings

import "github.com/lsmlab/lsmlab/engine"

// Command draws one io_uring command as a time line, without the hook and with it in each design.
func Command(r *engine.CaseReport) Figure {
	value := func(name string) float64 { return r.Result(name).Value }
	device, policy := value("device"), value("policy")
	rows := []struct {
		name             string
		dispatch, policy float64
		loss             string
	}{
		{"With a list", value("dispatch-list"), policy, r.Values["loss-list"]},
		{"With static calls", value("dispatch-static"), policy, r.Values["loss-static"]},
		{"With no hook", 0, 0, ""},
	}
	longest := device + policy + max(rows[0].dispatch, rows[1].dispatch)
	summary := "A command takes " + r.Values["device"] + " without the hook. The hook costs " + rows[0].loss +
		" of the bandwidth with a list, and " + rows[1].loss + " with static calls. With a list, getting to the " +
		"module takes " + r.Values["dispatch-list"] + ". selinux decides in " + r.Values["policy"] + "."
	return figure(summary, func(c *canvas) {
		const top, height = 62, 30
		start, pitch := c.either(1, 124), c.either(68, 44)
		scale := (c.width - start - c.either(1, 96)) / longest
		// The rows end together, so that the device's part lines up and the hook's stands out to the left.
		deviceStart := start + (longest-device)*scale
		for i, row := range rows {
			y := top + pitch*float64(i)
			decides := deviceStart - row.policy*scale
			c.block("inked", Point{decides - row.dispatch*scale, y}, row.dispatch*scale, height)
			c.block("tag", Point{decides, y}, row.policy*scale, height).LSM = "selinux"
			c.block("plate", Point{deviceStart, y}, device*scale, height)
			centre := Point{deviceStart + device*scale/2, y + height/2}
			c.label("fine", middle, centre, "the device, "+r.Values["device"])
			name, loss := Point{0, y + height/2}, Point{c.width, y + height/2}
			if c.narrow() {
				name.Y, loss.Y = y+height+12, y+height+12
			}
			c.label("", left, name, row.name)
			if row.loss != "" {
				c.label("bold", right, loss, row.loss+" lost")
			}
		}
		note := func(x, y float64, text string) {
			c.stroke("faint", from(Point{x, top - 3}).lineTo(Point{x, y}).lineTo(Point{x + 8, y}))
			c.label("backed", left, Point{min(x+13, c.width-TextWidth("", text)), y}, text)
		}
		decides := deviceStart - policy*scale
		note(decides-rows[0].dispatch*scale/2, 10, "getting to the module, "+r.Values["dispatch-list"])
		if policy > 0 {
			note(decides+policy*scale/2, 36, "selinux decides, "+r.Values["policy"])
		}
		c.height = top + pitch*2 + height + c.either(24, 2)
	})
}
