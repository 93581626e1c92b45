"""`check` on .motion models: grouping, witnesses, replays and options. The verdicts have a twin in the unit tests."""

import xml.etree.ElementTree as ET

from support import FAIL, INCONCLUSIVE, PASS, Case

HEAD = """\
object A object B object C
model Now predefined model Next userdependent
define x = Distance[Now](A, B) / 1 mm
define y = Distance[Next](A, B) / 1 mm
define z = Distance[Now](A, C) / 1 mm
"""


def restriction(name, activation, value, more="", targets="A[Rotation]"):
    return f"restriction {name} activation {activation} {more} effect relative limit {targets} at {value}\n"


class Check(Case):
    def check(self, text, *options, status=FAIL):
        return self.answer("check", self.write("m.motion", HEAD + text), *options, status=status)

    def blamed(self, text, pattern):
        answer = self.check(text)
        return [v["restrictions"] for v in answer["violations"] if v["pattern"] == pattern]

    def replay(self, holder):
        return self.execute(["sh", "-c", holder["replay"]], PASS).stdout

    def test_violations_on_many_targets_read_as_one(self):
        targets = ", ".join(f"{o}[{m}]" for o in "ABC" for m in ["Rotation", "Translation"])
        answer = self.check(restriction("Fast", "x < 5", 2, targets=targets))
        self.assertEqual(sum(result["verdict"] == "fail" for result in answer["results"]), 6)
        (violation,) = answer["violations"]
        self.assertEqual((violation["line"], len(violation["targets"])), (6, 6))
        self.assertIn("3 more targets", violation["message"])

    def test_a_masked_restriction_is_not_blamed(self):
        text = restriction("Masked", "x < 5", 3) + restriction("Guilty", "x < 9", 2)
        self.assertEqual(self.blamed(text, "relative-range"), [["Guilty"]])

    def test_a_deadlock_may_take_two_restrictions(self):
        text = restriction("In", "x < 5 && y <= x", 0) + restriction("Idle", "x > 2 && y < 1", 0)
        self.assertEqual(self.blamed(text + restriction("Out", "x < 3 && y > x", 0), "deadlock"), [["In", "Out"]])

    def test_the_quantifier_decides_a_window_that_no_choice_stands_for(self):
        window = "x < 90 && (y < 2 * x + 7 || y > 3 * x + {})"
        for width, verdict in [(7, "pass"), (6, "fail")]:
            results = self.check(restriction("R", window.format(width), 0), status=FAIL)["results"]
            self.assertEqual(results[4]["verdict"], verdict)

    def test_a_quotient_can_stand_under_the_quantifier(self):
        text = restriction("R", "x < 90 && abs(x / (y + 1) - 3) > 0 && x >= 3", 0)
        self.assertEqual(self.check(text)["results"][4]["verdict"], "pass")

    def test_a_witness_has_the_steps_that_reach_its_state(self):
        answer = self.check(restriction("Late", "x < 5", "max(0.5, x / 6)", "deactivation x > 8"))
        (violation,) = answer["violations"]
        self.assertEqual(len(violation["before"]), 1)
        self.assertEqual(self.replay(violation).count("active: Late"), 2)

    def test_the_replay_of_monotone_shows_the_rise_despite_hysteresis(self):
        answer = self.check(restriction("Band", "x > 1 && x < 2", 0.5, "deactivation x > 3"))
        self.assertTrue(self.replay(answer["violations"][0]).rstrip().endswith("speed(A, Rotation, 100, 0, 0)"))

    def test_a_property_blames_only_the_limits_that_break_it(self):
        text = restriction("Stop", "y < 5", 0) + restriction("Slow", "y < 5", 0.5, targets="B[Rotation]")
        for claim, blamed in [("y < 5 => still(A[Rotation], B[Rotation])", []), ("!still(A[Rotation])", ["Stop"])]:
            (result,) = self.check(text, "--property", f"always {claim}")["results"]
            self.assertEqual(result["restrictions"], blamed)
        self.check(text, "--property", "reachable still(B)")
        self.check(text, "--property", "reachable still(A[Rotation])", status=PASS)

    def test_assumptions_rule_out_witnesses_but_not_all_runs(self):
        text = restriction("Ramp", "x < 20", "(x - 10) / 10")
        self.check(text + "assume Apart: x > 10", status=PASS)
        diagnostics = self.check(text + "assume P: x > 10\nassume Q: z > 1\nassume R: x < 9", status=2)["diagnostics"]
        self.assertEqual([diagnostic["line"] for diagnostic in diagnostics], [7, 9])

    def test_a_pair_that_cannot_come_closer_alone_is_warned_of(self):
        text = restriction("Band", "x > 5 && x < 9", 0.5) + "assume Rigid: z == x + 1"
        self.assertIn("A and B", self.check(text, status=PASS)["warnings"][-1]["message"])

    def test_a_restriction_that_only_masks_the_deadlock_is_not_blamed(self):
        text = restriction("Masks", "y < 2", -1) + restriction("Traps", "x < 5 && y >= 0", 0)
        self.assertEqual(self.blamed(text, "deadlock"), [["Traps"]])

    def test_a_deadlock_of_two_pairs_gets_no_repair_for_one(self):
        self.assertEqual(self.check(restriction("Both", "x < 5 || z < 5", 0))["violations"][0]["hint"], "")

    def test_a_reading_with_a_decimal_comma_stops_the_movement(self):
        self.write("m.motion", HEAD + restriction("Slow", "x < 5", 0.5))
        readings = [f"Distance({place}, 9)" for place in ["Now, A, B", "Next, A, B", "Now, A, C"]]
        move = "move(A, Rotation, 1, 0, 0)"
        said = self.lockstep("run", "m.motion", stdin="\n".join([*readings, move, "Distance(Now, A, B, 1,5)", move, ""]))
        self.assertEqual(said.stdout, "speed(A, Rotation, 1, 0, 0)\nspeed(A, Rotation, 0, 0, 0)\n")

    def test_an_irrational_witness_is_no_verdict(self):
        self.check("", "--property", "always x * x != 2", status=INCONCLUSIVE)

    def test_evidence_and_reports_are_saved(self):
        self.check(restriction("Fast", "x < 5", 2), "--evidence", "e", "--save-trace", "t.trace", "--junit", "j.xml")
        self.assertEqual(self.read("t.trace"), self.read("e/1-relative-range.trace"))
        cases = ET.parse(self.folder / "j.xml").findall(".//testcase")
        self.assertEqual([c.get("name") for c in cases if c.find("failure") is not None], ["relative-range A[Rotation]"])

    def test_a_violation_can_be_expected(self):
        self.check(restriction("Fast", "x < 5", 2), "--expect-fail", "relative-range A[Rotation]", status=PASS)
        self.check("", "--expect-fail", "deadlock A[Rotation]")

    def test_a_limit_is_no_pass(self):
        text = "".join(restriction(f"R{i}", f"x < {i + 1}", 0.5, f"deactivation x > {i + 2}") for i in range(3000))
        self.assertIn("time limit", self.check(text, "--timeout", "0.3", status=INCONCLUSIVE)["reason"])
        self.assertIn("not supported", self.check("", "--max-states", "5", status=2)["diagnostics"][0]["message"])
