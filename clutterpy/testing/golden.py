"""Comparing with goldens: the part that runs inside a test. It reads files, and leaves writing to `Session`."""

from __future__ import annotations

import os
import re
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.checks import within
from renderlist.base.geometry import Array

from ..actor import Actor
from ..layout.state import TextDirection
from ..stage import Theme
from . import record
from .capture import Capture, capture
from .causes import Cause
from .compare import check_limits
from .environment import CheckError
from .files import png, read_picture
from .variants import variants_of
from .verdict import Verdict, judge

if TYPE_CHECKING:
    import pytest

PICTURE, RECORD = ".png", ".scene.json"
_MAX_CAUSES = 12


class Golden:
    """The value of the `cp_golden` fixture. Call it to compare a picture with a golden, which is a stored one."""

    def __init__(
        self,
        item: pytest.Item,
        outbox: list[dict[str, Any]],
        on_failure: Callable[[CheckError], object] | None = None,
    ) -> None:
        self._item, self._outbox, self._on_failure = item, outbox, on_failure
        self._used: set[str] = set()
        self._unnamed = 0

    def __call__(
        self,
        subject: Actor | Array,
        name: str | None = None,
        *,
        tolerance: int | None = None,
        max_pixels: int | None = None,
        antialiasing: bool | None = None,
        mask: Actor | str | Iterable[Actor | str] = (),
        margin: float = 0,
        themes: Iterable[Theme | str] | None = None,
        scales: Iterable[float] | None = None,
        directions: Iterable[TextDirection | str] | None = None,
        sizes: Iterable[Sequence[float]] | None = None,
    ) -> None:
        """Fail unless a stage, an actor or an array looks like the test's golden of this `name`.

        On the renderer that drew the golden, any difference fails. On another, rounding is forgiven where the same
        was painted. With a limit of `compare`, from here or from pytest's configuration, only the limits count.
        `mask` holds actors, or their ids, that are not compared. `margin` widens the picture of an actor, to take in
        its shadow. There is a golden for each combination of the `themes`, `scales`, `directions` and `sizes`.
        """
        __tracebackhide__ = True
        limits = self._limits(tolerance=tolerance, max_pixels=max_pixels, antialiasing=antialiasing)
        margin, variants = within(margin, "margin", 0, 4096), variants_of(themes, scales, directions, sizes)
        mask = [mask] if isinstance(mask, Actor | str) else list(mask)
        group, messages = self._claim(name), []
        for variant in variants:
            result: dict[str, Any] = {"base": group}
            if words := variant.words:
                suffix = "-".join(words)
                base = self._claim(suffix) if group == base_of(self._item) else f"{group}+{suffix}"
                result = {"base": base, "group": group, "variant": ", ".join(words)}
            self._outbox.append(result)
            with capture(subject, mask, margin, variant) as taken:
                if message := self._check(result, taken, limits):
                    messages.append(message)
        if messages:
            summary = [f"{len(messages)} of {len(variants)} variants failed"] * (len(variants) > 1)
            error = CheckError("\n".join([*summary, *messages]))
            if self._on_failure is None:
                raise error
            self._on_failure(error)

    def _check(self, result: dict[str, Any], taken: Capture, limits: dict[str, Any]) -> str | None:
        """Fill in what `Session` needs to know of one golden. Returns the message of a failure."""
        config, base = self._item.config, result["base"]
        picture, scene = config.rootpath / (base + PICTURE), config.rootpath / (base + RECORD)
        old, verdict, problem = _examine(picture, scene, taken, limits)
        if config.getoption("cp_update"):
            result.update(_update(old, verdict, taken))
            return None
        images, causes = {"actual": taken.pixels}, []
        if verdict is None:
            headline = f"{problem}; look at the picture with `clutterpy review`, or accept it with --cp-update"
        elif comparison := verdict.comparison:
            return None
        else:
            headline = f"{base}{PICTURE}: {comparison}"
            causes = [Cause(f"no cause is known: {problem}", [])] if old is None else verdict.causes
            images.update(expected=comparison.expected, diff=comparison.diff())
        reasons = [cause.sentence for cause in causes]
        result.update(
            headline=headline,
            causes=reasons,
            changes=[change._asdict() for cause in causes for change in cause.changes],
            box=None if verdict is None else verdict.comparison.box,
            images={key: _encoded(each) for key, each in images.items()},
            record=record.dumps(taken.record),
        )
        if len(reasons) > _MAX_CAUSES:
            reasons = [*reasons[:_MAX_CAUSES], f"and {len(reasons) - _MAX_CAUSES} more, which the report lists"]
        return "\n  ".join([headline, *reasons])

    def _limits(self, **given: Any) -> dict[str, Any]:
        """The limits that are set, here or in pytest's configuration."""
        limits = {}
        for name, value in given.items():
            if value is None and (setting := self._item.config.getini(f"cp_{name}")) not in ("", None):
                try:
                    value = int(setting)
                except ValueError:
                    raise InvalidValueError(f"cp_{name} must be a whole number, not {setting!r}") from None
            if value is not None:
                limits[name] = value
        check_limits(limits.get("tolerance", 0), limits.get("max_pixels", 0))
        return limits

    def _claim(self, name: str | None) -> str:
        if name is None:
            self._unnamed += 1
            name = str(self._unnamed) if self._unnamed > 1 else ""
        elif not isinstance(name, str) or not name:
            raise InvalidValueError(f"a golden's name is a string that is not empty, not {name!r}")
        if name in self._used:
            raise InvalidValueError(f"this test has already compared a golden named {name!r}")
        self._used.add(name)
        return base_of(self._item) + (f"@{_file_name(name)}" if name else "")


def base_of(item: pytest.Item) -> str:
    """The path from pytest's root with which the names of a test's goldens start."""
    name, _, parameters = item.name.partition("[")
    classes = [node.name for node in item.listchain() if type(node).__name__ in ("Class", "UnitTestCase")]
    stem = _file_name(".".join([*classes, name]), keeps_case=True)
    if parameters:
        stem += "-" + _file_name(parameters[:-1])
    path = item.path.parent / "goldens" / item.path.stem / stem
    return Path(os.path.relpath(path, item.config.rootpath)).as_posix()


def _file_name(text: str, keeps_case: bool = False) -> str:
    """Safe on every file system, and different for texts that differ, even where case does not count."""
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "_", text)[: 100 if keeps_case else 50]
    if safe == text and (keeps_case or text == text.lower()):
        return safe
    return f"{safe}~{zlib.crc32(text.encode(errors='backslashreplace')):08x}"


def _examine(
    picture: Path, scene: Path, taken: Capture, limits: dict[str, Any]
) -> tuple[record.Record | None, Verdict | None, str]:
    """The old record, the verdict, and why either is missing."""
    old, problem = None, ""
    try:
        old = record.load(scene)
    except InvalidValueError as error:
        problem = str(error)
    if not picture.exists():
        return old, None, f"there is no golden {_near(picture)}"
    try:
        expected = read_picture(picture)
    except InvalidValueError as error:
        return old, None, str(error)
    return old, judge(expected, old, taken, limits), problem


def _update(old: record.Record | None, verdict: Verdict | None, taken: Capture) -> dict[str, str]:
    """The files to write. What still holds is left alone, so that another renderer makes no change to commit."""
    new = taken.record
    if verdict is not None and verdict.comparison:
        if old is not None and _essence(old) == _essence(new):
            return {}
        if np.array_equal(verdict.comparison.expected, taken.pixels):
            return {"record": record.dumps(new)}
        if old is not None and old["digests"] and (old["digests"], old["masks"]) == (new["digests"], new["masks"]):
            return {"record": record.dumps(new | {"renderer": old["renderer"]})}
    return {"picture": _encoded(taken.pixels), "record": record.dumps(new)}


def _essence(scene: record.Record) -> object:
    return scene["format"], scene["scale"], scene["digests"], scene["actors"], list(scene["masks"])


def _near(path: Path) -> Path:
    with suppress(ValueError):
        return path.relative_to(Path.cwd())
    return path


def _encoded(pixels: Array) -> str:
    return b64encode(png(pixels)).decode()
