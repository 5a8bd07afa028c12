package paste

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/lex"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// Bounds on what is listed, so that the answer stays small whatever the input. The answer says when one is reached.
const (
	maxSpans   = 200
	maxRemarks = 20
	maxExcerpt = 120 // bytes of the user's text repeated in a message
)

// A reader makes one pass over the sources, a statement at a time. A statement
// is a line, with those that continue it.
type reader struct {
	variant
	Facts
	cursor
	ledger
	configState
	lineState
	grubState
	listState
	logState
	machineState

	paste   *Paste
	readers []shapeReader
	passing finding.Finding // about the first line that is on the subject, if none says more
	lines   int             // in all sources so far
	weighed int             // statements, of those that count towards the limit
	err     error

	recognised, sawDiff, sawCurly bool
}

// A cursor is where the reader is, and what that place is known to be.
type cursor struct {
	source string
	index  int    // of the source
	rest   string // the source's unread text
	number int    // of the last line read
	first  int    // the number of the statement's first line
	depth  int    // how many commands' files enclose the text at hand

	about    string // the command whose output is being read, or the file's name
	aboutIs  origin
	linesIn  int    // statements read of that output
	prefixed bool   // about came from grep's prefix, so it ends with the prefix
	prompt   string // the last one seen
	quoted   bool   // the statement's first line is quoted with ">"
	inHunk   bool   // every line has a diff's sign
	inAngles bool   // the diff marks its sides with < and >
}

// An origin is a file whose name changes how its lines are read.
type origin int

const (
	anyFile origin = iota
	procCmdlineFile
	procCmdlineInPieces // a parameter on each line
	securityfsFile
	kernelCmdlineFile // /etc/kernel/cmdline, or a file of /etc/cmdline.d
	piCmdlineFile
	piConfigFile
	grubFile
	statusReport // the output of a command such as getenforce
)

func originOf(about string) origin {
	isCut := lex.ContainsAny(about, "tr ", "xargs", "grep -o")
	switch {
	case strings.Contains(about, procCmdline) && isCut:
		return procCmdlineInPieces
	case strings.Contains(about, procCmdline):
		return procCmdlineFile
	case strings.Contains(about, securityfs):
		return securityfsFile
	case lex.ContainsAny(about, "kernel/cmdline", "cmdline.d"):
		return kernelCmdlineFile
	case strings.Contains(about, "cmdline.txt"):
		return piCmdlineFile
	case lex.ContainsAny(about, "/boot/config.txt", "/firmware/config.txt"):
		return piConfigFile
	case lex.ContainsAny(about, grubDefaults, "grub.d/"):
		return grubFile
	case hasAnyPrefix(strings.TrimPrefix(about, "sudo "), "getenforce", "aa-enabled"):
		return statusReport
	}
	return anyFile
}

func newReader(v variant, p *Paste) *reader {
	r := &reader{variant: v, paste: p, readers: shapeReaders()}
	r.loose = newPart("")
	r.Vulnerabilities = map[string]string{}
	r.index = -1
	for _, s := range p.Sources {
		r.hasGRUB = r.hasGRUB || strings.Contains(s.Text, grubAlways)
	}
	return r
}

func (r *reader) read(s Source) {
	r.cursor = cursor{source: s.Name, index: r.index + 1, rest: s.Text}
	r.enter(s.Name)
	r.lines += strings.Count(s.Text, "\n")
	if r.lines > limit.Lines && r.err == nil {
		r.err = limit.Exceeded("the input has more than the limit of %d lines", limit.Lines)
	}
	for r.rest != "" && r.err == nil && r.weighed <= limit.Statements {
		unread := r.rest
		raw := r.next()
		r.first = r.number
		r.claims = r.claims[:0]
		// Most lines of most pastes are a config's, untouched.
		if !r.prefixed && r.plainAssignment(raw) {
			r.mark(Build, raw)
			continue
		}
		kind, found := r.statement(raw)
		statement := unread[:len(unread)-len(r.rest)]
		mayHaveMention := found&mayMention != 0 || r.number > r.first
		if mayHaveMention {
			r.noticeQuotedPrintable(statement)
		}
		if mayHaveMention && r.audit(statement) && kind != Command {
			kind = Unclear
		}
		if kind == Running || kind == Intended || kind == Observed {
			statement = strings.TrimSuffix(statement, "\n")
			r.noticeCutLine(statement, kind)
			r.noticeCutWord(statement)
		}
		r.followLog(raw, kind)
		r.mark(kind, raw)
		r.weigh(kind)
	}
	r.endBoot()
	r.enter("")
}

// weigh counts the statements that take time to read. No machine's account of itself has very many.
func (r *reader) weigh(kind Kind) {
	switch kind {
	case Intended, Running, Observed, Release, Unclear, Command:
		r.weighed++
	}
	if r.weighed > limit.Statements {
		r.tooMany("commands, settings and lists", limit.Statements)
	}
}

// readFile reads what a command writes to a file, as if the file had been printed.
func (r *reader) readFile(path, text string) Kind {
	const maxDepth = 3
	if r.depth == maxDepth {
		return Command
	}
	outer := r.cursor
	r.rest, r.depth, r.inHunk = text, r.depth+1, false
	r.enter(path)
	result := Command
	for r.rest != "" && r.err == nil && r.weighed <= limit.Statements {
		kind, _ := r.statement(r.next())
		r.weigh(kind)
		if kind != filler && kind != Ignored {
			result = kind
		}
	}
	r.enter("")
	r.cursor = outer
	return result
}

// finish turns what was gathered over many lines into facts.
func (r *reader) finish() {
	r.finishGRUB()
	r.finishNix()
	r.finishBootconfig()
	r.finishBuilt()
	r.finishDoubts()
	r.finishCutLine()
	if !r.recognised && !r.sawDiff {
		r.lastResort()
	}
}

func (r *reader) next() (line string) {
	line, r.rest, _ = strings.Cut(r.rest, "\n")
	r.number++
	return line
}

// peek returns the next line without its wrapping, and does not consume it.
func (r *reader) peek() string {
	line, _, _ := strings.Cut(r.rest[:min(len(r.rest), limit.Line)], "\n")
	return stripMarkdown(trim(stripEscapes(line)))
}

// enter notes that the output of another file or command begins.
func (r *reader) enter(about string) {
	r.closeEntry()
	r.closePieces()
	r.closeNames()
	r.about, r.aboutIs = about, originOf(about)
	r.linesIn, r.prefixed = 0, false
	r.current, r.fileVersion = nil, versionAfter(about, "config-")
	r.grubPath = grubPathIn(about)
}

// statement reads one line, and any that continue it. It also returns the first line's cues.
func (r *reader) statement(raw string) (Kind, cues) {
	found := cuesOf(raw)
	if len(raw) > limit.Line {
		raw = trim(raw)
	}
	if len(raw) > limit.Line {
		if r.aboutIs != anyFile || found&mayMention != 0 && mentions(stripEscapes(raw)) != nil {
			r.refuse("the line", limit.Line)
		}
		return Ignored, 0
	}
	text, kind := trim(raw), Kind("")
	r.quoted = false
	if found&hasPunctuation != 0 || r.prefixed {
		text, kind = r.unwrap(raw)
	}
	if kind == "" {
		kind = r.unwrapped(text, found)
	}
	return kind, found
}

func (r *reader) unwrapped(text string, found cues) Kind {
	switch {
	case r.about == procCmdline && text != "": // the file itself, which needs no recognising
		return r.runningLine(text)
	case r.aboutIs == statusReport && text != "":
		return r.status(text)
	}
	kind := r.shapeWith(text, found)
	if kind != filler && kind != Command {
		r.linesIn++
	}
	return kind
}

// A shapeReader knows one kind of line. It returns "" for any other.
type shapeReader struct {
	read func(*reader, string) Kind
	cues cues // the line has one of these; none if it is told by how the line begins
}

// shapeReaders returns those that a line is offered to, in turn. Results come before settings,
// and commands before both, because each can contain what looks like the next.
func shapeReaders() []shapeReader {
	return []shapeReader{
		{(*reader).config, 0},
		{(*reader).leadingList, mayMention},
		{(*reader).command, 0},
		{(*reader).comment, 0},
		{(*reader).log, mayMention | mayBeLogged},
		{(*reader).bootEntry, 0},
		{(*reader).hostSetting, mayNameKey},
		{(*reader).numberedName, 0},
		{(*reader).labelledList, mayMention},
		{(*reader).symptom, mayMention | mayBeLogged},
		{(*reader).releaseAlone, 0},
		{(*reader).machine, mayDescribe},
		{(*reader).parameters, mayMention | mayBeCmdline},
	}
}

// shape reads text that some reader has found within its line.
func (r *reader) shape(text string) Kind { return r.shapeWith(text, everyCue) }

func (r *reader) shapeWith(text string, found cues) Kind {
	if text == "" {
		return filler
	}
	kind := r.script(text)
	switch {
	case kind != "":
		return kind
	case !mayHoldShape(text):
		return r.loneWord(text)
	case r.aboutIs == procCmdlineInPieces || r.aboutIs == piCmdlineFile:
		found |= mayBeCmdline
	}
	for _, s := range r.readers {
		if s.cues != 0 && s.cues&found == 0 {
			continue
		}
		kind = s.read(r, text)
		if kind != "" {
			return kind
		}
	}
	return r.mentionedRelease(text)
}

// mayHoldShape turns away single words and scraps, of which a large input can have millions.
func mayHoldShape(text string) bool {
	const scrap = 12
	isOneWord := span(text, lex.IsWord) == len(text)
	if isOneWord {
		return isProgram(text) || hasAnyPrefix(text, "nospectre", "lsm", "quiet")
	}
	if len(text) >= scrap || lex.IsDigit(text[0]) || strings.ContainsAny(text, "=$#[({:,") {
		return true
	}
	word, _ := firstWord(text)
	return isProgram(word) || hasAnyPrefix(text, "lsm", "quiet", "ro ", "rw ", "title ", "label ", "LABEL ", "Linux ")
}

// comment accounts for a setting or a sentence behind "#". Anything else there
// may be a root prompt or an unknown syntax, and is left to the audit.
func (r *reader) comment(text string) Kind {
	if text[0] != '#' {
		return ""
	}
	if mentions(text) == nil {
		return filler
	}
	body := strings.TrimLeft(text, "# \t")
	key, _, _ := strings.Cut(body, "=")
	hasKey := span(body, lex.IsWord) > 0 && namesKernelArguments(strings.Trim(key, " :"))
	isSetting := startsSetting(body) || isPlainParameters(body) || hasKey
	followsSetting := r.linesIn > 0 && r.aboutIs != anyFile
	if !isSetting && !followsSetting {
		return Ignored
	}
	r.claim(text)
	if isSetting {
		r.remark(finding.CommentedOut, text, nil)
		r.recognised = true
	}
	return Ignored
}

// mark records what the statement was taken for.
func (r *reader) mark(kind Kind, raw string) {
	if kind == filler {
		return
	}
	r.recognised = r.recognised || kind != Ignored && kind != Command
	if kind == Ignored {
		r.notePassing(raw)
	}
	n := len(r.Spans)
	continues := n > 0 && r.Spans[n-1].Kind == kind && r.Spans[n-1].Source == r.source && r.Spans[n-1].Last < r.first
	switch {
	case r.Omitted == 0 && continues:
		r.Spans[n-1].Last = r.number
	case n == maxSpans:
		r.Omitted += r.number - r.first + 1
	case kind == Ignored || kind == Unclear:
		r.Spans = append(r.Spans, Span{r.source, r.first, r.number, kind, excerpt(trim(stripEscapes(raw)))})
	default:
		r.Spans = append(r.Spans, Span{r.source, r.first, r.number, kind, ""})
	}
}

func (r *reader) place() finding.Place { return finding.Place{Input: r.source, Line: r.first} }

// remark reports something about the statement at hand, unless the same has been said already.
func (r *reader) remark(kind finding.Kind, token string, with finding.With) {
	if len(r.Remarks) > maxRemarks {
		return
	}
	token = excerpt(spellUnknown(token))
	isRepeat := slices.ContainsFunc(r.Remarks, func(f finding.Finding) bool {
		return f.Code == kind.Code && f.Severity == kind.Severity && f.Token == token
	})
	if isRepeat {
		return
	}
	f := kind.At(token, with)
	if len(r.Remarks) == maxRemarks {
		f = finding.MoreFindings.At("", finding.With{"limit": strconv.Itoa(maxRemarks)})
	}
	f.Place = r.place()
	r.Remarks = append(r.Remarks, f)
}

// unsettle reports something that leaves the answer unknown.
func (r *reader) unsettle(kind finding.Kind, token string, with finding.With) {
	r.Unsettled, r.recognised = true, true
	r.remark(kind, token, with)
}

// tooMany reports, once, that facts of some kind are no longer being kept.
func (r *reader) tooMany(what string, most int) {
	if !slices.Contains(r.overflowed, what) {
		r.overflowed = append(r.overflowed, what)
		r.unsettle(finding.TooManyToWeigh, "", finding.With{"what": what, "limit": strconv.Itoa(most)})
	}
}

func (r *reader) refuse(what string, most int) {
	if r.err == nil {
		r.err = limit.Exceeded("line %d of %s: %s is longer than the limit of %d bytes", r.first, r.source, what, most)
	}
}

func (r *reader) tooLong() { r.refuse("the value", limit.Cmdline) }

func excerpt(s string) string {
	if len(s) > maxExcerpt {
		return strings.ToValidUTF8(s[:maxExcerpt], "") + "…"
	}
	return s
}
