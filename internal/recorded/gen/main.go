// Command gen packs the facts in a folder of recordings and in the folder of images beside it,
// leaving out machine code and whole configs.
//
//	gen RECORDINGS OUTPUT
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/recorded"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: gen RECORDINGS OUTPUT")
	}
	set := recorded.Set{
		Timings: timings(filepath.Join(os.Args[1], "timing.json"), "zen2", engine.Hot),
		Zen5:    timings(filepath.Join(os.Args[1], "timing-zen5.json"), "zen5", engine.Hot),
		Cold:    timings(filepath.Join(os.Args[1], "timing-zen5-cold.json"), "zen5", engine.Cold),
	}
	for _, config := range must(filepath.Glob(filepath.Join(os.Args[1], "*", "config"))) {
		set.Kernels = append(set.Kernels, kernel(filepath.Dir(config)))
	}
	for _, pattern := range []string{"7.*", "6.*-arm64"} {
		for _, dir := range must(filepath.Glob(filepath.Join(os.Args[1], "..", "images", pattern))) {
			set.Images = append(set.Images, image(dir))
		}
	}
	var packed bytes.Buffer
	w := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
	must(w.Write(must(json.Marshal(set))))
	must(0, w.Close())
	must(0, os.WriteFile(os.Args[2], packed.Bytes(), 0o644))
}

func timings(path, cpu, caches string) (all []recorded.Timing) {
	load(path, &all)
	for i := range all {
		all[i].CPU, all[i].Caches = cpu, caches
	}
	return all
}

func kernel(dir string) recorded.Kernel {
	config := must(os.ReadFile(filepath.Join(dir, "config")))
	k := recorded.Kernel{Name: filepath.Base(dir), Config: must(engine.ReadConfig(config))}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "boots", "*.json"))) {
		b := recorded.Boot{Name: strings.TrimSuffix(filepath.Base(path), ".json")}
		load(path, &b)
		// The rest of the version names the builder.
		b.Version, _, _ = strings.Cut(strings.TrimPrefix(b.Version, "Linux version "), " ")
		dump := filepath.Join(dir, "code", filepath.Base(path))
		if len(must(filepath.Glob(dump))) > 0 {
			var code struct {
				ReturnThunk string `json:"return_thunk"`
				Functions   map[string]string
			}
			load(dump, &code)
			b.ReturnThunk, b.Functions = code.ReturnThunk, len(code.Functions)
		}
		k.Boots = append(k.Boots, b)
	}
	return k
}

// image reads the boots of a kernel image, and its config where that lies beside them.
func image(dir string) recorded.Kernel {
	k := recorded.Kernel{Name: filepath.Base(dir)}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "config"))) {
		k.Config = must(engine.ReadConfig(must(os.ReadFile(path))))
	}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*.json"))) {
		var b struct {
			recorded.Boot
			Functions any // machine code, which is left out
		}
		load(path, &b)
		b.Name = strings.TrimSuffix(filepath.Base(path), ".json")
		k.Boots = append(k.Boots, b.Boot)
	}
	return k
}

func load(path string, into any) { must(0, json.Unmarshal(must(os.ReadFile(path)), into)) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
