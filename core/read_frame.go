package core

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/frame"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const frameFormat = "frame"

// Draw is one draw call of a RenderDoc frame.
type Draw struct {
	// Event is what Options.Draws calls it.
	Event int    `json:"event"`
	Name  string `json:"name"`
	// Triangles counts those of all its instances.
	Triangles int `json:"triangles"`
	// Kind is "scene" for the draws that are taken by default. The others are "depth", "shadow", "repeat",
	// "screen", "sky", "view" (another camera's), and "empty" and "failed", which cannot be taken.
	Kind  string `json:"kind"`
	Taken bool   `json:"taken"`
}

func readFrame(c *conversion, paths []string) (*scene.Scene, error) {
	f, err := frame.Read(c.files, paths[0], frame.Options{Options: c.options.forCaptures(), Draws: c.options.Draws}, &c.log)
	if f == nil {
		return nil, err
	}
	c.attributes[paths[0]] = f.Attributes
	source := &c.sources[slices.IndexFunc(c.sources, func(s Source) bool { return s.Path == paths[0] })]
	for _, draw := range f.Draws {
		source.Draws = append(source.Draws, Draw(draw))
	}
	return f.Scene, err
}

// withoutFrameParts leaves out the buffers and textures of exported frames, which are no models.
func (b *Batch) withoutFrameParts(files []fileset.File) []fileset.File {
	frames := map[string]bool{}
	for _, file := range files {
		if frame.IsIndex(file.Path) {
			found, _ := b.identify(file.Path) // What is no frame has no parts.
			frames[file.Path] = found != nil && found.name == frameFormat
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file fileset.File) bool { return frames[frame.IndexOf(file.Path)] })
}
