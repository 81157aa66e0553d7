"""A data workbench of stock widgets alone: a million rows to edit, sort, filter and plot. It needs pandas."""

import tempfile
from pathlib import Path
from threading import Thread

import numpy as np
from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w

try:
    import pandas as pd  # type: ignore[import-untyped]
except ImportError:
    raise SystemExit("The workbench shows a data frame: pip install pandas") from None

STATIONS = ["Bergen", "Évora", "Graz", "Łódź", "Oslo", "Porto", "Tartu", "Zürich"]
TABLES = {"Tables": "*.csv *.tsv"}
SHEET = """
:root { font-family: Inter }
Table, Plot { font-variant-numeric: tabular-nums }
.pane { background: var(--surface); gap: 0 }
.pane > .bar { min-height: 37px; padding: 0 8px 0 12px }
.pane > .bar > Label { font-weight: 600 }
.pane Dropdown { min-height: 26px }
Tabs Row.tabs { padding: 3px 4px 2px }
Markdown { padding: 20px 28px }
"""
HELP = """
# Workbench

Open a **CSV** or **TSV** file from the tree, or with *File → Open*. The plot shows the rows that pass the filter.

| To | Do this |
| --- | --- |
| Edit a cell | Type, or double-click it. `Ctrl+Z` takes an edit back. |
| Sort | Click a header. With `Shift`, it adds to the order. |
| Filter | Press `Ctrl+F`, type, and press `Enter`. |
| Look closer | Turn the wheel over the plot, or drag it. |

The theme and the plot's colour are in the [settings](settings).
"""


def readings(rows, seed=1):
    """A weather station's reading for each minute."""
    random, day = np.random.default_rng(seed), np.arange(rows) / 1440
    fronts = random.normal(0, 2.5, rows // 5760 + 2)
    weather = np.interp(day / 4, range(len(fronts)), fronts)
    warmth = 10 - 9 * np.cos(day / 365 * 2 * np.pi) + weather + np.sin(day * 2 * np.pi) + random.normal(0, 0.2, rows)
    frame = pd.DataFrame({"Time": pd.date_range("2023-01-01", periods=rows, freq="min")})
    frame["Station"] = pd.Categorical.from_codes(random.integers(0, len(STATIONS), rows), pd.Index(STATIONS))
    humidity = (72 - 4 * weather + random.normal(0, 2, rows)).clip(0, 100).astype(int)
    return frame.assign(Temperature=warmth.round(1), Humidity=humidity, Checked=random.random(rows) < 0.8)


def entries(folder):
    try:
        found = [each for each in folder.iterdir() if each.is_dir() or each.suffix.lower() in (".csv", ".tsv")]
    except OSError:
        return []
    return sorted((each for each in found if each.name[0] != "."), key=lambda each: (each.is_file(), each.name.lower()))


def pane(title, content, *tools):
    bar = w.Row(w.Label(title, x_expand=True), *tools, classes="bar")
    return w.Column(bar, w.Separator(), content, classes="pane")


class Workbench:
    def __init__(self, folder, frame):
        self.stage = stage = cp.Stage(1180, 760, layout=cp.BinLayout(x_align="fill", y_align="fill"))
        self.folder, self.name = folder, w.Observable("")
        self.history = history = w.UndoStack()
        self.table = w.Table(editable=True, movable_columns=True, undo_stack=history, row_height=30, classes="flat")
        self.tree = w.TreeView[Path](children_of=entries, has_children=Path.is_dir, classes="flat")
        self.tree.text, self.tree.icon = (lambda path: path.name), (lambda path: "folder" if path.is_dir() else "table")
        self.plot, self.log = w.Plot(classes="flat"), w.LogView(max_lines=1000, classes="flat")
        self.line = self.plot.line([], [], color="#4c7ef3")
        self.column = w.Dropdown[str](accessible_name="Column to plot", on_change=lambda name: self.draw())
        self.search = w.TextField(placeholder="Filter rows", icon="search", on_submit=self.table.filter)
        self.status, self.tabs = w.StatusBar("", place := w.Label()), w.Tabs(closable=True, reorderable=True)
        self.tabs.add("Data", self.table, icon="table", closable=False)

        open_ = w.Command("&Open…", lambda: self.choose("open", self.load), icon="open", shortcut="primary+o")
        browse = w.Command("Open &folder…", lambda: self.choose("folder", self.browse), icon="folder")
        save = w.Command("&Save as…", lambda: self.choose("save", self.save), icon="save", shortcut="primary+s")
        quit_ = w.Command("&Quit", lambda: self.confirm(stage.hide), icon="quit", shortcut="primary+q")
        undo = w.Command("&Undo", history.undo, icon="undo", shortcut="primary+z")
        redo = w.Command("&Redo", history.redo, icon="redo", shortcut="primary+shift+z")
        undo.enabled, redo.enabled = w.computed(lambda: history.can_undo), w.computed(lambda: history.can_redo)
        cut = w.Command("Cu&t", lambda: self.editor().cut(), icon="cut", shortcut="primary+x")
        copy = w.Command("&Copy", lambda: self.editor().copy(), icon="copy", shortcut="primary+c")
        paste = w.Command("&Paste", lambda: self.editor().paste(), icon="paste", shortcut="primary+v")
        find = w.Command("&Filter", lambda: setattr(stage, "key_focus", self.search), shortcut="primary+f")
        fit = w.Command("&Fit the plot", self.plot.fit, icon="fullscreen", shortcut="primary+0")
        settings = w.Command("&Settings…", self.configure, icon="settings", shortcut="primary+,")
        guide = w.Command("&Guide", self.explain, icon="help", shortcut="f1")
        menus = w.MenuBar({"&File": [open_, browse, save, None, quit_]})
        menus.add("&Edit", [undo, redo, None, cut, copy, paste, None, find])
        menus.add("&View", [fit, None, settings])
        menus.add("&Help", [guide])
        tools = w.Toolbar(open_, save, None, undo, redo, None, cut, copy, paste, None, fit, settings, guide)
        tools.add(cp.Actor(x_expand=True))
        tools.add(self.search)
        w.ContextMenu(self.table, cut, copy, paste, w.Separator(), undo, redo)

        plot, log = pane("Plot", self.plot, self.column), pane("Log", self.log)
        below = w.Splitter(plot, log, keep="second", kept_size=300, classes="flat")
        work = w.Splitter(self.tabs, below, vertical=True, keep="second", kept_size=280, classes="flat")
        body = w.Splitter(pane("Files", self.tree), work, keep="first", kept_size=220, classes="flat")
        stage.add_child(w.Column(menus, tools, w.Separator(), body, w.Separator(), self.status, spacing=0))
        w.StyleSheet(SHEET).attach(stage)

        stage.title = w.computed(lambda: f"{'' if history.is_clean else '• '}{self.name.value} – Workbench")
        stage.close_requested.connect(cp.Event.stop)
        stage.close_requested.connect(lambda event: quit_.trigger())
        self.tree.activated.connect(lambda path: self.load(path) if path.is_file() else None)
        self.search.changed.connect(lambda text: None if text else self.table.filter(None))
        self.table.filter_changed.connect(self.draw)
        self.table.edited.connect(self.edited)
        self.table.rejected.connect(self.status.show_message)
        self.table.cell_selection_changed.connect(lambda: setattr(place, "text", self.place()))
        self.browse(folder)
        self.show("readings.csv", frame)

    def editor(self):
        return self.search if self.search.has_focus else self.table

    def place(self):
        cell = self.table.current_cell
        return "" if cell is None else f"Row {cell[0] + 1:,}, {cell[1].title}"

    def choose(self, mode, then):
        dialog = w.FileDialog(mode, folder=self.folder, filters=TABLES, name=self.name.value if mode == "save" else "")
        dialog.closed.connect(lambda path: path and then(path))
        dialog.open(self.stage)

    def confirm(self, then):
        if self.history.is_clean:
            return then()
        dialog = w.Dialog("Discard your changes?", f"“{self.name.value}” is not saved.", buttons=["Discard", "Cancel"])
        dialog.open(self.stage).closed.connect(lambda answer: answer == "Discard" and then())

    def in_background(self, job, work, then):
        def run():
            try:
                result = work()
                self.stage.post(lambda: then(result))
            except (OSError, ValueError) as error:
                self.log.append(message := f"{job} failed: {error}")
                self.stage.post(lambda: w.Toast(message, icon="warning").open(self.stage))

        self.log.append(f"{job}…")
        Thread(target=run, name=job).start()

    def browse(self, folder):
        self.folder, self.tree.items = folder, [folder]
        self.tree.expand(folder)

    def load(self, path):
        def read():
            return pd.read_csv(path, sep="\t" if path.suffix.lower() == ".tsv" else ",")

        self.confirm(lambda: self.in_background(f"Reading {path.name}", read, lambda data: self.show(path.name, data)))

    def save(self, path):
        def write(frame=self.frame.copy()):  # noqa: B008
            frame.to_csv(path, index=False, sep="\t" if path.suffix.lower() == ".tsv" else ",")

        def done(_):
            if self.edits == edits:
                self.name.value = path.name
                self.history.mark_clean()
            self.tree.refresh()
            self.log.append(f"Saved {path.name}")

        edits = self.edits
        self.in_background(f"Writing {path.name}", write, done)

    def show(self, name, frame):
        self.name.value, self.frame, self.edits, self.search.text = name, frame, 0, ""
        self.column.options = numbers = list(frame.select_dtypes("number"))
        self.column.value = next(iter(numbers), None)
        self.search.completions = [str(x) for each in frame.select_dtypes("category") for x in frame[each].unique()]
        self.table.set_data(frame)
        self.history.clear()
        self.log.append(f"Opened {name}: {len(frame):,} rows")
        self.draw()

    def edited(self, cells):
        self.edits += 1
        self.log.append(f"Changed {len(cells):,} cell{'s' * (len(cells) != 1)}")
        if any(cell[1].title == self.column.value for cell in cells):
            self.draw(fit=False)

    def draw(self, fit=True):
        self.status.text = f"{self.table.row_count:,} of {len(self.frame):,} rows"
        rows, times = np.sort(self.table.shown_indices), self.frame.select_dtypes("datetime")
        x = times.iloc[:, 0].to_numpy()[rows] if times.shape[1] else rows + 1
        self.line.set_data(
            *([], []) if self.column.value is None else (x, self.frame[self.column.value].to_numpy()[rows])
        )
        if fit:
            self.plot.fit()

    def explain(self):
        if len(self.tabs.pages) == 1:
            self.tabs.add("Guide", w.ScrollView(w.Markdown(HELP, on_link=lambda link: self.configure())), icon="help")
        self.tabs.index = 1 - self.tabs.pages.index(self.table)

    def configure(self):
        def apply(answer):
            if answer == "Apply":
                self.stage.theme, self.line.color, self.table.row_height = form.values.values()

        form = w.Form({"Theme": w.Dropdown({"light": "Light", "dark": "Dark"}, self.stage.theme.value)})
        form.add("Plot colour", w.ColorField(self.line.color or "blue"))
        form.add("Row height", w.NumberField(self.table.row_height or 30, minimum=22, maximum=60), hint="In pixels")
        w.Dialog("Settings", form, buttons=["Cancel", "Apply"], on_close=apply).open(self.stage)


def build(rows=1_000_000):
    scratch = tempfile.TemporaryDirectory()
    folder = Path(scratch.name, "Weather")
    for seed, name in enumerate(["2023/spring", "2023/autumn", "2024/spring", "calibration", "stations"]):
        (path := folder / f"{name}.csv").parent.mkdir(parents=True, exist_ok=True)
        readings(300, seed).to_csv(path, index=False)
    stage = Workbench(folder, readings(rows)).stage
    stage.destroyed.connect(scratch.cleanup)
    return stage


if __name__ == "__main__":
    launch(build)
