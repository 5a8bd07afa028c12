package cost

// A Sample is one timed sequence.
type Sample struct {
	Counts Counts
	Cycles float64
}

// pull is the weight of a prior against one sample. It is small: it decides
// only between prices that the samples cannot tell apart.
const pull = 0.03

// coldPrior is the latency of a second-level cache, in cycles.
const coldPrior = 14

// Fit returns the non-negative prices that minimise the samples' squared relative error. The hot samples settle the
// events of a hot call, and the cold samples then settle the rest. An event that no sample has keeps its prior price.
func Fit(hot, cold []Sample) [Events]float64 {
	prices := Generic.Cycles()
	for e := firstCold; e < Events; e++ {
		prices[e] = coldPrior
	}
	prices = fitEvents(hot, prices, 0, firstCold)
	return fitEvents(cold, prices, firstCold, Events)
}

// fitEvents changes only the prices of the events from first up to end.
func fitEvents(samples []Sample, prior [Events]float64, first, end Event) [Events]float64 {
	prices := prior
	// Coordinate descent: the problem is small and convex, and a bound is just a clamp.
	for range 5000 {
		for e := first; e < end; e++ {
			scale := max(prior[e], 0.25)
			weight := pull / (scale * scale)
			slope, curvature := weight*(prices[e]-prior[e]), weight
			for i := range samples {
				s := &samples[i]
				if s.Counts[e] != 0 {
					share := float64(s.Counts[e]) / s.Cycles
					slope += share * (s.Counts.Price(&prices)/s.Cycles - 1)
					curvature += share * share
				}
			}
			prices[e] = max(0, prices[e]-slope/curvature)
		}
	}
	return prices
}

// Price sums counts at the given prices.
func (n *Counts) Price(prices *[Events]float64) (cycles float64) {
	for e, count := range n {
		// The conversion forbids a fused multiply-add, so that every platform gets the same bits.
		cycles += float64(float64(count) * prices[e])
	}
	return cycles
}
