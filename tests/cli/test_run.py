"""`run`: the model as a program on the adapter protocol."""

import signal

from support import ERROR, FLUO, INCONCLUSIVE, PASS, PATIENCE, STANDBY, Case, lines, read_until


class Run(Case):
    def ask(self, process, line):
        process.stdin.write(f"{line}\n".encode())
        return read_until(process.stdout.fileno(), "\n").rstrip("\n")

    def test_each_line_is_answered_before_the_next_comes(self):
        process = self.start("run", "m.pedal")
        for line, reply in [
            ("#sync", "#sync"),
            ("Press", FLUO),
            ("#elapse 250", "#elapse 250"),
            ("Release", STANDBY),
            ("Press", FLUO),
            ("#reset", "#reset"),
            ("Press", FLUO),
        ]:
            self.assertEqual(self.ask(process, line), reply)
        self.assertEqual(process.communicate(timeout=PATIENCE), (b"", b""))
        self.assertEqual(process.returncode, PASS)

    def test_a_line_that_cannot_be_taken_is_ignored_with_a_warning(self):
        for line in ["Jam", "Pres", FLUO, "#nap", "#elapse soon", "#elapse -1"]:
            with self.subTest(line):
                done = self.lockstep("run", "m.pedal", stdin=lines(line, "#sync", "Press"))
                self.assertEqual(done.stdout, lines("#sync", FLUO))
                self.assertIn("warning", done.stderr)
                self.assertIn(line, done.stderr)

    def test_windows_text_and_a_last_line_without_an_end(self):
        done = self.lockstep("run", "m.pedal", stdin="\ufeffPress\r\n\r\n#sync\r\n Release")
        self.assertEqual((done.stdout, done.stderr), (lines(FLUO, "#sync", STANDBY), ""))

    def test_json_holds_the_trace_since_the_last_reset(self):
        answer = self.answer("run", "m.pedal", stdin=lines("Press", "Jam", "#reset", "Jam", "Press", "#sync"))
        self.assertEqual((answer["trace"], answer["ignored"]), (["Press", FLUO], 1))

    def test_many_lines(self):
        done = self.lockstep("run", "m.pedal", stdin=lines("Press", "Release") * 50_000)
        self.assertTrue(done.stdout == lines(FLUO, STANDBY) * 50_000)

    def test_the_length_of_a_line(self):
        self.assertEqual(self.answer("run", "m.pedal", stdin=lines("x" * (1 << 20)))["ignored"], 1)
        self.assertIn("longer", self.mistake("run", "m.pedal", stdin="x" * (2 << 20))["message"])

    def test_a_signal_ends_it_with_nothing_more_on_standard_output(self):
        process = self.start("run", "m.pedal")
        self.assertEqual(self.ask(process, "#sync"), "#sync")
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.wait(PATIENCE), process.stdout.read()), (INCONCLUSIVE, b""))

    def test_a_reader_that_has_gone_is_an_error(self):
        process = self.start("run", "m.pedal")
        process.stdout.close()
        process.stdin.write(b"Press\n")
        self.assertEqual(process.wait(PATIENCE), ERROR)
