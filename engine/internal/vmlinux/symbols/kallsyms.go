package symbols

import (
	"bytes"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/memory"
)

// kallsyms is a run of tables with no header. Each begins on a multiple of 8 bytes, or of 4 in the newest kernels.
//
//	to 6.3:     offsets  base  count  names  markers  [order by name]  tokens  token index
//	from 6.4:                  count  names  markers                   tokens  token index  offsets  [base]
//
// A name is its length and then that many bytes, each of which stands for one of 256 tokens. The markers say
// where every 256th name begins. The search starts from the tokens, and each later step checks the one before.
type kallsyms struct {
	memory.Segment
	tokens   [256][]byte
	tokensAt int // each offset counts from the start of the segment
	indexEnd int
	countAt  int
	count    int
	names    []byte
	effort   int // how many more names may be walked in checking guesses
}

const (
	digits         = "0\x001\x002\x003\x004\x005\x006\x007\x008\x009\x00" // every digit is its own token
	namesPerMarker = 256
	mostCandidates = 64
)

// fromKallsyms returns the symbols that the kernel keeps for its own use, or nil.
func fromKallsyms(s *memory.Space) []Symbol {
	candidates := 0
	effort := 4 * limit.Symbols
	for _, segment := range s.Segments {
		for from := 0; candidates < mostCandidates; candidates++ {
			found := bytes.Index(segment.Data[from:], []byte(digits))
			if found < 0 {
				break
			}
			k := &kallsyms{Segment: segment, effort: effort}
			all := k.read(from + found)
			if all != nil {
				return all
			}
			effort = k.effort
			from += found + len(digits)
		}
	}
	return nil
}

func (k *kallsyms) read(digitsAt int) []Symbol {
	if !k.findTokens(digitsAt) || !k.findNames() {
		return nil
	}
	all := k.expandNames()
	if all == nil || !k.findAddresses(all) {
		return nil
	}
	// Per-CPU variables count from zero, and would lend their names to small numbers.
	return slices.DeleteFunc(all, func(s Symbol) bool { return !memory.InKernel(s.Address) || s.Name == "" })
}

func alignUp(offset, to int) int { return (offset + to - 1) / to * to }

// uint32At gives zero outside the segment.
func (k *kallsyms) uint32At(offset int) uint32 {
	if offset < 0 || offset+4 > len(k.Data) {
		return 0
	}
	return le.Uint32(k.Data[offset:])
}

func (k *kallsyms) uint64At(offset int) uint64 {
	return uint64(k.uint32At(offset)) | uint64(k.uint32At(offset+4))<<32
}

// tokenAt returns the C string at an offset.
func (k *kallsyms) tokenAt(offset int) (token []byte, ok bool) {
	if offset < 0 || offset >= len(k.Data) {
		return nil, false
	}
	token, _, ok = bytes.Cut(k.Data[offset:min(len(k.Data), offset+longestName)], []byte{0})
	return token, ok
}

// findTokens walks from the token "0" to the end of the table, and checks the index that follows against it.
func (k *kallsyms) findTokens(digitsAt int) bool {
	end := digitsAt
	for range len(k.tokens) - '0' {
		token, ok := k.tokenAt(end)
		if !ok {
			return false
		}
		end += len(token) + 1
	}
	return k.readTokens(digitsAt, alignUp(end, 4)) || k.readTokens(digitsAt, alignUp(end, 8))
}

func (k *kallsyms) readTokens(digitsAt, indexAt int) bool {
	k.indexEnd = indexAt + 2*len(k.tokens)
	if k.indexEnd > len(k.Data) {
		return false
	}
	index := func(token int) int { return int(le.Uint16(k.Data[indexAt+2*token:])) }
	k.tokensAt = digitsAt - index('0')
	offset := 0
	for i := range k.tokens {
		token, ok := k.tokenAt(k.tokensAt + offset)
		if !ok || index(i) != offset {
			return false
		}
		k.tokens[i] = token
		offset += len(token) + 1
	}
	return true
}

// findNames looks back from the tokens for the markers: a zero, and then numbers that rise by 256 names each.
func (k *kallsyms) findNames() bool {
	const farthest = 4 * limit.Symbols // past the order by name, which takes three bytes a symbol
	for at := k.tokensAt&^3 - 8; at >= max(0, k.tokensAt-farthest) && k.effort > 0; at -= 4 {
		if k.uint32At(at) != 0 {
			continue
		}
		markers := k.risingFrom(at)
		if markers >= 2 && k.findCount(at, markers) {
			return true
		}
	}
	return false
}

// risingFrom counts the numbers at an offset that could be markers.
func (k *kallsyms) risingFrom(at int) int {
	const least, most = 2 * namesPerMarker, longestName * namesPerMarker
	count := 1
	for ; at+4*count < k.tokensAt; count++ {
		rise := k.uint32At(at+4*count) - k.uint32At(at+4*count-4)
		if rise < least || rise > most {
			break
		}
	}
	k.effort -= count
	return count
}

// findCount looks for the count, which lies as far before the markers as the names are long.
// What follows the markers may happen to look like one more of them.
func (k *kallsyms) findCount(markersAt, markers int) bool {
	nearest := markersAt - int(k.uint32At(markersAt+4*(markers-2)))
	farthest := nearest - 2*longestName*namesPerMarker
	k.effort -= namesPerMarker * 16
	for at := nearest &^ 3; at >= max(0, farthest) && k.effort > 0; at -= 4 {
		count := int(k.uint32At(at))
		needed := alignUp(count, namesPerMarker) / namesPerMarker
		if count > limit.Symbols || needed < max(2, markers-1) || needed > markers {
			continue
		}
		k.countAt, k.count = at, count
		if k.namesFit(at+4, markersAt) || k.namesFit(at+8, markersAt) {
			return true
		}
	}
	return false
}

// namesFit reports whether count names begin at an offset, agree with each marker, and end where the markers begin.
func (k *kallsyms) namesFit(namesAt, markersAt int) bool {
	if namesAt > markersAt {
		return false
	}
	k.names = k.Data[namesAt:markersAt]
	rest := k.names
	for i := range k.count {
		k.effort--
		marked := i%namesPerMarker == 0
		if marked && int(k.uint32At(markersAt+4*i/namesPerMarker)) != len(k.names)-len(rest) {
			return false
		}
		var name []byte
		name, rest = k.cutName(rest)
		if len(name) == 0 {
			return false
		}
	}
	return len(rest) < 8
}

// cutName splits off one name's tokens. A length above 127 takes two bytes, low bits first.
func (k *kallsyms) cutName(names []byte) (name, rest []byte) {
	if len(names) < 2 {
		return nil, nil
	}
	length, start := int(names[0]), 1
	if length > 0x7f {
		length, start = length&0x7f|int(names[1])<<7, 2
	}
	if start+length > len(names) {
		return nil, nil
	}
	return names[start : start+length], names[start+length:]
}

// expandNames spells the names out, or returns nil if they grow past all reason.
func (k *kallsyms) expandNames() []Symbol {
	const highestRatio = 16 // real tables expand to twice their size
	room := min(highestRatio*len(k.names), limit.Image/4)
	all := make([]Symbol, k.count)
	rest := k.names
	for i := range all {
		var name []byte
		name, rest = k.cutName(rest)
		all[i].Name = k.spell(name)
		room -= len(all[i].Name)
		if room < 0 {
			return nil
		}
	}
	return all
}

// spell returns one name, or "" if it is longer than any can be.
func (k *kallsyms) spell(name []byte) string {
	text := make([]byte, 0, longestName)
	for _, token := range name {
		text = append(text, k.tokens[token]...)
		if len(text) > longestName {
			return ""
		}
	}
	return string(text[min(1, len(text)):]) // the first letter is the symbol's type
}

// findAddresses tries each place and meaning that the offsets have had, and keeps the one that makes sense.
func (k *kallsyms) findAddresses(all []Symbol) bool {
	size := 4 * k.count
	after := alignUp(k.indexEnd, 8)
	for _, place := range []struct{ offsets, base int }{
		{k.countAt - 8 - alignUp(size, 8), k.countAt - 8},
		{after, alignUp(after+size, 8)},
	} {
		base := k.uint64At(place.base)
		fromBase := func(_ int, offset int32) uint64 { return base + uint64(uint32(offset)) }
		perCPUAbsolute := func(_ int, offset int32) uint64 {
			if offset >= 0 {
				return uint64(offset)
			}
			return base - 1 - uint64(offset)
		}
		if k.tryAddresses(all, place.offsets, fromBase) || k.tryAddresses(all, place.offsets, perCPUAbsolute) {
			return true
		}
	}
	fromItself := func(at int, offset int32) uint64 { return k.Address + uint64(at) + uint64(offset) }
	return k.tryAddresses(all, k.indexEnd, fromItself)
}

// tryAddresses gives each symbol an address. They make sense if they rise, and if the text begins a little before
// the table itself, as it does in every kernel.
func (k *kallsyms) tryAddresses(all []Symbol, offsetsAt int, decode func(at int, offset int32) uint64) bool {
	if offsetsAt < 0 || offsetsAt+4*len(all) > len(k.Data) {
		return false
	}
	var previous, text uint64
	for i := range all {
		at := offsetsAt + 4*i
		all[i].Address = decode(at, int32(k.uint32At(at)))
		if all[i].Address < previous {
			return false
		}
		previous = all[i].Address
		if all[i].Name == "_stext" {
			text = all[i].Address
		}
	}
	table := k.Address + uint64(k.countAt)
	return text < table && table-text < limit.Image
}
