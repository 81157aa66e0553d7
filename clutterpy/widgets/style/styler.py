"""Keeps the widgets of a stage styled. It works as soon as something changes, so a styled property always reads right.

Each widget has an `Element`, and so has each plain actor above one; a restyle walks only those.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from renderlist.base import siblings

from ...actor import Actor
from ...core.checks import instance_of
from ...core.events import Event, KeyPressEvent, PressEvent
from ...core.node import Host, Node, host_of
from ...core.properties import properties_of
from ...layout.placeable import Extent
from ...stage import Stage
from ...text import fonts
from .cascade import Cascade, Context, Style, cascade_of
from .presets import preset_of
from .rules import RuleSet
from .selectors import OWN_STATES, type_name
from .values import INHERITED

if TYPE_CHECKING:
    from .places import Places
    from .shares import Shares

#: Each is called once with every stage that gets a styler.
stage_hooks: list[Callable[[Stage], None]] = []
#: Each imports the kinds of actor that nothing has used yet, for a sheet that names a type which is not known.
class_loaders: list[Callable[[], object]] = []
#: The properties of any actor that selectors depend on.
FACTS = "id", "enabled", "text_direction"
_NOTHING = Style({}, {}, Context())
_NO_NAMES: frozenset[str] = frozenset()
_NO_VALUES: dict[str, Any] = {}
#: Equals no value of a style.
UNKNOWN = object()
#: The states that a widget keeps when it leaves its stage.
_LASTING_STATES = OWN_STATES - {"pressed"}
_MODIFIERS = frozenset(("shift", "ctrl", "alt", "meta"))


class Element:
    """What styling keeps for one actor."""

    __slots__ = (
        *("accessible_key", "adopt", "applied", "is_watched", "is_widget"),
        *("marks", "own", "states", "style", "styler"),
    )

    def __init__(self, is_widget: bool) -> None:
        self.is_widget = is_widget
        #: The properties that were set in Python, which sheets leave alone.
        self.own = _NO_NAMES
        self.states = _NO_NAMES
        #: Classes that a widget gives itself, which assigning `classes` must not take away.
        self.marks = _NO_NAMES
        self.style = _NOTHING
        #: The values that it was last given. Other elements may share the dict, so it is copied before a change.
        self.applied = _NO_VALUES
        #: None while `style` is not that of the actor's present place.
        self.styler: Styler | None = None
        self.is_watched = False
        #: From its parent's style, the one that it goes by. A pop-up takes after its owner.
        self.adopt: Callable[[Style], Style] | None = None
        #: The widget's `_incarnation` when screen readers were first told of it, and its number for them.
        self.accessible_key: tuple[int, int] | None = None

    def forget(self) -> None:
        """Have the next restyle finish applying the style. Children can go on using its equal meanwhile."""
        self.style = Style(self.style.values, self.style.eases, self.style.context, self.style.shares)

    def note_applied(self, name: str, value: object) -> None:
        self.applied = {**self.applied, name: value}

    def follow(self, host: Host | None) -> bool:
        """Called when a widget has joined or left a stage. Returns False if it has yet to be styled there."""
        if host is not None:
            return self.styler is not None  # with an ancestor
        self.styler = None
        if self.states:
            self.states &= _LASTING_STATES
        return True

    def moved(self, actor: Actor) -> None:
        """Called when the actor has gone from a parent on a stage straight to another."""
        if (stage := actor.stage) is not None and (self.is_widget or Styler in host_of(stage).services):
            restyle(actor)
            Styler.of(stage)._follow_focus()

    def reordered(self, actor: Actor) -> None:
        """Called when one of the actor's children has gone to another place among them."""
        if self.styler is not None and self.styler._places is not None:
            self.styler._places.changed(actor)


@lru_cache(1024)
def interned(names: frozenset[str]) -> frozenset[str]:
    """One set for all the elements that have these names."""
    return names


def element_of(actor: Actor) -> Element:
    node = actor._node
    if node.style is None:
        node.style = Element(hasattr(actor, "_styled"))
    element: Element = node.style
    return element


def restyle(actor: Actor, *_: object) -> None:
    """Bring an actor up to date, and as much under it as depends on it."""
    node = actor._node
    if (host := node.host) is not None and not node.dead:
        node.check_usable()
        (host.services.get(Styler) or Styler(host.stage)).restyle(actor)


def states_of(node: Node, is_within_disabled: bool) -> frozenset[str]:
    states: frozenset[str] = node.style.states
    if is_within_disabled or not node.values.get("enabled", True):
        states = states - {"hover", "pressed"} | {"disabled"}
    return states | {"rtl"} if node.layout is not None and node.layout.rtl else states


class Styler:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.cascade = stage, cascade_of(())
        #: How many actors have had their style looked up.
        self.visits = 0
        #: Whether the keyboard was used last, so that the focus should show.
        self.by_keyboard = True
        self._focused: list[Actor] = []
        self._places: Places | None = None
        self._shares: Shares | None = None
        self._host = host_of(stage)
        self._host.provide(self)
        fonts.watchers.add(self)
        stage.notify("theme").connect(self._theme_changed)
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
        met = self._for_medium(cascade)
        if check:
            for load in () if cascade.types <= _known_types() else class_loaders:
                load()
            for each in {cascade: None, met: None}:
                each.check(_known_types())
        if cascade.queries and self._follow_medium not in self.stage.notify("width"):
            for signal in (self.stage.notify("width"), self.stage.notify("height"), self.stage.allocation_changed):
                signal.connect(self._follow_medium)
        if cascade.places and self._places is None:
            from .places import Places

            self._places = Places(self._follow_place)
        self.cascade = met
        self.restyle(self.stage, eased=False, everything=True)
        if self._shares is not None:
            self._shares()

    def _for_medium(self, cascade: Cascade) -> Cascade:
        if not cascade.queries:
            return cascade
        from .media import Medium

        medium = Medium(self.stage.width, self.stage.height, self.stage.resolved_theme.value)
        unmet = frozenset(query for query in cascade.queries if not query(medium))
        return cascade if unmet == cascade.unmet else cascade_of(cascade.sheets, unmet)

    def _follow_medium(self, *_: object) -> None:
        if (met := self._for_medium(self.cascade)) is not self.cascade:
            self.cascade = met
            self.restyle(self.stage, eased=False, everything=True)

    def _follow_place(self, actor: Actor) -> None:
        if self.cascade.places and actor._node.host is self._host:
            self.restyle(actor)

    def _theme_changed(self, theme: object) -> None:
        self._follow_medium()
        if not self.stage.is_destroyed:
            self.restyle(self.stage, eased=False)

    def _fonts_changed(self) -> None:
        if self.cascade.has_measured and not self.stage.is_destroyed:
            self.use(self.sheets, check=False)

    def restyle(self, root: Actor, *, eased: bool = True, everything: bool = False) -> None:
        # A plain actor is not told when it changes stage, so its style is trusted only straight after a look-up.
        unknown, above = [], root._node.parent
        while above is not None and not ((element := element_of(above.owner)).is_widget and element.styler is self):
            unknown.append(above)
            above = above.parent
        host, stack = self._host, [root._node]
        for above in reversed(unknown):
            self._update(above, eased)
        if unknown and root._node.style is not None and root._node.style.styler is None:
            stack = _newcomers(root._node)
        while stack:
            node = stack.pop()
            if node.host is host and (self._update(node, eased) or everything) and node.children:
                stack += [child for child in node.children if child.style is not None]

    def restyle_everything(self) -> None:
        self.restyle(self.stage, eased=False, everything=True)
        self._follow_focus()

    def _update(self, node: Node, eased: bool) -> bool:
        """Returns whether its children's styles may have changed."""
        self.visits += 1
        actor, values, parent, cascade = node.owner, node.values, node.parent, self.cascade
        element: Element = node.style or element_of(actor)
        if parent is None:
            above, states = _NOTHING, states_of(node, False) | {"root", self.stage.resolved_theme.value}
        else:
            above = parent.style.style
            states = states_of(node, "disabled" in above.context.states)
            if cascade.places and self._places is not None:
                states = states.union(self._places.states_of(node, cascade.places))
            if element.adopt is not None:
                above = element.adopt(above)
        if not (element.is_widget or element.is_watched):
            _watch(actor, element)
        classes = values.get("classes", _NO_NAMES)
        if element.marks:
            classes = element.marks.union(classes)
        if (id := values.get("id")) is not None and "#" + id not in cascade.relevant:
            id = None
        own: tuple[tuple[str, Any], ...] = ()
        if not element.own.isdisjoint(INHERITED):
            own = tuple([(name, getattr(actor, name)) for name in INHERITED if name in element.own])
        shares = self._host.options.shared_styles
        look_up = cascade.shared if shares and type(classes) is frozenset else cascade.look_up
        kind: type = type(actor)
        old, style = element.style, look_up(above, kind, states, classes, id, own)
        was_here, element.style, element.styler = element.styler is self, style, self
        if style is old:
            if style.shares and element.is_widget:  # it may have been off the stage, or a property handed back
                self._follow_shares(node, element, old)
            return False
        if (style.shares or old.shares) and element.is_widget:
            self._follow_shares(node, element, old)
        if not element.is_widget:
            if parent is None:
                _paint_stage(self.stage)
        elif shares and old is _NOTHING:
            self._apply_first(node, element)
        else:
            apply(actor, element, eased and was_here)
        return style.context != old.context

    def _follow_shares(self, node: Node, element: Element, old: Style) -> None:
        for name in old.shares.keys() - element.style.shares.keys():
            element.note_applied(name, UNKNOWN)
        if self._shares is None:
            from .shares import Shares

            self._shares = Shares(self._host)
        self._shares.track(node)

    def _apply_first(self, node: Node, element: Element) -> None:
        actor: Any = node.owner
        preset = preset_of(element.style, actor.__class__, element.own)
        if not preset.give(node):
            return apply(actor, element, eased=False)
        self._host.counts["styles_shared"] += 1
        if not preset.is_complete:
            apply(actor, element, eased=False)
        elif not node.dead:
            actor._styled()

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
    style, known, node = element.style, properties_of(actor), actor._node
    applied = element.applied = dict(element.applied)
    for name in [*style.values, *(applied.keys() - style.values.keys())]:
        # A handler of the last property may have destroyed the widget, or restyled it.
        if node.dead or element.style is not style:
            return
        applied = element.applied
        if (prop := known.get(name)) is None or name in element.own:
            continue
        if name not in style.values:
            applied.pop(name, None)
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
            element.note_applied(name, UNKNOWN)
            raise
    if not actor.is_destroyed:
        actor._styled()


def has_own_background(stage: Stage) -> bool:
    element: Element | None = stage._node.style
    return stage._node.values.get("background_color") is not (element and element.applied.get("background_color"))


def drop_own_background(stage: Stage) -> None:
    """Let the stage follow its theme again."""
    stage.background_color = Stage.background_color.default
    element_of(stage).note_applied("background_color", stage.background_color)
    _paint_stage(stage)


def _paint_stage(stage: Stage) -> None:
    element = element_of(stage)
    if "background_color" in element.style.values and not has_own_background(stage):
        stage.background_color = element.style.values["background_color"]
        element.note_applied("background_color", stage.background_color)
    gradient, applied = element.style.values.get("background_gradient"), element.applied.get("background_gradient")
    if gradient is not applied and stage.background_gradient is applied:
        stage.background_gradient = gradient
        element.note_applied("background_gradient", gradient)


def _watch(actor: Actor, element: Element) -> None:
    """A widget tells of its changes itself, and a plain actor has to be listened to."""
    element.is_watched = True
    for name in FACTS:
        actor.notify(name).connect(partial(restyle, actor))


def _newcomers(first: Node) -> list[Node]:
    """A widget that has yet to be styled, and the like ones straight after it, which have joined the stage with it.

    They are listed from the last, for a stack. Styled together, they look their plain ancestors up only once.
    """
    assert first.parent is not None and first.parent.children is not None
    children, found = first.parent.children, [first]
    for index in range(siblings.index_of(children, first) + 1, len(children)):
        element: Element | None = children[index].style
        if element is None or not element.is_widget or element.styler is not None:
            break
        found.append(children[index])
    return found[::-1]


def _known_types() -> set[str]:
    names, stack = set(), list[type]([Actor])
    while stack:
        names.add(type_name((kind := stack.pop()).__name__))
        stack += kind.__subclasses__()
    return names
