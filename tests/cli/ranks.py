"""Helpers for the tests that run `lockstep` under `mpirun`."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import LOCKSTEP, PASS, PATIENCE, SANITIZER, VERDICTS, Case

HAS_MPI = shutil.which("mpirun") and (Path(LOCKSTEP).parent / "modules" / "liblockstep-mpi.so").exists()
needs_mpi = unittest.skipUnless(HAS_MPI, "Lockstep was built without MPI")


class RanksCase(Case):
    def setUp(self):
        super().setUp()
        self.environment |= {
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "OMPI_MCA_pml": "ob1",  # spares the search for special networks
            "OMPI_MCA_btl": "self,vader",
            "OMPI_MCA_orte_tmpdir_base": str(self.folder),
        }
        if SANITIZER:  # Open MPI keeps memory to the end, and is not instrumented
            self.environment["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
            self.environment["TSAN_OPTIONS"] = os.environ.get("TSAN_OPTIONS", "") + ":ignore_noninstrumented_modules=1"

    def command(self, ranks, *arguments):
        # Without the wait, mpirun sleeps for seconds after any status but 0.
        start = ["mpirun", "--mca", "odls_base_sigkill_timeout", "0", "-n", str(ranks)] if ranks > 1 else []
        return [*start, LOCKSTEP, *arguments]

    def shared(self, ranks, *arguments, status=PASS, **options):
        """The JSON answer of so many ranks, whose verdict must match the exit status."""
        answer = json.loads(self.execute(self.command(ranks, *arguments, "--json"), status, **options).stdout)
        self.assertEqual(answer["verdict"], VERDICTS[status])
        return answer

    def launch(self, command):
        """A process that is ended with the test, and given the time to end its ranks."""
        process = self.spawn(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, stdin=subprocess.DEVNULL)
        self.addCleanup(lambda: process.poll() is None and (process.send_signal(signal.SIGTERM), process.wait(PATIENCE)))
        return process

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def ranks_of(self, mpirun):
        """Their process numbers, in order."""
        return sorted(map(int, Path(f"/proc/{mpirun.pid}/task/{mpirun.pid}/children").read_text().split()))


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True
