import random

import pytest

import clutterpy as cp
from clutterpy.inspector import Inspector
from clutterpy.inspector.tree import Tree
from clutterpy.stage import Timings
from clutterpy.testing import Driver, assert_cost, assert_idle, assert_no_leaks, compare
from tests.window.conftest import desktop  # noqa: F401
from tests.window.desktop import Client, shows, window_of, windowed, xdotool


def application():
    save = cp.Actor(id="save", x=20, y=20, width=90, height=30, background_color="tomato", corner_radius=6)
    save.add_child(cp.Text("Save", x=12, y=6, color="white"))
    save.add_action(cp.ClickAction())
    secret = cp.EditableText("hunter2", id="password", password=True, x=20, y=70, width=120)
    return cp.Stage(200, 150, title="Editor", children=[cp.Actor(id="form", children=[save, secret])])


@pytest.fixture
def inspector(cp_environment):
    with application() as stage:
        inspector = Inspector(stage)
        stage.snapshot()
        Driver(stage).press("f12")
        yield inspector


def listed(inspector, id):
    rows = [row.children for row in inspector.panel.find(id).children[0].children if row.visible and row.children]
    return [(row[0].text, row[1].text) for row in rows]


def test_the_panel(inspector, cp_golden, monkeypatch):
    stage = inspector.stage
    for frame in range(70):
        timings = Timings(0.001, 0.0005, 0.002 + 0.001 * (frame % 7), 0.004, 0.002)
        monkeypatch.setattr(cp.Stage, "timings", property(lambda stage, timings=timings: timings))
        stage.frame_drawn.emit()
    inspector.selected = stage.find("save").children[0]
    inspector.selected = stage.find("save")
    # These two lists grow with the toolkit.
    cp_golden(inspector.panel, mask=["counters", "properties"])


def test_hovering_a_row_outlines_its_actor_and_leaves_no_trace(inspector):
    stage, driver = inspector.stage, Driver(inspector.panel)
    before, actors = stage.snapshot(), list(stage.walk())
    driver.click("▸ Actor  #form", at=(3, 6))
    driver.hover("▸ Actor  #save")
    assert compare(before, stage.snapshot()).box == (19, 19, 111, 51)
    assert list(stage.walk()) == actors and stage.actor_at(25, 25).id == "save"
    stage.find("save").x += 30
    stage.update()
    assert compare(before, stage.snapshot()).box == (20, 19, 141, 51)
    assert_idle(stage)
    stage.find("save").x -= 30
    driver.press("f12")
    assert inspector.panel is None and compare(before, stage.snapshot())


def test_picking_selects_and_the_scene_hears_nothing(inspector):
    stage, heard = inspector.stage, []
    stage.find("save").actions[0].clicked.connect(heard.append)
    Driver(inspector.panel).click("Pick an actor")
    Driver(stage).click("save", at=(80, 15))
    assert inspector.selected.id == "save" and not inspector.picking and not heard
    assert {("background_color", "#ff6347"), ("width", "90")} <= set(listed(inspector, "properties"))
    Driver(stage).click("save")
    assert heard


def test_keys_walk_the_tree_and_no_password_shows(inspector):
    Driver(inspector.panel).press("down", "right", "down", "down", "down")
    assert inspector.selected.id == "password"
    assert not [each.text for each in inspector.panel.walk() if "hunter" in getattr(each, "text", "")]
    Driver(inspector.panel).press("left", "left")
    assert [name for name, _ in listed(inspector, "actors")] == ["▾ Stage", "▸ Actor  #form"]


def test_the_panel_follows_the_scene_and_then_rests(inspector):
    stage, driver = inspector.stage, Driver(inspector.panel)
    inspector.selected = stage.find("save")
    stage.find("save").background_color = "teal"
    stage.update()
    driver.settle()
    assert ("background_color", "#008080") in listed(inspector, "properties")
    assert ("draw_calls", str(stage.stats.draw_calls)) in listed(inspector, "counters")
    assert ("● draw", f"{1000 * stage.timings.draw:.2f} ms") in listed(inspector, "phases")
    assert_idle(inspector.panel)
    stage.find("form").destroy()
    stage.update()
    driver.settle()
    assert inspector.selected is None and len(listed(inspector, "actors")) == 1
    panel = inspector.panel
    stage.destroy()
    assert panel.is_destroyed


def test_debug_views_wrap_the_stages_own_graph(inspector):
    stage, driver = inspector.stage, Driver(inspector.panel)
    own, normal = stage.frame_graph, stage.snapshot()
    for name in "Overdraw", "Batches", "Depth", "Clips", "Damage":
        driver.click(name)
        assert inspector.view == name.lower() and list(stage.frame_graph.children) == [own]
        assert name == "Clips" or not compare(normal, stage.snapshot())
    inspector.close()
    assert stage.frame_graph is own and compare(normal, stage.snapshot())


def test_f12_works_under_a_grab_and_leaks_nothing(inspector):
    stage = inspector.stage
    with stage.grab(stage.find("save")):
        assert_no_leaks(stage, lambda: Driver(stage).press("f12", "f12"), repeat=2)
        Driver(stage).press("f12")
    assert inspector.panel is None


def test_a_long_list_costs_only_the_rows_in_view(inspector):
    inspector.stage.add_child(many := cp.Actor(children=[cp.Actor(id=str(index)) for index in range(5000)]))
    inspector.selected = many.children[4000]
    assert listed(inspector, "actors")[-1][0] == "Actor  #4000"
    with assert_cost(inspector.panel, actors_recorded=100):
        Driver(inspector.panel).scroll("actors", dy=10**6)
    assert listed(inspector, "actors")[-1][0] == "Actor  #4999"


def test_rows_agree_with_a_plain_walk():
    chance, actors = random.Random(3), [cp.Actor()]
    for _ in range(80):
        chance.choice(actors).add_child(child := cp.Actor())
        actors.append(child)
    tree = Tree(actors[0])

    def walk(actor, depth):
        yield actor, depth
        for child in actor.children if actor in tree.opened else ():
            yield from walk(child, depth + 1)

    for _ in range(60):
        tree.opened ^= {chance.choice(actors)}
        row = tree.reveal(shown := chance.choice(actors))
        expected, start = list(walk(actors[0], 0)), chance.randrange(30)
        assert tree.rows(start, start + 9) == (expected[start : start + 9], len(expected))
        assert expected[row][0] is shown


@windowed
def test_f12_opens_a_second_window():
    stage = application()
    inspector = Inspector(stage)

    def f12(window):
        xdotool("windowfocus", "--sync", window_of(window), "key", "F12")

    def person():
        yield shows(25, 40, (255, 99, 71))
        for close in f12, lambda panel: Client().ask_to_close(window_of(panel)), lambda panel: stage.hide():
            f12(stage)
            yield lambda: inspector.panel is not None
            xdotool("windowmove", window_of(inspector.panel), 300, 0)
            yield shows(303, 303, (0x12, 0x14, 0x1B))
            xdotool("mousemove", 400, 89, "mousemove", 400, 90)  # the row of the stage
            yield lambda: not shows(190, 140, (255, 255, 255))()
            close(inspector.panel)
            yield shows(190, 140, (255, 255, 255))
            assert inspector.panel is None
            xdotool("mousemove", 899, 699)

    steps, waiting = person(), [lambda: True]

    def step():
        if waiting[-1]():
            waiting.append(next(steps))

    stage.show(position=(0, 0))
    stage.call_every(0.02, step)
    stage.call_later(90, stage.hide)
    cp.run(stage)
    assert len(waiting) == 14 and inspector.panel is None
