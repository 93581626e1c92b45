"""Models in a user's language under the commands: labels, variables, faults, limits and derivations."""

import signal

from support import FAIL, INCONCLUSIVE, PATIENCE, Case, lines

# A counter that wraps at the model's number. `up` answers with the new count.
COUNTER = """\
language Counter
files ".counter"
syntax Model = Model: "count" "to" Limit
syntax Limit = Limit: Number
type State = Idle(Int) | Due(Int)
function initial(): State
  initial() = Idle(0);
relation next(Limit, Int) -> Int
rule Rise: n < top --- next(Limit(top), n) -> n + 1
rule Wrap: next(Limit(n), n) -> 0
relation step(State) -> (Label, State)
rule Up: Model(limit) = model, next(limit, n) -> m --- step(Idle(n)) -> (Input("up"), Due(m))
rule Tell: step(Due(n)) -> (Output("now({n})"), Idle(n))
"""
VARIABLES = """\
function variables(): [(Text, Domain)]
  variables() = [("count", Integers(0, 20)), ("phase", Words(["idle", "due"]))];
function value(State, Text): Text
  value(Idle(n), x) = if x == "count" then "{n}" else "idle";
  value(Due(n), x) = if x == "count" then "{n}" else "due";
"""
LABELS = """\
relation labels() -> Label
rule Inputs: labels() -> Input("up")
rule Outputs: n in 0 .. 30 --- labels() -> Output("now({n})")
"""
THREE = lines("des (0, 6, 6)", *(f'({2 * n}, "?up", {2 * n + 1})\n({2 * n + 1}, "!now({(n + 1) % 3})", {(2 * n + 2) % 6})' for n in range(3)))  # fmt: skip
HUGE = 10**15


class Models(Case):
    def model(self, language=COUNTER, top=2):
        return [self.write("m.counter", f"count to {top}\n"), "--language", self.write("c.lang", language)]

    def test_the_state_space_is_the_same_with_and_without_listed_labels(self):
        self.write("three.aut", THREE)
        for language in [COUNTER, COUNTER + LABELS]:
            answer = self.answer("explore", *self.model(language))
            self.assertEqual((answer["states"], answer["transitions"]), (6, 6))
            self.answer("compare", "three.aut", *self.model(language), "--by", "strong")
            self.answer("compare", "three.aut", *self.model(language, 3), "--by", "trace", status=FAIL)

    def test_a_counterexample_can_be_replayed_as_it_says(self):
        model = self.model(COUNTER + VARIABLES)
        answer = self.answer("check", *model, "--property", "always count < 2 or phase == due", status=FAIL)
        self.assertEqual(answer["results"][0]["trace"], ["up", "now(1)", "up", "now(2)"])
        self.assertIn("count = 2", self.execute(["sh", "-c", answer["results"][0]["replay"]], 0).stdout)
        self.answer("check", *model, "--property", "ltl G F count == 0")

    def test_a_plain_check_decides_the_properties_that_the_language_lists(self):
        own = 'function properties(): [(Text, Text)] properties() = [("low", "always count < 3")];\n'
        self.answer("check", *self.model(COUNTER + VARIABLES + own, 2))
        results = self.answer("check", *self.model(COUNTER + VARIABLES + own, 3), status=FAIL)["results"]
        self.assertEqual([(r["name"], r["verdict"]) for r in results], [("no deadlock", "pass"), ("low", "fail")])
        self.assertIn("'count'", self.mistake("check", *self.model(COUNTER + own))["message"])

    def test_listed_labels_let_an_endless_model_run_and_fail(self):
        model = self.model(COUNTER + VARIABLES + LABELS, HUGE)
        self.assertEqual(self.lockstep("run", *model, stdin="up\nup\n").stdout, "now(1)\nnow(2)\n")
        self.answer("check", *model, "--property", "always count < 7", status=FAIL)

    def test_what_lies_beyond_the_labels_or_a_domain_is_no_pass(self):
        model = self.model(COUNTER + VARIABLES + LABELS, HUGE)
        self.assertIn("'now(31)'", self.lockstep("check", *model, status=INCONCLUSIVE).stdout)
        done = self.lockstep("check", *model, "--property", "always count != 25", status=INCONCLUSIVE)
        self.assertIn("'count' is 21", done.stdout)

    def test_the_search_for_labels_obeys_limits(self):
        model = self.model(top=HUGE)
        self.assertIn("'labels'", self.answer("explore", *model, "--max-states", "99", status=INCONCLUSIVE)["reason"])
        self.assertIn("time limit", self.answer("explore", *model, "--timeout", "0.2", status=INCONCLUSIVE)["reason"])

    def test_an_interrupt_ends_a_long_derivation(self):
        slow = "rule Slow: all = 1 .. 3000, x in all, y in all, x + y == n --- step(Idle(n)) -> (Tau, Idle(0))\n"
        process = self.start("run", *self.model(COUNTER + LABELS + slow, 20))
        process.stdin.write(b"#sync\n" + b"up\n" * 1000)
        self.assertEqual(process.stdout.readline(), b"#sync\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), INCONCLUSIVE)

    def test_a_fault_is_shown_in_the_language_and_in_the_model(self):
        model = self.model(COUNTER.replace("-> n + 1", "-> n + 1 + 0 / (1 - n)") + LABELS)
        for command in [["check"], ["simulate", "--steps", "up", "up"]]:
            first, second = self.answer(command[0], *model, *command[1:], status=2)["diagnostics"]
            self.assertEqual((first["file"], first["line"]), ("c.lang", 9))
            self.assertIn("'Rise'", first["hint"])
            self.assertEqual((second["file"], second["line"], second["column"]), ("m.counter", 1, 10))

    def test_texts_that_are_no_labels_are_refused(self):
        for label, cause in [
            ('Input("")', "cannot be a label"),
            ('Input("#sync")', "cannot be a label"),
            ('Input("tau")', "its own meaning"),
            ('Input("now(1)")', "two directions"),
        ]:
            model = self.model(COUNTER.replace('Input("up")', label))
            self.assertIn(cause, self.mistake("explore", *model)["message"])

    def test_a_fault_that_no_construct_explains_still_names_the_model(self):
        model = self.model(COUNTER.replace('Output("now({n})")', 'Output("now({1 / (2 - n)})")'))
        self.assertEqual([d["file"] for d in self.answer("explore", *model, status=2)["diagnostics"]], ["c.lang", "m.counter"])

    def test_a_value_outside_its_words_is_refused(self):
        model = self.model(COUNTER + VARIABLES.replace('else "due"', 'else "late"'))
        self.assertIn("'late'", self.mistake("check", *model, "--property", "always phase == idle")["message"])

    def test_several_languages_are_told_apart_by_their_files(self):
        other = self.write("o.lang", COUNTER.replace(".counter", ".other").replace('"count" "to"', '"upto"'))
        both = [*self.model(), "--language", other]
        self.answer("compare", self.write("m.other", "upto 2"), *both, "--by", "strong")
        self.assertIn("none of the languages", self.mistake("explore", self.write("m.x", ""), *both[1:])["message"])
        self.assertIn("--language", self.mistake("explore", "m.counter")["hint"])

    def test_a_step_shows_its_derivation(self):
        steps = ["--steps", "up", "now(1)", "up", "now(0)", "--derivations"]
        wrap = ['Up: step(Idle(1)) -> (Input("up"), Due(0))', "  Wrap: next(Limit(1), 1) -> 0"]
        self.assertEqual(self.answer("simulate", *self.model(top=1), *steps)["derivations"][2], wrap)
        shown = self.lockstep("simulate", *self.model(top=1), "--rename", "up=more", stdin="more\nmore\nwhy 3\n").stdout
        self.assertIn(lines(*(f"  {line}" for line in wrap)), shown)
        self.assertIn("not supported", self.mistake("simulate", "m.pedal", stdin="Press\nwhy\n")["message"])
