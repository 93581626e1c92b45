"""POOSL as a notation, and its translation to mCRL2."""

import shutil
import unittest
from pathlib import Path

from support import FAIL, FLUO, INCONCLUSIVE, LOCKSTEP, Case, lines

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "poosl" / "exposure.poosl"
MESSAGES = "I?a, I?b, I?c, O!x, O!y, O!v(Object), I?flag(Boolean), I?level(Integer), I?mode(String)"


def process(body, methods="", name="P", messages=MESSAGES, parameters=""):
    """A class on four lines, of which the third is the body of its first method."""
    return lines(
        f"process class {name}{parameters} ports I, O messages {messages}",
        "variables p, q : Boolean, m, n : Integer, s : String init Main()() methods Main()()",
        body,
        methods,
    )


def alone(body, methods="", **options):
    return process(body, methods, **options) + "system instances one : P channels\n"


def aut(paths):
    """The graph of paths such as `0 a 1 tau 0; 1 b 2`."""
    steps = [
        f'({words[i]},"{words[i + 1]}",{words[i + 2]})'
        for words in map(str.split, paths.split(";"))
        for i in range(0, len(words) - 1, 2)
    ]
    return lines(f"des (0,{len(steps)},40)", *steps)


def chain(labels):
    return "0 " + " ".join(f"{label} {i + 1}" for i, label in enumerate(labels.split()))


PAIR = process("O!v(1) { n := 5 }; O!v(2); I!out(n)", name="A", messages="O!v(Integer), I!out(Integer)") + process(
    "I?v(n | n < 3) { m := n * 10 }; I?v(n); O!got(m + n)", name="B", messages="I?v(Integer), O!got(Integer)"
)
PAIR_STEPS = "0 tau 1 tau 2 out(5) 3 got(12) 5; 2 got(12) 4 out(5) 5"
RELAY = process("I?a; O!a; Main()()", name="R", messages="I?a, O!a")

# Each model with all of its steps, worked out from the manual.
MEANINGS = {
    "sequence": (alone("I?a; skip; n := 1; { m := n; n := m + 1 }; O!v(n)"), chain("a tau tau tau v(2)")),
    "if is a step": (alone("sel if true then I?a fi or I?b les"), "0 tau 1 a 2; 0 b 2"),
    "if without else": (alone("if false then O!x fi; O!y"), chain("tau y")),
    "a guard is none": (alone("p := true; sel [p] I?a or [!p] I?b or [p] [p not] I?c les"), chain("tau a")),
    "a call is none": (alone("sel A()() or B(2)() les", "A()() I?a B(k : Integer)() O!v(k)"), "0 a 1; 0 v(2) 1"),
    "while": (alone("n := 0; while n < 2 do O!v(n) { n := n + 1 } od; O!x"), chain("tau tau v(0) tau v(1) tau x")),
    "switch": (
        alone("switch 2 do case 1 then I?a case 2 then I?b case 1 + 1 then I?c default O!x od"),
        "0 tau 1 b 3; 0 tau 2 c 3",
    ),
    "default": (alone('switch "u" do case "w" then I?a default O!x od'), chain("tau x")),
    "par": (alone("par I?a; I?b and I?c rap; O!x"), "0 a 1 b 2 c 5 x 6; 0 c 3 a 4 b 5; 1 c 4"),
    "par shares": (alone("p := false; par [p] O!x and I?a { p := true } rap"), chain("tau a x")),
    "par in sel": (alone("sel par I?a and I?b rap or I?c les; O!x"), "0 a 1 b 3 x 4; 0 b 2 a 3; 0 c 3"),
    "par in par": (
        alone("par par I?a and I?b rap and I?c rap; O!x"),
        "0 a 1 b 3 c 7 x 8; 0 b 2 a 3; 0 c 4 a 5 b 7; 4 b 6 a 7; 1 c 5; 2 c 6",
    ),
    "par gives values": (
        alone("par G()(m) and G()(n) rap; O!v(m + n)", "G()(r : Integer) r := 2"),
        "0 tau 1 tau 2 v(4) 3",
    ),
    "abort": (alone("abort I?a; I?b with (I?c; O!y); O!x"), "0 a 1 b 2 x 4; 0 c 3 y 2; 1 c 3"),
    "abort of par": (
        alone("abort par I?a and I?b rap with I?c; O!x; Main()()"),
        "0 a 1 b 3 x 0 b 2 a 3; 0 c 3; 1 c 3; 2 c 3",
    ),
    "abort in sel": (alone("sel abort I?a; I?b with I?c or O!x les"), "0 a 1 b 2; 0 c 2; 1 c 2; 0 x 2"),
    "tail call in a handler": (alone("abort I?a; I?b with (I?c; Main()())"), "0 a 1 b 2; 0 c 0; 1 c 0"),
    "inputs at once": (
        alone("S(1, 2)()", "S(i, j : Integer)() O!v(i); S(j, i)()"),
        "0 tau 1 v(1) 2 tau 3 v(2) 0",
    ),
    "outputs": (
        alone("F(2, 1)(n); O!v(n)", "F(i, k : Integer)(r : Integer) if i = 0 then r := k else F(i - 1, k * 3)(r) fi"),
        chain("tau " * 7 + "v(9)"),
    ),
    "locals": (alone("L()(); L()()", 'L()() | s : String | O!v(s) { s := "t" }; O!v(s)'), chain("v(nil) v(t) " * 2)),
    "precedence": (
        alone("O!v(1 + 2 * 3 - 4); O!v(true | true & false); O!v(false = true & false); O!v(-2 abs * 3 max(4))"),
        chain("v(3) v(false) v(true) v(8)"),
    ),
    "division": (alone("O!v(-7 / 2); O!v(-7 modulo(2)); O!v(0x10 + 0b11 + 1e2)"), chain("v(-4) v(1) v(119)")),
    "if expressions": (
        alone("I?flag(p); { n := 1; if p then n := n + 1; m := n else m := 7 fi }; O!v(if p then m else m + n fi)"),
        "0 flag(true) 1 tau 2 v(2) 5; 0 flag(false) 3 tau 4 v(8) 5",
    ),
    "offers": (
        alone('sel I?level(n | (-2 < n) & (n <= 1) & (n != 0)) or I?mode(s | (s = "on") | ("\\x6Fff" = s)) les'),
        "0 level(-1) 1; 0 level(1) 1; 0 mode(on) 1; 0 mode(off) 1",
    ),
    "names of mCRL2": (
        alone("M(1)()", 'M(sum : Integer)() | head, Text : String | { head := "Text"; Text := head }; O!v(Text); O!v(sum)'),
        chain("tau tau v(Text) v(1)"),
    ),
    "layout": (alone("/* a /* nested */ comment */ n := 1; m := n", "@Test Next()() || skip"), chain("tau tau")),
    "channel": (PAIR + "system instances a : A b : B() channels { a.O, b.I }", PAIR_STEPS),
    "cluster": (
        PAIR + "cluster class C ports E instances b : B channels { E, b.I }\n"
        "system instances a : A c : C channels { a.O, c.E }",
        PAIR_STEPS,
    ),
    "parameters": (
        process("O!v(k)", parameters="(k : Integer)")
        + "cluster class C(j : Integer) ports instances p : P(k := j + 1) channels\n"
        "system instances c : C(j := 2 * 3) channels",
        chain("v(7)"),
    ),
    "steps interleave": (
        process("sel skip; O!x or O!y les", name="A", messages="O!x, O!y")
        + process("I?a", name="B", messages="I?a")
        + "system instances a : A b : B channels",
        "0 tau 1 x 2 a 5; 0 y 2; 0 a 3 tau 4 x 5; 3 y 5; 1 a 4",
    ),
    "closed": (
        process("O!v(1); O!v(2)", name="A", messages="O!v(Integer)")
        + process("I?v(n | n = 1); Main()()", name="B", messages="I?v(Integer)")
        + "system instances a : A b : B channels { a.O, b.I }",
        chain("v(1)"),
    ),
    "no sender": (
        process("sel I?v(p); [p] O!x or O!x les", name="A", messages="I?v(Boolean), O!x")
        + process("skip", name="B", messages="")
        + "system instances a : A b : B channels { a.I, b.O }",
        "0 x 1 tau 3; 0 tau 2 x 3",
    ),
}


class Meaning(Case):
    def expect_steps(self, model, paths):
        self.lockstep("compare", model, self.write("expected.aut", aut(paths)), "--by", "strong")

    def test_each_construct_has_the_steps_of_the_manual(self):
        for name, (text, paths) in MEANINGS.items():
            with self.subTest(name):
                self.expect_steps(self.write("m.poosl", text), paths)

    def translated(self, text):
        self.lockstep("generate", self.write("m.poosl", text), "--to", "mcrl2", "-o", "out")
        return "out/m.mcrl2"

    def test_the_translation_has_the_same_steps(self):
        for name, (text, paths) in MEANINGS.items():
            with self.subTest(name):
                self.expect_steps(self.translated(text), paths)
        self.lockstep("compare", self.translated(EXAMPLE.read_text()), "m.poosl", "--by", "strong")

    @unittest.skipUnless(shutil.which("mcrl22lps") and shutil.which("lps2lts"), "mCRL2 is not on PATH")
    def test_mcrl2_finds_the_same_steps_in_the_translation(self):
        for name, (text, paths) in MEANINGS.items():
            with self.subTest(name):
                self.execute(["mcrl22lps", self.translated(text), "m.lps"], 0)
                self.execute(["lps2lts", "m.lps", "m.aut"], 0)
                self.expect_steps("m.aut", paths)

    def test_labels_name_the_port_and_the_instance_only_where_they_must(self):
        for text, paths in [
            (RELAY + "system instances r : R channels", "0 I.a 1 O.a 0"),
            (RELAY + "system ports In instances r : R channels { In, r.I }", "0 In.a 1 O.a 0"),
            (alone("I?a; I!a; O!tau", messages="I?a, I!a, O!tau"), chain("?a !a O.tau")),
            (
                process("I?a", messages="I?a") + "system instances u : P w : P channels",
                "0 u.I.a 1 w.I.a 3; 0 w.I.a 2 u.I.a 3",
            ),
        ]:
            with self.subTest(paths):
                self.expect_steps(self.write("m.poosl", text), paths)

    def test_strings_that_are_no_names_stay_apart(self):
        self.write("m.poosl", alone('O!v("a, b"); O!v("nil"); O!v(""); O!v("1")'))
        played = self.lockstep("run", "m.poosl").stdout
        self.assertEqual(played, lines('v("a\\x2C b")', 'v("nil")', 'v("")', 'v("1")'))

    def test_computed_labels_are_found_by_a_search(self):
        self.write("m.poosl", alone("n := 0; while n < 100 do O!v(n) { n := n + 1 } od"))
        self.assertEqual(self.lockstep("run", "m.poosl").stdout, lines(*(f"v({i})" for i in range(100))))

    def test_a_handler_agrees_with_its_pedal_twin(self):
        body = (
            '{ p := false; q := false }; while true do sel [!p & !q] I?Press; p := true; O!output("Fluo", "FR") '
            'or [p & !q] I?Release; p := false; O!output("Standby", "NONE") '
            'or [p & !q] I?Jam; q := true; O!output("Fluo", "FR") les od'
        )
        self.write("m.poosl", alone(body, messages="I?Press I?Release I?Jam O!output(String, String)"))
        self.lockstep("compare", "m.poosl", "m.pedal", "--by", "branching")
        self.lockstep("test", "m.pedal", "--sut", f"{LOCKSTEP} run m.poosl", "--sync")
        self.lockstep("test", "m.poosl", "--sut", f"{LOCKSTEP} run m.pedal", "--sync")
        self.assertIn(FLUO, self.answer("simulate", "m.poosl", "--steps", "Press")["trace"])
        trace = self.answer("check", "m.poosl", "--property", "always not q", status=FAIL)["results"][0]["trace"]
        self.assertEqual([label for label in trace if label != "tau"], ["Press", FLUO, "Jam"])

    def test_threads_find_the_same_graph(self):
        self.write("m.poosl", alone("par " + " and ".join(["I?a; O!x"] * 8) + " rap; Main()()"))
        for threads in "12":
            self.assertEqual(self.answer("explore", "m.poosl", "--threads", threads, "-o", threads + ".aut")["states"], 3**8 - 1)
        self.assertEqual(self.read("1.aut"), self.read("2.aut"))


class Mistakes(Case):
    def expect(self, cases, *command):
        """Each case is a body in which `§` marks the place of the error, perhaps more methods, and words of the message."""
        for body, *methods, words in cases:
            with self.subTest(body[:60]):
                text = alone(body, *methods)
                before = text.partition("§")[0].split("\n")
                found = self.mistake(*command, self.write("m.poosl", text.replace("§", "")))
                self.assertIn(words, found["message"])
                self.assertEqual((found["line"], found["column"]), (len(before), len(before[-1]) + 1))

    def test_what_is_outside_the_subset_is_named(self):
        cases = [
            ("§delay 1", "'delay'"),
            ("§interrupt skip with skip", "'interrupt'"),
            ("n := §1.5", "Real"),
            ("s := §'c'", "Char"),
            ("s := §${HOME}", "environment variable"),
            ("s := §new(String)", "'new'"),
            ("s := n §printString", "'printString'"),
            ("n := §switch 1 do case 1 then 2 od", "'switch' as an expression"),
            ('s := §"a" + "b"', "joining Strings"),
            ('p := §"a" == "a"', "identity of Strings"),
            ("n := §1 & 2", "bitwise"),
            ("[§p := true] skip", "assignment in a guard"),
            ("skip", "M()() | r : §Real | skip", "'Real'"),
            ("skip", "§data class D variables methods", "data class"),
            ("skip", '§import "other.poosl"', "'import'"),
            ("skip", "process class Q §extends P", "'extends'"),
            ("I?level(§n | n > 0)", "unbounded Integer"),
            ("I?level(§n | n = n)", "unbounded Integer"),
            ('I?mode(§s | s != "off")', "unbounded String"),
            ("I?a; §Main()(); O!x", "not a tail call"),
            ("par I?a and I?b; §Main()() rap", "not a tail call"),
            ("abort I?a; §Main()() with I?b", "not a tail call"),
            ("§Main()()", "without a step"),
        ]
        self.expect(cases, "explore")

    def test_mistakes_are_located(self):
        cases = [
            ("§k := 1", "unknown variable 'k'"),
            ("I?§x", "unknown message"),
            ("§Main(1)()", "unknown method"),
            ("skip", "§Main()() skip", "twice"),
            ("p := q §&& p", "no operator"),
            ("n := m §m := 1", "expected ';'"),
            ("if p then skip; §fi", "expected an expression"),
            ("n := §99999999999999999999", "not an Integer"),
            ("if §p then skip fi", "nil"),
            ("n := §n + 1", "nil and 1"),
            ("n := §1 / 0", "zero"),
            ("n := 2; while true do n := §n * n od", "overflows"),
            ("{ §while true do nil od }", "has not ended"),
            ("n := 0; while true do O!§v(n) { n := n + 1 } od", "100,000 labels"),
        ]
        self.expect(cases, "explore")

    def test_what_mcrl2_cannot_express_is_named(self):
        cases = [
            ("{ §while false do nil od }", "'while' as an expression"),
            ("O!v(§p); p := true", "may be nil"),
            ("n := -1; n := §4 / n", "zero or negative"),
            ("O!v(§if true then 1 fi)", "different types"),
            ("M()()", "M()() | §o : Object | o := 1; o := true", "different types"),
        ]
        self.expect(cases, "generate", "--to", "mcrl2", "-o", "out")

    def test_surprising_precedence_is_a_warning(self):
        self.write("m.poosl", alone("p := false = true & false"))
        self.assertIn("applies after", self.lockstep("explore", "m.poosl").stderr)

    def test_large_models_meet_a_limit(self):
        doubling = " ".join(f"M{i}()() M{i + 1}()(); M{i + 1}()(); skip" for i in range(40)) + " M40()() skip"
        for text, words in [
            (alone("(" * 5000 + "skip" + ")" * 5000), "nested"),
            (alone("n := " + "(" * 5000 + "1" + ")" * 5000), "nested"),
            (alone("n := 1" + " + 1" * 5000), "deep"),
            (alone("M0()()", doubling), "unfolds"),
            ("cluster class C ports instances c : C channels system instances c : C channels", "instances"),
        ]:
            with self.subTest(words):
                self.assertIn(words, self.mistake("explore", self.write("m.poosl", text))["message"])
        self.write("m.poosl", alone("n := 0; while true do n := n + 1 od"))
        self.answer("explore", "m.poosl", "--max-states", "1000", status=INCONCLUSIVE)

    def test_a_file_that_is_cut_short_is_an_error(self):
        text = EXAMPLE.read_text()
        for size in range(0, text.index("channels"), 23):
            self.assertIn("line", self.mistake("explore", self.write("m.poosl", text[:size])))
