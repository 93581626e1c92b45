"""The programs in examples/ against their models."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from support import ERROR, FAIL, PASS, XRAY, Case, lines

HANDLER = XRAY / "handler.pedal"
FOOTSWITCH = XRAY.parent / "footswitch"
FAULT = "--three-pedal-fault"


class Example(Case):
    def run_test(self, model: Path, program: list[str], *options: str, status: int = PASS) -> dict:
        return self.answer("test", model, "--sut", shlex.join(program), *options, status=status)

    def assert_conforms(self, model: Path, program: list[str], *options: str) -> None:
        coverage = self.run_test(model, program, *options)["coverage"]
        self.assertEqual(coverage["covered"], coverage["total"])

    def assert_refuses_unknown_input(self, program: list[str]) -> None:
        done = self.execute(program, ERROR, stdin=lines("#sync", "Kick"))
        self.assertEqual((done.stdout, done.stderr), (lines("#sync"), lines("unknown input 'Kick'")))


class XrayHandler(Example):
    program: str

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(prefix="lockstep-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.program = os.path.join(folder.name, "handler")
        sources = sorted((XRAY / "program").glob("*.cpp"))
        subprocess.run([os.environ.get("CXX", "c++"), "-std=c++20", *sources, "-o", cls.program], check=True)

    def test_conforms_to_its_model(self) -> None:
        self.assert_conforms(HANDLER, [self.program], "--sync")

    def test_the_switch_adds_the_mistake_of_the_faulty_model_and_no_other(self) -> None:
        self.assert_conforms(XRAY / "faulty.pedal", [self.program, FAULT], "--sync")

    def test_the_fault_shrinks_to_three_pedals(self) -> None:
        for mode in [[], *(["--walk", "100000", "--seed", str(seed)] for seed in range(3))]:
            with self.subTest(mode):
                trace = self.run_test(HANDLER, [self.program, FAULT], "--sync", *mode, status=FAIL)["trace"]
                self.assertRegex(" ".join(trace[::2]), r"^ShotOn SeriesOn \w+FluoOn$")
                self.assertRegex(trace[-1], r"^output\(Fluo, ")

    def test_the_fault_shows_without_sync(self) -> None:
        steps = ["--steps", "ShotOn", "SeriesOn", "FrontalFluoOn"]
        self.run_test(HANDLER, [self.program], *steps)
        failure = self.run_test(HANDLER, [self.program, FAULT], *steps, status=FAIL)
        self.assertEqual(failure["trace"][-1], "output(Fluo, FR)")

    def test_refuses_what_it_does_not_know(self) -> None:
        self.assert_refuses_unknown_input([self.program])
        self.assertIn(FAULT, self.execute([self.program, "--fault"], ERROR).stderr)


class Footswitch(Example):
    model = FOOTSWITCH / "footswitch.pedal"
    program = [sys.executable, "-B", str(FOOTSWITCH / "adapter.py")]

    def test_the_model_meets_its_properties(self) -> None:
        self.answer("check", self.model)

    def test_conforms_to_its_model(self) -> None:
        self.assert_conforms(self.model, self.program, "--sync")

    def test_what_is_learned_is_equivalent_to_the_model(self) -> None:
        inputs = FOOTSWITCH / "inputs.txt"
        self.answer("learn", "--sut", shlex.join(self.program), "--sync", "--inputs", inputs, "-o", "learned.dot")
        self.answer("compare", "learned.dot", self.model, "--by", "strong")

    def test_refuses_what_it_does_not_know(self) -> None:
        self.assert_refuses_unknown_input(self.program)
