"""The GPU table's buffers, and the compute pass that turns them into indirect draws. This needs GL 4.3."""

from __future__ import annotations

import ctypes
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from ..base.geometry import TIE, Array
from ..base.options import Stats
from ..plan.commands import PIECE_SIZE, RANKS, Batch, Flag
from ..plan.gpu_table import SLOT, GpuTable
from ..plan.shapes import ORIGIN_REACH
from ..plan.table_draws import Layout, TableDraws
from .api import GL
from .programs import STREAM_UNIT, STREAM_WIDTH, Programs, compute_source
from .state import State

GL_VERSION = (4, 3)
_ENTRIES, _POSITIONS, _ANCHORS, _GROUPS, _PLACES, _COMMANDS = range(6)
_GROUP_SIZE = 64
_COMMAND_BYTES = 20
# Up to this many slots are uploaded one by one; more go as the whole range that holds them.
_FEW = 64


@cache
def _source() -> str:
    defines = {"GROUP_SIZE": _GROUP_SIZE, "STREAM_WIDTH": STREAM_WIDTH, "PIECE_SIZE": PIECE_SIZE, "TIE": f"{TIE!r}lf"}
    defines |= {"RANK_STEP": repr(1 / (RANKS + 1)), "TEXTURE_FLAGS": Flag.TEXTURED | Flag.FILTERED}
    return compute_source("table.comp", {f"RL_{name}": value for name, value in defines.items()})


class TableBuffers:
    """The views of a frame share them, each drawing before the next one computes."""

    def __init__(self, state: State) -> None:
        self._state, self._buffers = state, [int(name) for name in GL.glGenBuffers(6)]
        self.texture = int(GL.glGenTextures(1))
        self._rows = 0
        self._slots: Array | None = None
        #: Views with other layer filters have other positions. Each array in use has a buffer.
        self._positions: dict[int, tuple[Array, int]] = {}
        self._raw: Any = import_module("OpenGL.raw.GL.VERSION.GL_4_3")

    def __len__(self) -> int:
        return 1 + len(self._buffers) + len(self._positions)

    def compute(self, programs: Programs, draws: TableDraws, layout: Layout, stats: Stats) -> None:
        """Fill `texture` as a stream, and the commands that draw from it."""
        self._send_slots(draws.table, stats)
        self._send_positions(draws, stats)
        places = np.append(draws.places, 0).astype(np.int32)
        for index, data in enumerate((draws.anchors, layout.groups, places, layout.commands), _ANCHORS):
            _send(index, self._buffers[index], data, GL.GL_STREAM_DRAW, stats)
        if (rows := -(-layout.size // STREAM_WIDTH)) > self._rows:
            self._rows = rows + rows // 4
            self._state.texture(STREAM_UNIT, self.texture)
            GL.glTexImage2D(
                GL.GL_TEXTURE_2D, 0, GL.GL_RGBA32F, STREAM_WIDTH, self._rows, 0, GL.GL_RGBA, GL.GL_FLOAT, None
            )
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, 0)
        GL.glBindImageTexture(0, self.texture, 0, False, 0, GL.GL_WRITE_ONLY, GL.GL_RGBA32F)
        program = programs.for_compute(_source())
        program.set("rl_counts", (draws.table.size, len(draws.places)))
        program.set("rl_nearest_origin", (draws.limit[0] - ORIGIN_REACH, draws.limit[1] - ORIGIN_REACH))
        GL.glDispatchCompute(-(-draws.table.size // _GROUP_SIZE), 1, 1)
        # The draws read what it wrote, and the next view writes the texture and the commands again.
        GL.glMemoryBarrier(GL.GL_ALL_BARRIER_BITS)
        GL.glBindBuffer(GL.GL_DRAW_INDIRECT_BUFFER, self._buffers[_COMMANDS])

    def draw(self, batch: Batch) -> None:
        first = ctypes.c_void_p(_COMMAND_BYTES * batch.first)
        self._raw.glMultiDrawElementsIndirect(GL.GL_TRIANGLES, GL.GL_UNSIGNED_INT, first, batch.pieces, 0)

    def delete(self) -> None:
        names = [*self._buffers, *(name for _, name in self._positions.values())]
        self._state.forget()
        GL.glDeleteBuffers(len(names), names)
        GL.glDeleteTextures(1, [self.texture])

    def _send_slots(self, table: GpuTable, stats: Stats) -> None:
        written, table.written, kind = table.written, [], GL.GL_SHADER_STORAGE_BUFFER
        if self._slots is not table.slots:
            self._slots = table.slots
            _send(_ENTRIES, self._buffers[_ENTRIES], table.slots.view(np.uint8), GL.GL_DYNAMIC_DRAW, stats)
            return
        GL.glBindBufferBase(kind, _ENTRIES, self._buffers[_ENTRIES])
        for slots in written:
            for first, last in [(slots.min(), slots.max())] if len(slots) > _FEW else zip(slots, slots, strict=True):
                data = table.slots[first : last + 1].view(np.uint8)
                GL.glBufferSubData(kind, int(first) * SLOT.itemsize, data.nbytes, data)
                stats.bytes_uploaded += data.nbytes

    def _send_positions(self, draws: TableDraws, stats: Stats) -> None:
        if known := self._positions.get(id(draws.positions)):
            GL.glBindBufferBase(GL.GL_SHADER_STORAGE_BUFFER, _POSITIONS, known[1])
            return
        for key in self._positions.keys() - map(id, draws.table.position_arrays.values()):
            GL.glDeleteBuffers(1, [self._positions.pop(key)[1]])
        name = int(GL.glGenBuffers(1))
        self._positions[id(draws.positions)] = draws.positions, name
        _send(_POSITIONS, name, draws.positions, GL.GL_STATIC_DRAW, stats)


def _send(binding: int, buffer: int, data: Array, usage: int, stats: Stats) -> None:
    GL.glBindBufferBase(GL.GL_SHADER_STORAGE_BUFFER, binding, buffer)
    GL.glBufferData(GL.GL_SHADER_STORAGE_BUFFER, data.nbytes, data, usage)
    stats.bytes_uploaded += data.nbytes
