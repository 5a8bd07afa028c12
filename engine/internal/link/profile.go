package link

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/custom"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// A calibrated CPU takes several keys. A price is EVENT:CYCLES:LOW:HIGH, and its basis's initial.
//
//	profile=NAME & like=zen5 & ghz=3.1 & prices=branch:1.1:0.9:1.3:m,… & on=MACHINE & ns=ioctl:250,…

func isProfileKey(key string) bool {
	return slices.Contains([]string{"profile", "like", "ghz", "prices", "on", "ns"}, key)
}

func writeNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func readNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, errors.New(spell.Quote(text) + " is not a number")
	}
	return n, nil
}

// Profile adds a calibrated CPU's keys.
func (w *Writer) Profile(p *custom.Profile) {
	var prices []string
	for event := range cost.Events {
		price := p.Prices[event.Name()]
		if price.Basis == "" {
			continue
		}
		prices = append(prices, strings.Join([]string{
			event.Name(), writeNumber(price.Cycles), writeNumber(price.Low), writeNumber(price.High),
			price.Basis[:1],
		}, ":"))
	}
	w.Add("profile", p.Name)
	w.Add("like", p.Like)
	w.Add("ghz", writeNumber(p.GHz))
	w.Add("prices", strings.Join(prices, ","))
	w.AddIf("on", p.Machine)
	var times []string
	for _, name := range slices.Sorted(maps.Keys(p.Nanoseconds)) {
		times = append(times, name+":"+writeNumber(p.Nanoseconds[name]))
	}
	w.AddIf("ns", strings.Join(times, ","))
}

// Profile takes a calibrated CPU's keys. If the link has none, both results are nil.
func (r *Reader) Profile() (*custom.Profile, error) {
	name, _ := r.Last("profile")
	like, _ := r.Last("like")
	ghz, _ := r.Last("ghz")
	prices, _ := r.Last("prices")
	machine, _ := r.Last("on")
	times, _ := r.Last("ns")
	if name+like+ghz+prices+machine+times == "" {
		return nil, nil
	}

	p := &custom.Profile{Version: custom.Version, Name: name, Like: like, Machine: machine}
	p.Prices = map[string]cost.Price{}
	for entry := range strings.SplitSeq(prices, ",") {
		event, price, err := readPrice(entry)
		if err != nil {
			return nil, err
		}
		p.Prices[event] = price
	}
	var err error
	p.GHz, err = readNumber(ghz)
	if err == nil && times != "" {
		p.Nanoseconds, err = readTimes(times)
	}
	return p, err
}

func readTimes(text string) (map[string]float64, error) {
	times := map[string]float64{}
	for entry := range strings.SplitSeq(text, ",") {
		name, number, _ := strings.Cut(entry, ":")
		n, err := readNumber(number)
		if err != nil {
			return nil, err
		}
		times[name] = n
	}
	return times, nil
}

func readPrice(entry string) (event string, price cost.Price, err error) {
	fields := strings.Split(entry, ":")
	for _, basis := range cost.Bases {
		if basis[:1] == fields[len(fields)-1] {
			price.Basis = basis
		}
	}
	if len(fields) != 5 || price.Basis == "" {
		return "", price, errors.New("the price " + spell.Quote(entry) + " is not EVENT:CYCLES:LOW:HIGH:BASIS")
	}
	for i, number := range []*float64{&price.Cycles, &price.Low, &price.High} {
		*number, err = readNumber(fields[1+i])
		if err != nil {
			return "", price, err
		}
	}
	price.Source = "from the profile in this link"
	return fields[0], price, nil
}
