"""Tests meshferry_frame.py against RenderDoc's own module. Usage: check_export.py PATH/TO/meshferry"""

import json
import pathlib
import subprocess
import sys
import tempfile
import unittest
import zipfile
from unittest import mock

HERE = pathlib.Path(__file__).resolve().parent
SCRIPT = HERE.parents[2] / "web/public/renderdoc/meshferry_frame.py"
COMMAND = sys.argv.pop(1)
sys.dont_write_bytecode = True
sys.path.insert(0, str(SCRIPT.parent))

import meshferry_frame  # noqa: E402


class Export(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.zip = pathlib.Path(scratch.name, "frame.zip")

    def export(self, capture, *flags):
        return subprocess.run([sys.executable, SCRIPT, HERE / capture, self.zip, *flags], capture_output=True, text=True)

    def index(self):
        with zipfile.ZipFile(self.zip) as archive:
            return json.loads(archive.read("frame.json"))

    def test_frames_convert(self):
        for capture, fov in (("dock_gl.rdc", "72.00"), ("yard_vulkan.rdc", "50.00")):
            with self.subTest(capture):
                self.assertIn("Saved 26 of 26 draws", self.export(capture).stdout)
                self.assertEqual(sum("file" in texture for texture in self.index()["textures"]), 8)
                subprocess.run([COMMAND, self.zip], check=True, capture_output=True)
                self.assertTrue(self.zip.with_suffix(".glb").exists())
                printed = subprocess.run([COMMAND, self.zip, "--json", "-o", self.zip.with_name(capture + ".glb")], check=True, capture_output=True)
                report = json.loads(printed.stdout)[0]["report"]
                self.assertEqual(report["warnings"], [])
                self.assertEqual([report["counts"][key] for key in ("triangles", "meshes", "textures")], [1232, 6, 7])
                self.assertIn(fov, report["notes"][0]["message"])

    def test_range_of_events_shares_buffers(self):
        self.export("dock_gl.rdc", "--events", "179-187")
        draws = self.index()["draws"]
        self.assertEqual([draw["event"] for draw in draws], [179, 183, 187])
        self.assertEqual(draws[0]["input"], draws[2]["input"])

    def test_refusals_leave_no_file(self):
        for arguments, words in ((["absent.rdc"], "cannot be opened"), (["dock_gl.rdc", "--events", "9000-"], "no draw"), (["dock_gl.rdc", "--events", "x"], "no range")):
            with self.subTest(words):
                result = self.export(*arguments)
                self.assertEqual(result.returncode, 1)
                self.assertIn(words, result.stderr)
                self.assertEqual(list(self.zip.parent.iterdir()), [])

    def test_draw_that_fails_is_recorded(self):
        whole = meshferry_frame.Exporter.input

        def failing(exporter, action, *rest):
            if action.eventId == 183:
                raise meshferry_frame.Failure("no buffer")
            return whole(exporter, action, *rest)

        arguments = ["script", str(HERE / "dock_gl.rdc"), str(self.zip), "--events", "179-187"]
        with mock.patch.object(meshferry_frame.Exporter, "input", failing), mock.patch.object(sys, "argv", arguments):
            meshferry_frame.run_in_terminal()
        self.assertEqual([draw.get("error") for draw in self.index()["draws"]], [None, "no buffer", None])

    def test_bindings_of_1_33(self):
        """Debian's module is older, so this stands in for what later ones document."""
        declared = mock.Mock()
        declared.name = "albedo"
        used = [mock.Mock(**{"access.index": index, "descriptor.resource": resource}) for index, resource in ((0, "a"), (0xFFFF, "b"))]
        pipe = mock.Mock(spec=["GetShaderReflection", "GetReadOnlyResources"])
        pipe.GetShaderReflection.return_value.readOnlyResources, pipe.GetReadOnlyResources.return_value = [declared], used
        with mock.patch.object(meshferry_frame.rd, "UsedDescriptor", object, create=True):
            self.assertEqual(list(meshferry_frame.bindings(pipe)), [("albedo", "a"), ("", "b")])


if __name__ == "__main__":
    unittest.main()
