"""The inside of the toolkit's own file dialog."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ...core.events import KeyPressEvent, TextEvent
from ...core.signals import SignalSlot
from ..button import Button
from ..containers import Column, Row
from ..fields import TextField
from ..label import Icon, Label
from ..views.common import TypeAhead, give_focus
from ..views.lists import ListView
from ..views.popups.dialog import Dialog
from ..views.popups.dropdown import Dropdown
from .request import FileMode, Request, passes, with_suffix


class Entry(NamedTuple):
    name: str
    is_folder: bool


def _shown(name: str) -> str:
    """A name need not be UTF-8, or lie on one line."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", "\ufffd", name)


def _order(entry: Entry) -> tuple[object, ...]:
    """Folders first, and "part 2" before "part 10"."""
    parts = re.split(r"(\d+)", entry.name.casefold())
    return not entry.is_folder, [int(part) if place % 2 else part for place, part in enumerate(parts)], entry.name


def _size_text(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.{int(unit != 'bytes' and size < 9.95)}f} {unit}"
        size /= 1000
    return f"{size:.1f} TB"


def _entries(folder: Path) -> list[Entry]:
    with os.scandir(folder) as found:
        return [Entry(each.name, os.path.isdir(each) if each.is_symlink() else each.is_dir()) for each in found]


class FileBrowser(Column):
    """A folder's entries, and a field for a name. It changes nothing on the disk, unless asked to make a folder."""

    __slots__ = ("_error", "_hidden", "_kinds", "_list", "_name", "_path", "_request", "_typing", "_up", "folder")

    chosen = SignalSlot[[list[Path]]]()

    def __init__(self, request: Request) -> None:
        self._request, self.folder, self._hidden, self._typing = request, request.folder, False, TypeAhead()
        self._up = Button(icon="arrow-up", accessible_name="Parent folder", on_click=self._go_up)
        home = Button(icon="home", accessible_name="Home folder", on_click=lambda: self.go(self._resolved("~")))
        new = Button(icon="new-folder", accessible_name="New folder", on_click=self._ask_for_folder)
        new.visible = request.mode is not FileMode.OPEN
        self._path = TextField(
            accessible_name="Folder", x_expand=True, text_direction="ltr", on_submit=self._path_entered
        )
        self._list = ListView[Entry](
            create=self._row, row_height=30, accessible_name="Files", on_activate=self._activated
        )
        self._list.selection_mode = "multiple" if request.multiple else "single"
        self._name = TextField(request.name, accessible_name="Name", placeholder="Name", x_expand=True)
        self._kinds = Dropdown([*request.filters], next(iter(request.filters), None), accessible_name="Kind of file")
        self._kinds.visible = bool(request.filters)
        self._error = Label(role="alert", classes="danger", wrap=True, natural_width=0, visible=False)
        super().__init__(Row(self._up, home, self._path, new), self._list, Row(self._name, self._kinds), self._error)
        self._kinds.changed.connect(self._kind_changed)
        self._name.changed.connect(self._name_typed)
        self._list.selection_changed.connect(self._selected)
        self._list.text_entered.connect(self._typed)
        self._list.key_pressed.connect(self._key_in_list)
        self.key_pressed.connect(self._key)
        if not self.go(request.folder):
            self._path.text = _shown(str(request.folder))

    def start(self) -> None:
        """Give the focus to what the user will want first."""
        give_focus(self._name)
        self._name.selection = 0, len(Path(self._name.text).stem) if self._name.text else 0

    def go(self, folder: Path) -> bool:
        """Show a folder, or why it cannot be shown."""
        try:
            entries = _entries(folder)
        except (OSError, ValueError) as error:
            self._fail(f"“{folder}” cannot be opened: {getattr(error, 'strerror', None) or error}.")
            return False
        patterns = self._patterns() or ("*",)
        entries = [each for each in entries if self._hidden or not each.name.startswith(".")]
        if self._request.mode is FileMode.FOLDER:
            patterns = ()
        self._list.selection = []
        self.folder, self._path.text, self._up.enabled = folder, _shown(str(folder)), folder.parent != folder
        self._list.items = ()
        self._list.items = sorted(
            (each for each in entries if each.is_folder or passes(each.name, patterns)), key=_order
        )
        self._list.scroll_y = 0
        if self._request.mode is not FileMode.SAVE:
            self._name.text = ""
        self._fail("")
        return True

    def accept(self) -> None:
        """Do what the default button does."""
        mode, entries, text = self._request.mode, self._list.selected_items, self._name.text
        if len(files := [each for each in entries if not each.is_folder]) > 1:
            return self._node.emit("chosen", [self.folder / each.name for each in files])
        # The field shows a name only as nearly as it can.
        entry = next((each for each in entries if _shown(each.name) == text), None)
        path = self._resolved(text) if entry is None else self.folder / entry.name
        if not text and mode is not FileMode.FOLDER:
            if entries and not files:
                self.go(self.folder / entries[0].name)
            else:
                self._fail("Enter a name." if mode is FileMode.SAVE else "Choose a file.")
        elif os.path.isdir(path) and mode is FileMode.FOLDER:
            self._node.emit("chosen", [path])
        elif os.path.isdir(path):
            if self.go(path):
                self._name.text = ""
        elif mode is FileMode.SAVE and not text.endswith(("/", os.sep)):
            self._save(path if entry is not None else with_suffix(path, self._patterns()))
        elif mode is FileMode.OPEN and os.path.exists(path):
            self._node.emit("chosen", [path])
        else:
            self._fail(f"There is no {'file' if mode is FileMode.OPEN else 'folder'} named “{text}”.")

    def _save(self, path: Path) -> None:
        def answered(result: str | None) -> None:
            question.destroy()
            if result == "Replace":
                self._node.emit("chosen", [path])

        if not os.path.isdir(path.parent):
            self._fail(f"There is no folder “{path.parent}”.")
        elif os.path.isdir(path) or not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
            self._fail(f"“{path}” cannot be written.")
        elif os.path.lexists(path):
            warning = "A file with this name exists. What it holds will be lost."
            question = Dialog(
                f"Replace “{_shown(path.name)}”?", warning, buttons=["Replace", "Cancel"], on_close=answered
            )
            self._ask(question)
        else:
            self._node.emit("chosen", [path])

    def _ask_for_folder(self) -> None:
        def answered(result: str | None) -> None:
            name = field.text.strip()
            question.destroy()
            if result == "Create" and name and not self.is_destroyed:
                try:
                    (self.folder / name).mkdir()
                except (OSError, ValueError) as error:
                    return self._fail(f"“{name}” cannot be made: {getattr(error, 'strerror', None) or error}.")
                self.go(self.folder / name)

        field = TextField(accessible_name="Folder name", placeholder="Folder name", input_filter=r"[^/\\]")
        question = Dialog("New folder", field, buttons=["Cancel", "Create"], on_close=answered)
        self._ask(question)

    def _ask(self, question: Dialog) -> None:
        self.destroyed.connect(question.destroy)
        question.open(self)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._list._node.values.pop("create", None)

    def _patterns(self) -> tuple[str, ...]:
        return () if self._kinds.value is None else self._request.filters[self._kinds.value]

    def _resolved(self, text: str) -> Path:
        return Path(os.path.normpath(self.folder / os.path.expanduser(text)))

    def _fail(self, message: str) -> None:
        self._error.text, self._error.visible = _shown(message), bool(message)

    def _row(self, entry: Entry) -> Row:
        size = changed = ""
        with suppress(OSError, OverflowError, ValueError):  # such as for a link that leads nowhere
            status = os.stat(self.folder / entry.name)
            size = "" if entry.is_folder else _size_text(status.st_size)
            changed = f"{datetime.fromtimestamp(status.st_mtime):%Y-%m-%d %H:%M}"
        return Row(
            Icon("folder" if entry.is_folder else "file", classes="folder" if entry.is_folder else "muted"),
            Label(_shown(entry.name), role="none", ellipsize=True, x_expand=True, natural_width=0),
            Label(size, role="none", classes="size"),
            Label(changed, role="none", classes="changed"),
        )

    def _go_up(self) -> None:
        left = Entry(self.folder.name, True)
        if self.go(self.folder.parent) and left in (entries := [*self._list.items]):
            self._list.current = entries.index(left)
            self._list.scroll_to_item(entries.index(left))

    def _path_entered(self, text: str) -> None:
        path = self._resolved(text)
        if os.path.isfile(path) and self._request.mode is not FileMode.FOLDER:
            if self.go(path.parent):
                self._name.text = _shown(path.name)
                self.accept()
        elif self.go(path):
            give_focus(self._name)

    def _kind_changed(self, kind: str) -> None:
        if self._request.mode is FileMode.SAVE and (name := self._name.text) and not passes(name, self._patterns()):
            stem, suffix = os.path.splitext(name)
            if suffix and (renamed := with_suffix(Path(stem), self._patterns())).suffix:
                self._name.text = str(renamed)
        self.go(self.folder)

    def _name_typed(self, text: str) -> None:
        self._list.selection = []
        self._fail("")

    def _selected(self) -> None:
        wants_folder, entries = self._request.mode is FileMode.FOLDER, self._list.selected_items
        names = [_shown(each.name) for each in entries if each.is_folder == wants_folder]
        if names or (entries and self._request.mode is not FileMode.SAVE):
            self._name.text = ", ".join(names)
            self._fail("")

    def _activated(self, entry: Entry) -> None:
        if entry.is_folder:
            self.go(self.folder / entry.name)
        else:
            self._selected()
            self.accept()

    def _typed(self, event: TextEvent) -> None:
        entries, view = self._list.items, self._list
        event.stop()
        found = self._typing.find(event.text, event.time, view.current, len(entries), lambda index: entries[index].name)
        if found is not None:
            view.selection = [found]
            view.scroll_to_item(found)

    def _key_in_list(self, event: KeyPressEvent) -> None:
        if event.matches("backspace"):
            event.stop()
            self._go_up()

    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("alt+up"):
            self._go_up()
        elif event.matches("primary+l"):
            give_focus(self._path)
        elif event.matches("ctrl+h"):
            self._hidden = not self._hidden
            self.go(self.folder)
        else:
            return
        event.stop()
