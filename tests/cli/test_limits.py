"""Input past the limits in docs/limits.md is refused quickly, and large input within them is read in proportion."""

import json
import os
import re
from pathlib import Path

from editor import EditorCase
from oversized import OVERSIZED, each, machine, scxml
from oversized_outcomes import CUT_OFF, EDGES, STOPPED, UNPLACED, ladders
from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, PASS, SANITIZER
from view_support import ViewCase

PAGE = Path(__file__).resolve().parents[2] / "docs" / "limits.md"
UNITS = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
CAPS = "" if SANITIZER else "ulimit -v 2000000 && ulimit -t 20 && "


def stated(section, row):
    """The limit in the one row of a section that starts so: its text, and its number."""
    table = PAGE.read_text(encoding="utf-8").partition(f"## {section}\n")[2].partition("\n## ")[0]
    limit = r"(([\d,]+)(?:\^(\d+))?(?: - (\d+))? ?(\w*))"
    [(text, digits, power, less, unit)] = re.findall(rf"^\| {re.escape(row)}.*? \| {limit} \|", table, re.MULTILINE)
    return text, (int(digits.replace(",", "")) ** int(power or 1) - int(less or 0)) * UNITS[unit]


def names(said, text, most):
    return re.search(rf"\b({re.escape(text.replace(',', ''))}|{most})\b", said.replace(",", ""))


class Limits(ViewCase, EditorCase):
    def capped(self, arguments, files, status):
        """The answer under caps on memory and CPU time. A number in place of a text is the size of a blank file."""
        for name, content in files.items():
            self.write(name, content if isinstance(content, str) else "")
            if isinstance(content, int):
                os.truncate(self.folder / name, content)
        done = self.execute(["sh", "-c", CAPS + 'exec "$@"', "sh", LOCKSTEP, *arguments, "--json"], status)
        return json.loads(done.stdout)

    def for_each_row(self, table, check):
        for section, rows in table.items():
            for number, (row, *rest) in enumerate(rows):
                with self.subTest(section=section, row=row, number=number):
                    check(*stated(section, row), *rest)

    def refusal(self, text, most, make):
        """The diagnostic that names the limit."""
        found = self.capped(*make(most + 1), ERROR)["diagnostics"]
        naming = [one for one in found if names(f"{one['message']} {one.get('hint')}", text, most)]
        self.assertTrue(naming, found[0])
        return naming[0]

    def test_past_a_limit_the_message_names_it_and_its_place(self):
        def check(text, most, make):
            found = self.refusal(text, most, make)
            self.assertTrue(found["file"] if text.endswith("iB") else found["line"], found)

        self.for_each_row(OVERSIZED, check)

    def test_past_a_limit_on_an_option_or_a_whole_model_the_message_names_it(self):
        self.for_each_row(UNPLACED, self.refusal)

    def test_work_that_stops_at_a_limit_is_inconclusive_and_names_it(self):
        def check(text, most, make):
            reason = self.capped(*make(most + 1), INCONCLUSIVE)["reason"]
            self.assertTrue(names(reason, text, most), reason)

        self.for_each_row(STOPPED, check)

    def test_the_outcome_changes_just_past_the_limit(self):
        def check(_, most, make, status, words):
            self.assertNotIn(words, json.dumps(self.capped(*make(most), PASS)))
            self.assertIn(words, json.dumps(self.capped(*make(most + 1), status)))

        self.for_each_row(EDGES, check)

    def test_messages_past_the_limit_are_left_out(self):
        def check(_, most, make, status):
            self.assertEqual(len(self.capped(*make(most + 1), status)["diagnostics" if status else "warnings"]), most)

        self.for_each_row(CUT_OFF, check)

    def test_a_formula_that_is_too_deep_is_left_out_and_the_verdict_stays(self):
        _, most = stated("Generating and comparing", "Nesting")
        self.assertEqual(self.capped(*ladders(most), FAIL)["formula"].count("a"), most)
        self.assertIn("too large", self.capped(*ladders(most + 1), FAIL)["why_no_formula"])

    def test_a_program_that_never_pauses_fails(self):
        text, most = stated("Traces, suites and programs", "Outputs of a program")
        files = {"m.aut": 'des (0,2,1)\n(0,"?a",0)\n(0,"!o",0)\n'}
        fault = self.capped(["test", "m.aut", "--sync", "--sut", "yes o"], files, FAIL)["fault"]
        self.assertTrue(names(fault, text, most), fault)

    def test_completions_come_a_few_hundred_at_a_time(self):
        _, most = stated("Editors and the page", "Completions")
        editor = self.editor()
        editor.open("m.machine", "input a state Start { on a goto S0 } " + each("state S#", most + 1))
        found = editor.ask("completion", "m.machine", "goto S|0")
        self.assertEqual((len(found["items"]), found["isIncomplete"]), (most, True))

    def test_the_page_gets_no_text_of_a_large_file(self):
        _, most = stated("Editors and the page", "A file whose source")
        for size, is_shown in [(most, True), (most + 1, False)]:
            server = self.view(self.write(f"{size}.machine", "input a state S //".ljust(size, ".")))
            self.assertEqual(server.ask("describe")["sources"][0]["text"] is not None, is_shown)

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
