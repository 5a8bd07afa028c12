package paste

import (
	"testing"
)

func TestEntries(t *testing.T) { checkShapes(t, "entry") }
