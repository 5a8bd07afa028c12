package paste

import (
	"testing"
)

func TestCmdlineFiles(t *testing.T) { checkShapes(t, "cmdline") }
