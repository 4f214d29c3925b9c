package read

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/modifier"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A cage is a mesh as it is stored, or as modifiers have made it.
type cage struct {
	*modifier.Mesh
	// The layers that a material reads when it names none.
	renderedUVs, renderedColors string
	shapes                      *shapeKeys
}

// Reading weights and the settings of edges takes time, so they are read only for what needs them.
type needs struct{ weights, edges bool }

// Blender 4.1 did away with Auto Smooth: from then on, sharp edges and custom normals always count.
const alwaysSplitsNormals = 401

func (r *reader) readCage(o *object, data sdna.Struct, wanted needs) *cage {
	const autoSmooth = 1 << 5
	stored := newStoredMesh(data)
	c := &cage{Mesh: &modifier.Mesh{SharpAngle: math.Pi, SplitsNormals: data.File().Version >= alwaysSplitsNormals}}
	// A single value can stand for any count, so the counts are checked before anything is made of them.
	var size float64
	for _, count := range stored.counts {
		size += float64(count)
	}
	if size > float64(data.File().Size()) {
		r.fail(damagedMesh(data))
	}
	if !r.afford(size*float64(1+len(stored.layers)/16), o.Name()) {
		return c
	}
	c.Positions = either(stored.named("position", floatTripleLayer, onPoints).floats(sdna.Float, 3), func() []float32 {
		return stored.old("mvert", "co", 3, onPoints).Floats()
	})
	faces := stored.faces(c.PointCount())
	r.log.Warn(badPolygon, faces.dropped, "Dropped polygons that refer to vertices the mesh does not have. Export the model again.")
	if len(faces.ends) == 0 {
		return c
	}
	c.Corners, c.Ends = faces.corners, faces.ends
	c.Materials, c.Flat = stored.faceSettings(&faces)
	if !c.SplitsNormals && data.Flag("flag", autoSmooth) {
		c.SplitsNormals, c.SharpAngle = true, angleOf(data, "smoothresh")
	}
	if wanted.edges || c.SplitsNormals {
		c.Edges = stored.edgeSettings(&faces)
		c.PointCreases = either(stored.named("crease_vert", floatLayer, onPoints).floats(sdna.Float, 1), func() []float32 {
			return stored.named("", creaseLayer, onPoints).floats(sdna.Float, 1)
		})
	}
	key := data.Ref("key")
	if wanted.weights || key.Exists() {
		r.readWeights(c, stored, o)
	}
	r.readShapes(c, key, o.Name())
	r.readLayers(c, stored, &faces)
	return c
}

func (r *reader) readWeights(c *cage, stored *storedMesh, o *object) {
	for _, group := range slices.Concat(stored.List("vertex_group_names"), o.List("defbase")) {
		c.Groups = append(c.Groups, group.Text("name"))
	}
	vertices := stored.named("", weightsLayer, onPoints).data()
	if !vertices.Exists() {
		vertices = stored.Array("dvert")
	}
	if c.Groups == nil || vertices.Len() < c.PointCount() {
		return
	}
	c.Weights = make([][]mesh.Influence, c.PointCount())
	var all []mesh.Influence
	for point := range c.Weights {
		vertex, first := vertices.At(point), len(all)
		weights := vertex.Array("dw").As("MDeformWeight")
		count := min(vertex.Int("totweight"), weights.Len())
		if count > 0 && !r.afford(float64(2*count), "") {
			return
		}
		for i := range count {
			if group := weights.At(i).Int("def_nr"); group >= 0 && group < len(c.Groups) {
				all = append(all, mesh.Influence{Joint: int32(group), Weight: float32(weights.At(i).Float("weight"))})
			}
		}
		c.Weights[point] = slices.Clip(all[first:])
	}
}

// The attributes that Blender keeps for itself, beside those whose names start with a dot.
var builtInLayers = []string{
	"position", "material_index", "sharp_face", "sharp_edge", "crease_vert", "crease_edge", "bevel_weight_vert", "bevel_weight_edge",
	"uv_seam", "freestyle_edge", "freestyle_face", "face_maps",
}

// readLayers reads UVs, colours and custom normals.
func (r *reader) readLayers(c *cage, stored *storedMesh, faces *faceList) {
	var renderedUVs, renderedColors int
	for _, l := range stored.layers {
		if strings.HasPrefix(l.name, ".") || slices.Contains(builtInLayers, l.name) || l.domain == onOldFaces != faces.isOld && l.domain != onPoints {
			continue
		}
		out := modifier.Layer{Name: l.name, Semantic: scene.TexCoord, Width: 2}
		switch {
		case l.kind == customNormalLayer || l.name == "custom_normal":
			c.readCustomNormals(l, faces)
		case l.kind == floatPairLayer && l.domain == onCorners:
			out.Values, renderedUVs = l.floats(sdna.Float, 2), l.rendered
		case l.kind == loopUVLayer && l.domain == onCorners:
			out.Values, renderedUVs = l.data().Field("uv", 2, l.count).Floats(), l.rendered
		case l.kind == oldUVLayer && l.domain == onOldFaces:
			out.Values, renderedUVs = l.data().Field("uv", 8, l.count).Floats(), l.rendered
		case (l.kind == byteColorLayer || l.kind == floatColorLayer) && (l.domain == onPoints || l.domain == onCorners), l.kind == oldColorLayer && l.domain == onOldFaces:
			colors := l.colors()
			out.Semantic, out.Width, out.Values, renderedColors = scene.Color, colors.Width, colors.Values, l.rendered
		case l.name != "" && (l.kind == otherLayer || l.kind == floatLayer || l.kind == intLayer || l.kind >= intPairLayer):
			r.log.WarnAbout(attributeDropped, 1, stored.Name()+"."+l.name,
				"Only UV maps and colours are kept of a mesh's attributes, not {}. To keep one, store it as a UV map or a colour.")
		}
		if out.Values != nil {
			out.Values = faces.atCorners(out.Values, out.Width, l.domain)
			c.Layers = append(c.Layers, out)
		}
	}
	c.renderedUVs = cmp.Or(stored.Text("default_uv_map_attribute"), nameAt(c.namesOf(scene.TexCoord), renderedUVs))
	c.renderedColors = cmp.Or(stored.Text("default_color_attribute"), nameAt(c.namesOf(scene.Color), renderedColors))
}

func nameAt(names []string, i int) string {
	if i < 0 || i >= len(names) {
		return ""
	}
	return names[i]
}

func (c *cage) namesOf(semantic scene.Semantic) []string {
	var names []string
	for _, l := range c.Layers {
		if l.Semantic == semantic {
			names = append(names, l.Name)
		}
	}
	return names
}

// atCorners returns the values of a layer at each corner.
func (f *faceList) atCorners(values []float32, width int, d domain) []float32 {
	switch d {
	case onPoints:
		return picked(values, width, f.corners)
	case onFaces:
		var places []int32
		for face, end := range f.ends {
			places = append(places, slices.Repeat([]int32{int32(face)}, int(end)-len(places))...)
		}
		return picked(picked(values, width, f.storedFaces), width, places)
	}
	return picked(values, width, f.storedCorners)
}

// colors returns linear colours. Bytes are in sRGB.
func (l layer) colors() scene.Stream {
	switch l.kind {
	case floatColorLayer:
		return scene.Stream{Width: 4, Values: l.floats(sdna.Float, 4)}
	case oldColorLayer:
		values := l.floats(sdna.Byte, 16)
		for backwards := range slices.Chunk(values, 4) {
			slices.Reverse(backwards)
		}
		return plain.Colors(values, 255)
	}
	return plain.Colors(l.floats(sdna.Byte, 4), 255)
}

// readCustomNormals takes angles within each corner's fan or, from 4.5 on, plain directions.
func (c *cage) readCustomNormals(l layer, faces *faceList) {
	switch {
	case !c.SplitsNormals || l.domain == onEdges:
	case l.kind == floatTripleLayer:
		if normals := l.floats(sdna.Float, 3); normals != nil {
			c.Mesh = c.WithNormals(faces.atCorners(normals, 3, l.domain))
		}
	case l.domain == onCorners:
		if pairs := picked(l.ints(sdna.Short, 2), 2, faces.storedCorners); pairs != nil {
			c.Mesh = c.WithNormals(c.DecodeNormals(pairs))
		}
	}
}
