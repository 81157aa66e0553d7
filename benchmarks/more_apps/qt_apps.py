"""The further scenes in Qt Quick, with the driver of ../apps."""

from __future__ import annotations

import runpy
from pathlib import Path
from typing import Any

import more_scenes

# isort: split
from PySide6.QtCore import QAbstractListModel

import harness
from harness import Apply

HERE = Path(__file__).resolve().parent


def feed(qt: Any, scene: more_scenes.Feed) -> Apply:
    class Model(QAbstractListModel):
        def rowCount(self, parent: Any = None) -> int:
            return len(scene)

        def data(self, index: Any, role: int = 0) -> str:
            return scene[index.row()]

    root = qt.load("Feed", rows=Model(qt.engine))
    return lambda offset: root.setProperty("offset", offset)


def compass(qt: Any, scene: more_scenes.Compass) -> Apply:
    return qt.load("Compass", pins=scene.pins).setRotation


def sparklines(qt: Any, scene: more_scenes.Sparklines) -> Apply:
    panels = qt.load("Sparklines", panels=scene.panels).childItems()[:-1]  # the last is the Repeater

    def update(changes: list[tuple[str, str]]) -> None:
        for panel, (path, markup) in zip(panels, changes, strict=True):
            panel.setProperty("path", path)
            panel.setProperty("caption", markup)

    return update


if __name__ == "__main__":
    driver = runpy.run_path(str(HERE.parent / "apps" / "qt_apps.py"))["QtQuick"]
    found = {"feed": feed, "compass": compass, "sparklines": sparklines}
    driver.build.__globals__.update(found, QML=HERE / "qml", NATIVE_TEXT={"feed", "sparklines"})
    harness.main(driver)
