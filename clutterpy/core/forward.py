"""`Actor` and `Stage`, for the annotations of the modules below them. Import it under `TYPE_CHECKING` only.

Public signatures such as `Event.target` must name these classes. This is the one file that may look upwards.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..actor import Actor
    from ..stage import Stage

__all__ = ["Actor", "Stage"]
