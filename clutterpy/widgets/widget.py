"""The base of all widgets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError, Painter, UsageError
from renderlist.base.checks import suggestion
from renderlist.base.color import TRANSPARENT
from renderlist.resources.path import corner_radii

from ..actor import Actor
from ..actors.text import Text
from ..backends.accessibility import Item
from ..core import checks
from ..core.checks import converted, length, number, string
from ..core.events import EnterEvent, Event
from ..core.flags import Dirty, Feature
from ..core.observable import Observable
from ..core.properties import DerivedProperty, Property, properties_of
from ..core.signals import SignalSlot, handles
from .roles import NAMED_BY_TEXT, Role
from .style import styler
from .style.cascade import value_of
from .style.selectors import OWN_STATES
from .style.values import INHERITED, STYLED

_RESTYLING = frozenset((*styler.FACTS, *INHERITED, "classes"))
_TELLING = STYLED | _RESTYLING | {"layout"}

#: What makes the editor for a table's cell from its value, by the kind of the column.
cell_editors: dict[str, Callable[[Any], Actor]] = {}


class _Name(DerivedProperty[str, str]):
    def read(self, instance: Widget) -> str:
        return instance._node.values.get(self.name) or instance._default_name()


@lru_cache(1024)
def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _classes(value: str | Iterable[str], name: str) -> frozenset[str]:
    if isinstance(value, str):
        return _words(value)
    if not isinstance(value, Iterable):
        raise InvalidValueError(f"{name} must be names, in a list or with spaces between, not {value!r}")
    return frozenset(word for group in value for word in string(group, f"each of {name}").split())


def state_flag(state: str, then: Callable[[Any], None] | None = None) -> Property[bool, bool]:
    """A property that is also a state."""

    def changed(widget: Widget) -> None:
        widget._switch_state(state, getattr(widget, prop.name))
        if then is not None:
            then(widget)

    prop: Property[bool, bool] = Property(checks.flag, False, on_change=changed)
    return prop


def _spacing_changed(widget: Widget) -> None:
    if (layout := widget.layout) is not None:
        known = properties_of(layout)
        for name in ("spacing", "row_spacing", "column_spacing"):
            if name in known:
                setattr(layout, name, widget.spacing)


@lru_cache(1024)
def _telling(name: str, setter: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    def assign(widget: Widget, value: Any) -> None:
        setter(widget, value)
        widget._styled_property_set(name)

    return assign


class Widget(Actor):
    """An actor that style sheets can style and screen readers can describe. It is styled while it is on a stage.

    A property that is set in Python wins over every sheet, until `del` hands it back. The colour and the font pass down
    to the widgets inside it. Subclasses that override `paint` or `stage_changed` call the inherited one.
    """

    # Nothing is kept in slots, so that a class can derive from this and from another kind of actor.
    __slots__ = ()

    role = Property(converted(Role), Role.GROUP, Dirty.PAINT)
    """The kind of thing that a screen reader takes it for."""
    accessible_name = _Name(string, "", Dirty.PAINT)
    """What a screen reader calls it. Unless it is set, this is the text that the widget shows."""
    classes = Property[frozenset[str], str | Iterable[str]](_classes, frozenset())
    """The names that a style sheet's `.class` selectors match. Assign a list, or names with spaces between."""
    spacing = Property(length, 0.0, on_change=_spacing_changed)
    """The room between its children in pixels, which is passed on to its layout. A style sheet calls it `gap`."""
    accent_color = Property(checks.color, TRANSPARENT, Dirty.PAINT)
    """A second colour that a style sheet can set, for a subclass to paint with."""
    outline_color = Property(checks.color, TRANSPARENT, Dirty.PAINT)
    """The colour of the ring around the widget, which shows the keyboard focus."""
    outline_width = Property(length, 0.0, Dirty.PAINT)
    """The thickness of the ring around the widget, in pixels. With 0 there is none."""
    outline_offset = Property(number, 0.0, Dirty.PAINT)
    """The gap between the widget's edge and the ring around it, in pixels."""
    color = Text.color
    """The colour of the text."""
    font_family = Text.font_family
    """The name of the font family, or several names with commas between, in order of preference."""
    font_size = Text.font_size
    """The size of the font, in logical pixels to the em."""
    font_weight = Text.font_weight
    """How heavy the font is: a number from 1 to 1000, or a name such as "bold"."""
    italic = Text.italic
    """Whether the text is set in italics."""

    restyled = SignalSlot[[]]()
    """Emitted when its style, or one of the style sheets' variables, has changed."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._prepare_class()

    @classmethod
    def _prepare_class(cls) -> None:
        """Have the properties that styling cares about tell it when they are assigned. The others cost nothing more."""
        if sum("stage_changed" in vars(base) for base in cls.__mro__) == 2 and not cls.__dictoffset__:
            cls._class_features |= Feature.ONLY_RESTYLES
        for name in _TELLING.intersection(cls._property_setters):
            cls._property_setters[name] = _telling(name, cls._property_setters[name])

    def __init__(self, **properties: Unpack[WidgetKeywords]) -> None:
        keywords: Any = properties
        super().__init__(**keywords)
        node = self._node
        if node.style is None:
            node.style = styler.Element(True)
        if not STYLED.isdisjoint(properties):
            node.style.own = styler.interned(STYLED.intersection(properties) | node.style.own)
        if "font_name" in properties:
            node.style.own |= {name for name in INHERITED if name in node.values}

    @property
    def state(self) -> frozenset[str]:
        """The names of the states that it is in, as selectors spell them: "hover", "checked", "disabled" and so on."""
        styler.element_of(self)
        return styler.states_of(self._node, not self.is_enabled)

    @property
    def accessible_value(self) -> str | float | None:
        """What a screen reader says that it holds, or None. A widget of your own can override this."""
        return None

    def toggle_state(self, name: str, on: bool) -> None:
        """Turn a state such as "pressed", "checked" or "selected" on or off."""
        self._node.check_usable()
        if name not in OWN_STATES:
            hint = suggestion(name, OWN_STATES) or f"; the states are {', '.join(sorted(OWN_STATES))}"
            raise InvalidValueError(f"{name!r} is not a state that a widget sets{hint}")
        self._switch_state(name, on)

    def toggle_class(self, name: str, on: bool) -> None:
        """Add a name to `classes` if `on` is true, and otherwise take it out."""
        names = _classes(name, "name")
        self.classes = self.classes | names if on else self.classes - names

    def variable(self, name: str) -> Any:
        """Return the value here of a style sheet's variable, such as "--accent": a `Color`, a number, or else text."""
        if self.stage is None:
            raise UsageError(f"{self!r} is not on a stage, so it has no style")
        if self._element.styler is None:
            styler.restyle(self)
        return value_of(string(name, "name"), self._element.style.context)

    def activate(self) -> None:
        """Do what a click would. A screen reader calls this; override it in a widget that can be clicked."""

    def stage_changed(self) -> None:
        super().stage_changed()
        if not self._element.follow(self._node.host):
            styler.restyle(self)

    def paint(self, painter: Painter) -> None:
        """Paint the focus ring, over the children."""
        super().paint(painter)
        if (thickness := self.outline_width) and self.outline_color.alpha:
            reach, (width, height) = self.outline_offset + thickness, (self.width, self.height)
            if min(width, height) + 2 * reach > 0:
                radii = [max(each + reach, 0.0) for each in corner_radii(self.corner_radius, width, height)]
                painter.paint_children()
                box = -reach, -reach, width + 2 * reach, height + 2 * reach
                painter.rectangle(*box, self.outline_color, corner_radius=radii, border=thickness)

    @property
    def _element(self) -> styler.Element:
        return styler.element_of(self)

    def _would_bind(self, name: str, observable: Observable[Any]) -> bool:
        return name in self._properties

    def _styled_property_set(self, name: str) -> None:
        if name in STYLED:
            element = self._node.style or self._element
            if name not in element.own:
                element.own = styler.interned(element.own | {name})
        elif name == "layout" and "spacing" in self._node.values:
            _spacing_changed(self)
        if name in _RESTYLING:
            styler.restyle(self)
            if self._node.is_easing(name) and self._pass_on not in self.notify(name):
                self.notify(name).connect(self._pass_on)

    def _forget_caches(self) -> None:
        super()._forget_caches()
        if (stage := self.stage) is not None:
            self._element.forget()
            stage._node.defer(styler.Styler.of(stage).restyle_everything)

    def _styled(self) -> None:
        node = self._node
        if type(self).paint is not Widget.paint and not isinstance(self, Text):
            node.invalidate(Dirty.PAINT)  # it may paint with variables
        if node.signals:
            node.emit("restyled")

    def _describe(self, item: Item) -> Item:
        """What a screen reader is told, given what it is told of every widget."""
        return item

    def _perform(self, action: str, value: object) -> None:
        """Do what a screen reader asks."""
        if action == "focus" and self.stage is not None:
            self.stage.key_focus = self
        elif action == "click":
            self.activate()

    def _fit_pixels(self) -> None:
        """The stage's `scale_factor` has changed."""

    def _finish_editing(self) -> None:
        """Let what was typed count, since a command is about to run while the focus is in this widget."""

    def _may_accept(self) -> bool:
        """Whether the default button of a dialog that holds this widget may close it."""
        return True

    def _focused_part(self) -> Widget:
        """What a screen reader takes to have the focus while this widget has it."""
        return self

    @property
    def _incarnation(self) -> int:
        """It changes when a widget is reused for something else, which screen readers must take for another widget."""
        return 0

    def _default_name(self) -> str:
        if self.role not in NAMED_BY_TEXT:
            return ""
        texts = (each for each in self.walk() if isinstance(each, Text) and each.visible and each.text)
        return " ".join(each.text for each in texts if not each._node.values.get("password"))

    def _switch_state(self, name: str, on: bool) -> None:
        element = self._node.style or self._element
        if bool(on) != (name in element.states):
            element.states = styler.interned(element.states ^ {name})
            styler.restyle(self)

    def _toggle_mark(self, name: str, on: bool) -> None:
        element = self._node.style or self._element
        if on != (name in element.marks):
            element.marks = styler.interned(element.marks ^ {name})
            styler.restyle(self)

    def _pass_on(self, value: object) -> None:
        """Pass the next step of an inherited property's transition to the descendants."""
        styler.restyle(self)

    @handles("entered", "left")
    def _crossed(self, event: Event) -> None:
        self._switch_state("hover", isinstance(event, EnterEvent))

    if not TYPE_CHECKING:

        def __delattr__(self, name: str) -> None:
            if name not in STYLED or name not in self._properties:
                return super().__delattr__(name)
            self._node.check_usable()
            element = self._element
            if name in element.own:
                element.own -= {name}
                element.note_applied(name, styler.UNKNOWN)
                styler.apply(self, element, eased=False)
                styler.restyle(self)


Widget._prepare_class()


def serve(stage: Actor) -> None:
    def rescale(scale: float) -> None:
        for each in [each for each in stage.walk() if isinstance(each, Widget)]:
            each._fit_pixels()

    stage.notify("scale_factor").connect(rescale)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from renderlist.base.color import ColorLike

    from ..actor import ActorCommonKeywords, ActorKeywords
    from ..core.observable import Bindable

    class WidgetCommonKeywords(ActorCommonKeywords, total=False):
        role: Bindable[Role | str]
        accessible_name: Bindable[str]
        classes: Bindable[str | Iterable[str]]
        spacing: Bindable[float]
        accent_color: Bindable[ColorLike]
        outline_color: Bindable[ColorLike]
        outline_width: Bindable[float]
        outline_offset: Bindable[float]
        color: Bindable[ColorLike]
        font_family: Bindable[str]
        font_size: Bindable[float]
        font_weight: Bindable[float | str]
        italic: Bindable[bool]

    class WidgetKeywords(WidgetCommonKeywords, ActorKeywords, total=False):
        pass
else:
    WidgetKeywords = dict
