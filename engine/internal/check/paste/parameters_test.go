package paste

import (
	"testing"
)

func TestParameters(t *testing.T) { checkShapes(t, "parameters") }
