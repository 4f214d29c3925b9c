package threeds

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The chunks of a value.
const (
	floatColorChunk       = 0x0010
	byteColorChunk        = 0x0011
	linearByteColorChunk  = 0x0012
	linearFloatColorChunk = 0x0013
	wholePercentChunk     = 0x0030
	floatPercentChunk     = 0x0031
)

// The chunks of a material.
const (
	materialNameChunk = 0xA000
	diffuseChunk      = 0xA020
	specularChunk     = 0xA030
	glossinessChunk   = 0xA040
	highlightChunk    = 0xA041
	transparencyChunk = 0xA050
	twoSidedChunk     = 0xA081
	glowChunk         = 0xA084

	diffuseMapChunk    = 0xA200
	specularMapChunk   = 0xA204
	opacityMapChunk    = 0xA210
	reflectionMapChunk = 0xA220
	bumpMapChunk       = 0xA230
	secondMapChunk     = 0xA33A
	glossMapChunk      = 0xA33C
	glowMapChunk       = 0xA33D
	firstMaskChunk     = 0xA33E
	lastMaskChunk      = 0xA34C
)

// readColor returns a linear colour. Files that also have it under a "linear" id mostly repeat the same numbers there.
func readColor(parent *chunk, fallback vmath.Vec3) vmath.Vec3 {
	for c := range parent.children {
		switch c.id {
		case floatColorChunk, linearFloatColorChunk:
			return plain.FromSRGB(c.vector())
		case byteColorChunk, linearByteColorChunk:
			if rgb := c.take(3); rgb != nil {
				return plain.FromSRGB(vmath.Vec3{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])}.Scale(1.0 / 255))
			}
		}
	}
	return fallback
}

// readShare returns the percentage in a chunk as a share. Most write a float as that already.
func readShare(parent chunk, fallback float64) float64 {
	for c := range parent.children {
		switch c.id {
		case wholePercentChunk:
			return float64(int16(c.uint16())) / 100
		case floatPercentChunk:
			share := c.float()
			if share > 1 {
				return share / 100
			}
			return share
		}
	}
	return fallback
}

// fileMaterial keeps a definition until a face uses it, so that nothing is said of those that none does.
func (r *reader) fileMaterial(definition chunk) {
	search := definition
	for c := range search.children {
		if c.id != materialNameChunk {
			continue
		}
		if name := c.text(); r.definitions[name].fault == nil {
			r.definitions[name] = definition
		}
	}
}

func (r *reader) material(name string) *scene.Material {
	if r.materials[name] == nil {
		definition, found := r.definitions[name]
		if r.materials[name] = scene.NewMaterial(name); found {
			r.readMaterial(material.Surface{Material: r.materials[name]}, &definition)
		} else {
			r.log.WarnAbout(codeMaterialMissing, 1, name, "Faces use the material {}, which the file does not define, and became white.")
		}
	}
	return r.materials[name]
}

func (r *reader) readMaterial(s material.Surface, definition *chunk) {
	diffuse, specular := vmath.One, vmath.Vec3{}
	glossiness, highlight, transparency, glow := 0.0, 1.0, 0.0, 0.0
	maps := map[uint16]textureMap{}
	for c := range definition.children {
		switch c.id {
		case diffuseChunk:
			diffuse = readColor(c, diffuse)
		case specularChunk:
			specular = readColor(c, specular)
		case glossinessChunk:
			glossiness = readShare(*c, glossiness)
		case highlightChunk:
			highlight = readShare(*c, highlight)
		case transparencyChunk:
			transparency = readShare(*c, transparency)
		case glowChunk:
			glow = readShare(*c, glow)
		case twoSidedChunk:
			s.DoubleSided = true
		case diffuseMapChunk, opacityMapChunk, bumpMapChunk, glossMapChunk, glowMapChunk:
			maps[c.id] = readMap(c)
		default:
			if c.id == specularMapChunk || c.id == reflectionMapChunk || c.id == secondMapChunk || c.id >= firstMaskChunk && c.id <= lastMaskChunk {
				r.dropMap(readMap(c).file)
			}
		}
	}
	s.SetBaseColor(diffuse, 1, r.texture(maps[diffuseMapChunk]))
	s.SetPhong(specular.Scale(highlight), phongExponent(glossiness), r.texture(maps[glossMapChunk]))
	s.SetBump(1, r.texture(maps[bumpMapChunk]))
	if glows := r.texture(maps[glowMapChunk]); glows != nil {
		s.SetEmission(vmath.Vec3{}, 1, glows)
	} else if glow > 0 {
		s.SetEmission(diffuse, material.Unit(glow), r.texture(maps[diffuseMapChunk]))
	}
	opacities := r.texture(maps[opacityMapChunk])
	if transparency >= 1 && opacities == nil {
		transparency = 0
		r.log.WarnAbout(codeInvisible, 1, s.Name, "The material {} is wholly transparent, which is how some exporters write an opaque one, so it was made opaque.")
	}
	if s.SetOpacity(1-transparency, opacities); opacities != nil {
		opacities.Invert = maps[opacityMapChunk].flags&negativeFlag != 0
	}
}

// phongExponent is 2 to the power of ten times the glossiness, as in 3ds Max, with straight lines between whole powers.
func phongExponent(glossiness float64) float64 {
	if !(glossiness > 0) {
		return 1
	}
	power := 10 * min(glossiness, 1)
	return float64(int(1)<<int(power)) * (1 + power - float64(int(power)))
}

func (r *reader) dropMap(file string) {
	if file != "" {
		r.log.WarnAbout(codeMapDropped, 1, file,
			"A metallic-roughness material has no place for the specular, reflection, mask or second map {}, which was left out. Use %v to put an image in one of its slots.",
			diag.Flag("texture"))
	}
}
