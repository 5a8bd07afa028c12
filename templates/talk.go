package templates

// A Talk is a deck of slides. The first is the title's.
type Talk struct {
	Title, Description string
	Slides             []Slide
	Terms              []Term // that the slides link to, since a talk travels without the glossary
}

// A Term is a word, and what the glossary says of it.
type Term struct{ ID, Word, Meaning string }

// A Slide has either a Body or a figure. Its Title, Body and Notes are HTML.
type Slide struct {
	Title, Body, Notes string

	View  string // of its figure
	Steps []Step // of its figure; the first is how it starts
	Still *Still // of that first step; nil in the offline page
}

// A Step is one state of a slide's figure.
type Step struct {
	Text string // HTML
	Link string
}

// A Still is a figure as an image, for a reader without scripts.
type Still struct{ Path, Title string }
