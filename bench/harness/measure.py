"""Runs a program and measures its whole process."""

import os
import resource
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class BenchError(Exception):
    """A measurement could not be made. The message is for the user."""


class OutOfTime(BenchError):
    """A run was stopped at its time limit."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int | None  # None when too small to tell from this script's own
    output: str
    cpu_seconds: float = 0  # with that of the children that it waited for


def run(
    command: Command,
    cwd: Path | None = None,
    statuses: Container[int] = (0,),
    limit: float | None = None,
) -> Measurement:
    """Runs the command once, for at most `limit` seconds. Any other exit status is an error."""
    name = Path(command[0]).name
    # Files, not pipes: nothing here has to wake up and read while the clock runs.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(
                command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )
        except OSError as error:
            raise BenchError(f"cannot start {command[0]}: {error.strerror}") from error
        try:
            if limit is not None:
                _await_exit(child.pid, limit)
            _, status, usage = os.wait4(child.pid, 0)
        except KeyboardInterrupt:
            child.kill()
            child.wait()
            raise
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        output, errors = (stream.read().decode(errors="replace") for stream in (out, err))

    if limit is not None and seconds >= limit:
        raise OutOfTime(f"{name} was stopped at the limit of {limit:g} s")
    if child.returncode not in statuses:
        detail = " ".join(f"{errors} {output}".split())[:300]
        raise BenchError(f"{name} ended with status {child.returncode}: {detail}")
    return Measurement(seconds, _peak_bytes(usage.ru_maxrss), output, usage.ru_utime + usage.ru_stime)


def medians(
    commands: Sequence[Command], runs: int, statuses: Container[int] = (0,)
) -> list[Measurement]:
    """Each command's median time, highest peak memory and last output.

    The commands take turns, so that a slow spell of the machine does not distort their ratios.
    """
    rounds = [[run(command, statuses=statuses) for command in commands] for _ in range(runs)]
    return [summary(samples) for samples in zip(*rounds)]


def summary(samples: Sequence[Measurement]) -> Measurement:
    peaks = [sample.peak_bytes for sample in samples if sample.peak_bytes is not None]
    seconds = statistics.median(sample.seconds for sample in samples)
    cpu_seconds = statistics.median(sample.cpu_seconds for sample in samples)
    return Measurement(seconds, max(peaks, default=None), samples[-1].output, cpu_seconds)


def _await_exit(pid: int, limit: float) -> None:
    # The child is left unreaped, so its id cannot pass to another process while the timer lives.
    timer = threading.Timer(limit, os.kill, (pid, signal.SIGKILL))
    timer.start()
    try:
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    finally:
        timer.cancel()
        timer.join()


def _peak_bytes(child_kib: int) -> int | None:
    # Linux reports the larger of the child's peak and the peak of the process that started it.
    # Only a figure above this script's is therefore known to be the child's. The margin allows
    # for the kernel's approximate counters.
    own_kib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return child_kib * 1024 if child_kib > own_kib + 1024 else None
