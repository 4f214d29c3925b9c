// Package repair makes any scene one that glTF allows, and counts what it had to change.
package repair

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Scans take this many values per call, because V8 optimises a WebAssembly function only between calls.
// It is a multiple of every stream's width.
const blockSize = 12 * 1024

// Scene repairs a scene in place. Written as glTF, it then has no error for the Khronos validator.
func Scene(s *scene.Scene, log *diag.Log) {
	nodes := s.Nodes()
	if slices.ContainsFunc(nodes, isSkinned) {
		adoptJoints(s, nodes, log)
		nodes = s.Nodes()
	}
	meshes := repairMeshes(nodes, log)
	repairSkins(nodes, log)
	repairMaterials(meshes, log)
	for _, mesh := range meshes {
		evenTargets(mesh, log)
	}
	for _, node := range nodes {
		repairTransform(node, log)
		fitNodeWeights(node, log)
		repairCamera(node, log)
		repairLight(node, log)
		for _, stream := range node.InstanceData {
			warnOfNonFinite(replaceNonFinite(stream.Values, 0), node.Name, log)
		}
		repairExtras(&node.Extras, node.Name, log)
	}
	repairClips(s, nodes, log)
	repairExtras(&s.Extras, s.Name, log)
	joinSkeletons(s, nodes, log)
}

// A set remembers what has been repaired.
type set[T comparable] map[T]struct{}

// add tells whether the item is new.
func (s set[T]) add(item T) bool {
	before := len(s)
	s[item] = struct{}{}
	return len(s) > before
}

func (s set[T]) has(item T) bool {
	_, has := s[item]
	return has
}

func setOf[T comparable](items []T) set[T] {
	s := make(set[T], len(items))
	for _, item := range items {
		s.add(item)
	}
	return s
}

// inBlocks sums what a scan counts in each block of values.
//
//go:noinline
func inBlocks[T any](values []T, scan func([]T) int) int {
	count := 0
	for at := 0; at < len(values); at += blockSize {
		count += scan(values[at:min(at+blockSize, len(values))])
	}
	return count
}

// resized cuts a slice to a length, or pads it with a filler.
func resized[T any](items []T, length int, filler T) []T {
	items = items[:min(len(items), length):min(len(items), length)]
	for len(items) < length {
		items = append(items, filler)
	}
	return items
}
