"""Programs and tools can evaluate the annotations of the public API."""

import inspect
from importlib import import_module
from typing import get_type_hints

import clutterpy as cp
from tests import api

#: What the modules below `Actor` and `Stage` cannot import, and other packages' names.
UNKNOWN = {"Actor", "Stage", "pytest", "Figure"}


def annotated():
    for module in map(import_module, api.MODULES):
        for public in (getattr(module, name) for name in module.__all__):
            members = inspect.getmembers_static(public) if inspect.isclass(public) else []
            for each in [public, *(member for name, member in members if name == "__init__" or name[0] != "_")]:
                each = each.fget if isinstance(each, property) else getattr(each, "__func__", each)
                if inspect.isclass(each) or inspect.isfunction(each):
                    yield each


def test_type_hints_can_be_evaluated():
    failures = {}
    for each in set(annotated()):
        try:
            get_type_hints(each)
        except NameError as error:
            if error.name not in UNKNOWN:
                failures[each.__qualname__] = error.name
    assert not failures


def test_types_that_are_imported_on_first_use_are_the_real_ones():
    assert get_type_hints(cp.Actor.add_effect)["effect"] is cp.Effect
    assert get_type_hints(cp.Actor.transitions.fget)["return"] == dict[str, cp.Transition]
