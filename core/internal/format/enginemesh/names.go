package enginemesh

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// File systems allow 255 bytes. These leave room for what follows: a label, and then numbers and an extension.
const (
	longestStem = 224
	longestFile = 238
)

// A namer names the files so that each mesh leads to its image, which the format cannot refer to. The meshes
// that share an image share its stem: chair.png serves chair.mesh and chair.leg.mesh, and chair_cloth.png
// serves chair_cloth.seat.mesh.
type namer struct {
	name         string
	stemOf       map[*scene.Image]string // nil stands for no image
	stems, files fileset.Names
	images       []scene.File
}

func newNamer(name string) *namer { return &namer{name: name, stemOf: map[*scene.Image]string{}} }

// meshFile names one of the files of a piece, which count from 0.
func (n *namer) meshFile(p *piece, part int) string {
	var image *scene.Image
	if texture := p.Texture(); texture != nil && len(texture.Image.Data) > 0 {
		image = texture.Image
	}
	isFirst := len(n.stemOf) == 0
	stem := n.stem(image)
	if isFirst {
		return n.files.Claim(stem, ".mesh")
	}
	stem = flatten.Cut(stem+"."+field(p.label), longestFile)
	if part > 0 {
		stem += fmt.Sprintf("-%d", part+1)
	}
	return n.files.Claim(stem, ".mesh")
}

func (n *namer) stem(image *scene.Image) string {
	stem, known := n.stemOf[image]
	if known {
		return stem
	}
	switch {
	case len(n.stemOf) == 0:
		stem = n.name
	case image == nil:
		stem = n.name + "_plain"
	default:
		stem = n.name + "_" + field(cmp.Or(image.Name, "image"))
	}
	stem = n.stems.Claim(flatten.Cut(stem, longestStem), "")
	n.stemOf[image] = stem
	if image != nil {
		n.images = append(n.images, scene.File{Name: stem + imageExtension(image.MIME), Data: image.Data})
	}
	return stem
}

// field makes text a part of a file name that has no dot, and leaves room for the other parts.
func field(text string) string {
	const longest = 60
	return strings.ReplaceAll(fileset.SafeName(text[:min(len(text), longest)]), ".", "_")
}

func imageExtension(mime string) string {
	if mime == "image/jpeg" {
		return ".jpg"
	}
	return "." + field(cmp.Or(strings.TrimPrefix(mime, "image/"), "png"))
}

// OwnFiles takes every .mesh for meshferry's: the format does not say who wrote it, and a second run must be
// able to replace its own.
func OwnFiles(_ []byte, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return fileset.Extension(name) != ".mesh" })
}
