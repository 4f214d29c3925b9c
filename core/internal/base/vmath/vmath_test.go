package vmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomVector(r *rand.Rand) Vec3 { return Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()} }

func TestDecomposeAndInverseUndoCompose(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 500 {
		scale := randomVector(r)
		for axis := range i % 4 {
			scale[(axis+i)%3] = 0
		}
		m := Compose(randomVector(r), AxisAngle(randomVector(r).Normalize(), r.Float64()*7), scale)
		if again := Compose(m.Decompose()); !again.Near(m, 1e-9) {
			t.Fatalf("scale %v: decomposed to %v, want %v", scale, again, m)
		}
		inverse, ok := m.Inverse()
		if product := inverse.Mul(m); ok != (i%4 == 0) || ok && !product.Near(Identity, 1e-6) {
			t.Fatalf("scale %v: invertible %v, product %v", scale, ok, product)
		}
	}
}

func TestQuaternionsAgreeWithMatrices(t *testing.T) {
	a, b := AxisAngle(Vec3{0, 0, 1}, math.Pi/2), AxisAngle(Vec3{1, 0, 0}, math.Pi/2)
	m := Compose(Vec3{}, a, One).Mul(Compose(Vec3{}, b, One))
	for _, got := range []Vec3{a.Mul(b).Rotate(Vec3{1, 2, 3}), m.Point(Vec3{1, 2, 3})} {
		if got.Sub(Vec3{3, 1, 2}).Length() > 1e-12 {
			t.Errorf("got %v, want (3, 1, 2)", got)
		}
	}
}

func TestSlerpTakesTheShortWay(t *testing.T) {
	z := Vec3{0, 0, 1}
	if got := NoRotation.Slerp(AxisAngle(z, 1).Scale(-1), 0.25); math.Abs(got.Dot(AxisAngle(z, 0.25))) < 1-1e-12 {
		t.Errorf("got %v", got)
	}
}
