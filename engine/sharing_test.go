package engine

import (
	"encoding/json"
	"reflect"
	"testing"
)

// spoil overwrites every string, number and flag that can be reached from a value.
func spoil(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			spoil(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			spoil(v.Field(i))
		}
	case reflect.Slice:
		whole := v.Slice(0, v.Cap()) // an append would write there
		for i := range whole.Len() {
			spoil(whole.Index(i))
		}
	case reflect.Map:
		for _, value := range v.Seq2() {
			spoil(value)
		}
		v.Clear()
	default:
		if v.CanSet() {
			v.SetZero()
		}
	}
}

func TestResultsShareNothingWithTheKernel(t *testing.T) {
	scenario := func() Scenario {
		return Scenario{
			Set:     []string{"SECURITY_SMACK=y"},
			Define:  []string{"LSM_HOOK(int, 0, knock, int times)"},
			Cmdline: "lsm.debug",
			Do:      []string{"attach path_chmod -1"},
			Return:  map[string]int{"apparmor": -13},
			Hook:    "path_chmod",
		}
	}
	given := scenario()
	k, err := boot(given)
	if err != nil {
		t.Fatal(err)
	}
	describe := func() (*Report, string) {
		r := k.report()
		h, err := k.hook(k.static, &r)
		if err != nil {
			t.Fatal(err)
		}
		r.Static = k.lane(k.static, h)
		text, err := json.Marshal([]any{r, r.Scenario})
		if err != nil {
			t.Fatal(err)
		}
		return &r, string(text)
	}
	first, want := describe()
	spoil(reflect.ValueOf(first))
	if _, got := describe(); got != want {
		t.Error("overwriting a report changed the kernel that made it")
	}

	before, _ := Evaluate(scenario())
	want = before.Verdict + before.Hook.Params[0] + before.Hook.Guard[0]
	spoil(reflect.ValueOf(&before))
	after, _ := Evaluate(scenario())
	if after.Verdict+after.Hook.Params[0]+after.Hook.Guard[0] != want {
		t.Error("overwriting a report changed a later one")
	}
	if !reflect.DeepEqual(given, scenario()) {
		t.Errorf("overwriting a report changed the caller's scenario: %+v", given)
	}
}
