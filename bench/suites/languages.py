"""Languages that rules define, beside the same rules in SWI-Prolog.

Parts:
  explore   all states and transitions of a model
  generate  every test of 1 to LENGTH events on a HALL panel, written to a file
  stream    the peak memory for a hundred thousand tests and for a million

The Prolog programs are in bench/languages, and run with -O. Each has several ways to use tabling.
All are tried once, and the fastest is then timed in turns with Lockstep, which has one thread.
Times are medians of the CPU time of whole processes. Both sides must find the same counts, and
write the same tests in any order.

A MODEL takes the place of those in explore, and is one of:
  panel:CHANNELS      in HALL
  scheduler:CYCLERS   in CCS
  FAMILY:SIZE         in the pedal language: conveyor:14 or collimator:2
  SCRIPT:SIZE         run as `SCRIPT SIZE pedal` to print the model
  FILE.pedal          with its sections in the usual order, and without properties

Examples:
  bench/run languages --quick
  bench/run languages panel:9 path/to/gen.py:8
  bench/run languages --part generate
"""

import argparse
import hashlib
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import lockstep, measure
from harness.measure import BenchError, Command, Measurement, OutOfTime
from harness.options import add_models_and_parts
from harness.table import duration, megabytes, print_table, ratio
from models.languages import WITH_FACTS, panel, sequences
from models.workload import load

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "bench" / "languages"
LANGUAGES = {
    "hall": ROOT / "examples" / "hall" / "hall.lang",
    "pedal": ROOT / "examples" / "pedal" / "pedal.lang",
    "ccs": PROGRAMS / "ccs.lang",
}
WAYS = {
    "hall": ["plain", "tabled_terms", "tabled_tasks", "tabled_search"],
    "pedal": ["plain", "tabled_search"],
    "ccs": ["plain", "tabled_calls", "tabled_moves", "tabled_search"],
    "generate": ["tabled_oracle", "plain", "tabled_terms"],
}
PARTS = ("explore", "generate", "stream")
MODELS = ["panel:8", str(ROOT / "examples" / "xray" / "handler.pedal"), "conveyor:16", "scheduler:12"]
QUICK_MODELS = ["panel:3", "conveyor:8", "scheduler:5"]
SLACK = 1.5  # a way that takes this many times the best is stopped
COLUMNS = ["Lockstep", "Prolog", "Prolog's way", "Ratio"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_models_and_parts(parser, PARTS)


def run(options: argparse.Namespace, scratch: Path) -> bool:
    lockstep.binary()
    parts = options.part or (["explore"] if options.models else PARTS)
    if parts != ["stream"] and not shutil.which("swipl"):
        raise BenchError("swipl is missing: install Debian's swi-prolog-core")
    if "explore" in parts:
        specs = options.models or (QUICK_MODELS if options.quick else MODELS)
        rows = [_explore(spec, options.runs, scratch) for spec in specs]
        print_table("Exploring", ["Model", "Language", "States", "Transitions", *COLUMNS], rows)
    if "generate" in parts:
        sizes = [(2, 3)] if options.quick else [(3, 5), (8, 4)]
        rows = [_generate(channels, length, options.runs, scratch) for channels, length in sizes]
        print_table("Generating", ["Model", "Events", "Tests", *COLUMNS], rows)
    if "stream" in parts:
        rows = [_stream(4, length, scratch) for length in ([3, 4] if options.quick else [4, 5])]
        print_table("Streaming", ["Model", "Events", "Tests", "Written MB", "Peak MB"], rows)
    return True


def _explore(spec: str, runs: int, scratch: Path) -> list[str]:
    family, _, size = spec.rpartition(":")
    if family in WITH_FACTS and size.isdecimal():
        language, texts = WITH_FACTS[family]
        name, (model, facts) = spec, _write(language, texts(int(size)), scratch)
    else:
        workload = load(spec, None, scratch)
        if "pedal" not in workload.files:
            raise BenchError(f"{spec}: there are no rules for its language")
        name, language, model = workload.name, "pedal", scratch / "model.pedal"
        text = workload.files["pedal"].read_text(encoding="utf-8")
        model.write_text(re.split(r"^property ", text, flags=re.MULTILINE)[0], encoding="utf-8")
        facts = model
    ours = lockstep.command("explore", model, "--language", LANGUAGES[language], threads=1)
    way, mine, theirs = _race(ours, lambda way: _prolog(language, "explore", facts, way), WAYS[language], runs)
    counts = [lockstep.count(mine, field) for field in ("states", "transitions")]
    if counts != [int(word) for word in re.findall(r"\d+", theirs.output)]:
        raise BenchError(f"{name}: Lockstep counts {counts}, and Prolog {theirs.output.strip()}")
    return [name, language, *(f"{count:,}" for count in counts), *_figures(way, mine, theirs)]


def _generate(channels: int, length: int, runs: int, scratch: Path) -> list[str]:
    ours, facts = _suite(channels, length, scratch)
    files = scratch / "ours.txt", scratch / "theirs.txt"

    def peer(way: str) -> Command:
        return _into(files[1], _prolog("hall", "generate", facts, str(length), way))

    way, mine, theirs = _race(_into(files[0], ours), peer, WAYS["generate"], runs)
    tests, other_tests = map(_digest, files)
    if tests != other_tests:
        raise BenchError(f"panel:{channels}: Lockstep's {tests[0]:,} tests are not Prolog's {other_tests[0]:,}")
    return [f"panel:{channels}", str(length), f"{tests[0]:,}", *_figures(way, mine, theirs)]


def _stream(channels: int, length: int, scratch: Path) -> list[str]:
    """The peak is read from the live process, since one below this script's own does not show afterwards."""
    tests = size = peak = 0
    with subprocess.Popen(_suite(channels, length, scratch)[0], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        while piece := child.stdout.read(1 << 16):
            tests, size = tests + piece.count(b"\n"), size + len(piece)
            if found := re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{child.pid}/status").read_text()):
                peak = int(found[1]) * 1024
    if child.returncode != 0:
        raise BenchError(f"lockstep ended with status {child.returncode}")
    return [f"panel:{channels}", str(length), f"{tests:,}", megabytes(size), megabytes(peak or None)]


def _race(
    ours: Command, peer: Callable[[str], Command], ways: Sequence[str], runs: int
) -> tuple[str, Measurement, Measurement]:
    """The peer's fastest way, and the times of both."""
    trials: dict[str, Measurement] = {}
    for way in ways:
        limit = min((SLACK * trial.seconds for trial in trials.values()), default=None)
        try:
            trials[way] = measure.run(peer(way), limit=limit)
        except OutOfTime:
            continue
    best = min(trials, key=lambda way: trials[way].cpu_seconds)
    mine, theirs = measure.medians([ours, peer(best)], runs)
    return best, mine, theirs


def _figures(way: str, mine: Measurement, theirs: Measurement) -> list[str]:
    times = duration(mine.cpu_seconds), duration(theirs.cpu_seconds)
    return [*times, way.replace("_", " "), ratio(theirs.cpu_seconds, mine.cpu_seconds)]


def _suite(channels: int, length: int, scratch: Path) -> tuple[Command, Path]:
    """Lockstep's command, and the model for Prolog."""
    model, facts = _write("hall", panel(channels), scratch)
    intentions = scratch / "sequences.satel"
    intentions.write_text(sequences(length), encoding="utf-8")
    return [lockstep.binary(), "suite", model, intentions, "--language", LANGUAGES["hall"]], facts


def _write(language: str, texts: tuple[str, str], scratch: Path) -> tuple[Path, Path]:
    files = scratch / f"model.{language}", scratch / "model.pl"
    for file, text in zip(files, texts, strict=True):
        file.write_text(text, encoding="utf-8")
    return files


def _prolog(language: str, *arguments: str | Path) -> Command:
    return ["swipl", "-O", PROGRAMS / f"{language}.pl", "--", *arguments]


def _into(file: Path, command: Command) -> Command:
    return ["sh", "-c", f"exec {shlex.join(map(str, command))} >{shlex.quote(str(file))}"]


def _digest(file: Path) -> tuple[int, int]:
    """The number of tests, and a hash that does not depend on their order."""
    count = total = 0
    with file.open("rb") as lines:
        for line in lines:
            if line.startswith(b"<"):
                count += 1
                total += int.from_bytes(hashlib.blake2b(line, digest_size=16).digest(), "big")
    return count, total
