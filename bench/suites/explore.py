"""State-space exploration, beside SPIN and Rumur.

Parts:
  compare   Lockstep and the peers on a narrow model and on one of more than 128 bits a state
  scaling   Lockstep's time a state, from 1 to 34 million states
  startup   Lockstep's whole process on a tiny model

Lockstep's time is that of its whole process. A peer's is one run of its compiled verifier.
"vs faster peer" and "vs 1 thread" are speed-ups; "check/explore" is the cost of an invariant.
Bytes/state is peak resident memory, left out when it is too small to measure.

A MODEL takes the place of the built-in ones, and is one of:
  FAMILY:SIZE   conveyor:20 or collimator:3
  FILE.pedal    the peers read FILE.pml and FILE.m, where those exist
  SCRIPT:SIZE   run as `SCRIPT SIZE pedal|promela|murphi|mcrl2` to print the model

Examples:
  bench/run explore --quick
  bench/run explore --part scaling
  bench/run explore path/to/gen.py:14 --invariant 'OutputType != Series or Armed'
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import lockstep
from harness.measure import BenchError, medians
from harness.peers import EXPLORERS, Exploration, Peer
from harness.table import UNKNOWN, duration, per_state, print_notes, print_table, ratio
from models.workload import Workload, load

MODELS = {
    "compare": ["conveyor:21", "collimator:4"],
    "scaling": [f"conveyor:{slots}" for slots in range(19, 25)],
    "startup": ["conveyor:2"],
}
QUICK_MODELS = MODELS | {
    "compare": ["conveyor:17", "collimator:3"],
    "scaling": ["conveyor:15", "conveyor:17", "conveyor:19"],
}
STARTUP_RUNS = 21


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument(
        "--part",
        action="append",
        choices=list(MODELS),
        help="run this part; repeatable (default: all, or compare when a MODEL is given)",
    )
    parser.add_argument(
        "--peer",
        action="append",
        choices=[*(peer.program for peer in EXPLORERS), "none"],
        help="run this peer; repeatable (default: all)",
    )
    parser.add_argument(
        "--invariant", metavar="EXPR", help="what `check` proves of a file's or a script's model"
    )


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    parts = options.part or (["compare"] if options.models else list(MODELS))
    peers = [peer for peer in EXPLORERS if not options.peer or peer.program in options.peer]

    def workloads(part: str) -> list[Workload]:
        specs = options.models or (QUICK_MODELS if options.quick else MODELS)[part]
        return [load(spec, options.invariant, scratch) for spec in specs]

    sound = True
    if "compare" in parts:
        for workload in workloads("compare"):
            sound &= compare(workload, peers, options.runs, scratch)
    if "scaling" in parts:
        _scaling(workloads("scaling"), options.runs)
    if "startup" in parts:
        _startup(workloads("startup"), max(options.runs, STARTUP_RUNS))
    return sound


def compare(workload: Workload, peers: Sequence[Peer], runs: int, scratch: Path) -> bool:
    model = workload.files.get("machine") or workload.files["pedal"]
    commands = [lockstep.explicit("explore", model, threads=n) for n in (1, 2)]
    if workload.invariant is not None or "machine" in workload.files:
        given = ["--property", f"always {workload.invariant}"] if workload.invariant else []
        commands += [lockstep.explicit("check", model, *given, threads=n) for n in (1, 2)]
    one, two, *checks = medians(commands, runs)
    check_one, check_two = (checks[0].seconds, checks[1].seconds) if checks else (None, None)

    ours = [
        Exploration("Lockstep, 1 thread", lockstep.count(one, "states"), one),
        Exploration("Lockstep, 2 threads", lockstep.count(two, "states"), two),
    ]
    states = ours[0].states
    theirs, skipped, failed = _run_peers(workload, peers, states, scratch)
    mismatches = [
        f"No ratios: {ours[0].label} found {states:,} states and {other.label} {other.states:,}."
        for other in (*ours, *theirs)
        if other.states != states
    ]
    best_peer = min((other.measurement.seconds for other in theirs), default=None)

    def row(search: Exploration, single: float | None, check: float | None) -> list[str]:
        seconds = search.measurement.seconds
        ratios = [ratio(best_peer, seconds), ratio(single, seconds), ratio(check, seconds)]
        return [
            search.label,
            duration(seconds),
            per_state(search.measurement.peak_bytes, search.states),
            *([UNKNOWN] * len(ratios) if mismatches else ratios),
        ]

    print_table(
        f"{workload.name}: {states:,} states, {lockstep.count(one, 'transitions'):,} transitions",
        ["Explorer", "Time", "Bytes/state", "vs faster peer", "vs 1 thread", "check/explore"],
        [
            row(ours[0], None, check_one),
            row(ours[1], one.seconds, check_two),
            *(row(other, None, None) for other in theirs),
        ],
    )
    print_notes([*skipped, *failed, *mismatches])
    return not failed and not mismatches


def _run_peers(
    workload: Workload, peers: Sequence[Peer], states: int, scratch: Path
) -> tuple[list[Exploration], list[str], list[str]]:
    """The peers' searches, notes on the peers that were skipped, and on those that failed."""
    searches, skipped, failed = [], [], []
    for peer in peers:
        if missing := peer.missing_program():
            skipped.append(f"{peer.name} skipped: {missing} is not installed.")
        elif peer.notation not in workload.files:
            skipped.append(f"{peer.name} skipped: there is no {peer.notation.title()} model.")
        else:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            try:
                for search in peer.explore(workload.files[peer.notation], states, folder):
                    searches.append(search)
            except BenchError as error:
                failed.append(f"{peer.name} failed: {error}")
    return searches, skipped, failed


def _scaling(workloads: Sequence[Workload], runs: int) -> None:
    commands = [lockstep.explicit("explore", each.files["pedal"], threads=1) for each in workloads]
    results = medians(commands, runs)
    quickest = min(result.seconds / lockstep.count(result, "states") for result in results)
    rows = []
    for workload, result in zip(workloads, results):
        states = lockstep.count(result, "states")
        rows.append(
            [
                workload.name,
                f"{states:,}",
                per_state(lockstep.count(result, "transitions"), states),
                duration(result.seconds),
                per_state(result.peak_bytes, states),
                per_state(result.seconds * 1e9, states),
                ratio(result.seconds / states, quickest),
            ]
        )
    print_table(
        "Scaling: Lockstep, 1 thread",
        ["Model", "States", "Transitions/state", "Time", "Bytes/state", "ns/state", "vs lowest"],
        rows,
    )


def _startup(workloads: Sequence[Workload], runs: int) -> None:
    rows = []
    for workload in workloads:
        model = workload.files["pedal"]
        commands = [lockstep.command(verb, model) for verb in ("explore", "check")]
        explored, checked = medians(commands, runs)
        states = f"{lockstep.count(explored, 'states'):,}"
        rows.append([workload.name, states, duration(explored.seconds), duration(checked.seconds)])
    print_table(f"Start-up: median of {runs} runs", ["Model", "States", "explore", "check"], rows)
