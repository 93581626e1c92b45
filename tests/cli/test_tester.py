"""`lockstep test` against small programs that behave well and badly."""

import shlex
import signal
import socket
import sys
import time
import unittest
import xml.etree.ElementTree as xml
from pathlib import Path

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, LOCKSTEP, PASS, PATIENCE, PEDAL, STANDBY, XRAY, Case, lines, switches

# It follows m.pedal. QUIRK runs before each answer, and may change `reply`.
PROGRAM = """\
import os, subprocess, sys, time
down, seen = False, []
for line in sys.stdin:
    line = line.strip()
    if line == "#reset":
        down, seen = False, []
    if not line.startswith("#"):
        seen.append(line)
        down = line != "Release"
    reply = line if line.startswith("#") else "output(Fluo,FR)" if down else "output(Standby, NONE)"
    QUIRK
    print(reply, flush=True)
"""
SERVE = """\
import socket, sys, time
time.sleep(0.1)
server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
peer = server.accept()[0]
sys.stdin, sys.stdout = peer.makefile("r"), peer.makefile("w")
"""


def python(*arguments):
    return shlex.join([sys.executable, "-S", *map(str, arguments)])


def running(model):
    return shlex.join([LOCKSTEP, "run", model])


def gaps(coverage):
    return {gap["reason"]: gap["items"] for gap in coverage["gaps"]}


class ProgramCase(Case):
    def judge(self, quirk, *options, status):
        self.write("p.py", PROGRAM.replace("QUIRK", quirk))
        return self.answer("test", "m.pedal", "--sut", python("p.py"), *options, status=status)


class Conformance(ProgramCase):
    def test_a_right_program_is_covered_with_and_without_sync(self):
        for options in [["--sync"], []]:
            coverage = self.judge("", *options, status=PASS)["coverage"]
            self.assertEqual((coverage["covered"], coverage["total"]), (6, 6))

    def test_the_example_conforms_to_itself_and_its_faulty_variant_does_not(self):
        def against(name, status):
            program = shlex.join([LOCKSTEP, "run", str(XRAY / name)])
            return self.answer("test", XRAY / "handler.pedal", "--sut", program, "--sync", status=status)

        self.assertEqual(against("handler.pedal", PASS)["coverage"]["covered"], 282492)
        self.assertEqual(len(against("faulty.pedal", FAIL)["trace"]), 6)

    def test_a_wrong_output_is_shrunk_and_replays(self):
        quirk = 'if line == "Jam": reply = "output(Series, BI)"; print("oops", file=sys.stderr, flush=True)'
        for options in [["--sync"], []]:
            answer = self.judge(quirk, *options, status=FAIL)
            self.assertEqual(answer["trace"], ["Press", FLUO, "Jam", "output(Series, BI)"])
            self.assertEqual((answer["expected"], answer["flaky"], answer["steps"][2]["line"]), ([FLUO], False, 6))
            self.assertIn("oops", answer["error_output"])
            self.assertIn("Expected " + FLUO, self.execute(shlex.split(answer["replay"]), FAIL).stdout)

    def test_a_missing_and_a_surplus_output_fail(self):
        for options in [["--sync"], ["--answer-timeout=1s"]]:
            self.assertEqual(self.judge('if line == "Jam": continue', *options, status=FAIL)["trace"][-1], "delta")
            surplus = self.judge('if line == "Jam": print(reply)', *options, status=FAIL)
            self.assertEqual((surplus["trace"][-2:], surplus["expected"]), ([FLUO, FLUO], ["delta"]))

    def test_a_walk_finds_a_fault_behind_extra_states_and_shrinks_it(self):
        quirk = 'if line == "Release" and seen.count(line) == 3: reply = "output(Fluo, FR)"'
        self.judge(quirk, "--sync", status=PASS)
        answer = self.judge(quirk, "--sync", "--walk=2000", status=FAIL)
        self.assertEqual(answer["trace"], [*(["Press", FLUO, "Release", STANDBY] * 3)[:-1], FLUO])

    def test_a_failure_that_does_not_repeat_is_flaky(self):
        quirk = 'if line == "Jam" and not os.path.exists("once"): open("once", "w"); reply = "odd"'
        answer = self.judge(quirk, "--sync", status=FAIL)
        self.assertEqual((answer["flaky"], answer["trace"][-2:]), (True, ["Jam", "odd"]))

    def test_a_choice_that_the_program_never_makes_is_reported(self):
        self.write("s.aut", lines("des (0,5,3)", '(0,"?a",1)', '(1,"!x",0)', '(1,"!y",2)', '(2,"?b",0)', '(1,"?c",1)'))
        self.write("i.aut", lines("des (0,2,2)", '(0,"?a",1)', '(1,"!x",0)'))
        coverage = self.answer("test", "s.aut", "--sut", shlex.join([LOCKSTEP, "run", "i.aut"]), "--sync")["coverage"]
        self.assertEqual((coverage["covered"], coverage["total"]), (2, 5))
        self.assertEqual(gaps(coverage), {"never_at_rest": ["?c"], "not_chosen": ["!y", "?b"]})

    def test_a_nondeterministic_program_is_covered(self):
        self.write("s.aut", lines("des (0,5,4)", '(0,"?a",1)', '(1,"!x",0)', "(1,tau,2)", '(2,"!y",3)', '(3,"?b",0)'))
        coverage = self.answer("test", "s.aut", "--sut", shlex.join([LOCKSTEP, "run", "s.aut"]), "--sync")["coverage"]
        self.assertEqual((coverage["covered"], coverage["total"]), (4, 4))

    def test_over_tcp_it_waits_until_the_program_listens(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.write("p.py", SERVE + PROGRAM.replace("QUIRK", ""))
        answer = self.answer("test", "m.pedal", "--sut", python("p.py", port), f"--connect=127.0.0.1:{port}", "--sync")
        self.assertEqual(answer["coverage"]["covered"], 6)

    def test_a_limit_on_inputs_is_inconclusive_and_shows_in_junit(self):
        self.assertEqual(self.judge("", "--sync", "--max-inputs=2", "--junit=r.xml", status=INCONCLUSIVE)["inputs"], 2)
        self.assertEqual(xml.parse(self.folder / "r.xml").getroot().get("errors"), "1")


class Modes(ProgramCase):
    def test_the_complete_mode_finds_a_fault_behind_as_many_extra_states_as_it_is_told(self):
        quirk = 'if line == "Release" and seen.count(line) == 6: reply = "output(Fluo, FR)"'
        self.assertEqual(self.judge(quirk, "--sync", "--complete=0", status=PASS)["guarantee"], {"states": 3, "plain": True})
        self.assertEqual(len(self.judge(quirk, "--sync", "--complete=10", status=FAIL)["trace"]), 24)

    def test_a_nondeterministic_program_has_no_complete_test(self):
        self.write("s.aut", lines("des (0,5,4)", '(0,"?a",1)', '(1,"!x",0)', '(1,"!y",2)', '(2,"?b",3)', '(3,"!z",0)'))
        answer = self.answer("test", "s.aut", "--sut", running("s.aut"), "--sync", "--complete=6", status=INCONCLUSIVE)
        self.assertIn("in two ways", answer["reason"])

    def test_it_goes_on_after_a_failure_if_asked(self):
        quirk = 'if line in ("Jam", "Release"): reply = line'
        self.assertEqual(len(self.judge(quirk, "--sync", status=FAIL)["failures"]), 1)
        for options in [["--sync"], [], ["--sync", "--walk=3000"], ["--sync", "--complete=1"]]:
            failures = self.judge(quirk, "--keep-going", *options, status=FAIL)["failures"]
            self.assertCountEqual([failure["trace"][-1] for failure in failures], ["Jam", "Release"])

    def test_branches_are_covered_in_a_model_too_large_to_store(self):
        every = " and ".join(f"b{i}" for i in range(60))
        rule = f"Rule: Look guard: true do: if {every} then OutputType := Fluo; else OutputType := Standby; fi\n"
        model = switches(60).replace("InActions:", "InActions: Look") + rule
        self.write("big.pedal", model)
        self.write("wrong.pedal", model.replace("Fluo", "Series"))
        for measure, total in [("rules", 61), ("branches", 63)]:
            answer = self.answer("test", "big.pedal", "--sut", running("big.pedal"), "--sync", "--cover", measure)
            self.assertEqual((answer["coverage"]["covered"], answer["coverage"]["total"]), (total, total))
        answer = self.answer("test", "big.pedal", "--sut", running("wrong.pedal"), "--sync", "--cover=branches", status=FAIL)
        self.assertEqual(len(answer["trace"]), 2 * 61)
        self.execute(shlex.split(answer["replay"]), FAIL)

    def test_the_engines_decide_branches_that_no_distance_leads_to(self):
        every = " and ".join(f"b{i}" for i in range(12))
        rules = f"Rule: Arm guard: true do: armed := {every};\nRule: Fire guard: armed do:\nif never then OutputType := Fluo; fi\n"
        model = switches(40).replace("InActions:", "InActions: Arm Fire").replace("variables:", "variables: armed never")
        self.write("big.pedal", model.replace("Init:", "Init: armed := false; never := false;") + rules)
        coverage = self.answer("test", "big.pedal", "--sut", running("big.pedal"), "--sync", "--cover=branches")["coverage"]
        self.assertEqual(gaps(coverage), {"unreachable": ["Fire (line 46, then)"]})

    def test_by_default_a_model_too_large_to_store_is_sampled(self):
        self.write("big.pedal", switches(60))
        self.write("wrong.pedal", switches(60).replace("b59 := not b59;", "b59 := not b59; if b7 then OutputType := Fluo; fi"))
        answer = self.answer("test", "big.pedal", "--sut", running("big.pedal"), "--sync", status=INCONCLUSIVE)
        self.assertEqual([answer["coverage"][key] for key in ["measure", "covered", "total"]], ["branches", 60, 60])
        answer = self.answer("test", "big.pedal", "--sut", running("wrong.pedal"), "--sync", status=FAIL)
        self.assertEqual(answer["trace"][::2], ["Flip7", "Flip59"])
        self.execute(shlex.split(answer["replay"]), FAIL)

    def test_the_inputs_of_a_machine_too_large_to_store_are_covered(self):
        model = "input flip[0..59] output is(bool) var b: array[0..59] of bool state A { for i in 0..59 { on flip[i] { b[i] := not b[i]; send is(b[i]) } } }"
        self.write("big.machine", model)
        self.write("wrong.machine", model.replace("is(b[i])", "is(i != 41)"))
        options = ["--sync", "--cover=inputs"]
        self.assertEqual(self.answer("test", "big.machine", "--sut", running("big.machine"), *options)["coverage"]["covered"], 60)
        answer = self.answer("test", "big.machine", "--sut", running("wrong.machine"), *options, status=FAIL)
        self.assertEqual(answer["trace"], ["delta", "flip(41)", "is(false)"])
        self.execute(shlex.split(answer["replay"]), FAIL)

    def test_gaps_past_the_thousand_that_are_named_are_counted(self):
        self.write("wide.machine", "semantics CCS input f[0..1099] var v: array[0..1099] of bool state S { for i in 0..1099 { on f[i] { v[i] := true } } }")
        done = self.lockstep("test", "wide.machine", "--sut", running("wide.machine"), "--sync", "--walk=1", "--cover=inputs")
        self.assertRegex(done.stdout, "Not covered: 1,099 inputs.* and 1088 more")

    def test_a_walk_stores_fewer_states_if_they_are_wide(self):
        self.write("wide.machine", "semantics CCS input a, b var v: array[0..7999] of bool var i: 0..7999 state S { on a when i < 7999 { i += 1 } on b { v[i] := true } }")
        answer = self.answer("test", "wide.machine", "--sut", running("wide.machine"), "--sync", "--walk=10", "--max-memory=1G")
        self.assertEqual((answer["coverage"]["measure"], answer["inputs"]), ("inputs", 10))

    def test_a_branch_that_no_run_takes_is_named(self):
        self.write("m.pedal", PEDAL.replace("do: Jammed := true;", "do: Jammed := true; if not Down then Down := true; fi"))
        coverage = self.judge("", "--sync", "--cover=branches", status=PASS)["coverage"]
        self.assertEqual(gaps(coverage), {"unreachable": ["Jam (line 6, then)"]})

    def test_the_picture_marks_what_was_not_covered(self):
        self.judge("", "--sync", "--steps", "Press", "Release", "--save-graph=g.aut", status=PASS)
        self.assertEqual([line for line in self.read("g.aut").splitlines() if "Jam" in line and "NOT COVERED" not in line], [])
        self.assertEqual(self.read("g.aut").count("NOT COVERED"), 2)

    def test_a_cycle_of_internal_steps_is_silence(self):
        self.write("s.aut", lines("des (0,4,3)", "(0,tau,1)", "(1,tau,0)", '(1,"?a",2)', '(2,"!a",0)'))
        self.assertEqual(self.answer("test", "s.aut", "--sut", "cat", "--sync")["coverage"]["covered"], 2)
        self.assertEqual(self.answer("test", "s.aut", "--sut", "cat", "--sync", "--cover=inputs")["coverage"]["covered"], 1)


class Crossing(Case):
    # It reads only after several beats, so that each input crosses some.
    BEATING = """\
import sys, select, time
while True:
    for _ in range(3):
        print("beat", flush=True)
        time.sleep(0.005)
    if select.select([0], [], [], 0)[0]:
        print(sys.argv[1] if sys.stdin.readline() else sys.exit(), flush=True)
"""

    def judge(self, reply, *options, status):
        self.write("s.aut", lines("des (0,3,2)", '(0,"!beat",0)', '(0,"?ping",1)', '(1,"!pong",0)'))
        self.write("p.py", self.BEATING)
        return self.answer("test", "s.aut", "--sut", python("p.py", reply), *options, status=status)

    def test_an_output_that_crosses_an_input_is_no_failure(self):
        self.assertEqual(self.judge("pong", status=PASS)["coverage"]["covered"], 3)
        self.assertEqual(self.judge("pong", "--walk=10", status=PASS)["inputs"], 10)

    def test_a_wrong_or_missing_answer_among_the_beats_is_one(self):
        self.assertEqual(self.judge("pang", status=FAIL)["trace"][-1], "pang")
        self.assertEqual(self.judge("beat", "--answer-timeout=0.5", status=FAIL)["expected"], ["!pong"])


class Misbehaviour(ProgramCase):
    def test_each_gets_its_cause(self):
        for action, cause in [
            ("sys.exit(3)", "exited with status 3"),
            ("os.kill(os.getpid(), 9)", "signal 9"),
            ("time.sleep(99)", "did not answer #sync"),
            ("os.close(1); time.sleep(99)", "closed its output"),
            ("os.write(1, b'outp'); time.sleep(99)", "half a line"),
            ("os.write(1, b'\\xff\\xfe\\n')", "not UTF-8"),
            ("[os.write(1, b'x' * 9999) for _ in iter(int, 1)]", "longer than"),
            ("subprocess.Popen(['sleep', '99']); os._exit(0)", "exited with status 0"),
        ]:
            with self.subTest(action):
                answer = self.judge(f'if line == "Press": {action}', "--sync", "--answer-timeout=0.5", status=FAIL)
                self.assertIn(cause, answer["fault"])
                self.assertEqual(answer["trace"], ["Press"])

    def test_the_last_output_before_an_exit_is_not_lost(self):
        answer = self.judge('if line == "Press": print("last words", end=""); sys.exit()', "--sync", status=FAIL)
        self.assertEqual(answer["trace"], ["Press", "last words"])

    def test_a_program_that_cannot_start_is_an_error(self):
        for command in ["./absent", "", "'open"]:
            self.answer("test", "m.pedal", "--sut", command, status=ERROR)

    @unittest.skipUnless(sys.platform == "linux", "only Linux hands over orphans")
    def test_a_child_in_a_session_of_its_own_is_killed_too(self):
        quirk = 'if line == "Jam": open("pid", "w").write(str(subprocess.Popen(["sleep", "99"], start_new_session=True).pid))'
        self.judge(quirk, "--sync", status=PASS)
        self.assertFalse(Path("/proc", self.read("pid")).exists())

    def test_no_process_is_left_after_an_interrupt(self):
        quirk = 'open("new", "w").write(str(subprocess.Popen(["sleep", "99"]).pid)); os.rename("new", "pid"); time.sleep(99)'
        self.write("p.py", PROGRAM.replace("QUIRK", quirk))
        tester = self.start("test", "m.pedal", "--sut", python("p.py"), "--sync", "--startup-timeout=99")
        deadline = time.monotonic() + PATIENCE
        while not (self.folder / "pid").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        tester.send_signal(signal.SIGINT)
        self.assertEqual(tester.wait(PATIENCE), INCONCLUSIVE)

        def is_running():
            try:
                return Path(f"/proc/{self.read('pid')}/stat").read_text().rpartition(") ")[2][0] in "RS"
            except OSError:
                return False

        while is_running() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(is_running())
