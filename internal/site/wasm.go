package site

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// compiled is the engine, for the browser.
type compiled struct {
	wasm   []byte // the engine
	reader []byte // the wasm that reads kernel images
	glue   []byte // wasm_exec.js, which must come from the Go that built the wasm
	packed string // the engine gzipped and in base 64, for the offline page
}

func (b *Builder) compile() (*compiled, error) {
	wasm, glue, err := b.compileWasm("./cmd/wasm")
	if err != nil {
		return nil, err
	}
	// Its time goes in decompressing, which inlining speeds up, and few visitors fetch it.
	reader, _, err := b.compileWasm("./cmd/imagewasm", "-gcflags=all=")
	if err != nil {
		return nil, err
	}
	return &compiled{wasm, reader, glue, base64.StdEncoding.EncodeToString(compress(wasm, "gzip"))}, nil
}

// compileWasm compiles one of the source's commands, and returns it with the script that runs it.
func (b *Builder) compileWasm(command string, flags ...string) (wasm, glue []byte, err error) {
	_, err = exec.LookPath("go")
	if err != nil {
		const message = "building the site needs Go on the PATH; the archive from make dist serves it without"
		return nil, nil, errors.New(message)
	}
	scratch, err := os.MkdirTemp("", "lsmlab-wasm")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	if b.Progress != nil {
		fmt.Fprintln(b.Progress, "Compiling", command, "to WebAssembly; the first time takes a minute.")
	}

	out := filepath.Join(scratch, "out.wasm")
	build := []string{
		"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", out,
		"-gcflags=all=-l", // without inlining the download is an eighth smaller,
		// but the allocator and the maps are made of tiny functions, and have no need of bounds checks;
		"-gcflags=runtime=-B", "-gcflags=internal/runtime/maps=-B", "-gcflags=internal/abi=",
		"-gcflags=net/http=", // and with inlining the linker can drop the HTTP client, which templ imports
		"-tags=nethttpomithttp2",
	}
	_, err = b.runGo(scratch, slices.Concat(build, flags, []string{command})...)
	if err != nil {
		return nil, nil, err
	}
	root, err := b.runGo(scratch, "env", "GOROOT")
	if err != nil {
		return nil, nil, err
	}
	wasm, err = os.ReadFile(out)
	if err != nil {
		return nil, nil, err
	}
	wasm, err = withOneSegment(wasm)
	if err != nil {
		return nil, nil, err
	}
	glue, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return wasm, glue, err
}

// runGo runs the go command for WebAssembly. Its temporary files go in scratch, as it leaves them if it is interrupted.
func (b *Builder) runGo(scratch string, args ...string) (string, error) {
	ctx := cmp.Or(b.Context, context.Background())
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = b.Source
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK=off", "CGO_ENABLED=0", "GOTMPDIR="+scratch)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %w\n%s", args[0], err, failed.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}
