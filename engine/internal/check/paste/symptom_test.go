package paste

import (
	"testing"
)

func TestSymptoms(t *testing.T) { checkShapes(t, "symptom") }
