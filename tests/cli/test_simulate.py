"""`simulate` with commands from a pipe, and replaying traces."""

import signal

from support import FAIL, FLUO, INCONCLUSIVE, PATIENCE, PEDAL, STANDBY, TO_DEADLOCK, Case, lines, read_until


class Commands(Case):
    def trace_after(self, *commands):
        return self.answer("simulate", "m.pedal", stdin=lines(*commands))["trace"]

    def shown_after(self, *commands):
        return self.lockstep("simulate", "m.pedal", stdin=lines(*commands)).stdout

    def test_choices_are_numbered(self):
        self.assertRegex(self.shown_after("1"), r"(?s)1 +Press +line 4\n.*1 +Release +line 5\n +2 +Jam +line 6\n$")

    def test_a_number_or_label_takes_the_step_and_its_output(self):
        self.assertEqual(self.trace_after("1", "2"), TO_DEADLOCK)
        self.assertEqual(self.trace_after("Press", "", "  Jam "), TO_DEADLOCK)

    def test_a_deadlock_is_named(self):
        self.assertIn("deadlock", self.shown_after("Press", "Jam").lower())

    def test_undo_and_reset(self):
        for command, left in [("undo", 4), ("undo 2", 2), ("undo 99", 0), ("reset", 0)]:
            with self.subTest(command):
                trace = self.trace_after("Press", "Release", "Press", command)
                self.assertEqual(trace, ["Press", FLUO, "Release", STANDBY][:left])

    def test_state_print_and_trace(self):
        self.assertRegex(self.shown_after("Press", "state"), r"Down = true\s+Jammed = false\s+OutputType = Fluo")
        shown = self.shown_after("Press", "print OutputPlane", "print Down and Jammed")
        self.assertEqual(shown.splitlines()[-2:], ["FR", "false"])
        self.assertRegex(self.shown_after("Press", "trace"), r"1 +Press .*\n +2 +output\(Fluo, FR\)\n$")

    def test_save_and_load(self):
        for name in ["a b.trace", '"a b.trace"']:
            with self.subTest(name):
                self.shown_after("Press", "Jam", f"save {name}")
                self.assertEqual(self.read("a b.trace"), lines(*TO_DEADLOCK))
                self.assertEqual(self.trace_after("Press", "Release", f"load {name}"), TO_DEADLOCK)
                (self.folder / "a b.trace").unlink()

    def test_undo_after_load(self):
        self.write("t", lines(*TO_DEADLOCK))
        self.assertEqual(self.trace_after("load t", "undo"), ["Press", FLUO])

    def test_help_and_quit(self):
        shown = self.shown_after("help")
        for command in ["undo", "reset", "state", "print", "trace", "save", "load", "help", "quit"]:
            self.assertIn(f"  {command} ", shown)
        self.assertEqual(self.trace_after("quit", "Press"), [])

    def test_an_action_with_the_name_of_a_command(self):
        self.write("m.pedal", PEDAL.replace("Release", "reset"))
        self.assertEqual(self.trace_after("Press", "reset"), ["Press", FLUO, "reset", STANDBY])
        self.assertEqual(self.trace_after("Press", ":reset"), [])

    def test_a_step_that_is_not_allowed_fails(self):
        answer = self.answer("simulate", "m.pedal", stdin=lines("Press", "Press", "Release"), status=FAIL)
        self.assertEqual((answer["trace"], answer["diagnostics"][0]["line"]), (["Press", FLUO], 2))

    def test_a_mistake_is_an_error_with_its_line(self):
        for command in ["Jma", "7", "0", "undo all", "print Dwon", "print", "state now"]:
            with self.subTest(command):
                self.assertEqual(self.mistake("simulate", "m.pedal", stdin=lines("Press", command))["line"], 2)

    def test_each_command_is_answered_at_once_and_a_signal_ends_the_wait(self):
        process = self.start("simulate", "m.pedal")
        process.stdin.write(b"Press\n")
        read_until(process.stdout.fileno(), FLUO)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), INCONCLUSIVE)


class Replays(Case):
    def replay(self, *labels, **options):
        return self.answer("simulate", "m.pedal", "--trace", self.write("t", lines(*labels)), **options)

    def test_outputs_may_be_left_out(self):
        self.assertEqual(self.replay("Press", "Jam")["trace"], TO_DEADLOCK)
        self.assertEqual(self.answer("simulate", "m.pedal", "--steps", "Press", "Jam")["trace"], TO_DEADLOCK)

    def test_a_complete_trace_ends_at_its_last_label(self):
        self.assertEqual(self.replay(*TO_DEADLOCK[:3])["trace"], TO_DEADLOCK[:3])

    def test_comments_blank_lines_and_spaces(self):
        self.assertEqual(self.replay("# why", "", " Press\t", "output ( Fluo,FR )")["trace"], ["Press", FLUO])

    def test_a_wrong_output_fails(self):
        answer = self.replay("Press", STANDBY, status=FAIL)
        self.assertEqual((answer["diagnostics"][0]["file"], answer["diagnostics"][0]["line"]), ("t", 2))

    def test_an_unknown_label_is_an_error(self):
        found = self.mistake("simulate", "m.pedal", "--trace", self.write("t", "Press\n\n  Relase\n"))
        self.assertEqual((found["line"], found["column"]), (3, 3))
        self.assertIn("Release", found["hint"])

    def test_only_interactive_goes_on_after_the_replay(self):
        arguments = ["simulate", "m.pedal", "--steps", "Press", FLUO]
        self.assertEqual(self.answer(*arguments, stdin="Jam\n")["trace"], ["Press", FLUO])
        self.assertEqual(self.answer(*arguments, "--interactive", stdin="Jam\n")["trace"], TO_DEADLOCK)

    def test_a_refused_replay_from_a_pipe_fails_with_interactive_too(self):
        answer = self.answer("simulate", "m.pedal", "--steps", "Jam", "--interactive", status=FAIL)
        self.assertIn("Jam", answer["diagnostics"][0]["message"])

    def test_a_no_break_space_in_a_label_is_named(self):
        self.write("pasted.trace", lines("Press", FLUO.replace(" ", "\u00a0")))
        self.assertIn("no-break space", self.mistake("simulate", "m.pedal", "--trace", "pasted.trace")["hint"])
