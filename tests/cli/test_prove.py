"""`prove`: its verdicts at the edges of what it can decide, and its evidence."""

import shlex
from xml.etree import ElementTree

from support import FAIL, INCONCLUSIVE, PASS, Case

SOURCE = """package In
class Top { contains items: Item[*] }
class Item { name: Text[1] size: Int big: Bool contains parts: Item[0..2] friend: Item }
"""
TARGET = """package Out
class Root { contains boxes: Box[*] }
abstract class Box { name: Text }
class Small extends Box
class Large extends Box
"""
RULES = """input "in.metamodel"
output "out.metamodel"
layer Objects
  rule Root: match t: Top create r: Root
  rule Small: match i: Item { big == false } create b: Small { name = "box " + i.name + i.size }
  rule Large: match i: Item { big == true } create b: Large { name = i.name + "é" }
layer Links
  rule Enter: match t: Top, i: Item, t contains i reuse r: Root from t, b: Box from i create r -boxes-> b
"""
ONLY_SMALL = "for all i: Item holds exists b: Small from i"
ENTERED = "for all b: Box holds exists r: Root, r -boxes-> b"
NAMELESS = 'no i: Item, i.name == "x"'
INDUCTIVE = f"""assume rooted in Top
assume no t: Top, i: Item, t -items-> i, i.name == "x"
assume no i: Item, j: Item, i -parts-> j, i.name != "x", j.name == "x"
"""


class Proofs(Case):
    def setUp(self):
        super().setUp()
        self.write("in.metamodel", SOURCE)
        self.write("out.metamodel", TARGET)
        self.write("t.rules", RULES)

    def prove(self, formula, *options, status, before="", name="C"):
        self.write("c.contracts", f"{before}\ncontract {name}: {formula}\n")
        arguments = ["t.rules", "c.contracts", "--counterexamples", "found", *options]
        self.last = self.answer("prove", *arguments, status=status)
        return self.last["results"][0]

    def test_a_literal_that_is_no_value_gets_a_warning_on_either_side(self):
        for condition in ['i.size == "big"', '"big" == i.size']:
            self.prove(f"no i: Item, {condition}", status=PASS)
            self.assertIn("'big' is no value", self.last["warnings"][0]["message"])

    def test_a_counterexample_replays_and_names_the_rules(self):
        result = self.prove(ONLY_SMALL, status=FAIL)
        self.assertEqual((result["counterexample"], result["size"]), ("found/C.xmi", 2))
        self.assertEqual(result["good_rules"], [{"name": "Small", "fired": False}])
        self.assertEqual(result["bad_rules"], [{"name": "Large", "fired": True}])
        self.assertIn("C is broken", self.execute(shlex.split(result["replay"]), FAIL).stdout)
        self.assertIn("Large", self.execute(["dot", "-Tplain", "found/C.dot"], PASS).stdout)

    def test_assumptions_narrow_the_inputs(self):
        self.assertEqual(self.prove(ENTERED, status=FAIL)["size"], 1)
        self.assertIsNone(self.prove(ENTERED, before="assume rooted in Top", status=PASS)["counterexample"])
        self.prove(ONLY_SMALL, before="assume no i: Item, i.big == true", status=PASS)

    def test_bounds_and_finite_types_count(self):
        self.prove("for all i: Item holds exactly one b: Box from i", status=PASS)
        parts = "no i: Item, a: Item, b: Item, i -parts-> a, i -parts-> b"
        self.prove(parts, status=FAIL)
        self.prove(f"{parts}, c: Item, i -parts-> c", status=PASS)

    def test_texts_are_solved(self):
        same_name = "no a: Small, b: Large, a.name == b.name"
        self.prove(same_name, status=PASS)  # one ends in a digit
        self.prove('for all b: Large holds b.name == * + "é"', status=PASS)
        self.prove('no i: Item, b: Small from i, i.name == "a1", b.name == "box a123"', status=FAIL)
        item = ElementTree.parse(self.folder / "found/C.xmi").find("items")
        self.assertEqual((item.get("name"), item.get("size")), ("a1", "23"))
        self.prove('no i: Item, b: Small from i, i.name == "a1", b.name == "box a103"', status=PASS)
        self.prove('no b: Small, i: Item, b from i, i.size != 0, b.name == "box ü-7"', status=FAIL)

    def test_a_precondition_that_nothing_meets_gets_a_warning(self):
        result = self.prove("for all a: Item, b: Item, a -parts-> b, b -parts-> a holds false", status=PASS)
        self.assertTrue(result["vacuous"])
        self.assertIn("no input meets the precondition", self.last["warnings"][0]["message"])
        self.assertFalse(self.prove("for all b: Large holds true", status=PASS)["vacuous"])

    def test_what_needs_induction_is_undecided_up_to_a_size(self):
        result = self.prove(NAMELESS, "--effort", "300", before=INDUCTIVE, status=INCONCLUSIVE)
        self.assertGreaterEqual(result["safe_size"], 3)

    def test_a_limit_gives_no_verdict(self):
        options = ["--effort", "1000000000", "--timeout", "200ms"]
        self.assertIn("time limit", self.prove(NAMELESS, *options, before=INDUCTIVE, status=INCONCLUSIVE)["reason"])

    def test_expected_failures_and_junit(self):
        self.prove(ONLY_SMALL, "--expect-fail", "C", status=PASS)
        self.prove("true", "--expect-fail", "C", "--junit", "r.xml", status=FAIL)
        self.assertEqual(len(ElementTree.parse(self.folder / "r.xml").findall(".//failure")), 1)
        self.assertIn("no contract is named", self.mistake("prove", "t.rules", "c.contracts", "--expect-fail", "D")["message"])

    def test_a_name_cannot_leave_the_folder(self):
        self.assertEqual(self.prove(ONLY_SMALL, name='"../x y"', status=FAIL)["counterexample"], "found/___x_y.xmi")

    def test_each_input_has_its_own_root(self):
        self.write("other.metamodel", "package Other class Note")
        rules = RULES.replace('input "in.metamodel"', 'input A "in.metamodel" input B "other.metamodel"')
        self.write("t.rules", rules + "rule Note: match in B n: Note create r: Root")
        self.assertEqual(len(self.prove("no n: Note", before="assume rooted in Top", status=FAIL)["files"]), 2)

    def test_texts_that_saving_changes_get_a_warning(self):
        self.write("t.rules", RULES.replace('i.name + "é"', '"n" + counter'))
        self.prove("for all a: Large, b: Large holds a.name == b.name", status=PASS)
        self.assertIn("a counter", self.last["warnings"][0]["hint"])
        self.prove("no i: Item, i.size + 1 == 8", status=PASS)
        self.assertIn("joins these numbers", self.last["warnings"][0]["message"])

    def test_texts_that_double_are_refused(self):
        nodes = ", ".join(f"i{n}: Item, i{n}.name == i{n - 1}.name + i{n - 1}.name" for n in range(1, 30))
        self.assertIn("too long", self.prove(f'no i0: Item, i0.name == "a", {nodes}', status=INCONCLUSIVE)["reason"])

    def test_no_output_replaces_a_file_that_was_read(self):
        self.write("c.contracts", 'import "d.contracts"')
        self.write("d.contracts", "contract C: true")
        self.write("m.xmi", '<in:Top xmlns:in="In"/>')
        for command in (
            ["prove", "t.rules", "c.contracts", "--junit", "in.metamodel"],
            ["transform", "t.rules", "m.xmi", "--contracts", "c.contracts", "-o", "d.contracts"],
        ):
            self.assertIn("would be replaced", self.mistake(*command)["message"])
