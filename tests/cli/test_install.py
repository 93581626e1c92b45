"""`cmake --install`, and a project that uses what it installs."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import FAIL, LOCKSTEP, PASS, Case, read_until

BUILD = Path(LOCKSTEP).parent
ROOT = Path(__file__).resolve().parents[2]
CONSUMER = ROOT / "tests" / "consumer"


def settings(*names):
    """Those of our own build, whose library may need a sanitizer."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    return [f"-D{line}" for line in cache.splitlines() if line.partition(":")[0] in names]


class Installed(Case):
    def setUp(self):
        super().setUp()
        self.execute(["cmake", "--install", BUILD, "--prefix", self.folder / "first"], PASS)
        self.prefix = (self.folder / "first").rename(self.folder / "moved prefix")

    def test_the_program_finds_its_module_and_has_its_examples(self):
        (self.folder / "link").symlink_to(self.prefix / "bin" / "lockstep")
        handler = self.prefix / "share/doc/lockstep/examples/xray/handler.pedal"
        self.assertIn("pass: 8 passed", self.execute(["./link", "check", handler], PASS).stdout)
        view = self.spawn(["./link", "view", "--json", handler], stdout=subprocess.PIPE)
        self.assertRegex(json.loads(read_until(view.stdout.fileno(), "\n"))["address"], r"^http://127\.0\.0\.1:\d+/")

    def test_the_installed_headers_are_just_these(self):
        headers = [str(path.relative_to(self.prefix / "include")) for path in (self.prefix / "include").rglob("*.hpp")]
        detail = "base/diagnostic base/source base/verdict data/expr data/type lts/alphabet lts/steps lts/system"
        names = [*(f"detail/{name}" for name in detail.split()), "lockstep", "system"]
        self.assertEqual(sorted(headers), [f"lockstep/{name}.hpp" for name in names])

    def test_a_project_uses_the_library_and_generates_code(self):
        project = shutil.copytree(CONSUMER, self.folder / "my project")
        build = self.folder / "its build"
        ours = settings("CMAKE_CXX_COMPILER", "CMAKE_CXX_FLAGS", "CMAKE_EXE_LINKER_FLAGS")
        self.execute(["cmake", "-GNinja", "-S", project, "-B", build, f"-DLockstep_ROOT={self.prefix}", *ours], PASS)
        self.execute(["cmake", "--build", build], PASS)
        self.assertIn("no work to do", self.execute(["cmake", "--build", build], PASS).stdout)
        self.execute(["ctest", "--test-dir", build, "--no-tests=error"], PASS)
        self.assertEqual(self.execute([build / "price"], PASS).stdout, "5\n")
        self.assertEqual(self.execute([build / "approach"], PASS).stdout, "25\n")
        verify = ["env", "-C", project, build / "verify"]
        self.assertEqual(len(re.findall(r"(?m)^pass: ", self.execute(verify, PASS).stdout)), 4)

        parts = project / "gate parts.machine"
        parts.write_text(parts.read_text().replace("PRICE = 2", "PRICE = 3"))
        verdicts = re.findall(r"(?m)^(pass|fail): ", self.execute(verify, FAIL).stdout)
        self.assertEqual(verdicts, ["pass", "pass", "fail", "fail"])
        header = build / "lockstep" / "gate" / "coin_gate.h"
        os.utime(parts, (header.stat().st_mtime + 1,) * 2)
        self.execute(["cmake", "--build", build, "--target", "gate"], PASS)
        self.assertIn("paid: 0..3", header.read_text())

        parts.write_text("input Coin,, Push\n")
        os.utime(parts, (header.stat().st_mtime + 1,) * 2)
        broken = self.execute(["cmake", "--build", build, "--target", "gate"], 1)
        self.assertIn("gate parts.machine:1:12", broken.stdout)


class Manual(unittest.TestCase):
    def test_the_examples_of_the_api_are_compiled_ones(self):
        sources = [CONSUMER / "CMakeLists.txt", CONSUMER / "verify.cpp", ROOT / "tests/unit/api/system_test.cpp"]
        compiled = " ".join(" ".join(path.read_text().split()) for path in sources)
        examples = re.findall(r"(?ms)^```(?:cpp|cmake)\n(.*?)^```", (ROOT / "docs" / "api.md").read_text())
        self.assertGreater(len(examples), 3)
        for example in examples:
            self.assertIn(" ".join(example.split()), compiled)
