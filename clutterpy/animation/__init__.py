"""Change over time."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

from .clock import Timer
from .easing import CubicBezier, Spring, Steps, ease

if TYPE_CHECKING:
    from .groups import TransitionGroup, TransitionSequence
    from .path import PathTransition
    from .states import StateMachine
    from .timeline import Timeline
    from .transitions import KeyframeTransition, PropertyTransition, Transition
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        groups=["TransitionGroup", "TransitionSequence"],
        path=["PathTransition"],
        states=["StateMachine"],
        timeline=["Timeline"],
        transitions=["KeyframeTransition", "PropertyTransition", "Transition"],
    )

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
