package read

import (
	"fmt"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// roof adds two triangles that meet at a right angle along the edge from point 0 to point 1.
func roof(f *testkit.FBX, content ...*testkit.Record) *testkit.FBXObject {
	return f.Mesh([]float64{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, []int32{0, 1, ^2, 1, 0, ^3}, content...)
}

func readRoof(t *testing.T, content ...*testkit.Record) *scene.Geometry {
	t.Helper()
	f := testkit.NewFBX()
	roof(f, content...).In(f.Model("Roof"))
	s, _ := read(t, f)
	return s.Geometries()[0]
}

// atCorners returns one component of a stream at every corner.
func atCorners(g *scene.Geometry, semantic scene.Semantic, component int) (values []float32) {
	stream := g.Stream(semantic, 0)
	for _, vertex := range g.Indices {
		values = append(values, stream.Values[int(vertex)*stream.Width+component])
	}
	return values
}

func uvSet(name string, u ...float64) *testkit.Record {
	var uvs []float64
	for _, value := range u {
		uvs = append(uvs, value, 0.25)
	}
	return element("UV", "ByVertice", rec("UV", uvs)).Add(rec("Name", name))
}

func TestEveryMappingAndReference(t *testing.T) {
	values := rec("UV", []float64{0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0})
	for _, c := range []struct {
		mapping  string
		index    []int32
		want     []float64
		vertices int
	}{
		{"ByPolygonVertex", nil, []float64{0, 1, 2, 3, 4, 5}, 6},
		{"ByPolygonVertex", []int32{5, 4, 3, 4, 5, 1}, []float64{5, 4, 3, 4, 5, 1}, 4},
		{"ByVertice", nil, []float64{0, 1, 2, 1, 0, 3}, 4},
		{"ByVertex", []int32{3, 2, 1, 0}, []float64{3, 2, 1, 2, 3, 0}, 4},
		{"ByControlPoint", nil, []float64{0, 1, 2, 1, 0, 3}, 4},
		{"ByPolygon", nil, []float64{0, 0, 0, 1, 1, 1}, 6},
		{"ByPolygon", []int32{4, 4}, []float64{4, 4, 4, 4, 4, 4}, 4},
		{"AllSame", []int32{2}, []float64{2, 2, 2, 2, 2, 2}, 4},
	} {
		arrays := []*testkit.Record{values}
		if c.index != nil {
			arrays = append(arrays, rec("UVIndex", c.index))
		}
		g := readRoof(t, element("UV", c.mapping, arrays...))
		near(t, fmt.Sprint(c.mapping, c.index), atCorners(g, scene.TexCoord, 0), c.want)
		equal(t, c.mapping+" vertices", g.VertexCount(), c.vertices)
	}
}

func TestUVSetsAreFlippedAndNotRepeated(t *testing.T) {
	g := readRoof(t, uvSet("map", 1, 1, 1, 1), uvSet("map", 2, 2, 2, 2), uvSet("light", 3, 3, 3, 3))
	equal(t, "sets", g.Sets(scene.TexCoord), 2)
	near(t, "first UVs", [][]float32{g.Values(scene.TexCoord, 0)[:2], g.Values(scene.TexCoord, 1)[:2]}, 1, 0.75, 3, 0.75)
}

func TestColourSetsBecomeLinearAndKeepTheirAlpha(t *testing.T) {
	g := readRoof(t,
		element("Color", "AllSame", rec("Colors", []float64{1, 0.5, 0, 0.25})).Add(rec("Name", "paint")),
		element("Color", "AllSame", rec("Colors", []float64{0, 0, 1, 1})).Add(rec("Name", "mask")))
	near(t, "first", g.Values(scene.Color, 0)[:4], 1, 0.214, 0, 0.25)
	equal(t, "width of the second", g.Stream(scene.Color, 1).Width, 3)
}

func TestNormalsComeFromSmoothing(t *testing.T) {
	edges := rec("Edges", []int32{0, 1, 2, 4, 5})
	for name, c := range map[string]struct {
		mapping   string
		smoothing []int32
		want      float64
	}{
		"groups that share a bit": {"ByPolygon", []int32{3, 6}, 0.7071},
		"groups that do not":      {"ByPolygon", []int32{1, 2}, 1},
		"a soft edge":             {"ByEdge", []int32{1, 0, 0, 0, 0}, 0.7071},
		"a hard edge":             {"ByEdge", []int32{0, 1, 1, 1, 1}, 1},
	} {
		g := readRoof(t, edges, element("Smoothing", c.mapping, rec("Smoothing", c.smoothing)))
		near(t, name, atCorners(g, scene.Normal, 2)[0], c.want)
	}
}

func TestTangentsWithoutBinormalsTakeTheirSignFromTheUVs(t *testing.T) {
	g := readRoof(t,
		element("Normal", "ByPolygon", rec("Normals", []float64{0, 0, 1, 0, 1, 0})),
		element("Tangent", "AllSame", rec("Tangents", []float64{2, 0, 0})),
		element("UV", "ByVertice", rec("UV", []float64{0, 0, 1, 0, 0, 1, 0, 1})))
	near(t, "x", atCorners(g, scene.Tangent, 0), 1, 1, 1, 1, 1, 1)
	near(t, "sign", atCorners(g, scene.Tangent, 3), 1, 1, 1, -1, -1, -1)
}

func TestFacesGetTheMaterialsOfTheirInstance(t *testing.T) {
	f := testkit.NewFBX()
	geometry := roof(f, element("Material", "ByPolygon", rec("Materials", []int32{1, -1})))
	red, blue := f.Object("Material", "Red", ""), f.Object("Material", "Blue", "")
	for name, materials := range map[string][]*testkit.FBXObject{"A": {red, blue}, "B": {blue, red}, "C": {red, blue}} {
		model := f.Model(name)
		geometry.In(model)
		materials[0].In(model)
		materials[1].In(model)
	}
	s, _ := read(t, f)
	a, b := find(t, s, "A").Mesh, find(t, s, "B").Mesh
	equal(t, "materials", []any{a.Primitives[0].Material == nil, a.Primitives[1].Material.Name, b.Primitives[1].Material.Name}, []any{true, "Blue", "Red"})
	near(t, "the face with a material", a.Primitives[1].Values(scene.Position, 0), 0, 0, 0, 1, 0, 0, 0, 1, 0)
	equal(t, "sharing", []any{a == find(t, s, "C").Mesh, len(s.Geometries())}, []any{true, 2})
}

func TestLinesPointsAndWhatIsSkipped(t *testing.T) {
	f := testkit.NewFBX()
	f.Object("Geometry", "", "Line", rec("Points", make([]float64, 15)), rec("PointsIndex", []int32{0, 1, ^2, 3, ^4})).In(f.Model("Wire"))
	f.Mesh([]float64{1, 2, 3}, []int32{}).In(f.Model("Cloud"))
	roof(f, element("Hole", "ByPolygon", rec("Hole", []int32{0, 1})), element("UV", "ByEdge", rec("UV", []float64{0, 0})),
		element("Normal", "ByPolygon", rec("Normals", []float64{0, 0, 1}))).In(f.Model("Holed"))
	f.Object("Geometry", "", "NurbsSurface").In(f.Model("Hull"))
	f.Object("Constraint", "Aim", "Aim")
	f.Object("Deformer", "Waves", "VertexCacheDeformer")
	s, log := read(t, f)
	var got []int
	for _, g := range s.Geometries() {
		got = append(got, g.Mode.Corners(), g.IndexCount())
	}
	near(t, "corners and indices", got, 2, 6, 1, 1, 3, 3)
	for code, mention := range map[string]string{
		"hole-faces": "Holed", "attribute-dropped": "Holed.UV", "attribute-short": "Holed.Normals",
		"nurbs-skipped": "Hull", "constraint-skipped": "Aim", "cache-skipped": "Waves",
	} {
		warned(t, log, code, mention)
	}
}

func addCluster(f *testkit.FBX, bone *testkit.FBXObject, points []int32, weights []float64, content ...*testkit.Record) *testkit.FBXObject {
	c := f.Object("Deformer", "", "Cluster", rec("Indexes", points), rec("Weights", weights)).With(content...)
	bone.In(c)
	return c
}

func TestTwelveWeightsAreAllKeptStrongestFirst(t *testing.T) {
	f := testkit.NewFBX()
	skin := f.Object("Deformer", "", "Skin", rec("SkinningType", "DualQuaternion")).In(f.Triangle().In(f.Model("Body")))
	for i := range 12 {
		addCluster(f, f.Model(fmt.Sprint("Bone", i)), []int32{0, 1, 2}, []float64{float64(i + 1), 1, 1}).In(skin)
	}
	s, log := read(t, f)
	g := s.Geometries()[0]
	for i := range 12 {
		near(t, "joint and weight", []float32{g.Values(scene.Joints, i/4)[i%4], g.Values(scene.Weights, i/4)[i%4]}, 11-i, float64(12-i)/78)
	}
	warned(t, log, "dual-quaternion", "Body")
}

func TestSkinsBindByClusterOrPoseAndLeaveLooseVertices(t *testing.T) {
	bound, body := moved(vec{0, 1, 0}), moved(vec{0, 0, 5})
	toBone := inverse(bound).Mul(body)
	for name, content := range map[string][]*testkit.Record{
		"Transform": {rec("Transform", toBone[:])}, "TransformLink": {rec("TransformLink", bound[:])}, "pose": nil,
	} {
		f := testkit.NewFBX()
		bone := f.Model("Bone", prop("Lcl Translation", 0, 4, 0))
		geometry := f.Triangle().In(f.Model("Body", prop("Lcl Translation", 0, 0, 5), prop("GeometricTranslation", 7, 0, 0)))
		addCluster(f, bone, []int32{0, 1, 99}, []float64{0.5, 0, 1}, content...).In(f.Object("Deformer", "", "Skin").In(geometry))
		if content == nil {
			f.Object("Pose", "", "BindPose", rec("PoseNode", rec("Node", bone.Values[0]), rec("Matrix", bound[:])))
		}
		s, _ := read(t, f)
		near(t, name, testkit.Rest(s).Points(), vec{8, 3, 5}, vec{7, 1, 5}, vec{7, 0, 6})
	}
}

func shape(f *testkit.FBX, point int32, offset vec) *testkit.FBXObject {
	return f.Object("Geometry", "", "Shape", rec("Indexes", []int32{point}), rec("Vertices", offset[:]))
}

func TestBlendShapesKeepNamesWeightsAndNormals(t *testing.T) {
	f := testkit.NewFBX()
	geometry := roof(f, element("Normal", "ByPolygon", rec("Normals", []float64{0, 0, 1, 0, 1, 0}))).In(f.Model("Face"))
	deformer := f.Object("Deformer", "morpher", "BlendShape").In(geometry)
	shape(f, 1, vec{0, 0, 2}).With(rec("Normals", []float64{1, 0, 0})).In(f.Object("Deformer", "morpher.smile", "BlendShapeChannel", rec("DeformPercent", 25)).In(deformer))
	s, _ := read(t, f)
	m := s.Meshes()[0]
	equal(t, "names", m.TargetNames, []string{"smile"})
	near(t, "weights", m.Weights, 0.25)
	// The point is split in two by the normals.
	equal(t, "target", m.Primitives[0].Targets, []scene.Target{{Vertices: []uint32{1, 3}, Positions: []float32{0, 0, 2, 0, 0, 2}, Normals: []float32{1, 0, 0, 1, 0, 0}}})
}

func TestMeshesKeepTheirOwnArrays(t *testing.T) {
	f := testkit.NewFBX()
	for i := range 3 {
		f.Mesh([]float64{float64(i), 0, 0}, []int32{^0}, uvSet("map", float64(i))).In(f.Model("Dot"))
	}
	s, _ := read(t, f)
	for i, g := range s.Geometries() {
		near(t, "x and u", []float32{g.Values(scene.Position, 0)[0], g.Values(scene.TexCoord, 0)[0]}, i, i)
	}
}
