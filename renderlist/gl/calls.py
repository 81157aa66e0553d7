"""Lists a frame's draw calls, and works out why each could not be part of the one before."""

from __future__ import annotations

import numpy as np

from ..base.geometry import Array, bounding
from ..base.options import DrawCall
from ..plan.commands import Batch, Plan


class CallLog:
    def __init__(self) -> None:
        self.calls: list[DrawCall] = []
        self._view: str | None = None
        self._reason = ""
        self._last: tuple[int, str, Batch] | None = None
        self._pieces: Array | None = None

    def begin(self, view: str | None, reason: str) -> None:
        """What follows is one plan of this view. With None it is nothing of the scene's, and is left out."""
        self._view, self._reason, self._last, self._pieces = view, reason, None, None

    def add(self, plan: Plan, sublist: int, render_pass: str, batch: Batch) -> None:
        if self._view is None or plan.origins is None:
            return
        if self._pieces is None:
            self._pieces = np.concatenate(plan.stream.pieces).T
        pieces, (pointers, rows) = self._pieces[:, batch.first : batch.first + batch.pieces], plan.origins
        rows = rows[pointers.searchsorted(np.unique(pieces[4]))]
        call = DrawCall("", sublist, render_pass, 0 if batch.mesh else batch.pieces, bounding(pieces[:4]), "")
        self.note(call._replace(rows=tuple(rows[rows >= 0].tolist())), batch, plan.sublists[sublist].reason)

    def note(self, call: DrawCall, batch: Batch, barrier: str = "") -> None:
        """Add a call, filling in its view and its reason."""
        sublist, render_pass = call.sublist, call.render_pass
        if self._last is None:
            reason = self._reason if self.calls else "first"
        elif self._last[0] != sublist and barrier != "start":
            reason = barrier
        else:
            reason = "pass" if self._last[1] != render_pass else _difference(self._last[2], batch)
        self._last = sublist, render_pass, batch
        self.calls.append(call._replace(view=self._view or "", reason=reason))


def _difference(before: Batch, batch: Batch) -> str:
    old, new = before.pipeline, batch.pipeline
    differs = {
        "mode": before.mode != batch.mode,
        "mesh": before.mesh is not None or batch.mesh is not None,
        "program": (old.vertex_program, old.fragment_program) != (new.vertex_program, new.fragment_program),
        "blend": old.blend != new.blend,
        "uniforms": old.uniforms != new.uniforms,
        "shader": batch.is_split,
        "texture": before.binding != batch.binding or old.layers != new.layers,
    }
    return next((name for name, found in differs.items() if found), "batching off")
