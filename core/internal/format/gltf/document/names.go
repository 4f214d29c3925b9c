package document

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// How glTF spells the constants of the scene model.
var (
	SemanticNames = [...]string{
		scene.Position: "POSITION", scene.Normal: "NORMAL", scene.Tangent: "TANGENT",
		scene.TexCoord: "TEXCOORD_", scene.Color: "COLOR_", scene.Joints: "JOINTS_", scene.Weights: "WEIGHTS_",
	}
	PathNames = [...]string{
		scene.TranslationPath: "translation", scene.RotationPath: "rotation",
		scene.ScalePath: "scale", scene.WeightsPath: "weights",
	}
	InterpolationNames = [...]string{scene.Linear: "LINEAR", scene.Step: "STEP", scene.CubicSpline: "CUBICSPLINE"}
	AlphaNames         = [...]string{scene.AlphaOpaque: "OPAQUE", scene.AlphaMask: "MASK", scene.AlphaBlend: "BLEND"}
	ShapeNames         = [...]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
)

// BinarySuffix is the extension of a buffer's file.
const BinarySuffix = ".bin"

// ImageFormat is a kind of image that glTF allows, by itself or through an extension of a texture.
type ImageFormat struct{ MIME, Suffix, Extension string }

// ImageFormats has the most widely read first.
var ImageFormats = []ImageFormat{
	{"image/png", ".png", ""},
	{"image/jpeg", ".jpg", ""},
	{"image/webp", ".webp", "EXT_texture_webp"},
	{"image/vnd-ms.dds", ".dds", "MSFT_texture_dds"},
	{"image/avif", ".avif", "EXT_texture_avif"},
	{"image/ktx2", ".ktx2", "KHR_texture_basisu"},
}

// FormatOf returns the format of a media type. An unknown one is saved as a buffer is.
func FormatOf(mime string) ImageFormat {
	for _, format := range ImageFormats {
		if format.MIME == mime {
			return format
		}
	}
	return ImageFormat{MIME: mime, Suffix: BinarySuffix}
}

// IsMaterialExtension tells whether an extension is plain values and textures, which a scene can carry.
func IsMaterialExtension(name string) bool {
	return strings.HasPrefix(name, "KHR_materials_") && name != "KHR_materials_variants" && name != "KHR_materials_common"
}

// PathWidths are the components of one element of a channel's values.
var PathWidths = [...]int{scene.TranslationPath: 3, scene.RotationPath: 4, scene.ScalePath: 3, scene.WeightsPath: 1}
