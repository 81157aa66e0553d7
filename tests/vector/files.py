"""Small SVG files, and pictures of them."""

import numpy as np

import clutterpy as cp


def svg(body, attributes='width="100" height="100"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>".encode()


def picture(stage, actor):
    stage.add_child(actor)
    pixels = stage.snapshot()[..., :3].astype(int)
    actor.destroy()
    return pixels


def wrong_pixels(ours, theirs, by=32):
    """How many pixels of either picture are far from all nine round them in the other, which forgives antialiasing."""

    def beyond(first, second):
        padded = np.pad(second, ((1, 1), (1, 1), (0, 0)), "edge")
        near = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (0, 1))
        return np.maximum(first - near.max((3, 4)), near.min((3, 4)) - first).max(2) > by

    return int((beyond(ours, theirs) | beyond(theirs, ours)).sum())


def ink(data):
    with cp.Stage(200, 50, children=[cp.Image(data)]) as stage:
        return stage.snapshot()[..., :3].min(2) < 128
