"""The random choices that lines are made of. Most return a piece of Python source."""

import random

from .samples import COLORS, DOCUMENTS, TEXTS

#: A run's flavour says what most of its actors and edits are about.
FLAVOURS = ("mixed", "layout", "render", "input")
#: How many shared layout managers (l0, l1, ...) and effects (e0, e1, ...) a world has.
LAYOUTS, EFFECTS = 5, 6


class Dice(random.Random):
    """One seed's random numbers, and the actors that its lines have made so far."""

    def __init__(self, seed):
        super().__init__(seed)
        self.flavour = FLAVOURS[seed % len(FLAVOURS)]
        #: The class name of each actor, by the actor's name.
        self.kinds = {}
        self.widgets = set()

    def chance(self, probability):
        return self.random() < probability

    def pick(self, *options):
        return self.choice(options)

    def literal(self, *options):
        return repr(self.choice(options))

    def number(self, low, high):
        """Mostly whole, since whole pixels have short cuts of their own."""
        return self.randint(low, high) if self.chance(0.75) else round(self.uniform(low, high), 2)

    def color(self):
        return self.literal(*COLORS)

    def text(self):
        return f"TEXTS[{self.randrange(len(TEXTS))}]"

    def document(self):
        return f"DOCUMENTS[{self.randrange(len(DOCUMENTS))}]"

    def layout(self):
        return f"l{self.randrange(LAYOUTS)}"

    def effect(self):
        return f"e{self.randrange(EFFECTS)}"

    def stage(self):
        return "s0" if self.chance(0.8) else "s1"

    def actor(self, *kinds):
        """An actor of one of these classes, or of any. If there is none, the name makes its line do nothing."""
        return self.choice([name for name, kind in self.kinds.items() if not kinds or kind in kinds] or ["missing"])

    def point(self):
        """A point of the first stage."""
        return f"{self.randint(0, 260)}, {self.randint(0, 190)}"

    def place(self):
        """A point in an actor, as fractions of its size."""
        return f"{self.random():.2f}, {self.random():.2f}"

    def spot(self):
        """An actor, and a place in it."""
        return f"{self.actor()}, {self.place()}"
