package drawings

import (
	"math"
	"strconv"
)

// AppendNumber writes a length to a tenth of a px.
func AppendNumber(text []byte, px float64) []byte { return appendRounded(text, px, 10) }

// AppendTime writes a moment of a clock to a hundredth of its unit.
func AppendTime(text []byte, time float64) []byte { return appendRounded(text, time, 100) }

// appendRounded writes n to the nearest of so many parts of 1, with no fraction if it is whole.
// A picture has thousands of numbers, and whole ones are much quicker to format.
func appendRounded(text []byte, n float64, parts int64) []byte {
	const largest = 1e15
	isDrawable := -largest < n && n < largest
	if !isDrawable {
		return append(text, "NaN"...)
	}
	count := int64(math.Round(n * float64(parts)))
	if count < 0 {
		text, count = append(text, '-'), -count
	}
	text = strconv.AppendInt(text, count/parts, 10)
	if count%parts == 0 {
		return text
	}
	text = append(text, '.')
	for place := parts / 10; place > 0; place /= 10 {
		text = append(text, byte('0'+count/place%10))
	}
	return text
}
