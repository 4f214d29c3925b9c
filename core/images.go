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
	return texture.Assigner{Files: c.files, Choices: c.options.Texture, Referrer: c.model.Sources[0], Log: &c.log}
}

// spareImages returns the images that were offered for this model, without those that it names itself.
// A folder of them counts only for a model that names none, since packs share such folders.
func (c *conversion) spareImages(used []string) (spare []string) {
	if !c.options.Combine && c.hasSeveralModels() {
		return nil
	}
	isUsed := map[string]bool{}
	for _, file := range used {
		isUsed[file] = true
	}
	for _, image := range c.offered() {
		if !isUsed[image.Path] && (image.Named() || len(used) == 0) {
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
		c.interpret(part)
		used = append(used, namedFiles(part.Scene)...)
	}
	spare := c.assigner().Unchosen(c.spareImages(used))
	shares, homes := fileset.ShareImages(spare, c.model.Sources), map[string]bool{}
	for _, part := range parts {
		homes[path.Dir(part.File)] = true
	}
	for _, part := range parts {
		s, home := part.Scene, path.Dir(part.File)
		c.log.File = part.File
		var beside []string
		if (c.readerOf[part.File].name == csvFormat || len(s.Materials()) == 0) && hasUVs(s) && (len(spare) == 0 || len(parts) > 1) {
			beside = c.withoutResultImages(c.files.ImagesWith(part.File))
		}
		given := slices.DeleteFunc(slices.Concat(shares.Own(part.File), shares.Common()), func(image string) bool {
			return liesWithAnother(image, home, homes)
		})
		// glTF's default material is metal, which only a glTF file can have meant.
		if c.readerOf[part.File].name != gltfFormat || len(given)+len(beside) > 0 {
			edit.EnsureMaterials(s)
		}
		c.markColors(part)
		if hasUVs(s) {
			c.fill(s, texture.Loose{Files: slices.Concat(beside, given), Chosen: len(given) > 0, Owner: fileset.OwnerName(part.File)})
			texture.SplitTiles(s, c.files, &c.log)
		} else if len(s.Meshes()) > 0 {
			for _, image := range given {
				c.log.WarnAbout("image-unused", 1, image, "The model has no UVs, so it cannot show {}.")
			}
		}
	}
	numberMaterials(parts)
}

// interpret works out what a model's own images mean.
func (c *conversion) interpret(part edit.Part) {
	c.log.File = part.File
	materials := part.Scene.Materials()
	if c.readerOf[part.File].name == gltfFormat {
		texture.TakeAsStated(materials)
	}
	texture.Interpret(materials, &c.log)
}

// In these formats, vertex colours are how the surface looks. Scanners write them beside a texture of the same.
var scanFormats = []string{"obj", "ply", "stl"}

func (c *conversion) markColors(part edit.Part) {
	for _, material := range part.Scene.Materials() {
		if name := c.readerOf[part.File].name; name == gltfFormat {
			material.VertexColors = scene.ColorsTint
		} else if slices.Contains(scanFormats, name) {
			material.VertexColors = scene.ColorsScanned
		}
	}
}

// numberMaterials gives each the number that the texture option knows it by: its place in a file that numbers
// them, or else in the output, counting on from part to part.
func numberMaterials(parts []edit.Part) {
	before := 0
	for _, part := range parts {
		materials, last := part.Scene.Materials(), 0
		for _, material := range materials {
			last = max(last, material.Number)
		}
		for _, material := range materials {
			if material.Number == 0 {
				last++
				material.Number = last
			}
			material.Number += before
		}
		before += last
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
		shares, isTextured := fileset.ShareImages(loose.Files, names), len(namedFiles(s)) > 0
		for i, name := range names {
			c.assigner().Fill(materials[i:i+1], texture.Loose{Files: shares.Own(name), Chosen: loose.Chosen, Owner: fileset.OwnerName(name)})
		}
		if loose.Files = shares.Common(); isTextured {
			materials = nil
		}
	}
	c.assigner().Fill(materials, loose)
}

// namedFiles lists the files of the images that a model names; one that is embedded or missing gives "".
func namedFiles(s *scene.Scene) (files []string) {
	for _, image := range s.Images() {
		files = append(files, image.File)
	}
	return files
}

func hasUVs(s *scene.Scene) bool {
	return slices.ContainsFunc(s.Geometries(), func(g *scene.Geometry) bool { return g.Sets(scene.TexCoord) > 0 })
}

func (c *conversion) applyTextureOption(s *scene.Scene) error {
	edit.EnsureMaterials(s)
	return c.assigner().Apply(s.Materials())
}

func (c *conversion) bakeImages(s *scene.Scene) error {
	isGLTF := c.writer.container != nil
	if len(c.options.Texture) > 0 {
		texture.SplitTiles(s, c.files, &c.log)
	}
	if c.options.FlipV != "no" {
		texture.TurnBlockImages(c.fromOpenGL, c.files, &c.log)
	}
	c.log.Stage(readingEnds, texturesEnd)
	err := texture.Target{MaxSize: c.options.MaxTextureSize, Extended: isGLTF}.Bake(s, c.files, &c.log)
	if isGLTF {
		texture.SettleColors(s, &c.log)
	}
	c.log.Stage(texturesEnd, 1)
	return err
}
