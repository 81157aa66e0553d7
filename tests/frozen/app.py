"""The program that is frozen. It writes a picture drawn headless, and one drawn in a window if there is a display."""

import os
import sys
from pathlib import Path

from PIL import Image

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.testing import export_animation

folder = Path(sys.argv[1])
# Each extra has native code or data of its own.
with cp.Stage(32, 32, background_color="orange") as studio:
    export_animation(studio, folder / "film.mp4", 0.2)
disc = [{"ty": "el", "p": {"k": [16, 16]}, "s": {"k": [30, 30]}}, {"ty": "fl", "c": {"k": [0, 0, 1]}, "o": {"k": 100}}]
layer = {"ty": 4, "ip": 0, "op": 9, "ks": {}, "shapes": disc}
svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="32" height="32"><circle cx="16" cy="16" r="9" fill="red"/></svg>'
extras = w.Row(
    cp.Video(folder / "film.mp4", playing=False),
    cp.Lottie({"w": 32, "h": 32, "fr": 9, "ip": 0, "op": 9, "layers": [layer]}),
    cp.Image(svg),
    cp.Drawing(svg),
)
page = w.Column(
    w.Label("Frozen: office, Ελληνικά", font_weight="bold"),
    w.Row(w.Button("Save", icon="check"), w.Checkbox("Wrap", checked=True), w.Dropdown(["one"], value="one")),
    w.Table([("Ada", 36)], [w.TableColumn("Name", lambda row: row[0])], height=80),
    cp.Text("Lines that wrap need Unicode's rules for breaks.", wrap=True, width=150, effects=[cp.BlurEffect(1)]),
    extras,
    padding=12,
)
with cp.collect_errors() as errors, cp.Stage(320, 320, children=[page], scale_factor=1) as stage:
    w.StyleSheet("Label { color: teal }").attach(stage)
    Image.fromarray(stage.snapshot()).save(folder / "headless.png")
    if os.environ.get("DISPLAY") or sys.platform != "linux":
        stage.call_later(0.3, lambda: Image.fromarray(stage.snapshot()).save(folder / "window.png"))
        stage.call_later(0.4, stage.hide)
        cp.run(stage)
if errors:
    raise errors[0]
