package document

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Summarize counts and measures an asset from its JSON, so that compressed geometry counts too.
func (a *File) Summarize() scene.Summary {
	counts := scene.Counts{
		Nodes: len(a.Nodes), Meshes: len(a.Meshes), Materials: len(a.Materials), Textures: len(a.Images), Clips: len(a.Animations),
	}
	joints := map[Ref]bool{}
	for _, skin := range a.Skins {
		for _, joint := range skin.Joints {
			joints[joint] = true
		}
	}
	counts.Joints = len(joints)
	counted := map[[2]Ref]bool{} // positions with their indices, and positions with -1
	for i, mesh := range a.Meshes {
		counts.Morphs += a.targetCount(RefTo(i))
		for _, p := range mesh.Primitives {
			position := p.Attributes["POSITION"]
			if position.Set() && !counted[[2]Ref{position, p.Indices}] {
				counts.Triangles += triangleCount(p.DrawMode(), int(a.Accessor(cmp.Or(p.Indices, position)).Count))
				if !counted[[2]Ref{position, -1}] {
					counts.Vertices += int(a.Accessor(position).Count)
				}
				counted[[2]Ref{position, p.Indices}], counted[[2]Ref{position, -1}] = true, true
			}
		}
	}
	return scene.Summary{Counts: counts, Size: a.measure()}
}

func triangleCount(mode, corners int) int {
	switch mode {
	case ModeTriangles:
		return corners / 3
	case ModeTriangleStrip, ModeTriangleFan:
		return max(corners-2, 0)
	}
	return 0
}

// measure places the stated bounds of each mesh. A skinned mesh is taken to be in its bind pose.
func (a *File) measure() vmath.Vec3 {
	nodes := a.Hierarchy()
	worlds := (&scene.Scene{Roots: Pick(nodes, a.parentless())}).Worlds()
	shown, _ := a.DefaultScene()
	var box scene.Box
	meshBoxes := make([]*scene.Box, len(a.Meshes))
	for pending := slices.Clone(shown.Nodes); len(pending) > 0; pending = pending[1:] {
		def, transform := &a.Nodes[pending[0].Index()], worlds[nodes[pending[0].Index()]]
		pending = append(pending, def.Children...)
		own := Made(meshBoxes, def.Mesh, a.meshBox)
		if own == nil || *own == (scene.Box{}) {
			continue
		}
		if def.Skin.Set() && len(a.Skins[def.Skin.Index()].Joints) > 0 {
			skin := &a.Skins[def.Skin.Index()]
			transform = worlds[nodes[skin.Joints[0].Index()]].Mul(a.firstMatrix(skin.InverseBindMatrices))
		}
		box.AddTransformed(own.Min, own.Max, transform)
	}
	if size := box.Size(); vmath.Finite(size.Length()) {
		return size
	}
	return vmath.Vec3{}
}

func (a *File) meshBox(index int) *scene.Box {
	var box scene.Box
	for _, p := range a.Meshes[index].Primitives {
		if position := p.Attributes["POSITION"]; position.Set() {
			if def := a.Accessor(position); len(def.Min) == 3 && len(def.Max) == 3 {
				box.Add(vmath.Vec3(def.Min).Scale(1 / float64(def.divisor())))
				box.Add(vmath.Vec3(def.Max).Scale(1 / float64(def.divisor())))
			}
		}
	}
	return &box
}

func (a *File) firstMatrix(accessor Ref) vmath.Mat4 {
	matrix := vmath.Identity
	if !accessor.Set() {
		return matrix
	}
	if def := a.Accessor(accessor); def.BufferView.Set() && a.readable(def) {
		var values [16]float32
		DecodeFloats(values[:], a.ViewData(def.BufferView)[def.ByteOffset:], a.stride(def), def)
		for i, value := range values {
			matrix[i] = float64(value)
		}
	}
	return matrix
}
