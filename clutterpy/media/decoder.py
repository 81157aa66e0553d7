"""The thread that decodes a video a few frames ahead of the one that is shown.

Times here go on rising from one lap of a loop to the next, so the thread has the first frames ready before the end.
"""

from __future__ import annotations

import threading
from collections import deque
from itertools import count

from .sources import MediaError, failure
from .video_file import SLACK, Frame, VideoFile

_AHEAD = 3
#: Seconds. After a longer step, seeking is likely to be quicker than decoding all that lies between.
_LONG_STEP = 2.0
#: Seconds that decoding may fall behind before it gives up on the frames up to the next key frame.
_MAX_LAG = 1.0
#: Seconds to wait for the thread to end. One that waits for a server ends later, and cleans up then.
PATIENCE = 1.0


class _CalledOff(Exception):
    """Ends the decoding of frames that nobody wants any more, as on the way to an earlier seek."""


class Decoder:
    """It owns the file, which only its thread uses while there is one."""

    def __init__(self, file: VideoFile) -> None:
        self.file = file
        #: The frame to show. It is an earlier one while the right one is not decoded yet.
        self.frame = Frame(0.0, 2 * SLACK, file.first)
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._ready: deque[Frame] = deque()
        self._error: MediaError | None = None
        self._wanted = 0.0
        #: Where the thread must start again; and whether the next request sets that.
        self._jump: float | None = None
        self._must_jump = True
        self._is_exact = self._has_skipped = self._is_resting = self._is_closed = False

    def go_to(self, time: float, wait: bool, ahead: bool) -> bool:
        """Bring `frame` up to a time, and return whether it is there. With `ahead`, prepare the next frames too."""
        time += SLACK
        with self._changed:
            if self._has_skipped and (wait or not ahead):  # the frame may stand for those that were skipped
                self.frame, self._must_jump = self.frame._replace(start=-1.0, end=-1.0), True
            is_there = self.frame.start <= time < self.frame.end
            if is_there and not ahead:
                return True
            if self._must_jump or time > self._wanted + _LONG_STEP:
                self._jump, self._error, self._is_resting = time - SLACK, None, False
                self._ready.clear()
                if not is_there:
                    self.frame = self.frame._replace(start=-1.0, end=-1.0)
                self._must_jump = self._has_skipped = False
            self._wanted, self._is_exact = time, wait
            if self._thread is None:
                thread = threading.Thread(target=self._run, name="clutterpy-video", daemon=True)
                thread.start()
                self._thread = thread
            while True:
                while self._ready and self._ready[0].start <= time:
                    frame = self._ready[0]
                    # After a start, the frame that is shown comes again, and need not be drawn again.
                    self.frame = frame._replace(planes=self.frame.planes) if frame.start == self.frame.start else frame
                    self._ready.popleft()
                if self._jump is not None or len(self._ready) < _AHEAD:
                    self._changed.notify_all()
                if time < self.frame.end:
                    return True
                if self._error is not None:
                    self._must_jump = True
                    raise MediaError(*self._error.args)
                if not wait:
                    return False
                self._changed.wait()

    def seek(self) -> None:
        """The next request does not follow from the last."""
        self._must_jump = True

    def rest(self) -> None:
        """End the thread and free its frames, until the next request."""
        with self._changed:
            self._is_resting = self._must_jump = True
            self._ready.clear()
            self._changed.notify_all()
            if (thread := self._thread) is None:
                return self._free()
        if thread is not threading.current_thread():  # the collector may run a finaliser anywhere
            thread.join(PATIENCE)

    def close(self) -> None:
        self._is_closed = True
        self.rest()

    def _free(self) -> None:
        (self.file.close if self._is_closed else self.file.rest)()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(self._is_called_off)
                if self._is_resting or self._jump is None:
                    self._thread = None
                    return self._free()
                start, self._jump = self._jump, None
            try:
                self._decode_from(start)
            except Exception as error:
                with self._changed:
                    self._error = None if self._is_called_off() else failure(self.file.name, error)
                    self._changed.notify_all()

    def _is_called_off(self) -> bool:
        return self._is_resting or self._jump is not None

    def _decode_from(self, start: float) -> None:
        duration = self.file.duration

        def is_late(time: float) -> bool:
            with self._changed:
                if self._is_called_off():
                    raise _CalledOff
                is_late = not self._is_exact and self._wanted - max(offset + time, start) > _MAX_LAG
                self._has_skipped |= is_late
                return is_late

        for lap in count(int((start + SLACK) // duration)):
            offset = lap * duration
            for since, until, planes in self.file.frames(max(start - offset, 0.0), is_late):
                with self._changed:
                    self._changed.wait_for(lambda: len(self._ready) < _AHEAD or self._is_called_off())
                    if self._is_called_off():
                        return
                    # A frame that is due makes those before it useless, so a fast rate is not held up by the queue.
                    if offset + since <= self._wanted:
                        self._ready.clear()
                    self._ready.append(Frame(offset + since, offset + until, planes))
                    self._changed.notify_all()
