"""Plays a run before four judges. A failure's kind starts with one of these words.

twin                    Every frame equals that of a twin, which has no optimisation and reads every allocation first.
fresh                   At `check()`, each stage equals that of a world built afresh from the final values.
redraw                  After a frame that leaves `needs_frame` false, reading every allocation and drawing in full
                        changes nothing.
raised, frame, handler  No line raises anything but a refusal, and no frame, handler or timer raises at all.
"""

import warnings
from collections import Counter
from contextlib import closing, contextmanager

import clutterpy as cp
from clutterpy.testing import reproducible

from .failure import Failure, difference
from .fresh import depends_on_history, rebuild
from .world import World


def play(lines, counts=None, with_twin=True):
    """The first `Failure`, or None. `counts` is a Counter that is told how much was run and compared."""
    counts = Counter() if counts is None else counts
    with reproducible(), warnings.catch_warnings():
        warnings.simplefilter("ignore", cp.FontWarning)
        subject, twin = World(), World(is_twin=True) if with_twin else None
        try:
            for line in lines:
                counts["lines"] += 1
                _play_line(line, subject, twin, counts)
            # Reading the subject could hide a fault from later lines, so this judge sees only its last frame.
            if subject.frames and subject.is_at_rest:
                with _judging_errors():
                    pictures = subject.frames[-1].pictures
                    _judge_redraw(pictures, subject.redraw(pictures))
        except Failure as failure:
            return failure
        finally:
            # After a failure, a world may be too broken to close without further errors.
            with cp.collect_errors():
                for world in filter(None, (subject, twin)):
                    world.close()
    return None


def _play_line(line, subject, twin, counts):
    with _judging_errors():
        subject.run(line)
        if subject.is_at_rest:
            _judge_against_fresh(subject, counts)
    if twin is not None:
        with _judging_errors():
            twin.run(line)
        _judge_against_twin(subject, twin, counts)
        for frame in twin.frames:
            _judge_redraw(frame.pictures, frame.redrawn)


@contextmanager
def _judging_errors():
    with cp.collect_errors() as errors:
        try:
            yield
        except Failure:
            raise
        except Exception as error:
            raise Failure.from_error("raised", error) from error
    if errors:
        raise Failure.from_error("handler", errors[0])


def _judge_against_twin(subject, twin, counts):
    if len(subject.frames) != len(twin.frames):
        raise Failure("twin", "only one of the worlds refused the line")
    for ours, theirs in zip(subject.frames, twin.frames, strict=True):
        counts["frames"] += len(ours.pictures)
        if found := difference(ours.pictures, theirs.pictures):
            raise Failure("twin", found)


def _judge_redraw(pictures, redrawn):
    if found := difference(pictures, redrawn):
        raise Failure("redraw", found)


def _judge_against_fresh(subject, counts):
    if depends_on_history(subject):
        counts["fresh skipped"] += 1
        return
    with closing(World()) as fresh:
        if not rebuild(subject, fresh):
            counts["fresh skipped"] += 1
            return
        counts["fresh"] += 1
        if found := difference(subject.frames[-1].pictures, fresh.frames[-1].pictures):
            for name, actor in subject.actors.items():
                if not actor.is_destroyed and actor.stage and actor.visible:
                    ours, theirs = actor.allocation, fresh.names[name].allocation
                    if ours != theirs:
                        raise Failure("fresh layout", f"{found} {name}: {ours} but fresh {theirs}")
            raise Failure("fresh pixels", found)
