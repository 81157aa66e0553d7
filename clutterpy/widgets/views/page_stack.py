"""Pages that cover one another, as on a phone or a kiosk."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError, UsageError
from renderlist.base.choice import Choice

from ...actor import Actor
from ...core.checks import converted, length
from ...core.events import Event, KeyPressEvent, PressEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import Property, with_defaults
from ...core.signals import SignalSlot
from ...layout import BinLayout
from ..widget import Widget
from .common import an_actor, first_focusable, give_focus, holds_focus, lineage

if TYPE_CHECKING:
    from ...animation import Timer

_TRAVEL = 56.0


class PageTransition(Choice):
    """How one page of a `PageStack` gives way to another."""

    SLIDE = "slide"
    """The pages move sideways as they fade."""
    FADE = "fade"
    """One page fades into the other."""
    ZOOM = "zoom"
    """The pages change in size as they fade."""
    NONE = "none"
    """The new page shows at once."""


class _Sheet(Widget):
    """Holds a page, so that the page's own opacity and transform are left alone."""

    __slots__ = ("focus", "page")

    def __init__(self, page: Actor) -> None:
        self.page = page
        self.focus: Actor | None = None
        layout = BinLayout(x_align="fill", y_align="fill")
        super().__init__(role="none", layout=layout, pivot=(0.5, 0.5), opacity=1, outline_width=0, children=[page])

    def pose(self, transition: PageTransition, depth: int) -> None:
        """`depth` is 0 in view, 1 for a page that is yet to come and -1 for one that is covered."""
        self.opacity = 0 if depth else 1
        self.translation_x = depth * _TRAVEL * (-1 if self.is_right_to_left else 1) * (transition == "slide")
        self.scale_x = self.scale_y = 1 - 0.08 * depth * (transition == "zoom")


class PageStack(Widget):
    """A stack of pages, of which the one that was pushed last shows.

    Escape, Alt+Left and the mouse's back button pop any page but the first.
    """

    __slots__ = ("_leaving", "_sheets", "_timer")

    transition = Property(converted(PageTransition), PageTransition.SLIDE)
    """How one page gives way to another."""
    duration = Property(length, 0.28)
    """How long the change from one page to another takes, in seconds."""

    changed = SignalSlot[["Actor | None"]]()
    """Emitted with the page that now shows, or None, when that has changed."""

    def __init__(
        self,
        page: Actor | None = None,
        *,
        on_change: Callable[[Actor | None], object] | None = None,
        **properties: Unpack[PageStackProperties],
    ) -> None:
        self._sheets: list[_Sheet] = []
        self._leaving: _Sheet | None = None
        self._timer: Timer | None = None
        defaults = {"x_expand": True, "y_expand": True, "clip_to_allocation": True, "reactive": True}
        super().__init__(**with_defaults(properties, **defaults), layout=BinLayout(x_align="fill", y_align="fill"))
        self.key_pressed.connect(self._back)
        self.pressed.connect(self._back)
        if page is not None:
            self.push(page)
        if on_change is not None:
            self.changed.connect(on_change)

    @property
    def pages(self) -> tuple[Actor, ...]:
        """All the pages, from the first to the one that shows."""
        return tuple(sheet.page for sheet in self._sheets)

    @property
    def page(self) -> Actor | None:
        """The page that shows, or None if there are no pages."""
        return self._sheets[-1].page if self._sheets else None

    def push(self, page: Actor) -> None:
        """Show `page`, and keep the present one under it to go back to."""
        self._put(page, replaces=False)

    def replace(self, page: Actor) -> None:
        """Show `page` in place of the top one."""
        self._put(page, replaces=True)

    def pop(self) -> Actor:
        """Go back, and return the page that showed. It leaves the tree when its transition ends."""
        self._node.check_usable()
        if not self._sheets:
            raise UsageError(f"{self!r} has no page to pop")
        self._settle()
        old = self._sheets.pop()
        self._turn(old, -1)
        return old.page

    @ends_if_destroyed
    def _put(self, page: Actor, replaces: bool) -> None:
        self._node.check_usable()
        if an_actor(page, "page") in self.pages or page in lineage(self):
            raise InvalidValueError(f"{page!r} is already in {self!r}, or holds it")
        self._settle()
        old, sheet = self._sheets[-1] if self._sheets else None, _Sheet(page)
        self._sheets[len(self._sheets) - (replaces and old is not None) :] = [sheet]
        sheet.child_removed.connect(lambda child: self._lost(sheet))
        self.add_child(sheet)
        self._turn(old, 1)

    def _lost(self, sheet: _Sheet) -> None:
        """A page was destroyed, or taken elsewhere."""
        if sheet in self._sheets[-1:]:
            self.pop()
        elif sheet in self._sheets:
            self._settle()
            self._sheets.remove(sheet)
            sheet.destroy()

    @ends_if_destroyed
    def _turn(self, old: _Sheet | None, way: int) -> None:
        new, stage, focused = self._sheets[-1] if self._sheets else None, self.stage, holds_focus(self)
        moves = stage is not None and old is not None and self.transition != "none" and self.duration > 0
        self._leaving = old
        if old is not None:
            old.focus = stage.key_focus if stage is not None and holds_focus(old) else None
            old.enabled = False
        if new is not None:
            new.visible = new.enabled = True
            new.pose(self.transition, way * moves)
            if stage is not None and old is not None and (focused or stage.key_focus is None):
                give_focus(new.focus if new in lineage(new.focus) and new.focus else first_focusable(new) or new)
        if moves and stage is not None and old is not None:
            with old.easing(self.duration * 0.6):
                old.pose(self.transition, -way)
            if new is not None:
                with new.easing(self.duration):
                    new.pose(self.transition, 0)
            self._timer = stage.call_later(self.duration, self._settle)
        else:
            self._settle()
        self._node.emit("changed", self.page)

    def _settle(self) -> None:
        """End the transition that is under way."""
        if self._timer is not None:
            self._timer.cancel()
        old, self._leaving, self._timer = self._leaving, None, None
        if old is None or old.is_destroyed:
            return
        if self._sheets:
            self._sheets[-1].pose(self.transition, 0)
        if old in self._sheets:
            old.visible = False
        else:
            for page in old.children:
                old.remove_child(page)
            old.destroy()

    def _back(self, event: Event) -> None:
        keys = "escape", "alt+right" if self.is_right_to_left else "alt+left"
        by_key = isinstance(event, KeyPressEvent) and event.matches(*keys)
        if len(self._sheets) > 1 and (by_key or (isinstance(event, PressEvent) and event.button == "back")):
            event.stop()
            self.pop()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...core.observable import Bindable
    from ..widget import WidgetCommonKeywords

    class PageStackProperties(WidgetCommonKeywords, total=False):
        transition: Bindable[PageTransition | str]
        duration: Bindable[float]
        children: Iterable[Actor]

    class PageStackKeywords(PageStackProperties, total=False):
        on_change: Callable[[Actor | None], object] | None
else:
    PageStackProperties = dict
