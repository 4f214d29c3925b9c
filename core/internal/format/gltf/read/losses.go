package read

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
)

const keepEverything diag.Template = "Converting the file by itself to glb or gltf, with no option that changes it, keeps everything."

// carries tells whether the reader understands an extension.
func carries(extension string) bool {
	return document.IsMaterialExtension(extension) || slices.Contains(document.CompressionExtensions, extension) ||
		slices.ContainsFunc(document.ImageFormats, func(f document.ImageFormat) bool { return f.Extension == extension }) ||
		slices.Contains([]string{
			document.ExtensionLights, document.ExtensionTransform, document.ExtensionInstancing, document.ExtensionQuantization,
			document.ExtensionPointer, document.ExtensionVariants, document.ExtensionVisibility,
		}, extension)
}

// refuseRequiredExtensions refuses a file whose data may mean something else under an unknown extension.
func refuseRequiredExtensions(a *document.File) error {
	for _, name := range a.ExtensionsRequired {
		if !carries(name) && !strings.Contains(name, "_lights_") {
			return diag.Unsupported("it requires the extension %q, which meshferry can only pass on; "+
				"convert it to glb or gltf by itself with no option that changes it", document.Excerpt(name))
		}
	}
	return nil
}

func (r *reader) warnOfExtension(name string) {
	r.Log.WarnAbout("extension-dropped", 1, document.Excerpt(name), "The data of the glTF extension {} was left out. %v", keepEverything)
}

func (r *reader) warnOfAttribute(name string) {
	r.Log.WarnAbout("attribute-dropped", 1, document.Excerpt(name), "The attribute {} has a name or type that meshferry cannot carry, and was left out. %v", keepEverything)
}

func (r *reader) warnOfLosses() {
	for _, name := range r.ExtensionsUsed {
		if !carries(name) {
			r.warnOfExtension(name)
		}
	}
	unused := func(kind diag.Template, count int) {
		r.Log.Warn("unused-dropped", count, "The %s that no scene uses were left out. %v", kind, keepEverything)
	}
	unused("nodes", len(r.nodes)-len(r.shown))
	unused("meshes", countNil(r.meshes))
	unused("skins", countNil(r.skins))
	unused("cameras", countNil(r.cameras))
	unused("lights", countNil(r.lights))
	unused("materials", countNil(r.materials))
	unused("images", countNil(r.images))
	r.warnOfExtras()
}

func (r *reader) warnOfExtras() {
	lost := func(kind diag.Template, count int) {
		r.Log.Warn("extras-dropped", count, "The extras of %s were left out. %v", kind, keepEverything)
	}
	shown, _ := r.DefaultScene()
	lost("scenes other than the default", countIf(r.Scenes, func(d *document.Scene) document.Present { return d != shown && d.Extras != nil }))
	lost("skins", countIf(r.Skins, func(d *document.Skin) document.Present { return d.Extras }))
	lost("textures", countIf(r.Textures, func(d *document.Texture) document.Present { return d.Extras }))
	lost("samplers", countIf(r.Samplers, func(d *document.Sampler) document.Present { return d.Extras }))
	lost("images", countIf(r.Images, func(d *document.Image) document.Present { return d.Extras }))
	lost("accessors", countIf(r.Accessors, func(d *document.Accessor) document.Present { return d.Extras }))
}

func countNil[Item any](items []*Item) int {
	return countIf(items, func(item **Item) document.Present { return *item == nil })
}

func countIf[Item any](items []Item, holds func(*Item) document.Present) int {
	count := 0
	for i := range items {
		if holds(&items[i]) {
			count++
		}
	}
	return count
}
