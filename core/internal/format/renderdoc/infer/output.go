package infer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	assumedFOV    = 60.0
	assumedAspect = 16.0 / 9
)

// IsVSOutput reports whether the first attribute is a clip position.
func (d *Draw) IsVSOutput() bool {
	if len(d.attributes) == 0 || d.attributes[0].width() != 4 {
		return false
	}
	a := d.attributes[0]
	if stem(a.name) == "sv_position" && isOrthographic(a) {
		// Some shaders give this name to an input too, which is not bound to the screen.
		return a.within(-4, 4)
	}
	return namesClipPosition(a.name) || depthFollowsW(a)
}

func isOrthographic(clip *attribute) bool {
	return !clip.varies[3] && (clip.low[3] == 1 || clip.low[3] == 0)
}

// depthFollowsW reports whether z is a linear function of w, as it is after any perspective.
func depthFollowsW(a *attribute) bool {
	if a.high[3] <= max(a.low[3], 0) || a.whole || a.within(-1, 1) || len(a.sample) < 5 {
		return false
	}
	byW := func(p, q value) int { return cmp.Compare(p[3], q[3]) }
	near, far := slices.MinFunc(a.sample, byW), slices.MaxFunc(a.sample, byW)
	slope := (far[2] - near[2]) / (far[3] - near[3])
	between := a.share(func(v value) bool { return v[3] > near[3] && v[3] < far[3] })
	return between > 0.3 && near[2] != 0 && math.Abs(slope) < 1.5 && a.share(func(v value) bool {
		return math.Abs(near[2]+slope*(v[3]-near[3])-v[2]) < 2*printError+1e-6*far[3]
	}) == 1
}

// clip returns the clip position, or nil if there is no VS Output.
func (d *Draw) clip() *attribute {
	return d.first(func(a *attribute) bool { return a.isOutput })
}

// outputPosition prefers an output that holds the vertices before projection to the clip position.
func (m *mapping) outputPosition() *attribute {
	clip := m.clip()
	if a := m.best(m.unprojectedScore); a != nil {
		m.assign(a, "position", false, diag.Say("The clip position is a projection of it, so it is the position in world or view space."))
		return a
	}
	if !clip.free() {
		return nil
	}
	m.assign(clip, "position", true, diag.Say("It is the clip position, and no other output holds positions."))
	return clip
}

// unprojectedScore weighs an output as the position. The vector to the camera or a light is an affine function of
// it too, but turns the model inside out; a world position is told from those by its name or its origin.
func (m *mapping) unprojectedScore(a *attribute) float64 {
	clip := m.clip()
	if !a.isOutput || a == clip || a.width() < 3 || a.constant() || a.says == offset || a.says == color || copiesClip(a, clip) {
		return 0
	}
	named, inView := a.says == position, isViewSpace(a, clip)
	if a.encoding != nil && !named {
		return 0
	}
	f := fitToClip(a, clip)
	if f.flat {
		clipIsFlat := fitToClip(clip.part(spatialPart(clip)), clip).flat
		return bonus(clipIsFlat && (named || inView || m.hasNormals(a)), 1+bonus(named, 4))
	}
	_, _, square := f.axes()
	if _, _, perspective := f.lens(); !perspective && (!square || !isOrthographic(clip)) && (!f.exact || !named) {
		return 0
	}
	// Four vertices fit any map.
	if len(a.sample) <= 4 && !named && !inView {
		return 0
	}
	fromCamera := math.Abs(f.shift[0])+math.Abs(f.shift[1])+math.Abs(f.shift[3]) < 0.01*f.size
	return 1 + bonus(named, 4) + bonus(!fromCamera, 2) + bonus(inView, 1) + bonus(inView && a.high[2] <= 0, 0.5)
}

// spatialPart names the components of a clip position that span space.
func spatialPart(clip *attribute) string {
	if isOrthographic(clip) {
		return "xyz"
	}
	return "xyw"
}

// agreeing returns the part of the vertices at which two attributes pass a test.
func agreeing(a, b *attribute, test func(p, q value) bool) float64 {
	ofA, ofB := finitePairs(a, b)
	var passed float64
	for i := range ofA {
		passed += bonus(test(ofA[i], ofB[i]), 1)
	}
	return ratio(passed, len(ofA))
}

func nearly(x, y float64) bool { return math.Abs(x-y) <= 2*printError+1e-5*math.Abs(y) }

// copiesClip reports whether an output is a screen position, which keeps the clip position's x or its w.
func copiesClip(a, clip *attribute) bool {
	return agreeing(a, clip, func(p, q value) bool {
		return nearly(p[0], q[0]) && nearly(math.Abs(p[1]), math.Abs(q[1])) || nearly(p[0], (q[0]+q[3])/2)
	}) == 1
}

func isViewSpace(a, clip *attribute) bool {
	return !isOrthographic(clip) && agreeing(a, clip, func(p, q value) bool { return nearly(math.Abs(p[2]), q[3]) }) == 1
}

// hasNormals reports whether another attribute is the normal of the faces that this one makes.
func (m *mapping) hasNormals(a *attribute) bool {
	if a.varies[3] || a.within(0, 1) {
		return false
	}
	t := newTrace(m.sample, a, m.attributes)
	list, strip := t.surface(triangleList.join), t.surface(triangleStrip.join)
	return max(t.support(&list), t.support(&strip)) > 0.98
}

// unproject returns the clip position in the camera's space, which looks along -Z.
func (m *mapping) unproject() []float32 {
	clip := m.place.attribute
	factors := vmath.Vec3{cmp.Or(m.options.Aspect, 1), 1, 1}
	if isOrthographic(clip) {
		m.log.Warn("orthographic-output", 1, "This VS Output has no perspective, so its positions are kept as they are on the screen, from -1 to 1. Give the view's %v to correct the width, or export the VS Input for the true shape.",
			diag.Flag("aspect"))
	} else {
		fov, aspect := cmp.Or(m.options.FOV, assumedFOV), cmp.Or(m.options.Aspect, assumedAspect)
		height := math.Tan(fov * math.Pi / 360)
		factors = vmath.Vec3{height * aspect, height, -1}
		if m.options.FOV == 0 {
			m.log.Guess("field-of-view", "fov", fmt.Sprint(fov), "The vertical field of view was assumed to be %g degrees.", fov)
		}
		if m.options.Aspect == 0 {
			m.log.Guess("aspect", "aspect", fmt.Sprintf("%.6f", aspect), "The view was assumed to be 16:9.")
		}
		if m.options.FOV == 0 || m.options.Aspect == 0 {
			m.log.Warn("assumed-projection", 1, "This VS Output was unprojected with a field of view of %g degrees and an aspect of %.4g, so its proportions may be wrong. Give both %v and %v; converting any draw's VS Input and VS Output together reports them.",
				fov, aspect, diag.Flag("fov"), diag.Flag("aspect"))
		}
	}
	if m.api == vulkan {
		factors[1] = -factors[1]
		m.log.Guess("clip-y-down", "mirror", "", "Y was negated, because the names look like those of Vulkan, whose clip space has Y down. If the model is upside down, the program flips its viewport: add %v.",
			diag.Flag("mirror", "y"))
	}
	positions := clip.part(spatialPart(clip)).gather(3)
	for c, factor := range factors {
		rescale(positions[c:], 3, factor, 0)
	}
	return positions
}

// noteLens reports the projection that takes the positions to the clip position.
func (m *mapping) noteLens() {
	clip := m.clip()
	if clip == nil || m.place.unprojected {
		return
	}
	f := fitToClip(m.place.attribute, clip)
	if fov, aspect, ok := f.lens(); ok {
		m.log.Note("field-of-view", "The draw implies a vertical field of view of %.2f degrees and an aspect of %.4f. Unproject other VS Outputs of the frame with %v %v.",
			fov, aspect, diag.Flag("fov", fmt.Sprintf("%.2f", fov)), diag.Flag("aspect", fmt.Sprintf("%.4f", aspect)))
	} else if clip.path != m.place.path {
		m.log.Note("no-field-of-view", "The pair implies no field of view. That takes a perspective view of a mesh that is not flat, deformed or unevenly scaled.")
	}
}
