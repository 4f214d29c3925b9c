package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/modifier"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// A faceList is the sound faces of a stored mesh.
type faceList struct {
	corners, ends []int32
	// These say where each corner and face is in the file. They are nil if all are in their places.
	storedCorners, storedFaces []int32
	isOld                      bool
	dropped                    int
}

func (m *storedMesh) faces(points int) faceList {
	if m.counts[onFaces] == 0 {
		return m.oldFaces(points)
	}
	corners := either(m.named(".corner_vert", intLayer, onCorners).column(sdna.Int, 1).Ints(), func() []int32 {
		return m.old("mloop", "v", 1, onCorners).Ints()
	})
	var starts, ends []int32
	if offsets := m.Array("poly_offset_indices").Plain(sdna.Int, 1, m.counts[onFaces]+1).Ints(); offsets != nil {
		starts, ends = offsets[:len(offsets)-1], offsets[1:]
	} else {
		starts, ends = m.old("mpoly", "loopstart", 1, onFaces).Ints(), m.old("mpoly", "totloop", 1, onFaces).Ints()
		starts, ends = starts[:min(len(starts), len(ends))], ends[:min(len(starts), len(ends))]
		for face, start := range starts {
			ends[face] += start
		}
	}
	return soundFaces(corners, starts, ends, points)
}

// oldFaces reads triangles and quads, each of which has room for four corners.
func (m *storedMesh) oldFaces(points int) faceList {
	corners := m.old("mface", "v1", 4, onOldFaces).Ints()
	starts, ends := make([]int32, len(corners)/4), make([]int32, len(corners)/4)
	for face := range int32(len(starts)) {
		if starts[face], ends[face] = 4*face, 4*face+4; corners[4*face+3] == 0 {
			ends[face]--
		}
	}
	faces := soundFaces(corners, starts, ends, points)
	faces.isOld = true
	return faces
}

func soundFaces(corners, starts, ends []int32, points int) faceList {
	isUnknown := func(point int32) bool { return uint32(point) >= uint32(points) }
	inOrder, next := !slices.ContainsFunc(corners, isUnknown), int32(0)
	for face, start := range starts {
		inOrder, next = inOrder && start == next && ends[face] > start+2 && int(ends[face]) <= len(corners), ends[face]
	}
	if inOrder && int(next) == len(corners) {
		return faceList{corners: corners, ends: ends}
	}
	faces, room := faceList{storedCorners: []int32{}, storedFaces: []int32{}}, len(corners)
	for face, start := range starts {
		size := int(ends[face]) - int(start)
		if start < 0 || size < 3 || size > room || int(ends[face]) > len(corners) {
			faces.dropped++
			continue
		}
		if room -= size; slices.ContainsFunc(corners[start:ends[face]], isUnknown) {
			faces.dropped++
			continue
		}
		for corner := start; corner < ends[face]; corner++ {
			faces.storedCorners = append(faces.storedCorners, corner)
		}
		faces.storedFaces, faces.ends = append(faces.storedFaces, int32(face)), append(faces.ends, int32(len(faces.storedCorners)))
	}
	faces.corners = picked(corners, 1, faces.storedCorners)
	return faces
}

// faceSettings returns the material slot of each face, and whether it is flat.
func (m *storedMesh) faceSettings(faces *faceList) (materials []int32, flat []bool) {
	const smooth = 1
	array, d := "mpoly", onFaces
	if faces.isOld {
		array, d = "mface", onOldFaces
	}
	materials = either(m.named("material_index", intLayer, d).ints(sdna.Int, 1), func() []int32 { return m.old(array, "mat_nr", 1, d).Ints() })
	flat = either(m.named("sharp_face", boolLayer, d).flags(), func() []bool {
		flags := m.old(array, "flag", 1, d).Flags(smooth)
		for face, isSmooth := range flags {
			flags[face] = !isSmooth
		}
		return flags
	})
	return picked(materials, 1, faces.storedFaces), picked(flat, 1, faces.storedFaces)
}

// edgeSettings returns what is set on the edge of each corner, or nil if nothing is.
func (m *storedMesh) edgeSettings(faces *faceList) []modifier.Edge {
	const sharpFlag = 1 << 9
	sharp := either(m.named("sharp_edge", boolLayer, onEdges).flags(), func() []bool { return m.old("medge", "flag", 1, onEdges).Flags(sharpFlag) })
	creases, bevels := m.edgeShares("crease_edge", creaseLayer, "crease"), m.edgeShares("bevel_weight_edge", bevelWeightLayer, "bweight")
	if !slices.Contains(sharp, true) && creases == nil && bevels == nil {
		return nil
	}
	edges := make([]modifier.Edge, len(faces.corners))
	for corner, edge := range m.cornerEdges(faces) {
		if edge < 0 || int(edge) >= m.counts[onEdges] {
			continue
		}
		if edges[corner].Sharp = sharp != nil && sharp[edge]; creases != nil {
			edges[corner].Crease = creases[edge]
		}
		if bevels != nil {
			edges[corner].Bevel = bevels[edge]
		}
	}
	return edges
}

// edgeShares reads a number from 0 to 1, which has been a byte of MEdge, a layer of its own type and a named attribute.
func (m *storedMesh) edgeShares(name string, kind int, field string) []float32 {
	shares := either(m.named(name, floatLayer, onEdges).floats(sdna.Float, 1), func() []float32 { return m.named("", kind, onEdges).floats(sdna.Float, 1) })
	if shares == nil {
		shares = m.old("medge", field, 1, onEdges).Floats()
		for i := range shares {
			shares[i] /= 255
		}
	}
	if !slices.ContainsFunc(shares, func(share float32) bool { return share > 0 }) {
		return nil
	}
	return shares
}

func (m *storedMesh) cornerEdges(faces *faceList) []int32 {
	if !faces.isOld {
		return picked(either(m.named(".corner_edge", intLayer, onCorners).ints(sdna.Int, 1), func() []int32 {
			return m.old("mloop", "e", 1, onCorners).Ints()
		}), 1, faces.storedCorners)
	}
	key := func(a, b int32) uint64 { return uint64(min(a, b))<<32 | uint64(uint32(max(a, b))) }
	ends, edgeAt := m.old("medge", "v1", 2, onEdges).Ints(), map[uint64]int32{}
	for i := 0; i < len(ends); i += 2 {
		edgeAt[key(ends[i], ends[i+1])] = int32(i/2 + 1)
	}
	edges, start := make([]int32, len(faces.corners)), int32(0)
	for _, end := range faces.ends {
		for corner := start; corner < end; corner++ {
			edges[corner] = edgeAt[key(faces.corners[corner], faces.corners[start+(corner+1-start)%(end-start)])] - 1
		}
		start = end
	}
	return edges
}
