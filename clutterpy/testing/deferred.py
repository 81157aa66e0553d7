"""Letting a test go on past a golden that fails, so that it reports all of them.

A failure waits only if it would certainly have ended the test. So waiting never changes whether a test passes.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from types import CodeType, FrameType, TracebackType

from .catching import may_catch
from .environment import CheckError
from .program import own_frames


def defer(error: CheckError, test: object) -> CheckError:
    """The error, with the traceback that it would have in the function `test`, to raise when that has ended.

    It is raised now if something might catch it, or if the test is not what is running.
    """
    __tracebackhide__ = True
    code = getattr(test, "__code__", None)
    frames = list(own_frames([*_callers(code)]))
    if frames[-1].f_code is not code or _awaits_failures(test) or any(map(may_catch, frames)):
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


def _awaits_failures(test: object) -> bool:
    """Whether what runs the test acts on its failure: Hypothesis, or unittest for `expectedFailure`."""
    holders = test, getattr(test, "__self__", None)
    return hasattr(test, "hypothesis") or any(getattr(each, "__unittest_expecting_failure__", 0) for each in holders)
