"""Public names whose modules are imported on first use, so that a program's start-up pays only for what it uses."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import ForwardRef


def lazy_names(package: str, **modules: Iterable[str]) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. Each keyword is one of its modules, with the names that come from it.

    Type checkers must not see the result, or they would accept any name. They get the imports instead.
    """
    namespace = vars(sys.modules[package])
    homes = {name: module for module, names in modules.items() for name in names}

    def find(name: str) -> object:
        if name in homes:
            namespace[name] = getattr(find(homes[name]), name)
            return namespace[name]
        if name in modules:
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}", name=name, obj=sys.modules[package])

    return find, lambda: sorted({*namespace, *homes, *modules})


def lazy_type(name: str) -> ForwardRef:
    """Stands in annotations for the type with this dotted name, which is imported if `typing.get_type_hints` asks."""
    return ForwardRef(f"__import__('pkgutil').resolve_name({name!r})")
