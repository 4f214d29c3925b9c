package read

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/meshferry/meshferry/core/internal/codec/unzstd"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// frugal keeps what a changed level or count can ask for small.
var frugal = formatWith(Options{allowance: 1 << 20})

func TestCirclesAndExplosionsAreRefused(t *testing.T) {
	ownParent := objectWith("Knot", roof(v4))
	blend.Refuses(t, fileOf(v4, ownParent.Set("*parent", ownParent)), diag.CodeMalformed, `"Knot" is its own parent`)

	instance := instanceOf("Again", nil)
	blend.Refuses(t, fileOf(v4, instance.Set("*dup_group", collection("Loop", instance))), diag.CodeMalformed, `"Loop" holds an instance of itself`)

	doubling := collection("Leaf", objectWith("Roof", roof(v4)))
	for level := range 40 {
		doubling = collection(fmt.Sprint(level), instanceOf("A", doubling), instanceOf("B", doubling))
	}
	frugal.Refuses(t, fileOf(v4, instanceOf("Top", doubling)), diag.CodeLimit, "instances make more than the limit")

	for _, settings := range []*dna{modifierOf("Subsurf", "levels", int16(11)), modifierOf("Array", "count", 1<<30), modifierOf("Bevel", "res", 1000, "value", 0.1)} {
		frugal.Refuses(t, fileOf(v4, objectWith("Huge", roof(v4), "modifiers", list{settings})), diag.CodeLimit, `"Huge"`)
	}
	blend.Refuses(t, fileOf(v5, objectWith("Roof", roof(v5).Set("totvert", 1<<30))), diag.CodeMalformed, `"Roof" counts more than the file holds`)
	blend.Refuses(t, fileOf(v4, objectWith("Roof", roof(v4), "restrictflag", byte(1))), diag.CodeEmpty, "shows no object")
}

func TestNodesAndCapsThatRunInACircleEnd(t *testing.T) {
	in, out, surface := record("bNodeSocket", "type", int16(colorSocket)), record("bNodeSocket"), record("bNodeSocket", "identifier", "Surface")
	gamma := record("bNode", "idname", "ShaderNodeGamma", "name", "Gamma", "inputs", list{in})
	link := func(to *dna) *dna { return record("bNodeLink", "*fromnode", gamma, "*fromsock", out, "*tosock", to) }
	nodes := record("bNodeTree", "nodes", list{gamma, record("bNode", "idname", "ShaderNodeOutputMaterial", "inputs", list{surface})}, "links", list{link(in), link(surface)})
	first := objectWith("First", withMaterial(roof(v4), datablock("Material", "MALoop", "use_nodes", byte(1), "*nodetree", nodes)))
	second := objectWith("Second", roof(v4), "modifiers", list{modifierOf("Array", "*end_cap", first)})
	_, log := blend.Read(t, fileOf(v4, first.Set("modifiers", list{modifierOf("Array", "*end_cap", second)})))
	warnsOf(t, log, "shader-approximated", "Loop > Gamma")
}

// busyFile has a little of most things, in few bytes.
func busyFile(header string) string {
	rig := rigWith("*adt", playing(fcurve(`pose.bones["Root"].location`, 0, 0, 0, 10, 1)))
	shapes := list{record("KeyBlock"), record("KeyBlock", "name", "Up", "totelem", 5, "*data", make([]float32, 15))}
	mesh := roof(header, attribute{"UV", floatPairLayer, onCorners, roofUVs}, attribute{"custom_normal", shortPairLayer, onCorners, slices.Repeat([]int16{900}, 14)})
	stack := list{
		modifierOf("Mirror", "flag", int16(8|256), "tolerance", 0.01), modifierOf("Solidify", "offset", 0.1, "flag", 3), modifierOf("Bevel", "value", 0.01, "res", 2),
		modifierOf("Armature", "*object", rig),
	}
	thing := objectWith("Roof", mesh.Set("*key", datablock("Key", "KEKey", "type", byte(1), "block", shapes)), "modifiers", stack, "*parent", rig)
	return fileOf(header, instanceOf("Copy", collection("Part", thing)))
}

func unpacked(t testing.TB, fixture string) string {
	t.Helper()
	frames, _ := unzstd.Split([]byte(testkit.Fixture(t, "blend/"+fixture)))
	data, err := io.ReadAll(unzstd.NewReader(frames))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// survives differs from the kit's check in that a scene may be without geometry, as when its objects are curves.
func survives(t testing.TB, data string) {
	t.Helper()
	s, _, err := frugal.Try(data)
	if _, isKnown := errors.AsType[*diag.Error](err); err != nil && !isKnown {
		t.Fatalf("got the bare error %v", err)
	}
	if err != nil {
		return
	}
	for _, g := range s.Geometries() {
		for _, stream := range g.Streams {
			if len(stream.Values) != stream.Width*g.VertexCount() || int(slices.Max(g.Indices)) >= g.VertexCount() {
				t.Fatalf("stream %d has %d values for %d vertices, and the indices %v", stream.Semantic, len(stream.Values), g.VertexCount(), g.Indices)
			}
		}
	}
}

func TestDamageGivesASceneOrARefusal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	damage := func(good string, tries, places int) {
		for range tries {
			data := []byte(good)
			for range places {
				data[random.IntN(len(data))] = "\x00\x01\x03\x10\x7f\xff"[random.IntN(6)]
			}
			survives(t, string(data))
		}
	}
	good := busyFile(v5)
	for cut := 0; cut < len(good); cut += 7 {
		survives(t, good[:cut])
	}
	damage(good, 1500, 2)
	damage(testkit.Fixture(t, "blend/top.blend"), 30, 1)
	for _, fixture := range []string{"looks.blend", "motion.blend", "modifiers.blend"} {
		damage(unpacked(t, fixture), 25, 40)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(busyFile(v4))
	f.Add(busyFile(v5))
	f.Add(fileOf("BLENDER_V260", objectWith("Roof", roofOfFaces(), "modifiers", list{modifierOf("Subsurf", "levels", int16(1))})))
	f.Add(fileOf(v3, objectWith("Roof", roofOfLoops(), "modifiers", list{modifierOf("Array", "count", 2, "flags", 1), modifierOf("Weld")})))
	f.Fuzz(func(t *testing.T, data string) { survives(t, data) })
}

func terrain(side int32) *dna {
	var points, uvs []float32
	var corners, offsets []int32
	for i := range (side + 1) * (side + 1) {
		x, y := float64(i%(side+1)), float64(i/(side+1))
		points = append(points, float32(x), float32(y), float32(math.Sin(x/7)*math.Cos(y/5)))
	}
	for face := range side * side {
		first := face + face/side
		offsets, corners = append(offsets, 4*face), append(corners, first, first+1, first+side+2, first+side+1)
	}
	for _, point := range corners {
		uvs = append(uvs, points[3*point]/float32(side), points[3*point+1]/float32(side))
	}
	return meshOf(v4, points, corners, append(offsets, int32(len(corners))), attribute{"UV", floatPairLayer, onCorners, uvs})
}

func BenchmarkRead(b *testing.B) {
	var pieces []*dna
	for i := range 500 {
		pieces = append(pieces, objectWith(fmt.Sprint(i), terrain(8)))
	}
	encoder, _ := zstd.NewWriter(nil, zstd.WithSingleSegment(true))
	for _, c := range []struct {
		name    string
		objects []*dna
	}{
		{"scan", []*dna{objectWith("Scan", terrain(512))}},
		{"level", pieces},
		{"subdivided", []*dna{objectWith("Cage", terrain(64), "modifiers", list{modifierOf("Subsurf", "levels", int16(3), "uv_smooth", int16(4))})}},
		{"bevelled", []*dna{objectWith("Hard", terrain(64), "modifiers", list{modifierOf("Bevel", "value", 0.1, "res", 2)})}},
	} {
		var packed []byte
		for frame := range slices.Chunk([]byte(fileOf(v4, c.objects...)), 1<<20) {
			packed = encoder.EncodeAll(frame, packed)
		}
		b.Run(c.name, func(b *testing.B) { blend.Benchmark(b, packed) })
	}
}
