"""Which fields and texts of a recording are secret. Nothing here leaves memory.

A field is secret if it was ever seen to hide its text, if the program made it the twin of one that did, or if it ever
held a password's text. That covers a field that is revealed, before or after the typing, in either usual way.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...actor import Actor
from ...actors import EditableText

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

    def finish(self) -> None:
        self.pause()
        if found := {text for field in self.fields for text in self._held.get(field, ())}:
            ordered = sorted(found, key=len, reverse=True)
            parts = (rf"(?<!\w){re.escape(each)}(?!\w)" if len(each) < _SHORT else re.escape(each) for each in ordered)
            self._pattern = re.compile(f"({'|'.join(parts)})")
        self.fields |= {field for field, texts in self._held.items() if any(map(self.are_in, texts))}

    def are_in(self, text: str) -> bool:
        return len(self.split(text)) > 1

    def split(self, text: str) -> list[str]:
        """Plain parts and passwords in turn, beginning and ending with a plain one."""
        return [text] if self._pattern is None else self._pattern.split(text)
