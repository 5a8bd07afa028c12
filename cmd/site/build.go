package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/lsmlab/lsmlab"
	"github.com/lsmlab/lsmlab/internal/site"
)

// withSource runs a function on the checkout around us, or else on the embedded source, unpacked for the while.
// Until it returns, a signal ends the compilation and not the process, so that temporary files are removed.
func withSource(use func(b *site.Builder, checkout bool) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	dir, checkout := site.Checkout(".")
	if !checkout {
		unpacked, err := os.MkdirTemp("", "lsmlab-source")
		if err != nil {
			return err
		}
		defer os.RemoveAll(unpacked)
		err = os.CopyFS(unpacked, lsmlab.Source)
		if err != nil {
			return err
		}
		dir = unpacked
	}
	err := use(&site.Builder{Source: dir, Progress: os.Stderr, Context: ctx}, checkout)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func build(out, base, worker string) error {
	if out == "" {
		return errors.New("-o is empty; name a folder, or . for the current one")
	}
	if worker != "" && resolve(out) == resolve(worker) {
		return fmt.Errorf("-o and -worker both name %s; the site and the Worker each need a folder of their own", out)
	}
	where, err := site.ParseBase(base)
	if err != nil {
		return fmt.Errorf("-base: %w", err)
	}
	return withSource(func(b *site.Builder, _ bool) error {
		b.Base = where
		pages, err := b.Build()
		if err != nil {
			return err
		}
		if worker == "" {
			return write(b.Context, pages, out)
		}
		modules, err := b.Worker()
		if err != nil {
			return err
		}
		err = modules.Fit(worker) // first, so that a refusal leaves both folders alone
		if err != nil {
			return err
		}
		err = write(b.Context, pages, out)
		if err != nil {
			return err
		}
		return write(b.Context, modules, worker)
	})
}

// resolve gives the one name of a folder, which need not exist yet.
func resolve(dir string) string {
	dir, _ = filepath.Abs(dir)
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		return resolved
	}
	parent := filepath.Dir(dir)
	if parent == dir {
		return dir
	}
	return filepath.Join(resolve(parent), filepath.Base(dir))
}

func write(ctx context.Context, files site.Files, dir string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := files.Write(dir)
	if err == nil {
		fmt.Printf("Wrote %d files to %s\n", len(files), dir)
	}
	return err
}
