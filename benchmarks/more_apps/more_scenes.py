"""Three scenes that nothing was tuned on. Importing this makes them the scenes of ../apps, whose method they share."""

from __future__ import annotations

import math
import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "apps"))

import scenes

FOREIGN = "σύννεφο ημέρα βιβλίο облако письмо окно חלון ספר نافذة كتاب café żółty".split()


class Feed(scenes.Scene[float]):
    """A list of 50,000 messages in five scripts, cut short with an ellipsis. A step is the scroll offset."""

    def fill(self, rng: random.Random) -> None:
        self.phrases = [" ".join(rng.choices(scenes.WORDS + 2 * FOREIGN, k=rng.randint(8, 40))) for _ in range(997)]

    def __len__(self) -> int:
        return 50_000

    def __getitem__(self, row: int) -> str:
        if not 0 <= row < len(self):
            raise IndexError(row)
        return f"Note {row}: {self.phrases[row * 31 % len(self.phrases)]}"

    def step(self, n: int) -> float:
        return 90.0 * (n + 1)


class Compass(scenes.Scene[float]):
    """A map of 400 labelled pins. A step is its angle."""

    def fill(self, rng: random.Random) -> None:
        #: x and y from the centre, colour, label.
        self.pins = [
            ((i % 20 - 10) * 76, (i // 20 - 10) * 76, rng.choice(scenes.COLORS), f"{rng.choice(scenes.WORDS)} {i}")
            for i in range(400)
        ]

    def step(self, n: int) -> float:
        return 1.7 * n


class Sparklines(scenes.Scene[list[tuple[str, str]]]):
    """Twenty panels. A step gives each a new curve, as SVG path data, and a caption with a bold part."""

    def fill(self, rng: random.Random) -> None:
        #: x, y, name, rate.
        self.panels = [
            (16 + i % 4 * 316, 12 + i // 4 * 140, scenes.words(rng, 1, 2), rng.uniform(0.5, 1.4)) for i in range(20)
        ]

    def step(self, n: int) -> list[tuple[str, str]]:
        changes = []
        for _, _, name, rate in self.panels:
            heights = [round(76 + 40 * math.sin(rate * (point + 0.6 * n)), 2) for point in range(15)]
            curves = (
                f"C{20 * i - 10} {heights[i - 1]} {20 * i - 10} {heights[i]} {20 * i} {heights[i]}"
                for i in range(1, 15)
            )
            changes.append((f"M0 {heights[0]} {' '.join(curves)}", f"{name} <b>{heights[-1] * (n + 1):.1f}</b> ms"))
        return changes


scenes.SCENES = {"feed": Feed, "compass": Compass, "sparklines": Sparklines}
