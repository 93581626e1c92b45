"""The man page and the completions, in the real `man` and shells."""

import os
import pty
import re
import shlex
from pathlib import Path

from support import ERROR, LOCKSTEP, PASS, Case, read_until

REFERENCE = Path(LOCKSTEP).parent / "reference"

# What is typed before Tab, and the line after it. The folder has m.pedal, "two words.props" and the folder "made".
COMPLETED = {
    "cro": "crosscheck",
    "--vers": "--version",
    "check m.p": "check m.pedal",
    "check m.pedal tw": "check m.pedal two words.props",
    "check m.pedal --no-sl": "check m.pedal --no-slice",
    "check --engine b": "check --engine bdd",
    "check --engine=s": "check --engine=smt",
    "check --timeout m.": "check --timeout m.",
    "compare --by io": "compare --by ioco",
    "reduce --by io": "reduce --by io",
    "generate m.pedal --to pr": "generate m.pedal --to promela",
    "generate m.pedal -o m": "generate m.pedal -o made",
    "test --conn": "test --connect",
    "simulate --trace m.": "simulate --trace m.pedal",
}


class Reference(Case):
    def setUp(self):
        super().setUp()
        self.write("two words.props", "")
        (self.folder / "made").mkdir()

    def commands(self):
        return re.findall(r"(?m)^  ([a-z]+)  ", self.lockstep("--help").stdout)

    def options(self, command):
        declared = re.findall(r"(?m)^ {2,4}(-\S+)", self.lockstep(command, "--help").stdout)
        return {name for names in declared for name in names.split(",")}

    def test_the_man_page_has_every_option_of_every_command(self):
        self.environment.update(MANWIDTH="100")
        page = self.execute(["man", "--warnings=w", "-l", REFERENCE / "lockstep.1"], PASS)
        self.assertEqual(page.stderr, "")
        parts = re.split(r"(?m)^   lockstep (\w+) ", page.stdout)
        self.assertEqual(parts[1::2], self.commands())
        self.assertIn("check", parts[1::2])
        for command, text in zip(parts[1::2], parts[2::2]):
            shown = re.findall(r"(?m)^ {7}(-[\w-]+(?:, -[\w-]+)?)", text)
            self.assertEqual({name for names in shown for name in names.split(", ")}, self.options(command), command)

    def test_every_offered_value_is_known(self):
        script = (REFERENCE / "lockstep.fish").read_text()
        offers = re.findall(r"contains -- (\w+) .* -l (\S+) -x -a '(.*?)'", script)
        self.assertIn(("explore", "engine", "auto bdd explicit"), offers)
        for command, option, values in offers:
            for value in values.split():
                refusals = (
                    f"'{value}'" in self.lockstep(command, f"--{option}", value, model, status=ERROR).stderr
                    for model in ["absent.pedal", "absent.motion"]
                )
                self.assertFalse(all(refusals), (command, option, value))

    def assert_completes(self, shell, setup):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.spawn(["setsid", "--ctty", *shell], stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)

        def enter(keys):
            os.write(ours, f"{keys}\n".encode())
            read_until(ours, "<<")
            line = read_until(ours, ">>")[:-2]
            read_until(ours, "READY")
            return line

        show = r'''lockstep() { printf '\x3c\x3c%s\x3e\x3e' "$*"; }'''
        enter(f"{setup}; PS1=REA''DY; {show}; lockstep")
        for typed, line in COMPLETED.items():
            self.assertEqual(enter(f"lockstep {typed}\t").rstrip("/="), line)

    def test_bash(self):
        self.assert_completes(["bash", "--norc", "-i"], f"source {shlex.quote(str(REFERENCE / 'lockstep.bash'))}")

    def test_zsh(self):
        setup = f"bindkey -e; fpath=({shlex.quote(str(REFERENCE))} $fpath); autoload compinit; compinit -u -D"
        self.assert_completes(["zsh", "-f", "-i"], setup)

    def test_fish(self):
        def offers(line):
            script = "function lockstep; end; source $argv[1]; complete -C $argv[2]"
            command = ["fish", "-N", "-c", script, REFERENCE / "lockstep.fish", f"lockstep {line}"]
            return {offer.split("\t")[0] for offer in self.execute(command, PASS).stdout.splitlines()}

        self.assertEqual(offers(""), set(self.commands()))
        self.assertEqual(offers("test -"), self.options("test"))
        self.assertEqual(offers("explore --engine "), {"auto", "bdd", "explicit"})
        self.assertEqual(offers("check m."), {"m.pedal"})
