"""Writes the types of constructors' keywords: `python -m tests.keywords`.

Each class whose constructor takes `**properties: Unpack[NameKeywords]` gets that `TypedDict` in a block at the end
of its file, which only type checkers read. The types are those that mypy infers for assigning to the properties, so
a keyword and its property cannot differ.

A public constructor with keyword-only parameters unpacks `NameProperties` instead. Its `NameKeywords` has those
parameters too, for subclasses.
"""

import ast
import inspect
import pkgutil
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path

from mypy import build, nodes, types
from mypy.main import process_options
from mypy.maptype import map_instance_to_supertype

import clutterpy
from clutterpy.core.properties import PropertyObject, properties_of
from tests import api

ROOT = Path(__file__).parent.parent
HEADING = "# Written by `python -m tests.keywords` from the declarations above."
INDEX = ROOT / "clutterpy" / "keywords.py"
INDEX_HEADING = "# Written by `python -m tests.keywords`."

#: What a widget sets itself if it is made of parts.
PARTS = {"children", "layout"}
#: What can be assigned, but which the constructor of a class or its subclasses does not take.
REFUSED = {
    **dict.fromkeys(("Calendar", "Form", "MenuBar", "PickerField", "StatusBar", "Toolbar"), PARTS),
    **dict.fromkeys(("Scrolling", "Dropdown", "Markdown", "MenuItem", "Tabs", "Toast", "Tooltip"), PARTS),
    **{name: {"layout"} for name in ("Dialog", "PageStack", "Splitter")},
    "Action": {"is_active", "is_held"},
    "Menu": {"layout", "items"},
    "FileDialog": {"buttons"},
    "Stage": {"key_focus"},
    "ColumnView": {"create", "update"},
    "LogView": {"items", "key"},
    "Plot": PARTS,
    "Particles": {"colors", "positions", "rotations", "sizes", "texture_index"},
}
#: Bases of `Actor`, whose keywords stand beside their own properties. Some constructors do not take `LEFT_TO_ACTOR`.
MIXINS, LEFT_TO_ACTOR = {"Placeable", "Decorated", "Interactive"}, {"layout", "width", "height"}
# Where a name is better imported from than from where it is defined.
HOMES = {"typing": "collections.abc"}


@dataclass(eq=False)
class Keywords:
    """One `TypedDict`."""

    kind: type
    name: str
    keys: dict
    bases: list = field(default_factory=list)

    @property
    def reference(self):
        return self.name + "[ItemT]" * any("ItemT" in text for text, _ in self.keys.values())


def classes():
    """All classes with properties, each after its bases."""
    modules = [each.name for each in pkgutil.walk_packages(clutterpy.__path__, "clutterpy.")]
    found = {
        kind
        for name in modules
        if not name.startswith(("clutterpy.backends", "clutterpy.__main__"))
        for kind in vars(import_module(name)).values()
        if inspect.isclass(kind) and issubclass(kind, PropertyObject)
    }
    return sorted(found, key=lambda kind: (len(kind.__mro__), kind.__module__, kind.__name__))


def annotation(kind):
    return getattr(vars(kind).get("__init__"), "__annotations__", {}).get("properties", "")


def has_keywords(kind):
    return annotation(kind).startswith("Unpack[")


def keyword_only(kind):
    return [
        name for name, each in inspect.signature(kind.__init__).parameters.items() if each.kind is each.KEYWORD_ONLY
    ]


def keyword_names(kind):
    """What a constructor takes beyond its own parameters, each with the base whose constructor names it, if any."""
    names = dict.fromkeys(properties_of(kind))
    names |= {name: None for name, member in inspect.getmembers_static(kind) if getattr(member, "fset", None)}
    if kind.__name__ in MIXINS:
        return {name: None for name in names if name not in LEFT_TO_ACTOR}
    for base in filter(has_keywords, kind.__mro__[:0:-1]):
        names |= {name: base for name in keyword_only(base) if name not in names}
    own = inspect.signature(kind.__init__).parameters.values()
    taken = {each.name for each in own if each.kind is not each.VAR_POSITIONAL}
    taken.update(*(REFUSED.get(base.__name__, ()) for base in kind.__mro__))
    return {name: base for name, base in names.items() if name not in taken}


class Checker:
    """Asks mypy for the types of members."""

    def __init__(self):
        # A program given as text is never cached, so mypy loads all that it imports.
        program = "".join(
            f"import {module}\n" for module in sorted({*api.MODULES, *(kind.__module__ for kind in classes())})
        )
        sources, options = process_options(["--config-file=", "--follow-imports=silent", "-c", program])
        options.mypy_path, options.incremental = [str(ROOT)], True
        options.cache_dir = str(ROOT / ".mypy_cache" / "keywords")
        self.modules = build.build(sources, options).manager.modules

    def info(self, kind):
        return self.modules[kind.__module__].names[kind.__name__].node

    def keyword(self, kind, name, base, strict=True):
        """The type as text, and the (module, name) pairs that the text uses."""
        used = set()
        if base is not None:
            signature = self.info(base).names["__init__"].type
            return self.spell(signature.arg_types[signature.arg_names.index(name)], used), frozenset(used)
        member = self.info(kind).get(name).node
        if isinstance(member, nodes.OverloadedFuncDef):  # a property with a setter
            return self.spell(member.items[1].func.type.arg_types[1], used), frozenset(used)
        declared = types.get_proper_type(member.type)
        if name not in properties_of(kind):  # an `Accessor`
            return self.spell(declared.args[1], used), frozenset(used)
        given, taken = map_instance_to_supertype(declared, self.info(clutterpy.Property)).args
        assert not strict or not isinstance(types.get_proper_type(taken), types.AnyType), (
            f"{kind.__name__}.{name} takes Any"
        )
        used.add(("clutterpy.core.observable", "Bindable"))
        # mypy folds an enum of strings into `str`, but a reader wants its name.
        choices = [each for each in union_items(given) if getattr(getattr(each, "type", None), "is_enum", False)]
        return f"Bindable[{self.spell(types.UnionType([*choices, *union_items(taken)]), used)}]", frozenset(used)

    def member(self, kind, name):
        """The type of an attribute as text; for a signal, the types of what it gives."""
        node = self.info(kind).get(name).node
        if isinstance(node, nodes.OverloadedFuncDef):
            return self.spell(node.items[0].func.type.ret_type, set())
        declared = node.func.type.ret_type if isinstance(node, nodes.Decorator) else node.type
        generic = getattr(getattr(types.get_proper_type(declared), "type", None), "name", "")
        if generic == "SignalSlot":
            return ", ".join(self.spell(each, set()) for each in declared.args[0].arg_types)
        return self.spell(declared.args[1] if generic == "Accessor" else declared, set())

    def spell(self, kind, used):
        def named(fullname, arguments=()):
            module, _, name = fullname.rpartition(".")
            if module != "builtins":
                used.add((HOMES.get(module, module), name))
            return f"{name}[{', '.join(self.spell(each, used) for each in arguments)}]" if arguments else name

        match kind:
            case types.TypeAliasType():
                return named(kind.alias.fullname, kind.args)
            case types.Instance() if kind.type.fullname == "builtins.tuple":
                return f"tuple[{self.spell(kind.args[0], used)}, ...]"
            case types.Instance():
                return named(kind.type.fullname, kind.args)
            case types.TupleType() if kind.partial_fallback.type.fullname != "builtins.tuple":
                return named(kind.partial_fallback.type.fullname)
            case types.TupleType():
                return named("builtins.tuple", kind.items)
            case types.UnionType():
                own = set()
                text = " | ".join(dict.fromkeys(self.spell(each, own) for each in kind.items))
                if text.removesuffix(" | None") == "str | Sequence[int]":  # all that mypy leaves of it
                    return text.replace("str | Sequence[int]", named("renderlist.base.color.ColorLike"))
                if "IconPicture" in text:
                    return named("clutterpy.widgets.label.IconLike") + " | None" * text.endswith(" | None")
                used.update(own)
                return text
            case types.CallableType():
                arguments = ", ".join(self.spell(each, used) for each in kind.arg_types)
                return f"{named('typing.Callable')}[[{arguments}], {self.spell(kind.ret_type, used)}]"
            case types.TypeVarType():
                return named(f"clutterpy.widgets.generic.{kind.name}")
            case types.LiteralType():
                return repr(kind.value)
            case types.TypeType():
                return f"type[{self.spell(kind.item, used)}]"
            case types.Parameters():
                return (
                    "..."
                    if kind.is_ellipsis_args
                    else f"[{', '.join(self.spell(each, used) for each in kind.arg_types)}]"
                )
            case types.UninhabitedType():
                return "Never"
            case types.NoneType():
                return "None"
            case types.AnyType():
                used.add(("typing", "Any"))
                return "Any"
        raise TypeError(f"cannot spell the type {kind}")


shared_checker = cache(Checker)


def union_items(kind):
    return kind.items if isinstance(kind, types.UnionType) else [kind]


def dictionaries():
    checker, made = shared_checker(), []
    kinds = [kind for kind in classes() if has_keywords(kind) or kind.__name__ in MIXINS]
    wanted = {kind: keyword_names(kind) for kind in kinds}

    def add(kind, name, keys):
        new, covered = Keywords(kind, name, keys), set()
        fitting = [each for each in made if issubclass(kind, each.kind) and each.keys.items() <= keys.items()]
        for each in sorted(fitting, key=lambda each: -len(each.keys)):
            if not covered.issuperset(each.keys):
                new.bases.append(each)
                covered.update(each.keys)
        made.append(new)

    for kind in kinds:
        name = kind.__name__.lstrip("_")
        keys = {key: checker.keyword(kind, key, base) for key, base in wanted[kind].items()}
        # Subclasses that make their own parts inherit all the rest.
        heirs = [other for other in kinds if issubclass(other, kind) and "layout" not in wanted[other]]
        if heirs and "layout" in keys:
            add(kind, f"{name}CommonKeywords", {key: value for key, value in keys.items() if key not in PARTS})
        if "Properties" in annotation(kind):
            add(kind, f"{name}Properties", keys)
            keys = keys | {key: checker.keyword(kind, key, kind) for key in keyword_only(kind)}
        add(kind, f"{name}Keywords", keys)
    return [each for each in made if "Common" not in each.name or any(each in other.bases for other in made)]


def import_line(module, source, name):
    if source.startswith("renderlist") and name in import_module("renderlist").__all__:
        source = "renderlist"
    elif name == "Actor" and not module.startswith(("clutterpy.widgets", "clutterpy.actors", "clutterpy.stage")):
        source = "clutterpy.core.forward"
    if source.startswith("clutterpy"):
        ours, theirs = module.split(".")[:-1], source.split(".")
        shared = next(count for count in range(len(ours), 0, -1) if ours[:count] == theirs[:count])
        source = "." * (len(ours) - shared + 1) + ".".join(theirs[shared:])
    return f"    from {source} import {name}"


def block(module, group, text):
    """The generated part of one file, whose other part is `text`."""
    used, lines = {("typing", "TypedDict")} if any(not each.bases for each in group) else set(), []
    for each in group:
        bases = [base.reference for base in each.bases] or ["TypedDict"]
        used.update((base.kind.__module__, base.name) for base in each.bases)
        if each.reference != each.name:
            used.add(("clutterpy.widgets.generic", "ItemT"))
            if not any("[" in base for base in bases):
                bases.append("Generic[ItemT]")
                used.add(("typing", "Generic"))
        own = {key: value for key, value in each.keys.items() if not any(key in base.keys for base in each.bases)}
        used.update(*(names for _, names in own.values()))
        lines += ["", f"    class {each.name}({', '.join(bases)}, total=False):"]
        lines += [f"        {key}: {spelling}" for key, (spelling, _) in own.items()] or ["        pass"]
    known = bound_names(text)
    imports = [import_line(module, *pair) for pair in sorted(used) if pair[0] != module and pair[1] not in known]
    # `typing.get_type_hints` must find the names that the constructors' annotations use.
    stand_ins = [f"    {each.name} = dict" for each in group if re.search(rf"\b{each.name}\b", text)]
    return "\n".join([HEADING, "if TYPE_CHECKING:", *imports, *lines, *["else:"] * bool(stand_ins), *stand_ins, ""])


def bound_names(text):
    statements = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ImportFrom))
    return {alias.asname or alias.name for node in statements for alias in node.names}


def tidied(path, text):
    for command in (["check", "--select", "I", "--fix", "--quiet"], ["format"]):
        arguments = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path)]
        text = subprocess.run(arguments, input=text, capture_output=True, encoding="utf-8", cwd=ROOT, check=True).stdout
    return text


def files():
    """Each file that has a generated part, with the whole text that it should have."""
    groups, result = defaultdict(list), {}
    for each in (made := dictionaries()):
        groups[each.kind.__module__].append(each)
    for module, group in groups.items():
        path = Path(import_module(module).__file__)
        text = path.read_text("utf-8").partition(HEADING)[0].rstrip()
        result[path] = f"{text}\n\n\n" + tidied(path, block(module, group, text))
    public = public_classes()
    names = sorted(
        (each.kind.__module__, each.name)
        for each in made
        if each.kind in public and each.name == f"{each.kind.__name__}Keywords"
    )
    imports = [import_line("clutterpy.keywords", module, f"{name} as {name}") for module, name in names]
    head = INDEX.read_text("utf-8").partition(INDEX_HEADING)[0]
    result[INDEX] = head + tidied(INDEX, "\n".join([INDEX_HEADING, "if TYPE_CHECKING:", *imports, ""]))
    return result


def public_classes():
    modules = [clutterpy, import_module("clutterpy.widgets")]
    exported = (getattr(module, name) for module in modules for name in module.__all__)
    return [kind for kind in exported if inspect.isclass(kind) and issubclass(kind, PropertyObject)]


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, "utf-8")
