"""Films as MP4 and WebM, and the palettes of GIFs."""

import json
import tracemalloc

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import clutterpy as cp
from clutterpy.cli import main
from clutterpy.testing import export_animation, film
from tests.media.films import counting


def quietly(stage, path, seconds, fps=10):
    export_animation(stage, path, seconds, fps=fps, progress=lambda done, total: None)
    return path


@pytest.mark.parametrize("suffix", [".mp4", ".WEBM"])
def test_a_film_plays_back_as_the_stage_was(tmp_path, suffix):
    box, told = cp.Actor(width=16, height=33, background_color="#d03020"), []
    with cp.Stage(97, 33, children=[box], background_color="#2080e0") as stage:
        cp.PropertyTransition(box, "x", 96, duration=0.2, mode="linear").start()
        export_animation(
            stage, path := tmp_path / f"a:b{suffix}", 0.2, fps=30, progress=lambda *both: told.append(both)
        )
        assert told == [(done, 6) for done in range(1, 7)] and stage.time == pytest.approx(0.2)
    with cp.Stage(98, 34, children=[video := cp.Video(path)]) as stage:
        assert (video.width, video.height) == (98, 34) and video.duration == pytest.approx(0.2, abs=0.001)
        for index in range(6):
            expected = [(0xD0, 0x30, 0x20) if each == index else (0x20, 0x80, 0xE0) for each in range(6)]
            assert np.abs(stage.snapshot()[33, 8::16, :3] - np.array(expected)).max() <= 5
            stage.advance(1 / 30)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("suffix", "expected"), [(".webm", (128, 0, 127)), (".mp4", (128, 0, 0))])
def test_webm_keeps_a_clear_background_and_mp4_makes_it_black(tmp_path, suffix, expected):
    with cp.Stage(16, 16, background_color=(255, 0, 0, 128)) as stage:
        path = quietly(stage, tmp_path / f"a{suffix}", 0.1)
    with cp.Stage(16, 16, children=[cp.Video(path)], background_color="blue") as stage:
        assert np.abs(stage.snapshot()[8, 8, :3] - np.array(expected)).max() <= 3


def test_a_film_of_a_video_is_the_same_each_time(tmp_path):
    data = counting()
    for name in ("a.mp4", "b.mp4"):
        with cp.Stage(32, 16, children=[cp.Video(data)]) as stage:
            quietly(stage, tmp_path / name, 1)
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()
    with av.open(tmp_path / "a.mp4") as container:
        assert [round((each.to_ndarray()[0, 0] - 16) / 3) for each in container.decode()] == [*range(10)]


def test_length_is_no_limit(stage, tmp_path, monkeypatch):
    monkeypatch.setattr(film, "MAX_PIXELS", 1000)
    monkeypatch.setattr(film, "MAX_WAIT", 1)
    quietly(stage, tmp_path / "a.mp4", 0.1)
    tracemalloc.start()
    try:
        quietly(stage, tmp_path / "a.mp4", 1.5, 40)
        assert tracemalloc.get_traced_memory()[1] < 15 * 200 * 150 * 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("suffix", [".mp4", ".gif"])
@pytest.mark.parametrize("error", [KeyboardInterrupt(), FileNotFoundError(2, "the program's own")])
def test_an_export_that_is_stopped_leaves_the_old_file(stage, tmp_path, suffix, error):
    def stop(done, total):
        if done == 3:
            raise error

    (path := tmp_path / f"a{suffix}").write_bytes(b"old")
    with pytest.raises(type(error)):
        export_animation(stage, path, 1, progress=stop)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_a_gif_keeps_flat_colours_exactly_and_gradients_without_bands(tmp_path):
    y, x = np.mgrid[:96, :256]
    backdrop = cp.Image(np.dstack((x, 2 * y, 255 - x // 2)).astype(np.uint8))
    panels = [cp.Actor(x=x, width=20, height=16, background_color=(250 + x // 20,) * 3) for x in (0, 20)]
    dot = cp.Actor(y=4, x=100, width=4, height=4, background_color="lime")
    with cp.Stage(256, 96, children=[backdrop, *panels, dot]) as stage:
        exact = stage.snapshot()[..., :3].astype(float)
        cp.PropertyTransition(dot, "x", 200, duration=1, mode="linear").start()
        path = quietly(stage, tmp_path / "a.gif", 1)
    with Image.open(path) as image:
        frames = [np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(image)]
    assert np.array_equal(frames[0][:16, :40], exact[:16, :40])
    assert np.abs(frames[0][5, 101] - exact[5, 101]).max() <= 4
    assert np.abs((frames[0] - exact).reshape(24, 4, 64, 4, 3).mean((1, 3))).mean() < 1
    # What stands still is stored once.
    assert len(frames) == 10 and all(np.array_equal(each[8:], frames[0][8:]) for each in frames)
    Image.fromarray(frames[0]).save(tmp_path / "one.gif")
    assert path.stat().st_size < 1.5 * (tmp_path / "one.gif").stat().st_size


def test_a_gif_of_nothing_is_clear(tmp_path):
    with (
        cp.Stage(4, 4, background_color="transparent") as stage,
        Image.open(quietly(stage, tmp_path / "a.gif", 1)) as gif,
    ):
        assert gif.convert("RGBA").getchannel("A").getextrema() == (0, 0)


def test_the_command_writes_a_film(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").write_text(json.dumps({"type": "ClutterStage", "width": 20, "height": 10}))
    assert main(["render", "a.json", "-o", "a.webm", "--seconds", "0.5", "--fps", "10", "--scale", "2"]) == 0
    with av.open("a.webm") as container:
        assert [(each.width, each.height) for each in container.decode()] == [(40, 20)] * 5
    assert main(["render", "a.json", "-o", "a.mp4"]) == 2 and "needs --seconds" in capsys.readouterr().err
