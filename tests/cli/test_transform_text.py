"""The text forms of metamodels, rules and contracts, formulas over parts, and `convert`."""

import itertools
import random
from xml.etree import ElementTree

import test_dsltrans_files as xmi
from support import ERROR, FAIL, PASS, Case

GRAPH = "package In class Graph { contains nodes: Node[*] } class Node { colour: Text  next: Node[*] }"
COPY = "package Out class Top { contains nodes: Node[*] } class Node { colour: Text }"
HEAD = 'input "in.metamodel" output "out.metamodel"\n'
RULES = f"""{HEAD}layer Objects
  rule Top: match g: Graph create t: Top
  rule Edge: match a: Node, b: Node, a may be b, a -next-> b create c: Node {{ colour = b.colour }}
layer Links
  rule Enter: match g: Graph, a: Node reuse t: Top from g, c: Node from a create t -nodes-> c
"""
RICH = """package "class".inner uri "urn:a" prefix "a"
enum Colour { red, "dark green", class }
datatype Stamp "java.util.Date"
abstract class Named { key: EString[1] id }
class Text
class "A-B" extends Named, Text {
  contains parts: "A-B"[0..3] opposite whole  whole: "A-B"
  colour: Colour = "dark green"  size: ELong = -3  ratio: Real = 0.5  "é\\"": Bool = true
  marks: Int[2..*] repeats  id: Stamp transient  anything: EObject  contains: Ecore.Text = "a\\nb"
}
"""


class Graphs(Case):
    def setUp(self):
        super().setUp()
        self.write("in.metamodel", GRAPH)
        self.write("out.metamodel", COPY)
        self.write("t.rules", RULES)
        self.graph(["red", "blue"], [(0, 0), (0, 1)])

    def graph(self, colours, edges):
        nodes = "".join(
            f'<nodes colour="{colour}" next="{" ".join(f"//@nodes.{b}" for a, b in edges if a == node)}"/>'
            for node, colour in enumerate(colours)
        )
        self.write("in.xmi", f'<In:Graph xmlns:In="In">{nodes}</In:Graph>')

    def command(self, contracts):
        self.write("c.contracts", contracts)
        return "transform", "t.rules", "in.xmi", "-o", "out.xmi", "--contracts", "c.contracts"

    def holding(self, contracts, *options, status=FAIL):
        results = self.answer(*self.command(contracts), *options, status=status)["results"]
        return {result["name"] for result in results if result["verdict"] == "pass"}


def random_part(generator):
    """Nodes as (name, pivot, colour), with edges among the first list and traces from it to the second."""
    def nodes(prefix, pivots, count):
        chosen = generator.sample([*pivots, None], count)
        return [(f"{prefix}{i}", pivot, generator.choice([None, None, "red"])) for i, pivot in enumerate(chosen)]

    sizes = generator.choice([(1, 0), (2, 0), (0, 1), (0, 2), (1, 1), (2, 1)])
    pre, post = nodes("a", "PQ", sizes[0]), nodes("c", "XY", sizes[1])
    edges = [(a[0], b[0]) for a in pre for b in pre if generator.random() < 0.2]
    return pre, post, edges, [(a[0], c[0]) for a in pre for c in post if generator.random() < 0.6]


def part_text(name, part):
    def half(keyword, nodes, links):
        items = [
            f"{node}: Node" + (f" pivot {pivot}" if pivot else "") + (f' {{ colour == "{colour}" }}' if colour else "")
            for node, pivot, colour in nodes
        ]
        return f" {keyword} {', '.join(items + links)}" if items else ""

    pre, post, edges, traces = part
    return (f"part {name}:" + half("pre", pre, [f"{a} -next-> {b}" for a, b in edges])
            + half("post", post, [f"{c} from {a}" for a, c in traces]) + "\n")  # fmt: skip


def random_formula(generator, names, depth):
    if depth == 0 or generator.random() < 0.15:
        return generator.choice(["", "", "", "", "exists", "exactly one"]), generator.choice(names)
    kind = generator.choice(["not", "and", "and", "or", "if"])
    return kind, *(random_formula(generator, names, depth - 1) for _ in range(1 if kind == "not" else 2))


def formula_text(formula):
    kind, *rest = formula
    if isinstance(rest[0], str):
        return f"{kind} {rest[0]}"
    shape = {"not": "not ({})", "and": "({}) and ({})", "or": "({}) or ({})", "if": "if ({}) then ({})"}[kind]
    return shape.format(*map(formula_text, rest))


def conjuncts(goals):
    return [each for goal in goals for each in (conjuncts(goal[1:]) if goal[0] == "and" else [goal])]


class Naive:
    """Tries every binding. Each edge is an output object."""

    def __init__(self, parts, colours, edges):
        self.parts, self.colours, self.edges = parts, colours, edges

    def bindings(self, nodes, objects, colour_of, pivots):
        for chosen in itertools.permutations(objects, len(nodes)):
            pairs = list(zip(nodes, chosen))
            if all(colour in (None, colour_of(o)) and pivots.get(pivot, o) == o for (_, pivot, colour), o in pairs):
                yield {node[0]: o for node, o in pairs}, pivots | {node[1]: o for node, o in pairs if node[1]}

    def occurrences(self, name, pivots):
        """For each occurrence of the precondition, the pivots at each of the postcondition."""
        pre, post, edges, traces = self.parts[name]
        return [
            [
                after for made, after in self.bindings(post, self.edges, lambda edge: self.colours[edge[1]], before)
                if all(found[a] in made[c] for a, c in traces)
            ]
            for found, before in self.bindings(pre, range(len(self.colours)), self.colours.__getitem__, pivots)
            if all((found[a], found[b]) in self.edges for a, b in edges)
        ]  # fmt: skip

    def pivots(self, formula, handed=False):
        kind, *rest = formula
        if handed and kind in ("not", "if", "exactly one"):
            return set()
        if isinstance(rest[0], str):
            return {node[1] for half in self.parts[rest[0]][:2] for node in half if node[1]}
        return set().union(*(self.pivots(operand, handed) for operand in rest))

    def untied(self, goals, pivots):
        """The goals that no chain of pivots ties to the first."""
        tied = {0}
        for _ in goals:
            for a, b in itertools.combinations(range(len(goals)), 2):
                if {a, b} & tied and self.pivots(goals[a], handed=True) & self.pivots(goals[b]) - set(pivots):
                    tied |= {a, b}
        return [goal for index, goal in enumerate(goals) if index not in tied]

    def holds(self, goals, pivots, claims=True, then=lambda pivots: True):
        if not goals:
            return then(pivots)
        (kind, first, *second), *rest = goals

        def goes_on(bound):
            return self.holds(rest, bound, claims, then)

        if kind == "and":
            return self.holds([first, *second, *rest], pivots, claims, then)
        if kind == "or":
            return any(self.holds([choice, *rest], pivots, claims, then) for choice in [first, *second])
        if kind == "not":
            return not self.holds([first], pivots, claims) and goes_on(pivots)
        if kind == "if":
            return not self.holds([first], pivots, False, lambda bound: not self.holds(second, bound)) and goes_on(pivots)
        found = self.occurrences(first, pivots)
        if kind == "exactly one":
            return sum(map(len, found)) == 1 and goes_on(pivots)
        if kind == "exists" or not claims or not all(self.parts[first][:2]):
            return any(goes_on(bound) for posts in found for bound in posts)
        if found:
            return all(any(map(goes_on, posts)) for posts in found)
        return self.holds(self.untied(conjuncts(goals), pivots), pivots)


class Formulas(Graphs):
    def test_random_formulas_over_parts_mean_what_trying_every_binding_gives(self):
        verdicts = []
        for seed in range(15):
            generator = random.Random(seed)
            colours = generator.choices(["red", "blue"], k=3)
            edges = generator.sample(list(itertools.product(range(3), repeat=2)), generator.randint(1, 4))
            self.graph(colours, edges)
            parts = {name: random_part(generator) for name in "ABCDEF"}
            formulas = {f"F{i}": random_formula(generator, list(parts), 3) for i in range(60)}
            text = "".join(part_text(*entry) for entry in parts.items())
            text += "".join(f"contract {name}: {formula_text(formula)}\n" for name, formula in formulas.items())
            held = self.holding(text)
            for name, formula in formulas.items():
                verdicts.append(Naive(parts, colours, edges).holds([formula], {}))
                self.assertEqual(name in held, verdicts[-1], f"seed {seed}: {formula_text(formula)}")
        self.assertTrue(0.3 < sum(verdicts) / len(verdicts) < 0.7)

    def test_nodes_differ_within_a_pattern_and_not_from_those_around_it(self):
        contracts = """
            contract Two: exists input a: Node, input b: Node, a -next-> b, b.colour == "red"
            contract MayBe: exists input a: Node, input b: Node, a may be b, a -next-> b, b.colour == "r" + *
            contract Outer: for all input a: Node { colour == "red" } holds exactly one input b: Node, b -next-> a
            contract Other: for all input a: Node holds exists input b: Node, b -next-> a, b != a
            contract Same: for all input a: Node, c: Node from a holds a.colour == c.colour or a -next-> a
            contract Inside: rooted in Graph and no input a: Node where not exists g: Graph, g contains a
        """
        self.assertEqual(self.holding(contracts), {"MayBe", "Outer", "Same", "Inside"})

    def test_only_unused_parts_are_contracts(self):
        parts = "part A: pre a: Node pivot P  part B: pre a: Node pivot P post c: Node from a  part C: post t: Top"
        self.assertEqual(self.holding(parts, "--formula", "M: IF A THEN B", status=PASS), {"M", "C"})
        self.assertIn("'B' has pivots", self.lockstep(*self.command(parts)).stderr)

    def test_imports_may_form_a_cycle(self):
        self.write("d.contracts", 'import "c.contracts" part A: post t: Top')
        self.assertEqual(self.holding('import "d.contracts" contract M: A', status=PASS), {"M"})

    def test_mistakes_in_contracts(self):
        for text, message in [
            ("", "no contract"),
            ("assume rooted in Graph", "no contract"),
            ("contract C: exists a: Node", "both the input and the output"),
            ("contract C: exists a: Grape", "Grape"),
            ("contract C: (exists g: Graph) and g contains g", "no node 'g'"),
            ("contract C: exists g: Graph where exists g: Graph", "already"),
            ("contract C: exists g: Graph, t: Top, g == t", "out of place"),
            ("contract C: true contract C: true", "already"),
            ("contract C: A", "no part 'A'"),
            ("assume exists t: Top contract C: true", "speaks of the output"),
            ('part A: pre a: Node post t: Top, a.colour == "red"', "no node that its clause declares"),
            ("part A: pre a: Node pivot P part B: post c: Node pivot P contract C: A and B", "input of one part"),
            ("".join(f"part A{i}: pre a: Node pivot P{i} " for i in range(20)) + "contract C: if "
             + " and ".join(f"(A{i} or A{i})" for i in range(20)) + " then " + " and ".join(f"A{i}" for i in range(20)),
             "more than 10000 elements"),
            ("contract C: " + "not " * 5000 + "true", "nested more than"),
            ('import "gone.contracts"', "cannot read"),
        ]:  # fmt: skip
            with self.subTest(text[:80]):
                self.assertIn(message, self.mistake(*self.command(text))["message"])


class Texts(Graphs):
    def test_mistakes_in_rules(self):
        for rule, message in [
            ("match a: Node b: Node", "expected ','"),
            ("match a: Node, a: Node", "already"),
            ("match a: Node reuse c: Node", "no 'from'"),
            ("match a: Node create c: Node from a", "out of place"),
            ('match a: Node { colour = "red" }', "nothing can be assigned"),
            ('match a: Node reuse c: Node from a create c.colour = "red"', "not created here"),
            ("match g: Graph reuse t: Top from g, c: Node from g, t -nodes-> c", "out of place"),
            ("match a: Node unless b: Node create c: Node { colour = b.colour }", "not known here"),
            ("match a: Node unless b: Node unless c: Node", "no 'match' of its own"),
            ("match in Other a: Node", "no input or layer"),
            ('match a: Node { colour == "\\d" }', "unknown escape"),
        ]:
            with self.subTest(rule):
                self.write("t.rules", f"{HEAD}layer L\nrule R: {rule}")
                mistake = self.mistake("transform", "t.rules", "in.xmi", "-o", "out.xmi")
                self.assertIn(message, mistake["message"])
                self.assertEqual(mistake["line"], 3)

    def test_unless_may_test_the_nodes_of_its_match(self):
        self.write("t.rules", RULES.replace("a -next-> b", 'a -next-> b unless b.colour == "blue"'))
        self.lockstep("transform", "t.rules", "in.xmi", "-o", "out.xmi")
        self.assertEqual([node.get("colour") for node in ElementTree.fromstring(self.read("out.xmi"))], ["red"])

    def test_mistakes_in_metamodels_come_together(self):
        self.write("m.metamodel", "package P\nclass A { b: Txt }\nclass A { contains n: Int  a: A opposite z }")
        found = self.answer("convert", "m.metamodel", "-o", "m.ecore", status=ERROR)["diagnostics"]
        self.assertEqual([mistake["line"] for mistake in found], [2, 3, 3, 3])
        self.assertNotIn("m.ecore", self.files())

    def test_a_metamodel_survives_the_way_through_ecore(self):
        self.write("a.metamodel", b"\xef\xbb\xbf" + RICH.replace("\n", "\r\n").encode())
        for source, target in itertools.pairwise(["a.metamodel", "a.ecore", "b.metamodel", "b.ecore"]):
            self.lockstep("convert", source, "-o", target)
        self.assertEqual(self.read("a.ecore"), self.read("b.ecore"))
        for line in ['contains parts: "A-B"[0..3] opposite whole', 'Colour = "dark green"', "Int[2..*] repeats",
                     "id: Stamp transient", 'contains: Ecore.Text = "a\\nb"', "key: Ecore.Text[1] id"]:  # fmt: skip
            self.assertIn(line, self.read("b.metamodel"))

    def test_names_that_ecore_repeats_are_told_apart_in_the_text_form(self):
        def part(tag, name, inner="", more=""):
            return f'<{tag} name="{name}" {more}>{inner}</{tag}>'

        def kind(name, inner="", of="EClass"):
            return part("eClassifiers", name, inner, f'xsi:type="e:{of}"')

        def feature(of, target):
            return part("eStructuralFeatures", "f", "", f'xsi:type="e:{of}" eType="#//{target}"')

        body = kind("A", feature("EAttribute", "K")) + kind("A") + kind("A_2", feature("EReference", "@eClassifiers.1"))
        body += kind("K", part("eLiterals", "x") * 2, "EEnum") + part("eSubpackages", "s", kind("B"), 'nsURI="u"')
        body += part("eSubpackages", "s", kind("B"), 'nsURI="v"')
        spaces = 'xmlns:e="http://www.eclipse.org/emf/2002/Ecore" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
        self.write("twice.ecore", part("e:EPackage", "p", body, spaces))
        self.lockstep("convert", "twice.ecore", "-o", "twice.metamodel")
        for wanted in ["enum K { x }", "abstract class A_3", "class A_2 {\n  f: A_3", 's_2 uri "v"']:
            self.assertIn(wanted, self.read("twice.metamodel"))
        self.lockstep("convert", "twice.metamodel", "-o", "again.ecore")

    def test_convert_names_the_endings_that_it_takes(self):
        self.assertIn("converts to .ecore", self.mistake("convert", "in.metamodel", "-o", "a.rules")["message"])
        self.assertIn("cannot be converted", self.mistake("convert", "t.rules", "-o", "a.dsltrans")["message"])


class Converted(xmi.Files):
    """Runs each transformation of a base class from its text form too."""

    def transform(self, sources, *options, status=PASS, output="out.xmi"):
        shown = super().transform(sources, *options, status=status, output=output)
        if status != ERROR and output == "out.xmi":
            saved = self.read(output)
            self.lockstep("convert", "t.dsltrans", "-o", "t.rules")
            if "c.syvolt" in options:
                self.lockstep("convert", "c.syvolt", "t.rules", "-o", "c.contracts")
            options = [option.replace(".syvolt", ".contracts") for option in options]
            self.lockstep("transform", "t.rules", "in.xmi", "-o", "text.xmi", *options, status=status)
            self.assertEqual(self.read("text.xmi"), saved)
        return shown


class ConvertedMatching(Converted, xmi.Matching):
    pass


class ConvertedApplying(Converted, xmi.Applying):
    test_mistakes = test_limits = None


class ConvertedLayers(Converted, xmi.Layers):
    pass


class ConvertedContracts(Converted, xmi.Contracts):
    pass
