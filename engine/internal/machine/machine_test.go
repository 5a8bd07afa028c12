package machine

import (
	"fmt"
	"strings"
	"testing"
)

func read(t *testing.T, lines ...string) Machine {
	t.Helper()
	var f Facts
	for _, line := range lines {
		f.Add(line)
	}
	m, err := f.Machine("")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestCores(t *testing.T) {
	const amd, intel = "AuthenticAMD", "GenuineIntel"
	for _, c := range []struct {
		vendor                  string
		family, model, stepping int
		want                    string
	}{
		{amd, 23, 1, 2, "~zen2"},
		{amd, 23, 113, 0, "zen2"},
		{amd, 25, 33, 0, "zen3"},
		{amd, 25, 160, 2, "zen4"},
		{amd, 26, 17, 0, "zen5"},
		{amd, 27, 0, 0, "~zen5"},
		{"HygonGenuine", 24, 0, 1, "~zen2"},
		{intel, 6, 63, 2, "~skylake"},
		{intel, 6, 85, 4, "skylake"},
		{intel, 6, 85, 7, "cascadelake"},
		{intel, 6, 140, 1, "~icelake"},
		{intel, 6, 158, 10, "skylake"},
		{intel, 6, 207, 2, "~sapphirerapids"},
		{intel, 19, 1, 0, "~sapphirerapids"},
	} {
		m := read(t, "vendor_id : "+c.vendor, fmt.Sprint("cpu family : ", c.family),
			fmt.Sprint("model : ", c.model), fmt.Sprint("stepping : ", c.stepping))
		if m.String() != c.want {
			t.Errorf("%+v: got %s", c, m)
		}
	}
}

func TestWordings(t *testing.T) {
	for line, want := range map[string]string{
		"spectre_v2:Mitigation: Enhanced IBRS + Retpolines, IBPB: conditional":       "spectre_v2=eibrs,retpoline",
		"spectre_v2:Mitigation: Enhanced / Automatic IBRS + LFENCE; STIBP: disabled": "spectre_v2=eibrs,lfence",
		"spectre_v2:Vulnerable: eIBRS with unprivileged eBPF":                        "spectre_v2=eibrs",
		"spectre_v2:Mitigation: IBRS (kernel), IBPB":                                 "spectre_v2=ibrs",
		"spectre_v2:Vulnerable: Minimal generic ASM retpoline":                       "spectre_v2=off",
		"spectre_v2:Vulnerable; IBPB: disabled; BHI: Retpoline":                      "spectre_v2=off",
		"spectre_v2:Mitigation: Something new":                                       "spectre_v2=affected",
		"Vulnerability Retbleed: Mitigation; IBPB; SMT vulnerable":                   "retbleed=ibpb",
		"retbleed:Mitigation: Enhanced IBRS":                                         "retbleed=affected",
		"spec_rstack_overflow:Mitigation: Reduced Speculation":                       "srso=ibpb-vmexit",
		"spec_rstack_overflow:Vulnerable: No microcode":                              "srso=off",
		"indirect_target_selection:Mitigation: Vulnerable, KVM: Not affected":        "its=vmexit",
		"  Indirect target selection: Mitigation; Retpolines, Stuffing RSB":          "its=stuff",
	} {
		m := read(t, line)
		if _, got, _ := strings.Cut(m.String(), " "); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
		back, err := Parse(m.String())
		if back != m || err != nil {
			t.Errorf("%s is parsed as %v, %v", m, back, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":               "begins with its core",
		"zen5 srs":       `"srs" is no part of a machine`,
		"zen5 srso=safe": `srso cannot be "safe"`,
	} {
		_, err := Parse(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
