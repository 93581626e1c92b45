"""The inputs that `learn` needs for Mealy machines, beside recorded figures of AALpy.

`lockstep run` plays each machine, and `learn --sync` has its default settings and the seeds 1 to
--runs. A run is right if `compare --by strong` finds the result equivalent to the machine. "Inputs"
is the median over the right runs of those sent up to the last hypothesis, which leaves out the
tests that it then passes. The ratios are Lockstep's inputs over AALpy's, so less is better.

A MODEL takes the place of the built-in ones, and is one of:
  FILE.dot   a Mealy machine that has every input in every state
  FILE.tsv   a table with the columns file (relative to the table), aalpy_default and aalpy_best,
             where - is no figure

Examples:
  bench/run learn --quick
  bench/run learn path/to/models.tsv --runs 5
"""

import argparse
import csv
import random
import re
import shlex
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness import lockstep, measure
from harness.measure import BenchError
from harness.table import UNKNOWN, print_table, ratio

STATES, QUICK_STATES = (20, 50, 100), (5, 20)
INPUTS, OUTPUTS = 8, 3
FIRST_BUDGET_PER_TRANSITION, BUDGET_GROWTH = 50, 3


class Model(NamedTuple):
    path: Path
    aalpy_default: int | None = None
    aalpy_best: int | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", type=Path, metavar="MODEL")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    models = [model for path in options.models for model in _load(path)] or [
        _random_model(states, scratch) for states in (QUICK_STATES if options.quick else STATES)
    ]
    rows = []
    sound = True
    for model in models:
        inputs = scratch / "inputs.txt"
        transitions = _write_inputs(model.path, inputs)
        seeds = range(1, options.runs + 1)
        runs = [_inputs_needed(model.path, inputs, transitions, seed) for seed in seeds]
        right = [count for count in runs if count is not None]
        sound &= bool(right)
        median = statistics.median(right) if right else None
        row = [model.path.stem, _number(transitions), f"{len(right)}/{len(runs)}", _number(median)]
        for theirs in (model.aalpy_default, model.aalpy_best):
            row += [_number(theirs), ratio(median, theirs)]
        rows.append(row)
    header = ["Model", "Transitions", "Right", "Inputs", "AALpy default", "Ratio", "AALpy best"]
    print_table("Inputs up to the last hypothesis", [*header, "Ratio"], rows)
    return sound


def _inputs_needed(model: Path, inputs: Path, transitions: int, seed: int) -> int | None:
    """None if a wrong machine passes its tests.

    Most of a run goes into testing the right machine. A budget only cuts a run short, so growing
    one until the machine is right gives the same figure sooner.
    """
    learned = inputs.with_name("learned.dot")
    program = shlex.join([lockstep.binary(), "run", str(model)])
    learn = ["learn", "--sut", program, "--sync", "--inputs", str(inputs), "--seed", str(seed)]
    compare = lockstep.command("compare", learned, model, "--by", "strong")
    budget = FIRST_BUDGET_PER_TRANSITION * transitions
    while True:
        command = lockstep.command(*learn, "--budget", str(budget), "-o", learned)
        result = measure.run(command, statuses=(0, 3))
        tested = lockstep.count(result, "test_symbols")
        if tested and lockstep.verdict(measure.run(compare, statuses=(0, 1))) == "pass":
            return lockstep.count(result, "symbols") - tested
        if lockstep.verdict(result) == "pass":
            return None
        budget *= BUDGET_GROWTH


def _write_inputs(model: Path, inputs: Path) -> int:
    """Returns the number of transitions."""
    explored = inputs.with_name("explored.aut")
    measure.run(lockstep.command("explore", model, "-o", explored))
    labels = re.findall(r'^\(\d+, ?"\?(.*)", ?\d+\)$', explored.read_text("utf-8"), re.MULTILINE)
    inputs.write_text("".join(f"{label}\n" for label in sorted(set(labels))), "utf-8")
    return len(labels)


def _load(path: Path) -> Iterator[Model]:
    if path.suffix != ".tsv":
        yield Model(path)
        return
    try:
        with path.open(encoding="utf-8-sig", newline="") as table:
            for row in csv.DictReader(table, delimiter="\t", restval=""):
                figures = (row[column] for column in Model._fields[1:])
                numbers = (None if text == UNKNOWN else int(text) for text in figures)
                yield Model(path.parent / row["file"], *numbers)
    except KeyError as error:
        raise BenchError(f"{path} has no column {error}") from error
    except (OSError, ValueError) as error:
        raise BenchError(f"cannot read {path}: {error}") from error


def _random_model(states: int, scratch: Path) -> Model:
    draw = random.Random(states).randrange
    edges = (
        f's{state} -> s{draw(states)} [label="i{name} / o{draw(OUTPUTS)}"]\n'
        for state in range(states)
        for name in range(INPUTS)
    )
    path = scratch / f"random_{states}.dot"
    path.write_text(f"digraph {{\n{''.join(edges)}}}\n")
    return Model(path)


def _number(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.0f}"
