"""Checking and blaming a collision-prevention model, beside a fresh Z3 for each question.

The baseline needs the `z3` program. It decides each property on the whole model, and runs plain delta debugging
on each that is violated. Its time is that of Z3's processes alone, one after another. Lockstep's is that of its
whole `check`. The verdicts must be equal, and Lockstep must blame the planted faults and nothing else.

"growth" has ten times the restrictions: in ten rooms, and on the objects of one room.
"""

import argparse
import json
from pathlib import Path

from harness import fresh_z3, lockstep
from harness.measure import BenchError, Measurement, medians
from harness.table import duration, print_notes, print_table, ratio
from models.motion import Scanner
from models.scanner import scanner

PARTS = ["baseline", "growth"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--part", action="append", choices=PARTS, help="run this part; repeatable (default: all)")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="of the models (default: %(default)s)")
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="only write the models there")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    factor = 2 if options.quick else 10
    models = {
        "room": scanner(seed=options.seed),
        "wide": scanner(rooms=factor, seed=options.seed),
        "dense": scanner(density=factor, seed=options.seed),
    }
    folder = options.write or scratch
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, model in models.items():
            (folder / f"{name}.motion").write_text(model.text(), encoding="utf-8")
    except OSError as error:
        raise BenchError(f"cannot write to {folder}: {error.strerror}") from error
    if options.write:
        return True

    notes = []
    if "baseline" in (options.part or PARTS):
        notes += _baseline(models["room"], options.runs, scratch)
    if "growth" in (options.part or PARTS):
        notes += _growth(models, options.runs, scratch)
    print_notes(notes)
    return not notes


def _baseline(model: Scanner, runs: int, scratch: Path) -> list[str]:
    threads = {"Lockstep": None, "Lockstep, 1 thread": 1}
    commands = [lockstep.command("check", scratch / "room.motion", threads=count) for count in threads.values()]
    answers = medians(commands, runs, lockstep.VERDICT_STATUSES)
    plain = fresh_z3.check(model, scratch)

    def row(name: str, seconds: float, verdicts: dict[fresh_z3.Instance, str], blamed: set[str]) -> list[str]:
        counts = [list(verdicts.values()).count("fail"), len(blamed & model.faults), len(blamed - model.faults)]
        return [name, *map(str, counts), duration(seconds), ratio(plain.seconds, seconds)]

    rows, notes = [], []
    for name, answer in zip(threads, answers):
        verdicts, blamed = _findings(answer)
        rows.append(row(name, answer.seconds, verdicts, blamed))
        notes += _wrong_blame(name, model, blamed)
        for instance in sorted(verdicts.keys() | plain.verdicts.keys()):
            ours, theirs = verdicts.get(instance), plain.verdicts.get(instance)
            if ours != theirs:
                notes.append(f"{name}: {' '.join(instance)} is {ours}, but the baseline has {theirs}.")
    rows.append(row(f"Fresh Z3, {plain.questions:,} times", plain.seconds, plain.verdicts, plain.blamed))
    title = f"{len(model.restrictions)} restrictions and {len(plain.verdicts)} properties"
    print_table(title, ["Checker", "Violated", "Faults blamed", "Others blamed", "Time", "vs baseline"], rows)
    return notes


def _growth(models: dict[str, Scanner], runs: int, scratch: Path) -> list[str]:
    commands = [lockstep.command("check", scratch / f"{name}.motion") for name in models]
    answers = medians(commands, runs, lockstep.VERDICT_STATUSES)
    rows, notes = [], []
    for (name, model), answer in zip(models.items(), answers):
        verdicts, blamed = _findings(answer)
        violated = list(verdicts.values()).count("fail")
        counts = [len(model.objects), len(model.restrictions), len(verdicts), violated, len(blamed)]
        times = [duration(answer.seconds), ratio(answer.seconds, answers[0].seconds)]
        rows.append([name, *(f"{count:,}" for count in counts), *times])
        notes += _wrong_blame(name, model, blamed)
        if "inconclusive" in verdicts.values():
            notes.append(f"{name}: some properties are inconclusive.")
    header = ["Model", "Objects", "Restrictions", "Properties", "Violated", "Blamed", "Time", "vs room"]
    print_table("Growth", header, rows)
    return notes


def _findings(answer: Measurement) -> tuple[dict[fresh_z3.Instance, str], set[str]]:
    """The verdicts, and the restrictions that are blamed."""
    verdicts, blamed = {}, set()
    try:
        for result in json.loads(answer.output)["results"]:
            fields = ("pattern", "object", "movement") if result.get("object") else ("name",)
            verdicts[tuple(result[field] for field in fields)] = result["verdict"]
            blamed |= set(result.get("restrictions", ()))
    except (ValueError, KeyError, TypeError) as error:
        raise BenchError("Lockstep's answer has no results") from error
    return verdicts, blamed


def _wrong_blame(name: str, model: Scanner, blamed: set[str]) -> list[str]:
    return [f"{name}: {other} is blamed, but has no fault." for other in sorted(blamed - model.faults)] + [
        f"{name}: the fault in {fault} is not blamed." for fault in sorted(model.faults - blamed)
    ]
