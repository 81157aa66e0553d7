"""What PyInstaller cannot find by following import statements. Its entry point and the files in `hooks` call this."""

from __future__ import annotations

import re
from importlib.util import find_spec
from pathlib import Path

import renderlist

_FOLDERS = {"clutterpy": Path(__file__).parent, "renderlist": Path(renderlist.__file__).parent}
#: A program that wants one of these imports it itself.
_TOOLS = {"__main__", "cli", "freezing", "hooks", "keywords", "testing"}
_BY_NAME = re.compile(r'\b(import_module|extra|pyopengl)\("([\w.]+)"\)')


def hook_folders() -> list[str]:
    return [str(_FOLDERS["clutterpy"] / "hooks")]


def hidden_imports(package: str) -> list[str]:
    """A package's own modules, which are imported on first use, and those that it imports by name."""
    found = set()
    for path in _FOLDERS[package].rglob("*.py"):
        parts = path.relative_to(_FOLDERS[package]).with_suffix("").parts
        if parts[0] not in _TOOLS:
            found.add(".".join((package, *parts)).removesuffix(".__init__"))
            for function, name in _BY_NAME.findall(path.read_text("utf-8")):
                found.add(f"OpenGL.{name}" if function == "pyopengl" else name)
    # Some are optional or of another system, and PyOpenGL makes its raw modules from tables.
    return sorted(name for name in found if find_spec(name.partition(".")[0]) and not name.startswith("OpenGL.raw"))
