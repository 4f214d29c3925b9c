package core

import (
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/pass/texture"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (c *conversion) assigner() texture.Assigner {
	return texture.Assigner{Files: c.files, Choices: c.options.Texture, Log: &c.log}
}

// spareImages returns the images that were offered for this model, without those that it names itself.
// A folder of them counts only for a model that names none, since packs share such folders.
func (c *conversion) spareImages(used []string) (spare []string) {
	if !c.options.Combine && c.hasSeveralModels() {
		return nil
	}
	for _, image := range c.offered() {
		if !slices.Contains(used, image.Path) && (image.Named() || len(used) == 0) {
			spare = append(spare, image.Path)
		}
	}
	return spare
}

// addLooseImages gives the parts the images that no model file names: those that were offered and, to a part
// with no materials of its own, those that lie with it.
func (c *conversion) addLooseImages(parts []edit.Part) {
	var used []string
	for _, part := range parts {
		used = append(used, locatedFiles(part.Scene)...)
	}
	spare := c.spareImages(used)
	shares, homes := fileset.ShareImages(spare, c.model.Sources), map[string]bool{}
	for _, part := range parts {
		homes[path.Dir(part.File)] = true
	}
	for _, part := range parts {
		s, home := part.Scene, path.Dir(part.File)
		c.log.File = part.File
		var beside []string
		if (c.readerOf[part.File].name == csvFormat || len(s.Materials()) == 0) && hasUVs(s) && (len(spare) == 0 || len(parts) > 1) {
			beside = c.files.ImagesWith(part.File)
		}
		given := slices.DeleteFunc(slices.Concat(shares.Own(part.File), shares.Common()), func(image string) bool {
			return liesWithAnother(image, home, homes)
		})
		// glTF's default material is metal, which only a glTF file can have meant.
		if c.readerOf[part.File].name != gltfFormat || len(given)+len(beside) > 0 {
			edit.EnsureMaterials(s)
		}
		if hasUVs(s) {
			c.fill(s, texture.Loose{Files: slices.Concat(beside, given), Chosen: len(given) > 0, Owner: fileset.OwnerName(part.File)})
		} else if len(s.Meshes()) > 0 {
			for _, image := range given {
				c.log.WarnAbout("image-unused", 1, image, "The model has no UVs, so it cannot show {}.")
			}
		}
	}
}

// liesWithAnother tells whether the nearest model's folder at or above an image is not `home`.
func liesWithAnother(image, home string, homes map[string]bool) bool {
	folder := path.Dir(image)
	for !homes[folder] && folder != path.Dir(folder) {
		folder = path.Dir(folder)
	}
	return homes[folder] && folder != home && folder != "." && !strings.HasPrefix(home, folder+"/")
}

// fill puts images that are named after a material on that one. The rest go on all, unless the model has
// images of its own for several materials, which shows that they do not share one layout.
func (c *conversion) fill(s *scene.Scene, loose texture.Loose) {
	materials := s.Materials()
	if len(materials) > 1 && len(loose.Files) > 0 {
		names := make([]string, len(materials))
		for i, material := range materials {
			names[i] = fileset.SafeName(material.Name) + ".material"
		}
		shares, isTextured := fileset.ShareImages(loose.Files, names), len(locatedFiles(s)) > 0
		for i, name := range names {
			c.assigner().Fill(materials[i:i+1], texture.Loose{Files: shares.Own(name), Chosen: loose.Chosen, Owner: fileset.OwnerName(name)})
		}
		if loose.Files = shares.Common(); isTextured {
			materials = nil
		}
	}
	c.assigner().Fill(materials, loose)
}

// locatedFiles lists the files of the images that a model has; an embedded one gives "".
func locatedFiles(s *scene.Scene) (files []string) {
	for _, image := range s.Images() {
		if image.File != "" || len(image.Data) > 0 {
			files = append(files, image.File)
		}
	}
	return files
}

func hasUVs(s *scene.Scene) bool {
	return slices.ContainsFunc(s.Geometries(), func(g *scene.Geometry) bool { return g.Sets(scene.TexCoord) > 0 })
}

func (c *conversion) applyTextureOption(s *scene.Scene) error {
	edit.EnsureMaterials(s)
	return c.assigner().Apply(s.Materials(), c.model.Sources[0])
}

func (c *conversion) bakeTextures(s *scene.Scene) {
	texture.TurnBlockImages(c.fromOpenGL, c.files)
	c.log.Stage(readingEnds, texturesEnd)
	texture.Bake(s, c.files, c.options.MaxTextureSize, &c.log)
	c.log.Stage(texturesEnd, 1)
}
