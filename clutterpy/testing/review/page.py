"""The page of failed goldens: one file that loads nothing else, and from which the failures can be read back."""

from __future__ import annotations

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape, unescape
from importlib.resources import files
from itertools import islice, pairwise
from string import Template

from ..environment import plural
from .failure import KINDS, Failure
from .groups import Group, by_cause
from .shades import COLOR

SIGNATURE = '<meta name="generator" content="clutterpy">'
#: What each section stores is a stored format: a change to it takes a new number.
_FORMAT = 1
MAX_FAILURES, MAX_CAUSES = 20_000, 500_000
#: The bytes of one failure without its pictures. Its record makes up most of them.
MAX_STORED = 2**23
_SECTION = b"<section "
_STORED = re.compile(rb"data-failure='([^']*)'")
_IMAGES = {kind: re.compile(rb'<img alt="%b" src="data:image/png;base64,([^"<]*)"' % kind.encode()) for kind in KINDS}
_HEAD = 2**12


def page(failures: Sequence[Failure], live: bool = False) -> bytes:
    """A `live` page has buttons, which tell the server of each decision."""
    groups, data = by_cause(failures), files("clutterpy.testing").joinpath("data")
    links = (
        f'<a href="#cause-{number}"><span>{_marked(group.title)}</span><output>{len(group.failures)}</output></a>'
        for number, group in enumerate(groups, 1)
    )
    text = Template(data.joinpath("report.html").read_text("utf-8")).substitute(
        style=data.joinpath("report.css").read_text("utf-8"),
        script=data.joinpath("report.js").read_text("utf-8"),
        format=_FORMAT,
        mode="live" if live else "static",
        connect="'self'" if live else "'none'",
        title=f"{plural(len(failures), 'golden')} failed",
        count=plural(len(groups), "cause"),
        links="\n".join(links),
        groups="\n".join(_group(number, group, live) for number, group in enumerate(groups, 1)),
    )
    return text.encode(errors="backslashreplace")


def failures_in(content: bytes) -> list[Failure]:
    """Those of a static page. Raises `ValueError` with the reason if it is not one."""
    head = content[:_HEAD].decode(errors="replace")
    if SIGNATURE not in head:
        raise ValueError("it is not a report of clutterpy's")
    if f'<meta name="format" content="{_FORMAT}">' not in head:
        raise ValueError("another version of clutterpy wrote it; run the tests again")
    if not content[-_HEAD:].rstrip().endswith(b"</html>"):
        raise ValueError("it is cut short")
    # The page is searched in place: as text, or in parts, it would take several times its size.
    starts = [each.start() for each in islice(re.finditer(_SECTION, content), MAX_FAILURES + 1)]
    if len(starts) > MAX_FAILURES:
        raise ValueError(f"a report has at most {MAX_FAILURES:,} failures")
    failures, causes = [], 0
    for start, end in pairwise([*starts, len(content)]):
        if (stored := _STORED.search(content, start, end)) and stored.end(1) - stored.start(1) > MAX_STORED:
            raise ValueError(f"a failure has at most {MAX_STORED >> 20} MiB besides its pictures")
        images = {kind: found[1] for kind, each in _IMAGES.items() if (found := each.search(content, start, end))}
        try:
            data = json.loads(unescape(stored[1].decode(errors="replace")) if stored else "")
            if (causes := causes + max(len(data["causes"]), len(data.get("changes", ())))) > MAX_CAUSES:
                break
            failures.append(Failure.from_json(data | {"images": images}))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise ValueError("it is damaged") from None
    if causes > MAX_CAUSES:
        raise ValueError(f"a report has at most {MAX_CAUSES:,} causes")
    return failures


def _group(number: int, group: Group, live: bool) -> str:
    count = len(group.failures)
    buttons = _buttons(f" all {count:,}") if live and len(group.cards) > 1 else ""
    return (
        f'<article id="cause-{number}"><header><h3>{_marked(group.title)}</h3><small>{plural(count, "golden")}</small>'
        f'{buttons}</header><div class="cards">{"".join(_card(each, live) for each in group.cards)}</div></article>'
    )


def _card(failures: list[Failure], live: bool) -> str:
    first = failures[0]
    if not first.group:
        return f'<div class="card">{_section(first, _heading(first.test, first.base), first.causes, live)}</div>'
    shared = set(first.causes).intersection(*(each.causes for each in failures))
    sections = "\n".join(
        _section(each, f"<h4>{escape(each.variant)}</h4>", [line for line in each.causes if line not in shared], live)
        for each in failures
    )
    buttons = _buttons(f" all {len(failures):,}") if live and len(failures) > 1 else ""
    return (
        f'<div class="card variants"><header>{_heading(first.test, first.group)}'
        f"<small>{plural(len(failures), 'variant')}</small>{buttons}</header>"
        f"{_list([line for line in first.causes if line in shared])}{sections}</div>"
    )


def _section(failure: Failure, heading: str, causes: list[str], live: bool) -> str:
    figures = "".join(
        f'<figure class="{kind}"><figcaption>{kind.title()}</figcaption><div class="pane">'
        f'<img alt="{kind}" src="data:image/png;base64,{b64encode(failure.images[kind]).decode()}"></div></figure>'
        for kind in KINDS
        if kind in failure.images
    )
    heading += "<small>from an earlier run</small>" * failure.is_earlier
    stored = "" if live else escape(json.dumps(failure.to_json()), quote=False).replace("'", "&#39;")
    return (
        f'<section data-id="{failure.id}" data-decision="{failure.decision}" data-box="{failure.box}"'
        f" data-failure='{stored}'><header>{heading}<mark></mark>{_buttons() if live else ''}</header>"
        f'<p class="error" role="alert"></p>{_list(causes)}<div class="pictures">{figures}</div>'
        f"<p>{escape(failure.headline)}</p></section>"
    )


def _heading(test: str, base: str) -> str:
    module, separator, name = test.partition("::")
    golden = "".join(posixpath.basename(base).partition("@")[1:])
    return f"<h2><small>{escape(module + separator)}</small><wbr>{escape(name)}<wbr>{escape(golden)}</h2>"


def _list(causes: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{_marked(each)}</li>' for each in causes)}</ul>"


def _buttons(count: str = "") -> str:
    return (
        f'<nav><button data-decide="rejected">Reject{count}</button>'
        f'<button data-decide="accepted">Accept{count}</button></nav>'
    )


def _marked(text: str) -> str:
    """The text, with a swatch before each colour that it names."""
    return COLOR.sub(r'<span class="color"><i style="background: \g<0>"></i>\g<0></span>', escape(text))
