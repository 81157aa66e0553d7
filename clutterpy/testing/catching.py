"""Telling from a running function's source whether it might catch a `CheckError` at its present line.

Whatever cannot be shown to let the error through counts as catching it. None of the user's code is run to find out.
"""

from __future__ import annotations

import ast
import inspect
import linecache
from collections import ChainMap
from types import FrameType

from .environment import CheckError

#: The modules whose functions and context managers swallow no failure, each with its submodules.
_TRANSPARENT = (
    *("clutterpy", "renderlist", "unittest.mock", "_pytest.monkeypatch"),
    *("io", "_io", "pathlib", "tempfile", "warnings", "PIL"),
)
_Try = ast.Try | ast.TryStar


def may_catch(frame: FrameType) -> bool:
    # A function with no `try` and no `with` has no table of handlers.
    if not frame.f_code.co_exceptiontable or _is_transparent(frame.f_globals.get("__name__")):
        return False
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename, frame.f_globals)))
    except (SyntaxError, ValueError):  # the file has been edited since it was imported
        return True
    blocks = (each for each in ast.walk(tree) if isinstance(each, ast.With | ast.AsyncWith | _Try))
    around = (each for each in blocks if each.lineno <= frame.f_lineno <= (each.end_lineno or 0))
    return not tree.body or any(_block_may_catch(each, frame) for each in around)


def _block_may_catch(block: ast.With | ast.AsyncWith | _Try, frame: FrameType) -> bool:
    if not isinstance(block, _Try):
        return not all(_lets_through(each.context_expr, frame) for each in block.items)
    ending = (node for each in block.finalbody for node in ast.walk(each))
    if any(isinstance(each, ast.Return | ast.Break | ast.Continue) for each in ending):
        return True
    is_guarded = frame.f_lineno <= (block.body[-1].end_lineno or 0)
    return is_guarded and any(_takes_the_error(each.type, frame) for each in block.handlers)


def _lets_through(manager: ast.expr, frame: FrameType) -> bool:
    if isinstance(manager, ast.Call):
        maker = _value_of(manager.func, frame)
        maker = maker.__func__ if isinstance(maker, classmethod | staticmethod) else maker
    else:
        maker = type(_value_of(manager, frame))
    if isinstance(maker, type):  # A subclass of `Stage` ends its block as a stage does.
        maker = next((each for each in maker.__mro__ if "__exit__" in vars(each)), maker)
    return (isinstance(maker, type) or inspect.isroutine(maker)) and _is_transparent(getattr(maker, "__module__", None))


def _takes_the_error(caught: ast.expr | None, frame: FrameType) -> bool:
    if isinstance(caught, ast.Tuple):
        return any(_takes_the_error(each, frame) for each in caught.elts)
    kind = _value_of(caught, frame)
    return not isinstance(kind, type) or issubclass(CheckError, kind)


def _value_of(node: ast.expr | None, frame: FrameType) -> object:
    """Of a name, with or without dots. None for any other expression."""
    if isinstance(node, ast.Attribute):
        owner = _value_of(node.value, frame)
        # A package's public names are loaded on first use.
        return (getattr if inspect.ismodule(owner) else inspect.getattr_static)(owner, node.attr, None)
    if isinstance(node, ast.Name):
        return ChainMap(frame.f_locals, frame.f_globals, frame.f_builtins).get(node.id)
    return None


def _is_transparent(module: object) -> bool:
    return any(f"{module}.".startswith(f"{each}.") for each in _TRANSPARENT)
