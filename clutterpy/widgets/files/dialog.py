"""The dialog that chooses a file or a folder."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError

from ...actor import Actor
from ...core.checks import converted, flag, string
from ...core.events import PressEvent
from ...core.lifetime import ends_if_destroyed
from ...core.node import host_of
from ...core.properties import with_defaults
from ...stage import Stage
from ..button import Button
from ..views.popups.dialog import Dialog
from .browser import FileBrowser
from .request import FileMode, Request, check_filters

_WORDS = {
    FileMode.OPEN: ("Open", "Open"),
    FileMode.SAVE: ("Save", "Save"),
    FileMode.FOLDER: ("Choose a folder", "Choose"),
}


class FileDialog(Dialog):
    """Asks the user for a file to open, a name to save under, or a folder.

    Its result is a `Path`, a list of them with `multiple`, or None if it was cancelled. `filters` maps the names of
    kinds of file to patterns, as in `{"Tables": "*.csv *.tsv"}`. Opened again, it starts where it was.

    In a window it is the system's dialog, unless `native` is false or the system has none. Otherwise it is drawn on the
    stage.
    """

    __slots__ = ("_browser", "_is_native", "_request", "_stop")
    _default_sheet = "files/data/files.css"

    def __init__(
        self,
        mode: FileMode | str = "open",
        title: str | None = None,
        *,
        folder: str | os.PathLike[str] = ".",
        name: str = "",
        filters: Mapping[str, str | Iterable[str]] | None = None,
        multiple: bool = False,
        native: bool = True,
        on_close: Callable[[Any], object] | None = None,
        **properties: Unpack[FileDialogProperties],
    ) -> None:
        kind = converted(FileMode)(mode, "mode")
        if not isinstance(folder, str | os.PathLike):
            raise InvalidValueError(f"folder must be a path, not {folder!r}")
        if flag(multiple, "multiple") and kind is not FileMode.OPEN:
            raise InvalidValueError(f"only files to open can be multiple, but mode is '{kind}'")
        heading, verb = _WORDS[kind]
        start, kinds = Path(os.path.abspath(os.path.expanduser(folder))), check_filters(filters)
        self._request = Request(
            kind, "", start, string(name, "name"), {} if kind is FileMode.FOLDER else kinds, multiple
        )
        self._is_native = flag(native, "native")
        self._browser: FileBrowser | None = None
        #: Set to take the system's dialog away.
        self._stop: threading.Event | None = None
        buttons = [Button("Cancel", on_click=self.close), Button(verb, classes="primary", on_click=self._confirm)]
        super().__init__(
            heading if title is None else title,
            buttons=buttons,
            on_close=on_close,
            **with_defaults(properties),
        )

    @property
    def folder(self) -> Path:
        """The folder that it shows, or will start in."""
        return self._request.folder if self._browser is None else self._browser.folder

    @ends_if_destroyed
    def _open(self, owner: Actor) -> None:
        if self.is_open:
            return
        self._node.check_usable()
        start = next((each for each in (self.folder, *self.folder.parents) if os.path.isdir(each)), self.folder)
        if self._browser is not None:
            self._browser.destroy()
        self._request, self._browser = self._request._replace(title=self.title, folder=start), None
        stage = owner.stage if isinstance(owner, Actor) else None
        is_native = self._is_native and stage is not None and stage.is_shown
        # While the system's dialog is up, this one is not seen, but keeps the window from taking input.
        self._toggle_mark("elsewhere", is_native)
        self._buttons.visible = not is_native
        if not is_native:
            self._browse()
        super()._open(owner)
        if self.is_open and self._browser is not None:
            self._browser.start()
        elif self.is_open and stage is not None:
            window, self._stop = host_of(stage).window, threading.Event()
            request = self._request._replace(window=0 if window is None else window.handle.address)
            threading.Thread(target=self._ask_system, args=(stage, request, self._stop), daemon=True).start()

    def _browse(self) -> FileBrowser:
        browser = self._browser = FileBrowser(self._request)
        browser.chosen.connect(self._chosen)
        self.insert_child(1, browser)  # not in the body, which scrolls: in a small window, the list shrinks
        return browser

    def _ask_system(self, stage: Stage, request: Request, stop: threading.Event) -> None:
        from .system import choose

        paths = None
        try:
            paths = choose(request, stop)
        except OSError:
            pass
        finally:
            stage.post(partial(self._system_answered, stop, paths))

    @ends_if_destroyed
    def _system_answered(self, stop: threading.Event, paths: list[Path] | None) -> None:
        if stop.is_set():
            return
        self._stop = None
        if paths is None:
            self._toggle_mark("elsewhere", False)
            self._buttons.visible = True
            self._browse().start()
        elif paths:
            self._request = self._request._replace(folder=paths[0].parent)
            self._chosen(paths)
        else:
            self.close()

    def _chosen(self, paths: list[Path]) -> None:
        self.close(paths if self._request.multiple else paths[0])

    def _confirm(self) -> None:
        if self._browser is not None:
            self._browser.accept()

    def _pressed_outside(self, event: PressEvent) -> None:
        if self._stop is None:
            super()._pressed_outside(event)

    def _leave(self) -> None:
        if self._stop is not None:
            self._stop.set()
            self._stop = None
        super()._leave()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from os import PathLike

    from ..views.popups.dialog import DialogProperties

    class FileDialogProperties(DialogProperties, total=False):
        pass

    class FileDialogKeywords(DialogProperties, total=False):
        folder: str | PathLike[str]
        name: str
        filters: Mapping[str, str | Iterable[str]] | None
        multiple: bool
        native: bool
        on_close: Callable[[Any], object] | None
else:
    FileDialogProperties = dict
