"""`clutterpy review` and `clutterpy accept`."""

from __future__ import annotations

import argparse
import re
import sys
import threading
import webbrowser
from collections import Counter
from contextlib import suppress
from pathlib import Path

from renderlist import InvalidValueError
from renderlist.base.checks import within

from ..environment import plural
from ..golden import PICTURE
from .decisions import Review
from .failure import Decision, Failure
from .groups import by_cause
from .project import find_root
from .report import FOLDER, INDEX
from .server import Server


def review(options: argparse.Namespace) -> int:
    within(options.port, "--port", 0, 65535)
    if (opened := _open(options)) is None:
        return 0
    try:
        server = Server(opened, options.port)
    except OSError as error:
        raise InvalidValueError(f"cannot listen on port {options.port}: {error.strerror}") from None
    with server, suppress(KeyboardInterrupt):
        print(f"{plural(len(opened.failures), 'golden')} to review. Finish in the page, or with Ctrl-C.")
        print(server.url, flush=True)
        if not options.no_browser:
            # With some browsers this returns only when they end.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever(0.1)
    # The lock is kept: a decision that is being written ends whole, and no other begins.
    server.lock.acquire()
    counts = Counter(each.decision for each in opened.failures.values())
    print(f"{counts['accepted']:,} accepted, {counts['rejected']:,} rejected, {counts['open']:,} left to review.")
    opened.save()
    return 0


def accept(options: argparse.Namespace) -> int:
    """Exits with 1 if a pattern matches nothing, and with 2 if a golden is refused."""
    if (opened := _open(options)) is None:
        return int(bool(options.patterns or options.cause))
    groups = [each for each in by_cause(opened.failures.values()) if (options.cause or "") in each.title]
    failures = [failure for group in groups for failure in group.failures]
    found = {pattern: _matching(pattern, failures) for pattern in options.patterns or ["*"]}
    if missing := [pattern for pattern, matches in found.items() if not matches]:
        what = f"matches {missing[0]!r}" if groups else f"has the cause {options.cause!r}"
        hint = "name a report with --report" if Path(missing[0]).exists() else "--list shows them"
        print(f"clutterpy: no failed golden {what}; {hint}", file=sys.stderr)
        return 1
    chosen = {failure for matches in found.values() for failure in matches}
    decision: Decision = "rejected" if options.reject else "accepted"
    due = {each for each in chosen if each.decision == "open" or (options.force and each.decision == "rejected")}
    errors = {} if options.list else opened.decide([each.id for each in due], decision, options.force)
    for group in groups:
        if shown := [each for each in group.failures if each in chosen]:
            print(_printable(f"{group.title} ({plural(len(shown), 'golden')})"))
        for failure in shown:
            state = "refused" if failure.id in errors else failure.decision
            print(_printable(f"  {state:8} {failure.base}{PICTURE}" + " (from an earlier run)" * failure.is_earlier))
    sys.stdout.flush()
    for failure in (each for each in failures if each.id in errors):
        print(_printable(f"clutterpy: cannot accept {failure.base}{PICTURE}: {errors[failure.id]}"), file=sys.stderr)
    if not options.list:
        left = sum(each.decision == "open" for each in opened.failures.values())
        print(f"{plural(len(due) - len(errors), 'golden')} {decision}, {left:,} left to review.")
        if not options.reject and any(each.decision == "rejected" for each in chosen):
            print("Those that were rejected are accepted only with --force.")
    opened.save()
    return 2 if errors else 0


def _open(options: argparse.Namespace) -> Review | None:
    root = options.root or find_root(Path.cwd())
    if not root.is_dir():
        raise InvalidValueError(f"--root is the project's folder, and {root} is no folder")
    if options.report is not None or (root / FOLDER / INDEX).exists():
        opened = Review(root, options.report or root / FOLDER)
        if opened.failures:
            return opened
    print(f"There is nothing to review in {options.report or root / FOLDER}.")
    return None


def _matching(pattern: str, failures: list[Failure]) -> list[Failure]:
    """A pattern matches whole words, so that test_a leaves test_about alone. Brackets are those of a test's id."""
    parts = [re.escape(each) for each in pattern.replace("\\", "/").removeprefix("./").split("*")]
    if pattern[:1].isalnum():
        parts[0] = r"(?<![^\W_])" + parts[0]
    if pattern[-1:].isalnum():
        parts[-1] += r"(?![^\W_])"
    # Each part takes its first place after the one before, so nothing is tried twice.
    matches = re.compile("".join(f"(?>.*?{each})" for each in parts), re.DOTALL).match
    return [
        each for each in failures if pattern and (matches(each.base + PICTURE) or matches(each.test.replace("\\", "/")))
    ]


def _printable(text: str) -> str:
    """A report's text cannot steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
