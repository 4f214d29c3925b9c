"""Makes the .blend fixtures, and records what Blender itself evaluates from them.

blender -b --factory-startup -P testdata/blend/make.py      (made with 3.4.1)
"""

import json
import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bmesh
import bpy
from bpy.types import Image, NodeSocket, Object
from mathutils import Vector

HERE = Path(__file__).parent


def start() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    random.seed(1)


def save(name: str) -> None:
    """Writes the scene alone, without the windows that make up most of a small file."""
    bpy.context.view_layer.update()
    bpy.data.libraries.write(str(HERE / name), {bpy.context.scene, *bpy.data.actions}, compress=True)


def configure(target: Any, **settings: Any) -> Any:
    for name, value in settings.items():
        setattr(target, name, value)
    return target


def some(size: float = 1) -> Vector:
    return Vector([random.uniform(-size, size) for _ in range(3)])


def solid(name: str, kind: str, jitter: float = 0, smooth: bool = False, angle: float | None = None) -> Object:
    """Adds a primitive, with random creases, sharp edges and a vertex group for the modifiers that read them."""
    add = bpy.ops.mesh
    {
        "cube": lambda: add.primitive_cube_add(scale=(1, 0.7, 0.5)),
        "cone": lambda: add.primitive_cone_add(vertices=5),
        "tube": lambda: add.primitive_cylinder_add(vertices=16),
        "grid": lambda: add.primitive_grid_add(x_subdivisions=3, y_subdivisions=2),
        "ball": lambda: add.primitive_uv_sphere_add(segments=6, ring_count=4),
    }[kind]()
    item = configure(bpy.context.object, name=name)
    mesh, group = item.data, item.vertex_groups.new(name="Some")
    for vertex in mesh.vertices:
        vertex.co += some(jitter)
        group.add([vertex.index], random.choice((0, 0.3, 1)), "REPLACE")
    for face in mesh.polygons:
        face.use_smooth = smooth
    if angle is not None:
        configure(mesh, use_auto_smooth=True, auto_smooth_angle=math.radians(angle))
        for edge in mesh.edges:
            edge.use_edge_sharp = random.random() < 0.2
    return item


def modify(item: Object, kind: str, **settings: Any) -> Object:
    configure(item.modifiers.new(kind.title(), kind), **settings)
    return item


def shifted(item: Object, *offset: float) -> Object:
    for vertex in item.data.vertices:
        vertex.co += Vector(offset)
    return item


def marked(item: Object, layer: str, value: Callable[[int], float]) -> Object:
    mesh = bmesh.new()
    mesh.from_mesh(item.data)
    marks = getattr(mesh.edges.layers, layer).verify()
    for index, edge in enumerate(mesh.edges):
        edge[marks] = value(index)
    mesh.to_mesh(item.data)
    return item


def with_custom_normals(item: Object) -> Object:
    item.data.normals_split_custom_set_from_vertices([(vertex.normal + some(0.5)).normalized() for vertex in item.data.vertices])
    return item


def y_up(vector: Vector) -> list[float]:
    return [vector.x, vector.z, -vector.y]


def measure(item: Object) -> dict[str, Any]:
    """Counts triangles, and gives the range and the spread of positions, normals and UVs over the corners of faces."""
    mesh = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    mesh.calc_normals_split()
    uvs = mesh.uv_layers[0].data
    rows = [[*y_up(mesh.vertices[loop.vertex_index].co), *y_up(loop.normal), uvs[loop.index].uv.x, 1 - uvs[loop.index].uv.y] for loop in mesh.loops]
    columns = list(zip(*rows))
    return {
        "triangles": len(mesh.loops) - 2 * len(mesh.polygons),
        "means": [round(sum(column) / len(rows), 4) for column in columns],
        "squares": [round(sum(value * value for value in column) / len(rows), 4) for column in columns],
        "outward": round(sum(sum(row[i] * row[i + 3] for i in range(3)) for row in rows) / len(rows), 4),
    }


def record(name: str, entries: dict[str, Any]) -> None:
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def make_modifiers() -> None:
    start()
    solid("Auto smooth", "ball", 0.1, True, 50)
    with_custom_normals(solid("Custom normals", "ball", 0.1, True, 50))
    modify(shifted(solid("Mirror merged", "cube", smooth=True), 1, 0.2, 0), "MIRROR", use_mirror_u=True)
    modify(shifted(solid("Mirror bisected", "ball"), 0.3, 0.2, 0), "MIRROR", use_axis=(True, True, False), use_bisect_axis=(True, True, False))
    modify(with_custom_normals(shifted(solid("Mirror custom", "ball", 0.1, True, 50), 2, 0, 0)), "MIRROR")
    step, cap = solid("Step", "cone"), solid("Cap", "cone")
    configure(step, location=(2, 0, 0.5), rotation_euler=(0, 0, 0.5))
    modify(solid("Array merged", "cube"), "ARRAY", count=3, use_merge_vertices=True, offset_u=0.25)
    modify(solid("Array by object", "cube"), "ARRAY", fit_type="FIT_LENGTH", fit_length=9, use_object_offset=True, offset_object=step, end_cap=cap)
    modify(solid("Subdivided", "cone", smooth=True), "SUBSURF", levels=2)
    modify(solid("Subdivided open", "grid", 0.2), "SUBSURF", boundary_smooth="PRESERVE_CORNERS", uv_smooth="SMOOTH_ALL")
    modify(solid("Subdivided plainly", "cube", 0.2), "SUBSURF", levels=2, subdivision_type="SIMPLE")
    modify(marked(solid("Creased", "cube"), "crease", lambda edge: (0, 0.25, 0.5, 1)[edge % 4]), "SUBSURF", levels=3)
    modify(solid("Solid", "grid", 0.2, True), "SOLIDIFY", thickness=-0.2, offset=0.5, vertex_group="Some", thickness_vertex_group=0.2)
    modify(solid("Solid evenly", "grid", 0.2), "SOLIDIFY", thickness=0.2, use_even_offset=True, use_quality_normals=True, use_rim_only=True)
    modify(modify(solid("Split", "ball", 0.1, True, 180), "EDGE_SPLIT", split_angle=1), "SUBSURF")
    modify(solid("Triangulated", "ball", 0.1), "TRIANGULATE", quad_method="SHORTEST_DIAGONAL")
    modify(modify(solid("Welded", "ball", 0.1, True), "EDGE_SPLIT", split_angle=0), "WELD")
    modify(solid("Weighted", "ball", 0.1, True, 60), "WEIGHTED_NORMAL", weight=80, keep_sharp=True)
    modify(solid("Bevel", "cube"), "BEVEL", width=0.2, segments=2)
    modify(solid("Bevel clamped", "tube"), "BEVEL", width=2, segments=4, profile=0.7)
    modify(configure_smooth(solid("Bevel hardened", "cube", smooth=True)), "BEVEL", segments=4, harden_normals=True)
    modify(solid("Bevel points", "cube"), "BEVEL", width=0.2, affect="VERTICES")
    modify(marked(solid("Bevel one edge", "cube"), "bevel_weight", lambda edge: edge == 0), "BEVEL", width=0.3, segments=2, limit_method="WEIGHT")
    record("modifiers.json", {item.name: measure(item) for item in bpy.data.objects})
    save("modifiers.blend")


def configure_smooth(item: Object) -> Object:
    item.data.use_auto_smooth = True
    return item


def key(target: Any, path: str, base: float, size: float) -> None:
    for frame in (1, 9, 21):
        setattr(target, path, [base + random.uniform(-size, size) for _ in getattr(target, path)])
        target.keyframe_insert(path, frame=frame)


def attach(child: Object, parent: Object, bone: str = "") -> None:
    """Parents an object without moving it, as Ctrl+P does."""
    bpy.context.view_layer.update()
    place = child.matrix_world.copy()
    configure(child, parent=parent, parent_type="BONE" if bone else "OBJECT", parent_bone=bone)
    bpy.context.view_layer.update()
    child.matrix_parent_inverse = place @ child.matrix_world.inverted()


def make_rig() -> Object:
    bpy.ops.object.armature_add(enter_editmode=True, location=(1, 2, 0), rotation=(0.2, 0, 1))
    rig = configure(bpy.context.object, name="Rig")
    bones, parent = rig.data.edit_bones, None
    bones.remove(bones[0])
    ways = {"Root": {}, 'Spine "1"': {"use_connect": True}, "Arm.L": {"use_inherit_rotation": False}, "Arm.R": {"inherit_scale": "NONE"}, "Posed": {}}
    for height, (name, way) in enumerate(ways.items()):
        parent = configure(bones.new(name), head=some(0.3) + Vector((0, 0, height)), tail=some(0.3) + Vector((0, 0, height + 1)), roll=height, parent=parent, **way)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def make_motion() -> None:
    start()
    rig = make_rig()
    body = configure(shifted(solid("Body", "ball", 0.1, True), 1.5, 0, 0), scale=(1, 1, 2))
    for bone in rig.data.bones:
        group = body.vertex_groups.new(name=bone.name)
        for vertex in body.data.vertices[1:] if bone.name != "Arm.R" else []:
            group.add([vertex.index], random.random() ** 3, "REPLACE")
    attach(modify(modify(body, "MIRROR"), "ARMATURE", object=rig), rig)
    attach(configure(solid("Hat", "cone"), location=some(2)), rig, "Arm.L")
    rig.pose.bones["Posed"].rotation_quaternion = (1, 0.5, 0, 0)
    for bone, mode in zip(rig.pose.bones, ("QUATERNION", "ZXY", "XYZ", "AXIS_ANGLE")):
        bone.rotation_mode = mode
        key(bone, {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(mode, "rotation_euler"), 0.5, 0.4)
        key(bone, "location", 0, 0.3)

    squashed, child = configure(solid("Squashed", "cube"), scale=(3, 1, 0.5), rotation_euler=some()), solid("Upright", "cone")
    attach(configure(child, delta_location=some(), delta_rotation_euler=some(), rotation_mode="YZX"), squashed)
    key(child, "rotation_euler", 0, 1)
    for kind in ("CONSTANT", "LINEAR", "SINE", "QUART", "EXPO", "CIRC", "BACK", "BOUNCE", "ELASTIC"):
        item = solid(kind.title(), "cone")
        key(item, "location", 0, 3)
        for curve, easing in zip(item.animation_data.action.fcurves, ("AUTO", "EASE_OUT", "EASE_IN_OUT")):
            for point in curve.keyframe_points:
                configure(point, interpolation=kind, easing=easing)
    cycled = solid("Cycled", "cone")
    key(cycled, "location", 0, 3)
    for frame, height in ((1, 1), (6, 2)):
        configure(cycled, scale=(1, 1, height)).keyframe_insert("scale", index=2, frame=frame)
    configure(cycled.animation_data.action.fcurves[-1].modifiers.new("CYCLES"), mode_after="MIRROR")

    face = modify(shifted(solid("Face", "ball", smooth=True), 2, 0, 0), "MIRROR")
    face.shape_key_add()
    for name in ("Wide", "Lean"):
        shape = face.shape_key_add(name=name, from_mix=False)
        for point in shape.data:
            point.co += some(0.3)
        for frame in (1, 21):
            configure(shape, value=random.random()).keyframe_insert("value", frame=frame)
    configure(shape, relative_key=face.data.shape_keys.key_blocks["Wide"], vertex_group="Some")
    modify(face, "SUBSURF")

    def bounds(item: Object) -> list[float]:
        shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
        columns = list(zip(*(y_up(shown.matrix_world @ vertex.co) for vertex in shown.data.vertices)))
        return [round(end(column), 4) for end in (min, max) for column in columns]

    frames: dict[str, dict[int, list[float]]] = {item.name: {} for item in bpy.data.objects if item.type == "MESH"}
    for frame in (0, 4, 13, 17):
        rig.data.pose_position = "POSE" if frame else "REST"
        bpy.context.scene.frame_set(frame)
        for name, places in frames.items():
            places[frame] = bounds(bpy.data.objects[name])
    record("motion.json", frames)
    save("motion.blend")


def picture(name: str, pixel: Callable[[int, int], tuple[float, ...]]) -> Image:
    image = bpy.data.images.new(name, 16, 16, alpha=True)
    image.pixels = [channel for y in range(16) for x in range(16) for channel in pixel(x, y)]
    image.pack()
    return image


class Shading:
    """Gives an object a material, and wires its nodes."""

    def __init__(self, item: Object, **settings: Any) -> None:
        self.material = configure(bpy.data.materials.new(item.name), use_nodes=True, **settings)
        self.tree = self.material.node_tree
        item.data.materials.append(self.material)

    def wire(self, node: Any, inputs: dict[Any, Any]) -> None:
        for name, value in inputs.items():
            socket = [each for each in node.inputs if each.enabled][name] if isinstance(name, int) else node.inputs[name.replace("_", " ")]
            if isinstance(value, NodeSocket):
                self.tree.links.new(value, socket)
            elif value is not None:
                socket.default_value = value

    def node(self, kind: str, *inputs: Any, output: int = 0, **settings: Any) -> NodeSocket:
        node = configure(self.tree.nodes.new(kind if kind.startswith("Node") else "ShaderNode" + kind), **settings)
        self.wire(node, dict(enumerate(inputs)))
        return node.outputs[output]

    def principled(self, **inputs: Any) -> None:
        self.wire(self.tree.nodes["Principled BSDF"], inputs)

    def surface(self, shader: NodeSocket) -> None:
        self.wire(self.tree.nodes["Material Output"], {0: shader})


def make_looks() -> None:
    start()
    image, red, blue = picture("Paint", lambda x, y: (x / 15, y / 15, 0.5, x > y)), (1, 0, 0, 1), (0, 0, 1, 1)
    leaf = solid("Leaf", "grid")
    leaf.data.uv_layers.new(name="Second")
    s = Shading(leaf, blend_method="CLIP", alpha_threshold=0.25, use_backface_culling=True)
    mapping = s.node("Mapping", s.node("UVMap", uv_map="Second"), (0.5, 0.25, 0), None, (2, 4, 1))
    color = s.node("TexImage", s.node("NodeReroute", mapping), image=image, extension="EXTEND", interpolation="Closest")
    s.principled(Base_Color=s.node("MixRGB", 1, color, (0.5, 0.25, 1, 1), blend_type="MULTIPLY"), Alpha=color.node.outputs["Alpha"])

    metal = solid("Metal", "grid")
    metal.data.uv_layers.new(name="Second").active_render = True
    s = Shading(metal)
    channels = s.node("SeparateColor", s.node("TexImage", image=image)).node.outputs
    turned = s.node("CombineColor", channels[0], s.node("Invert", 1, channels[1]), channels[2])
    s.principled(Roughness=s.node("Math", channels[1], 0.75, operation="MULTIPLY"), Metallic=s.node("Invert", 1, channels[0]),
                 Normal=s.node("NormalMap", 0.5, turned), Emission=red, Emission_Strength=4, Clearcoat=0.5, Transmission=0.25, Alpha=0.5)

    group = bpy.data.node_groups.new("Plastic", "ShaderNodeTree")
    group.inputs.new("NodeSocketColor", "Colour")
    group.outputs.new("NodeSocketShader", "Shader")
    s = Shading(solid("Grouped", "grid"), blend_method="BLEND")
    outer, s.tree = s.tree, group
    muted = s.node("Invert", 1, s.node("NodeGroupInput"), mute=True)
    s.wire(group.nodes.new("NodeGroupOutput"), {0: s.node("MixShader", 0.25, s.node("BsdfDiffuse", muted), s.node("BsdfTransparent"))})
    s.tree = outer
    s.surface(s.node("Group", blue, node_tree=group))

    s = Shading(solid("Unlit", "grid"))
    s.surface(s.node("MixShader", s.node("LightPath"), s.node("BsdfTransparent"), s.node("Emission", red)))
    s = Shading(solid("Checked", "grid"))
    s.principled(Base_Color=s.node("TexChecker", None, red, blue))
    for name in ("Painted", "Unpainted"):
        item = solid(name, "grid")
        for layer, kind, domain, color in (("Mask", "BYTE_COLOR", "CORNER", red), ("Paint", "FLOAT_COLOR", "POINT", (0.25, 0.5, 0.75, 1))):
            for corner in item.data.color_attributes.new(layer, kind, domain).data:
                corner.color = color
        s = Shading(item)
        if name == "Painted":
            s.principled(Base_Color=s.node("VertexColor", layer_name="Paint"))

    bpy.ops.object.light_add(type="SPOT")
    bpy.ops.object.camera_add(rotation=(math.pi / 2, 0, 0))
    for name, value in {"count": 3, "share": 0.25, "name": "灯", "sizes": [1.5, 2], "nested": {"tags": ["a", "b"], "wholes": [1, 2]}}.items():
        bpy.context.object[name] = value
    save("looks.blend")


def make_top() -> None:
    """A spinning top with two packed images, for the page."""
    start()
    top = configure(solid("Top", "cone"), rotation_euler=(math.pi, 0, 0), location=(0, 0, 1))
    s = Shading(modify(top, "BEVEL", width=0.08, segments=2))
    colors = picture("Stripes", lambda x, y: (0.9, 0.1, 0.1, 1) if (x // 2 + y // 2) % 2 else (1, 0.9, 0.7, 1))
    normals = picture("Ridges", lambda x, _: (0.5 + 0.2 * math.sin(x * math.pi / 2), 0.5, 0.95, 1))
    s.principled(Base_Color=s.node("TexImage", image=colors), Normal=s.node("NormalMap", 1, s.node("TexImage", image=normals)))
    for frame, turn in ((1, 0), (49, math.tau)):
        top.rotation_euler.z = turn
        top.keyframe_insert("rotation_euler", index=2, frame=frame)
    top.animation_data.action.name = "Spin"
    save("top.blend")


for make in (make_modifiers, make_motion, make_looks, make_top):
    make()
