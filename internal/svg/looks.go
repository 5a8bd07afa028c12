package svg

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/lsmlab/lsmlab/engine"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/web"
)

// A look is one property of a shape. Drawing programs read attributes and little CSS, so an export
// takes each shape's looks from the page's own style sheets and writes them out.
type look struct{ name, value string }

// A rule is a simple selector and what it declares.
type rule struct {
	selector string
	looks    []look
}

var rules = sync.OnceValue(func() []rule { return parseRules(web.Looks) })

func parseRules(css string) (all []rule) {
	for block := range strings.SplitSeq(withoutComments(css), "}") {
		selectors, body, _ := strings.Cut(block, "{")
		var declared []look
		for declaration := range strings.SplitSeq(body, ";") {
			name, value, found := strings.Cut(declaration, ":")
			if found {
				declared = append(declared, look{strings.TrimSpace(name), strings.TrimSpace(value)})
			}
		}
		for selector := range strings.SplitSeq(selectors, ",") {
			all = append(all, rule{strings.TrimSpace(selector), declared})
		}
	}
	return all
}

func withoutComments(css string) string {
	before, rest, found := strings.Cut(css, "/*")
	if !found {
		return css
	}
	_, after, _ := strings.Cut(rest, "*/")
	return before + withoutComments(after)
}

// looks returns a shape's properties. Of two rules the later wins, as in the style sheet.
func looks(s *drawings.Shape, lsm string, dark bool) (all []look) {
	selectors := []string{":root", "." + Hue(lsm), ".shapes " + tags[s.Kind]}
	for class := range strings.FieldsSeq(s.Class) {
		selectors = append(selectors, ".shapes ."+class)
	}
	variables := map[string]string{}
	for _, r := range rules() {
		if !slices.Contains(selectors, r.selector) {
			continue
		}
		for _, l := range r.looks {
			if strings.HasPrefix(l.name, "--") {
				variables[l.name] = l.value
			} else if r.selector != ":root" {
				all = append(slices.DeleteFunc(all, func(old look) bool { return old.name == l.name }), l)
			}
		}
	}
	for i := range all {
		all[i].value = resolve(all[i].value, variables, dark)
	}
	return all
}

// resolve reduces var() and light-dark() to a plain value.
func resolve(value string, variables map[string]string, dark bool) string {
	function, arguments, _ := strings.Cut(strings.TrimSuffix(value, ")"), "(")
	first, second, _ := strings.Cut(arguments, ", ")
	switch {
	case function == "light-dark" && dark:
		return second
	case function == "light-dark":
		return first
	case function == "var" && variables[first] != "":
		return resolve(variables[first], variables, dark)
	case function == "var":
		return resolve(second, variables, dark)
	}
	return value
}

// darkRules turn a light image dark in a browser whose reader prefers that. A drawing program passes over them.
func darkRules() string {
	var css strings.Builder
	for _, r := range rules() {
		for _, l := range r.looks {
			light, dark := resolve(l.value, nil, false), resolve(l.value, nil, true)
			if light != dark {
				fmt.Fprintf(&css, `[fill="%[1]s"]{fill:%[2]s}[stroke="%[1]s"]{stroke:%[2]s}`, light, dark)
			}
		}
	}
	return "@media (prefers-color-scheme:dark){" + css.String() + "}"
}

var modules = engine.Choices().Modules

// spareHues is how many colours there are for the modules that no release has, such as a vendor's or a user's.
const spareHues = 6

// Hue is the class that carries a module's colour. Text from a paste that could be no module's name gets none.
func Hue(lsm string) string {
	if slices.Contains(modules, lsm) {
		return "m-" + lsm
	}
	isStray := func(c rune) bool { return c != '_' && c != '-' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	if lsm == "" || strings.ContainsFunc(lsm, isStray) {
		return ""
	}
	sum := 0
	for _, c := range lsm {
		sum += int(c)
	}
	return "m-spare" + strconv.Itoa(sum%spareHues)
}
