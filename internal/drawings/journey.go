package drawings

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// An Errand is one traced system call.
type Errand struct {
	Written string   // as a program would write it
	Done    string   // what has happened once it succeeds
	Hooks   []string // that it fires, in order, with repeats
}

// Journey draws a system call on its way through the kernel, with a spur at each hook that leads to the modules
// there. The report's own hook is the one at which a module may refuse.
func Journey(r *engine.Report, e Errand) Figure {
	j := journey{Report: r, Errand: e, trip: newTrip(r, r.Lane())}
	j.refused = j.trip.refused && slices.Contains(e.Hooks, r.Hook.Name)
	reached := true
	for _, hook := range e.Hooks {
		i := slices.IndexFunc(j.halts, func(h halt) bool { return h.hook == hook })
		if i < 0 {
			i, j.halts = len(j.halts), append(j.halts, halt{hook: hook})
		}
		if reached {
			j.halts[i].times++
			j.fired++
		}
		reached = reached && !(j.refused && hook == r.Hook.Name)
	}
	f := figure(j.summary(), j.draw)
	f.Lines = j.lines
	end := float64(j.fired)
	f.Clock = &Clock{Verb: "Call", Unit: "hooks", End: end, Still: end, Rate: 4}
	for _, h := range j.halts {
		f.Clock.Frames = append(f.Clock.Frames, j.firedBefore(h)+float64(h.times)/2)
	}
	f.Clock.Frames = append(f.Clock.Frames, end)
	return f
}

type journey struct {
	*engine.Report
	Errand
	trip    *trip
	halts   []halt // each hook once, in the order in which they first fire
	fired   int
	refused bool
}

// A halt is one hook, and how often the call fires it.
type halt struct {
	hook  string
	times int
}

func (h halt) name() string {
	if h.times > 1 {
		return h.hook + " × " + strconv.Itoa(h.times)
	}
	return h.hook
}

func (j journey) listeners(h halt) []engine.Callback {
	isOff := func(c engine.Callback) bool { return !c.Enabled }
	return slices.DeleteFunc(slices.Clone(j.Report.Hooks[h.hook]), isOff)
}

// reaches reports whether the call gets as far as one of a hook's callbacks.
func (j journey) reaches(h halt, c engine.Callback) bool {
	return h.times > 0 && (h.hook != j.Hook.Name || slices.Contains(j.trip.Call.Ran, c.Callback))
}

// firedBefore counts the firings of the halts ahead of one.
func (j journey) firedBefore(h halt) (count float64) {
	for _, earlier := range j.halts[:slices.Index(j.halts, h)] {
		count += float64(earlier.times)
	}
	return count
}

func (j journey) draw(c *canvas) {
	pitch, border := c.either(76, 46), 44.0
	x := c.either(12, 250)
	end := border + 22 + pitch*float64(len(j.halts)) + 18
	c.height = end + 22
	c.box("zone", Point{0, border}, c.width, c.height-border)
	c.label("soft fine", right, Point{c.width - 8, border - 13}, "your program")
	c.label("soft fine", right, Point{c.width - 8, border + 14}, "the kernel")
	start, finish := Point{x, 14}, Point{x, end}
	rails := from(start).lineTo(finish)
	m := &Motion{Path: from(start), Marks: []Mark{{0, 0}}}
	names := &canvas{width: c.width}
	for i, h := range j.halts {
		y := border + 22 + pitch*float64(i+1) - c.either(18, 23)
		whole, way := j.halt(names, h, Point{x, y})
		rails = rails.then(whole)
		if h.times > 0 {
			m.Path = m.Path.lineTo(way.start()).then(way)
			m.Marks = append(m.Marks, Mark{j.firedBefore(h) + float64(h.times)/2, m.Path.Length()})
			m.Path = m.Path.then(way.reversed())
		}
	}
	written, ending, looks := j.Written, j.Done, "bold"
	if j.refused {
		finish, written = start, written+" → "+j.trip.Call.Value
		ending, looks = "the call never gets here", "soft"
	}
	m.Path = m.Path.lineTo(finish)
	m.Marks = append(m.Marks, Mark{float64(j.fired), m.Path.Length()})
	c.stroke("rail", rails)
	c.stroke("route", m.Path).Motion = m
	c.dot("switch-on", start, 6)
	c.token(Point{}).Motion = m
	c.shapes = append(c.shapes, names.shapes...)
	c.label("fixed bold", left, start.plus(18, 0), written)
	c.label(looks, left, Point{x + 18, end}, ending)
}

// halt draws one hook's names and modules. It returns its spur, and as much of that as the call travels.
func (j journey) halt(c *canvas, h halt, at Point) (whole, way Path) {
	question, name, looks := asks[h.hook], h.name(), ""
	if h.times == 0 {
		looks = "soft"
	}
	if c.narrow() {
		c.label(looks, left, at.plus(18, -41), question)
		c.label("soft fixed-fine", left, at.plus(18, -24), name)
	} else {
		c.label(looks, right, at.plus(-16, -10), question)
		c.label("soft fixed-fine", right, at.plus(-16, 8), name)
	}
	whole = from(at.plus(0, -14)).levelTo(at.plus(14, 0))
	way = whole
	callbacks := j.listeners(h)
	if len(callbacks) == 0 {
		c.label("soft fine", left, at.plus(28, 0), "no module listens")
	}
	gap, needed := c.either(8, 14), 0.0
	for _, callback := range callbacks {
		needed += c.chipWidth(callback.LSM) + gap
	}
	x := at.X + c.either(18, 30)
	squeeze := min(1, (c.width-x)/needed)
	for _, callback := range callbacks {
		width := c.chipWidth(callback.LSM) * squeeze
		centre := Point{x + width/2, at.Y}
		x += width + gap*squeeze
		whole = whole.lineTo(centre)
		decides := h.hook == j.Hook.Name
		if !j.reaches(h, callback) {
			c.idleChip(callback.LSM, centre, width)
			continue
		}
		way = whole
		chip := c.chip(callback.LSM, centre, width)
		if decides {
			chip.Edit = "ui.refuse=" + url.QueryEscape(callback.LSM)
		}
		if decides && j.refused && j.trip.refuser() == callback.LSM {
			chip.Edit = "ui.refuse="
			c.noEntry(centre.plus(width/2-1, -chipHeight/2))
		}
	}
	return whole, way
}

func (j journey) summary() string {
	text := j.Written + " fires " + words.Plural(j.fired, "hook")
	if j.refused {
		return text + ". At " + j.Hook.Name + ", " + j.trip.refuser() +
			" refuses, and the program gets " + j.trip.Call.Value + "."
	}
	return text + ". No module objects, so " + j.Done + "."
}

func (j journey) lines() (lines []string) {
	for _, h := range j.halts {
		var modules []string
		for _, c := range j.listeners(h) {
			modules = append(modules, asked(c.LSM, j.reaches(h, c)))
		}
		lines = append(lines, h.name()+": "+asks[h.hook])
		lines = append(lines, "    "+cmp.Or(strings.Join(modules, ", "), "no module listens"))
	}
	return lines
}

// asks puts each hook of the drawn system calls in a few plain words.
var asks = map[string]string{
	"bprm_check_security":     "May this program run?",
	"bprm_committed_creds":    "It now has its privileges.",
	"bprm_committing_creds":   "Its privileges are changing.",
	"bprm_creds_for_exec":     "What label will it run under?",
	"bprm_creds_from_file":    "Does the file add privileges?",
	"cred_getsecid":           "Whose credentials are these?",
	"cred_prepare":            "Credentials are being copied.",
	"current_getsecid_subj":   "Which process is asking?",
	"current_getlsmprop_subj": "Which process is asking?",
	"cred_getlsmprop":         "Whose credentials are these?",
	"file_alloc_security":     "An open file is being set up.",
	"file_mprotect":           "May it change these pages?",
	"file_open":               "May it open this file?",
	"file_permission":         "May it read this file?",
	"file_post_open":          "Are the contents trusted?",
	"inet_conn_established":   "The connection is up.",
	"inet_conn_request":       "May the listener take this?",
	"inet_csk_clone":          "A socket inherits the request.",
	"inode_permission":        "May it follow this path?",
	"mmap_addr":               "May it map this address?",
	"mmap_file":               "May it map this file?",
	"req_classify_flow":       "What label does the reply get?",
	"sk_alloc_security":       "A socket is being set up.",
	"sk_clone_security":       "A socket is being copied.",
	"sk_getsecid":             "Whose socket is this?",
	"socket_connect":          "May it connect there?",
	"socket_sock_rcv_skb":     "May this packet be delivered?",
	"vm_enough_memory":        "May it use reserved memory?",
}
