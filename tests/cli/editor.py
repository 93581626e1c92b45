"""The editor's side of the Language Server Protocol, for the tests of `lockstep lsp`."""

import json
import os
import re
import shutil

from support import PATIENCE, XRAY, Case, read_until

PETRI = [f"petri/{name}" for name in ["petri.rules", "petri.contracts", "nets.metamodel", "machines.metamodel"]]
MODERN = {
    "workspace": {"workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "rename": {"prepareSupport": True},
    },
}


def frame(message):
    content = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(content), content)


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def point(text, offset):
    lines = re.split("\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": units(lines[-1])}


def offset(text, position):
    start = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", text))][position["line"]]
    return start + len(text[start:].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le"))


def covered(text, span):
    return text[offset(text, span["start"]) : offset(text, span["end"])]


def applied(text, edits):
    for edit in sorted(edits, key=lambda one: -offset(text, one["range"]["start"])):
        span = edit["range"]
        text = text[: offset(text, span["start"])] + edit["newText"] + text[offset(text, span["end"]) :]
    return text


class Editor:
    """Files are named within the test's folder."""

    def __init__(self, case, *arguments):
        self.case = case
        self.process = case.start("lsp", *arguments)
        self.texts, self.versions, self.marks = {}, {}, {}
        self.heard = []  # every request and notification from the server
        self.last_id = 0

    def uri(self, name):
        return (self.case.folder / name).as_uri()

    def write(self, data):
        view = memoryview(data)
        while view:
            view = view[os.write(self.process.stdin.fileno(), view) :]

    def receive(self):
        header = re.fullmatch(r"Content-Length: (\d+)\r\n\r\n", read_until(self.process.stdout.fileno(), "\r\n\r\n"))
        content = b""
        while len(content) < int(header[1]):
            piece = self.process.stdout.read(int(header[1]) - len(content))
            self.case.assertTrue(piece)
            content += piece
        message = json.loads(content)
        self.case.assertEqual(message["jsonrpc"], "2.0")
        if "method" in message:
            self.heard.append(message)
            if "id" in message:
                self.write(frame({"id": message["id"], "result": None}))
            if message["method"] == "textDocument/publishDiagnostics":
                self.marks[message["params"]["uri"]] = message["params"]
        return message

    def wait(self, is_wanted):
        while not is_wanted(message := self.receive()):
            pass
        return message

    def response(self):
        return self.wait(lambda message: "method" not in message)

    def notify(self, method, **params):
        self.write(frame({"method": method, "params": params}))

    def call(self, method, **params):
        self.last_id += 1
        self.write(frame({"id": self.last_id, "method": method, "params": params}))
        response = self.response()
        self.case.assertEqual(response["id"], self.last_id)
        return response

    def initialize(self, capabilities=MODERN, **settings):
        response = self.call(
            "initialize", rootUri=self.uri("."), capabilities=capabilities, initializationOptions=settings
        )
        self.capabilities = response["result"]["capabilities"]
        self.notify("initialized")
        return self

    def open(self, name, text=None):
        """With a text, the file is written first. Returns its diagnostics."""
        self.texts[name] = self.case.read(name if text is None else self.case.write(name, text))
        self.versions[name] = 1
        item = {"uri": self.uri(name), "languageId": "lockstep", "version": 1, "text": self.texts[name]}
        self.notify("textDocument/didOpen", textDocument=item)
        return self.diagnostics(name)

    def edit(self, name, start, end, new):
        text = self.texts[name]
        change = {"range": {"start": point(text, start), "end": point(text, end)}, "text": new}
        self.texts[name] = text[:start] + new + text[end:]
        self.versions[name] += 1
        document = {"uri": self.uri(name), "version": self.versions[name]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def replace(self, name, old, new):
        """Returns the diagnostics after it."""
        start = self.texts[name].index(old)
        self.edit(name, start, start + len(old), new)
        return self.diagnostics(name)

    def diagnostics(self, name, until=lambda marks: True):
        """Waits for those of the present version that meet a condition."""
        while True:
            last = self.marks.get(self.uri(name))
            if last and last.get("version") == self.versions.get(name) and until(last["diagnostics"]):
                return last["diagnostics"]
            self.receive()

    def save(self, name):
        self.case.write(name, self.texts[name])
        self.notify("textDocument/didSave", textDocument={"uri": self.uri(name)})

    def logged(self):
        return self.wait(lambda message: message.get("method") == "window/logMessage")["params"]["message"]

    def checked(self, name, verdict):
        """Saves a file whose check leaves marks, and returns those."""
        self.save(name)
        self.case.assertEqual(self.logged(), f"{name}: {verdict}")
        return self.diagnostics(name, lambda marks: any("code" in mark for mark in marks))

    def request(self, method, name, at=None, **params):
        """`at` is a part of the text, with a `|` for the cursor."""
        if at is not None:
            text = self.texts[name]
            params["position"] = point(text, text.index(at.replace("|", "")) + at.index("|"))
        return self.call("textDocument/" + method, textDocument={"uri": self.uri(name)}, **params)

    def ask(self, *arguments, **params):
        response = self.request(*arguments, **params)
        self.case.assertIn("result", response)
        return response["result"]

    def finish(self):
        """The exit status. Nothing more may have been written."""
        self.case.assertEqual(read_until(self.process.stdout.fileno()), "")
        return self.process.wait(PATIENCE)


class EditorCase(Case):
    def editor(self, *arguments, **options):
        return Editor(self, *arguments).initialize(**options)

    def copy(self, *examples):
        for example in examples:
            shutil.copy(XRAY.parent / example, self.folder)
