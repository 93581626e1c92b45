"""`simulate`, `run`, `test` and `suite` on state machines."""

import shlex
import sys

from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, Case, lines

LAMP = """\
semantics UML
input press, cancel
output light(bool)
state Off { on press goto On }
state On {
    entry { send light(true) }
    on cancel goto Cancelled
    after 3 s goto Dim
}
state Dim { after 1 s goto Off { send light(false) } }
final Cancelled
"""
COUNTER = "semantics UML\ninput up\nvar n: 0..1 = 0\nstate A {\n on up { n := n + 1 }\n}\n"
FORK = """\
semantics UML
input go, ask
output left, right
state A { on go goto L; on go goto R }
state L { on ask { send left } }
state R { on ask { send right } }
"""

# Its timer runs in real time, for as many seconds as its argument says.
REAL_TIMER = """\
import sys, threading
print("ready", flush=True)
timer = None
for line in sys.stdin:
    if line.strip() == "press" and not (timer and timer.is_alive()):
        timer = threading.Timer(float(sys.argv[1]), lambda: print("ring", flush=True))
        timer.start()
"""
BELL = """\
semantics UML
input press
output ready, ring
state Start { goto Idle { send ready } }
state Idle { on press goto Waiting }
state Waiting { after %d ms goto Idle { send ring } }
"""


class Simulate(Case):
    def replay(self, text, *steps, options=(), **more):
        return self.answer("simulate", self.write("m.machine", text), *options, "--steps", *steps, **more)

    def test_inputs_alone_are_a_trace(self):
        answer = self.replay(LAMP, "press", "cancel")
        self.assertEqual(answer["configurations"], [["Off"], ["On"], ["Cancelled"]])
        self.assertEqual([step for step in answer["trace"] if step != "tau"], ["press", "light(true)", "cancel"])
        self.assertEqual((answer["state"]["state"], answer["state"]["stable"]), ("Cancelled", "true"))
        self.assertEqual(answer["warnings"], [])

    def test_the_first_configuration_is_a_stable_one(self):
        text = "semantics UML\nstate A { goto B }\nstate B\n"
        self.assertEqual(self.replay(text, "")["configurations"], [["B"]])

    def test_time_passes_in_whole_ticks_and_remainders_add_up(self):
        answer = self.replay(LAMP, "press", "elapse(2999)", "elapse(1)", "elapse(600)", "elapse(600)")
        self.assertEqual(answer["configurations"], [["Off"], ["On"], ["On"], ["Dim"], ["Dim"], ["Off"]])
        self.assertEqual(answer["trace"].count("elapse(1000)"), 4)

    def test_a_timer_that_starts_between_two_ticks_is_not_early(self):
        answer = self.replay(LAMP, "elapse(900)", "press", "elapse(2999)", "elapse(1)")
        self.assertEqual(answer["configurations"][-3:], [["On"], ["On"], ["Dim"]])

    def test_a_long_time_without_a_timer_costs_nothing(self):
        answer = self.replay(LAMP, "press", f"elapse({2**64 - 1})", "press")
        self.assertEqual(answer["configurations"], [["Off"], ["On"], ["Off"], ["On"]])
        self.assertEqual(self.replay(FORK, "elapse(5)")["configurations"], [["A"], ["A"]])

    def test_a_due_timer_goes_first_unless_the_trace_is_complete(self):
        answer = self.replay(LAMP, "press", "elapse(3000)", "cancel")
        self.assertEqual(answer["configurations"][-1], ["Dim"])
        last_tick = len(answer["trace"]) - answer["trace"][::-1].index("elapse(1000)")
        race = [*answer["trace"][:last_tick], "cancel"]
        answer = self.replay(LAMP, *race)
        self.assertEqual((answer["trace"], answer["configurations"][-1]), (race, ["Cancelled"]))

    def test_run_timers(self):
        answer = self.replay(LAMP, "press", options=["--run-timers"])
        self.assertEqual(answer["configurations"], [["Off"], ["On"], ["Dim"], ["Off"]])
        blinker = self.write("b.machine", "state A { after 5 ms goto B }\nstate B { after 10 ms goto A }\n")
        answer = self.answer("simulate", blinker, "--run-timers")
        self.assertEqual(answer["configurations"], [["A"], ["B"], ["A"]])
        self.assertIn("for ever", answer["warnings"][0]["message"])

    def test_it_finds_the_choice_that_fits_and_says_so(self):
        for output, state in [("left", "L"), ("right", "R")]:
            answer = self.replay(FORK, "go", "ask", output)
            self.assertEqual(answer["configurations"][-1], [state])
            self.assertIn("has a choice at step 2", answer["warnings"][0]["message"])
        self.assertIn("has a choice at step 2", self.replay(FORK, "tau", "go")["warnings"][0]["message"])
        self.replay(FORK, "go", "ask", "left", "ask", "right", status=FAIL)

    def test_a_spontaneous_step_is_taken_only_where_it_is_needed(self):
        text = "semantics CCS\ninput a, b\nstate A { on a goto B }\nstate B { goto C }\nstate C { on b goto A }\n"
        self.assertEqual(self.replay(text, "a")["trace"], ["a"])
        self.assertEqual(self.replay(text, "a", "b")["trace"], ["a", "tau", "b"])
        self.replay(text, "a", "a", status=FAIL)

    def test_many_interleaved_regions_replay_at_once(self):
        text = "semantics UML\ninterleave { state R[i: 0..29] { state A { goto B }\n state B } }\ninput go\n"
        self.assertEqual(len(self.replay(text, "go")["configurations"][-1]), 30)

    def test_a_macro_step_that_never_ends(self):
        text = "semantics UML\ninput go\nstate A { on go goto B }\nstate B { goto C }\nstate C { goto B }\n"
        self.assertIn("does not come to rest", self.replay(text, "go")["warnings"][0]["message"])
        self.replay(text, "go", "go", status=FAIL)

    def test_an_error_is_shown_with_its_place(self):
        answer = self.replay(COUNTER, "up", "up")
        self.assertEqual(answer["trace"][-2:], ["up", "runtime_error"])
        self.assertEqual(answer["steps"][-2]["diagnostic"]["line"], 5)
        self.assertEqual((answer["state"]["n"], answer["configurations"][-1]), ("1", []))
        shown = self.lockstep("simulate", "m.machine", "--steps", "up", "up").stdout
        self.assertIn("error on line 5", shown)
        self.assertNotIn("Deadlock", shown)

    def test_by_hand(self):
        self.write("m.machine", LAMP)
        script = lines("press", "elapse(3000)", "print Dim and stable", "undo", "print Dim", "cancel")
        shown = self.lockstep("simulate", "m.machine", stdin=script).stdout
        self.assertEqual([line for line in shown.splitlines() if line in ("true", "false")], ["true", "false"])
        self.assertNotIn("tau", shown.rpartition("Choices:")[2])
        answer = self.answer("simulate", "m.machine", stdin=script)
        self.assertEqual(answer["configurations"], [["Off"], ["On"], ["Cancelled"]])

    def test_an_expression_without_a_value(self):
        self.write("m.machine", "var jobs: list[2] of bool = []\nstate A\n")
        self.assertEqual(self.lockstep("simulate", "m.machine", stdin="print jobs\n").stdout.splitlines()[-1], "[]")
        self.assertEqual(self.mistake("simulate", "m.machine", stdin="print jobs[0]\n")["line"], 1)


class Programs(Case):
    def setUp(self):
        super().setUp()
        self.write("m.machine", LAMP)

    def sut(self, model="m.machine"):
        return ["--sut", shlex.join([LOCKSTEP, "run", model]), "--sync"]

    def test_run_adds_up_time_until_a_reset(self):
        script = lines("press", "#elapse 3500", "#elapse 500", "#elapse 900", "#reset", "press", "#elapse 3100")
        replies = ["light(true)", "#elapse 3500", "light(false)", "#elapse 500", "#elapse 900", "#reset"]
        self.assertEqual(
            self.lockstep("run", "m.machine", stdin=script + "#elapse 899\n").stdout,
            lines(*replies, "light(true)", "#elapse 3100", "#elapse 899"),
        )

    def test_a_finished_machine_answers(self):
        script = lines("press", "cancel", "#sync", "#sync", f"#elapse {2**64 - 1}")
        self.assertEqual(self.lockstep("run", "m.machine", stdin=script).stdout.count("#"), 3)

    def test_a_machine_conforms_to_itself(self):
        spontaneous = "input a\noutput b\nstate A { on a goto B }\nstate B { goto C { send b } }\nfinal C\n"
        for text, presets in [(LAMP, ["UML", "Harel", "CSP"]), (FORK, ["SDL"]), (spontaneous, ["Harel", "CCS"])]:
            for preset in presets:
                with self.subTest(preset=preset):
                    self.write("m.machine", f"semantics {preset}\n" + text.replace("semantics UML", ""))
                    self.assertGreater(self.answer("test", "m.machine", *self.sut())["coverage"]["covered"], 1)

    def test_a_wrong_delay_is_found(self):
        for delay, last in [("2 s", "light(false)"), ("4 s", "delta")]:
            wrong = self.sut(self.write("wrong.machine", LAMP.replace("3 s", delay)))
            answer = self.answer("test", "m.machine", *wrong, "--steps", "press", "elapse(9000)", status=FAIL)
            self.assertEqual(answer["trace"][-2:], ["elapse(1000)", last])
            self.answer("test", "m.machine", *wrong, status=FAIL)

    def test_a_suite_keeps_time_without_the_model(self):
        self.lockstep("suite", "m.machine", "-o", "m.suite")
        self.assertIn("? elapse(1000)", self.read("m.suite"))
        program = f"grep --line-buffered -v '^elapse' | {shlex.quote(LOCKSTEP)} run m.machine"
        self.answer("test", "--suite", "m.suite", "--sut", shlex.join(["sh", "-c", program]), "--sync")
        self.write("wrong.machine", LAMP.replace("1 s", "2 s"))
        self.answer("test", "--suite", "m.suite", *self.sut("wrong.machine"), status=FAIL)

    def test_without_sync_it_waits(self):
        self.write("timer.py", REAL_TIMER)
        sut = ["--sut", shlex.join([sys.executable, "timer.py", "1"]), "--silence-timeout", "10ms"]
        answer = self.answer("test", self.write("m.machine", BELL % 1000), *sut, "--steps", "press", "elapse(1000)")
        self.assertEqual(answer["inputs"], 2)

    def test_time_spent_listening_is_no_failure(self):
        self.write("timer.py", REAL_TIMER)
        sut = ["--sut", shlex.join([sys.executable, "timer.py", "0.1"]), "--silence-timeout", "5s"]
        answer = self.answer("test", self.write("m.machine", BELL % 100), *sut, "--steps", "press", status=INCONCLUSIVE)
        self.assertIn("--sync", answer["reason"])

    def test_an_error_in_the_model_is_mentioned(self):
        answer = self.answer("suite", self.write("m.machine", COUNTER))
        self.assertIn("can reach an error", answer["warnings"][0]["message"])
        self.assertIn("had an error", self.lockstep("run", "m.machine", stdin="up\nup\n").stderr)

    def test_rules_and_branches_are_refused_by_name(self):
        for measure in ["rules", "branches"]:
            done = self.lockstep("suite", "m.machine", "--cover", measure, status=ERROR)
            self.assertIn(f"--cover {measure} is not supported for state machines", done.stderr)
