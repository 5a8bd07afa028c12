package paste

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// expand returns the text of a word in an assignment, where nothing is split or globbed.
func (sh *shell) expand(parts []syntax.WordPart, isQuoted bool) value {
	var sum value
	for _, part := range parts {
		v := value{doubt: sh.placeOf(part)}
		switch part := part.(type) {
		case *syntax.Lit:
			v = value{text: unescape(part.Value, isQuoted)}
		case *syntax.SglQuoted:
			if !part.Dollar && !isQuoted {
				v = value{text: part.Value}
			}
		case *syntax.DblQuoted:
			if !part.Dollar {
				v = sh.expand(part.Parts, true)
			}
		case *syntax.ParamExp:
			v = sh.parameter(part, isQuoted)
		}
		if len(sum.text) <= limit.Cmdline {
			sum.text += v.text
		}
		sum.doubt = cmp.Or(sum.doubt, v.doubt)
	}
	return sum
}

// unescape removes the backslashes that sh does. Within double quotes they guard only a few characters.
func unescape(text string, isQuoted bool) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		guardsNext := text[i] == '\\' && i+1 < len(text)
		if guardsNext && (!isQuoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// parameter expands $NAME, and ${NAME} with a default, an alternative, or a literal to take off one end.
func (sh *shell) parameter(p *syntax.ParamExp, isQuoted bool) value {
	place := sh.placeOf(p)
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Names != 0 {
		return value{doubt: place}
	}
	name := p.Param.Value
	v, isShown := sh.variables[name]
	sh.wasRead[name] = true
	if !isShown || p.Repl != nil {
		v.doubt = cmp.Or(v.doubt, place)
	}
	if p.Exp == nil {
		return v
	}

	isEmpty := !v.isSet || v.text == "" && strings.HasPrefix(p.Exp.Op.String(), ":")
	operand := func() value {
		if p.Exp.Word == nil {
			return value{doubt: v.doubt}
		}
		word := sh.expand(p.Exp.Word.Parts, isQuoted)
		return value{word.text, true, cmp.Or(v.doubt, word.doubt)}
	}
	result := v
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if isEmpty || v.text == inherited && operand().text != "" {
			result = operand()
		}
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		result = value{doubt: v.doubt}
		if !isEmpty {
			result = operand()
		}
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		pattern := operand()
		result.text, result.doubt = strings.TrimSuffix(v.text, pattern.text), pattern.doubt
		if strings.HasPrefix(p.Exp.Op.String(), "#") {
			result.text = strings.TrimPrefix(v.text, pattern.text)
		}
		if strings.ContainsAny(pattern.text, "*?["+inherited) || strings.Contains(v.text, inherited) {
			result.doubt = cmp.Or(result.doubt, place)
		}
	default:
		result.doubt = cmp.Or(v.doubt, place)
	}
	// What is inherited may be empty or not. That matters unless the result is the same either way.
	if v.text == inherited && trim(result.text) != inherited {
		result.doubt = cmp.Or(result.doubt, place)
	}
	if strings.HasSuffix(p.Exp.Op.String(), "=") {
		sh.set(name, result, *place)
	}
	return result
}
