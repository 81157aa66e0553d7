"""A modal dialog."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack

from renderlist import InvalidValueError, UsageError
from renderlist.base.help import describe_attributes

from ....actor import Actor
from ....backends.accessibility import Item
from ....core.checks import flag, instance_of
from ....core.events import KeyPressEvent, PressEvent
from ....core.lifetime import ends_if_destroyed
from ....core.observable import Bindable
from ....core.properties import Property, with_defaults
from ....core.signals import SignalSlot
from ....input import Grab
from ....layout import BindConstraint, BinLayout, BoxLayout
from ....text.style import check_text
from ...button import Button, Pressable
from ...containers import Column, Row
from ...label import Label
from ...roles import Role
from ...widget import Widget
from ..common import (
    an_actor,
    check_openable,
    first_focusable,
    first_refusing,
    give_focus,
    holds_focus,
    lineage,
    stage_of,
)
from ..scroll_view import ScrollView
from .ownership import Ownership


class Scrim(Widget):
    """Dims the stage, and centres a dialog on it."""

    __slots__ = ()


def _show(dialog: Dialog) -> None:
    dialog._title.text, dialog._title.visible = dialog.title, bool(dialog.title)


@describe_attributes
class Dialog(Widget):
    """A panel over the stage. While it is open, the pointer and the keyboard work only inside it.

    A string among `content` becomes a paragraph. One among `buttons` becomes a button that closes the dialog with that
    string as the result, and is the default if it comes last. A `Button` is left to do as it was told.
    Awaiting a dialog gives its result.
    """

    __slots__ = ("_body", "_buttons", "_grab", "_ownership", "_scrim", "_title", "_waiters", "result")

    title = Property(check_text, "", on_change=_show)
    """The heading at its top."""
    dismissible = Property(flag, True)
    """Whether Escape and a press outside close it, with the result None."""

    opened = SignalSlot[[]]()
    """Emitted when it has opened."""
    closed = SignalSlot[[Any]]()
    """Emitted with the result when it has closed."""

    def __init__(
        self,
        title: Bindable[str] = "",
        *content: Actor | str,
        buttons: Iterable[Button | str] = ("OK",),
        on_close: Callable[[Any], object] | None = None,
        **properties: Unpack[DialogProperties],
    ) -> None:
        if isinstance(buttons, str) or not isinstance(buttons, Iterable):
            raise InvalidValueError(f"buttons must be a list of strings or buttons, not {buttons!r}")
        given = [each if isinstance(each, str) else instance_of(Button)(each, "each of buttons") for each in buttons]
        parts = [
            Label(each, wrap=True, classes="muted") if isinstance(each, str) else an_actor(each, "content")
            for each in content
        ]
        self.result: Any = None
        """The value that it was last closed with. It is None until then, and while it is open."""
        self._grab: Grab | None = None
        self._scrim: Scrim | None = None
        self._ownership: Ownership | None = None
        #: What to call when it closes; None until it has been opened.
        self._waiters: list[Callable[[], None]] | None = None
        self._title = Label(role="heading", classes="dialog-title", wrap=True)
        defaults = {"role": "dialog", "title": title, "reactive": True, "x_expand": False, "y_expand": False}
        super().__init__(**with_defaults(properties, **defaults), layout=BoxLayout("vertical", align="fill"))
        self._body, self._buttons = Column(*parts, classes="body"), Row(classes="buttons", x_align="end")
        for place, each in enumerate(given, 1):
            if isinstance(each, str):
                is_last = place == len(given)
                answer = partial(self._accept if is_last else self.close, each)
                each = Button(each, on_click=answer, classes="primary" * is_last)
            self._buttons.add_child(each)
        scroller = ScrollView(self._body, role="none", visible=bool(parts), drag=False)
        self._buttons.visible = bool(given)
        for part in (self._title, scroller, self._buttons):
            self.add_child(part)
        self.key_pressed.connect(self._key)
        self.destroyed.connect(self._leave)
        if on_close is not None:
            self.closed.connect(on_close)

    @property
    def is_open(self) -> bool:
        """Whether it is showing."""
        return self._scrim is not None

    def open(self, owner: Actor) -> Self:
        """Show it over the stage of `owner`, which may be that stage. Opening it again does nothing."""
        self._open(owner)
        return self

    def __await__(self) -> Generator[Any, None, Any]:
        """Wait until it closes. Cancelling the wait closes it."""
        import asyncio

        if self._waiters is None:
            raise UsageError(f"{self!r} was never opened; write 'await dialog.open(stage)'")
        if not self.is_open:
            return self.result
        future: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._waiters.append(lambda: None if future.done() else future.set_result(self.result))
        try:
            return (yield from future)
        except asyncio.CancelledError:
            self.close()
            raise

    @ends_if_destroyed
    def _open(self, owner: Actor) -> None:
        self._node.check_usable()
        stage = stage_of(owner, "owner")
        stage._node.check_usable()
        check_openable(self)
        if self._scrim is not None:
            return
        scrim = self._scrim = Scrim(role="none", floating=True, reactive=True, layout=BinLayout(), opacity=0)
        scrim.constraints, scrim.text_direction = [BindConstraint(stage)], "rtl" if owner.is_right_to_left else None
        self.result, self._waiters, self._ownership = None, [], Ownership(self, owner)
        self.translation_y = 12
        scrim.add_child(self)
        stage.add_child(scrim)
        with scrim.easing(0.16), self.easing(0.22):
            scrim.opacity, self.translation_y = 1, 0
        grab = stage.grab(self)
        grab.pressed_outside.connect(self._pressed_outside)
        grab.ended.connect(self.close)
        self._grab = grab
        give_focus(self._first_focus())
        self._node.emit("opened")

    def close(self, result: Any = None) -> None:
        """Take it off the stage, and give the focus back. It can be opened again."""
        self._node.check_thread()
        if self._scrim is not None and not self.is_destroyed:
            self.result = result
            self._leave()
            self._node.emit("closed", result)

    def _first_focus(self) -> Actor:
        return first_focusable(self._body) or self._default() or first_focusable(self) or self

    def _accept(self, result: str) -> None:
        if (refusing := first_refusing(self._body)) is None:
            self.close(result)
        elif not refusing.is_destroyed and not holds_focus(refusing):
            give_focus(first_focusable(refusing) or refusing)

    def _leave(self) -> None:
        while self._waiters:
            self._waiters.pop()()
        if self._ownership is not None:
            self._ownership.end()
            self._ownership = None
        (scrim, self._scrim), (grab, self._grab) = (self._scrim, None), (self._grab, None)
        if grab is not None:
            grab.pressed_outside.disconnect(self._pressed_outside)
            grab.ended.disconnect(self.close)
            grab.release()
        if scrim is not None:
            if self.parent is scrim:
                scrim.remove_child(self)
            scrim.destroy()

    def _pressed_outside(self, event: PressEvent) -> None:
        if event.click_count > 1 or self.stage is None:  # the first click may have closed a pop-up, or a toast
            return
        hit = [*lineage(self.stage.actor_at(*event.window_position, reactive_only=True))]
        if any(isinstance(each, Widget) and each.role is Role.ALERT for each in hit):
            # A toast lies over the dialog, but outside its grab.
            if isinstance(hit[0], Pressable) and event.button == "left":
                hit[0].activate()
        elif self.dismissible:
            self.close()

    def _default(self) -> Button | None:
        buttons = [each for each in self._buttons.children if isinstance(each, Button) and each.enabled]
        return next((each for each in buttons if "primary" in each.classes and each.visible), None)

    def _describe(self, item: Item) -> Item:
        texts = [each.text for each in self._body.children if isinstance(each, Label) and each.visible]
        return item._replace(description=" ".join(texts))

    def _default_name(self) -> str:
        return self.title

    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("escape") and self.dismissible:
            event.stop()
            self.close()
        elif event.matches("enter") and not event.repeat and (default := self._default()) is not None:
            event.stop()
            default.activate()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...widget import WidgetCommonKeywords

    class DialogProperties(WidgetCommonKeywords, total=False):
        dismissible: Bindable[bool]
        children: Iterable[Actor]

    class DialogKeywords(DialogProperties, total=False):
        buttons: Iterable[Button | str]
        on_close: Callable[[Any], object] | None
else:
    DialogProperties = dict
