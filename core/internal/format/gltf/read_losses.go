package gltf

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const keepEverything = " Converting the file by itself to glb or gltf, with no option that changes it, keeps everything."

// carries tells whether the reader understands an extension. Compression is refused where it has no fallback.
func carries(extension string) bool {
	return isMaterialExtension(extension) ||
		slices.ContainsFunc(imageFormats, func(f imageFormat) bool { return f.extension == extension }) ||
		slices.Contains([]string{
			extensionLights, extensionTransform, extensionInstancing, "KHR_mesh_quantization", "KHR_animation_pointer",
		}, extension)
}

// refuseRequiredExtensions refuses a file whose data may mean something else under an unknown extension.
func (a *asset) refuseRequiredExtensions() error {
	harmless := []string{extensionDraco, extensionMeshoptEXT, extensionMeshoptKHR, "KHR_materials_variants", "KHR_node_visibility"}
	for _, name := range a.ExtensionsRequired {
		if !carries(name) && !slices.Contains(harmless, name) && !strings.Contains(name, "_lights_") {
			return diag.Unsupported("it requires the extension %q, which meshferry can only pass on; "+
				"convert it to glb or gltf by itself with no option that changes it", excerpt(name))
		}
	}
	return nil
}

func (r *reader) warnOfExtension(name string) {
	r.log.WarnAbout("extension-dropped", 1, excerpt(name), "The data of the glTF extension {} was left out."+keepEverything)
}

func (r *reader) warnOfAttribute(name string) {
	r.log.WarnAbout("attribute-dropped", 1, excerpt(name), "The attribute {} has a name or type that meshferry cannot carry, and was left out."+keepEverything)
}

func (r *reader) warnOfLosses() {
	for _, name := range r.ExtensionsUsed {
		if !carries(name) {
			r.warnOfExtension(name)
		}
	}
	unused := func(kind string, count int) {
		r.log.Warn("unused-dropped", count, "The %s that no scene uses were left out.%s", kind, keepEverything)
	}
	unused("nodes", len(r.nodes)-len(r.shown))
	unused("meshes", countNil(r.meshes))
	unused("skins", countNil(r.skins))
	unused("cameras", countNil(r.cameras))
	unused("lights", countNil(r.lights))
	unused("materials", countNil(r.materials))
	unused("images (or second formats of an image)", countNil(r.images))
	r.warnOfExtras()
}

func (r *reader) warnOfExtras() {
	lost := func(kind string, count int) {
		r.log.Warn("extras-dropped", count, "The extras of %s were left out.%s", kind, keepEverything)
	}
	lost("the file as a whole", countIf([]present{r.Extras, r.Asset.Extras}, func(p *present) present { return *p }))
	shown, _ := r.defaultScene()
	lost("scenes other than the default", countIf(r.Scenes, func(d *sceneDef) present { return d != shown && d.Extras != nil }))
	for i := range r.Meshes {
		lost("primitives", countIf(r.Meshes[i].Primitives, func(d *primitiveDef) present { return d.Extras }))
	}
	lost("skins", countIf(r.Skins, func(d *skinDef) present { return d.Extras }))
	lost("textures", countIf(r.Textures, func(d *textureDef) present { return d.Extras }))
	lost("samplers", countIf(r.Samplers, func(d *samplerDef) present { return d.Extras }))
	lost("images", countIf(r.Images, func(d *imageDef) present { return d.Extras }))
	lost("accessors", countIf(r.Accessors, func(d *accessorDef) present { return d.Extras }))
}

func countNil[Item any](items []*Item) int {
	return countIf(items, func(item **Item) present { return *item == nil })
}

func countIf[Item any](items []Item, holds func(*Item) present) int {
	count := 0
	for i := range items {
		if holds(&items[i]) {
			count++
		}
	}
	return count
}
