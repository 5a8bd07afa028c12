package figure

import (
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var predictor = &view.View{
	Name: "predictor", Title: "The branch predictor", Narrow: true,
	Ignores: view.TheBuild | view.TheLine | view.TheMachine | view.TheHook,
	Params:  []view.Parameter{historyParam}, Edits: view.Edits{"then": thenDo},
	Build: buildPredictor,
}

// longestHistory is how many calls the predictor's reader can make before starting afresh.
const longestHistory = 98

var historyParam = &view.Param[string]{Name: "history", Parse: parseHistory}

func parseHistory(text string) (string, error) {
	deeds := string([]rune{drawings.CallAgain, drawings.ChangeTarget, drawings.Poison})
	if strings.Trim(text, deeds) != "" || len(text) > longestHistory {
		return "", fmt.Errorf("history is at most %d of the letters %s, not %.64q", longestHistory, deeds, text)
	}
	return text, nil
}

// thenDo adds to the history. It is relative, so that clicks made while the engine is busy all count.
func thenDo(s view.State, e view.Edit) (view.State, error) {
	history := historyParam.Of(s)
	if len(history) == longestHistory {
		history = ""
	}
	return historyParam.Set(s, history+e.Value)
}

func buildPredictor(m *view.Model) error {
	f := drawings.Predictor(m.Report, historyParam.Of(m.State))
	draw(m, f)
	deeds := sheet.Buttons{
		{Label: "Call again", Edits: "then=" + string(drawings.CallAgain)},
		{Label: "Change the target", Edits: "then=" + string(drawings.ChangeTarget)},
		{Label: "Poison it", Edits: "then=" + string(drawings.Poison)},
	}
	m.Sheet.Add(deeds, sheet.Para(f.Summary))
	return nil
}
