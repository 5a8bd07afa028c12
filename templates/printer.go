package templates

import (
	"github.com/a-h/templ"

	"github.com/lsmlab/lsmlab/internal/answer"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/svg"
	"github.com/lsmlab/lsmlab/internal/view"
)

// A printer gives each of a sheet's blocks its template.
type printer struct {
	m     *view.Model
	parts []templ.Component
}

var _ figure.Templates = (*printer)(nil)

// blocks prints some of a model's blocks.
func blocks(m *view.Model, all ...sheet.Block) templ.Component {
	p := &printer{m: m}
	sheet.Print(p, all...)
	return templ.Join(p.parts...)
}

func (p *printer) add(c templ.Component) { p.parts = append(p.parts, c) }

func (p *printer) Heading(h sheet.Heading)       { p.add(heading(string(h))) }
func (p *printer) Para(s sheet.Para)             { p.add(para(string(s))) }
func (p *printer) Remark(r sheet.Remark)         { p.add(remark(string(r))) }
func (p *printer) Note(n sheet.Note)             { p.add(notes(string(n))) }
func (p *printer) Finding(f sheet.Finding)       { p.add(found(f)) }
func (p *printer) List(l sheet.List)             { p.add(list(p.m, l)) }
func (p *printer) Fold(f sheet.Fold)             { p.add(fold(p.m, f)) }
func (p *printer) Link(l sheet.Link)             { p.add(siteLink(p.m, l)) }
func (p *printer) Code(c sheet.Code)             { p.add(codeLines(c)) }
func (p *printer) Command(c sheet.Command)       { p.add(snippet("", string(c))) }
func (p *printer) Chips(c sheet.Chips)           { p.add(chips(c)) }
func (p *printer) Table(t sheet.Table)           { p.add(table(p.m, t)) }
func (p *printer) Bars(b sheet.Bars)             { p.add(bars(p.m.ID, b)) }
func (p *printer) Chart(c sheet.Chart)           { p.add(drawing(svg.Chart(c), p.m.Spare.OtherWidths)) }
func (p *printer) Drawing(d sheet.Drawing)       { p.add(drawing(d.Figure, p.m.Spare.OtherWidths)) }
func (p *printer) Listing(l sheet.Listing)       { p.add(listing(l)) }
func (p *printer) Beside(b sheet.Beside)         { p.add(beside(p.m, b)) }
func (p *printer) Buttons(b sheet.Buttons)       { p.add(buttons(p.m, b)) }
func (p *printer) Controls(names sheet.Controls) { p.add(controls(p.m, p.m.Controls(names...))) }
func (p *printer) Order(o sheet.Order)           { p.add(order(o)) }
func (p *printer) Dump(d sheet.Dump)             { p.add(dump(d)) }
func (p *printer) Registers(r sheet.Registers)   { p.add(registers(r)) }
func (p *printer) Machine(m sheet.Machine)       { p.add(machine(m)) }
func (p *printer) Playground(w figure.Workbench) { p.add(playground(p.m, w)) }
func (p *printer) Check(c figure.Check)          { p.add(check(p.m, c)) }
func (p *printer) Part(r answer.Part)            { p.add(part(p.m, r)) }
func (p *printer) Summary(s answer.Summary)      { p.add(summary(s)) }
func (p *printer) Share(s figure.Sharing)        { p.add(share(p.m, s)) }
