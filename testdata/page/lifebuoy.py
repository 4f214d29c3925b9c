"""Writes the page's sample: a lifebuoy as RenderDoc exports a Vulkan draw whose names were stripped, and its texture."""

import math
import struct
import zlib
from pathlib import Path

HERE = Path(__file__).parent
RING, TUBE, ROPE = 0.3, 0.085, 0.009
SIDE = 256
ROPE_V = 0.875  # the ring takes the texture above this, the rope the rest


def ring_centre(angle):
    return RING


def rope_centre(angle):
    """The rope is tied to the ring at its four white bands and hangs loose between them."""
    return RING + TUBE + ROPE / 2 + 0.045 * math.cos(2 * angle) ** 2


def tube(centre, radius, along, around, v_from, v_to):
    """A closed tube in the xy plane, as a grid of (position, uv, normal)."""
    for j in range(around + 1):
        turn = 2 * math.pi * j / around
        for i in range(along + 1):
            angle = 2 * math.pi * i / along
            x, y = math.cos(angle), math.sin(angle)
            normal = (x * math.cos(turn), y * math.cos(turn), math.sin(turn))
            position = [c + radius * n for c, n in zip((x * centre(angle), y * centre(angle), 0), normal)]
            yield [*position, i / along, v_from + (v_to - v_from) * j / around, *normal]


def capture():
    columns = [f"_input{n}.{axis}" for n, axes in enumerate(["xyz", "xy", "xyz"]) for axis in axes]
    vertices, rows = [], []
    for centre, radius, along, around, *v in [(ring_centre, TUBE, 48, 16, 0.01, ROPE_V - 0.02), (rope_centre, ROPE, 64, 5, ROPE_V + 0.02, 0.99)]:
        first = len(vertices)
        vertices += tube(centre, radius, along, around, *v)
        for j in range(around):
            for i in range(along + 1):
                for index in (first + (j + 1) * (along + 1) + i, first + j * (along + 1) + i):
                    rows.append([str(index), *(f"{round(value, 5) + 0: .5f}" for value in vertices[index])])
            rows.append(["--", *["Restart"] * len(columns)])
    lines = [["VTX", "IDX", *columns], *([str(number), *row] for number, row in enumerate(rows[:-1]))]
    return "".join(", ".join(line) + "\n" for line in lines)


def colour(x, y):
    if y >= ROPE_V * SIDE:
        return (214, 190, 140) if (x + y // 8) % 2 else (170, 142, 96)
    from_band = abs(x % 64 - 31.5)
    return (214, 190, 140) if from_band < 1 else (240, 238, 230) if from_band < 11 else (222, 72, 38)


def png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = b"".join(b"\0" + bytes(c for x in range(SIDE) for c in colour(x, y)) for y in range(SIDE))
    header = struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels, 9)) + chunk(b"IEND", b"")


(HERE / "lifebuoy.csv").write_text(capture())
(HERE / "lifebuoy_albedo.png").write_bytes(png())
