"""Finds what an edit changed, as the lengths of the `head` and the `tail` that two versions share.

Nothing here loops in Python over characters or spans, so the cost for a long text is that of a few copies.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import compress, count, repeat
from operator import attrgetter, itemgetter, ne, or_, sub
from typing import TYPE_CHECKING, Any

import numpy as np

from .style import Span, Style, StyleRuns, cut, resolve, shifted

if TYPE_CHECKING:
    from numpy.typing import NDArray

_STYLE_FIELDS = tuple(field.name for field in fields(Span) if field.kw_only)
_style, _start, _end = attrgetter(*_STYLE_FIELDS), attrgetter("start"), attrgetter("end")
_run_end, _run_style = itemgetter(0), itemgetter(1)
# Up to this many spans, resolving them all costs less than finding those that changed.
_FEW_SPANS = 8


def shared_ends(
    old: str, new: str, old_styles: StyleRuns, styles: StyleRuns, from_end: bool = False
) -> tuple[int, int]:
    """How many characters at the start and at the end are the same, and in the same style. They do not overlap.

    With `from_end`, only the end is compared.
    """
    head = tail = shorter = min(len(old), len(new))
    if len(styles) > 1 or len(old_styles) > 1 or styles[0][1] != old_styles[0][1]:
        head, tail = _styled_head(old_styles, styles), _styled_tail(old_styles, styles)
    head = 0 if from_end else _matching(old, new, head, from_end=False)
    return head, _matching(old, new, min(tail, shorter - head), from_end=True)


def shared_items(old: NDArray[Any], new: NDArray[Any], head: int, tail: int) -> tuple[int, int]:
    """`head` and `tail`, shortened to where two arrays are equal too."""
    before = np.flatnonzero(old[:head] != new[:head])
    after = np.flatnonzero(old[len(old) - tail :] != new[len(new) - tail :])
    return int(before[0]) if len(before) else head, tail - 1 - int(after[-1]) if len(after) else tail


def _matching(old: str, new: str, limit: int, from_end: bool) -> int:
    """How many characters, up to `limit`, two strings share at one end."""
    low = 0
    while low < limit:
        middle = (low + limit + 1) // 2
        if from_end:
            same = old.endswith(new[len(new) - middle : len(new) - low], 0, len(old) - low)
        else:
            same = old.startswith(new[low:middle], low)
        low, limit = (middle, limit) if same else (low, middle - 1)
    return low


def _styled_head(old: StyleRuns, new: StyleRuns) -> int:
    """How many characters at the start have the same style."""
    index = next(compress(count(), map(ne, old, new)), min(len(old), len(new)) - 1)
    if old[index][1] == new[index][1]:
        return min(old[index][0], new[index][0])
    return old[index - 1][0] if index else 0


def _styled_tail(old: StyleRuns, new: StyleRuns) -> int:
    """How many characters at the end have the same style."""
    styles = map(ne, map(_run_style, reversed(old)), map(_run_style, reversed(new)))
    shifts = map(sub, map(_run_end, reversed(old)), map(_run_end, reversed(new)))
    differing = map(or_, styles, map(ne, shifts, repeat(old[-1][0] - new[-1][0])))
    alike = next(compress(count(), differing), min(len(old), len(new)))
    return min(runs[-1][0] - (runs[-alike - 1][0] if alike < len(runs) else 0) for runs in (old, new))


def resolve_again(runs: StyleRuns, old: Sequence[Span], length: int, base: Style, spans: Sequence[Span]) -> StyleRuns:
    """`resolve(length, base, spans)`, given the `runs` of the `old` spans. Spans that only moved are passed over."""
    if len(spans) <= _FEW_SPANS or list(map(_style, old)) != list(map(_style, spans)):
        return resolve(length, base, spans)
    old_length = runs[-1][0]
    before, after = _offsets(old, old_length), _offsets(spans, length)
    head = int(np.minimum(before, after)[before != after].min(initial=min(old_length, length)))
    before_end, after_end = old_length - before, length - after
    tail = int(np.minimum(before_end, after_end)[before_end != after_end].min(initial=min(old_length, length) - head))
    # One unchanged character on each side lets the new runs join the old ones.
    start, end = max(head - 1, 0), min(length - tail + 1, length)
    near = np.flatnonzero((after[0] < end) & (after[1] > start))
    middle = resolve(end, base, [spans[index] for index in near.tolist()])
    first = cut(runs, 0, head)[:-1] if head else ()
    middle = shifted(cut(middle, start, end), start)
    if not tail:
        return first + middle
    return first + middle[:-1] + shifted(cut(runs, old_length - tail, old_length), length - tail)


def _offsets(spans: Sequence[Span], length: int) -> NDArray[np.int64]:
    """A row of starts and a row of ends, none beyond `length`."""
    offsets = np.array([list(map(_start, spans)), list(map(_end, spans))])
    clipped: NDArray[np.int64] = np.minimum(offsets, length).astype(np.int64)
    return clipped


def moved_spans(spans: tuple[Span, ...], start: int, end: int, inserted: int) -> tuple[Span, ...]:
    """The spans once `inserted` characters have replaced `text[start:end]`. Those left empty are dropped."""
    old = np.array([list(map(_start, spans)), list(map(_end, spans))], object)  # offsets may be of any size
    new = np.where(old < start, old, np.maximum(old, end) - end + start + inserted)
    if start < end:  # what is typed takes the style of what it replaces, or else of the character before it
        new[0, old[0] == start] = start
    moved = (new != old).any(axis=0)
    result = np.fromiter(spans, object, len(spans))
    result[moved] = np.fromiter(_copies(result[moved].tolist(), *new[:, moved].tolist()), object)
    return tuple(result[new[0] < new[1]].tolist())


def _copies(spans: list[Span], starts: list[int], ends: list[int]) -> list[Span]:
    """Spans at other offsets. They are filled a field at a time, since `Span()` would check every value again."""
    copies = list(map(object.__new__, repeat(Span, len(spans))))
    columns: dict[str, Iterable[Any]] = {name: map(attrgetter(name), spans) for name in _STYLE_FIELDS}
    for name, values in (columns | {"start": starts, "end": ends}).items():
        deque(map(getattr(Span, name).__set__, copies, values), maxlen=0)
    return copies
