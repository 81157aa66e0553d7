"""Sound, through pyglet's player on its silent driver, which takes samples as a device would."""

import threading
import time
from itertools import chain
from types import SimpleNamespace

import numpy as np
import pyglet
import pytest

import clutterpy as cp
from clutterpy.media.video_file import VideoFile
from tests.media.films import counting, shown

# No test may reach the sound of a real desktop.
pyglet.options.audio = ("silent",)

from clutterpy.backends.pyglet import audio  # noqa: E402
from clutterpy.media import sound  # noqa: E402

RATE = sound.RATE
_TIMES = np.arange(3 * RATE) / RATE
# A tone of 1 kHz sounds from 0.5 to 0.6 s, and from 1.7 to 1.8 s. The track is a second longer than its picture.
TRACK = (np.sin(2000 * np.pi * _TIMES) * np.isin(_TIMES // 0.1, (5, 17)) / 2).astype(np.float32)
FILM = counting(sound=TRACK[: 2 * RATE])


def first_seconds(blocks, seconds):
    taken, count = [], 0
    while count < seconds * RATE:
        taken.append(next(blocks))
        count += len(taken[-1])
    return np.concatenate(taken)[: seconds * RATE, 0]


def tones(samples):
    """The times at which tones start."""
    loud = np.flatnonzero(np.abs(samples) > 5000)
    return (loud[np.diff(loud, prepend=-RATE) > RATE // 20] / RATE).tolist()


@pytest.mark.parametrize(
    ("start", "loops", "expected"),
    [(0, False, [0.5, 1.7]), (1.5, True, [0.2, 1, 2.2, 3]), (6.25, True, [0.25, 1.45, 2.25, 3.45])],
)
def test_the_samples_keep_the_pictures_time(start, loops, expected):
    heard = first_seconds(sound.samples(VideoFile(FILM, False), start, loops), 4)
    assert tones(heard) == pytest.approx(expected, abs=0.002)


def test_a_longer_track_holds_the_last_frame(stage):
    stage.add_child(video := cp.Video(counting(sound=TRACK)))
    stage.advance(2.9)
    assert video.has_sound and video.duration == pytest.approx(3, abs=0.03) and video.playing and shown(stage) == 19


@pytest.mark.parametrize("speed", [0.5, 2])
def test_another_rate_keeps_the_pitch(speed):
    heard = first_seconds(sound.at_speed(sound.samples(VideoFile(FILM, False), 0, False), speed), 4)
    assert tones(heard) == pytest.approx([0.5 / speed, 1.7 / speed], abs=0.06)
    assert np.abs(np.fft.rfft(heard)).argmax() / 4 == pytest.approx(1000, abs=15)


@pytest.fixture
def device(monkeypatch):
    """Makes stages live and the silent driver a device. Its players go by `now`, and what they take is `heard`."""
    device, read = SimpleNamespace(now=100.0, heard=[]), sound.Sound._read
    monkeypatch.setattr("pyglet.media.player.time", SimpleNamespace(perf_counter=lambda: device.now))
    monkeypatch.setattr(sound.Sound, "_read", lambda *given: device.heard.append(data := read(*given)) or data)
    monkeypatch.setattr(audio, "has_device", lambda: True)
    monkeypatch.setattr("clutterpy.media.video.is_live", lambda stage: True)
    return device


def players():
    return [each.player for each in audio.media.get_audio_driver().worker.players]


def until_it_sounds(stage):
    for _ in range(2000):
        stage.advance(0)
        if players():
            return players()[0]
        time.sleep(0.005)
    raise AssertionError("no sound started")


def test_the_picture_keeps_in_step_with_the_sound(stage, device):
    stage.add_child(video := cp.Video(FILM, volume=0.5))
    video.seek(0.25)
    assert until_it_sounds(stage).volume == 0.5
    heard = np.frombuffer(bytes(chain(*device.heard)), np.int16)[::2]
    assert tones(heard) == [pytest.approx(0.25, abs=0.002)]
    for played, passed in ((0.5, 0.1), (0.1, 0.5)):
        before, device.now = video.position, device.now + played
        stage.advance(passed)
        assert video.position == pytest.approx(before + played)
    video.volume = 0.25
    stage.advance(0)
    assert players()[0].volume == 0.25


def test_the_picture_goes_on_if_the_device_fails(stage, device, monkeypatch):
    monkeypatch.setattr(audio, "Speaker", lambda *given: 1 / 0)
    stage.add_child(video := cp.Video(FILM))
    with cp.collect_errors() as errors:
        for _ in range(2000):
            stage.advance(0)
            if errors:
                break
            time.sleep(0.005)
        stage.advance(0.5)
    assert len(errors) == 1 and video.playing and video.position == 0.5


STOPS = {
    "pause": lambda video: video.pause(),
    "mute": lambda video: (setattr(video, "muted", True), video.stage.advance(0)),
    "too fast": lambda video: (setattr(video, "rate", 8), video.stage.advance(0)),
    "another source": lambda video: setattr(video, "source", None),
    "removal": lambda video: video.parent.remove_child(video),
    "closing the window": lambda video: video.stage.closed.emit(),
    "destruction": lambda video: video.destroy(),
}


@pytest.mark.parametrize("name", STOPS)
def test_the_sound_stops(stage, device, name):
    stage.add_child(video := cp.Video(FILM))
    until_it_sounds(stage)
    STOPS[name](video)
    assert players() == [] and len(stage.closed) == 0
    assert "clutterpy-sound" not in [each.name for each in threading.enumerate()]


@pytest.mark.parametrize("lacking", ["a window", "a device"])
def test_without_a_window_or_a_device_it_goes_by_the_stages_clock(stage, monkeypatch, lacking):
    if lacking == "a window":
        monkeypatch.setattr(audio, "has_device", lambda: True)
    else:
        monkeypatch.setattr("clutterpy.media.video.is_live", lambda stage: True)
    stage.add_child(video := cp.Video(FILM))
    stage.advance(0.5)
    stage.advance(0.5)
    assert video.position == 1 and players() == []
