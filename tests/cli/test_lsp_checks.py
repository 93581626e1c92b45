"""`lockstep lsp`: the check of a saved file, and a real editor."""

import json
import os
import signal
import time
from pathlib import Path

from editor import MODERN, PETRI, EditorCase, applied, covered
from support import FAIL, LOCKSTEP, PASS, PATIENCE, PEDAL, XRAY, counter

ENDLESS = counter(50) + "property low: always not b49\n"
NEVER_JAMS = "property never_jams: always not Jammed\n"


def notes(mark):
    return [(note["location"]["range"]["start"]["line"] + 1, note["message"]) for note in mark["relatedInformation"]]


class Checks(EditorCase):
    def children(self, editor, count):
        """Waits until the server has so many."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            found = []
            for status in Path("/proc").glob("[0-9]*/status"):
                try:
                    if f"\nPPid:\t{editor.process.pid}\n" in status.read_text():
                        found.append(int(status.parent.name))
                except OSError:  # it has ended
                    pass
            if len(found) == count:
                return found
        self.fail(f"the server does not have {count} children")

    def test_a_violation_is_marked_with_its_steps_until_the_next_edit(self):
        editor = self.editor()
        editor.open("m.pedal", PEDAL + NEVER_JAMS)
        deadlock, jams = editor.checked("m.pedal", "fail")
        self.assertIn("'no deadlock' is violated", deadlock["message"])
        self.assertEqual((covered(PEDAL + NEVER_JAMS, jams["range"]), jams["severity"]), ("never_jams", 1))
        self.assertRegex(notes(jams)[0][1], r"^1\. Press: Down = true")
        self.assertEqual((notes(jams)[0][0], notes(jams)[2]), (4, (6, "3. Jam: Jammed = true")))
        self.assertEqual(editor.replace("m.pedal", "Init:", "Init: "), [])

    def test_properties_in_a_file_of_their_own_follow_the_model(self):
        editor = self.editor(capabilities={})
        editor.open("m.props", NEVER_JAMS)
        [mark] = editor.checked("m.props", "fail for m.pedal")
        self.assertIn("\n3. Jam", mark["message"])
        editor.open("m.pedal")
        editor.replace("m.pedal", "Jammed := true", "Jammed := false")
        editor.diagnostics("m.props", lambda marks: not marks)
        editor.save("m.props")
        self.assertEqual(editor.logged(), "m.props: not checked until m.pedal is saved")
        editor.save("m.pedal")
        self.assertEqual({editor.logged(), editor.logged()}, {"m.pedal: pass", "m.props: pass for m.pedal"})

    def test_steps_and_faults_are_shown_in_the_file_that_has_them(self):
        self.write("part.machine", "input up\nvar n: 0..1\ncomponent Part {\n    state A { on up { n += 1 } }\n}\n")
        editor = self.editor()
        editor.open("whole.machine", 'import "part.machine"\nstate p = Part\n')
        editor.save("whole.machine")
        [mark] = editor.diagnostics("part.machine")
        self.assertEqual((mark["range"]["start"]["line"], notes(mark)[0][0]), (3, 4))
        self.assertEqual(mark["relatedInformation"][0]["location"]["uri"], editor.uri("part.machine"))
        self.assertIn("part.machine", editor.diagnostics("whole.machine", bool)[0]["message"])

    def test_blamed_restrictions(self):
        self.copy("scanner/faulty.motion")
        editor = self.editor()
        editor.open("faulty.motion")
        marks = {mark["range"]["start"]["line"] + 1: mark for mark in editor.checked("faulty.motion", "fail")}
        self.assertLessEqual({36, 59, 65, 70}, set(marks))
        self.assertIn("potential deadlock of Table[Translation]", marks[59]["message"])
        witness, blame = notes(marks[59])
        self.assertEqual(witness, (59, "at Distance[Now](Table, Detector) = 0 mm"))
        self.assertEqual(blame, (56, "'DetectorStops' is to blame"))

    def test_repairs_are_quick_fixes(self):
        self.copy("scanner/faulty.motion")
        editor = self.editor()
        editor.open("faulty.motion")
        marks = [mark for mark in editor.checked("faulty.motion", "fail") if "code" in mark]
        fixes = [editor.ask("codeAction", "faulty.motion", range=mark["range"], context={}) for mark in marks]
        self.assertEqual(fixes[0][0]["title"], "Make the limit 'max(0 dgps, ...)'")
        edits = [edit for actions in fixes if actions for edit in actions[0]["edit"]["documentChanges"][0]["edits"]]
        self.write("mended.motion", applied(editor.texts["faulty.motion"], edits))
        self.assertEqual(self.answer("check", "mended.motion", status=FAIL)["violations"], [])  # a property is left

    def test_contracts(self):
        self.copy(*PETRI)
        self.environment["TMPDIR"] = str(self.folder)
        editor = self.editor(timeLimit=PATIENCE)
        editor.open("petri.contracts")
        [mark] = editor.checked("petri.contracts", "fail for petri.rules")
        self.assertEqual(covered(editor.texts["petri.contracts"], mark["range"]), "Deterministic")
        files = {Path(note["location"]["uri"]).suffix for note in mark["relatedInformation"]}
        self.assertEqual(files, {".contracts", ".rules", ".xmi"})

    def test_what_a_limit_leaves_open_is_undecided(self):
        for settings, reason in [({"timeLimit": 0.2}, "time limit"), ({"memoryLimit": 1}, "memory limit")]:
            editor = self.editor(**settings)
            editor.open("m.pedal", ENDLESS)
            marks = editor.checked("m.pedal", "inconclusive")
            self.assertEqual({(mark["code"], mark["severity"]) for mark in marks}, {("undecided", 3)})
            self.assertIn(reason, marks[0]["message"])

    def test_the_server_answers_during_a_check_and_outlives_it(self):
        editor = self.editor(timeLimit=PATIENCE)
        editor.open("m.pedal", ENDLESS)
        editor.save("m.pedal")
        [child] = self.children(editor, 1)
        self.assertTrue(editor.ask("hover", "m.pedal", "always not |b49"))
        os.kill(child, signal.SIGKILL)
        self.assertIn("undecided: the check was killed", editor.diagnostics("m.pedal", bool)[0]["message"])

    def test_an_edit_the_cancel_button_and_shutdown_end_a_check(self):
        editor = self.editor(capabilities={**MODERN, "window": {"workDoneProgress": True}}, timeLimit=PATIENCE)
        editor.open("m.pedal", ENDLESS)
        for end in [
            lambda token: editor.edit("m.pedal", 0, 0, " "),
            lambda token: editor.notify("window/workDoneProgress/cancel", token=token),
            lambda token: editor.call("shutdown"),
        ]:
            editor.save("m.pedal")
            begun = editor.wait(lambda message: message.get("params", {}).get("value", {}).get("kind") == "begin")
            self.children(editor, 1)
            end(begun["params"]["token"])
            self.children(editor, 0)
        kinds = [message["params"]["value"]["kind"] for message in editor.heard if message["method"] == "$/progress"]
        self.assertEqual(kinds, ["begin", "end"] * 3)

    def test_checks_can_be_switched_off(self):
        editor = self.editor()
        editor.open("m.pedal")
        editor.notify("workspace/didChangeConfiguration", settings={"lockstep": {"checkOnSave": False}})
        editor.save("m.pedal")
        editor.open("other.pedal", PEDAL)
        editor.notify("workspace/didChangeConfiguration", settings={"lockstep": {"checkOnSave": True}})
        editor.checked("other.pedal", "fail")
        self.assertEqual(editor.diagnostics("m.pedal"), [])

    def test_neovim_with_the_lines_that_users_copy(self):
        (self.folder / "lockstep").symlink_to(LOCKSTEP)
        self.environment["PATH"] = f"{self.folder}:{os.environ['PATH']}"
        name = self.write("la pédale.pedal", ("\ufeff" + PEDAL + NEVER_JAMS).replace("\n", "\r\n"))
        setup = XRAY.parents[1] / "editors" / "neovim.lua"
        user = Path(__file__).with_name("neovim_user.lua")
        self.execute(["nvim", "--headless", "-n", "-i", "NONE", "-u", setup, name, "-S", user], PASS)
        seen = json.loads(self.read("seen.json"))
        self.assertEqual(seen["misspelt"], "Jamed")
        self.assertEqual(seen["definition"], "Jammed")
        self.assertIn("property never_jams: always not /* 😀 */ Stuck", seen["violated"])
        saved = "\ufeff" + PEDAL + NEVER_JAMS.replace("not", "not /* 😀 */")
        self.assertEqual(self.read(name), saved.replace("Jammed", "Stuck").replace("\n", "\r\n"))
