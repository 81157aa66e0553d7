"""Seeded changes to a scene that are as small as they can be, and refactorings that change nothing."""

import random

from scenes import Gauge, photo

import clutterpy as cp

COLORS = "background_color", "border_color", "shadow_color", "color", "fill", "stroke"
#: Each property with its step. One that is 0 stays so.
STEPS = {
    "corner_radius": 0.25,
    "border_width": 0.25,
    "stroke_width": 0.25,
    "font_size": 0.25,
    "shadow_blur": 0.25,
    "backdrop_blur": 0.25,
    "rotation_z": 0.1,
}
EFFECT_STEPS = {"radius": 0.25, "amount": 0.01, "brightness": 0.005, "period": 0.002}
#: Few scenes allow these kinds, or few tries of them show, so they are picked more often.
RARE = (
    "an effect's parameter",
    "inside paint",
    "one level of one texel",
    "a quarter of a pixel",
    "one level of a colour",
)
LOOKALIKES = dict(zip("eoil,1a0ns", "ccli.7o8hz", strict=True))


def mutate(stage, seed):
    """Make one change, and return its kind."""
    chance, kinds = random.Random(seed), {}
    for actor in stage.walk():
        if actor is not stage and actor.visible:
            for kind, *change in _possible(actor, chance):
                kinds.setdefault(kind, []).append(change)
    kind = chance.choices(sorted(kinds), [4 if each in RARE else 1 for each in sorted(kinds)])[0]
    target, name, value = chance.choice(kinds[kind])
    setattr(target, name, value)
    if isinstance(target, Gauge):
        target.queue_redraw()
    return kind


def regroup(stage):
    """Put each of the stage's children in a group of its own, which takes over part of its position."""
    for child in stage.children:
        stage.remove_child(child)
        child.translation_x -= 7
        stage.add_child(cp.Actor(translation_x=7, children=[child]))


def _possible(actor, chance):
    move, sign = chance.choice(("translation_x", "translation_y")), chance.choice((-1, 1))
    yield "a quarter of a pixel", actor, move, getattr(actor, move) + sign / 4
    yield "one level of opacity", actor, "opacity", max(actor.opacity - 1 / 255, 0)
    for name in COLORS:
        if isinstance(color := getattr(actor, name, None), cp.Color) and color.alpha:
            yield "one level of a colour", actor, name, _nudged(color, chance)
    for name, step in STEPS.items():
        if isinstance(value := getattr(actor, name, None), int | float) and value:
            yield "a radius, width, size or angle", actor, name, value + step
    for effect in actor.effects:
        for name, step in EFFECT_STEPS.items():
            if value := getattr(effect, name, None):
                yield "an effect's parameter", effect, name, value + step
    if isinstance(actor, cp.Text) and (places := [at for at, each in enumerate(actor.text) if each in LOOKALIKES]):
        text, at = actor.text, chance.choice(places)
        yield "one glyph", actor, "text", text[:at] + LOOKALIKES[text[at]] + text[at + 1 :]
    if isinstance(actor, cp.Image):
        pixels = photo()
        pixels[chance.randrange(48), chance.randrange(64), chance.randrange(3)] ^= 1
        yield "one level of one texel", actor, "source", pixels
    if isinstance(actor, Gauge):
        yield (
            "inside paint",
            actor,
            *chance.choice((("ink", _nudged(actor.ink, chance)), ("needle", actor.needle + 0.25))),
        )


def _nudged(color, chance):
    channels = list(color)
    channels[chance.randrange(3)] ^= 1
    return cp.Color(*channels)
