"""The language of parameters, and `compare` under two semantics."""

import re
import shlex
from pathlib import Path

from support import FAIL, INCONCLUSIVE, Case

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "semantics.md"
DOOR = """\
input push, stop
state Working {
    on stop goto Halted
    state Closed { on push goto Opening }
    state Opening { on stop goto Closed }
}
state Halted
"""
SWAP = "input go\nvar x: 0..%d = 0\nvar y: 0..%d = 0\nstate A { on go goto B { x := %d; y := x } }\nstate B\n"
UNKNOWN = """\
<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
  <state id="a"><transition event="go" target="%s"/></state>
  <state id="b"><transition event="ask" cond="Math.random() > 0.5" target="c"/></state>
  <state id="c"><transition event="%s" target="a"/></state>
</scxml>
"""


class Parameters(Case):
    def refusal(self, semantics, text=DOOR):
        return self.mistake("explore", self.write("m.machine", text), "--semantics", semantics)

    def test_mistakes_have_a_place_and_a_reason(self):
        for semantics, column, words in [
            ("Harl", 1, "did you mean 'Harel'"),
            ("UML, macr = simple", 6, "did you mean 'macro'"),
            ("macro = fast", 9, "stable"),
            ("queue_size = 65", 14, "1 to 64"),
            ("macro = simple macro_semantics = simple", 16, "set twice"),
            ("next_IE = IE ++ I", 17, "cannot read 'I'"),
            ("en_events = pos", 13, "expected a condition, found events"),
            ("next_CSa = CS ++ CS", 12, "only for events"),
            ("pri = [number, CS]", 16, "cannot read 'CS'"),
            ("en_cond = true + true", 11, "for states or events"),
            ("next_IE = " + " + ".join(["IE"] * 60), None, "more than 100"),
            ("next_IE = " + "(" * 5000, None, "nested"),
            ("UML, en_cond = cond(AVa)", 6, "reset_AVa = none"),
            ("UML, en_states = src in CSa", 6, "always empty"),
            ("CCS, inputs = several", 6, "unused_input = accept"),
            ("RSML, unheard = drop", 7, "head of a queue"),
        ]:
            with self.subTest(semantics=semantics[:40]):
                found = self.refusal(semantics)
                self.assertIn(words, found["message"] + found["hint"])
                self.assertEqual((found["file"], found["column"]), ("--semantics", column or found["column"]))

    def test_the_hint_for_what_a_model_cannot_have_is_a_remedy(self):
        meeting = "input go\ninternal e\nrendezvous on e { state A { on go { send e } }\n state B { on e {} } }\n"
        for semantics, text in [
            ("BTS", DOOR),
            ("UML", "input a\nvar x: bool\nstate A { on a when old(x) goto A }\n"),
            ("STATEMATE", "input a\nstate A { defer a }\n"),
            ("SCXML", meeting),
        ]:
            with self.subTest(semantics=semantics):
                words = shlex.split(self.refusal(semantics, text)["hint"])
                self.assertEqual(words[:2], ["try", "--semantics"])
                self.lockstep("explore", "m.machine", *words[1:])
        self.assertIn("nested states", self.refusal("next_CS = dest")["message"])
        self.assertIn("no input is ever sensed", self.refusal("RSML, reset_Ia = {}")["message"])

    def test_an_option_goes_on_top_of_the_model_unless_it_names_a_preset(self):
        self.write("m.machine", "semantics statemate { pri = rank(src) }\n" + DOOR)
        for option, last in [("resolve = last", "Closed"), ("STATEMATE", "Halted"), ("pri = -rank(src)", "Halted")]:
            answer = self.answer("simulate", "m.machine", "--semantics", option, "--steps", "push", "stop")
            self.assertEqual(answer["configurations"][-1], [last])

    def test_the_manual_has_the_presets(self):
        manual = MANUAL.read_text()
        source = (MANUAL.parents[1] / "src" / "notations" / "machine" / "presets.cpp").read_text()
        texts = dict(re.findall(r'(\w+) = R"\((.*?)\n\)"', source, re.DOTALL))
        presets = re.findall(r'\{"(\w+)", (\w+)\}', source)
        self.assertEqual(len(presets), 11)
        for name, text in presets:
            row = re.search(rf"^\| [^|]*`{name}`[^|]*\|(.*)", manual.partition("### Presets")[2], re.MULTILINE)
            self.assertCountEqual(re.findall("`(.*?)`", row[1]), re.split(r"\s{2,}", texts[text].strip()), name)


class TwoSemantics(Case):
    def compare(self, text, left, right, *more, **options):
        model = self.write("m.machine", text)
        return self.answer("compare", model, "--semantics", left, "--semantics", right, *more, **options)

    def test_a_difference_in_the_configuration(self):
        answer = self.compare(DOOR, "UML", "STATEMATE", status=FAIL)
        self.assertEqual((answer["trace"], answer["ending"]), (["push", "stop"], "rest"))
        self.assertEqual((answer["only_left"], answer["only_right"]), ([], []))
        for side, state in [("left", "Closed"), ("right", "Halted")]:
            self.assertEqual(answer[side]["state"]["state"], state)
            self.assertEqual(self.answer(*shlex.split(answer[side]["replay"])[1:])["configurations"][-1], [state])
        self.compare(DOOR, "UML", "STATEMATE", "--labels-only")
        self.compare(DOOR, "UML", "STATEMATE, pri = rank(src)")

    def test_a_difference_in_a_variable(self):
        for top in [1, 2**40]:
            answer = self.compare(SWAP % (top, top, top), "UML", "RSML", status=FAIL)
            self.assertEqual((answer["left"]["state"]["y"], answer["right"]["state"]["y"]), (str(top), "0"))
            self.assertIn("y = ", answer["observations"][0]["fact"])

    def test_a_difference_in_the_outputs(self):
        text = "input go\noutput a, b\nstate A { on go { send b; send a } }\n"
        answer = self.compare(text, "UML", "RSML", status=FAIL)
        self.assertEqual((answer["trace"][0], len(answer["trace"]), answer["ending"]), ("go", 2, "step"))

    def test_other_relations(self):
        for relation in ["strong", "branching", "weak", "trace", "simulation", "failures"]:
            with self.subTest(relation=relation):
                self.compare(DOOR, "UML", "STATEMATE", "--by", relation, status=FAIL)
                self.compare(DOOR, "UML", "UML, queue_size = 2", "--by", relation)
        self.compare(DOOR, "UML", "STATEMATE", "--by", "ioco")

    def test_two_models(self):
        text = "input go\noutput a, b\nstate A { on go { send %s } }\n"
        models = self.write("ab.machine", text % "a; send b"), self.write("ba.machine", text % "b; send a")
        self.answer("compare", *models, "--semantics", "RSML")
        self.answer("compare", *models, "--semantics", "UML", "--semantics", "RSML")
        self.answer("compare", *models, "--semantics", "RSML", "--semantics", "UML", status=FAIL)

    def test_usage(self):
        model = self.write("m.machine", DOOR)
        self.assertIn("RIGHT", self.mistake("compare", model, "--semantics", "UML")["message"])
        self.assertIn("--by", self.mistake("compare", model, model)["message"])
        self.assertIn("twice", self.mistake("compare", model, *["--semantics", "UML"] * 3)["message"])

    def test_no_verdict_rests_on_a_guess(self):
        guessing = self.write("guessing.scxml", UNKNOWN % ("b", "back"))
        self.answer("compare", guessing, guessing, "--by", "weak-trace", status=INCONCLUSIVE)
        self.answer("compare", guessing, "--semantics", "SCXML", "--semantics", "resolve = any", status=INCONCLUSIVE)
        answer = self.answer("reduce", guessing, "--by", "branching")
        self.assertIn("steps that depend on something unknown", answer["warnings"][-1]["message"])

        other = self.write("other.scxml", UNKNOWN % ("b", "home"))
        self.assertEqual(len(self.answer("compare", guessing, other, "--by", "weak-trace", status=FAIL)["trace"]), 1)
        sure = self.write("sure.scxml", UNKNOWN % ("c", "back"))
        self.answer("compare", sure, sure, "--by", "weak-trace")
