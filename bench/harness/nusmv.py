"""NuSMV, and the search for the setup with which it is fastest."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.measure import BenchError, Measurement, OutOfTime, run

PROGRAM = "NuSMV"
SLACK = 2  # a setup that takes this many times the best is dropped


@dataclass(frozen=True)
class Setup:
    form: str  # which text of the model it reads
    options: str
    commands: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.form, *self.options.split(), *self.commands[1].split()[1:]])

    def run(self, forms: Mapping[str, Path], limit: float) -> Measurement:
        script = forms[self.form].with_name("script")
        script.write_text("\n".join(["set on_failure_script_quits", *self.commands, "quit", ""]), encoding="utf-8")
        return run([PROGRAM, "-dcx", *self.options.split(), "-source", script, forms[self.form]], limit=limit)


def _with_bdds(*commands: str) -> list[Setup]:
    partitions = {"disjunction": [""], "conjunction": ["", "-mono", "-iwls95 1000"]}
    return [
        Setup(form, f"{reordering} {partition}", ("go", *commands))
        for form in partitions
        for partition in partitions[form]
        for reordering in ("", "-dynamic")
    ]


COUNTING = _with_bdds("compute_reachable", "print_reachable_states")
PROVING = [
    *_with_bdds("check_invar -s forward"),
    *_with_bdds("check_invar -s backward"),
    Setup("disjunction", "", ("go", "check_invar -s forward-backward")),
    Setup("conjunction", "-coi -dynamic", ("go", "check_invar -s backward")),
    Setup("disjunction", "", ("go_bmc", "check_invar_bmc_inc -a dual -k 1000")),
    Setup("conjunction", "", ("go_bmc", "check_invar_bmc_inc -a zigzag -k 1000")),
]


def rank(
    setups: Sequence[Setup], forms: Mapping[str, Path], limit: float, slack: float
) -> list[tuple[Setup, Measurement]]:
    """The setups that take less than `slack` times the best, fastest first. The others are stopped there."""
    done = []
    for setup in setups:
        try:
            result = setup.run(forms, limit)
        except OutOfTime:
            continue
        done.append((setup, result))
        limit = min(limit, slack * result.seconds)
    return sorted((each for each in done if each[1].seconds <= limit), key=lambda each: each[1].seconds)


def answer(measurement: Measurement) -> float | str:
    """The number of states, to six digits, or the verdict."""
    if found := re.search(r"reachable states: (\S+)", measurement.output):
        return float(found[1])
    if found := re.search(r"^-- invariant .* is (true|false)$", measurement.output, re.MULTILINE):
        return "pass" if found[1] == "true" else "fail"
    raise BenchError("NuSMV wrote no answer")
