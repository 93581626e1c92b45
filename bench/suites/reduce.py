"""Reducing and comparing by strong and branching bisimilarity, beside mCRL2.

Parts:
  large    `reduce` beside ltsconvert on an .aut file, and `compare` beside ltscompare on that
           file and Lockstep's reduction of it
  chains   `reduce` beside ltsconvert on long, thin shapes, and its growth at four times the size
  direct   Lockstep alone, reducing straight from a model

Every time is that of a whole process, reading and writing included, and MB its peak resident
memory, left out when it is too small to measure. A peer runs once, unless it is so quick that both
tools need a median of more runs. Sizes are states / transitions. "vs mCRL2" is a speed-up, given
only when both tools finish with the same size or verdict. Linear "Growth" is 4x.

A MODEL takes the place of the built-in one, and is one of:
  FAMILY:SIZE   conveyor:18 or collimator:3
  SCRIPT:SIZE   run as `SCRIPT SIZE pedal` to print the model
  FILE.pedal
  FILE.aut

Examples:
  bench/run reduce --quick
  bench/run reduce --part chains --peer-growth --limit 60
  bench/run reduce path/to/*.aut
  bench/run reduce path/to/gen.py:14 --part direct --by branching --hide Raise1,Clear1
"""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness import lockstep, measure
from harness.race import COLUMNS, Referee
from harness.reducers import MCRL2_RELATIONS, Size, Task, aut_size
from harness.options import add_models_and_parts
from harness.table import UNKNOWN, duration, megabytes, per_state, print_notes, print_table, ratio
from models.shapes import SHAPES, write_aut
from models.workload import load

PARTS = ("large", "chains", "direct")
MODELS = {"large": "conveyor:18", "direct": "conveyor:19"}
QUICK_MODELS = {"large": "conveyor:12", "direct": "conveyor:15"}
# Hiding these makes what two stations hold unobservable, and leaves the rest of the belt visible.
CONVEYOR_HIDDEN = "Load0,Unload0,Load2,Unload2,output"
CHAIN_STATES, QUICK_CHAIN_STATES = 200_000, 2_000
CHAIN_LIMIT = 5.0
GROWTH = 4

Models = Sequence[tuple[str, Path]]
Relations = Mapping[str, str | None]  # each with the actions that it hides


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_models_and_parts(parser, PARTS)
    parser.add_argument("--by", choices=list(MCRL2_RELATIONS), help="run only this relation")
    parser.add_argument(
        "--hide", type=_names, metavar="NAME,...", help="hide these actions for branching"
    )
    parser.add_argument("--peer", choices=["mcrl2", "none"], default="mcrl2")
    parser.add_argument(
        "--peer-growth", action="store_true", help="run mCRL2 on the larger chains too"
    )
    parser.add_argument(
        "--limit",
        type=_seconds,
        metavar="SECONDS",
        help=f"stop a run of large or chains after this long (default: {CHAIN_LIMIT:g} for chains)",
    )


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    parts = options.part or (["large"] if options.models else PARTS)
    hidden = options.hide or (None if options.models else CONVEYOR_HIDDEN)
    relations = {
        relation: hidden if relation == "branching" else None
        for relation in ([options.by] if options.by else MCRL2_RELATIONS)
    }

    def models(part: str) -> Models:
        specs = options.models or [(QUICK_MODELS if options.quick else MODELS)[part]]
        return [_load(spec, scratch) for spec in specs]

    def referee(limit: float | None) -> Referee:
        return Referee(options.runs, options.limit or limit, options.peer != "none")

    sound = True
    if "large" in parts:
        sound &= _large(models("large"), relations, referee(None), scratch)
    if "chains" in parts:
        states = QUICK_CHAIN_STATES if options.quick else CHAIN_STATES
        sound &= _chains(states, relations, referee(CHAIN_LIMIT), options.peer_growth, scratch)
    if "direct" in parts:
        _direct(models("direct"), relations, options.runs, scratch)
    return sound


def _large(models: Models, relations: Relations, referee: Referee, scratch: Path) -> bool:
    ours, theirs = scratch / "ours.aut", scratch / "theirs.aut"
    tables: dict[str, list[list[str]]] = {}
    for name, model in models:
        file = model if model.suffix == ".aut" else scratch / "explored.aut"
        if file != model:
            measure.run(lockstep.command("explore", model, "-o", file))
        size = str(aut_size(file))
        for relation, hidden in relations.items():
            task = Task(file, relation, hidden)
            case = f"{name}, {relation}"
            races = {"reduce": referee.race(case, task.reduce(ours), task.ltsconvert(theirs))}
            if races["reduce"].ours.samples:
                entrants = task.compare(ours), task.ltscompare(ours)
                races["compare"] = referee.race(f"{case}, compare", *entrants, expected="pass")
            for verb, race in races.items():
                rows = tables.setdefault(_title(verb, relation, hidden), [])
                rows.append([name, size, *race.cells()])
    for title, rows in tables.items():
        print_table(title, ["Model", "Size", *COLUMNS], rows)
    print_notes(referee.notes)
    return referee.sound


def _chains(
    states: int, relations: Relations, referee: Referee, peer_growth: bool, scratch: Path
) -> bool:
    ours, theirs = scratch / "ours.aut", scratch / "theirs.aut"
    small, large = scratch / "small.aut", scratch / "large.aut"
    tables: dict[str, list[list[str]]] = {relation: [] for relation in relations}
    for name, shape in SHAPES.items():
        write_aut(shape, states, small)
        write_aut(shape, states * GROWTH, large)
        for relation, rows in tables.items():
            before = None
            for file in (small, large):
                task, size = Task(file, relation), aut_size(file)
                peer = task.ltsconvert(theirs) if file == small or peer_growth else None
                case = f"{name} of {size.states:,} states, {relation}"
                race = referee.race(case, task.reduce(ours), peer)
                growth = ratio(race.ours.seconds, before) if race.valid else UNKNOWN
                rows.append([name, str(size), *race.cells(), growth])
                before = race.ours.seconds if race.valid else None
    for relation, rows in tables.items():
        title = _title("Chains: reduce", relation, None)
        print_table(title, ["Shape", "Size", *COLUMNS, "Growth"], rows)
    print_notes(referee.notes)
    return referee.sound


def _direct(models: Models, relations: Relations, runs: int, scratch: Path) -> None:
    for relation, hidden in relations.items():
        rows = []
        for name, model in models:
            command = Task(model, relation, hidden).reduce(scratch / "ours.aut").command
            (result,) = measure.medians([command], runs)
            before, after = (
                Size(*(lockstep.count(result, field + suffix) for field in Size._fields))
                for suffix in ("_before", "")
            )
            peak = result.peak_bytes
            density = per_state(peak, before.transitions) if before.transitions else UNKNOWN
            figures = [duration(result.seconds), megabytes(peak), density]
            rows.append([name, str(before), str(after), *figures])
        print_table(
            _title("Straight from the model: reduce", relation, hidden),
            ["Model", "Size", "Result", "Time", "MB", "Bytes/transition"],
            rows,
        )


def _load(spec: str, scratch: Path) -> tuple[str, Path]:
    if spec.endswith(".aut"):
        aut_size(Path(spec))  # so that a bad file is reported before anything is timed
        return Path(spec).name, Path(spec).absolute()
    workload = load(spec, None, scratch)
    return workload.name, workload.files["pedal"]


def _title(verb: str, relation: str, hidden: str | None) -> str:
    return f"{verb} --by {relation}" + (f" --hide {hidden}" if hidden else "")


def _names(text: str) -> str:
    # Lockstep could also hide one whole label, such as a(1), but mCRL2 could not.
    if not re.fullmatch(r"[\w']+(,[\w']+)*", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a list of action names")
    return text


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", text) or not float(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")
    return float(text)
