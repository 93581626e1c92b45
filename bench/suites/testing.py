"""The speed of `test`, and how many faults each of its modes finds.

Parts:
  cover    covering every transition with --sync, against `lockstep run` on the same model, beside
           that program alone on a file of the very same lines
  mutants  mutants of examples/xray/handler.pedal, each played by `lockstep run`

Times are medians for whole processes. The CPU time of `test` includes the program's.

`compare` decides which mutants conform. Each of the others meets these modes:
  default   covers every transition
  walk      a random walk as long as the default's whole run
  complete  --complete K, with one K for all
Inputs are counted up to the failure, over the mutants killed. The exit status is 1 if a mutant
survives the complete mode.

A MODEL takes the place of the X-ray handler in cover, and is one of:
  FAMILY:SIZE   conveyor:14 or collimator:2
  SCRIPT:SIZE   run as `SCRIPT SIZE pedal` to print the model
  FILE.pedal

Examples:
  bench/run testing --quick
  bench/run testing path/to/gen.py:6 --runs 9
  bench/run testing --part mutants --mode default --mode walk --keep survivors
"""

import argparse
import json
import random
import shlex
import statistics
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import lockstep, measure
from harness.measure import BenchError, Command
from harness.options import add_models_and_parts
from harness.table import UNKNOWN, duration, print_notes, print_table, ratio
from models.mutants import Mutant, mutants
from models.workload import load

PARTS = ("cover", "mutants")
MODES = ("default", "walk", "complete")
HANDLER = Path(__file__).resolve().parents[2] / "examples" / "xray" / "handler.pedal"
QUICK_MODEL = "conveyor:10"
QUICK_MUTANTS = 10
PASS_OR_FAIL = (0, 1)


@dataclass
class Trial:
    """What became of a mutant that does not conform."""

    mutant: Mutant
    wrong_output: bool  # or else it only ignores an input
    inputs: dict[str, int | None] = field(default_factory=dict)  # by mode; None if it survived


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_models_and_parts(parser, PARTS)
    parser.add_argument(
        "--mode",
        action="append",
        choices=MODES,
        help="test the mutants in this mode; repeatable (default: all)",
    )
    parser.add_argument(
        "--mutants", type=_natural, metavar="N", help="draw this many mutants (default: all)"
    )
    parser.add_argument(
        "--seed", type=_natural, default=0, metavar="N", help="for the mutants and the tests"
    )
    parser.add_argument(
        "--limit",
        type=_natural,
        default=600,
        metavar="SECONDS",
        help="give up when one test takes this long (default: %(default)s)",
    )
    parser.add_argument(
        "--complete", type=_natural, default=2, metavar="K", help="extra states (default: 2)"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="save the mutants that survive a mode"
    )


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    parts = options.part or (["cover"] if options.models else PARTS)
    if "cover" in parts:
        specs = options.models or [QUICK_MODEL if options.quick else str(HANDLER)]
        print_table(
            "Covering every transition with --sync",
            ["Model", "Transitions", "Inputs", "test", "Program alone", "Ratio", "CPU ratio"],
            [_cover(spec, options.runs, scratch) for spec in specs],
        )
    return "mutants" not in parts or _study(options, scratch)


def _cover(spec: str, runs: int, scratch: Path) -> list[str]:
    workload = load(spec, None, scratch)
    model, lines = workload.files["pedal"], scratch / "lines.txt"
    program, file = _player(model), shlex.quote(str(lines))
    # tee writes to its standard output first, so the file has a line before the program answers it.
    recorder = shlex.join(["sh", "-c", f"tee /dev/fd/3 3>&1 >{file} | {program}"])
    inputs = lockstep.count(measure.run(_test(model, recorder)), "inputs")
    with lines.open(encoding="utf-8") as recorded:
        if sum(not line.startswith("#") for line in recorded) != inputs:
            raise BenchError(f"{workload.name}: the recording does not have the {inputs:,} inputs")

    commands = [_test(model, program), ["sh", "-c", f"exec {program} <{file}"]]
    tested, alone = measure.medians(commands, runs)
    coverage = json.loads(tested.output)["coverage"]
    if coverage["covered"] != coverage["total"] or lockstep.count(tested, "inputs") != inputs:
        raise BenchError(f"{workload.name}: the timed test is not the recorded, full cover")
    return [
        workload.name,
        f"{coverage['total']:,}",
        f"{inputs:,}",
        duration(tested.seconds),
        duration(alone.seconds),
        ratio(tested.seconds, alone.seconds),
        ratio(tested.cpu_seconds, alone.cpu_seconds),
    ]


def _study(options: argparse.Namespace, scratch: Path) -> bool:
    pool = mutants(HANDLER.read_text(encoding="utf-8"), options.seed)
    wanted = min(options.mutants or (QUICK_MUTANTS if options.quick else len(pool)), len(pool))
    drawn = sorted(random.Random(options.seed).sample(range(len(pool)), wanted))
    modes = [mode for mode in MODES if mode in (options.mode or MODES)]
    seed = ["--seed", str(options.seed)]
    whole = measure.run(_test(HANDLER, _player(HANDLER), *seed))
    length = lockstep.count(whole, "inputs")
    arguments: dict[str, list[str]] = {
        "default": [],
        "walk": ["--walk", str(length)],
        "complete": ["--complete", str(options.complete)],
    }

    trials = []
    for done, index in enumerate(drawn, 1):
        mutant, file = pool[index], scratch / f"mutant{index}.pedal"
        file.write_text(mutant.text, encoding="utf-8")
        wrong_output, conforms = _judge(file)
        if conforms:
            continue
        trial = Trial(mutant, wrong_output)
        for mode in modes:
            trial.inputs[mode] = _kill(file, [*seed, *arguments[mode]], options.limit)
        trials.append(trial)
        print(f"bench: mutant {done} of {wanted}: {_fate(trial)}", file=sys.stderr, flush=True)
        if options.keep and None in trial.inputs.values():
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / file.name).write_text(mutant.text, encoding="utf-8")

    _report_modes(
        f"{wanted} of {len(pool)} mutants. {len(trials)} do not conform, "
        f"{sum(not trial.wrong_output for trial in trials)} of them only by ignoring an input. "
        f"Covering the model takes {length:,} inputs.",
        trials,
        modes,
    )
    _report_kinds([pool[index] for index in drawn], trials, modes)
    hard = [trial for trial in trials if None in trial.inputs.values()]
    print_notes([f"{t.mutant.kind}, {t.mutant.description}: {_fate(t)}" for t in hard])
    return "complete" not in modes or len(_kills(trials, "complete")) == len(trials)


def _judge(mutant: Path) -> tuple[bool, bool]:
    """Whether the mutant can give a wrong output, and whether it conforms as `run` plays it.

    `compare --by ioco` passes a mutant that refuses an input, whereas `run` ignores the input and
    so is silent where the model answers. Such a mutant lacks one of the model's traces.
    """

    def holds(left: Path, right: Path, relation: str) -> bool:
        command = lockstep.command("compare", left, right, "--by", relation, threads=1)
        return lockstep.verdict(measure.run(command, statuses=PASS_OR_FAIL)) == "pass"

    wrong_output = not holds(mutant, HANDLER, "ioco")
    return wrong_output, not wrong_output and holds(HANDLER, mutant, "trace-inclusion")


def _kill(mutant: Path, options: Sequence[str], limit: int) -> int | None:
    """The inputs after which the test fails, if it does so within the limit."""
    command = _test(HANDLER, _player(mutant), *options, "--timeout", f"{limit}s")
    result = measure.run(command, statuses=lockstep.VERDICT_STATUSES)
    return lockstep.count(result, "inputs") if lockstep.verdict(result) == "fail" else None


def _report_modes(title: str, trials: Sequence[Trial], modes: Sequence[str]) -> None:
    rows = []
    for mode in modes:
        kills = _kills(trials, mode)
        share = f"{len(kills) / len(trials):.1%}" if trials else UNKNOWN
        figures = [UNKNOWN] * 3
        if kills:
            summary = statistics.median(kills), statistics.fmean(kills), max(kills)
            figures = [f"{inputs:,.0f}" for inputs in summary]
        rows.append([mode, str(len(kills)), share, *figures])
    header = ["Mode", "Killed", "Share", "Median inputs", "Mean inputs", "Most inputs"]
    print_table(title, header, rows)


def _report_kinds(drawn: Sequence[Mutant], trials: Sequence[Trial], modes: Sequence[str]) -> None:
    rows = []
    for kind, made in Counter(mutant.kind for mutant in drawn).items():
        group = [trial for trial in trials if trial.mutant.kind == kind]
        killed = [len(_kills(group, mode)) for mode in modes]
        rows.append([kind, *map(str, (made, len(group), *killed))])
    print_table("Killed, by kind", ["Kind", "Mutants", "Not conforming", *modes], rows)


def _kills(trials: Sequence[Trial], mode: str) -> list[int]:
    return [inputs for trial in trials if (inputs := trial.inputs[mode]) is not None]


def _fate(trial: Trial) -> str:
    return "; ".join(
        f"{mode} misses it" if inputs is None else f"{mode} kills after {inputs:,}"
        for mode, inputs in trial.inputs.items()
    )


def _player(model: Path) -> str:
    return shlex.join([lockstep.binary(), "run", str(model)])


def _test(model: Path, program: str, *options: str) -> Command:
    return lockstep.command("test", model, "--sut", program, "--sync", *options)


def _natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)
