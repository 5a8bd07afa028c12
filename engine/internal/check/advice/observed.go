package advice

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
)

// checkImage finds a config that cannot be that of the image which it came with.
func (m *machine) checkImage() {
	if m.Exact != nil && m.Exact.Contradictions != nil {
		m.report(finding.ContradictsImage, "", finding.About(m.Exact.Contradictions))
	}
}

// checkObserved compares what started with what should have.
func (m *machine) checkObserved() {
	if m.isOtherKernel() {
		m.checkOtherKernel()
		return
	}
	isExplained := m.Observed == nil || m.checkObservedList()
	isLate := m.Running != nil && m.Intended != nil && m.choosing(m.next.loader) != m.choosing(m.booted.loader)
	if isLate && isExplained {
		m.report(finding.NotApplied, m.choosing(m.next.loader), nil)
	}
}

// checkOtherKernel says what the kernel being judged starts, against the one that runs.
func (m *machine) checkOtherKernel() {
	lost := without(m.seen, slices.Concat(m.next.Active(), m.Remove, m.Forbid, m.asks().off)...)
	gained := without(m.next.Active(), m.seen...)
	cause := "This kernel"
	if m.hasImagesLine() {
		cause = "The image's own command line"
	}
	if lost != nil {
		kind := finding.KernelLoses
		kind.Curable = slices.ContainsFunc(lost, m.build.Builds)
		m.report(kind, commas(lost), finding.About(lost).And("symptom", symptomOf(lost)).And("cause", cause))
	}
	if gained != nil {
		m.report(finding.KernelGains, commas(gained), finding.About(gained).And("cause", cause))
	}
}

// checkObservedList reports how the observed list differs from the prediction, and returns true if it does not.
func (m *machine) checkObservedList() bool {
	observed := m.Observed.Names
	token := commas(observed)
	with := finding.With{"observed": token}
	vendors := filter(observed, m.isVendors)
	isPredicted := m.booted.FromCmdline || m.defaultKnown()
	draftDiffers := m.Intended != nil && !slices.Equal(m.booted.Active(), m.next.Active())

	isAsPredicted := m.explains(m.next) && (m.Running == nil || m.explains(m.booted))
	agrees := true
	switch {
	case isAsPredicted && (vendors == nil || !isPredicted):
	case draftDiffers && m.explains(m.booted):
		agrees = false
		absent := without(m.next.Active(), observed...)
		m.report(finding.NeverArrived, token, with.And("assuming", m.assuming(absent...)))
	case isPredicted:
		agrees = false
		expected := m.booted.Active()
		if m.Running == nil {
			expected = m.next.Active()
		}
		m.report(finding.ObservedDiffers, token, with.And("expected", commas(expected)))
	}
	if vendors != nil {
		m.report(finding.VendorModule, token, finding.About(vendors))
	}
	return agrees
}
