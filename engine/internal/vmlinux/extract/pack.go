package extract

import (
	"encoding/json"
	"errors"

	"github.com/lsmlab/lsmlab/engine/internal/code"
)

// packed is an image on its way from the reader's wasm to the engine's. An image's own JSON leaves out its code.
type packed struct {
	Image *Image
	Code  *code.Kernel
}

// Pack writes the whole of an image, code included, for Unpack in another program of the same version.
func Pack(im *Image) []byte {
	data, _ := json.Marshal(packed{im, im.Code}) // it is plain data, so this cannot fail
	return data
}

// Unpack reads what Pack wrote.
func Unpack(data []byte) (*Image, error) {
	var p packed
	err := json.Unmarshal(data, &p)
	if err != nil || p.Image == nil {
		return nil, errors.New("the image's extract is damaged, or is another version's; reload the page")
	}
	p.Image.Code = p.Code
	return p.Image, nil
}
