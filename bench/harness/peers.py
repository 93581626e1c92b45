"""The explorers that Lockstep is timed against, each set up to run as fast as it can.

A peer is told how many states to expect, so it never has to grow its hash table. It checks no
property. Only its verifier is timed, not the generating and compiling that come before.
"""

import platform
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.measure import BenchError, Measurement, run

COMPILE = ("cc", "-O3", "-march=native", "-w")


@dataclass(frozen=True)
class Exploration:
    """One complete search by one tool, set up in one way."""

    label: str
    states: int
    measurement: Measurement


@dataclass(frozen=True)
class Peer:
    name: str
    program: str
    notation: str
    # Takes the model, the expected number of states and an empty folder to work in.
    explore: Callable[[Path, int, Path], Iterator[Exploration]]

    def missing_program(self) -> str | None:
        return next((name for name in (self.program, COMPILE[0]) if not shutil.which(name)), None)


def _spin(model: Path, states: int, folder: Path) -> Iterator[Exploration]:
    run(["spin", "-a", model], folder)
    # Leave out what a plain search of one process has no use for, and store states as they are.
    lean = ["-DSAFETY", "-DNOREDUCE", "-DNOCOMP", "-DNOFAIR", "-DNOBOUNDCHECK"]
    for order, flag in (("breadth first", "-DBFS"), ("depth first", "-UBFS")):
        run([*COMPILE, *lean, flag, "-o", "pan", "pan.c"], folder)
        # The depth-first stack is sized from SPIN's own breadth-first count. No path without a
        # repeated state is longer than that, so the search is never cut short.
        table, depth = f"-w{max(states.bit_length(), 10)}", f"-m{max(states + 2, 10_000)}"
        result = run([folder / "pan", "-n", "-E", table, depth], folder)
        states = number(r"(\S+) states, stored", result.output)
        yield Exploration(f"SPIN, {order}", states, result)


def _rumur(model: Path, states: int, folder: Path) -> Iterator[Exploration]:
    source = folder / "verifier.c"
    generate = ["rumur", "--output", str(source), str(model)]
    for feature in ("counterexample-trace", "deadlock-detection", "symmetry-reduction"):
        generate += [f"--{feature}", "off"]

    # Rumur sizes its table in bytes, 8 for each byte of each slot's state, and rounds down to a
    # power of two slots. The first translation only tells how large a state is.
    run(generate)
    state_bytes = (number(r"STATE_SIZE_BITS = (\d+)", source.read_text()) + 7) // 8
    slots = 1 << max((states * 3 // 2).bit_length(), 10)
    generate += ["--set-capacity", str(slots * 8 * state_bytes)]

    wide_atomics = ["-mcx16"] if platform.machine() == "x86_64" else []
    for threads, label in (("1", "Rumur, 1 thread"), ("2", "Rumur, 2 threads")):
        run([*generate, "--threads", threads])
        run([*COMPILE, *wide_atomics, "-o", "verifier", source, "-pthread", "-latomic"], folder)
        result = run([folder / "verifier"])
        yield Exploration(label, number(r"(\d+) states, \d+ rules", result.output), result)


def number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    if found is None:
        raise BenchError(f"the peer wrote nothing that matches '{pattern}'")
    return round(float(found[1]))


EXPLORERS = (Peer("SPIN", "spin", "promela", _spin), Peer("Rumur", "rumur", "murphi", _rumur))
