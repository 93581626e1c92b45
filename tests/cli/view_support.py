"""A client for the `lockstep view` that a test has started."""

import http.client
import json
from urllib.parse import urlsplit

from support import PATIENCE, XRAY, Case, read_until

EXAMPLES = XRAY.parent


class Server:
    def __init__(self, process):
        self.process = process
        self.address = json.loads(read_until(process.stdout.fileno(), "\n"))["address"]
        parts = urlsplit(self.address)
        self.port, self.root = parts.port, parts.path

    def send(self, method, path, body=None, headers=()):
        """The response, unread. Closing it hangs up."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, body, {"Content-Type": "application/json", **dict(headers)})
        return connection.getresponse()

    def begin(self, question, **request):
        return self.send("POST", f"{self.root}ask/{question}", json.dumps(request))

    def reply(self, question, **request):
        with self.begin(question, **request) as response:
            return json.loads(response.read().splitlines()[-1])

    def ask(self, question, **request):
        reply = self.reply(question, **request)
        assert "answer" in reply, reply
        return reply["answer"]


class ViewCase(Case):
    def view(self, *arguments):
        return Server(self.start("view", "--json", *map(str, arguments)))
