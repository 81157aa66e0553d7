"""Keeps a view's plan for as long as only streaming textures change, as they do under a video's captions.

Any other change that could alter the plan is damage too, so nothing else has to tell when the plan is out of date.
"""

from __future__ import annotations

from ..scene.damage import Damage
from .commands import Plan
from .damage import Region


class Repeats:
    def __init__(self) -> None:
        #: The region and the plan that this frame draws again, if any.
        self.kept: tuple[Region, Plan] | None = None
        self._boxes: list[bytes] = []

    def follow(self, damage: Damage, allowed: bool) -> None:
        """Forget what is kept, unless it was planned for this very damage."""
        boxes = [each.tobytes() for each in damage.boxes] if allowed and damage.is_only_streamed else []
        if boxes != self._boxes:
            self.kept, self._boxes = None, boxes

    def offer(self, region: Region, plan: Plan) -> None:
        """Keep the plan that was made for the damage last followed, if that may come again."""
        if self._boxes:
            self.kept = region, plan
