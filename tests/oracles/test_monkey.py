"""A few of the monkey's runs, and proof that each of its judges catches a planted fault."""

from collections import Counter
from pathlib import Path

import pytest

import clutterpy as cp
from tests.oracles.monkey.cli import main, read_lines
from tests.oracles.monkey.generator import generate
from tests.oracles.monkey.judges import play
from tests.oracles.monkey.shrink import shrink

CASES = sorted((Path(__file__).parent / "monkey" / "cases").glob("*.txt"))
STEPS = 110


@pytest.mark.parametrize("seed", range(4))
def test_a_random_run_has_no_fault(seed):
    failure = play(generate(seed, STEPS), counts := Counter())
    assert failure is None, f"{failure}\npython -m tests.oracles.monkey --seed {seed} --runs 1 --steps {STEPS}"
    assert counts["frames"] > 20


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_run_that_once_failed_has_no_fault(path):
    failure = play(read_lines(path))
    assert failure is None, str(failure)


class Forgetful(cp.Actor):
    """Its ink and side change without a redraw or a new layout."""

    ink, side = "red", 20

    def content_size(self, width, height):
        return self.side, self.side

    def paint(self, painter):
        painter.rectangle(0, 0, self.width, self.height, self.ink)


class Lazy(Forgetful):
    """It is redrawn only when its allocation is read."""

    @property
    def allocation(self):
        self.queue_redraw()
        return super().allocation


class Late(Lazy):
    """Its paint changes its ink, and asks for no further frame."""

    def paint(self, painter):
        super().paint(painter)
        self.ink = "blue"


@pytest.fixture
def plant(monkeypatch):
    """Gives the lines that put an actor of a faulty class on the stage, as `a99`, and draw it."""

    def plant(cls):
        monkeypatch.setattr(cp, "Planted", cls, raising=False)
        return ["new('a99', 'cp.Planted()')", "add(s0, a99)", "frame()"]

    return plant


@pytest.mark.parametrize(
    ("cls", "lines", "kind"),
    [
        (Lazy, ["put('a99', 'ink', '\"blue\"')", "frame()"], "twin"),
        (Forgetful, ["put('a99', 'ink', '\"blue\"')", "check()"], "fresh pixels"),
        (Forgetful, ["put('a99', 'side', '30')", "check()"], "fresh layout"),
        (Late, [], "redraw"),
        (Forgetful, ["a99.ink = 'no colour'; a99.queue_redraw()", "frame()"], "frame InvalidValueError"),
        (Forgetful, ["s0.call_later(0, lambda: 1 / 0)", "tick(1)"], "handler ZeroDivisionError"),
        (Forgetful, ["a99.no_such_method()"], "raised AttributeError"),
        (Forgetful, ["no_such_command()"], "raised NameError"),
    ],
)
def test_the_judges_catch_a_planted_fault(plant, cls, lines, kind):
    assert play([*plant(cls), *lines]).kind.startswith(kind)


def test_the_subjects_last_frame_is_drawn_again_too(plant):
    assert play([*plant(Late), "check()"], with_twin=False).kind == "redraw"


def test_a_refused_line_is_no_fault(plant):
    assert play([*plant(Lazy), "add(a99, a99)", "missing.destroy()", "a7.destroy()", "check()"]) is None


def test_a_failing_run_shrinks_to_the_lines_that_matter(plant):
    needed = [*plant(Lazy), "put('a99', 'ink', '\"blue\"')", "frame()"]
    noise = ["new('a0', 'cp.Actor()')", "add(s1, a0)", "key('tab', [])", "put('a0', 'x', '5')", "write(3)"]
    lines = [line for pair in zip(noise, needed, strict=True) for line in pair] + ["check()"]
    shrunk, failure = shrink(lines, play(lines), seconds=600)
    assert (shrunk, failure.kind) == (needed, "twin")


def test_a_printed_or_saved_failure_can_be_replayed(tmp_path, capsys):
    (run := tmp_path / "run.txt").write_text("seed 7: as it was printed\n    write(1)\n\n    1 / 0\n    frame()\n")
    assert main(["--replay", str(run), "--save", str(tmp_path / "saved"), "--shrink", "600"]) == 1
    assert "division by zero\n    1 / 0\n0 of 1 runs passed" in capsys.readouterr().out
    assert read_lines(tmp_path / "saved/run.txt") == ["1 / 0"]


def test_several_jobs_report_what_one_does(capsys):
    arguments = ["--seed", "2", "--runs", "2", "--steps", "3"]
    alone = main(arguments), capsys.readouterr().out
    assert (main([*arguments, "--jobs", "2"]), capsys.readouterr().out) == alone


def test_global_state_is_left_alone(python):
    python("""
        import warnings
        import clutterpy as cp
        import clutterpy.testing, clutterpy.widgets

        def state():
            cp.use_system_fonts(fonts := cp.use_system_fonts(True))
            return fonts, cp.EditableText.caret_blinks, list(warnings.filters)

        before = state()
        from tests.oracles.monkey import cli
        assert state() == before
        cli.play(["write(1)"])
        assert state() == before
    """)
