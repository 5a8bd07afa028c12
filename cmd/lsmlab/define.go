package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// A source is a file of definitions, and its place in a scenario's list of texts.
type source struct {
	path  string
	index int
}

// addDefinitions returns a scenario's texts of definitions, followed by those of some files.
func (c *cli) addDefinitions(texts, paths []string) ([]string, error) {
	for _, path := range paths {
		if path == "" {
			return nil, errors.New("the name of a file of definitions is empty")
		}
		data, err := c.read(path)
		if err != nil {
			return nil, err
		}
		text, err := aid.ReadText(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		c.defined = append(c.defined, source{path, len(texts)})
		texts = append(slices.Clip(texts), text)
	}
	return texts, nil
}

// configFor reads a config. Definitions may test any of its symbols, so for them it is kept whole.
func configFor(data []byte, hasDefinitions bool) (string, error) {
	reduced, err := engine.ReadConfig(data)
	if err != nil || !hasDefinitions {
		return reduced, err
	}
	return aid.ReadText(data)
}

// placed returns an error's message, with a fault in a definition placed in its file as a compiler would.
func (c *cli) placed(err error) string {
	fault, inDefinitions := errors.AsType[*engine.DefinitionError](err)
	if !inDefinitions {
		return err.Error()
	}
	var paths []string // those that the fault may be in
	for _, file := range c.defined {
		if (file.index == fault.Text || fault.Line == 0) && !slices.Contains(paths, file.path) {
			paths = append(paths, file.path)
		}
	}
	if len(paths) != 1 {
		return err.Error()
	}
	place := inputName(paths[0])
	if fault.Line > 0 {
		place += fmt.Sprintf(":%d", fault.Line)
	}
	return strings.Replace(err.Error(), fault.Error(), place+": "+fault.Message, 1)
}
