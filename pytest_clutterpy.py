"""The pytest plugin of clutterpy.

pytest imports this in every project that has clutterpy installed, so it imports clutterpy only once a test asks
for a fixture or a folder of goldens turns up. Tests hand what they made to the controlling process inside their
reports, and only that process writes files: workers may be on other machines.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from clutterpy import Stage
    from clutterpy.testing import Driver, Golden
    from clutterpy.testing.session import Session

_PLUGIN = "clutterpy-goldens"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clutterpy")
    group.addoption("--cp-update", action="store_true", help="write the goldens that are missing or differ")
    group.addoption("--cp-report", metavar="DIR", help="where failed comparisons go (default: clutterpy-report)")
    parser.addini("cp_tolerance", "levels by which a channel may differ from its golden", default="0")
    parser.addini("cp_max_pixels", "how many pixels may differ from a golden", default="0")
    parser.addini("cp_antialiasing", "forgive differences in antialiasing", type="bool", default=False)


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
    return Golden(request.node, plugin.outbox)


class _Goldens:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        #: What this process's comparisons have produced since the last report.
        self.outbox: list[dict[str, Any]] = []
        self._items: list[pytest.Item] = []
        self._passed: set[str] = set()
        self._session: Session | None = None

    @property
    def session(self) -> Session:
        if self._session is None:
            from clutterpy.testing.session import Session

            self._session = Session(self._config)
        return self._session

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._items.append(item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self) -> Iterator[None]:
        outcome: Any = yield
        if self.outbox:
            outcome.get_result().clutterpy = self.outbox[:]
            self.outbox.clear()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not hasattr(self._config, "workerinput"):
            if report.when == "call" and report.passed:
                self._passed.add(report.nodeid)
            for result in getattr(report, "clutterpy", ()):
                self.session.accept(report, result)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if owners := getattr(node, "workeroutput", {}).get("clutterpy"):
            self.session.owners.update(owners)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config: Any = self._config
        owners = self._owners()
        if hasattr(config, "workerinput"):
            config.workeroutput["clutterpy"] = owners
        elif owners or self._session is not None:
            self.session.owners.update(owners)
            if not self.session.finish(self._passed) and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._session is not None and (lines := self._session.summary()):
            terminalreporter.section("clutterpy goldens")
            for line in lines:
                terminalreporter.line(line)

    def _owners(self) -> dict[str, str]:
        """The id of each collected test that lies beside goldens, by the path that its goldens' names start with."""
        folders: set[Path] = {path.parent for path in {item.path for item in self._items}}
        folders = {folder for folder in folders if any(folder.glob("goldens/*/*.scene.json"))}
        if not folders:
            return {}
        from clutterpy.testing.golden import base_of

        return {base_of(item): item.nodeid for item in self._items if item.path.parent in folders}
