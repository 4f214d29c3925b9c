"""Exports a small robot and clips for it: blender -b -P make.py

The clip files differ from the character as downloads do: in namespace, unit, axes, and in whether they
carry the mesh. poses.json has where Blender puts each bone, in glTF's space.
"""

import json
import math
from pathlib import Path

import bpy

HERE = Path(__file__).parent
FPS, FRAMES = 24, 24
SIDES = (("Left", 1), ("Right", -1))

# name: (parent, head, tail)
BONES = {"Hips": (None, (0, 0, 0.9), (0, 0, 1.05)), "Spine": ("Hips", (0, 0, 1.05), (0, 0, 1.45)), "Head": ("Spine", (0, 0, 1.45), (0, 0, 1.8))}
# (bone, material, centre, size)
BOXES = [
    ("Hips", "Joint", (0, 0, 0.96), (0.34, 0.2, 0.16)),
    ("Spine", "Shell", (0, 0, 1.24), (0.46, 0.28, 0.4)),
    ("Spine", "Light", (0, -0.14, 1.3), (0.12, 0.03, 0.08)),
    ("Head", "Joint", (0, 0, 1.47), (0.1, 0.1, 0.08)),
    ("Head", "Shell", (0, 0, 1.65), (0.36, 0.3, 0.3)),
]
for side, x in SIDES:
    BONES[side + "Arm"] = ("Spine", (0.3 * x, 0, 1.38), (0.3 * x, 0, 1.1))
    BONES[side + "ForeArm"] = (side + "Arm", (0.3 * x, 0, 1.1), (0.3 * x, 0, 0.82))
    BONES[side + "UpLeg"] = ("Hips", (0.11 * x, 0, 0.88), (0.11 * x, 0, 0.48))
    BONES[side + "Leg"] = (side + "UpLeg", (0.11 * x, 0, 0.48), (0.11 * x, 0, 0.05))
    BOXES += [
        ("Head", "Light", (0.08 * x, -0.15, 1.67), (0.06, 0.03, 0.09)),
        (side + "Arm", "Joint", (0.3 * x, 0, 1.26), (0.1, 0.1, 0.3)),
        (side + "ForeArm", "Shell", (0.3 * x, 0, 0.96), (0.13, 0.13, 0.28)),
        (side + "UpLeg", "Joint", (0.11 * x, 0, 0.68), (0.12, 0.13, 0.4)),
        (side + "Leg", "Shell", (0.11 * x, 0, 0.28), (0.16, 0.17, 0.4)),
        (side + "Leg", "Joint", (0.11 * x, -0.04, 0.04), (0.17, 0.27, 0.08)),
    ]
COLOURS = {"Shell": (0.9, 0.35, 0.08, 1), "Joint": (0.06, 0.08, 0.11, 1), "Light": (0.3, 0.85, 0.95, 1)}
SNAKE = {f"Segment{i}": (f"Segment{i - 1}" if i else None, (0, i * 0.2, 0), (0, i * 0.2 + 0.2, 0)) for i in range(4)}


def add_skeleton(name, bones, namespace, unit):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 0, FRAMES
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    rig.name, rig.scale = name, (unit,) * 3
    edit_bones = rig.data.edit_bones
    edit_bones.remove(edit_bones[0])
    for bone_name, (parent, head, tail) in bones.items():
        bone = edit_bones.new(namespace + bone_name)
        bone.head, bone.tail = [[value / unit for value in point] for point in (head, tail)]
        bone.parent = parent and edit_bones[namespace + parent]
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_body(rig, namespace):
    materials = {name: bpy.data.materials.new(name) for name in COLOURS}
    for name, material in materials.items():
        material.diffuse_color = COLOURS[name]
    boxes = []
    for bone, material, centre, size in BOXES:
        bpy.ops.mesh.primitive_cube_add(size=1, location=centre, scale=size, calc_uvs=False)
        box = bpy.context.object
        box.data.materials.append(materials[material])
        box.vertex_groups.new(name=namespace + bone).add(range(8), 1, "REPLACE")
        boxes.append(box)
    for box in boxes:
        box.select_set(True)
    bpy.ops.object.join()
    bpy.ops.object.transform_apply()
    body = bpy.context.object
    body.name = body.data.name = "Body"
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig


def idle(phase):
    return {"Head": (0, 0.35 * math.sin(phase), 0), "Spine": (0.04 * math.sin(phase), 0, 0)}, 0


def wave(phase):
    # The upper arm holds still away from its rest, so a clip needs no curve for it.
    return {"RightArm": (0, 0, 2.1), "RightForeArm": (0, 0, 0.7 + 0.5 * math.sin(2 * phase)), "Head": (0, 0, 0.1 * math.sin(phase))}, 0


def walk(phase):
    turns = {}
    for side, x in SIDES:
        turns[side + "UpLeg"] = (0.55 * x * math.sin(phase), 0, 0)
        turns[side + "Leg"] = (0.4 - 0.4 * x * math.cos(phase), 0, 0)
        turns[side + "Arm"] = (-0.5 * x * math.sin(phase), 0, 0)
        turns[side + "ForeArm"] = (-0.4, 0, 0)
    return turns, 0.025 * math.cos(2 * phase) - 0.025


def slither(phase):
    return {name: (0, 0, 0.4 * math.sin(phase + i)) for i, name in enumerate(SNAKE)}, 0


def animate(rig, namespace, motion, take):
    bpy.context.scene.name = take
    for frame in range(FRAMES + 1):
        turns, lift = motion(frame / FRAMES * math.tau)
        for name, turn in turns.items():
            bone = rig.pose.bones[namespace + name]
            bone.rotation_mode, bone.rotation_euler = "XYZ", turn
            bone.keyframe_insert("rotation_euler", frame=frame)
        root = rig.pose.bones[0]
        root.location = (0, lift / rig.scale[0], 0)
        root.keyframe_insert("location", frame=frame)


def poses(rig, namespace):
    result = []
    for frame in (3, 10, 17):
        bpy.context.scene.frame_set(frame)
        heads = {bone.name.removeprefix(namespace): rig.matrix_world @ bone.head for bone in rig.pose.bones}
        result.append({"time": frame / FPS, "bones": {name: [round(v, 5) for v in (p.x, p.z, -p.y)] for name, p in heads.items()}})
    return result


def export(file, motion, take, namespace="", armature="Armature", bones=BONES, unit=1, with_body=False, **settings):
    rig = add_skeleton(armature, bones, namespace, unit)
    if with_body:
        add_body(rig, namespace)
    animate(rig, namespace, motion, take)
    result = poses(rig, namespace)
    bpy.ops.export_scene.fbx(
        filepath=str(HERE / file), add_leaf_bones=False, bake_anim_use_nla_strips=False, bake_anim_use_all_actions=False,
        bake_anim_use_all_bones=False, bake_anim_force_startend_keying=False, bake_anim_simplify_factor=0.01, **settings)
    return result


truth = {
    "idle": export("robot.fbx", idle, "idle", "mixamorig:", with_body=True),
    "wave": export("robot@wave.fbx", wave, "mixamo.com", with_body=True, axis_up="Z", axis_forward="Y"),
    "walk": export("walk.fbx", walk, "mixamo.com", "mixamorig1:", armature="Rig", unit=0.01),
}
export("snake.fbx", slither, "mixamo.com", bones=SNAKE)
(HERE / "poses.json").write_text(json.dumps(truth, separators=(",", ":")) + "\n")
