"""CTL, LTL and patterns in `check`: warnings, limits, evidence and reports."""

import shlex
import xml.etree.ElementTree as ElementTree

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, PASS, PLAIN_SEARCH, STANDBY, TO_DEADLOCK, XRAY, Case, counter, lines, switches

# After `req` the server may `wait` for ever.
SERVER = lines("des (0,4,3)", '(0,"boot",1)', '(1,"req",2)', '(2,"wait",2)', '(2,"ack(1)",1)')
# After `fall` there is no way back to `home`, whichever way the model turns.
TRAP = lines("des (0,6,4)", "(0,home,0)", "(0,fall,1)", "(1,left,2)", "(1,right,3)", "(2,back,1)", "(3,back,1)")


class Temporal(Case):
    def setUp(self):
        super().setUp()
        self.write("server.aut", SERVER)
        self.write("trap.aut", TRAP)

    def check(self, model, text, *options, status=PASS):
        return self.answer("check", model, "--property", text, *options, status=status)

    def result(self, *arguments, **options):
        return self.check(*arguments, **options)["results"][0]


class Warnings(Temporal):
    def warning(self, model, text):
        return self.check(model, text)["warnings"][0]

    def test_a_missing_action_and_the_nearest(self):
        for text in ["never waitt", "ltl G not waitt", "ctl AG not waitt", "ltl F req assuming weak waitt"]:
            with self.subTest(text):
                warning = self.warning("server.aut", text)
                self.assertEqual(warning["message"], "the model has no action 'waitt'")
                self.assertEqual((warning["line"], warning["column"]), (1, text.index("waitt") + 1))
                self.assertIn("'wait'", warning["hint"])

    def test_arguments_that_no_label_has(self):
        self.assertEqual(self.warning("server.aut", "never ack(2)")["message"], "the model has no action 'ack(2)'")

    def test_a_premise_that_never_holds(self):
        for text in [
            "req and wait leads to ack",
            "ltl G (req and wait -> F ack)",
            "ctl AG (req and wait -> AF ack)",
            "boot precedes req and wait",
        ]:
            with self.subTest(text):
                self.assertEqual(self.warning("server.aut", text)["message"], "the premise 'req and wait' never holds")

    def test_assumptions_that_no_path_meets(self):
        for text in ["ltl F false assuming often boot", "ctl AF false assuming often boot"]:
            with self.subTest(text):
                self.assertEqual(self.warning("server.aut", text)["message"], "no path meets these assumptions")

    def test_liveness_that_holds_in_a_model_with_a_deadlock(self):
        for text in ["Press leads to output", "eventually Press", "ltl G (Press -> F output)", "ctl AF Down"]:
            with self.subTest(text):
                self.assertIn("the model can deadlock", self.warning("m.pedal", text)["message"])

    def test_meaningful_success_has_none(self):
        for model, text in [
            ("server.aut", "req leads to ack assuming weak ack"),
            ("server.aut", "req precedes ack"),
            ("server.aut", "recoverable req"),
            ("m.pedal", "never Jammed and not Down"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.check(model, text)["warnings"], [])

    def test_they_go_to_standard_error(self):
        done = self.lockstep("check", "server.aut", "--property", "never waitt")
        self.assertIn("--property:1:7: warning:", done.stderr)
        self.assertNotIn("no action", done.stdout)


class Mistakes(Temporal):
    def test_they_are_located(self):
        for text, column, message in [
            ("ltl AG Down", 5, "belong to CTL"),
            ("ctl G Down", 5, "needs 'A' or 'E'"),
            ("ltl G (Down", 12, "expected ')'"),
            ("ltl G Zebra", 7, "Zebra"),
        ]:
            with self.subTest(text):
                self.write("a.props", f"// first\nproperty p:\n{text}")
                mistake = self.mistake("check", "m.pedal", "a.props")
                self.assertEqual((mistake["file"], mistake["line"], mistake["column"]), ("a.props", 3, column))
                self.assertIn(message, mistake["message"])

    def test_deep_nesting(self):
        for logic, opening, closing in [
            ("ltl", "(", ")"),
            ("ltl", "X ", ""),
            ("ltl", "req U ", ""),
            ("ctl", "AG ", ""),
        ]:
            with self.subTest(opening):
                self.write("a.props", f"property p: {logic} {opening * 20000}req{closing * 20000}")
                self.assertIn("nested", self.mistake("check", "server.aut", "a.props")["message"])


class Limits(Temporal):
    def setUp(self):
        super().setUp()
        self.write("huge.pedal", switches(40))

    def test_no_verdict_from_a_part_of_the_model(self):
        for text in ["Flip0 leads to output", "ltl G F output", "ctl AG EF b0", "never Flip0 and Flip1"]:
            for limit in [["--max-states", "2000"], ["--timeout", "50ms"]]:
                with self.subTest(text=text, limit=limit):
                    answer = self.check("huge.pedal", text, *PLAIN_SEARCH, *limit, status=INCONCLUSIVE)
                    self.assertFalse(answer["complete"])
                    self.assertIn("limit", answer["reason"])
                    self.assertIsNone(answer["results"][0]["trace"])

    def test_the_edge_of_the_search_is_no_deadlock(self):
        self.write("long.pedal", counter(12))
        for text in ["eventually b11", "ctl AF b11", "never deadlock", "ctl AG enabled(Tick or output)"]:
            with self.subTest(text):
                result = self.result("long.pedal", text, "--max-states", "500", status=INCONCLUSIVE)
                self.assertIsNone(result["trace"])

    def test_a_shallow_violation_ends_the_search(self):
        for text in ["never Flip7", "ltl G not Flip7", "ctl AG not Flip7", "Flip0 precedes Flip7"]:
            with self.subTest(text):
                answer = self.check("huge.pedal", text, status=FAIL)
                self.assertEqual(answer["results"][0]["trace"], ["Flip7"])
                self.assertLess(answer["states"], 1_000_000)

    def test_so_does_a_shallow_loop(self):
        result = self.result("huge.pedal", "eventually Flip7", status=FAIL)
        self.assertTrue(result["loop"])
        self.assertNotIn("Flip7", result["trace"] + result["loop"])

    def test_what_is_decided_keeps_its_verdict(self):
        answer = self.check(
            "huge.pedal", "never Flip7", "--property", "ltl G F output", "--no-slice", "--max-states", "5000", status=FAIL
        )
        self.assertEqual([result["verdict"] for result in answer["results"]], ["fail", "inconclusive"])

    def test_a_very_long_run(self):
        self.write("long.pedal", counter(15))
        self.environment["TMPDIR"] = str(self.folder)
        result = self.result("long.pedal", "ltl G F Tick", status=FAIL)
        self.assertEqual((len(result["trace"]), result["loop"]), (2 * (2**15 - 1), []))


class Evidence(Temporal):
    def test_safety_has_a_shortest_trace_and_no_loop(self):
        for text in ["never ack", "ltl G not ack(_)", "ctl AG not ack(1)", "never ack between req and boot"]:
            with self.subTest(text):
                result = self.result("server.aut", text, status=FAIL)
                self.assertEqual((result["trace"], result["loop"]), (["boot", "req", "ack(1)"], None))

    def test_liveness_has_a_trace_and_a_loop(self):
        for text in ["req leads to ack", "ltl F ack", "ctl AF ack", "ctl AG (req -> AF ack)"]:
            with self.subTest(text):
                result = self.result("server.aut", text, status=FAIL)
                self.assertEqual((result["trace"], result["loop"]), (["boot", "req"], ["wait"]))

    def test_a_deadlock_is_an_empty_loop_under_any_assumption(self):
        for text in ["ltl G F Release", "ltl G F Release assuming strong Release", "ctl AG AF Release"]:
            with self.subTest(text):
                result = self.result("m.pedal", text, status=FAIL)
                self.assertEqual((result["trace"], result["loop"]), (TO_DEADLOCK, []))

    def test_a_loop_meets_the_assumptions(self):
        result = self.result("trap.aut", "ltl G F home assuming strong left, strong right", status=FAIL)
        self.assertEqual(set(result["loop"]), {"left", "right", "back"})

    def test_the_replay_command_goes_once_round_the_loop(self):
        self.write("odd.aut", lines("des (0,4,3)", '(0,"it\'s $x",1)', '(1,"-x",2)', '(2,"# loop",1)', "(0,end,0)"))
        for model, text in [
            ("server.aut", "req leads to ack"),
            ("m.pedal", "eventually Jam"),
            ("m.pedal", "ltl G F Release"),
            ("trap.aut", "eventually fall"),
            ("odd.aut", "eventually end"),
        ]:
            for options in [[], ["--save-trace", "a lasso.trace"]]:
                with self.subTest(text=text, options=options):
                    result = self.result(model, text, *options, status=FAIL)
                    replayed = self.answer(*shlex.split(result["replay"])[1:])
                    self.assertEqual(replayed["trace"], result["trace"] + result["loop"])

    def test_a_saved_lasso_loads_in_the_simulator(self):
        self.check("m.pedal", "eventually Jam", "--save-trace", "t.trace", status=FAIL)
        self.assertIn("# loop\n", self.read("t.trace"))
        replayed = self.answer("simulate", "m.pedal", stdin="load t.trace\n")
        self.assertEqual(replayed["trace"], ["Press", FLUO, "Release", STANDBY])

    def test_evidence_that_branches(self):
        result = self.result("trap.aut", "recoverable home", "--save-graph", "why.aut", status=FAIL)
        self.assertEqual((result["trace"], result["graph"]["file"]), (["fall"], "why.aut"))
        written = self.answer("explore", "why.aut")
        for count in ["states", "transitions"]:
            self.assertEqual(written[count], result["graph"][count])
        self.check("why.aut", "recoverable home", status=FAIL)
        self.check("trap.aut", "recoverable home", "--save-graph", "why.dot", status=FAIL)
        self.assertRegex(self.read("why.dot"), r"(?s)^digraph.*left.*right")

    def test_a_single_path_writes_no_graph(self):
        self.check("trap.aut", "never fall", "--save-graph", "why.aut", status=FAIL)
        self.assertNotIn("why.aut", self.files())

    def test_a_folder_of_evidence(self):
        self.write("a.props", "property safe: never fall\nproperty way_back: recoverable home\nproperty ok: ltl true")
        self.answer("check", "trap.aut", "a.props", "--property", "never left", "--evidence", "out", status=FAIL)
        self.assertEqual(self.files("out"), ["property-4.trace", "safe.trace", "way_back.aut", "way_back.trace"])
        replayed = self.answer("simulate", "trap.aut", "--trace", "out/property-4.trace")
        self.assertEqual(replayed["trace"], ["fall", "left"])

    def test_it_is_the_same_at_any_number_of_threads(self):
        command = ["check", str(XRAY / "handler.pedal"), "--json"]
        for text in ["ShotOn leads to ShotOff", "ctl AG (DoorOpen -> EG DoorOpen)", "ltl G (ShotOn -> X X ShotOff)"]:
            command += ["--property", text]
        outputs = {self.lockstep(*command, "--threads", count, status=FAIL).stdout for count in ["1", "2", "5"]}
        self.assertEqual(len(outputs), 1)


class ExpectedFailures(Temporal):
    def test_the_verdict_is_turned_round(self):
        for text, status in [("never ack", PASS), ("req precedes ack", FAIL), ("ctl AF ack", PASS)]:
            for arguments in [[f"p: expect fail {text}"], [f"p: {text}", "--expect-fail", "p"]]:
                with self.subTest(arguments):
                    self.assertIs(self.result("server.aut", *arguments, status=status)["expected_to_fail"], True)

    def test_an_undecided_one_stays_undecided(self):
        self.write("huge.pedal", switches(40))
        result = self.result("huge.pedal", "expect fail ltl G F output", "--no-slice", "--max-states", "100", status=INCONCLUSIVE)
        self.assertEqual(result["verdict"], "inconclusive")

    def test_an_unknown_name_is_a_mistake(self):
        answer = self.check("server.aut", "safe: never ack", "--expect-fail", "saef", status=ERROR)
        self.assertIn("saef", answer["diagnostics"][0]["message"])


class Junit(Temporal):
    def report(self):
        return ElementTree.parse(self.folder / "r.xml").getroot().find("testsuite")

    def test_a_case_for_each_property(self):
        self.write("huge.pedal", switches(40))
        self.write("a.props", lines(
            "property good: ctl EF b0",
            "property bad: never Flip7",
            "property open: ltl G F output",
            "property known: expect fail never Flip7",
            "property mended: expect fail ctl EF b0",
        ))  # fmt: skip
        self.answer("check", "huge.pedal", "a.props", "--no-slice", "--max-states", "5000", "--junit", "r.xml", status=FAIL)
        suite = self.report()
        self.assertEqual([suite.get(count) for count in ["tests", "failures", "errors"]], ["5", "2", "1"])
        self.assertEqual(
            [(case.get("name"), [problem.tag for problem in case]) for case in suite.iter("testcase")],
            [("good", []), ("bad", ["failure"]), ("open", ["error"]), ("known", []), ("mended", ["failure"])],
        )
        self.assertIn("Flip7", suite.find("testcase/failure").text)

    def test_markup_in_names_and_labels(self):
        model = self.write("a<&'é.aut", lines("des (0,1,1)", '(0,"<a>&]]>é",0)'))
        text = 'never "<a>&]]>é"'
        self.check(model, text, "--junit", "r.xml", status=FAIL)
        case = self.report().find("testcase")
        self.assertEqual((case.get("name"), case.get("classname")), (text, model))
        self.assertIn("<a>&]]>é", case.find("failure").text)

    def test_file_names_that_xml_cannot_hold(self):
        for name in ["bell\x07.mcf", "latin\udce9.mcf"]:
            with self.subTest(ascii(name)):
                self.answer("check", "server.aut", self.write(name, "false"), "--junit", "r.xml", status=FAIL)
                self.assertTrue(self.report().find("testcase").get("name").startswith(name[:4]))

    def test_a_report_that_cannot_be_written(self):
        answer = self.check("server.aut", "never ack", "--junit", "server.aut/r.xml", status=ERROR)
        self.assertIn("r.xml", str(answer["diagnostics"][0]))
