package seccomp

import (
	"math"
	"slices"
	"sort"
)

var (
	allow = Insn{Code: ret, K: Allow}
	deny  = Insn{Code: ret, K: Deny}
)

// prologue loads the call's number, which means nothing until the architecture is known.
var prologue = []Insn{
	{Code: ld, K: offsetArch},
	{Code: jeq, K: X8664, Jt: 1},
	{Code: ret, K: Kill},
	{Code: ld, K: offsetNr},
}

// decide appends the code that runs once a rule's number has matched.
func decide(p []Insn, rule Call) []Insn {
	if !rule.HasArg {
		return append(p, allow)
	}
	return append(p, // the machine has 32 bits, and an argument 64
		Insn{Code: ld, K: offsetArgHigh}, Insn{Code: jeq, K: uint32(rule.Arg >> 32), Jf: 3},
		Insn{Code: ld, K: offsetArgLow}, Insn{Code: jeq, K: uint32(rule.Arg), Jf: 1},
		allow, deny)
}

// match appends a rule, and the test that skips it for any other number.
func match(p []Insn, rule Call) []Insn {
	at := len(p)
	p = decide(append(p, Insn{Code: jeq, K: rule.Nr}), rule)
	p[at].Jf = uint8(len(p) - at - 1)
	return p
}

// Chain tries the rules in the order given.
func Chain(rules []Call) Filter {
	p := slices.Clone(prologue)
	for _, rule := range rules {
		p = match(p, rule)
	}
	return Filter{Insns: append(p, deny)}
}

// Tree finds the rule by binary search.
func Tree(rules []Call) Filter {
	sorted := slices.Clone(rules)
	sort.SliceStable(sorted, func(i, j int) bool { return sorted[i].Nr < sorted[j].Nr })
	return Filter{Insns: search(slices.Clone(prologue), sorted)}
}

func search(p []Insn, rules []Call) []Insn {
	at, half := len(p), len(rules)/2
	switch {
	case len(rules) == 0:
		return append(p, deny)
	case len(rules) == 1 && rules[0].HasArg:
		p = match(p, rules[0])
		p[at].Jf-- // sharing the rule's own denial keeps the largest tree within BPF_MAXINSNS
		return p
	case len(rules) == 1:
		return append(match(p, rules[0]), deny)
	}
	p = search(append(p, Insn{Code: jge, K: rules[half].Nr}), rules[:half])
	lower := len(p) - at - 1
	if lower <= math.MaxUint8 {
		p[at].Jt = uint8(lower)
	} else { // a conditional jump has only eight bits of reach
		p[at].Jf = 1
		p = slices.Insert(p, at+1, Insn{Code: ja, K: uint32(lower)})
	}
	return search(p, rules[half:])
}

// Table gives each rule a program of its own, and jumps to it by number.
func Table(rules []Call) Filter {
	f := Filter{slices.Concat(prologue, []Insn{{Code: tailCall}, deny}), map[uint32][]Insn{}}
	for _, rule := range rules {
		f.Array[rule.Nr] = decide(nil, rule)
	}
	return f
}
