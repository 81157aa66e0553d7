"""The tests that cannot run on every system, by what they need. `conftest.py` skips them, with that as the reason.

Tests of windows skip through their fixtures.
"""

import os
import shutil
import sys
from importlib.util import find_spec

_IS_LINUX = sys.platform == "linux"

#: For each need, whether it is met here, and the files or the starts of the names of the tests that have it.
NEEDS = {
    "Linux, for its limits on a process": (_IS_LINUX, ["test_limits.py"]),
    "Linux, for its variables that choose drivers, displays and fonts": (
        _IS_LINUX,
        [
            "engine/test_drawing.py::test_gl_3_3_core_is_enough",
            "graph/test_table.py::test_without_gl_4_3",
            "plugin/test_plugin.py::test_a_busy_scene_gives_the_same_bytes",
            "window/test_window.py::test_no_display",
            "test_cli.py::test_without_gl_the_advice",
            "test_cli.py::test_without_the_library_for_windows",
        ],
    ),
    "glslangValidator": (
        _IS_LINUX or shutil.which("glslangValidator") is not None,
        ["engine/test_strict_gl.py", "engine/test_drawing.py::test_every_shader_variant"],
    ),
    "Linux, for file names that are not text": (
        _IS_LINUX,
        ["widgets/views/test_applications.py::test_the_photo_browser_searches_and_zooms"],
    ),
    "Linux, for Chromium": (_IS_LINUX, ["plugin/test_report.py", "plugin/test_review_page.py"]),
    "Linux, for D-Bus": (_IS_LINUX, ["widgets/test_file_dialogs.py"]),
    "POSIX, for its pipes, links, permissions and error messages": (
        os.name == "posix",
        [
            "test_cli.py::test_a_failure_is_one_line",
            "test_cli.py::test_a_write_that_fails_half_way",
            "test_cli.py::test_output_goes_through_a_link",
            "test_cli.py::test_a_picture_that_is_replaced_keeps_its_permissions",
            "images/test_decoding.py::test_a_bad_file_is_named_and_changes_nothing[None",
            "plugin/test_accept.py::test_links",
            "plugin/test_diff_command.py",
            "text/test_text.py::test_system_fonts_are_found",
            "widgets/test_sheets.py::test_files_that_cannot_be_sheets",
        ],
    ),
    "the development tools: pip install '.[dev]'": (
        find_spec("mypy") is not None,
        ["types/test_checkers.py", "types/test_keywords.py"],
    ),
}


def missing_for(name):
    """What a file or a test lacks here, if anything. Its name is as in pytest's report."""
    name = name.removeprefix("tests/")
    return next((need for need, (is_met, names) in NEEDS.items() if not is_met and name.startswith(tuple(names))), None)
