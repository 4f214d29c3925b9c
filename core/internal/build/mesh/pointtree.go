package mesh

import (
	"cmp"
	"slices"
)

type point2 struct{ x, y float64 }

// side is positive when p lies to the left of the line from a to b.
func side(a, b, p point2) float64 { return (b.x-a.x)*(p.y-a.y) - (b.y-a.y)*(p.x-a.x) }

// A triangle2 runs counter-clockwise.
type triangle2 [3]point2

// touches tells whether the triangle and the box from low to high have any point in common.
func (t *triangle2) touches(low, high point2) bool {
	if max(t[0].x, t[1].x, t[2].x) < low.x || min(t[0].x, t[1].x, t[2].x) > high.x ||
		max(t[0].y, t[1].y, t[2].y) < low.y || min(t[0].y, t[1].y, t[2].y) > high.y {
		return false
	}
	for i, from := range t {
		to, innermost := t[(i+1)%3], low
		if to.y < from.y {
			innermost.x = high.x
		}
		if to.x > from.x {
			innermost.y = high.y
		}
		if !(side(from, to, innermost) >= 0) {
			return false
		}
	}
	return true
}

const leafSize = 8

// A pointTree is a k-d tree that finds the points in a triangle, so that triangulating a polygon does not
// take time quadratic in its corners. The middle item of a range is the node that stands for the range.
type pointTree struct{ items []treeItem }

type treeItem struct {
	at, low, high point2
	id            int32
}

func (t *pointTree) reset() { t.items = t.items[:0] }

func (t *pointTree) add(at point2, id int32) { t.items = append(t.items, treeItem{at: at, id: id}) }

func (t *pointTree) build() { arrange(t.items) }

func arrange(items []treeItem) {
	if len(items) <= leafSize {
		return
	}
	low, high := items[0].at, items[0].at
	for i := range items {
		at := items[i].at
		low, high = point2{min(low.x, at.x), min(low.y, at.y)}, point2{max(high.x, at.x), max(high.y, at.y)}
	}
	if high.x-low.x > high.y-low.y {
		slices.SortFunc(items, func(a, b treeItem) int { return cmp.Compare(a.at.x, b.at.x) })
	} else {
		slices.SortFunc(items, func(a, b treeItem) int { return cmp.Compare(a.at.y, b.at.y) })
	}
	middle := len(items) / 2
	items[middle].low, items[middle].high = low, high
	arrange(items[:middle])
	arrange(items[middle+1:])
}

// anyIn tells whether a point that counts lies in the triangle or on its edge.
func (t *pointTree) anyIn(triangle *triangle2, counts func(id int32) bool) bool {
	return search(t.items, triangle, counts)
}

func search(items []treeItem, triangle *triangle2, counts func(id int32) bool) bool {
	if len(items) <= leafSize {
		for i := range items {
			if counts(items[i].id) && triangle.touches(items[i].at, items[i].at) {
				return true
			}
		}
		return false
	}
	middle := len(items) / 2
	return triangle.touches(items[middle].low, items[middle].high) &&
		(search(items[middle:middle+1], triangle, counts) ||
			search(items[:middle], triangle, counts) || search(items[middle+1:], triangle, counts))
}
