package gltf

import "github.com/meshferry/meshferry/core/internal/scene"

// How glTF spells the constants of the scene model.
var (
	semanticNames = [...]string{
		scene.Position: "POSITION", scene.Normal: "NORMAL", scene.Tangent: "TANGENT",
		scene.TexCoord: "TEXCOORD_", scene.Color: "COLOR_", scene.Joints: "JOINTS_", scene.Weights: "WEIGHTS_",
	}
	pathNames = [...]string{
		scene.TranslationPath: "translation", scene.RotationPath: "rotation",
		scene.ScalePath: "scale", scene.WeightsPath: "weights",
	}
	interpolationNames = [...]string{scene.Linear: "LINEAR", scene.Step: "STEP", scene.CubicSpline: "CUBICSPLINE"}
	alphaNames         = [...]string{scene.AlphaOpaque: "OPAQUE", scene.AlphaMask: "MASK", scene.AlphaBlend: "BLEND"}
	shapeNames         = [...]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
)

const binarySuffix = ".bin"

// An imageFormat is a kind of image that glTF allows, by itself or through an extension of a texture.
type imageFormat struct{ mime, suffix, extension string }

var imageFormats = []imageFormat{
	{"image/png", ".png", ""},
	{"image/jpeg", ".jpg", ""},
	{"image/webp", ".webp", "EXT_texture_webp"},
	{"image/vnd-ms.dds", ".dds", "MSFT_texture_dds"},
	{"image/avif", ".avif", "EXT_texture_avif"},
	{"image/ktx2", ".ktx2", "KHR_texture_basisu"},
}

func formatOf(mime string) imageFormat {
	for _, format := range imageFormats {
		if format.mime == mime {
			return format
		}
	}
	return imageFormat{mime: mime, suffix: binarySuffix}
}
