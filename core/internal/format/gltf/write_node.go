package gltf

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (w *writer) node(node *scene.Node) {
	j := &w.nodes.jsonText
	w.nodes.add()
	j.name(node.Name)
	j.vector("translation", node.Translation[:], []float64{0, 0, 0})
	j.vector("rotation", node.Rotation[:], vmath.NoRotation[:])
	j.vector("scale", node.Scale[:], vmath.One[:])
	w.nodeList(j, "children", node.Children)
	if node.Mesh != nil {
		j.int("mesh", w.meshIndex[node.Mesh])
	}
	if node.Skin != nil {
		j.int("skin", once(&w.skinIndex, node.Skin, w.skin))
	}
	j.floats("weights", node.Weights)
	if node.Camera != nil {
		j.int("camera", once(&w.cameraIndex, node.Camera, w.camera))
	}
	if node.Light != nil {
		w.openExtension(j, extensionLights)
		j.int("light", once(&w.lightIndex, node.Light, w.light))
		closeExtension(j)
	}
	w.extras(j, node.Name, node.Extras)
	j.endObject()
}

func (w *writer) nodeList(j *jsonText, key string, nodes []*scene.Node) {
	if len(nodes) == 0 {
		return
	}
	j.array(key)
	for _, node := range nodes {
		j.int("", w.nodeIndex[node])
	}
	j.endArray()
}

func (w *writer) skin(skin *scene.Skin) int {
	matrices := make([]float32, 0, 16*len(skin.InverseBinds))
	for i := range skin.InverseBinds {
		for _, value := range &skin.InverseBinds[i] {
			matrices = append(matrices, float32(value))
		}
	}
	j, index := &w.skins.jsonText, w.skins.add()
	j.name(skin.Name)
	w.nodeList(j, "joints", skin.Joints)
	j.int("inverseBindMatrices", w.floatAccessor(bindView, matrices, 16, nil))
	j.endObject()
	return index
}

// Cameras and lights keep double precision: rounding could carry a value over one of its limits.
func (w *writer) camera(camera *scene.Camera) int {
	j, index := &w.cameras.jsonText, w.cameras.add()
	j.name(camera.Name)
	if camera.Orthographic {
		j.string("type", "orthographic")
		j.object("orthographic")
		j.float("xmag", camera.XMag, 64)
		j.float("ymag", camera.YMag, 64)
	} else {
		j.string("type", "perspective")
		j.object("perspective")
		j.float("yfov", camera.YFov, 64)
		if camera.Aspect > 0 {
			j.float("aspectRatio", camera.Aspect, 64)
		}
	}
	j.float("znear", camera.Near, 64)
	if camera.Far > 0 {
		j.float("zfar", camera.Far, 64)
	}
	j.endObject()
	w.extras(j, camera.Name, camera.Extras)
	j.endObject()
	return index
}

func (w *writer) light(light *scene.Light) int {
	j, index := &w.lights.jsonText, w.lights.add()
	j.name(light.Name)
	j.string("type", light.Kind)
	j.vector("color", light.Color[:], vmath.One[:])
	j.float("intensity", light.Intensity, 64)
	if light.Range > 0 && light.Kind != scene.DirectionalLight {
		j.float("range", light.Range, 64)
	}
	if light.Kind == scene.SpotLight {
		j.object("spot")
		j.float("innerConeAngle", light.InnerCone, 64)
		j.float("outerConeAngle", light.OuterCone, 64)
		j.endObject()
	}
	w.extras(j, light.Name, light.Extras)
	j.endObject()
	return index
}
