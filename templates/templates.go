// Package templates writes lsmlab's HTML. The same components set the
// prerendered pages and the live updates in the browser.
//
// Its arguments are internal types: it is not part of the public API.
package templates

//go:generate go tool templ generate -log-level warn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/lsmlab/lsmlab/internal/svg"
)

// hue is the class that carries a module's colour.
func hue(lsm string) string { return svg.Hue(lsm) }

// classes joins the names that are not empty.
func classes(names ...string) string {
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), " ")
}

func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// percent places a value on a scale. Geometry goes in SVG attributes, because a strict policy forbids inline styles.
func percent(value, scale float64) string {
	return strconv.FormatFloat(100*max(0, min(1, value/scale)), 'f', 2, 64) + "%"
}

// prose sets the kernel's names in a sentence, and any word in backticks, as code.
func prose(sentence string) templ.Component {
	words := strings.Split(sentence, " ")
	for i, word := range words {
		name := strings.TrimRight(word, ".,:;?")
		isCode := strings.ContainsAny(name, "_=`") || strings.HasPrefix(name, "%") || strings.HasPrefix(name, "-E")
		if isCode {
			words[i] = "<code>" + templ.EscapeString(strings.Trim(name, "`")) + "</code>" + word[len(name):]
		} else {
			words[i] = templ.EscapeString(word)
		}
	}
	return templ.Raw(strings.Join(words, " "))
}

// breakingAfter lets a long name or list break at its own joints, and not in the middle of a word.
func breakingAfter(text, joint string) templ.Component {
	return templ.Raw(strings.ReplaceAll(templ.EscapeString(text), joint, joint+"<wbr>"))
}
