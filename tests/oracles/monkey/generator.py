"""Turns a seed into the lines of a run."""

from .actions import WEIGHTS
from .actors import new_actor
from .dice import Dice


def generate(seed, steps):
    dice, lines = Dice(seed), []
    if dice.flavour == "layout":
        lines.append(f"put('s0', 'layout', {dice.layout()!r})")
    for _ in range(dice.randint(3, 9)):
        lines += new_actor(dice)
    for _ in range(steps):
        if dice.chance(0.08):
            lines += new_actor(dice)
        else:
            (action,) = dice.choices(list(WEIGHTS), list(WEIGHTS.values()))
            lines.append(action(dice))
    return [*lines, "frame()", "check()"]
