#!/usr/bin/env python3
"""Runs the examples in the manual as tests.

A fenced block marked `console` holds commands, each on a line that starts with `$ ` and followed by its expected
output, standard error included. A command may go on after a backslash and may have here-documents. In the output, a
line `...` matches any number of lines and `...` inside a line matches any text; trailing white space is ignored.
An exit status is checked only by a following `$ echo $?`.

A fenced block with a title, such as `pedal title="name.pedal"`, is written to that file for the commands after it.

Each Markdown file runs from top to bottom in one shell, in a temporary folder that holds a copy of examples/.
The binary is `lockstep` and `build/lockstep` there.
"""

import argparse
import contextlib
import difflib
import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
OUTPUT_LIMIT = 16 << 20

FENCE = re.compile(r"( *)(`{3,}|~{3,})([^`]*)")
TITLE = re.compile(r'\btitle="([^"]+)"')
# Quoted text, comments and `<<<` are matched too, so that a `<<` inside them is passed over.
HERE_DOCUMENT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\s#.*|<<<|<<-?\s*['"\\]?([A-Za-z_][\w-]*)['"]?""")


class Problem(Exception):
    """Something that ends the run of a Markdown file. `index` counts its lines from 0."""

    def __init__(self, index: int, message: str) -> None:
        super().__init__(message)
        self.index = index


@dataclass
class Block:
    info: str
    fence: str
    indent: str
    start: int  # The index of the first line inside the fences.
    lines: list[str]


@dataclass
class Command:
    block: Block
    index: int
    text: str
    output_start: int
    expected: list[str]


def closes(fence: str, line: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def read_blocks(lines: list[str]) -> Iterator[Block]:
    numbered = enumerate(lines)
    for index, line in numbered:
        if opening := FENCE.fullmatch(line):
            indent, fence, info = opening.groups()
            block = Block(info.strip(), fence, indent, index + 1, [])
            for _, inner in numbered:
                if closes(fence, inner):
                    break
                block.lines.append(inner.removeprefix(indent))
            else:
                raise Problem(index, "this block is never closed")
            yield block


def trimmed(lines: list[str]) -> list[str]:
    result = [line.rstrip() for line in lines]
    while result and not result[-1]:
        result.pop()
    return result


def end_of_command(block: Block, first: int) -> int:
    """The position in `block` after the command at `first`, with its continuation lines and here-documents."""
    lines = block.lines
    end = first + 1
    while lines[end - 1].endswith("\\") and end < len(lines):
        end += 1
    for delimiter in [found[1] for found in HERE_DOCUMENT.finditer("\n".join(lines[first:end])) if found[1]]:
        rest = [line.lstrip("\t") for line in lines[end:]]
        if delimiter not in rest:
            raise Problem(block.start + first, f"no line `{delimiter}` ends the here-document")
        end += rest.index(delimiter) + 1
    return end


def read_commands(block: Block) -> Iterator[Command]:
    lines = block.lines
    if not lines or not lines[0].startswith("$ "):
        raise Problem(block.start, "a console block must start with `$ command`")
    first = 0
    while first < len(lines):
        output = end_of_command(block, first)
        end = next((i for i in range(output, len(lines)) if lines[i].startswith("$ ")), len(lines))
        text = "\n".join(lines[first:output]).removeprefix("$ ")
        yield Command(block, block.start + first, text, block.start + output, trimmed(lines[output:end]))
        first = end


def line_matches(pattern: str, line: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, pattern.split("..."))), line) is not None


def matches(expected: list[str], actual: list[str]) -> bool:
    reached = {0}  # How many lines of `actual` the patterns so far can have consumed.
    for pattern in expected:
        if pattern.strip() == "...":
            reached = set(range(min(reached), len(actual) + 1))
        else:
            reached = {i + 1 for i in reached if i < len(actual) and line_matches(pattern, actual[i])}
        if not reached:
            return False
    return len(actual) in reached


def keeping_wildcards(expected: list[str], actual: list[str]) -> list[str]:
    """`actual`, with a line replaced by an expected one whose `...` matches it, so that timings are no difference."""
    patterns = [line for line in expected if "..." in line and line.strip() != "..."]
    return [next((pattern for pattern in patterns if line_matches(pattern, line)), line) for line in actual]


class Shell:
    """One bash for a whole file, so that `cd`, variables and `$?` carry over as they do for a reader."""

    def __init__(self, folder: Path, timeout: float) -> None:
        self.timeout = timeout
        self.status = 0
        path = f"{folder / 'build'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        self.process = subprocess.Popen(
            ["bash", "--noprofile", "--norc"],
            cwd=folder,
            env={**os.environ, "PATH": path, "LC_ALL": "C.UTF-8"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )

    def run(self, command: Command) -> list[str]:
        assert self.process.stdin and self.process.stdout
        marker = uuid.uuid4().hex
        script = f"(exit {self.status}); eval {shlex.quote(command.text)} </dev/null; echo {marker} $?\n"
        self.process.stdin.write(script.encode())
        ending = re.compile(rf"{marker} (\d+)\n".encode())
        deadline = time.monotonic() + self.timeout
        output = bytearray()
        while not (end := ending.search(output)):
            remaining = deadline - time.monotonic()
            if remaining <= 0 or not select.select([self.process.stdout], [], [], remaining)[0]:
                raise Problem(command.index, f"the command did not finish in {self.timeout:g} s")
            if not (chunk := os.read(self.process.stdout.fileno(), 1 << 16)):
                raise Problem(command.index, "the command ended the shell")
            output += chunk
            if len(output) > OUTPUT_LIMIT:
                raise Problem(command.index, f"the command printed more than {OUTPUT_LIMIT >> 20} MiB")
        self.status = int(end[1])
        return trimmed(output[: end.start()].decode(errors="replace").split("\n"))

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def write_file(folder: Path, name: str, block: Block) -> None:
    target = (folder / name).resolve()
    if not target.is_relative_to(folder):
        raise Problem(block.start - 1, f"{name} is outside the example's folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("".join(f"{line}\n" for line in block.lines), encoding="utf-8")


def run_examples(lines: list[str], binary: Path, timeout: float) -> Iterator[tuple[Command, list[str]]]:
    """Each command in a Markdown text, with what it printed."""
    with tempfile.TemporaryDirectory(prefix="lockstep-manual-") as name:
        folder = Path(name).resolve()
        if EXAMPLES.is_dir():
            shutil.copytree(EXAMPLES, folder / "examples")
        (folder / "build").mkdir()
        (folder / "build" / "lockstep").symlink_to(binary)
        with contextlib.closing(Shell(folder, timeout)) as shell:
            for block in read_blocks(lines):
                if title := TITLE.search(block.info):
                    write_file(folder, title[1], block)
                elif block.info.split()[:1] == ["console"]:
                    for command in read_commands(block):
                        yield command, shell.run(command)


def rewrite(path: Path, lines: list[str], updates: list[tuple[Command, list[str]]]) -> None:
    for command, output in reversed(updates):
        indented = [command.block.indent + line if line else "" for line in output]
        lines[command.output_start : command.output_start + len(command.expected)] = indented
    path.write_text("\n".join(lines), encoding="utf-8")


def check_file(path: Path, binary: Path, timeout: float, update: bool) -> Counter[str]:
    lines = path.read_text(encoding="utf-8").split("\n")
    tally: Counter[str] = Counter()
    updates = []
    try:
        for command, actual in run_examples(lines, binary, timeout):
            if matches(command.expected, actual):
                tally["passed"] += 1
                continue
            output = keeping_wildcards(command.expected, actual)
            print(f"{path}:{command.index + 1}: $ {command.text}")
            print(*difflib.unified_diff(command.expected, output, "expected", "actual", lineterm=""), sep="\n")
            if not update:
                tally["failed"] += 1
            elif any(line.startswith("$ ") or closes(command.block.fence, line) for line in output):
                print("Not updated: a line of this output would be read as a command or a fence.")
                tally["failed"] += 1
            else:
                print("Updated.")
                updates.append((command, output))
                tally["passed"] += 1
        if not tally:
            raise Problem(0, "this file has no examples")
    except Problem as problem:
        print(f"{path}:{problem.index + 1}: {problem}")
        tally["failed"] += 1
    if updates:
        rewrite(path, lines, updates)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, metavar="LOCKSTEP_BINARY")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE.md")
    parser.add_argument("--update", action="store_true", help="rewrite the expected output where it does not match")
    patience = 600 if "LOCKSTEP_SANITIZED" in os.environ else 60
    parser.add_argument(
        "--timeout", type=float, default=patience, metavar="SECONDS", help="for each command (default: %(default)s)"
    )
    arguments = parser.parse_args()
    for path in [arguments.binary, *arguments.files]:
        if not path.is_file():
            parser.error(f"{path} is not a file")

    tally: Counter[str] = Counter()
    for path in arguments.files:
        tally += check_file(path, arguments.binary.resolve(), arguments.timeout, arguments.update)
    print(f"{tally['passed']} passed, {tally['failed']} failed")
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
