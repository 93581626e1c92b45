"""`compare` and `reduce`: their verdicts, evidence and files, and the options that change labels."""

import json
import re

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, PASS, PEDAL, STANDBY, Case, lines, switches

EQUIVALENCES = ["strong", "branching", "divergence", "weak", "trace", "weak-trace"]
REFINEMENTS = ["simulation", "trace-inclusion", "weak-trace-inclusion", "failures", "failures-divergences", "ioco"]
WITH_FORMULA = ["strong", "branching", "divergence", "weak", "simulation"]
STRONG = ["strong", "trace", "simulation", "trace-inclusion"]

LATE_CHOICE = "0 a 1; 1 b 2; 1 c 2"
EARLY_CHOICE = "0 a 1; 0 a 2; 1 b 3; 2 c 3"

# Release no longer ends the radiation.
STUCK = PEDAL.replace("OutputType := Standby; OutputPlane := NONE;", "")


class Systems(Case):
    def aut(self, name, steps):
        """Writes steps such as `0 a 1; 1 b 0`."""
        found = [re.fullmatch(r"(\d+) (.+) (\d+)", step).groups() for step in steps.split("; ")]
        states = 1 + max(int(state) for source, _, target in found for state in (source, target))
        rows = (f'({source},"{label}",{target})' for source, label, target in found)
        return self.write(name, lines(f"des (0,{len(found)},{states})", *rows))

    def pair(self, left, right):
        return self.aut("left.aut", left), self.aut("right.aut", right)

    def compare(self, left, right, relation, *options, status=PASS):
        return self.answer("compare", *self.pair(left, right), "--by", relation, *options, status=status)

    def labels(self, name):
        return sorted(re.findall(r'^\(\d+, ?"?(.*?)"?, ?\d+\)$', self.read(name), re.MULTILINE))


class Verdicts(Systems):
    def test_a_system_is_related_to_itself(self):
        for relation in EQUIVALENCES + REFINEMENTS:
            with self.subTest(relation):
                answer = self.compare("0 ?a 1; 1 !x 0; 1 ?a 1", "0 ?a 1; 1 !x 0; 1 ?a 1", relation)
                members = [answer[name] for name in ["relation", "only_left", "only_right", "formula", "trace"]]
                self.assertEqual(members, [relation, [], [], None, None])

    def test_only_the_strong_relations_see_an_inert_step(self):
        for relation in EQUIVALENCES + REFINEMENTS:
            with self.subTest(relation):
                self.compare("0 tau 1; 1 !x 2", "0 !x 1", relation, status=FAIL if relation in STRONG else PASS)

    def test_a_refinement_has_a_direction(self):
        self.compare(EARLY_CHOICE, LATE_CHOICE, "simulation")
        self.compare(LATE_CHOICE, EARLY_CHOICE, "simulation", status=FAIL)
        self.compare(LATE_CHOICE, EARLY_CHOICE, "failures")
        self.compare(EARLY_CHOICE, LATE_CHOICE, "failures", status=FAIL)

    def test_a_model_equals_its_state_space_and_no_other(self):
        self.lockstep("explore", "m.pedal", "-o", "m.aut")
        self.write("stuck.pedal", STUCK)
        for relation in EQUIVALENCES + REFINEMENTS:
            with self.subTest(relation):
                self.answer("compare", "m.aut", "m.pedal", "--by", relation)
                self.answer("compare", "stuck.pedal", "m.aut", "--by", relation, status=FAIL)

    def test_junit_has_the_verdict(self):
        self.answer("compare", *self.pair(LATE_CHOICE, EARLY_CHOICE), "--by=trace", "--junit=r.xml")
        self.assertEqual(self.junit_problems("r.xml"), [])
        text = self.lockstep("compare", "left.aut", "right.aut", "--by=strong", "--junit=r.xml", status=FAIL).stdout
        self.assertEqual(self.junit_problems("r.xml"), [("fail", text.splitlines()[-1])])
        self.assertIn("is an input", self.mistake("compare", "left.aut", "right.aut", "--by=trace", "--junit=right.aut")["message"])

    def test_ioco_allows_anything_after_an_unspecified_input(self):
        self.compare("0 ?a 0; 0 ?b 1; 1 !x 0; 1 ?a 1; 1 ?b 1", "0 ?a 0", "ioco")


class Evidence(Systems):
    def test_a_saved_formula_holds_in_left_and_fails_in_right(self):
        for relation in WITH_FORMULA:
            with self.subTest(relation):
                answer = self.compare(LATE_CHOICE, EARLY_CHOICE, relation, "--save-formula", "f.mcf", status=FAIL)
                self.assertIsNone(answer["trace"])
                self.assertIn(answer["formula"], self.read("f.mcf"))
                self.answer("check", "left.aut", "f.mcf")
                self.answer("check", "right.aut", "f.mcf", status=FAIL)

    def test_a_bisimulation_shows_a_plain_trace_too(self):
        answer = self.compare("0 a 1; 1 b 2", "0 a 1", "strong", status=FAIL)
        self.assertEqual(answer["trace"], ["a", "b"])
        shown = self.lockstep("compare", "left.aut", "right.aut", "--by", "strong", status=FAIL).stdout
        self.assertIn(answer["formula"], shown)

    def test_a_step_that_only_one_side_takes(self):
        answer = self.compare("0 a 1; 1 b 2", "0 a 1; 1 b 2; 1 c 2", "trace", "--save-trace", "t", status=FAIL)
        members = [answer[name] for name in ["trace", "ending", "side", "allowed", "formula"]]
        self.assertEqual(members, [["a", "c"], "step", "right", ["b"], None])
        self.assertEqual(self.read("t"), lines("a", "c"))

    def test_a_refusal(self):
        answer = self.compare("0 a 1; 1 tau 2; 1 b 2", "0 a 1; 1 b 2", "failures", status=FAIL)
        self.assertEqual((answer["trace"], answer["ending"], answer["side"]), (["a"], "refusal", "left"))
        self.assertIn("b", answer["refused"])

    def test_a_divergence(self):
        answer = self.compare("0 a 1; 1 tau 1", "0 a 1", "failures-divergences", status=FAIL)
        self.assertEqual((answer["trace"], answer["ending"], answer["side"]), (["a"], "divergence", "left"))

    def test_an_unexpected_silence(self):
        answer = self.compare("0 ?a 0", "0 ?a 1; 1 !x 0", "ioco", status=FAIL)
        self.assertEqual((answer["trace"], answer["allowed"]), (["?a", "delta"], ["!x"]))

    def test_each_side_shows_its_own_source_lines(self):
        command = ["compare", self.write("stuck.pedal", "\n" * 10 + STUCK), "m.pedal", "--by", "trace-inclusion"]
        answer = self.answer(*command, status=FAIL)
        self.assertEqual((answer["trace"], answer["allowed"]), (["Press", FLUO, "Release", FLUO], [STANDBY]))
        for side, numbers in [("left", [14, 15]), ("right", [4, 5])]:
            self.assertEqual([step["line"] for step in answer[side]["steps"] if "line" in step], numbers)
        shown = self.lockstep(*command, status=FAIL).stdout
        self.assertRegex(shown, r"Release.*\b15\b")
        self.assertRegex(shown, r"Release.*\b5\b")

    def test_each_run_replays_with_its_hidden_steps(self):
        self.write("it's stuck.pedal", STUCK)
        command = ["compare", "it's stuck.pedal", "m.pedal", "--by", "weak-trace-inclusion", "--hide", "Press"]
        answer = self.answer(*command, status=FAIL)
        self.assertEqual(answer["trace"], [FLUO, "Release", FLUO])
        for side, length in [("left", 4), ("right", 3)]:
            with self.subTest(side):
                run = answer[side]
                replayed = json.loads(self.execute(["sh", self.write("r.sh", run["replay"] + " --json")], PASS).stdout)
                self.assertEqual(len(run["trace"]), length)
                self.assertEqual((replayed["trace"], replayed["state"]), (run["trace"], run["state"]))


class Labels(Systems):
    def test_marks_count_only_within_one_notation(self):
        self.compare("0 ?a 1", "0 a 1", "strong", status=FAIL)
        self.aut("marked.aut", f"0 ?Flip0 1; 1 !{STANDBY} 0")
        self.answer("compare", self.write("s.pedal", switches(1)), "marked.aut", "--by", "strong")

    def test_hiding_takes_a_name_or_a_whole_label(self):
        left = "0 log(1) 1; 1 log(2) 2; 2 a 3"
        self.compare(left, "0 a 1", "branching", status=FAIL)
        self.compare(left, "0 a 1", "branching", "--hide", "log")
        self.compare(left, "0 log(2) 1; 1 a 2", "branching", "--hide", "log(1)")

    def test_hiding_keeps_the_rest_of_a_multi_action(self):
        self.compare("0 a|log 1", "0 a 1", "strong", "--hide", "log")

    def test_renaming_takes_a_name_an_argument_or_a_whole_label(self):
        for renaming, right in [("put=set", "set(red)"), ("red=green", "put(green)"), ("put(red)=stop", "stop")]:
            with self.subTest(renaming):
                self.compare("0 put(red) 1", f"0 {right} 1", "strong", "--rename", renaming)
                self.compare(f"0 {right} 1", "0 put(red) 1", "strong", "--rename", renaming)

    def test_renaming_comes_before_hiding(self):
        self.compare("0 a 1", "0 tau 1", "strong", "--hide", "b", "--rename", "a=b")

    def test_outputs_gives_plain_labels_a_direction(self):
        left, right = "0 a 0; 0 x 0", "0 a 0"
        self.compare(left, right, "ioco", status=ERROR)
        self.compare(left, right, "ioco", "--outputs", "a")
        self.assertEqual(self.compare(left, right, "ioco", "--outputs", "x", status=FAIL)["trace"], ["x"])

    def test_a_name_that_neither_side_has_gets_a_warning(self):
        command = ["compare", *self.pair("0 log 1; 1 a 2", "0 a 1"), "--by", "weak", "--hide"]
        self.assertNotIn("warning", self.lockstep(*command, "log").stderr)
        self.assertRegex(self.lockstep(*command, "log,absent").stderr, "warning.*absent")
        self.assertRegex(self.lockstep(*command, "log", "--rename", "absent=b").stderr, "warning.*absent")

    def test_ioco_warns_of_an_implementation_that_refuses_an_input(self):
        command = ["compare", *self.pair("0 ?a 1; 1 ?b 0", "0 ?a 0; 0 ?b 0"), "--by", "ioco"]
        self.assertRegex(self.lockstep(*command).stderr, "warning.*input")
        self.assertNotIn("warning", self.lockstep("compare", "right.aut", "left.aut", "--by", "ioco").stderr)

    def test_different_alphabets_are_reported_first(self):
        answer = self.compare("0 begin 1; 1 colour 2", "0 begin 1; 1 color 2", "trace", status=FAIL)
        self.assertEqual((answer["only_left"], answer["only_right"]), (["colour"], ["color"]))
        shown = self.lockstep("compare", "left.aut", "right.aut", "--by", "trace", status=FAIL).stdout
        self.assertLess(max(shown.index("colour"), shown.index("color")), shown.index("begin"))

    def test_explore_hides_and_renames(self):
        model = self.aut("m.aut", "0 a 1; 0 b 1; 1 c 0")
        answer = self.answer("explore", model, "--hide", "a,b", "--rename", "c=d", "-o", "out.aut")
        self.assertEqual((answer["states"], answer["transitions"], self.labels("out.aut")), (2, 2, ["d", "tau"]))

    def test_check_hides(self):
        command = ["check", self.aut("m.aut", "0 a 1; 1 tau 0"), "--property", "mcf <tau>true"]
        self.answer(*command, status=FAIL)
        self.answer(*command, "--hide", "a")


class Reducing(Systems):
    def test_each_equivalence_gives_its_least_system(self):
        model = self.aut("m.aut", "0 tau 1; 1 a 2; 1 a 3; 2 tau 2; 4 b 0")
        for relation, states, labels in [
            ("strong", 4, ["a", "a", "tau", "tau"]),
            ("branching", 2, ["a"]),
            ("divergence", 3, ["a", "a", "tau"]),
            ("weak", 2, ["a"]),
            ("trace", 3, ["a", "tau", "tau"]),
            ("weak-trace", 2, ["a"]),
        ]:
            with self.subTest(relation):
                answer = self.answer("reduce", model, "--by", relation, "-o", "out.aut")
                self.assertEqual((answer["states"], answer["transitions"]), (states, len(labels)))
                self.assertEqual(self.labels("out.aut"), labels)
                self.answer("compare", model, "out.aut", "--by", relation)
                self.answer("reduce", "out.aut", "--by", relation, "-o", "again.aut")
                self.assertEqual(self.read("again.aut"), self.read("out.aut"))

    def test_a_view_of_a_model_is_drawn(self):
        model = self.write("s.pedal", switches(3))
        answer = self.answer("reduce", model, "--by", "branching", "--hide", "output", "-o", "out.dot")
        counts = [answer[name] for name in ["states", "transitions", "states_before", "transitions_before"]]
        self.assertEqual(counts, [1, 3, 16, 32])
        self.assertIn("digraph", self.read("out.dot"))
        self.assertEqual(sorted(re.findall(r"Flip\d", self.read("out.dot"))), ["Flip0", "Flip1", "Flip2"])


class Limits(Systems):
    def test_a_comparison_past_the_limit_is_inconclusive(self):
        model = self.write("s.pedal", switches(10))
        for relation in EQUIVALENCES + REFINEMENTS:
            with self.subTest(relation):
                self.answer("compare", model, model, "--by", relation, "--max-states", "100", status=INCONCLUSIVE)

    def test_a_reduction_past_the_limit_writes_nothing(self):
        model = self.write("s.pedal", switches(10))
        self.answer("reduce", model, "--by", "strong", "--max-states", "100", "-o", "out.aut", status=INCONCLUSIVE)
        self.assertEqual(self.files(), ["m.pedal", model])

    def test_the_limit_bounds_determinisation(self):
        # It takes 2^12 sets of states to know which of the last 12 labels were `a`.
        steps = ["0 a 0", "0 b 0", "0 a 1", "12 c 13"] + [f"{i} {a} {i + 1}" for i in range(1, 12) for a in "ab"]
        command = ["reduce", self.aut("m.aut", "; ".join(steps)), "--by", "trace", "-o", "out.aut"]
        self.answer(*command, "--max-states", "100", status=INCONCLUSIVE)
        self.assertEqual(self.files(), ["m.aut", "m.pedal"])
        self.assertEqual(self.answer(*command)["states"], 2**12 + 1)

    def test_an_early_difference_in_a_huge_model_is_found(self):
        left, right = self.write("left.pedal", switches(41)), self.write("right.pedal", switches(40))
        answer = self.answer("compare", left, right, "--by", "trace-inclusion", "--max-memory", "1G", status=FAIL)
        self.assertEqual(answer["trace"], ["Flip40"])


class Usage(Systems):
    def test_an_unknown_relation_gets_a_suggestion(self):
        mistake = self.mistake("compare", "m.pedal", "m.pedal", "--by", "brnching")
        self.assertIn("brnching", mistake["message"])
        self.assertIn("branching", mistake["hint"])

    def test_a_refinement_cannot_reduce(self):
        for relation in REFINEMENTS:
            with self.subTest(relation):
                self.assertIn(relation, self.mistake("reduce", "m.pedal", "--by", relation, "-o", "out.aut")["message"])
                self.assertEqual(self.files(), ["m.pedal"])

    def test_incomplete_commands_are_errors(self):
        self.mistake("compare", "m.pedal", "--by", "strong")
        self.mistake("compare", "m.pedal", "m.pedal", "--by", "strong", "--rename", "Press")
        self.assertEqual(self.mistake("compare", "m.pedal", "absent.aut", "--by", "strong")["file"], "absent.aut")


class AwkwardLabels(Case):
    def compare(self, left, right, by, *options, status):
        for name, steps in [("l.aut", left), ("r.aut", right)]:
            self.write(name, f"des (0,{len(steps)},4)\n" + "".join(f'({s},"{a}",{t})\n' for s, a, t in steps))
        return self.answer("compare", "l.aut", "r.aut", "--by", by, *options, status=status)

    def test_ioco_matches_marked_labels_with_unmarked_ones(self):
        answer = self.compare([(0, "?a", 1), (1, "!y", 0)], [(0, "a", 1), (1, "x", 0)], "ioco", "--outputs=x", status=1)
        self.assertEqual(answer["trace"], ["?a", "!y"])

    def test_ioco_warns_of_divergence(self):
        answer = self.compare([(0, "tau", 0)], [(0, "!x", 0)], "ioco", status=0)
        self.assertIn("for ever", answer["warnings"][0]["message"])

    def test_a_multi_action_has_no_order(self):
        self.compare([(0, "a|b(1, 2)", 0)], [(0, "b(1,2) | a", 0)], "strong", status=0)

    def test_unreachable_labels_are_no_difference(self):
        answer = self.compare([(0, "a", 0), (2, "b", 2)], [(0, "a", 0)], "strong", status=0)
        self.assertEqual(answer["only_left"], [])
