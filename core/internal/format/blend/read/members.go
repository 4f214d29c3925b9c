package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

const (
	disabledInViewports = 1 // of an object or a collection
	excludedFromLayer   = 1 << 4
	hiddenInLayer       = 1 << 7
	hiddenBase          = 1 << 8
)

// A memberList gathers the objects of a scene or a collection, each once. One that is in several collections is shown
// if any of them shows it.
type memberList struct {
	objects []sdna.Struct
	shown   map[sdna.Struct]bool
}

func (l *memberList) add(object sdna.Struct, shown bool) {
	if object.Type() != "Object" {
		return
	}
	if l.shown == nil {
		l.shown = map[sdna.Struct]bool{}
	}
	before, known := l.shown[object]
	if !known {
		l.objects = append(l.objects, object)
	}
	l.shown[object] = before || shown && !object.Flag("restrictflag", disabledInViewports)
}

func (r *reader) sceneMembers(viewLayer sdna.Struct) memberList {
	var members memberList
	switch master := r.stage.Ref("master_collection"); {
	case master.Exists():
		viewLayer = r.activeViewLayer(viewLayer)
		var layer sdna.Struct
		if layers := viewLayer.List("layer_collections"); len(layers) > 0 {
			layer = layers[0]
		}
		members = r.collectionMembers(master, layer)
		for _, base := range viewLayer.List("object_bases") {
			if object := base.Ref("object"); base.Flag("flag", hiddenBase) && members.shown[object] {
				members.shown[object] = false
			}
		}
	case r.stage.Exists():
		// Up to 2.79, a scene shows some of twenty layers.
		for _, base := range r.stage.List("base") {
			members.add(base.Ref("object"), base.Flag("lay", r.stage.Int("lay")))
		}
	default:
		// An asset library may have no scene.
		for _, object := range r.file.All("OB") {
			members.add(object, true)
		}
	}
	return members
}

// activeViewLayer falls back on the one that a window shows, and then on the first.
func (r *reader) activeViewLayer(stated sdna.Struct) sdna.Struct {
	layers, name := r.stage.List("view_layers"), stated.Text("name")
	for _, manager := range r.file.All("WM") {
		for _, window := range manager.List("windows") {
			if name == "" && window.Ref("scene") == r.stage {
				name = window.Text("view_layer_name")
			}
		}
	}
	if len(layers) == 0 {
		return sdna.Struct{}
	}
	return layers[max(0, slices.IndexFunc(layers, func(layer sdna.Struct) bool { return layer.Text("name") == name }))]
}

// collectionMembers lists the objects in and below a collection. `layer` is its entry in a view layer, if it has one.
func (r *reader) collectionMembers(top, layer sdna.Struct) memberList {
	type visit struct {
		collection, layer sdna.Struct
		shown             bool
	}
	var members memberList
	seen := map[visit]bool{}
	for pending := []visit{{top, layer, true}}; len(pending) > 0; {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[v] {
			continue
		}
		seen[v] = true
		if v.collection != top && v.collection.Flag("flag", disabledInViewports) || v.layer.Flag("flag", hiddenInLayer) {
			v.shown = false
		}
		entries, children, layers := v.collection.List("gobject"), v.collection.List("children"), map[sdna.Struct]sdna.Struct{}
		if !r.afford(float64(20*(1+len(entries)+len(children))), top.Name()) {
			break
		}
		// Excluding a collection marks those below it too, and each can be switched on again.
		shown := v.shown && !v.layer.Flag("flag", excludedFromLayer)
		for _, entry := range entries {
			members.add(entry.Ref("ob"), shown)
		}
		for _, below := range v.layer.List("layer_collections") {
			layers[below.Ref("collection")] = below
		}
		for _, entry := range slices.Backward(children) {
			if child := entry.Ref("collection"); child.Exists() {
				pending = append(pending, visit{child, layers[child], v.shown})
			}
		}
	}
	return members
}
