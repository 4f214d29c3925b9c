"""Makes blender_rig.glb: blender --background --factory-startup --python export.py

A textured 1 x 2 x 1 m pillar on two bones, with a shape key, an action, a camera and a light.
"""
import os

import bpy

pillar = bpy.data.objects["Cube"]
for vertex in pillar.data.vertices:
    vertex.co = (vertex.co.x / 2, vertex.co.y / 2, vertex.co.z + 1)
pillar.shape_key_add(name="Basis")
pillar.shape_key_add(name="Dent").data[0].co.x -= 0.25

nodes = pillar.active_material.node_tree
picture = nodes.nodes.new("ShaderNodeTexImage")
picture.image = bpy.data.images.new("Checks", 4, 4)
picture.image.generated_type = "COLOR_GRID"
nodes.links.new(picture.outputs["Color"], nodes.nodes["Principled BSDF"].inputs["Base Color"])

bpy.ops.object.armature_add()
rig = bpy.context.object
bpy.ops.object.mode_set(mode="EDIT")
top = rig.data.edit_bones.new("Top")
top.head, top.tail, top.parent = (0, 0, 1), (0, 0, 2), rig.data.edit_bones["Bone"]
bpy.ops.object.mode_set(mode="OBJECT")
for name, height in (("Bone", 0), ("Top", 2)):
    ring = [vertex.index for vertex in pillar.data.vertices if vertex.co.z == height]
    pillar.vertex_groups.new(name=name).add(ring, 1, "REPLACE")
pillar.parent = rig
pillar.modifiers.new("Skin", "ARMATURE").object = rig
for frame, rotation in ((1, (1, 0, 0, 0)), (3, (0.8, 0.6, 0, 0))):
    rig.pose.bones["Top"].rotation_quaternion = rotation
    rig.pose.bones["Top"].keyframe_insert("rotation_quaternion", frame=frame)
bpy.context.scene.frame_set(1)

bpy.ops.export_scene.gltf(
    filepath=os.path.join(os.path.dirname(os.path.abspath(__file__)), "blender_rig.glb"),
    export_cameras=True,
    export_lights=True,
)
