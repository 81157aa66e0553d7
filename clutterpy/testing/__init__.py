"""Testing scenes with no display: golden pictures, a driver, films and costs. Only the fixtures need pytest."""

from .checks import assert_accessible, assert_fits
from .compare import Comparison, compare
from .costs import assert_cost, assert_idle, assert_no_leaks
from .driver import Driver
from .environment import CheckError, reproducible
from .film import export_animation, filmstrip
from .finger import Finger
from .golden import Golden
from .program import ProgramDriver, with_program

__all__ = [
    "CheckError",
    "Comparison",
    "Driver",
    "Finger",
    "Golden",
    "ProgramDriver",
    "assert_accessible",
    "assert_cost",
    "assert_fits",
    "assert_idle",
    "assert_no_leaks",
    "compare",
    "export_animation",
    "filmstrip",
    "reproducible",
    "with_program",
]
