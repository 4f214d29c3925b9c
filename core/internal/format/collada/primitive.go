package collada

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
)

// A primitiveReader adds the faces or lines of one element to its batch.
type primitiveReader struct {
	*reader
	*batch
	owner   element // the geometry
	stride  int     // indices per corner
	offsets []int   // of the vertex, then of each of the batch's columns
	group   int32
}

var primitiveNames = []string{"triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"}

func (p *primitiveReader) add(e element) {
	switch e.Name() {
	case "triangles":
		p.addList(e, 3)
	case "lines":
		p.addList(e, 2)
	case "polylist":
		p.addPolylist(e)
	default:
		for child := range e.Children("") {
			if child.Name() == "p" {
				p.addRun(e.Name(), p.rows(child, 0))
			} else if child.Name() == "ph" {
				p.addHoled(child)
			}
		}
	}
}

// rows reads the indices of some corners, and leaves out a last one that is not whole.
func (p *primitiveReader) rows(e element, corners int) []int32 {
	rows := p.indices(e, min(corners, len(e.Content()))*p.stride)
	if len(rows)%p.stride != 0 {
		p.warnOfShortList(p.owner)
	}
	return rows[:len(rows)/p.stride*p.stride]
}

func (p *primitiveReader) addList(e element, size int) {
	declared, found := e.IntAttr("count", 0), 0
	for list := range e.Children("p") {
		rows := p.rows(list, declared*size)
		count := len(rows) / p.stride / size
		p.addCorners(rows[:count*size*p.stride])
		p.addPolygons(count, size)
		found += count
	}
	// Some exporters count corners instead.
	if found < declared && found*size != declared {
		p.warnOfShortList(p.owner)
	}
}

func (p *primitiveReader) addPolylist(e element) {
	sizes, corners := p.indices(e.Child("vcount"), e.IntAttr("count", 0)), 0
	for _, size := range sizes {
		corners += max(int(size), 0)
	}
	rows := p.rows(e.Child("p"), corners)
	if len(rows)/p.stride < corners || corners == 0 && len(rows) > 0 {
		p.warnOfShortList(p.owner)
	}
	used, available := 0, len(rows)/p.stride
	for len(sizes) > 0 && used+int(sizes[0]) <= available {
		size, count := int(sizes[0]), 1
		for count < len(sizes) && sizes[count] == sizes[0] && used+(count+1)*size <= available {
			count++
		}
		if sizes = sizes[count:]; size > 0 {
			p.addPolygons(count, size)
			used += count * size
		}
	}
	p.addCorners(rows[:used*p.stride])
}

// addRun adds one polygon, strip or fan.
func (p *primitiveReader) addRun(kind string, rows []int32) {
	count := len(rows) / p.stride
	if kind == "polygons" {
		p.addCorners(rows)
		p.addPolygons(min(count, 1), count)
		return
	}
	run := make([]uint32, count)
	for i := range run {
		run[i] = uint32(i)
	}
	size := 3
	switch kind {
	case "tristrips":
		run = p.withoutJoins(mesh.Unstrip(run), rows)
	case "trifans":
		run = mesh.Unfan(run)
	default:
		run, size = mesh.UnstripLines(run, false), 2
	}
	p.addChosen(rows, run)
	p.addPolygons(len(run)/size, size)
}

// withoutJoins drops the triangles that repeat a vertex to get from one strip to the next.
func (p *primitiveReader) withoutJoins(triangles []uint32, rows []int32) []uint32 {
	point := func(corner uint32) int32 { return rows[int(corner)*p.stride+p.offsets[0]] }
	kept := triangles[:0]
	for t := range slices.Chunk(triangles, 3) {
		if a, b, c := point(t[0]), point(t[1]), point(t[2]); a != b && b != c && c != a {
			kept = append(kept, t...)
		}
	}
	return kept
}

func (p *primitiveReader) addHoled(e element) {
	rows := p.rows(e.Child("p"), 0)
	ends := []int{len(rows) / p.stride}
	for hole := range e.Children("h") {
		rows = append(rows, p.rows(hole, 0)...)
		ends = append(ends, len(rows)/p.stride)
	}
	points := make([]int32, len(rows)/p.stride)
	pick(points, rows, p.offsets[0], p.stride)
	// Each hole takes a look at every corner, which costs no memory and little time.
	if p.afford(len(ends) * len(points) / 64) {
		outline := mesh.JoinHoles(p.Positions, points, ends)
		p.addChosen(rows, outline)
		p.addPolygons(min(len(outline), 1), len(outline))
	}
}

func (p *primitiveReader) addChosen(rows []int32, corners []uint32) {
	chosen := p.wholes.take(len(corners) * p.stride)
	for _, corner := range corners {
		chosen = append(chosen, rows[int(corner)*p.stride:][:p.stride]...)
	}
	p.addCorners(chosen)
}

func (p *primitiveReader) addCorners(rows []int32) {
	count := len(rows) / p.stride
	if !p.afford(count * len(p.offsets)) {
		return
	}
	extend := func(column []int32, offset int) []int32 {
		if column == nil {
			column = p.wholes.take(count)
		}
		column = plain.Room(column, count)[:len(column)+count]
		pick(column[len(column)-count:], rows, offset, p.stride)
		return column
	}
	p.Corners = extend(p.Corners, p.offsets[0])
	for i := range p.Attributes {
		if a := &p.Attributes[i]; a.Domain == mesh.PerCorner {
			a.Index = extend(a.Index, p.offsets[1+i])
		}
	}
}

// pick fills a column from rows. V8 optimises a WebAssembly function only between calls, so it goes block by block.
func pick(column, rows []int32, offset, stride int) {
	const block = 4096
	for at := 0; at < len(column); at += block {
		pickBlock(column[at:min(at+block, len(column))], rows[at*stride+offset:], stride)
	}
}

//go:noinline
func pickBlock(column, rows []int32, stride int) {
	for i := range column {
		column[i] = rows[i*stride]
	}
}

// addPolygons says that the next corners make so many polygons of one size. Ends and Groups stay nil for as long as
// all are triangles of the first group.
func (p *primitiveReader) addPolygons(count, size int) {
	if count == 0 {
		return
	}
	if size != 3 && p.Ends == nil {
		p.Ends = make([]int32, p.polygons, p.polygons+count)
		for i := range p.Ends {
			p.Ends[i] = int32(3*i + 3)
		}
	}
	if p.Ends != nil {
		p.Ends = plain.Room(p.Ends, count)
		for i := range count {
			p.Ends = append(p.Ends, int32(p.corners+(i+1)*size))
		}
	}
	if p.group != 0 {
		p.Groups = plain.Room(p.Groups, p.polygons+count-len(p.Groups))
		p.Groups = plain.Pad(plain.Pad(p.Groups, p.polygons, 0), p.polygons+count, p.group)
	}
	p.polygons, p.corners = p.polygons+count, p.corners+count*size
}
