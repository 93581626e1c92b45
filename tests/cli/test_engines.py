"""The choice of an engine, slicing, and what the reports say about both."""

import json
import signal
import subprocess
import xml.etree.ElementTree as ElementTree

from charts import ChartCase
from support import FAIL, INCONCLUSIVE, PATIENCE, SANITIZER, TO_DEADLOCK, Case, counter, megabytes, read_until, switches
from test_unknowns import FORK, FORK_VERDICTS

ENGINES = ["explicit", "bdd", "smt"]
SYMBOLIC = ["bdd", "smt"]

# `inc` has an error the third time. Nothing else depends on `n`.
OVERFLOW = """\
input inc, flip
var n: 0..2 = 0
var lit: bool = false
parallel Both {
  state Counter { state Counting { on inc { n := n + 1 } } }
  state Lamp { state Shining { on flip { lit := not lit } } }
}
"""


def given(*properties):
    return [word for text in properties for word in ("--property", text)]


class Choice(Case):
    def test_each_engine_gives_the_same_verdicts_and_is_named(self):
        for engine in ENGINES:
            with self.subTest(engine):
                results = self.answer("check", "m.pedal", "--engine", engine, status=FAIL)["results"]
                self.assertEqual(
                    [(result["verdict"], result["trace"], result["engine"]) for result in results],
                    [("fail", TO_DEADLOCK, engine), ("pass", None, engine)],
                )

    def test_the_text_names_all_but_the_explicit_engine(self):
        self.assertIn("(after 4 steps)", self.lockstep("check", "m.pedal", status=FAIL).stdout)
        for engine in SYMBOLIC:
            text = self.lockstep("check", "m.pedal", "--engine", engine, status=FAIL).stdout
            self.assertIn(f"(after 4 steps; {engine}", text)

    def test_a_small_model_is_left_to_the_explicit_engine(self):
        self.assertEqual(self.answer("explore", "m.pedal")["engine"], "explicit")

    def test_a_vast_model_needs_no_option(self):
        model = self.write("vast.pedal", switches(80))
        answer = self.answer("explore", model)
        self.assertEqual((answer["states"], answer["transitions"]), (str(2**81), str(81 * 2**80)))
        self.assertEqual((answer["engine"], answer["complete"]), ("bdd", True))
        everything = " and ".join(f"b{i}" for i in range(80))
        answer = self.answer("check", model, *given("no deadlock", f"reachable {everything}"))
        self.assertEqual(len(answer["results"][1]["trace"]), 159)
        self.assertIn(answer["results"][1]["engine"], SYMBOLIC)
        self.assertNotIn("reason", answer)

    def test_max_states_selects_the_explicit_engine(self):
        model = self.write("vast.pedal", switches(80))
        self.assertEqual(self.answer("explore", model, "--max-states", "9", status=INCONCLUSIVE)["engine"], "explicit")
        self.assertEqual(self.answer("explore", model, "--max-states", "9", "--engine", "auto")["engine"], "bdd")
        (warning,) = self.answer("explore", "m.pedal", "--max-states", "2", "--engine", "bdd")["warnings"]
        self.assertIn("--max-states", warning["message"])

    def test_the_others_take_over_when_memory_ends_the_explicit_search(self):
        model = self.write("vast.pedal", switches(80))
        self.assertEqual(self.answer("explore", model, "--max-memory", megabytes(40))["states"], str(2**81))

    def test_options_that_do_not_suit_the_engine(self):
        for arguments, word in [
            (["explore", "m.pedal", "--engine", "smt"], "smt"),
            (["explore", "m.pedal", "--engine", "bdd", "-o", "m.aut"], "--output"),
            (["check", "m.pedal", "--engine", "bdd", "--save-graph", "g.aut"], "--save-graph"),
            (["check", "m.pedal", "--engine", "bdd", "--depth", "3"], "--depth"),
            (["check", "m.pedal", "--depth", "deep"], "deep"),
            (["reduce", "m.pedal", "--by", "strong", "-o", "m.aut", "--engine", "bdd"], "bdd"),
        ]:
            with self.subTest(arguments):
                self.assertIn(word, self.mistake(*arguments)["message"])

    def test_a_notation_without_a_kernel_is_refused(self):
        model = self.write("g.aut", 'des (0,1,1)\n(0,"a",0)\n')
        for engine in SYMBOLIC:
            self.assertRegex(self.mistake("check", model, "--engine", engine)["message"], rf"'{engine}'.*\.aut")
        self.assertEqual(self.answer("check", model, "--engine", "auto")["results"][0]["engine"], "explicit")

    def test_a_property_that_an_engine_cannot_take_is_named(self):
        arguments = ["check", "m.pedal", "--engine", "smt", *given("ctl AG EF Down", "reachable Down")]
        refused, taken = self.answer(*arguments, "--junit", "j.xml", status=INCONCLUSIVE)["results"]
        self.assertEqual((refused["verdict"], taken["verdict"]), ("inconclusive", "pass"))
        self.assertIn(refused["reason"], self.lockstep(*arguments, status=INCONCLUSIVE).stdout)
        errors = ElementTree.fromstring(self.read("j.xml")).iter("error")
        self.assertEqual([error.get("message") for error in errors], [refused["reason"]])

    def test_a_bound_that_was_only_reached(self):
        arguments = ["check", self.write("c.pedal", counter(12)), "--depth", "5"]
        (result,) = self.answer(*arguments, status=INCONCLUSIVE)["results"]
        self.assertEqual((result["engine"], result["depth"]), ("smt", 5))
        self.assertIn("5 steps", self.lockstep(*arguments, status=INCONCLUSIVE).stdout)

    def test_hidden_actions_and_saved_traces(self):
        for engine in ENGINES:
            with self.subTest(engine):
                options = ["--engine", engine, "--hide", "output", "--save-trace", "t.trace"]
                result = self.answer("check", "m.pedal", *options, status=FAIL)["results"][0]
                self.assertEqual(result["trace"], ["Press", "tau", "Jam", "tau"])
                replayed = self.answer("simulate", "m.pedal", "--hide", "output", "--trace", "t.trace")
                self.assertEqual(replayed["state"], result["state"])

    def test_what_follows_an_error_in_a_step_is_not_reached(self):
        text = "input go\nvar n: 0..1 = 0\nstate A { on go goto B { n := 1 / n } }\nstate B { on go goto A }\n"
        for engine in ["explicit", "bdd"]:
            warnings = self.answer("explore", self.write("e.machine", text), "--engine", engine)["warnings"]
            self.assertIn("the state 'B' is unreachable", [warning["message"] for warning in warnings], engine)

    def test_a_misspelt_action_gets_one_warning(self):
        for engine in ENGINES:
            arguments = ["check", "m.pedal", "--engine", engine, *given("never Jamm", "always false")]
            messages = [warning["message"] for warning in self.answer(*arguments, status=FAIL)["warnings"]]
            self.assertEqual(messages.count("the model has no action 'Jamm'"), 1, engine)


class Slicing(Case):
    def test_each_engine_says_what_it_dropped(self):
        model = self.write("vast.pedal", switches(40))
        for engine in ENGINES:
            with self.subTest(engine):
                arguments = ["check", model, "--engine", engine, *given("always b0 or b1 or not b1")]
                (result,) = self.answer(*arguments)["results"]
                self.assertEqual(result["slice"]["dropped_variables"], [f"b{i}" for i in range(2, 40)])
                self.assertEqual(result["slice"]["dropped_actions"], [f"Flip{i}" for i in range(2, 40)])
                self.assertRegex(self.lockstep(*arguments).stdout, r"slice 1\)\n\nSlice 1 keeps 2 of 40 bits. .*b2")

    def test_it_can_be_turned_off(self):
        arguments = ["check", self.write("vast.pedal", switches(40)), "--no-slice", *given("always b0 or not b0")]
        self.answer(*arguments, "--max-states", "1000", status=INCONCLUSIVE)
        self.assertNotIn("slice", self.answer(*arguments, "--engine", "bdd")["results"][0])

    def test_a_loop_is_completed_on_the_whole_model(self):
        model = self.write("s.pedal", switches(3))
        (result,) = self.answer("check", model, "--engine", "bdd", *given("ltl F b0"), status=FAIL)["results"]
        self.assertEqual(result["slice"]["dropped_variables"], ["b1", "b2"])
        self.assertGreater(len(result["loop"]), 0)
        self.assertEqual([result["loop"].count(f"Flip{i}") % 2 for i in range(3)], [0, 0, 0])

    def test_a_next_step_may_be_one_that_changes_only_dropped_variables(self):
        model = self.write("s.pedal", switches(3))
        self.answer("check", model, "--engine", "bdd", *given("ctl EX not b0", "expect fail ltl X X b0"))

    def test_an_error_fails_the_check_whatever_the_slice(self):
        model = self.write("o.machine", OVERFLOW)
        traces = []
        for engine in ENGINES:
            answer = self.answer("check", model, "--engine", engine, *given("reachable lit"), status=FAIL)
            traces += [result["trace"] for result in answer["results"] if result["name"] == "no runtime error"]
        self.assertEqual(traces, [["tau", "inc"] * 3] * 3)

    def test_an_endless_slice_holds_up_no_other(self):
        names = [f"s{i}" for i in range(90)]
        model = counter(60).replace("Tick\n", "Tick Set\n", 1).replace("variables:", "variables: " + " ".join(names))
        model = model.replace("Init:", "Init: " + "".join(f"{name} := false;" for name in names))
        model += "Rule: Set guard: true do: " + "".join(f"{name} := true;" for name in names)
        asked = given("always not b59", f"always not ({' and '.join(names)})")
        limit = "30s" if SANITIZER else "6s"
        answer = self.answer("check", self.write("c.pedal", model), "--engine", "smt", "--timeout", limit, *asked, status=FAIL)
        self.assertEqual([result["trace"] for result in answer["results"]], [None, ["Set"]])


class Unknowns(ChartCase):
    def test_no_verdict_rests_on_a_guess(self):
        expected = FORK_VERDICTS | {"no deadlock": "inconclusive"}
        on_states = {text: verdict for text, verdict in expected.items() if not text.startswith(("ltl", "ctl", "mcf"))}
        for engine, verdicts in [("smt", on_states), ("bdd", expected)]:
            for options in [[], ["--no-slice"]]:
                with self.subTest(engine=engine, options=options):
                    results = self.results(self.chart(FORK), list(verdicts), "--engine", engine, *options)
                    self.assertEqual(dict(zip(verdicts, (result["verdict"] for result in results))), verdicts)
                    self.assertTrue(all(result["reason"] for result in results if result["verdict"] == "inconclusive"))


class Limits(Case):
    """No engine gets to the deadlock of this counter."""

    def setUp(self):
        super().setUp()
        model = counter(60).replace("variables:", "variables: unread").replace("Init:", "Init: unread := true;")
        self.write("c.pedal", model)

    def test_the_time_limit_keeps_what_was_decided(self):
        for engine in [*SYMBOLIC, "auto"]:
            with self.subTest(engine):
                options = ["--engine", engine, "--timeout", "2s", *given("reachable b0", "no deadlock")]
                answer = self.answer("check", "c.pedal", *options, status=INCONCLUSIVE)
                self.assertIn("time", answer["reason"])
                self.assertEqual([result["verdict"] for result in answer["results"]], ["pass", "inconclusive"])

    def test_an_interrupt_ends_each_engine(self):
        for engine in [*SYMBOLIC, "auto"]:
            with self.subTest(engine):
                process = self.start("check", "c.pedal", "--json", "--engine", engine)
                read_until(process.stderr.fileno(), "never read")  # the model is loaded
                self.assertRaises(subprocess.TimeoutExpired, process.wait, 0.5)
                process.send_signal(signal.SIGINT)
                answer = json.loads(process.communicate(timeout=PATIENCE)[0])
                self.assertEqual(process.returncode, INCONCLUSIVE)
                self.assertIn("interrupt", answer["reason"])
