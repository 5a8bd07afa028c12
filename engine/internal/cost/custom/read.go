package custom

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// Read reads and checks a profile file. An error names the field at fault.
func Read(data []byte) (*Profile, error) {
	text, err := input.TextWithin(data, limit.Profile, "profile")
	if err != nil {
		return nil, err
	}
	// Prices are decoded one by one, because the decoder's errors omit map keys.
	var file struct {
		Version int                        `json:"version"`
		Name    string                     `json:"name"`
		Like    string                     `json:"like"`
		GHz     float64                    `json:"ghz"`
		Prices  map[string]json.RawMessage `json:"prices"`

		Machine     string             `json:"machine"`
		Nanoseconds map[string]float64 `json:"nanoseconds"`
	}
	err = json.Unmarshal([]byte(text), &file)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	if isSyntax {
		return nil, invalidJSON(text, syntax)
	}
	if err != nil {
		return nil, malformed("", err)
	}

	p := &Profile{file.Version, file.Name, file.Like, file.GHz, map[string]cost.Price{}, file.Machine, file.Nanoseconds}
	for _, event := range slices.Sorted(maps.Keys(file.Prices)) {
		p.Prices[event], err = readPrice("prices."+event+".", file.Prices[event])
		if err != nil {
			return nil, err
		}
	}
	_, err = p.Resolve()
	return p, err
}

func readPrice(path string, data []byte) (cost.Price, error) {
	var f struct {
		Cycles *float64 `json:"cycles"`
		Low    *float64 `json:"low"`
		High   *float64 `json:"high"`
		Basis  string   `json:"basis"`
		Source string   `json:"source"`
	}
	err := json.Unmarshal(data, &f)
	if err != nil {
		return cost.Price{}, malformed(path, err)
	}
	missing := slices.Index([]*float64{f.Cycles, f.Low, f.High}, nil)
	if missing >= 0 {
		return cost.Price{}, badField(path+numberFields[missing], "is missing")
	}
	return cost.Price{Cycles: *f.Cycles, Low: *f.Low, High: *f.High, Basis: f.Basis, Source: f.Source}, nil
}

// invalidJSON names the field too, if it can: NaN and Infinity, which other tools write, end up here.
func invalidJSON(text string, err *json.SyntaxError) error {
	field := fieldAt(text[:err.Offset])
	if field == "" {
		return fmt.Errorf("the profile is not valid JSON at byte %d: %w", err.Offset, err)
	}
	return fmt.Errorf("the profile is not valid JSON at byte %d, in or after the field %s: %w",
		err.Offset, spell.Quote(field), err)
}

func malformed(path string, err error) error {
	wrong, isType := errors.AsType[*json.UnmarshalTypeError](err)
	if isType && path+wrong.Field != "" {
		return badField(path+wrong.Field, "cannot be the "+wrong.Value)
	}
	return errors.New("the profile is not a JSON object")
}

// fieldAt returns the path of the last key in the start of a JSON text.
func fieldAt(start string) string {
	var path []string
	parts := strings.Split(strings.NewReplacer(`\\`, "", `\"`, "").Replace(start), `"`)
	for i := 0; i < len(parts); i += 2 { // the odd parts are strings
		for _, c := range parts[i] {
			top := len(path) - 1
			switch {
			case c == '{':
				path = append(path, "")
			case c == '}' && top >= 0:
				path = path[:top]
			case c == ':' && top >= 0 && i > 0:
				path[top] = parts[i-1]
			}
		}
	}
	return strings.Trim(strings.Join(path, "."), ".")
}
