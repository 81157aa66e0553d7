"""The program that is frozen. It writes a picture drawn headless, and one drawn in a window if there is a display."""

import os
import sys
from pathlib import Path

from PIL import Image

import clutterpy as cp
from clutterpy import widgets as w

folder = Path(sys.argv[1])
page = w.Column(
    w.Label("Frozen: office, Ελληνικά", font_weight="bold"),
    w.Row(w.Button("Save", icon="check"), w.Checkbox("Wrap", checked=True), w.Dropdown(["one"], value="one")),
    w.Table([("Ada", 36)], [w.TableColumn("Name", lambda row: row[0])], height=80),
    cp.Text("Lines that wrap need Unicode's rules for breaks.", wrap=True, width=150, effects=[cp.BlurEffect(1)]),
    padding=12,
)
with cp.collect_errors() as errors, cp.Stage(320, 260, children=[page], scale_factor=1) as stage:
    w.StyleSheet("Label { color: teal }").attach(stage)
    Image.fromarray(stage.snapshot()).save(folder / "headless.png")
    if os.environ.get("DISPLAY") or sys.platform != "linux":
        stage.call_later(0.3, lambda: Image.fromarray(stage.snapshot()).save(folder / "window.png"))
        stage.call_later(0.4, stage.hide)
        cp.run(stage)
if errors:
    raise errors[0]
