"""Exports this folder's FBX files, and where Blender itself puts their vertices: blender -b -P make.py."""

import json
import math
import tempfile
from pathlib import Path

import bpy

OUT = Path(__file__).resolve().parent


def start_empty():
    bpy.ops.wm.read_factory_settings(use_empty=True)


def add_object(name, data):
    thing = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(thing)
    return thing


def add_mesh(name, points, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    return add_object(name, mesh)


def export(name, **options):
    bpy.ops.export_scene.fbx(filepath=str(OUT / name), add_leaf_bones=False, use_metadata=False, **options)


def posed_points(thing, frame):
    """In glTF's axes."""
    bpy.context.scene.frame_set(frame)
    posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = (posed.matrix_world @ vertex.co for vertex in posed.data.vertices)
    return [[round(value, 5) for value in (point.x, point.z, -point.y)] for point in points]


def make_character():
    """A 1.8 m column on two bones that bends, stretches, walks and swells."""
    start_empty()
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 10, 0, 10
    ring = [(-0.2, -0.1), (0.2, -0.1), (0.2, 0.1), (-0.2, 0.1)]
    points = [(x, y, z) for z in (0, 0.9, 1.8) for x, y in ring]
    body = add_mesh("Body", points, [(low + i, low + (i + 1) % 4, low + 4 + (i + 1) % 4, low + 4 + i) for low in (0, 4) for i in range(4)])
    rig = add_object("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for index, name in enumerate(("Hips", "Spine")):
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent, parent = (0, 0, 0.9 * index), (0, 0, 0.9 * index + 0.9), parent, bone
        group = body.vertex_groups.new(name=name)
        group.add(range(8 * index, 8 * index + 4), 1, "REPLACE")
        group.add(range(4, 8), 0.5, "REPLACE")
    bpy.ops.object.mode_set(mode="OBJECT")
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig
    body.shape_key_add(name="Basis")
    swell = body.shape_key_add(name="Swell")
    for point in swell.data[4:8]:
        point.co.x *= 2

    hips, spine = rig.pose.bones
    spine.rotation_mode = "XYZ"
    for frame, amount in ((0, 0), (10, 1)):
        hips.location, spine.rotation_euler = (0.5 * amount, 0, 0), (amount, 0.3 * amount, 0)
        spine.scale, swell.value = (1, 1 + 0.2 * amount, 1), amount
        for owner, path in ((hips, "location"), (spine, "rotation_euler"), (spine, "scale"), (swell, "value")):
            owner.keyframe_insert(path, frame=frame)
    truth = [{"time": frame / 10, "points": posed_points(body, frame)} for frame in (0, 3, 7, 10)]
    (OUT / "character.json").write_text(json.dumps(truth) + "\n")
    scene.frame_set(0)
    baking = {"bake_anim_use_nla_strips": False, "bake_anim_use_all_actions": False, "bake_anim_simplify_factor": 0}
    export("character.fbx", **baking)
    export("character-z-up-metres.fbx", axis_up="Z", axis_forward="Y", apply_scale_options="FBX_SCALE_ALL", **baking)


def add_texture(material, name, socket, folder):
    image = bpy.data.images.new(name, 2, 2)
    image.generated_color = (0.2, 0.4, 0.8, 1)
    image.filepath_raw, image.file_format = f"{folder}/{name}.png", "PNG"
    image.save()
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    material.node_tree.links.new(node.outputs["Color"], material.node_tree.nodes["Principled BSDF"].inputs[socket])
    return node


def make_stage(folder):
    """Two squares with a material each, a camera and a spot light."""
    start_empty()
    floor = add_mesh("Floor", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 0), (2, 1, 0)], [(0, 1, 2, 3), (1, 4, 5, 2)])
    floor.scale, floor["health"], floor["tag"] = (2, 2, 2), 7, "wood"
    mesh = floor.data
    uvs, colors = mesh.uv_layers.new(), mesh.color_attributes.new("Paint", "FLOAT_COLOR", "CORNER")
    for loop in mesh.loops:
        x, y, _ = mesh.vertices[loop.vertex_index].co
        uvs.data[loop.index].uv = (min(x, 2 - x), y)  # mirrored on the second square
        colors.data[loop.index].color = (0.5, 0.25, 0, 1)
    for index, name in enumerate(("Gold", "Tiles")):
        material = bpy.data.materials.new(name)
        material.use_nodes = True
        mesh.materials.append(material)
        mesh.polygons[index].material_index = index
    gold = mesh.materials[0].node_tree.nodes["Principled BSDF"].inputs
    values = {"Base Color": (1, 0.75, 0.25, 1), "Metallic": 0.9, "Roughness": 0.3, "Alpha": 0.6, "Emission": (0, 0.5, 0, 1), "Emission Strength": 4}
    for name, value in values.items():
        gold[name].default_value = value
    tiles = mesh.materials[1]
    add_texture(tiles, "rough", "Roughness", folder)
    color = add_texture(tiles, "color", "Base Color", folder)
    color.extension = "EXTEND"
    mapping = tiles.node_tree.nodes.new("ShaderNodeMapping")
    for name, value in {"Location": (0.1, 0.2, 0), "Rotation": (0, 0, math.pi / 2), "Scale": (2, 4, 1)}.items():
        mapping.inputs[name].default_value = value
    tiles.node_tree.links.new(mapping.outputs["Vector"], color.inputs["Vector"])

    camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler = (0, -5, 1), (math.pi / 2, 0, 0)
    camera.data.lens, camera.data.clip_start, camera.data.clip_end = 36, 0.25, 50
    spot = add_object("Spot", bpy.data.lights.new("Spot", "SPOT"))
    spot.location = (0, 0, 3)
    spot.data.color, spot.data.energy, spot.data.spot_size, spot.data.spot_blend = (1, 0.5, 0), 20, math.pi / 3, 0.5
    export("stage.fbx", use_tspace=True, use_custom_props=True, path_mode="COPY", embed_textures=True, bake_anim=False)
    # The file names its images by this folder. Another name of the same length keeps its offsets right.
    here, stage = bytes(OUT), OUT / "stage.fbx"
    stage.write_bytes(stage.read_bytes().replace(here, b"C:/art".ljust(len(here), b"_")))


make_character()
with tempfile.TemporaryDirectory() as scratch:
    make_stage(scratch)
