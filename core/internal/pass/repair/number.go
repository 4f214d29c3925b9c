package repair

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	largest = math.MaxFloat32
	// An error up to this is taken for the rounding of an exporter, or of 8-bit storage, and fixed without a warning.
	roundingError = 0.02
)

// usable tells whether a number is finite in single precision.
func usable(value float64) bool { return math.Abs(value) <= largest }

func countNonFinite(values []float32) int {
	count := 0
	for _, value := range values {
		if !vmath.Finite(value) {
			count++
		}
	}
	return count
}

// replaceNonFinite returns how many values it replaced.
func replaceNonFinite(values []float32, replacement float32) int {
	count := inBlocks(values, countNonFinite)
	if count > 0 {
		for i, value := range values {
			if !vmath.Finite(value) {
				values[i] = replacement
			}
		}
	}
	return count
}

func warnOfNonFinite(count int, owner string, log *diag.Log) {
	if count == 0 {
		return // before the flag is made, as this is called several times for every node
	}
	log.WarnAbout("non-finite-number", count, owner,
		"Numbers in {} are NaN, infinite or too large for glTF, and were reset. Check the source, and %v if you set it.",
		diag.Flag("scale"))
}

// A limiter brings numbers into their ranges, and counts those that were more than rounding outside.
type limiter struct{ count int }

func (l *limiter) clamp(value *float64, low, high, ifNaN float64) {
	if *value >= low && *value <= high {
		return
	}
	limited := min(max(*value, low), high)
	if !usable(*value) {
		limited = ifNaN
	}
	if !(math.Abs(limited-*value) < 1e-4) {
		l.count++
	}
	*value = limited
}

func (l *limiter) clampAll(values []float64, low, high, ifNaN float64) {
	for i := range values {
		l.clamp(&values[i], low, high, ifNaN)
	}
}

// require replaces a value that is not usable or breaks a rule.
func (l *limiter) require(value *float64, rule bool, replacement float64) {
	if !rule || !usable(*value) {
		*value = replacement
		l.count++
	}
}
