"""`explore`, `check` and `crosscheck --random` under `mpirun`."""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from ranks import RanksCase, has_ended, needs_mpi
from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, PASS, PATIENCE, PLAIN_SEARCH, XRAY, Case, counter, lines, megabytes, switches

ON_HOSTS = str(Path(__file__).resolve().parents[1] / "on_hosts")
MACHINES = XRAY.parent / "machines"
ENDLESS = ["explore", "long.pedal", "--checkpoint", "kept", "--checkpoint-every", "10ms"]


def without_times(answer):
    return answer | {"artifacts": [row | {"milliseconds": 0} for row in answer["artifacts"]]}


@needs_mpi
class Sharing(RanksCase):
    def test_ranks_with_threads_count_each_state_once(self):
        self.write("s.pedal", switches(15))
        answer = self.shared(3, "explore", "s.pedal", "--threads", "2")
        self.assertEqual((answer["states"], answer["transitions"], answer["ranks"]), (2 * 2**15, 16 * 2**15, 3))

    def test_one_rank_prints_and_saves_what_one_process_would(self):
        for model, status in [(XRAY / "faulty.pedal", FAIL), (MACHINES / "elevator.machine", PASS)]:
            asked = ["check", model, "--property", "no deadlock", "--property", "reachable true"]
            asked += ["--property", "always SeriesPedal implies OutputType != Fluo"] if status == FAIL else []
            alone = self.lockstep(*asked, *PLAIN_SEARCH, "--save-trace", "alone.trace", status=status).stdout
            shared = self.execute(self.command(3, *asked, "--save-trace", "ranks.trace"), status).stdout
            self.assertEqual(shared.replace("ranks.trace", "alone.trace"), alone)
            self.assertEqual(self.read("ranks.trace"), self.read("alone.trace"))

    def test_other_jobs_say_that_they_run_on_one_rank(self):
        self.write("p.mcrl2", "act a; proc P = a . P; init P;")
        for arguments, why in [
            (["check", "m.pedal", "--property", "ctl EF Down"], "temporal properties"),
            (["explore", "m.pedal", "--engine", "bdd"], "only the explicit engine"),
            (["explore", "p.mcrl2"], "in a table"),
            (["test", "m.pedal", "--sync", "--sut", f"'{LOCKSTEP}' run m.pedal"], "only explore, check and"),
        ]:
            answer = self.shared(2, *arguments)
            self.assertNotIn("ranks", answer)
            self.assertEqual(answer["warnings"][0]["message"], "this job runs on one rank")
            self.assertIn(why, answer["warnings"][0]["hint"])

    def test_random_models_are_shared_out_with_the_same_result(self):
        self.write("generator", lines(
            'echo "$OMPI_COMM_WORLD_RANK" >> who',
            f"""sed 's/ or / and /' "$1" > "$2.pedal" && '{LOCKSTEP}' explore "$2.pedal" -o "$2/m.aut"; rm "$2.pedal" """,
        ))  # fmt: skip
        for more, status in [(["--to", "mcrl2"], PASS), (["--generator", "sh generator {model} {out}"], FAIL)]:
            asked = ["crosscheck", "--random", "12", "--notation", "pedal", *more]
            alone = self.answer(*asked, "--junit=alone.xml", status=status)
            shared = self.shared(3, *asked, "--junit=shared.xml", status=status)
            self.assertEqual(without_times(shared), without_times(alone) | {"ranks": 3})
            self.assertEqual(self.junit_problems("shared.xml"), self.junit_problems("alone.xml"))
        self.assertEqual(set(self.read("who").split()), {"0", "1", "2"})

    def test_every_rank_exits_with_the_verdict(self):
        for asked in ["no deadlock", "ctl AG Down"]:
            script = ["sh", "-c", '"$@" > /dev/null; echo status $?', "sh", LOCKSTEP, "check", "m.pedal", "--property", asked]
            self.assertEqual(self.execute(["mpirun", "-n", "2", *script], PASS).stdout, "status 1\n" * 2)

    def test_an_endless_macro_step_is_told_as_by_one_process(self):
        self.write("e.machine", lines(
            "semantics UML", "input go, inc", "var n: 0..4000 = 0",
            "state A { on inc when n < 4000 { n += 1 } on go when n == 3 goto B }", "state B { goto C }", "state C { goto B }",
        ))  # fmt: skip
        asked = ["check", "e.machine", "--property", "reachable B"]
        alone = self.answer(*asked, *PLAIN_SEARCH, status=FAIL)
        self.assertEqual(self.shared(2, *asked, status=FAIL), alone | {"ranks": 2})

    def test_ranks_must_have_the_same_job(self):
        for name, model in [("a", switches(3)), ("b", switches(4))]:
            (self.folder / name).mkdir()
            self.write(f"{name}/m.pedal", model)
        (self.folder / "c").mkdir()
        for folder, model, message in [
            ("b", "m.pedal", "the ranks do not have the same model"),
            ("a", "./m.pedal", "the ranks were given different arguments"),
            ("c", "m.pedal", "(on rank 1)"),
        ]:
            first = ["mpirun", "--mca", "odls_base_sigkill_timeout", "0", "-n", "1", "-wdir", "a", LOCKSTEP, "explore", "m.pedal"]
            done = self.execute([*first, ":", "-n", "1", "-wdir", folder, LOCKSTEP, "explore", model], ERROR)
            self.assertEqual(done.stderr.count(message), 1, done.stderr)


@needs_mpi
class Ending(RanksCase):
    def start_endless(self, *more):
        self.write("long.pedal", counter(40))
        mpirun = self.launch(["mpirun", "-n", "3", LOCKSTEP, *ENDLESS, "--json", *more])
        self.wait_for((self.folder / "kept" / "search.checkpoint").exists)
        return mpirun, self.ranks_of(mpirun)

    def assert_no_pass(self, mpirun, ranks):
        output = mpirun.communicate(timeout=PATIENCE)[0].decode()
        self.assertNotEqual(mpirun.returncode, PASS)
        self.assertNotIn("pass", output)
        self.wait_for(lambda: all(map(has_ended, ranks)))
        return output

    def test_limits_end_all_ranks(self):
        self.write("wide.pedal", switches(40))
        for limit, reason in [("--timeout=300ms", "time"), ("--max-states=5000", "5,000"), (f"--max-memory={megabytes(64)}", "memory")]:
            self.assertIn(reason, self.shared(3, "check", "wide.pedal", limit, status=INCONCLUSIVE)["reason"])

    def test_ctrl_c_ends_all_ranks(self):
        mpirun, ranks = self.start_endless()
        mpirun.send_signal(signal.SIGINT)
        self.assert_no_pass(mpirun, ranks)

    def test_an_interrupt_of_one_rank_ends_all(self):
        mpirun, ranks = self.start_endless()
        os.kill(ranks[2], signal.SIGTERM)
        self.assertEqual(json.loads(self.assert_no_pass(mpirun, ranks))["reason"], "stopped by an interrupt")
        self.assertEqual(mpirun.returncode, INCONCLUSIVE)

    def test_a_lost_rank_never_gives_pass(self):
        for lost in [0, 2]:
            shutil.rmtree(self.folder / "kept", ignore_errors=True)
            mpirun, ranks = self.start_endless()
            os.kill(ranks[lost], signal.SIGKILL)
            self.assert_no_pass(mpirun, ranks)


def has_namespaces():
    return shutil.which("unshare") and subprocess.run([ON_HOSTS, "1", "true"], capture_output=True).returncode == 0


@needs_mpi
@unittest.skipUnless(has_namespaces(), "this system gives no network namespaces")
class Hosts(RanksCase):
    def test_states_cross_a_network(self):
        self.write("s.pedal", switches(16))
        script = 'mpirun -n 3 "$0" explore s.pedal --json && cat /proc/net/dev >&2'
        done = self.execute([ON_HOSTS, "3", "sh", "-c", script, LOCKSTEP], PASS)
        answer = json.loads(done.stdout)
        self.assertEqual((answer["states"], answer["transitions"], answer["ranks"]), (2 * 2**16, 17 * 2**16, 3))
        sent = [int(line.split()[1]) for line in done.stderr.splitlines() if line.strip().startswith("wire")]
        self.assertEqual(len(sent), 3)
        self.assertGreater(min(sent), answer["transitions"])  # a ninth of them, in 8 bytes, goes to each other rank

    def test_a_cut_wire_gives_inconclusive_at_the_time_limit(self):
        self.write("long.pedal", counter(40))
        script = lines(
            '"$@" --json --timeout 3s > answer &',
            "until [ -e kept/search.checkpoint ] || [ -s answer ]; do sleep 0.01; done",
            "ip link set wire2 down",
            "until [ -s answer ]; do sleep 0.05; done",
        )
        self.execute([ON_HOSTS, "2", "sh", "-c", script, "sh", "mpirun", "-n", "2", LOCKSTEP, *ENDLESS], PASS)
        answer = json.loads(self.read("answer"))
        self.assertEqual((answer["verdict"], answer["reason"]), ("inconclusive", "stopped since a rank does not answer"))


class WithoutMpi(Case):
    def test_only_a_run_under_mpirun_needs_the_module(self):
        alone = shutil.copy(LOCKSTEP, self.folder)
        self.execute([alone, "explore", "m.pedal"], PASS)
        self.environment |= {"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": "0"}
        self.assertIn("needs the module 'mpi'", self.execute([alone, "explore", "m.pedal"], ERROR).stderr)
