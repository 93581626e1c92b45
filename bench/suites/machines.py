"""Exploring state machines, beside SPIN and Rumur.

Each family is written by hand for each tool, and the numbers of states must agree. Lockstep's time is
that of its whole process, and a peer's is one run of its compiled verifier. "check/explore" is the cost
of the model's invariant, deadlock freedom, errors and warnings.

A MODEL is FAMILY:SIZE, as in philosophers:12, window:6 or lifts:8.
"""

import argparse
from pathlib import Path

from harness import lockstep
from harness.measure import medians
from harness.peers import EXPLORERS
from harness.table import duration, print_table
from models.workload import load
from suites.explore import compare

MODELS = ["philosophers:16", "window:10", "lifts:10"]
QUICK_MODELS = ["philosophers:13", "window:6", "lifts:7"]

REGIONS = """
semantics STATEMATE {{ resolve = last }}
input step
output changed
parallel All {{
    state region[i: 1..{count}] {{
        state Off {{ on step goto On {{ send changed }} }}
        state On {{ on step goto Off }}
    }}
}}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    sound = True
    for spec in options.models or (QUICK_MODELS if options.quick else MODELS):
        sound &= compare(load(spec, None, scratch), EXPLORERS, options.runs, scratch)
    if not options.models:
        _regions(options.runs, scratch)
    return sound


def _regions(runs: int, scratch: Path) -> None:
    counts = (40, 400)
    files = [scratch / f"regions{count}.machine" for count in counts]
    for count, file in zip(counts, files):
        file.write_text(REGIONS.format(count=count), encoding="utf-8")
    results = medians([lockstep.command("explore", file) for file in files], runs)
    rows = [[str(count), duration(result.seconds)] for count, result in zip(counts, results)]
    print_table("Parallel regions that all move at once", ["Regions", "Lowering and exploring"], rows)
