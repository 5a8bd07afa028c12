package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lsmlab/lsmlab/engine"
)

// A machineFile is one input of check --each.
type machineFile struct {
	path, name string
	err        error // why it cannot be read, if that is known already
}

// checkEach checks each file as a machine of its own, or as a stream of them.
func (c *cli) checkEach(req engine.CheckRequest, paths []string) (engine.Fleet, error) {
	fleet, err := engine.CheckEach(req) // with no inputs yet, this refuses a bad request at once
	if err != nil {
		return fleet, err
	}
	files, err := machineFiles(paths)
	if err != nil {
		return fleet, err
	}

	progress := io.Discard
	if isTerminal(c.stderr) {
		progress = c.stderr
	}
	defer fmt.Fprint(progress, "\r\x1b[K")

	parts := make([]engine.Fleet, len(files))
	var filesDone, machines atomic.Int64
	var anyWasRead atomic.Bool
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		if ctx.Err() != nil || machines.Load() > engine.MaxMachines {
			break // there is enough to refuse
		}
		group.Go(func() (err error) {
			parts[i], err = c.checkFile(req, f)
			machines.Add(int64(len(parts[i].Machines)))
			for j, m := range parts[i].Machines {
				isHost := m.Name != m.Input
				if isHost || m.Text != "" {
					anyWasRead.Store(true)
				}
				parts[i].Machines[j].Text = "" // or every file would stay in memory
			}
			fmt.Fprintf(progress, "\rChecked %d of %d files", filesDone.Add(1), len(files))
			return err
		})
	}
	err = group.Wait()
	if err != nil {
		return fleet, err
	}
	fleet, err = fleet.Join(parts...)
	if err == nil && !anyWasRead.Load() {
		first := fleet.Machines[0]
		err = fmt.Errorf("no machine could be read; of %s: %s", first.Name, first.Reason)
	}
	return fleet, err
}

func (c *cli) checkFile(req engine.CheckRequest, f machineFile) (engine.Fleet, error) {
	if f.err != nil {
		return req.Unreadable(f.name, f.err), nil
	}
	data, image, err := c.readEither(f.path)
	if err != nil {
		return req.Unreadable(f.name, err), nil
	}
	if image != nil {
		req.Scenario.Image, req.Scenario.Preset = image, ""
		data = []byte(image.Release)
	}
	req.Inputs = []engine.Input{{Name: f.name, Data: data}}
	return engine.CheckEach(req)
}

// machineFiles lists the files that paths name or hold. Each goes by its own name, or by its path if that is shared.
func machineFiles(paths []string) ([]machineFile, error) {
	var files []machineFile
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" || err != nil || !info.IsDir() {
			files = append(files, machineFile{path: path})
			continue
		}
		files = appendFolder(files, path)
	}
	switch {
	case len(files) == 0:
		return nil, errors.New("--each needs files, folders that hold some, or - for standard input")
	case len(files) > engine.MaxMachines:
		return nil, fmt.Errorf("there are more files than the limit of %d", engine.MaxMachines)
	}

	sharing := map[string]int{}
	for _, f := range files {
		sharing[filepath.Base(f.path)]++
	}
	if sharing["-"] > 1 {
		return nil, errors.New("standard input can be read only once")
	}
	for i, f := range files {
		files[i].name = filepath.Base(f.path)
		if f.path == "-" {
			files[i].name = "stdin"
		} else if sharing[files[i].name] > 1 {
			files[i].name = f.path
		}
	}
	return files, nil
}

// appendFolder adds the files in a folder and below it, but for hidden ones. It stops once past the limit.
func appendFolder(files []machineFile, folder string) []machineFile {
	// The walk cannot fail: whatever cannot be read becomes a machine with an error.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		isHidden := name != "." && strings.HasPrefix(filepath.Base(name), ".") && filepath.Base(name) != ".config"
		switch {
		case len(files) > engine.MaxMachines:
			return fs.SkipAll
		case err != nil:
			files = append(files, machineFile{path: path, err: err})
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case !isHidden && !entry.IsDir():
			files = append(files, machineFile{path: path, err: checkRegular(path)})
		}
		return nil
	})
	return files
}

// checkRegular keeps a pipe or a device in a folder from stalling the run.
func checkRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("this is not a regular file")
	}
	return err
}
