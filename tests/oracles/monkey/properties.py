"""The properties that a run can set. Each row takes the dice, and returns a value whose `str` is its source."""

from renderlist import Blend

from .dice import EFFECTS, Dice


def _flag(dice):
    return dice.chance(0.5)


def _fraction(dice):
    return dice.pick(0, 1, round(dice.random(), 2))


def _gradient(dice):
    colors = f"{dice.color()}, {dice.color()}"
    conic, pie = f"cp.ConicGradient({colors})", f"cp.ConicGradient({colors}, 'gold', stops=(0, .6, .6))"
    return dice.pick(None, f"cp.LinearGradient({colors})", f"cp.RadialGradient({colors})", conic, pie)


def _fit(dice):
    return dice.literal("fill", "contain", "cover")


def _effects(dice):
    chosen = dice.sample(range(EFFECTS), dice.pick(0, 1, 1, 2))
    return f"[{', '.join(f'e{index}' for index in chosen)}]"


def _constraints(dice):
    align = f"[cp.AlignConstraint({dice.actor()})]"
    bind = f"[cp.BindConstraint({dice.actor()}, {dice.literal('x', 'width', 'size', 'position')}, 5)]"
    return dice.pick("[]", align, bind)


COMMON = {
    "x": lambda dice: dice.number(-30, 200),
    "y": lambda dice: dice.number(-30, 150),
    "width": lambda dice: dice.pick(None, dice.number(0, 200), dice.number(40, 200)),
    "height": lambda dice: dice.pick(None, dice.number(0, 150), dice.number(30, 150)),
    "opacity": lambda dice: dice.pick(0, 0.3, 0.7, 1, 1),
    "visible": lambda dice: dice.chance(0.7),
    "background_color": Dice.color,
    "background_gradient": _gradient,
    "corner_radius": lambda dice: dice.number(0, 20),
    "rotation_z": lambda dice: dice.pick(0, 0, 90, dice.number(-60, 60)),
    "rotation_y": lambda dice: dice.pick(0, 0, dice.number(-70, 70), dice.number(110, 250)),
    "rotation_x": lambda dice: dice.pick(0, 0, dice.number(-70, 70)),
    "z": lambda dice: dice.pick(0, dice.number(-100, 100)),
    "scale_x": lambda dice: dice.pick(1, 1, 0.5, 2, -1, 0),
    "scale_y": lambda dice: dice.pick(1, 1.3, 0.5),
    "pivot": lambda dice: dice.pick((0, 0), (0.5, 0.5)),
    "translation_x": lambda dice: dice.number(-20, 20),
    "translation_y": lambda dice: dice.number(-20, 20),
    "clip_to_allocation": lambda dice: dice.chance(0.6),
    "clip": lambda dice: dice.pick(None, (5, 5, 60, 40), "cp.Path().ellipse(40, 30, 35)"),
    "padding": lambda dice: dice.number(0, 12),
    "margin": lambda dice: dice.number(0, 8),
    "x_expand": lambda dice: dice.pick(True, False, None),
    "y_expand": lambda dice: dice.pick(True, False, None),
    "x_align": lambda dice: dice.literal(None, "fill", "start", "center", "end"),
    "floating": lambda dice: dice.chance(0.3),
    "text_direction": lambda dice: dice.literal(None, "rtl", "ltr"),
    "enabled": lambda dice: dice.chance(0.7),
    "offscreen_redirect": lambda dice: dice.literal("auto", "always", "never"),
    "backdrop_blur": lambda dice: dice.pick(0, 0, 3),
    "effects": _effects,
    "blend": lambda dice: dice.literal("over", "over", *(each.value for each in Blend)),
    "mask": lambda dice: dice.pick(None, _gradient(dice), "t1", "PICTURE", dice.actor(), dice.actor()),
    "perspective": lambda dice: dice.pick(None, dice.number(60, 600)),
    "backface_visible": _flag,
    "shadow_color": Dice.color,
    "shadow_blur": lambda dice: dice.number(0, 6),
    "border_width": lambda dice: dice.number(0, 4),
    "min_width": lambda dice: dice.pick(None, dice.number(0, 90)),
    "constraints": _constraints,
}
TEXT_KINDS = ("Text", "Label", "TextArea", "TextField")
TEXT = {
    "text": Dice.text,
    "font_size": lambda dice: dice.number(8, 30),
    "color": Dice.color,
    "wrap": lambda dice: dice.literal("none", "word", "char"),
    "ellipsize": lambda dice: dice.literal("none", "end", "middle"),
    "text_align": lambda dice: dice.literal("start", "center", "justify", "end"),
    "line_spacing": lambda dice: dice.pick(1, 1.5),
    "text_gradient": _gradient,
    "text_outline_width": lambda dice: dice.pick(0, 1, 2.5),
}
WIDGET = {
    "classes": lambda dice: dice.literal("", "a", "b", "a b", "primary"),
    "font_size": lambda dice: dice.number(9, 22),
    "color": Dice.color,
}
#: The properties of a single class.
BY_KIND = {
    "Actor": {"layout": lambda dice: dice.pick(None, dice.layout())},
    "Clone": {"source": Dice.actor},
    "Polyline": {
        "points": lambda dice: f"m.WAVE[:{dice.pick(0, 1, 9, 40)}]",
        "stroke_width": lambda dice: dice.number(0, 9),
    },
    "Shape": {
        **dict.fromkeys(("trim_start", "trim_end", "trim_offset"), _fraction),
        "path": lambda dice: f"m.OUTLINES[{dice.randrange(3)}]",
        "fill": _gradient,
    },
    "Drawing": {"fit": _fit},
    "Particles": {"emitter": Dice.point, "gravity": Dice.point, "additive": _flag},
    **{kind: {"fit": _fit, "loop": _flag, "rate": lambda dice: dice.pick(0.5, 1, 3)} for kind in ("Video", "Lottie")},
    "Markdown": {**WIDGET, "text": Dice.document, "selectable": _flag},
    "Table": {**WIDGET, "frozen_columns": lambda dice: dice.randrange(3), "selects_cells": _flag, "editable": _flag},
    "TreeView": {**WIDGET, "checkable": _flag, "frozen_columns": lambda dice: dice.randrange(2)},
    "LogView": {**WIDGET, "max_lines": lambda dice: dice.pick(3, 40)},
    "Plot": {**WIDGET, "title": Dice.text, "y_label": Dice.text, "legend": _flag},
    "Calendar": {**WIDGET, "first_weekday": lambda dice: dice.randrange(7)},
    "Toolbar": {**WIDGET, "labels": _flag},
    "StatusBar": {**WIDGET, "text": Dice.text},
    "Tabs": {**WIDGET, "closable": _flag},
    "Splitter": {**WIDGET, "keep": lambda dice: dice.literal(None, "first", "second"), "vertical": _flag},
    "PageStack": {**WIDGET, "transition": lambda dice: dice.literal("slide", "fade", "zoom", "none")},
}

#: The common properties that are also set under an easing.
EASED = (
    *("x", "y", "opacity", "rotation_z", "rotation_y", "scale_x", "translation_x"),
    *("background_color", "padding", "corner_radius", "z"),
)
# Moves have the most short cuts, so they are chosen more often.
_MOVES = ("x", "y") * 3
#: The common properties that a flavour sets most of the time.
FAVOURITES = {
    "layout": (
        *("width", "height", "min_width", "padding", "margin", "x_expand", "y_expand", "x_align"),
        *("visible", "text_direction", "floating"),
    ),
    "render": (
        *_MOVES,
        *("translation_x", "translation_y", "opacity", "effects", "effects", "clip", "clip_to_allocation"),
        *("backdrop_blur", "offscreen_redirect", "rotation_y", "scale_x", "visible"),
        *("blend", "blend", "mask", "mask", "perspective", "backface_visible"),
    ),
}


def change(dice):
    """A line that sets a property of some actor."""
    actor = dice.actor()
    table = _own_table(dice, actor) if dice.chance(0.4) else COMMON
    if table is not COMMON:
        name = dice.pick(*table)
    elif dice.flavour in FAVOURITES and dice.chance(0.8):
        name = dice.choice(FAVOURITES[dice.flavour])
    else:
        name = dice.pick(*COMMON, *_MOVES)
    return f"put({actor!r}, {name!r}, {str(table[name](dice))!r})"


def eased_change(dice):
    """A line that starts a transition on some actor."""
    actor, name = dice.actor(), dice.choice(EASED)
    table = COMMON
    if dice.kinds[actor] == "Shape":
        table, name = BY_KIND["Shape"], dice.pick("trim_start", "trim_end", "trim_offset", "path")
    value = str(table[name](dice))
    return f"put({actor!r}, {name!r}, {value!r}, {dice.pick(0.1, 0.5)}, {dice.literal('linear', 'ease-out-back')})"


def _own_table(dice, actor):
    kind = dice.kinds[actor]
    if kind in TEXT_KINDS and dice.chance(0.7):
        return TEXT
    return BY_KIND.get(kind, WIDGET if actor in dice.widgets else COMMON)
