"""Records pango.json: where Pango puts glyphs and carets, with only the bundled and test fonts.

Run it with a Python that has PyGObject and Pango 1.50 or newer. It does not use clutterpy.
"""

import json
import os
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIZE = 32
ARABIC = "يولد جميع الناس أحرارًا متساوين في الكرامة والحقوق"
CASES = {
    "latin": ("AVATAR office, To. cafe\u0301", None),
    "arabic": ("السَّلَامُ عليكم لا إله", None),
    "hebrew": ("שָׁלוֹם עולם (טוב)", None),
    "devanagari": ("हिन्दीक्षत्रियकर्मद्विश्री", None),
    "mixed": ("abc שלום 123 עולם def (مرحبا ٤٥) end", None),
    "mixed-rtl": ("שלום abc def, 12.5% עולם!", None),
    "isolates": ("a \u2067שלום b!\u2069 c", None),
    "three-scripts": ("aहिन्दीשלוםb", None),
    "wrapped-latin": ("The well-known quick (brown) fox, e.g. and/or jumps over 3.14 lazy dogs", 210),
    "wrapped-arabic": (ARABIC, 260),
    "wrapped-mixed": ("one two אחת שתיים שלוש ארבע three four", 270),
}


def main(folder):
    fonts = HERE / "fonts", HERE.parent.parent / "clutterpy" / "text" / "data"
    config = Path(folder, "fonts.conf")
    config.write_text(
        f"<fontconfig>{''.join(f'<dir>{d}</dir>' for d in fonts)}<cachedir>{folder}</cachedir></fontconfig>"
    )
    os.environ["FONTCONFIG_FILE"] = str(config)
    import gi

    gi.require_version("Pango", "1.0")
    gi.require_version("PangoCairo", "1.0")
    from gi.repository import Pango, PangoCairo

    context = PangoCairo.FontMap.get_default().create_context()
    context.set_round_glyph_positions(False)
    # Twenty times too large, so that hinting and rounding vanish.
    zoom, cases = 20, {}
    unit = Pango.SCALE * zoom
    for name, (text, width) in CASES.items():
        layout = Pango.Layout(context)
        layout.set_font_description(Pango.FontDescription.from_string(f"DejaVu Sans {SIZE * zoom}px"))
        layout.set_text(text, -1)
        layout.set_width(-1 if width is None else width * unit)
        lines = []
        for line in json.loads(layout.serialize(Pango.LayoutSerializeFlags.OUTPUT).get_data())["output"]["lines"]:
            glyphs, x = [], 0
            for glyph in (glyph for run in line["runs"] for glyph in run["glyphs"]):
                place = (x + glyph.get("x-offset", 0)) / unit, glyph.get("y-offset", 0) / unit
                if glyph["glyph"] != Pango.GLYPH_EMPTY:
                    glyphs.append([glyph["glyph"], *(round(each, 2) for each in place)])
                x += glyph["width"]
            lines.append({"start": len(text.encode()[: line["start-index"]].decode()), "glyphs": glyphs})
        cases[name] = {"text": text, "width": width, "lines": lines}
        if width is None:
            edges = [layout.index_to_pos(len(text[:i].encode())).x / unit for i in range(len(text))]
            cases[name]["leading_edges"] = [round(edge, 2) for edge in edges]
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(case, ensure_ascii=False)}" for name, case in cases.items())
    head = f'"pango": "{Pango.version_string()}", "size": {SIZE}'
    (HERE / "pango.json").write_text(f'{{{head}, "cases": {{\n{rows}\n}}}}\n', "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
