package read

import (
	"slices"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The names of the alternate scenes, but for those of levels of detail.
const (
	hiddenScene   = "Hidden"
	unplacedScene = "Unplaced"
)

// markHidden finds the nodes that the authoring program does not show.
func (r *reader) markHidden() {
	shownAtTimes := map[*object.Object]bool{}
	r.eachTrack("Visibility", func(track *object.Track) {
		shownAtTimes[track.Object] = shownAtTimes[track.Object] || track.Curves[0].Varies()
	})
	for _, n := range r.nodes {
		invisible := n.model.Number("Visibility", 1) <= 0 || n.model.Number("Show", 1) == 0
		switch layer := n.model.Owner("CollectionExclusive"); {
		case invisible && !shownAtTimes[n.model]:
			n.hiddenIn = hiddenScene
		case n.model.IsNamesake:
			n.hiddenIn = unplacedScene
		case layer != nil && layer.Number("Show", 1) == 0:
			r.log.WarnAbout("layer-shown", 1, n.model.Name,
				"The display layer of {} is switched off, but layers belong to the editor, so it shows. To leave an object out, hide the object itself.")
		}
		attribute := n.model.Part("NodeAttribute")
		hasLevels := attribute != nil && attribute.Kind == "LodGroup"
		for i, child := range n.children {
			// In Blender, hiding an object leaves its children visible.
			if n.hiddenIn != hiddenScene || !r.isFromBlender() && child.model.Number("Visibility Inheritance", 1) != 0 {
				child.hiddenIn = n.hiddenIn
			}
			if hasLevels && i > 0 && child.hiddenIn == "" {
				child.hiddenIn = "LOD" + strconv.Itoa(i)
			}
		}
	}
}

// setAsideHidden moves hidden meshes and lights to scenes of their own. Their nodes stay, as others may need them.
func (r *reader) setAsideHidden() {
	var worlds map[*scene.Node]vmath.Mat4
	places := map[string]int{}
	for _, n := range r.nodes {
		if n.hiddenIn == "" || n.holder == nil && n.lamp == nil {
			continue
		}
		if worlds == nil {
			worlds = r.scene.Worlds()
		}
		if _, known := places[n.hiddenIn]; !known {
			places[n.hiddenIn] = len(r.scene.Alternates)
			r.scene.Alternates = append(r.scene.Alternates, scene.Alternate{Name: n.hiddenIn})
		}
		alternate := &r.scene.Alternates[places[n.hiddenIn]]
		for _, shown := range slices.Compact([]*scene.Node{n.holder, n.lamp}) {
			if shown != nil {
				alternate.Roots = append(alternate.Roots, r.detach(shown, worlds))
			}
		}
		r.warnOfHidden(n)
	}
}

func (r *reader) warnOfHidden(n *node) {
	switch n.hiddenIn {
	case hiddenScene:
		r.log.WarnAbout("hidden-node", 1, n.model.Name,
			`The file hides {}, now in the extra scene "Hidden" without skin or animation. To keep an object in the model, show it before you export.`)
	case unplacedScene:
		r.log.WarnAbout("name-repeated", 1, n.model.Name,
			`This version of FBX connects objects by name, so it cannot say where a second {} belongs. That one is in the extra scene "Unplaced". Rename it, or export a newer version.`)
	default:
		r.log.WarnAbout("level-of-detail", 1, n.model.Name,
			`The lower levels of detail {} are in extra scenes ("LOD1" and so on), without skin or animation.`)
	}
}

// detach takes the mesh and light off a node, and returns a root that shows them in the same place.
func (r *reader) detach(shown *scene.Node, worlds map[*scene.Node]vmath.Mat4) *scene.Node {
	root := scene.NewNode(shown.Name)
	root.Mesh, root.Light = shown.Mesh, shown.Light
	if shown.Skin == nil {
		root.Translation, root.Rotation, root.Scale = worlds[shown].Decompose()
	} else {
		// A skin would draw its skeleton into both scenes, which some viewers cannot share.
		root.Mesh = &scene.Mesh{Name: shown.Mesh.Name}
		for _, p := range shown.Mesh.Primitives {
			if r.afford(p.VertexCount() + len(shown.Skin.Joints)) {
				root.Mesh.Primitives = append(root.Mesh.Primitives, &scene.Primitive{Geometry: mesh.Placed(p.Geometry, shown, worlds), Material: p.Material})
			}
		}
	}
	shown.Mesh, shown.Skin, shown.Light = nil, nil, nil
	return root
}
