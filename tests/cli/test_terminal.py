"""Colour, the progress line and the line editor, which exist only on a terminal."""

import json
import subprocess
import termios

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, PASS, PLAIN_SEARCH, Case, lines, switches

COLOUR = r"\x1b\[[\d;]+m"
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


class Display(Case):
    def test_nothing_of_it_in_a_pipe(self):
        self.write("vast.pedal", switches(40))
        done = self.lockstep("check", "vast.pedal", *PLAIN_SEARCH, "--timeout", "700ms", status=INCONCLUSIVE)
        self.assertEqual(done.stderr, "")
        self.assertNotIn("\x1b", done.stdout)
        self.assertNotIn("\x1b", self.lockstep("check", "m.pedal", status=FAIL).stdout)
        self.assertNotIn("\x1b", self.lockstep("check", "absent.pedal", status=ERROR).stderr)

    def test_colour_on_a_terminal(self):
        for model, expected in [("m.pedal", FAIL), ("absent.pedal", ERROR)]:
            with self.subTest(model):
                status, shown = self.terminal("check", model).finish()
                self.assertEqual(status, expected)
                self.assertRegex(shown, COLOUR)

    def test_no_color(self):
        self.environment["NO_COLOR"] = "1"
        shown = self.terminal("check", "m.pedal").finish()[1]
        self.assertIn("fail", shown)
        self.assertNotRegex(shown, COLOUR)

    def test_redirected_output_has_no_colour(self):
        terminal = self.terminal("check", "m.pedal", stdout=subprocess.PIPE)
        self.assertEqual(terminal.finish()[0], FAIL)
        self.assertNotIn(b"\x1b", terminal.process.stdout.read())

    def test_progress_shows_until_ctrl_c_and_what_was_found_stays(self):
        self.write("vast.pedal", switches(40) + "property early: reachable b0")
        terminal = self.terminal("check", "vast.pedal", *PLAIN_SEARCH, "--json", "--threads", "1", stdout=subprocess.PIPE)
        self.assertRegex(terminal.expect("depth"), r"\r.*[\d,]+ states")
        terminal.type(CTRL_C)
        status, shown = terminal.finish()
        self.assertEqual(status, INCONCLUSIVE)
        self.assertTrue(shown.endswith("\r\x1b[K"), repr(shown))
        results = json.load(terminal.process.stdout)["results"]
        self.assertEqual([result["verdict"] for result in results], ["inconclusive", "pass"])


class Prompt(Case):
    def simulate(self, *arguments, **streams):
        terminal = self.terminal("simulate", "m.pedal", *arguments, **streams)
        terminal.prompt()
        return terminal

    def test_tab_completes_labels_commands_and_variables(self):
        terminal = self.simulate()
        self.assertIn("Down = true", terminal.enter("Pr\t"))
        self.assertIn("Jammed = false", terminal.enter("sta\t"))
        self.assertIn("\nfalse", terminal.enter("pri\tJamm\t"))

    def test_tab_completes_file_names(self):
        self.write("stuck.trace", lines("Press", "Jam"))
        self.assertIn("Jammed = true", self.simulate().enter("load stu\t"))

    def test_the_up_arrow_recalls_a_line(self):
        terminal = self.simulate()
        self.assertIn("\nStandby", terminal.enter("print OutputType"))
        terminal.enter("Press")
        self.assertIn("\nFluo", terminal.enter(UP + UP))

    def test_a_mistake_is_only_reported(self):
        terminal = self.simulate()
        for line, said in [("Jam", "does not allow"), ("Pres", "'Press'"), ("9", "no choice"), ("load no", "cannot")]:
            self.assertIn(said, terminal.enter(line))
        terminal.type("quit\n")
        self.assertEqual(terminal.finish()[0], PASS)

    def test_ctrl_d_leaves(self):
        terminal = self.simulate()
        terminal.type(CTRL_D)
        self.assertEqual(terminal.finish()[0], PASS)

    def test_ctrl_c_reports_the_steps_and_restores_the_terminal(self):
        terminal = self.simulate("--json", stdout=subprocess.PIPE)
        terminal.enter("Press")
        terminal.interrupt()
        self.assertEqual(terminal.finish()[0], INCONCLUSIVE)
        self.assertEqual(json.load(terminal.process.stdout)["trace"], ["Press", FLUO])
        modes = termios.tcgetattr(terminal.descriptor)[3]
        self.assertTrue(modes & termios.ICANON and modes & termios.ECHO)

    def test_the_time_limit_ends_the_prompt(self):
        self.assertEqual(self.terminal("simulate", "m.pedal", "--timeout", "200ms").finish()[0], INCONCLUSIVE)
