"""The notation of test intentions. In each text, `§` stands where a mistake must be reported, and no other may be."""

import random
import re
import subprocess

from support import ERROR, INCONCLUSIVE, LOCKSTEP, PASS, PATIENCE, XRAY, Case

HALL = XRAY.parent / "hall"
TILL = ["till.machine"]
PANEL = [HALL / "panel.hall", "--language", HALL / "hall.lang"]
TIMER = [HALL / "timer.hall", "--language", HALL / "hall.lang"]

MODEL = """\
const PRICE = 3
type Coin = 1..4
type Credit = 0..5
input coin(Coin), buy, cancel, lamp(bool)
output ticket, refund(Credit)
var credit: Credit = 0
state Ready {
    on coin(c) when credit + c <= 5 { credit += c }
    on coin(c) when credit + c > 5 { send refund(c) }
    on buy when credit >= PRICE { send ticket; credit -= PRICE; send refund(credit); credit := 0 }
    on cancel { send refund(credit); credit := 0 }
}
"""

HEAD = "intention I; var t, u: formula; var i: input; var o: output; var k, n: integer; var b: boolean;\n"
BUYS = "helper H; T in H; t in H => <buy> t in H;"
TICKET = "<buy with ticket, refund(0)>"


class Intentions(Case):
    def setUp(self):
        super().setUp()
        self.write("till.machine", MODEL)

    def command(self, text, model):
        return ["suite", model[0], self.write("x.satel", HEAD + text), *model[1:]]

    def yields(self, text, *expected, model=TILL):
        with self.subTest(text[:200]):
            done = self.lockstep(*self.command(text, model))
            self.assertEqual((done.stdout.splitlines(), done.stderr), (list(expected), ""))

    def warns(self, text, words, *expected, model=TILL):
        with self.subTest(text[:200]):
            found = self.answer(*self.command(text.replace("§", ""), model))
            self.assertEqual(found["suite"].splitlines(), list(expected))
            self.reports(found["warnings"], text, [words])

    def refused(self, text, *words, model=TILL):
        with self.subTest(text[:200]):
            found = self.answer(*self.command(text.replace("§", ""), model), status=ERROR)["diagnostics"]
            self.reports(found, text, words)

    def reports(self, found, text, words):
        columns = [mark.start() + 1 - number for number, mark in enumerate(re.finditer("§", text))]
        self.assertEqual([(one["line"], one["column"]) for one in found], [(2, column) for column in columns], found)
        for word in words:
            self.assertIn(word, " ".join(f"{one['message']} {one.get('hint')}" for one in found))


class Meaning(Intentions):
    def test_each_kind_of_variable(self):
        self.yields("i in [cancel, buy] => <i with o> in I;", "<buy>", "<cancel with refund(0)>")
        self.yields("o != [] => <coin(3)> <buy with o> in I;", f"<coin(3)> {TICKET}")
        self.yields(
            "b != (k > 1), k <= 2 => <coin(k)> <lamp(b)> in I;", "<coin(1)> <lamp(true)>", "<coin(2)> <lamp(false)>"
        )
        self.yields("trace(t), depth(t) == 1 => t <buy with ticket, refund(0)> in I;", f"<coin(3)> {TICKET}")

    def test_equations_name_patterns_that_the_model_fills(self):
        self.yields(
            "o == [ticket, refund(k)], i == coin(n), k > 0 => <i> <buy with o> in I;",
            "<coin(4)> <buy with ticket, refund(1)>",
        )
        self.yields("t == <cancel with _> => t . t in I;", "<cancel with refund(0)> <cancel with refund(0)>")
        self.yields("t == (<buy> and not <cancel>) => <buy> t in I;", "<buy> (<buy> and not <cancel>)")

    def test_constants_of_the_model_are_bounds(self):
        self.yields(BUYS + "t in H, nbEvents(t) < PRICE - 1 => t in I;", "T", "<buy>")

    def test_a_list_bounds_inputs_of_an_infinite_sort(self):
        self.yields(
            "i in [key, request(inner, 1)] => <i with refused> in I;", "<request(inner, 1) with refused>", model=PANEL
        )

    def test_membership_as_a_test(self):
        odd = "helper Odd; <buy> in Odd; t in Odd => t <buy> <buy> in Odd;"
        self.yields(BUYS + odd + "t in H, not t in Odd, nbEvents(t) < 4 => t in I;", "T", "<buy> <buy>")
        self.yields(BUYS + odd + "t in H, <buy> . t in Odd, nbEvents(t) < 4 => t in I;", "T", "<buy> <buy>")
        self.yields(odd + "u in Odd, nbEvents(u) == k => <coin(k)> in I;", "<coin(1)>", "<coin(3)>")

    def test_a_recursion_may_bound_itself(self):
        self.yields("<buy> in I; t in I, nbEvents(t) < 2 => t <buy> in I;", "<buy>", "<buy> <buy>")

    def test_what_follows_goes_to_each_branch(self):
        both = "<coin(1)> <cancel with refund(1)> and <buy> <coin(1)> <cancel with refund(1)>"
        self.yields("(T and <buy>) <coin(1)> <cancel with _> in I;", both)
        self.yields("helper H; T and <buy> in H; t in H => t <coin(1)> <cancel with _> in I;", both)

    def test_printed_tests_read_back(self):
        free = "nbEvents(t) <= 3 => t in I;"
        self.write("one.aut", 'des (0, 1, 1)\n(0, "?a", 0)\n')
        tests = self.lockstep(*self.command(free, ["one.aut"])).stdout.splitlines()
        self.assertGreater(len(tests), 30)
        self.yields("".join(f"{test} in I;" for test in reversed(tests)), *tests, model=["one.aut"])

    def test_names_in_quotes(self):
        self.yields('var buy: Coin; buy == "PRICE" => <coin(buy)> <"buy" with _> in I;', f"<coin(3)> {TICKET}")

    def test_a_negative_test_does_not_repeat_a_positive_one(self):
        self.yields("<cancel> in I; not <cancel> in I;", "not <cancel>", model=[*TILL, "--negative"])

    def test_uniformity_keeps_a_value_for_a_negative_test(self):
        self.yields(
            "uniformity(k) => <coin(k) with ticket> in I;", "not <coin(1) with ticket>", model=[*TILL, "--negative"]
        )

    def test_each_user_of_a_hypothesis_gets_a_value(self):
        one = "helper P; uniformity(k), k < 5 => <coin(k)> in P;"
        sale, none = "t in P => t <buy with ticket, refund(0)> in {};", "t in P => t <buy> in I;"
        tests = ["<coin(1)> <buy>", f"<coin(3)> {TICKET}"]
        self.yields(one + sale.format("I"), tests[1])
        self.yields(one + sale.format("I") + none, *tests)
        self.yields(one + "intention J;" + none + sale.format("J"), *tests)
        self.yields(one + "helper Q; t in Q => t in I;" + none + sale.format("Q"), *tests)
        self.yields(one.replace("uni", "subuni") + sale.format("I") + none, *tests)
        self.yields("helper P; uniformity(u), trace(u), nbEvents(u) == 1 => u in P;" + sale.format("I") + none, *tests)

    def test_a_recursion_may_continue_its_branches(self):
        grow = "helper H; <buy> in H; t in H => t and <coin(1)> in H; t in H => t . <buy> in H;"
        self.yields(
            grow + "t in H, nbEvents(t) <= 4, depth(t) == 2, not sequence(t) => t in I;",
            "<buy> <buy> and <coin(1)>",
            "<buy> <buy> and <coin(1)> <buy>",
            "(<buy> <buy> and <coin(1)>) and <coin(1)>",
        )
        marked = grow.replace("t in H => t .", "§t in H => t .")
        self.refused(marked + "§t in H, depth(t) < 3 => t in I;", "must be listed", "sequence(t)")


class Mistakes(Intentions):
    def test_syntax(self):
        self.refused("<buy> in I §<buy> in I; <buy §in I; var x §Coin;", "expected ';'", "expected '>'", "expected ':'")
        self.refused("k §= 1 => T in I; k == 1 §-> T in I;", "compare with '=='", "expected '=>'")
        self.refused(
            "<buy> §or <cancel> in I; <buy> . §in I; <buy>§;", "no 'or'", "expected a formula", "expected 'in'"
        )

    def test_declarations(self):
        self.refused(
            "helper §I; var §t, §T: input; var c: §Coins;", "twice", "cannot be the name", "did you mean 'Coin'"
        )
        self.refused("T in §J; t in §J => t in I; §I in I;", "unknown intention", "cannot stand in a formula")
        self.write("x.satel", "helper H; T in H;")
        self.assertIn("no intention that yields", self.mistake("suite", *TILL, "x.satel")["message"])

    def test_events(self):
        self.refused(
            "<§cancl> <buy with §tickt> <§ticket> in I;", "did you mean 'cancel'", "'ticket'?", "<input with output>"
        )
        self.refused(
            "<§coin> <coin(§9)> <buy with ticket, §o> in I;", "takes 1 argument", "not a value", "beside other"
        )
        self.refused(
            "§buy in I; <§o> <buy with §i> <coin(§b)> in I;", "angle brackets", "expected an input", "expected a number"
        )

    def test_conditions(self):
        self.refused(
            "§nbevents(t) < 3, §c > 1, §k => T in I;", "did you mean 'nbEvents'", "'var c: KIND;'", "expected a Boolean"
        )
        self.refused("nbEvents(§k) < 3, §t < 3, k == §b => T in I;", "expected a formula")
        self.refused("§forall x in 0..1: true => T in I; t == §if b then t else u => t in I;", "not supported")
        self.refused("var c: Channel; §c < inner => T in I;", "no operation '<'", model=PANEL)
        self.refused(
            "uniformity(§3, k, §k), b or §uniformity(n) => T in I;", "not a variable", "already", "between commas"
        )

    def test_recursions_without_end(self):
        self.refused(BUYS + "§t in H => t in I;", "recursion of 'H' in 't'", "nbEvents(t) <= 5")
        self.refused("T in I; §t in I => t <buy> in I;", "helper I;")
        self.refused(BUYS + "§t in H, nbEvents(t) <= 20000 => t in I;", "at most 10,000")
        self.refused("helper H; T in H; t in H => not t in H; §t in H, nbEvents(t) < 3 => t in I;", "without events")
        self.refused("depth(§t) < 3 => t in I;", "the formula 't'", "'depth' leaves")

    def test_variables_without_end(self):
        self.refused("§k > 0 => T in I; §n < 0 => T in I;", "'k < 10'", "'n >= 0'")
        self.refused("§k >= 0, k < 2000000 => T in I;", "more than 1,000,000 values")
        self.refused("<request(inner, §_) with _> in I; <§i> in I;", "use a variable", "'request' has", model=PANEL)
        self.refused("trace(§t), nbEvents(t) < 3 => t in I;", "the inputs in 't'", model=PANEL)

    def test_outputs_that_the_model_does_not_bind(self):
        self.refused("not <mark with time(§k)> in I;", "'not' would try", model=TIMER)
        self.refused("<mark with §o> in I;", "negative tests would try", model=[*TIMER, "--negative"])
        self.refused("nbEvents(§t) < 3 => t in I;", "trace(t)", model=TIMER)
        self.refused("helper H; <mark with §_> and T in H; t in H => t <tick> in I;", "listed without", model=TIMER)

    def test_unsupported_memberships(self):
        self.refused("T in I; not §t in I, t == <buy> => t in I;", "part of this recursion")
        self.refused("helper H; uniformity(k) => <coin(k)> in H; §<buy> in H => T in I;", "uniformity hypothesis")

    def test_no_mutation_crashes(self):
        words = re.findall(r"\w+|=>|[<>=!]=|\S", BUYS + "t in H, nbEvents(t) <= 2, subuniformity(k), o != [] => "
                           "t . (<coin(k)> <buy with o> and not <cancel with refund(k + 1)>) in I;")
        generator = random.Random(1)
        for _ in range(80):
            changed = list(words)
            for _ in range(generator.randint(1, 2)):
                changed[generator.randrange(len(changed))] = generator.choice([*words, "", "_", '"x"', "u"])
            command = [LOCKSTEP, *self.command(" ".join(changed), TILL), "--timeout", "1"]
            done = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=PATIENCE, check=False)
            self.assertIn(done.returncode, [PASS, ERROR, INCONCLUSIVE], changed)


class Warnings(Intentions):
    def test_an_intention_without_tests_gets_its_reason(self):
        for text, reason in [
            ("", "no axiom ends with 'in I;'"),
            ("t in I => <buy> t in I;", "no formula to start from"),
            ("nbEvents(t) < 0 => t in I;", "no formula meets the bounds on 't'"),
            ("k > 4 => <coin(k)> in I;", "no values meet"),
            ("<coin(1)> <cancel> in I;", "after '<coin(1)>' the model has <cancel with refund(1)>"),
            ("not <buy> in I;", "refutes its formulas, for example at 'not <buy>'"),
            ("intention J; <buy> in I; <buy> in J;", "other intentions have the same tests"),
            ("helper H; T in H; T in I;", "no intention uses the helper 'H'"),
        ]:
            with self.subTest(text):
                self.assertIn(reason, self.lockstep(*self.command(text, TILL)).stderr)
        self.assertIn("does not take 'Release'", self.lockstep(*self.command("<Release> in I;", ["m.pedal"])).stderr)

    def test_a_sample_that_may_have_lost_a_value(self):
        ways = "subuniformity(§n), n >= 0 => <coin(3)> <coin(n / 400) with _> in I;"
        self.warns(ways, "tried only 1,000 values of 'n'", "<coin(3)> <coin(1)>")
        bounded = ways.replace("§n)", "n), n < 2000")
        self.yields(bounded, "<coin(3)> <coin(1)>", "<coin(3)> <coin(3) with refund(3)>")
        self.warns("uniformity(§n) => <coin(n / 4000)> in I; T in I;", "one that gives a test", "T")
        self.yields("uniformity(n), n >= 4000 => <coin(n / 4000)> in I;", "<coin(1)>")
        done = self.lockstep(*self.command("uniformity(n) => <coin(n / 4000)> in I;", TILL))
        self.assertIn("the others were not tried", done.stderr)
        self.assertNotIn("no values meet", done.stderr)

    def test_a_user_that_no_single_value_serves(self):
        first = "<coin(1)> <cancel with refund(1)>"
        one = "helper P; uniformity(k), k in [1, 2, 3] => <coin(k)> in P; t in P => t in I;"
        three = "var v: formula; t in P, u in P, v in P, t != u, u != v, t != v => §t u v in I;"
        self.warns(one.replace("(k)>", "(k)> <cancel with _>") + three, "no positive test from 'uniformity(k)'", first)
        alone = one.replace("t in P => t in I;", "T in I;")
        self.warns(alone + "t in P, u in P, t != u => §t u in I;", "several together", "T")

    def test_numbers_without_a_numeral(self):
        self.write(
            "put.hall",
            "algebra A { sort Nat = zero | succ(Nat) bound 2 numerals zero, succ }\n"
            "input put(Nat)\ncomponent C { data x: Nat = 0 states S on put(n) set x := n }\n",
        )
        model = ["put.hall", *TIMER[1:]]
        words = "'Nat' has no numeral for 10001"
        self.warns("var m: Nat; §m > 9999, m < 10003 => <put(m - 10000)> in I;", words, "<put(0)>", model=model)
        self.warns("k in [0, 10001] => <§put(k)> in I;", words, "<put(0)>", model=model)
        self.yields("k in [0, 5] => <put(k - 5)> in I;", "<put(0)>", model=model)

    def test_several_outputs_that_the_model_cannot_give(self):
        words = "tests with several outputs"
        listed = "helper H; <buy with §o> and T in H; t in H => <coin(3)> t <cancel with _> in I; T in I;"
        self.warns(listed, words, "T")
        self.warns("T in I; <coin(3)> (not <cancel with §o> and <buy with o>) in I;", words, "T")
        self.warns("helper H; <buy with §_> in H; T in I; t in H => not t and <coin(3)> t in I;", words, "T")
        self.yields("helper H; <buy with o> in H; t in H => <coin(3)> t <buy> in I;", f"<coin(3)> {TICKET} <buy>")

    def test_a_mark_in_the_wrong_place(self):
        self.write("late.aut", 'des (0, 1, 1)\n(0, "a?", 0)\n')
        self.assertIn("in front: write '?a'", self.mistake(*self.command("T in I;", ["late.aut"]))["hint"])


class Limits(Intentions):
    def test_large_files_within_the_limits(self):
        self.yields("<buy>" * 10_000 + " in I;", " ".join(["<buy>"] * 10_000))
        self.yields("".join(f"k == {n} => <coin(k)> in I;" for n in range(4, 10_004)), "<coin(4)>")
        chain = "".join(f"helper H{n}; t in H{n + 1} => t in H{n};" for n in range(998))
        self.yields(chain + "helper H998; <buy> in H998; t in H0 => t in I;", "<buy>")

    def test_past_the_limits(self):
        doubling = "".join(f"helper H{n + 1}; t in H{n} => t t in H{n + 1};" for n in range(70))
        for text, words in [
            ("(" * 2000 + "T" + ")" * 2000 + " in I;", "1000 levels"),
            ("(<buy> and <buy>)" * 40 + " in I;", "10,000 operators"),
            ("helper H; " + "<buy>" * 6000 + " in H; t in H => t t in I;", "10,000 operators"),
            (doubling + "helper H0; not T in H0; t in H70 => t in I;", "10,000 operators"),
        ]:
            with self.subTest(words):
                self.assertIn(words, self.mistake(*self.command(text, TILL))["message"])
