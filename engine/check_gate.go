package engine

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// Failed reports whether any finding is an error, or is one that the request's FailOn names.
func (d Diagnosis) Failed() bool { return slices.ContainsFunc(d.Findings, d.Fails) }

// Fails reports whether a finding makes the check fail. A severity in FailOn takes in the graver ones too.
// Input that could not be settled fails any gate, since it may hide the finding that the gate is for.
func (d Diagnosis) Fails(f Finding) bool {
	rank := func(severity string) int { return slices.Index(finding.Severities, finding.Severity(severity)) }
	hidesOthers := f.Severity == string(finding.Warning) && slices.Contains(unsettling, f.Code)
	return f.Severity == string(finding.Error) || slices.ContainsFunc(d.FailOn, func(gate string) bool {
		return gate == f.Code || rank(f.Severity) <= rank(gate) || hidesOthers && gate != string(finding.Error)
	})
}

var unsettling = []string{
	finding.Candidate.Code, finding.NotEvaluated.Code, finding.Ambiguous.Code, finding.SeveralMachines.Code,
}

func validateFailOn(gates []string) error {
	valid := slices.Clone(finding.Codes)
	for _, severity := range finding.Severities {
		valid = append(valid, string(severity))
	}
	for _, gate := range gates {
		if !slices.Contains(valid, gate) {
			return spell.Unknown("severity or finding", gate, valid)
		}
	}
	return nil
}
