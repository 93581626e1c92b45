"""`lockstep lsp`: framing, the life cycle, errors, and keeping texts in step with the editor."""

import random
import signal

from editor import Editor, EditorCase, covered, frame, point
from support import ERROR, PEDAL

PARSE, REQUEST, METHOD, PARAMS, EARLY, CANCELLED, FAILED = -32700, -32600, -32601, -32602, -32002, -32800, -32803
MISSPELT = PEDAL.replace("implies Down", "implies /* é😀 */ Dwon")


class LifeCycle(EditorCase):
    def test_requests_are_refused_before_initialize_and_after_shutdown(self):
        editor = Editor(self, "--stdio")
        editor.notify("textDocument/didOpen", textDocument={"uri": editor.uri("m.pedal"), "version": 1, "text": "?"})
        self.assertEqual(editor.call("shutdown")["error"]["code"], EARLY)
        editor.initialize()
        self.assertEqual(editor.call("initialize", capabilities={})["error"]["code"], REQUEST)
        self.assertEqual(editor.request("documentSymbol", "m.pedal")["error"]["code"], FAILED)
        self.assertIsNone(editor.call("shutdown")["result"])
        self.assertEqual(editor.request("documentSymbol", "m.pedal")["error"]["code"], REQUEST)
        editor.notify("exit")
        self.assertEqual((editor.finish(), editor.heard), (0, []))

    def test_any_end_without_shutdown_has_status_1(self):
        for end in [
            lambda editor: editor.notify("exit"),
            lambda editor: editor.process.stdin.close(),
            lambda editor: (editor.write(b"Content-Length: 50\r\n\r\n{"), editor.process.stdin.close()),
            lambda editor: editor.process.send_signal(signal.SIGTERM),
        ]:
            editor = self.editor()
            end(editor)
            self.assertEqual(editor.finish(), 1)

    def test_json_is_no_option(self):
        self.lockstep("lsp", "--json", status=ERROR)

    def test_capabilities_follow_those_of_the_editor(self):
        editor = self.editor(capabilities={})
        self.assertIs(editor.capabilities["renameProvider"], True)
        self.assertNotIn("codeActionProvider", editor.capabilities)
        editor.open("m.pedal")
        self.assertEqual(editor.ask("hover", "m.pedal", "not |Down")["contents"]["kind"], "plaintext")
        outline = editor.ask("documentSymbol", "m.pedal")
        self.assertTrue(outline and all("location" in entry and entry["kind"] <= 18 for entry in outline))
        self.assertEqual(list(editor.ask("rename", "m.pedal", "not |Down", newName="Held")), ["changes"])
        self.assertFalse([message for message in editor.heard if "id" in message])

    def test_a_bad_setting_is_named(self):
        editor = self.editor(timeLimit="long")
        self.assertIn("'timeLimit' must be", editor.heard[0]["params"]["message"])


class Messages(EditorCase):
    def test_malformed_messages_get_their_code_and_the_server_goes_on(self):
        editor = self.editor()
        editor.open("m.pedal")
        hover = {"id": 7, "method": "textDocument/hover"}
        document = {"textDocument": {"uri": editor.uri("m.pedal")}}
        for data, code, number in [
            (frame(b'{"id": 7'), PARSE, None),
            (frame(b""), PARSE, None),
            (frame(b"[" * 100_000), PARSE, None),
            (b"Content-Type: application/vscode-jsonrpc; charset=utf-16\r\n" + frame(hover), PARSE, None),
            (frame(b"[]"), REQUEST, None),
            (frame(b"7"), REQUEST, None),
            (frame({**hover, "id": [7]}), REQUEST, None),
            (frame({**hover, "jsonrpc": "1.0"}), REQUEST, 7),
            (frame({**hover, "params": 3}), REQUEST, 7),
            (frame({"id": 7, "method": 7}), REQUEST, 7),
            (frame({"id": "seven", "method": "$/unknown"}), METHOD, "seven"),
            (frame(hover), PARAMS, 7),
            (frame({**hover, "params": document}), PARAMS, 7),
            (frame({**hover, "params": {**document, "position": {"line": -1, "character": 0}}}), PARAMS, 7),
        ]:
            with self.subTest(data=data[:100]):
                editor.write(data)
                response = editor.response()
                self.assertEqual((response["error"]["code"], response["id"]), (code, number))
        editor.notify("$/unknown")
        editor.notify("textDocument/didChange")
        editor.write(frame({"id": 99, "result": None}))
        self.assertIsNone(editor.ask("hover", "m.pedal", position={"line": 2**31 - 1, "character": 2**31 - 1}))

    def test_headers_are_read_in_any_case_and_in_any_pieces(self):
        editor = self.editor()
        data = b"Content-Type: application/vscode-jsonrpc; charset=utf8\r\n" + frame({"id": 5, "method": "shutdown"})
        for byte in data.lower():
            editor.write(bytes([byte]))
        self.assertEqual(editor.response(), {"jsonrpc": "2.0", "id": 5, "result": None})

    def test_a_message_past_the_limit_is_passed_over(self):
        editor = self.editor()
        editor.write(b"Content-Length: %d\r\n\r\n" % (129 << 20))
        self.assertIn("larger than 128 MiB", editor.response()["error"]["message"])
        for _ in range(129):
            editor.write(bytes(1 << 20))
        self.assertIsNone(editor.call("shutdown")["result"])

    def test_a_stream_that_cannot_be_cut_ends_the_server(self):
        for data in [b"Content-Length: -1\r\n\r\n", b"Other: 1\r\n\r\n", b"x" * 9000]:
            editor = self.editor()
            editor.write(data)
            self.assertEqual(editor.response()["error"]["code"], PARSE)
            self.assertEqual(editor.finish(), 1)

    def test_a_cancelled_request_is_answered_once(self):
        editor = self.editor()
        editor.open("m.pedal", PEDAL + "".join(f"property p{i}: always Down\n" for i in range(3000)))
        outline = {"method": "textDocument/documentSymbol", "params": {"textDocument": {"uri": editor.uri("m.pedal")}}}
        cancel = [{"method": "$/cancelRequest", "params": {"id": number}} for number in ["d", "unknown"]]
        editor.write(b"".join(map(frame, [*({**outline, "id": number} for number in "abcd"), *cancel])))
        responses = [editor.response() for _ in "abcd"]
        self.assertEqual([(one["id"], "result" in one) for one in responses], list(zip("abcd", [1, 1, 1, 0])))
        self.assertEqual(responses[-1]["error"]["code"], CANCELLED)
        self.assertIsNone(editor.call("shutdown")["result"])


class Texts(EditorCase):
    def test_places_are_right_however_a_file_is_saved_and_named(self):
        editor = self.editor()
        one_line = MISSPELT.replace("\n", "\t")
        for number, text in enumerate(
            [MISSPELT, MISSPELT.replace("\n", "\r\n"), MISSPELT.replace("\n", "\r"), one_line, "\ufeff" + one_line]
        ):
            name = f"pédale #{number} 100%.pedal"
            [mark] = editor.open(name, text)
            self.assertEqual(covered(text, mark["range"]), "Dwon")
            self.assertEqual(editor.replace(name, "Dwon", "Down"), [])
            self.assertEqual(covered(editor.texts[name], editor.ask("hover", name, "*/ |Down")["range"]), "Down")

    def test_random_edits_leave_the_text_that_the_editor_has(self):
        editor, draw = self.editor(), random.Random(1)
        editor.open("m.pedal", "\ufeff" + PEDAL)
        for _ in range(30):
            for _ in range(10):
                text = editor.texts["m.pedal"]
                gaps = [i for i in range(1, len(text) + 1) if text[i - 1 : i + 1] != "\r\n"]
                start = draw.choice(gaps)
                end = draw.choice([gap for gap in gaps if start <= gap < start + 4])
                pieces = ["\r", "\n", "\r\n", "é", "😀", "12 ", "/*", "*/", " if "]
                new = "".join(draw.choices(pieces, k=draw.randrange(3)))
                editor.edit("m.pedal", start, end, new)
            name = f"twin{editor.versions['m.pedal']}.pedal"
            self.assertEqual(editor.diagnostics("m.pedal"), editor.open(name, editor.texts["m.pedal"]))
            self.assertEqual(editor.ask("semanticTokens/full", "m.pedal"), editor.ask("semanticTokens/full", name))

    def test_changes_apply_in_order_and_an_older_version_is_ignored(self):
        editor = self.editor()
        editor.open("m.pedal")
        at = point(MISSPELT, MISSPELT.index("Dwon"))
        changes = [{"text": MISSPELT}, {"range": {"start": at, "end": {**at, "character": 999}}, "text": "Jamed"}]
        for version, content in [(5, changes), (4, [{"text": PEDAL}])]:
            document = {"uri": editor.uri("m.pedal"), "version": version}
            editor.notify("textDocument/didChange", textDocument=document, contentChanges=content)
        self.assertIn("version 4 is older", editor.logged())
        editor.versions["m.pedal"] = 5
        self.assertIn("'Jamed'", editor.diagnostics("m.pedal")[0]["message"])

    def test_a_version_is_whole(self):
        editor = self.editor()
        editor.notify("textDocument/didOpen", textDocument={"uri": editor.uri("m.pedal"), "version": 1e308, "text": PEDAL})
        self.assertIn("a version is a whole number", editor.logged())

    def test_half_a_surrogate_pair_does_not_lose_the_edit(self):
        editor = self.editor()
        editor.open("m.pedal")
        [mark] = editor.replace("m.pedal", "implies Down", "implies /* \ud83d \\ud83d */ Dwon")
        text = editor.texts["m.pedal"]
        self.assertEqual(mark["range"]["start"], point(text, text.index("Dwon")))

    def test_a_buffer_without_a_file_is_read_and_closing_clears_its_marks(self):
        editor = self.editor()
        document = {"uri": "untitled:new.pedal"}
        editor.notify("textDocument/didOpen", textDocument={**document, "version": 1, "text": MISSPELT})
        self.assertEqual(len(editor.receive()["params"]["diagnostics"]), 1)
        editor.notify("textDocument/didClose", textDocument=document)
        self.assertEqual(editor.receive()["params"], {**document, "diagnostics": []})
