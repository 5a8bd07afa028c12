package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/calibrate"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/stopwatch"
	"github.com/lsmlab/lsmlab/internal/words"
)

func setupCalibrate(c *cli, flags *flag.FlagSet) func([]string) error {
	path := flags.String("o", "lsmlab-cpu.json", "write the profile to this `FILE`, which is new or a profile")
	seconds := flags.Float64("seconds", 20, "measure for `N` seconds, from 0.1 to 50")
	like := flags.String("like", "", "take the mitigations of this built-in `CPU`, and not this machine's")
	return func(args []string) error {
		if !(0.1 <= *seconds && *seconds <= 50) {
			return fmt.Errorf("--seconds is %v, and must be from 0.1 to 50", *seconds)
		}
		err := cmp.Or(noArguments(args), c.mayReplace(*path))
		if err != nil {
			return err
		}
		result, err := c.calibrate(*like, time.Duration(*seconds*float64(time.Second)))
		if err != nil {
			return err
		}
		profile, err := json.MarshalIndent(result.Profile, "", "  ")
		if err != nil {
			return err
		}
		// Print first: a path that cannot be written should not cost the measurement.
		printErr := c.print(result, calibrationSheet(result, *path))
		writeErr := os.WriteFile(*path, append(profile, '\n'), 0o644)
		return cmp.Or(printErr, writeErr)
	}
}

// mayReplace refuses a path where writing would fail, or would destroy anything but a profile.
func (c *cli) mayReplace(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("-o is empty")
	case errors.Is(err, fs.ErrNotExist):
		_, err = os.Stat(filepath.Dir(path))
		return err
	case err != nil:
		return err
	case info.Size() == 0 && !info.IsDir():
		return nil
	}
	data, err := c.read(path)
	if err == nil {
		_, err = engine.ReadProfile(data)
	}
	if err != nil {
		return fmt.Errorf("%s exists and is no profile, so it is left alone; give -o another name", path)
	}
	return nil
}

func (c *cli) calibrate(like string, budget time.Duration) (calibrate.Result, error) {
	host, err := calibrate.Host(string(factsOfThisMachine()))
	if err != nil {
		return calibrate.Result{}, fmt.Errorf("calibrate needs Linux on x86-64, and cannot read this machine: %w", err)
	}
	if like != "" {
		host.Like, host.Machine = like, ""
	}
	host.Nanoseconds = stopwatch.Operations(budget / 10) // first, since a fork is slower for the memory that Run maps
	return calibrate.Run(stopwatch.Stopwatch{Budget: budget * 9 / 10, Progress: c.progress()}, host)
}

// progress reports every tenth, on one line if that can be rewritten.
func (c *cli) progress() func(float64) {
	shown := -1
	return func(done float64) {
		if tenths := int(done * 10); tenths > shown {
			shown = tenths
			end := "\n"
			if isTerminal(c.stderr) && tenths < 10 {
				end = "\r"
			}
			fmt.Fprintf(c.stderr, "timing: %3d%%%s", 10*tenths, end)
		}
	}
}

func calibrationSheet(r calibrate.Result, path string) sheet.Sheet {
	p := r.Profile
	s := sheet.Sheet{Title: p.Name + " at " + words.Number(p.GHz) + " GHz"}
	s.Add(sheet.Para("The machine is " + cmp.Or(p.Machine, p.Like) + "."))

	misses := sheet.Table{Columns: sheet.Columns("caches", "#median error", "#worst")}
	for i, a := range []calibrate.Accuracy{r.Accuracy, r.Cold} {
		caches := []string{engine.Hot, engine.Cold}[i]
		median, worst := words.Percent(a.MedianError), words.Percent(a.WorstError)
		misses.Add(sheet.Cell{Text: caches}, sheet.Cell{Text: median}, sheet.Cell{Text: worst})
	}
	method := fmt.Sprintf("Prices were fitted to %d sequences, and tried on %d others, which --json lists.",
		r.Fitted, len(r.Trials))
	s.Add(sheet.Para(method), misses)

	times := sheet.Table{Columns: sheet.Columns("operation", "#ns on this kernel")}
	for _, name := range slices.Sorted(maps.Keys(p.Nanoseconds)) {
		times.Add(sheet.Cell{Text: name}, sheet.Cell{Text: words.Number(p.Nanoseconds[name])})
	}
	s.Add(times, sheet.Para("Use the profile with --cpu "+path+", or drop that file on the playground."))
	return s
}
