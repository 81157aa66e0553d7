"""`clutterpy record`: runs a program, and writes what a person does in its windows as a test.

The `Recorder` keeps steps in memory, each with several ways to name its target. Only at the end is it known which
texts are passwords, so only then does `script` choose among the names, and write anything.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from renderlist import InvalidValueError

from ..files import check_output
from ..program import check_program, run_as_main
from .recorder import Recorder
from .script import identifier, script_of


def record(program: Path, arguments: Sequence[str] = (), output: Path | None = None) -> None:
    """The test is also written if the program fails or is interrupted. No file is ever replaced."""
    check_program(program)
    stem = f"test_{identifier(program)}"
    if output is None:
        output = _unused(Path(f"{stem}.py"))
    check_output(output, ".py")
    if output.exists():
        raise InvalidValueError(f"cannot write {output}: it exists")
    # The program may change the working directory.
    source, output, recorder = program.resolve(), output.resolve(), Recorder()
    try:
        with ExitStack() as undo:
            recorder.listen(undo)
            run_as_main(program, arguments)
    finally:
        if recorder.stages:
            text = script_of(recorder, source, arguments, output.parent)
            with (output := _unused(output)).open("x", encoding="utf-8") as file:
                file.write(text)
            print(f"Wrote {output}")
    if not recorder.stages:
        raise InvalidValueError(f"there is nothing to write: {program} showed no stage")


def _unused(path: Path) -> Path:
    paths = (path.with_stem(f"{path.stem}_{number}") if number > 1 else path for number in count(1))
    return next(each for each in paths if not each.exists())
