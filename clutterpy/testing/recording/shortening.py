"""Takes the keystrokes of passwords out of a recording, and joins the steps that one call can make."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from .passwords import Passwords, is_field
from .steps import Clipboard, Edit, Key, Step, Stroke, Typed

#: The keys that are kept in a password's field. They cannot type, and tell nothing of its length.
_HARMLESS = re.compile(r"(\w+\+)*(enter|tab|escape|f\d+)|primary\+(shift\+)?[bd-uw]")
#: Keys and text that follow one another faster than this need no wait between them.
_BRIEF = 1.0
_KEYS_IN_A_LINE = 8


def shortened(steps: list[Step], passwords: Passwords) -> list[Step]:
    kept: list[Step] = []
    for step in _without_secrets(steps, passwords):
        if not (kept and kept[-1].window == step.window and _join(kept[-1], step)):
            kept.append(step)
    # A password that was typed in parts, before and after it was revealed, is still one password.
    whole: dict[object, str] = {}
    for edit in reversed([each for each in kept if isinstance(each, Edit) and each.after]):
        if whole.get(edit.focus, "").startswith(edit.after):
            edit.after = whole[edit.focus]
        whole[edit.focus] = edit.after
    return kept


def _without_secrets(steps: list[Step], passwords: Passwords) -> Iterator[Step]:
    pause, strays = 0.0, set(map(id, _strays(steps, passwords)))
    for step in steps:
        is_secret = isinstance(step, Key | Typed | Clipboard | Edit) and step.focus in passwords.fields
        is_secret |= id(step) in strays
        if isinstance(step, Edit):
            is_kept = is_secret
        else:
            is_kept = not is_secret or (isinstance(step, Key) and _HARMLESS.fullmatch(step.keys) is not None)
        pause = max(pause, step.pause)
        if is_kept:
            step.pause, pause = pause, 0.0
            yield step


def _strays(steps: list[Step], passwords: Passwords) -> Iterator[Step]:
    """The keystrokes of a password that was begun while no field had the focus. A whole one becomes its variable."""
    for is_astray, found in groupby(steps, lambda each: isinstance(each, Key | Typed) and not is_field(each.focus)):
        run = list(found) if is_astray else []
        # Another key parts the text, and a password that it parts is not found whole.
        text = "".join(each.text if isinstance(each, Typed) else "\0" for each in run)
        if passwords.begun_in("".join(passwords.split(text)[::2]).replace("\0", "")):
            yield from run


def _join(last: Step, step: Step) -> bool:
    """Returns whether `last` now does the work of both."""
    match last, step:
        case Edit(), Edit() if last.focus is step.focus and (last.names is None) == (step.names is None):
            if last.is_taken:
                return False
            last.after, last.is_taken = step.after, step.is_taken
        case Typed(), Typed() if last.focus is step.focus:
            last.text += step.text
        case Key(), Key() if step.pause < _BRIEF * (last.focus is step.focus) + 1e-9:
            if last.keys.count(" ") + 1 >= _KEYS_IN_A_LINE:
                return False
            last.keys += f" {step.keys}"
        case Stroke(), Stroke() if step.count == last.count + 1 and not (last.path or step.path or step.is_split):
            last.count = step.count
        case _:
            return False
    return True
