"""Exports one small scene from Blender 3.4 as the OBJ, PLY and STL fixtures.

From the project's root: blender --background --factory-startup --python testdata/obj/export.py
"""
import os

import bpy

TESTDATA = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def material(name, **inputs):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    for key, value in inputs.items():
        made.node_tree.nodes["Principled BSDF"].inputs[key.replace("_", " ")].default_value = value
    return made


def roof():
    """A square and a triangle with a material each, and the linear vertex colour (0.5, 0.2, 0)."""
    mesh = bpy.data.meshes.new("Roof")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 1)], [], [(0, 1, 2, 3), (1, 4, 2)])
    mesh.materials.append(material("Gold", Base_Color=(1, 0.75, 0.25, 1), Metallic=0.8, Roughness=0.3))
    mesh.materials.append(material("Glass", Base_Color=(0, 0.5, 1, 1), Roughness=0.1, Alpha=0.25, Emission=(0.5, 0, 0, 1)))
    mesh.polygons[1].material_index = 1
    for loop, corner in zip(mesh.loops, mesh.uv_layers.new().data):
        corner.uv = mesh.vertices[loop.vertex_index].co.xy / 4
    colors = mesh.color_attributes.new("Color", "FLOAT_COLOR", "POINT")
    for vertex in colors.data:
        vertex.color = (0.5, 0.2, 0, 1)
    mesh.color_attributes.active_color = colors
    return bpy.data.objects.new("Roof", mesh)


def path(name):
    return os.path.join(TESTDATA, os.path.splitext(name)[1][1:], name)


bpy.data.batch_remove(list(bpy.data.objects))
model = roof()
bpy.context.collection.objects.link(model)
as_modelled = {"forward_axis": "Y", "up_axis": "Z"}
bpy.ops.wm.obj_export(filepath=path("blender_roof.obj"), export_colors=True, **as_modelled)
bpy.ops.export_mesh.stl(filepath=path("blender_roof_binary.stl"))
bpy.ops.export_mesh.stl(filepath=path("blender_roof_ascii.stl"), ascii=True)

# The PLY exporter reads only 8-bit colours on corners.
model.data.color_attributes.remove(model.data.color_attributes[0])
for corner in model.data.color_attributes.new("Color", "BYTE_COLOR", "CORNER").data:
    corner.color = (0.5, 0.2, 0, 1)
model.data.vertex_colors.active_index = 0
bpy.ops.export_mesh.ply(filepath=path("blender_roof_binary.ply"), use_ascii=False)
bpy.ops.export_mesh.ply(filepath=path("blender_roof_ascii.ply"), use_ascii=True)
