package repack

import (
	"encoding/json"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
)

// addFallbacks gives specular-glossiness materials a metallic-roughness part if they have no colour in one.
// Viewers that have dropped the extension, as three.js has, would show them as white metal.
func (p *repacker) addFallbacks() error {
	if !slices.ContainsFunc(p.Materials, lacksFallback) {
		return nil
	}
	p.unlist("extensionsRequired", document.ExtensionGlossiness)
	return p.editEach("materials", len(p.Materials), func(i int, raw *rawObject) {
		if def := p.Materials[i]; lacksFallback(def) {
			raw.put("pbrMetallicRoughness", fallbackOf(def.Extensions[document.ExtensionGlossiness]).encode())
			p.Log.WarnAbout("spec-gloss-fallback", 1, def.Name, "Material {} is specular-glossiness, which many viewers no longer read, "+
				"so a rough likeness was added for those. Use %v to convert it closely.", diag.Flag("rebuild"))
		}
	})
}

func lacksFallback(m document.Material) bool {
	_, isGlossy := m.Extensions[document.ExtensionGlossiness]
	return isGlossy && (m.PBR == nil || m.PBR.BaseColorFactor == nil && m.PBR.BaseColorTexture == nil)
}

// fallbackOf takes a material for a metal if it has no maps and hardly any colour but the specular one.
func fallbackOf(members map[string]json.RawMessage) *rawObject {
	color := document.MemberOr(members, "diffuseFactor", [4]float64{1, 1, 1, 1})
	specular := document.MemberOr(members, "specularFactor", [3]float64{1, 1, 1})
	metallic, roughness := 0.0, 1-document.MemberOr(members, "glossinessFactor", 1.0)
	pbr := &rawObject{}
	if members["diffuseTexture"] != nil {
		pbr.put("baseColorTexture", members["diffuseTexture"])
	}
	if members["specularGlossinessTexture"] != nil {
		roughness = max(roughness, 0.5) // the factor is only the most that the map can give
	} else if slices.Max(specular[:]) > max(0.2, 4*slices.Max(color[:3])) {
		metallic, color = 1, [4]float64{specular[0], specular[1], specular[2], color[3]}
	}
	pbr.set("baseColorFactor", color)
	pbr.set("metallicFactor", metallic)
	pbr.set("roughnessFactor", roughness)
	return pbr
}
