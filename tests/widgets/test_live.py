import json

import pytest

import clutterpy as cp
from clutterpy.script.live import LiveScene
from clutterpy.script.widgets import NAMES
from clutterpy.testing import Driver, assert_idle, assert_no_leaks
from clutterpy.widgets import StyleError

RED, BLUE = cp.Color(255, 0, 0), cp.Color(0, 0, 255)


def scene(text, **stage):
    centred = {"type": "ClutterAlignConstraint", "source": "stage", "align-axis": "x-axis", "factor": 0.5}
    button = {"type": "Button", "id": "go", "text": text, "width": 100, "constraints": [centred]}
    return json.dumps(
        {"type": "ClutterStage", "id": "stage", "width": 300, "height": 90, "children": [button], **stage}
    )


@pytest.fixture
def live(tmp_path, monkeypatch, cp_environment):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ui.json").write_text(scene("One", title="First", color="gold"))
    (tmp_path / "ui.css").write_text("#go { background: red }")
    live = LiveScene("ui.json", ["ui.css"], load=lambda path: cp.Script.from_file(path).stage)
    with live.stage:
        yield live


def test_saves_are_followed_and_a_broken_one_keeps_the_picture(live, tmp_path):
    stage, errors = live.stage, []
    with live.watching(errors.append):
        assert_idle(stage)
        before = stage.snapshot()
        (tmp_path / "ui.css").write_text("#go {\n backgrund: blue }")
        (tmp_path / "ui.json").write_text(scene("Two")[:-9])
        stage.advance(1)
        assert (stage.snapshot() == before).all()
        assert [type(each) for each in errors] == [cp.ScriptError, StyleError] and "ui.css:2" in str(errors[1])
        (tmp_path / "ui.css").unlink()
        stage.advance(1)
        assert stage.find("go").background_color == RED
        (tmp_path / "ui.css").write_text("#go { background: blue }")
        (tmp_path / "ui.json").write_text(scene("Two"))
        stage.advance(1)
    assert (stage.find("go").text, stage.find("go").background_color, len(errors)) == ("Two", BLUE, 2)
    assert not stage.timers


def test_a_reload_keeps_what_the_viewer_has_done_and_drops_what_the_file_has(live, tmp_path):
    stage = live.stage
    stage.width, stage.theme = 500, "dark"
    stage.add_child(overlay := cp.Actor())
    (tmp_path / "ui.json").write_text(scene("Two", height=120))
    assert live.refresh() == []
    assert (stage.width, stage.height, stage.title, stage.find("go").x) == (500, 120, "clutterpy", 200)
    assert stage.children[1:] == [overlay] and stage.background_color == stage.find("go").variable("--background")


def test_reloading_leaks_nothing(live, tmp_path):
    def save():
        (tmp_path / "ui.json").write_text(scene(live.stage.find("go").text + "+"))
        assert live.refresh() == []

    assert_no_leaks(live.stage, save)


def test_a_file_can_hold_widgets(cp_stage):
    children = [{"type": name, "id": name} for name in NAMES]
    children += [
        {"type": "Slider", "id": "high", "value": 15, "minimum": 10, "maximum": 20},
        {"type": "Slider", "id": "low", "maximum": -10, "value": -15, "minimum": -20},
        {"type": "RadioGroup", "id": "size", "value": "M", "options": ["S", "M"]},
    ]
    button = {"type": "Button", "text": "Go", "classes": "primary", "x-align": "end"}
    button["signals"] = [{"name": "clicked", "handler": "go"}]
    clicks, column = [], {"type": "Column", "id": "all", "children": [button, *children]}
    script = cp.Script(json.dumps(column), handlers={"go": lambda: clicks.append(1)})
    cp_stage.add_child(script["all"])
    Driver(cp_stage).click("Go")
    assert clicks and script["all"].children[0].x > 0
    assert [type(script[name]).__name__ for name in NAMES] == list(NAMES)
    assert [script[name].value for name in ("high", "low", "size")] == [15, -15, "M"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"type": "Buton"}', "did you mean 'Button'"),
        ('{"type": "Slider", "minimum": 5, "maximum": 2}', "member 'maximum'.*must not be above"),
        ('{"type": "Slider", "value": "high"}', "member 'value'"),
    ],
)
def test_mistakes_about_widgets_in_a_file(text, message):
    with pytest.raises(cp.ScriptError, match=message):
        cp.Script(text)


def test_the_command_follows_a_save_in_its_window(python, display, tmp_path):
    (tmp_path / "ui.json").write_text(scene("One"))
    (tmp_path / "ui.css").write_text("")
    code = f"""
        import os, pathlib
        from clutterpy import cli

        def run(stage, run=cli.run):
            def look():
                button = stage.find("go")
                if (button.text, button.height) == ("Two", 50):
                    print(stage.is_shown, stage.theme)
                    stage.hide()

            pathlib.Path("ui.json").write_text({scene("Two")!r})
            pathlib.Path("ui.css").write_text("Button {{ height: 50px }}")
            stage.call_every(0.05, look)
            run(stage)

        os.chdir({str(tmp_path)!r})
        cli.run = run
        print(cli.main("view ui.json --style ui.css --theme dark --watch".split()))
    """
    assert python(code, DISPLAY=display, DBUS_SESSION_BUS_ADDRESS=f"unix:path={tmp_path}/none") == "True dark\n0\n"
