"""Plays seeded random runs, or replays saved ones. A failing run is shrunk and printed, and the exit status is 1."""

import argparse
import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from .generator import generate
from .judges import play
from .shrink import shrink


def read_lines(path):
    """The lines of a saved run. It may be pasted as it was printed: indented, and under its `seed N:` heading."""
    lines = (line.strip() for line in path.read_text("utf-8").splitlines())
    return [line for line in lines if line and not line.startswith(("#", "seed "))]


def main(arguments=None):
    options = _parse(arguments)
    if options.replay:
        runs = {options.replay.stem: read_lines(options.replay)}
    else:
        seeds = range(options.seed, options.seed + options.runs)
        runs = {f"seed {seed}": generate(seed, options.steps) for seed in seeds}
    total, failed = Counter(), 0
    results = _map(partial(_play_and_shrink, seconds=options.shrink), runs.values(), options.jobs)
    for title, (lines, failure, counts) in zip(runs, results, strict=True):
        total += counts
        if failure:
            failed += 1
            heading = " ".join(f"{title}: {failure}".splitlines())
            print(heading, *(lines if options.shrink else ()), sep="\n    ", flush=True)
            if options.save:
                options.save.mkdir(parents=True, exist_ok=True)
                path = options.save / f"{title.replace(' ', '-')}.txt"
                path.write_text("\n".join([f"# {heading}", *lines, ""]), "utf-8")
    print(f"{len(runs) - failed} of {len(runs)} runs passed; {dict(total)}")
    return int(failed > 0)


def _parse(arguments):
    parser = argparse.ArgumentParser(prog="python -m tests.oracles.monkey", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--runs", type=int, default=20, help="how many seeds to play (default: 20)")
    parser.add_argument("--steps", type=int, default=80, help="the actions in each run (default: 80)")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes to use (default: 1)")
    parser.add_argument("--shrink", type=float, default=20, help="seconds for shrinking each failure (default: 20)")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each failing run to a file in this folder")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="play the lines of this file, and no seeds")
    options = parser.parse_args(arguments)
    if options.runs < 1 or options.jobs < 1:
        parser.error("--runs and --jobs must be at least 1")
    if options.replay and not options.replay.is_file():
        parser.error(f"there is no file {options.replay}")
    return options


def _play_and_shrink(lines, seconds):
    failure = play(lines, counts := Counter())
    if failure and seconds:
        lines, failure = shrink(lines, failure, seconds)
    return lines, failure, counts


def _map(function, items, jobs):
    if jobs == 1:
        yield from map(function, items)
    else:
        # A GL context does not survive a fork.
        with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
            yield from pool.map(function, items)
