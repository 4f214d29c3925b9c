package collada

import (
	"fmt"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "a.dae", Reader: func(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	return Read(files, path, Options{}, log)
}}

const identity = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"

// document has some libraries, and a scene of some nodes.
func document(libraries, nodes string) string {
	return "<COLLADA>\n" + libraries + `<library_visual_scenes><visual_scene id="scene">` + nodes +
		"</visual_scene></library_visual_scenes>\n" + `<scene><instance_visual_scene url="#scene"/></scene></COLLADA>`
}

func writtenBy(tool string) string {
	return "<asset><contributor><authoring_tool>" + tool + "</authoring_tool></contributor></asset>"
}

func floats(id string, stride int, values string) string {
	return fmt.Sprintf(`<source id="%s"><float_array count="%d">%s</float_array><technique_common><accessor stride="%d"/></technique_common></source>`+"\n",
		id, len(strings.Fields(values)), values, stride)
}

func names(id, values string) string {
	return `<source id="` + id + `"><Name_array>` + values + `</Name_array></source>`
}

func in(semantic, source string, offset int) string {
	return fmt.Sprintf(`<input semantic="%s" source="#%s" offset="%d"/>`, semantic, source, offset)
}

// geometry calls its positions "p" and its vertices "v", whatever its own id, as careless exporters do.
func geometry(id, positions, rest string) string {
	return `<library_geometries><geometry id="` + id + `"><mesh>` + floats("p", 3, positions) +
		`<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>` + rest + `</mesh></geometry></library_geometries>`
}

const byVertex = `<input semantic="VERTEX" source="#v" offset="0"/>`

// triangle spans 1 by 2 by 3.
var triangle = geometry("g", "1 0 0 0 2 0 0 0 3", `<triangles count="1" material="symbol">`+byVertex+`<p>0 1 2</p></triangles>`)

const shown = `<instance_geometry url="#g"/>`

func nodeOf(id string, inner ...string) string {
	return `<node id="` + id + `">` + strings.Join(inner, "") + `</node>`
}

// animation drives a target with keys at 0 and 1 s.
func animation(attributes, target string, stride int, values, kind string, tangents ...string) string {
	text := `<animation ` + attributes + `>` + floats("t", 1, "0 1") + floats("o", stride, values) + names("k", kind+" "+kind)
	inputs := in("INPUT", "t", 0) + in("OUTPUT", "o", 0) + in("INTERPOLATION", "k", 0)
	if tangents != nil {
		text += floats("in", 2, tangents[0]) + floats("out", 2, tangents[1])
		inputs += in("IN_TANGENT", "in", 0) + in("OUT_TANGENT", "out", 0)
	}
	return `<library_animations>` + text + `<sampler id="s">` + inputs + `</sampler><channel source="#s" target="` + target + `"/></animation></library_animations>`
}
