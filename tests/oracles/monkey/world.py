"""Two stages, and the names that the lines of a run can use on them."""

import copy
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

import clutterpy as cp
from clutterpy import widgets

from . import contents
from .failure import Failure, allowing_refusals
from .samples import COLORS, DOCUMENTS, PICTURE, SHADER, SHEETS, TEXTS

_COMMANDS = []
_OUTSIDE = -500, -500
# Longer than any transition, timer or fading scroll bar.
SETTLING_SECONDS = 3


def command(method):
    """Lets lines call the method by its name."""
    _COMMANDS.append(method.__name__)
    return method


class Frame(NamedTuple):
    """A picture of each stage. Only the twin has `redrawn`."""

    pictures: list
    redrawn: list | None


class World:
    """The subject is never read just before it is drawn, since a read can bring up to date what drawing forgot.

    The twin has every optimisation off, and reads every allocation first.
    """

    def __init__(self, is_twin=False):
        self.is_twin = is_twin
        self.names = _starting_names() | {name: getattr(self, name) for name in _COMMANDS}
        self.stages = self.names["s0"], self.names["s1"]
        for stage in self.stages:
            stage.background_color = "#ccd"
            if is_twin:
                stage.options = cp.RenderOptions.reference()
        #: The frames that the last line drew, and whether it brought the world to rest.
        self.frames, self.is_at_rest = [], False
        # What a fresh world is built from: each constructor, each property's last value, the sheets and the texture.
        self.constructors, self.values, self.sheets, self.texture_shift = {}, defaultdict(dict), {}, 0
        self._popups, self._armed_handlers = [], set()
        #: The stage and the point of each finger that is down.
        self._fingers = {}

    @property
    def actors(self):
        """The actors that lines have made, by name. Some may be destroyed."""
        return {name: self.names[name] for name in self.constructors}

    def run(self, line):
        self.frames, self.is_at_rest = [], False
        with allowing_refusals():
            exec(line, self.names)

    def close(self):
        self._armed_handlers.clear()
        for stage in self.stages:
            stage.destroy()

    @command
    def new(self, name, source):
        self.names[name] = eval(source, self.names)
        self.constructors[name] = source

    @command
    def put(self, name, key, source, seconds=0, mode="linear"):
        """Set a property. The value is source text, so that a fresh world can evaluate it with its own objects."""
        target, value = eval(name, self.names), eval(source, self.names)
        if seconds:
            with target.easing(seconds, mode):
                setattr(target, key, value)
        else:
            setattr(target, key, value)
        self.values[name][key] = source

    @command
    def add(self, parent, child, index=None):
        parent = holder_of_children(parent)
        if index is None:
            parent.add_child(child)
        else:
            parent.insert_child(min(index, max(0, len(parent.children) - 1)), child)

    @command
    def frame(self):
        with _refusing_nothing():
            for stage in self.stages:
                stage.advance(0)
                if self.is_twin:
                    _read_allocations(stage)
            pictures = [stage.snapshot() for stage in self.stages]
        self.frames.append(Frame(pictures, self.redraw(pictures) if self.is_twin else None))

    def redraw(self, pictures):
        """Read every allocation, and draw in full again. A stage that asks for a frame keeps its given picture."""
        redrawn = list(pictures)
        with _refusing_nothing():
            for index, stage in enumerate(self.stages):
                if not stage.needs_frame:
                    _read_allocations(stage)
                    stage.queue_redraw()
                    redrawn[index] = stage.snapshot()
        return redrawn

    @command
    def tick(self, seconds):
        for stage in self.stages:
            stage.advance(seconds)

    @command
    def pointer(self, event_class, actor, u, v, **fields):
        """Send an event to the point that is `u` across the actor and `v` down it, and return that point."""
        if not actor.stage:
            return None
        point = actor.to_stage(u * actor.width, v * actor.height)
        actor.stage.dispatch(event_class(*point, **fields))
        return point

    @command
    def click(self, actor, u, v):
        stage = actor.stage  # the press may take the actor off it
        if point := self.pointer(cp.PressEvent, actor, u, v):
            stage.dispatch(cp.ReleaseEvent(*point))

    @command
    def touch(self, finger, actor, u, v):
        """Put a finger down on an actor, after lifting it from wherever it was."""
        self.lift(finger)
        stage = actor.stage
        if point := self.pointer(cp.PressEvent, actor, u, v, pointer_id=finger, pointer_kind="touch"):
            self._fingers[finger] = stage, point

    @command
    def slide(self, finger, dx, dy):
        if finger in self._fingers:
            stage, (x, y) = self._fingers[finger]
            self._fingers[finger] = stage, (x + dx, y + dy)
            stage.dispatch(cp.MotionEvent(x + dx, y + dy, pointer_id=finger, pointer_kind="touch"))

    @command
    def lift(self, finger, event_class=cp.ReleaseEvent):
        if finger in self._fingers:
            stage, point = self._fingers.pop(finger)
            stage.dispatch(event_class(*point, pointer_id=finger, pointer_kind="touch"))

    @command
    def key(self, key, modifiers):
        for event_class in cp.KeyPressEvent, cp.KeyReleaseEvent:
            self.stages[0].dispatch(event_class(key, modifiers=modifiers))

    @command
    def focus(self, actor):
        """Give the focus to an actor, or to the first of its parts that takes it."""
        parts = () if actor.is_destroyed else actor.walk()
        self.stages[0].key_focus = next((part for part in parts if part.focusable), actor)

    @command
    def sheet(self, stage, index):
        """Attach a style sheet, or detach it if it is attached."""
        if (stage, index) in self.sheets:
            self.sheets.pop((stage, index)).detach(self.names[stage])
        else:
            sheet = widgets.StyleSheet(SHEETS[index])
            sheet.attach(self.names[stage])
            self.sheets[stage, index] = sheet

    @command
    def write(self, shift):
        self.texture_shift = shift
        self.names["t1"].write(np.roll(PICTURE, shift))

    @command
    def quiet(self, function):
        """A handler that calls `function`, and lets it be refused."""

        def handler(*arguments):
            with allowing_refusals():
                function()

        return handler

    @command
    def once(self, signal, function):
        def handler(*arguments):
            if handler in self._armed_handlers:
                self._armed_handlers.remove(handler)
                with allowing_refusals():
                    function()

        self._armed_handlers.add(handler)
        signal.connect(handler)

    @command
    def popup(self, popup, at):
        self._popups.append(popup)
        popup.open(at)

    @command
    def check(self):
        """Come to rest, with no pointer, focus or pop-up, so that the picture depends on the final values alone."""
        self._armed_handlers.clear()
        self.tick(0.2)
        for finger in list(self._fingers):
            self.lift(finger, cp.CancelEvent)
        for actor in self.actors.values():
            if not actor.is_destroyed:
                _stop_playing(actor)
        for stage in self.stages:
            stage.dispatch(cp.ReleaseEvent(*_OUTSIDE))
            for actor in [*self._popups, *stage.walk()]:
                if not actor.is_destroyed and getattr(actor, "is_open", False) and hasattr(actor, "close"):
                    actor.close()
                if isinstance(actor, widgets.Table) and not actor.is_destroyed:
                    actor._close_editor()  # one whose value is refused would stay
            stage.dispatch(cp.MotionEvent(*_OUTSIDE))
        # A pop-up that finishes closing can hand the focus back, which starts further transitions.
        for _ in range(3):
            for stage in self.stages:
                stage.key_focus = None
            self.tick(SETTLING_SECONDS)
            self.frame()
        self.rewind()
        self.is_at_rest = True

    def rewind(self):
        """Put editors, tab bars, logs and figures back at their start, since their offsets depend on history."""
        for actor in self.actors.values():
            for part in () if actor.is_destroyed else actor.walk():
                if isinstance(part, cp.EditableText):
                    # Only a caret that moves, and is then asked for, scrolls the text.
                    part.caret = len(part.text)
                    _ = part.caret_rectangle
                    part.caret = 0
                    # In a line of two directions, no caret need be at the very start of the range of scrolling.
                    part._scroll_by(-1e9, 0)
                elif isinstance(actor, widgets.Tabs) and hasattr(part, "scroll_x"):
                    part.scroll_x = 0
                elif isinstance(part, widgets.LogView):
                    # Its ranges follow from the sizes of the rows that have been in view.
                    part.row_height = 24
                    part.scroll_x = part.scroll_y = 0
                    part.sideways = False
                    part.sideways = True
                elif isinstance(part, widgets.FigureView):
                    part.reset_view()
        self.tick(SETTLING_SECONDS)
        self.frame()


def holder_of_children(actor):
    return actor.content if isinstance(actor, widgets.ScrollView) and not actor.is_destroyed else actor


def _stop_playing(actor):
    if isinstance(actor, cp.Playable):
        actor.pause()
    elif isinstance(actor, cp.Particles):
        actor.emitting = False
        if not actor.stage:  # they do not age there
            actor.clear()


def _read_allocations(stage):
    return [actor.allocation for actor in list(stage.walk())]


@contextmanager
def _refusing_nothing():
    """An edit may be refused, but a frame may not."""
    try:
        yield
    except cp.Error as error:
        raise Failure.from_error("frame", error) from error


def _starting_names():
    changing = cp.Texture(PICTURE.copy(), streaming=True)
    return {
        "cp": cp,
        "w": widgets,
        "m": contents,
        "TEXTS": TEXTS,
        "DOCUMENTS": DOCUMENTS,
        "COLORS": COLORS,
        "PICTURE": PICTURE,
        "FOLDER": Path(cp.__file__).parent / "text" / "data",
        "copy": copy.copy,
        "s0": cp.Stage(260, 190),
        "s1": cp.Stage(160, 120),
        "e0": cp.BlurEffect(2),
        "e1": cp.DropShadowEffect(),
        "e2": cp.DesaturateEffect(0.7),
        "e3": cp.ColorizeEffect("teal"),
        "e4": cp.PageTurnEffect(period=0.3, angle=30),
        "e5": cp.ShaderEffect(SHADER, grain=changing),
        "l0": cp.BoxLayout(),
        "l1": cp.BoxLayout("vertical"),
        "l2": cp.FlowLayout(),
        "l3": cp.GridLayout(columns=2),
        "l4": cp.BinLayout(),
        "t0": cp.Texture(PICTURE[..., :3].copy()),
        "t1": changing,
    }
