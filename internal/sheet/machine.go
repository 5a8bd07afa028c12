package sheet

// Registers are parts of the CPU, with what they hold after a step.
type Registers []Register

// A Register is one of those.
type Register struct{ Name, Value string }

func (all Registers) PrintTo(p Printer) {
	if page, ok := p.(Page); ok {
		page.Registers(all)
		return
	}
	p.Code(all.code())
}

func (all Registers) code() (code Code) {
	for _, r := range all {
		code = append(code, Line{Text: r.Name + " " + r.Value})
	}
	return code
}

// A Machine is the CPU's state after a step: some registers, and where a ret would go.
type Machine struct {
	Registers   Registers
	Real, Guess Path // by the stack, and by the return predictor
	Taken       bool // the step is a return that was mispredicted
}

// A Path is where something says that a return goes, and the instructions there.
type Path struct {
	Who, To string
	Texts   []string
	Fate    string
}

func (m Machine) PrintTo(p Printer) {
	if page, ok := p.(Page); ok {
		page.Machine(m)
		return
	}
	code := m.Registers.code()
	for _, path := range []Path{m.Real, m.Guess} {
		code = append(code, Line{Text: path.Who + " " + path.To})
		for _, text := range path.Texts {
			code = append(code, Line{Text: "    " + text})
		}
		if path.Fate != "" {
			code = append(code, Line{Text: "    (" + path.Fate + ")"})
		}
	}
	p.Code(code)
}
