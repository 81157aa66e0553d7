"""Comparing with goldens: the part that runs inside a test. It reads files, and leaves writing to `Session`."""

from __future__ import annotations

import os
import re
import zlib
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError
from renderlist.base.checks import within
from renderlist.base.geometry import Array

from ..actor import Actor
from . import record
from .capture import Capture, capture
from .causes import causes
from .compare import Comparison, check_limits, compare
from .environment import CheckError
from .files import png, read_picture

if TYPE_CHECKING:
    import pytest

PICTURE, RECORD = ".png", ".scene.json"
_MAX_CAUSES = 12


class Golden:
    """The value of the `cp_golden` fixture."""

    def __init__(self, item: pytest.Item, outbox: list[dict[str, Any]]) -> None:
        self._item, self._outbox = item, outbox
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
    ) -> None:
        """Fail unless a stage, an actor or an array looks like the test's golden of this `name`.

        The limits are those of `compare`, with defaults from pytest's configuration. `mask` holds actors, or their
        ids, that are not compared. `margin` widens the picture of an actor, to take in its shadow.
        """
        __tracebackhide__ = True
        config = self._item.config
        limits: dict[str, Any] = {
            "tolerance": self._number("cp_tolerance") if tolerance is None else tolerance,
            "max_pixels": self._number("cp_max_pixels") if max_pixels is None else max_pixels,
            "antialiasing": config.getini("cp_antialiasing") if antialiasing is None else antialiasing,
        }
        check_limits(limits["tolerance"], limits["max_pixels"])
        base = self._claim(name)
        result: dict[str, Any] = {"base": base}
        self._outbox.append(result)
        picture, scene = config.rootpath / (base + PICTURE), config.rootpath / (base + RECORD)
        with capture(subject, mask, within(margin, "margin", 0, 4096)) as taken:
            old, comparison, problem = _examine(picture, scene, taken, limits)
            if config.getoption("cp_update"):
                # A golden that still holds is left alone, so that another GPU's noise makes no change to commit.
                if not comparison or old is None or _essence(old) != _essence(taken.record):
                    result.update(picture=_encoded(taken.pixels), record=record.dumps(taken.record))
                return
            if comparison:
                return
            images, reasons = {"actual": taken.pixels}, []
            if comparison is None:
                headline = f"{problem}; look at the picture in the report, and accept it with --cp-update"
            else:
                headline = f"{base}{PICTURE}: {comparison}"
                reasons = [f"no cause is known: {problem}"] if old is None else _reasons(old, taken, comparison)
                images.update(expected=comparison.expected, diff=comparison.diff())
        result.update(headline=headline, causes=reasons, images={key: _encoded(each) for key, each in images.items()})
        if len(reasons) > _MAX_CAUSES:
            reasons = [*reasons[:_MAX_CAUSES], f"and {len(reasons) - _MAX_CAUSES} more, which the report lists"]
        raise CheckError("\n  ".join([headline, *reasons]))

    def _number(self, setting: str) -> int:
        try:
            return int(value := self._item.config.getini(setting))
        except ValueError:
            raise InvalidValueError(f"{setting} must be a whole number, not {value!r}") from None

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
) -> tuple[record.Record | None, Comparison | None, str]:
    """The old record, the comparison, and why either is missing."""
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
    # A masked actor may have been larger when the golden was taken.
    masks = taken.record["masks"]
    boxes = [*masks.values(), *(box for name, box in (old["masks"] if old else {}).items() if name in masks)]
    return old, compare(expected, taken.pixels, mask=boxes, **limits), problem


def _reasons(old: record.Record, taken: Capture, comparison: Comparison) -> list[str]:
    if found := causes(old, taken.record, taken.defaults):
        return found
    names = taken.actors_under(comparison._wrong)
    return [f"no recorded property changed; what is painted differs at {', '.join(names)}"] if names else []


def _essence(scene: record.Record) -> object:
    return scene["scale"], scene["actors"], list(scene["masks"])


def _near(path: Path) -> Path:
    with suppress(ValueError):
        return path.relative_to(Path.cwd())
    return path


def _encoded(pixels: Array) -> str:
    return b64encode(png(pixels)).decode()
