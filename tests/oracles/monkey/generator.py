"""Turns a seed into the lines of a run."""

from .actions import INPUT, INPUT_FACTOR, WEIGHTS
from .actors import new_actor
from .dice import Dice


def generate(seed, steps):
    dice, lines = Dice(seed), []
    if dice.flavour == "layout":
        lines.append(f"put('s0', 'layout', {dice.layout()!r})")
    # Input reaches deep into a widget only if it keeps coming back to the same one.
    is_input = dice.flavour == "input"
    weights = [weight * (INPUT_FACTOR if is_input and action in INPUT else 1) for action, weight in WEIGHTS.items()]
    for _ in range(2 if is_input else dice.randint(3, 9)):
        lines += new_actor(dice)
    for _ in range(steps):
        if dice.chance(0.01 if is_input else 0.08):
            lines += new_actor(dice)
        else:
            (action,) = dice.choices(list(WEIGHTS), weights)
            lines.append(action(dice))
    return [*lines, "frame()", "check()"]
