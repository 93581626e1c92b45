"""Helpers for the tests that run the `lockstep` binary, which the environment variable LOCKSTEP names."""

import json
import os
import pty
import resource
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

LOCKSTEP = os.path.abspath(os.environ["LOCKSTEP"])
XRAY = Path(__file__).resolve().parents[2] / "examples" / "xray"
PASS, FAIL, ERROR, INCONCLUSIVE = range(4)
VERDICTS = ["pass", "fail", "error", "inconclusive"]
COMMANDS = ["check", "explore", "simulate", "run"]
PLAIN_SEARCH = ["--engine", "explicit", "--no-slice"]  # every state of the whole model, one by one
SANITIZER = os.environ.get("LOCKSTEP_SANITIZED")  # "address" or "thread", from the test preset
PATIENCE = 600 if SANITIZER else 60  # seconds; only a hang takes this long

if SANITIZER == "address":  # its frames are far larger than those that the limits on nesting allow for
    resource.setrlimit(resource.RLIMIT_STACK, (64 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]))

# Jam leads to a deadlock. The rules start on lines 4, 5 and 6.
PEDAL = """\
InActions: Press, Release, Jam
Boolean variables: Down Jammed
Init: Down := false; Jammed := false;
Rule: Press guard: not Down and not Jammed do: Down := true; OutputType := Fluo; OutputPlane := FR;
Rule: Release guard: Down and not Jammed do: Down := false; OutputType := Standby; OutputPlane := NONE;
Rule: Jam guard: Down and not Jammed do: Jammed := true;
property asked: always OutputType == Fluo implies Down
"""
FLUO, STANDBY = "output(Fluo, FR)", "output(Standby, NONE)"
TO_DEADLOCK = ["Press", FLUO, "Jam", FLUO]


def switches(count):
    """A model of `count` independent switches: 2 * 2^count states and (count + 1) * 2^count transitions."""
    numbers = range(count)
    return (
        f"InActions: {' '.join(f'Flip{i}' for i in numbers)}\n"
        f"Boolean variables: {' '.join(f'b{i}' for i in numbers)}\n"
        f"Init: {' '.join(f'b{i} := false;' for i in numbers)}\n"
        + "".join(f"Rule: Flip{i} guard: true do: b{i} := not b{i};\n" for i in numbers)
    )


def counter(bits):
    """A model that counts its one input in binary, and deadlocks after 2 * (2^bits - 1) steps."""
    names = [f"b{i}" for i in range(bits)]
    body = ""
    for name in reversed(names):
        body = f"{name} := not {name}; if not {name} then {body} fi"
    return (
        f"InActions: Tick\nBoolean variables: {' '.join(names)}\n"
        f"Init: {' '.join(f'{name} := false;' for name in names)}\n"
        f"Rule: Tick guard: not ({' and '.join(names)}) do: {body}\n"
    )


def megabytes(count):
    """A value for --max-memory, with room for what a sanitizer takes itself."""
    return f"{count + (128 if SANITIZER else 0)}M"


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def read_until(descriptor, wanted=None):
    """What arrives up to and including the text `wanted`, or without one up to the end."""
    received = b""
    deadline = time.monotonic() + PATIENCE
    while wanted is None or not received.endswith(wanted.encode()):
        if not select.select([descriptor], [], [], max(0, deadline - time.monotonic()))[0]:
            raise AssertionError(f"{wanted!r} did not come after {received!r}")
        try:
            piece = os.read(descriptor, 1)
        except OSError:  # a terminal whose program has ended
            piece = b""
        if not piece:
            if wanted is None:
                break
            raise AssertionError(f"the output ended without {wanted!r}: {received!r}")
        received += piece
    return received.decode(errors="replace")


class Terminal:
    """The user's side of a pseudo-terminal with a process on it."""

    def __init__(self, descriptor, process):
        self.descriptor = descriptor
        self.process = process

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def expect(self, text):
        return read_until(self.descriptor, text)

    def prompt(self):
        """Waits until the line editor shows its prompt and takes single keys."""
        shown = self.expect("> ")
        deadline = time.monotonic() + PATIENCE
        while termios.tcgetattr(self.descriptor)[3] & termios.ICANON:
            if time.monotonic() > deadline:
                raise AssertionError("the line editor did not start")
            time.sleep(0.002)
        return shown

    def enter(self, keys):
        """Types a line at the prompt, and returns what is shown up to the next prompt."""
        self.type(keys + "\n")
        return self.expect("\n") + self.prompt()  # the editor may redraw its prompt before the line ends

    def interrupt(self):
        """Types Ctrl-C once the process is asleep, as it is by the time a person has reacted."""
        stat = Path(f"/proc/{self.process.pid}/stat")
        while stat.exists() and stat.read_text().rpartition(")")[2].split()[0] == "R":
            time.sleep(0.002)
        self.type("\x03")

    def finish(self):
        """The exit status, and the rest of what was shown."""
        shown = read_until(self.descriptor)
        return self.process.wait(PATIENCE), shown


class Case(unittest.TestCase):
    """Each test runs in a folder of its own, which holds PEDAL as `m.pedal`."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="lockstep-test-"))
        self.addCleanup(shutil.rmtree, self.folder)
        self.environment = {**os.environ, "TERM": "xterm", "HOME": str(self.folder), "LC_ALL": "C.UTF-8"}
        for name in ["NO_COLOR", "EDITRC"]:
            self.environment.pop(name, None)
        self.write("m.pedal", PEDAL)

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def files(self, folder="."):
        return sorted(os.listdir(self.folder / folder))

    def execute(self, command, status, stdin="", file_size=None, stdout=subprocess.PIPE):
        """Runs a command to its end, with files limited to `file_size` bytes, and checks its exit status."""

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

        done = subprocess.run(
            command, input=stdin, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", cwd=self.folder,
            env=self.environment, timeout=PATIENCE, preexec_fn=None if file_size is None else limit,
        )  # fmt: skip
        self.assertEqual(done.returncode, status, f"{str(command)[:300]}\n{(done.stdout or '')[-1000:]}{done.stderr}")
        return done

    def lockstep(self, *arguments, status=PASS, **options):
        return self.execute([LOCKSTEP, *arguments], status, **options)

    def answer(self, command, *arguments, status=PASS, **options):
        """The JSON answer, whose verdict must match the exit status."""
        answer = json.loads(self.lockstep(command, "--json", *arguments, status=status, **options).stdout)
        self.assertEqual(answer["verdict"], VERDICTS[status])
        return answer

    def mistake(self, *arguments, **options):
        """The first diagnostic of a command that must end in an error."""
        return self.answer(*arguments, status=ERROR, **options)["diagnostics"][0]

    def junit_problems(self, name):
        """The type and message of each failure and error in a JUnit report."""
        found = ElementTree.parse(self.folder / name).findall(".//testcase/*[@type]")
        return [(problem.get("type"), problem.get("message")) for problem in found]

    def spawn(self, command, **options):
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, bufsize=0, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def start(self, *arguments):
        """A process with pipes for its three streams."""
        pipe = subprocess.PIPE
        return self.spawn([LOCKSTEP, *arguments], stdin=pipe, stdout=pipe, stderr=pipe)

    def terminal(self, *arguments, **streams):
        """A process on a controlling terminal. `streams` sends stdout or stderr elsewhere."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        termios.tcsetwinsize(theirs, (50, 200))
        launcher = (
            "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); os.execv(sys.argv[1], sys.argv[1:])"
        )
        process = self.spawn(
            [sys.executable, "-S", "-c", launcher, LOCKSTEP, *arguments],
            start_new_session=True,
            **{"stdin": theirs, "stdout": theirs, "stderr": theirs, **streams},
        )
        os.close(theirs)
        return Terminal(ours, process)
