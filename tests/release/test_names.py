import sys
import textwrap

import pytest

from tests.release.names import Api

TODAY = """
    import dataclasses

    class Base:
        def __init__(self):
            self.inherited = 1

    class Box(Base):
        declared: int

        def __init__(self, width, height=0, *, color=None, **properties): ...
        def move(self, x, y, z=0): ...
        def paint(self, *, brush): ...

        @property
        def area(self): ...

    @dataclasses.dataclass
    class Size:
        parts: list = dataclasses.field(default_factory=list)

    def join(*parts): ...

    LIMIT = 3
"""


@pytest.fixture
def faults(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(textwrap.dedent(TODAY))
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda line: Api(["toy", "toy.extras"], [line]).faults()
    sys.modules.pop("toy", None)


@pytest.mark.parametrize(
    "line",
    [
        "toy.Box(width, *, color=<function red>, **properties): Base",
        "toy.Box(width, *, on_click=None, **properties)",
        "toy.Box.move(x, y)",
        "toy.Box.move(across, /, y)",
        "toy.Box.area (read-only)",
        "toy.Box.declared",
        "toy.Box.inherited",
        "toy.Size.parts",
        "toy.join(*words)",
        "toy.LIMIT = other.LIMIT",
    ],
)
def test_additions_break_nothing(faults, line):
    assert faults(line) == []


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("toy.split(text)", "toy.split is gone"),
        ("toy.Box.depth", "is gone"),
        ("toy.Box.inherited()", "is gone"),
        ("toy.Circle.radius", "is gone"),
        ("toy.extras.Star", "is gone"),
        ("toy.Box.move(y, x)", "has moved or renamed y, x"),
        ("toy.Box.move(x, top)", "has moved or renamed top"),
        ("toy.join(first)", "has moved or renamed first"),
        ("toy.Box.move(x, y=0)", "missing a required argument: 'y'"),
        ("toy.Box.move(x, y, z=0, w=0)", "too many positional arguments"),
        ("toy.Box.move(x, y, *, fast=False)", "unexpected keyword argument 'fast'"),
        ("toy.Box.paint(*, brush=None)", "'brush'"),
        ("toy.Box.move(x, y, *more)", "no longer takes *more"),
        ("toy.join(*parts, **options)", "no longer takes **options"),
        ("toy.Box.area", "has become read-only"),
        ("toy.Box.area()", "can no longer be called"),
        ("toy.Size: Base", "no longer derives from Base"),
    ],
)
def test_a_broken_promise_is_named(faults, line, fault):
    (found,) = faults(line)
    assert fault in found
