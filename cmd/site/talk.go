package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lsmlab/lsmlab"
	"github.com/lsmlab/lsmlab/internal/site"
)

// talk makes one file, which needs no network, from a speaker's Markdown.
func talk(file, out string) error {
	if file == "" {
		return errors.New("name the talk's Markdown file; the site's /talk/ page has one to start from")
	}
	if out == "" {
		out = strings.TrimSuffix(file, filepath.Ext(file)) + ".html"
	}
	// The file and its destination are tried first, so that a mistake costs no build.
	deck, err := site.ReadTalk(file, lsmlab.Source)
	if err != nil {
		return err
	}
	old, err := os.ReadFile(out)
	if !errors.Is(err, fs.ErrNotExist) && !site.IsTalk(old) {
		return fmt.Errorf("%s is in the way, and is not a talk that site made; choose another name with -o", out)
	}
	folder, err := os.OpenRoot(filepath.Dir(out))
	if err != nil {
		return err
	}
	defer folder.Close()
	return withSource(func(b *site.Builder, _ bool) error {
		html, err := b.Talk(deck)
		if err != nil {
			return err
		}
		err = site.Replace(folder, filepath.Base(out), html)
		if err == nil {
			fmt.Printf("Wrote %d slides to %s\n", len(deck.Slides), out)
		}
		return err
	})
}
