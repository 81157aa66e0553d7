"""The last step of the cascade, which only styles with relative values take."""

from __future__ import annotations

from typing import Any

from renderlist import InvalidValueError

from ...actors.text import Text
from ...text import shaping
from ...text import style as text_styles
from .basics import Share
from .relative import FONT_SIZE, Basis, worked_out
from .values import Relative, Values, read_plain


def basis_of(inherited: Values, rem: float | None, is_dark: bool) -> Basis:
    size = inherited.get("font_size", FONT_SIZE)
    return Basis(size, size if rem is None else rem, inherited.get("color", Text.color.default), is_dark)


def compute(
    values: Values, inherited: Values, own: Values, rem: float | None, is_dark: bool
) -> list[tuple[str, InvalidValueError]]:
    """Replace each `Relative`. Returns the declarations that came to something out of range, and were passed over."""
    errors = []
    # The font's size and the colour go by the parent's, and all else by the widget's own.
    for names, by_parent in ((["font_size", "color"], True), (list(values), False)):
        basis = basis_of(inherited if by_parent else values | own, rem, is_dark)
        for name in names:
            while type(value := values.get(name)) is Relative:  # `border: 1em solid` takes two steps
                try:
                    values[name] = read_plain(value.name, worked_out(value.name, value.tokens, basis))[value.key]
                except InvalidValueError as error:
                    errors.append((value.name, error))
                    del values[name]
                    values |= {name: inherited[name]} if name in inherited else {}
    return errors


def line_spacing(values: Values) -> float:
    """What gives lines the height that "line-height" asks for."""
    style = text_styles.Style(**{name: values[name] for name in text_styles.Style._fields[:4] if name in values})
    factor, pixels = values["line-height"]
    natural = sum(shaping.extents(shaping.primary_font(style), style))
    return float(min(max((factor * style.font_size + pixels) / (natural or 1), 0.1), 100.0))


def take_shares(values: Values) -> Values:
    """Take out the values that wait for layout. They leave behind what holds until then."""
    for side, align in (("width", "x_align"), ("height", "y_align")):
        if type(values.get(side)) is Share:
            # It is what the widget asks for, and no minimum, or its parent could never shrink again.
            values[f"natural_{side}"] = values.pop(side)
            values.setdefault(f"min_{side}", 0.0)
            values.setdefault(align, "start")
    shares: dict[str, Any] = {}
    for name, value in values.items():
        if type(value) is Share or (isinstance(value, tuple) and Share in map(type, value)):
            shares[name], values[name] = value, None if name.startswith("natural") else 0.0
    return shares
