"""A photo browser: `python demos/photos.py [FOLDER]`. Without a folder it shows generated pictures.

Type to search. Enter or a double click opens a picture; there the wheel zooms, a drag pans, and Escape goes back.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import PIL.Image
from _landscapes import landscapes
from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w

STYLE = """
:root { font-family: Inter; }
GridView { background: none; border-width: 0; gap: 10px; }
GridCell { padding: 6px; scale: 1; transition: scale 180ms ease-out, background-color 180ms; }
GridCell:selected { scale: 1.04; }
GridCell Label { padding: 0 4px 2px; }
"""


def pictures_in(folder: Path) -> list[Path]:
    known = {suffix for suffix, kind in PIL.Image.registered_extensions().items() if kind in PIL.Image.OPEN}
    return sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in known and path.is_file())


def thumbnail(path: Path) -> cp.Actor:
    image = cp.Image(path, load="visible", decode_size=384, fit="cover", height=120, corner_radius=7)
    image.placeholder, image.natural_width = "#80808030", 0
    name = w.Label(path.stem, ellipsize="middle", max_lines=1)
    image.failed.connect(lambda error: name.toggle_class("danger", True))
    return w.Column(image, name)


class Viewer(w.Column):
    def __init__(self, paths: Sequence[Path], index: int, close) -> None:
        self.paths, self.index, self.zoom = paths, index, 1.0
        self.title = w.Label(classes="heading", ellipsize=True, x_expand=True, y_align="center")
        self.image = cp.Image(paths[index], load="background", fit="contain", natural_width=0, natural_height=0)
        self.image.pivot = 0.5, 0.5
        self.image.failed.connect(lambda error: setattr(self.title, "text", str(error)))
        pan = cp.PanAction(content=self.image, confined=False, momentum=False)
        self.frame = w.Widget(layout=cp.BinLayout(x_align="fill", y_align="fill"), children=[self.image], actions=[pan])
        self.frame.role, self.frame.accessible_name, self.frame.outline_width = "image", "Picture", 0
        self.frame.y_expand = self.frame.clip_to_allocation = self.frame.focusable = True
        bar = w.Row(
            w.Button("Library", icon="arrow-left", classes="flat", on_click=close),
            self.title,
            w.Button(icon="minus", accessible_name="Zoom out", on_click=lambda: self.zoom_by(1 / 1.5)),
            w.Button(icon="plus", accessible_name="Zoom in", on_click=lambda: self.zoom_by(1.5)),
            padding=(12, 16, 4),
        )
        super().__init__(bar, self.frame)
        self.frame.scrolled.connect(lambda event: self.zoom_by(1.005**-event.dy, event.position_in(self.frame)))
        self.shortcut("left").connect(lambda: self.step(-1))
        self.shortcut("right").connect(lambda: self.step(1))
        self.step(0)

    def step(self, by: int) -> None:
        self.index = (self.index + by) % len(self.paths)
        self.title.text = self.paths[self.index].name
        if by:
            self.image.source = self.paths[self.index]
            self.zoom_by(0)

    def zoom_by(self, factor: float, point: tuple[float, float] | None = None) -> None:
        """What is under `point` stays there."""
        image, self.zoom = self.image, min(max(self.zoom * factor, 1), 16)
        x, y = (point[0] - image.width / 2, point[1] - image.height / 2) if point else (0, 0)
        ratio, is_zoomed = self.zoom / image.scale_x, self.zoom > 1
        x, y = x + (image.translation_x - x) * ratio, y + (image.translation_y - y) * ratio
        with image.easing(0.2):
            image.scale_x = image.scale_y = self.zoom
            image.translation_x, image.translation_y = x * is_zoomed, y * is_zoomed


def build(folder: Path | None = None) -> cp.Stage:
    stage = cp.Stage(960, 600, title="Photos", theme="dark", layout=cp.BinLayout())
    w.StyleSheet(STYLE).attach(stage)
    paths = pictures_in(folder or landscapes(stage))
    grid = w.GridView(paths, create=thumbnail, cell_width=170, cell_height=158, accessible_name="Pictures")
    count = w.Label(classes="muted", x_expand=True, y_align="center")
    search = w.TextField(placeholder="Search", icon="search", width=240)
    title = w.Label(folder.resolve().name if folder else "Landscapes", classes="title")
    pages = w.PageStack(w.Column(w.Row(title, count, search, padding=(16, 18, 0), spacing=12), grid), transition="zoom")
    stage.add_child(pages)

    @search.notify("text").connect
    def show_matches(text: str) -> None:
        grid.items = [path for path in paths if text.casefold() in path.stem.casefold()]
        count.text = f"{len(grid.items):,} of {len(paths):,}" if text else f"{len(paths):,} pictures"

    @grid.text_entered.connect
    def start_search(event: cp.TextEvent) -> None:
        if not event.text.isspace():
            stage.key_focus = search
            search.insert(event.text)

    @grid.activated.connect
    def view(path: Path) -> None:
        pages.push(viewer := Viewer(grid.items, grid.current or 0, pages.pop))
        stage.key_focus = viewer.frame

    show_matches("")
    grid.selection = [6] if folder is None else []
    stage.key_focus = grid
    return stage


if __name__ == "__main__":
    given = Path(sys.argv.pop(1)) if sys.argv[1:] and not sys.argv[1].startswith("-") else None
    if given is not None and not given.is_dir():
        sys.exit(f"{given} is not a folder")
    launch(lambda: build(given))
