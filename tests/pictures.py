"""Assertions on snapshots."""

import dataclasses

import numpy as np

import clutterpy as cp


def assert_same(actual, expected, tolerance=0):
    assert actual.shape == expected.shape
    wrong = np.abs(actual.astype(int) - expected).max(axis=2) > tolerance
    if wrong.any():
        y, x = np.argwhere(wrong)[0]
        raise AssertionError(f"{wrong.sum()} pixels differ; ({x}, {y}) is {actual[y, x]}, expected {expected[y, x]}")


def assert_color(pixels, color, tolerance=1):
    """Every one of `pixels`, a single pixel or an area, has this colour."""
    pixels = np.reshape(pixels, (1, -1, 4))
    assert pixels.size
    assert_same(pixels, np.broadcast_to(cp.Color.parse(color), pixels.shape), tolerance)


def reference_snapshot(stage):
    """The stage drawn in full and in paint order, with every optimisation off."""
    options, graph = stage.options, stage.frame_graph
    stage.options, stage.frame_graph = cp.RenderOptions.reference(), cp.graph.painter()
    try:
        return stage.snapshot()
    finally:
        stage.options, stage.frame_graph = options, graph


def without(*switches):
    return dataclasses.replace(cp.RenderOptions(), **dict.fromkeys(switches, False))
