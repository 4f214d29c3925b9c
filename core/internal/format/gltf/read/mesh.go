package read

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (r *reader) mesh(index int) *scene.Mesh {
	def := &r.Meshes[index]
	m := &scene.Mesh{Name: def.Name, Weights: def.Weights}
	for i := range def.Primitives {
		p := &def.Primitives[i]
		if position := p.Attributes["POSITION"]; !position.Set() || r.isEmpty(position) {
			r.Log.WarnAbout("empty-mesh", 1, def.Name, "A primitive of mesh {} has no positions, and was left out.")
			continue
		}
		if r.isEmpty(p.Indices) {
			r.Log.WarnAbout("empty-mesh", 1, def.Name, "A primitive of mesh {} has an empty list of indices, and was left out.")
			continue
		}
		key := geometryKey(p)
		if r.geometries[key] == nil {
			r.geometries[key] = r.geometry(p)
		}
		m.Primitives = append(m.Primitives, &scene.Primitive{
			Geometry: r.geometries[key], Material: document.Made(r.materials, p.Material, r.material),
			Mappings: r.mappings(p), Extras: extrasOf(p.Extras),
		})
	}
	m.TargetNames, m.Extras = splitTargetNames(def.Extras)
	return m
}

func (r *reader) isEmpty(accessor document.Ref) bool {
	return accessor.Set() && r.Accessor(accessor).Count == 0
}

// mappings keeps the first material that is given for each variant, as glTF allows only one.
func (r *reader) mappings(p *document.Primitive) (mappings []scene.Mapping) {
	mapped := map[document.Ref]bool{}
	for _, def := range p.Extensions.Variants.Mappings {
		for _, variant := range def.Variants {
			if !mapped[variant] {
				mapped[variant] = true
				mappings = append(mappings, scene.Mapping{Variant: r.variants[variant.Index()], Material: document.Made(r.materials, def.Material, r.material)})
			}
		}
	}
	return mappings
}

func splitTargetNames(extras json.RawMessage) (names []string, rest any) {
	var members map[string]json.RawMessage
	if extras == nil || json.Unmarshal(extras, &members) != nil || json.Unmarshal(members["targetNames"], &names) != nil {
		return nil, extrasOf(extras)
	}
	if delete(members, "targetNames"); len(members) == 0 {
		return names, nil
	}
	return names, members
}

// geometryKey is equal for primitives that differ only in material.
func geometryKey(p *document.Primitive) string {
	key := strconv.AppendInt([]byte{byte(p.DrawMode())}, int64(p.Indices), 10)
	for _, attributes := range append([]map[string]document.Ref{p.Attributes}, p.Targets...) {
		key = append(key, ';')
		for _, name := range document.SortedKeys(attributes) {
			key = strconv.AppendInt(strconv.AppendQuote(key, name), int64(attributes[name]), 10)
		}
	}
	return string(key)
}

// countPositionUses counts, for each accessor of positions, the different lists of indices that draw from it.
func countPositionUses(a *document.File) map[document.Ref]int {
	uses, seen := map[document.Ref]int{}, map[[2]document.Ref]bool{}
	for i := range a.Meshes {
		for _, p := range a.Meshes[i].Primitives {
			if pair := [2]document.Ref{p.Attributes["POSITION"], p.Indices}; !seen[pair] {
				seen[pair] = true
				uses[pair[0]]++
			}
		}
	}
	return uses
}

func (r *reader) geometry(p *document.Primitive) *scene.Geometry {
	g, position := &scene.Geometry{}, p.Attributes["POSITION"]
	if p.Indices.Set() && r.err == nil {
		var err error
		g.Indices, err = r.Indices(p.Indices)
		r.ok(err)
	}
	// Primitives that each draw a part of one vertex buffer take only their part.
	var subset []uint32
	if g.Indices != nil && r.positionUses[position] > 1 {
		subset = renumber(g.Indices)
	}
	for _, attribute := range r.attributesOf(p) {
		attribute.Values = r.vertexValues(attribute.accessor, subset)
		g.Streams = append(g.Streams, attribute.Stream)
	}
	for _, target := range p.Targets {
		g.Targets = append(g.Targets, r.target(target, subset))
	}
	setMode(g, p.DrawMode())
	return g
}

// renumber returns the vertices that indices use, in rising order, and makes the indices count among those.
func renumber(indices []uint32) []uint32 {
	low, high := slices.Min(indices), slices.Max(indices)
	if int(high-low) > 8*len(indices) { // too scattered for a table
		used := slices.Compact(slices.Sorted(slices.Values(indices)))
		for i, index := range indices {
			place, _ := slices.BinarySearch(used, index)
			indices[i] = uint32(place)
		}
		return used
	}
	var used []uint32
	places := make([]uint32, int(high-low)+1)
	for _, index := range indices {
		places[index-low] = 1
	}
	for i, mark := range places {
		if mark != 0 {
			places[i], used = uint32(len(used)), append(used, low+uint32(i))
		}
	}
	for i, index := range indices {
		indices[i] = places[index-low]
	}
	return used
}

// vertexValues returns an accessor's values for a subset of the vertices, or for all if that is nil.
func (r *reader) vertexValues(accessor document.Ref, subset []uint32) []float32 {
	if subset == nil {
		return r.values(accessor)
	}
	all, width := r.sharedValues(accessor), r.Accessor(accessor).Width()
	if !r.ok(r.Spend(4 * width * len(subset))) {
		return nil
	}
	values := make([]float32, 0, width*len(subset))
	for _, vertex := range subset {
		values = append(values, all[int(vertex)*width:][:width]...)
	}
	return values
}

type attribute struct {
	scene.Stream
	set      int
	accessor document.Ref
}

// attributesOf lists the attributes that have a meaning, by semantic and set.
func (r *reader) attributesOf(p *document.Primitive) []attribute {
	attributes := make([]attribute, 0, len(p.Attributes))
	for _, name := range document.SortedKeys(p.Attributes) {
		a, known := parseAttribute(name)
		columns, rows := r.Accessor(p.Attributes[name]).Shape()
		if !known || columns > 1 || !a.Semantic.Allows(rows) {
			r.warnOfAttribute(name)
			continue
		}
		if r.isEmpty(p.Attributes[name]) {
			r.Log.WarnAbout("attribute-dropped", 1, document.Excerpt(name), "The attribute {} has no elements, and was left out.")
			continue
		}
		a.Width, a.accessor = rows, p.Attributes[name]
		attributes = append(attributes, a)
	}
	order.Stable(attributes, func(a, b attribute) int { return cmp.Or(int(a.Semantic-b.Semantic), a.set-b.set) })
	return attributes
}

func parseAttribute(name string) (a attribute, known bool) {
	if strings.HasPrefix(name, "_") {
		return attribute{Stream: scene.Stream{Semantic: scene.Custom, Name: name}}, true
	}
	for semantic, prefix := range document.SemanticNames {
		if number, found := strings.CutPrefix(name, prefix); found {
			a.Semantic = scene.Semantic(semantic)
			if !strings.HasSuffix(prefix, "_") {
				return a, number == ""
			}
			set, err := strconv.ParseUint(number, 10, 16)
			a.set = int(set)
			return a, err == nil
		}
	}
	return a, false
}

func setMode(g *scene.Geometry, mode int) {
	switch mode {
	case document.ModePoints:
		g.Mode = scene.Points
	case document.ModeLines:
		g.Mode = scene.Lines
	case document.ModeLineLoop, document.ModeLineStrip:
		g.Mode, g.Indices = scene.Lines, mesh.UnstripLines(g.EnsureIndices(), mode == document.ModeLineLoop)
	case document.ModeTriangleStrip:
		g.Indices = mesh.Unstrip(g.EnsureIndices())
	case document.ModeTriangleFan:
		g.Indices = mesh.Unfan(g.EnsureIndices())
	}
}
