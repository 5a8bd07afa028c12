package figure

import (
	"strconv"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var queue = ofCase("apparmor", &view.View{
	Name: "queue", Title: "AppArmor: one cache line", Controls: []string{"cores"},
	Params: []view.Parameter{coresParam},
	Build:  buildQueue,
})

var coresParam = view.Whole("cores", "Cores", 1, 64, 24)

func buildQueue(m *view.Model) error {
	return drawCase(m, "apparmor", map[string]string{"cores": strconv.Itoa(coresParam.Of(m.State))}, drawings.Queue)
}
