"""Scenes drawn under the eye of `Strict`, in place of the drivers that the tests cannot have."""

import numpy as np
import pytest

import clutterpy as cp
import renderlist as rl
from clutterpy import graph as g
from renderlist.gl import Renderer
from tests.engine.strict import Strict
from tests.graph.scenes import Painted, box, fill, four_cameras
from tests.oracles.model import BACKGROUND, Dice, Live
from tests.pictures import assert_color, assert_same

TWO_OUTPUTS = "vec4 fragment(vec4 color, vec2 uv) { output1 = color.bgra; return color; }"


@pytest.fixture
def check(monkeypatch, tmp_path):
    """Runs `frames()` twice, with different garbage in new targets. Returns the sources of the shaders that ran."""
    strict = Strict(monkeypatch)

    def run(frames):
        clean = list(frames())
        strict.garbage = 201
        for actual, expected in zip(frames(), clean, strict=True):
            assert_same(actual, expected)
        strict.validate(tmp_path)
        return b"".join(source for _, source in strict.shaders).decode()

    return run


def test_random_scenes(check):
    def frames():
        for seed in (1, 2, 5):
            dice = Dice(seed, 0.35)
            live = Live.random(dice)
            renderer = Renderer(live.list, background=BACKGROUND)
            for _ in range(3):
                yield renderer.snapshot()
                live.edit(dice)

    assert "#define RL_HAS_MASKED 1" in check(frames)


def test_effects_text_and_mipmaps(check):
    def frames():
        effects = [
            *(cp.BlurEffect(radius) for radius in (1, 2, 3.9, 20)),
            cp.DropShadowEffect(),
            cp.DesaturateEffect(),
            cp.PageTurnEffect(period=0.4),
            cp.ShaderEffect("vec4 effect(vec2 uv) { return source(uv.yx); }"),
        ]
        actors = [box(24 * index, 10, 30, 30, "teal", effects=[each]) for index, each in enumerate(effects)]
        actors += [
            cp.Text("Glyphs", y=60),
            cp.Image(np.random.default_rng(0).integers(0, 256, (301, 333, 3), np.uint8), y=90, width=30),
            box(60, 30, 60, 60, "#fff4", backdrop_blur=5, shadow_color="black", shadow_blur=4, corner_radius=8),
        ]
        with cp.Stage(200, 150, children=actors) as stage:
            yield stage.snapshot()

    sources = check(frames)
    assert all(word in sources for word in ("taps", "shade", "weights", "mirrored", "rl_reach", "half_size", "limit"))


def test_frame_graphs(check):
    def frames():
        with cp.Stage(200, 150) as stage:
            fill(stage).add_child(Painted(rl.Material("red", fragment_program=TWO_OUTPUTS)))
            graphs = [g.debug(kind) for kind in g.Debug]
            graphs += [four_cameras([g.Camera(60, 40, zoom, 20) for zoom in (0.5, 1, 2, 3)])]
            graphs += [g.Node(g.RenderTargetSelector(g.RenderTarget(*"abcd"), g.three_pass()), g.painter())]
            for stage.frame_graph in graphs:
                yield stage.snapshot()

    sources = check(frames)
    assert "#define RL_OUTPUTS 3" in sources and "#define RL_TINT 3" in sources


def test_the_gpu_table(check):
    def frames():
        boxes = [box(index % 20 * 10, index // 20 * 10, 9, 9, (index, 0, 0)) for index in range(200)]
        with cp.Stage(200, 150, children=boxes, options=rl.RenderOptions(gpu_draws=True)) as stage:
            for _ in range(6):
                stage.queue_redraw()
                yield stage.snapshot()

    assert "local_size_x" in check(frames)


def test_the_watcher_notices_a_feedback_loop(check, monkeypatch):
    from renderlist.gl import filters

    with cp.Stage(40, 40, children=[box(5, 5, 20, 20, "red", effects=[cp.DesaturateEffect()])]) as stage:
        run = filters.Filters.run

        def onto_itself(self, program, source, **given):
            monkeypatch.setattr(filters, "Surface", lambda *size: source)
            return run(self, program, source, **given)

        monkeypatch.setattr(filters.Filters, "run", onto_itself)
        with pytest.raises(AssertionError, match="reads what is being drawn"):
            stage.snapshot()


def test_an_array_uniform_may_be_longer_than_the_driver_keeps():
    # A driver may drop the elements after the last one that is read.
    program = "uniform vec4 tints[3]; vec4 fragment(vec4 color, vec2 uv) { return tints[0]; }"
    material = rl.Material(fragment_program=program, uniforms={"tints": [(0, 0, 1, 1), (1, 1, 1, 1), (1, 0, 0, 1)]})
    with cp.Stage(20, 20, children=[Painted(material)]) as stage:
        assert_color(stage.snapshot(), "blue")
