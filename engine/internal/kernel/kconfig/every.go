package kconfig

import "strings"

// ParseEvery reads every symbol of a .config, for conditions in a user's own source.
// The result is Whole only for the text of a real build, and not for one that was reduced to Symbols.
func ParseEvery(text string) *Config {
	c := &Config{Values: map[string]string{}}
	for line := range strings.Lines(text) {
		if name, value, ok := Assignment(strings.TrimSpace(line)); ok {
			c.Values[name] = value
		}
	}
	reduced, err := Parse(text)
	c.Whole = err == nil && reduced.Whole && len(c.Values) >= wholeFrom
	return c
}
