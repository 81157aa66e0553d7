"""Checks of a whole stage that need no golden: whether everyone can use it, and whether all of it fits."""

from __future__ import annotations

from collections.abc import Iterable

from renderlist.base.checks import within as bounded

from ...actor import Actor
from ...core.checks import flag
from ...stage import Stage

__all__ = ["assert_accessible", "assert_fits"]


def assert_accessible(
    stage: Stage,
    *,
    min_contrast: float = 4.5,
    min_target: float = 24,
    ignore: Actor | str | Iterable[Actor | str] = (),
) -> None:
    """Fail if a control has no name, is too small or is out of the keyboard's reach, or if a text is too faint.

    Contrast is WCAG's ratio, measured in the drawn pixels; large text needs two thirds of `min_contrast`.
    `min_target` is in logical pixels. `ignore` holds actors or ids, which are left out with their descendants.
    """
    # Importing these takes in views and effects, which other tests need not wait for.
    from .contrast import faint_texts
    from .controls import unusable_controls
    from .scope import Scope, fail_with

    __tracebackhide__ = True
    min_contrast, min_target = bounded(min_contrast, "min_contrast", 1, 21), bounded(min_target, "min_target")
    scope = Scope(stage, ignore)
    fail_with("accessibility", [*unusable_controls(scope, min_target), *faint_texts(scope, min_contrast)])


def assert_fits(stage: Stage, *, allow_ellipsis: bool = True, ignore: Actor | str | Iterable[Actor | str] = ()) -> None:
    """Fail if a text is cut off, or a child overflows its parent. What scrolls or pans may be larger than its view.

    An ellipsis that a widget had to put in its own text fails. One that the program asked for with `ellipsize`
    passes, unless `allow_ellipsis` is false. `ignore` holds actors or ids, which are left out with their descendants.
    """
    from .fit import misfits
    from .scope import Scope, fail_with

    __tracebackhide__ = True
    allow_ellipsis = flag(allow_ellipsis, "allow_ellipsis")
    fail_with("layout", [*misfits(Scope(stage, ignore), allow_ellipsis)])
