package main

import (
	"errors"
	"flag"
	"strings"

	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
)

func setupExport(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	format := flags.String("format", "txt", "the `FORMAT`: "+strings.Join(widget.Formats, ", "))
	hook := flags.String("hook", "", "the hook's `NAME`; by default file_ioctl")
	var params repeated
	flags.Var(&params, "param", "a setting of the view, as `NAME=VALUE`, such as step=12 or cores=24; repeatable")
	return func(args []string) (err error) {
		name := ""
		if len(args) > 0 {
			name, err = args[0], noArguments(args[1:])
		}
		link := flags.Lookup("link").Value.String()
		s, _ := figure.Views.Open(name, link, "lanes") // scenario reports what is wrong with it
		if _, unknown := figure.Views.Find(s.View); err != nil || unknown != nil {
			return errors.Join(err, unknown)
		}
		if s.Scenario, err = scenario(); err != nil {
			return err
		}
		if *hook != "" {
			s.Scenario.Hook = *hook
		}
		for _, param := range params {
			name, value, ok := strings.Cut(param, "=")
			if !ok {
				return errors.New("write --param as NAME=VALUE")
			}
			s = s.WithSettings(map[string]string{name: value})
		}
		m, err := view.Build(s)
		if err != nil {
			return err
		}
		if c.json {
			*format = "json"
		}
		out, err := widget.Export(m, *format)
		if err != nil {
			return err
		}
		return c.write(out)
	}
}
