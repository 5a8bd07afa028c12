package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// rewindable lets standard input be read once for each side. It returns the function that goes back to its start.
func (c *cli) rewindable() (rewind func()) {
	source := c.stdin
	var read bytes.Buffer
	return func() {
		if source != nil {
			c.stdin = io.MultiReader(bytes.NewReader(read.Bytes()), io.TeeReader(source, &read))
		}
	}
}

func isLink(arg string) bool {
	_, missing := os.Stat(arg)
	return missing != nil && (strings.Contains(arg, "=") || strings.Contains(arg, "://"))
}

// side reads one argument, and says what to call its build if the scenario cannot.
func (c *cli) side(arg string) (s engine.Scenario, name string, err error) {
	isPreset := slices.ContainsFunc(engine.Choices().Presets, func(p engine.Choice) bool { return p.Name == arg })
	_, missing := os.Stat(arg)
	looksLikePath := arg == "-" || missing == nil || strings.Contains(arg, "/")
	switch {
	case arg == "":
		return s, "", errors.New("the argument is empty")
	case isLink(arg):
		s, problems := engine.ParseLink(arg)
		if problems != nil {
			return s, "", errors.New("in the link, " + strings.Join(problems, "; "))
		}
		return s, "", nil
	case isPreset:
		return engine.Scenario{Preset: arg}, arg, nil
	case !looksLikePath:
		_, err = engine.Evaluate(engine.Scenario{Preset: arg})
		return s, "", fmt.Errorf("there is no such file, and %w", err)
	}
	s, err = c.sideFile(arg)
	return s, inputName(arg), err
}

// sideFile reads a config or a kernel image, whichever the file is.
func (c *cli) sideFile(path string) (s engine.Scenario, err error) {
	data, image, err := c.readEither(path)
	if err != nil || image != nil {
		return engine.Scenario{Image: image}, err
	}
	s.Config, err = configFor(data, true)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}
