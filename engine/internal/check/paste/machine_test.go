package paste

import (
	"testing"
)

func TestMachine(t *testing.T) { checkShapes(t, "machine") }

func TestTheMachineIsTheOneThatCostsSee(t *testing.T) {
	f, err := factsOf("",
		"/proc/cpuinfo:vendor_id\t: AuthenticAMD\n/proc/cpuinfo:cpu family\t: 25\n/proc/cpuinfo:model\t\t: 1\n")
	if err != nil {
		t.Fatal(err)
	}
	m, err := f.Machine.Machine("")
	if err != nil || m.Core != "zen3" {
		t.Errorf("got %v, %v", m, err)
	}
}
