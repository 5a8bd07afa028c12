package drawings

// A Clock is the time line that a figure's moving parts share. A page plays it with no help from the engine.
type Clock struct {
	Verb   string    // on the button that starts it
	Unit   string    // of every time in the figure
	End    float64   // it starts at 0
	Still  float64   // the moment that is drawn until it is played
	Rate   float64   // units to play each second, at most
	Frames []float64 // the moments to show in turn to a reader who wants no movement
}

// A Span is a stretch of a clock, from From up to but not including To.
type Span struct{ From, To float64 }

// forever is later than the end of any clock.
const forever = 1e9

// Holds reports whether a moment lies in the span.
func (s Span) Holds(time float64) bool { return s.From <= time && time < s.To }

// A Motion is a journey along a path, at a steady speed from each mark to the next.
type Motion struct {
	Path  Path
	Marks []Mark // in order of time
}

// A Mark says how far along its path a motion has come at some time.
type Mark struct{ Time, Distance float64 }

// Distance returns how far the motion has come.
func (m *Motion) Distance(time float64) float64 {
	before := m.Marks[0]
	if time < before.Time {
		return before.Distance
	}
	for _, next := range m.Marks[1:] {
		if time < next.Time {
			return mix(before.Distance, next.Distance, (time-before.Time)/(next.Time-before.Time))
		}
		before = next
	}
	return before.Distance
}

// Position returns where the motion has come to.
func (m *Motion) Position(time float64) Point { return m.Path.At(m.Distance(time)) }

// A Morph changes a stroke's path, over a span, into another with the same number of curves.
type Morph struct {
	Span
	Into Path
}

// At returns what a path has become.
func (m *Morph) At(p Path, time float64) Path {
	share := clamp((time-m.From)/(m.To-m.From), 0, 1)
	between := Path{end: p.end.toward(m.Into.end, share)}
	for i, c := range p.curves {
		between.curves = append(between.curves, c.toward(&m.Into.curves[i], share))
	}
	return between
}

// steady is a motion that covers a whole path in a span.
func steady(p Path, s Span) *Motion {
	return &Motion{Path: p, Marks: []Mark{{s.From, 0}, {s.To, p.Length()}}}
}

// Still is the moment that is drawn until the figure is played.
func (f Figure) Still() float64 {
	if f.Clock == nil {
		return 0
	}
	return f.Clock.Still
}

// IsSeen reports whether a shape is in sight at a moment.
func (s *Shape) IsSeen(time float64) bool { return s.During == nil || s.During.Holds(time) }

// Place returns where a shape is at a moment.
func (s *Shape) Place(time float64) Point {
	if s.Kind == Group && s.Motion != nil {
		return s.Motion.Position(time)
	}
	return s.At
}
