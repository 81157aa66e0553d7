"""Change over time."""

from ..easing import CubicBezier, Steps, ease
from .clock import Timer

__all__ = ["CubicBezier", "Steps", "Timer", "ease"]
