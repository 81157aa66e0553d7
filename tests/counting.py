"""Counts work, for tests of how costs grow."""

import sys


def python_calls(action):
    """How many Python functions `action()` calls, directly or not."""
    calls, before = 0, sys.getprofile()

    def count(frame, event, argument):
        nonlocal calls
        calls += event == "call"

    sys.setprofile(count)
    try:
        action()
    finally:
        sys.setprofile(before)
    return calls
