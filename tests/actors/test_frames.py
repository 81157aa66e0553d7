"""A change made in any handler or phase is in that frame, or leaves `needs_frame` true."""

from itertools import pairwise

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from tests.pictures import assert_color, assert_same


def box(color="red", **properties):
    return cp.Actor(**{"width": 10, "height": 10, "background_color": color, **properties})


def test_children_follow_a_container_that_is_recoloured_and_resized_in_one_frame():
    def scene(width, color):
        bar = cp.Actor(layout=cp.BinLayout(), x_expand=True, background_color=color, children=[box()])
        return cp.Stage(width, 20, layout=cp.BinLayout(), children=[bar]), bar

    stage, bar = scene(200, "white")
    stage.snapshot()
    bar.background_color = "gold"
    stage.width = 300
    assert_same(stage.snapshot(), scene(300, "gold")[0].snapshot())
    assert not stage.needs_frame


def test_a_button_that_is_disabled_while_its_neighbour_grows_keeps_its_label_in_the_middle():
    def scene(text, enabled):
        parts = w.Label(text), w.Button("Go", x_expand=True, enabled=enabled)
        stage = cp.Stage(300, 40, layout=cp.BinLayout(), children=[w.Row(*parts)])
        w.StyleSheet("* { transition: none }").attach(stage)
        return stage, *parts

    stage, label, button = scene("a", True)
    stage.snapshot()
    button.enabled, label.text = False, "a longer label"
    assert_same(stage.snapshot(), scene("a longer label", False)[0].snapshot())


def table(**properties):
    return w.Table([(1, 2, 3)], [w.TableColumn(title, index) for index, title in enumerate("ABC")], **properties)


@pytest.mark.parametrize(("before", "after"), [(400, 600), (600, 400), (600, 200)])
def test_a_tables_headers_stay_over_their_columns_when_the_window_is_resized(before, after):
    stage = cp.Stage(before, 80, layout=cp.BinLayout(), children=[table()])
    stage.snapshot()
    stage.width = after
    assert_same(stage.snapshot(), cp.Stage(after, 80, layout=cp.BinLayout(), children=[table()]).snapshot())


def test_a_table_with_a_padded_header_comes_to_rest():
    stage = cp.Stage(600, 300, children=[view := table()])
    w.StyleSheet("Table .header { padding: 0 8px }").attach(stage)
    widths = [(stage.update(), view.width)[1] for _ in range(4)]
    assert widths == [widths[0]] * 4 and not stage.needs_frame


def test_a_tables_natural_width_does_not_depend_on_the_width_it_once_had(stage):
    stage.add_child(view := table())
    stage.snapshot()
    natural, view.width = view.width, 700
    stage.snapshot()
    view.width = None
    stage.snapshot()
    assert view.width == natural


def test_a_long_chain_of_allocation_handlers_ends_within_one_frame(stage):
    links = [cp.Actor(width=1, height=1) for _ in range(500)] + [box(y=20)]
    for link, following in pairwise(links):
        link.allocation_changed.connect(lambda new, following=following: setattr(following, "x", new.x1))
    stage.add_child(cp.Actor(children=links[::-1]))
    stage.snapshot()
    links[0].x = 50
    assert_color(stage.snapshot()[20:30, 50:60], "red")
    assert not stage.needs_frame


def test_a_handler_may_resize_the_stage(stage):
    stage.add_child(actor := box())
    actor.allocation_changed.connect(lambda new: setattr(stage, "width", new.x2 + 30))
    assert stage.snapshot().shape[1] == 40 and not stage.needs_frame


def test_a_handler_that_hides_the_focused_widget_takes_the_focus_in_that_frame(stage):
    button, other, lost = w.Button("a"), box(), []
    stage.add_child(w.Column(button, other))
    stage.key_focus = button
    stage.snapshot()
    button.focus_lost.connect(lambda: setattr(other, "background_color", "blue") or lost.append(1))
    other.allocation_changed.connect(lambda new: setattr(button, "visible", False))
    other.height = 20
    pixels, (x, y) = stage.snapshot(), other.to_stage(5, 5)
    assert lost == [1] and stage.key_focus is None
    assert_color(pixels[int(y) : int(y) + 5, int(x) : int(x) + 5], "blue")


def test_a_menu_follows_an_anchor_that_a_handler_moves():
    def scene(width):
        anchor, leader = w.Button("a"), box(width=width)
        leader.allocation_changed.connect(lambda new: setattr(anchor, "x", new.x2))
        stage = cp.Stage(300, 150, children=[leader, anchor])
        stage.snapshot()
        w.Menu(w.MenuItem("one")).open(anchor)
        stage.advance(1)
        stage.snapshot()
        return stage, leader

    stage, leader = scene(10)
    leader.width = 80
    assert_same(stage.snapshot(), scene(80)[0].snapshot())


def test_what_a_paint_changes_is_laid_out_in_the_same_frame(stage):
    bar = cp.Actor(y=20, width=30, layout=cp.BinLayout(), background_color="white", children=[box()])

    class Meddler(cp.Actor):
        def paint(self, painter):
            bar.width = 110

    stage.add_child(Meddler(width=1, height=1))
    stage.add_child(bar)
    assert_color(stage.snapshot()[20:30, 50:60], "red")


def test_what_a_manager_changes_while_it_arranges_is_laid_out(stage):
    class Widening(cp.BoxLayout):
        def arrange(self, children, width, height):
            super().arrange(children, width, height)
            children[0].actor.width = 40

    stage.add_child(cp.Actor(layout=Widening(), children=[box("blue"), box()]))
    assert_color(stage.snapshot()[:10, 40:50], "red")
    assert not stage.needs_frame


def test_content_that_asks_for_a_relayout_but_keeps_its_size_is_no_error(stage):
    class Anxious(cp.Actor):
        def content_size(self, width, height):
            self.queue_relayout()
            return 10, 10

    stage.add_child(cp.Actor(layout=cp.BoxLayout(), children=[Anxious(), box()]))
    assert_color(stage.snapshot()[:10, 10:20], "red")
    assert not stage.needs_frame


def test_a_manager_that_resets_and_sets_a_size_each_time_settles(stage):
    runs = []

    class Fitting(cp.BoxLayout):
        def arrange(self, children, width, height):
            runs.append(1)
            children[0].actor.width = None
            children[0].actor.width = 40
            super().arrange(children, width, height)

    stage.add_child(cp.Actor(width=100, layout=Fitting(), children=[box("blue"), box()]))
    assert_color(stage.snapshot()[:10, 40:50], "red")
    assert not stage.needs_frame and len(runs) <= 3


def test_a_handler_may_destroy_the_stage(stage):
    stage.add_child(actor := box())
    actor.allocation_changed.connect(lambda new: stage.destroy())
    assert stage.update() and stage.is_destroyed


def test_a_users_error_rebuilds_nothing(stage):
    class Faulty(cp.Actor):
        is_broken = False

        def paint(self, painter):
            painter.rectangle(0, 0, 10, 10, self.children[3] if self.is_broken else "red")

    stage.add_child(actor := Faulty())
    stage.snapshot()
    before, actor.is_broken = stage.render_list, True
    for _ in range(3):
        actor.queue_redraw()
        with pytest.raises(IndexError):
            stage.snapshot()
    assert_color(stage.snapshot()[:10, :10], "red")
    assert stage.render_list is before


def test_the_tab_order_follows_a_property_that_a_subclass_declares_again(stage):
    class Stop(cp.Actor):
        focusable = cp.Property(lambda value, name: value, True)

    stage.add_child(cp.Actor(children=(stops := [Stop(), Stop(), Stop()])))
    assert stage.move_focus() is stops[0]
    stops[1].focusable = False
    assert stage.move_focus() is stops[2]


def growing_by_handler():
    actor = box(id="culprit")
    actor.allocation_changed.connect(lambda new: setattr(actor, "width", new.width + 1))
    return actor


def growing_by_content():
    class Growing(cp.Actor):
        side = 0

        def content_size(self, width, height):
            self.side += 1
            self.queue_relayout()
            return self.side, 10

    return Growing(id="culprit")


def flipping_by_manager():
    class Flipping(cp.BoxLayout):
        def arrange(self, children, width, height):
            super().arrange(children, width, height)
            children[0].actor.height = 30 - children[0].natural_size[1]

    return cp.Actor(id="culprit too", layout=Flipping(), children=[box(id="culprit")])


def growing_by_constraint():
    class Greedy(cp.BinLayout):
        def arrange(self, children, width, height):
            rule.offset += 1

    rule = cp.BindConstraint(box(), "width")
    return cp.Actor(id="culprit", layout=Greedy(), constraints=[rule], children=[box()])


@pytest.mark.parametrize("make", [growing_by_constraint, growing_by_handler, growing_by_content, flipping_by_manager])
def test_a_layout_that_does_not_settle_stops_with_one_error_that_names_the_actor(stage, make):
    stage.add_child(box("blue", y=100))
    stage.add_child(make())
    with pytest.raises(cp.UsageError, match=r"the layout of <\w+ 'culprit.*does not settle"):
        stage.update()
    assert not stage.needs_frame
    assert_color(stage.snapshot()[100:110, :10], "blue")


def test_hover_that_keeps_changing_leaves_a_frame_needed(stage):
    stage.add_child(shy := box(reactive=True))
    shy.entered.connect(lambda event: setattr(shy, "x", 50))
    shy.left.connect(lambda event: setattr(shy, "x", 0))
    stage.dispatch(cp.MotionEvent(5, 5))
    stage.update()
    assert stage.needs_frame
    stage.dispatch(cp.MotionEvent(100, 100))
    stage.update()
    assert not stage.needs_frame


def test_a_transition_of_x_announces_each_allocation(stage):
    stage.add_child(actor := box())
    stage.snapshot()
    seen = []
    actor.allocation_changed.connect(lambda new: seen.append(new.x1))
    with actor.easing(1, "linear"):
        actor.x = 100
    for _ in range(4):
        stage.advance(0.25)
        stage.update()
    assert seen == [25, 50, 75, 100]
