package read

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// readShader reads what is connected to an input that takes a shader, and tells whether that gave the material its look.
func (s *shader) readShader(in input) bool {
	n, _ := s.follow(in)
	if n.shaderNode == nil || !s.descend() {
		return false
	}
	defer func() { s.depth-- }()
	switch n.kind {
	case "BsdfPrincipled":
		s.readPrincipled(n.shaderUse)
	case "BsdfDiffuse", "BsdfTranslucent", "BsdfToon", "BsdfVelvet", "BsdfSheen", "SubsurfaceScattering":
		s.readPlain(n.shaderUse, 0, input{})
		if n.kind != "BsdfDiffuse" {
			s.approximate(n.shaderUse)
		}
	case "BsdfGlossy", "BsdfAnisotropic", "BsdfMetallic":
		s.readPlain(n.shaderUse, 1, n.in("Roughness"))
	case "BsdfGlass", "BsdfRefraction":
		s.readPlain(n.shaderUse, 0, n.in("Roughness"))
		s.out.AddTransmission(1, s.numberOf(n.in("IOR"), 1.5))
	case "BsdfTransparent":
		s.setOpacity(uniform(0))
	case "Emission":
		s.setBaseColor(uniform(0))
		s.readEmission(n.shaderUse)
	case "Background":
		s.readUnlit(n.in("Color"))
	case "MixShader":
		return s.readMix(n.shaderUse)
	case "AddShader":
		return s.readSum(n.shaderUse)
	default:
		if n.socket.Int("type") == shaderSocket {
			return s.readUnknown(n.shaderUse)
		}
		s.readUnlit(in)
	}
	return true
}

func (s *shader) readPlain(n shaderUse, metallic float64, roughness input) {
	s.setBaseColor(s.colorOf(n.in("Color", "Base Color"), 0.8))
	setShare(s.valueOf(roughness, 1), s.out.SetRoughness, &s.out.Roughness)
	s.out.SetMetallic(metallic, nil)
	s.readNormals(n.in("Normal"))
}

func (s *shader) readEmission(n shaderUse) {
	s.setEmission(s.colorOf(n.in("Color"), 1), s.valueOf(n.in("Strength"), 1))
}

func (s *shader) readUnlit(color input) {
	s.setBaseColor(s.colorOf(color, 1))
	s.out.Extend("unlit", map[string]any{})
}

// readUnknown takes the first colour of a shader that is not known, such as a group from a missing library.
func (s *shader) readUnknown(n shaderUse) bool {
	s.approximate(n)
	for _, socket := range n.inputs {
		if socket.Int("type") == colorSocket {
			v := s.colorOf(input{socket, n.scope}, 0.8)
			s.setBaseColor(v)
			return !v.isConstant() || v.factor != vmath.One
		}
	}
	return false
}

func (s *shader) kindAt(in input) string {
	if n, _ := s.follow(in); n.shaderNode != nil {
		return n.kind
	}
	return ""
}

// readMix knows a mix with transparency, and an emission that only the camera sees. Of other mixes it takes the larger part.
func (s *shader) readMix(n shaderUse) bool {
	sides := [2]input{n.nth(1), n.nth(2)}
	kinds := []string{s.kindAt(sides[0]), s.kindAt(sides[1])}
	if s.kindAt(n.nth(0)) == "LightPath" {
		ray, _ := s.follow(n.nth(0))
		seen := 0
		if ray.name() == "Is Camera Ray" {
			seen = 1
		}
		if kinds[seen] != "Emission" {
			return s.readShader(sides[seen])
		}
		emission, _ := s.follow(sides[seen])
		s.readUnlit(emission.in("Color"))
		return true
	}
	amount := s.valueOf(n.nth(0), 0.5)
	if transparent := slices.Index(kinds, "BsdfTransparent"); transparent >= 0 {
		opacity, ok := amount, true
		if transparent == 1 {
			opacity, ok = inverted(amount)
		}
		if !ok {
			s.approximate(n)
		}
		found := s.readShader(sides[1-transparent])
		s.setOpacity(opacity)
		return found
	}
	larger, share := 0, amount.number()
	if amount.isConstant() && share > 0.5 || kinds[0] == "" {
		larger = 1
	}
	if !amount.isConstant() || share > 0 && share < 1 {
		s.approximate(n)
	}
	// A diffuse and a glossy shader together are how a surface that is no metal was made before there was a principled one.
	if diffuse := slices.Index(kinds, "BsdfDiffuse"); diffuse >= 0 && (kinds[1-diffuse] == "BsdfGlossy" || kinds[1-diffuse] == "BsdfAnisotropic") &&
		(larger == diffuse || !amount.isConstant()) {
		matte, _ := s.follow(sides[diffuse])
		glossy, _ := s.follow(sides[1-diffuse])
		s.readPlain(matte.shaderUse, 0, glossy.in("Roughness"))
		return true
	}
	return s.readShader(sides[larger])
}

// readSum knows an emission that is added to something.
func (s *shader) readSum(n shaderUse) bool {
	for side := range 2 {
		if from, _ := s.follow(n.nth(side)); from.shaderNode != nil && from.kind == "Emission" {
			if !s.readShader(n.nth(1 - side)) {
				s.setBaseColor(uniform(0))
			}
			s.readEmission(from.shaderUse)
			return true
		}
	}
	if s.kindAt(n.nth(0)) != "" && s.kindAt(n.nth(1)) != "" {
		s.approximate(n)
	}
	return s.readShader(n.nth(0)) || s.readShader(n.nth(1))
}

// readPrincipled takes the names of inputs from 4.0 on first, and then those before.
func (s *shader) readPrincipled(n shaderUse) {
	s.setBaseColor(s.colorOf(n.in("Base Color"), 0.8))
	setShare(s.valueOf(n.in("Metallic"), 0), s.out.SetMetallic, &s.out.Metallic)
	setShare(s.valueOf(n.in("Roughness"), 0.5), s.out.SetRoughness, &s.out.Roughness)
	s.setOpacity(s.valueOf(n.in("Alpha"), 1))
	s.setEmission(s.colorOf(n.in("Emission Color", "Emission"), 0), s.valueOf(n.in("Emission Strength"), 1))
	s.readNormals(n.in("Normal"))

	if coat := s.valueOf(n.in("Coat Weight", "Clearcoat"), 0); coat.number() > 0 {
		s.out.AddCoat(coat.number(), s.numberOf(n.in("Coat Roughness", "Clearcoat Roughness"), 0))
		s.addMap("clearcoat", "clearcoatTexture", coat)
	}
	if transmission := s.valueOf(n.in("Transmission Weight", "Transmission"), 0); transmission.number() > 0 {
		s.out.AddTransmission(transmission.number(), s.numberOf(n.in("IOR"), 1.5))
		s.addMap("transmission", "transmissionTexture", transmission)
	}
	if sheen := s.numberOf(n.in("Sheen Weight", "Sheen"), 0); sheen > 0 {
		color := vmath.One
		if tint := n.in("Sheen Tint"); tint.Int("type") == colorSocket {
			color = s.constantOf(tint, 1).factor
		}
		s.out.AddSheen(color.Scale(sheen), s.numberOf(n.in("Sheen Roughness"), 0.5))
	}
	// A level of 0.5 is the 4% that glTF reflects by default.
	if level := s.numberOf(n.in("Specular IOR Level", "Specular"), 0.5); math.Abs(level-0.5) > 1e-3 {
		more := max(2*level, 1)
		s.out.Extend("specular", map[string]any{"specularFactor": material.Unit(2 * level), "specularColorFactor": []any{more, more, more}})
	}
	if s.numberOf(n.in("Subsurface Weight", "Subsurface"), 0) > 0 {
		s.log.WarnAbout(shaderApproximated, 1, s.source.Name(), "glTF has no subsurface scattering, so the material {} is without it.")
	}
}

// addMap adds the texture of a value, if it has one, to an extension.
func (s *shader) addMap(extension, key string, v value) {
	if t := v.use(); t != nil {
		s.out.Extensions["KHR_materials_"+extension][key] = t
	}
}

func (s *shader) readNormals(in input) {
	const tangentSpace, directX = 0, 1
	n, _ := s.follow(in)
	if n.shaderNode == nil || !s.descend() {
		return
	}
	defer func() { s.depth-- }()
	switch storage := n.Ref("storage"); {
	case n.kind == "NormalMap" && storage.Int("space") == tangentSpace:
		if t := s.valueOf(n.in("Color"), 0).use(); t != nil {
			t.FlipGreen = t.FlipGreen != (storage.Int("convention") == directX)
			s.out.SetNormalMap(s.numberOf(n.in("Strength"), 1), t)
		}
	case n.kind == "Bump":
		s.readNormals(n.in("Normal"))
		if t := s.valueOf(n.in("Height"), 0).use(); t != nil && s.out.Textures[scene.NormalSlot] == nil {
			t.Exact = false
			s.out.SetBump(s.numberOf(n.in("Strength"), 1), t)
		} else if t != nil {
			s.approximate(n.shaderUse)
		}
	case n.kind == "TexImage":
		// Without a Normal Map node the picture in Blender is wrong, but what was meant is plain.
		s.out.SetNormalMap(1, s.imageValue(n).use())
	default:
		s.approximate(n.shaderUse)
	}
}
