// Package usdz writes USDZ, as Apple's AR Quick Look takes it: a text layer and its images, in a zip that is not compressed.
package usdz

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Capacity says what a USDZ file can hold under ARKit's rules.
var Capacity = flatten.Capacity{
	Noun: "A USDZ file", Effects: []string{"clearcoat", "ior"},
	Holds: flatten.Paint | flatten.Animation | flatten.Hierarchy | flatten.Skins | flatten.Normals | flatten.Morphs | flatten.UVSets |
		flatten.ColorSets | flatten.Textures | flatten.WrapModes | flatten.MaterialSettings | flatten.MirroredWrap |
		flatten.ClampedAxis | flatten.Sidedness | flatten.Copyright,
}

const (
	layerStart = "#usda 1.0\n(\n\tdoc = \""
	layerName  = "model.usda"
	alignment  = 64
)

// IsOwn tells from the start of a file whether meshferry wrote it.
func IsOwn(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK")) && bytes.HasPrefix(head[min(len(head), alignment):], []byte(layerStart+flatten.Signature))
}

type writer struct {
	layer
	log     *diag.Log
	worlds  map[*scene.Node]vmath.Mat4
	parents map[*scene.Node]*scene.Node

	// tracks are the channels of the first clip, by node and path.
	tracks map[*scene.Node][4]*scene.Channel
	rate   float64

	shown     map[*scene.Node]bool
	meshes    map[*scene.Geometry]*prim // where each that does not deform was first written
	materials map[*scene.Material]string
	images    flatten.Images
}

// Write returns the default scene with its first clip.
func Write(s *scene.Scene, name string, log *diag.Log) ([]scene.File, error) {
	pieces, measured := flatten.Pieces(s, scene.Triangles), map[*scene.Geometry]bool{}
	for _, p := range pieces {
		for _, g := range p.Geometries {
			measured[g] = measured[g] || p.Node.Skin != nil || len(g.Targets) > 0
		}
	}
	size, err := flatten.Measure(pieces, Capacity.Noun, func(g *scene.Geometry) int {
		deforms, isNew := measured[g]
		if !deforms {
			delete(measured, g)
		}
		if !isNew {
			return primSize
		}
		return primSize + textSize(g)
	})
	if err != nil {
		return nil, err
	}
	w := &writer{
		log: log, worlds: s.Worlds(), parents: map[*scene.Node]*scene.Node{}, tracks: map[*scene.Node][4]*scene.Channel{},
		shown: map[*scene.Node]bool{}, meshes: map[*scene.Geometry]*prim{}, materials: map[*scene.Material]string{},
		images: flatten.Images{Prefix: "textures/", Legal: identifier},
	}
	w.text = make([]byte, 0, size)
	w.head(s)
	if err := w.stage(s, pieces); err != nil {
		return nil, err
	}
	data := archive(append([]scene.File{{Name: layerName, Data: w.text}}, w.images.Files...))
	return []scene.File{{Name: name + ".usdz", Data: data}}, nil
}

func (w *writer) head(s *scene.Scene) {
	w.put(layerStart, flatten.Stamp, "\"\n\tdefaultPrim = \"", rootName, "\"\n\tmetersPerUnit = 1\n\tupAxis = \"Y\"\n")
	if s.Copyright != "" {
		w.put("\tcustomLayerData = {\n\t\tstring copyright = ", quoted(s.Copyright), "\n\t}\n")
	}
	if len(s.Clips) > 0 {
		for _, channel := range s.Clips[0].Channels {
			own := w.tracks[channel.Node]
			own[channel.Path] = channel
			w.tracks[channel.Node] = own
		}
		_, end := s.Clips[0].Span()
		w.rate = flatten.FrameRate(s.Clips[:1])
		w.put("\tstartTimeCode = 0\n\tendTimeCode = ")
		w.timeCode(end)
		w.put("\n\ttimeCodesPerSecond = ").number(w.rate).put("\n\tframesPerSecond = ").number(w.rate).put("\n")
	}
	w.put(")\n\n")
}

func (w *writer) stage(s *scene.Scene, pieces []*flatten.Piece) error {
	nodes := flatten.Shown(s)
	for _, node := range scene.Descendants(s.Roots) {
		for _, child := range node.Children {
			w.parents[child] = node
		}
	}
	// Joints are in their skeleton. They need a prim too only if something hangs on them.
	joints := s.Joints()
	for _, node := range slices.Backward(nodes) {
		if w.shown[node] || !joints[node] && node.Skin == nil || node.Mesh != nil && node.Skin == nil {
			w.shown[node], w.shown[w.parents[node]] = true, true
		}
	}
	root, kind := newPrim(nil, rootName), "Xform"
	if slices.ContainsFunc(pieces, func(p *flatten.Piece) bool { return p.Node.Skin != nil || p.Node.TargetCount() > 0 }) {
		kind = "SkelRoot"
	}
	w.put("def ", kind, " \"", rootName, "\" (kind = \"component\")\n{\n")
	w.writeMaterials(root, pieces)
	w.skinnedMeshes(root, nodes)
	w.hierarchy(root, s.Roots, len(nodes))
	if w.put("}\n"); w.isFull() {
		return diag.OverLimit("as USDZ it would pass the limit of 1 GiB. Use %v", diag.Flag("format", "glb"))
	}
	return nil
}

// archive stores each file at a multiple of 64 bytes, so that readers can map it into memory.
func archive(files []scene.File) []byte {
	const localHeader, paddingID, firstOfJanuary1980 = 30, 0x1986, 1<<5 | 1
	size := 0
	for _, file := range files {
		size += len(file.Data) + 2*len(file.Name) + 4*alignment
	}
	data := bytes.NewBuffer(make([]byte, 0, size))
	archive := zip.NewWriter(data)
	// A buffer takes every write, so nothing here can fail.
	for _, file := range files {
		_ = archive.Flush()
		padding := -(data.Len() + localHeader + len(file.Name) + 4) & (alignment - 1)
		extra := binary.LittleEndian.AppendUint32(nil, paddingID|uint32(padding)<<16)
		var checksum uint32
		for block := range slices.Chunk(file.Data, math.MaxUint16) {
			checksum = crc32.Update(checksum, crc32.IEEETable, block)
		}
		entry, _ := archive.CreateRaw(&zip.FileHeader{
			Name: file.Name, Extra: append(extra, make([]byte, padding)...), CreatorVersion: 20, ReaderVersion: 10,
			CRC32: checksum, CompressedSize64: uint64(len(file.Data)), UncompressedSize64: uint64(len(file.Data)),
			ModifiedDate: firstOfJanuary1980, //nolint:staticcheck // CreateRaw reads no other date.
		})
		_, _ = entry.Write(file.Data)
	}
	_ = archive.Close()
	return data.Bytes()
}
