//go:build slow

package site

import (
	"bytes"
	"testing"

	"github.com/andybalholm/brotli"
)

// TestWasmSize weighs the engine, which pages load.
func TestWasmSize(t *testing.T) {
	var packed bytes.Buffer
	w := brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: 11, LGWin: 24})
	w.Write(built(t)[asset(t, "engine-*.wasm")])
	w.Close()
	if t.Logf("%d bytes with brotli", packed.Len()); packed.Len() > 2_500_000 {
		t.Error("the limit is 2.5 MB")
	}
}
