"""Arithmetic on the columns of a few arrays, written once and run in whichever way is quicker.

A numpy call costs as much as fifty operations on floats, and most frames have only a handful of clips or rounded
boxes. So a *formula* is run on each column in plain Python when there are few, and on whole rows when there are many.
Both are IEEE doubles, and give the same bits.

A formula's first argument has the functions of `Floats`. Each further one is a number, or a sequence of them. It
must not branch on them, and negates a truth value with `^ True`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce, wraps
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: A float or a truth value, or a row of either.
Number: TypeAlias = Any
Numbers: TypeAlias = Sequence[Number]

#: With more columns than this, numpy is the quicker.
FEW = 6


class Floats:
    """What numpy has by these names, for single numbers."""

    floor, ceil, sqrt, minimum, maximum = math.floor, math.ceil, math.sqrt, min, max

    @staticmethod
    def where(condition: Number, yes: Number, no: Number) -> Number:
        return yes if condition else no


#: `Floats`, or numpy itself.
Math: TypeAlias = Any


def formula(function: Callable[..., Numbers]) -> Callable[..., NDArray[np.float64]]:
    """Have `function` take arrays with one item in each column, and return a row of floats for each of its results."""

    @wraps(function)
    def run(*arrays: NDArray[Any]) -> NDArray[np.float64]:
        count = arrays[0].shape[-1]
        if 0 < count <= FEW:
            try:
                columns = zip(*[each.T.tolist() for each in arrays], strict=True)
                return np.array([function(Floats, *column) for column in columns], float).T
            except (ArithmeticError, ValueError):
                pass  # Python refuses the infinities that numpy carries along
        results = function(np, *[each.astype(float) if each.dtype == np.float32 else each for each in arrays])
        out = np.empty((len(results), count))
        for index, result in enumerate(results):
            out[index] = result
        return out

    return run


def either(xp: Math, condition: Number, yes: Numbers, no: Numbers) -> Numbers:
    """`where`, for several numbers at once."""
    if xp is Floats:
        return yes if condition else no
    return [np.where(condition, *pair) for pair in zip(yes, no, strict=True)]


def largest(xp: Math, values: Numbers) -> Number:
    return reduce(xp.maximum, values)
