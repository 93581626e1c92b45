"""The mu-calculus in `check`: `.mcf` files, what is refused, data, warnings and evidence."""

import shlex

from support import FAIL, INCONCLUSIVE, PASS, PLAIN_SEARCH, TO_DEADLOCK, Case, lines, switches

# A buffer that may retry for ever while it holds d1.
BUFFER = lines(
    "des (0,5,3)", '(0,"read(d1)",1)', '(1,"retry(3)",1)', '(1,"send(d1)",0)', '(0,"read(d2)",2)', '(2,"send(d2)",0)'
)


class Mcf(Case):
    def setUp(self):
        super().setUp()
        self.write("buffer.aut", BUFFER)

    def check(self, formula, *options, model="buffer.aut", status=PASS):
        return self.answer("check", model, self.write("f.mcf", formula), *options, status=status)

    def result(self, *arguments, **options):
        return self.check(*arguments, **options)["results"][0]

    def refusal(self, formula):
        return self.mistake("check", "buffer.aut", self.write("f.mcf", formula))

    def verdicts(self, *cases, **options):
        for formula, status in cases:
            with self.subTest(formula):
                self.check(formula, status=status, **options)


class Files(Mcf):
    def test_the_property_is_named_after_the_file(self):
        answer = self.answer("check", "buffer.aut", self.write("no deadlock.v2.mcf", "[true*] <true> true"))
        self.assertEqual([result["name"] for result in answer["results"]], ["no deadlock.v2"])

    def test_line_ends_byte_order_marks_and_comments(self):
        text = lines("% café, \"half a quote, /* and more", "[true* . % true", "\tretry(3)]", "false % && true")
        for mark in ["", "\ufeff"]:
            for end in ["\n", "\r\n", "\r"]:
                for last in [end, ""]:
                    with self.subTest(mark=mark, end=end, last=last):
                        result = self.result(mark + text.rstrip().replace("\n", end) + last, status=FAIL)
                        self.assertEqual(result["trace"], ["read(d1)", "retry(3)"])

    def test_mistakes_are_located(self):
        for text, column, message in [
            ("[true* false", 8, "expected ']'"),
            ("nu X . [true] Y", 15, "unknown fixed point 'Y'"),
            ("nu X(n: Nat = 0) . X", 20, "takes 1 argument"),
            ("val(1 == true)", 10, "where a number is needed"),
            ("forall n: Nat . val(n < N)", 25, "'N'"),
            ("[(tau . tau) && tau] false", 2, "regular formula"),
            ("true true", 6, "expected"),
        ]:
            with self.subTest(text):
                mistake = self.refusal(f"\ufeff% first\r\n{text}\r\n")
                self.assertEqual((mistake["file"], mistake["line"], mistake["column"]), ("f.mcf", 2, column))
                self.assertIn(message, mistake["message"])

    def test_a_file_without_a_formula(self):
        for text in ["", "% only a comment\n"]:
            with self.subTest(text):
                self.assertIn("expected a formula", self.refusal(text)["message"])

    def test_refusals_name_the_construct(self):
        for text, name in [
            ("nu X . !X", "not monotone in 'X'"),
            ("mu X . X => false", "not monotone in 'X'"),
            ("[tau @ 1] false", "'@'"),
            ("delay @ 1", "'delay'"),
            ("yaled", "'yaled'"),
            ("sup n: Nat . true", "quantitative"),
            ("true + false", "quantitative"),
            ("val(1)", "quantitative"),
            ("forall r: Real . true", "'Real'"),
            ("forall s: Set(Nat) . true", "sets"),
            ("forall s: Bag(Nat) . true", "bags"),
            ("val(1 in {1})", "sets"),
            ("forall f: Nat -> Nat . true", "function sorts"),
            ("val((lambda n: Nat . true)(1))", "'lambda'"),
            ("val(b whr b = true end)", "'whr'"),
            ("map n: Nat; eqn n = 1; form true;", "'map'"),
            ("val(valid(1))", "function 'valid'"),
        ]:
            with self.subTest(text):
                mistake = self.refusal(text)
                self.assertIn(name, mistake["message"])
                self.assertEqual((mistake["file"], mistake["line"]), ("f.mcf", 1))

    def test_a_constant_of_the_specification_is_refused_as_one(self):
        for text in ["val(1 < N)", "nu X(m: Mode = SelfTest) . true", "val(SelfTest == SelfTest)"]:
            with self.subTest(text):
                mistake = self.refusal(text)
                self.assertIn("user-defined constant", f"{mistake['message']} {mistake['hint']}")

    def test_deep_nesting_is_refused(self):
        for frame, opening, closing in [
            ("{}", "(", ")"),
            ("{}", "!", ""),
            ("{}", "[true]", ""),
            ("{}", "nu X . ", ""),
            ("{}", "true => ", ""),
            ("[{}] true", "(", ")*"),
            ("val({})", "(", ")"),
            ("val({})", "true == ", ""),
        ]:
            with self.subTest(frame=frame, opening=opening):
                mistake = self.refusal(frame.format(opening * 20000 + "true" + closing * 20000))
                self.assertIn("nested", mistake["message"])

    def test_length_is_not_depth(self):
        self.check(" && ".join(["<true> true"] * 5000))
        result = self.result("[" + " . ".join(["true"] * 2000) + "] false", status=FAIL)
        self.assertEqual(len(result["trace"]), 2000)


class Precedence(Mcf):
    def test_connectives(self):
        self.verdicts(
            ("false => false => false", PASS),
            ("true || false && false", PASS),
            ("[retry(3)] true && false", FAIL),
            ("!true || true", PASS),
            ("forall b: Bool . val(b) || val(!b)", PASS),
        )

    def test_a_binder_after_an_operator_ends_at_a_looser_one(self):
        """The verdicts are mCRL2's, which reads `[a] mu X . f && g` as `([a] mu X . f) && g`."""
        self.verdicts(
            ("[retry(3)] mu X . true && false", FAIL),
            ("[retry(3)] forall b: Bool . true && false", FAIL),
            ("<retry(3)> nu X . false || true", PASS),
            ("!exists b: Bool . false || true", PASS),
            ("false && mu X . false || true", PASS),
            ("true || exists b: Bool . true => false", FAIL),
            ("<false && exists b: Bool . false || read(d1)> true", PASS),
            ("val(false && forall b: Bool . false || true)", PASS),
        )

    def test_a_binder_after_an_operator_takes_in_one_that_is_no_looser(self):
        self.verdicts(
            ("true && forall b: Bool . val(b) && val(b)", FAIL),
            ("true => forall b: Bool . val(b) => val(b)", PASS),
            ("true => nu X . true && X", PASS),
        )

    def test_regular_formulas(self):
        self.verdicts(
            ("<!read(d1)* . retry(3)> true", FAIL),
            ("<read(d1) || retry(3)* . send(d1)> true", PASS),
            ("<retry(3)+ + read(d1)> true", PASS),
            ("<retry(3) . true + read(d1)> true", PASS),
            ("<retry(3)+ . true> true", FAIL),
        )

    def test_data(self):
        for text in [
            "7 div 2 * 2 == 1",
            "1 - 2 - 3 == -4",
            "-7 div 2 == -4",
            "-7 mod 2 == 1",
            "1 |> [2] ++ [3] == [1, 2, 3]",
        ]:
            self.verdicts((f"val({text})", PASS))


class Data(Mcf):
    def test_quantifiers_that_a_val_or_the_labels_bound(self):
        self.verdicts(
            ("forall n: Nat . [true* . retry(n)] val(n == 3)", PASS),
            ("forall n: Int . [true* . retry(n + 5)] val(n >= 0)", FAIL),
            ("exists n: Nat . val(n < 1000 && n * n == 961)", PASS),
            ("forall d: D . [true* . read(d) . (!send(d))* . read(d)] false", PASS),
        )

    def test_val_reads_the_models_variables(self):
        self.verdicts(("[true*] val(Jammed => Down)", PASS), ("[true*] val(!Jammed)", FAIL), model="m.pedal")

    def test_a_sort_that_must_be_declared(self):
        formula = "forall d: D . <read(d)> true"
        self.assertIn("sort D", self.result(formula, status=INCONCLUSIVE)["reason"])
        self.verdicts(
            (f"sort D = struct d1 | d2; form {formula};", PASS),
            (f"sort D = struct d1 | d2 | d3; form {formula};", FAIL),
        )

    def test_what_is_unknown_is_inconclusive(self):
        for formula, reason in [
            ("forall n: Nat . val(n mod 2 == 0 || n mod 2 == 1)", "'n'"),
            ("nu X(l: List(Nat) = [1]) . [true] X(l ++ l)", "still growing"),
            ("nu X(n: Nat = 0) . [true] X(n - 1)", "-1 is not a Nat"),
            ("val(head([]) == 1)", "undefined"),
            ("val(1 div 0 == 0)", "undefined"),
            ("val(exp(2, 62) * 4 == exp(2, 62) * 8)", "unbounded"),
        ]:
            with self.subTest(formula):
                self.assertIn(reason, self.result(formula, status=INCONCLUSIVE)["reason"])

    def test_what_is_unknown_need_not_matter(self):
        self.verdicts(("val(head([]) == 1) || true", PASS), ("val(head([]) == 1) && false", FAIL))
        result = self.result("nu X(n: Nat = 0) . val(n < 50) && [true] X(n + 1)", status=FAIL)
        self.assertEqual(len(result["trace"]), 50)

    def test_a_time_limit_ends_endless_data(self):
        for formula in ["nu X(n: Nat = 0) . [true] X(n + 1)", "forall n: Nat . exists m: Nat . val(m > n)"]:
            with self.subTest(formula):
                self.assertIsNone(self.result(formula, "--timeout", "100ms", status=INCONCLUSIVE)["trace"])


class Warnings(Mcf):
    def test_a_missing_action_and_the_nearest(self):
        warning = self.check("[true* . rettry(3)] false")["warnings"][0]
        self.assertEqual((warning["file"], warning["line"], warning["column"]), ("f.mcf", 1, 10))
        self.assertIn("the model has no action 'rettry", warning["message"])
        self.assertIn("'retry", warning["hint"])

    def test_arguments_that_no_label_has(self):
        for action in ["retry", "retry(4)", "read(d3)"]:
            with self.subTest(action):
                warning = self.check(f"[true* . {action}] false")["warnings"][0]
                self.assertEqual(warning["message"], f"the model has no action '{action}'")

    def test_a_premise_that_never_holds(self):
        warning = self.check("[read(d1) . read(d2)] <true> true")["warnings"][0]
        self.assertEqual(warning["message"], "the premise 'read(d1) . read(d2)' never holds")

    def test_liveness_that_holds_because_of_a_deadlock(self):
        formula = "[true* . Jam] mu X . ([!Release] X)"
        self.assertIn("the model can deadlock", self.check(formula, model="m.pedal")["warnings"][0]["message"])

    def test_meaningful_success_has_none(self):
        self.assertEqual(self.check("[true* . read(d2)] <send(d2)> true")["warnings"], [])


class Evidence(Mcf):
    def test_safety_has_a_shortest_trace(self):
        result = self.result("[true*] <true> true", model="m.pedal", status=FAIL)
        self.assertEqual((result["trace"], result["loop"]), (TO_DEADLOCK, None))

    def test_liveness_has_a_lasso_that_replays(self):
        for options in [[], ["--save-trace", "t.trace"]]:
            with self.subTest(options):
                result = self.result("forall d: D . [true* . read(d)] mu X . [!send(d)] X", *options, status=FAIL)
                self.assertEqual((result["trace"], result["loop"]), (["read(d1)"], ["retry(3)"]))
                self.assertEqual(self.answer(*shlex.split(result["replay"])[1:])["trace"], ["read(d1)", "retry(3)"])

    def test_a_possibility_has_a_witness(self):
        self.assertEqual(self.result("<true* . send(d2)> true")["trace"], ["read(d2)", "send(d2)"])

    def test_evidence_that_branches_breaks_the_formula_too(self):
        formula = "<true* . send(d1) . send(d2)> true"
        self.assertEqual(self.result(formula, "--evidence", "out", status=FAIL)["graph"]["file"], "out/f.aut")
        self.check(formula, model="out/f.aut", status=FAIL)

    def test_a_file_can_be_expected_to_fail(self):
        self.assertIs(self.result("[true] false", "--expect-fail", "f")["expected_to_fail"], True)

    def test_a_shallow_violation_ends_the_search(self):
        answer = self.check("[true* . Flip7] false", model=self.write("huge.pedal", switches(40)), status=FAIL)
        self.assertEqual(answer["results"][0]["trace"], ["Flip7"])
        self.assertLess(answer["states"], 1_000_000)

    def test_no_verdict_from_a_part_of_the_model(self):
        self.write("huge.pedal", switches(40))
        for formula in ["[true*] <true> true", "[true* . Flip0 . Flip1] false", "<true*> [true] false"]:
            with self.subTest(formula):
                answer = self.check(formula, *PLAIN_SEARCH, "--max-states", "2000", model="huge.pedal", status=INCONCLUSIVE)
                self.assertFalse(answer["complete"])

    def test_it_is_the_same_at_any_number_of_threads(self):
        self.write("wide.pedal", switches(12))
        formula = "[true*] (val(b3 && b7 && b11) => nu X . mu Y . ([Flip0] X && [!Flip0] Y))"
        one, *more = [self.check(formula, "--threads", n, model="wide.pedal", status=FAIL) for n in ["1", "2", "5"]]
        self.assertEqual(more, [one, one])
