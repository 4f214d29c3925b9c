package repair

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A factorRange is what a member of a material extension may hold: a number, or an array of `width` numbers.
type factorRange struct {
	width     int
	low, high float64
}

var (
	share      = factorRange{0, 0, 1}
	shareColor = factorRange{3, 0, 1}
	amount     = factorRange{0, 0, largest}
	refraction = factorRange{0, 1, largest}
)

// The members of the KHR_materials extensions, which mean the same wherever they appear.
var extensionFactors = map[string]factorRange{
	"anisotropyStrength": share, "anisotropyRotation": {0, -largest, largest},
	"clearcoatFactor": share, "clearcoatRoughnessFactor": share,
	"diffuseTransmissionFactor": share, "diffuseTransmissionColorFactor": shareColor,
	"dispersion": amount, "emissiveStrength": amount, "ior": refraction,
	"iridescenceFactor": share, "iridescenceIor": refraction,
	"iridescenceThicknessMinimum": amount, "iridescenceThicknessMaximum": amount,
	"diffuseFactor": {4, 0, 1}, "glossinessFactor": share,
	"sheenColorFactor": shareColor, "sheenRoughnessFactor": share,
	"specularFactor": share, "specularColorFactor": {3, 0, largest},
	"transmissionFactor": share,
	"thicknessFactor":    amount, "attenuationDistance": {0, 1e-30, largest}, "attenuationColor": shareColor,
}

func repairExtensions(m *scene.Material, log *diag.Log) {
	var limits limiter
	for name, members := range m.Extensions {
		if !strings.HasPrefix(name, "KHR_materials_") {
			continue
		}
		for key, value := range members {
			allowed, known := extensionFactors[key]
			if key == "specularFactor" && name == "KHR_materials_pbrSpecularGlossiness" {
				allowed = shareColor
			}
			if !known || key == "ior" && value == 0.0 { // 0 asks for the look of specular-glossiness
				continue
			}
			if members[key] = allowed.limit(value, &limits); members[key] == nil {
				delete(members, key)
				limits.count++
			}
		}
	}
	warnOfFactors(limits.count, m, log)
}

// limit returns a value within the range, or nil if it is not of the right shape.
// It goes through JSON, because readers may spell numbers in any Go type.
func (r factorRange) limit(value any, limits *limiter) any {
	text, err := json.Marshal(value)
	if r.width == 0 {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	var numbers []float64
	if err != nil || json.Unmarshal(text, &numbers) != nil || len(numbers) != max(r.width, 1) {
		return nil
	}
	limits.clampAll(numbers, r.low, r.high, r.high)
	if r.width == 0 {
		return numbers[0]
	}
	return numbers
}

// dropTangentEffects is for a material on a mesh without tangents. Viewers derive those only from a normal map.
func dropTangentEffects(m *scene.Material, log *diag.Log) {
	if m.Textures[scene.NormalSlot] != nil {
		return
	}
	const anisotropy, clearcoat, coatNormals = "KHR_materials_anisotropy", "KHR_materials_clearcoat", "clearcoatNormalTexture"
	before := len(m.Extensions) + len(m.Extensions[clearcoat])
	delete(m.Extensions, anisotropy)
	delete(m.Extensions[clearcoat], coatNormals)
	log.WarnAbout("tangents-missing", before-len(m.Extensions)-len(m.Extensions[clearcoat]), m.Name,
		"The anisotropy or clearcoat normal map of material {} needs tangents that its mesh lacks, and was left out. Export with tangents.")
}
