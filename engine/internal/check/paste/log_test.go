package paste

import (
	"testing"
)

func TestLog(t *testing.T) { checkShapes(t, "log") }
