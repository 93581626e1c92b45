"""For the rows of docs/limits.md, input that has `n` of what the row counts."""

from math import isqrt

XMI = 'xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
GAP = "Distance[M](A, B)"
SHELF = "package s class Shelf { contains items: Item[*] } class Item { name: Text }"
BEHAVIOUR = """
function initial(): Int
  initial() = value();
relation step(Int) -> (Label, Int)
rule Tick: step(n) -> (Input("tick"), n)
"""


def each(text, n, between=" "):
    """The text `n` times, with its number for `#` and the next for `#+`."""
    return between.join(text.replace("#+", str(i + 1)).replace("#", str(i)) for i in range(n))


def nested(opening, inner, closing, n):
    return opening * n + inner + closing * n


# These give the arguments of a command, and its files.


def model(ending, text, *options):
    return ["explore", f"m.{ending}", *options], {f"m.{ending}": text}


def machine(text, more={}):
    return ["explore", "m.machine"], {"m.machine": "input a\n" + text, **more}


def guarded(condition, declarations=""):
    return machine(f"var x: 0..1 {declarations} state S {{ on a when {condition} {{ }} }}")


def scxml(inner):
    spaces = 'xmlns="http://www.w3.org/2005/07/scxml" xmlns:l="urn:lockstep:scxml"'
    return model("scxml", f"<scxml {spaces}>{inner}</scxml>")


def on_entry(content):
    return scxml(f'<state id="s"><onentry>{content}</onentry></state>')


def poosl(body, variables="n, m : Integer", instances="c : C"):
    head = f"process class C ports p messages p?b(Integer), p?c(Integer, Integer) variables {variables} init M()()"
    return model("poosl", f"{head} methods M()() {body} system instances {instances} channels")


def with_property(text, claim):
    return ["check", "m.machine", "p.props"], {**machine(text)[1], "p.props": f"property p: {claim}"}


def properties(ending, text):
    return ["check", "m.pedal", f"p.{ending}"], {f"p.{ending}": text}


def language(text, more={}):
    return ["check", "l.lang"], {"l.lang": text, **more}


def value(expression):
    return language(f"function f([Int]): Int f(_n) = {expression};")


def custom(expression, functions="", start="Number", text="1"):
    grammar = f"syntax Model = Model: {start} {functions} function value(): Int value() = {expression}; {BEHAVIOUR}"
    return ["explore", "m.l", "--language", "l.lang"], {"l.lang": grammar, "m.l": text}


def motion(text):
    return ["check", "m.motion"], {"m.motion": "object A object B model M predefined\n" + text}


def when(condition):
    return motion(f"restriction R activation {condition} effect relative limit A[Rotation] at 1")


def squared(first):
    return motion(f"define d0 = {first}\n" + each("define d#+ = d# * d#\n", 100))


def metamodel(text, more={}, name="m.metamodel"):
    return ["convert", name, "-o", "o.ecore" if name == "m.metamodel" else "o.metamodel"], {name: text, **more}


def transformation(rules="layer L rule R: match s: Shelf create t: Target", contracts=""):
    return ["transform", "t.rules", "a.xmi", "-o", "b.xmi", "--contracts", "c.contracts"], {
        "s.metamodel": SHELF,
        "t.metamodel": "package t class Target { name: Text }",
        "t.rules": 'input "s.metamodel" output "t.metamodel" ' + rules,
        "c.contracts": "contract Made: exists t: Target\n" + contracts,
        "a.xmi": '<s:Shelf xmlns:s="s"/>',
    }


def rule(text):
    return transformation("layer L rule R: " + text)


def contract(text):
    return transformation(contracts="contract C: " + text)


def intentions(text):
    return ["suite", "m.pedal", "i.satel"], {"i.satel": "intention I;" + text}


def suite(text):
    return ["test", "--suite", "s.suite", "--sut", "cat"], {"s.suite": text}


def generated(target, job, *options):
    return ["generate", job[0][1], "--to", target, "-o", "out", *options], job[1]


def doubling(n):
    """The functions f0 to f`n`, of which the last applies the first 2^n times."""
    return "function f0(n: 0..9): 0..9 = (n + n + 1) % 10 " + each("function f#+(n: 0..9): 0..9 = f#(f#(n))", n)


def empty_tree(depth):
    return each("syntax E# = E#: E#+ E#+", depth) + f" syntax E{depth} = E{depth}:"


def specification(n):
    contract = 'xsi:type="d:ContractReference" contract="//@hasProperty.0"'
    tree = nested(f'<right {contract}/><left xsi:type="d:And">', "", "</left>", n)
    arguments, files = transformation()
    files["c.syvolt"] = f"""<d:TransformationModel {XMI} xmlns:d="http://syvolt/2.0">
        <hasProperty name="A"><match/><apply/></hasProperty>
        <specification><abstractValue xsi:type="d:And">{tree}</abstractValue></specification></d:TransformationModel>"""
    return [*arguments[:-1], "c.syvolt"], files


def packages(n):
    root = f'<e:EPackage {XMI} xmlns:e="http://www.eclipse.org/emf/2002/Ecore" name="p" nsURI="p">'
    inner = each('<eSubpackages name="p#">', n) + "</eSubpackages>" * n
    return metamodel(f"{root}{inner}</e:EPackage>", name="m.ecore")


def imports(ending, n, rest=""):
    """Files that import one another in a row, from number 0 on."""
    return {f"{i}.{ending}": f'import "{i + 1}.{ending}" {rest}' for i in range(n)} | {f"{n}.{ending}": rest}


def imported_metamodels(n):
    return metamodel('import "0.metamodel" package m', imports("metamodel", n, "package p"))


def held_restrictions(n):
    text = f"restriction R# activation {GAP} < # mm deactivation {GAP} > 9 m effect relative limit A[Rotation] at 0"
    return generated("smt2", motion(each(text, n)))


# For each section: the first words of a row, and the input.
OVERSIZED = {
    "All files": [
        ("Size of a file", lambda n: (["explore", "big.pedal"], {"big.pedal": n})),
        ("Size of a file", lambda n: properties("props", n)),
        ("Size of a file", lambda n: (["simulate", "m.pedal", "--trace", "t"], {"t": n})),
        ("Size of a file", lambda n: (["fmt", "m.machine"], {"m.machine": n})),
        ("Size of an Ecore", lambda n: metamodel(n, name="m.ecore")),
        ("Nesting", lambda n: guarded(nested("(", "true", ")", n))),
        ("Nesting", lambda n: guarded("x" + " + x" * n + " == 0")),
        ("Nesting", lambda n: machine(nested("state S { ", "", "}", n))),
        ("Nesting", lambda n: machine("state S { entry { " + "if true {} else " * n + "{} } }")),
    ],
    "Data": [
        ("Operations in the", lambda n: with_property(f"var x: 0..9 {doubling(5)} state S", "always f5(x) >= 0")),
        ("Distance", lambda n: guarded(f"x < {n}")),
        ("Distance", lambda n: guarded(f"x + {n - 1} > 0")),
        ("Values of an index type", lambda n: guarded(f"exists i in 1..{n}: x == i")),
        ("Numbers and names", lambda n: guarded("true", f"type T = list[{n}] of bool")),
        ("Numbers and names", lambda n: guarded("true", f"type A = list[{n // 2}] of bool type T = | c(a: A, b: A)")),
        ("Nesting of a type", lambda n: guarded("true", "type T0 = bool " + each("type T#+ = record { x: T# }", n))),
        ("Nesting of a type", lambda n: guarded("true", "type T0 = bool " + each("type T#+ = | c#(x: T#)", n))),
        ("Operations in an", lambda n: guarded(f"exists i in 0..999: exists j in 0..{n // 1000}: x == i + j")),
        ("Depth", lambda n: guarded(f"f{n}", "function f0: bool = true " + each("function f#+: bool = f#", n))),
    ],
    "Machines": [
        ("States", lambda n: machine(f"state S[i: 0..999][j: 0..{n // 1000}]")),
        (
            "States",
            lambda n: machine(
                "component C0 { }" + each("component C#+ { state L = C# state R = C# }", 60) + "state S = C60"
            ),
        ),
        ("Levels", lambda n: machine(nested("state S { ", "", "}", n))),
        ("Transitions", lambda n: machine("state S { for i in 0..999 { for j in 0..999 { on a goto S } } }")),
        ("Events, and", lambda n: machine("input e[0..999][0..999][0..999] state S")),
        ("Events, and", lambda n: machine(f"input e(0..999, 0..{n // 1000}) state S")),
        ("Values of an input", lambda n: machine(f"input e(record {{ x: 1..{n} }}) state S")),
        ("Numbers and names", lambda n: machine(f"state S[i: 0..9] {{ var v: array[0..{n // 10}] of bool }}")),
        ("Operations", lambda n: machine("state S { entry { for i in 0..9999 { for j in 0..9999 { } } } }")),
        (
            "Parts",
            lambda n: machine(
                f"semantics UML {{ queue_size = 64 }} internal e(array[0..{n // 64}] of bool)"
                " state S { on e(v) { send e(v) } }"
            ),
        ),
        ("Indices", lambda n: machine("state S" + "[i: 0..0]" * n)),
        ("Events named", lambda n: machine("state S { on " + each("a", n, " and ") + " goto S }")),
        ("Days", lambda n: machine(f"state S {{ after {24 * 60 * n} min goto S }}")),
        ("Imports", lambda n: machine('import "0.machine" state S', imports("machine", n))),
        ("`queue_size`", lambda n: machine(f"semantics UML {{ queue_size = {n} }} state S")),
        ("Names and operators", lambda n: machine(f"semantics {{ en_states = {each('true', n, ' and ')} }} state S")),
        ("Numbers in `pri`", lambda n: machine(f"semantics {{ pri = [{each('1', n, ', ')}] }} state S")),
    ],
    "SCXML": [
        ("States", lambda n: scxml("<state/>" * n)),
        ("Transitions", lambda n: scxml("<state>" + '<transition event="a"/>' * n + "</state>")),
        ("Nesting of elements", lambda n: scxml(nested("<state>", "", "</state>", n))),
        ("Nesting of `<if>`", lambda n: on_entry('<if cond="x">' + '<elseif cond="x"/>' * n + "</if>")),
        ("Times", lambda n: on_entry(f'<send event="a" delay="1s" l:pending="{n}"/>')),
    ],
    "mCRL2": [
        ("Nesting", lambda n: model("mcrl2", "act a; init " + "a . " * n + "a;")),
        ("Nesting", lambda n: model("mcrl2", "act a; init " + "a || " * n + "a;")),
        ("Recursion", lambda n: model("mcrl2", "act a; proc P = P + a; init P;")),
        ("Values", lambda n: model("mcrl2", f"act a: Nat; init sum i: Nat . (i < {n}) -> a(i);")),
        ("Steps", lambda n: model("mcrl2", f"act a; proc P = {each('a', isqrt(n) + 1, ' + ')}; init P || P;")),
        ("Characters", lambda n: model("mcrl2", f"act a: List(Pos); init a([{each('10000000', n // 8 + 1, ',')}]);")),
    ],
    "POOSL": [
        ("Distance", lambda n: poosl(f"n := {n}")),
        ("Distance", lambda n: poosl(f"n := {n - 1} + 1")),
        ("Instances", lambda n: poosl("skip", instances=each("c# : C", n))),
        ("Variables", lambda n: poosl("skip", variables=each("v# : Integer", n, ","))),
        ("Values of one", lambda n: poosl(f"p?b(n | (n >= 1) & (n <= {n}))")),
        ("Labels", lambda n: poosl(f"p?c(n, m | (n > 0) & (n <= 1000) & (m >= 0) & (m <= {n // 1000}))")),
        ("Turns", lambda n: poosl(f"{{ n := 0; while n < {n} do n := n + 1 od }}")),
    ],
    "State spaces": [
        ("A line", lambda n: model("aut", f'des (0,1,1)\n(0,"{"a" * n}",0)\n')),
        ("States that its header", lambda n: model("aut", f"des (0,0,{n})\n")),
    ],
    "Properties": [
        (
            "Values that the",
            lambda n: with_property("state S", f"ctl forall i in 0..255: forall j in 0..{n // 256}: AG i + j >= 0"),
        ),
        ("Different", lambda n: properties("props", f"property p: ltl !({each('Down U Jammed U', n)} Down)")),
        ("Data variables", lambda n: properties("mcf", each("forall x#: Bool .", n) + "true")),
    ],
    "Generating and comparing": [
        ("Operations of a guard", lambda n: generated("poosl", guarded("f5(x) == 1", "semantics CCS " + doubling(5)))),
        (
            "Operations of an",
            lambda n: generated("scxml", guarded(f"exists i in 0..{n // 3}: y == i", "semantics SCXML var y: 0..9999")),
        ),
        ("Values of an", lambda n: generated("scxml", machine(f"semantics SCXML input e(1..{n}) state S"))),
    ],
    "Languages": [
        ("Files", lambda n: language('import "0.lang"', imports("lang", n))),
        ("Size", lambda n: language("//" + "." * n)),
        ("Constructors", lambda n: language("type A = " + each("C#", n, " | "))),
        ("Nesting", lambda n: value(nested("(", "1", ")", n))),
        ("Nesting", lambda n: value("0 if " + "not " * n + "true")),
        ("Nesting", lambda n: value("0 if " + "x @ " * n + "_ = 1")),
        ("Nesting", lambda n: language("type A = " + nested("[", "Int", "]", n))),
        ("Nesting", lambda n: language("syntax A = B: " + nested("(", "Name", ")", n))),
        ("Depth", lambda n: language(each("type A# = [A#+]\n", n) + f"type A{n} = Int")),
        ("Depth", lambda n: value("1" + " + 1" * n)),
        ("Depth", lambda n: value("_n" + "[0]" * n)),
        ("Arguments", lambda n: value("0 if " + each("true", n, ", "))),
        ("Arguments", lambda n: value(f"f({each('1', n, ', ')})")),
        ("Arguments", lambda n: value(f"0 if [{each('_', n, ', ')}] = []")),
        ("Arguments", lambda n: language("syntax A = B: " + "Name " * n)),
        ("Items", lambda n: custom("0", "syntax X = " + each("A#:" + ' ";"' * 1000, n // 1000, " | "), "X")),
        ("A number", lambda n: custom("0", text=str(n))),
        ("Steps", lambda n: custom("0", "syntax E = One: Number | Two: E E", "E", "1 " * 2000)),
        ("Nodes", lambda n: custom("0", empty_tree(n.bit_length()), "Number E0")),
        ("Calls open", lambda n: custom("f(0)", "function f(Int): Int f(n) = 1 + f(n + 1);")),
        ("Calls and turns", lambda n: custom(f"length(1 .. {n})")),
        ("A computed text", lambda n: custom('f("a")', 'function f(Text): Int f(t) = f("{t}{t}");')),
    ],
    "Collision prevention": [
        ("Nesting", lambda n: when("(" * n)),
        ("Nesting", lambda n: when("true => true || true && 1 < 1 + 1 * (" * n)),
        ("Nesting", lambda n: when("!" * n)),
        ("Nesting", lambda n: when(f"{GAP} + " * n + "1 m < 1 m")),
        ("Names", lambda n: when("(" * 990 + "1" + " * 1 + 1 < 1 && true || true => true)" * 990)),
        ("Names", lambda n: motion(each("define d# = d#+\n", n) + f"define d{n} = 1")),
        ("Degree", lambda n: squared(f"{GAP} / 1 mm")),
        ("Digits", lambda n: squared("3")),
        ("Digits", lambda n: motion("constant c = " + "1" * n)),
        ("Power", lambda n: squared("1 mm")),
        ("Objects", lambda n: motion(f"function F({n})")),
        ("Restrictions", held_restrictions),
    ],
    "Transformations": [
        ("Nesting of packages", packages),
        ("Nesting of packages", imported_metamodels),
        ("Depth", lambda n: metamodel("package p class C0 " + each("class C#+ extends C#", n))),
        ("Nodes in a rule", lambda n: rule(f"match {each('i#: Item', n, ',')} create t: Target")),
        ("Ports and layers", lambda n: transformation(each("layer L# rule R#: match s: Shelf create t: Target", n))),
        ("Rules", lambda n: transformation("layer L " + each("rule R#: match s: Shelf create t: Target", n))),
        ("Nesting of a term", specification),
        ("Pieces", lambda n: rule(f"match i: Item create t: Target {{ name = {each('i.name', n, '+')} }}")),
        ("Nodes, links", lambda n: contract(each("(exists t: Target)", n, " and "))),
        ("Nesting of a contract", lambda n: contract("not " * n + "exists t: Target")),
    ],
    "Test intentions": [
        ("Intentions", lambda n: intentions(each("intention I#;", n))),
        ("Axioms", lambda n: intentions("T in I;" * n)),
        ("Conditions", lambda n: intentions(each("true", n, ", ") + " => T in I;")),
        ("A bound", lambda n: intentions("<Press with _>" * n + " in I;")),
        ("A bound", lambda n: intentions(f"var t: formula; nbEvents(t) <= {n} => t in I;")),
        ("Values", lambda n: intentions(f"var k: integer; k >= 1, k <= {n} => T in I;")),
    ],
    "Traces, suites and programs": [
        ("Answers", lambda n: suite("lockstep suite 1\ntest t\n? a\n" + each("! o#\n", n, "or\n") + "end\n")),
        ("Answers", lambda n: suite("lockstep suite 1\ntest t\n? a\n" + "! o\n" * n + "end\n")),
        ("A test in", lambda n: suite(f"lockstep formulas 1\ntest t <{'a' * 2 * n}>\nend\n")),
    ],
}
