package code

// A Step is one executed instruction, and the machine after it.
type Step struct {
	Address uint64
	Instruction
	Symbol  *Symbol
	Taken   bool   // control did not fall through
	Next    uint64 // the next instruction's address
	Guess   uint64 // for a mispredicted return, where the predictor went instead; otherwise 0
	Assumed bool   // a branch on an unknown value, whose way was chosen
	Data    uint64 // the address that it reads or writes, if that is a variable's; otherwise 0

	// The words among these may be Unknown.
	Result         uint64 // the register that holds a function's result
	Pointer        uint64 // the register that indirect calls go through
	StackTop       uint64 // 0 if the stack is empty
	PredictorTop   uint64 // 0 if the return predictor is empty
	StackDepth     int    // in words
	PredictorDepth int
}

// CacheLine is the size of one, in bytes.
const CacheLine = 64

// Unknown stands for a word that depends on the caller, or on a function that is not loaded.
// It is neither an address nor the extension of a 32-bit number.
const Unknown = 1 << 63

// EntersCallback reports whether the step is the first of a module's callback.
func (s *Step) EntersCallback() bool {
	return s.Symbol.Purpose == Callback && s.Address == s.Symbol.Address
}

// longestGuess is how many instructions of a wrong guess are worth showing.
const longestGuess = 3

// Speculate follows a wrong guess until something stops speculation, and returns the addresses on the way.
func (p *Program) Speculate(guess uint64) []uint64 {
	var path []uint64
	for guess != 0 && len(path) < longestGuess {
		in, err := p.Fetch(guess)
		if err != nil {
			break
		}
		path = append(path, guess)
		if in.Flow.Ends() {
			break
		}
		guess += uint64(in.Len)
	}
	return path
}
