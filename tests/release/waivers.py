"""Reads waivers.toml, and finds the released tests that it names."""

import tomllib
from typing import NamedTuple

from .history import ReleaseError

KINDS = ("lifted-refusal", "corrected-result", "improved-counter")


class Waiver(NamedTuple):
    test: str
    kind: str
    reason: str

    @property
    def file(self):
        return self.test.partition("::")[0]


def read_waivers(path, releases):
    """The list of waivers for each of the releases."""
    try:
        tables = tomllib.loads(path.read_text("utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise ReleaseError(f"{path.name}: {error}") from None
    for release, entries in tables.items():
        if release not in releases or not isinstance(entries, list):
            headings = " or ".join(f"[[{each}]]" for each in releases)
            raise ReleaseError(f"{path.name}: a waiver starts with {headings}, not {release!r}")
    return {release: [_checked(entry) for entry in tables.get(release, [])] for release in releases}


def waived_tests(waivers, test_ids):
    """The reason for each waived test id. A waiver without a [case] covers all the cases of its test."""
    reasons = {}
    for waiver in waivers:
        covered = [each for each in test_ids if waiver.test in (each, each.partition("[")[0])]
        if not covered:
            raise ReleaseError(f"the waiver of {waiver.test} names no released test that is run")
        reasons |= dict.fromkeys(covered, f"{waiver.kind}: {waiver.reason}")
    return reasons


def _checked(entry):
    for field in Waiver._fields:
        value = entry.get(field) if isinstance(entry, dict) else None
        if not isinstance(value, str) or not value.strip():
            raise ReleaseError(f"the waiver {entry} has no {field}")
    if unknown := entry.keys() - Waiver._fields:
        raise ReleaseError(f"the waiver of {entry['test']} has the unknown field {min(unknown)!r}")
    if entry["kind"] not in KINDS:
        raise ReleaseError(f"the waiver of {entry['test']} has the kind {entry['kind']!r}; use {', '.join(KINDS)}")
    return Waiver(**entry)
