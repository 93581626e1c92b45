"""Mistakes in `.lang` files. In each text, `§` stands where a mistake must be reported, and no other may be."""

import json
import os
import random
import subprocess

from support import ERROR, LOCKSTEP, PASS, PATIENCE, XRAY, Case

COMPOSE = XRAY.parent / "compose"

HEAD = """\
syntax Model = Model: "count" Expr*
syntax Expr = Var: Name | Lit: Number
type Nat = Zero | Succ(Nat)
function double(Int): Int
  double(n) = 2 * n;
relation even(Nat)
relation half(Int) -> Int
relation split(Int) -> (Int, Int)
"""

BEHAVIOUR = """
function initial(): Int
  initial() = 0;
relation step(Int) -> (Label, Int)
rule Tick: step(n) -> (Input("tick"), 1 - n)
"""


def value(sort: str, text: str) -> str:
    return f"function f(Int): {sort} f(_n) = {text};"


DECLARATIONS = [
    ("§funtion f(): Int", "did you mean 'function'"),
    ("§g(x) = 1;", "equations come right after"),
    ("rule A: even(Zero)§;", "only an equation ends with ';'"),
    ("language A §language B", "has a 'language' already"),
    ("start Model §start Expr", "has a 'start' already"),
    ("files §model", "expected the ending"),
    ('files §"count"', "not the ending of a file's name"),
    ("import §library", "expected the name of a file"),
    ("type §nat = Zero", "start with a capital"),
    ("type A §Zero", "expected '='"),
    ("type A = §()", "at least two parts"),
    ("type A = {Text §Int}", "{Key: Value}"),
    ("function §F(): Int", "start with a small letter"),
    ("function §model(): Int", "is a keyword"),
    ("function f§: Int", "even if there are none"),
    ("function f(§n: Int): Int", "has only sorts"),
    ("function f() §-> Int", "expected ':'"),
    ("relation r()§: Int", "expected '->'"),
    ("function f(): Int\n f() = 1\n §f() = 2;", "must end with ';'"),
    ("function f(): Int f() = 1 §where true;", "premises come after 'if'"),
    ("function f(): Int f() == 1§;", "expected '='"),
    ("rule §even(Zero)", "needs a name"),
    ("rule A §even(Zero)", "expected ':'"),
    ("rule A: even(n) §even(n) --- even(n)", "expected ',' or a line of dashes"),
    ("rule A: even(n), even(n)§", "expected ',' or a line of dashes"),
    ('check Var(x) §"wrong"', "expected 'error' or 'warning'"),
    ("parameter §sort A", "expected 'syntax', 'type'"),
    ("parameter type A §= Int", "has no definition here"),
    ("type §Nat = One", "declared twice"),
    ("type A = §Zero | One", "declared twice"),
    ("relation §double(Int)", "declared twice"),
    ("type §Int = One", "is built in"),
    ("type A = §Input | One", "is built in"),
    ("type A = [§Natt]", "did you mean 'Nat'"),
    ("type A = [§Number]", "has the sort Int"),
    ("type §A = [B] type B = (A, Int)", "contains itself"),
    ("type §A = B type B = A", "contains itself"),
    ("function §f(): Int", "has no equations"),
    ("function f(): Int f() = 1; §g() = 2;", "not an equation of 'f'"),
    ("function f(Int): Int §f() = 1;", "takes 1 argument, but has 0"),
    ("rule A: §odd(Zero)", "unknown function or relation"),
    ("rule A: §double(1) -> 2", "is a function, so it has no rules"),
    ("rule A: §1 == 1", "cannot be the conclusion"),
    ("rule A: even(Zero) -> §1", "has no outputs"),
    ("rule A: §half(2)", "has 1 output"),
    ("rule A: split(2) -> §1", "relation split(Int) -> (Int, Int)"),
    ("parameter relation r() rule A: §r()", "is a parameter"),
    ('check §x error "no"', "no node of a model"),
    ('check Var(_) within §Succ(_) error "no"', "no node of a model"),
    ("check Lit(n) error §n", "to make a text of a value"),
]

GRAMMARS = [
    ('syntax A = B: "b" §C: "c"', "put '|' or '>'"),
    ('syntax A = §b: "b"', "start with a capital"),
    ('syntax A = B: "b" §c', "stands in double quotes"),
    ('syntax A = B: "b" |§', "expected an alternative"),
    ('syntax A = B: ("b" | §)', "make a part optional"),
    ("syntax A = B: {Name§}*", "a list with separators"),
    ('syntax A = B: {Name ","}§', "expected '*' or '+'"),
    ('syntax A = B: §""', "cannot be empty"),
    ('syntax A = B: §"else if"', "white space"),
    ("syntax A = B: §Exp", "did you mean 'Expr'"),
    ("syntax A = B: §Nat", "has no syntax"),
    ("syntax A = B: §Int", "has no syntax"),
    ("syntax A = §Name", "needs a constructor"),
    ('syntax A = B: "b" | §A "+" A', "needs a constructor"),
    ("syntax A = B: Name | §B: Number", "gets Int here, but Text before"),
    ("syntax A = §Var: Name", "declared twice"),
    ("syntax A = B: (Name | §Number)", "yields Int, but the first yields Text"),
    ('syntax A = B: (Name | §"x")', "yields nothing"),
    ("syntax A = B: {Name §Number}*", "separator cannot yield"),
    ('syntax §A = B: "(" A ")"', "no text has the sort 'A'"),
    ("syntax A = B: §(Name?)*", "cannot be repeated"),
    ('syntax A = B: {§C ","}+ syntax C = D: Name*', "cannot be repeated"),
    ("syntax A = B: §C? syntax C = D:", "cannot be optional"),
    ("start §Nat", "not a nonterminal"),
    ("start §Modell", "did you mean 'Model'"),
    ('comment §""', "cannot be empty"),
    ('comment "#" comment §"#" "#"', "two kinds of comment"),
]

EXPRESSIONS = [
    (value("Int", "1 + §"), "expected an expression"),
    (value("Int", "§12a"), "not a number"),
    (value("Int", f"§{2**61}"), "too large"),
    (value("Int", "if true §1 else 2"), "expected 'then'"),
    (value("Int", "if true then 1§"), "both cases"),
    (value("Bool", "1 < 2 §< 3"), "cannot be chained"),
    (value("Bool", "true §&& false"), "write 'and'"),
    (value("Bool", "§!true"), "write 'not'"),
    (value("Int", "§()"), "at least two parts"),
    (value("[Int]", "[x for x in [1] §if x > 0]"), "write ',' for 'if'"),
    (value("[Int]", "{1§, 2}"), "for a set"),
    (value("Text", r'"a§\nb"'), "escapes nothing"),
    (value("Text", '"a§{b"'), "not closed"),
    (value("Text", '"a{§}"'), "expected an expression"),
    (value("Text", '"a{1 §2}"'), "unexpected '2'"),
    (value("Text", '"a{§m}"'), "'m' has no value here"),
    (value("Int", "§true"), "expected the sort Int, but this has Bool"),
    (value("Int", "§[]"), "expected the sort Int, but this has [_]"),
    (value("[Int]", '[1, §"a"]'), "expected the sort Int"),
    (value("(Int, Int)", "§(1, 2, 3)"), "but this has (_, _, _)"),
    (value("{Text: Int}", "{§1: 1}"), "expected the sort Text"),
    (value("Bool", "Zero == §0"), "expected the sort Nat"),
    (value("Bool", "§_n"), "'_n' is bound on line"),
    (value("Label", '§"tick"'), "a label is"),
    (value("Expr", "§model"), "'start' chooses it"),
    (value("Bool", "true if xs = [], xs == [§xs]"), "expected the sort _, but this has [_]"),
    (value("Int", '0 if xs = [], xs == [1], xs == [§"a"]'), "expected the sort Int"),
    (value("Int", "1 §++ 2"), "joins lists or texts"),
    (value("Int", "§_n[0]"), "expected a list or a map"),
    (value("Int", "0 if p = (1, 2), §p[0] == 1"), "takes a tuple apart"),
    (value("Int", "§x[0] if x in []"), "nothing tells"),
    (value("[Int]", "§[1][0 := 2]"), "but this has {_: _}"),
    (value("Nat", "§Suc(Zero)"), "did you mean 'Succ'"),
    (value("Nat", "§Nat"), "that is a sort"),
    (value("Nat", "§Succ"), "it takes (Nat)"),
    (value("Int", "§duble(1)"), "did you mean 'double'"),
    (value("Int", "§lenght([])"), "did you mean 'length'"),
    (value("Int", "§length([], [])"), "takes 1 argument"),
    (value("Int", "§double"), "write 'double(...)'"),
    (value("Int", "§half(2)"), "relation with outputs"),
    (value("Int", "§_"), "only in a pattern"),
    (value("Int", "§x @ 1"), "only in a pattern"),
    (value("Int", "y if §x > 0, half(2) -> x, y = x"), "an earlier premise"),
    (value("Int", "§totl if total = 1"), "did you mean 'total'"),
    (value("Int", "§x if exists(x in [1])"), "known only inside it"),
    (value("Int", "§x if not half(2) -> x"), "known only inside it"),
    (value("Int", "x if §x + 1 = 2"), "where a pattern must stand"),
    (value("Int", '0 if §"{_n}" = "1"'), "where a pattern must stand"),
    (value("Int", "0 if §_n @ 1 = 2"), "has a value already"),
    (value("Int", "x if §double(1) -> x"), "write 'PATTERN = double(...)'"),
    (value("Int", "x if §1 -> x"), "only a relation"),
    (value("Int", "x if §halve(1) -> x"), "did you mean 'half'"),
    (value("Int", "x if split(1) -> §x"), "has 2 outputs"),
    (value("Int", "0 if §1"), "expected the sort Bool"),
]

WARNINGS = [
    ("function f(Int, Int): Int f(a, §b) = a;", "'b' is never used"),
    (value("[Int]", "[1 for §x in [1]]"), "'x' is never used"),
    ("function f(Nat): Int f(_) = 0; §f(Zero) = 1;", "never applies"),
    ("function f([Bool]): Int f([]) = 0; f([true | _]) = 1; f([false | _]) = 2; §f(_) = 3;", "never applies"),
    ('function f(Text): Int f("a") = 0; f("b") = 0; §f("a") = 1;', "never applies"),
    ("type A = B | C | D | E function §f(A): Int f(B) = 0; f(C) = 1; f(E) = 2;", "no equation for 'D'"),
    ("rule A: even(Zero) rule §A: even(Succ(Succ(Zero)))", "another rule"),
    ("syntax §A = B: Name" + BEHAVIOUR, "no model can contain"),
]

DOUBLINGS = "".join(f", {v}{i + 1} = ({v}{i}, {v}{i})" for i in range(80) for v in "ab")

QUIET = [
    "function f(Int, Int): Int f(a, a) = 0; f(_a, _) = 1;",
    "function f(Nat): Int f(n) = 0 if even(n); f(_) = 1;",
    "function f(Expr): Int f(Lit(n)) = n;",
    "function f(Int): Int f(rule) = type + start if type = rule, start = rule, check in [1], check > 0;",
    "function length(Nat): Int length(Zero) = 0; length(Succ(n)) = 1 + length(n);",
    "type Unit = Unit type Count = Nat type Marker = | Nat " + value("(Unit, Count, Marker)", "(Unit, Zero, Nat)"),
    "rule A: --- even(Zero) rule B: even(n), ----- even(Succ(Succ(n)))",
    "".join(f"type A{i} = (A{i + 1}, A{i + 1})\n" for i in range(80)) + "type A80 = Int function f(A0): A0 f(a) = a;",
    value("Bool", "a80 == b80 if a0 = [], b0 = []" + DOUBLINGS),
]

INCOMPLETE = [
    ("§" + HEAD, "add 'function initial(): State'"),
    ("language §A " + HEAD + "function initial(): Int initial() = 0;", "has no 'step'"),
    ("§" + HEAD + "relation step(Int) -> (Label, Int)", "has no 'initial'"),
    ("§" + BEHAVIOUR, "has no grammar"),
    (HEAD + BEHAVIOUR + "parameter type §Value", "binds the parameters of this file with 'compose'"),
    (HEAD + "function initial(): Nat initial() = Zero; relation §step(Int) -> Int", "step(Nat) -> (Label, Nat)"),
    (HEAD + "function §initial(Int): Int initial(n) = n; relation step(Int) -> (Label, Int)", "initial(): Int"),
    (HEAD + BEHAVIOUR + "relation §labels() -> Text", "relation labels() -> Label"),
    (HEAD + BEHAVIOUR + "function §variables(): [(Text, Domain)] variables() = [];", "no 'value'"),
]


def marks(name: str, text: str) -> list[tuple[str, int, int]]:
    places, before = [], ""
    for piece in text.split("§")[:-1]:
        before += piece
        places.append((name, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1))
    return places


class Reading(Case):
    def reports(self, files: dict[str, str], *command: str, status: int = ERROR) -> str:
        """The messages and hints, which must stand at the marks."""
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, text.replace("§", ""))
        answer = self.answer(*(command or ("check", "m.lang")), status=status)
        found = answer.get("diagnostics" if status == ERROR else "warnings", [])
        self.assertEqual(
            sorted({(os.path.normpath(d["file"]), d["line"], d["column"]) for d in found}),
            sorted(place for name, text in files.items() for place in marks(name, text)),
            found,
        )
        return "\n".join(f"{d['message']}; {d.get('hint')}" for d in found)

    def each(self, table: list, head: str = HEAD, command: tuple[str, ...] = (), status: int = ERROR) -> None:
        for text, words in table:
            with self.subTest(text[-120:]):
                self.assertIn(words, self.reports({"m.lang": head + text}, *command, status=status))


class Mistakes(Reading):
    def test_declarations(self):
        self.each(DECLARATIONS)

    def test_grammars(self):
        self.each(GRAMMARS)

    def test_expressions(self):
        self.each(EXPRESSIONS)

    def test_warnings(self):
        self.each(WARNINGS, status=PASS)

    def test_reasonable_code_gets_no_warning(self):
        self.each([(text, "") for text in QUIET], status=PASS)

    def test_what_a_language_needs_to_run_a_model(self):
        self.write("a.count", "count")
        self.each(INCOMPLETE, head="", command=("explore", "a.count", "--language", "m.lang"))

    def test_each_declaration_and_equation_reports_its_own_syntax_error(self):
        text = "function f(Int): Int\n f(0) = §;\n f(1) = 1 §1;\n f(2) = 2;\n"
        text += "type §= A\nrule R: even(\n§rule S §even(n)"
        self.reports({"m.lang": HEAD + text})

    def test_one_run_reports_names_sorts_and_modes(self):
        self.reports({"m.lang": HEAD + "type A = B(§C) function f(A): Int f(B(c)) = c + §d + §true + §g(c) + d;"})

    def test_damaged_files_end_in_a_verdict(self):
        generator = random.Random(1)
        words = (COMPOSE / "statements.lang").read_text().split(" ")
        for _ in range(150):
            damaged = list(words)
            for _ in range(generator.randint(1, 3)):
                damaged[generator.randrange(len(words))] = generator.choice(["", *generator.sample(words, 2)])
            command = [LOCKSTEP, "check", "--json", self.write("m.lang", " ".join(damaged))]
            done = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=PATIENCE, check=False)
            self.assertIn(done.returncode, (PASS, ERROR), damaged)
            found = json.loads(done.stdout).get("diagnostics", [])
            self.assertTrue(all(d.get("line") for d in found), found)
