"""`lockstep lsp`: what it answers about a text."""

import re

from editor import MODERN, PETRI, EditorCase, applied, covered, point
from support import XRAY

PARTS = """\
// How often the door
// may open.
const MOST = 3
type Log = record { opened: 0..MOST, jammed: bool }
input push, pull
"""
DOOR = """\
import "parts.machine"
var log: Log
var turns: 0..MOST  // since the start
function twice(n: 0..MOST) = n + n + turns
state Door {
    state Shut { on push when turns < MOST goto Open { turns += 1 } }
    state Open { on pull goto Shut }
}
property few: always twice(turns) <= 9 or log.jammed
"""


class Features(EditorCase):
    def setUp(self):
        super().setUp()
        self.write("parts.machine", PARTS)
        self.e = self.editor()
        self.assertEqual(self.e.open("door.machine", DOOR), [])

    def labels(self, old, new):
        self.e.replace("door.machine", old, new.replace("|", ""))
        labels = [item["label"] for item in self.e.ask("completion", "door.machine", new)["items"]]
        self.e.replace("door.machine", new.replace("|", ""), old)
        return labels

    def test_an_unsaved_edit_reaches_the_files_that_depend_on_it(self):
        self.e.open("parts.machine")
        self.e.replace("parts.machine", "push, pull", "push, tug")
        [mark] = self.e.diagnostics("door.machine", bool)
        self.assertEqual(covered(DOOR, mark["range"]), "pull")
        self.e.notify("textDocument/didClose", textDocument={"uri": self.e.uri("parts.machine")})
        self.e.diagnostics("door.machine", lambda marks: not marks)

    def test_an_error_in_a_closed_file_is_shown_there_and_in_its_importer(self):
        watching = {"didChangeWatchedFiles": {"dynamicRegistration": True}}
        editor = self.editor(capabilities={**MODERN, "workspace": watching})
        editor.open("door.machine")
        [registration] = editor.heard[0]["params"]["registrations"]
        self.assertIn({"globPattern": "**/*.machine"}, registration["registerOptions"]["watchers"])
        self.write("parts.machine", PARTS + "const = 1\n")
        editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri("parts.machine"), "type": 2}])
        self.assertIn("parts.machine", editor.diagnostics("door.machine", bool)[0]["message"])
        self.assertEqual(editor.diagnostics("parts.machine")[0]["range"]["start"]["line"], 5)

    def test_hover_shows_the_kind_the_declaration_and_its_comment(self):
        for at, wanted in [
            ("< |MOST", r"(?s)constant MOST.*How often the door\nmay open\.$"),
            ("{ turns| +=", r"(?s)variable turns.*0\.\..*since the start$"),
        ]:
            self.assertRegex(self.e.ask("hover", "door.machine", at)["contents"]["value"], wanted)
        self.assertIsNone(self.e.ask("hover", "door.machine", "go|to"))

    def test_definition_references_and_highlights(self):
        [place] = self.e.ask("definition", "door.machine", "< |MOST")
        self.assertEqual(place["uri"], self.e.uri("parts.machine"))
        self.assertEqual(place["range"]["start"], point(PARTS, PARTS.index("MOST")))
        self.e.open("parts.machine")
        for wanted, count in [(True, 5), (False, 4)]:
            found = self.e.ask("references", "parts.machine", "const |MOST", context={"includeDeclaration": wanted})
            self.assertEqual(len(found), count)
        found = self.e.ask("documentHighlight", "door.machine", "goto |Open")
        self.assertEqual([(covered(DOOR, one["range"]), one["kind"]) for one in found], [("Open", 2), ("Open", 3)])

    def test_rename_edits_closed_files_too(self):
        self.write("door.props", "property p: always turns <= MOST\n")
        self.assertEqual(covered(DOOR, self.e.ask("prepareRename", "door.machine", "< MO|ST")), "MOST")
        changes = self.e.ask("rename", "door.machine", "< |MOST", newName="Größte")["documentChanges"]
        self.assertEqual([change["textDocument"]["version"] for change in changes], [1, None, None])
        for name, change in zip(["door.machine", "door.props", "parts.machine"], changes):
            self.assertEqual(change["textDocument"]["uri"], self.e.uri(name))
            self.assertEqual(applied(self.read(name), change["edits"]), self.read(name).replace("MOST", "Größte"))

    def test_rename_refuses_what_would_break_or_change_the_model(self):
        for name in ["and", "log", "n", "two words", "", "1st"]:
            response = self.e.request("rename", "door.machine", "var |turns", newName=name)
            self.assertEqual(response["error"]["code"], -32803)
        self.assertIsNone(self.e.ask("prepareRename", "door.machine", "go|to"))
        self.e.replace("door.machine", "goto Shut", "goto Nowhere")
        for method in ["prepareRename", "rename"]:
            response = self.e.request(method, "door.machine", "var |turns", newName="t")
            self.assertIn("has errors", response["error"]["message"])

    def test_completion_in_a_broken_line_puts_the_likely_names_first(self):
        self.assertEqual(self.labels("pull goto Shut }", "pull goto |#")[:3], ["Door", "Open", "Shut"])
        self.assertEqual(self.labels("on pull goto Shut }", "on |#")[:2], ["pull", "push"])
        self.assertEqual(self.labels("or log.jammed", "or (log.|"), ["jammed", "opened"])
        self.assertEqual(self.labels("or log.jammed", "or (tur|")[0], "turns")
        self.assertIn("goto", self.labels("pull goto Shut", "pull go|#"))
        self.assertEqual(self.labels("// since the", "// since t|"), [])

    def test_the_outline_nests(self):
        def names(entries):
            return [(one["name"], names(one["children"])) if "children" in one else one["name"] for one in entries]

        outline = self.e.ask("documentSymbol", "door.machine")
        self.assertEqual(names(outline), ["log", "turns", "twice", ("Door", ["Shut", "Open"]), "few"])

    def colours(self, name):
        kinds = self.e.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data, line, start = self.e.ask("semanticTokens/full", name)["data"], 0, 0
        for lines, columns, length, kind, _ in zip(*[iter(data)] * 5):
            line, start = line + lines, columns + (0 if lines else start)
            span = {"start": {"line": line, "character": start}, "end": {"line": line, "character": start + length}}
            yield covered(self.e.texts[name], span), kinds[kind]

    def test_colours(self):
        self.e.replace("door.machine", "var log", "/* 😀\r\n state */ var log")
        self.assertLessEqual(
            {("/* 😀", "comment"), (" state */", "comment"), ("var", "keyword"), ("Log", "type"), ("n", "parameter"),
             ("push", "event"), ("9", "number"), ('"parts.machine"', "string")},
            set(self.colours("door.machine")),
        )  # fmt: skip

    def test_formatting_is_that_of_fmt_and_keeps_the_line_ends(self):
        messy = "\ufeff" + DOOR.replace("    ", " ").replace("import", "import  ").replace("\n", "\r\n")
        self.e.open("messy.machine", messy)
        tidy = applied(messy, self.e.ask("formatting", "messy.machine", options={}))
        self.lockstep("fmt", "messy.machine")
        self.assertEqual(tidy[1:].split("\r\n"), re.split("\r?\n", self.read("messy.machine").lstrip("\ufeff")))
        self.assertNotEqual(tidy, messy)
        self.e.replace("messy.machine", messy, tidy)
        self.assertEqual(self.e.ask("formatting", "messy.machine", options={}), [])
        self.e.replace("messy.machine", "goto Shut", "goto    (")
        self.assertEqual(self.e.ask("formatting", "messy.machine", options={}), [])

    def test_quick_fixes_restore_the_text(self):
        self.e.open("m.pedal")
        for name, right, wrong in [
            ("door.machine", "goto Shut", "goto Shutt"),
            ("door.machine", "twice(turns)", "twcie(turns)"),
            ("door.machine", "log.jammed", "log.jamed"),
            ("door.machine", "few: always", "few always"),
            ("door.machine", "// since", "# since"),
            ("door.machine", '.machine"', ".machine"),
            ("door.machine", "var log", "var log§"),
            ("m.pedal", "Jammed := true", "Jammed = true"),
            ("m.pedal", "Jammed := true;", "Jammed := true"),
        ]:
            with self.subTest(wrong):
                before = self.e.texts[name]
                marks = self.e.replace(name, right, wrong)
                actions = self.e.ask("codeAction", name, range=marks[0]["range"], context={"diagnostics": marks})
                fixed = [applied(self.e.texts[name], one["edit"]["documentChanges"][0]["edits"]) for one in actions]
                self.e.replace(name, wrong, right)
                self.assertEqual(fixed, [before], marks)

    def test_a_language_from_the_settings(self):
        self.copy("hall/timer.hall")
        self.e = self.editor(languages=[str(XRAY.parent / "hall" / "hall.lang")])
        self.assertEqual(self.e.open("timer.hall"), [])
        self.assertIn(("component", "keyword"), set(self.colours("timer.hall")))
        self.assertTrue(self.e.replace("timer.hall", "\ncomponent", "\ncomponnet"))

    def test_every_request_is_answered_for_each_notation_whole_and_cut_off(self):
        self.copy("scanner/faulty.motion", "poosl/exposure.poosl", "footswitch/footswitch.mcrl2", "scxml/shutter.scxml")
        self.copy(*PETRI)
        self.copy("compose/words.lang", "machines/elevator.machine", "machines/elevator.satel")
        self.write("m.mcf", "[true*] <true> true % alive\n")
        self.write("empty.pedal", "")
        for name in self.files():
            self.e.open(name)
            for _ in range(2):
                text = self.e.texts[name]
                for at in [0, len(text) // 3, len(text) // 2, len(text)]:
                    position = point(text, at)
                    for method in ["hover", "definition", "documentHighlight", "completion"]:
                        self.e.ask(method, name, position=position)
                    self.e.ask("codeAction", name, range={"start": position, "end": position}, context={})
                self.e.ask("documentSymbol", name)
                self.assertTrue(all(piece for piece, _ in self.colours(name)))
                self.e.edit(name, len(text) * 2 // 3, len(text), "")
            self.e.notify("textDocument/didClose", textDocument={"uri": self.e.uri(name)})
