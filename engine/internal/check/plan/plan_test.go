package plan

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/recipe"
)

func debian(t *testing.T) *build.Build {
	b, err := recipe.Recipe{Preset: "debian-6.12"}.Build()
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestLists(t *testing.T) {
	c, names := debian(t).Catalog, strings.Fields
	for _, test := range []struct {
		rule string
		got  []string
		want string
	}{
		{"a typed order stays", List(c, names("yama landlock"), Wish{Names: names("landlock yama")}), "yama landlock"},
		{"bpf follows the major module", List(c, names("bpf apparmor"), Wish{Names: names("bpf apparmor")}), "apparmor bpf"},
		{
			"the winner precedes its rival",
			List(c, names("apparmor selinux"), Wish{names("apparmor selinux"), "selinux"}), "selinux apparmor",
		},
		{"a newcomer takes its usual place", Start(c, names("landlock apparmor"), "yama"), "landlock yama apparmor"},
		{"a stranger precedes bpf", Start(c, names("apparmor bpf"), "warden"), "apparmor warden bpf"},
		{"only one name moves", Move(c, names("landlock yama bpf"), "bpf", "landlock"), "bpf landlock yama"},
		{"a loser does not win by being passed", Move(c, names("apparmor selinux bpf"), "apparmor", "bpf"), "bpf apparmor selinux"},
	} {
		if got := strings.Join(test.got, " "); got != test.want {
			t.Errorf("%s: got %s", test.rule, got)
		}
	}
}

func TestALineLosesOnlyWhatWouldDefeatTheList(t *testing.T) {
	isNoMistake := func(cmdline.Param) bool { return false }
	e := Line(debian(t), "ro apparmor=0 security=selinux quiet lsm=yama -- single", []string{"apparmor", "bpf"}, isNoMistake)
	if e.Line != "ro quiet lsm=apparmor,bpf -- single" || strings.Join(e.Unset, " ") != "apparmor security" {
		t.Errorf("%+v", e)
	}
}
