"""The `clutterpy` command as users meet it: their files, their mistakes, and machines that lack something."""

import importlib.metadata
import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image, ImageGrab

from clutterpy import cli
from tests.conftest import ROOT, xvfb

SCENE = """[{"type": "ClutterStage", "width": 120, "height": 80, "color": "#0000ff", "children": [
    {"type": "ClutterRectangle", "size": [20, 20], "color": "red"},
    {"type": "ClutterTexture", "x": 30, "filename": "bilder/grün 1.png"},
    {"type": "ClutterText", "y": 30, "text": "Grüße", "color": "white"}]}]
"""
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture
def scene(tmp_path, monkeypatch):
    """A scene, away from the current folder."""
    folder = tmp_path / "Мои сцены 100%"
    (folder / "bilder").mkdir(parents=True)
    Image.new("RGB", (20, 20), GREEN).save(folder / "bilder" / "grün 1.png")
    (folder / "場面.json").write_text(SCENE, "utf-8")
    monkeypatch.chdir(tmp_path)
    return folder / "場面.json"


@pytest.fixture
def screen():
    """An X display with nothing else on it."""
    with xvfb() as name:
        yield name


@contextmanager
def started(*words, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "DISPLAY": "", **variables}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    # A test run in the background ignores Ctrl-C, which the program would inherit.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([sys.executable, *map(str, words)], env=environment, **pipes) as process:
        signal.signal(signal.SIGINT, before)
        try:
            yield process
        finally:
            process.kill()


def command(*words, **variables):
    with started("-m", "clutterpy", *words, **variables) as process:
        output, errors = process.communicate(timeout=120)
    return process.returncode, output, errors


def rendered(scene, output="out.png", *options):
    assert cli.main(["render", str(scene), "-o", str(output), *options]) == 0
    with Image.open(output) as image:
        return np.asarray(image.convert("RGB"))


def seen(display, process, condition):
    """The screen, once it meets the condition."""
    deadline = time.monotonic() + 60
    while not condition(pixels := np.asarray(ImageGrab.grab(xdisplay=display))):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline, "it was never shown"
        time.sleep(0.1)
    return pixels


def area(pixels, color):
    return (pixels == color).all(axis=2).sum()


def save(path, text):
    """As editors do, by way of another file."""
    path.with_suffix(".new").write_text(text, "utf-8")
    path.with_suffix(".new").replace(path)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "data",
    [
        SCENE.encode("utf-8-sig"),
        SCENE.replace("\n", "\r\n").encode("utf-16"),
        SCENE.replace("    ", "\t").replace("\n", "\r").encode(),
        SCENE.replace("#0000ff", "#0000FF").replace('"red"', '"Red"').replace('"white"', '" WHITE "').encode(),
        json.dumps(json.loads(SCENE), sort_keys=True, separators=(",", ":")).encode(),
    ],
    ids=["bom", "notepad", "tabs", "letter-case", "minified"],
)
def test_a_scene_gives_the_same_picture_however_it_was_saved(scene, data):
    clean = rendered(scene, "büld.png")
    assert [tuple(clean[10, x]) for x in (10, 40, 100)] == [RED, GREEN, BLUE]
    assert clean[30:, :, 0].max() > 200
    scene.write_bytes(data)
    assert np.array_equal(rendered(scene), clean)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("render none.json -o old.png", "none.json: No such file"),
        ("render folder.png -o old.png", "folder.png: Is a directory"),
        ("render empty.json -o old.png", "empty.json: it is empty"),
        ("render cut.json -o old.png", "cut.json: line 2"),
        ("render old.png -o new.png", "old.png: "),
        ("render damaged.json -o old.png", "cut.json': it is in no known image format"),
        ("render good.json -o none/new.png", "none/new.png: its folder does not exist"),
        ("render good.json -o folder.png", "folder.png: it is a folder"),
        ("render good.json -o /proc/new.png", "cannot write /proc/new.png"),
        ("render good.json -o good.json", "cannot write good.json"),
        ("render good.json -o new.jpg", "cannot write new.jpg"),
        ("render good.json -o pipe.png", "cannot write pipe.png"),
        ("render good.json -o old.png --scale 0", "scale"),
        ("render good.json -o old.png --scale 64", "16384"),
        ("render shows.json -o old.png", "cannot write old.png: it is one of the files"),
        ("render good.json -o locked.png", "locked.png: it is read-only"),
        ("render flat.json -o old.png", "a size from 1 to 16384, not 0"),
        ("render good.json -o old.png --style cut.json", "cut.json:1: "),
        ("view none.json", "none.json: No such file"),
        ("view good.json --style none.css", "none.css: cannot be read"),
        ("view good.json --watch --style cut.json", "cut.json:1: "),
        ("diff old.png none.png -o new.png", "none.png: No such file"),
        ("diff old.png folder.png", "folder.png: Is a directory"),
        ("diff old.png good.json -o new.png", "good.json: it is not a picture"),
        ("diff old.png old.png -o old.png", "cannot write old.png"),
        ("view good.json", "DISPLAY is not set"),
    ],
)
def test_a_failure_is_one_line_and_changes_no_file(words, cause, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    (tmp_path / "good.json").write_text('{"type": "ClutterRectangle", "size": [300, 8]}')
    (tmp_path / "damaged.json").write_text('{"type": "ClutterTexture", "filename": "cut.json"}')
    (tmp_path / "cut.json").write_text(SCENE[:120], "utf-8")
    (tmp_path / "empty.json").touch()
    (tmp_path / "folder.png").mkdir()
    os.mkfifo("pipe.png")
    (tmp_path / "shows.json").write_text('{"type": "ClutterTexture", "filename": "old.png"}')
    (tmp_path / "flat.json").write_text('{"type": "ClutterStage", "width": 0, "height": 9}')
    (tmp_path / "locked.png").touch(0o444)
    Image.new("RGB", (3, 3)).save("old.png")
    before = contents(tmp_path)
    assert cli.main(words.split()) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert line.startswith("clutterpy: ") and cause in line
    assert contents(tmp_path) == before


def test_a_write_that_fails_half_way_leaves_the_older_picture(scene, tmp_path):
    (tmp_path / "old.png").write_bytes(b"older")
    before = contents(tmp_path)
    code = "import resource as r, clutterpy.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (200, 200)); exit(c.main())"
    with started("-B", "-c", code, "render", scene, "-o", "old.png", MESA_SHADER_CACHE_DISABLE="true") as process:
        assert process.communicate(timeout=120)[1] == "clutterpy: cannot write old.png: File too large\n"
    assert contents(tmp_path) == before


def test_render_takes_sheets_and_a_theme_and_fits_the_styled_widgets(scene, tmp_path):
    scene.write_text('{"type": "Row", "padding": 5, "children": [{"type": "Button", "id": "go"}]}')
    (tmp_path / "a.css").write_text("#go { width: 70px; height: 10px; background: red }")
    (tmp_path / "b.css").write_text(":dark #go { height: 90px; background: blue }")
    assert rendered(scene).shape[0] == 42
    pixels = rendered(scene, "out.png", "--style", "a.css", "--style", "b.css", "--theme", "dark")
    assert pixels.shape == (100, 80, 3) and tuple(pixels[50, 40]) == BLUE and pixels[0, 0].max() < 40


def test_a_picture_that_is_replaced_keeps_its_permissions(scene, tmp_path):
    (tmp_path / "out.png").touch(0o600)
    rendered(scene)
    assert (tmp_path / "out.png").stat().st_mode & 0o777 == 0o600


def test_output_goes_through_a_link(scene, tmp_path):
    (tmp_path / "link.png").symlink_to("real.png")
    rendered(scene, "link.png")
    assert (tmp_path / "link.png").is_symlink() and (tmp_path / "real.png").is_file()


def test_version_is_that_of_the_package():
    assert command("--version") == (0, f"clutterpy {importlib.metadata.version('clutterpy')}\n", "")


def test_doctor_names_the_driver_and_tries_a_window(display):
    status, output, errors = command("doctor", DISPLAY=display)
    assert (status, errors) == (0, "")
    assert "OpenGL: " in output and "Renderer: " in output and "Windows: work" in output
    status, output, _ = command("doctor")
    assert status == 0 and "DISPLAY is not set" in output and "xvfb" in output


@pytest.mark.parametrize("lacking", ["library", "driver", "version"])
def test_without_gl_the_advice_names_the_packages(lacking, scene, tmp_path):
    for name in ("libEGL.so", "libEGL.so.1"):
        (tmp_path / name).touch()
    variables = {
        "library": {"LD_LIBRARY_PATH": str(tmp_path)},
        "driver": {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")},
        "version": {"MESA_GL_VERSION_OVERRIDE": "3.1", "MESA_GLES_VERSION_OVERRIDE": "2.0"},
    }[lacking]
    status, output, errors = command("doctor", **variables)
    assert (status, errors) == (1, "") and "apt install libegl1" in output
    status, _, errors = command("render", scene, "-o", "out.png", **variables)
    (line,) = errors.splitlines()
    assert status == 2 and "OpenGL 3.3" in line and "apt install libegl1" in line


def test_without_the_library_for_windows_doctor_names_its_package(display, tmp_path):
    for name in ("libGL.so", "libGL.so.1"):
        (tmp_path / name).touch()
    status, output, errors = command("doctor", DISPLAY=display, LD_LIBRARY_PATH=str(tmp_path))
    assert (status, errors) == (0, "")
    assert output.splitlines()[-1].startswith("Windows: missing") and "libgl1" in output.splitlines()[-1]


def test_view_shows_the_scene_until_ctrl_c(scene, screen):
    with started("-m", "clutterpy", "view", scene, DISPLAY=screen) as process:
        seen(screen, process, lambda pixels: area(pixels, RED) == area(pixels, GREEN) == 400)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == 130


def test_a_watched_scene_follows_its_file_and_outlasts_a_broken_save(scene, screen):
    with started("-m", "clutterpy", "view", scene, "--watch", DISPLAY=screen) as process:
        seen(screen, process, lambda pixels: area(pixels, RED) == 400)
        save(scene, SCENE[:100])
        assert select.select([process.stderr], [], [], 60)[0]
        assert process.stderr.readline().startswith(f"clutterpy: {scene}: line 2")
        seen(screen, process, lambda pixels: area(pixels, RED) == 400)
        save(scene, SCENE.replace("[20, 20]", "[10, 20]"))
        seen(screen, process, lambda pixels: area(pixels, RED) == 200 and area(pixels, GREEN) == 400)


def test_the_carousel_turns_in_a_window(screen):
    with started(ROOT / "demos" / "carousel.py", DISPLAY=screen) as process:
        first = seen(screen, process, lambda pixels: area(pixels, (0x14, 0x16, 0x1F)) > 10_000)
        seen(screen, process, lambda pixels: (pixels != first).any(axis=2).sum() > 10_000)
        process.terminate()
        assert process.communicate(timeout=60) == ("", "")
