import numpy as np
import pytest
from PIL import Image, ImageSequence

import clutterpy as cp
from clutterpy.testing import CheckError, assert_cost, assert_idle, assert_no_leaks, export_animation, film, filmstrip


@pytest.fixture
def box(stage):
    stage.add_child(box := cp.Actor(id="box", width=10, height=10, background_color="red"))
    return box


def left_edge(pixels):
    return int(np.argmax((pixels[5] == (255, 0, 0, 255)).all(axis=1)))


def test_a_filmstrip_shows_each_moment(stage, box):
    stage.advance(5)
    cp.PropertyTransition(box, "x", 100, duration=1, mode="linear").start()
    strip = filmstrip(stage, [0, 0.25, 1], columns=2)
    assert strip.shape == (304, 404, 4)
    assert [left_edge(each) for each in (strip, strip[:, 204:], strip[154:])] == [0, 25, 100]
    with pytest.raises(cp.InvalidValueError, match="rising order"):
        filmstrip(stage, [1, 0])


@pytest.mark.parametrize("suffix", [".gif", ".png", ".apng", ".WEBP"])
@pytest.mark.parametrize("background", ["white", "transparent"])
def test_export(stage, box, tmp_path, suffix, background):
    stage.background_color = background
    cp.PropertyTransition(box, "x", 180, duration=0.2, mode="linear").start()
    told = []
    export_animation(stage, tmp_path / f"a{suffix}", 0.2, fps=30, progress=lambda *both: told.append(both))
    assert told == [(done, 6) for done in range(1, 7)] and stage.time == pytest.approx(0.2)
    with Image.open(tmp_path / f"a{suffix}") as image:
        frames = [(np.asarray(each.convert("RGBA")), each.info["duration"]) for each in ImageSequence.Iterator(image)]
    assert [left_edge(pixels) for pixels, _ in frames] == [0, 30, 60, 90, 120, 150]
    assert sum(duration for _, duration in frames) == 200
    assert frames[-1][0][100, 100, 3] == stage.background_color.alpha


def test_only_a_long_export_reports(stage, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(film, "monotonic", lambda: 0)
    export_animation(stage, tmp_path / "a.gif", 0.2)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(film, "monotonic", lambda: stage.time * 30)
    export_animation(stage, tmp_path / "a.gif", 0.2)
    assert capsys.readouterr().err == "a.gif: frame 3 of 5\na.gif: frame 5 of 5, now encoding\n"


@pytest.mark.parametrize(
    ("name", "seconds", "message"),
    [("a.mov", 1, "must end in .gif or"), ("no/a.gif", 1, "folder does not exist"), ("a.gif", 3000, "more than")],
)
def test_a_bad_export_fails_before_it_starts(stage, tmp_path, name, seconds, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        export_animation(stage, tmp_path / name, seconds)
    assert stage.time == 0 and not list(tmp_path.iterdir())


def test_costs(stage, box):
    with assert_cost(stage, frames=1, actors_recorded=0) as drawn:
        box.x += 1
    assert len(drawn) == 1 and drawn[0].draw_calls
    message = "drew 2 frames, over the limit of 1; actors_recorded was 1 in frame 1 of 2, over the limit of 0"
    with pytest.raises(CheckError, match=message), assert_cost(stage, frames=1, actors_recorded=0, draw_calls=99):
        box.background_color = "blue"
        stage.update()
        box.x += 1
    with pytest.raises(cp.InvalidValueError, match="did you mean 'draw_calls'"), assert_cost(stage, drawcalls=1):
        pass


def test_idle(stage, box):
    stage.call_every(0.1, dict)
    assert_idle(stage)
    stage.call_later(1, lambda: setattr(box, "opacity", 0.5))
    with pytest.raises(CheckError, match="needed a frame after 1 s; 'box' changed; running: <Timer"):
        assert_idle(stage)


def test_leaks(stage):
    kept = []

    def visit(keep):
        image = cp.Image(cp.Texture(np.zeros((600, 600 + len(kept), 4), np.uint8) + 99), id="photo")
        image.effects = [cp.BlurEffect()]
        stage.add_child(image)
        stage.update()
        kept.extend(keep(image))
        image.destroy()

    assert_no_leaks(stage, lambda: visit(lambda image: []))
    with pytest.raises(CheckError, match=r"3 calls leaked 3 actors \(3 Image 'photo' destroyed but still referred to"):
        assert_no_leaks(stage, lambda: visit(lambda image: [image]))
    with pytest.raises(CheckError, match=r"3 calls leaked \d+ GL objects$"):
        assert_no_leaks(stage, lambda: visit(lambda image: [image.texture]))
