"""The engines and the automatic choice, beside NuSMV at its best.

Parts:
  count   the number of reachable states
  prove   one invariant

Times are those of whole processes. NuSMV is tried on two forms of each model, with several partitions
and strategies, with and without reordering, and the fastest counts. Give the sizes of a family in rising
order: a setup that takes over twice the best, or an engine that hits the limit, is left out for the next,
and the last gets only the two best setups. Where NuSMV hits its limit, that gives a lower bound.

A MODEL is one of:
  FAMILY:SIZE   philosophers:25, window:4 or lifts:10
  SCRIPT:SIZE   run as `SCRIPT SIZE pedal|mcrl2`; the mCRL2 must be linear, and --invariant is needed

Examples:
  bench/run symbolic --quick
  bench/run symbolic --families path/to/gen.py:{20,50} --invariant 'OutputType != Series or Armed'
"""

import argparse
import itertools
import math
import re
import shutil
import statistics
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import lockstep, measure, nusmv
from harness.measure import BenchError, Measurement, OutOfTime
from harness.table import UNKNOWN, duration, print_notes, print_table, ratio
from models import smv
from models.workload import load

MODELS = ["philosophers:20", "philosophers:40", "window:3", "window:5", "lifts:7", "lifts:12"]
QUICK_MODELS = ["philosophers:12", "lifts:4"]
AUTOMATIC = "automatic"
BRIEF_SECONDS = 2  # a longer run is not repeated


@dataclass(frozen=True)
class Part:
    title: str
    engines: Sequence[str]
    setups: Sequence[nusmv.Setup]


PARTS = {
    "count": Part("Counting the states", ("explicit", "bdd", AUTOMATIC), nusmv.COUNTING),
    "prove": Part("Proving an invariant", ("explicit", "bdd", "smt", AUTOMATIC), nusmv.PROVING),
}


@dataclass(frozen=True)
class Subject:
    name: str
    model: Path
    invariant: str
    forms: Mapping[str, Path]  # for NuSMV


@dataclass
class Row:
    name: str
    times: dict[str, float] = field(default_factory=dict)  # the limit, for a tool without an answer
    answers: dict[str, float | str] = field(default_factory=dict)
    setup: str = UNKNOWN

    def agrees(self) -> bool:
        return all(
            a == b if isinstance(a, str) or isinstance(b, str) else math.isclose(a, b, rel_tol=1e-5)
            for a, b in itertools.combinations(self.answers.values(), 2)
        )

    def bound(self, tool: str) -> str:
        return "> " if tool in self.times and tool not in self.answers else ""

    def quotient(self, slower: str, *faster: str) -> float | None:
        """How many times the best of `faster` the other takes at least, unless the answers differ."""
        best = min((self.times[each] for each in faster if each in self.answers), default=None)
        return self.times[slower] / best if best and slower in self.times and self.agrees() else None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument("--families", action="store_true", help="run the built-in models as well as those given")
    parser.add_argument("--part", action="append", choices=PARTS, help="run this part; repeatable (default: all)")
    parser.add_argument("--invariant", metavar="EXPR", help="what is proved of a script's model")
    for option, seconds, tool in (("--limit", 5, "Lockstep"), ("--peer-limit", 20, "NuSMV")):
        parser.add_argument(
            option, type=float, default=seconds, metavar="SECONDS", help=f"stop {tool} here (default: %(default)s)"
        )


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    built_in = (QUICK_MODELS if options.quick else MODELS) if options.families or not options.models else []
    subjects = [_subject(spec, options.invariant, scratch) for spec in [*options.models, *built_in]]
    families = [list(group) for _, group in itertools.groupby(subjects, lambda each: each.name.rpartition(":")[0])]
    sound = True
    for name in options.part or PARTS:
        rows = [row for family in families for row in _race(family, name, options)]
        sound &= _report(PARTS[name], rows)
    if not shutil.which(nusmv.PROGRAM):
        print_notes(["NuSMV skipped: it is not on PATH."])
    return sound


def _subject(spec: str, invariant: str | None, scratch: Path) -> Subject:
    workload = load(spec, invariant, scratch)
    family, _, size = spec.rpartition(":")
    if family in smv.FAMILIES:
        model, commands = workload.files["machine"], smv.FAMILIES[family](int(size))
        (invariant,) = re.findall(r"^property \w+: always (.*)", model.read_text(encoding="utf-8"), re.MULTILINE)
    elif workload.invariant is None or "mcrl2" not in workload.files:
        raise BenchError(f"{spec}: this needs --invariant, and the model in mCRL2")
    else:
        model, invariant = workload.files["pedal"], workload.invariant
        try:
            commands = smv.from_mcrl2(workload.files["mcrl2"].read_text(encoding="utf-8"), invariant)
        except ValueError as error:
            raise BenchError(f"{spec}: {error}") from error
    texts = {"disjunction": smv.as_disjunction(commands), "conjunction": smv.as_conjunction(commands)}
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for form, text in texts.items():
        (folder / form).write_text(text, encoding="utf-8")
    return Subject(workload.name, model, str(invariant), {form: folder / form for form in texts})


def _race(family: Sequence[Subject], part: str, options: argparse.Namespace) -> list[Row]:
    engines, setups = list(PARTS[part].engines), PARTS[part].setups if shutil.which(nusmv.PROGRAM) else []
    rows = [Row(subject.name) for subject in family]
    for subject, row in zip(family, rows):
        for engine in list(engines):
            try:
                row.times[engine], row.answers[engine] = _time(subject, part, engine, options)
            except OutOfTime:
                row.times[engine] = options.limit
                engines.remove(engine)
        if setups:
            is_last = row is rows[-1] and len(rows) > 1
            tried, slack = (setups[:2], 1) if is_last else (setups, nusmv.SLACK)
            ranking = nusmv.rank(tried, subject.forms, options.peer_limit, slack)
            setups = [setup for setup, _ in ranking]
            row.times[nusmv.PROGRAM] = ranking[0][1].seconds if ranking else options.peer_limit
            for setup, result in ranking[:1]:
                row.setup, row.answers[nusmv.PROGRAM] = str(setup), nusmv.answer(result)
    return rows


def _time(subject: Subject, part: str, engine: str, options: argparse.Namespace) -> tuple[float, float | str]:
    job = ["explore"] if part == "count" else ["check", "--property", f"always {subject.invariant}"]
    command = lockstep.command(*job, subject.model, *([] if engine == AUTOMATIC else ["--engine", engine]))
    samples: list[Measurement] = []
    while not samples or (len(samples) < options.runs and samples[0].seconds < BRIEF_SECONDS):
        samples.append(measure.run(command, statuses=(0, 1), limit=options.limit))
    result = measure.summary(samples)
    return result.seconds, lockstep.count(result, "states") if part == "count" else lockstep.verdict(result)


def _report(part: Part, rows: Sequence[Row]) -> bool:
    def time(row: Row, tool: str) -> str:
        return row.bound(tool) + duration(row.times[tool]) if tool in row.times else UNKNOWN

    def answer(row: Row) -> str:
        first = next(iter(row.answers.values()), UNKNOWN)
        return first if isinstance(first, str) else f"{first:.3g}"

    tools = [*part.engines, nusmv.PROGRAM]
    quotients = {
        "NuSMV/bdd": (nusmv.PROGRAM, "bdd"),
        "NuSMV/automatic": (nusmv.PROGRAM, AUTOMATIC),
        "automatic/best": (AUTOMATIC, *part.engines[:-1]),
    }
    cells = [[row.name, answer(row), *(time(row, tool) for tool in tools), row.setup] for row in rows]
    notes = []
    for name, (slower, *faster) in quotients.items():
        figures = [row.quotient(slower, *faster) for row in rows]
        for line, row, figure in zip(cells, rows, figures):
            line.append(UNKNOWN if figure is None else row.bound(slower) + ratio(figure, 1))
        if known := [figure for figure in figures if figure is not None]:
            bound = max(row.bound(slower) for row in rows)
            notes.append(
                f"{name}: geometric mean {bound}{statistics.geometric_mean(known):.2f}x on {len(known)} of "
                f"{len(rows)} models, from {min(known):.2f}x to {bound}{max(known):.2f}x."
            )
    print_table(part.title, ["Model", "Answer", *tools, "NuSMV's best", *quotients], cells)
    problems = [f"No ratios for {row.name}: the answers are {row.answers}." for row in rows if not row.agrees()]
    print_notes([*notes, *problems])
    return not problems
