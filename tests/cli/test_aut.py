"""`.aut` files as models, under each command."""

import os
import threading

from support import COMMANDS, FAIL, INCONCLUSIVE, XRAY, Case, lines, megabytes

ODD = ["#note", "-x", "--json", "++", "%%", "[a, b]", "{}", "1", "i", "undo", 'say "it\'s", $twice', '"q"', "a|b", "é"]


class AutCase(Case):
    def model(self, *transitions):
        states = 1 + max(max(source, target) for source, _, target in transitions)
        rows = (f'({source},"{label}",{target})' for source, label, target in transitions)
        return self.write("m.aut", lines(f"des (0,{len(transitions)},{states})", *rows))

    def chain(self, labels):
        return self.model(*((i, label, i + 1) for i, label in enumerate(labels)))


class Reading(AutCase):
    def test_only_what_is_reachable_counts_and_each_transition_once(self):
        self.write("M.AUT", "des (2, 4, 5)\r\n(0, a, 1)\r\n(2, i, 3)\r\n(2, \"tau\", 3)\r\n(3, f(1, 2), 2)")
        answer = self.answer("explore", "M.AUT", "-o", "out.aut")
        self.assertEqual((answer["states"], answer["transitions"]), (2, 2))
        self.assertEqual(self.read("out.aut"), lines("des (0,2,2)", '(0,"tau",1)', '(1,"f(1, 2)",0)'))

    def test_a_written_file_is_written_the_same_again(self):
        for model in [str(XRAY / "handler.pedal"), self.chain([*ODD, "tau", "?a", "!a"])]:
            self.lockstep("explore", model, "-o", "one.aut")
            self.lockstep("explore", "one.aut", "-o", "two.aut")
            self.assertTrue(self.read("one.aut") == self.read("two.aut"))

    def test_every_command_locates_a_mistake(self):
        self.write("m.aut", lines("des (0,1,2)", "(0,a,2)"))
        for command in COMMANDS:
            found = self.mistake(command, "m.aut")
            self.assertEqual((found["file"], found["line"], found["column"]), ("m.aut", 2, 6))

    def test_a_huge_header_takes_no_memory(self):
        self.write("m.aut", lines("des (3999999999,1,4000000000)", "(3999999999,a,2000000000)"))
        self.assertEqual(self.answer("explore", "m.aut", "--max-memory", megabytes(64))["states"], 2)

    def test_reading_obeys_the_limits(self):
        self.write("m.aut", "des (0,4000000,1)\n" + "(0,a,0)\n" * 4_000_000)
        for limit in [["--max-memory", "24M"], ["--timeout", "1ms"]]:
            self.assertIn("limit", self.answer("explore", "m.aut", *limit, status=INCONCLUSIVE)["reason"])

    def test_a_named_pipe(self):
        os.mkfifo(self.folder / "m.aut")
        threading.Thread(target=self.chain, args=[["a"] * 50_000], daemon=True).start()
        self.assertEqual(self.answer("explore", "m.aut")["transitions"], 50_000)


class Traces(AutCase):
    def replay(self, *labels, **options):
        return self.answer("simulate", "m.aut", "--steps", *labels, **options)["trace"]

    def test_odd_labels_survive_a_saved_trace(self):
        result = self.answer("check", self.chain(ODD), "--save-trace", "t", status=FAIL)["results"][0]
        self.assertEqual(result["trace"], ODD)
        self.assertEqual(self.answer("simulate", "m.aut", "--trace", "t")["trace"], ODD)

    def test_any_label_may_be_typed_in_quotes(self):
        self.chain(ODD)
        typed = [f'"{label}"' for label in ODD]
        self.assertEqual(self.replay(*typed), ODD)
        self.assertEqual(self.answer("simulate", "m.aut", stdin=lines(*typed))["trace"], ODD)

    def test_the_printed_command_replays_the_run_into_the_deadlock(self):
        self.model((0, "#a", 1), (0, "#a", 2), (1, "7", 0), (2, "7", 3))
        command = self.answer("check", "m.aut", status=FAIL)["results"][0]["replay"]
        self.assertIn("Deadlock", self.execute(["sh", "-c", command], 0).stdout)

    def test_a_mark_is_optional_where_it_is_not_needed(self):
        self.chain(["?a", "!b", "c", "?d", "!d"])
        self.assertEqual(self.replay("a", "b", "?c", "?d", "!d"), ["?a", "!b", "c", "?d", "!d"])
        self.assertIn("no label", self.mistake("simulate", "m.aut", "--steps", "!a")["message"])
        self.assertIn("'?d' or '!d'", self.mistake("simulate", "m.aut", "--steps", "a", "c", "d")["hint"])

    def test_a_replay_tries_every_branch(self):
        self.model((0, "a", 1), (0, "a", 2), (0, "a", 4), (1, "b", 0), (2, "tau", 3), (3, "c", 0))
        self.assertEqual(self.replay("a", "c", "a", "b"), ["a", "tau", "c", "a", "b"])
        refused = self.answer("simulate", "m.aut", "--steps", "a", "a", status=FAIL)
        self.assertEqual(refused["diagnostics"][0]["hint"], "it allows b")

    def test_a_cycle_of_forced_steps_ends_a_replay(self):
        self.model((0, "a", 1), (1, "tau", 2), (2, "!x", 1))
        self.replay("a", "a", status=FAIL)


class Running(AutCase):
    def replies(self, *sent, seed=0):
        done = self.lockstep("run", "m.aut", "--seed", str(seed), stdin=lines(*sent))
        self.assertEqual(done.stderr, "")
        return done.stdout.splitlines()

    def test_labels_travel_without_their_marks(self):
        self.chain(["?a", "!a", "plain", "tau", "!f(1, 2)", "?b"])
        self.assertEqual(self.replies("a", "plain", "?b"), ["a", "f(1, 2)"])
        self.assertEqual(self.answer("run", "m.aut", stdin=lines("tau", "!a", "f(1, 2)"))["ignored"], 3)

    def test_the_seed_makes_the_choices(self):
        self.model((0, "?a", 1), (0, "a", 2), (1, "!x", 0), (2, "!y", 0))
        self.assertEqual(set(self.replies(*["a"] * 40)), {"x", "y"})
        self.assertEqual(self.replies(*["a"] * 40, seed=3), self.replies(*["a"] * 40, seed=3))

    def test_a_cycle_that_can_be_left_is_left(self):
        depth = 100  # at random it would take 2^100 steps
        steps = [(i, "tau", target) for i in range(depth) for target in [0, i + 1]]
        self.model(*steps, (depth, "!done", depth + 1))
        self.assertEqual(self.replies("#sync", "#sync"), ["done", "#sync", "#sync"])

    def test_an_internal_cycle_is_silent_and_takes_the_inputs_of_all_its_states(self):
        self.model((0, "tau", 1), (1, "tau", 0), (0, "?a", 2), (1, "?b", 3), (2, "!x", 0), (3, "!y", 0))
        self.assertEqual(self.replies("#sync", "b", "a", "b", "#sync"), ["#sync", "y", "x", "y", "#sync"])

    def test_a_cycle_of_outputs_goes_round_once_for_each_sync(self):
        self.model((0, "!tick", 1), (1, "!tock", 0), (1, "?stop", 2))
        replies = self.replies("#sync", "#sync", "stop", "#sync")
        self.assertEqual(replies, ["tick", "tock", "#sync"] * 2 + ["tick", "#sync"])

    def test_a_label_like_a_control_line_is_refused(self):
        self.assertIn("!#sync", self.mistake("run", self.chain(["!#sync"]))["message"])
