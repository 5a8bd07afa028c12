package link

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/custom"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

func TestWriterEscapesOnlyWhatItMust(t *testing.T) {
	const line = "lsm=a,b x=1&2 #/:%"
	var w Writer
	w.Add("cmdline", line)
	w.AddIf("hook", "")
	if got, want := w.String(), "v=1&cmdline=lsm=a,b+x=1%262+%23/:%25"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, _ := Read(w.String()).Last("cmdline"); got != line {
		t.Errorf("read back as %q", got)
	}
}

func TestReadFindsThePairs(t *testing.T) {
	for _, text := range []string{
		"hook=capable",
		" https://example.org/playground/?x=1#v=1&hook=capable\n",
		"https://example.org/embed?hook=capable",
		"v=1&amp;ui.step=3&amp;hook=file_open&&hook=capable",
	} {
		r := Read(text)
		got, _ := r.Last("hook")
		if problems := r.Finish(); got != "capable" || problems != nil {
			t.Errorf("%q gave %q, %q", text, got, problems)
		}
	}
}

func TestProblemsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"v=9":                             "knows format 1",
		"hook=%zz":                        "broken % escape",
		"v=1&preset":                      "has no value",
		"v=1&preset=":                     "has no value",
		"hok=capable":                     `"hok" is no part of a link`,
		"config=SECURITY,BPF_L":           "Was the link cut short?",
		"linux=x86":                       "not an architecture and a version",
		strings.Repeat("&", maxPairs):     "the rest is left out",
		strings.Repeat("x", limit.Link+1): "longer than the limit",
		"image=AAAA":                      "the image is left out",
	} {
		r := Read(text)
		r.Config(false)
		r.Image()
		if got := r.Finish(); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%.30q gave %q, want %q", text, got, want)
		}
	}
}

func TestANameReplacesWhatWasSpeltOut(t *testing.T) {
	r := Read("config=SECURITY&profile=Mine&on=zen3&ns=ioctl:9&preset=debian-6.1&cpu=milan")
	profile, err := r.Profile()
	if config := r.Config(true); config != "" || profile != nil || err != nil {
		t.Errorf("got %q, %v, %v", config, profile, err)
	}
	if Read("config=SECURITY&preset=debian-6.").Config(true) == "" {
		t.Error("a preset that was cut short cost the link its config")
	}
}

func TestConfigKeepsNothingPrivate(t *testing.T) {
	config, err := kconfig.Parse(`# Linux/x86 6.12.1 Kernel Configuration
CONFIG_SECURITY=y
CONFIG_LSM="yama,bpf"
CONFIG_CMDLINE="root=UUID=secret lsm=bpf"`)
	if err != nil {
		t.Fatal(err)
	}
	var w Writer
	w.Config(config)
	back, err := kconfig.Parse(Read(w.String()).Config(false))
	if err != nil {
		t.Fatal(err)
	}
	config.Values["CMDLINE"] = "lsm=bpf"
	if back.String() != config.String() {
		t.Errorf("%s is read as\n%s", w.String(), back)
	}
}

func TestProfileRoundTrips(t *testing.T) {
	price := cost.Price{Cycles: 1.5, Low: 1, High: 2, Basis: cost.Derived, Source: "from the profile in this link"}
	want := &custom.Profile{
		Version: custom.Version, Name: "A & B", Like: "zen3", GHz: 2.45,
		Prices:  map[string]cost.Price{"branch": price, "first_line": price},
		Machine: "zen3 srso=safe-ret", Nanoseconds: map[string]float64{"ioctl": 250, "fstat": 351.5},
	}
	var w Writer
	w.Profile(want)
	got, err := Read(w.String()).Profile()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s is read as %+v, %v", w.String(), got, err)
	}
	for _, damage := range []string{"&prices=branch:1:2", "&ghz=fast", "&ns=ioctl"} {
		_, err := Read(w.String() + damage).Profile()
		if err == nil {
			t.Errorf("%s was read", damage)
		}
	}
}
