"""Proving the ten contracts of the extended Families case, beside SyVOLT.

CASE is a folder with that case study: Families_Extended.ecore, contracts/*.syvolt, and in witness/ the runnable
rules and their output metamodel. --syvolt names a checkout of SyVOLT, whose own driver for the case is run with
pruning, by a Python that has igraph. Without it, the ratio is to a recorded time, and is labelled so.

Times are CPU times of whole processes. Lockstep also confirms, shrinks and saves its counterexamples.
"""

import argparse
import json
from pathlib import Path

from harness import lockstep
from harness.measure import BenchError, medians
from harness.measure import run as run_once
from harness.table import duration, print_notes, print_table, ratio

RECORDED_SECONDS = 6.7
SYVOLT_DRIVER = ["test_atlTrans_extended.py", "--skip_parallel", "--skip_progress_bar"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE", help="the folder of the case study")
    parser.add_argument("--syvolt", type=Path, metavar="FOLDER", help="a checkout of SyVOLT")
    parser.add_argument("--python", default="python3", help="that runs SyVOLT (default: %(default)s)")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    case: Path = options.case
    contracts = sorted(case.glob("contracts/*.syvolt"))
    if not contracts:
        raise BenchError(f"{case} has no contracts/*.syvolt")
    arguments: list[str | Path] = ["prove", case / "witness/F2P_extended_runnable.dsltrans", *contracts]
    arguments += ["--metamodel", case / "Families_Extended.ecore"]
    arguments += ["--metamodel", case / "witness/Persons_Extended.ecore", "--counterexamples", scratch]
    threads = {"Lockstep": None, "Lockstep, 1 thread": 1}
    commands = [lockstep.command(*arguments, threads=count) for count in threads.values()]
    answers = medians(commands, options.runs, lockstep.VERDICT_STATUSES)

    peer, seconds = "SyVOLT, pruned (recorded, not run here)", RECORDED_SECONDS
    if options.syvolt:
        peer, seconds = "SyVOLT, pruned", run_once([options.python, *SYVOLT_DRIVER], cwd=options.syvolt).cpu_seconds
    rows, notes = [], []
    for name, answer in zip(threads, answers):
        rows.append([name, duration(answer.cpu_seconds), ratio(seconds, answer.cpu_seconds)])
        for result in json.loads(answer.output)["results"]:
            if result["verdict"] == "inconclusive":
                notes.append(f"{name}: {result['name']} is inconclusive.")
    rows.append([peer, duration(seconds), ratio(seconds, seconds)])
    print_table(f"{len(contracts)} contracts", ["Prover", "CPU time", "vs SyVOLT"], rows)
    print_notes(notes)
    return not notes
