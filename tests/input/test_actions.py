import pytest

import clutterpy as cp
from tests.input.hands import box, click, listen, move, press, release, stroke, taken


def acting(parent, id, action, *place):
    actor = cp.Actor(id=id, **dict(zip(("x", "y", "width", "height"), place or (0, 0, 50, 50), strict=True)))
    actor.add_action(action)
    parent.add_child(actor)
    return action


def scroller(stage, **properties):
    pan = acting(stage, "view", cp.PanAction(**properties), 0, 0, 100, 100)
    pan.content = box(pan.actor, "content", width=100, height=2000, reactive=False)
    return pan


def test_a_click_needs_the_release_on_the_actor(stage):
    action, held = acting(stage, "a", cp.ClickAction()), []
    log = listen([], "clicked", action)
    action.notify("is_held").connect(held.append)
    stroke(stage, (5, 5), (100, 5))
    click(stage, 5, 5, "right")
    assert not log and taken(held) == [True, False]
    stroke(stage, (5, 5), (100, 5), let_go=False)
    move(stage, 40, 40)
    release(stage, 40, 40)
    assert log == ["a clicked"] and held == [True, False, True, False]


def test_double_click_and_long_press(stage):
    log = listen([], "clicked double_clicked long_pressed", acting(stage, "a", cp.ClickAction()))
    click(stage, 5, 5)
    click(stage, 5, 5)
    assert taken(log) == ["a clicked", "a clicked", "a double_clicked"]
    stage.advance(1)
    press(stage, 5, 5)
    stage.advance(0.49)
    assert not log
    stage.advance(0.02)
    release(stage, 5, 5)
    assert taken(log) == ["a long_pressed"]
    stroke(stage, (5, 5), (45, 5), seconds=1)
    assert log == ["a clicked"]


def test_only_the_innermost_button_is_clicked(stage):
    card = acting(stage, "card", cp.ClickAction(), 0, 0, 100, 100)
    log = listen([], "clicked", card, acting(card.actor, "button", cp.ClickAction()))
    press(stage, 5, 5)
    assert not card.is_held
    release(stage, 5, 5)
    click(stage, 70, 70)
    assert log == ["button clicked", "card clicked"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda action: setattr(action, "enabled", False),
        lambda action: setattr(action.actor, "enabled", False),
        lambda action: setattr(action.actor, "visible", False),
        lambda action: action.actor.remove_action(action),
        lambda action: action.actor.parent.remove_child(action.actor),
        lambda action: action.actor.stage.captured.connect(cp.Event.stop),
    ],
)
def test_a_spoilt_press_is_no_click(stage, spoil):
    action = acting(stage, "a", cp.ClickAction())
    log = listen([], "clicked", action)
    press(stage, 5, 5)
    spoil(action)
    release(stage, 5, 5)
    assert not log and not action.is_held


def test_an_action_has_one_actor(stage):
    action = acting(stage, "a", cp.ClickAction())
    with pytest.raises(cp.InvalidValueError, match="already belongs to <Actor 'a'>"):
        stage.add_action(action)
    assert stage.actions == () and not cp.Actor(reactive=False, actions=[cp.ClickAction()]).reactive


def test_a_drag_follows_the_pointer_in_the_parents_space(stage):
    parent = box(stage, "parent", x=100, rotation_z=90, scale_x=2, scale_y=2)
    drag = acting(parent, "a", cp.DragAction(), 0, 0, 10, 10)
    log = listen([], "began ended cancelled", drag)
    stroke(stage, (95, 5), (93, 7))
    assert not log and drag.actor.x == 0
    stroke(stage, (95, 5), (75, 65))
    assert log == ["a began", "a ended"] and (drag.actor.x, drag.actor.y) == pytest.approx((30, 10))


def test_a_drag_keeps_to_its_axis_and_area_and_can_move_another_actor(stage):
    window = box(stage, "window", 10, 10, 80, 80)
    acting(window, "bar", cp.DragAction(handle=window, axis="x", area=(0, 0, 200, 150)))
    stroke(stage, (20, 20), (500, 60))
    assert (window.x, window.y) == (120, 10)


def test_dropping(stage):
    bins = [acting(stage, id, cp.DropAction(), x, 100, 50, 50) for id, x in (("a", 0), ("b", 60), ("c", 120))]
    bins[2].accepts = lambda actor: actor.id != "card"
    box(bins[1].actor, "label")
    drag = acting(stage, "card", cp.DragAction())
    log = listen([], "entered left dropped", *bins)
    stroke(stage, (5, 5), (5, 105), let_go=False)
    move(stage, 70, 110)
    release(stage, 70, 110)
    assert taken(log) == ["a entered", "a left", "b entered", "b left", "b dropped"]
    assert drag.drop_target is bins[1].actor
    stroke(stage, (70, 110), (130, 110), steps=1)
    assert not log and drag.drop_target is None
    listen(log, "cancelled ended", drag)
    stroke(stage, (130, 110), (5, 110), steps=1, let_go=False)
    drag.cancel()
    release(stage, 5, 110)
    assert log == ["a entered", "a left", "card cancelled"]


def test_a_pan_takes_over_from_a_click(stage):
    pan = scroller(stage, momentum=False)
    button = acting(pan.content, "button", cp.ClickAction(), 0, 0, 100, 500)
    log = listen([], "clicked long_pressed", button)
    stroke(stage, (50, 50), (52, 47))
    assert taken(log) == ["button clicked"] and pan.content.translation_y == 0
    stroke(stage, (50, 90), (40, 20), let_go=False)
    assert not button.is_held and pan.is_active
    stage.advance(1)
    release(stage, 40, 20)
    assert not log and (pan.content.translation_x, pan.content.translation_y) == pytest.approx((0, -70))


def test_the_direction_of_a_stroke_chooses_between_nested_actions(stage):
    pan = scroller(stage, axis="y", momentum=False)
    knob = acting(pan.content, "knob", cp.DragAction(axis="x"), 0, 50, 50, 50).actor
    stroke(stage, (10, 90), (40, 85))
    assert (knob.x, pan.content.translation_y) == (30, 0)
    stroke(stage, (40, 90), (45, 50))
    assert (knob.x, pan.content.translation_y) == (30, pytest.approx(-40))


@pytest.mark.parametrize("steps", [1, 30, 500])
def test_a_flick_glides_as_far_at_any_frame_rate(stage, steps):
    pan = scroller(stage)
    log = listen([], "stopped", pan)
    stroke(stage, (50, 90), (50, 10), seconds=0.1)
    assert pan.is_gliding and not log
    for _ in range(steps):
        stage.advance(3 / steps)
    # 800 pixels a second, down to 8, under a friction of 3
    assert pan.content.translation_y == pytest.approx(-80 - 792 / 3)
    assert log == ["view stopped"] and stage._clock.timeout() is None


def test_a_pause_an_edge_or_a_press_ends_the_glide(stage):
    pan = scroller(stage)
    log = listen([], "clicked", acting(pan.content, "button", cp.ClickAction(), 0, 0, 100, 2000))
    stroke(stage, (50, 90), (50, 10), let_go=False)
    stage.advance(0.2)
    release(stage, 50, 10)
    assert not pan.is_gliding
    stroke(stage, (50, 10), (50, 80))
    stage.advance(0.1)
    stage.advance(0.1)
    assert not pan.is_gliding and pan.content.translation_y == 0
    stroke(stage, (50, 90), (50, 10))
    click(stage, 50, 50)
    assert not pan.is_gliding and not log
    assert pan.pan_by(5, -1e6) == (0, pytest.approx(-1820))


def test_destroying_a_gliding_view_lets_the_clock_rest(stage):
    pan = scroller(stage)
    stroke(stage, (50, 90), (50, 10))
    pan.actor.destroy()
    stage.advance(0.01)
    assert stage._clock.timeout() is None


def test_an_action_of_ones_own(stage):
    class Swipe(cp.Action):
        swiped = cp.SignalSlot[[]]()

        def on_press(self, event):
            self.start = event.x
            return True

        def on_motion(self, event):
            if event.x - self.start > 20:
                self.claim()
                self.cancel()
                self.swiped.emit()

    swipe = acting(stage, "row", Swipe())
    log = listen(listen([], "swiped", swipe), "clicked", acting(swipe.actor, "button", cp.ClickAction()))
    stroke(stage, (5, 5), (45, 5))
    assert log == ["row swiped"]


def lanes(stage, preview):
    """A card in a column that clips, and beside that, painted later, a place to drop it."""
    drag = cp.DragAction(preview=preview)
    card = cp.Actor(height=30, background_color="red", actions=[drag])
    column = box(stage, "from", 0, 0, 80, 150, layout=cp.BoxLayout("vertical", align="fill"), padding=10)
    column.clip_to_allocation = True
    column.add_child(card)
    box(stage, "to", 100, 0, 100, 150, background_color="blue", actions=[cp.DropAction()])
    return card, drag


def test_a_preview_is_carried_over_everything_while_the_actor_stays_in_its_layout(stage):
    card, drag = lanes(stage, cp.Clone)
    before = stage.snapshot()
    stroke(stage, (20, 20), (130, 100), let_go=False)
    expected = before.copy()
    expected[90:120, 120:180] = 255, 0, 0, 255
    assert (stage.snapshot() == expected).all() and (card.x, card.y) == (10, 10)
    release(stage, 130, 100)
    assert drag.drop_target.id == "to" and (stage.snapshot() == before).all()


@pytest.mark.parametrize("end", ["cancel", "card", "preview", "stage"])
def test_a_preview_of_ones_own_hides_no_drop_target_and_goes_however_the_drag_ends(stage, end):
    preview = cp.Actor(width=12, height=6, reactive=True)
    card, drag = lanes(stage, lambda actor: preview)
    stroke(stage, (40, 25), (130, 100), let_go=False)
    assert (preview.x, preview.y) == (124, 97) and drag.drop_target.id == "to"
    {"cancel": drag.cancel, "card": card.destroy, "preview": preview.destroy, "stage": stage.destroy}[end]()
    if end != "stage":
        move(stage, 140, 100)
    assert preview.is_destroyed


@pytest.mark.parametrize(("preview", "cause"), [(lambda actor: None, "must be an Actor"), (lambda actor: actor, "new")])
def test_a_bad_preview_is_named_and_the_actor_survives(stage, errors, preview, cause):
    card, _ = lanes(stage, preview)
    stroke(stage, (20, 20), (130, 100))
    assert cause in str(errors.pop()) and card.parent.id == "from"


def test_a_drag_does_not_jump_by_the_padding_and_margin_of_a_bin_layout(stage):
    stage.layout, stage.padding = cp.BinLayout(), (5, 0, 0, 20)
    stage.add_child(card := cp.Actor(width=40, height=40, margin=3, actions=[cp.DragAction()]))
    x, y = card.x, card.y
    stroke(stage, (x + 5, y + 5), (x + 35, y - 15))
    assert (card.x, card.y) == (x + 30, y - 20)


@pytest.mark.parametrize(("kind", "name"), [(cp.ClickAction, "is_held"), (cp.DragAction, "is_active")])
def test_only_an_action_sets_its_status(kind, name):
    for attempt in (lambda: kind(**{name: True}), lambda: setattr(kind(), name, True)):
        with pytest.raises(cp.InvalidValueError, match=f"{name} is read-only"):
            attempt()
