// Command lsmlab shows which Linux security modules a kernel will run, the
// code that calls them, and what that costs.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/version"
)

// A command declares its flags in setup, which returns what to do once they are parsed.
type command struct {
	name, arguments, summary string
	setup                    func(c *cli, flags *flag.FlagSet) func(args []string) error
	examples                 []string
}

var commands = []command{
	{
		"check", "[FILE|-]…", "what a machine will run, what is wrong, and the line to use", setupCheck,
		[]string{"--add bpf", "/boot/config-$(uname -r) /etc/default/grub", "--config .config --require landlock"},
	},
	{
		"boot", "", "which modules start, in what order, and why", setupBoot,
		[]string{"--config /boot/config-$(uname -r) --cmdline 'lsm=landlock,yama,apparmor,bpf'"},
	},
	{
		"call", "HOOK", "which callbacks one call runs, and its result", setupCall,
		[]string{
			"file_open --return apparmor=-EACCES",
			"file_ioctl --preset series --bpf-keys as-posted --do 'attach file_ioctl -1'",
		},
	},
	{
		"asm", "[HOOK]", "the hook's machine code, as compiled or as it runs", setupAsm,
		[]string{
			"file_ioctl --preset series",
			"capable --stage compiled --dispatch list",
			"file_open --image /boot/vmlinuz-$(uname -r)",
			"--all --json",
		},
	},
	{
		"cost", "[HOOK]", "estimated cycles for a hook or an operation", setupCost,
		[]string{"file_permission --cpu icelake", "--workload open_close --ns 900", "--perf report.txt"},
	},
	{
		"hooks", "[WORD]…", "hooks, found by any name, module or system call", setupHooks,
		[]string{"socket --sort callbacks", "security_file_open", "execve"},
	},
	{
		"footprint", "[HOOK]", "the bytes of code, keys and tables that dispatch takes", setupFootprint,
		[]string{"file_open", "--image /boot/vmlinuz --all"},
	},
	{
		"diff", "A [B]", "what changes from one kernel to another", setupDiff,
		[]string{
			"debian-6.1 debian-6.12 --cpu milan --cpu icelake",
			"/boot/vmlinuz.old /boot/vmlinuz --exit-code",
			"ubuntu-24.04 --b-cmdline lsm=landlock,yama,apparmor,bpf --markdown",
			"debian-6.12 --b-define my.patch",
		},
	},
	{
		"case", "[NAME]", "a case study of what a security check costs", setupCase,
		[]string{"", "seccomp --param call=openat --param jit=off"},
	},
	{
		"calibrate", "", "time this CPU and write a profile for --cpu", setupCalibrate,
		[]string{"-o mine.json"},
	},
	{
		"export", "[VIEW]", "any figure as SVG, JSON or 72-column text", setupExport,
		[]string{"lanes --cmdline lsm=apparmor,bpf --format svg > lanes.svg", "code --preset series --hook capable"},
	},
	{
		"link", "", "a playground link for the scenario", setupLink,
		[]string{"--preset ubuntu-24.04 --cmdline lsm=apparmor,bpf"},
	},
	{
		"presets", "", "the names that --preset and --cpu take", setupPresets,
		[]string{""},
	},
}

// A cli is one run's surroundings.
type cli struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	colour         bool     // stdout is a terminal, and NO_COLOR is not set
	json           bool     // --json
	defined        []source // the files of definitions that have been read
}

// errFindings makes the exit status 1, with nothing more to say.
var errFindings = errors.New("check found an error, or diff a difference")

func main() {
	c := &cli{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	c.colour = wantsColour(os.Stdout)
	os.Exit(c.main(os.Args[1:]))
}

func wantsColour(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (c *cli) main(args []string) (status int) {
	switch err := c.dispatch(args); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	default:
		c.warn(c.placed(err))
		return 2
	}
}

func (c *cli) dispatch(args []string) error {
	if len(args) == 0 {
		fmt.Fprint(c.stderr, usage())
		return errors.New("no command given")
	}
	switch name := strings.TrimLeft(args[0], "-"); {
	case name == "help" && len(args) > 1 && args[1] != "help":
		args = []string{args[1], "--help"}
	case name == "help" || name == "h":
		return c.write(usage())
	case name == "version":
		return c.write("lsmlab " + version.String() + "\n")
	case name != args[0]:
		return fmt.Errorf("the command comes first, and %q after it; lsmlab --help lists the commands", args[0])
	}
	i := slices.IndexFunc(commands, func(cmd command) bool { return cmd.name == args[0] })
	if i < 0 {
		return fmt.Errorf("unknown command %q; lsmlab --help lists them", args[0])
	}
	flags, run := commands[i].flags(c)
	positional, err := parse(flags, args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		return c.write(commands[i].help(flags))
	case err != nil:
		return fmt.Errorf("%w; see lsmlab %s --help", err, args[0])
	case flags.Lookup("version").Value.String() == "true":
		return c.dispatch([]string{"version"})
	}
	return run(positional)
}

func (cmd command) flags(c *cli) (*flag.FlagSet, func([]string) error) {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&c.json, "json", false, "print JSON, for programs")
	flags.Bool("version", false, "print lsmlab's version")
	return flags, cmd.setup(c, flags)
}

// parse lets flags follow arguments, which package flag does not.
func parse(flags *flag.FlagSet, args []string) (positional []string, err error) {
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return positional, err
		}
		if used := len(args) - flags.NArg(); used > 0 && args[used-1] == "--" {
			return append(positional, flags.Args()...), nil
		}
		positional, args = append(positional, flags.Arg(0)), flags.Args()[1:]
	}
}

func (c *cli) write(s string) error {
	_, err := io.WriteString(c.stdout, s)
	return err
}

func (c *cli) warn(message string) { fmt.Fprintln(c.stderr, "lsmlab: "+text.Safe(message)) }

// print writes data under --json, and otherwise the sheet.
func (c *cli) print(data any, s sheet.Sheet) error {
	if c.json {
		return c.printJSON(data)
	}
	return c.write(text.Sheet(s, c.colour))
}

func (c *cli) printJSON(data any) error {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	if err := e.Encode(data); err != nil {
		return err
	}
	return c.write(text.SafeJSON(b.String()))
}
