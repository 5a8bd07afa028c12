package figure

import (
	"strconv"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var command = ofCase("io-uring", &view.View{
	Name: "command", Title: "io_uring: one command", Controls: []string{"device"},
	Params: []view.Parameter{deviceParam, modulesParam},
	Build:  buildCommand,
})

var (
	deviceParam  = view.Number("device", "The device takes", "ns", 50, 3000, 1, 94)
	modulesParam = view.Whole("modules", "Modules on the hook", 1, 6, 1)
)

func buildCommand(m *view.Model) error {
	return drawCase(m, "io-uring", map[string]string{
		"device":  strconv.FormatFloat(deviceParam.Of(m.State), 'f', -1, 64),
		"modules": strconv.Itoa(modulesParam.Of(m.State)),
	}, drawings.Command)
}
