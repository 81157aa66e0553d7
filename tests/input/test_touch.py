import pytest

import clutterpy as cp
from clutterpy.testing import Driver

from .hands import box, listen, taken


@pytest.fixture
def stage():
    with cp.Stage(400, 300) as stage:
        yield stage


@pytest.fixture
def driver(stage):
    return Driver(stage)


def test_pointer_events_are_the_mouse_s_unless_told_otherwise():
    event = cp.PressEvent(1, 2, "right")
    assert (event.pointer_kind, event.pointer_id) == (cp.PointerKind.MOUSE, 0)
    with pytest.raises(cp.InvalidValueError, match="touch"):
        cp.PressEvent(1, 2, pointer_kind="tuch")
    with pytest.raises(cp.InvalidValueError, match="pointer_id"):
        cp.MotionEvent(1, 2, pointer_id="one")


def test_two_fingers_and_the_mouse_drag_three_actors(stage, driver):
    a, b, c = (box(stage, name, y=100 * row, actions=[cp.DragAction()]) for row, name in enumerate("abc"))
    driver.pointer_down(c)
    with driver.touch(a) as one, driver.touch(b) as other:
        one.move(by=(30, 0))
        other.move(by=(60, 10))
        driver.hover((125, 225))
        one.move(by=(10, 0))
    driver.pointer_up()
    assert [(each.x, each.y) for each in (a, b, c)] == [(40, 0), (60, 110), (100, 200)]
    assert len(stage._input.pointers) == len(stage._input.state.under) == 1


def test_a_second_finger_on_one_actor_does_not_disturb_the_first(stage, driver):
    outer = box(stage, "outer", width=200, height=200, actions=[cp.DragAction(), cp.ClickAction()])
    inner = box(outer, "inner", actions=[cp.DragAction(), cp.ClickAction()])
    log = listen([], "clicked", outer.actions[1], inner.actions[1])
    with driver.touch((10, 10)) as first:
        driver.tap((30, 30))
        with driver.touch((30, 30)) as second:
            second.move(by=(90, 90))
        first.move(by=(20, 0))
    assert (inner.x, inner.y, outer.x, log) == (20, 0, 0, [])


def test_a_finger_does_not_hover_and_clicks_only_where_it_lifts(stage, driver):
    button = box(stage, "button", actions=[click := cp.ClickAction()])
    log = listen(listen([], "entered left", button), "clicked double_clicked", click)
    with driver.touch(button):
        assert button.has_pointer and click.is_held and stage.pointer_position == (25, 25)
    assert taken(log) == ["button clicked"] and not button.has_pointer and stage.pointer_position is None
    driver.hover(button)
    with driver.touch(button) as finger:
        finger.move((200, 200))
        assert not click.is_held
    assert taken(log) == ["button entered"]


def test_two_taps_need_not_be_as_close_as_two_clicks(stage):
    log = listen([], "double_clicked", box(stage, "button", actions=[cp.ClickAction()]).actions[0])
    for number, x in enumerate((10, 25)):
        for kind in (cp.PressEvent, cp.ReleaseEvent):
            stage.dispatch(kind(x, 10, pointer_id=number, pointer_kind="touch"))
    assert log == ["button double_clicked"]


def test_an_actor_is_hovered_until_both_the_mouse_and_the_pen_have_left(stage, driver):
    kinds, actor = [], box(stage, "actor")
    for signal in (actor.entered, actor.left):
        signal.connect(lambda event: kinds.append((type(event), event.pointer_kind)))
    driver.hover(actor)
    stage.dispatch(cp.MotionEvent(5, 5, pointer_kind="pen"))
    driver.leave()
    assert actor.has_pointer
    stage.dispatch(cp.LeaveEvent(5, 5, pointer_kind="pen"))
    assert kinds == [(cp.EnterEvent, "mouse"), (cp.LeaveEvent, "pen")] and not actor.has_pointer


@pytest.mark.parametrize("kind", ["touch", "mouse"])
def test_a_cancelled_press_ends_its_gesture_with_no_click(stage, kind):
    actor = box(stage, "actor", actions=[drag := cp.DragAction()])
    log = listen(listen([], "released pointer_cancelled", actor), "ended cancelled", drag)
    for each, x in ((cp.PressEvent, 5), (cp.MotionEvent, 25), (cp.CancelEvent, 25), (cp.MotionEvent, 45)):
        stage.dispatch(each(x, 5, pointer_kind=kind))
    stage.dispatch(cp.CancelEvent(0, 0, pointer_kind=kind))
    assert log == ["actor cancelled", "actor pointer_cancelled"] and actor.x == 20


def test_escape_cancels_a_drag_and_goes_no_further(stage, driver):
    target = box(stage, "target", x=200, actions=[cp.DropAction()])
    note = box(stage, "note", actions=[cp.DragAction(preview=cp.Clone)])
    log = listen(listen([], "dropped", *target.actions), "key_pressed", stage)
    driver.pointer_down(note)
    driver.hover((225, 25))
    driver.press("escape")
    driver.pointer_up()
    assert log == [] and len(stage.children) == 2
    driver.press("escape")
    assert log == ["stage key_pressed"]


def test_a_grab_sees_the_second_half_of_the_double_click_that_began_it(stage, driver):
    counts, menu = [], box(stage, "menu", x=200)
    box(stage, "button", actions=[click := cp.ClickAction()])
    click.clicked.connect(lambda _: stage.grab(menu).pressed_outside.connect(lambda e: counts.append(e.click_count)))
    driver.click((5, 5), count=2)
    driver.click((5, 5))
    assert counts == [2, 1]


@pytest.mark.parametrize("how", ["hide", "destroy", "destroy the stage", "grab"])
def test_fingers_let_go_of_an_actor_that_can_no_longer_take_input(stage, driver, how):
    actor = box(stage, "actor", width=200, height=200, actions=[pinch := cp.PinchAction()])
    log = listen([], "began ended cancelled", pinch)
    with driver.touch((50, 50)), driver.touch((100, 50)) as finger:
        finger.move(by=(20, 0))
        if how == "hide":
            actor.visible = False
        elif how == "grab":
            stage.grab(box(stage, "dialog", x=300))
        else:
            (actor if how == "destroy" else stage).destroy()
        finger.move(by=(20, 0))
    assert log == ["actor began", "actor cancelled"] and not pinch.is_active


def test_a_pinch_keeps_the_content_under_both_fingers(stage, driver):
    view = box(stage, "view", x=20, y=10, width=180, height=140, scale_x=1.5, scale_y=1.5, rotation_z=10)
    photo = box(view, "photo", x=10, y=5, width=150, height=120)
    photo.add_action(cp.PinchAction(content=photo))
    with driver.touch(photo, at=(40, 40)) as one, driver.touch(photo, at=(90, 70)) as other:
        for a, b in (((-20, 5), (30, 40)), ((10, 60), (-15, -70))):
            one.move(by=a)
            other.move(by=b)
            assert photo.to_stage(40, 40) == pytest.approx(one.position, abs=1e-3)
            assert photo.to_stage(90, 70) == pytest.approx(other.position, abs=1e-3)


def test_a_pinch_tells_its_scale_rotation_and_centre(stage, driver):
    box(stage, "map", x=100, width=300, height=300, actions=[pinch := cp.PinchAction()])
    steps, log = [], listen([], "began ended cancelled", pinch)
    pinch.pinched.connect(lambda *step: steps.append(step))
    driver.pinch("map", 3, rotation=270, by=(10, -20))
    assert (pinch.scale, pinch.rotation, *pinch.center) == pytest.approx((3, 270, 160, 130))
    assert sum(step[1] for step in steps) == pytest.approx(270) and log == ["map began", "map ended"]


def test_a_pinch_keeps_to_its_limits_and_survives_fingers_that_meet(stage, driver):
    photo = box(stage, "photo", width=300, height=300)
    photo.add_action(cp.PinchAction(content=photo, max_scale=2, min_scale=0.5, rotates=False))
    driver.pinch(photo, 5, rotation=45)
    assert (photo.scale_x, photo.scale_y, photo.rotation_z) == pytest.approx((2, 2, 0))
    with driver.touch((100, 100)), driver.touch((200, 100)) as finger:
        finger.move((100, 100))
        finger.move((150, 100))
    assert photo.scale_x == pytest.approx(1)


def test_ctrl_and_the_wheel_pinch_round_the_pointer(stage, driver):
    photo = box(stage, "photo", width=300, height=300)
    photo.add_action(pinch := cp.PinchAction(content=photo))
    log = listen(listen([], "began ended", pinch), "scrolled", stage)
    driver.scroll((60, 90), dy=-240, modifiers={"ctrl"})
    assert (photo.scale_x, pinch.scale, *photo.to_stage(60, 90)) == pytest.approx((2, 2, 60, 90))
    assert taken(log) == ["photo began", "photo ended"]
    driver.scroll((60, 90), dy=48)
    pinch.wheel = False
    driver.scroll((60, 90), dy=48, modifiers={"ctrl"})
    assert log == ["stage scrolled"] * 2 and photo.scale_x == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_finger_turns_a_pan_into_a_pinch(stage, driver, order):
    view = box(stage, "view", width=400, height=300)
    photo = box(view, "photo", width=400, height=300)
    pan, pinch = cp.PanAction(content=photo, confined=False), cp.PinchAction(content=photo)
    view.actions = [pan, pinch][::order]
    with driver.touch((100, 100)) as one:
        one.move(by=(20, 0))
        with driver.touch((200, 100)) as other:
            other.move(by=(80, 0))
            assert pinch.is_active and not pan.is_active
    assert (photo.scale_x, *photo.to_stage(100, 100)) == pytest.approx((2, 120, 100))


def test_fingers_that_drag_or_tap_children_do_not_pinch_the_parent(stage, driver):
    board = box(stage, "board", width=400, height=300, actions=[pinch := cp.PinchAction()])
    a, b = (box(board, n, x=x, actions=[cp.DragAction(), cp.ClickAction()]) for n, x in (("a", 0), ("b", 200)))
    log = listen(listen([], "began", pinch), "clicked", a.actions[1], b.actions[1])
    with driver.touch(a), driver.touch(b):
        pass
    with driver.touch(a) as one, driver.touch(b) as other:
        one.move(by=(0, 50))
        other.move(by=(0, 70))
    assert (a.y, b.y, log) == (50, 70, ["b clicked", "a clicked"])


def test_a_swipe_is_quick_long_and_along_its_axis(stage, driver):
    box(stage, "card", width=400, height=300, actions=[swipe := cp.SwipeAction()])
    swipe.swiped.connect((found := []).append)
    for direction in cp.SwipeDirection:
        driver.swipe("card", direction)
    assert taken(found) == ["left", "right", "up", "down"] and swipe.velocity == pytest.approx((0, 1000))
    driver.swipe("card", "left", fling=False)
    driver.swipe("card", "left", seconds=1)
    driver.swipe("card", "left", distance=20, seconds=0.02)
    swipe.axis = "x"
    driver.swipe("card", "up")
    assert found == []
    driver.drag("card", by=(90, 30), seconds=0.1, fling=True)
    assert found == ["right"]


@pytest.mark.parametrize("momentum", [True, False])
def test_a_pan_s_velocity_is_the_pointer_s_and_then_the_glide_s(stage, driver, momentum):
    box(stage, "view", width=400, height=300, actions=[pan := cp.PanAction(momentum=momentum)])
    seen = []
    pan.ended.connect(lambda event: seen.append(pan.velocity))
    with driver.touch((50, 50)) as finger:
        for _ in range(2):
            stage.advance(0.2)
            assert pan.velocity == (0, 0)
            for _ in range(10):
                stage.advance(0.02)
                finger.move(by=(10, -2))
            assert pan.velocity == pytest.approx((500, -100))
    assert seen == [pytest.approx((500, -100))]
    driver.wait(0.1)
    assert pan.velocity[0] == pytest.approx(370.4 * momentum, abs=0.1)
    driver.settle()
    assert pan.velocity == (0, 0)


def test_a_lifted_finger_cannot_be_used_again(driver):
    (finger := driver.touch((5, 5))).cancel()
    with pytest.raises(cp.UsageError, match="left the screen"):
        finger.move(by=(1, 1))


def zoomable(stage, **properties):
    view = box(stage, "view", width=400, height=300)
    photo = box(view, "photo", **properties)
    view.actions = [pan := cp.PanAction(content=photo), cp.PinchAction(content=photo)]
    return photo, pan


@pytest.mark.parametrize("pivot", [(0, 0), (0.5, 0.5)])
def test_a_confined_pan_reaches_the_edges_of_pinched_content(stage, driver, pivot):
    photo, pan = zoomable(stage, width=400, height=300, pivot=pivot)
    driver.pinch((200, 150), 2)
    assert pan.pan_by(1000, 1000) == pytest.approx((200, 150))
    assert photo.to_stage(0, 0) == pytest.approx((0, 0))
    assert pan.pan_by(-1000, -1000) == pytest.approx((-400, -300))
    assert photo.to_stage(400, 300) == pytest.approx((400, 300))


def test_a_confined_pinch_leaves_no_gap_and_centres_what_is_too_small(stage, driver):
    photo, pan = zoomable(stage, y=50, width=400, height=200)
    driver.scroll((10, 60), dy=-480, modifiers={"ctrl"})
    driver.scroll((390, 290), dy=480, modifiers={"ctrl"})
    assert (photo.scale_x, photo.translation_x, photo.translation_y) == pytest.approx((1, 0, 0))
    photo.scale_x = photo.scale_y = 0.5
    pan.pan_by(0, 0)
    assert photo.to_stage(200, 100) == pytest.approx((200, 150)) and pan.pan_by(30, 30) == (0, 0)


def test_a_pan_with_no_pinch_is_confined_by_the_allocation_alone(stage):
    photo = box(view := box(stage, "view", width=400, height=300), "photo", width=500, height=300, scale_x=2, scale_y=2)
    view.add_action(pan := cp.PanAction(content=photo))
    assert pan.pan_by(-1000, -1000) == (-100, 0)
