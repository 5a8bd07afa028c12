package figure

import (
	"strings"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var bypass = ofCase("usercopy", &view.View{
	Name: "bypass", Title: "Hardened usercopy: the way past", Controls: []string{"checks", "key"},
	Params: []view.Parameter{checksParam, placeParam},
	Build:  buildBypass,
})

var (
	checksParam = view.Choice("checks", "The checks are", "off", "Off", "on", "On")
	placeParam  = view.Choice("key", "The key is", "callee", "In the function", "caller", "In front of the call")
)

func buildBypass(m *view.Model) error {
	boot := strings.TrimSpace("hardened_usercopy=" + checksParam.Of(m.State) + " " + m.Scenario.Cmdline)
	return drawCase(m, "usercopy", map[string]string{"boot": boot, "key": placeParam.Of(m.State)}, drawings.Bypass)
}
