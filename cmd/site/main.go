// Command site builds lsmlab's static site, and serves it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/version"
)

const usage = `site builds lsmlab's static site, and serves it.

Usage:
  site serve [-addr HOST:PORT] [-dir DIR]
      -addr     where to listen; by default 127.0.0.1:8080
      -dir      serve a site that is already built; by default "public"
                beside this program if it is there, or else build one
  site build [-o DIR] [-base URL] [-worker DIR]
      -o        where to write the site; by default "public". Only files
                that an earlier build wrote are replaced or removed
      -base     where it will be served; by default /. The 404 page needs
                the path, and a link's preview picture the whole address
      -worker   also write the Cloudflare Worker, to another folder
  site talk FILE [-o FILE]
      make slides from a Markdown file, as one page that needs no network
      -o        where to write it; by default FILE, ending in .html
  site --help, site --version

Inside a checkout the source is read from it, and serve rebuilds when
content changes. Elsewhere site uses the source that it carries.

Examples:
  site serve -addr 127.0.0.1:3000
  site build -o public -base https://example.org/lsmlab/
`

func main() {
	err := run(os.Args[1:])
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "site: interrupted")
		os.Exit(130)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "site:", text.Safe(err.Error()))
		os.Exit(2)
	}
}

func run(args []string) error {
	flags := flag.NewFlagSet("site", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	showVersion := flags.Bool("version", false, "")
	command := func() error { return errors.New("give a command: build, serve or talk; see site --help") }
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	switch first {
	case "build":
		out := flags.String("o", "public", "")
		base := flags.String("base", "/", "")
		worker := flags.String("worker", "", "")
		command = func() error { return build(*out, *base, *worker) }
		args = args[1:]
	case "serve":
		addr := flags.String("addr", "127.0.0.1:8080", "")
		dir := flags.String("dir", "", "")
		command = func() error { return serve(*addr, *dir) }
		args = args[1:]
	case "talk":
		out := flags.String("o", "", "")
		var file string
		file, args = takeFile(args[1:])
		command = func() error { return talk(file, *out) }
	case "help", "version":
		args = []string{"-" + first}
	}
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case err != nil:
		return fmt.Errorf("%w; see site --help", err)
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected %q; see site --help", flags.Arg(0))
	case *showVersion:
		fmt.Println("site", version.String())
	default:
		return command()
	}
	return nil
}

// takeFile takes the first argument that is not a flag or the value of -o.
func takeFile(args []string) (file string, rest []string) {
	for i, arg := range args {
		isValue := i > 0 && strings.TrimLeft(args[i-1], "-") == "o"
		if !strings.HasPrefix(arg, "-") && !isValue {
			return arg, slices.Concat(args[:i], args[i+1:])
		}
	}
	return "", args
}
