"""`learn --checkpoint` and `--resume`."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, PASS, Case, lines, read_until
from test_learn import PROGRAM, TOGGLE, random_machine

JOURNAL = "work/learn.journal"
FORMAT_1 = Path(__file__).with_name("learn_format_1.journal")  # as the first release wrote it; never to be made anew
ODD_OUTPUTS = [{"a": (["café\tau lait", "back\\n"], 1), "b": ([], 0)}, TOGGLE[1]]

# Stops answering at the input that the file `stall` counts to, tells the pipe `stalled`, and holds that open.
STALLING = PROGRAM.replace(
    "        outputs, state =",
    "        if str(seen) == open('stall').read():\n"
    "            pipe = open('stalled', 'w')\n"
    "            print('now', file=pipe, flush=True)\n"
    "            __import__('time').sleep(600)\n"
    "        outputs, state =",
)


class Resume(Case):
    def setUp(self):
        super().setUp()
        self.write("program", f"#!{sys.executable} -S\n{STALLING}")
        (self.folder / "program").chmod(0o755)
        self.write("stall", "")
        self.play(random_machine(5))

    def play(self, machine):
        self.write("machine.json", json.dumps(machine))
        self.write("inputs.txt", lines(*machine[0]))

    def job(self, *options, sut="./program greets", sync=("--sync",)):
        self.write("count", "")
        return ["learn", "--sut", sut, *sync, "--inputs", "inputs.txt", "-o", "l.dot", "--effort", "5", *options]

    def learn(self, *options, status=PASS):
        """The answer without `sent_symbols`, which must be what the program counted, and the machine."""
        answer = self.answer(*self.job(*options), status=status)
        self.sent = answer.pop("sent_symbols")
        self.assertEqual(self.sent, len(self.read("count")))
        return answer, self.read("l.dot")

    def resume(self, *options, status=PASS):
        return self.learn("--checkpoint", "work", "--resume", *options, status=status)

    def refusal(self, *options, **job):
        before = self.read(JOURNAL)
        message = self.mistake(*self.job("--checkpoint", "work", *options, **job))["message"]
        self.assertEqual(self.read(JOURNAL), before)
        return message

    def test_each_resumed_run_equals_an_uninterrupted_one(self):
        whole = self.learn()
        for budget in ["1", "2", "40", "41", "150"]:
            self.assertEqual(*(run("--budget", budget, status=INCONCLUSIVE) for run in [self.learn, self.resume]))
        self.assertEqual(self.resume(), whole)
        self.assertLess(self.sent, whole[0]["symbols"] - 100)
        self.learn("--checkpoint", "other")
        self.assertEqual(self.read(JOURNAL), self.read("other/learn.journal"))
        self.assertEqual((self.resume(), self.sent), (whole, 0))
        self.assertIn("was not run", self.lockstep(*self.job("--checkpoint", "work", "--resume")).stdout)

    def test_another_seed_uses_the_answers_too(self):
        self.resume()
        whole = self.learn("--seed", "1")
        self.assertEqual(self.resume("--seed", "1"), whole)
        self.assertLess(self.sent, whole[0]["symbols"])
        for seed in "01":
            self.resume("--seed", seed)
            self.assertEqual(self.sent, 0)

    def test_a_killed_run_frees_the_folder_and_takes_its_program_along(self):
        whole = self.learn()
        self.write("stall", "100")
        os.mkfifo(self.folder / "stalled")
        stalled = os.open(self.folder / "stalled", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, stalled)
        job = self.job("--checkpoint", "work", "--answer-timeout", "60s")
        process = self.spawn([LOCKSTEP, *job], stdout=subprocess.DEVNULL)
        read_until(stalled, "now\n")
        self.assertIn("another run", self.mistake(*job, "--resume")["message"])
        process.kill()
        process.wait()
        self.assertEqual(read_until(stalled), "")
        self.write("stall", "")
        self.assertEqual(self.resume(), whole)
        self.assertLess(self.sent, whole[0]["symbols"] - 50)

    def test_a_disk_that_fills_at_any_point(self):
        whole = self.learn("--checkpoint", "other")
        for size in [10, 24, 50, 90, 110, 1000, 1013]:
            job = self.job("--checkpoint", "work", "--resume")
            self.assertIn("cannot write the checkpoint", self.lockstep(*job, status=ERROR, file_size=size).stderr)
            self.assertEqual(self.read(JOURNAL), self.read("other/learn.journal")[:size])
        self.assertEqual(self.resume(), whole)
        self.assertEqual(self.read(JOURNAL), self.read("other/learn.journal"))

    def test_nothing_to_resume(self):
        self.assertIn("write ./program", self.mistake(*self.job("--checkpoint", "work", sut="program"))["hint"])
        self.assertIn("afresh", self.lockstep(*self.job("--checkpoint", "work", "--resume")).stderr)
        self.assertIn("holds a checkpoint", self.refusal())

    def test_another_job(self):
        self.resume()
        self.assertIn("with --sut './program greets'", self.refusal("--resume", sut="./program"))
        self.assertIn("with --sync", self.refusal("--resume", sync=()))
        self.write("inputs.txt", self.read("inputs.txt") + "more\n")
        self.assertIn("with other inputs", self.refusal("--resume"))

    def test_without_sync_the_answers_depend_on_both_timeouts(self):
        hasty = ["--silence-timeout=10ms", "--startup-timeout=10ms"]
        self.answer(*self.job("--checkpoint", "work", "--budget", "1", sync=hasty), status=INCONCLUSIVE)
        for other in [[hasty[0], "--startup-timeout=5s"], ["--silence-timeout=5s", hasty[1]]]:
            self.assertIn("with --silence-timeout 0.01s --startup-timeout 0.01s", self.refusal("--resume", sync=other))

    def test_damage(self):
        whole = self.resume()
        good = self.read(JOURNAL).splitlines(keepends=True)
        for damaged, message in [
            ([*good[:9], good[9][:-1] + "x\n", *good[10:]], "damaged at line 10"),
            ([*good[:9], *good[10:]], "damaged at line 10"),
            ([*good, good[-1]], f"damaged at line {len(good) + 1}"),
            (["lockstep learn journal 2\n", *good[1:]], "has format 2"),
            (["my notes"], "no checkpoint"),
        ]:
            self.write(JOURNAL, "".join(damaged))
            self.assertIn(message, self.refusal("--resume"))
        self.write(JOURNAL, "\ufeff" + "".join(good[:9]).replace("\n", "\r\n"))
        for _ in range(2):
            self.assertEqual(self.resume(), whole)

    def test_a_program_that_has_changed(self):
        self.play(TOGGLE)
        self.resume("--budget", "10", status=INCONCLUSIVE)
        self.play([{name: (["new"], 0) for name in "ab"}])
        answer = self.answer(*self.job("--checkpoint", "work", "--resume"), status=FAIL)
        self.assertIn("has changed since the checkpoint", answer["fault"])
        self.assertEqual(answer["trace"][-1], "!new")
        self.assertNotIn("!new", answer["earlier_trace"])

    def test_format_1_can_be_resumed(self):
        self.play(ODD_OUTPUTS)
        whole = self.learn()
        (self.folder / "work").mkdir()
        self.write(JOURNAL, FORMAT_1.read_bytes())
        self.assertEqual(self.resume(), whole)
        self.assertLess(self.sent, whole[0]["symbols"])
