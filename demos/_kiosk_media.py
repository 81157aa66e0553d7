"""Makes what the kiosk shows: a looping film of the sky, pictures, and two SVG drawings."""

import io
import math
from functools import cache

import numpy as np
from _landscapes import landscape

import clutterpy as cp

try:
    import av
except ImportError:
    raise SystemExit("The kiosk needs two extras. In a clone: pip install '.[svg,video]'") from None

LOOP_SECONDS, FPS = 6, 20
AURORA = """
uniform float turn;
vec4 effect(vec2 uv) {
    vec3 light = mix(vec3(0.02, 0.03, 0.10), vec3(0.05, 0.09, 0.22), uv.y);
    for (float band = 1.0; band < 3.5; band++) {
        float hem = 0.16 + 0.13 * band + 0.07 * sin(uv.x * (3.0 + band) + band * 2.1 + turn);
        float above = hem - uv.y, rays = 0.75 + 0.25 * sin(uv.x * 34.0 + band * 5.0 - turn);
        float glow = smoothstep(-0.04, 0.02, above) * exp(-max(above, 0.0) * 11.0) * rays;
        light += glow * mix(vec3(0.26, 0.06, 0.40), vec3(0.00, 0.46, 0.30), (band - 1.0) / 2.0);
    }
    return vec4(light, 1.0);
}
"""

#: The id, name, outline and colour of each room, its door on the corridor, and what it holds.
ROOMS = [
    ("ice", "Ice", "M40 40 H300 V240 H40 Z", "#24527a", (230, 240), "Cores that hold 100,000 winters."),
    ("light", "Light", "M300 40 H520 V240 H300 Z", "#4b3a8c", (410, 240), "Why the sky glows green and violet."),
    ("dome", "Dome", "M520 40 H660 A100 100 0 0 1 660 240 H520 Z", "#7a3569", (590, 240), "A show on every hour."),
    ("sea", "Sea", "M40 300 H240 V500 H90 L40 450 Z", "#17605f", (170, 300), "Life under two metres of ice."),
    ("maps", "Maps", "M240 300 H500 V500 H240 Z", "#2f6140", (370, 300), "Four centuries of blank spaces."),
    ("cafe", "Café", "M500 300 H760 V420 Q760 500 680 500 H500 Z", "#7d4b22", (630, 300), "Soup, buns and a view."),
]
ENTRANCE = 770, 270


@cache
def sky() -> bytes:
    """An MP4 file, filmed from a stage of its own. It is lossless, so that every machine makes the same pictures."""
    aurora, file = cp.ShaderEffect(AURORA, turn=0.0), io.BytesIO()
    screen = cp.Actor(width=320, height=180, background_color="black", effects=[aurora])
    with cp.Stage(320, 180, children=[screen]) as stage, av.open(file, "w", "mp4") as film:
        stream = film.add_stream("libx264", FPS, {"qp": "0", "preset": "ultrafast"}, width=320, height=180)
        for frame in range(LOOP_SECONDS * FPS):
            aurora.turn = math.tau * frame / (LOOP_SECONDS * FPS)
            film.mux(stream.encode(av.VideoFrame.from_ndarray(stage.snapshot(), "rgba")))
        film.mux(stream.encode())
    return file.getvalue()


@cache
def plate(seed: int, light: str) -> cp.Texture:
    return cp.Texture(np.asarray(landscape(seed, light)))


def svg(width: int, height: int, elements: list[str]) -> str:
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="Inter">'
    return "\n".join([head, *elements, "</svg>"])


def mountains() -> str:
    rng, xs, ridges = np.random.default_rng(5), np.linspace(0, 1600, 33), []
    for level, color in (610, "#0d1730"), (720, "#070c1c"):
        ys = level + np.interp(xs, xs[::4], rng.normal(0, 45, 9)) + rng.normal(0, 12, len(xs))
        points = " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(xs, ys, strict=True))
        ridges.append(f'<polygon points="0,900 {points} 1600,900" fill="{color}"/>')
    return svg(1600, 900, ridges)


def floor_plan() -> str:
    """Each room has showcases, whose numbers can be read only from near."""
    rooms, details = ['<path d="M40 240 H780 V300 H40 Z" fill="#1c2745"/>'], []
    for number, (id, name, outline, color, (door_x, door_y), _) in enumerate(ROOMS, 1):
        rooms.append(f'<path id="{id}" class="room" d="{outline}" fill="{color}" stroke="#cfe0ff" stroke-width="3"/>')
        left, top, right, bottom = cp.Path.from_svg(outline).bounds
        x, y = (left + right) / 2, (top + bottom) / 2
        details.append(f'<rect x="{door_x - 14}" y="{door_y - 2}" width="28" height="4" fill="#1c2745"/>')
        details.append(f'<text x="{x}" y="{y - 14}" font-size="28" font-weight="600" fill="white">{name}</text>')
        for case in range(4):
            middle = x + 28 * (case - 1.5)
            details += [
                f'<rect x="{middle - 11}" y="{y + 10}" width="22" height="22" rx="3" fill="#0b1226"/>',
                f'<circle cx="{middle}" cy="{y + 19}" r="5" fill="{color}" stroke="#ffd479" stroke-width="0.5"/>',
                f'<text x="{middle}" y="{y + 29}" font-size="3" fill="white">Case {number}.{case + 1}</text>',
            ]
    return svg(800, 540, [*rooms, '<g text-anchor="middle">', *details, "</g>"])
