package cases

import (
	"cmp"
	"math"

	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
)

func workUring(w *work, s Scenario) error {
	// The hook was measured in 2022, so a later kernel's mitigations would charge it for what it never paid.
	k, err := s.BootSeries()
	if err != nil {
		return err
	}
	device := w.number(
		Param{Name: "device", Label: "Time a command takes without the hook", Unit: "ns", Min: 50, Max: 5000, Step: 1},
		math.Round(nullRun.Device()))
	modules := w.number(Param{Name: "modules", Label: "Modules on the hook", Max: 6, Step: 1}, 1)
	design := w.choice("design", "Design", cmp.Or(s.Dispatch, "list"), "list", "static")
	w.choice("show", "Show", "split", "split", "devices")
	err = w.checked()
	if err != nil {
		return err
	}
	measured, measuredErr := k.Pair("uring_cmd", meter.Modules(1))
	chosen, chosenErr := k.Pair("uring_cmd", meter.Modules(int(modules)))
	err = cmp.Or(measuredErr, chosenErr)
	if err != nil {
		return err
	}

	w.CPU = k.Profile.Title
	compareDevices(w)
	ghz := k.Profile.GHz
	list := chosen.List.Cycles / ghz
	static := chosen.Static.Cycles / ghz
	policy := policyTime(measured.List.Cycles / ghz)
	if modules == 0 {
		policy = 0
	}
	dispatched := list
	if design == "static" {
		dispatched = static
	}
	w.putRange("dispatch with a list", chosen.List.Low/ghz, chosen.List.High/ghz, "ns")
	w.put(assumed, "device", device, "ns")
	w.put(modelled, "dispatch", dispatched, "ns")
	w.put(modelled, "dispatch-list", list, "ns")
	w.put(modelled, "dispatch-static", static, "ns")
	w.put(modelled, "saving", list-static, "ns")
	w.put(fitted, "policy", policy, "ns")
	w.put(fitted, "total", dispatched+policy, "ns")
	w.put(fitted, "loss", 100*lostBandwidth(dispatched+policy, device), "%")
	w.put(fitted, "loss-list", 100*lostBandwidth(list+policy, device), "%")
	w.put(fitted, "loss-static", 100*lostBandwidth(static+policy, device), "%")

	w.note("Published: Granados, September 2022, at 4 KiB a command. " +
		"The hook's time is fitted to /dev/null, so only NVMe is a prediction.")
	w.note("The thread names no CPU. Dispatch is priced on " + w.CPU + " and the series preset's Linux 6.1, " +
		"whatever the scenario's build; policy is the rest, assuming one module on a list. " +
		"Further modules are empty, like an idle bpf.")
	if measured.List.Cycles/ghz > nullRun.Hook() {
		w.note("Here dispatch alone takes longer than the whole measured hook, " +
			"so the measurement was not made on such a machine.")
	}
	return nil
}

// compareDevices fits the hook's time to /dev/null, and tries it on NVMe.
func compareDevices(w *work) {
	hook, nvme := nullRun.Hook(), nvmeRun.Device()
	w.put(published, "null-with", commandTime(nullRun.With), "ns")
	w.put(published, "null-without", nullRun.Device(), "ns")
	w.put(published, "null-hook", hook, "ns")
	w.put(published, "null-loss", 100*lostBandwidth(hook, nullRun.Device()), "%")
	w.put(published, "nvme-without", nvme, "ns")
	w.put(published, "nvme-hook", nvmeRun.Hook(), "ns")
	w.put(published, "nvme-loss", 100*lostBandwidth(nvmeRun.Hook(), nvme), "%")
	w.put(fitted, "hook", hook, "ns")
	w.put(modelled, "nvme-predicted-loss", 100*lostBandwidth(hook, nvme), "%")
	w.put(modelled, "nvme-predicted", bandwidthOf(nvme+hook)/mebibyte, "MiB/s")
	w.put(modelled, "nvme-miss", nvmeRun.Hook()-hook, "ns")
}

// commandSize is the size of one command, in bytes.
const commandSize = 4096

// Units of bandwidth, in bytes a second.
const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// A uringRun is one device's bandwidth with the uring_cmd hook and without, in bytes a second.
type uringRun struct{ With, Without float64 }

// Granados's measurements, September 2022.
var (
	nullRun = uringRun{30.16 * gibibyte, 40.61 * gibibyte}
	nvmeRun = uringRun{1341 * mebibyte, 1362 * mebibyte}
)

// commandTime returns the nanoseconds from one command to the next. Many are in flight, so it is not their latency.
func commandTime(bandwidth float64) float64 { return commandSize * 1e9 / bandwidth }

// bandwidthOf is the inverse of commandTime.
func bandwidthOf(nanoseconds float64) float64 { return commandSize * 1e9 / nanoseconds }

// Device returns the nanoseconds that a command takes without the hook.
func (r uringRun) Device() float64 { return commandTime(r.Without) }

// Hook returns the nanoseconds that the hook adds.
func (r uringRun) Hook() float64 { return commandTime(r.With) - commandTime(r.Without) }

// lostBandwidth returns the fraction of bandwidth that a hook takes from a device.
func lostBandwidth(hook, device float64) float64 { return hook / (hook + device) }

// policyTime returns what is left of the measured hook once its dispatch is paid for.
func policyTime(dispatch float64) float64 { return max(0, nullRun.Hook()-dispatch) }
