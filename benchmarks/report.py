"""Turns run.py's JSON into the table and the chart of docs/performance.md."""

import argparse
import json
import math
from pathlib import Path

from PIL import Image

import clutterpy as cp

PEERS = {"qt": "Qt Quick", "clutter": "Clutter", "pyglet": "pyglet", "kivy": "Kivy"}


def chart(speed_ups):
    """Bars on a logarithmic axis, from the line at which the fastest peer stands."""
    stage = cp.Stage(720, 84 + 30 * len(speed_ups), scale_factor=1.5)
    stage.add_child(cp.Text("Frames a second, as a multiple of the fastest peer's", x=20, y=14, font_weight="bold"))

    def across(ratio):
        return 250 + 62 * math.log2(ratio)

    for ratio in (0.5, 1, 2, 4, 8, 16, 32, 64):
        line = "#30343f" if ratio == 1 else "#e3e5ea"
        stage.add_child(cp.Actor(x=across(ratio), y=44, width=1, height=30 * len(speed_ups) + 4, background_color=line))
        label = {"width": 60, "text_align": "center", "font_size": 12, "color": "#6b7180"}
        stage.add_child(cp.Text(f"{ratio:g}x", x=across(ratio) - 30, y=stage.height - 30, **label))
    for row, (name, ratio) in enumerate(speed_ups.items()):
        y, (left, right) = 52 + 30 * row, sorted((across(1), across(ratio)))
        color = "#2f6fed" if ratio >= 1 else "#e0563c"
        stage.add_child(cp.Text(name, x=20, y=y + 1, font_size=13))
        stage.add_child(cp.Actor(x=left, y=y, width=right - left, height=18, background_color=color))
        stage.add_child(cp.Text(f"{ratio:#.3g}x", x=right + 6, y=y + 1, font_size=13, font_weight="bold"))
    return Image.fromarray(stage.snapshot()[..., :3])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("chart", type=Path)
    options, speed_ups = parser.parse_args(), {}
    print("| Scene | clutterpy | p95 | Fastest peer | Speed-up | First frame | Peak memory |\n" + "| --- " * 7 + "|")
    for name, row in json.loads(options.results.read_text())["results"].items():
        ours, peers = row["clutterpy"], [row[peer] for peer in PEERS if row[peer]["status"] == "ok"]
        speed_ups[name], best = 1 / ours["ratio"], ours["fastest_peer"]
        build, memory = (ours[key] / min(peer[key] for peer in peers) for key in ("build_s", "rss_mb"))
        cells = [
            f"`{name}`",
            f"{ours['median_ms']:.1f}",
            f"{ours['p95_ms']:.1f}",
            f"{PEERS[best]} {row[best]['median_ms']:.1f}",
            f"**{speed_ups[name]:#.3g}x**",
            f"{ours['build_s']:.2f} s ({build:.2f}x)",
            f"{ours['rss_mb']:.0f} MB ({memory:.2f}x)",
        ]
        print(f"| {' | '.join(cells)} |")
    chart(speed_ups).quantize(64).save(options.chart, optimize=True)


if __name__ == "__main__":
    main()
