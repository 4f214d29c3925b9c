package gltf

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// summarize counts and measures an asset from its JSON, so that compressed geometry counts too.
func (a *asset) summarize() scene.Summary {
	counts := scene.Counts{
		Nodes: len(a.Nodes), Meshes: len(a.Meshes), Materials: len(a.Materials), Textures: len(a.Images), Clips: len(a.Animations),
	}
	joints := map[ref]bool{}
	for _, skin := range a.Skins {
		for _, joint := range skin.Joints {
			joints[joint] = true
		}
	}
	counts.Joints = len(joints)
	counted := map[[2]ref]bool{} // positions with their indices, and positions with -1
	for i, mesh := range a.Meshes {
		counts.Morphs += a.targetCount(refTo(i))
		for _, p := range mesh.Primitives {
			position := p.Attributes["POSITION"]
			if position.set() && !counted[[2]ref{position, p.Indices}] {
				counts.Triangles += triangleCount(p.mode(), int(a.accessor(cmp.Or(p.Indices, position)).Count))
				if !counted[[2]ref{position, -1}] {
					counts.Vertices += int(a.accessor(position).Count)
				}
				counted[[2]ref{position, p.Indices}], counted[[2]ref{position, -1}] = true, true
			}
		}
	}
	return scene.Summary{Counts: counts, Size: a.measure()}
}

func triangleCount(mode, corners int) int {
	switch mode {
	case modeTriangles:
		return corners / 3
	case modeTriangleStrip, modeTriangleFan:
		return max(corners-2, 0)
	}
	return 0
}

// measure places the stated bounds of each mesh. A skinned mesh is taken to be in its bind pose.
func (a *asset) measure() vmath.Vec3 {
	nodes := a.hierarchy()
	worlds := (&scene.Scene{Roots: pick(nodes, a.parentless())}).Worlds()
	shown, _ := a.defaultScene()
	var box scene.Box
	meshBoxes := make([]*scene.Box, len(a.Meshes))
	for pending := slices.Clone(shown.Nodes); len(pending) > 0; pending = pending[1:] {
		def, transform := &a.Nodes[pending[0].index()], worlds[nodes[pending[0].index()]]
		pending = append(pending, def.Children...)
		own := made(meshBoxes, def.Mesh, a.meshBox)
		if own == nil || *own == (scene.Box{}) {
			continue
		}
		if def.Skin.set() && len(a.Skins[def.Skin.index()].Joints) > 0 {
			skin := &a.Skins[def.Skin.index()]
			transform = worlds[nodes[skin.Joints[0].index()]].Mul(a.firstMatrix(skin.InverseBindMatrices))
		}
		box.AddTransformed(own.Min, own.Max, transform)
	}
	if size := box.Size(); vmath.Finite(size.Length()) {
		return size
	}
	return vmath.Vec3{}
}

func (a *asset) meshBox(index int) *scene.Box {
	var box scene.Box
	for _, p := range a.Meshes[index].Primitives {
		if position := p.Attributes["POSITION"]; position.set() {
			if def := a.accessor(position); len(def.Min) == 3 && len(def.Max) == 3 {
				box.Add(vmath.Vec3(def.Min).Scale(1 / float64(def.divisor())))
				box.Add(vmath.Vec3(def.Max).Scale(1 / float64(def.divisor())))
			}
		}
	}
	return &box
}

func (a *asset) firstMatrix(accessor ref) vmath.Mat4 {
	matrix := vmath.Identity
	if !accessor.set() {
		return matrix
	}
	if def := a.accessor(accessor); def.BufferView.set() && a.readable(def) {
		var values [16]float32
		decodeFloats(values[:], a.viewData(def.BufferView)[def.ByteOffset:], a.stride(def), def)
		for i, value := range values {
			matrix[i] = float64(value)
		}
	}
	return matrix
}
