"""`lockstep suite`, and `lockstep test --suite`."""

import shlex
import xml.etree.ElementTree as xml

from support import FAIL, FLUO, LOCKSTEP, PASS, PEDAL, Case, lines

CHOICE = lines("des (0,5,4)", '(0,"?a",1)', '(1,"!x",0)', "(1,tau,2)", '(2,"?b",3)', '(3,"!y",0)')


class Suites(Case):
    def run_suite(self, program, *options, status=PASS):
        sut = shlex.join([LOCKSTEP, "run", program])
        return self.answer("test", "--suite=s.suite", "--sut", sut, "--sync", *options, status=status)

    def test_each_kind_of_suite_covers_its_goals_and_passes_with_and_without_the_model(self):
        for option, total in [("--cover=transitions", 6), ("--cover=states", 6), ("--cover=rules", 3), ("--complete=1", 6)]:
            written = self.answer("suite", "m.pedal", option, "-o", "s.suite")
            self.assertEqual((written["coverage"]["covered"], written["coverage"]["total"]), (total, total))
            for model in [[], ["m.pedal"]]:
                answer = self.run_suite("m.pedal", *model)
                self.assertEqual((len(answer["results"]), answer["inputs"]), (written["tests"], written["inputs"]))

    def test_a_failure_names_its_test_and_replays(self):
        self.write("bad.pedal", PEDAL.replace("Jammed := true;", "Jammed := true; OutputType := Series;"))
        tests = self.answer("suite", "m.pedal", "--complete=1", "-o", "s.suite")["tests"]
        answer = self.run_suite("bad.pedal", "--keep-going", "--junit=r.xml", status=FAIL)
        self.assertEqual(answer["expected"], ["!" + FLUO])
        report = xml.parse(self.folder / "r.xml").getroot()
        self.assertEqual((report.get("tests"), report.get("failures")), (str(tests), str(self.read("s.suite").count("? Jam"))))
        self.execute(shlex.split(answer["replay"]), FAIL)

    def test_another_allowed_answer_ends_a_test_early(self):
        self.write("s.aut", CHOICE)
        self.write("i.aut", lines("des (0,2,2)", '(0,"?a",1)', '(1,"!x",0)'))
        self.answer("suite", "s.aut", "-o", "s.suite")
        self.assertIn("? a\nor\n! x\n? b\n! y\n", self.read("s.suite"))
        for model in [[], ["s.aut"]]:
            self.assertTrue(self.run_suite("i.aut", *model)["results"][0]["ended_early"])
        self.assertIn("one answer", self.mistake("suite", "s.aut", "--complete=0")["message"])

    def test_a_suite_as_people_save_it_is_the_same(self):
        self.write("s.suite", "\ufefflockstep  suite\t1\r\n# é\r\n\ttest café\r\n?Press \r\n!  output(Fluo,FR)\r\nend")
        self.assertEqual(self.run_suite("m.pedal", "m.pedal")["results"][0]["name"], "café")

    def test_mistakes_are_located(self):
        for text, line, message in [
            ("", 1, "not a suite"),
            ("lockstep suite 2\nend", 1, "unknown version"),
            ("lockstep suite 1\n? Press\nend", 2, "expected a test"),
            ("lockstep suite 1\ntest a\n? Press", 3, "without 'end'"),
            ("lockstep suite 1\ntest a\nend\ntest b\nend", 3, "before the end"),
            ("lockstep suite 1\ntest a\ntest a\nend", 3, "a second test"),
            ("lockstep suite 1\ntest a\nPress\nend", 3, "unexpected"),
            ("lockstep suite 1\ntest a\n? Jam\nend", 3, "does not allow the input"),
            ("lockstep suite 1\ntest a\n? Press\n! odd\nend", 4, "but the model expects"),
            ("lockstep suite 1\ntest a\n? Press\nend", 3, "expects silence"),
        ]:
            with self.subTest(text):
                mistake = self.mistake("test", "m.pedal", "--suite", self.write("s.suite", text), "--sut=cat")
                self.assertIn(message, mistake["message"])
                self.assertEqual(mistake["line"], line)

    def test_tests_that_disagree_are_refused(self):
        self.write("s.suite", lines("lockstep suite 1", "test a", "? i", "! x", "test b", "? i", "! y", "end"))
        self.assertIn("another test", self.mistake("test", "--suite=s.suite", "--sut=cat")["message"])
