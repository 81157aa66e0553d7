"""Writes the API reference, and the descriptions that `help()` shows, from the code: `python -m tests.reference`.

An attribute is described by a string under its declaration, which editors show too. `--missing [FOLDER...]` lists what
has no description yet.
"""

import ast
import dataclasses
import enum
import inspect
import json
import re
import sys
from contextlib import suppress
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from clutterpy import Color, Property, SignalSlot
from clutterpy.layout.placeable import Extent
from tests import api
from tests.keywords import ROOT, shared_checker

PAGES = ROOT / "docs" / "reference"
INTRODUCTION = """# API reference

This lists every public name. A class also has the members of its bases, and a constructor that ends in `**properties`
takes any property of its class as a keyword. A property's type says what may be assigned to it; where that is an
enumeration or `str`, the string is the member's name in lower case, with hyphens. A signal's type lists what its
handlers are given. `python -m tests.reference` makes these pages from the code.
"""


class Member(NamedTuple):
    name: str
    value: object
    #: The class that declares it.
    owner: type

    @property
    def is_method(self):
        return inspect.isfunction(self.value) or isinstance(self.value, staticmethod | classmethod)

    @property
    def doc(self):
        """Its own description, or that of what it overrides."""
        for base in filter(api.is_ours, self.owner.__mro__):
            value = vars(base).get(self.name)
            has_own = inspect.isfunction(value) or isinstance(
                value, staticmethod | classmethod | property | cached_property
            )
            if text := attribute_docs(base).get(self.name) or (has_own and getattr(value, "__func__", value).__doc__):
                return inspect.cleandoc(text)
        return ""


@cache
def module_tree(module):
    return ast.parse(inspect.getsource(sys.modules[module]))


def described(statements):
    """(name, text) for each assignment that has a string under it."""
    for statement, after in pairwise(statements):
        if isinstance(after, ast.Expr) and isinstance(getattr(after.value, "value", None), str):
            for target in getattr(statement, "targets", None) or [getattr(statement, "target", None)]:
                if isinstance(target, ast.Name | ast.Attribute):
                    yield ast.unparse(target).removeprefix("self."), after.value.value


@cache
def class_tree(kind):
    nodes = ast.walk(module_tree(kind.__module__))
    return next(node for node in nodes if isinstance(node, ast.ClassDef) and node.name == kind.__name__)


@cache
def attribute_docs(kind):
    body = class_tree(kind).body
    constructors = [node.body for node in body if getattr(node, "name", "") == "__init__"]
    return {name: text for statements in (*constructors, body) for name, text in described(statements)}


def doc_of(thing, name):
    if inspect.isclass(thing):
        return ast.get_docstring(class_tree(thing)) or ""
    if inspect.isroutine(thing) or inspect.ismodule(thing) or hasattr(thing, "__wrapped__"):
        return inspect.getdoc(thing) or ""
    modules = [each for each in sys.modules if each.startswith(("clutterpy", "renderlist"))]
    found = (dict(described(module_tree(each).body)).get(name) for each in modules if name in vars(sys.modules[each]))
    return inspect.cleandoc(next(filter(None, found), ""))


def entries():
    """(module, name, thing, members) for each public name, in its home."""
    public = api.public_classes()
    for module, name, thing, home in api.exports():
        if home == f"{module}.{name}":
            kind = thing if inspect.isclass(thing) else None if callable(thing) else type(thing)
            yield module, name, thing, [Member(*row) for row in api.members(kind, public)] if kind else []


def missing(folders=()):
    """The public names with no description, or with one that is not a sentence."""
    found = {}
    for module, name, thing, members in entries():
        found[getattr(thing, "__module__", module), name] = doc_of(thing, name)
        found |= {(each.owner.__module__, f"{each.owner.__name__}.{each.name}"): each.doc for each in members}
    return sorted(
        f"{module.replace('.', '/')}: {name}"
        for (module, name), text in found.items()
        if len(text.split()) < 3 or not re.search(r"[.:](\s|$)", text)
        if not folders or module.replace(".", "/").startswith(tuple(folders))
    )


def literal(value):
    """A default as a user would write it."""
    if isinstance(value, enum.Enum):
        return repr(value.value) if isinstance(value.value, str) else f"{type(value).__name__}.{value.name}"
    if isinstance(value, Color):
        return repr(
            "transparent" if not any(value) else "#" + bytes(value).hex().removesuffix("ff" * (value[3] == 255))
        )
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__name__
    if isinstance(value, float) and abs(value) >= 1e9:
        return f"{value:g}"
    return "..." if " at 0x" in repr(value) else repr(value)


def signature(function, skip_first=False):
    """With its types and defaults."""
    found, parts = inspect.signature(function), []
    for each in list(found.parameters.values())[skip_first:]:
        if each.kind is each.KEYWORD_ONLY and not any(part[0] == "*" for part in parts):
            parts.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        kind = "" if each.annotation is each.empty or "Unpack" in str(each.annotation) else f": {hint(each.annotation)}"
        parts.append(stars + each.name + kind + ("" if each.default is each.empty else f" = {literal(each.default)}"))
    is_quiet = found.return_annotation in (found.empty, None, "None") or inspect.isclass(function)
    return f"({', '.join(parts)})" + ("" if is_quiet else f" -> {hint(found.return_annotation)}")


def hint(annotation):
    """The text of an annotation. Any property can be bound, so that is said once, and not each time."""
    text = getattr(annotation, "__forward_arg__", annotation)
    text = text if isinstance(text, str) else re.sub(r"(\w+\.)+", "", inspect.formatannotation(text))
    return re.sub(r"^Bindable\[(.*)\]$", r"\1", text)


def type_of(member, checker):
    name, value, owner = member
    if isinstance(value, enum.Enum):
        return ""
    if isinstance(value, Property):
        return hint(checker.keyword(owner, name, None, strict=False)[0])
    if isinstance(value, property) and value.fget and not value.fset:
        return hint(inspect.signature(value.fget).return_annotation)
    return checker.member(owner, name)


def default_of(member):
    name, value, owner = member
    if isinstance(value, Extent):  # its own default only stands for a size that is not set
        return "None"
    if isinstance(value, Property | enum.Enum):
        return literal(value.default if isinstance(value, Property) else value.value)
    if dataclasses.is_dataclass(owner) and name in (fields := owner.__dataclass_fields__):
        value = fields[name].default
        return "" if value is dataclasses.MISSING else literal(value)
    if name in getattr(owner, "_field_defaults", ()):
        return literal(owner._field_defaults[name])
    if isinstance(value, property):
        return "" if value.fset else "read-only"
    return "" if value is None or hasattr(value, "__get__") else literal(value)


def one_line(text):
    return " ".join(text.split())


def table(headings, rows):
    def cell(text, is_code):
        text = one_line(text).replace("|", r"\|")
        return f"`{text}`" if text and is_code and text != "read-only" else text

    lines = [" | ".join(cell(text, index < len(row) - 1) for index, text in enumerate(row)) for row in rows]
    return (
        [f"| {line} |" for line in (" | ".join(headings), " | ".join(["---"] * len(headings)), *lines)] if rows else []
    )


def method(member):
    call = signature(getattr(member.owner, member.name), skip_first=inspect.isfunction(member.value))
    return f"- `{member.name}{call}`: {one_line(member.doc)}"


def section(name, thing, members, types, links):
    """The paragraphs on one public name."""
    blocks = [[f"## {name}"]]
    if callable(thing) and (not inspect.isclass(thing) or api.has_public_constructor(thing)):
        with suppress(ValueError):  # the constructor of a built-in type has none
            blocks.append([f"`{name}{signature(thing)}`"])
    blocks.append([doc_of(thing, name)])
    if inspect.isclass(thing) and (bases := api.direct_bases(thing, links)):
        blocks.append([f"It derives from {' and '.join(f'[{base.__name__}]({links[base]})' for base in bases)}."])
    choices = [each for each in members if isinstance(each.value, enum.Enum)]
    signals = [each for each in members if isinstance(each.value, SignalSlot)]
    values = [each for each in members if not each.is_method and not isinstance(each.value, enum.Enum | SignalSlot)]
    rows = [(each.name, types[each.owner, each.name], default_of(each), each.doc) for each in values]
    blocks += (
        table(("Member", "Value", "Meaning"), [(each.name, default_of(each), each.doc) for each in choices]),
        table(("Attribute", "Type", "Default", "Meaning"), rows),
        table(("Signal", "Gives", "When"), [(each.name, types[each.owner, each.name], each.doc) for each in signals]),
        [method(each) for each in members if each.is_method],
    )
    return ["\n".join(block) for block in blocks if any(block)]


def files():
    """The text of each file that is made, by its path."""
    found, helps = list(entries()), {"clutterpy": {}, "renderlist": {}}
    links = {thing: f"{module}.md#{name.lower()}" for module, name, thing, _ in found if inspect.isclass(thing)}
    attributes = {(each.owner, each.name): each for *_, members in found for each in members if not each.is_method}
    types = {key: type_of(each, shared_checker()) for key, each in attributes.items()}
    for (owner, name), each in attributes.items():
        if not isinstance(each.value, property):
            default = default_of(each) and ("default " * bool(types[owner, name]) + default_of(each))
            kind = f"signal({types[owner, name]})" if isinstance(each.value, SignalSlot) else types[owner, name]
            own = helps[owner.__module__.partition(".")[0]].setdefault(f"{owner.__module__}.{owner.__name__}", {})
            own[name] = f"{one_line(each.doc)} [{', '.join(filter(None, (kind, default)))}]"
    made = {ROOT / package / "help.json": json.dumps(text, indent=1, sort_keys=True) for package, text in helps.items()}
    index = [INTRODUCTION.strip()]
    homes = {id(thing): f"{module}.md#{name.lower()}" for module, name, thing, _ in found}
    for module in api.MODULES:
        summary = inspect.getdoc(sys.modules[module]).partition("\n\n")[0]
        names = [f"[{name}](reference/{homes[id(thing)]})" for home, name, thing, _ in api.exports() if home == module]
        index += f"## [{module}](reference/{module}.md)", summary, ", ".join(names)
        parts = [part for home, *entry in found if home == module for part in section(*entry, types, links)]
        made[PAGES / f"{module}.md"] = "\n\n".join((f"# {module}", summary, *parts))
    made[PAGES.with_suffix(".md")] = "\n\n".join(index)
    return {path: text + "\n" for path, text in made.items()}


if __name__ == "__main__":
    if sys.argv[1:2] == ["--missing"]:
        print(*missing([str(Path(each).with_suffix("").as_posix()) for each in sys.argv[2:]]), sep="\n")
    else:
        PAGES.mkdir(exist_ok=True)
        for path, text in files().items():
            path.write_text(text, "utf-8")
