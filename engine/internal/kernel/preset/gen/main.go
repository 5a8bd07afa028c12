// Command gen derives each preset in presets.tsv from its whole config.
//
//	gen SOURCE-FOLDER OUTPUT-FOLDER
package main

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: gen SOURCE-FOLDER OUTPUT-FOLDER")
	}
	for _, p := range preset.All() {
		if p.Source == "-" {
			continue
		}
		err := derive(filepath.Join(os.Args[1], p.Source), filepath.Join(os.Args[2], p.Name+".config"))
		switch {
		case errors.Is(err, errNoSource):
			log.Printf("%s is left as it is: the folder has no %s", p.Name, p.Source)
		case err != nil:
			log.Fatalf("%s: %v", p.Name, err)
		}
	}
}

var errNoSource = errors.New("no whole config")

func derive(from, to string) error {
	whole, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoSource
	}
	if err != nil {
		return err
	}
	config, err := kconfig.Parse(string(whole))
	if err != nil {
		return err
	}
	return os.WriteFile(to, []byte(config.String()), 0o644)
}
