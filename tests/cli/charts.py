"""Helpers for the tests that write SCXML."""

import json
import subprocess
from xml.sax.saxutils import quoteattr

from support import LOCKSTEP, PASS, PATIENCE, Case, lines

NAMESPACES = 'xmlns="http://www.w3.org/2005/07/scxml" xmlns:lockstep="urn:lockstep:scxml"'


def chart(body, attributes=""):
    """A document whose body starts on line 2."""
    return f'<scxml {NAMESPACES} version="1.0" {attributes}>\n{body}\n</scxml>\n'


def data(**values):
    items = "".join(f'<data id="{name}" expr={quoteattr(str(value))}/>' for name, value in values.items())
    return f"<datamodel>{items}</datamodel>"


def assign(name, code):
    return f'<assign location="{name}" expr={quoteattr(code)}/>'


def out(name):
    return f'<send event="{name}" target="#_parent"/>'


def when(code, then, otherwise=""):
    return f"<if cond={quoteattr(code)}>{then}<else/>{otherwise}</if>"


class ChartCase(Case):
    def chart(self, body, attributes=""):
        return self.write("c.scxml", chart(body, attributes))

    def replay(self, model, steps, *options, status=PASS):
        self.write("steps.trace", lines(*steps))
        return self.answer("simulate", model, "--trace", "steps.trace", *options, status=status)

    def configurations(self, model, steps, *options):
        return [" ".join(sorted(states)) for states in self.replay(model, steps, *options)["configurations"]]

    def outputs(self, model, steps, *options):
        """What the chart sends, as a program."""
        sent = self.lockstep("run", model, *options, stdin=lines(*steps)).stdout.splitlines()
        return [line for line in sent if not line.startswith("#")]

    def results(self, model, properties, *options):
        arguments = [word for text in properties for word in ("--property", text)]
        return self.any_answer("check", model, *arguments, *options)["results"][: len(properties)]

    def verdicts(self, model, *properties):
        return [result["verdict"] for result in self.results(model, properties)]

    def any_answer(self, *arguments):
        """The JSON answer, whatever its verdict, if that is no error."""
        answer = json.loads(
            subprocess.run([LOCKSTEP, *arguments, "--json"], cwd=self.folder, capture_output=True, timeout=PATIENCE).stdout
        )
        self.assertNotEqual(answer["verdict"], "error", answer)
        return answer

    def abstracted(self, model):
        """The lines of the warnings about abstractions."""
        warnings = self.any_answer("explore", model, "--max-states", "1")["warnings"]
        return sorted({warning["line"] for warning in warnings if warning["message"].startswith("abstracted")})
