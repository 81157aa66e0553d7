"""Paths that are compared with Cairo. `record_cairo.py` draws them into `cairo.png`, one below the other."""

SIZE = 64
_STAR = "M32 3 L50 59 L3 24 L61 24 L14 59 Z"
_RINGS = "M4 32 A28 28 0 0 1 60 32 A28 28 0 0 1 4 32 Z M18.5 32 A13.5 13.5 0 0 1 45.5 32 A13.5 13.5 0 0 1 18.5 32 Z"
_ZIGZAG = "M10.3 52 L22 16.4 L38 48 L54 14"
_LOOP = "M8 54 C90 -10 -26 -10 56 54"

#: SVG path data, and the properties of the shape. Without a stroke width, it is filled.
CASES = {
    "non-zero star": (_STAR, {}),
    "even-odd star": (_STAR, {"fill_rule": "even-odd"}),
    "non-zero rings": (_RINGS, {}),
    "even-odd rings": (_RINGS, {"fill_rule": "even-odd"}),
    "curves": ("M6 40 C6 4 30 4 32 24 S60 10 58 40 Q50 62 32 50 T6 40", {}),
    "abutting, wound both ways": ("M4 4 L60 10 L8 60 Z M60 10 L8 60 L58 58 Z", {}),
    "sliver": ("M2 2 L62 40.3 L62 41 Z", {}),
    "small arcs": ("M14 20 A26 14 30 0 1 50 30 A20 30 -20 0 0 14 50 Z", {}),
    "large arcs": ("M24 30 A16 11 25 1 1 40 30 L40 36 A12 12 0 1 1 24 36 A5 5 0 1 0 24 30", {}),
    "arc too short for its chord": ("M8 36 a3 2 0 0 1 48 -6 z", {}),
    "miter and butt": (_ZIGZAG, {"stroke_width": 7}),
    "round and round": (_ZIGZAG, {"stroke_width": 9, "stroke_join": "round", "stroke_cap": "round"}),
    "bevel and square": (_ZIGZAG, {"stroke_width": 8, "stroke_join": "bevel", "stroke_cap": "square"}),
    "past the miter limit": (_ZIGZAG, {"stroke_width": 7, "miter_limit": 2}),
    "closed": ("M32 10 L54 52 L10 52 Z", {"stroke_width": 6}),
    "crossing itself": (_LOOP, {"stroke_width": 7}),
    "retraced": ("M8 20.5 L56 30 L8 20.5 M8 50.3 H56 M8 50.3 H56", {"stroke_width": 3, "stroke_join": "round"}),
    "hairline": (_LOOP, {"stroke_width": 0.5}),
    "dashes": (_LOOP, {"stroke_width": 4, "dashes": (8, 4, 2, 4), "dash_offset": 3}),
    "odd dashes": (_ZIGZAG, {"stroke_width": 3, "dashes": (7,), "dash_offset": -2}),
    "dots": ("M8 10 H56 V54 H8", {"stroke_width": 6, "dashes": (0, 9), "stroke_cap": "round"}),
    "dashed circle": ("M8 32 A24 24 0 0 1 56 32 A24 24 0 0 1 8 32 Z", {"stroke_width": 5, "dashes": (13, 6)}),
    "wider than its bend": ("M24 32 A8 8 0 0 1 40 32 A8 8 0 0 1 24 32 Z", {"stroke_width": 14}),
}
