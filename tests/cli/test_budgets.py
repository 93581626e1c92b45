"""Limits and signals end the work as `inconclusive`, with what was found."""

import json
import os
import signal
import unittest

from support import FAIL, INCONCLUSIVE, LOCKSTEP, PATIENCE, PLAIN_SEARCH, SANITIZER, Case, megabytes, read_until, switches

LIMITS = [("--max-states", "50k", "states"), ("--max-memory", megabytes(48), "memory"), ("--timeout", "700ms", "time")]


class Budgets(Case):
    def setUp(self):
        super().setUp()
        self.write("vast.pedal", switches(40))

    def test_explore_reports_how_far_it_came(self):
        for option, value, word in LIMITS:
            with self.subTest(option):
                answer = self.answer("explore", "vast.pedal", "-o", "v.aut", option, value, status=INCONCLUSIVE)
                self.assertIn(word, answer["reason"])
                self.assertFalse(answer["complete"])
                self.assertGreater(answer["states"], 0)
                self.assertEqual(self.files(), ["m.pedal", "vast.pedal"])

    def test_decided_properties_keep_their_verdicts(self):
        given = ["--property", "reachable b0", "--property", "no deadlock", "--property", "always not b1"]
        for option, value, word in LIMITS:
            with self.subTest(option):
                answer = self.answer("check", "vast.pedal", *PLAIN_SEARCH, *given, option, value, status=FAIL)
                self.assertIn(word, answer["reason"])
                self.assertEqual(
                    [(result["verdict"], result["trace"]) for result in answer["results"]],
                    [("pass", ["Flip0"]), ("inconclusive", None), ("fail", ["Flip1"])],
                )

    def test_an_unfinished_search_proves_and_refutes_nothing(self):
        given = ["--property", "always true", "--property", "reachable false", "--property", "reachable b0"]
        answer = self.answer("check", "vast.pedal", *PLAIN_SEARCH, *given, "--max-states", "1000", status=INCONCLUSIVE)
        self.assertEqual([result["verdict"] for result in answer["results"]], ["inconclusive", "inconclusive", "pass"])

    def test_max_states_allows_exactly_that_many(self):
        self.assertEqual(self.answer("explore", "m.pedal", "--max-states", "6")["states"], 6)
        self.assertEqual(self.answer("explore", "m.pedal", "--max-states", "5", status=INCONCLUSIVE)["states"], 5)

    def test_max_states_gives_the_same_answer_on_any_threads(self):
        arguments = ["check", "vast.pedal", *PLAIN_SEARCH, "--max-states", "50k", "--threads"]
        shown = {self.lockstep(*arguments, threads, status=INCONCLUSIVE).stdout for threads in "124"}
        self.assertEqual(len(shown), 1, shown)
        self.assertRegex(shown.pop(), r"inconclusive: .*50,000 states")

    @unittest.skipIf(SANITIZER, "sanitizers need terabytes of address space")
    def test_a_system_that_refuses_memory(self):
        for kilobytes in ["60000", "80000", "100000"]:
            for threads in "12":
                with self.subTest(kilobytes=kilobytes, threads=threads):
                    command = [LOCKSTEP, "check", "vast.pedal", *PLAIN_SEARCH, "--json", "--threads", threads]
                    done = self.execute(["sh", "-c", 'ulimit -v "$0" && exec "$@"', kilobytes, *command], INCONCLUSIVE)
                    self.assertIn("memory", json.loads(done.stdout)["reason"])

    def test_the_time_limit_ends_a_wait_for_input(self):
        os.mkfifo(self.folder / "silent.pedal")
        for arguments in [["simulate", "m.pedal"], ["run", "m.pedal"], ["check", "silent.pedal"]]:
            with self.subTest(arguments):
                process = self.start(*arguments, "--json", "--timeout", "100ms")
                self.assertEqual(process.wait(PATIENCE), INCONCLUSIVE)
                self.assertIn("time", json.load(process.stdout)["reason"])

    def test_signals_end_a_search(self):
        model = switches(40).replace("variables:", "variables: unread").replace("Init:", "Init: unread := true;")
        self.write("warns.pedal", model)
        for number in [signal.SIGINT, signal.SIGTERM]:
            for arguments in [["check", *PLAIN_SEARCH], ["explore", "-o", "v.aut"]]:
                with self.subTest(signal=number, arguments=arguments):
                    process = self.start(*arguments, "warns.pedal", "--json", "--max-memory", "1G")
                    read_until(process.stderr.fileno(), "never read")  # the model is loaded
                    process.send_signal(number)
                    answer = json.loads(process.communicate(timeout=PATIENCE)[0])
                    self.assertEqual((process.returncode, answer["verdict"]), (INCONCLUSIVE, "inconclusive"))
                    self.assertIn("interrupt", answer["reason"])
                    self.assertGreater(answer["states"], 0)
                    self.assertNotIn("v.aut", self.files())
