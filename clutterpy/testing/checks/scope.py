"""Which actors a check looks at, and how it tells of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion
from renderlist.graph.lenses import Lens
from renderlist.toolkit import apply_edits, is_admitted

from ...actor import Actor
from ...core.node import host_of
from ...images import wait_for_images
from ...input.state import InputState
from ...stage import Stage
from ...widgets.widget import Widget
from ..environment import CheckError, plural
from ..sight import views
from ..survey import lineage, name_of

_LISTED = 20
#: An actor, and the rest of a sentence about it.
Problem = tuple[Actor, str]


class Scope:
    """A stage that is drawn and up to date, less what is hidden or ignored."""

    def __init__(self, stage: Stage, ignore: Actor | str | Iterable[Actor | str]) -> None:
        if not isinstance(stage, Stage):
            raise InvalidValueError(f"the check needs a Stage, not {stage!r}")
        wait_for_images(stage)
        apply_edits(stage.render_list)
        self.stage = stage
        #: What input is confined to: a modal dialog, an open menu, or else the stage.
        self.top: Actor = host_of(stage).service(InputState).top.owner
        self._lenses = sorted(views(stage), key=zoom_of, reverse=True)
        listed = ignore if isinstance(ignore, Iterable) and not isinstance(ignore, str) else [ignore]
        self._ignored = {actor for each in listed for actor in self._resolve(each)}

    def actors(self, root: Actor, whole: type[Actor] | tuple[()] = ()) -> Iterator[Actor]:
        """In paint order, without the parts of an actor of the class `whole`."""
        stack = [] if self._ignored.intersection(lineage(root)) else [root]
        while stack:
            if (actor := stack.pop()).visible and actor not in self._ignored:
                yield actor
                stack += () if isinstance(actor, whole) else reversed(actor.children)

    def lenses_on(self, actor: Actor) -> list[Lens]:
        """The views whose layers admit an actor, the most enlarging first."""
        marker = actor._node.marker
        return [lens for lens in self._lenses if marker is not None and is_admitted(marker, lens.layers)]

    def _resolve(self, wanted: object) -> list[Actor]:
        if isinstance(wanted, Actor) and wanted.stage is self.stage:
            return [wanted]
        if isinstance(wanted, str) and (found := [actor for actor in self.stage.walk() if actor.id == wanted]):
            return found
        hint = suggestion(wanted, [each.id for each in self.stage.walk() if each.id]) if isinstance(wanted, str) else ""
        raise InvalidValueError(f"cannot ignore {wanted!r}: it is neither an actor on this stage nor an id{hint}")


def zoom_of(lens: Lens) -> float:
    a, b, c, d, _, _ = lens.matrix
    return float(abs(a * d - b * c) ** 0.5 / lens.scale)


def role_of(actor: Actor) -> str | None:
    """None for an actor that is no widget."""
    return actor.role.value if isinstance(actor, Widget) else None


def fail_with(kind: str, problems: list[Problem]) -> None:
    __tracebackhide__ = True
    if problems:
        lines = [f"{_placed_name(actor)} {words}" for actor, words in problems[:_LISTED]]
        lines += [f"and {len(problems) - _LISTED:,} more"] * (len(problems) > _LISTED)
        raise CheckError("\n  ".join([plural(len(problems), f"{kind} problem") + ":", *lines]))


def _placed_name(actor: Actor) -> str:
    x, y = actor.to_stage(0, 0)
    return f"{name_of(actor)} at ({x:.0f}, {y:.0f})"
