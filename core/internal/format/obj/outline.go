package obj

import (
	"cmp"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// An outline sorts a file's polygons by object, group and material.
type outline struct {
	objects     []string // the first stands for what precedes any "o"
	groups      []groupKey
	parts       []part
	groupIndex  map[groupKey]int
	partNumbers map[partKey]int32

	currentGroup    groupKey
	currentMaterial string
	currentPart     int32 // absent until a polygon needs it, so that empty groups leave no trace
}

type groupKey struct {
	object int
	name   string
}

type partKey struct {
	group    int
	material string
}

// A part is the polygons of one group that have one material.
type part struct {
	partKey
	hasUVs, hasNormals, smooth bool
}

// Faces with neither get no normals, and viewers shade them flat.
func (p *part) needsNormals() bool { return p.hasNormals || p.smooth }

func newOutline() outline {
	return outline{
		objects: []string{""}, groupIndex: map[groupKey]int{}, partNumbers: map[partKey]int32{}, currentPart: absent,
	}
}

func (o *outline) startObject(name string) {
	o.currentGroup, o.currentPart = groupKey{object: len(o.objects)}, absent
	o.objects = append(o.objects, name)
}

func (o *outline) startGroup(name string) { o.currentGroup.name, o.currentPart = name, absent }

func (o *outline) useMaterial(name string) { o.currentMaterial, o.currentPart = name, absent }

func (o *outline) openPart() {
	group, known := o.groupIndex[o.currentGroup]
	if !known {
		group = len(o.groups)
		o.groupIndex[o.currentGroup] = group
		o.groups = append(o.groups, o.currentGroup)
	}
	key := partKey{group, o.currentMaterial}
	if o.currentPart, known = o.partNumbers[key]; !known {
		o.currentPart = int32(len(o.parts))
		o.partNumbers[key] = o.currentPart
		o.parts = append(o.parts, part{partKey: key})
	}
}

// nodes returns the roots, and the node of each group. An object with several groups is their parent.
func (o *outline) nodes(fileName string) (roots, ofGroup []*scene.Node) {
	groupCounts := make([]int, len(o.objects))
	for _, group := range o.groups {
		groupCounts[group.object]++
	}
	parents := make([]*scene.Node, len(o.objects))
	for _, group := range o.groups {
		object := o.objects[group.object]
		node := scene.NewNode(cmp.Or(group.name, object, fileName))
		ofGroup = append(ofGroup, node)
		switch {
		case object == "":
			roots = append(roots, node)
		case groupCounts[group.object] == 1:
			node.Name = object
			roots = append(roots, node)
		default:
			if parents[group.object] == nil {
				parents[group.object] = scene.NewNode(object)
				roots = append(roots, parents[group.object])
			}
			parents[group.object].Children = append(parents[group.object].Children, node)
		}
	}
	return roots, ofGroup
}
