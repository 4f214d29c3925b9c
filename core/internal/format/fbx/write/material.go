package write

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

var propertyOfSlot = [scene.SlotCount]string{
	scene.BaseColorSlot: "DiffuseColor", scene.NormalSlot: "NormalMap", scene.OcclusionSlot: "AmbientColor",
	scene.EmissiveSlot: "EmissiveColor", scene.OpacitySlot: "TransparentColor", scene.RoughnessSlot: "ShininessExponent",
	scene.MetallicSlot: "ReflectionFactor",
}

// material writes Phong, the one kind that all programs read. Roughness and metalness go where Blender puts them.
// The faces without a material of a mesh that has some get a plain one, for nil.
func (w *writer) material(source *scene.Material) int64 {
	if id := w.materials[source]; id != 0 {
		return id
	}
	id, m := w.newID(), cmp.Or(source, scene.NewMaterial(""))
	w.materials[source] = id
	name, color, opacity := w.claim("Material", m.Name), vmath.Vec3(m.BaseColor[:3]), flatten.Opacity(m)
	strength, shininess := max(1, slices.Max(m.Emissive[:])), 100*(1-m.Roughness)*(1-m.Roughness)
	glow := vmath.Vec3(m.Emissive).Scale(1 / strength)
	if m.Textures[scene.EmissiveSlot] != nil && slices.Max(m.Emissive[:]) > 0 {
		// A map replaces the colour, so the factor must have all of the strength.
		strength = slices.Max(m.Emissive[:])
		glow = vmath.Vec3(m.Emissive).Scale(1 / strength)
	}
	if m.Textures[scene.BaseColorSlot] != nil && color != vmath.One || m.Textures[scene.EmissiveSlot] != nil && !isEven(glow) {
		w.log.WarnAbout("fbx-tint", 1, m.Name, "The material {} tints a texture with a colour. The file has both, but Maya and Blender show "+
			"the texture alone. Multiply them there, or use %v.", diag.Flag("format", "glb"))
	}

	record := w.object("Material", id, name, "Material", "")
	w.leaf("Version", 102)
	w.leaf("ShadingModel", "Phong")
	w.leaf("MultiLayer", 0)
	properties := w.open("Properties70")
	w.triple("DiffuseColor", "Color", color)
	w.factor("DiffuseFactor", 1)
	w.triple("EmissiveColor", "Color", glow)
	w.factor("EmissiveFactor", strength)
	w.triple("AmbientColor", "Color", vmath.Vec3{})
	w.factor("AmbientFactor", m.OcclusionStrength)
	// The transparency is the product of these two, and Unity and Blender take the colour alone beside this factor.
	w.triple("TransparentColor", "Color", vmath.One.Scale(1-opacity))
	w.factor("TransparencyFactor", 1)
	w.number("Opacity", opacity)
	w.triple("SpecularColor", "Color", vmath.One)
	w.factor("SpecularFactor", 0.25)
	w.number("Shininess", shininess)
	w.factor("ShininessExponent", shininess)
	w.triple("ReflectionColor", "Color", color)
	w.factor("ReflectionFactor", m.Metallic)
	w.leaf("P", "NormalMap", "Vector3D", "Vector", "", 0.0, 0.0, 0.0)
	w.number("BumpFactor", m.NormalScale)
	w.userProperties(m.Extras)
	w.close(properties)
	w.close(record)

	for slot, t := range m.Textures {
		if t != nil && (scene.Slot(slot) != scene.EmissiveSlot || glow != vmath.Vec3{}) {
			w.connect(w.texture(t, name+"_"+scene.SlotNames[slot]), id, propertyOfSlot[slot])
		}
	}
	return id
}

func (w *writer) texture(t *scene.Texture, name string) int64 {
	const clamps = 1
	video, file := w.video(t.Image), w.images.Name(t.Image)
	id := w.newID()
	record := w.object("Texture", id, name, "Texture", "")
	w.leaf("Type", "TextureVideoClip")
	w.leaf("Version", 202)
	w.leaf("TextureName", name+"\x00\x01Texture")
	properties := w.open("Properties70")
	w.text("UVSet", uvName(t.UVSet))
	w.enable("UseMaterial")
	if t.Sampler.WrapU == scene.WrapClamp {
		w.enum("WrapModeU", clamps)
	}
	if t.Sampler.WrapV == scene.WrapClamp {
		w.enum("WrapModeV", clamps)
	}
	if scale, angle, offset := flatten.Mapping(t); t.Transform != nil {
		w.triple("Translation", "Vector", vmath.Vec3{offset[0], offset[1]})
		w.triple("Rotation", "Vector", vmath.Vec3{2: angle / vmath.RadiansPerDegree})
		w.triple("Scaling", "Vector", vmath.Vec3{scale[0], scale[1], 1})
	}
	w.close(properties)
	w.leaf("Media", fileset.Stem(file)+"\x00\x01Video")
	w.leaf("FileName", file)
	w.leaf("RelativeFilename", file)
	w.close(record)
	w.connect(video, id, "")
	return id
}

// video embeds an image. The SDK unpacks it to a file of the name that it has here.
func (w *writer) video(image *scene.Image) int64 {
	if w.videos[image] == 0 {
		w.videos[image] = w.newID()
		file := w.images.Name(image)
		record := w.object("Video", w.videos[image], fileset.Stem(file), "Video", "Clip")
		w.leaf("Type", "Clip")
		properties := w.open("Properties70")
		w.leaf("P", "Path", "KString", "XRefUrl", "", file)
		w.close(properties)
		w.leaf("UseMipMap", 0)
		w.leaf("Filename", file)
		w.leaf("RelativeFilename", file)
		w.leaf("Content", image.Data)
		w.close(record)
	}
	return w.videos[image]
}
