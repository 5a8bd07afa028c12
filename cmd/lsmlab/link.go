package main

import (
	"errors"
	"flag"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
)

func setupLink(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	site := flags.String("site", "http://127.0.0.1:8080/", "the `URL` where the site is served")
	return func(args []string) error {
		s, err := scenario()
		if err := errors.Join(err, noArguments(args)); err != nil {
			return err
		}
		if _, err := engine.Evaluate(s); err != nil {
			return err
		}
		if s.Image != nil {
			c.warn("the link carries the image's facts and not its code, so its listings will be the model's")
		}
		link := strings.TrimSuffix(*site, "/") + "/playground/#" + s.Link()
		if c.json {
			return c.printJSON(map[string]string{"link": link})
		}
		return c.write(text.Safe(link) + "\n")
	}
}

func setupPresets(c *cli, _ *flag.FlagSet) func([]string) error {
	table := func(kind string, choices []engine.Choice) sheet.Table {
		t := sheet.Table{Columns: sheet.Columns(kind, "what it is")}
		for _, choice := range choices {
			t.Add(sheet.Cell{Text: choice.Name}, sheet.Cell{Text: choice.Title})
		}
		return t
	}
	return func(args []string) error {
		if err := noArguments(args); err != nil {
			return err
		}
		o := engine.Choices()
		s := sheet.Sheet{Title: "Presets and CPUs"}
		s.Add(table("--preset", o.Presets), table("--cpu", o.CPUs))
		return c.print(o, s)
	}
}
