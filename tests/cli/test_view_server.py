"""The server of `lockstep view`: its guards, its reloading, and how its work ends."""

import base64
import hashlib
import json
import os
import re
import signal
import socket
from pathlib import Path

from support import PASS, PATIENCE, PEDAL, read_until
from view_support import ViewCase

# Each step takes the direct interpreter long, so that no test sees the end of a macro-step.
ENDLESS = """semantics UML
input go
var n: 0..1000000 = 0
state Idle { on go goto Busy }
state Busy { when n < 1000000 and (forall i in 0..20000: n + i >= 0) { n += 1 } }
"""


class Guards(ViewCase):
    def setUp(self):
        super().setUp()
        self.server = self.view("m.pedal")

    def status(self, path=None, method="POST", body="{}", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        with self.server.send(method, path or self.server.root + "ask/describe", body, headers) as response:
            content = response.read()
            self.assertEqual(b"InActions" in content, response.status == 200 and method == "POST")
            return response.status

    def exchange(self, text):
        with socket.create_connection(("127.0.0.1", self.server.port), PATIENCE) as connection:
            connection.sendall(text.encode())
            return read_until(connection.fileno(), "\r\n")

    def test_it_listens_on_loopback_only(self):
        rows = [row.split() for row in Path(f"/proc/{self.server.process.pid}/net/tcp").read_text().splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{self.server.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{self.server.port:04X}"])

    def test_the_token_is_needed_and_new_on_each_start(self):
        root = self.server.root
        other = self.view("m.pedal").root
        self.assertRegex(root, r"^/[0-9a-f]{32}/$")
        self.assertEqual(self.status(), 200)
        for wrong in ["/", other, root[:-2] + "/", root[:-2] + "x/", root[:-1] + "0/"]:
            self.assertEqual(self.status(wrong + "ask/describe"), 403)
            self.assertEqual(self.status(wrong, "GET", None), 403)

    def test_host_and_origin_must_be_its_own(self):
        port = self.server.port
        for host in [f"127.0.0.1:{port}", f"localhost:{port}"]:
            self.assertEqual(self.status(Host=host, Origin=f"http://{host}"), 200)
        for host in [f"other.invalid:{port}", f"localhost.invalid:{port}", "127.0.0.1", f"127.0.0.1:{port}0"]:
            self.assertEqual(self.status(Host=host), 403)
            self.assertEqual(self.status(Origin=f"http://{host}"), 403)
        self.assertEqual(self.status(Origin="null"), 403)
        self.assertIn(" 403 ", self.exchange(f"GET {self.server.root} HTTP/1.0\r\n\r\n"))

    def test_no_file_is_served(self):
        for path in ["m.pedal", "../m.pedal", "%2e%2e/m.pedal", str(self.folder / "m.pedal"), "ask/describe"]:
            self.assertEqual(self.status(self.server.root + path, "GET", None), 404)
        self.assertEqual(self.status(method="PUT"), 405)

    def test_a_body_is_plain_json_of_limited_size(self):
        self.assertEqual(self.status(body="{}" + " " * (8 << 20)), 413)
        self.assertEqual(self.status(Content_Type="text/plain"), 415)
        self.assertEqual(self.status(Content_Encoding="gzip"), 400)
        start = f"POST {self.server.root}ask/describe HTTP/1.1\r\nHost: 127.0.0.1:{self.server.port}\r\n"
        self.assertIn(" 400 ", self.exchange(start + "Transfer-Encoding: chunked\r\n\r\n"))
        self.assertIn(" 400 ", self.exchange(start + "\r\n"))
        for wanted in ["0-5", "99999999-", "5-99999999,99999999-"]:
            self.assertIn(self.status(self.server.root, "GET", None, Range=f"bytes={wanted}"), [400, 416])

    def test_a_bad_request_is_refused(self):
        for body in ["", "{", "[]", b'{"take": "\xff"}', '{"a":' + "[" * 100_000 + "]" * 100_000 + "}"]:
            with self.server.send("POST", self.server.root + "ask/simulate", body) as response:
                self.assertIn("request", json.loads(response.read().splitlines()[-1])["error"])
        for request in [{"route": 3}, {"route": [[]]}, {"route": [[1, 2]]}, {"take": 1}, {"semantics": []}]:
            self.assertIn("malformed", self.server.reply("simulate", **request)["error"])
        for choice in [1e308, -1.5]:
            self.assertIn("are whole", self.server.reply("simulate", route=[["a", choice]])["error"])
        self.assertIn("no question 'other'", self.server.reply("other")["error"])
        self.assertEqual(self.status(), 200)

    def test_the_page_may_run_only_its_own_script(self):
        with self.server.send("GET", self.server.root) as response:
            page, headers = response.read(), response.headers
        script = re.search(rb"<script[^>]*>(.*?)</script>", page, re.S)[1]
        digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
        policy = headers["Content-Security-Policy"].split("; ")
        for rule in ["default-src 'none'", f"script-src 'sha256-{digest}'", "frame-ancestors 'none'"]:
            self.assertIn(rule, policy)
        self.assertEqual(headers["Referrer-Policy"], "same-origin")
        self.assertNotIn("Access-Control-Allow-Origin", headers)

    def test_a_port_is_not_shared(self):
        self.assertIn("cannot listen", self.mistake("view", "m.pedal", "--port", str(self.server.port))["message"])


class Reloading(ViewCase):
    def after(self, server, change):
        """The description after a change, which the revision must announce."""
        before = server.ask("describe")["revision"]
        self.assertEqual(server.ask("revision")["revision"], before)
        change()
        self.assertGreater(server.ask("revision")["revision"], before)
        return server.ask("describe")

    def test_a_missing_file_is_told_at_once(self):
        self.assertIn("cannot read", self.mistake("view", "other.pedal")["message"])
        self.assertIn("cannot read", self.mistake("view", "m.pedal", "other.props")["message"])
        self.assertIn("a folder", self.mistake("view", ".")["message"])

    def test_a_model_breaks_and_is_mended(self):
        server = self.view("m.pedal")
        key = server.ask("simulate")["initial"]["key"]
        broken = self.after(server, lambda: self.write("m.pedal", PEDAL.replace("Jammed := true", "Jam_ed := true")))
        self.assertEqual(broken["kind"], "broken")
        self.assertEqual(broken["diagnostics"][0]["place"]["line"], 6)
        self.assertIn("Jam_ed", broken["sources"][0]["text"])
        self.assertIn("Jam_ed", server.reply("simulate")["error"])

        gone = self.after(server, lambda: os.rename(self.folder / "m.pedal", self.folder / "m.pedal~"))
        self.assertIn("m.pedal: cannot read", gone["diagnostics"][0]["message"])
        mended = self.after(server, lambda: os.rename(self.folder / self.write("new", PEDAL), self.folder / "m.pedal"))
        self.assertEqual(mended["kind"], "behaviour")
        self.assertIn("no state", server.reply("successors", key=key)["error"])

    def test_imports_are_watched_even_while_they_are_missing(self):
        self.write("m.machine", 'import "parts.machine"\nsemantics UML\ninput go\nstate Top = Part\n')
        server = self.view("m.machine")
        self.assertEqual(server.ask("describe")["kind"], "broken")
        for name in ["First", "Second"]:
            part = f"component Part {{ state {name} {{ on go goto {name} }} }}\n"
            description = self.after(server, lambda: self.write("parts.machine", part))
            self.assertEqual(description["sources"][1], {"name": "parts.machine", "text": part})
            self.assertEqual(description["chart"]["transitions"][0]["place"]["file"], 1)

    def test_an_import_counts_from_where_a_linked_folder_is(self):
        (self.folder / "real" / "models").mkdir(parents=True)
        (self.folder / "link").symlink_to("real/models")
        self.write("link/m.machine", 'import "../parts.machine"\nsemantics UML\nstate Top = Part\n')
        self.write("real/parts.machine", "component Part { state Right }\n")
        self.write("parts.machine", "component Part { state Wrong }\n")
        self.assertIn("Right", self.view("link/m.machine").ask("describe")["chart"]["states"][-1]["name"])

    def test_another_semantics_loads_the_texts_that_were_described(self):
        self.write("m.machine", "semantics UML\ninput go\nstate A { on go goto A }\n")
        server = self.view("m.machine")
        server.ask("describe")
        self.write("m.machine", "no model")
        self.assertEqual(server.ask("simulate", semantics="STATEMATE")["diagnostics"], [])


class LongWork(ViewCase):
    def busy(self, *options):
        server = self.view(self.write("m.machine", ENDLESS), *options)
        work = server.begin("simulate", take="go", settle=True)
        self.addCleanup(work.close)
        return server, work

    def test_it_shows_progress_and_ends_when_the_page_hangs_up(self):
        server, work = self.busy()
        self.assertIn("simulating", json.loads(work.readline())["progress"])
        self.assertEqual(server.ask("describe")["kind"], "behaviour")
        work.close()
        self.assertEqual(server.ask("simulate")["steps"], [])  # which waits for its turn

    def test_a_limit_ends_the_question_and_not_the_server(self):
        server, work = self.busy("--timeout", "0.5s")
        reply = json.loads(work.read().splitlines()[-1])
        self.assertEqual((reply["error"], reply["is_stopped"]), ("stopped at the time limit of 0.5 s", True))
        self.assertIn("revision", server.ask("revision"))

    def test_ctrl_c_ends_it(self):
        server, _ = self.busy()
        server.process.send_signal(signal.SIGINT)
        self.assertEqual(server.process.wait(PATIENCE), PASS)
