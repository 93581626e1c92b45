"""`crosscheck` on languages that users define, and the pedal notation defined again as one."""

from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, PEDAL, XRAY, Case

PEDAL_LANG = str(XRAY.parent / "pedal" / "pedal.lang")
HALL = XRAY.parent / "hall"
COPY = "cp {model} {out}"

# Each rule adds to the one number; `wrap` is where it starts again.
ADDER = """\
language Adder
files ".add"
syntax Model = Model: "wrap" Number Rule*
syntax Rule = Rule: "on" Name "add" Expr ";"
syntax Expr = Sum: Expr "+" Expr left > Product: Expr "*" Expr left > Constant: Number | "(" Expr ")"
function eval(Expr): Int
  eval(Sum(a, b)) = eval(a) + eval(b);
  eval(Product(a, b)) = eval(a) * eval(b);
  eval(Constant(n)) = n;
function initial(): Int
  initial() = 0;
relation step(Int) -> (Label, Int)
rule Add: Model(wrap, rules) = model, Rule(a, e) in rules --- step(n) -> (Input("{a}({n})"), (n + eval(e)) % wrap)
"""
POSITIVE = 'check Model(0, _) error "it cannot wrap at 0"\n'
UNBOUNDED = ADDER.replace("(n + eval(e)) % wrap", "n + 1").replace("Model(wrap,", "Model(_,").replace("(a, e)", "(a, _)")


class OneModel(Case):
    def setUp(self):
        super().setUp()
        self.write("adder.lang", ADDER)
        self.write("m.add", "wrap 3 on a add 1 + 1;")

    def crosscheck(self, *arguments, **options):
        return self.answer("crosscheck", "m.add", "--language", "adder.lang", *arguments, **options)["artifacts"]

    def test_compiled_rules_are_held_against_the_interpreter(self):
        (row,) = self.crosscheck()
        self.assertEqual((row["name"], row["detail"]), ("compiled rules", "strongly bisimilar on all 3 states"))

    def test_an_artifact_in_the_language_or_in_a_built_in_notation(self):
        self.write("same.add", "wrap 3 on a add 5;")
        self.write("other.add", "wrap 3 on a add 1 * 1;")
        self.lockstep("explore", "same.add", "--language", "adder.lang", "-o", "same.aut")
        rows = self.crosscheck("--artifact", "same.add", "--artifact", "same.aut", "--artifact", "other.add", status=FAIL)
        self.assertEqual([row["verdict"] for row in rows], ["pass", "pass", "fail"])

    def test_a_limit_gives_no_verdict(self):
        self.write("adder.lang", UNBOUNDED)
        self.lockstep("crosscheck", "m.add", "--language", "adder.lang", "--max-states", "50", status=INCONCLUSIVE)


class RandomModels(Case):
    def campaign(self, language, count, *arguments, **options):
        self.write("l.lang", language)
        return self.answer("crosscheck", "--random", str(count), "--language", "l.lang", *arguments, **options)

    def test_models_pass_the_checks_and_use_every_production(self):
        answer = self.campaign(ADDER + POSITIVE, 10)
        self.assertEqual((answer["models"], answer["faulty"], answer["constructs"]["missing"]), (10, 0, []))
        self.assertGreater(answer["non_trivial"], 7)

    def test_a_generator_that_drops_brackets_is_caught_and_the_model_shrunk(self):
        self.write("flat.sh", "tr -d '()' < $1 > $2/flat.add")
        generator = ["--generator", "sh flat.sh {model} {out}"]
        answer = self.campaign(ADDER + POSITIVE, 100, *generator, status=FAIL)
        self.assertRegex(answer["model"], r"\Awrap \d\s+on \w+ add (\d \* )?\(\d [+*] \d\)( \* \d)*;\n\Z")
        alone = self.campaign(ADDER + POSITIVE, 1, *generator, "--seed", str(answer["seed"]), status=FAIL)
        self.assertEqual(alone["model"], answer["model"])

    def test_a_fault_in_the_rules_is_shown_with_its_model(self):
        answer = self.campaign(ADDER.replace("% wrap", "% (wrap - wrap)").replace("Rule*", "Rule+"), 3, status=INCONCLUSIVE)
        self.assertEqual((answer["models"], answer["faulty"]), (0, 3))
        self.assertIn("l.lang:13: ", answer["fault"])
        self.assertIn("wrap", answer["faulty_model"])

    def test_one_fault_among_sound_models_is_no_pass(self):
        answer = self.campaign(ADDER, 40, status=INCONCLUSIVE)
        self.assertTrue(answer["non_trivial"] > 0 and answer["faulty"] > 0)

    def test_infinite_models_are_skipped_and_counted(self):
        answer = self.campaign(UNBOUNDED.replace("Rule*", "Rule+"), 3, status=INCONCLUSIVE)
        self.assertEqual((answer["models"], answer["too_large"]), (0, 3))

    def test_values_that_double_are_too_large(self):
        language = ADDER[: ADDER.index("function initial")] + (
            "function initial(): [Int] initial() = [0];\n"
            "relation step([Int]) -> (Label, [Int]) rule Double: step(xs) -> (Tau, xs ++ xs)"
        )
        self.assertEqual(self.campaign(language, 1, status=INCONCLUSIVE)["too_large"], 1)

    def test_models_that_do_nothing_are_no_pass(self):
        answer = self.campaign(ADDER + 'check Rule(_, _) error "no rules"', 3, status=INCONCLUSIVE)
        self.assertEqual((answer["models"], answer["non_trivial"]), (3, 0))

    def test_checks_that_nothing_passes_are_named(self):
        answer = self.campaign(ADDER + 'check Model(_, _) error "never good"', 3, status=INCONCLUSIVE)
        self.assertIn("never good", answer["reason"])

    def test_options_that_do_not_fit(self):
        for more in [["--to", "c"], ["--notation", "machine"], ["--language", "l.lang"]]:
            self.campaign(ADDER, 1, *more, status=ERROR)

    def test_hall(self):
        answer = self.answer("crosscheck", "--random", "3", "--language", str(HALL / "hall.lang"))
        self.assertGreater(answer["constructs"]["covered"], 15)


class PedalDefinedAgain(Case):
    """Neither side has internal steps, so the branching bisimilarity that `crosscheck` proves is strong."""

    def test_the_handler(self):
        handler = str(XRAY / "handler.pedal")
        self.lockstep("explore", handler, "--language", PEDAL_LANG, "-o", "own.aut")
        self.lockstep("compare", handler, "own.aut", "--by", "strong")

    def test_properties_see_its_variables(self):
        arguments = ["check", "m.pedal", "--language", PEDAL_LANG, "--property"]
        self.lockstep(*arguments, "always OutputType == Fluo implies Down")
        self.lockstep(*arguments, "always not Jammed", status=FAIL)

    def test_own_properties_get_the_same_verdicts(self):
        def verdicts(*more):
            answer = self.answer("check", str(XRAY / "faulty.pedal"), *more, status=FAIL)
            return [(one["name"], one["verdict"]) for one in answer["results"]]

        self.assertEqual(verdicts("--language", PEDAL_LANG), verdicts())

    def test_models_of_the_built_in_generator(self):
        self.write(
            "again.sh",
            f"sed '/^property/,$d' $1 > $2/model && '{LOCKSTEP}' explore $2/model --language '{PEDAL_LANG}' -o $2/a.aut",
        )
        answer = self.answer("crosscheck", "--random", "60", "--generator", "sh again.sh {model} {out}")
        self.assertEqual((answer["models"], answer["constructs"]["missing"]), (60, []))

    def test_models_drawn_from_the_grammar(self):
        answer = self.answer("crosscheck", "--random", "12", "--language", PEDAL_LANG, "--generator", COPY)
        self.assertEqual((answer["models"], answer["constructs"]["missing"]), (12, []))

    def test_both_reject_the_same_mistakes(self):
        for old, new in [
            ("Release, Jam", "Release, Jam, Idle"),
            ("Down Jammed", "Down Jammed Press"),
            ("Down := false; Jammed", "Jammed"),
            ("Init: Down := false", "Init: Down := Jammed"),
            ("Init:", "Init: OutputPlane := FR;"),
            ("Init:", "Init: if true then fi"),
            ("Jammed := true", "Jammed := FR"),
            ("Jammed := true", "Fluo := Fluo"),
            ("guard: Down and", "guard: OutputType and"),
            ("guard: Down and", "guard: Down == Down == Down and"),
            ("guard: Down and", "guard: Press and"),
            ("Rule: Jam", "Rule: Press guard: true do: Rule: Jam"),
        ]:
            with self.subTest(new):
                self.write("wrong.pedal", PEDAL.replace(old, new, 1))
                self.mistake("explore", "wrong.pedal")
                mistakes = self.answer("explore", "wrong.pedal", "--language", PEDAL_LANG, status=ERROR)["diagnostics"]
                self.assertEqual({one["file"] for one in mistakes}, {"wrong.pedal"})
