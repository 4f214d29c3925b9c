package optimize

import (
	"math"
	"reflect"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Items with the same key are nearly always equal. Past this many that are not, looking further would be quadratic.
const maxLookalikes = 16

// A pool hands out the first of equal items.
type pool[Item any] struct {
	keyOf func(*Item) any
	equal func(a, b *Item) bool

	byKey map[any][]*Item
	known map[*Item]*Item
}

func newPool[Item any](keyOf func(*Item) any, equal func(a, b *Item) bool) *pool[Item] {
	return &pool[Item]{keyOf, equal, map[any][]*Item{}, map[*Item]*Item{}}
}

func (p *pool[Item]) first(item *Item) *Item {
	if item == nil || p.known[item] != nil {
		return p.known[item]
	}
	key := p.keyOf(item)
	p.known[item] = item
	if at := slices.IndexFunc(p.byKey[key], func(other *Item) bool { return p.equal(item, other) }); at >= 0 {
		p.known[item] = p.byKey[key][at]
	} else if len(p.byKey[key]) < maxLookalikes {
		p.byKey[key] = append(p.byKey[key], item)
	}
	return p.known[item]
}

// shareMaterials keeps apart those of different names, by which programs find them. Equal images are one already.
func shareMaterials(s *scene.Scene) {
	type look struct {
		name  string
		color [4]float64
		image *scene.Image
	}
	materials := newPool(func(m *scene.Material) any {
		key := look{name: m.Name, color: m.BaseColor}
		if textures := m.AllTextures(); len(textures) > 0 {
			key.image = textures[0].Image
		}
		return key
	}, func(a, b *scene.Material) bool {
		renumbered := *a
		renumbered.Number = b.Number
		return reflect.DeepEqual(&renumbered, b)
	})
	for _, p := range s.Primitives() {
		p.Material = materials.first(p.Material)
		for i := range p.Mappings {
			p.Mappings[i].Material = materials.first(p.Mappings[i].Material)
		}
	}
}

func shareGeometries(s *scene.Scene) {
	primitives := s.Primitives()
	if len(primitives) < 2 {
		return
	}
	geometries := newPool(func(g *scene.Geometry) any {
		hash := uint64(len(g.Indices))
		for _, stream := range g.Streams {
			for block := range slices.Chunk(stream.Values, blockSize) {
				hash = hashValues(hash, block)
			}
		}
		return hash
	}, sameGeometry)
	for _, p := range primitives {
		p.Geometry = geometries.first(p.Geometry)
	}
}

// hashValues takes -0 for 0.
//
//go:noinline
func hashValues(hash uint64, values []float32) uint64 {
	for _, value := range values {
		hash = (hash ^ hash>>29 + uint64(math.Float32bits(value+0)) + 1) * 0x9E3779B97F4A7C15
	}
	return hash
}

func sameGeometry(a, b *scene.Geometry) bool {
	return a.Mode == b.Mode && slices.Equal(a.Indices, b.Indices) &&
		slices.EqualFunc(a.Streams, b.Streams, func(a, b scene.Stream) bool { return sameKind(a, b) && slices.Equal(a.Values, b.Values) }) &&
		slices.EqualFunc(a.Targets, b.Targets, func(a, b scene.Target) bool {
			return slices.Equal(a.Vertices, b.Vertices) && slices.Equal(a.Positions, b.Positions) &&
				slices.Equal(a.Normals, b.Normals) && slices.Equal(a.Tangents, b.Tangents)
		})
}

func sameKind(a, b scene.Stream) bool {
	return a.Semantic == b.Semantic && a.Width == b.Width && a.Name == b.Name
}

func sameLook(a, b *scene.Primitive) bool {
	return a.Material == b.Material && slices.Equal(a.Mappings, b.Mappings) && reflect.DeepEqual(a.Extras, b.Extras)
}

// shareMeshes lets the names of meshes differ where their nodes have names, as viewers then go by those.
func shareMeshes(s *scene.Scene) {
	type content struct {
		geometry *scene.Geometry
		material *scene.Material
		name     string
	}
	nodes, namesItsNode := s.Nodes(), map[*scene.Mesh]string{}
	for _, node := range nodes {
		if node.Mesh != nil && node.Name == "" {
			namesItsNode[node.Mesh] = node.Mesh.Name
		}
	}
	meshes := newPool(func(m *scene.Mesh) any {
		return content{m.Primitives[0].Geometry, m.Primitives[0].Material, namesItsNode[m]}
	}, func(a, b *scene.Mesh) bool {
		return slices.EqualFunc(a.Primitives, b.Primitives, func(a, b *scene.Primitive) bool { return a.Geometry == b.Geometry && sameLook(a, b) }) &&
			slices.Equal(a.TargetNames, b.TargetNames) && slices.Equal(a.Weights, b.Weights) && reflect.DeepEqual(a.Extras, b.Extras)
	})
	for _, node := range nodes {
		node.Mesh = meshes.first(node.Mesh)
	}
}

func shareSkins(s *scene.Scene) {
	skins := newPool(func(skin *scene.Skin) any { return skin.Joints[0] }, func(a, b *scene.Skin) bool {
		return slices.Equal(a.Joints, b.Joints) && slices.Equal(a.InverseBinds, b.InverseBinds)
	})
	for _, node := range s.Nodes() {
		node.Skin = skins.first(node.Skin)
	}
}
