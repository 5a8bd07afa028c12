package paste

import (
	"testing"
)

func TestBootconfig(t *testing.T) { checkShapes(t, "bootconfig") }
