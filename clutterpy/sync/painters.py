"""Tells from an actor's class what its `paint` can add to the background, so that it need not always be called."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from ..text.labelled import MARKED, SHOWN_SPANS, Labelled

#: Anything; nothing; its text; and its text, in the `_label_box` that it may have.
ANYTHING, NOTHING, TEXT, TEXT_AT_TIMES = range(4)
# These add to what they inherit only while one property is set.
_OPTIONAL = {"clutterpy.widgets.widget.Widget": "outline_width", "clutterpy.widgets.fields.TextField": "icon"}
_NEED_A_PAINTER = MARKED, SHOWN_SPANS, "text_gradient", "text_outline_width"


@lru_cache(maxsize=256)
def _find(kind: Any, paint: object) -> tuple[int, tuple[str, ...]]:
    switches, others = [], []
    for base in [base for base in kind.__mro__ if "paint" in vars(base)][:-1]:
        name = _OPTIONAL.get(f"{base.__module__}.{base.__qualname__}")
        if name and getattr(kind, name) is getattr(base, name):
            switches.append(name)
        else:
            others.append(base)
    if not others:
        return NOTHING, tuple(switches)
    if issubclass(kind, Labelled) and all("_label_box" in vars(base) for base in others):
        return TEXT if kind._paints_plainly else TEXT_AT_TIMES, (*switches, *_NEED_A_PAINTER)
    return ANYTHING, ()


def content_of(actor: object) -> tuple[int, tuple[str, ...]]:
    """What an actor paints, as long as the properties that are named with it are not set."""
    kind: Any = type(actor)
    # A program or a test may assign another `paint`, to the actor or to its class.
    return (ANYTHING, ()) if kind.__dictoffset__ and "paint" in vars(actor) else _find(kind, kind.paint)
