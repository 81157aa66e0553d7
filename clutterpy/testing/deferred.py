"""Letting a test go on past a golden that fails, so that it reports all of them."""

from __future__ import annotations

import ast
import inspect
import linecache
import re
from collections.abc import Iterator
from types import CodeType, FrameType, TracebackType

from .environment import CheckError

_CATCHING_BLOCKS = re.compile(r"raises|suppress|subtest", re.IGNORECASE)
_CAUGHT = re.compile(r"\b(CheckError|AssertionError|Error|Exception|BaseException)\b")


def defer(error: CheckError, test: object) -> CheckError:
    """The error, with the traceback that it would have in the function `test`, to raise when that has ended.

    It is raised now if something waits for it, as `pytest.raises` does, or if the test is not what is running.
    """
    __tracebackhide__ = True
    code = getattr(inspect.unwrap(test) if callable(test) else None, "__code__", None)
    frames = list(_callers(code))
    if frames[-1].f_code is not code or hasattr(test, "hypothesis") or any(map(_catches, frames)):
        raise error
    traceback = None
    for frame in frames:
        traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno)
    return error.with_traceback(traceback)


def combined(errors: list[CheckError]) -> CheckError:
    """One error with the messages of all, at the place of the first."""
    if len(errors) == 1:
        return errors[0]
    lines = [f"{len(errors)} comparisons failed in this test", *map(str, errors)]
    return CheckError("\n".join(lines)).with_traceback(errors[0].__traceback__)


def _callers(last: CodeType | None) -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame is not None and frame.f_code is not last and (frame := frame.f_back) is not None:
        yield frame


def _catches(frame: FrameType) -> bool:
    """Whether the frame is at a line whose failure it expects. Only its source tells such a block from any other."""
    if frame.f_globals.get("__name__", "").startswith("clutterpy.testing."):
        return False
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except (SyntaxError, ValueError):  # the file has been edited since it was imported
        return False
    for node in ast.walk(tree):
        if isinstance(node, ast.With | ast.AsyncWith):
            # A variable may hold what `pytest.raises` returned.
            texts = [ast.unparse(each.context_expr) for each in node.items]
            waits = any(_CATCHING_BLOCKS.search(f"{text} {type(frame.f_locals.get(text))}") for text in texts)
        elif isinstance(node, ast.Try | ast.TryStar):
            waits = any(each.type is None or _CAUGHT.search(ast.unparse(each.type)) for each in node.handlers)
        else:
            continue
        if waits and node.body[0].lineno <= frame.f_lineno <= (node.body[-1].end_lineno or 0):
            return True
    return False
