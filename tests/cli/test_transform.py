"""`transform`: saving, its warnings, outputs, traces, and contracts on one run."""

import random
from xml.etree import ElementTree

from support import ERROR, FAIL, INCONCLUSIVE, PASS, Case

SOURCE = """package In
class Top { contains items: Item[*] contains steps: Step[*] }
class Item { name: Text size: Text contains items: Item[*] friend: Item }
class Step { kind: Text a: Item b: Item }
"""
TARGET = """package Out
class Root { contains boxes: Box[*] contains first: Box }
class Box {
  name: Text  size: Int
  contains parts: Box[*] opposite whole  whole: Box
  contains next: Box
  one: Box  many: Box[*]
  left: Box opposite right  right: Box
  fans: Box[*] opposite idol  idol: Box
  likes: Box[*] opposite liked  liked: Box[*]
  mate: Box opposite mate
}
"""
HEAD = 'input "in.metamodel"\noutput "out.metamodel"\n'
OBJECTS = """layer Objects
  rule Root: match t: Top create r: Root
  rule Box: match i: Item create b: Box { name = i.name, size = i.size }
"""
ENTER = "rule Enter: match t: Top, i: Item, t -items-> i reuse r: Root from t, b: Box from i create r -boxes-> b\n"
BOXES = f"{OBJECTS}layer Links {ENTER}"
ABC = '<items name="a"/><items name="b"/><items name="c"/>'
OPPOSITES = {"parts": "whole", "left": "right", "fans": "idol", "likes": "liked", "mate": "mate"}
OPPOSITES |= {back: forth for forth, back in OPPOSITES.items()}
SINGLE = {"whole", "next", "one", "left", "right", "idol", "mate"}


def step_rule(reference):
    return (
        f'rule "{reference}": match s: Step {{ kind == "{reference}" }}, i: Item, j: Item, i may be j,\n'
        f"  s -a-> i, s -b-> j reuse x: Box from i, y: Box from j, x may be y create x -{reference}-> y\n"
    )


def steps(*writes):
    return "".join(f'<steps kind="{kind}" a="//@items.{a}" b="//@items.{b}"/>\n' for a, kind, b in writes)


def written_naively(count, writes):
    """The links that are left of the writes, in order, when each box starts in the root's list."""
    links = [("root", "boxes", box) for box in range(count)]
    for a, kind, b in writes:
        both = list(dict.fromkeys([(a, kind, b), *([(b, OPPOSITES[kind], a)] if kind in OPPOSITES else [])]))
        if both[0] in links:
            continue
        for source, name, target in both:
            for old in list(links):
                moves = name in ("parts", "next") and old[1] in ("boxes", "parts", "next") and old[2] == target
                if moves or (name in SINGLE and old[:2] == (source, name)):
                    links = [link for link in links if link not in (old, (old[2], OPPOSITES.get(old[1]), old[0]))]
        links += both
    return links


class Transforming(Case):
    def setUp(self):
        super().setUp()
        self.write("in.metamodel", SOURCE)
        self.write("out.metamodel", TARGET)

    def transform(self, rules, content=ABC, *options, output="out.xmi", status=PASS, head=HEAD):
        self.write("t.rules", head + rules)
        self.write("in.xmi", f'<In:Top xmlns:In="In">\n{content}</In:Top>\n')
        return self.answer("transform", "t.rules", "in.xmi", "-o", output, *options, status=status)

    def saved(self, name="out.xmi"):
        return ElementTree.fromstring(self.read(name).encode())

    def assert_warns(self, answer, *texts):
        self.assertCountEqual([warning["message"] for warning in answer["warnings"]], texts)


class Saving(Transforming):
    def links(self):
        """For each saved object and reference, the numbers of its targets. The root is "root"."""
        root = self.saved()

        def number(element):
            return "root" if element is root else int(element.get("name"))

        def at(path):
            element = root
            for step in path[2:].split("/"):
                name, _, index = step[1:].partition(".")
                element = element.findall(name)[int(index or 0)]
            return element

        found = {}
        for element in root.iter():
            for child in element:
                found.setdefault((number(element), child.tag), []).append(number(child))
            for name, value in element.items():
                if value.startswith("//"):
                    found[number(element), name] = [number(at(path)) for path in value.split()]
        return found

    def test_links_are_written_as_a_naive_model_writes_them(self):
        for seed in range(40):
            draw = random.Random(seed)
            kinds = draw.sample(sorted({*OPPOSITES, "next", "one", "many"}), 6)
            writes = []
            for kind in kinds:
                for _ in range(draw.randrange(6)):
                    ends = [draw.randrange(6), draw.randrange(6)]
                    if kind in ("parts", "next", "whole"):  # no cycles
                        ends = sorted(draw.sample(range(6), 2), reverse=kind == "whole")
                    writes.append((ends[0], kind, ends[1]))
            items = "".join(f'<items name="{n}"/>' for n in range(6))
            answer = self.transform(BOXES + "".join(map(step_rule, kinds)), items + steps(*writes))
            links, kept, wanted = written_naively(6, writes), {"root"}, {}
            for _ in range(6):
                kept |= {b for a, kind, b in links if a in kept and kind in ("boxes", "parts", "next")}
            for a, kind, b in links:
                if {a, b} <= kept and kind != "whole":
                    wanted.setdefault((a, kind), []).append(b)
            self.assertEqual(self.links(), wanted, f"seed {seed}")
            self.assertEqual(answer["outputs"][0]["left_out"], 7 - len(kept), f"seed {seed}")

    def test_conflicting_writes_are_told_and_repeats_are_not(self):
        rules = BOXES + step_rule("one")
        self.assert_warns(self.transform(rules, ABC + steps((0, "one", 1), (0, "one", 1))))
        answer = self.transform(rules, ABC + steps((0, "one", 1), (0, "one", 2), (0, "one", 0)))
        text = """Box "a" holds one object in 'one', and Box "c" replaces Box "b" (and 1 more like it)"""
        self.assert_warns(answer, text)
        self.assertEqual(answer["warnings"][0]["line"], 8)

    def test_a_cycle_of_containments_loses_its_newest_link(self):
        writes = steps((0, "parts", 1), (1, "parts", 0), (2, "parts", 2))
        answer = self.transform(BOXES + step_rule("parts"), ABC + writes)
        self.assert_warns(
            answer,
            """Box "b" moves from 'boxes' of Root to 'parts' of Box "a" (and 1 more like it)""",
            'Box "a" would contain itself',
            'Box "c" would contain itself',
            'no root contains Box "a", so it is not saved',
        )
        self.assertEqual([box.get("name") for box in self.saved().iter("boxes")], ["c"])

    def test_a_loop_makes_a_linked_list(self):
        self.assert_warns(self.transform(BOXES.replace("r -boxes-> b", "r -first-> b, b -next-> b")))
        self.assertEqual([(box.tag, box.get("name")) for box in self.saved().iter()][1:],
                         [("first", "a"), ("next", "b"), ("next", "c")])  # fmt: skip

    def test_links_to_what_is_left_out_are_told(self):
        rules = OBJECTS + "layer Links " + ENTER.replace("i: Item", 'i: Item { name == "a" }') + step_rule("one")
        self.assert_warns(
            self.transform(rules, ABC + steps((0, "one", 1))),
            'no root contains Box "b", so it is not saved (and 1 more like it)',
            """a link through 'one' is not saved, since Box "b" is not""",
        )

    def test_without_a_root_nothing_is_left_out(self):
        answer = self.transform("layer L rule Box: match i: Item create b: Box { name = i.name }")
        self.assert_warns(answer, 'no root contains Box "b", so it is saved as one more root (and 1 more like it)')
        self.assertEqual([box.get("name") for box in self.saved()], ["a", "b", "c"])

    def test_texts_become_values(self):
        answer = self.transform(BOXES, '<items size="+07"/><items size="big"/><items/>')
        self.assertEqual([box.get("size") for box in self.saved()], ["7", None, None])
        self.assert_warns(answer, "'big' is no value of the type 'EInt', which 'size' has")

    def test_each_text_has_a_counter_that_runs_in_document_order(self):
        rules = BOXES.replace("i.name", "i.name + counter")
        rules = rules.replace("i: Item, t -items-> i", "s: Step, i: Item, s -a-> i")
        items = '<items name="a" size="1"/><items name="b" size="2"/><items name="a" size="3"/>'
        self.transform(rules, items + steps((2, "", 0), (1, "", 0), (0, "", 0)))
        boxes = [(box.get("name"), box.get("size")) for box in self.saved()]
        self.assertEqual(boxes, [("a0", "3"), ("b0", "2"), ("a1", "1")])

    def test_an_output_that_does_not_conform_is_written_with_a_warning(self):
        self.write("out.metamodel", TARGET.replace("first: Box", "first: Box[1]"))
        self.assert_warns(self.transform(BOXES), "the output does not conform: Root has no 'first'")
        self.assertEqual(len(self.saved()), 3)

    def test_a_witness_whose_choice_shows(self):
        rules = "layer L rule R: match t: Top, exists i: Item create r: Root, b: Box { name = i.name }, r -boxes-> b"
        self.assert_warns(self.transform(rules, '<items name="a"/><items name="a"/>'))
        self.assert_warns(self.transform(rules), "the first witness gives 'a' here, and another would give 'b'")

    def test_an_import_is_saved_with_its_inner_links(self):
        rules = 'layer L rule R: match t: Top, i: Item { name == "a" } create r: Top, c: Item copies i, r -items-> c'
        items = '<items name="a" friend="//@items.1"><items name="x" friend="//@items.0"/></items><items name="b"/>'
        self.transform(rules, items, head=HEAD.replace("out.meta", "in.meta"))
        self.assertEqual([item.attrib for item in self.saved().iter("items")],
                         [{"name": "a"}, {"name": "x", "friend": "//@items.0"}])  # fmt: skip


class Outputs(Transforming):
    UNNAMED = 'layer Side group "g" rule Side: match i: Item create b: Box { name = i.name }\n'
    SIDE = UNNAMED.replace("rule", 'writes "../up/side.xmi" rule')

    def test_a_folder_gets_each_output_and_nothing_is_written_outside(self):
        answer = self.transform(self.SIDE + BOXES, output="all/")
        self.assertEqual([output["file"] for output in answer["outputs"]], ["all/side.xmi", "all/Links.xmi"])
        self.assertEqual(self.files("all"), ["Links.xmi", "side.xmi"])
        self.assertFalse((self.folder.parent / "up").exists())

    def test_of_layers_that_name_one_path_the_last_is_written(self):
        rules = BOXES.replace("Objects", 'Objects writes "o.xmi"').replace("Links", 'Links writes "o.xmi"')
        answer = self.transform(rules, output="all/")
        self.assertEqual([(each["file"], each["layer"]) for each in answer["outputs"]], [("all/o.xmi", "Links")])
        self.assert_warns(answer)

    def test_a_file_needs_one_output_to_stand_out(self):
        answer = self.transform(self.UNNAMED + BOXES, status=ERROR)
        self.assertEqual(answer["diagnostics"][0]["message"], "the transformation has 2 outputs, and -o names one file")

    def test_an_object_of_another_group_is_saved_where_it_is_contained(self):
        rules = self.UNNAMED + OBJECTS + 'layer Links writes "main.xmi" ' + ENTER
        rules += """rule Take: match i: Item { name == "a" }, j: Item { name == "b" }
            reuse b: Box from i, x: Box group "g" from i, y: Box group "g" from j create b -parts-> x, b -one-> y"""
        self.assert_warns(
            self.transform(rules),
            "of 2 outputs, only that of 'Links' is written",
            """a link through 'one' is not saved, since Box "b" is not""",
        )
        self.assertEqual([box.get("name") for box in self.saved().iter("parts")], ["a"])

    def test_traces(self):
        self.transform(BOXES, '<items name="a"><items name="inner"/></items>', "--save-trace", "t.tsv")
        self.assertEqual(
            [line.split("\t") for line in self.read("t.tsv").splitlines()],
            [
                ["rule", "input_file", "input_path", "number", "class", "output_file", "output_path"],
                ["Root", "in.xmi", "/", "0", "Root", "out.xmi", "/"],
                ["Box", "in.xmi", "//@items.0", "1", "Box", "out.xmi", "//@boxes.0"],
                ["Box", "in.xmi", "//@items.0/@items.0", "2", "Box", "", ""],
            ],
        )

    def test_paths_count_within_each_input(self):
        self.write("other.xmi", '<In:Top xmlns:In="In"><items name="z"/></In:Top>')
        head = 'input A "in.metamodel" input B "in.metamodel" output "out.metamodel"\n'
        rules = "layer L after A rule R: match t: Top match in B i: Item create r: Root"
        (mistake,) = self.transform(rules, head=head, status=ERROR)["diagnostics"]
        self.assertIn("read 2 input models, not 1", mistake["message"])
        self.transform(rules, ABC, "other.xmi", "--save-trace", "t.tsv", head=head)
        rows = [line.split("\t")[1:3] for line in self.read("t.tsv").splitlines()[1:]]
        self.assertEqual(rows, [["in.xmi", "/"], ["other.xmi", "//@items.0"]])

    def test_mistakes_in_usage(self):
        self.transform(BOXES)
        for arguments, text in [
            (["transform", "t.rules", "in.xmi", "-o", "in.xmi"], "this file is an input"),
            (["transform", "t.rules", "in.xmi", "-o", "out.metamodel"], "this file is an input"),
            (["transform", "t.rules", "in.xmi", "-o", "x", "--save-trace", "./x"], "two results"),
            (["transform", "t.rules", "out.xmi", "-o", "x"], "of 'Out', and the rules read a model of 'In'"),
        ]:
            self.assertIn(text, self.mistake(*arguments)["message"])
        for name in ("t.rules", "in.xmi", "in.metamodel"):
            self.assertIn("'lockstep transform'", self.mistake("explore", name)["hint"])

    def test_a_limit_leaves_no_file(self):
        rules = "layer L rule R: match a: Item, b: Item, c: Item, d: Item, e: Item create r: Root"
        self.transform(rules, "<items/>" * 500, "--timeout", "100ms", status=INCONCLUSIVE)
        self.assertNotIn("out.xmi", self.files())


class Contracts(Transforming):
    def judge(self, contracts, content=ABC, status=FAIL):
        return self.transform(BOXES, content, "--contracts", self.write("c.contracts", contracts), status=status)

    def test_a_breach_names_its_objects_and_the_part_that_fails(self):
        contracts = """contract Made: for all i: Item holds exactly one b: Box from i
            contract Entered: for all i: Item, b: Box from i holds b.name == i.name and
                exists r: Root, r -boxes-> b"""
        made, entered = self.judge(contracts, '<items name="a">\n<items name="x"/></items>')["results"]
        self.assertEqual((made["name"], made["verdict"], entered["verdict"]), ("Made", "pass", "fail"))
        (breach,) = entered["breaches"]
        self.assertEqual(
            breach["objects"],
            [
                {"node": "i", "side": "input", "object": 'Item "x"', "path": "//@items.0/@items.0"}
                | {"file": "in.xmi", "line": 3},
                {"node": "b", "side": "output", "object": 'Box "x"', "number": 2, "rule": "Box"},
            ],
        )
        self.assertEqual((breach["condition"]["line"], breach["condition"]["negated"]), (3, False))

    def test_formulas_mean_the_same_as_joins_and_as_tests(self):
        atoms = ["i -friend-> j", "i contains j", "i == j", "i != j", "i != t", "b from j", "j.size is set"]
        atoms += ["i.name == b.name", "j.name != b.size", "i.name + j.name != b.name", 'b.name != j.name + *']
        draw = random.Random(1)

        def formula(depth):
            if depth == 0 or draw.random() < 0.3:
                return draw.choice(atoms)
            shape = draw.choice(["(not {})", "({} and {})", "({} or {})", "(if {} then {})"])
            return shape.format(formula(depth - 1), formula(depth - 1))

        heads = ["for all t: Top, i: Item holds ", "exists t: Top, i: Item where "]
        tails = ["for all j: Item, b: Box holds", "exists j: Item, b: Box where", "exactly one j: Item, b: Box where"]
        cases = [(draw.choice(heads) + draw.choice(tails), formula(3)) for _ in range(150)]
        contracts = "".join(
            f"contract Join{n}: {head} {body}\ncontract Test{n}: {head} ({body} and {body}) or ({body} and {body})\n"
            for n, (head, body) in enumerate(cases)
        )
        items = '<items name="1" size="1" friend="//@items.1"><items name="11"/><items size="11"/></items>'
        items += '<items name="1" friend="//@items.1"/><items name="2" size="1"/>'
        verdicts = [result["verdict"] for result in self.judge(contracts, items)["results"]]
        self.assertEqual(verdicts[::2], verdicts[1::2])
        self.assertGreater(min(map(verdicts.count, ("pass", "fail"))), 40)

    def test_many_breaches_are_cut_short(self):
        (result,) = self.judge("contract None: no b: Box", "<items/>" * 30)["results"]
        self.assertEqual((len(result["breaches"]), result["more_breaches"]), (20, True))
        self.assertTrue(result["breaches"][0]["condition"]["negated"])

    def test_an_input_outside_the_assumptions(self):
        contracts = "assume Sized: for all i: Item holds i.size is set contract Some: exists b: Box"
        answer = self.judge(contracts, status=PASS)
        self.assertEqual([(each["name"], each["verdict"]) for each in answer["assumptions"]], [("Sized", "fail")])
        text = self.lockstep("transform", "t.rules", "in.xmi", "--contracts", "c.contracts", "-o", "out.xmi").stdout
        self.assertIn("The input does not meet Sized", text)


class Scale(Transforming):
    def test_joins_that_a_plain_search_could_not_finish(self):
        count = 20_000
        rules = """layer L
          rule Witnesses: match i: Item, exists j: Item, exists k: Item
            create r: Root
          rule Last: match i: Item, exists j: Item, exists k: Item, j.size != "", k.size != ""
            create r: Root
          rule Equal: match i: Item, j: Item, k: Item, i.name == j.name, j.name == k.name, i may be j,
            i may be k, j may be k create r: Root
          rule Hopeless: match i: Item, j: Item, k: Item, k.name != k.name
            create r: Root
          rule Alone: match i: Item, t: Top, t contains i unless j: Item, k: Item, j.size != "", k.size == j.size
            create r: Root
        """
        items = "".join(f'<items name="{n}"/>' for n in range(count - 2))
        items += '<items name="y" size="1"/><items name="z" size="2"/>'
        self.assertEqual(self.transform(rules, items)["firings"], 4 * count - 2)

    def test_contracts_join_by_what_their_formulas_say(self):
        contracts = """contract Unique: for all a: Box, b: Box holds a.name != b.name
            contract Friends: for all i: Item, j: Item holds if i -friend-> j then j.name == "0"
            contract Made: for all i: Item holds exists b: Box where b from i"""
        items = "".join(f'<items name="{n}" friend="//@items.0"/>' for n in range(40_000))
        answer = self.transform(BOXES, items, "--contracts", self.write("c.contracts", contracts))
        self.assertEqual([result["verdict"] for result in answer["results"]], ["pass"] * 3)

    def test_a_deep_tree(self):
        count = 50_000
        rules = """layer L
          rule Inner: match i: Item, exists j: Item, j contains i create r: Root
          rule Free: match i: Item unless j: Item { name == "x" }, i contains j create r: Root"""
        self.assertEqual(self.transform(rules, "<items>" * count + "</items>" * count)["firings"], 2 * count - 1)

    def test_a_pattern_of_a_hundred_nodes(self):
        chain = "".join(f", x{n}: Item, x{n - 1} -items-> x{n}" for n in range(1, 100))
        rules = f"layer L rule R: match x0: Item{chain} create r: Root"
        self.assertEqual(self.transform(rules, "<items>" * 120 + "</items>" * 120)["firings"], 21)
