"""`lockstep generate` and `lockstep crosscheck` on state machines."""

import shutil

from support import FAIL, PASS, XRAY, Case, lines

SMV = ["smv", "smv-flat"]
JUDGED_SMV = SMV if shutil.which("NuSMV") else []
SMV_VERDICTS = dict.fromkeys(SMV, "pass" if JUDGED_SMV else "skipped")

# Data in both directions, a negative range, a timer, an internal event, outputs at the start, and an error.
DOSE = """\
semantics UML { queue_size = 2 }
type Mode = low | high
input set(-1..2), start(Mode), stop
output beam(Mode, -3..6), off
internal done
var level: -1..2 = 0
var shots: 0..1 = 0
state Idle {
    entry { send off }
    on set(n) when n != level { level := n }
    on start(m) goto Busy { send beam(m, level * 3) }
}
state Busy {
    after 20 ms { raise done }
    after 30 ms goto Idle
    on done when level > 0 goto Idle { shots += 1 }
    on stop goto Idle { send beam(low, (level + 2) % 2) }
}
property rests: recoverable Idle
"""
MISTAKES = {
    "a wrong factor": ("level * 3", "level * 2"),
    "a wrong delay": ("after 20 ms", "after 10 ms"),
    "a wrong comparison": ("level > 0", "level >= 0"),
    "a lost error": ("shots += 1", "shots := 1"),
}
COIN = """\
semantics STATEMATE { inputs = one }
input toss
output heads, tails
state Ready {
    on toss { send heads }
    on toss { send tails }
}
"""
AWKWARD = """\
semantics UML { queue_size = 1 }
type Job = record { id: -1..0, urgent: bool }
input int(Job), door.open, settle[0..1]
output next(Job), fail, printf(bool)
var self: Job
var int32_t: array[0..1] of bool
state class {
    state init { on int(j) goto case { self := j; send next(j) } }
    state case { on door.open goto init { send fail; send printf(int32_t[0]) } }
    on settle[0] { int32_t[0] := not int32_t[0] }
}
"""


class Machines(Case):
    def setUp(self):
        super().setUp()
        self.write("m.machine", DOSE)

    def verdicts(self, *arguments, status=PASS):
        rows = self.answer("crosscheck", *arguments, status=status)["artifacts"]
        return {row["name"]: row["verdict"] for row in rows if row["judge"] != "mCRL2"}

    def program(self, model, *flags):
        self.answer("generate", model, "--to=c", "-o", "out")
        self.execute(["sh", "-c", f"cc {' '.join(flags)} out/*.c -o program"], 0)
        return lambda *inputs: self.execute(["./program"], 0, stdin=lines(*inputs))

    def test_a_model_with_probes_declares_each_sort_once(self):
        self.lockstep("generate", str(XRAY.parent / "machines/safe.machine"), "--to", "mcrl2", "-o", "out")
        self.lockstep("simulate", "out/properties/safe_probed.mcrl2", "--trace", self.write("none.trace", ""))

    def test_every_target_has_the_behaviour(self):
        judged = dict.fromkeys(["c", "cpp", "mcrl2", "poosl", "promela", "smt2"], "pass")
        wanted = {**judged, **SMV_VERDICTS, "aml": "skipped"}
        for text in [DOSE, AWKWARD]:
            self.assertEqual(self.verdicts(self.write("m.machine", text), "--to", ",".join(wanted)), wanted)

    def test_each_judge_catches_planted_mistakes(self):
        for target in ["c", "mcrl2", "poosl", "promela", "smt2", *JUDGED_SMV]:
            for mistake, (old, new) in [("none", ("", "")), *MISTAKES.items()][: 3 if target == "promela" else None]:
                with self.subTest(mistake=mistake, target=target):
                    self.answer("generate", self.write("wrong.machine", DOSE.replace(old, new)), "--to", target, "-o", target)
                    for row in self.answer("crosscheck", "m.machine", "--artifact", target, status=FAIL if old else PASS)["artifacts"]:
                        self.assertIn(row["verdict"], ["skipped", "fail" if old else "pass"])

    def test_a_model_must_have_each_choice_and_a_program_may_make_one(self):
        self.write("coin.machine", COIN)
        self.write("loaded.machine", COIN.replace("send tails", "send heads"))
        for target in ["c", "mcrl2", "promela", "smt2", *JUDGED_SMV]:
            self.answer("generate", "loaded.machine", "--to", target, "-o", target)
            self.answer("crosscheck", "coin.machine", "--artifact", target, status=PASS if target == "c" else FAIL)
        self.assertEqual(self.program("coin.machine")("toss", "toss").stdout, lines("heads", "heads"))

    def test_a_program_is_exact_for_a_timer_that_starts_late(self):
        done = self.program("m.machine")("set(2)", "#elapse 9", "start(high)", "#elapse 19", "#elapse 1")
        self.assertEqual(done.stdout, lines("off", "#elapse 9", "beam(high, 6)", "#elapse 19", "off", "#elapse 1"))

    def test_a_program_adds_up_time_and_reports_an_error(self):
        run = self.program("m.machine")
        done = run("set( 2 )", "start(high)", "#elapse 9", "#elapse 10", "#elapse 1", "set(3)", "start(low)", f"#elapse {10**18}", "stop")
        wanted = ["off", "beam(high, 6)", "#elapse 9", "#elapse 10", "off", "#elapse 1", "beam(low, 6)", "runtime_error", f"#elapse {10**18}"]
        self.assertEqual(done.stdout, lines(*wanted))
        self.assertIn("ignored 'set(3)'", done.stderr)
        self.assertIn("m.machine:16", done.stderr)

    def test_endless_internal_steps_do_not_hang_a_program(self):
        self.write("m.machine", "semantics UML input go output tick state A { on go goto B } state B { when true { send tick } }")
        done = self.program("m.machine", "-DLOCKSTEP_MAX_STEPS=3")("go", "#sync")
        self.assertEqual(done.stdout, lines("tick", "tick", "tick", "#sync"))
        self.assertIn("may never end", done.stderr)
        rows = self.answer("crosscheck", "m.machine", "--to=c,poosl")["artifacts"]
        self.assertEqual([row["verdict"] for row in rows], ["pass", "pass", "skipped"])

    def test_what_a_target_cannot_say_is_named(self):
        self.assertIn("internal steps", self.mistake("generate", "m.machine", "--to=aml", "-o", "out")["message"])
        self.write("coin.machine", COIN)
        self.assertIn("a choice", self.mistake("generate", "coin.machine", "--to=poosl", "-o", "out")["message"])
        self.write("wide.machine", "input go\nvar n: 0..5000000000 = 0\nstate A { on go when n < 2 { n += 1 } }")
        mistake = self.mistake("generate", "wide.machine", "--to=promela", "-o", "out")
        self.assertEqual((mistake["line"], "32 bits" in mistake["message"]), (2, True))
        self.write("u.scxml", '<scxml xmlns="http://www.w3.org/2005/07/scxml"><state id="a"><transition event="e" cond="f()" target="b"/></state><state id="b"/></scxml>')
        self.assertIn("unknowns", self.mistake("generate", "u.scxml", "--to=c", "-o", "out")["message"])
        self.assertNotIn("out", self.files())

    def test_wide_integers(self):
        self.write("wide.machine", "input go output is(0..2) var n: -5000000000..5000000000 = 4999999997 state A { on go { n += 1; send is(if n < 5000000000 then 0 else 1) } }")
        wanted = {"c": "pass", "mcrl2": "pass", "smt2": "pass", **SMV_VERDICTS}
        self.assertEqual(self.verdicts("wide.machine", "--to", ",".join(wanted)), wanted)

    def test_deadlocks_and_errors_become_claims(self):
        for body in ["", "on go goto A"]:
            self.write("d.machine", f"semantics UML input go state A {{ on go goto B }} state B {{ {body} }}")
            for row in self.answer("crosscheck", "d.machine", "--to=mcrl2,smv,smv-flat")["artifacts"]:
                self.assertRegex(row["detail"], r"has (\d) of \1 properties|not on PATH")
        claims = self.answer("generate", "m.machine", "--to=mcrl2", "-o", "out")["files"]
        self.assertIn("out/properties/no_runtime_error.mcf", claims)
        self.assertIn("'no deadlock' is left out", self.answer("generate", "d.machine", "--to=promela", "-o", "out")["warnings"][0]["message"])

    def test_text_grows_with_the_regions_and_not_with_their_combinations(self):
        def size(target, count):
            regions = " ".join(f"state R{i} {{ state A {{ on go goto B on go goto C }} state B {{ on go goto A }} state C }}" for i in range(count))
            self.write("r.machine", f"semantics STATEMATE input go parallel P {{ {regions} }}")
            return len(self.read(self.answer("generate", "r.machine", "--to", target, "-o", "out")["files"][0]))

        for target in ["c", "mcrl2", "promela", "smt2", *SMV]:
            self.assertLess(size(target, 40), 5 * size(target, 20), target)

    def test_smv_names_the_states(self):
        text = self.read(self.answer("generate", "m.machine", "--to=smv", "-o", "out")["files"][0])
        self.assertRegex(text, r"DEFINE in_Busy := .* -- m\.machine:13")

    def test_random_machines(self):
        answer = self.answer("crosscheck", "--random=8", "--notation=machine", "--to=c,poosl")
        self.assertEqual(answer["models"], 8)
        self.assertNotIn("an assignment", answer["constructs"]["missing"])

    def test_the_relation_of_random_machines(self):
        self.assertEqual(self.answer("crosscheck", "--random=3", "--notation=machine", "--to=smt2,smv-flat")["models"], 3)
