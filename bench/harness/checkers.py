"""The temporal-logic checkers that Lockstep is timed against, each set up to run as fast as it can.

Linearising for mCRL2 is not timed, nor is generating and compiling SPIN's verifier.
"""

import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness.measure import BenchError, Measurement, run
from harness.peers import COMPILE, number
from models.formulas import spin_ltl


@dataclass(frozen=True)
class Decision:
    """One formula decided by one tool, set up in one way."""

    label: str
    verdict: str
    measurement: Measurement


@dataclass(frozen=True)
class Job:
    model: Path
    formula: str  # as Lockstep reads it
    states: int  # of the model
    folder: Path  # empty, to work in


@dataclass(frozen=True)
class Checker:
    name: str
    programs: tuple[str, ...]
    notation: str
    decide: Callable[[Job], Iterator[Decision]]

    def missing_program(self) -> str | None:
        return next((name for name in self.programs if not shutil.which(name)), None)


def mcrl2(setups: list[str]) -> Checker:
    """Each setup is a string of options for pbessolve."""

    def decide(job: Job) -> Iterator[Decision]:
        (job.folder / "formula.mcf").write_text(job.formula, encoding="utf-8")
        run(["mcrl22lps", job.model, "model.lps"], job.folder)
        translated = run(["lps2pbes", "-f", "formula.mcf", "model.lps", "model.pbes"], job.folder)
        for setup in setups:
            solved = run(["pbessolve", *setup.split(), "model.pbes"], job.folder)
            verdict = {"true": "pass", "false": "fail"}.get(solved.output.strip())
            if verdict is None:
                raise BenchError("pbessolve wrote neither true nor false")
            peak = max(filter(None, (translated.peak_bytes, solved.peak_bytes)), default=None)
            both = Measurement(translated.seconds + solved.seconds, peak, solved.output)
            yield Decision(f"mCRL2 {setup}".strip(), verdict, both)

    return Checker("mCRL2", ("mcrl22lps", "lps2pbes", "pbessolve"), "mcrl2", decide)


def _spin(job: Job) -> Iterator[Decision]:
    source = f"{job.model.read_text(encoding='utf-8')}\nltl claim {{ {spin_ltl(job.formula)} }}\n"
    (job.folder / "model.pml").write_text(source, encoding="utf-8")
    run(["spin", "-a", "model.pml"], job.folder)
    # Every state of the never claim has a label. If only its end accepts, the formula is one of
    # safety, and a leaner verifier that looks for no cycles decides it.
    labels = re.findall(r"^(\w+):", (job.folder / "_spin_nvr.tmp").read_text(), re.MULTILINE)
    cycles = any(label.startswith("accept") and label != "accept_all" for label in labels)
    lean = ["-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK"]
    lean += [] if cycles else ["-DSAFETY", "-DNOCOMP"]
    run([*COMPILE, *lean, "-o", "pan", "pan.c"], job.folder)

    def search(states: int, depth: int) -> Measurement:
        sizes = [f"-w{max(states.bit_length(), 10)}", f"-m{max(depth + 10, 10_000)}"]
        mode = ["-a"] if cycles else []
        result = run([job.folder / "pan", "-n", "-E", *mode, *sizes], job.folder)
        if re.search("max search depth too small|out of memory", result.output):
            raise BenchError("its search was cut short")
        return result

    # The first search has room for the worst case, in which a path visits every pair of a state
    # and a claim's state, twice if it looks for cycles, and takes two moves for each. The second
    # has just the table and the stack that the first one needed. The faster one counts.
    pairs = job.states * len(labels)
    roomy = search(pairs, pairs * (4 if cycles else 2))
    stored = number(r"(\S+) states, stored", roomy.output)
    fitted = search(stored, number(r"depth reached (\d+)", roomy.output))
    verdict = "fail" if number(r"errors: (\d+)", fitted.output) else "pass"
    best = replace(fitted, seconds=min(roomy.seconds, fitted.seconds))
    yield Decision("SPIN, cycle search" if cycles else "SPIN, safety", verdict, best)


SPIN = Checker("SPIN", ("spin", COMPILE[0]), "promela", _spin)
