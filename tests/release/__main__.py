"""Holds this checkout to each release in commits.txt: its names, demos, manual, goldens, saved files and public tests.

Further arguments, such as `-n auto` or `-k NAME`, go to pytest. Exits with 1 if a promise is broken, and with 2 if
the list of releases or a waiver is wrong.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from . import history, programs
from .names import Api
from .waivers import read_waivers, waived_tests

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent.parent


def names_hold(api):
    faults = api.faults()
    print(*faults, f"{len(api.lines) - len(faults)} of {len(api.lines)} released names hold", sep="\n", flush=True)
    return not faults


def programs_hold(release, api, waivers, pytest_arguments):
    programs.drop_private_imports(release, api)
    files = programs.public_test_files(release, api)
    waived_files = sorted({waiver.file for waiver in waivers}.intersection(files))
    waived = waived_tests(waivers, programs.collect(release, waived_files) if waived_files else [])
    print(f"Running {len(files)} released test files, with {len(waived)} tests waived", flush=True)
    return programs.run(release, files, waived, pytest_arguments)


def releases_hold(options, pytest_arguments):
    commits = history.read_commits(HERE / "commits.txt")
    waivers = read_waivers(HERE / "waivers.toml", commits)
    results = []
    for name, commit in commits.items():
        if reason := history.reason_to_skip(CHECKOUT, commit):
            print(f"Skipped release {name}: {reason}")
            continue
        print(f"Release {name}", flush=True)
        with tempfile.TemporaryDirectory(prefix=f"release-{name}-") as scratch:
            history.unpack(CHECKOUT, commit, release := Path(scratch))
            api = Api.read(release)
            if not options.programs:
                results.append(names_hold(api))
            if not options.names:
                # The report of differing goldens has to outlive the scratch folder.
                report = f"--cp-report={CHECKOUT / 'build' / f'release-{name}'}"
                results.append(programs_hold(release, api, waivers[name], [report, *pytest_arguments]))
    return all(results)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.release", description=__doc__, allow_abbrev=False)
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--names", action="store_true", help="check only the names and their signatures")
    only.add_argument("--programs", action="store_true", help="run only the released tests")
    try:
        return 0 if releases_hold(*parser.parse_known_args()) else 1
    except history.ReleaseError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
