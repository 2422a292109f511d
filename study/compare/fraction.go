package compare

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Fraction is a difference relative to the first trace, or a limit on one: 0.05 is 5%.
// It is infinite where the first trace has nothing and the second something.
type Fraction float64

// ParseTolerance reads a limit that is written as "5%" or "0.05".
func ParseTolerance(text string) (Fraction, error) {
	digits, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if isPercent {
		digits += "e-2" // Dividing by 100 would round a second time, and could fail a distance that equals the limit.
	}
	value, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil || !Fraction(value).IsTolerance():
		return 0, errors.New("a tolerance is a percentage or a fraction, zero or more, such as 5% or 0.05")
	case value > 1 && !isPercent:
		return 0, fmt.Errorf("as a fraction that is %s; write that, or %s%%", Fraction(value).Exact(), digits)
	}
	return Fraction(value), nil
}

// IsTolerance reports whether f can serve as a limit: it is finite and not negative.
func (f Fraction) IsTolerance() bool { return f >= 0 && f <= math.MaxFloat64 }

// String returns a percentage of about three digits. It rounds up, so that a
// distance is within a tolerance copied from it.
func (f Fraction) String() string {
	if math.IsInf(float64(f), 0) {
		return "infinite"
	}
	if f == 0 {
		return "0%"
	}
	scale := math.Pow10(max(2-int(math.Floor(math.Log10(float64(f)))), 2))
	units := math.Round(float64(f) * scale)
	if units/scale < float64(f) {
		units++
	}
	return Fraction(units / scale).Exact()
}

// Exact returns a percentage with all the digits that a person would have typed.
func (f Fraction) Exact() string {
	percent, _ := strconv.ParseFloat(fmt.Sprintf("%.12g", float64(f)*100), 64)
	return strconv.FormatFloat(percent, 'f', -1, 64) + "%"
}
