package hosts

import (
	"encoding/json"
	"regexp"
	"strings"
)

// Each of Ansible's headings gives a name, a state, and the rest of the line.
var (
	adHoc = regexp.MustCompile(`^(\S+) \| (CHANGED|SUCCESS|FAILED|UNREACHABLE|SKIPPED)` +
		`( \| rc=-?\d+ (?:>>|\| \(stdout\)(?: .*)?)|!? =>(?: \{.*)?|!: .*|)$`)
	task  = regexp.MustCompile(`^(?:ok|changed|fatal|skipping): \[([^\s\]]+)[^\]]*\](?:: (\w+)!)?( =>.*|)$`)
	recap = regexp.MustCompile(`^(\S+) +: ok=\d+ +changed=()().*$`)
)

var exitCode = regexp.MustCompile(`(?:^ \| rc=|"rc": )(-?\d+)`)

// ansibleHeading returns the parts of a heading, or nil.
func ansibleHeading(line string) []string {
	line = strings.TrimSpace(line)
	switch {
	case strings.Contains(line, " : ok="):
		return recap.FindStringSubmatch(line)
	case strings.Contains(line, ": [") && task.MatchString(line):
		return task.FindStringSubmatch(line)
	case strings.Contains(line, " | "):
		return adHoc.FindStringSubmatch(line)
	}
	return nil
}

func (r *reader) readAnsible() bool {
	parts := ansibleHeading(r.lines[r.at])
	if parts == nil {
		return false
	}
	name, state, rest := parts[1], parts[2], parts[3]
	b := r.add(name, "")
	if state == "FAILED" || state == "UNREACHABLE" {
		b.failure = strings.ToLower(state)
	}
	if code := exitCode.FindStringSubmatch(rest); code != nil && state == "FAILED" {
		b.failure = "exited with code " + code[1]
	}

	r.current = nil
	_, oneLine, isOneLine := strings.Cut(rest, " | (stdout)") // as ansible -o prints it
	_, opening, hasResult := strings.Cut(rest, "=> {")
	switch {
	case isOneLine:
		oneLine, _, _ = strings.Cut(oneLine, " (stderr) ")
		b.first, b.lines = r.at+1, strings.Split(strings.TrimSpace(oneLine), `\n`)
	case hasResult:
		r.readResult(b, "{"+opening)
	case strings.HasSuffix(rest, ">"):
		r.current = b
	}
	return true
}

// readResult takes the command's output from a JSON object, which ends on its first line or at an unindented brace.
func (r *reader) readResult(b *block, opening string) {
	end := r.at
	if opening == "{" {
		indent := indentOf(r.lines[r.at])
		end++
		for end < len(r.lines)-1 && indentOf(r.lines[end]) > indent {
			end++
		}
		end = min(end, len(r.lines)-1)
	}
	var result any
	err := json.Unmarshal([]byte(opening+strings.Join(r.lines[r.at+1:end+1], "\n")), &result)
	if err != nil {
		r.stray("Its JSON is damaged.")
		return
	}
	output := outputIn(result)
	b.first, b.lines = r.at+1, strings.Split(output, "\n")
	if b.failure != "" && len(b.lines) == 1 && output != "" && !hasTopic(output) {
		b.failure += ": " + output
	}
	r.at = end
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func outputIn(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case []any:
		var lines []string
		for _, item := range v {
			lines = append(lines, outputIn(item))
		}
		return strings.Join(lines, "\n")
	case map[string]any:
		for _, key := range [...]string{"stdout", "stdout_lines", "msg"} {
			output := outputIn(v[key])
			if output != "" {
				return output
			}
		}
		if len(v) == 1 { // the debug module prints a variable under its own name
			for _, only := range v {
				return outputIn(only)
			}
		}
	}
	return ""
}

func isAnsibleWarning(line string) bool {
	return strings.HasPrefix(line, "[WARNING]:") || strings.HasPrefix(line, "[DEPRECATION WARNING]:")
}
