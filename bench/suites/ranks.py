"""One search on several ranks, and with a checkpoint.

Parts:
  speed       two ranks of one thread beside one process of one and of two threads
  memory      the peak memory of the largest rank, from one to eight ranks
  traffic     the bytes on the wire, with each rank in a network namespace of its own
  checkpoint  what writing one costs, and how long it takes to read it back

Times are those of the whole command, with the start of `mpirun`.
A MODEL is given as to `bench/run explore`.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path

from harness import lockstep
from harness.measure import BenchError, Command, Measurement, medians, run as run_once
from harness.table import duration, per_state, print_table, ratio
from models.workload import load

MODELS = ["conveyor:25", "philosophers:19"]
QUICK_MODELS = ["conveyor:19"]
PARTS = ["speed", "memory", "traffic", "checkpoint"]
ON_HOSTS = Path(__file__).resolve().parents[2] / "tests" / "on_hosts"

# Each rank is started by this, which adds a line with the rank's peak in KiB to a file.
NOTE_PEAK = """\
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
with open(sys.argv[1], "a") as file:
    print(usage.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument("--part", action="append", choices=PARTS, help="run this part; repeatable")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    if shutil.which("mpirun") is None:
        raise BenchError("mpirun is not installed")
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    parts = options.part or PARTS
    for spec in options.models or (QUICK_MODELS if options.quick else MODELS):
        workload = load(spec, None, scratch)
        model = workload.files.get("machine") or workload.files["pedal"]
        alone = run_once(_explore(model, 2))
        states, transitions = _size(alone)
        print(f"{workload.name}: {states:,} states, {transitions:,} transitions\n")
        if "speed" in parts:
            _speed(model, alone, options.runs)
        if "memory" in parts:
            _memory(model, alone, scratch)
        if "traffic" in parts:
            _traffic(model, alone, scratch)
        if "checkpoint" in parts:
            _checkpoint(model, alone, options.runs, scratch)
    return True


def _explore(model: Path, threads: int, *more: str | Path) -> Command:
    return lockstep.explicit("explore", model, *more, threads=threads)


def _mpirun(ranks: int, command: Command) -> Command:
    return ["mpirun", "--oversubscribe", "-n", str(ranks), *command]


def _size(measurement: Measurement) -> tuple[int, int]:
    return lockstep.count(measurement, "states"), lockstep.count(measurement, "transitions")


def _require_same(wanted: Measurement, *others: Measurement) -> None:
    for other in others:
        if _size(other) != _size(wanted):
            raise BenchError(f"two runs disagree: {_size(wanted)} and {_size(other)}")


def _speed(model: Path, alone: Measurement, runs: int) -> None:
    commands: dict[str, Command] = {
        "1 thread": _explore(model, 1),
        "2 threads": _explore(model, 2),
        "2 ranks": _mpirun(2, _explore(model, 1)),
        "2 ranks, over TCP": [ON_HOSTS, "2", *_mpirun(2, _explore(model, 1))],
    }
    start = _mpirun(2, [lockstep.binary(), "--version"])
    *results, empty = medians([*commands.values(), start], runs)
    _require_same(alone, *results)
    rows = [
        [name, duration(result.seconds), ratio(results[1].seconds, result.seconds)]
        for name, result in zip(commands, results)
    ]
    rows.append(["2 ranks, to start and end", duration(empty.seconds), "-"])
    print_table("Speed", ["Search", "Time", "vs 2 threads"], rows)


def _memory(model: Path, alone: Measurement, scratch: Path) -> None:
    peaks = {}
    for ranks in (1, 2, 4, 8):
        notes = scratch / "peaks"
        noted: Command = [sys.executable, "-S", "-c", NOTE_PEAK, notes, *_explore(model, 1)]
        _require_same(alone, run_once(_mpirun(ranks, noted)))
        peaks[ranks] = max(map(int, notes.read_text().split())) / 1024
        notes.unlink()
    rows = [[str(n), f"{peak:,.0f} MiB", ratio(peaks[1], peak)] for n, peak in peaks.items()]
    print_table("Memory", ["Ranks", "Largest rank", "Less than 1 rank"], rows)


def _traffic(model: Path, alone: Measurement, scratch: Path) -> None:
    rows = []
    for ranks in (2, 4, 8):
        counters = scratch / "counters"
        script: Command = ["sh", "-c", '"$@" && cat /proc/net/dev > "$0"', counters]
        command: Command = [ON_HOSTS, str(ranks), *script, *_mpirun(ranks, _explore(model, 1))]
        _require_same(alone, run_once(command))
        wires = [line.split(":") for line in counters.read_text().splitlines() if "wire" in line]
        sent = sum(int(figures.split()[0]) for _, figures in wires)
        rows.append([str(ranks), f"{sent / 2**20:,.0f} MiB", f"{sent / _size(alone)[1]:.2f}"])
    print_table("Traffic, with the headers of TCP", ["Ranks", "Sent", "Bytes/transition"], rows)


def _checkpoint(model: Path, alone: Measurement, runs: int, scratch: Path) -> None:
    folder = scratch / "checkpoint"
    keeping = _explore(model, 2, "--checkpoint", folder)
    afresh: Command = ["sh", "-c", 'rm -rf "$0" && exec "$@"', folder, *keeping]
    plain, written, resumed = medians([_explore(model, 2), afresh, [*keeping, "--resume"]], runs)
    _require_same(alone, written, resumed)
    size = per_state(sum(file.stat().st_size for file in folder.iterdir()), _size(alone)[0])
    rows = [
        ["None", duration(plain.seconds), "-"],
        ["Writing it", duration(written.seconds), size],
        ["Reading all of it back", duration(resumed.seconds), size],
    ]
    print_table("Checkpoint, 2 threads", ["Checkpoint", "Time", "Bytes/state"], rows)
