package read

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

type (
	dna  = testkit.DNA
	list = testkit.List
)

var (
	record, datablock = testkit.Struct, testkit.Datablock
	blend             = formatWith(Options{})
)

const v3, v4, v5 = "BLENDER-v304", "BLENDER-v402", "BLENDER17-01v0500"

func formatWith(options Options) testkit.Format {
	return testkit.Format{File: "a.blend", Reader: func(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
		return Read(files, path, options, log)
	}}
}

func collection(name string, objects ...*dna) *dna {
	var entries list
	for _, o := range objects {
		entries = append(entries, record("CollectionObject", "*ob", o))
	}
	return datablock("Collection", "GR"+name, "gobject", entries)
}

func stageOf(objects ...*dna) *dna {
	master := collection("Master", objects...)
	master.Code = ""
	return datablock("Scene", "SCScene", "*master_collection", master, "r", record("RenderData", "frs_sec", int16(10), "frs_sec_base", 1.0))
}

func fileOf(header string, objects ...*dna) string {
	return testkit.BlendFile(header, stageOf(objects...))
}

func objectWith(name string, data *dna, fields ...any) *dna {
	return datablock("Object", "OB"+name, "*data", data, "rotmode", int16(1), "size", []float64{1, 1, 1}).Set(fields...)
}

func modifierOf(kind string, fields ...any) *dna {
	return record(kind+"ModifierData", "modifier", record("ModifierData", "name", kind, "mode", 1)).Set(fields...)
}

// An attribute has its type as CustomData numbers it.
type attribute struct {
	name   string
	kind   int
	domain domain
	values any
}

// The roof is a level quad, and a triangle that hangs down from one of its edges.
var (
	roofPoints  = []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, -1}
	roofCorners = []int32{0, 1, 2, 3, 2, 1, 4}
)

// roof stores it as 4.x does, or for v5 as 5.x does.
func roof(header string, more ...attribute) *dna {
	return meshOf(header, roofPoints, roofCorners, []int32{0, 4, 7}, more...)
}

func meshOf(header string, points []float32, corners, offsets []int32, more ...attribute) *dna {
	m := datablock("Mesh", "MERoof", "totvert", len(points)/3, "totedge", 6, "totpoly", len(offsets)-1, "totloop", len(corners), "*poly_offset_indices", offsets)
	var layers [domainCount][]*dna
	var stored []*dna
	for _, a := range append(more, attribute{"position", floatTripleLayer, onPoints, points}, attribute{".corner_vert", intLayer, onCorners, corners}) {
		layers[a.domain] = append(layers[a.domain], record("CustomDataLayer", "type", a.kind, "name", a.name, "*data", a.values))
		for number, kind := range layerTypes {
			if kind == a.kind {
				holder, storage := record("AttributeArray", "*data", a.values), byte(0)
				if flags, ok := a.values.([]byte); ok && len(flags) == 1 {
					holder.Type, storage = "AttributeSingle", 1
				}
				stored = append(stored, record("Attribute", "*name", a.name, "data_type", int16(number), "domain", byte(a.domain), "storage_type", storage, "*data", holder))
			}
		}
	}
	if header == v5 {
		return m.Set("attribute_storage", record("AttributeStorage", "*dna_attributes", stored, "dna_attributes_num", len(stored)))
	}
	for d, records := range layers {
		m.Set(layerFields[d], record("CustomData", "*layers", records, "totlayer", len(records)))
	}
	return m
}

func withMaterial(mesh, material *dna) *dna {
	return mesh.Set("totcol", int16(1), "**mat", []*dna{material})
}

// fcurve takes frames and values in turn.
func fcurve(path string, index int, keys ...float64) *dna {
	var triples []*dna
	for key := range slices.Chunk(keys, 2) {
		triples = append(triples, record("BezTriple", "vec", slices.Repeat([]float64{key[0], key[1], 0}, 3), "ipo", byte(linear)))
	}
	return record("FCurve", "*rna_path", path, "array_index", index, "*bezt", triples, "totvert", len(triples))
}

func playing(curves ...*dna) *dna {
	return record("AnimData", "*action", datablock("bAction", "ACMove", "curves", list(curves)))
}

func rigWith(fields ...any) *dna {
	bones := list{record("Bone", "name", "Root", "length", 1.0)}
	return objectWith("Rig", datablock("bArmature", "ARRig", "bonebase", bones), "type", int16(armatureType)).Set(fields...)
}

func names(s *scene.Scene) (found []string) {
	for _, node := range s.Nodes() {
		found = append(found, node.Name)
	}
	return found
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%s:\ngot  %.4f\nwant %.4f", what, got, want)
	}
}

// warnsOf checks that a warning with the code names all of some things.
func warnsOf(t *testing.T, log *diag.Log, code string, words ...string) {
	t.Helper()
	if !slices.ContainsFunc(log.Warnings(), func(w diag.Warning) bool {
		return w.Code == code && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(w.Text.String(), word) })
	}) {
		t.Errorf("no warning %s names %q among %v", code, words, log.Warnings())
	}
}
