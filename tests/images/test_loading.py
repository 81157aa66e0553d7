import gc
import threading
import weakref

import pytest
from PIL import Image

import clutterpy as cp
from clutterpy.images import cache

from ..pictures import assert_color

COLORS = ["#ff0000", "#00ff00", "#0000ff"]


@pytest.fixture(autouse=True)
def empty_cache():
    limit = cp.image_cache.limit
    gc.collect()
    cp.image_cache.clear()
    yield
    cp.image_cache.limit = limit


@pytest.fixture
def photo(tmp_path):
    def write(color, size=(40, 40), name=None):
        path = tmp_path / f"{name or color}.png"
        Image.new("RGB", size, color).save(path)
        return path

    return write


@pytest.fixture
def gate(monkeypatch):
    """Decoding waits until this is set."""
    opened, decode = threading.Event(), cache.decode
    monkeypatch.setattr(cache, "decode", lambda *args: opened.wait(20) and decode(*args))
    yield opened
    opened.set()


def test_images_of_one_file_share_it_until_it_changes(stage, photo):
    path, before = photo("red", name="a"), cp.image_cache.used
    stage.add_child(cp.Actor(children=[cp.Image(path), cp.Image(str(path), x=40)]))
    stage.snapshot()
    assert (stage.stats.atlas_images, cp.image_cache.used - before) == (1, 40 * 40 * 4)
    assert cp.Image(photo("blue", (9, 9), name="a")).width == 9


def test_a_placeholder_shows_until_the_picture_has_loaded(stage, photo, gate):
    image, threads = cp.Image(photo("red", (400, 200)), load="background", decode_size=50, placeholder="blue"), []
    image.loaded.connect(lambda: threads.append(threading.current_thread()))
    image.width = image.height = 20
    stage.add_child(image)
    assert_color(stage.snapshot()[:20, :20], "blue")
    with pytest.raises(cp.UsageError, match=r"red\.png.*still loading"):
        cp.wait_for_images(stage, timeout=0)
    image.width = image.height = None
    gate.set()
    cp.wait_for_images(stage)
    assert (image.width, image.height, stage.time, threads) == (50, 25, 0, [threading.current_thread()])
    assert_color(stage.snapshot()[:25, :50], "red")


def test_a_load_arrives_by_itself_with_a_later_frame(stage, photo):
    image = cp.Image(photo("red"), load="background")
    stage.add_child(image)
    arrived = threading.Event()
    image._loader._job[0].add_done_callback(lambda _: arrived.set())
    assert arrived.wait(20)
    assert_color(stage.snapshot()[:40, :40], "red")


def test_the_last_source_wins_and_a_destroyed_image_hears_nothing(stage, photo, gate):
    image, doomed, heard = cp.Image(photo("red"), load="background"), cp.Image(photo("teal"), load="background"), []
    for each in image, doomed:
        each.loaded.connect(lambda each=each: heard.append(each))
        stage.add_child(each)
    image.source = photo("blue")
    doomed.destroy()
    gate.set()
    cp.wait_for_images(stage)
    assert heard == [image]
    assert_color(stage.snapshot()[:40, :40], "blue")


def test_a_failed_load_goes_to_the_handler_or_else_to_the_log(stage, tmp_path):
    first, second = (cp.Image(tmp_path / name, load="visible") for name in ("first.png", "second.png"))
    errors = []
    first.failed.connect(errors.append)
    stage.add_child(cp.Actor(children=[first, second]))
    with cp.collect_errors() as reported:
        cp.wait_for_images(stage)
    assert errors == [first.error]
    assert "first.png" in str(first.error)
    assert reported == [second.error]


def test_thumbnails_load_in_view_and_keep_under_the_cap(stage, photo):
    colors = [f"#{index * 8:02x}0080" for index in range(30)]
    images = [cp.Image(photo(color), y=50 * row, height=40, load="visible") for row, color in enumerate(colors)]
    column = cp.Actor(children=images)
    stage.add_child(column)
    cp.image_cache.limit = cp.image_cache.used + 6 * 40 * 40 * 4
    cp.wait_for_images(stage)
    assert all(image.texture for image in images[:3]) and not any(image.texture for image in images[4:])
    for row in *range(0, 28, 3), 0:
        column.y = -50 * row
        cp.wait_for_images(stage)
        assert_color(stage.snapshot()[50:90, :40], colors[row + 1])
        assert cp.image_cache.used <= cp.image_cache.limit
    assert sum(image.texture is not None for image in images) <= 6
    assert images[10].width == 40


@pytest.mark.parametrize("effects", [[], [cp.BlurEffect(1)]])
def test_what_is_needed_stays_whatever_the_cap(stage, photo, effects):
    cp.image_cache.limit = 0
    lazy = [cp.Image(photo(color), y=y, width=40, height=40, load="visible") for color, y in [("red", 0), ("tan", -50)]]
    eager = cp.Image(photo("blue"), y=900)
    stage.add_child(cp.Actor(children=lazy, effects=effects))
    stage.add_child(eager)
    cp.wait_for_images(stage, timeout=5)
    assert_color(stage.snapshot()[20, 20], "red")
    assert eager.texture is not None


def animation(path, **options):
    first, *rest = (Image.new("RGB", (8, 8), color) for color in COLORS)
    first.save(path, save_all=True, append_images=rest, duration=[100, 200, 300], lossless=True, **options)
    return path


@pytest.mark.parametrize("kind", ["gif", "png", "webp"])
def test_an_animation_follows_the_stage_clock(stage, tmp_path, kind):
    image = cp.Image(animation(tmp_path / f"a.{kind}", loop=0))
    stage.add_child(image)
    for step, frame in (0.09, 0), (0.02, 1), (0.2, 2), (0.3, 0), (6.1, 1):
        stage.advance(step)
        assert image.frame == frame
        assert_color(stage.snapshot()[:8, :8], COLORS[frame])
    image.playing, image.frame = False, 2
    stage.advance(0.4)
    assert (image.frame, image.frame_count) == (2, 3)


def test_an_animation_without_a_loop_stops_on_its_last_frame(stage, tmp_path):
    image = cp.Image(animation(tmp_path / "a.gif"))
    stage.add_child(image)
    stage.advance(6.05)
    assert (image.frame, stage._clock.timeout()) == (2, None)


def test_a_removed_animation_leaves_nothing_running(stage, tmp_path):
    image = cp.Image(animation(tmp_path / "a.gif", loop=0))
    stage.add_child(image)
    stage.snapshot()
    stage.remove_child(image)
    reference = weakref.ref(image)
    del image
    gc.collect()
    assert (reference(), stage._clock.timeout()) == (None, None)


def test_an_open_file_is_read_at_once(stage, tmp_path):
    Image.new("RGB", (3, 4), "red").save(tmp_path / "red.png")
    with (tmp_path / "red.png").open("rb") as file:
        stage.add_child(image := cp.Image(file, load="background"))
    cp.wait_for_images(stage)
    assert (image.width, image.height) == (3, 4)


@pytest.mark.parametrize("load", ["now", "background", "visible"])
def test_an_image_that_only_a_clone_shows_loads_and_plays(stage, tmp_path, load):
    frames = [Image.new("RGB", (8, 8), color) for color in COLORS]
    frames[0].save(tmp_path / "three.gif", save_all=True, append_images=frames[1:], duration=100, loop=0)
    stage.add_child(clone := cp.Clone(cp.Image(tmp_path / "three.gif", load=load)))
    cp.wait_for_images(stage)
    assert_color(stage.snapshot()[:8, :8], COLORS[0])
    stage.advance(0.1)
    assert_color(stage.snapshot()[:8, :8], COLORS[1])
    with cp.Stage(20, 20, children=[clone]) as other:
        other.snapshot()
        other.advance(0.1)
        assert_color(other.snapshot()[:8, :8], COLORS[2])
        clone.destroy()
        other.advance(0.1)
        assert not stage.timers and not other.timers
