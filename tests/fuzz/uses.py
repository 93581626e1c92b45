"""The commands of the manual and of tests/cli, each with the files that it finds. None of them is run."""

import contextlib
import json
import os
import re
import shlex
import signal
import sys
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
MAX_FILE_BYTES = 40_000
MAX_USES_IN_A_TEST = 60
EFFECTS = ("subprocess.", "socket.", "os.kill", "os.fork", "os.system", "os.exec", "os.posix_spawn")

os.environ["LOCKSTEP"] = "/lockstep"
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "tests" / "cli")]
import manual  # noqa: E402
import view_support  # noqa: E402


@dataclass
class Use:
    words: list[str]  # after the program's name
    files: dict[str, bytes]
    stdin: str = ""


def files_in(folder: Path) -> dict[str, bytes]:
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


EXAMPLES = {f"examples/{name}": text for name, text in files_in(ROOT / "examples").items()}


def in_manual() -> Iterator[Use]:
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")]):
        files = dict(EXAMPLES)
        for block in manual.read_blocks(page.read_text().splitlines()):
            if title := manual.TITLE.search(block.info):
                files[title[1]] = "\n".join([*block.lines, ""]).encode()
            for command in manual.read_commands(block) if block.info == "console" else []:
                line, _, rest = command.text.replace("\\\n", " ").partition("\n")
                if found := re.match(r"[^']*?\blockstep (.*)", line):
                    with contextlib.suppress(ValueError):
                        yield Use(shlex.split(found[1]), dict(files), rest.rpartition("\n")[0])


class Anything(str):
    """Stands for each answer of the program, so that a test goes on to its next command."""

    def __getattr__(self, name: str) -> "Anything":
        return self

    def __getitem__(self, key: object) -> "Anything":
        return self

    def __call__(self, *arguments: object, **options: object) -> "Anything":
        return self


class Over(KeyboardInterrupt):
    """Ends a test. As an interrupt, it is not caught by a subtest."""


def end_test(*_: object) -> None:
    raise Over


def forbid_effects(event: str, _: object) -> None:
    if event.startswith(EFFECTS):
        raise Over


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for part in suite:
        yield from cases(part) if isinstance(part, unittest.TestSuite) else [part]


def in_test(case: Any) -> list[Use]:
    uses: list[Use] = []

    def note(words: Any) -> Use:
        if len(uses) == MAX_USES_IN_A_TEST:
            raise Over
        words = [str(word).replace(f"{ROOT}/", "") for word in words]
        examples = EXAMPLES if any(word in EXAMPLES for word in words) else {}
        uses.append(Use(words, {**examples, **files_in(case.folder)}))
        return uses[-1]

    def run(command: list[object], input: object = "", **_: object) -> Anything:
        if command[0] == os.environ["LOCKSTEP"]:
            note(command[1:]).stdin = input if isinstance(input, str) else ""
        return Anything()

    def view(*arguments: object) -> Any:
        use = note(["view", *arguments])

        def ask(question: str, **request: object) -> Anything:
            use.stdin += f"{question} {json.dumps(request)}\n"
            return Anything()

        return mock.Mock(spec=view_support.Server, ask=ask, reply=ask)

    for name in dir(unittest.TestCase):
        if name.startswith("assert"):
            setattr(case, name, Anything())
    case.view = view
    with mock.patch("subprocess.run", run), mock.patch("os.mkfifo", end_test), contextlib.suppress(Over):
        signal.setitimer(signal.ITIMER_REAL, 3)
        case.run(unittest.TestResult())
    signal.setitimer(signal.ITIMER_REAL, 0)
    case.doCleanups()
    return uses


def in_tests() -> Iterator[Use]:
    """From here on, this process can start, signal and reach no other."""
    found = unittest.defaultTestLoader.discover(str(ROOT / "tests" / "cli"))
    sys.addaudithook(forbid_effects)
    signal.signal(signal.SIGALRM, end_test)
    loads = json.loads
    with mock.patch.object(json, "loads", lambda text: text if isinstance(text, Anything) else loads(text)):
        for case in cases(found):
            if "limits" not in case.id().lower():  # their files are too large
                yield from in_test(case)
