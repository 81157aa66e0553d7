"""Times the comparison of two 1920x1080 pictures against PyPI's pixelmatch, which must be installed.

    python benchmarks/compare_images.py

Both get the same Pillow images, look for antialiasing, and draw a picture of the differences.
"""

import time

from PIL import Image
from pixelmatch.contrib.PIL import pixelmatch

import clutterpy as cp
from clutterpy.testing import compare


def pictures():
    """A screen of cards; the same with one card moved; and the same with every card moved."""
    cards = [
        cp.Actor(
            x=20 + 190 * (index % 10),
            y=20 + 105 * (index // 10),
            width=170,
            height=90,
            corner_radius=10,
            background_color=f"hsl({index * 7}, 60%, 70%)",
            children=[cp.Text(f"Card number {index}", x=12, y=12)],
        )
        for index in range(100)
    ]
    with cp.Stage(1920, 1080, children=cards) as stage:
        for moved in [], cards[:1], cards[1:]:
            for card in moved:
                card.x += 2
            yield Image.fromarray(stage.snapshot())


def ours(expected, actual):
    result = compare(expected, actual, antialiasing=True)
    result.diff()
    return result.count


def theirs(expected, actual):
    return pixelmatch(expected, actual, Image.new("RGBA", expected.size))


def timed(function, *arguments):
    began = time.process_time()
    count = function(*arguments)
    return time.process_time() - began, count


def main():
    expected, *others = pictures()
    print("| Pictures | clutterpy | pixelmatch | Ratio | Pixels found |\n| --- | --- | --- | --- | --- |")
    for name, actual in zip(("One card moved", "Every card moved"), others, strict=True):
        seconds, count = sorted(timed(ours, expected, actual) for _ in range(5))[2]
        peer, peer_count = timed(theirs, expected, actual)
        print(f"| {name} | {seconds:.3f} s | {peer:.2f} s | 1/{peer / seconds:.0f} | {count:,} and {peer_count:,} |")


if __name__ == "__main__":
    main()
