"""Compares `Drawing` with resvg on every SVG file in some folders, such as icon themes and maps.

    python benchmarks/drawings.py FOLDER... [--sample N] [--side PIXELS] [--worst FILE.png]

Both are drawn on grey at the same size. A pixel is *wrong* if a channel is more than 40 from each of the nine pixels
round it in resvg's picture, which forgives the two rasterisers their different antialiasing.
"""

import argparse
import random
import re
import time
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import PIL.Image

import clutterpy as cp
from clutterpy.images import svg

_WRONG_BY, _WRONG_SHARE, _SHOWN = 40, 0.001, 8


def picture(stage, actor):
    stage.add_child(actor)
    pixels = stage.snapshot()[..., :3].astype(int)
    actor.destroy()
    return pixels


def wrong_share(ours, theirs):
    def beyond(first, second):
        near = np.lib.stride_tricks.sliding_window_view(
            np.pad(second, ((1, 1), (1, 1), (0, 0)), "edge"), (3, 3), (0, 1)
        )
        return np.maximum(first - near.max((3, 4)), near.min((3, 4)) - first).max(2) > _WRONG_BY

    return (beyond(ours, theirs) | beyond(theirs, ours)).mean()


def compare(stage, file, side):
    began = time.process_time()
    drawing = cp.Drawing(file)
    seconds, notes = time.process_time() - began, (drawing.rasterized, drawing.omitted)
    with file.open("rb") as opened:
        document = svg.Document(opened, str(file.parent))
    reference = svg.render(document.sized(side / max(document.size)), document.folder)
    drawing.height, drawing.width = reference.shape[:2]
    ours, theirs = picture(stage, drawing), picture(stage, cp.Image(reference))
    return wrong_share(ours, theirs), np.abs(ours - theirs).mean(), seconds, notes, np.vstack((ours, theirs))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, help="take only so many files of each folder, always the same")
    parser.add_argument("--side", type=int, default=192)
    parser.add_argument("--worst", type=Path, help="write the worst pairs here, with resvg's below")
    options = parser.parse_args()
    warnings.simplefilter("ignore", cp.DrawingWarning)
    stage, worst, causes = cp.Stage(options.side, options.side, background_color="#999"), [], Counter()
    print("| Folder | Files | Agree | All actors | Something omitted | Refused | Mean error | Median load |")
    print("| --- " * 8 + "|")
    for folder in options.folders:
        files = sorted(each for each in folder.rglob("*.svg") if not each.is_symlink())
        files, results = random.Random(0).sample(files, min(options.sample or len(files), len(files))), []
        for file in files:
            try:
                share, error, seconds, (rasterized, omitted), pair = compare(stage, file, options.side)
            except cp.ImageError as refusal:
                causes[str(refusal)] += 1
                continue
            results.append((share <= _WRONG_SHARE, not rasterized, bool(omitted), error, seconds))
            causes.update({re.sub(r"<.*?>: ", "", each) for each in (*rasterized, *omitted)})
            worst = sorted([*worst, (share, error, str(file), pair)], key=lambda each: each[:3], reverse=True)[:_SHOWN]
        agree, native, omitted, errors, seconds = np.reshape(results, (-1, 5)).T
        print(
            f"| {folder.name} | {len(files)} | {agree.sum():.0f} | {native.sum():.0f} | {omitted.sum():.0f} "
            f"| {len(files) - len(results)} | {errors.mean():.2f} | {1000 * np.median(seconds):.1f} ms |",
            flush=True,
        )
    print(*(f"{count:5} {cause}" for cause, count in causes.most_common(20)), sep="\n")
    print(*(f"{share:7.2%} {error:5.2f} {name}" for share, error, name, _ in worst), sep="\n")
    if options.worst:
        PIL.Image.fromarray(np.hstack([each[3] for each in worst]).astype(np.uint8)).save(options.worst)


if __name__ == "__main__":
    main()
