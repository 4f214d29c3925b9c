package core

import (
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/recode"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const codeImageFormatUnfit diag.Code = "image-format-unfit"

var imageTypes = map[string]string{"webp": raster.WebP, "jpeg": raster.JPEG, "png": raster.PNG}

// recodePass needs baked textures.
var recodePass = pass{
	wanted: func(c *conversion) bool {
		return imageTypes[c.options.TextureFormat] != "" || c.options.TextureQuality > 0
	},
	run: sure((*conversion).recodeImages),
}

func (c *conversion) recodeImages(s *scene.Scene) {
	options := recode.Options{MIME: imageTypes[c.options.TextureFormat], Quality: c.options.TextureQuality}
	switch {
	case len(c.writer.textures.Types) == 0: // It has no images at all, and says so.
	case options.MIME == "" || c.writer.textures.Holds(options.MIME):
		recode.Images(s, options, &c.log)
	default:
		c.log.Warn(codeImageFormatUnfit, len(s.Images()), "%s output cannot hold the images that %v asks for, so they keep their format. Use %v for smaller ones.",
			c.writer.name, diag.Flag("textureFormat", c.options.TextureFormat), diag.Flag("textureFormat", "jpeg"))
	}
}
