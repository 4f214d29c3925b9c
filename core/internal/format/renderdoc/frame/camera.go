package frame

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A camera is what a view's draws imply.
type camera struct {
	lens
	// world is the camera's own transform, and space takes the picture to the scene.
	world, space vmath.Mat4
	// flipped is set when the picture is stored upside down.
	flipped bool
	// leftHanded is set when most meshes are mirrored, as all are in an engine whose space is.
	leftHanded bool
}

func (r *reader) solveCamera(v *view, poses, corners []*pose, log *diag.Log) *camera {
	l, right := r.solveProjection(v, poses, corners, log)
	c := &camera{lens: l, world: vmath.Identity}
	picture, stances := l.inverse(), stancesOf(slices.Concat(poses, right), l)
	up, found := findUp(stances, r.API != openGL && !r.isPresented(v))
	if c.flipped = found && up[1] < -1e-3; c.flipped {
		flip := vmath.Mat4{0: 1, 5: -1, 10: 1, 15: 1}
		picture, up = flip.Mul(picture), flip.Direction(up)
		for i := range stances {
			s := &stances[i]
			s.origin[1], s.axes[0][1], s.axes[1][1], s.axes[2][1] = -s.origin[1], -s.axes[0][1], -s.axes[1][1], -s.axes[2][1]
		}
		log.Guess("frame-flipped", "mirror", "", "The render target was taken to hold the picture upside down, because the meshes stand on their heads in it. If the scene is mirrored, add %v.",
			diag.Flag("mirror", "x"))
	}
	if found {
		c.world = worldOf(stances, up)
		log.Guess("frame-up", "up", "y", "Up is the axis that %d of %d sampled meshes share and that suits the camera best.", count(stances, up), len(stances))
	} else {
		log.Guess("frame-up", "up", "y", "No axis of the meshes shows which way is up, so the scene is in the camera's space.")
	}
	c.space = c.world.Mul(picture)

	var handedness float64
	for _, p := range poses {
		handedness += points(p.rank == 3, sign(c.space.Mul(p.matrix).Determinant() > 0))
	}
	c.leftHanded = handedness < 0
	return c
}

func (r *reader) isPresented(v *view) bool {
	for _, target := range v.draws[len(v.draws)-1].ColorTargets {
		if t := item(r.Textures, target); t != nil && t.Presented {
			return true
		}
	}
	return false
}

// solveProjection also returns the corners that it took for right angles, if it needed any.
func (r *reader) solveProjection(v *view, poses, corners []*pose, log *diag.Log) (lens, []*pose) {
	aspect := cmp.Or(r.options.Aspect, v.draws[0].aspect())
	if v.orthographic {
		l, found := solveParallel(poses, aspect)
		if strings.HasPrefix(v.draws[0].DepthFunction, "Greater") {
			l.focus[2] = -l.focus[2]
		}
		if found {
			log.Guess("frame-size", "scale", "1", "The view has no perspective, which hides its size, so the meshes were taken to be drawn at their own.")
		} else {
			log.Guess("frame-size", "scale", "1", "The view has no perspective and no rigid mesh, so positions are kept as they are on the screen.")
		}
		return l, nil
	}
	if r.options.FOV != 0 {
		return lensOf(r.options.FOV, aspect), nil
	}
	l, found := solveLens(poses, aspect)
	if found {
		log.Note("field-of-view", "The draws imply a vertical field of view of %.2f degrees and an aspect of %.4f.", l.fov()*180/math.Pi, l.aspect())
		return l, nil
	}
	if l, right := solveByCorners(corners, aspect); right != nil {
		degrees := fmt.Sprintf("%.2f", l.fov()*180/math.Pi)
		log.Guess("field-of-view", "fov", degrees, "The vertical field of view was taken to be %s degrees, which gives most triangles a right angle.", degrees)
		return l, right
	}
	log.Guess("field-of-view", "fov", fmt.Sprint(assumedFOV), "The vertical field of view was assumed to be %g degrees.", assumedFOV)
	log.Warn("assumed-projection", 1, "No draw shows the field of view, which takes a rigid mesh that has depth from the camera. The scene looks right from its camera, but may be stretched along the line of sight; if so, set %v.",
		diag.Flag("fov"))
	return lensOf(assumedFOV, aspect), nil
}

func (c *camera) node(v *view, api string) *scene.Node {
	node := scene.NewNode("camera")
	node.Translation, node.Rotation, _ = c.world.Decompose()
	if !v.orthographic {
		node.Camera = &scene.Camera{Name: node.Name, YFov: c.fov(), Aspect: c.aspect(), Near: nearPlane(v.draws, api == openGL)}
		return node
	}
	// Clip z runs from -1 at the least to 1, so the camera steps back to where that range starts.
	depth := 1 / math.Abs(c.focus[2])
	node.Translation = c.world.Point(vmath.Vec3{0, 0, depth})
	node.Camera = &scene.Camera{Name: node.Name, Orthographic: true, XMag: 1 / c.focus[0], YMag: 1 / c.focus[1], Far: 2 * depth}
	return node
}
