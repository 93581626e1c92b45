"""What all commands share: help, exit statuses, JSON and mistakes in the arguments."""

import json
import re
import shlex
import shutil

from support import COMMANDS, ERROR, FAIL, INCONCLUSIVE, PASS, XRAY, Case


class Help(Case):
    def test_the_overview_names_every_command(self):
        shown = self.lockstep("--help").stdout
        for command in COMMANDS:
            self.assertRegex(shown, rf"\n +{command} +\w")

    def test_every_command_lists_the_common_options(self):
        for command in COMMANDS:
            with self.subTest(command):
                done = self.lockstep(command, "--help")
                self.assertEqual(done.stderr, "")
                for option in ["--json", "--timeout", "--max-memory"]:
                    self.assertIn(option, done.stdout)

    def test_every_command_has_examples_that_work(self):
        shutil.copy(XRAY / "handler.pedal", self.folder)
        shutil.copy(XRAY / "handler.pedal", self.folder / "old.pedal")
        self.write("failure.trace", "ShotOn\n")
        self.write("door.machine", "input push\nstate Closed { on push goto Open }\nstate Open\n")
        for command in [*COMMANDS, "compare", "reduce"]:
            with self.subTest(command):
                shown = self.lockstep(command, "--help").stdout.partition("Example")[2]
                examples = re.findall(rf"lockstep ({command} .*)", shown)
                self.assertTrue(examples)
                for example in examples:
                    self.lockstep(*shlex.split(example))

    def test_version(self):
        self.assertRegex(self.lockstep("--version").stdout, r"^lockstep \d+\.\d+")


class Statuses(Case):
    def test_text_and_json_have_the_same_status(self):
        for status, arguments in [
            (PASS, ["check", "m.pedal", "--property", "reachable Down"]),
            (FAIL, ["check", "m.pedal"]),
            (ERROR, ["check", "absent.pedal"]),
            (INCONCLUSIVE, ["check", "m.pedal", "--max-states", "1"]),
            (PASS, ["explore", "m.pedal"]),
            (INCONCLUSIVE, ["explore", "m.pedal", "--max-states", "1"]),
            (PASS, ["simulate", "m.pedal"]),
            (FAIL, ["simulate", "m.pedal", "--steps", "Jam"]),
            (PASS, ["run", "m.pedal"]),
        ]:
            with self.subTest(arguments):
                self.lockstep(*arguments, status=status)
                self.assertIn("diagnostics" if status == ERROR else "warnings", self.answer(*arguments, status=status))

    def test_an_error_goes_to_standard_error(self):
        for command in COMMANDS:
            with self.subTest(command):
                done = self.lockstep(command, "absent.pedal", status=ERROR)
                self.assertEqual(done.stdout, "")
                self.assertIn("absent.pedal", done.stderr)

    def test_a_mistake_without_a_place_has_null_for_it(self):
        for command in COMMANDS:
            with self.subTest(command):
                found = self.mistake(command, "absent.pedal")
                self.assertEqual((found["file"], found["line"], found["column"]), ("absent.pedal", None, None))


class Arguments(Case):
    def test_usage_errors_are_json_too(self):
        for arguments, named in [
            (["check"], "MODEL"),
            (["check", "m.pedal", "--property"], "--property"),
            (["check", "m.pedal", "--colour"], "--colour"),
            (["check", "m.pedal", "--threads", "0"], "--threads"),
            (["check", "m.pedal", "--threads", "many"], "--threads"),
            (["check", "m.pedal", "--engine", "steam"], "steam"),
            (["explore", "m.pedal", "--max-states", "0"], "--max-states"),
            (["explore", "m.pedal", "--max-states", "-5"], "--max-states"),
            (["explore", "m.pedal", "--max-memory", "lots"], "--max-memory"),
            (["explore", "m.pedal", "--timeout", "soon"], "--timeout"),
            (["explore", "m.pedal", "--timeout", "nan"], "--timeout"),
            (["explore", "m.pedal", "other.pedal"], "other.pedal"),
            (["simulate", "m.pedal", "--trace", "t", "--steps", "Press"], "--steps"),
            (["run", "m.pedal", "--seed", "x"], "--seed"),
        ]:
            with self.subTest(arguments):
                self.assertIn(named, self.mistake(*arguments)["message"])

    def test_no_command(self):
        self.assertIn("--help", self.lockstep(status=ERROR).stderr)
        self.assertEqual(json.loads(self.lockstep("--json", status=ERROR).stdout)["verdict"], "error")

    def test_the_nearest_command_or_option_is_suggested(self):
        self.assertIn("'check'", self.mistake("chek", "m.pedal")["hint"])
        self.assertIn("'--property'", self.mistake("check", "m.pedal", "--proprety", "no deadlock")["hint"])

    def test_the_spellings_of_limits(self):
        for option, values in [
            ("--timeout", ["90000ms", "100s", "5m", "2h", "100"]),
            ("--max-memory", ["512M", "4G"]),
            ("--max-states", ["1000", "50k", "2M"]),
            ("--engine", ["explicit"]),
            ("--seed", ["7"]),
        ]:
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assertTrue(self.answer("explore", "m.pedal", option, value)["complete"])

    def test_an_unknown_notation_names_the_known_ones(self):
        self.assertIn(".pedal", self.mistake("check", self.write("m.txt", "text"))["hint"])

    def test_a_folder_is_no_model(self):
        (self.folder / "d.pedal").mkdir()
        self.assertEqual(self.mistake("check", "d.pedal")["file"], "d.pedal")

    def test_an_empty_file_name_is_an_error(self):
        """As from a script's unset variable. A pass would claim a replay or a file that there was not."""
        for command, option in [
            ("simulate", "--trace"),
            ("explore", "-o"),
            ("check", "--save-trace"),
            ("check", "--evidence"),
        ]:
            with self.subTest(option):
                self.assertTrue(self.mistake(command, "m.pedal", option, "")["message"])

    def test_mistakes_are_told_in_one_style(self):
        for line, message, hinted in [
            ("generate m.pedal -o out", "--to is required", "promela"),
            ("reduce m.pedal", "--by is required", "branching"),
            ("compare m.pedal m.pedal", "--by is required", "ioco"),
            ("test m.pedal", "--sut or --connect is required", "./"),
            ("check m.pedal --junit", "--junit needs a value", "FILE"),
            ("check m.pedal --timeout 1 --timeout 2", "--timeout is given more than once", "TIME"),
            ("check m.pedal --threads 0", "--threads needs a number from 1 to 1024, not '0'", "processor"),
            ("run m.pedal --seed x", "--seed cannot be 'x'", "random"),
            ("simulate m.pedal --loop a", "--loop needs --steps", "--help"),
            ("simulate m.pedal --trace t --steps a", "--trace does not go with --steps", "--help"),
            ("explore m.pedal --junit r.xml", "--junit is not supported by 'explore'", "check, compare, crosscheck, test and prove"),
        ]:
            with self.subTest(line):
                found = self.mistake(*line.split())
                self.assertEqual(found["message"], message)
                self.assertIn(hinted, found["hint"])
        self.assertIn("--json stands before", self.lockstep("--json", "check", "m.pedal", status=ERROR).stderr)

    def test_help_is_a_command_too(self):
        self.assertEqual(self.lockstep("help", "test").stdout, self.lockstep("test", "--help").stdout)
        self.assertEqual(self.lockstep("help").stdout, self.lockstep("--help").stdout)

    def test_a_property_of_the_model_is_chosen_by_its_name(self):
        results = self.answer("check", "m.pedal", "--property", "asked")["results"]
        self.assertEqual([result["name"] for result in results], ["asked"])
        self.assertIn("'asked'", self.mistake("check", "m.pedal", "--property", "askd")["hint"])


class Misplaced(Case):
    def test_a_file_in_the_wrong_place_is_named_for_what_it_is(self):
        for line, message in [
            ("check p.props m.pedal", "a file of properties, not a model"),
            ("check m.pedal n.pedal", "a model, not a file of properties"),
            ("check t.rules t.contracts", "a transformation, not a model"),
            ("check m.hall --language m.pedal", "a model, not a language"),
            ("suite m.pedal p.props", "a file of properties, not a file of test intentions"),
            ("simulate m.pedal --trace m.suite", "a test suite, not a trace"),
            ("test --sut cat --suite i.satel", "a file of test intentions, not a test suite"),
            ("learn --sut cat --inputs m.pedal -o l.dot", "a model, not a trace"),
            ("transform t.rules t.contracts -o o.xmi", "a file of contracts, not an XMI instance"),
            ("prove t.rules c.contracts --metamodel l.lang", "a language, not a metamodel"),
            ("view t.rules p.props", "a file of properties, not a file of contracts"),
            ("check .", "a folder, not a model"),
        ]:
            with self.subTest(line):
                self.assertEqual(self.mistake(*line.split())["message"], "this is " + message)

    def test_the_language_of_a_model_is_suggested_and_heeded(self):
        hall = XRAY.parent / "hall"
        self.assertRegex(self.mistake("check", hall / "timer.hall")["hint"], "give --language .*hall.lang")
        self.assertIn("leave out --language", self.mistake("check", "m.pedal", "--language", hall / "hall.lang")["hint"])

    def test_properties_are_formatted_beside_another_model(self):
        self.write("m.props", "property p: always  Elsewhere\n")
        self.lockstep("fmt", "m.props")
        self.assertEqual(self.read("m.props"), "property p: always Elsewhere\n")

    def test_an_option_that_cannot_be_heeded_is_refused(self):
        for line in [
            "simulate m.pedal --run-timers",
            "compare m.pedal m.pedal --by strong --outputs=output",
            "compare m.pedal m.pedal --by strong --labels-only",
            "test --suite m.suite --sut cat --hide=Jam",
            "check l.lang --junit=r.xml",
            "view m.pedal --formula=x",
            "view t.rules --set=N=1",
        ]:
            with self.subTest(line):
                self.assertIn(line.split()[-1].partition("=")[0], self.mistake(*line.split())["message"])

    def test_an_option_with_nothing_to_act_on_gets_a_warning(self):
        hall = XRAY.parent / "hall"
        for arguments, named in [
            (["explore", "m.pedal", "--seed", "1"], "--seed"),
            (["explore", hall / "timer.hall", "--language", hall / "hall.lang", "--threads", "2"], "--threads"),
            (["generate", "m.pedal", "--to", "c", "-o", "out", "--property", "always Down"], "no properties"),
        ]:
            with self.subTest(named):
                self.assertIn(named, self.answer(*arguments)["warnings"][0]["message"])
        self.assertEqual(self.answer("run", "m.pedal", "--seed", "1")["warnings"], [])

    def test_two_results_need_two_files(self):
        self.assertIn("two results", self.mistake("check", "m.pedal", "--junit=r", "--save-trace=./r")["message"])
