"""Every Python block of the manual runs, and its links lead somewhere."""

import ast
import inspect
import re
from collections import defaultdict
from functools import partial
from importlib import import_module

import pytest

import clutterpy as cp
from clutterpy.core.properties import PropertyObject, properties_of
from tests import api
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# One is made from the code, and the other shows Clutter's names.
BARE_KEYWORD = r"\b\w+=(?=,|$)"
NOT_OURS = "reference.md", "from-clutter.md"


def blocks_of(page):
    return list(re.finditer(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cp, "run", lambda *stages: [stage.snapshot() for stage in stages])
    namespace = {"__name__": "__main__"}
    for block in blocks_of(page):
        # Leading newlines make a traceback give the page's own line numbers.
        lines = block.string.count("\n", 0, block.start(1))
        exec(compile("\n" * lines + block[1], str(page), "exec"), namespace)
    assert len(namespace) > 2


def test_links_lead_to_files_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(
            r"\]\((?!\w+:)([^)#\s]+)[^)]*\)", re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
        ):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def callables():
    """Every public class, function and method, by its bare name. Methods are listed without `self`."""
    found = defaultdict(list)
    for module in map(import_module, api.MODULES):
        for name in module.__all__:
            if callable(thing := getattr(module, name)):
                found[name].append(thing)
            for member, value in inspect.getmembers(thing, callable) if inspect.isclass(thing) else ():
                is_method = inspect.isfunction(inspect.getattr_static(thing, member, None))
                if is_method or inspect.ismethod(value):
                    found[member].append(partial(value, None) if is_method else value)
            # A property may hold a function, whose parameters the manual shows under the property's name.
            for member in properties_of(thing) if inspect.isclass(thing) and issubclass(thing, PropertyObject) else ():
                found[member].append(lambda *arguments: None)
    return found


def takes(function, shown):
    """Whether a function takes these parameters: by position, unless they follow a `*` or end in a bare `=`."""
    signature, positional = inspect.signature(function), [each.arg for each in shown.args]
    keywords = [each.arg for each in shown.kwonlyargs]
    defaults = dict(zip(positional[::-1], map(ast.unparse, shown.defaults[::-1]), strict=False))
    for name, text in list(defaults.items()):
        real = signature.parameters.get(name)
        # A keyword with another value than its default belongs to an example, and not to a signature.
        if real is not None and real.kind is real.KEYWORD_ONLY and text != repr(real.default):
            keywords.append(name)
            positional.remove(name)
            del defaults[name]
    try:
        bound = signature.bind_partial(*positional, **dict.fromkeys(keywords)).arguments
    except TypeError:
        return False
    return all(bound.get(name) == name for name in defaults)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name not in NOT_OURS], ids=lambda page: page.name)
def test_each_signature_can_be_called_as_it_is_shown(page):
    known, wrong, prose = callables(), [], re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    for name, text in re.findall(r"`(?:\w+\.)*(\w+)\(([^`]*)\)`", prose):
        starred = text if "*" in text else re.sub(BARE_KEYWORD, r"*, \g<0>", text, count=1)
        spelt = re.sub(BARE_KEYWORD, r"\g<0>None", starred)
        try:
            shown = ast.parse(f"def f({spelt}): ...").body[0].args
        except SyntaxError:  # a call with values, and no signature
            continue
        if name in known and not any(takes(each, shown) for each in known[name]):
            wrong.append(f"{name}({text})")
    assert wrong == []
