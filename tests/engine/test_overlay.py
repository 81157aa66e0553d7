"""Drawing inside another program, with moderngl as the host."""

import sys
from contextlib import contextmanager

import moderngl
import numpy as np
import pytest

import clutterpy as cp
import renderlist as rl
from clutterpy import widgets as w
from renderlist.gl import Overlay, headless_context
from renderlist.gl.api import GL, pyopengl
from renderlist.gl.context import release_current
from tests.engine.test_contexts import needs_egl, on_a_new_thread
from tests.oracles.model import Dice, Live
from tests.pictures import assert_same, without

SIZE = 96, 64
TRIANGLE = {
    "vertex_shader": "#version 330\nin vec2 at; out vec2 uv; void main() { uv = at; gl_Position = vec4(at, 0, 1); }",
    "fragment_shader": "#version 330\nuniform sampler2D t; in vec2 uv; out vec4 c; void main() { c = texture(t, uv); }",
}
STATE = """ACTIVE_TEXTURE ARRAY_BUFFER_BINDING BLEND BLEND_DST_ALPHA BLEND_DST_RGB BLEND_EQUATION_ALPHA
BLEND_EQUATION_RGB BLEND_SRC_ALPHA BLEND_SRC_RGB COLOR_CLEAR_VALUE COLOR_WRITEMASK CULL_FACE CURRENT_PROGRAM
DEPTH_CLEAR_VALUE DEPTH_FUNC DEPTH_RANGE DEPTH_TEST DEPTH_WRITEMASK DITHER DRAW_FRAMEBUFFER_BINDING
ELEMENT_ARRAY_BUFFER_BINDING PACK_ALIGNMENT PACK_ROW_LENGTH PIXEL_PACK_BUFFER_BINDING PIXEL_UNPACK_BUFFER_BINDING
RASTERIZER_DISCARD READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING SCISSOR_BOX SCISSOR_TEST STENCIL_BACK_FAIL
STENCIL_BACK_FUNC STENCIL_BACK_PASS_DEPTH_FAIL STENCIL_BACK_PASS_DEPTH_PASS STENCIL_BACK_REF STENCIL_BACK_VALUE_MASK
STENCIL_BACK_WRITEMASK STENCIL_CLEAR_VALUE STENCIL_FAIL STENCIL_FUNC STENCIL_PASS_DEPTH_FAIL STENCIL_PASS_DEPTH_PASS
STENCIL_REF STENCIL_TEST STENCIL_VALUE_MASK STENCIL_WRITEMASK UNPACK_ALIGNMENT UNPACK_ROW_LENGTH UNPACK_SKIP_ROWS
VERTEX_ARRAY_BINDING VIEWPORT"""
DESKTOP_STATE = "CLIP_DISTANCE0 COLOR_LOGIC_OP FRAMEBUFFER_SRGB POLYGON_MODE PRIMITIVE_RESTART"


@contextmanager
def hosted():
    release_current()
    host = moderngl.create_context(standalone=True, **{"backend": "egl"} if sys.platform == "linux" else {})
    try:
        host.framebuffer([host.texture(SIZE, 4)], host.depth_renderbuffer(SIZE)).use()
        host.clear(0, 0, 1, 1)
        yield host
    finally:
        release_current()
        host.release()


@pytest.fixture
def host():
    with hosted() as host:
        yield host


def picture(source):
    data = source.read() if isinstance(source, moderngl.Texture) else source.read(components=4)
    return np.frombuffer(data, np.uint8).reshape(*source.size[::-1], 4)[::-1]


def state(is_es):
    def read(name):
        GL.glGetFloatv(getattr(GL, f"GL_{name}"), (values := np.zeros(4, np.float32)).ctypes.data)
        return values.tolist()

    found = {name: read(name) for name in STATE.split() + ([] if is_es else DESKTOP_STATE.split())}
    if not is_es and headless_context().gl_version >= (4, 5):
        found["clip"] = read("CLIP_ORIGIN"), read("CLIP_DEPTH_MODE")
    for unit in range(16):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        found[unit] = read("TEXTURE_BINDING_2D"), read("SAMPLER_BINDING")
    GL.glActiveTexture(int(found["ACTIVE_TEXTURE"][0]))
    return found


def make_a_mess(is_es):
    """Set all that could spoil a frame."""
    for name in ("BLEND", "CULL_FACE", "DEPTH_TEST", "RASTERIZER_DISCARD", "SCISSOR_TEST", "STENCIL_TEST"):
        GL.glEnable(getattr(GL, f"GL_{name}"))
    for unit, texture in enumerate(GL.glGenTextures(16)):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, int(texture))
        GL.glBindSampler(unit, GL.glGenSamplers(1))
    GL.glActiveTexture(GL.GL_TEXTURE0 + 3)
    for kind in (GL.GL_ARRAY_BUFFER, GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER):
        GL.glBindBuffer(kind, GL.glGenBuffers(1))
    for name, value in {
        "UNPACK_ALIGNMENT": 8,
        "UNPACK_ROW_LENGTH": 7,
        "UNPACK_SKIP_ROWS": 2,
        "PACK_ROW_LENGTH": 3,
    }.items():
        GL.glPixelStorei(getattr(GL, f"GL_{name}"), value)
    GL.glScissor(1, 2, 3, 4)
    GL.glColorMask(False, True, False, True)
    GL.glClearColor(0.1, 0.2, 0.3, 0.4)
    GL.glBlendFuncSeparate(GL.GL_ZERO, GL.GL_ONE, GL.GL_DST_COLOR, GL.GL_SRC_ALPHA)
    GL.glBlendEquationSeparate(GL.GL_MIN, GL.GL_MAX)
    GL.glDepthFunc(GL.GL_ALWAYS)
    GL.glDepthMask(False)
    GL.glClearDepthf(0.0)
    GL.glDepthRangef(1.0, 0.25)
    GL.glClearStencil(1)
    for face, number in ((GL.GL_FRONT, 2), (GL.GL_BACK, 4)):
        GL.glStencilFuncSeparate(face, GL.GL_LESS, number, 6 + number)
        GL.glStencilOpSeparate(face, GL.GL_ZERO, GL.GL_REPLACE, GL.GL_INCR + number // 4)
        GL.glStencilMaskSeparate(face, number)
    if not is_es:
        if headless_context().gl_version >= (4, 5):
            GL.glClipControl(GL.GL_UPPER_LEFT, GL.GL_ZERO_TO_ONE)
        GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_LINE)
        for name in ("CLIP_DISTANCE0", "COLOR_LOGIC_OP", "FRAMEBUFFER_SRGB", "PRIMITIVE_RESTART"):
            GL.glEnable(getattr(GL, f"GL_{name}"))


@needs_egl
@pytest.mark.parametrize("kind", ["desktop", "es"])
@on_a_new_thread
def test_frames_are_right_whatever_the_host_has_set_and_it_finds_that_again(kind, monkeypatch):
    def frames(make):
        dice = Dice(2, 0.35)
        live = Live.random(dice)
        renderer = make(live.list)
        for _ in range(3):
            yield renderer
            live.edit(dice)

    pyopengl("GL")
    monkeypatch.setenv("RENDERLIST_GL", kind)
    expected = [each.snapshot() for each in frames(rl.gl.Renderer)]
    is_es = headless_context().is_es
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture := GL.glGenTextures(1))
    GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *SIZE, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None)
    make_a_mess(is_es)
    before = state(is_es)
    for overlay, right in zip(frames(Overlay), expected, strict=True):
        overlay.draw(texture=texture)
        assert_same(overlay.read(), right)
        assert state(is_es) == before
    with pytest.raises(rl.InvalidValueError, match="no framebuffer 999"):
        overlay.draw(framebuffer=999)
    assert state(is_es) == before


@needs_egl
@on_a_new_thread
def test_translucent_boxes_are_filled_whatever_the_host_has_set():
    def striped():
        painter = rl.Painter(render_list := rl.RenderList(300, 200))
        with painter.marker():
            painter.rectangle(0, 0, 300, 150, (13, 200, 77))
            painter.rectangle(0, 50, 300, 40, (250, 3, 99, 37))
        return render_list

    pyopengl("GL")
    expected = rl.gl.Renderer(striped(), options=without("fills")).snapshot()
    if not headless_context()._device.can_fill or "llvmpipe" not in headless_context().renderer:
        pytest.skip("only llvmpipe fills")
    make_a_mess(False)
    before, overlay = state(False), Overlay(striped())
    # This frame draws the table of blends, and reads it back.
    assert_same(overlay.snapshot(), expected)
    assert (overlay.stats.draw_calls, overlay.stats.pixels_filled) == (0, 300 * (200 + 150 + 40))
    assert state(False) == before


def test_a_stage_lies_over_each_of_the_host_s_frames(host):
    texture = host.texture((1, 1), 4, bytes((0, 255, 0, 255)))
    corners = host.buffer(np.array([-1, -1, 1, -1, 0, 1], np.float32))
    triangle = host.vertex_array(host.program(**TRIANGLE), corners, "at")
    texture.use()  # once: the host counts on its state

    def draw_game():
        host.clear(0, 0, 1, 1)
        triangle.render()
        return picture(host.fbo).copy()

    game = draw_game()
    box = cp.Actor(y=8, width=20, height=10, background_color=(255, 0, 0, 128))
    with cp.Stage(children=[box]) as stage:
        overlay = cp.Overlay(stage)
        cp.PropertyTransition(box, "x", 60, duration=3, mode="linear").start()
        for x in (20, 40, 60, 60):
            assert_same(draw_game(), game)
            overlay.draw(1)
            expected = game.astype(float)
            expected[8:18, x : x + 20] = expected[8:18, x : x + 20] * 127 / 255 + (128, 0, 0, 128)
            assert np.abs(picture(host.fbo) - expected).max() <= 1
            assert stage.stats.pixels_redrawn < 1000 or x == 20
        assert (stage.width, stage.height) == SIZE


def test_it_draws_upright_into_a_texture_a_multisampled_framebuffer_or_a_viewport(host):
    mark = cp.Actor(width=4, height=2, background_color="red")
    with cp.Stage(10, 8, children=[mark]) as stage:
        overlay, texture = cp.Overlay(stage, resize=False), host.texture((10, 8), 4, b"\xff" * 320)
        overlay.draw(texture=texture.glo, blend=False)
        assert_same(picture(texture), stage.snapshot())
        assert picture(texture)[0, 0].tolist() == [255, 0, 0, 255] and not picture(texture)[2:].any()

        samples, plain = host.simple_framebuffer((10, 8), samples=4), host.simple_framebuffer((10, 8))
        samples.clear()
        overlay.draw(framebuffer=samples.glo)
        host.copy_framebuffer(plain, samples)
        assert_same(picture(plain), stage.snapshot())

        overlay.draw(viewport=(30, 20, 3, 40))
        assert np.argwhere(picture(host.fbo)[..., 0]).tolist() == [[y, x] for y in (4, 5) for x in (30, 31, 32)]
        with pytest.raises(cp.InvalidValueError, match="GL name"):
            overlay.draw(texture=texture)


def test_an_overlay_goes_on_in_the_host_s_next_context_and_can_be_headless_again():
    with cp.Stage(children=[cp.Text("Again", color="white")]) as stage:
        overlay, pictures = cp.Overlay(stage), []
        for _ in range(3):
            with hosted() as host:
                overlay.draw()
                pictures.append(picture(host.fbo))
        assert pictures[0][..., 0].any()
        assert_same(pictures[1], pictures[0])
        assert_same(pictures[2], pictures[0])
        with pytest.raises(cp.UsageError, match="none is current"):
            overlay.draw()
        overlay.close()
        assert_same(stage.snapshot()[..., 3:], pictures[0][..., :1])


def test_dispatch_says_whose_an_event_was():
    clicks, field = [], w.TextField(y=50, width=90)
    button = w.Button("Go", width=90, on_click=lambda: clicks.append(1))
    with cp.Stage(200, 100, theme="dark", children=[button, field]) as stage:
        stage.update()
        send = cp.Overlay(stage).dispatch
        assert stage.background_color.alpha == 0
        assert send(cp.PressEvent(9, 9)) and send(cp.ReleaseEvent(9, 9)) and clicks == [1]
        assert not send(cp.KeyPressEvent("w"))
        assert send(cp.PressEvent(9, 60)) and send(cp.MotionEvent(150, 60)) and send(cp.ReleaseEvent(150, 60))
        assert send(cp.KeyPressEvent("w")) and send(cp.TextEvent("w")) and field.text == "w"
        assert not (send(cp.PressEvent(150, 9)) or send(cp.MotionEvent(9, 9)) or send(cp.ReleaseEvent(9, 9)))
        assert not send(cp.KeyPressEvent("w")) and not send(cp.TextEvent("w")) and field.text == "w"


def test_a_background_that_was_asked_for_stays():
    with cp.Stage(background_color="#0008") as stage:
        assert cp.Overlay(stage).stage.background_color.alpha == 0x88


@needs_egl
def test_the_demo_is_played_in_pyglet_s_window(python, display):
    code = """
        import sys
        sys.path.insert(0, "demos")
        import pyglet, overlay

        def run():
            (window,) = pyglet.app.windows
            window._allow_dispatch_event = True
            def frame():
                window.dispatch_event("on_draw")
                return bytes(pyglet.image.get_buffer_manager().get_color_buffer().get_image_data().get_bytes())
            first = frame()
            print(first == frame() == frame(), list(first[(800 * 478 + 126) * 4 :][:3]))
            x, y = stage.find("paused").to_stage(8, 8)
            for name in ("on_mouse_press", "on_mouse_release"):
                window.dispatch_event(name, x, 499 - y, 1, 0)
            print(stage.find("paused").checked, frame() != first)

        pyglet.app.run = run
        overlay.play(stage := overlay.build())
    """
    assert python(code, DISPLAY=display).splitlines() == ["True [25, 29, 46]", "True True"]
