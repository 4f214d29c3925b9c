package read

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A surface is a material, and the colour attribute that it reads: none, a named one or the mesh's default.
type surface struct {
	*scene.Material
	readsColors bool
	colorLayer  string
}

// A shader reads one material for the UV maps of one mesh.
type shader struct {
	*reader
	out     material.Surface
	source  sdna.Struct
	cage    *cage
	tint    value // the base colour
	cutoff  float64
	uvNames []string

	steps, depth int
	wantsColor   bool
	approximated map[string]bool
}

func (r *reader) surfaceOf(source sdna.Struct, c *cage) surface {
	variants := r.materials[source]
	if variants == nil {
		variants = &materialVariants{bySets: map[string]surface{}}
		r.materials[source] = variants
	} else if known, found := variants.bySets[variants.key(c)]; found {
		return known
	}
	s := shader{reader: r, out: material.New(source.Name()), source: source, cage: c, approximated: map[string]bool{}}
	s.read()
	r.afford(float64(costOfNode+100*s.steps), source.Name())
	if variants.uvNames = s.uvNames; s.tint.readsColors {
		s.out.VertexColors = scene.ColorsTint
	}
	made := surface{s.out.Material, s.tint.readsColors, s.tint.colorLayer}
	variants.bySets[variants.key(c)] = made
	return made
}

func (s *shader) read() {
	const cullsBacks = 1 << 2
	s.out.DoubleSided, s.out.Extras = !s.source.Flag("blend_flag", cullsBacks), s.extrasOf(s.source)
	s.warnOfAnimation(s.source, s.source.Name())
	nodes := s.source.Ref("nodetree")
	if nodes.Exists() && (s.source.Int("use_nodes") != 0 || s.source.File().Version >= 500) {
		top := &scope{nodeTree: s.treeOf(nodes)}
		if end := top.outputNode("OutputMaterial"); end.shaderNode != nil {
			s.warnOfAnimation(nodes, s.source.Name())
			s.readNodes(end)
			s.settleAlpha()
			return
		}
	}
	s.readSettings()
	s.settleAlpha()
}

func (s *shader) readNodes(end shaderUse) {
	if !s.readShader(end.in("Surface")) {
		s.readSettings()
	}
	for _, name := range []string{"Volume", "Displacement"} {
		if from, _ := s.follow(end.in(name)); from.shaderNode != nil {
			s.approximate(from.shaderUse)
		}
	}
	// Occlusion is no input of any shader. Blender's glTF add-on takes it from a group that is connected to nothing.
	for _, n := range end.scope.nodes {
		if name := n.Array("id").At(0).Name(); n.kind != "Group" || len(name) < 4 || name[:4] != "glTF" {
			continue
		}
		for _, socket := range n.inputs {
			if socket.Text("name") == "Occlusion" {
				s.out.Textures[scene.OcclusionSlot] = s.valueOf(input{socket, end.scope}, 1).use()
			}
		}
	}
	if s.steps >= maxSteps {
		s.approximate(end)
	}
}

// approximate warns of a node, once.
func (s *shader) approximate(n shaderUse) {
	if n.shaderNode == nil || s.approximated[n.Text("name")] {
		return
	}
	s.approximated[n.Text("name")] = true
	s.log.WarnAbout(shaderApproximated, 1, s.source.Name()+" > "+n.Text("name"),
		"glTF cannot express the shader node {}, so the material has a plain colour or image in its place. In Blender, bake it to an image.")
}

// use returns a texture of the material's own, or nil.
func (v value) use() *scene.Texture {
	if v.texture == nil {
		return nil
	}
	t := *v.texture
	if t.Transform != nil {
		t.Transform = new(*t.Transform)
	}
	return &t
}

// parts returns the value without a map, and what multiplies it or the map.
func (v value) parts() (plain, factor vmath.Vec3) {
	if v.texture == nil {
		return v.factor, vmath.One
	}
	return v.stored, v.factor
}

func (s *shader) colorOf(in input, fallback float64) value {
	s.wantsColor = true
	defer func() { s.wantsColor = false }()
	return s.valueOf(in, fallback)
}

func (s *shader) setBaseColor(v value) {
	plain, factor := v.parts()
	s.tint = v
	s.out.SetBaseColor(plain, 1, v.use())
	for i, share := range factor {
		s.out.BaseColor[i] = material.Unit(s.out.BaseColor[i] * share)
	}
}

func (s *shader) setEmission(color, strength value) {
	v, _ := product(color, strength)
	if v.factor != (vmath.Vec3{}) {
		plain, factor := v.parts()
		s.out.SetEmission(plain, 1, v.use())
		s.out.Emissive = factor.Mul(s.out.Emissive)
	}
}

// setShare fills a slot that holds one number, through one of the Surface's setters.
func setShare(v value, set func(float64, *scene.Texture), result *float64) {
	plain, factor := v.parts()
	set(value{factor: plain}.number(), v.use())
	*result = material.Unit(*result * value{factor: factor}.number())
}

func (s *shader) setOpacity(v value) {
	setShare(v, s.out.SetOpacity, &s.out.BaseColor[3])
	if s.cutoff = v.cutoff; v.readsColors {
		s.out.Alpha = scene.AlphaBlend
	}
}

// settleAlpha goes by the Blend Mode, which only EEVEE had and only up to 4.1. Otherwise the nodes tell.
func (s *shader) settleAlpha() {
	const opaque, clip = 0, 3
	version, mode := s.source.File().Version, s.source.Int("blend_method")
	hasMode := version >= 280 && version < 402
	isClear := s.out.BaseColor[3] < 1 || s.out.Textures[scene.OpacitySlot] != nil || s.out.Alpha == scene.AlphaBlend
	switch {
	case !isClear, hasMode && mode == opaque && s.stage.Sub("r").Text("engine") != "CYCLES":
		s.out.Alpha, s.out.Textures[scene.OpacitySlot] = scene.AlphaOpaque, nil
	case s.cutoff > 0:
		s.out.Alpha, s.out.AlphaCutoff = scene.AlphaMask, s.cutoff
	case hasMode && mode == clip:
		s.out.Alpha, s.out.AlphaCutoff = scene.AlphaMask, s.source.Float("alpha_threshold")
	case hasMode && mode > clip+1:
		s.out.Alpha = scene.AlphaBlend
	}
}
