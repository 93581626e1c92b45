"""Languages that take their abstract syntax from a metamodel, and their models from XMI."""

import random
import shutil

from support import ERROR, FAIL, XRAY, Case, lines

PLANT = XRAY.parent / "plant"

METAMODEL = """\
package g
enum Colour { red, "light green" }
class Graph { contains nodes: Node[*]  contains action: Action }
abstract class Named { name: Text }
abstract class Weighed { weight: Int = 7 }
class Node extends Named { next: Node[*] opposite previous  previous: Node[*]  best: Node  contains inner: Node[*] }
class Heavy extends Node, Weighed { value: Bool  size: ELong }
class Painted extends Node { colour: Colour  value: Real  marks: Int[*] repeats  rank: EIntegerObject  sum: Int transient }
class Action { text: Text }
"""
HEAD = 'import "g.metamodel"\nstart Graph\n'
STILL = "function initial(): Int\n  initial() = 0;\nrelation step(Int) -> (Label, Int)\n"
WALK = """\
function initial(): Node
  initial() = model.nodes[0];
relation step(Node) -> (Label, Node)
rule Forth: m in n.next --- step(n) -> (Action("forth"), m)
rule Back: is_a(n, Heavy), m in n.previous --- step(n) -> (Action("back"), m)
"""
SPACES = 'xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:g="g"'
NODES = [
    '<nodes name="a" next="//@nodes.1 //@nodes.0" best="//@nodes.2/@inner.0"/>',
    '<nodes xsi:type="g:Heavy" value="true" size="-5"/>',
    '<nodes xsi:type="g:Painted" name="c" colour="light green" value="1.5"><marks>2</marks><marks>2</marks>',
    '<inner xsi:type="g:Heavy" name="d" weight="1"/></nodes>',
    '<action text="go"/>',
]


def graph(*elements):
    """The first element is on line 2."""
    return lines(f"<g:Graph {SPACES}>", *elements, "</g:Graph>")


class Metamodels(Case):
    def setUp(self):
        super().setUp()
        self.write("g.metamodel", METAMODEL)

    def model(self, language, elements=NODES):
        return [self.write("m.xmi", graph(*elements)), "--language", self.write("g.lang", language)]

    def values(self, *expressions):
        checks = (f'check Graph(_, _, _) if x = {e} warning "{i:02} {{x}}"' for i, e in enumerate(expressions))
        answer = self.answer("explore", *self.model(HEAD + STILL + lines(*checks)))
        return [message[3:] for message in sorted(one["message"] for one in answer["warnings"])]

    def assert_at(self, diagnostic, file, line, text):
        self.assertEqual((diagnostic["file"], diagnostic["line"]), (file, line), diagnostic)
        self.assertIn(text, diagnostic["message"])

    def test_objects_are_terms(self):
        self.assertEqual(
            self.values("model.nodes[0]", "model.nodes[1]", "model.nodes[2]", "model.action"),
            [
                'Node(1, "a", [])',
                'Heavy(2, "", [], 7, true, -5)',
                'Painted(3, "c", [Heavy(4, "d", [], 1, false, 0)], Colour_light_green, "1.5", [2, 2], [])',
                '[Action_(5, "go")]',
            ],
        )

    def test_references_are_followed(self):
        cases = {
            "model.nodes[0].next[1].next[1].best[0].name": "d",
            "[n.name for n in model.nodes[1].previous]": '["a"]',
            "model.nodes[1].best": "[]",
            "[n.weight for n in objects(Weighed)]": "[7, 1]",
            "[n.name for n in objects(Named)]": '["a", "", "c", "d"]',
            "[is_a(n, Weighed) for n in objects(Node)]": "[false, true, false, true]",
            'feature(model.nodes[1], Heavy, "value")': "true",
            'feature(model.nodes[2], Painted, "value")': "1.5",
        }
        self.assertEqual(self.values(*cases), list(cases.values()))

    def test_walks_agree_with_a_plain_search(self):
        for seed, size in enumerate([3, 10, 40, 400]):
            draw = random.Random(seed)
            heavy = [draw.random() < 0.3 for _ in range(size)]
            after = [draw.sample(range(size), draw.randint(1, 3)) for _ in range(size)]
            reached, steps = [0], 0
            for n in reached:
                targets = after[n] + [m for m in range(size) if heavy[n] and n in after[m]]
                steps += len(targets)
                reached += set(targets) - set(reached)
            elements = [
                f'<nodes xsi:type="g:{"Heavy" if heavy[n] else "Node"}" next="{" ".join(f"//@nodes.{m}" for m in after[n])}"/>'
                for n in range(size)
            ]
            with self.subTest(size):
                model = self.model(HEAD + WALK, elements)
                answer = self.answer("explore", *model)
                self.assertEqual((answer["states"], answer["transitions"]), (len(reached), steps))
                self.answer("crosscheck", *model)

    def test_checks_point_into_the_file_of_the_object(self):
        self.write("other.xmi", graph("<nodes/>", '<nodes name="far"/>'))
        language = HEAD + STILL + 'check n @ Node(_, "a", _) if b in n.best error at b "best is {b.name}"\n'
        self.assert_at(self.mistake("check", *self.model(language)), "m.xmi", 5, "best is d")
        elements = ['<nodes name="a"><best href="other.xmi#//@nodes.1"/></nodes>']
        self.assert_at(self.mistake("check", *self.model(language, elements)), "other.xmi", 3, "best is far")

    def test_within_goes_by_containment(self):
        language = HEAD + STILL + 'check Heavy(_, x, _, _, _, _) within Painted(_, y, _, _, _, _, _) error "{x} in {y}"'
        found = self.answer("check", *self.model(language), status=ERROR)["diagnostics"]
        self.assertEqual([(one["line"], one["message"]) for one in found], [(5, "d in c")])

    def test_a_missing_feature_is_a_fault_with_both_places(self):
        language = HEAD + STILL + 'rule R: n in model.nodes --- step(_) -> (Tau, n.weight)\n'
        rule, place = self.answer("explore", *self.model(language), status=ERROR)["diagnostics"]
        self.assert_at(rule, "g.lang", 6, "no object of the model with the feature 'weight'")
        self.assert_at(place, "m.xmi", 2, "this part of the model")

    def test_bad_models_are_refused(self):
        for element, text in [
            ('<nodes next="//@nodes.9"/>', "//@nodes.9"),
            ('<nodes wieght="1"/>', "wieght"),
            (f'<nodes xsi:type="g:Heavy" size="{2**62}"/>', "too large for rules"),
        ]:
            with self.subTest(element):
                self.assert_at(self.mistake("check", *self.model(HEAD + WALK, [element])), "m.xmi", 2, text)

    def test_start_asks_for_one_root(self):
        model = self.model(HEAD + STILL)
        self.write("m.xmi", f"<g:Action {SPACES}/>")
        self.assert_at(self.mistake("explore", *model), "m.xmi", 1, "no root of the class 'Graph'")
        self.write("m.xmi", lines(f"<xmi:XMI {SPACES}>", "<g:Graph/>", "<g:Graph/>", "</xmi:XMI>"))
        self.assert_at(self.mistake("explore", *model), "m.xmi", 3, "a second root")
        self.write("g.lang", 'import "g.metamodel"\n' + STILL + "rule R: step(0) -> (Tau, length(objects(Graph)) - 2)")
        self.assertEqual(self.answer("explore", *model)["states"], 1)

    def test_mistakes_in_the_language(self):
        self.write("h.metamodel", "package h class Other")
        function = "function f(Node): Bool f(n) = n == n and exists(_ = {});".format
        for text, message in [
            (function("n.nmae"), "has no feature 'nmae'"),
            (function("n.sum"), "has no feature 'sum'"),
            (function("n.value"), "'value' has the sort Bool in Heavy, but Text in Painted"),
            (function("n.best.name"), "so it has no features"),
            (function("n.name + 1"), "expected the sort Int"),
            (function('feature(n, Node, "weight")'), "Node has no feature 'weight'"),
            (function("objects(Colour)"), "'Colour' is not a class"),
            (function("objects(n)"), "expected the name of a class"),
            (function("is_a(n)"), "not the arguments of 'is_a'"),
            (function("model"), "'model' needs the class"),
            ("type Graph = Other", "declared twice"),
            ('syntax Word = Word: "word"', "a metamodel and a grammar"),
            ('import "h.metamodel"', "has a metamodel already"),
            ('import "none.ecore"', "there is no file"),
        ]:
            with self.subTest(text):
                self.write("g.lang", lines('import "g.metamodel"', text))
                self.assert_at(self.mistake("check", "g.lang"), "g.lang", 2, message)
        self.write("g.lang", "function f(Int): Int f(n) = n.size;")
        self.assert_at(self.mistake("check", "g.lang"), "g.lang", 1, "only the objects of a metamodel")

    def test_commands_take_the_example(self):
        shutil.copytree(PLANT, self.folder / "a plant")
        language = ["--language", "a plant/plant.lang"]
        text = (PLANT / "brewery.xmi").read_text()
        model = self.write("brühe.xmi", text.replace("UTF-8", "UTF-16").replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(self.answer("explore", model, *language, "-o", "plant.aut")["states"], 12)
        self.answer("compare", model, "plant.aut", "--by", "strong", *language)
        bigger = self.write("big.xmi", text.replace('"3"', '"4"'))
        self.answer("compare", model, bigger, "--by", "strong", *language, status=FAIL)
        self.answer("check", model, *language, "--property", "always cask < 3", status=FAIL)
        self.answer("crosscheck", model, *language)
        self.assertIn("Flow:", self.lockstep("simulate", model, *language, "--steps", "fill", "--derivations").stdout)
        self.assertEqual(self.lockstep("run", model, *language, stdin="fill\n").stdout, "cool\n")
        self.assertIn("not supported", self.mistake("crosscheck", "--random", "3", *language)["message"])
