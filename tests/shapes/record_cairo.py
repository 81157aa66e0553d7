"""Records `cairo.png`: the coverage that Cairo gives each of the cases. It needs CairoSVG, and not clutterpy."""

import io
from pathlib import Path

import cairosvg
from cases import CASES, SIZE
from PIL import Image

_ATTRIBUTES = {
    "fill_rule": "fill-rule",
    "stroke_width": "stroke-width",
    "stroke_join": "stroke-linejoin",
    "stroke_cap": "stroke-linecap",
    "miter_limit": "stroke-miterlimit",
    "dashes": "stroke-dasharray",
    "dash_offset": "stroke-dashoffset",
}
# Cairo flattens curves to a tenth of a pixel. Drawn larger and averaged, that error all but goes.
_ZOOM = 4

sheet = Image.new("L", (SIZE, SIZE * len(CASES)))
for index, (data, style) in enumerate(CASES.values()):
    values = {key: " ".join(map(str, value)) if key == "dashes" else value for key, value in style.items()}
    attributes = " ".join(f'{_ATTRIBUTES[key]}="{value}"' for key, value in values.items()).replace(
        "even-odd", "evenodd"
    )
    paint = 'fill="none" stroke="black"' if "stroke_width" in style else ""
    svg = f'<svg width="{SIZE}" height="{SIZE}"><path d="{data}" {paint} {attributes}/></svg>'
    png = cairosvg.svg2png(svg.encode(), scale=_ZOOM)
    sheet.paste(Image.open(io.BytesIO(png)).getchannel("A").reduce(_ZOOM), (0, index * SIZE))
sheet.save(Path(__file__).with_name("cairo.png"), optimize=True)
