"""Checks that each name in a release's tests/api.txt still exists, and can be used as it could then."""

import ast
import dataclasses
import inspect
import re
from importlib import import_module

# A line is a name, then a signature and base classes, or else a note such as "(signal)" or "= another.name".
_LINE = re.compile(r"(?P<name>[\w.]+)(?P<signature>\(.*\))?(?:: (?P<bases>[\w, ]+))?(?: (?P<note>.+))?")


def name_of(line):
    return _LINE.match(line)["name"]


@dataclasses.dataclass
class Api:
    """A release's public modules, and the lines of its tests/api.txt."""

    modules: list[str]
    lines: list[str]

    @classmethod
    def read(cls, release):
        statements = ast.parse((release / "tests/api.py").read_text("utf-8")).body
        modules = next(each.value for each in statements if ast.unparse(each).startswith("MODULES = "))
        return cls(ast.literal_eval(modules), (release / "tests/api.txt").read_text("utf-8").splitlines())

    @property
    def packages(self):
        return tuple({module.partition(".")[0] for module in self.modules})

    @property
    def public(self):
        return {*self.modules, *map(name_of, self.lines)}

    def faults(self):
        """A sentence for each line that today's code does not honour."""
        return [f"{name_of(line)} {fault}" for line in self.lines if (fault := self._fault(line))]

    def _fault(self, line):
        name, signature, bases, note = _LINE.fullmatch(line).groups()
        try:
            thing = self._resolve(name)
        except (AttributeError, ImportError):
            return None if not signature and self._is_instance_attribute(name) else "is gone"
        if isinstance(thing, property) and thing.fset is None and not (note or signature):
            return "has become read-only"
        for base in bases.split(", ") if bases else ():
            if base not in [each.__name__ for each in getattr(thing, "__mro__", ())]:
                return f"no longer derives from {base}"
        return _call_fault(signature, thing) if signature else None

    def _resolve(self, name):
        if name in self.modules:
            return import_module(name)
        owner, _, member = name.rpartition(".")
        return getattr(self._resolve(owner), member)

    def _is_instance_attribute(self, name):
        """Whether the class or one of its bases declares or uses an attribute that only instances have."""
        owner_name, _, attribute = name.rpartition(".")
        try:
            owner = self._resolve(owner_name)
        except (AttributeError, ImportError):
            return False
        kind = owner if inspect.isclass(owner) else type(owner)
        if attribute in getattr(kind, "__dataclass_fields__", ()):
            return True
        sources = (inspect.getsource(base) for base in kind.__mro__ if base.__module__.startswith(self.packages))
        return any(re.search(rf"\bself\.{attribute}\b|^    {attribute}:", each, re.MULTILINE) for each in sources)


def _call_fault(signature, function):
    """What is wrong if the shortest or the longest call that `signature` allowed is now made to `function`."""
    if not callable(function):
        return "can no longer be called"
    # A default such as <function f> is not Python.
    old = ast.parse(f"def f{re.sub(r'<[^>]*>', '...', signature)}: ...").body[0].args
    new = inspect.signature(function)
    instance = [None] if next(iter(new.parameters), "") == "self" else []
    positional = [each.arg for each in (*old.posonlyargs, *old.args)]
    keywords = [each.arg for each in old.kwonlyargs]
    required = positional[: len(positional) - len(old.defaults)]
    required_keywords = [name for name, default in zip(keywords, old.kw_defaults, strict=True) if default is None]
    try:
        new.bind(*instance, *required, **dict.fromkeys(required_keywords))
        # Each argument's value is its old name, which shows where it lands.
        landed = new.bind(*instance, *positional, **dict.fromkeys(keywords)).arguments
    except TypeError as error:
        return f"refuses a released call: {error}"
    if moved := [each.arg for each in old.args if landed.get(each.arg) != each.arg]:
        return f"has moved or renamed {', '.join(moved)}"
    kinds = {each.kind for each in new.parameters.values()}
    if old.vararg and inspect.Parameter.VAR_POSITIONAL not in kinds:
        return f"no longer takes *{old.vararg.arg}"
    if old.kwarg and inspect.Parameter.VAR_KEYWORD not in kinds:
        return f"no longer takes **{old.kwarg.arg}"
    return None
