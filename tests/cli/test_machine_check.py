"""`check` on machines: properties over states and data, errors, endless macro-steps, warnings and replays."""

import json
import shlex

from support import FAIL, LOCKSTEP, PASS, Case

LAMPS = """
type Id = 0..2
type Job = Idle | Lit(level: 1..3)
input press[Id], off
output shown(Id)
var jobs: array[Id] of Job
var order: list[3] of Id
function lit(i: Id): bool = jobs[i] is Lit
parallel Panel {
    state lamp[i: Id] {
        state Dark { on press[i] goto Bright { jobs[i] := Lit(i + 1); order := append(order, i); send shown(i) } }
        state Bright { on off goto Dark { jobs[i] := Idle; order := [] } }
    }
}
"""

# Two counters that move in any order, all by steps labelled tau.
RACE = """
semantics BTS { macro = simple }
var a: 0..3
var b: 0..3
interleave Both {
    state Left { when a < 3 { a := a + 1 } }
    state Right { when b < 3 { b := b + 1 } }
}
"""


class MachineCheckTest(Case):
    def verdicts(self, text, *properties, status=PASS):
        self.write("m.machine", text)
        given = [word for one in properties for word in ("--property", one)]
        return self.answer("check", "m.machine", *given, status=status)

    def holds(self, text, claim):
        self.write("m.machine", text)
        status = FAIL if claim.startswith("!") else PASS
        self.answer("check", "m.machine", "--property", claim.lstrip("!"), status=status)

    def warnings(self, text):
        answer = self.verdicts(text, "always true")
        return sorted((warning["line"], warning["message"].split(":")[0]) for warning in answer["warnings"])

    def test_properties_have_the_whole_data_language(self):
        for claim in (
            "always forall i in Id: lamp[i].Bright == lit(i)",
            "always len(order) == (count i in Id: lit(i))",
            "always lit(2) implies jobs[2].level == 3 and 2 in order",
            "reachable order == [2, 0, 1]",
            "!reachable order == [1, 1]",
            "!always (sum i in Id: if lit(i) then jobs[i].level else 0) < 6",
            "ctl AG EF (stable and len(order) == 0)",
            "ltl forall i in Id: G (shown(i) implies lamp[i].Bright)",
            "!ltl forall i in Id: G (shown(i) implies lamp[0].Bright)",
            "press(1) precedes shown(1)",
        ):
            with self.subTest(claim):
                self.holds(LAMPS, claim)

    def test_the_arguments_of_an_action_are_worked_out_or_refused(self):
        self.holds(LAMPS, "!never shown(3 - 1)")
        self.holds(LAMPS, "!never exists i in 1..2: shown(i - 1)")
        for claim in ("never shown(3)", "never shown(len(order))", "never shown(0, 0)"):
            self.assertIn("no label", self.mistake("check", "m.machine", "--property", claim)["message"])

    def test_a_name_that_is_both_an_output_and_a_condition_is_refused(self):
        text = "input go\noutput beam\nvar beam: bool\nstate A { on go { send beam } }"
        self.holds(text, '!never "beam"')
        self.holds(text, "never beam == true")
        self.assertIn("both", self.mistake("check", "m.machine", "--property", "never beam")["message"])

    def test_a_deadlock_check_that_cannot_fail_says_so(self):
        answer = self.verdicts("environment door: bool\nstate A")
        self.assertIn("cannot fail", answer["warnings"][0]["message"])

    def test_timers_are_compared_and_tested_on_one_clock(self):
        text = "input go\noutput off\nstate A { on go goto B }\nstate B { after %s goto A { send off } }"
        for name, delay in (("spec", "10 s"), ("late", "10 min"), ("early", "9999 ms")):
            self.write(f"{name}.machine", text % delay)
        self.write("same.machine", text % "10 s" + "\nstate Unused { after 1 s goto A }")
        self.answer("compare", "late.machine", "spec.machine", "--by", "ioco", status=FAIL)
        self.answer("compare", "same.machine", "spec.machine", "--by", "weak-trace")
        for name, status in (("spec", PASS), ("early", FAIL)):
            program = shlex.join([LOCKSTEP, "run", f"{name}.machine"])
            self.answer("test", "spec.machine", "--sut", program, "--sync", status=status)

    def test_nested_functions_do_not_multiply_a_condition(self):
        text = "var x: 0..3\nfunction next(a: 0..3): 0..3 = (a + 1) % 4\nfinal A"
        self.holds(text, "always " + "next(" * 40 + "x" + ")" * 40 + " == x")

    def test_a_condition_without_a_value_fails_wherever_it_is_negated(self):
        for claim in ("always head(order) >= 0", "ltl not F head(order) > 2", "never shown and head(order) > 2"):
            self.holds(LAMPS, "!" + claim)
        self.holds(LAMPS, "never shown and (len(order) > 0 and head(order) > 2)")
        self.holds(LAMPS, "always len(order) > 0 implies head(order) >= 0")

    def test_the_mu_calculus_names_states_and_numbers(self):
        text = "input go\nvar n: 0..2\nstate A { on go goto B }\nstate B { state X { on go goto Y { n := 2 } } state Y }"
        self.holds(text, "mcf [true*] val(X => n < 1)")
        self.holds(text, "mcf <true*> val(Y && n + 1 == 3)")
        self.holds(text, "!mcf val(X)")  # its parent would start there, but is not active

    def test_an_error_fails_every_check_with_its_place(self):
        text = "input up\nvar n: 0..1\nstate S {\n on up { n := n + 1 }\n}"
        results = self.verdicts(text, "reachable n == 0", status=FAIL)["results"]
        self.assertEqual([(one["name"], one["verdict"]) for one in results][1:], [("no runtime error", "fail")])
        self.assertEqual([label for label in results[1]["trace"] if label != "tau"], ["up", "up"])
        shown = self.lockstep("check", "m.machine", status=FAIL).stdout
        self.assertIn("the value 2 is not in 0..1", shown)
        self.assertNotIn("fail  no deadlock", shown)

    def test_a_macro_step_that_never_ends_fails_every_check(self):
        text = "input go\nstate A { on go goto B }\nstate B { goto C }\nstate C { goto B }"
        result = self.verdicts(text, "always true", status=FAIL)["results"][1]
        self.assertEqual((result["name"], result["loop"]), ("every macro-step ends", ["tau", "tau"]))
        long_but_finite = "input go\nvar n: 0..900\nstate A { when n < 900 { n := n + 1 }  on go { n := 0 } }"
        self.assertEqual(len(self.verdicts(long_but_finite, "always true")["results"]), 1)

    def test_a_trap_is_a_deadlock_and_a_final_state_is_not(self):
        self.verdicts("input go\nstate A { on go goto B }\nstate B", status=FAIL)
        self.verdicts("input go\nstate A { on go goto B }\nfinal B")
        self.verdicts("semantics CSP\ninput go\nstate A { on go goto A }")

    def test_neither_hiding_nor_a_formula_passes_over_a_trap_in_silence(self):
        answer = self.verdicts("input go\nstate A { on go goto B }\nstate B", "never deadlock")
        self.assertIn("never true here", answer["warnings"][0]["message"])
        self.answer("check", "m.machine", "--hide", "go", status=FAIL)

    def test_warnings_name_what_never_happens_and_what_should_not(self):
        text = """semantics STATEMATE
            input go
            var n: 0..2
            parallel P {
                state L {
                    state A {
                        on go goto B { n := 1 }
                        on go when n == 0 goto A
                    }
                    state B { on go when n == 0 goto C }
                    state C
                }
                state R { on go { n := 2 } }
            }"""
        wanted = [
            (8, "nondeterminism"),
            (10, "this transition never fires"),
            (11, "the state 'C' is unreachable"),
            (13, "racing writes"),
        ]
        self.assertEqual(self.warnings(text), wanted)
        self.assertEqual(self.warnings(text.replace("parallel", "ordered")), wanted[:3])
        self.assertEqual(self.warnings(LAMPS.replace("parallel", "ordered")), [])

    def test_the_replay_of_internal_steps_ends_where_the_counterexample_does(self):
        for a, b in ((3, 1), (1, 3), (2, 2)):
            result = self.verdicts(RACE, f"never a == {a} and b == {b}", status=FAIL)["results"][0]
            self.assertEqual(result["trace"], ["tau"] * 4)
            replayed = json.loads(self.lockstep(*shlex.split(result["replay"])[1:], "--json").stdout)
            self.assertEqual((replayed["state"]["a"], replayed["state"]["b"]), (str(a), str(b)))
            self.assertEqual(replayed["warnings"], [])

    def test_parallel_regions_are_not_combined_in_the_lowering(self):
        region = "state Off { on go goto On  on go when n == 1 goto Off }  state On { on go goto Off }"
        text = f"semantics STATEMATE\ninput go\nvar n: 0..1\nparallel P {{ state r[i: 1..40] {{ {region} }} }}"
        self.write("m.machine", text)
        self.assertEqual(self.answer("explore", "m.machine")["states"], 4)
