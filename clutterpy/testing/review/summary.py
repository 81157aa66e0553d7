"""The failures in Markdown, for a CI job to post."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..environment import plural
from ..golden import PICTURE
from .failure import Failure
from .groups import by_cause

SIGNATURE = "<!-- clutterpy -->"
_ADVICE = "To see the pictures, download the report and run `clutterpy review --report PATH` in the project."
# GitHub refuses a comment of more than 65,536 characters.
_MAX_LENGTH, _MAX_SPAN, _MAX_LISTED = 60_000, 300, 20


def summary(failures: Sequence[Failure], unused: Sequence[str] = ()) -> bytes:
    """`unused` holds the paths of goldens without their suffixes."""
    groups = by_cause(failures)
    count = f"{plural(len(failures), 'golden')} failed, with {plural(len(groups), 'cause')}"
    blocks = [f"{SIGNATURE}\n## {count if failures else 'No golden failed'}"]
    for group in groups:
        lines = _listed([_line(card) for card in group.cards])
        blocks.append(f"### {plural(len(group.failures), 'golden')}: {_code(group.title)}\n\n{lines}")
    ending = [_ADVICE] if failures else []
    if unused:
        names = _listed([_code(base + PICTURE) for base in unused])
        ending.insert(0, f"## {plural(len(unused), 'golden')} unused\n\n{names}")
    kept = list(_fitting(blocks, _MAX_LENGTH - len("".join(ending))))
    if len(kept) < len(blocks):
        kept.append(f"The report has {plural(len(blocks) - len(kept), 'more cause')}.")
    return "\n\n".join(kept + ending).encode(errors="backslashreplace") + b"\n"


def _fitting(blocks: list[str], room: int) -> Iterator[str]:
    for block in blocks:
        if (room := room - len(block) - 2) < 0:
            return
        yield block


def _line(card: list[Failure]) -> str:
    first = card[0]
    name = f"{_code(first.group)} in {plural(len(card), 'variant')}" if first.group else _code(first.base + PICTURE)
    details = [_code(" / ".join(each.variant for each in card))] if first.group else []
    return "\n  - ".join([f"{name} of {_code(first.test)}", *details, *map(_code, first.causes[:1])])


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - _MAX_LISTED:,} more"] if len(lines) > _MAX_LISTED else []
    return "\n".join(f"- {line}" for line in lines[:_MAX_LISTED] + more)


def _code(text: str) -> str:
    """Within a code span nothing is markup, a link or a mention."""
    text = " ".join(text.split())
    text = text if len(text) <= _MAX_SPAN else f"{text[: _MAX_SPAN - 1]}…"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * ("`" in text or not text)
    return f"{fence}{padding}{text}{padding}{fence}"
