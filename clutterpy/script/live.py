"""A scene and its style sheets, loaded again whenever their files change."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from renderlist import Error

from ..core.properties import properties_of
from ..layout import Constraint
from ..stage import Stage
from ..widgets import StyleSheet
from ..widgets.style.styler import drop_own_background, has_own_background

POLL_SECONDS = 0.2
#: These belong to whoever shows the stage, and not to the file.
_VIEWERS = frozenset(("scale_factor", "options", "frame_graph", "theme", "constraints"))


class LiveScene:
    """`load` makes a stage from a scene file. The first one is kept as `stage`, so that its window stays open."""

    def __init__(
        self,
        scene: str | os.PathLike[str],
        styles: Iterable[str | os.PathLike[str]] = (),
        *,
        load: Callable[[Path], Stage],
    ) -> None:
        self._scene, self._load = Path(scene), load
        paths = [Path(each) for each in styles]
        # The stamps are taken before the files are read, so that a save in between is not missed.
        self._stamps = {path: _stamp(path) for path in (self._scene, *paths)}
        self._sheets = {path: StyleSheet.from_file(path) for path in paths}
        self.stage = load(self._scene)
        self._given, self._actors = _settings(self.stage), list(self.stage.children)
        try:
            for sheet in self._sheets.values():
                sheet.attach(self.stage)
        except Error:
            self.stage.destroy()
            raise

    @contextmanager
    def watching(self, report: Callable[[Exception], object]) -> Iterator[None]:
        """Within the block, look for changes as the stage's clock runs. `report` is told of each broken save."""
        timer = self.stage.call_every(POLL_SECONDS, lambda: [report(error) for error in self.refresh()])
        try:
            yield
        finally:
            timer.cancel()

    def refresh(self) -> list[Exception]:
        """Load the files that have changed, and return their errors. A broken file's last good version stays."""
        errors: list[Exception] = []
        for path, old in self._stamps.items():
            # Many editors save by deleting and renaming, so a missing file is waited for.
            if (stamp := _stamp(path)) not in (old, None):
                self._stamps[path] = stamp
                try:
                    if path in self._sheets:
                        self._sheets[path] = StyleSheet.from_file(path).attach(self.stage, replacing=self._sheets[path])
                    else:
                        with self._load(path) as fresh:
                            self._take_over(fresh)
                except (Error, OSError) as error:
                    errors.append(error)
        return errors

    def _take_over(self, fresh: Stage) -> None:
        stage, given, focus = self.stage, _settings(fresh), fresh.key_focus
        for child in self._actors:
            child.destroy()
        # Only settings that changed in the file are applied, so a window that the user resized keeps its size.
        for name in self._given.keys() | given.keys():
            if name == "background_color" and name not in given:
                drop_own_background(stage)
            elif given.get(name) != self._given.get(name):
                setattr(stage, name, given.get(name, properties_of(Stage)[name].default))
        self._given, self._actors = given, list(fresh.children)
        for actor in fresh.walk():
            for constraint in actor.constraints:
                _redirect(constraint, fresh, stage)
        for index, child in enumerate(self._actors):
            stage.insert_child(index, child)
        stage.key_focus = None if focus is fresh else focus


def _redirect(constraint: Constraint, old: Stage, new: Stage) -> None:
    if constraint.source is old:
        constraint.source = new


def _settings(stage: Stage) -> dict[str, object]:
    values, others = stage._node.values, _VIEWERS if has_own_background(stage) else _VIEWERS | {"background_color"}
    return {name: values[name] for name in properties_of(Stage) if name in values and name not in others}


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
