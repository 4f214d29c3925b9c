package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The groups of polygons that are no material's number.
const (
	noMaterial = -1
	holeGroup  = -2
)

// V8 optimises a wasm function only between its calls, so long loops take so many items per call.
const blockSize = 4096

// A geometryReader reads the polygons of one geometry.
type geometryReader struct {
	*reader
	mesh.Polygons
	geometry *object.Object
	name     string // for messages
	uvNames  []string
	metres   float64    // in one unit of the positions
	origin   vmath.Vec3 // from which they are measured
}

func (g *geometryReader) read(materials int) {
	g.floats.Reset()
	g.wholes.Reset()
	if g.geometry.Kind == "Line" {
		g.readLines()
		return
	}
	g.readPositions("Vertices")
	g.readCorners(g.wholes.Numbers(g.geometry.Record.Child("PolygonVertexIndex")))
	if len(g.Corners) == 0 {
		g.listPoints()
	}
	g.readGroups(materials)
	g.readAttributes()
}

// readPositions reads them a second time, with all their digits, if some lie far away.
func (g *geometryReader) readPositions(name string) {
	list, far := g.geometry.Record.Child(name), float32(plain.Far/g.metres/2)
	g.Positions = g.floats.Numbers(list)
	for block := range slices.Chunk(g.Positions, blockSize) {
		if reaches(block, far) {
			g.Positions, g.origin = plain.LocalizeIn(g.metres, record.Numbers[float64](list), g.log)
			return
		}
	}
}

func reaches(values []float32, distance float32) bool {
	for _, value := range values {
		if value > distance || value < -distance {
			return true
		}
	}
	return false
}

// readCorners splits the list in which the last corner of each polygon is stored as its complement.
func (g *geometryReader) readCorners(corners []int32) {
	g.Corners, g.Ends = corners, make([]int32, 0, len(corners)/3+1)
	for from := 0; from < len(corners); from += blockSize {
		g.Ends = appendEnds(g.Ends, corners[:min(from+blockSize, len(corners))], from)
	}
	if last := len(g.Ends) - 1; len(corners) > 0 && (last < 0 || int(g.Ends[last]) != len(corners)) {
		g.Ends = append(g.Ends, int32(len(corners)))
	}
}

func appendEnds(ends, corners []int32, from int) []int32 {
	for i := from; i < len(corners); i++ {
		if corners[i] < 0 {
			corners[i], ends = ^corners[i], append(ends, int32(i+1))
		}
	}
	return ends
}

func (g *geometryReader) listPoints() {
	for point := range int32(len(g.Positions) / 3) {
		g.Corners, g.Ends = append(g.Corners, point), append(g.Ends, point+1)
	}
}

func (g *geometryReader) readLines() {
	g.readPositions("Points")
	path := g.wholes.Numbers(g.geometry.Record.Child("PointsIndex"))
	for i := 1; i < len(path); i++ {
		if from, to := path[i-1], max(path[i], ^path[i]); from >= 0 {
			g.Corners = append(g.Corners, from, to)
			g.Ends = append(g.Ends, int32(len(g.Corners)))
		}
	}
}

// eachPolygon visits the number of each polygon, with the range of its corners.
func (g *geometryReader) eachPolygon(visit func(polygon, start, end int)) {
	start := 0
	for polygon, end := range g.Ends {
		visit(polygon, start, int(end))
		start = int(end)
	}
}

// perPolygon returns the first element of a kind as one number for each polygon, or nil.
func (g *geometryReader) perPolygon(kind object.ElementKind) []int32 {
	elements := g.Elements(g.geometry, kind)
	if len(elements) == 0 {
		return nil
	}
	values := g.wholes.Numbers(elements[0].Values)
	switch mapping := elements[0].Mapping; {
	case len(values) == 0 || mapping == object.AllSame && values[0] == 0:
		return nil
	case mapping == object.AllSame:
		values = values[:1]
	case mapping != object.ByPolygon:
		return nil
	}
	// A list that is too short goes on as it ends.
	missing := max(0, len(g.Ends)-len(values))
	return append(values, slices.Repeat(values[len(values)-1:], missing)...)[:len(g.Ends)]
}

func (g *geometryReader) readGroups(materials int) {
	g.Groups = g.perPolygon(object.Materials)
	for i, group := range g.Groups {
		if group < 0 || int(group) >= materials {
			g.Groups[i] = noMaterial
		}
	}
	holes := 0
	for polygon, isHole := range g.perPolygon(object.Holes) {
		if isHole != 0 {
			if g.Groups == nil {
				g.Groups = make([]int32, len(g.Ends))
			}
			g.Groups[polygon] = holeGroup
			holes++
		}
	}
	g.log.WarnAbout("hole-faces", holes, g.name, "Faces of {} that are marked as holes were left out, as the authoring program does not draw them.")
}

// bake transforms the polygons. The transform does not mirror.
func (g *geometryReader) bake(m vmath.Mat4) {
	for i := range len(g.Positions) / 3 {
		m.Point(vmath.At(g.Positions, i)).Put(g.Positions[i*3:])
	}
	for _, a := range g.Attributes {
		turn := m
		if a.Semantic == scene.Normal {
			turn = m.ForNormals()
		} else if a.Semantic != scene.Tangent {
			continue
		}
		for v := a.Values; len(v) >= a.Width; v = v[a.Width:] {
			turn.Direction(vmath.At(v, 0)).Normalize().Put(v)
		}
	}
}
