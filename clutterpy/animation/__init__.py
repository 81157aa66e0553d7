"""Change over time."""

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
