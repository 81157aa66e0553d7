import gc
import random
import weakref

import pytest

import clutterpy as cp
from clutterpy.sync.picking import Picker
from tests.input.hands import box, click, key, listen, move, press, release, taken


def test_an_event_is_captured_on_the_way_down_and_bubbles_up(stage):
    group = box(stage, "group", reactive=False)
    inner = box(group, "inner")
    log = listen([], "captured pressed", stage, group, inner)
    assert not stage.dispatch(event := cp.PressEvent(5, 5))
    assert event.target is inner
    assert log == [
        *("stage captured", "group captured", "inner captured"),
        *("inner pressed", "group pressed", "stage pressed"),
    ]


@pytest.mark.parametrize(("signal", "heard"), [("captured", []), ("pressed", ["inner pressed", "group pressed"])])
def test_stopping_ends_the_journey(stage, signal, heard):
    group = box(stage, "group")
    log = listen([], "pressed", stage, group, box(group, "inner"))
    getattr(group, signal).connect(cp.Event.stop)
    assert stage.dispatch(cp.PressEvent(5, 5))
    assert log == heard


def test_events_find_transformed_and_shaped_actors(stage):
    class Disc(cp.Actor):
        def contains(self, x, y):
            return (x - 10) ** 2 + (y - 10) ** 2 <= 100

    disc = Disc(x=100, y=20, width=20, height=20, rotation_z=90, scale_x=2, scale_y=2, reactive=True)
    stage.add_child(disc)
    box(stage, "glass", width=200, height=150, reactive=False)
    stage.dispatch(event := cp.ScrollEvent(80, 30, dy=5))
    assert event.target is disc and event.position_in(disc) == pytest.approx((5, 10))
    stage.dispatch(event := cp.FileDropEvent(99, 21, ["a.png"]))
    assert event.target is stage


def test_enter_and_leave_nest(stage):
    group = box(stage, "group", width=100)
    a, b = box(group, "a"), box(group, "b", x=50)
    log = listen([], "entered left", stage, group, a, b)
    move(stage, 5, 5)
    assert taken(log) == ["stage entered", "group entered", "a entered"]
    move(stage, 55, 5)
    assert taken(log) == ["a left", "b entered"]
    assert (group.has_pointer, a.has_pointer, stage.pointer_position) == (True, False, (55, 5))
    stage.dispatch(cp.LeaveEvent(55, 5))
    assert log == ["b left", "group left", "stage left"] and stage.pointer_position is None


@pytest.mark.parametrize("step", [cp.Stage.update, cp.Stage.snapshot, lambda stage: stage.advance(0)])
@pytest.mark.parametrize(
    ("name", "off", "on"), [("x", 90, 0), ("visible", False, True), ("reactive", False, True), ("enabled", False, True)]
)
def test_the_scene_changes_under_a_still_pointer(stage, step, name, off, on):
    actor = box(stage, "a")
    move(stage, 5, 5)
    stage.update()
    log = listen([], "entered left", actor)
    for value, heard in (off, ["a left"]), (on, ["a entered"]):
        setattr(actor, name, value)
        step(stage)
        assert taken(log) == heard


def test_a_hover_shows_in_the_same_frame(stage):
    actor = box(stage, "a", x=100, background_color="red")
    actor.entered.connect(lambda event: setattr(actor, "background_color", "blue"))
    move(stage, 5, 5)
    actor.x = 0
    assert tuple(stage.snapshot()[5, 5]) == (0, 0, 255, 255)


def test_no_pick_is_made_for_nothing(stage, monkeypatch):
    actor, picks, pick = box(stage, "a", background_color="red"), [], Picker.hits
    monkeypatch.setattr(Picker, "hits", lambda *args: (picks.append(1), pick(*args))[1])
    actor.x = 1
    assert stage.update() and not picks
    move(stage, 5, 5)
    stage.update()
    picks.clear()
    assert not stage.update() and not picks
    actor.x = 2
    assert stage.update() and len(picks) == 1


def test_a_clip_hides_a_button_from_the_pointer():
    with cp.Stage(300, 300) as stage:
        other = box(stage, "other", width=300, height=300, actions=[cp.ClickAction()])
        clip = box(stage, "clip", reactive=False, clip_to_allocation=True)
        inner = box(clip, "inner", width=200, height=200, actions=[cp.ClickAction()])
        log = listen([], "clicked", *other.actions, *inner.actions)
        click(stage, 150, 150)
        assert taken(log) == ["other clicked"]
        move(stage, 40, 40)
        listen(log, "entered left", other, inner)
        clip.width = 30
        stage.update()
        assert log == ["inner left", "other entered"]


@pytest.mark.parametrize("victim", ["button", "dialog", "stage"])
@pytest.mark.parametrize("signal", ["captured", "pressed", "focus_gained", "entered"])
def test_a_button_may_destroy_anything_as_it_is_pressed(stage, victim, signal):
    under = box(stage, "under", actions=[cp.ClickAction()], focusable=True)
    dialog = box(stage, "dialog", actions=[cp.DragAction()])
    button = box(dialog, "button", actions=[cp.ClickAction()], focusable=True)
    log = listen(listen([], "pressed released", under), "clicked long_pressed", *under.actions, *button.actions)
    grab = stage.grab(dialog)
    if signal != "focus_gained":
        stage.key_focus = button
    doomed = {"button": button, "dialog": dialog, "stage": stage}[victim]
    getattr(button, signal).connect(lambda *_: doomed.destroy())
    getattr(button, signal).connect(lambda *_: log.append("a dead button heard"))
    press(stage, 5, 5)
    assert button.is_destroyed and stage.key_focus is None and grab.is_active == (victim == "button")
    if victim != "stage":
        move(stage, 6, 6)
        stage.advance(1)
        release(stage, 6, 6)
        key(stage, "a")
    assert log == []
    if victim == "dialog":
        click(stage, 6, 6)
        assert log == ["under pressed", "under released", "under clicked"]


def test_the_pressed_actor_keeps_the_pointer_until_the_last_release(stage):
    a, b = box(stage, "a", cursor="move"), box(stage, "b", x=50, cursor="text")
    move(stage, 5, 5)
    log = listen([], "entered left pressed released pointer_moved", a, b)
    press(stage, 5, 5)
    stage.dispatch(motion := cp.MotionEvent(60, 5))
    click(stage, 60, 5, "right")
    assert motion.buttons == {"left"} and stage._input.pointer.cursor == "move"
    release(stage, 60, 5)
    assert log == ["a pressed", "a left", "a pointer_moved", "a pressed", "a released", "a released", "b entered"]
    assert stage._input.pointer.cursor == "text"


def test_clicks_are_counted_by_the_stages_clock(stage):
    counts = []
    stage.released.connect(lambda event: counts.append(event.click_count))
    for wait, x, button in [(0, 5, "left"), (0.3, 6, "left"), (0.3, 5, "left"), (0.5, 5, "left"), (0, 20, "left")]:
        stage.advance(wait)
        click(stage, x, 5, button)
    click(stage, 20, 5, "right")
    assert counts == [1, 2, 3, 1, 1, 1]


def test_a_disabled_subtree_gets_nothing_and_shields_what_is_under_it(stage):
    under, card = box(stage, "under"), box(stage, "card", actions=[cp.ClickAction()])
    button = box(box(card, "form", enabled=False), "button", focusable=True, actions=[cp.ClickAction()])
    log = listen(listen([], "entered pressed", under, button), "clicked", *card.actions, *button.actions)
    click(stage, 5, 5)
    assert not log and not button.is_enabled and stage.key_focus is None


def test_a_menu_takes_all_input_and_hears_of_a_press_outside(stage):
    field = box(stage, "field", focusable=True, actions=[cp.ClickAction()])
    menu = box(stage, "menu", x=100, visible=False)
    item = box(menu, "item", focusable=True)
    log = listen(listen([], "pressed released key_pressed", field, item, stage), "clicked", *field.actions)

    def open_menu(event):
        menu.visible = True
        grab = stage.grab(menu)
        grab.pressed_outside.connect(lambda event: setattr(menu, "visible", False))
        grab.ended.connect(lambda: log.append("ended"))
        event.stop()

    field.pressed.connect(open_menu)
    press(stage, 5, 5)
    move(stage, 105, 5)
    assert item.has_pointer and stage.key_focus is None
    release(stage, 105, 5)
    key(stage, "a")
    assert taken(log) == ["field pressed", "item released"]
    click(stage, 5, 5)
    assert log == ["ended", "stage released"] and stage.key_focus is field


def test_the_stage_still_captures_during_a_grab(stage):
    log = listen([], "captured", stage)
    with stage.grab(box(stage, "dialog")) as grab:
        stage.dispatch(cp.KeyPressEvent("f12"))
    assert log == ["stage captured"] and not grab.is_active


def test_input_holds_on_to_no_destroyed_actor(stage):
    actor = box(stage, "a", focusable=True, actions=[cp.ClickAction(), cp.DragAction()])
    actor.actions[0].long_pressed.connect(print)
    stage.grab(actor)
    press(stage, 5, 5)
    actor.destroy()
    gone, actor = weakref.ref(actor), None
    stage.update()
    gc.collect()
    assert gone() is None and stage._clock.timeout() is None


def test_a_tree_deeper_than_pythons_stack(stage):
    actor = stage
    for _ in range(2000):
        actor = box(actor, "level")
    actor.focusable, actor.actions = True, [cp.ClickAction()]
    log = listen([], "clicked", *actor.actions)
    click(stage, 5, 5)
    key(stage, "tab")
    assert log == ["level clicked"] and actor.has_focus


@pytest.mark.parametrize("seed", range(12))
def test_pairs_stay_balanced_whatever_handlers_do(stage, seed):
    chance, actors, levels, calm = random.Random(seed), [], {}, []

    def pair(source, up, *downs):
        def step(by):
            levels[source, up] = levels.get((source, up), 0) + by
            assert levels[source, up] in (0, 1), (source, up)

        getattr(source, up).connect(lambda *_: step(1))
        for down in downs:
            getattr(source, down).connect(lambda *_: step(-1))

    def add():
        parent = chance.choice([stage, *(actor for actor in actors if actor.stage)])
        actions = [cp.ClickAction(), chance.choice([cp.DragAction, cp.PanAction])(), cp.DropAction()]
        actor = box(parent, "a", chance.randrange(20), chance.randrange(20), focusable=True, actions=actions)
        actors.append(actor)
        pair(actor, "entered", "left")
        pair(actor, "focus_gained", "focus_lost")
        pair(actions[1], "began", "ended", "cancelled")
        pair(actions[2], "entered", "left")
        signals = [actor.entered, actor.left, actor.pressed, actor.released, actor.focus_gained, actor.focus_lost]
        for signal in (*signals, actions[0].clicked, actions[1].began, actions[1].ended, actions[2].entered):
            signal.connect(lambda *_: not calm and chance.random() < 0.15 and meddle())

    def meddle():
        actor, roll = chance.choice([actor for actor in actors if not actor.is_destroyed] or [None]), chance.random()
        if actor is None or roll < 0.3:
            add()
        elif roll < 0.4:
            actor.destroy()
        elif roll < 0.6:
            actor.parent.remove_child(actor) if actor.parent else stage.add_child(actor)
        elif roll < 0.8:
            setattr(actor, chance.choice(["visible", "enabled"]), chance.random() < 0.6)
        elif actor.parent is stage and actor.visible and actor.enabled:
            stage.call_later(0.2, stage.grab(actor).release)
        else:
            stage.move_focus()

    for _ in range(8):
        add()
    for _ in range(150):
        chance.choice([move, move, press, release])(stage, chance.randrange(70), chance.randrange(70))
        stage.advance(0.03)
    calm.append(True)
    release(stage, 0, 0)
    stage.advance(1)
    stage.key_focus = None
    stage.dispatch(cp.LeaveEvent(0, 0))
    assert levels
    assert not [
        (source, name)
        for (source, name), level in levels.items()
        if level and (actor := getattr(source, "actor", source)) and not actor.is_destroyed
    ]


def test_a_class_may_be_reactive_and_focusable_by_default(python):
    code = """
        import clutterpy as cp

        class Button(cp.Actor):
            reactive = cp.Property(lambda value, name: value, True)
            focusable = cp.Property(lambda value, name: value, True)

        stage = cp.Stage(children=[Button(width=10, height=10)])
        stage.dispatch(cp.PressEvent(5, 5))
        print(stage.key_focus)
    """
    assert python(code) == "<Button>\n"
