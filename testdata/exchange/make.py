"""Writes one red pyramid, 2 m by 4 m and 3 m high with Z up, as Collada, 3MF and 3DS: python3 make.py."""

import struct
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
POINTS = [(0, 0, 0), (2, 0, 0), (2, 4, 0), (0, 4, 0), (1, 2, 3)]
FACES = [(0, 2, 1), (0, 3, 2), (0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)]


def write_collada() -> None:
    centimetres = " ".join(str(100 * value) for point in POINTS for value in point)
    corners = " ".join(str(corner) for face in FACES for corner in face)
    (HERE / "pyramid.dae").write_text(f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset><unit name="centimeter" meter="0.01"/><up_axis>Z_UP</up_axis></asset>
  <library_effects>
    <effect id="paint"><profile_COMMON><technique sid="common">
      <lambert><diffuse><color>1 0 0 1</color></diffuse></lambert>
    </technique></profile_COMMON></effect>
  </library_effects>
  <library_materials><material id="red" name="Red"><instance_effect url="#paint"/></material></library_materials>
  <library_geometries>
    <geometry id="shape" name="Pyramid"><mesh>
      <source id="points">
        <float_array id="numbers" count="15">{centimetres}</float_array>
        <technique_common><accessor source="#numbers" count="5" stride="3">
          <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
        </accessor></technique_common>
      </source>
      <vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>
      <triangles count="6" material="sides">
        <input semantic="VERTEX" source="#vertices" offset="0"/>
        <p>{corners}</p>
      </triangles>
    </mesh></geometry>
  </library_geometries>
  <library_visual_scenes>
    <visual_scene id="scene">
      <node name="Pyramid"><instance_geometry url="#shape">
        <bind_material><technique_common><instance_material symbol="sides" target="#red"/></technique_common></bind_material>
      </instance_geometry></node>
    </visual_scene>
  </library_visual_scenes>
  <scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
""")


def write_3mf() -> None:
    package = "http://schemas.openxmlformats.org/package/2006"
    vertices = "".join(f'<vertex x="{1000 * x}" y="{1000 * y}" z="{1000 * z}"/>' for x, y, z in POINTS)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in FACES)
    parts = {
        "[Content_Types].xml": f"""<Types xmlns="{package}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>""",
        "_rels/.rels": f"""<Relationships xmlns="{package}/relationships">
<Relationship Id="root" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>""",
        "3D/3dmodel.model": f"""<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>
<basematerials id="1"><base name="Red" displaycolor="#FF0000"/></basematerials>
<object id="2" name="Pyramid" pid="1" pindex="0"><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>
</resources><build><item objectid="2"/></build></model>""",
    }
    with zipfile.ZipFile(HERE / "pyramid.3mf", "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), '<?xml version="1.0" encoding="UTF-8"?>\n' + text, zipfile.ZIP_DEFLATED)


def chunk(number: int, *fields: bytes) -> bytes:
    body = b"".join(fields)
    return struct.pack("<HI", number, 6 + len(body)) + body


def write_3ds() -> None:
    material = chunk(0xAFFF, chunk(0xA000, b"Red\0"), chunk(0xA020, chunk(0x0011, b"\xff\0\0")))
    vertices = chunk(0x4110, struct.pack("<H", len(POINTS)), *(struct.pack("<3f", *point) for point in POINTS))
    all_red = chunk(0x4130, b"Red\0", struct.pack("<7H", len(FACES), *range(len(FACES))))
    faces = chunk(0x4120, struct.pack("<H", len(FACES)), *(struct.pack("<4H", *face, 7) for face in FACES), all_red)
    editor = chunk(0x3D3D, material, chunk(0x4000, b"Pyramid\0", chunk(0x4100, vertices, faces)))
    (HERE / "pyramid.3ds").write_bytes(chunk(0x4D4D, chunk(0x0002, struct.pack("<I", 3)), editor))


write_collada()
write_3mf()
write_3ds()
