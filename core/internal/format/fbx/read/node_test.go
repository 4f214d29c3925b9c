package read

import (
	"math"
	"testing"

	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestUserPropertiesBecomeExtras(t *testing.T) {
	f := testkit.NewFBX()
	custom := func(name, kind string, values ...any) *testkit.Record {
		return rec("P", append([]any{name, kind, "", "A+U"}, values...)...)
	}
	f.Model("Door", custom("locked", "Bool", 1), custom("weight", "Number", 2.5, 0, 10), custom("key", "KString", `say "hi"`),
		custom("tint", "Color", 1, 0.5, 0), prop("Lcl Translation", 1, 2, 3))
	s, _ := read(t, f)
	equal(t, "extras", s.Roots[0].Extras, map[string]any{"locked": true, "weight": 2.5, "key": `say "hi"`, "tint": []float64{1, 0.5, 0}})
}

func TestDefaultsComeFromTheDefinitions(t *testing.T) {
	f := testkit.NewFBX()
	f.Add(rec("Definitions", rec("ObjectType", "Model", rec("PropertyTemplate", "FbxNode", rec("Properties70", prop("Lcl Translation", 1, 2, 3))))))
	f.Model("Default")
	f.Model("Own", prop("Lcl Translation", 4, 5, 6))
	s, _ := read(t, f)
	near(t, "places", []vec{s.Roots[0].Translation, s.Roots[1].Translation}, 1, 2, 3, 4, 5, 6)
}

func shownIn(roots []*scene.Node) (names []string) {
	for _, node := range scene.Descendants(roots) {
		if node.Mesh != nil || node.Light != nil {
			names = append(names, node.Name)
		}
	}
	return names
}

func TestHiddenNodesAndLowerLevelsLeaveTheDefaultScene(t *testing.T) {
	f := testkit.NewFBX()
	triangle := f.Triangle()
	hidden := f.Model("Hidden", prop("Visibility", 0), prop("Lcl Translation", 5, 0, 0))
	triangle.In(f.Model("Inherits").In(hidden)).In(f.Model("Independent", prop("Visibility Inheritance", 0)).In(hidden))
	f.Object("NodeAttribute", "", "Light").In(f.Model("Lamp", prop("Show", 0)))
	_, layer := f.Take("Blink", 0, 1)
	triangle.In(f.Model("Blinks", prop("Visibility", 0)).Animate(layer, "Visibility", f.Curve(object.KeyConstant, 0, 0, 1, 1)))
	group := f.Model("Group")
	f.Object("NodeAttribute", "", "LodGroup").In(group)
	triangle.In(f.Model("Near").In(group))
	skin := f.Object("Deformer", "", "Skin").In(f.Triangle().In(f.Model("Far").In(f.Model("Level").In(group))))
	bound := moved(vec{-2, 0, 0})
	addCluster(f, hidden, []int32{0, 1, 2}, []float64{1, 1, 1}, rec("Transform", bound[:])).In(skin)
	s, log := read(t, f)

	equal(t, "shown", shownIn(s.Roots), []string{"Independent", "Blinks", "Near"})
	equal(t, "scenes", []any{s.Alternates[0].Name, shownIn(s.Alternates[0].Roots), s.Alternates[1].Name, shownIn(s.Alternates[1].Roots)},
		[]any{"Hidden", []string{"Inherits", "Lamp"}, "LOD1", []string{"Far"}})
	near(t, "hidden place", testkit.Rest(s).PointsOf(s.Alternates[0].Roots[0]), triangleUnder(moved(vec{5, 0, 0})))
	near(t, "skinned place", testkit.Rest(s).PointsOf(s.Alternates[1].Roots[0]), triangleUnder(moved(vec{3, 0, 0})))
	warned(t, log, "hidden-node", "Inherits")
	warned(t, log, "level-of-detail", "Far")
}

// facing returns where a lens looks, and then its up.
func facing(s *scene.Scene, node *scene.Node) []vec {
	world := s.Worlds()[node]
	return []vec{world.Direction(vec{0, 0, -1}).Normalize(), world.Direction(vec{0, 1, 0}).Normalize()}
}

func TestCameras(t *testing.T) {
	film := []*testkit.Record{prop("FilmWidth", 2), prop("FilmHeight", 1), prop("AspectWidth", 100), prop("AspectHeight", 100)}
	for name, c := range map[string]struct {
		properties []*testkit.Record
		// Half the height seen at a distance of 1, or by an orthographic camera, and the aspect.
		height, aspect float64
	}{
		"vertical":     {[]*testkit.Record{prop("ApertureMode", 2), prop("FieldOfView", 90)}, 1, 2},
		"horizontal":   {[]*testkit.Record{prop("ApertureMode", 1), prop("FieldOfView", 90)}, 0.5, 2},
		"both":         {[]*testkit.Record{prop("ApertureMode", 0), prop("FieldOfViewY", 90)}, 1, 2},
		"focal length": {[]*testkit.Record{prop("ApertureMode", 3), prop("FocalLength", 50.8)}, 0.25, 2},
		"fitted":       {[]*testkit.Record{prop("ApertureMode", 3), prop("FocalLength", 50.8), prop("GateFit", 2)}, 0.5, 1},
		"orthographic": {[]*testkit.Record{prop("CameraProjectionType", 1), prop("OrthoZoom", 2)}, 30, 2},
	} {
		f := testkit.NewFBX()
		f.Object("NodeAttribute", "", "Camera", film...).With(c.properties...).In(f.Model("Camera"))
		s, _ := read(t, f)
		if camera := s.Roots[0].Camera; camera.Orthographic {
			near(t, name, []float64{camera.YMag, camera.XMag / camera.YMag}, c.height, c.aspect)
		} else {
			near(t, name, []float64{math.Tan(camera.YFov / 2), camera.Aspect}, c.height, c.aspect)
		}
		near(t, name+" faces", facing(s, s.Roots[0]), 1, 0, 0, 0, 1, 0)
	}
}

func TestLensesTurnWithoutTheirChildrenAndFaceTheirTargets(t *testing.T) {
	f := testkit.NewFBX()
	camera := f.Model("Camera", prop("Lcl Translation", 0, 0, 4), prop("Lcl Rotation", 10, 20, 30))
	f.Object("NodeAttribute", "", "Camera").In(camera)
	f.Model("Target", prop("Lcl Translation", -4, 0, 4)).On(camera, "LookAtProperty")
	lamp := f.Model("Lamp")
	f.Triangle().In(f.Model("Shade").In(lamp))
	f.Object("NodeAttribute", "", "Light", prop("LightType", 1), prop("Intensity", 250)).In(lamp)
	f.Object("NodeAttribute", "", "Light", prop("LightType", 3), prop("EnableFarAttenuation", 1), prop("FarAttenuationEnd", 7)).In(f.Model("Panel"))
	s, log := read(t, f)

	near(t, "camera", facing(s, find(t, s, "Camera_camera")), -1, 0, 0, 0, 1, 0)
	sun, panel := find(t, s, "Lamp_light"), find(t, s, "Panel").Light
	near(t, "sun", facing(s, sun)[0], 0, -1, 0)
	near(t, "shade", testkit.Rest(s).Points(), 1, 0, 0, 0, 1, 0, 0, 0, 1)
	equal(t, "lights", []any{sun.Light.Kind, sun.Light.Intensity, panel.Kind, panel.Range}, []any{scene.DirectionalLight, 2.5, scene.PointLight, 7.0})
	warned(t, log, "light-approximated", "Panel")
}
