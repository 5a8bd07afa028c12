package drawings

import "math"

// A Key is the state of bpf's stub on one hook.
type Key struct {
	Hook         string
	On, Attached bool
}

// Keys draws a square for each hook. It is filled if bpf's key is on there, and ringed if a program is attached.
func Keys(keys []Key, summary string) Figure {
	const side, pitch, ring = 14, 19, 2.5
	return figure(summary, func(c *canvas) {
		perRow := int(c.width / pitch)
		for i, key := range keys {
			corner := Point{ring + float64(i%perRow)*pitch, ring + float64(i/perRow)*pitch}
			square := c.box("target vacant", corner, side, side)
			square.Tip = key.Hook
			if key.On {
				square.Class, square.LSM = "hued", "bpf"
			}
			if key.Attached {
				c.box("ring", corner.plus(-ring, -ring), side+2*ring, side+2*ring)
			}
		}
		c.height = math.Ceil(float64(len(keys))/float64(perRow)) * pitch
	})
}
