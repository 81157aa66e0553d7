"""The quick part of the check in `tests/frozen`."""

from pathlib import Path

from clutterpy.freezing import hidden_imports, hook_folders


def test_the_hooks_name_what_is_imported_lazily_or_by_name():
    assert {each.name for each in Path(*hook_folders()).glob("*.py")} == {"hook-clutterpy.py", "hook-renderlist.py"}
    ours = hidden_imports("clutterpy")
    assert {"clutterpy.input.pinch", "clutterpy.widgets", "pyglet.window"} <= {*ours}
    assert {"clutterpy.media.video_file", "clutterpy.images.svg", "clutterpy.vector.drawing"} <= {*ours}
    assert "clutterpy.testing" not in ours
    assert {"renderlist.gl.overlay", "OpenGL.EGL", "OpenGL.WGL.offscreen"} <= {*hidden_imports("renderlist")}
