"""`lockstep lsp`: files that belong together, and fixes that must keep the meaning."""

import os

from editor import EditorCase, applied

BODY = "input up\nvar n: 0..9 = 0\nstate S { on up when n < MAX { n += 1 } on up when n >= MAX { n := 0 } }\n"
SMALL = "property small: always n <= 3\n"
LOW, HIGH = "const MAX = 3\n", "const MAX = 5\n"


def importing(library):
    return f'import "{library}"\n{BODY}{SMALL}'


class Related(EditorCase):
    def setUp(self):
        super().setUp()
        (self.folder / "lib").mkdir()
        self.e = self.editor()

    def renamed(self, name, at):
        changes = self.e.ask("rename", name, at, newName="fresh")["documentChanges"]
        return {one["textDocument"]["uri"].removeprefix(self.e.uri(".") + "/"): len(one["edits"]) for one in changes}

    def test_a_model_is_mentioned_by_its_whole_name_and_is_named_in_the_log(self):
        self.write("a.machine", LOW + BODY)
        self.write("omega.machine", HIGH + BODY)
        self.e.open("req.props", "// Requirements of omega.machine.\n" + SMALL)
        self.e.checked("req.props", "fail for omega.machine")

    def test_an_import_through_a_link_is_the_open_file(self):
        (self.folder / "link").symlink_to("lib")
        self.e.open("lib/lib.machine", LOW)
        self.e.open("m.machine", importing("link/lib.machine"))
        self.e.replace("lib/lib.machine", "3", "  5")
        self.assertEqual(self.renamed("lib/lib.machine", "|MAX"), {"lib/lib.machine": 1, "m.machine": 2})
        self.e.save("m.machine")
        self.assertEqual(self.e.logged(), "lib.machine: not checked, as it is no whole machine")
        self.assertEqual(self.e.logged(), "m.machine: not checked until lib.machine is saved")
        self.e.save("lib/lib.machine")
        self.assertEqual(self.e.logged(), "lib.machine: not checked, as it is no whole machine")
        self.assertEqual(self.e.logged(), "m.machine: fail")
        self.assertEqual(self.e.diagnostics("lib/lib.machine"), [])

    def test_rename_reaches_open_files_anywhere_and_closed_ones_a_folder_up(self):
        (self.folder / "other").mkdir()
        self.write("m.machine", importing("lib/lib.machine"))
        self.e.open("lib/lib.machine", LOW)
        self.e.open("other/o.machine", importing("../lib/lib.machine"))
        self.assertEqual(
            self.renamed("lib/lib.machine", "|MAX"), {"lib/lib.machine": 1, "m.machine": 2, "other/o.machine": 2}
        )

    def test_rename_refuses_while_properties_may_be_about_either_model(self):
        twice = "property p: mcf [true*.up.true*.up]false\n"
        self.write("req.props", twice)
        for name in ["a.machine", "b.machine"]:
            self.e.open(name, LOW + BODY)
        for name in ["a.machine", "b.machine"]:
            self.assertIn("req.props", self.e.request("rename", name, "|up", newName="inc")["error"]["message"])
        self.write("req.props", "// b.machine\n" + twice)
        self.assertEqual(self.renamed("b.machine", "|up"), {"b.machine": 3, "req.props": 2})

    def test_marks_go_when_an_import_has_changed_on_the_disk(self):
        self.write("lib.machine", HIGH)
        os.utime(self.folder / "lib.machine", (0, 0))
        self.e.open("m.machine", importing("lib.machine"))
        self.e.checked("m.machine", "fail")
        self.e.open("lib.machine", LOW)
        self.assertEqual(self.e.diagnostics("m.machine", lambda marks: not marks), [])

    def test_a_whole_machine_is_checked_though_it_is_imported(self):
        self.write("top.machine", 'import "m.machine"\n')
        self.e.open("m.machine", HIGH + BODY + SMALL)
        self.e.checked("m.machine", "fail")

    def test_fixes_keep_what_a_stray_character_means(self):
        for wrong, right in [
            ("property p: always ¬(n < 5)", ["property p: always not (n < 5)"]),
            ("property p: always ~(n < 5)", ["property p: always not (n < 5)"]),
            ("property p: always n > −1", ["property p: always n > -1"]),
            ("property p: always n² < 5", []),
            ("property p: always n < 5 # 3", []),
            ("state T { on up when n # 3 { n := 1 } }", []),
        ]:
            with self.subTest(wrong):
                self.e.marks.clear()
                marks = self.e.open("m.machine", LOW + BODY + wrong)
                actions = self.e.ask("codeAction", "m.machine", range=marks[0]["range"], context={})
                edits = [one["edit"]["documentChanges"][0]["edits"] for one in actions]
                self.assertEqual([applied(self.e.texts["m.machine"], one).split("\n")[-1] for one in edits], right)
