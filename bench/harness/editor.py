"""Types into `lockstep lsp` as an editor would, and times the diagnostics."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from harness import lockstep
from harness.measure import BenchError


class Editor:
    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self._to_server = to_server
        self._from_server = from_server
        self._version = 0
        self.checks_ended = 0

    def send(self, method: str, number: int | None = None, **params: object) -> None:
        request = {} if number is None else {"id": number}
        content = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **request})
        self._to_server.write(f"Content-Length: {len(content)}\r\n\r\n{content}".encode())
        self._to_server.flush()

    def receive(self) -> Any:
        header = self._from_server.readline()
        if not self._from_server.readline():
            raise BenchError("the language server has ended")
        message = json.loads(self._from_server.read(int(header.split()[1])))
        self.checks_ended += message.get("method") == "window/logMessage"
        return message

    def open(self, path: Path) -> None:
        self._version += 1
        item = {"uri": path.as_uri(), "version": self._version, "text": path.read_text("utf-8")}
        self.send("textDocument/didOpen", textDocument=item)
        self._diagnostics()

    def retype(self, path: Path, line: int, letter: str) -> tuple[float, int]:
        """Replaces the first letter of a line. Returns the seconds until its diagnostics, and their number."""
        self._version += 1
        span = {"start": {"line": line, "character": 0}, "end": {"line": line, "character": 1}}
        start = time.perf_counter()
        self.send(
            "textDocument/didChange",
            textDocument={"uri": path.as_uri(), "version": self._version},
            contentChanges=[{"range": span, "text": letter}],
        )
        count = self._diagnostics()
        return time.perf_counter() - start, count

    def _diagnostics(self) -> int:
        while True:
            params = self.receive().get("params", {})
            if params.get("version") == self._version:
                return len(params["diagnostics"])


@contextmanager
def session(**settings: object) -> Iterator[Editor]:
    pipe = subprocess.PIPE
    with subprocess.Popen([lockstep.binary(), "lsp"], stdin=pipe, stdout=pipe) as server:
        assert server.stdin and server.stdout
        editor = Editor(server.stdin, server.stdout)
        editor.send("initialize", 1, capabilities={}, initializationOptions=settings)
        editor.receive()
        editor.send("initialized")
        yield editor
