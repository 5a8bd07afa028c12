package meter

// A Patched is a function before boot and after.
type Patched struct {
	Name              string
	Address           uint64
	Compiled, Running []byte
}

// RealFunctions patches every function of the image.
func (m Meter) RealFunctions() ([]Patched, error) {
	boot := m.boot()
	var all []Patched
	for i := range boot.Kernel.Functions {
		f := &boot.Kernel.Functions[i]
		running, err := boot.Running(f)
		if err != nil {
			return nil, err
		}
		all = append(all, Patched{f.Name, f.Address, f.Bytes, running})
	}
	return all, nil
}
