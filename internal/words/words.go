// Package words writes counts, lists and numbers as every figure and answer has them.
package words

import (
	"slices"
	"strconv"
	"strings"
)

// Plural writes "1 slot" or "2 slots".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// And joins names as a sentence does.
func And(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// Few is And for a list that may be long, in a sentence that must stay short.
func Few(names []string) string { return first(3, names) }

// Several is Few for a note, which has more room.
func Several(names []string) string { return first(8, names) }

// first names the first few, and counts the rest if that saves anything.
func first(few int, names []string) string {
	if len(names) > few+1 {
		names = append(slices.Clone(names[:few]), strconv.Itoa(len(names)-few)+" more")
	}
	return And(names)
}

// Capital begins a sentence. A first word that is a symbol or a parameter keeps its case.
func Capital(text string) string {
	first, _, _ := strings.Cut(text, " ")
	isName := strings.ContainsAny(first, "_=")
	if text == "" || isName {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Sentence writes an error as a sentence.
func Sentence(err error) string { return Capital(strings.TrimSuffix(err.Error(), ".")) + "." }
