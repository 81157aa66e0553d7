import json
from pathlib import Path

import pytest

from clutterpy import InvalidValueError
from clutterpy import graph as g
from tests.graph.scenes import fill
from tests.pictures import assert_same

SAVED = Path(__file__).with_name("version-1.json")


def every_node():
    camera, target = g.Camera(80, 60, 1.5, 15), g.RenderTarget("albedo", "normal", size=(64, 48))
    geometry = g.RenderPassFilter("geometry", keys={"detail": 2}, parameters={"time": 1.5, "tint": "red"})
    lit = g.TechniqueFilter({"style": "lit"}, g.three_pass(), parameters={"normals": target["normal"]})
    extra = g.RenderStateSet(g.SortPolicy("front-to-back"), blend="multiply", color_mask="rg", depth_test=False)
    return g.Node(
        g.RenderTargetSelector(target, g.CameraSelector(camera, geometry)),
        g.RenderSurfaceSelector(None, g.CameraSelector(camera, g.LayerFilter((), lit, exclude=["b", "a"]), id="main")),
        g.Viewport((0.5, 0.25, 0.5, 0.5), g.ClearBuffers(g.NoDraw(), color=(200, 220, 240)), extra),
        g.DebugView("clips", g.RenderSurfaceSelector("other"), enabled=False),
    )


def test_a_file_of_version_1_loads_and_is_written_the_same(stage):
    stage.frame_graph = every_node()
    expected = fill(stage).snapshot()
    stage.frame_graph = loaded = g.load(SAVED)
    assert_same(stage.snapshot(), expected)
    assert g.to_json(loaded) == g.to_json(every_node()) == SAVED.read_text()
    assert loaded.find("main").camera is loaded.children[0].children[0].camera
    kinds = {kind for name in g.__all__ if isinstance(kind := getattr(g, name), type) and issubclass(kind, g.Node)}
    assert {type(node) for node in loaded.walk()} == kinds


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_loads_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "graph.json").write_text(SAVED.read_text(), encoding, newline="\r\n")
    assert g.to_json(g.load(path)) == SAVED.read_text()


class Inset(g.Node):
    fields = ("margin",)

    def __init__(self, margin, *children):
        super().__init__(*children)
        self.margin = margin

    def configure(self, view):
        return view.replace(viewport=(self.margin, self.margin, 1 - 2 * self.margin, 1 - 2 * self.margin))


def test_a_users_node_loads_only_when_its_class_is_given(tmp_path):
    g.save(graph := Inset(0.25, g.two_pass()), path := tmp_path / "graph.json")
    assert g.load(path, types=[Inset]).views() == graph.views()
    with pytest.raises(g.GraphError, match="Inset: there is no node of type 'Inset'"):
        g.load(path)


def document(*children, **more):
    return json.dumps(
        {"format": "renderlist-frame-graph", "version": 1, "root": {"type": "Node", "children": children}} | more
    )


def nested(depth):
    node = {"type": "Node"}
    for _ in range(depth):
        node = {"type": "Node", "children": [node]}
    return node


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "this is not JSON"),
        ("[" * 100_000, "this is not JSON"),
        ("[]", "this is not a frame graph"),
        (document(version=2), "of version 2"),
        (document(cameras=[]), "the document: expected an object"),
        (document(cameras={"a": {"x": 0}}), "cameras['a']: 'y' is missing"),
        (document(targets={"a": {"size": [0, 0]}}), "targets['a']: a target's size must be"),
        (document(7), "Node/?[0]: expected an object"),
        (document({"type": "os.system"}), "Node/os.system[0]: there is no node of type"),
        (
            document({"type": "Node"}, {"type": "ViewPort"}),
            "Node/ViewPort[1]: there is no node of type 'ViewPort'; did you mean",
        ),
        (document({"type": "Viewport", "rct": []}), "Node/Viewport[0]: there is no 'rct'; did you mean 'rect'"),
        (
            document({"type": "Viewport", "id": "map", "rect": [0, 0, 1]}),
            "Node/Viewport['map']: rect must be 4 numbers",
        ),
        (document({"type": "DebugView"}), "Node/DebugView[0]: 'kind' is missing"),
        (document({"type": "Node", "children": {}}), "Node/Node[0]: children must be a list"),
        (document({"type": "CameraSelector"}), "Node/CameraSelector[0]: it has no camera"),
        (document({"type": "CameraSelector", "camera": {"$camera": "a"}}), "CameraSelector[0]: there is no camera 'a'"),
        (
            document(
                {"type": "CameraSelector", "camera": {"$camera": "a", "attachment": "b"}},
                cameras={"a": {"x": 0, "y": 0}},
            ),
            "Node/CameraSelector[0]: ",
        ),
        (document(nested(120)), "100 deep"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_names_the_place_and_the_cause(text, message):
    with pytest.raises(g.GraphError) as caught:
        g.from_json(text)
    assert message in str(caught.value)


def test_a_failure_names_the_file_and_loses_nothing(tmp_path):
    path = tmp_path / "graph.json"
    with pytest.raises(g.GraphError, match=r"graph\.json: No such file"):
        g.load(path)
    path.write_text("{")
    with pytest.raises(g.GraphError, match=r"graph\.json: this is not JSON"):
        g.load(path)
    path.chmod(0o444)
    with pytest.raises(InvalidValueError, match=r"graph\.json: it is read-only"):
        g.save(g.three_pass(), path)
    assert path.read_text() == "{"
