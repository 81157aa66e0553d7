"""Compares a new recording with the last one, so that unchanged entries cause no damage.

This suits an edit to one line of a long text. The marker's block is still replaced whole, which is cheap, but only
added and removed entries are resolved and redrawn. Comparing is wasted if all is new, so a recording must ask for it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.geometry import NOWHERE, Array, column, grow, spans, which
from .clips import ClipStack
from .entries import DEAD, EDGE, MATERIAL, SPACE, STAGED_WIDTH, TEX_COORDS, Entries
from .nodes import Edits
from .recording import Recording
from .resolve import resolve_entries
from .scene import Scene
from .values import read_transform

# With more edits than this waiting, little of the frame would be spared.
_MAX_WAITING = 64
_COMPARED = ("box", "color", "edge", "kind", "material", "shape", "space", "tex_coords", "radii", "hidden")
_STAGED = ("box", "color", "tex_coords", "radii", "edge", "kind", "material", "shape", "space")
_FEW = 16
# The weights of a hash. Any will do that rarely give two entries the same sum.
_WEIGHTS = np.sqrt([2, 3, 5, 7]) * (1, 1e4, 1, 1e4), np.sqrt([11, 13, 17, 19]), np.sqrt([23, 29])


def try_revise(recording: Recording) -> bool:
    """End a recording by comparing it with the last one. Returns False if it must be committed as usual."""
    if not recording.scene.revising or recording.marker._row < 0:
        return False
    recording.marker._generation += 1
    ended = True  # an exception ends it too
    try:
        if ended := is_comparable(recording):
            if _is_unchanged(recording):
                recording.scene.entries_kept += len(recording)
            else:
                revise(recording)
    finally:
        if ended:
            recording.abandon()
    return ended


def is_comparable(recording: Recording) -> bool:
    """Whether the tables hold the marker's last recording, resolved, and this one differs only in its entries."""
    scene, row = recording.scene, recording.marker._row
    nodes, entries, edits = scene.nodes, scene.entries, scene.edits
    return bool(
        row < nodes.size
        and nodes.count[row]
        and recording.data
        and not entries.properties
        and (nodes.self_overlapping[row], nodes.scale[row]) == (recording.primitives > 1, recording.scale)
        and len(edits.paints) + len(edits.touched_entries) <= _MAX_WAITING
        and all(paint[0] != row for paint in edits.paints.rows())
        and not any(row in entries.marker[rows] for rows in edits.touched_entries)
        and _has_same_spaces(recording)
    )


def _is_unchanged(recording: Recording) -> bool:
    """Whether a comparable recording of a few plain entries is the last one again. It asks no more than a glance."""
    scene, row, count = recording.scene, recording.marker._row, len(recording)
    nodes, entries = scene.nodes, scene.entries
    if count > _FEW or recording.spaces or count != nodes.count[row]:
        return False
    if nodes.split[row] != (count if recording.split is None else recording.split):
        return False
    rows = np.arange(nodes.first[row], nodes.first[row] + count)
    return bool(_are_equal(entries, rows, np.frombuffer(recording.data).reshape(-1, STAGED_WIDTH)).all())


def revise(recording: Recording) -> None:
    """Put a comparable recording in place at once, in the spaces of the last one."""
    scene, marker = recording.scene, np.array([recording.marker._row])
    old = scene.entries.of(marker)
    anchor, bounds = scene.entries.anchor[old], scene.entries.bounds.take(old, 1)
    try:
        _replace(recording, anchor, bounds)
    except BaseException:  # after Ctrl-C the block is half written, so none of it may count as drawn
        scene.add_damage(anchor, bounds)
        scene.touch(scene.entries.of(marker))
        raise


def _replace(recording: Recording, anchor: Array, bounds: Array) -> None:
    """`anchor` and `bounds` are those of the old entries."""
    scene, row = recording.scene, recording.marker._row
    nodes, entries, edits = scene.nodes, scene.entries, Edits()
    edits.entries = recording.data
    spaces = np.frombuffer(recording.data).reshape(-1, STAGED_WIDTH)[:, SPACE]
    for ours, theirs in zip((recording.spaces or {}).values(), nodes.helpers.get(row, ()), strict=True):
        spaces[spaces == ours] = theirs

    old, before = _block(scene, row)
    entries.release(old, DEAD)
    if old[-1] + 1 == entries.size and len(recording) > len(old):  # the last block can grow where it is
        entries.resize(entries.size + len(recording) - len(old))
        nodes.count[row] = len(recording)
    split = len(recording) if recording.split is None else recording.split
    entries.store(
        np.array([row]), np.array([[0, len(recording), split, recording.primitives > 1, recording.scale]]).T, edits
    )
    new, after = _block(scene, row)
    source, kept = _matches(before, after)

    entries.anchor[new] = anchor[source]
    entries.set_bounds(new[kept], bounds.take(source[kept], 1))
    gone = np.ones(len(old), bool)
    gone[source[kept]] = False
    scene.add_damage(anchor[gone], bounds.compress(gone, 1))
    scene.edits.touched_entries.append(new[~kept])
    if entries.journal:
        entries.journal.note(new)
    scene.markers_recorded += 1
    scene.entries_kept += int(np.count_nonzero(kept))


def revise_many(scene: Scene, markers: Array, paints: Array, staged: Array) -> Array:
    """Put in place at once those of many recordings that can be compared. Returns which those are.

    An entry is kept if it equals the one at its index in the last recording. A label with a new text so damages its
    changed glyphs, and not its background or its bounds.
    """
    nodes, entries, edits = scene.nodes, scene.entries, scene.edits
    at = np.minimum(markers, nodes.size - 1)
    able = (
        (at == markers)
        & (nodes.count[at] > 0)
        & (paints[1] > 0)
        & (nodes.split[at] == nodes.count[at])
        & scene.revising
    )
    able &= (nodes.self_overlapping[at] == paints[3]) & (nodes.scale[at] == paints[4]) & (not entries.properties)
    if np.count_nonzero(able):
        # The bounds of a marker that moves are damage anyway, and the others' entries are out of date.
        busy = np.zeros(len(nodes.markers), bool)
        busy[list(nodes.helpers)] = True
        for waiting in (edits.paints, edits.transforms):
            busy[np.frombuffer(waiting.data)[:: waiting.width + 1].astype(np.intp)] = True
        for rows in edits.touched_entries:
            busy[entries.marker[rows]] = True
        able &= ~(busy[markers] | busy[nodes.parent[at]])
    if 2 * np.count_nonzero(able) < len(markers):
        return np.zeros(len(markers), bool)
    markers, paints = markers[able], paints[:, able]
    source, count = paints[:2].astype(np.intp)
    old, common = entries.of(markers), np.minimum(nodes.count[markers], count)
    owner, index = np.arange(len(markers)).repeat(common), spans(np.zeros_like(common), common)
    before, after = nodes.first[markers][owner] + index, source[owner] + index
    alike = which((entries.material[before] == staged[after, MATERIAL]) & (entries.box[0, before] == staged[after, 0]))
    kept = alike[_are_equal(entries, before[alike], staged[after[alike]])]

    # One box for each marker holds all that differs. Hundreds of boxes cost the frame less than thousands.
    anchor, old_count = nodes.anchor[markers], nodes.count[markers]
    was = entries.bounds.take(old, 1)
    was[:, (old_count.cumsum() - old_count)[owner[kept]] + index[kept]] = column(NOWHERE)
    entries.release(old, DEAD)
    new = entries.store_rows(markers, paints, staged)
    _, now = resolve_entries(nodes, entries, new)
    grow(scene.anchors.extent, anchor, _hulls(now, count))
    now[:, (count.cumsum() - count)[owner[kept]] + index[kept]] = column(NOWHERE)
    was, now = _hulls(was, old_count), _hulls(now, count)
    scene.add_damage(anchor, np.concatenate((np.minimum(was[:2], now[:2]), np.maximum(was[2:], now[2:]))))
    edits.touched_entries.append(new[:0])  # so that the update measures the anchors again
    scene.entries_updated += len(new) - len(kept)
    scene.markers_recorded += len(markers)
    scene.entries_kept += len(kept)
    return np.asarray(able)


def _hulls(boxes: Array, counts: Array) -> Array:
    """The bounds of each group of `counts` boxes. No group is empty."""
    starts = counts.cumsum() - counts
    return np.concatenate((np.minimum.reduceat(boxes[:2], starts, 1), np.maximum.reduceat(boxes[2:], starts, 1)))


def _are_equal(entries: Entries, rows: Array, staged: Array) -> Array:
    """Whether each of these rows shows, and holds what is staged for it."""
    new = staged.T.copy()
    new[TEX_COORDS.start : EDGE.stop] = new[TEX_COORDS.start : EDGE.stop].astype(np.float32)
    old = np.vstack([getattr(entries, name).take(rows, -1) for name in _STAGED])
    return np.asarray((old == new).all(0) & ~entries.hidden[rows])


def _has_same_spaces(recording: Recording) -> bool:
    nodes, row, spaces = recording.scene.nodes, recording.marker._row, recording.spaces or {}
    helpers = nodes.helpers.get(row, [])
    if len(helpers) != len(spaces):
        return False
    theirs: dict[Any, int] = {None: row} | dict(zip(spaces, helpers, strict=True))
    for key, helper in zip(spaces, helpers, strict=True):
        modelview, below, clip = (key.modelview, key.parent, key.clip) if type(key) is ClipStack else (*key, None)
        stack = nodes.clip_stacks.get(helper)
        was = read_transform(nodes, helper), nodes.clip_parent[helper], stack and stack.clip
        if was != (modelview, theirs[below], clip):
            return False
    return True


def _block(scene: Scene, row: int) -> tuple[Array, list[Array]]:
    """A marker's rows, and copies of all that decides their pixels."""
    nodes = scene.nodes
    first, stop = nodes.first[row], nodes.first[row] + nodes.count[row]
    rows = np.arange(first, stop)
    columns = [getattr(scene.entries, name)[..., first:stop].copy() for name in _COMPARED]
    return rows, [*columns, rows < first + nodes.split[row]]


def _matches(before: list[Array], after: list[Array]) -> tuple[Array, Array]:
    """For each new entry an old one, and whether the two are equal. Those that are keep their order."""
    old, new = (np.sum([*map(np.dot, _WEIGHTS, columns)], 0) for columns in (before, after))
    order = np.argsort(old)
    source = order[np.searchsorted(old[order], new).clip(max=len(order) - 1)]
    kept = np.ones(len(source), bool)
    for old_column, new_column in zip(before, after, strict=True):
        same = old_column.take(source, -1) == new_column
        kept &= same if same.ndim == 1 else same.all(0)
    kept[1:] &= source[1:] > np.maximum.accumulate(np.where(kept, source, -1))[:-1]
    return source, kept
