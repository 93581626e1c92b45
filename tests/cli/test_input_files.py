"""Models, properties and traces as editors save them, and what is said about their mistakes."""

import shlex
import shutil
from pathlib import Path

from support import ERROR, FAIL, FLUO, LOCKSTEP, PEDAL, TO_DEADLOCK, XRAY, Case, lines

FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "no last line end": lambda text: text.rstrip("\n"),
}


# A folder of examples, and a command in which `@` marks the file to rename.
READERS = [
    ("footswitch", "explore @footswitch.mcrl2"),
    ("footswitch", "explore @made.aut"),
    ("footswitch", "explore @made.dot"),
    ("footswitch", "learn --inputs @inputs.txt --sync --effort 2 -o out.dot --sut 'lockstep run footswitch.pedal'"),
    ("footswitch", "crosscheck footswitch.pedal --artifact @footswitch.mcrl2"),
    ("machines", "explore @lights.machine"),
    ("poosl", "explore @exposure.poosl"),
    ("scanner", "compare @repaired.motion repaired.motion"),
    ("xray", "suite handler.pedal @handler.satel"),
    ("compose", "explore @change.calc --language @integers.lang"),
    ("plant", "explore @brewery.xmi --language @plant.lang"),
    ("petri", "transform @petri.rules player.xmi --contracts @petri.contracts -o out.xmi"),
]


class Forms(Case):
    def test_a_model(self):
        text = "// A comment ends with its line.\n" + PEDAL
        expected = self.answer("check", self.write("m.pedal", text), status=FAIL)
        self.assertEqual(expected["results"][0]["steps"][0]["line"], 5)
        for name, form in FORMS.items():
            with self.subTest(name):
                self.assertEqual(self.answer("check", self.write("m.pedal", form(text)), status=FAIL), expected)

    def test_properties(self):
        text = "property a: always true // so far\n and not Jammed\nproperty b: reachable Down\n"
        for name, form in FORMS.items():
            with self.subTest(name):
                answer = self.answer("check", "m.pedal", self.write("p.props", form(text)), status=FAIL)
                self.assertEqual([result["verdict"] for result in answer["results"]], ["fail", "pass"])

    def test_a_trace(self):
        for name, form in FORMS.items():
            with self.subTest(name):
                self.write("t", form(lines("# a comment", *TO_DEADLOCK)))
                self.assertEqual(self.answer("simulate", "m.pedal", "--trace", "t")["trace"], TO_DEADLOCK)

    def test_every_other_reader_on_files_from_windows(self):
        for folder, command in READERS:
            with self.subTest(command):
                shutil.copytree(XRAY.parent / folder, self.folder, dirs_exist_ok=True)
                self.write("made.aut", 'des (0,2,2)\n(0,"a",1)\n(1,"b c",0)\n')
                self.write("made.dot", 'digraph {\n__start0 -> s // a comment\ns -> s [label="a/b"]\n}\n')
                words = shlex.split(command.replace("lockstep", LOCKSTEP))
                expected = self.lockstep(*(word.lstrip("@") for word in words)).stdout
                for path in filter(Path.is_file, list(self.folder.iterdir())):
                    saved = FORMS["BOM"](FORMS["CRLF"](path.read_text(encoding="utf-8-sig")))
                    self.write(path.name, saved)
                    if "@" + path.name in words:
                        self.write("mon modèle " + path.name, saved)
                shown = self.lockstep(*(word.replace("@", "mon modèle ") for word in words)).stdout
                self.assertEqual(shown.replace("mon modèle ", ""), expected)

    def test_accented_and_non_latin_names(self):
        self.write("m.pedal", PEDAL.replace("Press", "Drücken").replace("Down", "踏む"))
        result = self.answer("check", "m.pedal", "--property", "reachable 踏む", "--save-trace", "t")["results"][0]
        self.assertEqual((result["trace"], result["state"]["踏む"]), (["Drücken"], "true"))
        self.assertEqual(self.answer("simulate", "m.pedal", "--trace", "t")["trace"], ["Drücken"])
        self.assertEqual(self.lockstep("run", "m.pedal", stdin="Drücken\n").stdout, lines(FLUO))

    def test_other_encodings_are_refused_by_name(self):
        for encoding in ["latin-1", "utf-16"]:
            with self.subTest(encoding):
                self.write("m.pedal", PEDAL.replace("Press", "Drücken").encode(encoding))
                found = self.mistake("check", "m.pedal")
                self.assertIn("UTF-8", found["message"] + found["hint"])


class Mistakes(Case):
    def test_columns_count_characters(self):
        text = "InActions: Präss\nRule: Präss guard: Nothing do:\n"
        for name, form in FORMS.items():
            with self.subTest(name):
                found = self.mistake("check", self.write("m.pedal", form(text)))
                self.assertEqual((found["file"], found["line"], found["column"]), ("m.pedal", 2, 20))

    def test_the_text_names_the_place_and_the_nearest_name(self):
        self.write("m.pedal", PEDAL.replace("do: Jammed", "do: Jamed"))
        self.assertRegex(self.lockstep("check", "m.pedal", status=ERROR).stderr, r"(?s)m\.pedal:6:42: .*'Jammed'")

    def test_files_that_hold_no_model(self):
        for content in [b"", bytes(range(256)), PEDAL[:120].encode(), b"/* open"]:
            with self.subTest(content[:10]):
                self.assertEqual(self.mistake("check", self.write("m.pedal", content))["file"], "m.pedal")

    def test_nesting_has_a_limit(self):
        for opening, closing in [("(", ")"), ("not ", ""), ("true => ", "")]:
            with self.subTest(opening):
                nested = lambda depth: f"InActions: A Rule: A guard: {opening * depth}true{closing * depth} do:"
                self.assertEqual(self.answer("explore", self.write("m.pedal", nested(900)))["states"], 2)
                self.assertRegex(self.mistake("explore", self.write("m.pedal", nested(100_000)))["message"], "nest")

    def test_warnings_leave_the_verdict_alone(self):
        self.write(
            "m.pedal",
            "InActions: A B\nBoolean variables: unread\nInit: unread := true;\n"
            "Rule: A guard: true do:\nRule: B guard: OutputType == Fluo do:\n",
        )
        for command in ["check", "explore"]:
            with self.subTest(command):
                self.assertEqual([found["line"] for found in self.answer(command, "m.pedal")["warnings"]], [2, 5])
                done = self.lockstep(command, "m.pedal")
                self.assertRegex(done.stderr, "(?s)never read.*never enabled")
                self.assertNotIn("warning", done.stdout)

    def test_only_a_complete_search_calls_a_rule_never_enabled(self):
        self.assertEqual(self.answer("check", "m.pedal", "--property", "reachable Down")["warnings"], [])
