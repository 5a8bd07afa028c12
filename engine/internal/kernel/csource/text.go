package csource

import "strings"

// Uncomment replaces comments with spaces. Lines and offsets stay as they were.
func Uncomment(text string) string {
	clean := []byte(text)
	for i := 0; i < len(text); {
		switch text[i] {
		case '"', '\'':
			i = literalEnd(text, i)
		case '/':
			end := commentEnd(text, i)
			blank(clean[i:end])
			i = max(end, i+1)
		default:
			i++
		}
	}
	return string(clean)
}

// commentEnd returns the offset after the comment that starts at i, or i if none does.
func commentEnd(text string, i int) int {
	var closer string
	switch {
	case strings.HasPrefix(text[i:], "/*"):
		closer = "*/"
	case strings.HasPrefix(text[i:], "//"):
		closer = "\n"
	default:
		return i
	}
	length := strings.Index(text[i+2:], closer)
	if length < 0 {
		return len(text)
	}
	return i + 2 + length + len(closer)
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// literalEnd returns the offset after the string or character that starts at i.
// One that is never closed, as in prose, ends with its line.
func literalEnd(text string, i int) int {
	quote := text[i]
	for i++; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case quote:
			return i + 1
		case '\n':
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isWord reports whether c may be part of an identifier.
func isWord(c byte) bool {
	isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	return isLetter || isDigit(c) || c == '_'
}

// wordEnd returns the offset after the identifier or number that starts at i.
func wordEnd(text string, i int) int {
	for i < len(text) && isWord(text[i]) {
		i++
	}
	return i
}

// firstWord returns the identifier or number that text begins with, after any space.
func firstWord(text string) string {
	text = strings.TrimSpace(text)
	return text[:wordEnd(text, 0)]
}

// oneLine joins the lines of an expression, with single spaces.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "\\\n", " ")), " ")
}

// after returns what follows each whole-word occurrence of a name, up to a limit on their number.
func after(text, name string) []string {
	const most = 64
	var rests []string
	for at := 0; name != "" && len(rests) < most; {
		found := strings.Index(text[at:], name)
		if found < 0 {
			break
		}
		start := at + found
		at = wordEnd(text, start+len(name))
		startsWord := start == 0 || !isWord(text[start-1])
		if startsWord && at == start+len(name) {
			rests = append(rests, text[at:])
		}
	}
	return rests
}

// stringValue returns the contents of a plain string literal.
func stringValue(expression string) (string, bool) {
	if len(expression) < 2 || expression[0] != '"' || !strings.HasSuffix(expression, `"`) {
		return "", false
	}
	return expression[1 : len(expression)-1], true
}
