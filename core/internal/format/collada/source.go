package collada

import (
	"cmp"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const codeShortList diag.Code = "collada-short-list"

// An arena lends slices until it is reset, so that thousands of small meshes reuse the same memory.
type arena[T any] struct {
	block []T
	used  int
}

// take returns an empty slice with room for so many values.
func (a *arena[T]) take(room int) []T {
	const leastBlock = 1 << 14
	if room > len(a.block)-a.used {
		a.block, a.used = make([]T, max(room, leastBlock)), 0
	}
	a.used += room
	return a.block[a.used-room : a.used-room : a.used]
}

// roomFor believes a declared count as far as the text could hold it.
func roomFor(e element, declared int) int {
	if most := len(e.Content())/2 + 1; declared <= 0 || declared > most {
		return most
	}
	return declared
}

func appendNumbers[T float32 | float64](r *reader, values []T, e element) []T {
	if !r.afford(len(e.Content()) / 4) {
		return values
	}
	values, end := textscan.AppendFloats(values, e.Content())
	r.checkRead(e, end)
	return values
}

func (r *reader) numbers(e element) []float64 {
	return appendNumbers(r, make([]float64, 0, min(roomFor(e, 0), 16)), e)
}

// indices reads a list of whole numbers into the arena.
func (r *reader) indices(e element, expected int) []int32 {
	if !r.afford(len(e.Content()) / 4) {
		return nil
	}
	values, end := textscan.AppendInts(r.wholes.take(roomFor(e, expected)), e.Content())
	r.checkRead(e, end)
	return values
}

func (r *reader) checkRead(e element, end int) {
	if rest := e.Content()[end:]; len(rest) > 0 {
		word, _, _ := strings.Cut(xmltree.Excerpt(rest), " ")
		r.fail(e.Malformed("<%s> has %q where a number should be; only white space may separate numbers", e.Name(), word))
	}
}

// A source is an array, and the accessor that says how its values make items.
type source struct {
	element
	array, accessor element
}

// sourceOf returns the source of an input that lies in or below `scope`.
func (r *reader) sourceOf(in, scope element) source {
	s := source{element: r.near(scope, in.Attr("source"), "source")}
	if in.Exists() && !s.Exists() {
		r.warnOfLink(in.Attr("source"))
	}
	if !r.afford(s.Size() / 8) {
		return source{}
	}
	s.accessor = s.Child("technique_common", "accessor")
	for s.array = s.First(); s.array.Exists() && !strings.HasSuffix(s.array.Name(), "_array"); {
		s.array = s.array.Next()
	}
	if s.accessor.Exists() && !s.array.Exists() {
		s.array = r.follow(s.accessor, "source", "float_array", "int_array", "Name_array", "IDREF_array")
	}
	return s
}

// stride counts the values from one item to the next.
func (s source) stride(usual int) int {
	if stride := s.accessor.IntAttr("stride", 0); stride > 0 {
		return stride
	}
	// The default is 1, which exporters also leave for items of several values.
	if params := s.accessor.Size() - 1; params > 1 {
		return params
	}
	return usual
}

// limit cuts a number of items to the accessor's count.
func (s source) limit(items int) int {
	return min(items, cmp.Or(max(s.accessor.IntAttr("count", 0), 0), items))
}

// places lists where in an item its values are. A parameter without a name is one to step over.
func (s source) places(stride, width int) (places []int) {
	place := 0
	for param := s.accessor.First(); param.Exists() && place < stride && len(places) < width; param = param.Next() {
		if param.Attr("name") != "" {
			places = append(places, place)
		}
		place++
	}
	// With one name or none, the parameter stands for the whole item.
	if len(places) <= 1 {
		places = places[:0]
		for place := range min(stride, width) {
			places = append(places, place)
		}
	}
	return places
}

// valuesOf appends a source's numbers to an empty slice, and returns those from its offset on.
func valuesOf[T float32 | float64](r *reader, s source, room []T) []T {
	values := appendNumbers(r, room, s.array)
	if len(values) < s.array.IntAttr("count", 0) {
		r.warnOfShortList(s.element)
	}
	return values[min(max(s.accessor.IntAttr("offset", 0), 0), len(values)):]
}

func (r *reader) warnOfShortList(owner element) {
	r.log.WarnAbout(codeShortList, 1, nameOf(owner), "Lists in {} have fewer numbers than they declare, so some of it may be missing. Export the model again.")
}

func (s source) room() int { return roomFor(s.array, s.array.IntAttr("count", 0)) }

// itemsOf returns a source as items of a width, with a filler for what they lack.
func itemsOf[T float32 | float64](r *reader, s source, room []T, width int, filler T) []T {
	values, stride := valuesOf(r, s, room), s.stride(width)
	places := s.places(stride, width)
	if stride == width && len(places) == width {
		return values[:len(values)/width*width]
	}
	count := (len(values) + stride - 1 - places[len(places)-1]) / stride
	items := make([]T, count*width)
	for item := range count {
		for i := range width {
			if items[item*width+i] = filler; i < len(places) {
				items[item*width+i] = values[item*stride+places[i]]
			}
		}
	}
	return items
}

// vectors is itemsOf in the arena.
func (r *reader) vectors(s source, width int, filler float32) []float32 {
	return itemsOf(r, s, r.floats.take(s.room()), width, filler)
}

func (r *reader) words(s source) []string {
	if !r.afford(len(s.array.Content()) / 2) {
		return nil
	}
	words := strings.Fields(s.array.Text())
	return words[:s.limit(len(words))]
}
