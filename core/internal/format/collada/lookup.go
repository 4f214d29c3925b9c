package collada

import (
	"cmp"
	"path"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	codeBrokenLink diag.Code = "collada-broken-link"
	codeExternal   diag.Code = "collada-external"
)

// Ids should be unique, but exporters give a node, its mesh and its material the same, so each kind has its own index.
type indexKind struct{ name, attribute string }

// all lists the elements of a name whose attribute has a value.
func (r *reader) all(name, attribute, value string) []element {
	kind := indexKind{name, attribute}
	if r.indexes[kind] == nil {
		elements := r.root.Descendants(name)
		index := make(map[string][]element, len(elements))
		for i, e := range elements {
			if key := e.Attr(attribute); index[key] == nil {
				index[key] = elements[i : i+1 : i+1]
			} else {
				index[key] = append(index[key], e)
			}
		}
		delete(index, "")
		r.indexes[kind] = index
	}
	return r.indexes[kind][value]
}

// byID finds an element of one of some names. The id may be written as a URI.
func (r *reader) byID(id string, names ...string) element {
	id = strings.TrimPrefix(id, "#")
	for _, name := range names {
		if found := r.all(name, "id", id); found != nil {
			return found[0]
		}
		if found := r.all(name, "id", unescape(id)); found != nil {
			return found[0]
		}
	}
	return element{}
}

// near is byID for what usually lies in the same parent, since ids there are often repeated from mesh to mesh.
func (r *reader) near(parent element, id, name string) element {
	const farEnough = 64
	child := parent.First()
	for i := 0; i < farEnough && child.Exists(); i++ {
		if child.Name() == name && child.Attr("id") == strings.TrimPrefix(id, "#") {
			return child
		}
		child = child.Next()
	}
	return r.byID(id, name)
}

// follow returns what an attribute's URI refers to, and warns if that is not in the file.
func (r *reader) follow(from element, attribute string, names ...string) element {
	uri := from.Attr(attribute)
	if found := r.byID(uri, names...); found.Exists() || !from.Exists() {
		return found
	}
	file, id, _ := strings.Cut(uri, "#")
	isExternal := file != "" && (id != "" || strings.HasSuffix(strings.ToLower(file), ".dae"))
	if isExternal && path.Base(unescape(file)) != path.Base(cmp.Or(r.entry, r.path)) {
		r.log.Miss(pathsOf(file)[0])
		r.log.WarnAbout(codeExternal, 1, pathsOf(file)[0], "References to other files are not followed, so what comes from {} was left out. Convert those files too, or export everything in one.")
		return element{}
	}
	found := r.byID(id, names...)
	if !found.Exists() {
		r.warnOfLink(uri)
	}
	return found
}

func (r *reader) warnOfLink(uri string) {
	r.log.WarnAbout(codeBrokenLink, 1, strings.Clone(uri), "The file refers to {}, which it does not hold, so that was left out. Export the model again.")
}

func nameOf(e element) string {
	return strings.Clone(cmp.Or(e.Attr("name"), e.Attr("id"), e.Attr("sid")))
}

// isTrue reads a switch as exporters write one.
func isTrue(e element) bool { return strings.EqualFold(e.Text(), "true") || e.Float(0) != 0 }

// extra returns the first element of a name in the techniques of an element's extras, whatever their profile.
func extra(e element, name string) element {
	for holder := range e.Children("extra") {
		for technique := range holder.Children("technique") {
			if found := technique.Child(name); found.Exists() {
				return found
			}
		}
	}
	return element{}
}

// inputOf returns an element's input of a semantic.
func inputOf(e element, semantic string) element {
	for in := range e.Children("input") {
		if in.Attr("semantic") == semantic {
			return in
		}
	}
	return element{}
}
