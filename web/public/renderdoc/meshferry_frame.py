"""Saves the draws of a RenderDoc capture as a zip that meshferry turns into one scene.

In RenderDoc:  open this file in Window > Python Shell and run it, or install it as an extension.
In a terminal: python3 meshferry_frame.py CAPTURE.rdc OUT.zip [--events FIRST-LAST]

For programs that you have the right to inspect. Needs RenderDoc 1.24 or later, and Python 3.6, which RenderDoc
for Windows embeds. It saves facts and draws no conclusions; meshferry's docs/frames.md describes the zip.
"""

import argparse
import array
import hashlib
import importlib
import json
import os
import re
import sys
import tempfile
import threading
import zipfile
import zlib
from typing import Any, Callable, Dict, Iterator, List, Optional, Tuple

import renderdoc as rd

VERSION = 1
TITLE = "Export frame for meshferry"
PART_BYTES = 16 << 20  # Many small files in a zip are slow to open in a browser.
NULL = rd.ResourceId.Null()

Json = Dict[str, Any]
Events = Tuple[int, int]
Progress = Callable[[int, int], None]


class Failure(Exception):
    """A cause that can be shown as it is."""


def name_of(value: Any, enum: Any) -> str:
    """Some fields give an enum's member, and some only its number."""
    return str(enum(value).name)


def resource_of(bound: Any) -> Any:
    """RenderDoc 1.33 replaced BoundResource with Descriptor."""
    return bound.resource if hasattr(bound, "resource") else bound.resourceId


def check(result: Any, what: str) -> None:
    if not result.OK():
        raise Failure("{}: {}".format(what, result.Message()))


class Table:
    """A list of frame.json, in which each thing stands once."""

    def __init__(self) -> None:
        self.items: List[Any] = []
        self.places: Dict[Any, int] = {}

    def place(self, key: Any, make: Callable[[], Any]) -> int:
        if key not in self.places:
            self.items.append(make())
            self.places[key] = len(self.items) - 1
        return self.places[key]


class Exporter:
    def __init__(self, controller: Any, archive: zipfile.ZipFile, scratch: str) -> None:
        self.controller, self.archive, self.scratch = controller, archive, scratch
        self.buffers, self.layouts, self.textures = Table(), Table(), Table()
        self.part, self.parts = bytearray(), 0
        self.descriptions = {texture.resourceId: texture for texture in controller.GetTextures()}
        self.names = {resource.resourceId: resource.name for resource in controller.GetResources()}
        self.api = name_of(controller.GetAPIProperties().pipelineType, rd.GraphicsAPI)

    def run(self, events: Events, progress: Progress) -> List[Json]:
        actions = [a for a in draws_in(self.controller.GetRootActions()) if events[0] <= a.eventId <= events[1]]
        if not actions:
            raise Failure("There is no draw among these events.")
        draws = []
        for done, action in enumerate(actions):
            progress(done, len(actions))
            draw = {"event": action.eventId, "name": action.GetName(self.controller.GetStructuredFile())}
            try:
                draw.update(self.draw(action))
            except OSError:  # The zip cannot be written.
                raise
            except Exception as error:  # Whatever is wrong with one draw, the others are worth having.
                draw["error"] = str(error) if isinstance(error, Failure) else repr(error)
            draws.append(draw)
        self.close_part()
        frame = {
            "format": "meshferry-frame", "version": VERSION, "api": self.api, "renderdoc": rd.GetVersionString(),
            "buffers": self.buffers.items, "layouts": self.layouts.items, "textures": self.textures.items, "draws": draws,
        }
        self.archive.writestr("frame.json", json.dumps(frame, separators=(",", ":")))
        progress(len(actions), len(actions))
        return draws

    def draw(self, action: Any) -> Json:
        if not action.flags & rd.ActionFlags.Drawcall:
            raise Failure("mesh shaders are not exported")
        self.controller.SetFrameEvent(action.eventId, False)
        pipe = self.controller.GetPipelineState()
        last = next((s for s in (rd.ShaderStage.Geometry, rd.ShaderStage.Domain) if pipe.GetShader(s) != NULL), rd.ShaderStage.Vertex)
        draw = self.state(pipe)
        draw.update(shader=str(pipe.GetShader(last)), topology=name_of(pipe.GetPrimitiveTopology(), rd.Topology), outputs=[])
        instances = action.numInstances if action.flags & rd.ActionFlags.Instanced else 1
        if action.numIndices == 0 and not action.flags & rd.ActionFlags.Auto or instances == 0:
            return draw
        # What a geometry or tessellation shader emits does not line up with the input.
        stage = rd.MeshDataStage.VSOut if last == rd.ShaderStage.Vertex else rd.MeshDataStage.GSOut
        restart = pipe.GetRestartIndex() if pipe.IsRestartEnabled() and (self.api == "OpenGL" or rd.IsStrip(pipe.GetPrimitiveTopology())) else None
        if stage == rd.MeshDataStage.VSOut:
            draw["input"] = self.input(action, pipe, restart)
        layout = self.layout(output_layout(pipe, last, stage))
        for instance in range(instances):
            mesh = self.controller.GetPostVSData(instance, 0, stage)
            if mesh.vertexResourceId == NULL:
                raise Failure(mesh.status or "RenderDoc has no shader output for it")
            output, first, count = self.rows(mesh.numIndices, mesh.indexResourceId, mesh.indexByteOffset, mesh.indexByteStride, restart)
            first += mesh.baseVertex
            stride = mesh.vertexByteStride
            output.update(layout=layout, streams=[self.stream(mesh.vertexResourceId, mesh.vertexByteOffset + first * stride, count * stride, stride)])
            draw["outputs"].append(output)
            if stage == rd.MeshDataStage.GSOut:
                draw["topology"] = name_of(mesh.topology, rd.Topology)
        return draw

    def state(self, pipe: Any) -> Json:
        if self.api == "Vulkan":
            own = self.controller.GetVulkanPipelineState()
            raster, depth = own.rasterizer, own.depthStencil
            tests, writes = depth.depthTestEnable, depth.depthWriteEnable
        else:
            own = getattr(self.controller, "Get{}PipelineState".format(self.api.replace("Open", "")))()
            raster, depth = own.rasterizer.state, own.depthState if self.api == "OpenGL" else own.outputMerger.depthStencilState
            tests, writes = depth.depthEnable, depth.depthWrites
        viewport, blends = pipe.GetViewport(0), list(pipe.GetColorBlends())
        colors = [(slot, resource_of(target)) for slot, target in enumerate(pipe.GetOutputTargets()) if resource_of(target) != NULL]
        shaded = pipe.GetShader(rd.ShaderStage.Pixel) != NULL
        state = {
            "viewport": [viewport.x, viewport.y, viewport.width, viewport.height],
            "frontCCW": raster.frontCCW, "cull": name_of(raster.cullMode, rd.CullMode),
            "depthTest": tests, "depthWrite": tests and writes, "depthFunction": name_of(depth.depthFunction, rd.CompareFunction),
            "colorWrite": shaded and any(slot >= len(blends) or blends[slot].writeMask != 0 for slot, _ in colors),
            "colorTargets": [self.texture(resource) for _, resource in colors],
            "bindings": [
                {"name": name, "texture": self.texture(resource)}
                for name, resource in (bindings(pipe) if shaded else ()) if resource in self.descriptions
            ],
        }
        if resource_of(pipe.GetDepthTarget()) != NULL:
            state["depthTarget"] = self.texture(resource_of(pipe.GetDepthTarget()))
        if blends and blends[0].enabled:
            state["blend"] = [name_of(factor, rd.BlendMultiplier) for factor in (blends[0].colorBlend.source, blends[0].colorBlend.destination)]
        return state

    def input(self, action: Any, pipe: Any, restart: Optional[int]) -> Json:
        if action.flags & rd.ActionFlags.Indexed:
            bound = pipe.GetIBuffer()
            start = bound.byteOffset + action.indexOffset * bound.byteStride
            vertices, first, count = self.rows(action.numIndices, bound.resourceId, start, bound.byteStride, restart)
            first += action.baseVertex
        else:
            vertices, first, count = {"count": action.numIndices}, action.vertexOffset, action.numIndices
        buffers, layout = pipe.GetVBuffers(), []
        ends: Dict[int, int] = {}  # For each buffer in use, where a vertex's last attribute ends.
        for a in pipe.GetVertexInputs():
            b = buffers[a.vertexBuffer] if 0 <= a.vertexBuffer < len(buffers) else None
            if a.used and not a.perInstance and not a.genericEnabled and b is not None and b.resourceId != NULL and b.byteStride > 0:
                ends[a.vertexBuffer] = max(ends.get(a.vertexBuffer, 0), a.byteOffset + a.format.ElementSize())
                layout.append(dict(format_of(a.format), name=a.name, stream=list(ends).index(a.vertexBuffer), offset=a.byteOffset))
        vertices.update(layout=self.layout(layout), streams=[])
        for slot, end in ends.items():
            b = buffers[slot]
            vertices["streams"].append(self.stream(b.resourceId, b.byteOffset + first * b.byteStride, (count - 1) * b.byteStride + end, b.byteStride))
        return vertices

    def rows(self, count: int, resource: Any, start: int, width: int, restart: Optional[int]) -> Tuple[Json, int, int]:
        """Saves a draw's indices, if it has any. Also returns the lowest one, and how many vertices they span."""
        if resource == NULL or width == 0:
            return {"count": count}, 0, count
        data = self.read(resource, start, count * width)
        used = set(array.array({1: "B", 2: "H", 4: "I"}[width], data[: len(data) // width * width]))
        indices = {"buffer": self.buffer(data), "bytes": width}
        if restart is not None:
            indices["restart"] = restart & ((1 << 8 * width) - 1)
            used.discard(indices["restart"])
        indices["first"] = min(used, default=0)
        return {"count": count, "indices": indices}, indices["first"], max(used, default=0) - indices["first"] + 1

    def stream(self, resource: Any, start: int, length: int, stride: int) -> Json:
        return {"buffer": self.buffer(self.read(resource, start, length)), "stride": stride}

    def read(self, resource: Any, start: int, length: int) -> bytes:
        # To RenderDoc, a length of 0 is the whole buffer.
        return bytes(self.controller.GetBufferData(resource, start, length)) if length > 0 and start >= 0 else b""

    def buffer(self, data: bytes) -> int:
        def save() -> Json:
            if len(self.part) + len(data) > PART_BYTES:
                self.close_part()
            self.part += data
            return {"file": "buffers/{}.bin".format(self.parts), "offset": len(self.part) - len(data), "length": len(data)}

        return self.buffers.place(hashlib.sha256(data).digest(), save)

    def close_part(self) -> None:
        if self.part:
            # Floats mostly shrink by a quarter, and unpacking them would take longer than all the rest of a conversion.
            sample = b"".join(self.part[at : at + 8192] for at in range(0, len(self.part), 1 << 18))
            shrinks = len(self.part) < 1 << 20 or 2 * len(zlib.compress(sample)) < len(sample)
            self.archive.writestr("buffers/{}.bin".format(self.parts), bytes(self.part), zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED)
            self.part, self.parts = bytearray(), self.parts + 1

    def layout(self, attributes: List[Json]) -> int:
        return self.layouts.place(repr(attributes), lambda: attributes)

    def texture(self, resource: Any) -> int:
        return self.textures.place(resource, lambda: self.save_texture(resource))

    def save_texture(self, resource: Any) -> Json:
        texture: Json = {"name": self.names.get(resource, "")}
        about = self.descriptions.get(resource)
        if about is None:
            return texture
        uses = {name_of(use.usage, rd.ResourceUsage) for use in self.controller.GetUsage(resource)}
        texture.update(
            width=about.width, height=about.height, format=about.format.Name(), type=name_of(about.type, rd.TextureType),
            presented=bool(about.creationFlags & rd.TextureCategory.SwapBuffer),
            rendered=any(use in ("ColorTarget", "DepthStencilTarget", "ResolveDst") or use.endswith("RWResource") for use in uses),
        )
        if texture["rendered"] or texture["presented"] or texture["type"] not in ("Texture2D", "Texture2DArray", "TextureRect"):
            return texture
        save, path = rd.TextureSave(), os.path.join(self.scratch, "texture.png")
        save.resourceId, save.destType, save.alpha = resource, rd.FileType.PNG, rd.AlphaMapping.Preserve
        save.mip = save.slice.sliceIndex = 0
        result = self.controller.SaveTexture(save, path)
        if result.OK():
            texture["file"] = "textures/{}.png".format(len(self.textures.items))
            self.archive.write(path, texture["file"], zipfile.ZIP_STORED)
        else:
            texture["error"] = result.Message()
        return texture


def draws_in(actions: Any) -> Iterator[Any]:
    kinds = rd.ActionFlags.Drawcall | getattr(rd.ActionFlags, "MeshDispatch", 0)
    for action in actions:
        if len(action.children) > 0:
            yield from draws_in(action.children)
        elif action.flags & kinds:
            yield action


def format_of(fmt: Any) -> Json:
    about = {"type": name_of(fmt.compType, rd.CompType), "count": fmt.compCount, "bytes": fmt.compByteWidth}
    if fmt.Special():
        about["packing"] = name_of(fmt.type, rd.ResourceFormatType)
    if fmt.BGRAOrder():
        about["bgra"] = True
    return about


def output_layout(pipe: Any, shader: Any, stage: Any) -> List[Json]:
    """RenderDoc stores a shader's outputs in the order of its signature, but with the position first."""
    stream = max(pipe.GetRasterizedStream(), 0) if stage == rd.MeshDataStage.GSOut else 0
    outputs = [o for o in pipe.GetShaderReflection(shader).outputSignature if o.stream == stream]
    outputs.sort(key=lambda o: bool(o.systemValue != rd.ShaderBuiltin.Position))
    if not outputs or outputs[0].systemValue != rd.ShaderBuiltin.Position:
        raise Failure("its shader writes no position")
    layout, offset = [], 0
    for o in outputs:
        size = max(rd.VarTypeByteSize(o.varType), 4)
        if pipe.HasAlignedPostVSData(stage):
            offset += -offset % (size * (4 if o.compCount == 3 else o.compCount))
        if o.systemValue in (rd.ShaderBuiltin.Position, rd.ShaderBuiltin.Undefined):
            kind = name_of(rd.VarTypeCompType(o.varType), rd.CompType)
            layout.append({"type": kind, "count": o.compCount, "bytes": size, "name": o.varName or o.semanticIdxName, "stream": 0, "offset": offset})
        offset += size * o.compCount
    return layout


def bindings(pipe: Any) -> Iterator[Tuple[str, Any]]:
    """Yields the name and the resource of all that the pixel shader reads."""
    stage = rd.ShaderStage.Pixel
    declared, bound = pipe.GetShaderReflection(stage).readOnlyResources, pipe.GetReadOnlyResources(stage, True)
    if hasattr(rd, "UsedDescriptor"):  # Since 1.33. A direct access to a heap has no declaration.
        for used in bound:
            yield declared[used.access.index].name if used.access.index < len(declared) else "", used.descriptor.resource
        return
    points = pipe.GetBindpointMapping(stage).readOnlyResources
    arrays = {(b.bindPoint.bindset, b.bindPoint.bind): b for b in bound}
    for declaration in declared:
        point = points[declaration.bindPoint]
        if point.used and (point.bindset, point.bind) in arrays:
            for element in arrays[point.bindset, point.bind].resources:
                if element.dynamicallyUsed:
                    yield declaration.name, element.resourceId


def parse_events(text: str) -> Events:
    match = re.fullmatch(r"\s*(\d*)\s*(-?)\s*(\d*)\s*", text)
    if not match or match.group(3) and not match.group(2):
        raise Failure('"{}" is no range of events, such as 100-250.'.format(text))
    first, dash, last = match.groups()
    return int(first or 0), int((last if dash else first) or sys.maxsize)


def export(controller: Any, path: str, events: Events, progress: Progress) -> str:
    """Writes the zip, whole or not at all, and returns a summary."""
    with tempfile.TemporaryDirectory(dir=os.path.dirname(os.path.abspath(path))) as scratch:
        draft = os.path.join(scratch, "frame.zip")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            draws = Exporter(controller, archive, scratch).run(events, progress)
        os.replace(draft, path)
    failures = ["Event {event} failed: {error}".format(**draw) for draw in draws if "error" in draw]
    return "\n".join(failures[:10] + ["Saved {} of {} draws to {}".format(len(draws) - len(failures), len(draws), path)])


class Panel:
    """Asks for the events and the file, and shows the progress. Closing it cancels the export.

    It is no modal dialog, because one of those holds Python's lock, which the replay thread needs.
    """

    def __init__(self, context: Any) -> None:
        self.context, self.qt = context, context.Extensions().GetMiniQtHelper()
        self.closed = threading.Event()
        self.window = self.qt.CreateToplevelWidget(TITLE, lambda *_: self.closed.set())
        self.label, self.events = self.qt.CreateLabel(), self.qt.CreateTextBox(True, lambda *_: None)
        self.button, self.bar = self.qt.CreateButton(self.start), self.qt.CreateProgressBar(True)
        self.qt.SetWidgetText(self.label, "Events, such as 100-250. Leave it empty for the whole frame.")
        self.qt.SetWidgetText(self.button, "Save as...")
        for widget in (self.label, self.events, self.button, self.bar):
            self.qt.AddWidget(self.window, widget)
        context.AddDockWindow(self.window, importlib.import_module("qrenderdoc").DockReference.NewFloatingArea, None)

    def update(self, change: Callable[[], object]) -> None:
        self.qt.InvokeOntoUIThread(lambda: None if self.closed.is_set() else change())

    def start(self, *_: Any) -> None:
        if not self.context.IsCaptureLoaded():
            self.qt.SetWidgetText(self.label, "Open a capture first.")
            return
        path = self.context.Extensions().SaveFileName(TITLE, os.path.splitext(self.context.GetCaptureFilename())[0] + ".zip", "Zip (*.zip)")
        if path:
            events = self.qt.GetWidgetText(self.events)
            self.qt.SetWidgetEnabled(self.button, False)
            self.context.Replay().AsyncInvoke("", lambda controller: self.work(controller, path, events))

    def work(self, controller: Any, path: str, events: str) -> None:
        try:
            outcome = export(controller, path if path.lower().endswith(".zip") else path + ".zip", parse_events(events), self.progress)
        except (Failure, OSError) as error:
            outcome = str(error)
        finally:
            controller.SetFrameEvent(self.context.CurEvent(), True)
            self.update(lambda: self.qt.SetWidgetEnabled(self.button, True))
        self.update(lambda: self.qt.SetWidgetText(self.label, outcome))

    def progress(self, done: int, total: int) -> None:
        if self.closed.is_set():
            raise Failure("Cancelled.")
        self.update(lambda: self.qt.SetProgressBarValue(self.bar, 100 * done // total))


def register(_version: str, context: Any) -> None:
    """RenderDoc calls this when the file is an extension's __init__.py."""
    tools = importlib.import_module("qrenderdoc").WindowMenu.Tools
    context.Extensions().RegisterWindowMenu(tools, [TITLE + "..."], lambda *_: Panel(context))


def run_in_shell(context: Any) -> None:
    # The shell runs scripts on a thread of its own, and widgets belong to the window's.
    context.Extensions().GetMiniQtHelper().InvokeOntoUIThread(lambda: Panel(context))


def print_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print("\r{} of {} draws".format(done, total), end="\n" if done == total else "", file=sys.stderr)


def run_in_terminal() -> None:
    parser = argparse.ArgumentParser(description="Saves the draws of a RenderDoc capture as a zip for meshferry.")
    parser.add_argument("capture", metavar="CAPTURE.rdc")
    parser.add_argument("output", metavar="OUT.zip")
    parser.add_argument("--events", metavar="FIRST-LAST", default="", help="only the draws among these events")
    args = parser.parse_args()
    if not args.output.lower().endswith(".zip"):
        parser.error("the output's name must end in .zip")
    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    capture = rd.OpenCaptureFile()
    try:
        events = parse_events(args.events)
        check(capture.OpenFile(args.capture, "", None), args.capture + " cannot be opened")
        result, controller = capture.OpenCapture(rd.ReplayOptions(), None)
        check(result, args.capture + " cannot be replayed on this machine")
        try:
            print(export(controller, args.output, events, print_progress))
        finally:
            controller.Shutdown()
    except (Failure, OSError) as error:
        sys.exit(str(error))
    finally:
        capture.Shutdown()
        rd.ShutdownReplay()


if "pyrenderdoc" in globals() and __name__ == "__main__":
    run_in_shell(globals()["pyrenderdoc"])
elif __name__ == "__main__":
    run_in_terminal()
