"""`lockstep test --suite` on suites of formulas."""

import shlex
import sys
import xml.etree.ElementTree as xml

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, LOCKSTEP, PASS, STANDBY, VERDICTS, Case, lines

# It gives each of an input's answers in turn, across resets, and logs what it reads.
PROGRAM = """\
import itertools, sys
answers = {name: itertools.cycle(some) for name, some in eval(sys.argv[1]).items()}
with open("read.log", "a", buffering=1) as log:
    for line in sys.stdin:
        log.write(line)
        line = line.strip()
        answer = line if line.startswith("#") else next(answers.get(line, iter([""])))
        if answer == "exit":
            sys.exit("gave up")
        print(answer.replace(";", "\\n"), flush=True)
"""
DRINKS = ["test t <coin> <push with tea>", "at 2 <push with tea> or <push with coffee>"]
TIMER = "semantics UML\ninput go\noutput ring\nstate A { on go goto B }\nstate B { after %d ms goto A { send ring } }\n"


def suite(*texts):
    return lines("lockstep formulas 1", *texts, "end")


class FormulaSuites(Case):
    def run_suite(self, text, answers, status, *options, sync=True):
        """`answers` are those of PROGRAM, or the name of a model that plays the program."""
        self.write("program.py", PROGRAM)
        self.write("s.suite", text)
        sut = [LOCKSTEP, "run", answers] if isinstance(answers, str) else [sys.executable, "-S", "program.py", repr(answers)]
        timing = ["--sync"] if sync else ["--silence-timeout=50ms", "--startup-timeout=2s"]
        return self.answer("test", "--suite=s.suite", "--sut", shlex.join(sut), *timing, *options, status=status)

    def test_a_failure_has_its_shortest_prefix_and_replays(self):
        text = suite("test Good.1 <a with x>", "test Bad.1 <a with x> (<a with x> and <b with y, z> <a with x>)")
        answer = self.run_suite(text, {"a": ["x"], "b": ["y"]}, FAIL, "--junit=r.xml", "--save-trace=t.trace")
        self.assertEqual((answer["name"], answer["prefix"]), ("Bad.1", "<a with x> <b with y>"))
        self.assertEqual((answer["answers"], answer["observed"], answer["flaky"]), ([["y", "z"]], ["y"], False))
        self.assertEqual(self.read("t.trace"), lines("a", "x", "b"))
        replayed = self.execute(shlex.split(answer["replay"]), FAIL).stdout
        self.assertIn("Expected y then z, but got y.", replayed)
        self.assertIn("0 of 1 test passed", replayed)
        report = xml.parse(self.folder / "r.xml").getroot()
        self.assertEqual((report.get("tests"), report.get("failures")), ("2", "1"))
        self.assertEqual([case.get("line") for case in report.iter("testcase")], ["2", "3"])

    def test_it_stops_at_a_failure_unless_it_keeps_going(self):
        text = suite(*(f"test {'AB'[i % 2]}.{i} <{'ab'[i % 2]} with x>" for i in range(40)))
        answers = {"a": ["x"], "b": ["exit"]}
        self.assertEqual(self.run_suite(text, answers, FAIL)["tests"], 2)
        answer = self.run_suite(text, answers, FAIL, "--keep-going")
        self.assertEqual((answer["passed"], answer["failed"], answer["times"]), (20, 20, 20))
        self.assertIn("gave up", answer["error_output"])
        self.assertEqual(self.run_suite(text, answers, PASS, "--only=A")["tests"], 20)
        self.assertIn("no test named", self.run_suite(text, answers, ERROR, "--only=C")["diagnostics"][0]["message"])
        self.assertEqual(self.run_suite(text, answers, INCONCLUSIVE, "--only=A", "--max-inputs=7")["passed"], 7)

    def test_the_verdicts_of_choices_and_refusals(self):
        either = "<push with tea> or <push with coffee>"
        for text, answers, status in [
            (DRINKS, {"push": ["coffee", "coffee", "tea"]}, PASS),
            (DRINKS, {"push": ["coffee"]}, INCONCLUSIVE),
            (DRINKS, {"push": ["coffee", "soup"]}, FAIL),
            (["test t not <push with soup>", f"at 1 {either}"], {"push": ["tea"]}, INCONCLUSIVE),
            (["test t not <push with soup>", "at 1 <push with tea>"], {"push": ["tea"]}, PASS),
            (["test t not <push with soup>", "at 1 <push with tea>"], {"push": ["tea"] * 9 + ["soup"]}, FAIL),
            (["test t <push with tea> and <push with coffee>", f"at 1 {either}", f"at 2 {either}"],
             {"push": ["tea", "coffee"]}, PASS),
            (["test t <coin> (<push with tea> and <push with coffee>)", f"at 2 {either}", f"at 3 {either}"],
             {"push": ["tea", "coffee"]}, INCONCLUSIVE),
            (["test t not <a with x>", "at 1 refused"], {}, PASS),
            (["test t not <a with x>", "at 1 refused"], {"a": ["y"]}, PASS),
            (["test t not <a with x>", "at 1 refused"], {"a": ["y", "z"]}, INCONCLUSIVE),
            (["test t not <a with x>", "at 1 refused"], {"a": ["", "", "x"]}, FAIL),
            (["test t not <a with x>", "at 1 refused"], {"a": ["exit"]}, FAIL),
            (["test t not <a>", "at 1 refused"], {}, INCONCLUSIVE),
            (["test t <a with x>", "at 1 <a with x> or refused"], {}, INCONCLUSIVE),
            (["start hello", "test t T"], {}, FAIL),
            (["start hello", "start", "test t T"], {}, PASS),
        ]:  # fmt: skip
            with self.subTest(text=text, answers=answers):
                self.assertEqual(self.run_suite(suite(*text), answers, status)["results"][0]["verdict"], VERDICTS[status])

    def test_no_input_is_sent_past_an_answer_that_leaves_the_test(self):
        warm_up = [f"test w{i} <coin>" for i in range(50)]
        self.run_suite(suite(*warm_up, DRINKS[0] + " <stir>", DRINKS[1]), {"push": ["coffee"]}, INCONCLUSIVE)
        self.assertNotIn("stir", self.read("read.log"))

    def test_without_sync_a_time_out_is_silence_but_no_refusal(self):
        early = suite("test t <a> <b with x>")
        self.run_suite(early, {"b": ["x"]}, PASS, sync=False)
        self.assertEqual(self.run_suite(early, {"a": ["x"]}, FAIL, sync=False)["trace"], ["a", "x"])
        refused = suite("test t <b with x> not <a with x>", "at 2 refused")
        self.assertIn("time-out", self.run_suite(refused, {"b": ["x"]}, INCONCLUSIVE, sync=False)["reason"])

    def test_plain_formulas_are_taken_at_their_word(self):
        text = lines("# saved", f"<Press with {FLUO}> not <Release with {FLUO}>")
        self.assertEqual(self.run_suite(text, "m.pedal", PASS)["results"], [{"name": "2", "verdict": "pass"}])
        self.run_suite(text, {"Press": [FLUO], "Release": [FLUO]}, FAIL)
        self.run_suite(text, {"Press": [STANDBY, FLUO], "Release": [STANDBY]}, INCONCLUSIVE)
        self.run_suite(text, {"Press": [STANDBY, FLUO], "Release": [STANDBY]}, FAIL, "m.pedal")
        self.run_suite("not <Release>", "m.pedal", INCONCLUSIVE)

    def test_a_timer_must_be_neither_early_nor_late(self):
        for delay, status in [(200, PASS), (199, FAIL), (201, FAIL)]:
            self.write("p.machine", TIMER % delay)
            self.run_suite(suite("tick 100", "test t <go> <elapse(100)> <elapse(100) with ring>"), "p.machine", status)

    def test_a_suite_that_the_model_has_left_behind_is_an_error(self):
        for text, wanted in [
            (suite(f"test t <Press with {STANDBY}>"), f"the model expects {FLUO}"),
            (suite("test t <Kick>"), "no input 'Kick'"),
            (suite("start hello", "test t T"), "starts with other outputs"),
            (f"<Press with {STANDBY}>", "does not satisfy"),
        ]:
            self.assertIn(wanted, self.run_suite(text, "m.pedal", ERROR, "m.pedal")["diagnostics"][0]["message"])

    def test_each_mistake_in_a_file_has_its_place(self):
        text = suite("test a <x", "test b (<x>", "test c <x>", "at 2 <x>", "test d <x>", "at 1 <y>", "? x", 'test e <"x>')
        found = self.run_suite(text, {}, ERROR)["diagnostics"]
        self.assertEqual([(one["line"], one["column"]) for one in found], [(2, 10), (3, 12), (5, 4), (7, 6), (8, 1), (9, 9)])
        for text, wanted in [
            ("lockstep formulas 1\ntest t <a>\n", "without 'end'"),
            ("lockstep formulas 7\nend\n", "unknown version"),
            (suite("test t <a>") + "test u <a>\n", "after 'end'"),
            (suite("test t not <a>"), "does not satisfy"),
            (b"<a>\n<caf\xe9>\n", "UTF-8"),
        ]:
            self.assertIn(wanted, self.run_suite(text, {}, ERROR)["diagnostics"][0]["message"])

    def test_a_file_as_people_save_it_is_the_same(self):
        text = '\ufefflockstep  formulas\t1\r\n# é\r\ttest café <"open door" with "a > b", f( 1,2 )>T \r\nend'
        answer = self.run_suite(text, {"open door": ["a > b;f(1, 2)"]}, PASS)
        self.assertEqual(answer["results"][0]["name"], "café")

    def test_a_deep_formula_needs_no_deep_stack(self):
        self.run_suite(suite("test t " + "(not not " * 100_000 + "<a>" + ")" * 100_000), {}, PASS)
