"""A failed golden, as a test sends it and as a report stores it."""

from __future__ import annotations

import hashlib
from base64 import b64decode
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ..causes import Change

KINDS = "expected", "actual", "diff"

Decision = Literal["open", "accepted", "rejected"]


@dataclass(eq=False)
class Failure:
    #: The golden's path from the project's root, without a suffix.
    base: str
    test: str
    headline: str
    causes: list[str]
    changes: list[Change]
    #: PNG files by their kind. The actual one and `record` are what accepting writes.
    images: dict[str, bytes]
    record: str
    #: The `checksum` of the golden that the test saw.
    golden: str
    #: What the variants of one call have in common, and the label of this one. Both are empty for a lone golden.
    group: str
    variant: str
    #: The edges of the pixels that differ, if both pictures have any.
    box: list[int]
    decision: Decision
    #: Whether the last run left it out, so that the code may have changed since.
    is_earlier: bool = False

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Failure:
        """A report may come from anywhere, so every member is made to have its type."""
        images = {kind: b64decode(data["images"][kind], validate=True) for kind in KINDS if kind in data["images"]}
        if "actual" not in images:
            raise KeyError("actual")
        changes = [Change(*(str(each.get(name, "")) for name in Change._fields)) for each in data.get("changes", ())]
        return cls(
            causes=[str(each) for each in data["causes"]],
            changes=list(dict.fromkeys(changes)),
            images=images,
            box=[int(edge) for edge in (data.get("box") or ())[:4]],
            decision="rejected" if data.get("decision") == "rejected" else "open",
            is_earlier=bool(data.get("is_earlier")),
            **{name: str(data[name]) for name in ("base", "test", "headline", "record", "golden")},
            **{name: str(data.get(name, "")) for name in ("group", "variant")},
        )

    def to_json(self) -> dict[str, Any]:
        """All but the pictures, which a page holds where they show."""
        members = {name: value for name, value in vars(self).items() if name not in ("images", "id")}
        return members | {"changes": [each._asdict() for each in self.changes]}

    @cached_property
    def id(self) -> str:
        """A decision names this, so that it cannot fall on a picture that a later run put in the same place."""
        return hashlib.sha256(ascii(self.base).encode() + self.images["actual"]).hexdigest()[:16]


def checksum(path: Path) -> str:
    """Of a file's bytes. It is empty if there is no file to read."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
    except (OSError, ValueError):
        return ""
