"""Every Python block of the manual runs, and its links lead somewhere."""

import re

import pytest

import clutterpy as cp
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page):
    return list(re.finditer(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cp, "run", lambda *stages: [stage.snapshot() for stage in stages])
    namespace = {"__name__": "__main__"}
    for block in blocks_of(page):
        # Leading newlines make a traceback give the page's own line numbers.
        lines = block.string.count("\n", 0, block.start(1))
        exec(compile("\n" * lines + block[1], str(page), "exec"), namespace)
    assert len(namespace) > 2


def test_links_lead_to_files_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(
            r"\]\((?!\w+:)([^)#\s]+)[^)]*\)", re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
        ):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
