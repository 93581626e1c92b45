"""The speed of what `generate` writes, and of `crosscheck`.

Parts:
  step        a step of the generated C, beside the handler in examples/xray/program
  models      SPIN and mCRL2 on the generated model, beside the rendering that comes with MODEL
  crosscheck  where the time goes when examples/xray/handler.pedal is crosschecked

A MODEL is FAMILY:SIZE, or SCRIPT:SIZE for a script that prints it in each notation.

Examples:
  bench/run generate --quick
  bench/run generate path/to/gen.py:8 --part models
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import lockstep, measure, peers
from harness.measure import BenchError
from harness.table import duration, print_notes, print_table, ratio
from models.workload import load

PARTS = ("step", "models", "crosscheck")
XRAY = Path(__file__).resolve().parents[2] / "examples" / "xray"

# Both handlers are compiled into one program, get the same enabled inputs, and must agree.
STEPS = """\
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

#include "handler.c"
#include "%(direct)s"

using enum xray::Condition;
using enum xray::Mode;
using enum xray::Plane;
using Inputs = std::vector<unsigned char>;

[[gnu::noinline]] unsigned generated(const Inputs& inputs) {
    handler_state state;
    handler_init(&state);
    unsigned sum = 0;
    for (const unsigned char input : inputs) {
        handler_answer answer{};
        handler_step(&state, handler_input(input), &answer);
        sum = 31 * sum + 4 * answer.outputs[0].as.output.arg1 + answer.outputs[0].as.output.arg2;
    }
    return sum;
}

[[gnu::noinline]] unsigned direct(const Inputs& inputs) {
    xray::Handler h;
    unsigned sum = 0;
    for (const unsigned char input : inputs) {
        switch (input) { %(cases)s }
        const auto beam = h.request();
        sum = 31 * sum + (beam ? 4 * (int(beam->mode) + 1) + int(beam->plane) + 1 : 0);
    }
    return sum;
}

int main() {
    Inputs inputs;
    std::mt19937 random;
    handler_state state;
    handler_answer answer;
    for (handler_init(&state); inputs.size() < %(count)d;) {
        if (const auto input = handler_input(random() %% handler_inputs); handler_step(&state, input, &answer)) {
            inputs.push_back(input);
        }
    }
    for (const auto handler : {generated, direct}) {
        const auto start = std::chrono::steady_clock::now();
        const unsigned sum = handler(inputs);
        const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
        std::printf("%%u %%f\\n", sum, time.count() / inputs.size());
    }
}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument(
        "--part", action="append", choices=PARTS, help="run this part; repeatable (default: all)"
    )


def run(options: argparse.Namespace, scratch: Path) -> bool:
    parts = options.part or PARTS
    if "step" in parts:
        _step(100_000 if options.quick else 10_000_000, options.runs, scratch)
    if "models" in parts:
        specs = options.models or ["conveyor:6" if options.quick else "conveyor:14"]
        _models(specs, options.runs, scratch)
    if "crosscheck" in parts:
        _crosscheck(XRAY.parent / "footswitch" / "footswitch.pedal" if options.quick else XRAY / "handler.pedal")
    return True


def _generate(model: Path, target: str, scratch: Path) -> Path:
    folder = tempfile.mkdtemp(dir=scratch)
    answer = measure.run(lockstep.command("generate", model, "--to", target, "-o", folder))
    return Path(json.loads(answer.output)["files"][0])


def _step(count: int, runs: int, scratch: Path) -> None:
    folder = _generate(XRAY / "handler.pedal", "c", scratch).parent
    adapter = (XRAY / "program" / "adapter.cpp").read_text(encoding="utf-8")
    events = re.findall(r'\{"(\w+)", \[\]\(Handler& h\) \{ (.*) \}\},', adapter)
    cases = " ".join(f"case handler_{name}: {call} break;" for name, call in events)
    text = STEPS % {"direct": XRAY / "program" / "handler.cpp", "cases": cases, "count": count}
    (folder / "steps.cpp").write_text(text, encoding="utf-8")
    measure.run(["c++", "-std=c++20", "-O2", "-o", "steps", "steps.cpp"], folder)
    rounds = [measure.run([folder / "steps"]).output.split() for _ in range(runs)]
    if any(words[0] != words[2] for words in rounds):
        raise BenchError("the two handlers gave different outputs")
    ours, theirs = (statistics.median(float(words[i]) for words in rounds) for i in (1, 3))
    print_table(
        f"A step, over {count:,} random inputs",
        ["Generated C", "Written directly", "Ratio"],
        [[f"{ours:.1f} ns", f"{theirs:.1f} ns", ratio(ours, theirs)]],
    )


def _spin(model: Path, states: int, folder: Path) -> measure.Command:
    measure.run(["spin", "-a", model], folder)
    measure.run([*peers.COMPILE, "-DSAFETY", "-DNOREDUCE", "-DNOCLAIM", "-o", "pan", "pan.c"], folder)
    return [folder / "pan", "-n", "-E", f"-w{states.bit_length() + 1}", f"-m{states + 2}"]


def _mcrl2(model: Path, states: int, folder: Path) -> measure.Command:
    measure.run(["mcrl22lps", model, folder / "model.lps"])
    return ["lps2lts", f"--max={states + 1}", folder / "model.lps"]


def _models(specs: list[str], runs: int, scratch: Path) -> None:
    tools: list[tuple[str, str, Callable[[Path, int, Path], measure.Command]]] = [
        ("spin", "promela", _spin),
        ("lps2lts", "mcrl2", _mcrl2),
    ]
    rows, notes = [], []
    for spec in specs:
        workload = load(spec, None, scratch)
        pedal = workload.files["pedal"]
        states = lockstep.count(measure.run(lockstep.command("explore", pedal)), "states")
        for program, target, prepare in tools:
            if not shutil.which(program) or target not in workload.files:
                notes.append(f"{workload.name}: no {program}, or no rendering for it")
                continue
            files = _generate(pedal, target, scratch), workload.files[target]
            commands = [prepare(file, states, Path(tempfile.mkdtemp(dir=scratch))) for file in files]
            ours, theirs = (result.seconds for result in measure.medians(commands, runs))
            rows.append(
                [workload.name, f"{states:,}", program, duration(ours), duration(theirs), ratio(ours, theirs)]
            )
    print_table("Exploring", ["Model", "States", "Tool", "Generated", "Rendering", "Ratio"], rows)
    print_notes(notes)


def _crosscheck(model: Path) -> None:
    result = measure.run(lockstep.command("crosscheck", model))
    rows = [
        [row["name"], row["judge"], duration(row["milliseconds"] / 1000)]
        for row in json.loads(result.output)["artifacts"]
        if row["verdict"] != "skipped"
    ]
    print_table(f"Crosschecking {model.name}", ["Artifact", "Judge", "Time"], [*rows, ["all", "", duration(result.seconds)]])
