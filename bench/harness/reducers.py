"""The same reduction or comparison, spelt for Lockstep and for mCRL2's ltsconvert and ltscompare."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness import lockstep
from harness.measure import BenchError, Command, Measurement

MCRL2_RELATIONS = {"strong": "bisim", "branching": "branching-bisim"}


class Size(NamedTuple):
    states: int
    transitions: int

    def __str__(self) -> str:
        return f"{self.states:,} / {self.transitions:,}"


Answer = Size | str  # of a reduction, or the verdict of a comparison


@dataclass(frozen=True)
class Entrant:
    """One tool's command, and how to read its answer once it has run."""

    command: Command
    answer: Callable[[Measurement], Answer]
    statuses: tuple[int, ...] = (0,)


@dataclass(frozen=True)
class Task:
    """Both tools' commands come from one task, so that they hide the same actions."""

    model: Path
    relation: str
    hidden: str | None = None

    def reduce(self, output: Path) -> Entrant:
        command = lockstep.command("reduce", self.model, *self._our_options(), "-o", output)
        return Entrant(command, lambda _: aut_size(output))

    def ltsconvert(self, output: Path) -> Entrant:
        command: Command = ["ltsconvert", *self._mcrl2_options(), self.model, output]
        return Entrant(command, lambda _: aut_size(output))

    def compare(self, other: Path) -> Entrant:
        command = lockstep.command("compare", self.model, other, *self._our_options())
        return Entrant(command, lockstep.verdict, lockstep.VERDICT_STATUSES)

    def ltscompare(self, other: Path) -> Entrant:
        return Entrant(["ltscompare", *self._mcrl2_options(), self.model, other], _mcrl2_verdict)

    def _our_options(self) -> list[str]:
        return ["--by", self.relation, *(["--hide", self.hidden] if self.hidden else [])]

    def _mcrl2_options(self) -> list[str]:
        hiding = [f"--tau={self.hidden}"] if self.hidden else []
        return [f"-e{MCRL2_RELATIONS[self.relation]}", *hiding]


def aut_size(path: Path) -> Size:
    try:
        with path.open("rb") as file:
            header = re.match(rb"\s*des\s*\(\s*\d+\s*,\s*(\d+)\s*,\s*(\d+)\s*\)", file.read(4096))
    except OSError as error:
        raise BenchError(f"{path}: {error.strerror}") from error
    if header is None:
        raise BenchError(f"{path}: expected `des (INITIAL, TRANSITIONS, STATES)`")
    return Size(states=int(header[2]), transitions=int(header[1]))


def _mcrl2_verdict(measurement: Measurement) -> str:
    verdict = {"true": "pass", "false": "fail"}.get(measurement.output.strip())
    if verdict is None:
        raise BenchError("ltscompare wrote neither true nor false")
    return verdict
