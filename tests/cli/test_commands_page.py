"""docs/commands.md is true: each cell of its table of commands and files, and what it says of all JSON."""

import json
import os
import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor

from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, PASS, PATIENCE, XRAY, Case, read_until
from test_dsltrans_files import INPUT, LIST, ROOT, SHELF, SHELF_ECORE, document, layer, made, node, port, rule

EXAMPLES = XRAY.parent
PAGE = (EXAMPLES.parent / "docs" / "commands.md").read_text(encoding="utf-8")
MOTION = """object A object B
model Now predefined
restriction Near activation Distance[Now](A, B) < 50 mm effect absolute limit A[Rotation] at 3 dgps
"""
FILES = {
    "m.machine": "input a\noutput b\nstate S { on a { send b } }\n",
    "m.scxml": '<scxml xmlns="http://www.w3.org/2005/07/scxml"><state id="s"><transition event="a" target="t"/></state>'
    '<state id="t"><transition event="a" target="s"/></state></scxml>',
    "m.mcrl2": "act a, b;\ninit a . b;\n",
    "m.aut": 'des (0,2,2)\n(0,"?a",1)\n(1,"!b",0)\n',
    "m.dot": 'digraph { s -> s [label="a / b"] }\n',
    "m.motion": MOTION,
    "m.metamodel": LIST,
    "m.ecore": SHELF_ECORE,
    "m.dsltrans": document(port(), layer([0], ROOT)),
    "m.syvolt": document(rule([node("s", "Shelf")], [made("l", "List")], tag="hasProperty", name="A"), language="syvolt"),
    "m.contracts": "contract Listed: for all s: Shelf holds exists l: List from s\n",
    "m.props": "property p: always Down\n",
    "m.mcf": "true\n",
    "m.suite": "lockstep suite 1\ntest 1\n? a\n! b\nend\n",
    "m.trace": "a\n",
    "shelf.metamodel": SHELF,
    "list.metamodel": LIST,
    "in.xmi": INPUT,
}
COPIES = {
    "m.poosl": "poosl/exposure.poosl",
    "m.hall": "hall/timer.hall",
    "m.lang": "hall/hall.lang",
    "timer.hall": "hall/timer.hall",
    "timer.satel": "hall/timer.satel",
    "m.xmi": "plant/brewery.xmi",
    "plant.lang": "plant/plant.lang",
    "plant.ecore": "plant/plant.ecore",
}
CONVERTED = {".metamodel": ".ecore", ".ecore": ".metamodel", ".dsltrans": ".rules", ".syvolt": ".contracts"}
KEYED_BY_THE_MODEL = {"state", "changes", "respelled", "witness", "before", "closer"}


def cells():
    """Each command with each ending, and what the table says of the pair."""
    head, _, *rows = re.search(r"^\| File \|.*?\n\n", PAGE, re.MULTILINE | re.DOTALL)[0].strip().splitlines()
    for row in rows:
        endings, *entries = row.strip("|").split("|")
        for commands, entry in zip(head.strip("|").split("|")[1:], entries, strict=True):
            for command in re.findall(r"`(.*?)`", commands):
                for ending in re.findall(r"`(.*?)`", endings):
                    yield command, ending, entry.strip(" `")


def command_line(command, ending, entry):
    file = "m" + ending
    needed = {
        "--language": ["--language", "plant.lang" if ending == ".xmi" else "m.lang"],
        "--outputs": ["--outputs", "b"],
        "--artifact": ["--artifact", file],
        "--to mcrl2": ["--to", "mcrl2"],
    }.get(entry, [])
    program = shlex.join([LOCKSTEP, "run", file, *(needed if entry == "--language" else [])])
    rest = {
        "compare": [file, "--by", "strong"],
        "reduce": ["--by", "strong"],
        "generate": ["-o", "out" + ending, *([] if needed else ["--to", "c"])],
        "crosscheck": [] if needed else ["--to", "smt2"] if entry == "yes" else [],
        "test": ["--sut", program, "--sync", "--walk", "2"],
        "transform": ["in.xmi", "-o", f"out{ending}.xmi"],
        "prove": ["m.contracts"],
        "convert": [*(["m.dsltrans"] if ending == ".syvolt" else []), "-o", "out" + CONVERTED.get(ending, ".rules")],
        "fmt": ["--check"],
    }.get(command, [])
    if ending == ".satel" and command == "fmt":
        file = "timer.satel"
    return [command, file, *rest, *needed, "--json"]


def type_of(value):
    return f"list of {type_of(value[0])}" if isinstance(value, list) and value else type(value).__name__


class Page(Case):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            self.write(name, text)
        for name, example in COPIES.items():
            shutil.copy(EXAMPLES / example, self.folder / name)
        self.lockstep("convert", "m.dsltrans", "-o", "m.rules")
        self.types = {}

    def note_members(self, value):
        if isinstance(value, list):
            for item in value:
                self.note_members(item)
        for key, member in value.items() if isinstance(value, dict) else []:
            self.assertTrue(f"`{key}`" in PAGE.partition("\n## JSON\n")[2], f"the page does not have '{key}'")
            if member not in (None, []):
                kind = type_of(member)
                self.assertEqual(self.types.setdefault(key, kind), kind, key)
            if key not in KEYED_BY_THE_MODEL:
                self.note_members(member)

    def require_the_shape(self, answer):
        self.note_members(answer)
        self.assertTrue(answer["verdict"] != "inconclusive" or answer["reason"])
        self.assertTrue(answer["verdict"] != "error" or answer["diagnostics"])

    def answer_to(self, cell):
        with self.start(*command_line(*cell)) as process:
            if cell[0] != "view" or cell[2] == "no":
                return json.loads(process.communicate(timeout=PATIENCE)[0])
            try:
                return json.loads(read_until(process.stdout.fileno(), "}\n"))
            finally:
                process.kill()

    def test_each_cell_of_the_table(self):
        table = list(cells())
        self.assertGreater(len(table), 300)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            answers = list(pool.map(self.answer_to, table))
        for (command, ending, entry), answer in zip(table, answers):
            with self.subTest(f"{command} m{ending}"):
                self.require_the_shape(answer)
                self.assertEqual(answer["verdict"] == "error", entry == "no", answer)
                for mistake in answer.get("diagnostics", []):
                    self.assertRegex(mistake["message"], r"^this is .*, not |not supported|not built in|cannot be converted|not formatted|not a transformation")  # fmt: skip
                    self.assertTrue(mistake["hint"])

    def test_the_table_has_every_command_that_takes_a_file(self):
        offered = re.findall(r"^  (\w+)  ", self.lockstep("--help").stdout, re.MULTILINE)
        self.assertEqual(set(offered) - {command for command, _, _ in cells()}, {"learn", "lsp"})

    def test_the_members_of_failures_and_of_work_that_is_cut_short(self):
        def program(*arguments):
            return shlex.quote(shlex.join([LOCKSTEP, "run", *arguments]))

        self.write("other.dot", 'digraph { s -> s [label="a / c"] }\n')
        self.write("other.motion", MOTION.replace("3 dgps", "-1 dgps"))
        self.write("wrong.contracts", "contract Empty: no l: List\n")
        self.write("over.machine", "input a\nvar n: 0..1\nstate S { on a { n += 1 } }\n")
        for status, line in [
            (FAIL, "check m.pedal"),
            (FAIL, "check over.machine"),
            (FAIL, "check other.motion"),
            (FAIL, "compare m.dot other.dot --by ioco"),
            (FAIL, "compare m.motion other.motion"),
            (FAIL, "crosscheck m.dot --artifact other.dot"),
            (FAIL, "simulate m.pedal --steps Jam"),
            (PASS, "simulate m.motion --steps 'move(A, Rotation, 1, 0, 0)'"),
            (FAIL, f"test m.dot --sync --sut {program('other.dot')}"),
            (PASS, f"test m.dot --sync --complete 0 --sut {program('m.dot')}"),
            (FAIL, f"test --suite m.suite --sync --sut {program('other.dot')}"),
            (FAIL, f"test m.motion --sync --sut {program('other.motion')}"),
            (PASS, "suite timer.hall timer.satel --language m.lang -o t.suite"),
            (FAIL, f"test --suite t.suite --sync --sut {program('m.dot')}"),
            (FAIL, "transform m.rules in.xmi -o out.xmi --contracts wrong.contracts"),
            (FAIL, "prove m.rules wrong.contracts --counterexamples out"),
            (PASS, "crosscheck --random 1 --to smt2"),
            (INCONCLUSIVE, "check m.pedal --depth 1 --property 'reachable Jammed'"),
            (INCONCLUSIVE, "crosscheck m.pedal --to aml"),
            (INCONCLUSIVE, "reduce m.pedal --by strong --max-states 1"),
            (INCONCLUSIVE, f"learn --sync --inputs m.trace -o out.dot --budget 2 --sut {program('m.dot')}"),
            (ERROR, "explore"),
        ]:
            with self.subTest(line):
                self.require_the_shape(self.answer(*shlex.split(line), status=status))
