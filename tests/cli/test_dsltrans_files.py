"""Reading .dsltrans and .syvolt files, seen through the runs of small transformations."""

import random
import re
import unittest
from xml.etree import ElementTree

from support import ERROR, FAIL, PASS, Case

XMI = 'xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
SHELF = """package shelf
class Shelf { contains items: Item[*] }
class Item { name: Text  size: Int  marks: Text[*]  next: Item  contains parts: Item[*] }
class Book extends Item { author: Text  sequel: Item }
"""
SHELF_ECORE = f"""<e:EPackage {XMI} xmlns:e="http://www.eclipse.org/emf/2002/Ecore"
name="shelf" nsURI="shelf" nsPrefix="shelf"><eClassifiers xsi:type="e:EClass" name="Shelf"/></e:EPackage>"""
LIST = """package list
class List { contains items: Item[*] }
class Item { text: Text  note: Text  count: Int  next: Item }
abstract class Thing
"""
INPUT = f"""<shelf:Shelf {XMI} xmlns:shelf="shelf">
<items name="a" next="//@items.1"><parts name="p"/></items>
<items xsi:type="shelf:Book" name="b" author="Ann" next="//@items.1" sequel="//@items.0"/>
<items name=""/><items/>
</shelf:Shelf>"""


def element(name, kind, /, *inner, **attributes):
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}" + (f' xsi:type="d:{kind}"' if kind else "") + f"{written}>{''.join(inner)}</{name}>\n"


def term(value, name="attributeValue"):
    """A text is a literal, `$x` the attribute x, a pair a concatenation, and a dictionary any other term."""
    if isinstance(value, tuple):
        return element(name, "Concat", term(value[0], "leftTerm"), term(value[1], "rightTerm"))
    if isinstance(value, dict):
        return element(name, value["kind"], **{key: text for key, text in value.items() if key != "kind"})
    if value.startswith("$"):
        return element(name, "AttributeRef", attributeRef=value[1:])
    return element(name, "Atom", value=value)


def node(name, type_name, /, kind="Any", package="shelf", more=None, **values):
    """Its attribute x has the ID `name.x`, and `tag` is the one without a name."""
    attributes = [
        element("attribute", "", "" if value is None else term(value), id=f"{name}.{key}",
                attributeName="" if key == "tag" else key)
        for key, value in values.items()
    ]  # fmt: skip
    kind = kind and kind + "MatchClass"
    return element("class", kind, *attributes, id=name, className=type_name, packageName=package, **(more or {}))


def made(name, type_name="Item", /, package="list", **values):
    return node(name, type_name, "", package, **values)


def link(source, reference, target, kind="PositiveMatchAssociation"):
    return element("association", kind, associationName=reference, source=source, target=target)


def back(source, target, kind="PositiveBackwardRestriction"):
    return element("backwards", kind, sourceClass=source, targetClass=target)


def relation(left, right, kind="AttributeEquality"):
    return element("attributeRelations", kind, sourceAttribute=left, targetAttribute=right)


def rule(match, apply, *rest, tag="hasRule", **attributes):
    return element(tag, "", element("match", "", *match), element("apply", "", *apply), *rest, **attributes)


def port(metamodel="shelf.metamodel"):
    return element("source", "FilePort", element("metaModelId", "", metaModelURI=metamodel, metaModelName="S"))


def layer(after, *rules, metamodel="list.metamodel", **attributes):
    previous = " ".join(f"//@source.{index}" for index in after)
    identifier = element("metaModelId", "", metaModelURI=metamodel, metaModelName="L")
    return element("source", "Sequential", identifier, *rules, previousSource=previous, **attributes)


def document(*inner, language="dsltrans"):
    return f'<d:TransformationModel {XMI} xmlns:d="http://{language}/2.0">\n{"".join(inner)}</d:TransformationModel>\n'


ROOT = rule([node("s", "Shelf")], [made("l", "List")])
COPY = rule([node("i", "Item", name=None)], [made("o", text="$i.name", tag="copy")], description="Copy")
COLLECT = rule(
    [node("s", "Shelf"), node("i", "Item")], [made("l", "List"), made("o"), link("l", "items", "o", "")],
    back("s", "l"), back("i", "o"),
)  # fmt: skip
WILDCARD = {"kind": "Wildcard"}


def listing(match, *rest, apply=(), **values):
    """A rule for the second layer that puts one item into the list for each firing."""
    return rule(
        [node("s", "Shelf"), *match], [made("l", "List"), made("new", **values), link("l", "items", "new", ""), *apply],
        back("s", "l"), *rest,
    )  # fmt: skip


def two_layers(*rules):
    return port(), layer([0], ROOT, COPY), layer([1], *rules)


class Files(Case):
    def setUp(self):
        super().setUp()
        self.write("shelf.metamodel", SHELF)
        self.write("list.metamodel", LIST)
        self.write("in.xmi", INPUT)

    def transform(self, sources, *options, status=PASS, output="out.xmi"):
        self.write("t.dsltrans", document(*sources))
        done = self.lockstep("transform", "t.dsltrans", "in.xmi", "-o", output, *options, status=status)
        self.said = done.stderr
        return done.stdout

    def saved(self, attribute="text"):
        return sorted(item.get(attribute, "-") for item in ElementTree.fromstring(self.read("out.xmi")))

    def texts(self, *rules):
        self.transform(two_layers(*rules))
        return self.saved()

    def refuses(self, sources, message):
        self.transform(sources, status=ERROR)
        self.assertRegex(self.said, r"t\.dsltrans:\d+:\d+: error")
        self.assertIn(message, self.said)


class Matching(Files):
    def names(self, match, *rest, apply=()):
        return self.texts(listing(match, *rest, apply=apply, text="$i.name"))

    def test_classes(self):
        self.assertEqual(self.names([node("i", "Item", name=None)]), ["-", "-", "a", "b", "p"])
        exact = node("i", "Item", name=None, more={"allowInheritance": "false"})
        self.assertEqual(self.names([exact]), ["-", "-", "a", "p"])
        self.assertEqual(self.names([node("i", "Item", "Exists", name=None)]), ["a"])

    def test_links_and_injectivity(self):
        pair = [node("i", "Item", name=None), node("j", "Item")]
        self.assertEqual(self.names([*pair, link("i", "next", "j")]), ["a"])
        same = link("j", "", "i", "MatchMayBeSameRelation")
        self.assertEqual(self.names([*pair, link("i", "next", "j"), same]), ["a", "b"])
        self.assertEqual(self.names([*pair, link("j", "ignored", "i", "PositiveIndirectAssociation")]), ["p"])
        outside = link("s", "items", "i", "NegativeMatchAssociation")
        self.assertEqual(self.names([pair[0], outside]), ["p"])

    def test_negative_elements_are_one_pattern_of_other_objects(self):
        item, other = node("i", "Item", name=None), node("n", "Item", "Negative")
        self.assertEqual(self.names([item, other, link("i", "next", "n")]), ["-", "-", "b", "p"])
        second = [node("m", "Item", "Negative", name="none"), link("i", "parts", "m")]
        self.assertEqual(len(self.names([item, other, link("i", "next", "n"), *second])), 5)

    def test_an_unset_attribute_equals_nothing(self):
        self.assertEqual(len(self.names([node("i", "Item", name="")])), 1)
        self.assertEqual(len(self.names([node("i", "Item", name={"kind": "isNull"})])), 1)
        self.assertEqual(len(self.names([node("i", "Item", name={"kind": "isNull", "value": "false"})])), 4)
        pair = [node("i", "Item", name=None), node("j", "Item", name=None)]
        self.assertEqual(self.names(pair, relation("i.name", "j.name")), [])
        self.assertEqual(len(self.names(pair, relation("i.name", "j.name", "AttributeInequality"))), 12)

    def test_attributes_of_reused_objects_filter(self):
        item = [node("i", "Item", name=None)]
        self.assertEqual(self.names(item, back("i", "o"), apply=[made("o", text=("a", WILDCARD), tag="copy")]), ["a"])
        self.assertEqual(self.names(item, back("i", "o"), apply=[made("o", text=WILDCARD)]), ["a", "b", "p"])
        absent = back("i", "o", "NegativeBackwardRestriction")
        self.assertEqual(self.names(item, absent, apply=[made("o", text="b")]), ["-", "-", "a", "p"])

    def test_match_models_may_share_objects(self):
        second = element("match", "", node("j", "Book"))
        self.assertEqual(self.names([node("i", "Book", name=None)], second), ["b"])

    def test_a_feature_of_one_subclass_narrows_the_class(self):
        self.assertEqual(self.names([node("i", "Item", name=None), node("j", "Item"), link("i", "sequel", "j")]), ["b"])
        self.assertIn("only objects of its subclass Book match", self.said)
        self.refuses(two_layers(listing([node("i", "Item", author=None)], text="$i.author")), "only objects of Book")


class Applying(Files):
    def test_terms(self):
        book = [node("i", "Item", name="b", size=None)]
        kinds = ({"kind": "ClassRef", "classRef": "i"}, {"kind": "TypeOf", "attributeRef": "i.name"})
        self.assertEqual(self.texts(listing(book, text=kinds)), ["Itemjava.lang.String"])
        self.assertEqual(self.texts(listing(book, text=("$new.note", "!"), note=("$i.name", "$i.size"))), ["b0!"])
        numbered = listing([node("i", "Item")], text=("n", {"kind": "Sequencer"}))
        self.assertEqual(self.texts(numbered), ["n0", "n1", "n2", "n3", "n4"])

    def test_import(self):
        apply = [made("l", "Shelf", "shelf"), made("o", package="shelf"), link("l", "items", "o", "")]
        copy = rule([node("i", "Item", name="a")], apply, element("imports", "", source="i", target="o"))
        self.transform([port(), layer([0], copy, metamodel="shelf.metamodel")])
        self.assertEqual(re.findall(r'name="(\w)"', self.read("out.xmi")), ["a", "p"])

    def test_an_undeclared_feature_is_not_saved(self):
        self.assertEqual(self.texts(listing([], apply=[link("new", "twin", "l", "")], text="x", colour="red")), ["x"])
        self.assertIn("Item has no reference 'twin', so what the rules write there is not saved", self.said)
        self.assertNotRegex(self.read("out.xmi"), "twin|colour")

    def test_mistakes(self):
        item = node("i", "Item", name=None, marks=None)
        for wrong, message in [
            (listing([], text="$new.note", note="$new.text"), "defined in terms of itself"),
            (listing([], text=WILDCARD), "a wildcard is not supported in an assignment"),
            (listing([item], text="$i.marks"), "holds several values"),
            (listing([node("n", "Item", "Negative", name=None)], text="$n.name"), "it is negative"),
            (listing([], apply=[made("t", "Thing")]), "Thing is abstract"),
            (listing([], apply=[link("new", "next", "l", "")]), "Item.next leads to Item, not to List"),
            (listing([node("i", "Itme")]), "did you mean 'Item'?"),
            (listing([item, link("s", "itms", "i")]), "did you mean 'items'?"),
            (listing([item, link("s", "items", "gone")]), "'gone' refers to nothing"),
            (listing([link("s", "items", "//@source.1/@hasRule.1/@match.0/@class.0")]), "into another rule"),
            (listing([link("s", "items", "new")]), "joins an input object and an output object"),
            (listing([node("i", "Item", "Some")]), "the type 'SomeMatchClass' is not supported"),
            (listing([node("i", "Item", more={"allowInheritence": "false"})]), "did you mean 'allowInheritance'?"),
        ]:
            with self.subTest(message):
                self.refuses(two_layers(wrong), message)

    def test_warnings(self):
        item = node("i", "Item")
        for odd, message in [
            (listing([item], back("i", "o"), apply=[made("o", tag="other")]), "without the tag 'other'"),
            (listing([], back("s", "o"), apply=[made("o")]), "none creates this Item from a Shelf"),
            (listing([], back("s", "o"), apply=[made("o", "Thing")]), "no earlier layer puts a Thing"),
            (listing([item, link("i", "next", "s")]), "the types rule out this link"),
            (listing([item, link("i", "", "s", "PositiveIndirectAssociation")]), "no Item can contain a Shelf"),
            (listing([node("i", "Item", size="big")]), "'big' is no value of the type"),
            (listing([node("i", "Item", size="00")]), "write '0'"),
        ]:
            with self.subTest(message):
                self.assertEqual(self.texts(odd), [])
                self.assertIn(message, self.said)
        self.assertEqual(len(self.texts(COLLECT)), 5)
        self.assertEqual(self.said, "")

    def test_a_rule_that_is_said_to_never_fire_does_not(self):
        dice = random.Random(1)
        outcomes = set()
        for _ in range(60):
            written = tuple(dice.choices(["", "a", "b", "$i.name"], k=2))
            wanted = tuple(dice.choices(["", "a", "b", "$i.name", WILDCARD], k=2))
            first, second = (node("i", dice.choice(["Item", "Book"]), name=None) for _ in range(2))
            user = listing([second], back("i", "o"), apply=[made("o", text=wanted)])
            self.transform([port(), layer([0], ROOT, rule([first], [made("o", text=written)])), layer([1], user)])
            outcomes.add(("never fires" in self.said, bool(self.saved())))
        self.assertEqual(outcomes - {(False, False)}, {(True, False), (False, True)})

    def test_limits(self):
        deep = "x"
        for _ in range(201):
            deep = (deep, "x")
        self.refuses(two_layers(listing([], text=deep)), "nested more than 200 deep")
        doubling = [made(f"d{n}", text=(f"$d{n + 1}.text",) * 2 if n < 60 else "x") for n in range(61)]
        self.refuses(two_layers(listing([], apply=doubling)), "more than 1000 pieces")
        self.refuses(two_layers(listing([node(f"i{n}", "Item") for n in range(256)])), "at most 256 classes")
        self.refuses([port(), layer([0] * 2000)], "at most 2000 ports and layers")


class Layers(Files):
    def test_predecessors_give_the_order(self):
        self.transform([layer([2], COLLECT), port(), layer([1], ROOT, COPY)])
        self.assertEqual(self.saved(), ["-", "-", "a", "b", "p"])
        self.refuses([port(), layer([2], ROOT), layer([1])], "comes after itself")
        self.refuses([port(), layer([], ROOT)], "has no predecessor")

    def test_groups_have_outputs_of_their_own(self):
        def sources(**more):
            last = listing([node("i", "Item")], back("i", "o"), apply=[made("o", text=None, more=more)], text="$o.text")
            return port(), layer([0], ROOT), layer([1], COPY, groupName="g"), layer([2], last, outputFilePathURI="o")

        self.transform(sources())
        self.assertEqual(self.saved(), [])
        self.transform(sources(groupName="g"))
        self.assertEqual(self.saved(), ["-", "-", "a", "b", "p"])

    def test_a_layer_runs_for_each_predecessor(self):
        both = layer([1, 2], listing([], text="x"))
        self.assertIn("4 firings", self.transform([port(), layer([0], ROOT), layer([0], ROOT), both], output="out/"))


class Metamodels(Files):
    def sources(self, source, target):
        return port(source), layer([0], ROOT, COPY, metamodel=target), layer([1], COLLECT, metamodel=target)

    def test_dirty_paths_and_ports(self):
        sources = self.sources("project\\model\\shelf.metamodel", "list.metamodel")
        self.transform([*sources, element("source", "FilePort")])
        self.assertEqual(len(self.saved()), 5)
        self.assertIn("shelf.metamodel is read in its place", self.said)
        self.assertIn("no layer reads this port", self.said)

    def test_a_name_that_is_only_a_prefix_has_a_place(self):
        self.write("in.xmi", '<shelf: xmlns:shelf="elsewhere"/>')
        self.transform(self.sources("shelf.metamodel", "list.metamodel"), status=ERROR)
        self.assertIn("in.xmi:1:2: error", self.said)

    def test_given_files_come_in_any_order(self):
        sources = self.sources("gone.ecore", "")
        self.refuses(sources, "there is no metamodel 'gone.ecore'")
        for first, second in [("shelf", "list"), ("list", "shelf")]:
            self.transform(sources, "--metamodel", f"{first}.metamodel", "--metamodel", f"{second}.metamodel")
            self.assertEqual(len(self.saved()), 5)

    def test_a_tie_is_not_guessed(self):
        self.write("other.metamodel", LIST.replace("package list", 'package list uri "other"'))
        given = [word for name in ["shelf", "list", "other"] for word in ["--metamodel", f"{name}.metamodel"]]
        self.transform(self.sources("", ""), *given, status=ERROR)
        self.assertIn("equally well", self.said)

    def test_copies_of_one_ecore_file(self):
        for name in ["a.ecore", "b.ecore"]:
            self.write(name, SHELF_ECORE)
        self.write("in.xmi", '<shelf:Shelf xmlns:shelf="shelf"/>')
        self.transform([port("a.ecore"), layer([0], rule([], [made("s", "Shelf", "shelf")]), metamodel="b.ecore")])
        self.assertIn("shelf:Shelf", self.read("out.xmi"))

    def test_imported_classes_count(self):
        self.write("top.metamodel", 'import "list.metamodel"\npackage top\nclass Unused\n')
        self.transform(self.sources("shelf.metamodel", "top.metamodel"))
        self.assertEqual(len(self.saved()), 5)

    def test_saved_on_windows(self):
        text = document(*two_layers(listing([], text="é"))).replace("\n", "\r\n\t")
        self.write("my rules.DSLTrans", "\ufeff" + text)
        self.lockstep("transform", "my rules.DSLTrans", "in.xmi", "-o", "out.xmi")
        self.assertEqual(self.saved(), ["é"])


class Contracts(Files):
    def check(self, *inner, status):
        self.write("c.syvolt", document(*inner, language="syvolt"))
        self.transform(two_layers(COLLECT), "--contracts", "c.syvolt", status=status)

    @staticmethod
    def part(name, pre, post, *rest):
        return rule(pre, post, *rest, tag="hasProperty", name=name)

    def test_parts(self):
        for text, status in [(("$i.name", WILDCARD), PASS), (("$i.name", "x"), FAIL)]:
            part = self.part("A", [node("i", "Item", name=None)], [made("o", text=text)], back("i", "o", "Trace"))
            self.check(part, status=status)
        self.check(self.part("A", [node("i", "Item", "Negative")], []), status=ERROR)
        self.assertIn("'NegativeMatchClass' is not supported", self.said)

    def test_specifications_and_shared_objects(self):
        def reference(side, index):
            return element(side, "ContractReference", contract=f"//@hasProperty.{index}")

        tree = element("abstractValue", "Implies", reference("left", 0), reference("right", 1))
        for specification in [element("specification", "", tree), element("specification", "", value="A implies B")]:
            for pivot, same, status in [({}, [], PASS), ({"pivot": "P"}, [], FAIL), ({}, ["a"], FAIL)]:
                links = [link("b", "same", other, "ApplySameElements") for other in same]
                first = self.part("A", [], [made("a", **pivot)])
                second = self.part("B", [], [made("b", text="a", **pivot), *links])
                self.check(first, second, specification, status=status)


if __name__ == "__main__":
    unittest.main()
