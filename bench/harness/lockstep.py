"""Finds the Lockstep binary and reads its answers."""

import json
import os
import shutil
from pathlib import Path

from harness.measure import BenchError, Command, Measurement

DEFAULT_BINARY = Path(__file__).resolve().parents[2] / "build" / "lockstep"
VERDICT_STATUSES = (0, 1, 3)  # pass, fail, inconclusive


def binary() -> str:
    wanted = os.environ.get("LOCKSTEP") or str(DEFAULT_BINARY)
    found = shutil.which(wanted)
    if found is None:
        raise BenchError(f"{wanted} is not a program: run scripts/build, or set LOCKSTEP")
    return found


def command(*arguments: str | Path, threads: int | None = None) -> Command:
    """A command line that answers in JSON. Without `threads`, Lockstep chooses."""
    options = [] if threads is None else ["--threads", str(threads)]
    return [binary(), *arguments, *options, "--json"]


def explicit(verb: str, *arguments: str | Path, threads: int | None = None) -> Command:
    """`explore` or `check` by an explicit search of the whole model."""
    whole = ["--no-slice"] if verb == "check" else []
    return command(verb, *arguments, "--engine", "explicit", *whole, threads=threads)


def count(measurement: Measurement, field: str) -> int:
    """A number from the JSON answer, where a large one is a decimal string."""
    try:
        return int(json.loads(measurement.output)[field])
    except (ValueError, KeyError, TypeError) as error:
        raise BenchError(f"Lockstep's answer has no number '{field}'") from error


def verdict(measurement: Measurement) -> str:
    try:
        return str(json.loads(measurement.output)["verdict"])
    except (ValueError, KeyError, TypeError) as error:
        raise BenchError("Lockstep's answer has no verdict") from error
