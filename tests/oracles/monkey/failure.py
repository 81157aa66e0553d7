"""How a fault is reported, and which exceptions are not faults."""

import re
import traceback
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import clutterpy as cp


class Failure(Exception):
    """A fault. Shrinking takes two failures of the same `kind` to be the same fault."""

    def __init__(self, kind, details):
        super().__init__(kind, details)
        self.kind, self.details = kind, details

    def __str__(self):
        return f"{self.kind}: {self.details}"

    @classmethod
    def from_error(cls, where, error):
        last = traceback.extract_tb(error.__traceback__)[-1]
        file = "/".join(Path(last.filename).parts[-2:])
        return cls(f"{where} {type(error).__name__} at {file} line {last.lineno}", str(error))


@contextmanager
def allowing_refusals():
    """A random line may ask for what the product refuses, or name an actor that was never made."""
    try:
        yield
    except cp.Error:
        pass
    except NameError as error:
        if not re.fullmatch(r"a\d+|missing", error.name or ""):
            raise


def difference(first, second):
    """Where two lists of pictures, one for each stage, first differ. None if they are equal."""
    for index, (a, b) in enumerate(zip(first, second, strict=True)):
        if a.shape != b.shape:
            return f"s{index} shapes {a.shape} {b.shape}"
        if not np.array_equal(a, b):
            levels = np.abs(a.astype(int) - b).max(2)
            ys, xs = levels.nonzero()
            box = f"({xs.min()}, {ys.min()})-({xs.max()}, {ys.max()})"
            return f"s{index} {len(xs)} px by up to {levels.max()} in {box}"
    return None
