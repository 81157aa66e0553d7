"""Keeps the widgets of a stage styled. It works as soon as something changes, so a styled property always reads right.

Each widget has an `Element`, and so has each plain actor above one; a restyle walks only those.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from ...actor import Actor
from ...core.checks import instance_of
from ...core.events import Event, KeyPressEvent, PressEvent
from ...core.node import host_of
from ...core.properties import properties_of
from ...layout.placeable import Extent
from ...stage import Stage
from .cascade import Context, Style, cascade_of
from .rules import RuleSet
from .selectors import type_names
from .values import INHERITED

#: Each is called once with every stage that gets a styler.
stage_hooks: list[Callable[[Stage], None]] = []
#: The properties of any actor that selectors depend on.
FACTS = "id", "enabled", "text_direction"
_TOP, _NOTHING = Context(), Style({}, {}, Context())
#: Equals no value of a style.
UNKNOWN = object()
_MODIFIERS = frozenset(("shift", "ctrl", "alt", "meta"))


class Element:
    """What styling keeps for one actor."""

    __slots__ = ("accessible_key", "applied", "is_watched", "is_widget", "marks", "own", "states", "style", "styler")

    def __init__(self, is_widget: bool) -> None:
        self.is_widget = is_widget
        #: The properties that were set in Python, which sheets leave alone.
        self.own: set[str] = set()
        self.states: frozenset[str] = frozenset()
        #: Classes that a widget gives itself, which assigning `classes` must not take away.
        self.marks: frozenset[str] = frozenset()
        self.style = _NOTHING
        #: The values that it was last given.
        self.applied: dict[str, Any] = {}
        #: None while `style` is not that of the actor's present place.
        self.styler: Styler | None = None
        self.is_watched = False
        #: The widget's `_incarnation` when screen readers were first told of it, and its number for them.
        self.accessible_key: tuple[int, int] | None = None

    def forget(self) -> None:
        """Have the next restyle finish applying the style. Children can go on using its equal meanwhile."""
        self.style = Style(*self.style)


def element_of(actor: Actor) -> Element:
    node = actor._node
    if node.style is None:
        node.style = Element(hasattr(actor, "_styled"))
    element: Element = node.style
    return element


def restyle(actor: Actor, *_: object) -> None:
    """Bring an actor up to date, and as much under it as depends on it."""
    if (stage := actor.stage) is not None and not actor.is_destroyed:
        Styler.of(stage).restyle(actor)


def states_of(actor: Actor, above: Context) -> frozenset[str]:
    values, states = actor._node.values, element_of(actor).states
    if "disabled" in above.states or not values.get("enabled", True):
        states = states - {"hover", "pressed"} | {"disabled"}
    return states | {"rtl"} if actor.is_right_to_left else states


class Styler:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.cascade = stage, cascade_of(())
        #: How many actors have had their style looked up.
        self.visits = 0
        #: Whether the keyboard was used last, so that the focus should show.
        self.by_keyboard = True
        self._focused: list[Actor] = []
        host_of(stage).provide(self)
        stage.notify("theme").connect(lambda theme: self.restyle(stage, eased=False))
        stage.captured.connect(self._note_device)
        stage.focus_changed.connect(self._follow_focus)
        for hook in stage_hooks:
            hook(stage)
        self.restyle(stage)
        self._follow_focus()

    @staticmethod
    def of(stage: Stage) -> Styler:
        styler: Styler = host_of(instance_of(Stage)(stage, "stage")).services.get(Styler) or Styler(stage)
        return styler

    @property
    def sheets(self) -> tuple[RuleSet, ...]:
        return self.cascade.sheets

    def use(self, sheets: Sequence[RuleSet], check: bool = True) -> None:
        cascade = cascade_of(tuple(sheets))
        if check:
            cascade.check({kind.__name__ for kind in _actor_classes()})
        self.cascade = cascade
        self.restyle(self.stage, eased=False, everything=True)

    def restyle(self, root: Actor, *, eased: bool = True, everything: bool = False) -> None:
        # A plain actor is not told when it changes stage, so its style is trusted only straight after a look-up.
        unknown, above = [], root.parent
        while above is not None and not ((element := element_of(above)).is_widget and element.styler is self):
            unknown.append(above)
            above = above.parent
        for actor in reversed(unknown):
            self._update(actor, eased)
        stack = [root]
        while stack:
            actor = stack.pop()
            if actor.stage is self.stage and (self._update(actor, eased) or everything):
                stack += [node.owner for node in actor._node.children or () if node.style is not None]

    def restyle_everything(self) -> None:
        self.restyle(self.stage, eased=False, everything=True)
        self._follow_focus()

    def _update(self, actor: Actor, eased: bool) -> bool:
        """Returns whether its children's styles may have changed."""
        self.visits += 1
        element, values, parent = element_of(actor), actor._node.values, actor.parent
        above = _TOP if parent is None else _watched(parent).style.context
        kind: type = type(actor)
        facts = {*type_names(kind), *(":" + state for state in states_of(actor, above))}
        facts.update("." + name for name in (*values.get("classes", ()), *element.marks))
        if values.get("id") is not None:
            facts.add("#" + values["id"])
        if parent is None:
            facts.update((":root", ":" + self.stage.theme.value))
        own = tuple((name, getattr(actor, name)) for name in INHERITED if name in element.own) if element.own else ()
        old, style = element.style, self.cascade.style(above, self.cascade.relevant.intersection(facts), own)
        was_here, element.style, element.styler = element.styler is self, style, self
        if style is not old:
            if element.is_widget:
                apply(actor, element, eased and was_here)
            elif parent is None:
                _paint_stage(self.stage)
        return style.context != old.context

    def _note_device(self, event: Event) -> None:
        by_keyboard = isinstance(event, KeyPressEvent) and event.key not in _MODIFIERS
        if (by_keyboard or isinstance(event, PressEvent)) and by_keyboard != self.by_keyboard:
            self.by_keyboard = by_keyboard
            self._follow_focus()

    def _follow_focus(self, *_: object) -> None:
        focus = self.stage.key_focus
        old, self._focused = self._focused, [] if focus is None else [node.owner for node in focus._node.lineage()]
        wanted = {actor: {"focus-within"} for actor in reversed(self._focused)}
        if focus is not None:
            wanted[focus] |= {"focus", "focus-visible"} if self.by_keyboard else {"focus"}
        for actor in (*old, *wanted):
            element: Element | None = actor._node.style
            if element is not None and element.is_widget:
                states = element.states - {"focus", "focus-visible", "focus-within"} | wanted.get(actor, set())
                if states != element.states:
                    element.states = states
                    restyle(actor)


def apply(actor: Any, element: Element, eased: bool) -> None:
    """Give a widget the values of its style, and take back those that the style no longer has."""
    style, known, applied = element.style, properties_of(actor), element.applied
    for name in [*style.values, *(applied.keys() - style.values.keys())]:
        # A handler of the last property may have destroyed the widget, or restyled it.
        if actor.is_destroyed or element.style is not style:
            return
        if (prop := known.get(name)) is None or name in element.own:
            continue
        if name not in style.values:
            del applied[name]
            value = None if isinstance(prop, Extent) else prop.default
        elif name in applied and applied[name] == style.values[name]:
            continue
        else:
            value = applied[name] = style.values[name]
        try:
            if eased and (ease := style.eases.get(name) or style.eases.get("all")) and ease.seconds + ease.delay:
                with actor.easing(ease.seconds, ease.mode, delay=ease.delay):
                    prop.__set__(actor, value)
            else:
                prop.__set__(actor, value)
        except BaseException:
            applied[name] = UNKNOWN
            raise
    if not actor.is_destroyed:
        actor._styled()


def has_own_background(stage: Stage) -> bool:
    element: Element | None = stage._node.style
    return stage._node.values.get("background_color") is not (element and element.applied.get("background_color"))


def drop_own_background(stage: Stage) -> None:
    """Let the stage follow its theme again."""
    stage.background_color = Stage.background_color.default
    element_of(stage).applied["background_color"] = stage.background_color
    _paint_stage(stage)


def _paint_stage(stage: Stage) -> None:
    element = element_of(stage)
    if "background_color" in element.style.values and not has_own_background(stage):
        stage.background_color = element.style.values["background_color"]
        element.applied["background_color"] = stage.background_color


def _watched(parent: Actor) -> Element:
    element = element_of(parent)
    if not element.is_watched:
        element.is_watched = True
        parent.child_removed.connect(_child_moved)
        for name in () if element.is_widget else FACTS:
            parent.notify(name).connect(partial(restyle, parent))
    return element


def _child_moved(child: Actor) -> None:
    if child._node.style is not None and (stage := child.stage) is not None:
        restyle(child)
        Styler.of(stage)._follow_focus()


def _actor_classes() -> Iterator[type]:
    stack: list[type] = [Actor]
    while stack:
        yield (kind := stack.pop())
        stack += kind.__subclasses__()
