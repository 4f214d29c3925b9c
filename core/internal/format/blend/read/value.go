package read

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A value is what glTF can have in a material's slot: a factor, perhaps times a texture and the vertex colours.
type value struct {
	factor  vmath.Vec3
	texture *scene.Texture
	// stored is what the input shows when nothing is connected.
	stored      vmath.Vec3
	readsColors bool
	colorLayer  string
	// cutoff, unless it is 0, says that the value is rounded to 0 or 1 there.
	cutoff float64
}

func (v *value) isConstant() bool { return v.texture == nil && !v.readsColors }

// number converts a colour as Blender does, by its luminance.
func (v value) number() float64 {
	if v.factor[0] == v.factor[1] && v.factor[1] == v.factor[2] {
		return v.factor[0]
	}
	return v.factor.Dot(vmath.Vec3{0.2126, 0.7152, 0.0722})
}

func uniform(number float64) value { return value{factor: vmath.One.Scale(number)} }

// valueOf evaluates an input. One that the node lacks in this version has the fallback.
func (s *shader) valueOf(in input, fallback float64) value {
	from, last := s.follow(in)
	stored, ok := storedValue(last.Struct)
	if !ok {
		stored = vmath.One.Scale(fallback)
	}
	v := value{factor: stored}
	if from.shaderNode != nil && s.descend() {
		if v, ok = s.evaluate(from); !ok {
			s.approximate(from.shaderUse)
			v = s.standIn(from, stored)
		}
		s.depth--
	}
	v.stored = stored
	return v
}

func (s *shader) descend() bool {
	if s.steps++; s.depth == maxNodeDepth || s.steps >= maxSteps {
		s.steps = maxSteps
		return false
	}
	s.depth++
	return true
}

// numberOf evaluates an input for which glTF has no texture.
func (s *shader) numberOf(in input, fallback float64) float64 {
	return s.constantOf(in, fallback).number()
}

func (s *shader) constantOf(in input, fallback float64) value {
	v := s.valueOf(in, fallback)
	if !v.isConstant() {
		from, _ := s.follow(in)
		s.approximate(from.shaderUse)
		return value{factor: v.stored}
	}
	return v
}

// evaluate tells whether glTF can say what a node's output is.
func (s *shader) evaluate(n output) (value, bool) {
	switch n.kind {
	case "RGB", "Value":
		stored, ok := storedValue(n.socket)
		return value{factor: stored}, ok
	case "TexImage":
		return s.imageValue(n), true
	case "VertexColor", "Attribute":
		storage := n.Ref("storage")
		return value{factor: vmath.One, readsColors: true, colorLayer: storage.Text("layer_name") + storage.Text("name")}, true
	case "SeparateRGB", "SeparateColor", "SeparateXYZ":
		return s.separated(n)
	case "CombineRGB", "CombineColor", "CombineXYZ":
		return s.combined(n)
	case "RGBToBW":
		v := s.valueOf(n.nth(0), 0)
		v.factor = uniform(v.number()).factor
		return v, true
	case "Invert":
		amount, v := s.valueOf(n.nth(0), 1), s.valueOf(n.nth(1), 0)
		opposite, ok := inverted(v)
		mixed, canMix := mix(amount, v, opposite)
		return mixed, ok && canMix
	case "MixRGB", "Mix":
		return s.mixed(n)
	case "Math":
		return s.computed(n)
	}
	return value{}, false
}

func (s *shader) separated(n output) (value, bool) {
	v, channel := s.valueOf(n.nth(0), 0), strings.IndexAny("RGBXYZ", (n.name() + " ")[:1])%3
	if channel < 0 || v.readsColors || n.Ref("storage").Int("mode") != 0 {
		return v, false
	}
	if v.factor = uniform(v.factor[channel]).factor; v.texture != nil && v.texture.Channel == scene.GrayChannel {
		v.texture = new(*v.texture)
		v.texture.Channel = scene.RedChannel + scene.ImageChannel(channel)
	}
	return v, true
}

// combined takes constants, or the channels of one image in their places, of which red and green may be inverted.
func (s *shader) combined(n output) (value, bool) {
	var whole value
	var inverts [3]bool
	textures := 0
	for i := range whole.factor {
		part := s.valueOf(n.nth(i), 0)
		if t := part.texture; t != nil && t.Channel == scene.RedChannel+scene.ImageChannel(i) && (i == 0 || whole.texture != nil && t.Image == whole.texture.Image) {
			whole.texture, inverts[i], textures = new(*t), t.Invert, textures+1
		} else if !part.isConstant() {
			return whole, false
		}
		whole.factor[i] = part.number()
	}
	if t := whole.texture; t != nil {
		t.Channel, t.Invert, t.FlipRed, t.FlipGreen = scene.GrayChannel, false, inverts[0], inverts[1]
	}
	return whole, textures%3 == 0 && !inverts[2] && n.Ref("storage").Int("mode") == 0
}

func inverted(v value) (value, bool) {
	if v.isConstant() {
		return value{factor: vmath.One.Sub(v.factor)}, true
	}
	if v.readsColors || v.factor != vmath.One {
		return v, false
	}
	if v.texture = new(*v.texture); v.cutoff != 0 {
		v.cutoff = 1 - v.cutoff
	}
	v.texture.Invert = !v.texture.Invert
	return v, true
}

func product(a, b value) (value, bool) {
	ok := (a.texture == nil || b.texture == nil) && (!a.readsColors || !b.readsColors)
	if a.factor, a.cutoff = a.factor.Mul(b.factor), max(a.cutoff, b.cutoff); a.texture == nil {
		a.texture = b.texture
	}
	if !a.readsColors {
		a.readsColors, a.colorLayer = b.readsColors, b.colorLayer
	}
	return a, ok
}

func mix(amount, a, b value) (value, bool) {
	share := material.Unit(amount.number())
	switch {
	case !amount.isConstant():
		return a, false
	case share == 0:
		return a, true
	case share == 1:
		return b, true
	}
	ok := a.texture == b.texture && a.readsColors == b.readsColors
	a.factor = a.factor.Scale(1 - share).Add(b.factor.Scale(share))
	return a, ok
}

func (s *shader) mixed(n output) (value, bool) {
	const plain, add, multiply, colors = 0, 1, 2, 2
	amount, a, b, mode := s.valueOf(n.nth(0), 0.5), s.valueOf(n.nth(1), 0), s.valueOf(n.nth(2), 0), n.Int("custom1")
	if storage := n.Ref("storage"); n.kind == "Mix" {
		if mode = plain; storage.Int("data_type") == colors {
			mode = storage.Int("blend_type")
		}
	}
	ok := mode == plain
	switch mode {
	case multiply:
		b, ok = product(a, b)
	case add:
		b.factor, ok = a.factor.Add(b.factor), a.isConstant() && b.isConstant()
	}
	mixed, canMix := mix(amount, a, b)
	return mixed, canMix && (ok || amount.number() == 0)
}

// computed knows the sums that glTF has a place for: a factor, an inverted map and the cutoff of a mask.
func (s *shader) computed(n output) (value, bool) {
	const add, subtract, multiply, divide, minimum, maximum, round, lessThan, greaterThan = 0, 1, 2, 3, 12, 13, 14, 15, 16
	a, b := s.valueOf(n.nth(0), 0), s.valueOf(n.nth(1), 0)
	x, y, operation := a.number(), b.number(), n.Int("custom1")
	switch {
	case operation == multiply:
		return product(a, b)
	case operation == divide && b.isConstant() && y != 0:
		return product(a, uniform(1/y))
	case operation == subtract && a.isConstant() && x == 1:
		return inverted(b)
	case !b.isConstant():
		return a, false
	case operation == round || operation == greaterThan || operation == lessThan:
		if a.cutoff = max(y, 1e-6); operation == round {
			a.cutoff = 0.5
		}
		if a.isConstant() {
			if a.factor = (vmath.Vec3{}); x > a.cutoff {
				a.factor = vmath.One
			}
		}
		if operation == lessThan {
			return inverted(a)
		}
		return a, true
	}
	results := map[int]float64{add: x + y, subtract: x - y, minimum: min(x, y), maximum: max(x, y)}
	result, known := results[operation]
	return uniform(result), known && a.isConstant()
}

// standIn is for a node that glTF cannot express. It takes an image that feeds the node, or else a colour that the node has.
func (s *shader) standIn(n output, stored vmath.Vec3) value {
	var colors []vmath.Vec3
	ramp := n.Ref("storage")
	for stops, i := ramp.Elements("data"), 0; ramp.Type() == "ColorBand" && i < min(len(stops), ramp.Int("tot")); i++ {
		colors = append(colors, vmath.Vec3{stops[i].Float("r"), stops[i].Float("g"), stops[i].Float("b")})
	}
	isRamp := colors != nil
	// Colours come first: the other inputs are mostly masks.
	for _, wanted := range []int{colorSocket, floatSocket} {
		for _, socket := range n.inputs {
			if socket.Int("type") != wanted || wanted == floatSocket && colors != nil && (!isRamp || n.socket.Int("type") == colorSocket && s.wantsColor) {
				continue
			}
			v := s.valueOf(input{socket, n.scope}, 0)
			if !v.isConstant() {
				return v
			}
			if wanted == colorSocket {
				colors = append(colors, v.factor)
			}
		}
	}
	if colors == nil {
		return value{factor: stored}
	}
	var sum vmath.Vec3
	for _, color := range colors {
		sum = sum.Add(color)
	}
	return value{factor: sum.Scale(1 / float64(len(colors)))}
}
