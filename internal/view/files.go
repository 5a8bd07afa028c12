package view

import "github.com/lsmlab/lsmlab/engine"

// A File is one that was given to the check view. It has one of Text, Image and Refusal.
type File struct {
	Name    string        `json:"name"`
	Text    string        `json:"text,omitempty"`
	Image   *engine.Image `json:"image,omitempty"`
	Refusal string        `json:"refusal,omitempty"` // why it could not be read

	States Subjects `json:"states,omitempty"`
	IsPart bool     `json:"is_part,omitempty"` // in a fleet, it is of the same machine as the file before it
}

// Subjects is a set of the things of which a machine has only one.
type Subjects uint8

// Two files that state the same one of these are taken for two machines.
const (
	AnImage Subjects = 1 << iota
	ABuild
	ARunningLine
	AList // of the modules that have started
)
