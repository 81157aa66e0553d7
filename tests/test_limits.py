"""Past each limit of docs/limits.md comes a clear refusal, within a cap on memory and on CPU time."""

import json
import os
import resource
import struct
import tempfile
import traceback
import zlib

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import testing, widgets

MEMORY, CPU_SECONDS = 2 * 2**30, 30
# Threads' stacks and buffers count towards the cap, so it must not depend on the number of cores.
THREADS = {"LP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}


def drawn(*actors, side=64, **properties):
    with cp.Stage(side, side, children=actors, **properties) as stage:
        return stage.snapshot()


def png(width, height):
    """A file whose header claims a size."""
    chunks = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(bytes(1000))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def gif(side, frames):
    frame = b"," + struct.pack("<4HB", 0, 0, 1, 1, 0) + b"\x02\x02D\x01\x00"
    return b"GIF89a" + struct.pack("<2H3B", side, side, 0x80, 0, 0) + bytes(6) + frame * frames + b";"


def svg(side, body=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">{body}</svg>'.encode()


def script(*objects):
    return cp.Script(json.dumps(objects))


def define(kind, id=None, **members):
    return {"type": f"Clutter{kind}", **({} if id is None else {"id": str(id)}), **members}


def nested(wrap, innermost, depth):
    for _ in range(depth):
        innermost = wrap(innermost)
    return innermost


def styled(sheet):
    with cp.Stage(64, 64, children=[widgets.Label("a")]) as stage, cp.collect_errors() as errors:
        widgets.StyleSheet(sheet).attach(stage)
        stage.snapshot()
    if errors:
        raise errors[0]


def doubled(source):
    return cp.Actor(children=[cp.Clone(source), cp.Clone(source)])


def forked(node):
    return cp.graph.Node(node, node)


def fine_dashes():
    cp.Path.from_svg("M0 0 H1000000").stroked(1, dashes=(0.01, 0.01))


def endless_repeats():
    with cp.Stage() as stage:
        stage.call_every(0.001, int)
        stage.advance(1e6)


def long_film():
    with cp.Stage(2000, 2000) as stage:
        testing.filmstrip(stage, range(200))


def font(data, size=0):
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.truncate(size or len(data))
        cp.load_font(file.name)


def woff(tables):
    """Each table is 16 MiB of zeros, and all share their packed bytes."""
    packed, start = zlib.compress(bytes(2**24), 1), 44 + 20 * tables
    header = struct.pack(">4sIIHHI24x", b"wOFF", 0x10000, start + len(packed), tables, 0, 0)
    return (
        header
        + b"".join(struct.pack(">4s4I", b"%4d" % n, start, len(packed), 2**24, 0) for n in range(tables))
        + packed
    )


def pasted(text):
    reasons, table = [], widgets.Table([["a", 1]], editable=True)
    table.rejected.connect(reasons.append)
    with cp.Stage(64, 64, children=[table]) as stage:
        table.current_cell, stage.clipboard = (0, "0"), text
        table.paste()
    if reasons:
        raise cp.InvalidValueError(reasons[0])


SPARSE_TABLE = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 250 + "\n"
ACTOR = define("Actor")
DOUBLING = [define("Actor", n + 1, children=[define("Clone", source=str(n))] * 2) for n in range(60)]
CHAIN = [define("Actor", n + 1, constraints=[define("BindConstraint", source=str(n))]) for n in range(500)]
SPANNING = [{**ACTOR, "layout::width": 1000}] * 21
VARIABLES = "".join(f"--v{n + 1}: var(--v{n}) var(--v{n});" for n in range(60))

#: What is past a limit, and words of its refusal.
PAST = {
    "stage side": (lambda: drawn(side=100_000), "limit of"),
    "stage side, scaled": (lambda: drawn(side=2000, scale_factor=64), "limit of"),
    "stage side, absurd": (lambda: drawn(side=1e30), "limit of"),
    "scale factor": (lambda: cp.Stage(scale_factor=65), "64"),
    "clones": (lambda: drawn(nested(doubled, cp.Actor(width=1, height=1, background_color="red"), 60)), "500,000"),
    "grid span": (lambda: cp.Actor(cell=(0, 0, 10**9, 1)), "1000"),
    "image pixels": (lambda: cp.Image(png(13_000, 13_000)), "160,000,000 pixels"),
    "image pixels, absurd": (lambda: cp.Image(png(2**30, 2**30)), "pixels"),
    "image pixels over frames": (lambda: cp.Image(gif(2000, 41)), "160,000,000 pixels"),
    "image frames": (lambda: cp.Image(gif(1, 10_001)), "10,000"),
    "svg side": (lambda: cp.Image(svg(20_000)), "16384"),
    "svg bytes": (lambda: cp.Image(svg(9, " " * 2**25)), "33,554,432 bytes"),
    "endless image file": (lambda: cp.Image("/dev/zero"), "no known image format"),
    "path points": (lambda: cp.Path().polyline(np.zeros((2_000_001, 2))), "2,000,000 points"),
    "path coordinates": (lambda: cp.Path().move_to(1e101, 0), "1e+100"),
    "stroke extent": (lambda: cp.Path.from_svg("M0 0 H1e8").stroked(1), "10,000,000 units"),
    "dashes": (fine_dashes, "100,000 dashes"),
    "sprites": (lambda: cp.Sprites(positions=np.zeros((2_000_001, 2))), "2,000,000 sprites"),
    "blur": (lambda: cp.BlurEffect(257), "256"),
    "shadow offset": (lambda: cp.DropShadowEffect(offset=(5000, 0)), "4096"),
    "deform grid": (lambda: cp.PageTurnEffect(columns=513), "512"),
    "text length": (lambda: cp.Text("a" * 10_000_001), "10,000,000"),
    "font size": (lambda: cp.Text("a", font_size=10_001), "10000"),
    "markup depth": (lambda: cp.Text(markup="<b>" * 50_000 + "a" + "</b>" * 50_000), "100"),
    "duration": (lambda: cp.Timeline(2e9), "1e+09"),
    "group depth": (lambda: nested(lambda inner: cp.TransitionGroup(inner), cp.Timeline(1), 65), "64 deep"),
    "repeats in a step": (endless_repeats, "repeat"),
    "script bytes": (lambda: cp.Script.from_file("/dev/zero"), "32 MiB"),
    "script objects": (lambda: script(*[ACTOR] * 200_001), "200,000 objects"),
    "script nesting": (lambda: cp.Script('{"type": "ClutterActor", "children": [' * 99_999), "400 deep"),
    "script constraints": (lambda: script(define("Actor", 0), *CHAIN), "400 deep"),
    "script clones": (lambda: script(define("Actor", 0), *DOUBLING), "250,000"),
    "script spans": (lambda: script(define("Actor", children=SPANNING, layout_manager=define("GridLayout"))), "20,000"),
    "script stage": (lambda: script(define("Stage", width=16_385)), "16384"),
    "script numbers": (lambda: script(define("Actor", x=2e9)), "1,000,000,000"),
    "sheet bytes": (lambda: widgets.StyleSheet.from_file("/dev/zero"), "1,000,000 bytes"),
    "sheet nesting": (lambda: styled("Label { color: " + "(" * 50_000 + "}"), "16 deep"),
    "selector steps": (lambda: styled("Label " * 33 + "{}"), "32 steps"),
    "sheet tokens": (lambda: styled(f"Label {{ --v0: 1px; {VARIABLES} padding: var(--v60) }}"), "1000 tokens"),
    "sheet lengths": (lambda: styled("Label { padding: 200000px }"), "100000"),
    "sheet name": (lambda: styled("Label { " + "a" * 900_000 + ": red }"), "no property"),
    "sheet denials": (lambda: styled("@media " + "not " * 5000 + "all {}"), "expected a query"),
    "markdown bytes": (lambda: widgets.Markdown.from_file("/dev/zero"), "500,000 characters"),
    "markdown cells": (lambda: widgets.Markdown(SPARSE_TABLE * 300), "20,000"),
    "markdown nesting": (lambda: widgets.Markdown("> " * 200_000), "16 deep"),
    "markdown images": (lambda: widgets.Markdown("![a](b)" * 201), "200 images"),
    "font bytes": (lambda: font(b"OTTO", 2**30 + 1), "1,073,741,824"),
    "font faces": (lambda: font(b"ttcf" + struct.pack(">II", 0x10000, 5000) + bytes(20_000)), "4,096"),
    "web font, unpacked": (lambda: font(woff(200)), "exceeds maximum"),
    "endless font file": (lambda: cp.load_font("/dev/zero"), "not a whole"),
    "columns of an array": (lambda: widgets.Table(np.broadcast_to(0, (9, 10**9))), "10,000"),
    "columns of a dict": (lambda: widgets.Table(dict.fromkeys(range(10_001), ())), "10,000"),
    "columns of rows": (lambda: widgets.Table([[0] * 10**6] * 40), "10,000"),
    "sorted rows": (lambda: widgets.Table(np.broadcast_to(0, (10**8, 1))).sort("0"), "10,000,000"),
    "pasted cells": (lambda: pasted("\t" * 50_000_000), "1,000,000"),
    "pasted characters": (lambda: pasted("a" * 100_000_001), "100,000,000"),
    "pasted value": (lambda: pasted("a\t" + "x" * 10**6), "is not a whole number"),
    "graph bytes": (lambda: cp.graph.load("/dev/zero"), "16 MiB"),
    "graph depth": (lambda: drawn(frame_graph=nested(cp.graph.Node, cp.graph.painter(), 5000)), "100 deep"),
    "graph views": (lambda: drawn(frame_graph=nested(forked, cp.graph.painter(), 60)), "1024 leaves"),
    "attachments": (lambda: cp.graph.RenderTarget(*"abcde"), "up to 4"),
    "view items": (lambda: widgets.ListView(range(10**9 + 1)), "1,000,000,000"),
    "film pixels": (long_film, "536,870,912 pixels"),
}


def is_red(actor):
    assert tuple(drawn(actor)[4, 4]) == (255, 0, 0, 255)


def red(side, **properties):
    return cp.Actor(width=side, height=side, background_color="red", **properties)


def recovers():
    with cp.Stage(16_384, 16_384, background_color="red") as stage:
        with pytest.raises(cp.ContextError, match="out of memory"):
            stage.update()
        stage.width = stage.height = 8
        assert tuple(stage.snapshot()[4, 4]) == (255, 0, 0, 255)


RED = np.full((2, 2, 4), (255, 0, 0, 255), np.uint8)
CLIPPING = {"width": 60, "height": 60, "rotation_z": 0.001, "clip_to_allocation": True}

#: Each would exhaust the caps if its cost followed its size, and not what is seen of it.
WITHIN = {
    "deep tree": lambda: is_red(nested(lambda inner: cp.Actor(children=[inner]), red(9), 5000)),
    "deep clips": lambda: is_red(nested(lambda inner: cp.Actor(children=[inner], **CLIPPING), red(9), 500)),
    "vast blurred actor": lambda: is_red(red(1e8, x=-1e4, y=-1e4, effects=[cp.BlurEffect(256)])),
    "usable after running out of memory": recovers,
    "vast tiling": lambda: is_red(cp.Image(RED, fit="tile", width=1e9, height=1e9)),
    "image past the GL limit": lambda: is_red(cp.Image(np.tile(RED, (5, 50_000, 1)))),
    "cell past the limit of a text": lambda: drawn(widgets.Table([["a" * 10_000_001]], width=64, height=64)),
    "far cell": lambda: is_red(cp.Actor(layout=cp.GridLayout(), children=[red(9, cell=(10**9, 10**9, 1, 1))])),
}


def outcome(case):
    """What the case raises, in a capped process of its own."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        try:
            case()
            result = "accepted"
        except cp.Error as error:
            result = f"refused: {error}"
        except BaseException:
            result = traceback.format_exc(-2)
        os.write(writer, result.encode()[:4000])
        os._exit(0)
    os.close(writer)
    with open(reader, errors="replace") as pipe:
        result = pipe.read()
    status = os.waitpid(child, 0)[1]
    return result or f"killed, with status {status}"


def outcomes(cases):
    """Forking is safe here, in a new interpreter that has no GL context, and spares each case the imports."""
    print(json.dumps({name: outcome(case) for name, case in cases.items()}))


@pytest.mark.slow
def test_past_a_limit_comes_a_short_refusal_that_names_it(python):
    code = "from tests.test_limits import *; outcomes({name: case for name, (case, _) in PAST.items()})"
    results = json.loads(python(code, **THREADS))
    assert results.keys() == PAST.keys()
    wrong = {
        name: result
        for name, result in results.items()
        if not (result.startswith("refused: ") and PAST[name][1] in result and len(result) < 1000)
    }
    assert wrong == {}


@pytest.mark.slow
def test_extremes_within_the_limits_are_drawn(python):
    results = json.loads(python("from tests.test_limits import *; outcomes(WITHIN)", **THREADS))
    assert results == dict.fromkeys(WITHIN, "accepted")
