"""Text: styles, scripts, wrapping, zooming and editing. Click a field and type."""

from functools import partial
from typing import Any

from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w

INK, MUTED, ACCENT, CARD, WELL = "#e8eaf2", "#8b90a8", "#ffb454", "#222536", "#161824"
PROSE = (
    "A paragraph is shaped once and then broken into lines. Glyphs sit at quarter-pixel positions, "
    "so the spacing stays even at every size and every scale."
)
ARABIC = "تُشكَّل الفقرة مرة واحدة ثم تُقسَّم إلى أسطر، وتبدأ من اليمين."
STYLES = (
    "<b>Bold</b>, <i>italic</i>, <u>underlined</u>, <s>struck</s> and <tt>monospaced</tt>.\n"
    f"E = mc<sup>2</sup> and H<sub>2</sub>O, in <span color='{ACCENT}' size='150%'>colour</span> or "
    f"<span background='{ACCENT}' color='{WELL}'> marked </span>.\n"
    f"<span letter_spacing='4px' color='{MUTED}'>SPACED OUT</span> and {cp.escape_markup('<escaped & safe>')}"
)
# Scripts that Inter lacks come from DejaVu Sans.
Text = partial(cp.Text, font_family="Inter")


def card(heading: str, cell: tuple[int, int], *children: cp.Actor) -> cp.Actor:
    label = Text(heading.upper(), font_size=11, font_weight="bold", letter_spacing=1.5, color=ACCENT)
    for child in (label, *children):
        child.x_align = "fill"
    return cp.Actor(
        x=24 + cell[0] * 424,
        y=84 + cell[1] * 172,
        width=408,
        height=156,
        padding=16,
        corner_radius=12,
        background_color=CARD,
        layout=cp.BoxLayout(orientation="vertical", spacing=8),
        children=[label, *children],
    )


class Field(w.Widget, cp.EditableText):
    """An `EditableText` that screen readers know, since it is also a widget."""

    @property
    def accessible_value(self) -> str:
        return "•" * len(self.text) if self.password else self.text


def field(name: str, text: str = "", **properties: Any) -> cp.EditableText:
    properties |= {"text": text, "role": "text-area" if properties.get("multiline") else "text-field"}
    properties |= {"font_family": "Inter", "font_size": 14, "color": INK, "background_color": WELL}
    return Field(accessible_name=name, corner_radius=6, padding=(5, 8), **properties)


def build() -> cp.Stage:
    stage = cp.Stage(880, 608, title="Text", background_color=WELL)
    path = "projects/atlas/renders/2024/autumn/final/harbour-at-night-with-fog.png"
    name = field("Sample", "Select, copy and undo: שלום עולם", selection=(8, 12))
    empty = field("Empty", placeholder="A placeholder")
    zoomed = Text("Sharp", x=760, y=34, font_size=12, color=INK, rotation_z=-8, pivot=(0.5, 0.5))
    cards = [
        card("Markup", (0, 0), Text(markup=STYLES, color=INK, line_spacing=1.5)),
        card(
            "Scripts",
            (1, 0),
            Text("Γειά σου, Привет, Բարեւ, გამარჯობა", font_size=17, color=INK),
            Text("Mixed: שלום 123 עולם and مرحبا, in order", font_size=17, color=INK),
            Text(ARABIC, font_size=17, color=INK, wrap=True),
        ),
        card("Justified", (0, 1), Text(PROSE, font_size=17, color=INK, wrap=True, text_align="justify")),
        card(
            "Ellipsis",
            (1, 1),
            *(Text(path, color=INK, ellipsize=where) for where in ("start", "middle")),
            Text(PROSE, color=MUTED, wrap=True, ellipsize=True, max_lines=2),
        ),
        card("Fields", (0, 2), name, empty, field("Password", "correct horse", password=True)),
        card("Many lines", (1, 2), field("Notes", f"{PROSE}\n{ARABIC}", multiline=True, height=102)),
    ]
    title = Text("Text in any script", x=24, y=22, font_size=32, font_weight="bold", color=INK)
    for actor in (title, *cards, zoomed):
        stage.add_child(actor)
    zoomed.scale_x = zoomed.scale_y = 2
    with zoomed.easing(3, "ease-in-out-cubic"):
        zoomed.scale_x = zoomed.scale_y = 3.5
    stage.key_focus = name
    return stage


if __name__ == "__main__":
    launch(build)
