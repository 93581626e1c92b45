"""Temporal properties, beside mCRL2 and SPIN.

Parts:
  mucalc    Lockstep and mCRL2 on a safety, a response and an alternating formula
  ltl       Lockstep and SPIN on a safety and a liveness formula
  scaling   Lockstep's time and memory a state for all of these, on a small and a large model

Lockstep's time is the median for its whole process. mCRL2's is one run of lps2pbes and pbessolve,
without linearising. SPIN's is the better of two runs of its compiled verifier. A peer that is not
on PATH is skipped. "vs peer" is the speed-up over the peer's fastest setup, and is left out unless
all verdicts agree. Bytes/state is peak resident memory over the model's states.

A MODEL takes the place of the built-in ones, and is one of:
  FAMILY:SIZE   conveyor:20 or collimator:3
  FILE.pedal    the peers read FILE.mcrl2 and FILE.pml, where those exist
  SCRIPT:SIZE   run as `SCRIPT SIZE pedal|promela|murphi|mcrl2` to print the model

The default mu-calculus formulas speak only of outputs, and fit any model. LTL formulas speak of
variables, so a file or a script needs --ltl.

Examples:
  bench/run temporal --quick
  bench/run temporal path/to/gen.py:8 --part mucalc --pbessolve='--threads=2 -rjittyc'
  bench/run temporal path/to/gen.py:12 --part ltl --ltl 'rests: GF Armed implies GF Idle'
"""

import argparse
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import lockstep
from harness.checkers import SPIN, Checker, Decision, Job, mcrl2
from harness.measure import BenchError, medians
from harness.table import UNKNOWN, duration, per_state, print_notes, print_table, ratio
from models.formulas import MU_CALCULUS
from models.workload import Workload, load

MODELS = {
    "mucalc": ["conveyor:15"],
    "ltl": ["conveyor:19"],
    "scaling": ["conveyor:18", "conveyor:21"],
}
QUICK_MODELS = {
    "mucalc": ["conveyor:10"],
    "ltl": ["conveyor:14"],
    "scaling": ["conveyor:14", "conveyor:17"],
}
# Other solving and search strategies gain nothing on formulas that need every state. The compiled
# rewriter, -rjittyc, is up to twice as fast, but its compiling pays only in runs over 30 s or so.
PBESSOLVE = ["--threads=1", "--threads=2"]
TITLES = {"mucalc": "Mu-calculus", "ltl": "LTL"}


@dataclass(frozen=True)
class Subject:
    """A model, its number of states, and its formulas by logic and name."""

    workload: Workload
    states: int
    formulas: Mapping[str, Mapping[str, str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument(
        "--part",
        action="append",
        choices=list(MODELS),
        help="run this part; repeatable (default: all, or mucalc and ltl when a MODEL is given)",
    )
    for option, logic in (("--mcf", "mu-calculus"), ("--ltl", "LTL")):
        parser.add_argument(
            option,
            action="append",
            type=_named,
            metavar="'NAME: FORMULA'",
            help=f"check this instead of the default {logic} formulas; repeatable",
        )
    parser.add_argument(
        "--pbessolve",
        action="append",
        metavar="OPTIONS",
        help="run pbessolve with these options; repeatable (default: on 1 thread and on 2)",
    )
    parser.add_argument("--no-peers", action="store_true", help="time only Lockstep")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    parts = options.part or (list(TITLES) if options.models else list(MODELS))

    def subjects(part: str) -> list[Subject]:
        specs = options.models or (QUICK_MODELS if options.quick else MODELS)[part]
        return [_subject(load(spec, None, scratch), options) for spec in specs]

    sound = True
    for logic, peer in (("mucalc", mcrl2(options.pbessolve or PBESSOLVE)), ("ltl", SPIN)):
        for subject in subjects(logic) if logic in parts else []:
            peers = [] if options.no_peers else [peer]
            sound &= _compare(subject, logic, peers, options.runs, scratch)
    if "scaling" in parts:
        sound &= _scaling(subjects("scaling"), options.runs, scratch)
    return sound


def _named(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"\s*([\w-]+)\s*:\s*(\S.*)", text, re.DOTALL)
    if found is None:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME: FORMULA")
    return found[1], found[2]


def _subject(workload: Workload, options: argparse.Namespace) -> Subject:
    (explored,) = medians([lockstep.explicit("explore", workload.files["pedal"])], 1)
    mcf, ltl = dict(options.mcf or MU_CALCULUS), dict(options.ltl or workload.ltl)
    return Subject(workload, lockstep.count(explored, "states"), {"mucalc": mcf, "ltl": ltl})


def _check(subject: Subject, logic: str, name: str, scratch: Path) -> list[str | Path]:
    """The arguments of `check` for one formula."""
    model, formula = subject.workload.files["pedal"], subject.formulas[logic][name]
    if logic == "ltl":
        return [model, "--property", f"ltl {formula}"]
    file = Path(tempfile.mkdtemp(dir=scratch)) / f"{name}.mcf"
    file.write_text(formula, encoding="utf-8")
    return [model, file]


def _compare(
    subject: Subject, logic: str, peers: Sequence[Checker], runs: int, scratch: Path
) -> bool:
    workload = subject.workload
    if not subject.formulas[logic]:
        print_notes([f"{TITLES[logic]} skipped: {workload.name} has no formulas. Give --ltl."])
        return True
    ready, skipped, problems, rows = [], [], [], []
    for peer in peers:
        if missing := peer.missing_program():
            skipped.append(f"{peer.name} skipped: {missing} is not on PATH.")
        elif peer.notation not in workload.files:
            skipped.append(f"{peer.name} skipped: there is no model in its notation.")
        else:
            ready.append(peer)

    for name, formula in subject.formulas[logic].items():
        check = _check(subject, logic, name, scratch)
        commands = [lockstep.explicit("check", *check, threads=n) for n in (1, 2)]
        results = medians(commands, runs, lockstep.VERDICT_STATUSES)
        ours = [
            Decision(f"Lockstep, {threads}", lockstep.verdict(result), result)
            for threads, result in zip(("1 thread", "2 threads"), results)
        ]
        theirs = []
        for peer in ready:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            job = Job(workload.files[peer.notation], formula, subject.states, folder)
            try:
                for decision in peer.decide(job):
                    theirs.append(decision)
            except BenchError as error:
                problems.append(f"{peer.name} failed on {name}: {error}")
        best = min((each.measurement.seconds for each in theirs), default=None)
        verdicts = {each.verdict for each in (*ours, *theirs)}
        if verdicts not in ({"pass"}, {"fail"}):
            problems.append(f"No ratios for {name}: it is {' and '.join(sorted(verdicts))}.")
            best = None
        for each in (*ours, *theirs):
            seconds, peak = each.measurement.seconds, each.measurement.peak_bytes
            figures = [duration(seconds), per_state(peak, subject.states), ratio(best, seconds)]
            rows.append([name, each.label, each.verdict, *figures])

    print_table(
        f"{TITLES[logic]} on {workload.name}: {subject.states:,} states",
        ["Formula", "Checker", "Verdict", "Time", "Bytes/state", "vs peer"],
        rows,
    )
    print_notes([*skipped, *problems])
    return not problems


def _scaling(subjects: Sequence[Subject], runs: int, scratch: Path) -> bool:
    rows, problems = [], []
    cases = dict.fromkeys(
        (logic, name) for logic in TITLES for each in subjects for name in each.formulas[logic]
    )
    for logic, name in cases:
        chosen = [each for each in subjects if name in each.formulas[logic]]
        checks = [_check(each, logic, name, scratch) for each in chosen]
        commands = [lockstep.explicit("check", *check, threads=1) for check in checks]
        results = medians(commands, runs, lockstep.VERDICT_STATUSES)
        # Only a formula that holds is sure to have been followed through the whole space.
        holds = all(lockstep.verdict(result) == "pass" for result in results)
        if not holds:
            problems.append(f"No growth for {logic} {name}: it does not pass on every model.")
        first = results[0].seconds / chosen[0].states
        for each, result in zip(chosen, results):
            rows.append(
                [
                    f"{logic} {name}",
                    each.workload.name,
                    f"{each.states:,}",
                    duration(result.seconds),
                    per_state(result.peak_bytes, each.states),
                    per_state(result.seconds * 1e9, each.states),
                    ratio(result.seconds / each.states, first) if holds else UNKNOWN,
                ]
            )
    print_table(
        "Scaling: Lockstep, 1 thread",
        ["Formula", "Model", "States", "Time", "Bytes/state", "ns/state", "vs first"],
        rows,
    )
    print_notes(problems)
    return not problems
