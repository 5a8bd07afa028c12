package extract_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

func TestPackKeepsEverything(t *testing.T) {
	for _, k := range []imagetest.Kernel{{Static: true}, {ARM64: true}, {Symbols: imagetest.NoSymbols}} {
		checkPack(t, k.Vmlinux())
	}
	imagetest.EachRecorded(t, func(t *testing.T, _, path string) {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		checkPack(t, file)
	})
}

func checkPack(t *testing.T, file []byte) {
	t.Helper()
	image, err := kernelimage.Read(bytes.NewReader(file), int64(len(file)), nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := extract.Pack(image)
	unpacked, err := extract.Unpack(packed)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := json.Marshal([]any{image.Facts, image.Code})
	got, _ := json.Marshal([]any{unpacked.Facts, unpacked.Code})
	if !bytes.Equal(got, want) {
		t.Error("the image changed on its way")
	}
	_, err = extract.Unpack(packed[:len(packed)-3])
	if err == nil {
		t.Error("an extract that is cut short is accepted")
	}
}
