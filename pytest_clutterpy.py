"""The pytest plugin of clutterpy.

pytest imports this in every project that has clutterpy installed, so it imports clutterpy only once a test asks
for a fixture or a folder of goldens turns up. Tests hand what they made to the controlling process inside their
reports, and only that process writes files: workers may be on other machines.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from clutterpy import Stage
    from clutterpy.testing import CheckError, Driver, Golden
    from clutterpy.testing.session import Session

_PLUGIN = "clutterpy-goldens"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clutterpy")
    group.addoption("--cp-update", action="store_true", help="write the goldens that are missing or differ")
    group.addoption("--cp-report", metavar="DIR", help="where failed comparisons go (default: clutterpy-report)")
    group.addoption("--cp-summary", metavar="FILE", help="write the failed and unused goldens there, in Markdown")
    group.addoption("--cp-fail-unused", action="store_true", help="fail the run if a golden is unused")
    group.addoption("--cp-delete-unused", action="store_true", help="delete the goldens that are unused")
    unset = "; with no limit set, a golden is judged by what was drawn"
    parser.addini("cp_tolerance", f"levels by which a channel may differ from its golden{unset}", default="")
    parser.addini("cp_max_pixels", f"how many pixels may differ from a golden{unset}", default="")
    parser.addini("cp_antialiasing", f"forgive differences in antialiasing{unset}", type="bool", default=None)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Goldens(config), _PLUGIN)


@pytest.fixture
def cp_environment() -> Iterator[None]:
    """Only bundled fonts, and a steady caret. An exception in a handler or timer fails the test."""
    from clutterpy.testing import reproducible

    with reproducible():
        yield


@pytest.fixture
def cp_stage(cp_environment: None) -> Iterator[Stage]:
    """A white, headless stage of 640 by 480, whose clock moves only when it is told to."""
    from clutterpy import Stage

    with Stage() as stage:
        yield stage


@pytest.fixture
def cp_driver(cp_stage: Stage) -> Driver:
    """A pointer and a keyboard for `cp_stage`."""
    from clutterpy.testing import Driver

    return Driver(cp_stage)


@pytest.fixture
def cp_golden(request: pytest.FixtureRequest, cp_environment: None) -> Golden:
    """Call it with a stage, an actor or an array to compare that with the test's golden picture."""
    from clutterpy.testing import Golden

    plugin: Any = request.config.pluginmanager.get_plugin(_PLUGIN)
    return Golden(request.node, plugin.outbox, partial(plugin.fail, request.node))


class _Goldens:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        #: What this process's comparisons have produced since the last report.
        self.outbox: list[dict[str, Any]] = []
        #: The failures of the running test, which are raised at its end. None between tests.
        self._deferred: list[CheckError] | None = None
        self._items: list[pytest.Item] = []
        #: Whether each file and folder that pytest looked into was collected without a skip or an error.
        self._collected: dict[Path, bool] = {}
        self._has_collected = False
        self._passed: set[str] = set()
        self._not_passed: set[str] = set()
        self._session: Session | None = None

    @property
    def session(self) -> Session:
        if self._session is None:
            from clutterpy.testing.session import Session

            self._session = Session(self._config)
        return self._session

    def fail(self, item: pytest.Item, error: CheckError) -> None:
        __tracebackhide__ = True
        from clutterpy.testing.deferred import defer

        if self._deferred is None:
            raise error
        self._deferred.append(defer(error, getattr(item, "obj", None)))

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._items.append(item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Iterator[None]:
        outcome: Any = yield
        passed = outcome.excinfo is None and outcome.get_result().passed
        self._collected[collector.path] = passed and self._collected.get(collector.path, True)

    def pytest_collection_modifyitems(self) -> None:
        self._has_collected = True

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        errors: list[CheckError] = []
        self._deferred = errors
        outcome: Any = yield
        self._deferred = None
        later = outcome.excinfo and outcome.excinfo[1]
        if errors and not isinstance(later, KeyboardInterrupt | pytest.exit.Exception):
            from clutterpy.testing.deferred import combined

            error = combined(errors)
            error.__context__ = later
            outcome.force_exception(error)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self) -> Iterator[None]:
        outcome: Any = yield
        # A subtest's report must not take along a failure that is yet to be raised.
        if self.outbox and not self._deferred:
            outcome.get_result().clutterpy = self.outbox[:]
            self.outbox.clear()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not hasattr(self._config, "workerinput"):
            if not report.passed:
                self._not_passed.add(report.nodeid)
            elif report.when == "call":
                self._passed.add(report.nodeid)
            for result in getattr(report, "clutterpy", ()):
                self.session.accept(report, result)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._count(getattr(node, "workeroutput", {}).get("clutterpy"))

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config: Any = self._config
        if hasattr(config, "workerinput"):
            config.workeroutput["clutterpy"] = self._census()
            return
        self._count(self._census())
        if self._session is not None or config.getoption("cp_summary"):
            self.session.census.passed = self._passed - self._not_passed
            if not self.session.finish() and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._session is not None and (lines := self._session.summary()):
            terminalreporter.section("clutterpy goldens")
            for line in lines:
                terminalreporter.line(line)

    def _count(self, found: dict[str, Any] | None) -> None:
        if found:
            for name, value in found.items():
                getattr(self.session.census, name).update(value)

    def _census(self) -> dict[str, Any] | None:
        """What this process has collected, as the members of a `Census`. None if the project has no goldens."""
        config = self._config
        files = {path for path in self._collected if path.is_file()} | {item.path for item in self._items}
        folders = {path.parent if path in files else path for path in files | self._collected.keys()}
        if not (
            config.getoption("cp_fail_unused")
            or config.getoption("cp_delete_unused")
            or any("cp_golden" in getattr(item, "fixturenames", ()) for item in self._items)
            or any(any(folder.glob("goldens/*/*.scene.json")) for folder in folders)
        ):
            return None
        from clutterpy.testing.golden import base_of

        def relative(path: Path) -> str:
            return Path(os.path.relpath(path, config.rootpath)).as_posix()

        is_narrowed = any("::" in each for each in config.args) or config.getoption("lf", False)
        is_whole = self._has_collected and not is_narrowed
        modules = [path for path in files if is_whole and path.suffix == ".py" and self._collected.get(path)]
        return {
            "owners": {base_of(item): item.nodeid for item in self._items},
            "modules": [relative(path.parent / "goldens" / path.stem) for path in modules],
            "folders": [relative(path / "goldens") for path in folders if (path / "goldens").is_dir()],
        }
