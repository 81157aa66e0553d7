"""Change over time."""

# Managers and constraints derive from a class here, and the motor uses layout's engine: only this order has no loop.
from .. import layout as _layout  # noqa: F401
from .clock import Timer
from .easing import CubicBezier, Spring, Steps, ease
from .groups import TransitionGroup, TransitionSequence
from .path import PathTransition
from .states import StateMachine
from .timeline import Timeline
from .transitions import KeyframeTransition, PropertyTransition, Transition

__all__ = [
    "CubicBezier",
    "KeyframeTransition",
    "PathTransition",
    "PropertyTransition",
    "Spring",
    "StateMachine",
    "Steps",
    "Timeline",
    "Timer",
    "Transition",
    "TransitionGroup",
    "TransitionSequence",
    "ease",
]
