"""Counts the false alarms and the misses of goldens across Mesa's renderers, beside those of PyPI's pixelmatch.

    python benchmarks/goldens/run.py [--mutations 200] [--seed 0] [--no-pixelmatch]

The goldens are made on llvmpipe, and checked on three other renderers, each in a process of its own. A false alarm is
a failure of an unchanged scene. A miss is a pass of a mutated one. A mutation counts if it changes a pixel on llvmpipe.
It exits with 1 if judging by what was drawn gave either.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

import numpy as np
from mutations import mutate, regroup
from PIL import Image
from scenes import SCENES, build

from clutterpy.testing import compare, record, reproducible
from clutterpy.testing.capture import capture
from clutterpy.testing.files import png, read_picture
from clutterpy.testing.verdict import judge

RENDERERS = {
    "softpipe": {"GALLIUM_DRIVER": "softpipe"},
    "llvmpipe without AVX": {"GALLIUM_OVERRIDE_CPU_CAPS": "sse2"},
    "OpenGL ES": {"RENDERLIST_GL": "es"},
}
OURS = "clutterpy, with no configuration"
GROUPS = "unchanged", "regrouped", "mutated"


def take(name, change=None):
    """The capture of a scene after a change, and what the change returned."""
    with build(name) as stage:
        stage.snapshot()
        result = change and change(stage)
        stage.advance(1)
        with capture(stage, (), 0) as taken:
            taken.stage = None
            return taken, result


def make(folder, wanted, first_seed):
    """Write the goldens, and the seeds of the mutations that show."""
    pictures, names, mutations = {}, list(SCENES), []
    for name in names:
        taken = take(name)[0]
        pictures[name] = taken.pixels
        (folder / f"{name}.png").write_bytes(png(taken.pixels))
        (folder / f"{name}.scene.json").write_text(record.dumps(taken.record), "utf-8")
    for seed in count(first_seed):
        if len(mutations) == wanted:
            break
        name = names[len(mutations) % len(names)]
        taken, kind = take(name, lambda stage, seed=seed: mutate(stage, seed))
        if not compare(pictures[name], taken.pixels):
            mutations.append((name, seed, kind))
    (folder / "mutations.json").write_text(json.dumps(mutations))
    print(f"{len(names)} goldens, made on {taken.record['renderer']}")
    print(*(f"{number} of {kind}" for kind, number in Counter(each[2] for each in mutations).most_common()), sep=", ")


def pixelmatch_passes(expected, actual, **settings):
    from pixelmatch.contrib.PIL import pixelmatch

    if expected.shape != actual.shape:
        return False
    rows, columns = np.nonzero((expected != actual).any(2))
    if not len(rows):
        return True
    # It is slow, and looks no further than two pixels around a difference.
    area = tuple(slice(max(each.min() - 3, 0), each.max() + 4) for each in (rows, columns))
    return not pixelmatch(Image.fromarray(expected[area]), Image.fromarray(actual[area]), fail_fast=True, **settings)


def check(folder, with_pixelmatch):
    """Print, as JSON, the cases that each judge got wrong on this process's renderer."""
    cases = [("unchanged", name, None) for name in SCENES] + [("regrouped", name, regroup) for name in SCENES]
    for name, seed, _ in json.loads((folder / "mutations.json").read_text()):
        cases.append(("mutated", f"{name} {seed}", lambda stage, seed=seed: mutate(stage, seed)))
    wrong = {}
    for group, case, change in cases:
        name = case.split()[0]
        expected, old = read_picture(folder / f"{name}.png"), record.load(folder / f"{name}.scene.json")
        taken = take(name, change)[0]
        assert taken.record["renderer"] != old["renderer"], "this Mesa does not have the other renderer"
        passes = {
            OURS: judge(expected, old, taken, {}).comparison,
            "clutterpy, `tolerance=0`": compare(expected, taken.pixels),
            "clutterpy, `tolerance=3, antialiasing=True`": compare(
                expected, taken.pixels, tolerance=3, antialiasing=True
            ),
        }
        if with_pixelmatch:
            passes["pixelmatch, its defaults"] = pixelmatch_passes(expected, taken.pixels)
            passes["pixelmatch, `threshold=0`"] = pixelmatch_passes(expected, taken.pixels, threshold=0)
        for who, passed in passes.items():
            cases_of = wrong.setdefault(who, {each: [] for each in GROUPS})[group]
            if bool(passed) == (group == "mutated"):
                cases_of.append(case)
    print(json.dumps({"renderer": taken.record["renderer"], "wrong": wrong}))


def report(results, mutations):
    for name, result in results.items():
        print(f"{name}: {result['renderer']}")
    totals = len(SCENES), len(SCENES), mutations
    titles = "False alarms", "False alarms after regrouping", "Misses"
    print("\n| Judge |", *(f"{title}, of {total} |" for title, total in zip(titles, totals, strict=True)))
    print("| --- " * 4 + "|")
    for who in next(iter(results.values()))["wrong"]:
        cells = (", ".join(str(len(each["wrong"][who][group])) for each in results.values()) for group in GROUPS)
        print(f"| {who} | {' | '.join(cells)} |")
    faults = [
        (name, group, case) for name, each in results.items() for group in GROUPS for case in each["wrong"][OURS][group]
    ]
    for fault in faults:
        print("Wrong on {}: {} {}".format(*fault))
    return bool(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mutations", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-pixelmatch", action="store_true")
    parser.add_argument("--check", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.check:
        return check(options.check, not options.no_pixelmatch)
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder), options.mutations, options.seed)
        command, results = [sys.executable, __file__, *sys.argv[1:], "--check", folder], {}
        for name, variables in RENDERERS.items():
            done = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, check=True)
            results[name] = json.loads(done.stdout)
    return report(results, options.mutations)


if __name__ == "__main__":
    with reproducible():
        status = main()
    sys.exit(status)
