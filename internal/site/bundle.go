package site

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/book"
	"github.com/lsmlab/lsmlab/templates"
)

// bundles is what the pages need to know of the assets, and what they leave to be checked.
type bundles struct {
	assets  templates.Assets
	offline templates.Offline
	links   []book.Link
}

// bundle adds the scripts, styles and wasm to files.
func (b *Builder) bundle(files Files) (*bundles, error) {
	if b.engine == nil {
		compiled, err := b.compile()
		if err != nil {
			return nil, err
		}
		b.engine = compiled
	}
	static, err := filepath.Abs(filepath.Join(b.Source, "web", "static"))
	define := map[string]string{
		"MAX_INPUT":  strconv.Itoa(engine.MaxInput),
		"IMAGE_HEAD": strconv.Itoa(aid.ImageHead),
	}
	constant := func(name, value string) {
		quoted, _ := json.Marshal(value)
		define[name] = string(quoted)
	}
	build := func(entry string) []byte {
		out, failed := minify(esbuild.BuildOptions{
			EntryPoints: []string{filepath.Join(static, entry)},
			Format:      esbuild.FormatIIFE,
			Define:      define,
		})
		err = errors.Join(err, failed)
		return out
	}

	glue := esbuild.Transform(string(b.engine.glue), esbuild.TransformOptions{MinifyWhitespace: true}).Code
	worker := slices.Concat(glue, build("ts/worker.ts"))
	constant("READER_WASM_PATH", files.hashed("reader.wasm", b.engine.reader))
	constant("READER_PATH", files.hashed("reader.js", slices.Concat(glue, build("ts/reader.ts"))))
	constant("WASM_PATH", files.hashed("engine.wasm", b.engine.wasm))
	constant("WORKER_PATH", files.hashed("worker.js", worker))
	constant("WIDGET_CSS", string(build("css/widget.css")))
	css, stage := build("css/site.css"), build("ts/stage.ts")
	assets := templates.Assets{
		CSS: files.hashed("site.css", css), Script: files.hashed("site.js", build("ts/site.ts")),
		Stage: files.hashed("stage.js", stage), Theme: files.hashed("theme.js", build("ts/theme.ts")),
	}
	// Other sites name these, so their names never change.
	files["widget.js"], files["frame.js"] = build("ts/embed.ts"), build("ts/frame.ts")
	for _, name := range []string{"favicon.svg", previewPicture} {
		content, missing := os.ReadFile(filepath.Join(static, name))
		files[name], err = content, errors.Join(err, missing)
	}

	offline := templates.Offline{CSS: string(css), Script: string(stage), Worker: string(worker), Wasm: b.engine.packed}
	return &bundles{assets: assets, offline: offline}, err
}

// minify runs esbuild on one entry point and all that it imports.
func minify(options esbuild.BuildOptions) ([]byte, error) {
	options.Bundle, options.Charset = true, esbuild.CharsetASCII
	options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
	result := esbuild.Build(options)
	if problems := slices.Concat(result.Errors, result.Warnings); len(problems) > 0 {
		return nil, errors.New(strings.Join(esbuild.FormatMessages(problems, esbuild.FormatMessagesOptions{}), ""))
	}
	return result.OutputFiles[0].Contents, nil
}
