package obj

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/decimal"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type writtenMaterial struct {
	name string // empty if the file has no library
	// mapping is the UV set that is written, and any transform that goes into it.
	mapping scene.Texture
}

type libraryWriter struct {
	text    []byte
	stem    string
	written map[*scene.Material]*writtenMaterial
	names   flatten.Names
	images  flatten.Images
	log     *diag.Log
}

// Blender and assimp read a normal map only from map_Bump, and others only from norm.
var writtenMaps = []struct {
	keyword string
	slot    scene.Slot
}{
	{"map_Kd", scene.BaseColorSlot}, {"map_Ke", scene.EmissiveSlot}, {"map_d", scene.OpacitySlot}, {"map_Pr", scene.RoughnessSlot},
	{"map_Pm", scene.MetallicSlot}, {"map_Bump", scene.NormalSlot}, {"norm", scene.NormalSlot}, {"map_ao", scene.OcclusionSlot},
}

func newLibraryWriter(pieces []*flatten.Piece, stem string, log *diag.Log) *libraryWriter {
	l := &libraryWriter{
		stem: stem, written: map[*scene.Material]*writtenMaterial{}, names: flatten.Names{Legal: flatten.Word, Log: log},
		images: flatten.Images{Prefix: stem + "_"}, log: log,
	}
	if !slices.ContainsFunc(pieces, func(p *flatten.Piece) bool { return p.Material != nil }) {
		l.written[nil] = &writtenMaterial{}
		return l
	}
	l.text = []byte(signatureLine)
	for _, p := range pieces {
		switch {
		case l.written[p.Material] != nil:
		case p.Material == nil:
			// A material lasts until the next is named, so having none needs a name too.
			l.written[nil] = l.add(scene.NewMaterial(""))
		default:
			l.written[p.Material] = l.add(p.Material)
		}
	}
	return l
}

func (l *libraryWriter) files() []scene.File {
	if l.text == nil {
		return nil
	}
	return append([]scene.File{{Name: l.stem + ".mtl", Data: l.text}}, l.images.Files...)
}

func (l *libraryWriter) put(word string, numbers ...float64) {
	l.text = append(l.text, word...)
	for _, number := range numbers {
		l.text = decimal.Append(append(l.text, ' '), number, 6)
	}
}

func (l *libraryWriter) add(m *scene.Material) *writtenMaterial {
	written := &writtenMaterial{name: l.names.Claim(m.Name, "material"), mapping: l.mappingOf(m)}
	l.put("\nnewmtl " + written.name)
	l.put("\nKd", m.BaseColor[:3]...)
	// Phong's terms are for readers without the physically based ones, and as Blender converts them.
	l.put("\nKs", 0.5, 0.5, 0.5)
	l.put("\nNs", 1000*(1-m.Roughness)*(1-m.Roughness))
	l.put("\nKe", m.Emissive[:]...)
	l.put("\nd", flatten.Opacity(m))
	l.put("\nillum 2\nPr", m.Roughness)
	l.put("\nPm", m.Metallic)
	for _, effect := range [][3]string{{"\nNi", "ior", "ior"}, {"\nPc", "clearcoat", "clearcoatFactor"}, {"\nPcr", "clearcoat", "clearcoatRoughnessFactor"}} {
		if value, stated := flatten.Factor(m, effect[1], effect[2]); stated {
			l.put(effect[0], value)
		}
	}
	for _, use := range writtenMaps {
		// Readers take a map of emission beside a black colour for a light.
		if t := m.Textures[use.slot]; t != nil && (use.slot != scene.EmissiveSlot || m.Emissive != [3]float64{}) {
			if l.put("\n" + use.keyword); use.slot == scene.NormalSlot && m.NormalScale != 1 {
				l.put(" -bm", m.NormalScale)
			}
			l.putMap(t, written.mapping.Transform == nil)
		}
	}
	l.put("\n")
	return written
}

func (l *libraryWriter) putMap(t *scene.Texture, withTransform bool) {
	if scale, _, offset := flatten.Mapping(t); withTransform && t.Transform != nil {
		l.put(" -s", scale[0], scale[1], 1)
		l.put(" -o", offset[0], offset[1], 0)
	}
	if t.Sampler.WrapU == scene.WrapClamp && t.Sampler.WrapV == scene.WrapClamp {
		l.put(" -clamp on")
	}
	l.put(" " + l.images.Name(t.Image))
}

// mappingOf takes the UV set of a material's first texture. MTL can scale and offset a map but not turn it, so a
// transform that turns goes into the UVs.
func (l *libraryWriter) mappingOf(m *scene.Material) (mapping scene.Texture) {
	textures := slices.DeleteFunc(slices.Clone(m.Textures[:]), func(t *scene.Texture) bool { return t == nil })
	if len(textures) == 0 {
		return mapping
	}
	turns := func(t *scene.Texture) bool { return t.Transform != nil && t.Transform.Rotation != 0 }
	if mapping.UVSet = textures[0].UVSet; turns(textures[0]) {
		mapping.Transform = textures[0].Transform
	}
	if slices.ContainsFunc(textures, func(t *scene.Texture) bool {
		if mapping.Transform == nil {
			return t.UVSet != mapping.UVSet || turns(t)
		}
		return t.UVSet != mapping.UVSet || t.Transform == nil || *t.Transform != *mapping.Transform
	}) {
		l.log.WarnAbout("obj-mappings-merged", 1, m.Name, "The maps of {} differ in their UV set or in how they are turned, but an "+
			"OBJ file has one set of UVs, so all follow the first. Use %v to keep them apart.", diag.Flag("format", "fbx"))
	}
	return mapping
}
