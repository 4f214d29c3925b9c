package core

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Checking unpacks the model into a scene, which must not cost a large one its place in a browser's memory.
const maxCheckedBytes = 64 << 20

// These follow from what the check leaves out: images, and animation of anything but nodes.
var repairsOfSoundFiles = []string{"texture-dropped", "empty-clip"}

// mayRepack tells whether the model is glTF that no pass is wanted for, so that all of it can stay as it is.
func (c *conversion) mayRepack() bool {
	return len(c.sources) == 1 && c.sources[0].Format == gltfFormat && c.writer.container != nil &&
		!slices.ContainsFunc(passes, func(p pass) bool { return p.wanted(c) })
}

// repack returns no files when the model is to be rebuilt after all, to take images that were given with it.
func (c *conversion) repack() (files []scene.File, err error) {
	c.log.Stage(0, 1)
	source, err := gltf.Load(c.files, c.sources[0].Path, gltf.LoadOptions{Decompress: c.options.Decompress}, &c.log)
	if err != nil {
		return nil, err
	}
	if files, c.summary, err = gltf.Repack(source, c.outputName(), *c.writer.container); err != nil {
		return nil, err
	}
	spare := c.spareImages(c.log.Used())
	if len(files[0].Data) <= maxCheckedBytes && (source.Decompressed || !source.IsCompressed()) {
		source.Again(&diag.Log{})
		// A file that requires an unknown extension, for one, can be repacked but not read.
		if s, err := gltf.Scene(source); err == nil {
			if len(spare) > 0 && len(s.Images()) == 0 && hasUVs(s) {
				return nil, nil
			}
			c.warnOfFaults(s)
		}
	}
	for _, image := range spare {
		c.log.WarnAbout("image-unused", 1, image, "The model does not name {}. Use %v to give an image a material slot.",
			diag.Flag("texture"))
	}
	return files, nil
}

// warnOfFaults says when a repacked model has values that rebuilding would repair.
func (c *conversion) warnOfFaults(s *scene.Scene) {
	var repairs diag.Log
	repair.Scene(s, &repairs)
	for _, fault := range repairs.Warnings() {
		if slices.Contains(repairsOfSoundFiles, fault.Code) {
			continue
		}
		c.log.WarnAbout("source-invalid", fault.Count, fault.Code,
			"The file has values that glTF does not allow ({}), and repacking keeps them. Use %v to have them repaired.",
			diag.Flag("rebuild"))
	}
}
