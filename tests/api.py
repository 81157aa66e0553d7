"""Lists the public API. `python -m tests.api` rewrites tests/api.txt from it."""

import ast
import enum
import inspect
import re
import textwrap
from importlib import import_module
from pathlib import Path

from clutterpy import SignalSlot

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
LIST = Path(__file__).with_name("api.txt")
# The toolkit makes these and hands them out; their constructors are not public.
HANDLES = {
    *("Clip", "ClipStack", "Comparison", "DrawCall", "Entry", "FilterContext", "Golden", "Grab", "LayoutChild"),
    *("Marker", "Paint", "RenderView", "Stats", "Surface", "Timer", "Timings", "Touch", "Transition"),
    *("Finger", "ProgramDriver"),
}
# Not public, despite their names: what the toolkit's modules use on one another, and what a class refuses.
INTERNAL = {
    "DrawCall": {"rows"},
    "Property": {"affects", "announce", "check", "name", "on_change", "store"},
    "SignalSlot": {"name"},
    "RenderView": {"layers", "loop", "parameters", "pass_keys", "technique_keys"},
    "Renderer": {"finished", "redrawn"},
    "Stats": {"entry_capacity", "marker_capacity"},
    "Table": {"create", "update"},
    "TreeView": {"create", "update"},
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
    """(name, member, the class that declares it) for what no public base has already, or has with another signature."""
    if issubclass(kind, enum.Enum):
        return [(name, member, kind) for name, member in kind.__members__.items()]
    shown = {base for other in kind.__mro__[1:] if other in public for base in other.__mro__}
    found = {}
    for base in (base for base in reversed(kind.__mro__) if is_ours(base) and base not in shown):
        names = [*vars(base).get("__annotations__", ()), *attributes(base)]
        found = dict.fromkeys(names, (None, base)) | found | {name: (each, base) for name, each in vars(base).items()}
    rows = []
    for name, (member, base) in sorted(found.items()):
        if (name.startswith("_") and name not in PROTOCOLS) or name in INTERNAL.get(kind.__name__, ()):
            continue
        inherited = [vars(base)[name] for base in shown if name in vars(base)]
        if not any(not inspect.isfunction(member) or signature(member) == signature(each) for each in inherited):
            rows.append((name, member, base))
    return rows


def spelling(kind, name, member):
    if isinstance(member, staticmethod | classmethod):
        return name + signature(getattr(kind, name))
    if inspect.isfunction(member):
        return name + signature(member, skip_first=True)
    if isinstance(member, property) and not member.fset:
        return f"{name} (read-only)"
    return f"{name} (signal)" if isinstance(member, SignalSlot) else name


def exports():
    """(module, name, thing, home) for each public name. Its home is the first module that exports it."""
    homes = {}
    for module in MODULES:
        for name in sorted(import_module(module).__all__):
            thing = getattr(import_module(module), name)
            yield module, name, thing, homes.setdefault(id(thing), f"{module}.{name}")


def public_classes():
    return {thing for _, _, thing, _ in exports() if inspect.isclass(thing)}


def direct_bases(kind, public):
    bases = [base for base in kind.__mro__[1:] if base in public]
    return [each for each in bases if not any(each in other.__mro__[1:] for other in bases)]


def has_public_constructor(kind):
    return kind.__name__ not in HANDLES and not issubclass(kind, enum.Enum | Exception)


def listing():
    lines, public = [], public_classes()
    for module, name, thing, home in exports():
        kind, heading = None, ""
        if home != f"{module}.{name}":
            heading = f" = {home}"
        elif inspect.isclass(thing):
            kind, bases = thing, ", ".join(each.__name__ for each in direct_bases(thing, public))
            heading = (constructor(thing, public) if has_public_constructor(thing) else "") + f": {bases}" * bool(bases)
        elif callable(thing):
            heading = signature(thing)
        else:
            kind = type(thing)
        lines.append(f"{module}.{name}{heading}")
        lines += [f"{module}.{name}.{spelling(kind, *row[:2])}" for row in (members(kind, public) if kind else ())]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    LIST.write_text(listing(), "utf-8")
