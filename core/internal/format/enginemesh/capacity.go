package enginemesh

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
)

// Capacity says what the layout of that name can hold.
func Capacity(layoutName string) flatten.Capacity {
	capacity := flatten.Capacity{Holds: flatten.Paint, Noun: "A .mesh file", Instead: map[flatten.Features]flatten.Loss{flatten.Normals: {
		Code:     "mesh-drops-normals",
		Sentence: "%v cannot hold the normals of {}. Use %v if your engine reads that one.",
		Noun:     "This .mesh layout",
		Remedy:   diag.Flag("meshLayout", "normals"),
	}}}
	if l := layoutNamed(layoutName); l != nil && l.hasNormals() {
		capacity.Holds |= flatten.Normals
	}
	return capacity
}

// layoutNamed takes an empty name for "basic".
func layoutNamed(name string) *layout {
	if index := slices.IndexFunc(layouts, func(l layout) bool { return l.name == cmp.Or(name, "basic") }); index >= 0 {
		return &layouts[index]
	}
	return nil
}
