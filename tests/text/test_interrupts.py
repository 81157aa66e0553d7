"""A KeyboardInterrupt leaves whole the caches that all texts share."""

import sys
from inspect import CO_GENERATOR

import pytest

import clutterpy as cp
from clutterpy.text import fonts, painting, pairs, raster, shaping

from ..pictures import assert_same
from .conftest import CODER

SHARED = {
    f"clutterpy.text.{name}"
    for name in ("fonts", "format", "paragraph", "shaping", "pairs", "columns", "blocks", "quads", "painting", "raster")
}


def scene():
    texts = [
        cp.Text("g", font_size=210, y=-170, color="#ccc"),
        cp.Text("Label"),
        cp.Text("Привет, office", x=50, width=40, ellipsize=True),
        cp.Text(f"a\tשל {CODER} b c", y=16, width=70, wrap=True, text_align="justify", underline=True),
        cp.Text("ab " * 200, y=50, width=40, wrap=True, max_lines=1),
    ]
    return cp.Stage(100, 70, children=texts)


def empty_caches(monkeypatch):
    fonts._changed()
    for cache in (fonts._font, shaping.word_widths, shaping._script_of, pairs.pairs_of, raster.outline):
        cache.cache_clear()
    monkeypatch.setattr(raster, "cache", raster.GlyphCache())
    monkeypatch.setattr(painting, "cache", painting.InkCache())


def draw(interrupt_at=None):
    """The code of each call in the shared modules, until the call with this index is interrupted."""
    called = []

    def trace(frame, *_):
        if frame.f_globals.get("__name__") in SHARED:
            called.append(frame.f_code)
            if len(called) - 1 == interrupt_at:
                raise KeyboardInterrupt

    before = sys.gettrace()
    with scene() as stage:
        fonts._changed()  # forgets what joining the stage has measured
        sys.settrace(trace)
        try:
            stage.snapshot()
        finally:
            sys.settrace(before)
    return called


# HarfBuzz's binding reports an exception in a callback as unraisable.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.slow
def test_a_new_stage_is_right_after_an_interrupt_in_any_function(monkeypatch):
    monkeypatch.setattr(painting, "_CACHED_GLYPHS", 20)
    with scene() as stage:
        expected = stage.snapshot()
    empty_caches(monkeypatch)
    # A generator's last call may be its closing, where Python ignores exceptions.
    last_calls = {code: index for index, code in enumerate(draw()) if not code.co_flags & CO_GENERATOR}
    for code, index in last_calls.items():
        empty_caches(monkeypatch)
        with pytest.raises(KeyboardInterrupt):
            draw(index)
        with scene() as stage:
            assert_same(stage.snapshot(), expected)
        assert painting.cache.glyphs == sum(ink.weight for ink in painting.cache._inks.values()), code
        assert raster.cache.bytes == sum(strike.bytes for strike in raster.cache._strikes.values()), code


def test_an_interrupted_sweep_of_the_inks_is_taken_up_again(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    empty_caches(monkeypatch)
    lines = [cp.Text(text)._placed()[0].line_at(0).line for text in "abc"]
    for line in lines[:2]:
        painting.cache.ink(line, 1, cp.Color(0, 0, 0))
    raster.cache.evictions += 1
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(lines[0]), "forget_glyphs", interrupt)
        painting.cache.ink(lines[2], 1, cp.Color(0, 0, 0))
    ink = painting.cache.ink(lines[2], 1, cp.Color(0, 0, 0))
    assert painting.cache.glyphs == ink.weight
