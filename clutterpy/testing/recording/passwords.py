"""Which fields and texts of a recording are secret. Nothing here leaves memory.

A field is secret if it was ever seen to hide its text, if the program made it the twin of one that did, or if it ever
held a password's text. That covers a field that is revealed, before or after the typing, in either usual way.
So is a field from which the person erased a password's beginning, on seeing that it was the wrong one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...actor import Actor
from ...actors import EditableText
from .steps import Edit, Step

#: A shorter password is looked for only as a whole word, or it would be found in every text.
_SHORT = 4


def content_of(field: Actor | None) -> str:
    text = getattr(field, "text", "")
    return text if isinstance(text, str) else ""


def is_field(actor: Actor | None) -> bool:
    return isinstance(actor, EditableText) or hasattr(actor, "password")


class Passwords:
    def __init__(self) -> None:
        self.fields: set[Actor] = set()
        #: What each field held when it was last looked at.
        self.contents: dict[Actor, str] = {}
        #: What each has held when the typing paused, and what was pasted into it.
        self._held: dict[Actor, set[str]] = {}
        self._growing: set[Actor] = set()
        #: Known at the end: the fields that hid their text or mirrored one, and what they held.
        self._hiding: set[Actor] = set()
        self._squeezed: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def look_at(self, fields: Iterable[Actor], focus: Actor | None) -> list[tuple[Actor, str]]:
        """Returns the fields whose text has changed, each with what it held before."""
        changed = []
        for field in fields:
            if getattr(field, "password", False):
                self.fields.add(field)
            if (text := content_of(field)) != (old := self.contents.get(field, "")):
                changed.append((field, old))
                # What was typed counts before any of it is erased, but not each state of the erasing.
                if text.startswith(old):
                    self._growing.add(field)
                elif field in self._growing:
                    self._growing.remove(field)
                    if len(old) >= _SHORT or len(old) > len(text) + 1:
                        self.note(field, old)
            self.contents[field] = text
        for field, _ in changed:
            if field is not focus and (text := self.contents[field]):
                twins = {other for other, held in self.contents.items() if held == text}
                if twins & self.fields:
                    self.fields |= twins
        return changed

    def note(self, field: Actor, text: str) -> None:
        self._held.setdefault(field, set()).update(filter(None, (text, text.strip())))

    def pause(self) -> None:
        for field, text in self.contents.items():
            self.note(field, text)

    def finish(self, steps: Iterable[Step]) -> None:
        self.pause()
        if found := {text for field in self.fields for text in self._held.get(field, ())}:
            ordered = sorted(found, key=len, reverse=True)
            parts = (rf"(?<!\w){re.escape(each)}(?!\w)" if len(each) < _SHORT else re.escape(each) for each in ordered)
            self._pattern = re.compile(f"({'|'.join(parts)})")
        self._hiding, self._squeezed = set(self.fields), set(map(_squeezed, found))
        self.fields |= {field for field, texts in self._held.items() if any(map(self.are_in, texts))}
        edits = (each for each in steps if isinstance(each, Edit))
        self.fields |= {each.focus for each in edits if self.begun_in(each.before) - self.begun_in(each.after)}

    def begun_in(self, text: str) -> set[str]:
        """The beginnings of passwords that a text holds, whatever its case and its spaces."""
        text = _squeezed(text)
        return {each[:_SHORT] for each in self._squeezed if len(each) >= _SHORT and each[:_SHORT] in text}

    def is_harmless(self, field: Actor, text: str) -> bool:
        """Whether a secret field's text may be written after all, like the name that replaced a misplaced password."""
        is_part = any(_squeezed(text) in each for each in self._squeezed)
        return not (field in self._hiding or is_part or self.begun_in(text) or self.are_in(text))

    def are_in(self, text: str) -> bool:
        return len(self.split(text)) > 1

    def split(self, text: str) -> list[str]:
        """Plain parts and passwords in turn, beginning and ending with a plain one."""
        return [text] if self._pattern is None else self._pattern.split(text)


def _squeezed(text: str) -> str:
    """Caps Lock may have been on, and outside a field the space bar types nothing."""
    return text.casefold().replace(" ", "")
