//go:build js && wasm

// Command wasm is the engine and its views, for the browser. It defines one
// function, lsmlab(request, file), which takes and returns JSON.
package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/lsmlab/lsmlab/internal/widget"
)

const collectEvery = 12 // requests

func main() {
	// The live heap is tiny, so by default a collection would fall inside most edits. Collect between them instead.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(256 << 20)
	requests := 0
	js.Global().Set("lsmlab", js.FuncOf(func(_ js.Value, args []js.Value) any {
		requests++
		if requests%collectEvery == 0 {
			defer time.AfterFunc(2*time.Millisecond, runtime.GC)
		}
		res := handle(args[0].String(), args[1])
		// The HTML travels beside the JSON, to be spared escaping.
		output := res.Output
		res.Output = ""
		rest, _ := json.Marshal(res)
		return []any{string(rest), output}
	}))
	select {}
}

func handle(request string, file js.Value) (res widget.Response) {
	defer func() {
		cause := recover()
		if cause != nil {
			res = widget.Response{Error: fmt.Sprint("lsmlab hit a bug, and kept the last good result: ", cause)}
		}
	}()
	var req widget.Request
	if err := json.Unmarshal([]byte(request), &req); err != nil {
		return widget.Response{Error: err.Error()}
	}
	for i, e := range req.Edits {
		if (e.Name == "file" || e.Name == "image") && file.Truthy() {
			req.Edits[i].Data = make([]byte, file.Length())
			js.CopyBytesToGo(req.Edits[i].Data, file)
		}
	}
	return widget.Handle(req)
}
