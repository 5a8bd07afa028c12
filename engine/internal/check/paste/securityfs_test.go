package paste

import (
	"testing"
)

func TestSecurityfs(t *testing.T) { checkShapes(t, "securityfs") }
