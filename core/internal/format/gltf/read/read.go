// Package read makes a scene of a glTF document.
package read

import (
	"encoding/json"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A reader makes each item of an asset when it is first used. Its slices are indexed as the document's arrays.
type reader struct {
	*document.File
	nodes     []*scene.Node
	meshes    []*scene.Mesh
	skins     []*scene.Skin
	cameras   []*scene.Camera
	lights    []*scene.Light
	materials []*scene.Material
	images    []*scene.Image
	variants  []*scene.Variant
	twins     []scene.Twin
	shown     map[*scene.Node]bool // in any scene

	geometries   map[string]*scene.Geometry // by geometryKey
	positionUses map[document.Ref]int       // how many different geometries use an accessor as their positions
	sharedFloats map[document.Ref][]float32
	err          error // the first; reading goes on with empty values until it is looked at
}

// Scene makes a scene of a file that has no compressed data left, and warns of all that the scene cannot hold.
func Scene(a *document.File) (*scene.Scene, error) {
	if err := refuseRequiredExtensions(a); err != nil {
		return nil, err
	}
	if len(a.Nodes) == 0 && len(a.Meshes) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "it has no nodes and no meshes")
	}
	r := &reader{
		File: a, nodes: a.Hierarchy(),
		meshes: make([]*scene.Mesh, len(a.Meshes)), skins: make([]*scene.Skin, len(a.Skins)),
		cameras: make([]*scene.Camera, len(a.Cameras)), lights: make([]*scene.Light, len(a.Extensions.Lights.Lights)),
		materials: make([]*scene.Material, len(a.Materials)), images: make([]*scene.Image, len(a.Images)),
		geometries: map[string]*scene.Geometry{}, positionUses: countPositionUses(a), sharedFloats: map[document.Ref][]float32{},
	}
	for _, def := range a.Extensions.Variants.Variants {
		r.variants = append(r.variants, &scene.Variant{Name: def.Name, Extras: extrasOf(def.Extras)})
	}
	s := r.scenes()
	for i, node := range r.nodes {
		if r.shown[node] && r.err == nil {
			r.furnish(node, &a.Nodes[i])
			a.Log.Progress(0.5 + 0.5*float64(i)/float64(len(r.nodes)))
		}
	}
	if len(a.Nodes) == 0 {
		r.showAllMeshes(s)
	}
	for i := range a.Animations {
		s.Clips = append(s.Clips, r.clip(&a.Animations[i]))
	}
	if r.err != nil {
		return nil, r.err
	}
	s.Variants, s.Twins, s.Required = r.variants, r.twins, a.ExtensionsRequired
	s.FileExtras, s.AssetExtras = extrasOf(a.Extras), extrasOf(a.Asset.Extras)
	r.warnOfLosses()
	return s, nil
}

// ok records the first error, and tells whether there has been none.
func (r *reader) ok(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err == nil
}

// values returns an accessor's numbers in a new array, or nil after an error.
func (r *reader) values(accessor document.Ref) []float32 {
	if r.err != nil {
		return nil
	}
	values, err := r.Floats(accessor)
	r.ok(err)
	return values
}

// sharedValues is values for callers that leave the array as it is.
func (r *reader) sharedValues(accessor document.Ref) []float32 {
	if r.sharedFloats[accessor] == nil {
		r.sharedFloats[accessor] = r.values(accessor)
	}
	return r.sharedFloats[accessor]
}

// extrasOf keeps the JSON text, and with it large integers and the order of keys.
func extrasOf(text json.RawMessage) any {
	if len(text) == 0 {
		return nil
	}
	return text
}
