package repack

import (
	"image"
	"slices"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func pixel(r, g, b byte) []byte {
	return raster.EncodePNG(&image.NRGBA{Pix: []byte{r, g, b, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
}

// standIns returns for each image the PNG that would harm its materials least: white, a flat normal, or no glow.
func (p *repacker) standIns() [][]byte {
	standIns, flat, black := slices.Repeat([][]byte{pixel(255, 255, 255)}, len(p.Images)), pixel(128, 128, 255), pixel(0, 0, 0)
	choose := func(use *document.TextureUse, standIn []byte) {
		if use != nil && p.Textures[use.Index.Index()].BestSource().Set() {
			standIns[p.Textures[use.Index.Index()].BestSource().Index()] = standIn
		}
	}
	for i := range p.Materials {
		slots := p.Materials[i].Slots()
		choose(slots[scene.EmissiveSlot], black)
		choose(slots[scene.NormalSlot], flat)
		choose(document.TextureUseIn("Texture", p.Materials[i].Extensions["KHR_materials_clearcoat"]["clearcoatNormalTexture"]), flat)
	}
	return standIns
}

// retargetTextures takes an image that became a PNG out of the extensions that expect another format.
func (p *repacker) retargetTextures() error {
	if !slices.ContainsFunc(p.pictures, func(picture picture) bool { return picture.changed }) || len(p.Textures) == 0 {
		return nil
	}
	return p.editEach("textures", len(p.Textures), func(i int, raw *rawObject) {
		for _, format := range document.ImageFormats {
			if source := p.Textures[i].SourceIn(format.Extension); source.Set() && p.pictures[source.Index()].changed {
				if raw.dropExtensions(format.Extension); raw.get("source") == nil {
					raw.setInt("source", source.Index())
				}
			}
		}
	})
}
