"""Playing: the playhead, the signals, and the picture."""

import gc
import io
import shutil
import sys
import threading
import time
import weakref
from dataclasses import replace
from fractions import Fraction
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.media import playable, video_file
from clutterpy.testing import Driver, assert_idle
from clutterpy.testing.digests import painted
from renderlist.gl.planes import conversion_source
from renderlist.gl.programs import filter_sources, for_es
from tests.engine.strict import Strict
from tests.media.films import counting, film, flat, from_rgb, shown

TWO_SECONDS = counting()


def playing(stage, source=TWO_SECONDS, **properties):
    stage.add_child(video := cp.Video(source, **properties))
    return video


def picture(source, background="white", **properties):
    video = cp.Video(source, **properties)
    with cp.Stage(video.width, video.height, children=[video], background_color=background) as stage:
        return stage.snapshot()[..., :3].astype(int)


def threads():
    return [each for each in threading.enumerate() if each.name in ("clutterpy-video", "clutterpy-sound")]


@pytest.mark.parametrize(
    ("kind", "muxing"),
    [
        (("mp4", "libx264"), None),
        (("matroska", "libx264"), None),
        (("webm", "libvpx-vp9"), {"live": "1"}),
        (("mp4", "libx264"), {"movflags": "frag_keyframe+empty_moov"}),
        (("mpegts", "libx264"), None),
        (("avi", "mpeg4"), None),
        (("flv", "libx264"), None),
    ],
)
def test_it_follows_a_headless_clock_exactly_in_any_container(stage, kind, muxing):
    video = playing(stage, counting(30, *kind, fps=30, muxing=muxing), loop=True)
    assert video.duration == pytest.approx(1, abs=0.001) and (video.width, video.height) == (32, 16)
    seen = []
    for _ in range(33):
        seen.append(shown(stage))
        stage.advance(1 / 30)
    assert seen == [*range(30), 0, 1, 2]
    for frame in (29, 0, 14, 10, 9):
        video.seek(frame / 30)
        assert shown(stage) == frame


def test_frames_of_unequal_lengths_keep_their_times(stage):
    playing(stage, counting(4, "matroska", times=[500, 600, 1500, 1600]))
    assert [(shown(stage), stage.advance(0.35))[0] for _ in range(5)] == [0, 1, 1, 2, 3]


def test_pause_rate_and_seek(stage):
    video = playing(stage)
    stage.advance(0.5)
    video.pause()
    stage.advance(5)
    assert (video.position, shown(stage), stage.timers) == (0.5, 5, [])
    assert_idle(stage)
    video.rate = 2
    video.play()
    stage.advance(0.25)
    video.rate = 0.5
    stage.advance(0.4)
    assert (video.position, shown(stage)) == (pytest.approx(1.2), 12)
    video.seek(0.35)
    assert video.playing and (video.position, shown(stage)) == (0.35, 3)


@pytest.mark.parametrize("steps", [1, 7, 180])
def test_it_ends_at_its_own_time_whatever_the_step(stage, steps):
    video, ends = playing(stage), []
    video.ended.connect(lambda: ends.append(stage.time))
    for _ in range(steps):
        stage.advance(3 / steps)
    assert ends == [pytest.approx(2)] and (video.playing, video.position, shown(stage), stage.timers) == (
        False,
        2,
        19,
        [],
    )
    video.play()
    assert (video.position, shown(stage)) == (0, 0)
    video.seek(99)
    stage.advance(0)
    assert len(ends) == 2 and shown(stage) == 19


def test_a_loop_ends_with_the_lap_in_which_it_is_turned_off(stage):
    video, positions = playing(stage, loop=True), []
    video.new_frame.connect(positions.append)
    stage.advance(3600.75)
    assert positions == [0.75] and shown(stage) == 7
    Driver(stage).settle(ignore_endless=True)
    video.loop = False
    Driver(stage).settle()
    assert stage.time == pytest.approx(3602, abs=0.02) and shown(stage) == 19 and positions[-1] == 2


def test_a_handler_may_play_the_next_file_or_destroy_the_video(stage):
    video, files = playing(stage), [counting(5)]

    @video.ended.connect
    def go_on():
        if not files:
            return video.destroy()
        video.source = files.pop()
        video.play()

    stage.advance(2.3)
    assert (video.duration, shown(stage)) == (0.5, 3)
    stage.advance(1)
    assert video.is_destroyed and stage.timers == []


def test_it_stands_still_on_no_stage_unless_a_clone_shows_it(stage):
    video = playing(stage)
    stage.advance(0.4)
    stage.remove_child(video)
    stage.advance(1)
    assert video.position == 0.4 and threads() == []
    stage.add_child(clone := cp.Clone(video))
    assert shown(stage) == 4
    stage.advance(0.3)
    assert shown(stage) == 7
    clone.destroy()
    stage.advance(0.1)
    assert stage.timers == [] and threads() == []


def test_a_frame_uploads_its_planes_and_records_nothing(stage):
    playing(stage, film([flat(each, size=(160, 120)) for each in (50, 60)]))
    stage.update()
    stage.advance(0.05)
    assert not stage.needs_frame
    stage.advance(0.05)
    stage.update()
    assert stage.stats.actors_recorded == 0 and stage.stats.pixels_blitted == 160 * 120
    assert 0 <= stage.stats.bytes_uploaded - 160 * 120 * 3 // 2 < 1000


def test_in_a_window_a_slow_decoder_holds_up_no_frame(stage, monkeypatch):
    monkeypatch.setattr("clutterpy.media.video.is_live", lambda stage: stage not in playable._filmed)
    may_go_on, frames = threading.Event(), video_file.VideoFile.frames
    monkeypatch.setattr(video_file.VideoFile, "frames", lambda *given: may_go_on.wait(20) and frames(*given))
    video = playing(stage, counting(60))
    stage.advance(1.9)
    video.pause()
    assert shown(stage) == 0 and stage.timers
    may_go_on.set()
    with playable.filming(stage):
        assert shown(stage) == 19 and not stage.timers


@pytest.mark.parametrize("culling", [True, False])
def test_skipping_an_unseen_video_has_a_switch_and_a_counter(stage, monkeypatch, culling):
    monkeypatch.setattr("clutterpy.media.video.is_live", lambda stage: True)
    stage.options = cp.RenderOptions(video_culling=culling)
    stage.add_child(cp.Video(counting(70), visible=False))
    for step in range(15):
        stage.advance(0.1)
        stage.background_color = (step, 0, 0)
        stage.update()
    assert (stage.stats.video_steps_skipped, bool(threads())) == (int(culling), not culling)


@pytest.mark.parametrize(("name", "hidden", "seen"), [("visible", False, True), ("x", -500, 0), ("opacity", 0, 1)])
def test_in_a_window_a_video_that_is_not_seen_is_not_decoded(stage, monkeypatch, name, hidden, seen):
    def play(steps):
        for _ in range(steps):
            stage.advance(0.1)
            stage.update()

    monkeypatch.setattr("clutterpy.media.video.is_live", lambda stage: stage not in playable._filmed)
    stage.add_child(page := cp.Actor(children=[video := cp.Video(counting(70))]))
    play(15)
    assert threads()
    setattr(page, name, hidden)
    play(15)
    assert not threads() and video.position == pytest.approx(3)
    with playable.filming(stage):
        setattr(page, name, seen)
        assert shown(stage) == 30
    setattr(page, name, hidden)
    play(15)
    assert not threads()
    setattr(page, name, seen)
    play(2)
    for _ in range(2000):
        stage.advance(0)
        if shown(stage) == 47:
            break
        time.sleep(0.002)
    assert shown(stage) == 47


def test_a_decoder_that_lags_skips_to_a_key_frame_and_is_exact_again_at_rest(stage, monkeypatch):
    def until_shown(frame):
        for _ in range(2000):
            stage.advance(0)
            if shown(stage) == frame:
                return True
            time.sleep(0.002)

    monkeypatch.setattr("clutterpy.media.video.is_live", lambda stage: True)
    may_go_on, frames = threading.Event(), video_file.VideoFile.frames
    monkeypatch.setattr(video_file.VideoFile, "frames", lambda *given: may_go_on.wait(20) and frames(*given))
    video = playing(stage, counting(60, setup=lambda stream: stream.options.update(g="20", sc_threshold="0")))
    stage.advance(1.9)
    stage.advance(1.9)
    may_go_on.set()
    assert until_shown(20)
    video.pause()
    assert until_shown(38)


@pytest.mark.parametrize(
    ("matrix", "is_full", "stored"),
    [
        (1, False, (101, 106, 191)),
        (6, False, (112, 99, 191)),
        (9, False, (107, 104, 191)),
        (1, True, (99, 103, 199)),
        (6, True, (112, 95, 199)),
    ],
)
def test_the_files_matrix_and_range_are_used(matrix, is_full, stored):
    def tag(stream):
        stream.codec_context.colorspace, stream.codec_context.color_range = matrix, 1 + is_full

    frame = flat(*stored)
    frame.colorspace, frame.color_range = matrix, 1 + is_full
    expected = frame.to_ndarray(format="rgb24", src_color_range=1 + is_full, interpolation=0x42002)[0, 0]
    assert np.abs(expected - np.array((212, 70, 53))).max() <= 3
    assert np.abs(picture(film([frame], setup=tag)) - expected).max() <= 1


@pytest.mark.parametrize(
    ("layout", "kind"),
    [
        ("yuv420p", ("webm", "libvpx-vp9")),
        ("yuv420p10le", ("matroska", "ffv1")),
        ("yuv422p", ("matroska", "ffv1")),
        ("yuv411p", ("matroska", "ffv1")),
        ("yuv444p16le", ("matroska", "ffv1")),
        ("yuvj420p", ("avi", "mjpeg")),
        ("nv12", ("nut", "rawvideo")),
        ("rgb24", ("mov", "png")),
        ("bgr24", ("avi", "rawvideo")),
    ],
)
def test_any_layout_of_any_size_gives_the_same_picture(layout, kind):
    y, x = np.mgrid[:33, :47]
    pixels = np.dstack((60 + 2 * x, 200 - 3 * y, 90 + x + y))
    error = np.abs(picture(film([from_rgb(pixels, layout)], *kind)) - pixels)
    assert error.max() <= 7 and error.mean() < 2


def test_grey_is_of_full_range():
    pixels = np.dstack([np.tile(np.arange(0, 256, 5), (4, 1))] * 3)
    assert np.abs(picture(film([from_rgb(pixels, "gray")], "mov", "png")) - pixels).max() <= 1


@pytest.mark.parametrize(("layout", "kind"), [("yuva420p", ("webm", "libvpx-vp9")), ("rgba", ("mov", "png"))])
def test_alpha(layout, kind):
    pixels = np.full((16, 48, 4), (255, 0, 0, 255))
    pixels[:, 16:, 3], pixels[:, 32:, 3] = 128, 0
    seen = picture(film([from_rgb(pixels, layout)], *kind), "blue")[8, 8::16]
    assert np.abs(seen - [(255, 0, 0), (128, 0, 127), (0, 0, 255)]).max() <= 3


@pytest.mark.parametrize(("degrees", "mirrored"), [(90, False), (180, False), (-90, False), (0, True), (90, True)])
def test_rotation(degrees, mirrored):
    pixels = np.random.default_rng(1).integers(0, 256, (6, 10, 3))
    data = film([from_rgb(pixels, "rgb24")], "mov", "png", setup=lambda s: s.set_display_rotation(degrees, mirrored))
    assert np.array_equal(picture(data), np.rot90(pixels, degrees // 90)[:, :: -1 if mirrored else 1])


def test_pixel_shape_and_fit():
    data = film([flat(16)], setup=lambda stream: setattr(stream.codec_context, "sample_aspect_ratio", Fraction(2)))
    assert picture(data).shape == (16, 64, 3) and picture(data, width=32).shape == (8, 32, 3)
    for properties, rows in (({}, range(12, 20)), ({"gravity": "top"}, range(8)), ({"fit": "cover"}, range(32))):
        assert np.flatnonzero(picture(data, width=32, height=32, **properties)[:, 5, 0] == 0).tolist() == [*rows]


def test_a_reduced_picture_is_averaged():
    pixels = np.zeros((128, 128, 3))
    pixels[:, ::8] = 240
    assert np.abs(picture(film([from_rgb(pixels, "rgb24")], "mov", "png"), width=11) - 30).max() <= 2


@pytest.mark.parametrize("options", [{}, {"gpu_draws": True}])
def test_frames_under_layers_and_damage_equal_those_of_the_reference(options):
    def frames(options):
        video = cp.Video(TWO_SECONDS, corner_radius=5, border_width=1, padding=2, static="always")
        faded = cp.Actor(opacity=0.5, y=30, effects=[cp.BlurEffect(1)], children=[cp.Clone(video, width=9, height=5)])
        plain = cp.Video(TWO_SECONDS, x=40, static="always")
        with cp.Stage(80, 50, children=[video, faded, plain], options=options) as stage:
            return [(stage.snapshot(), stage.advance(0.5))[0] for _ in range(3)]

    fast = frames(replace(cp.RenderOptions(), **options))
    assert np.array_equal(fast, frames(cp.RenderOptions.reference()))
    assert len({each[32, 4, 0] for each in fast}) == 3


def test_a_destroyed_video_is_freed_at_once(stage, tmp_path):
    (path := tmp_path / "a.mp4").write_bytes(TWO_SECONDS)
    playing(stage, path).destroy()
    stage.update()
    gc.collect()
    gc.disable()
    try:
        video = playing(stage, path, loop=True)
        stage.advance(0.5)
        stage.update()
        file, gone = video._content.file._data._file, weakref.ref(video)
        assert len(threads()) == 1
        video.destroy()
        del video
        stage.update()
        assert file.closed and gone() is None and threads() == [] and stage.timers == []
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_a_forgotten_stage_ends_its_thread():
    cp.Stage(children=[cp.Video(TWO_SECONDS)]).advance(0.1)
    gc.collect()
    assert threads() == []


def test_the_source_can_be_bound(stage):
    chosen, told = cp.Observable(None), []
    video = playing(stage, chosen)
    video.notify("source").connect(told.append)
    assert video.width == 0
    chosen.value = TWO_SECONDS
    stage.advance(0.3)
    assert told == [TWO_SECONDS] and video.width == 32 and shown(stage) == 3


def test_a_refused_file_leaves_the_children_where_they_were(stage):
    stage.add_child(child := cp.Actor())
    with pytest.raises(cp.MediaError):
        cp.Video(b"", children=[child])
    assert child.parent is stage


def test_it_plays_on_after_an_interrupt_on_any_of_its_lines(stage):
    def interrupt(frame, event, _):
        if "media" not in Path(frame.f_code.co_filename).parts[-2:]:
            return None
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return interrupt

    video, line = playing(stage, loop=True), 0
    stage.call_every(0.1, lambda: setattr(video, "rate", 3 - video.rate))
    while True:
        line, lines, tracer = line + 3, count(), sys.gettrace()
        try:
            sys.settrace(interrupt)
            stage.advance(0.1)
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        stage.advance(0)
        before = video.position
        stage.advance(0.1)
        assert video.position != before and shown(stage) == int(video.position * 10 + 0.01) % 20
    assert line > 60


def test_a_file_object_is_read_from_where_it_stands_and_left_open(stage):
    file = io.BytesIO(b"head" + TWO_SECONDS)
    file.seek(4)
    video = playing(stage, file)
    stage.advance(1)
    assert shown(stage) == 10 and video.source is file
    video.source = None
    assert not file.closed and (video.duration, video.position, video.width) == (0, 0, 0)


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="needs glslangValidator")
def test_it_leaves_nothing_to_the_driver(monkeypatch, tmp_path):
    strict, clear = Strict(monkeypatch), film([from_rgb(np.full((8, 8, 4), 99), "rgba")], "mov", "png")
    sources = {"source": TWO_SECONDS}, {"source": TWO_SECONDS, "width": 5}, {"source": clear}
    clean = [picture(**each) for each in sources]
    strict.garbage = 201
    assert all(np.array_equal(picture(**each), expected) for each, expected in zip(sources, clean, strict=True))
    strict.shaders |= {("frag", for_es(filter_sources(conversion_source(each), False)[1]).encode()) for each in (0, 1)}
    strict.validate(tmp_path)


def test_a_goldens_digest_tells_its_frames_apart(stage):
    def digest():
        stage.update()
        return painted(stage, (0, 0, 32, 16), ()).actors[video]

    video, seen = playing(stage, playing=False), []
    for position in (0, 1, 0):
        video.seek(position)
        seen.append(digest())
    assert seen[0] == seen[2] != seen[1]
