"""Widgets over a game that pyglet runs and draws. The arrow keys and clicks beside the panel steer the ship."""

import math
import random

from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w


def build() -> cp.Stage:
    """The stage knows nothing of the game, which finds the controls by their ids."""
    panel = w.Column(
        w.Label("Star collector", font_weight="bold", font_size=18),
        w.TextField("Vega", id="name", placeholder="The ship's name"),
        w.Label("Speed"),
        w.Slider(220, id="speed", minimum=60, maximum=600, accessible_name="Speed"),
        w.Switch("Pause", id="paused"),
        w.Label("Stars: 0", id="score"),
        x=16,
        y=16,
        width=220,
        padding=16,
        corner_radius=12,
        background_color="#1c2030dd",
        reactive=True,  # so that a click between the controls is not the game's
    )
    return cp.Stage(800, 500, theme="dark", title="An overlay on a pyglet game", children=[panel])


def forward_events(window, overlay: cp.Overlay) -> None:
    """A pyglet handler that returns True keeps the event from the game's own."""
    from pyglet.window import key, mouse

    buttons = {mouse.LEFT: "left", mouse.MIDDLE: "middle", mouse.RIGHT: "right"}
    held = {key.MOD_SHIFT: "shift", key.MOD_CTRL: "ctrl", key.MOD_ALT: "alt", key.MOD_COMMAND: "meta"}
    named = ("left", "right", "up", "down", "home", "end", "enter", "tab", "space", "backspace", "delete", "escape")
    keys = {getattr(key, name.upper()): name for name in (*named, *"abcdefghijklmnopqrstuvwxyz")}

    def send(kind, *arguments, modifiers=0):
        return overlay.dispatch(kind(*arguments, modifiers=[name for bit, name in held.items() if modifiers & bit]))

    def point(kind, x, y, *more, modifiers=0):
        scale = overlay.stage.scale_factor
        return send(kind, x / scale, (window.height - 1 - y) / scale, *more, modifiers=modifiers)

    def button(kind):
        return lambda x, y, which, mods: which in buttons and point(kind, x, y, buttons[which], modifiers=mods)

    window.push_handlers(
        on_mouse_motion=lambda x, y, *_: point(cp.MotionEvent, x, y),
        on_mouse_drag=lambda x, y, *_: point(cp.MotionEvent, x, y),
        on_mouse_leave=lambda x, y: point(cp.LeaveEvent, x, y),
        on_mouse_scroll=lambda x, y, across, up: point(cp.ScrollEvent, x, y, 48 * across, -48 * up),
        on_mouse_press=button(cp.PressEvent),
        on_mouse_release=button(cp.ReleaseEvent),
        on_key_press=lambda symbol, mods: send(cp.KeyPressEvent, keys.get(symbol, "unknown"), modifiers=mods),
        # The game always hears of a release, or a key that was down when a field took the focus would stick.
        on_key_release=lambda symbol, mods: send(cp.KeyReleaseEvent, keys.get(symbol, "unknown")) and None,
        on_text=lambda text: text.isprintable() and send(cp.TextEvent, text),
    )


def play(stage: cp.Stage) -> None:
    import pyglet
    from pyglet.window import key

    window = pyglet.window.Window(round(stage.width), round(stage.height), stage.title, resizable=True)
    batch, dice, down = pyglet.graphics.Batch(), random.Random(1), key.KeyStateHandler()
    stars = [
        pyglet.shapes.Star(dice.uniform(0, 800), dice.uniform(0, 500), 14, 6, 5, color=(255, 210, 70), batch=batch)
        for _ in range(40)
    ]
    ship = pyglet.shapes.Circle(500, 250, 18, color=(90, 200, 255), batch=batch)
    tag = pyglet.text.Label(anchor_x="center", batch=batch)
    name, speed, paused, score = map(stage.find, ("name", "speed", "paused", "score"))
    assert isinstance(name, w.TextField) and isinstance(speed, w.Slider)
    assert isinstance(paused, w.Switch) and isinstance(score, w.Label)
    overlay, goal, count = cp.Overlay(stage), ship.position, 0

    def step(seconds):
        nonlocal goal, count
        if (way := (down[key.RIGHT] - down[key.LEFT], down[key.UP] - down[key.DOWN])) != (0, 0):
            goal = ship.x + 20 * way[0], ship.y + 20 * way[1]
        if not paused.checked and (far := math.dist(ship.position, goal)):
            share = min(speed.value * seconds / far, 1)
            ship.position = ship.x + (goal[0] - ship.x) * share, ship.y + (goal[1] - ship.y) * share
        for star in () if paused.checked else stars:
            star.rotation += 60 * seconds
            if math.dist(star.position, ship.position) < 28:
                star.position, count = (dice.uniform(0, window.width), dice.uniform(0, window.height)), count + 1
        tag.text, tag.position, score.text = name.text, (ship.x, ship.y + 26, 0), f"Stars: {count}"

    def on_mouse_press(x, y, *_):
        nonlocal goal
        goal = x, y

    def on_draw():
        window.clear()
        batch.draw()
        overlay.draw()

    window.push_handlers(down, on_mouse_press, on_draw)
    forward_events(window, overlay)
    pyglet.gl.glClearColor(0.03, 0.04, 0.12, 1)
    pyglet.clock.schedule_interval(step, 1 / 60)
    pyglet.app.run()


if __name__ == "__main__":
    launch(build, play)
