import pytest

import clutterpy as cp
from clutterpy.backends.pyglet.translator import Translator
from tests.input.hands import box, click, key, listen, taken


def test_keys_and_text_go_to_the_focus_and_bubble(stage):
    field = box(stage, "field", reactive=False)
    log = listen([], "key_pressed key_released text_entered", field, stage)
    key(stage, "a")
    assert taken(log) == ["stage key_pressed", "stage key_released"]
    stage.key_focus = field
    stage.dispatch(cp.TextEvent("é"))
    assert log == ["field text_entered", "stage text_entered"]


def test_a_press_focuses_the_nearest_focusable_actor(stage):
    a, b = box(stage, "a", focusable=True), box(stage, "b", x=50, focusable=True)
    box(b, "label")
    log, seen = listen([], "focus_gained focus_lost pressed", a, b), []
    stage.focus_changed.connect(seen.append)
    for x in 5, 55, 150:
        click(stage, x, 5)
    assert log == ["a focus_gained", "a pressed", "a focus_lost", "b focus_gained", "b pressed"]
    assert seen == [a, b] and b.has_focus


def test_tab_goes_round_what_can_be_reached_and_stays_in_a_dialog(stage):
    for id in "ab":
        box(stage, id, focusable=True)
    box(box(stage, "hidden", visible=False), "x", focusable=True)
    box(box(stage, "disabled", enabled=False), "y", focusable=True)
    dialog = box(stage, "dialog")
    for id in "cd":
        box(dialog, id, focusable=True)

    def tabs(count, modifiers=""):
        return "".join((key(stage, "tab", modifiers), stage.key_focus.id)[1] for _ in range(count))

    assert tabs(5) + tabs(3, "shift") == "abcdadcb"
    with stage.grab(dialog):
        assert tabs(3) == "cdc"
        with pytest.raises(cp.UsageError, match="has a grab"):
            stage.key_focus = stage.find("a")
    assert stage.key_focus.id == "b"
    stage.key_focus.key_pressed.connect(cp.Event.stop)
    assert tabs(1) == "b"


def test_nested_grabs_give_the_focus_back_in_any_order(stage):
    field, first, second = (box(stage, id, focusable=True) for id in "abc")
    for order in (0, 1), (1, 0):
        stage.key_focus, grabs = field, []
        for dialog in first, second:
            grabs.append(stage.grab(dialog))
            stage.key_focus = dialog
        for index in order:
            grabs[index].release()
        assert stage.key_focus is field


@pytest.mark.parametrize("name", ["visible", "enabled", "parent"])
def test_the_focus_leaves_an_actor_that_cannot_take_input(stage, name):
    form = box(stage, "form")
    stage.key_focus = field = box(form, "field")
    log = listen([], "focus_lost key_pressed", field)
    stage.remove_child(form) if name == "parent" else setattr(form, name, False)
    stage.update()
    assert log == ["field focus_lost"] and stage.key_focus is None
    with pytest.raises(cp.InvalidValueError, match="cannot take the key focus"):
        stage.key_focus = field


def test_a_handler_may_send_the_focus_elsewhere(stage):
    a, b, c = (box(stage, id) for id in "abc")
    stage.key_focus = a
    log = listen([], "focus_gained focus_lost", a, b, c)
    a.focus_lost.connect(lambda: setattr(stage, "key_focus", c))
    stage.key_focus = b
    assert log == ["a focus_lost", "c focus_gained"] and stage.key_focus is c


def test_the_nearest_shortcut_wins_and_typing_is_not_one(stage):
    field, log = box(stage, "field"), []
    for actor, keys in (stage, "Ctrl+S"), (field, "control + s"), (stage, "ctrl++"), (stage, "q"), (stage, "?"):
        actor.shortcut(keys).connect(lambda line=(actor, keys): log.append(line))
    assert key(stage, "s", "ctrl") and not key(stage, "s", "ctrl+shift") and not key(stage, "s")
    assert key(stage, "+", {"ctrl", "shift"}) and key(stage, "?", "shift") and key(stage, "Q")
    assert [keys for _, keys in taken(log)] == ["Ctrl+S", "ctrl++", "?", "q"]
    stage.key_focus = field
    field.text_entered.connect(print)
    assert key(stage, "s", "ctrl") and not key(stage, "q")
    assert log == [(field, "control + s")]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda stage: stage.shortcut("ctrl+escpe"), "did you mean 'escape'"),
        (lambda stage: stage.shortcut("crtl+s"), "did you mean 'ctrl'"),
        (lambda stage: stage.shortcut("ctrl+"), "no key named ''"),
        (lambda stage: stage.shortcut(["ctrl", "s"]), "a shortcut is a string"),
        (lambda stage: cp.PressEvent(float("nan"), 0), "x must be a finite"),
        (lambda stage: cp.PressEvent(0, 0, 1), "not a valid PointerButton"),
        (lambda stage: cp.FileDropEvent(0, 0, "a.png"), "a list of paths"),
        (lambda stage: stage.dispatch(cp.PointerEvent(0, 0)), "expected an event"),
        (lambda stage: stage.post(None), "something to call"),
        (lambda stage: stage.grab("menu"), "only an actor"),
        (lambda stage: setattr(stage, "clipboard", b"x"), "must be a string"),
        (lambda stage: setattr(stage, "cursor", "hnad"), "did you mean 'hand'"),
        (lambda stage: setattr(stage, "actions", [cp.ClickAction]), "expected an Action"),
        (lambda stage: cp.DragAction(area=(0, 0, -1, 1)), "no negative size"),
        (lambda stage: cp.run("stage"), "only a Stage"),
    ],
)
def test_bad_input_is_named(stage, make, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        make(stage)


def test_a_headless_stage_has_a_clipboard_of_its_own(stage):
    stage.clipboard = "copied"
    assert (stage.clipboard, cp.Stage().clipboard) == ("copied", "")


def test_repeats_are_found_where_the_platform_only_sends_their_text():
    translator = Translator(lambda x, y: (x, y))
    translator.on_key_press(ord("a"), 0)
    translator.on_text("a")
    translator.on_text("a")
    translator.on_key_press(0xFF08, 0)
    translator.on_text_motion(0xFF08)
    translator.on_text_motion(0xFF08)
    translator.on_deactivate()
    seen = [(event._signal, getattr(event, "key", ""), getattr(event, "repeat", None)) for event in translator.queue]
    assert seen == [
        *[line for repeat in (False, True) for line in (("key_pressed", "a", repeat), ("text_entered", "", None))],
        *[("key_pressed", "backspace", repeat) for repeat in (False, True)],
        *[("key_released", name, None) for name in ("backspace", "a")],
    ]
