package finding

import (
	"os"
	"strings"
	"testing"
)

func TestEveryCodeIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/check.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, code := range Codes {
		if !strings.Contains(string(manual), "`"+code+"`") {
			t.Errorf("docs/check.md lacks %s", code)
		}
	}
}

func TestTheUsersTextIsNotFilledIn(t *testing.T) {
	got := Fill("{a} and {b}, not {c}", With{"a": "{b}", "b": "2"})
	if got != "{b} and 2, not {c}" {
		t.Error(got)
	}
}
