"""Every Python block of the manual runs, its pictures are those of its examples, and its links lead somewhere."""

import ast
import inspect
import re
from collections import Counter, defaultdict
from functools import cache, partial
from importlib import import_module

import pytest

import clutterpy as cp
from clutterpy import widgets
from clutterpy.core.properties import PropertyObject, properties_of
from tests import api
from tests.conftest import ROOT
from tests.manual import DOCS, FOLDERS, IN_A_WINDOW, PAGES, check, examples, has_examples, pictures_of

# One is made from the code, and the other shows Clutter's names.
NOT_OURS = "reference.md", "reference", "from-clutter.md"
WRITTEN = [page for page in PAGES if not {page.name, page.parent.name} & {*NOT_OURS}]
BARE_KEYWORD = r"\b\w+=(?=,|$)"
CODE_BLOCK = r"(?ms)^```.*?^```"


def name_of(page):
    return page.relative_to(DOCS if DOCS in page.parents else ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if has_examples(page) and page not in IN_A_WINDOW], ids=name_of
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with examples(page, check) as namespace:
        assert len(namespace) > 2


@cache
def anchors_of(page):
    """The anchors that GitHub gives a page's headings, and those that the page names itself."""
    text, anchors, seen = re.sub(CODE_BLOCK, "", page.read_text("utf-8")), set(), Counter()
    for heading in re.findall(r"(?m)^#+ (.*)", text):
        slug = re.sub(r"[^\w -]", "", re.sub(r"\]\([^)]*\)", "", heading)).lower().replace(" ", "-")
        anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return anchors | {*re.findall(r'<a (?:id|name)="([^"]+)"', text)}


def links_of(page):
    """Each link within the project, as its file and its anchor."""
    prose = re.sub(r"`[^`]*`", "", re.sub(CODE_BLOCK, "", page.read_text("utf-8")))
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        yield (page.parent / target).resolve() if target else page, anchor


def test_links_lead_to_files_and_headings():
    broken = [
        f"{name_of(page)} links to {target.name}#{anchor}"
        for page in [*PAGES, ROOT / "CHANGELOG.md"]
        for target, anchor in {*links_of(page)}
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links_of(PAGES[0])}
    listed |= {target for page in listed if "reference" in page.as_posix() for target, _ in links_of(page)}
    assert [name_of(page) for page in PAGES[1:] if page not in listed] == []


def test_the_catalogue_shows_every_widget_effect_and_actor():
    public = [(name, getattr(module, name)) for module in (cp, widgets) for name in module.__all__]
    wanted = {name for name, each in public if inspect.isclass(each) and issubclass(each, cp.Actor | cp.Effect)}
    text = "".join(page.read_text("utf-8") for page in DOCS.glob("catalogue*.md"))
    entry = r"(?m)^### (\w+)\n\n.+\.\n\n```python\n((?:(?!```).*\n)+)```\n\n(?:<!--.*\n)*!\[\1\]\(images/catalogue/"
    shown = {name for name, example in re.findall(entry, text) if re.search(rf"\.{name}\b", example)}
    assert wanted - shown == {"Stage", "Effect", "Playable"}  # Every picture is of a stage, and the others are bases.


def test_each_picture_is_small_and_belongs_to_one_example():
    files = sorted(path for folder in FOLDERS for path in folder.iterdir())
    assert sorted(path for page in PAGES for path in pictures_of(page)) == files
    assert [path.name for path in files if path.stat().st_size > 50_000] == []


@cache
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


@pytest.mark.parametrize("page", WRITTEN, ids=name_of)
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


def test_the_names_in_the_prose_exist():
    unknown = [
        f"{name_of(page)}: {module}.{name}"
        for page in WRITTEN
        for module, name in re.findall(r"`(cp|w)\.(\w+)", page.read_text("utf-8"))
        if not hasattr(cp if module == "cp" else widgets, name)
    ]
    assert unknown == []
