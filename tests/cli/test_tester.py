"""`lockstep test` against small programs that behave well and badly."""

import shlex
import signal
import socket
import sys
import time
import xml.etree.ElementTree as xml
from pathlib import Path

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, LOCKSTEP, PASS, PATIENCE, STANDBY, XRAY, Case, lines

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
        self.assertEqual((coverage["never_at_rest"]["labels"], coverage["not_reached"]["labels"]), (["?c"], ["!y", "?b"]))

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
