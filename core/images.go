package core

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/edit"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/texture"
)

func (c *conversion) assigner() texture.Assigner {
	return texture.Assigner{Files: c.files, Choices: c.options.Texture, Log: &c.log}
}

// spareImages returns the images that were inputs for this model and have found no use yet.
func (c *conversion) spareImages() []string {
	if len(c.named) == 0 || !c.options.Combine && len(c.draws()) > 1 {
		return nil
	}
	used := c.log.Used()
	return slices.DeleteFunc(slices.Clone(c.named), func(image string) bool { return slices.Contains(used, image) })
}

// addLooseImages gives the parts the images that no model file names: those that were inputs for this model,
// or else, for a part with no materials of its own, those that lie with it.
func (c *conversion) addLooseImages(parts []edit.Part, formatOf map[string]*format) {
	spare := c.spareImages()
	for _, part := range parts {
		for _, image := range part.Scene.Images() {
			spare = slices.DeleteFunc(spare, func(file string) bool { return file == image.File })
		}
	}
	shares := fileset.ShareImages(spare, c.model.Sources)
	for _, part := range parts {
		s := part.Scene
		c.log.File = part.File
		loose := texture.Loose{Files: shares.Of(part.File), Chosen: true, Owner: fileset.OwnerName(part.File)}
		if len(spare) == 0 && (formatOf[part.File].name == csvFormat || len(s.Materials()) == 0) && hasUVs(s) {
			loose.Files, loose.Chosen = c.files.ImagesWith(part.File), false
		}
		if len(loose.Files) > 0 && len(s.Meshes()) > 0 {
			edit.EnsureMaterials(s)
			c.assigner().Fill(s.Materials(), loose)
		}
		// glTF's default material is metal, which only a glTF file can have meant.
		if formatOf[part.File].name != gltfFormat {
			edit.EnsureMaterials(s)
		}
	}
}

func hasUVs(s *scene.Scene) bool {
	return slices.ContainsFunc(s.Geometries(), func(g *scene.Geometry) bool { return g.Sets(scene.TexCoord) > 0 })
}

func (c *conversion) applyTextureOption(s *scene.Scene) error {
	if len(c.options.Texture) > 0 {
		edit.EnsureMaterials(s)
		if err := c.assigner().Apply(s.Materials(), c.model.Sources[0]); err != nil {
			return err
		}
	}
	texture.TurnBlockImages(c.fromOpenGL, c.files)
	return nil
}
