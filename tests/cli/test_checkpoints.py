"""`--checkpoint` and `--resume` of `check` and `explore`."""

import os
import random
import re
import shutil
import signal
import time

from ranks import HAS_MPI, RanksCase, has_ended
from support import FAIL, INCONCLUSIVE, LOCKSTEP, PASS, PATIENCE, PEDAL, PLAIN_SEARCH, XRAY, counter, lines, switches

KEEP = ["--checkpoint", "kept"]
RESUME = [*KEEP, "--resume"]


class Checkpoints(RanksCase):
    def depth_kept(self, *arguments):
        """Asks with a limit that lets no layer be added."""
        said = self.lockstep(*arguments, *RESUME, "--max-states", "1", status=INCONCLUSIVE).stderr
        return int(re.search(r"resuming from depth (\d+) in kept", said)[1])

    def test_a_stopped_run_goes_on_to_the_same_answer(self):
        self.write("m.aut", lines("des (0, 4, 5)", *(f'({i}, "a{i}", {i + 1})' for i in range(4))))
        for arguments, limit, status in [
            (["check", XRAY / "faulty.pedal", "--property", "always SeriesPedal implies OutputType != Fluo"], 200, FAIL),
            (["check", XRAY / "faulty.pedal", "--property", "ltl G F OutputType == Standby"], 200, FAIL),
            (["check", XRAY.parent / "machines" / "elevator.machine"], 200, PASS),
            (["check", "m.aut"], 3, FAIL),
        ]:
            shutil.rmtree(self.folder / "kept", ignore_errors=True)
            self.lockstep(*arguments, *KEEP, "--max-states", str(limit), status=INCONCLUSIVE)
            self.assertGreater(self.depth_kept(*arguments), 1)
            self.assertEqual(
                self.answer(*arguments, *RESUME, status=status), self.answer(*arguments, *PLAIN_SEARCH, status=status)
            )

    def test_a_resumed_state_space_is_the_same_file(self):
        self.write("s.pedal", switches(10))
        self.lockstep("explore", "s.pedal", "-o", "whole.aut")
        self.lockstep("explore", "s.pedal", "-o", "resumed.aut", *KEEP, "--max-states", "900", status=INCONCLUSIVE)
        self.lockstep("explore", "s.pedal", "-o", "resumed.aut", *RESUME)
        self.assertEqual(self.read("resumed.aut"), self.read("whole.aut"))

    def test_kills_at_any_moment_leave_a_usable_one(self):
        self.write("long.pedal", counter(40))
        chance = random.Random(1)
        depth = 0
        for ranks in [1, 1, 3, 1, 2, 2, 1, 1] if HAS_MPI else [1] * 6:
            manifest = self.folder / "kept" / "search.checkpoint"
            before = manifest.read_bytes() if manifest.exists() else None
            process = self.launch(self.command(ranks, "explore", "long.pedal", *RESUME, "--checkpoint-every", "1ms"))
            self.wait_for(lambda: manifest.exists() and manifest.read_bytes() != before)
            time.sleep(chance.uniform(0, 0.02))
            victims = self.ranks_of(process) if ranks > 1 else [process.pid]
            os.kill(chance.choice(victims), signal.SIGKILL)
            process.communicate(timeout=PATIENCE)
            self.wait_for(lambda: all(map(has_ended, victims)))
            depth, earlier = self.depth_kept("explore", "long.pedal"), depth
            self.assertGreater(depth, earlier)
        limit = ["explore", "long.pedal", "--max-states", str(depth + 100)]
        self.assertEqual(self.answer(*limit, *RESUME, status=INCONCLUSIVE), self.answer(*limit, status=INCONCLUSIVE))

    def test_a_full_disk_leaves_the_last_good_one(self):
        self.write("s.pedal", switches(14))
        wanted = self.answer("explore", "s.pedal")
        answer = self.answer("explore", "s.pedal", *KEEP, "--checkpoint-every", "1e-9", file_size=40_000)
        self.assertEqual([each["message"] for each in answer["warnings"]], ["cannot write the checkpoint: File too large"])
        self.assertEqual(answer | {"warnings": []}, wanted)
        self.assertEqual(self.depth_kept("explore", "s.pedal"), 9)  # the file holds 5,000 states, and ten steps reach more
        self.assertEqual(self.answer("explore", "s.pedal", *RESUME), wanted)

    def test_any_damage_is_noticed(self):
        self.lockstep("explore", "m.pedal", *KEEP)
        for name in ["kept/search.checkpoint", "kept/run-0-rank-0.states"]:
            whole = (self.folder / name).read_bytes()
            flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in range(0, len(whole), 13)]
            for damaged in [*flipped, whole[:-8], whole[:-1], b""]:
                self.write(name, damaged)
                self.assertIn("the checkpoint is damaged", self.mistake("explore", "m.pedal", *RESUME)["message"])
            self.write(name, whole)
        self.write("kept/run-0-rank-0.states", whole + b"cut off by a kill")
        self.assertEqual(self.answer("explore", "m.pedal", *RESUME), self.answer("explore", "m.pedal"))
        self.write("kept/search.checkpoint", "lockstep checkpoint 2\n")
        self.assertIn("format '2' are not supported", self.mistake("explore", "m.pedal", *RESUME)["message"])

    def test_it_belongs_to_one_job(self):
        asked = ["--property", "always not Jammed"]
        self.lockstep("check", "m.pedal", *asked, *KEEP, "--max-states", "3", status=INCONCLUSIVE)
        self.write("moved.pedal", PEDAL)
        self.write("changed.pedal", PEDAL.replace("Jammed := true", "Jammed := false"))
        for arguments, message in [
            (["check", "m.pedal", *asked, *KEEP], "holds a checkpoint already"),
            (["check", "changed.pedal", *asked, *RESUME], "from other files"),
            (["check", "m.pedal", *asked, "--hide", "Jam", *RESUME], "with other settings"),
            (["check", "m.pedal", "--property", "always Down", *RESUME], "for other properties"),
            (["explore", "m.pedal", *RESUME], "by another command"),
        ]:
            self.assertIn(message, self.mistake(*arguments)["message"])
        self.lockstep("check", "moved.pedal", *asked, *RESUME, status=FAIL)

    def test_the_model_is_known_by_the_bytes_that_were_loaded(self):
        def feed(last):
            steps = [f"({i}, a, {i + 1})" for i in range(2000)]
            self.write("fed", lines("des (0, 2001, 2002)", *steps, f"(2000, a, {last})"))
            self.spawn(["cp", "fed", "pipe.aut"])

        os.mkfifo(self.folder / "pipe.aut")
        feed(0)
        self.lockstep("check", "pipe.aut", *KEEP)
        feed(2001)
        self.assertIn("from other files", self.mistake("check", "pipe.aut", *RESUME)["message"])

    def test_one_run_at_a_time_and_ctrl_c_saves(self):
        self.write("long.pedal", counter(40))
        process = self.launch([LOCKSTEP, "explore", "long.pedal", *KEEP, "--checkpoint-every", "1h"])
        self.wait_for((self.folder / "kept" / "run-0-rank-0.states").exists)
        self.assertIn("another run is using", self.mistake("explore", "long.pedal", *RESUME)["message"])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), INCONCLUSIVE)
        self.assertGreater(self.depth_kept("explore", "long.pedal"), 0)

    def test_what_cannot_be_kept_is_refused(self):
        self.write("p.mcrl2", "act a; proc P = a . P; init P;")
        for arguments, message in [
            (["p.mcrl2", *KEEP], "--checkpoint is not supported"),
            (["m.pedal", *KEEP, "--engine", "bdd"], "needs the engine 'explicit'"),
            (["m.pedal", "--resume"], "--checkpoint"),
            (["m.pedal", "--checkpoint", ""], "needs a name"),
            (["m.pedal", "--checkpoint", "m.pedal"], "cannot create the folder"),
        ]:
            self.assertIn(message, self.mistake("explore", *arguments)["message"])
        self.assertIn("starting afresh", self.lockstep("explore", "m.pedal", *RESUME).stderr)
