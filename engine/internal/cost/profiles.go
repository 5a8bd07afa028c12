package cost

import "github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"

// Default is the CPU that the model is checked on.
const Default = "zen2"

// Profiles are the built-in CPUs. docs/cost.md gives the sources in full.
var Profiles = append(cores, guest())

// Guest is a real machine whose hypervisor hides automatic IBRS and the core's immunity to SRSO.
const Guest = "zen5-guest"

func guest() *Profile {
	p := *cores[len(cores)-1]
	p.Name, p.Title, p.GHz = Guest, "Zen 5 guest, one example", 3.62
	p.CPU.Report = mitigation.Report{
		Spectre: "retpoline", Retbleed: mitigation.Unaffected, SRSO: "safe-ret", ITS: mitigation.Unaffected,
	}
	return &p
}

var cores = []*Profile{
	profile("skylake", "Intel Skylake", 3.0, mitigation.CPU{Intel: true, Retbleed: true}, prices{
		Retpoline: {19, 15, 32, Published, behrens + "i7-6600U: adds 19 ticks, taken as cycles"},
	}),
	profile("cascadelake", "Intel Cascade Lake", 3.0, cascadeLake, prices{
		Indirect:  {3, 2, 5, Published, behrens + "Xeon Silver 4210R: 3 ticks, and eIBRS adds none"},
		Retpoline: {49, 33, 62, Published, behrens + "Xeon Silver 4210R: adds 49 ticks, taken as cycles"},
	}),
	profile("icelake", "Intel Ice Lake", 3.0, iceLake, prices{
		Indirect: {2, 1, 4, Published, behrens + "Xeon Gold 6354: 1 tick, and eIBRS adds 1"},
		Retpoline: {50, 26, 62, Published,
			behrens + "Xeon Gold 6354: adds 50 ticks, taken as cycles; a client part added 21"},
	}),
	profile("sapphirerapids", "Intel Sapphire Rapids", 3.0, mitigation.CPU{Intel: true, EIBRS: true}, prices{
		Indirect:  {2, 1, 4.5, Assumed, "as on Ice Lake"},
		Retpoline: {45, 22, 70, Assumed, "as on the earlier server parts with eIBRS"},
	}),
	profile("zen2", "AMD Zen 2", 3.0, mitigation.CPU{Family: 0x17, Retbleed: true, SRSO: true}, measured(0.25,
		"fitted to 40 timings of Debian's own hooks on an EPYC virtual machine",
		map[Event]float64{
			Instruction: 0.15, Nop: 0.17, Branch: 1.24, Call: 1.46, Indirect: 4.2, Lfence: 16.65,
			Retpoline: 39.18, RetpolineRetbleed: 24.82, RetpolineSRSO: 30.56,
			ReturnRetbleed: 2.03, ReturnSRSO: 26.88,
		})),
	profile("zen3", "AMD Zen 3", 3.24, mitigation.CPU{Family: 0x19, SRSO: true}, measured(0.3,
		"lsmlab calibrate on an EPYC virtual machine, family 0x19",
		map[Event]float64{
			Instruction: 0, Nop: 0, Branch: 1.51, Call: 2.26, Indirect: 2.96, Lfence: 17.31,
			Retpoline: 22.37, RetpolineRetbleed: 23.01, RetpolineSRSO: 27.47,
			ReturnRetbleed: 1.16, ReturnSRSO: 18.69, ReturnITS: 1.09, ReturnDepth: 3.2,
		})),
	profile("zen4", "AMD Zen 4", 3.0, mitigation.CPU{Family: 0x19, EIBRS: true, SRSO: true}, prices{
		RetpolineSRSO: {27, 15, 45, Derived, asZen3},
		ReturnSRSO:    {19, 11, 36, Derived, asZen3},
	}),
	profile("zen5", "AMD Zen 5", 3.75, mitigation.CPU{Family: 0x1a, EIBRS: true, SRSO: true, SRSOGuestsOnly: true},
		measured(0.25, "fitted to 24 timings of Debian's own hooks on an EPYC virtual machine, family 0x1a",
			map[Event]float64{
				Instruction: 0.03, Nop: 0.2, Branch: 0.91, Call: 1.67, Indirect: 3.83, Lfence: 20.7, Retpoline: 31.19,
			}),
		measured(0.3, "fitted to 24 cold timings of the same hooks on that machine",
			map[Event]float64{FirstLine: 29.8, CodeLine: 2.1, LateLine: 17.61, DataLine: 6.05, NewBranch: 0}),
		measured(0.3, "the mean of two runs of lsmlab calibrate on an EPYC virtual machine, family 0x1a",
			map[Event]float64{
				RetpolineRetbleed: 32.21, RetpolineSRSO: 38.88,
				ReturnRetbleed: 0.18, ReturnSRSO: 28.03, ReturnITS: 0, ReturnDepth: 6.24,
			})),
}

var (
	cascadeLake = mitigation.CPU{Intel: true, EIBRS: true, Retbleed: true, ITS: true}
	iceLake     = mitigation.CPU{Intel: true, EIBRS: true, ITS: true, ITSNativeOnly: true}
)

const (
	behrens    = "Behrens, MIT thesis, 2022. "
	coldAsZen5 = "Zen 5's measured price: these cores' second-level caches are about as far away"
	asZen3     = "Zen 3's measured price: AMD publishes the same misprediction penalty for both"
)

// Generic holds what is taken to be true of any recent out-of-order core.
var Generic = Profile{Prices: [Events]Price{
	Instruction:       {0.25, 0.1, 0.5, Assumed, "four instructions a cycle"},
	Nop:               {0.2, 0.05, 0.35, Assumed, "a NOP takes a decode slot and no execution unit"},
	Branch:            {1.3, 0.6, 2.2, Assumed, "one taken branch every cycle or two"},
	Call:              {1.7, 0.8, 3, Assumed, "a taken branch and a push"},
	Indirect:          {3, 1.5, 6, Assumed, "a direct call, and up to a few cycles more"},
	Lfence:            {14, 4, 30, Assumed, "published figures run from 0 to 28 ticks"},
	Retpoline:         {33, 16, 55, Assumed, "one misprediction and a call; published figures run from 13 to 50 ticks"},
	RetpolineRetbleed: {33, 16, 58, Assumed, "a retpoline and one more jump"},
	RetpolineSRSO:     {36, 18, 62, Assumed, "a retpoline and one more call; the two share their misprediction"},
	ReturnRetbleed:    {1.5, 0.6, 4, Assumed, "a predicted ret"},
	ReturnSRSO:        {25, 12, 42, Assumed, "one misprediction and a call"},
	ReturnITS:         {1.5, 0.6, 4, Assumed, "a predicted ret"},
	ReturnDepth:       {4, 1.5, 8, Assumed, "a shift in memory, then a predicted ret"},
	Trampoline: {15, 5, 40, Derived,
		"Nakryiko, 2020: fmod_ret added 3.6 to 13 ns on an unnamed CPU; taken at 3 GHz"},

	FirstLine: {30, 15, 60, Derived, coldAsZen5},
	CodeLine:  {2.1, 1, 12, Derived, coldAsZen5},
	LateLine:  {18, 9, 36, Derived, coldAsZen5},
	DataLine:  {6, 3, 16, Derived, coldAsZen5},
	NewBranch: {0, 0, 5, Derived, coldAsZen5},
}}

type prices map[Event]Price

func profile(name, title string, ghz float64, cpu mitigation.CPU, own ...prices) *Profile {
	p := &Profile{Name: name, Title: title, GHz: ghz, CPU: cpu, Prices: Generic.Prices}
	for _, some := range own {
		for e, price := range some {
			p.Prices[e] = price
		}
	}
	return p
}

func measured(spread float64, source string, cycles map[Event]float64) prices {
	all := prices{}
	for e, n := range cycles {
		all[e] = Around(n, spread, source)
	}
	return all
}

// finest is the least that a timing can tell, in cycles for one event. A wide
// core hides cheap instructions behind branches, so a fit may price them at nothing.
const finest = 0.05

// Around is a measured price whose range is the given fraction either way, and is never empty.
func Around(cycles, spread float64, source string) Price {
	round := func(n float64) float64 { return float64(int(float64(n*100)+0.5)) / 100 }
	high := max(float64(cycles*(1+spread)), finest)
	return Price{round(cycles), round(cycles * (1 - spread)), round(high), Measured, source}
}
