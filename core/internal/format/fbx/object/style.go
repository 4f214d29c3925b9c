package object

import (
	"cmp"
	"math"

	"github.com/meshferry/meshferry/core/internal/build/curve"
)

// The flags of a key, as 7.x files store them.
const (
	KeyConstant = 0x2
	KeyLinear   = 0x4
	KeyCubic    = 0x8

	keyConstantNext = 0x100 // with KeyConstant

	KeyAuto            = 0x100 // these go with KeyCubic
	keyTCB             = 0x200
	KeyUser            = 0x400
	keyBroken          = 0x800
	keyClamp           = 0x1000
	keyTimeIndependent = 0x2000
	keyProgressive     = 0x4000
)

// A keyStyle is how a curve leaves a key and arrives at the next, in the file's terms.
type keyStyle struct {
	flags uint32
	// data holds the slopes of the leaving and arriving tangents. For automatic tangents it holds their
	// biases instead, and for TCB the key's tension, continuity and bias.
	data    [3]float64
	weights [2]float64 // leaving, arriving
}

var unweighted = [2]float64{curve.DefaultWeight, curve.DefaultWeight}

func (s keyStyle) run(count int) curve.Run {
	style := curve.Style{
		Leaving:  curve.Tangent{Slope: s.data[0], Weight: s.weights[0]},
		Arriving: curve.Tangent{Slope: s.data[1], Weight: s.weights[1]},
	}
	switch {
	case s.flags&KeyCubic != 0:
		style.Interpolation, style.Rule = curve.Cubic, s.rule()
	case s.flags&KeyConstant == 0:
	case s.flags&keyConstantNext != 0:
		style.Interpolation = curve.HoldNext
	default:
		style.Interpolation = curve.Hold
	}
	return curve.Run{Style: style, Count: count}
}

func (s keyStyle) rule() curve.Rule {
	switch {
	case s.flags&KeyUser != 0:
		return nil
	case s.flags&keyTCB != 0:
		return curve.TCB{Tension: s.data[0], Continuity: s.data[1], Bias: s.data[2]}
	}
	return autoTangent(s.flags >> 8)
}

// An autoTangent is the second byte of a key's flags. A byte goes in an interface without an allocation.
type autoTangent uint8

func (a autoTangent) has(flag uint32) bool { return uint32(a)<<8&flag != 0 }

func (a autoTangent) Slopes(k curve.Knot) (in, out float64) {
	return a.slope(&k, -k.In.Slope), a.slope(&k, k.Out.Slope)
}

// slope is what the neighbours suggest. The bias, in percent, leans it to one of them.
func (a autoTangent) slope(k *curve.Knot, bias float64) float64 {
	if a.has(keyClamp) && (k.Before == 0 || k.After == 0) || a.has(keyProgressive) && k.IsEnd {
		return 0
	}
	share := k.Lead / (k.Lead + k.Trail)
	slope := k.Before*share + k.After*(1-share)
	if !a.has(keyTimeIndependent) {
		slope = lean(k, bias)
	}
	if a.has(keyProgressive) {
		// No steeper than keeps each handle between the values of the keys.
		sign := math.Copysign(1, slope)
		limit := min(sign*k.Before/max(k.In.Weight, 1e-9), sign*k.After/max(k.Out.Weight, 1e-9))
		slope = sign * min(sign*slope, max(limit, 0))
	}
	return slope
}

func lean(k *curve.Knot, bias float64) float64 {
	slope, amount := (k.Before+k.After)/2, math.Abs(bias)/100
	if bias > 0 {
		slope += (k.After - slope) * amount
	} else {
		slope += (k.Before - slope) * amount
	}
	// Past 500%, the bias also leans a tangent by an amount of its own.
	if excess := amount - 5; excess > 0 {
		slope += math.Copysign(40*excess*excess, bias*cmp.Or(k.After-k.Before, 1))
	}
	return slope
}
