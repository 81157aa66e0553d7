"""The HTML report of failed comparisons: one file that loads nothing else."""

from __future__ import annotations

from html import escape
from importlib.resources import files
from typing import Any

from .environment import plural

SIGNATURE = '<meta name="generator" content="clutterpy">'
_VIEWS = {"side": "Side by side", "slider": "Slider", "blink": "Blink"}


def page(failures: list[dict[str, Any]]) -> str:
    """Each failure has its `test`, `headline` and `causes`, and `images` as PNG files in base 64."""
    head, tail = files(__package__).joinpath("data/report.html").read_text("utf-8").split("<!-- failures -->")
    title = f"<h1>{plural(len(failures), 'golden')} failed</h1>"
    return "\n".join([head, title, *map(_section, failures), tail])


def _section(failure: dict[str, Any]) -> str:
    images = failure["images"]
    causes = "".join(f"<li>{escape(each)}</li>" for each in failure["causes"])
    figures = "".join(
        f'<figure class="{kind}"><figcaption>{kind.title()}</figcaption>'
        f'<img alt="{kind}" src="data:image/png;base64,{escape(images[kind])}"></figure>'
        for kind in ("expected", "actual", "diff")
        if kind in images
    )
    views = "".join(
        f'<button data-view="{view}" aria-pressed="{str(view == "side").lower()}">{label}</button>'
        for view, label in _VIEWS.items()
        if "expected" in images
    )
    zooms = "".join(f"<option value={zoom}>{zoom}×</option>" for zoom in (1, 2, 4, 8))
    return (
        f'<section data-view="side"><h2>{escape(failure["test"])}</h2><p>{escape(failure["headline"])}</p>'
        f'<ul>{causes}</ul><nav>{views}<select aria-label="Zoom"><option value=0>Fit</option>{zooms}</select>'
        '<input type="range" min="0" max="100" step="any" value="50" aria-label="Where expected ends"></nav>'
        f'<div class="frame"><div class="pictures">{figures}</div></div></section>'
    )
