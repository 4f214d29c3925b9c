package write

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (w *writer) node(node *scene.Node) {
	j := &w.nodes.JSON
	w.nodes.Add()
	j.name(node.Name)
	j.vector("translation", node.Translation[:], []float64{0, 0, 0})
	j.vector("rotation", node.Rotation[:], vmath.NoRotation[:])
	j.vector("scale", node.Scale[:], vmath.One[:])
	children, shown, instances := node.Children, node, w.instances[node]
	if instances != nil {
		children, shown = slices.DeleteFunc(slices.Clone(children), isInstance), instances[0]
	}
	w.nodeList(j, "children", children)
	if shown.Mesh != nil {
		j.Int("mesh", w.meshIndex[shown.Mesh])
	}
	if shown.Skin != nil {
		j.Int("skin", Once(&w.skinIndex, shown.Skin, w.skin))
	}
	j.floats("weights", shown.Weights)
	if node.Camera != nil {
		j.Int("camera", Once(&w.cameraIndex, node.Camera, w.camera))
	}
	if node.Light != nil || node.Hidden || instances != nil {
		w.nodeExtensions(node, instances)
	}
	w.extras(j, node.Name, node.Extras)
	j.EndObject()
}

func (w *writer) nodeExtensions(node *scene.Node, instances []*scene.Node) {
	j := &w.nodes.JSON
	j.Object("extensions")
	if node.Light != nil {
		j.Object(w.use(document.ExtensionLights))
		j.Int("light", Once(&w.lightIndex, node.Light, w.light))
		j.EndObject()
	}
	if node.Hidden {
		j.Raw(w.use(document.ExtensionVisibility), []byte(`{"visible":false}`))
	}
	if instances != nil {
		j.Object(w.use(document.ExtensionInstancing))
		w.instanceAttributes(instances, node.InstanceData)
		j.EndObject()
	}
	j.EndObject()
}

func (w *writer) nodeList(j *JSON, key string, nodes []*scene.Node) {
	if len(nodes) == 0 {
		return
	}
	j.Array(key)
	for _, node := range nodes {
		j.Int("", w.nodeIndex[node])
	}
	j.EndArray()
}

func (w *writer) skin(skin *scene.Skin) int {
	matrices := make([]float32, 0, 16*len(skin.InverseBinds))
	for i := range skin.InverseBinds {
		matrices = narrowed(matrices, skin.InverseBinds[i][:])
	}
	j, index := &w.skins.JSON, w.skins.Add()
	j.name(skin.Name)
	w.nodeList(j, "joints", skin.Joints)
	j.Int("inverseBindMatrices", w.accessor(array{values: matrices, width: 16, role: bindRole}))
	j.EndObject()
	return index
}

// Cameras and lights keep double precision: rounding could carry a value over one of its limits.
func (w *writer) camera(camera *scene.Camera) int {
	j, index := &w.cameras.JSON, w.cameras.Add()
	j.name(camera.Name)
	if camera.Orthographic {
		j.String("type", "orthographic")
		j.Object("orthographic")
		j.float("xmag", camera.XMag, 64)
		j.float("ymag", camera.YMag, 64)
	} else {
		j.String("type", "perspective")
		j.Object("perspective")
		j.float("yfov", camera.YFov, 64)
		if camera.Aspect > 0 {
			j.float("aspectRatio", camera.Aspect, 64)
		}
	}
	j.float("znear", camera.Near, 64)
	if camera.Far > 0 {
		j.float("zfar", camera.Far, 64)
	}
	j.EndObject()
	w.extras(j, camera.Name, camera.Extras)
	j.EndObject()
	return index
}

func (w *writer) light(light *scene.Light) int {
	j, index := &w.lights.JSON, w.lights.Add()
	j.name(light.Name)
	j.String("type", light.Kind)
	j.vector("color", light.Color[:], vmath.One[:])
	j.float("intensity", light.Intensity, 64)
	if light.Range > 0 && light.Kind != scene.DirectionalLight {
		j.float("range", light.Range, 64)
	}
	if light.Kind == scene.SpotLight {
		j.Object("spot")
		j.float("innerConeAngle", light.InnerCone, 64)
		j.float("outerConeAngle", light.OuterCone, 64)
		j.EndObject()
	}
	w.extras(j, light.Name, light.Extras)
	j.EndObject()
	return index
}
