"""How long the diagnostics of `lsp` take after a key, beside parsing and checking the file once.

Once     `lockstep check` on a model whose last line has an unknown name, so that it ends after
         the checker; less the same for a model of a few lines, which is the cost of a process.
Mistake  From sending the edit that makes that very text until its diagnostics have been read.
Mended   The same for the edit that mends it.
Busy     The slower of those two while the check of another, endless model runs.
Ratio    The slowest of the three against Once. The target is 1.5.

Each time is the median of ten times --runs, and Once takes turns with the edits.

Examples:
  bench/run editing
  bench/run editing --lines 50000
"""

import argparse
import time
from pathlib import Path
from statistics import median

from harness import lockstep, measure
from harness.editor import Editor, session
from harness.table import duration, print_table, ratio

PAUSE = 0.02  # seconds between two keys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lines", type=int, default=5000, metavar="N")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    endless = scratch / "endless.machine"
    endless.write_text(
        "input up\nvar n: 0..2000000000\nvar m: 0..2000000000\n"
        "state Count { on up { n := (n + 1) % 2000000000\n m := (m + n) % 1999999973 } }\n"
        "property p: always n != 1999999999 or m != 7\n"
    )
    rows = []
    for ending, write in {"pedal": _pedal, "machine": _machine, "motion": _motion}.items():
        model, small = scratch / f"large.{ending}", scratch / f"small.{ending}"
        model.write_text(write(500 if options.quick else options.lines))
        small.write_text(write(10))
        with session(timeLimit=3600, memoryLimit=8192) as editor:
            editor.open(model)
            once, mistake, mended = _times(editor, model, small, 10 * options.runs)
            editor.open(endless)
            editor.send("textDocument/didSave", textDocument={"uri": endless.as_uri()})
            time.sleep(10 * PAUSE)
            busy = max(_times(editor, model, small, 10 * options.runs)[1:])
            if editor.checks_ended:
                raise measure.BenchError("the endless check has ended")
        times = [once, mistake, mended, busy]
        lines = model.read_text().count("\n")
        rows.append([f".{ending}", f"{lines:,}", *map(duration, times), ratio(max(times[1:]), once)])
    print_table("Diagnostics", ["Notation", "Lines", "Once", "Mistake", "Mended", "Busy", "Ratio"], rows)
    return True


def _times(editor: Editor, model: Path, small: Path, runs: int) -> tuple[float, float, float]:
    last_line = model.read_text().count("\n") - 1
    whole, bare = [], []
    mistakes: list[float] = []
    mended: list[float] = []
    for _ in range(runs):
        whole.append(measure.run(lockstep.command("check", model), statuses=(2,)).seconds)
        bare.append(measure.run(lockstep.command("check", small), statuses=(2,)).seconds)
        for letter, errors, times in (("x", 1, mistakes), ("v", 0, mended)):
            time.sleep(PAUSE)
            seconds, count = editor.retype(model, last_line, letter)
            if count != errors:
                raise measure.BenchError(f"{model.name} has {count} diagnostics, not {errors}")
            times.append(seconds)
        time.sleep(PAUSE)
    return median(whole) - median(bare), median(mistakes), median(mended)


def _pedal(lines: int) -> str:
    rules, flags = range(lines // 5), range(40)
    return (
        f"InActions: {' '.join(f'Press{i}' for i in rules)}\n"
        f"Boolean variables: {' '.join(f'v{i}' for i in flags)}\n"
        f"Init: {' '.join(f'v{i} := false;' for i in flags)}\n"
        + "".join(
            f"Rule: Press{i}\n  guard: v{i % 40} or not v{(i + 7) % 40}\n  do: v{i % 40} := not v{(i + 3) % 40};\n"
            f"    if v{(i + 1) % 40} then OutputType := Fluo; else OutputType := Standby; fi\n\n"
            for i in rules
        )
        + "property p: always\nx0\n"
    )


def _machine(lines: int) -> str:
    count = lines // 5
    return (
        "input next, back\noutput beep\nvar v0: bool\nvar n: 0..9\nstate Ring {\n"
        + "".join(
            f"  state S{i} {{\n    on next when n < 9 goto S{(i + 1) % count} {{ n += 1 }}\n"
            f"    on next when n == 9 goto S{(i + 1) % count} {{ n := 0 }}\n"
            f"    on back when v0 or n > {i % 9} goto S{(i - 1) % count} {{ send beep }}\n  }}\n"
            for i in range(count)
        )
        + "}\nproperty p: always\nx0\n"
    )


def _motion(lines: int) -> str:
    return (
        "object Table\nobject Arm\nmodel Now predefined\ndefine v0 = Distance[Now](Table, Arm)\n"
        + "".join(
            f"restriction R{i}\n  activation v0 < {i + 50} mm && v0 > {i} mm\n  effect\n"
            f"    absolute limit Arm[Rotation] at max(0, v0 - {i} mm) / 50 mm * 20 dgps\n\n"
            for i in range(lines // 5)
        )
        + "property p: always\nx0 >= 0 mm\n"
    )
