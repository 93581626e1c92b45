"""The verdicts of the machines in examples/, and their diagrams."""

import re
import shutil
import unittest

from support import FAIL, INCONCLUSIVE, PASS, XRAY, Case

MACHINES = XRAY.parent / "machines"


class Verdicts(Case):
    def false_properties(self, name, *options, status=PASS):
        """Those that do not hold, whether that is expected or not."""
        results = self.answer("check", MACHINES / f"{name}.machine", *options, status=status)["results"]
        self.assertNotIn("inconclusive", [result["verdict"] for result in results])
        return [one["name"] for one in results if (one["verdict"] == "pass") == one.get("expected_to_fail", False)]

    def test_heating(self):
        self.assertEqual(self.false_properties("heating"), ["H6", "H8", "H10"])

    def test_bridge(self):
        self.assertEqual(self.false_properties("bridge"), ["B2", "B5"])
        self.assertEqual(self.answer("explore", MACHINES / "bridge.machine")["states"], 20)

    def test_the_mutant_of_the_bridge(self):
        self.assertEqual(self.false_properties("bridge", "--set", "guarded=false", status=FAIL), ["B1", "B5", "B6"])
        self.assertEqual(self.answer("explore", MACHINES / "bridge.machine", "--set", "guarded=false")["states"], 36)

    def test_elevator(self):
        self.assertEqual(self.false_properties("elevator"), ["a_foot_in_the_door"])

    def test_safe(self):
        self.assertEqual(self.false_properties("safe", "--set", "LENGTH=2"), ["guessing_works"])

    def test_lights(self):
        self.assertEqual(self.false_properties("lights"), ["dark_at_once"])


class Diagrams(Case):
    def draw(self, text):
        self.answer("generate", self.write("m.machine", text), "--to", "plantuml", "-o", "out")
        diagram = self.read("out/m.puml")
        for name, alias in re.findall(r'state "([^"]*)" as (s\d+)', diagram):
            diagram = re.sub(rf"\b{alias}\b", name.split()[0], diagram)
        return [line.strip() for line in diagram.splitlines()]

    def test_states_and_transitions_are_all_there(self):
        drawn = self.draw("""
            input set(0..3), go[bool] output o(0..9)
            var x: 0..9
            state A {
                entry { x := 0 }
                defer go[true]
                on set(n) when x - (n - 1) < 2 or not (B and x == 1) priority 2 goto B { x := (x + n) * 2; send o(x) }
                on go[false] { if x < 1 { x := 1 } }
            }
            initial state B { after 1500 ms goto A }""")
        for line in [
            "[*] --> B",
            "A : entry / x := 0",
            "A : defer go[true]",
            "A : go[false] / if x < 1 { x := 1 }",
            r"A --> B : set(n) [x - (n - 1) < 2 or not (In(B) and x == 1)] priority 2 / x := (x + n) * 2;\nsend o(x)",
            "B --> A : after 1500 ms",
        ]:
            self.assertIn(line, drawn)

    def test_regions_have_no_line_between_them_if_an_arrow_crosses_it(self):
        text = "input e state Off { on e goto %s } parallel P { state L { state X } state R { state Y } }"
        self.assertIn("--", self.draw(text % "P"))
        self.assertNotIn("--", self.draw(text % "Y"))

    def test_names_are_not_taken_for_markup(self):
        self.assertIn('state "<U+005F>_a<U+005F>_"', "\n".join(self.draw("state __a__")))

    def test_only_machines_are_drawn_and_diagrams_are_not_judged(self):
        self.assertIn("state machine", self.mistake("generate", "m.pedal", "--to", "plantuml", "-o", "out")["message"])
        rows = self.answer("crosscheck", MACHINES / "bridge.machine", "--to", "plantuml", status=INCONCLUSIVE)
        self.assertEqual([row["verdict"] for row in rows["artifacts"]], ["skipped"])

    @unittest.skipUnless(shutil.which("plantuml"), "PlantUML is not installed")
    def test_plantuml_accepts_the_examples(self):
        for path in MACHINES.glob("*.machine"):
            self.answer("generate", path, "--to", "plantuml", "-o", "out")
        self.execute(["plantuml", "-checkonly", *(f"out/{name}" for name in self.files("out"))], 0)
