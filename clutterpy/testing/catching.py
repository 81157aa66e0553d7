"""Telling from a running function's source whether it might catch a `CheckError` at its present line.

Whatever cannot be shown to let the error through counts as catching it. None of the user's code is run to find out.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import inspect
import linecache
from collections import ChainMap
from collections.abc import Mapping
from functools import cached_property
from types import CodeType, FrameType, FunctionType
from typing import TypeVar

from .environment import CheckError

#: The modules whose functions and context managers swallow no failure, each with its submodules.
_TRANSPARENT = (
    *("clutterpy", "renderlist", "unittest.mock", "_pytest.monkeypatch"),
    *("io", "_io", "pathlib", "tempfile", "warnings", "PIL"),
)
_MAX_DEPTH = 4
_Try = ast.Try | ast.TryStar
_Node = TypeVar("_Node", ast.Return, ast.Yield, ast.YieldFrom)


def may_catch(frame: FrameType) -> bool:
    if _is_transparent(frame.f_globals.get("__name__")):
        return False
    names = ChainMap(frame.f_locals, frame.f_globals, frame.f_builtins)
    return _Source(frame.f_code, names).may_catch(frame.f_lineno)


class _Source:
    """A function's file, and the values of the names in the function. `depth` counts the calls that led to it."""

    def __init__(self, code: CodeType, names: Mapping[str, object], depth: int = 0) -> None:
        self._code, self._names, self._depth = code, names, depth

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        """Empty if there is no source."""
        try:
            return [*ast.walk(ast.parse("".join(linecache.getlines(self._code.co_filename))))][1:]
        except (SyntaxError, ValueError):  # the file has been edited since it was imported
            return []

    def may_catch(self, line: int) -> bool:
        if not self._code.co_exceptiontable:  # it has no `try` and no `with`
            return False
        blocks = (each for each in self._nodes if isinstance(each, ast.With | ast.AsyncWith | _Try))
        around = (each for each in blocks if each.lineno <= line <= (each.end_lineno or 0))
        return not self._nodes or any(self._block_may_catch(each, line) for each in around)

    def _block_may_catch(self, block: ast.With | ast.AsyncWith | _Try, line: int) -> bool:
        if not isinstance(block, _Try):
            return not all(
                self._lets_through(each.context_expr, self._value(each.optional_vars)) for each in block.items
            )
        ending = (node for each in block.finalbody for node in ast.walk(each))
        if any(isinstance(each, ast.Return | ast.Break | ast.Continue) for each in ending):
            return True
        is_guarded = line <= (block.body[-1].end_lineno or 0)
        return is_guarded and any(self._takes_the_error(each.type) for each in block.handlers)

    def _takes_the_error(self, caught: ast.expr | None) -> bool:
        if isinstance(caught, ast.Tuple):
            return any(map(self._takes_the_error, caught.elts))
        kind = self._value(caught)
        return not isinstance(kind, type) or issubclass(CheckError, kind)

    def _lets_through(self, manager: ast.expr | None, entered: object) -> bool:
        """`entered` is the value after `as`, if that is known."""
        if not isinstance(manager, ast.Call):
            return _makes_transparent(type(self._value(manager)))
        maker = self._value(manager.func)
        maker = maker.__func__ if isinstance(maker, classmethod | staticmethod) else maker
        if _makes_transparent(maker):
            return True
        if not isinstance(maker, FunctionType) or self._depth >= _MAX_DEPTH:
            return False
        generator = getattr(maker, "__wrapped__", None)
        if maker.__globals__ is vars(contextlib) and isinstance(generator, FunctionType):
            source = self._called(generator)
            pauses = source._own(ast.Yield) + source._own(ast.YieldFrom)
            return bool(pauses) and not any(isinstance(n, ast.YieldFrom) or source.may_catch(n.lineno) for n in pauses)
        # A function that builds a stage, and returns it.
        source, is_stage = self._called(maker), _makes_transparent(type(entered))
        results = [each.value for each in source._own(ast.Return)]
        return bool(results) and all(
            is_stage if isinstance(each, ast.Name) else source._lets_through(each, entered) for each in results
        )

    def _called(self, function: FunctionType) -> _Source:
        code = function.__code__
        unknown = dict[str, object].fromkeys((*code.co_varnames, *code.co_cellvars, *code.co_freevars))
        return _Source(code, ChainMap(unknown, function.__globals__, vars(builtins)), self._depth + 1)

    def _own(self, kind: type[_Node]) -> list[_Node]:
        """The nodes of a kind on the function's own lines."""
        lines = {line for _, _, line in self._code.co_lines()}
        return [each for each in self._nodes if isinstance(each, kind) and each.lineno in lines]

    def _value(self, node: ast.expr | None) -> object:
        """Of a name, with or without dots. None for any other expression."""
        if isinstance(node, ast.Attribute):
            owner = self._value(node.value)
            # A package's public names are loaded on first use.
            return (getattr if inspect.ismodule(owner) else inspect.getattr_static)(owner, node.attr, None)
        return self._names.get(node.id) if isinstance(node, ast.Name) else None


def _makes_transparent(maker: object) -> bool:
    if isinstance(maker, type):  # A subclass of `Stage` ends its block as a stage does.
        maker = next((each for each in maker.__mro__ if "__exit__" in vars(each)), None)
    return (isinstance(maker, type) or inspect.isroutine(maker)) and _is_transparent(getattr(maker, "__module__", None))


def _is_transparent(module: object) -> bool:
    return any(f"{module}.".startswith(f"{each}.") for each in _TRANSPARENT)
