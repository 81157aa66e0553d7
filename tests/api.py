"""Lists the public API. `python -m tests.api` rewrites tests/api.txt and docs/reference.md from it."""

import ast
import enum
import inspect
import re
import textwrap
from importlib import import_module
from pathlib import Path

from clutterpy import Property, SignalSlot

MODULES = [
    "clutterpy",
    "clutterpy.widgets",
    "clutterpy.testing",
    "clutterpy.inspector",
    "renderlist",
    "renderlist.graph",
    "renderlist.gl",
    "renderlist.explain",
]
LIST, REFERENCE = Path(__file__).with_name("api.txt"), Path(__file__).parent.parent / "docs" / "reference.md"
# The toolkit makes these and hands them out; their constructors are not public.
HANDLES = {
    *("Clip", "ClipStack", "Comparison", "DrawCall", "Entry", "FilterContext", "Golden", "Grab", "LayoutChild"),
    *("Marker", "Paint", "RenderView", "Stats", "Surface", "Timer", "Timings", "Touch", "Transition"),
}
# Not public, despite their names: what the toolkit's modules use on one another, and what a class refuses.
INTERNAL = {
    "DrawCall": {"rows"},
    "Property": {"affects", "announce", "check", "on_change", "store"},
    "RenderView": {"layers", "loop", "parameters", "pass_keys", "technique_keys"},
    "Renderer": {"finished", "redrawn"},
    "Stats": {"entry_capacity", "marker_capacity"},
    "Table": {"create", "update"},
}
PROTOCOLS = {"__await__", "__bool__", "__call__", "__enter__", "__getitem__", "__iter__", "__len__", "__matmul__"}


def is_ours(kind):
    return kind.__module__.partition(".")[0] in ("clutterpy", "renderlist")


def signature(function, skip_first=False):
    try:
        parameters = list(inspect.signature(function).parameters.values())[skip_first:]
    except ValueError:
        return ""
    text = str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))
    return re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", re.sub(r" at 0x\w+", "", text))


def summary(thing):
    return " ".join(inspect.cleandoc(thing.__doc__ or "").partition("\n\n")[0].split())


def attributes(kind):
    """The names that a class's own constructor assigns to."""
    constructor = vars(kind).get("__init__")
    if not inspect.isfunction(constructor) or inspect.getsourcefile(constructor) != inspect.getsourcefile(kind):
        return []
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(constructor))))
    stores = (node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    return [node.attr for node in stores if ast.unparse(node.value) == "self"]


def constructor(kind, public):
    """Its signature, with the handlers that a private base class takes among the further keywords."""
    text = signature(kind)
    for base in (base for base in kind.__mro__[1:] if is_ours(base) and base not in public):
        for name in re.findall(r"\bon_\w+=None", signature(base)):
            if name not in text:
                star = "" if re.search(r"[ (][*][^*]", text) else "*, "
                text = text.replace("**", f"{star}{name}, **")
    return text


def members(kind, public):
    """(text, summary) of the members that no public base class has already, or has with another signature."""
    if issubclass(kind, enum.Enum):
        return [(name, "") for name in kind.__members__]
    shown = {base for other in kind.__mro__[1:] if other in public for base in other.__mro__}
    found = {}
    for base in (base for base in reversed(kind.__mro__) if is_ours(base) and base not in shown):
        names = [*vars(base).get("__annotations__", ()), *attributes(base)]
        found = dict.fromkeys(names) | found | vars(base)
    rows = []
    for name, member in sorted(found.items()):
        if (name.startswith("_") and name not in PROTOCOLS) or name in INTERNAL.get(kind.__name__, ()):
            continue
        inherited = [vars(base)[name] for base in shown if name in vars(base)]
        if any(not inspect.isfunction(member) or signature(member) == signature(each) for each in inherited):
            continue
        if isinstance(member, staticmethod | classmethod):
            rows.append((name + signature(getattr(kind, name)), summary(member.__func__)))
        elif inspect.isfunction(member):
            rows.append((name + signature(member, skip_first=True), summary(member)))
        elif isinstance(member, property):
            rows.append((name + ("" if member.fset else " (read-only)"), summary(member)))
        elif isinstance(member, SignalSlot):
            rows.append((f"{name} (signal)", ""))
        else:
            rows.append((name, summary(member) if isinstance(member, Property) else ""))
    return rows


def describe():
    """(module, name, heading, summary, members) for each public name, under the first module that exports it."""
    exports = [
        (module, name, getattr(import_module(module), name))
        for module in MODULES
        for name in sorted(import_module(module).__all__)
    ]
    public, homes = {thing for _, _, thing in exports if inspect.isclass(thing)}, {}
    for module, name, thing in exports:
        home = homes.setdefault(id(thing), f"{module}.{name}")
        if home != f"{module}.{name}":
            yield module, name, f"{name} = {home}", "", []
        elif inspect.isclass(thing):
            bases = [base for base in thing.__mro__[1:] if base in public]
            base = ", ".join(each.__name__ for each in bases if not any(each in other.__mro__[1:] for other in bases))
            call = "" if name in HANDLES or issubclass(thing, enum.Enum | Exception) else constructor(thing, public)
            yield module, name, f"{name}{call}{f': {base}' if base else ''}", summary(thing), members(thing, public)
        elif callable(thing):
            yield module, name, name + signature(thing), summary(thing), []
        else:
            yield module, name, name, summary(thing), members(type(thing), public)


def listing():
    lines = []
    for module, name, heading, _, rows in describe():
        lines += [f"{module}.{heading}", *(f"{module}.{name}.{text}" for text, _ in rows)]
    return "\n".join(lines) + "\n"


def reference():
    lines, last = (
        [
            "# API reference",
            "",
            "Made from the docstrings by `python -m tests.api`. The classes after a colon are the bases.",
        ],
        None,
    )
    for module, _, heading, text, rows in describe():
        if module != last:
            lines += ["", f"## {(last := module)}", ""]
        lines.append(f"- **`{heading}`** {text}".rstrip())
        lines += [f"  - `{row}` {note}" for row, note in rows if note]
        if bare := [f"`{row}`" for row, note in rows if not note]:
            lines.append(f"  - {', '.join(bare)}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    LIST.write_text(listing(), "utf-8")
    REFERENCE.write_text(reference(), "utf-8")
