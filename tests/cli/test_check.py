"""`check`: which properties it decides, its counterexamples, and the commands that replay them."""

import json
import re

from support import FAIL, FLUO, PASS, PEDAL, TO_DEADLOCK, XRAY, Case, counter, lines, switches


def verdicts(answer):
    return [(result["name"], result["verdict"]) for result in answer["results"]]


class Properties(Case):
    def test_by_default_deadlock_freedom_and_the_models_own(self):
        answer = self.answer("check", "m.pedal", status=FAIL)
        self.assertEqual(verdicts(answer), [("no deadlock", "fail"), ("asked", "pass")])
        self.assertEqual((answer["states"], answer["transitions"], answer["complete"]), (6, 6, True))

    def test_given_properties_replace_the_default(self):
        self.write("a.props", "// first\nproperty one: reachable\n  Jammed /* soon */ and Down\n")
        self.write("b.props", "property two: always Jammed => Down; property three: reachable Down")
        answer = self.answer(
            "check", "m.pedal", "a.props", "b.props", "--property", "four: always true", "--property", "reachable true"
        )
        self.assertEqual(verdicts(answer), [(n, "pass") for n in ["one", "two", "three", "four", "reachable true"]])
        self.assertEqual(answer["results"][0]["property"], "reachable Jammed and Down")

    def test_verdicts_and_shortest_traces(self):
        for text, status, trace in [
            ("always Jammed implies Down", PASS, None),
            ("always not Jammed", FAIL, ["Press", FLUO, "Jam"]),
            ("always Down", FAIL, []),
            ("reachable Down", PASS, ["Press"]),
            ("reachable not Down", PASS, []),
            ("reachable OutputType == Series", FAIL, None),
            ("no deadlock", FAIL, TO_DEADLOCK),
        ]:
            with self.subTest(text):
                (result,) = self.answer("check", "m.pedal", "--property", text, status=status)["results"]
                self.assertEqual((result["trace"], result["loop"]), (trace, None))

    def test_the_search_ends_once_all_is_decided(self):
        model = self.write("s.pedal", switches(40))
        answer = self.answer("check", model, "--property", "reachable b1 and b39", "--max-states", "1M")
        self.assertFalse(answer["complete"])
        self.assertNotIn("reason", answer)

    def test_mistakes_in_properties_have_their_place(self):
        self.write("p.props", "property a: always Down\nproperty b: always Jamed\n")
        found = self.mistake("check", "m.pedal", "p.props")
        self.assertEqual((found["file"], found["line"], found["column"]), ("p.props", 2, 20))
        self.assertIn("Jammed", found["hint"])
        self.assertEqual(self.mistake("check", "m.pedal", "--property", "always OutputType")["column"], 8)

    def test_a_file_without_properties_is_no_pass(self):
        self.assertEqual(self.mistake("check", "m.pedal", self.write("p.props", "// none\n"))["file"], "p.props")

    def test_two_properties_with_one_name(self):
        self.write("p.props", "property a: always Down\nproperty a: always true\n")
        self.assertEqual(self.mistake("check", "m.pedal", "p.props")["line"], 2)

    def test_the_xray_handler_holds_and_its_faulty_variant_does_not(self):
        self.assertTrue(self.answer("check", XRAY / "handler.pedal")["complete"])
        answer = self.answer("check", XRAY / "faulty.pedal", status=FAIL)
        (failed,) = [result for result in answer["results"] if result["verdict"] == "fail"]
        self.assertEqual(failed["state"]["OutputType"], "Fluo")
        self.assertEqual(sum(name.endswith("Pedal") and value == "true" for name, value in failed["state"].items()), 3)

    def test_results_do_not_depend_on_the_threads(self):
        self.write("s.pedal", switches(15))
        self.write("s.props", f"property deep: always not ({' and '.join(f'b{i}' for i in range(2, 12))})")
        for arguments in [[XRAY / "faulty.pedal"], ["s.pedal", "s.props"]]:
            with self.subTest(arguments):
                shown = {self.lockstep("check", *arguments, "--threads", n, status=FAIL).stdout for n in "1238"}
                self.assertEqual(len(shown), 1, shown)


class Counterexamples(Case):
    def replay(self, command):
        """The JSON answer of a printed command, run by a shell."""
        return json.loads(self.execute(["sh", self.write("replay.sh", command + " --json")], PASS).stdout)

    def test_each_step_shows_its_label_line_and_changes(self):
        shown = self.lockstep("check", "m.pedal", status=FAIL).stdout
        self.assertRegex(
            shown,
            r"1 +Press +line 4 +Down = true, OutputType = Fluo, OutputPlane = FR\n +2 +output\(Fluo, FR\)\n"
            r" +3 +Jam +line 6 +Jammed = true\n +4 +output\(Fluo, FR\)\n",
        )

    def test_steps_and_state_in_json(self):
        result = self.answer("check", "m.pedal", "--property", "always not Jammed", status=FAIL)["results"][0]
        self.assertEqual(
            result["steps"][1:],
            [{"label": FLUO, "changes": {}}, {"label": "Jam", "line": 6, "changes": {"Jammed": "true"}}],
        )
        self.assertEqual(result["state"], {"Down": "true", "Jammed": "true", "OutputType": "Fluo", "OutputPlane": "FR"})

    def test_the_printed_command_replays_whatever_the_file_names(self):
        for name in ["plain", "two words", "it's", 'a "b"', "$HOME *;", "pédale", "-dash"]:
            for saving in [[], [f"--save-trace={name}.trace"], [f"--evidence={name}"]]:
                with self.subTest(name=name, saving=saving):
                    model = self.write(name + ".pedal", PEDAL)
                    shown = self.lockstep("check", *saving, "--", model, status=FAIL).stdout
                    self.assertEqual(self.replay(re.search("Replay: (.*)", shown)[1])["trace"], TO_DEADLOCK)

    def test_the_replay_ends_exactly_where_the_trace_does(self):
        for text in ["always Down", "always not Down", "always not Jammed"]:
            with self.subTest(text):
                result = self.answer("check", "m.pedal", "--property", text, status=FAIL)["results"][0]
                replayed = self.replay(result["replay"])
                self.assertEqual((replayed["trace"], replayed["state"]), (result["trace"], result["state"]))

    def test_a_deep_counterexample_is_saved_and_replayed(self):
        model = self.write("c.pedal", counter(12))
        result = self.answer("check", model, "--save-trace", "t", status=FAIL)["results"][0]
        self.assertEqual(len(result["trace"]), 2 * 4095)
        self.assertEqual(self.replay(result["replay"])["trace"], result["trace"])

    def test_a_counterexample_too_long_for_a_command_line_still_replays(self):
        self.write("c.pedal", counter(13).replace("Tick", "Tick" * 100))
        result = self.answer("check", "c.pedal", status=FAIL)["results"][0]
        self.assertTrue(self.replay(result["replay"])["trace"] == result["trace"])

    def test_save_trace_prefers_a_counterexample_to_a_witness(self):
        witness = ["check", "m.pedal", "--save-trace", "t", "--property", "reachable Down"]
        self.lockstep(*witness)
        self.assertEqual(self.read("t"), "Press\n")
        self.lockstep(*witness, "--property", "no deadlock", status=FAIL)
        self.assertEqual(self.read("t"), lines(*TO_DEADLOCK))

    def test_save_trace_writes_nothing_without_a_trace(self):
        self.lockstep("check", "m.pedal", "--property", "always true", "--save-trace", "t")
        self.assertEqual(self.files(), ["m.pedal"])

    def test_evidence_has_a_file_for_each_trace(self):
        given = [f"--property={text}" for text in ["down: reachable Down", "always true", "no deadlock"]]
        self.lockstep("check", "m.pedal", *given, "--evidence", "out/new", status=FAIL)
        self.assertEqual(self.files("out/new"), ["down.trace", "property-3.trace"])
        self.assertEqual(self.read("out/new/down.trace"), "Press\n")
        self.assertEqual(self.read("out/new/property-3.trace"), lines(*TO_DEADLOCK))
