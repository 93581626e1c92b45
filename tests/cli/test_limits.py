"""Input past the limits in docs/limits.md is refused quickly, and large input within them is read in proportion."""

import json
import os
import re
from pathlib import Path

from oversized import OVERSIZED, each, machine, scxml
from support import ERROR, LOCKSTEP, PASS, SANITIZER, Case

PAGE = Path(__file__).resolve().parents[2] / "docs" / "limits.md"
UNITS = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
CAPS = "" if SANITIZER else "ulimit -v 2000000 && ulimit -t 20 && "


def stated(section, row):
    """The limit in the one row of a section that starts so: its text, and its number."""
    table = PAGE.read_text(encoding="utf-8").partition(f"## {section}\n")[2].partition("\n## ")[0]
    [(text, digits, unit)] = re.findall(rf"^\| {re.escape(row)}.*? \| (([\d,]+) ?(\w*)) \|", table, re.MULTILINE)
    return text, int(digits.replace(",", "")) * UNITS[unit]


class Limits(Case):
    def capped(self, arguments, files, status):
        """The answer under caps on memory and CPU time. A number in place of a text is the size of a blank file."""
        for name, content in files.items():
            self.write(name, content if isinstance(content, str) else "")
            if isinstance(content, int):
                os.truncate(self.folder / name, content)
        done = self.execute(["sh", "-c", CAPS + 'exec "$@"', "sh", LOCKSTEP, *arguments, "--json"], status)
        return json.loads(done.stdout)

    def test_past_a_limit_the_message_names_it_and_its_place(self):
        for section, rows in OVERSIZED.items():
            for number, (row, make) in enumerate(rows):
                with self.subTest(section=section, row=row, number=number):
                    text, most = stated(section, row)
                    found = self.capped(*make(most + 1), ERROR)["diagnostics"][0]
                    said = f"{found['message']} {found.get('hint')}".replace(",", "")
                    self.assertRegex(said, rf"\b{text.replace(',', '')}\b")
                    self.assertTrue(found["file"] if text.endswith("iB") else found["line"], found)

    def explored(self, arguments, files):
        answer = self.capped([*arguments, "--engine", "explicit"], files, PASS)
        return answer["states"], answer["transitions"], [found["line"] for found in answer["warnings"]]

    def test_a_state_with_thousands_of_transitions_on_one_event(self):
        table = "semantics { macro = simple }\nvar x: 0..2000 state S {\n"
        table += each("on a when x == # { x := #+ }", 2000, "\n")
        self.assertEqual(self.explored(*machine(table + "\non a when x == 2000 { } }")), (2001, 2001, []))
        # Only the last one can be enabled together with an earlier one.
        self.assertEqual(self.explored(*machine(table + "\non a when x >= 1999 { } }")), (2001, 2002, [2004]))

    def test_thousands_of_priorities(self):
        table = each("on a when x >= # priority # { x := #+ }", 2000)
        text = f"semantics {{ macro = simple }} var x: 0..2000 state S {{ {table} }}"
        self.assertEqual(self.explored(*machine(text)), (2001, 2001, []))

    def test_of_thousands_of_conditions_in_scxml_the_first_counts(self):
        table = each('<transition event="a" cond="x &lt;= #"><assign location="x" expr="#+"/></transition>', 2000)
        chart = scxml(f'<datamodel><data id="x" expr="0" l:range="0..2000"/></datamodel><state>{table}</state>')
        self.assertEqual(self.explored(*chart)[:2], (4002, 4002))

    def test_a_long_process_deep_inside_brackets(self):
        text = "act a; init " + "(" * 900 + "+".join("a" * 800_000) + ")" * 900 + " oops;"
        found = self.capped(["explore", "m.mcrl2"], {"m.mcrl2": text}, ERROR)["diagnostics"][0]
        self.assertEqual(found["column"], text.index("oops") + 1)

    def test_many_mistakes_on_one_long_line(self):
        line = "Boolean variables: /* " + "é" * 500_000 + " */ " + "b " * 50_000
        found = self.capped(["explore", "m.pedal"], {"m.pedal": "InActions: A\n" + line}, ERROR)["diagnostics"]
        places = [(one["line"], one["column"]) for one in found if "twice" in one["message"]]
        self.assertEqual(places[:2], [(2, line.index("*/") + 6), (2, line.index("*/") + 8)])
