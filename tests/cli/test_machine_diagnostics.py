"""Mistakes in `.machine` files. In each text, `§` stands where the mistake must be reported."""

import random
import subprocess

from support import ERROR, LOCKSTEP, PATIENCE, XRAY, Case

HEAD = """\
type Temp = cold | hot
input a, b, set(Temp), press[0..2]
output show(0..9)
environment outside: Temp
var x: 0..2
var q: list[2] of bool
"""

SYNTAX = [
    ("§stat S", "expected a state or a declaration"),
    ("state S { §entyr { } }", "expected a state, a transition or a declaration"),
    ("state S { on a §-> S }", "expected 'goto' or '{'"),
    ("state S { on a§, b goto S }", "not separated by commas"),
    ("state S { on a and b §or set goto S }", "both 'and' and 'or'"),
    ("state S { on a { x §= 1 } }", "expected ':='"),
    ("state S { on a { §goto S } }", "expected an action"),
    ("state S { after 5 §goto S }", "needs one of the units"),
    ("state S { after 5§h goto S }", "needs one of the units"),
    ("state S { §input c }", "cannot stand in a state"),
    ("state S { for i in 0..1 { §state T } }", "expected a transition"),
    ("state S { state T history H\n§goto T }", "could be the default"),
    ("state S {§", "expected '}'"),
    ("state S §}", "expected a state or a declaration"),
    ("state §when", "expected the name of a state"),
    ("initial §S", "expected 'state'"),
    ("var y §= 0 state S", "expected ':'"),
    ("rendezvous R §{ state S }", "expected 'on'"),
    ("component C { } state S = C §{ }", "has the body of its component"),
    ("state S { defer §set(hot) }", "without its data"),
    ("semantics UML §semantics SDL state S", "given twice"),
    ("§semantics UML { queue_size = 2", "never ends"),
    ("var §stable: bool state S", "is reserved"),
    ("input §tau state S", "is reserved"),
    ('import §"absent.machine" state S', "cannot import it"),
    ('import §"." state S', "not a file"),
    ('import §"m.machine" state S', "leads back"),
]

MEANING = [
    ("state S state §S", "is taken"),
    ("internal §a state S", "a second event"),
    ("component C { } component §C { } state S", "a second component"),
    ("initial state S initial state §T", "a second state is marked"),
    ("parallel { initial state §S }", "all are entered"),
    ("initial state §S[i: 0..1]", "replicated state cannot be marked"),
    ("final §F { state S }", "cannot have states"),
    ("state S = §Nothing", "unknown component"),
    ("component C(i: 0..1) { } state S = §C", "takes 1 argument, not 0"),
    ("component C(i: 0..1) { } state S = C(§x)", "must be a constant"),
    ("component C { state T = D } component D { state U = §C } state S = C", "instance of itself"),
    ("var y: 0..2 = §x state S", "must be a constant"),
    ("var y: 0..2 = §3 state S", "needs a value in 0..2"),
    ("state S §on a goto S", "must stand in the state"),
    ("state S { on §c goto S }", "unknown event"),
    ("state S { on a goto §T }", "unknown state"),
    ("state S { on a goto §x }", "is not a state"),
    ("state S[i: 0..1] { on a goto §S }", "stands for several states"),
    ("state S[i: 0..1] { on a goto S[§i + 1] }", "is not in 0..1"),
    ("state S { state X } state T { state X } state U { on a goto §X }", "several things are named"),
    ("state S { on §press(1) goto S }", "carries 0 values, not 1"),
    ("state S { on §set[hot] goto S }", "has 0 indices, not 1"),
    ("state S { on press[§x] goto S }", "must be a constant"),
    ("state S { on not press[§i] goto S }", "unknown name"),
    ("state S { on set(§1) goto S }", "needs Temp"),
    ("state S { on a or §set(t) goto S }", "not supported in a trigger with 'or'"),
    ("state S { on not §set(hot) goto S }", "has no data"),
    ("state S { on §done goto S }", "never finishes"),
    ("state S { final F on a and §done goto S }", "must be the whole trigger"),
    ("output done state S { final F on §done goto S }", "could be the event"),
    ("state S { when §x goto S }", "a guard needs Boolean"),
    ("state S { on a priority §x goto S }", "must be a constant"),
    ("state S { after §0 ms goto S }", "a delay is from 1 ms"),
    ("state S { after §999999999999999999 min goto S }", "a delay is from 1 ms"),
    ("state S { after §hot s goto S }", "needs a number"),
    ("state S { on a { §outside := hot } }", "cannot be assigned"),
    ("state S { on a { §q[0] := true } }", "cannot be assigned"),
    ("state S { on a { §S := true } }", "cannot be assigned"),
    ("state S { on set(t) { §t := hot } }", "cannot be assigned"),
    ("state S { on a { send §outside(hot) } }", "cannot be sent"),
    ("state S { on a { send §press } }", "lacks an index"),
    ("state S { on a { send §show } }", "carries 1 value"),
    ("state S { internal own } state T { on §own goto S }", "unknown event"),
    ("semantics STATEMATE { inputs = several } input §react state S", "is reserved"),
]


class Diagnostics(Case):
    def write_marked(self, text):
        """Writes the model, and returns the line and column of each mark."""
        self.write("m.machine", HEAD + text.replace("§", ""))
        starts = [(HEAD + text)[:i].replace("§", "") for i, c in enumerate(HEAD + text) if c == "§"]
        return [(start.count("\n") + 1, len(start.rpartition("\n")[2]) + 1) for start in starts]

    def test_each_mistake_is_named_once_at_its_place(self):
        for text, message in SYNTAX + MEANING:
            with self.subTest(text):
                places = self.write_marked(text)
                found = self.answer("explore", "m.machine", status=ERROR)["diagnostics"]
                self.assertIn(message, found[0]["message"])
                self.assertEqual([(one["line"], one["column"]) for one in found], places)

    def test_the_parser_goes_on_after_a_mistake(self):
        places = self.write_marked(
            """state S {
                 on a §gotoo T { x := 1 }
                 on b { x := §; x §= 2 }
                 state §{ state Inner }
               }
               property p: always §)
               var y §bool"""
        )
        found = self.answer("explore", "m.machine", status=ERROR)["diagnostics"]
        self.assertEqual([(one["line"], one["column"]) for one in found], places)

    def test_warnings(self):
        for text, message in [
            ("state S { on set(§hott) goto S }", "is never used"),
            ("state S { on press[§i] goto S }", "is never used"),
            ("state S { on a goto S §when x == 1 { x := 0 } }", "starts another transition"),
            ("state S { on a { x := 1 } §goto T } state T", "starts another transition"),
            ("§exit { x := 1 } state S", "never run"),
            ("state S { on press[i] when i > 0 { x := i } on set(t) when false and t == hot {} }", None),
        ]:
            with self.subTest(text):
                places = self.write_marked(text)
                found = self.answer("simulate", "m.machine", "--steps", "")["warnings"]
                self.assertEqual([(one["line"], one["column"]) for one in found], places)
                self.assertTrue(all(message in one["message"] for one in found))

    def test_an_imported_file_has_no_states(self):
        self.write("lib.machine", "const N = 1\nstate S")
        mistake = self.mistake("explore", self.write("m.machine", 'import "lib.machine" state T'))
        self.assertEqual((mistake["file"], mistake["line"]), ("lib.machine", 2))

    def test_damaged_examples_are_read_or_refused(self):
        draw = random.Random(1)
        for path in sorted((XRAY.parent / "machines").glob("*.machine")):
            words = path.read_text().split(" ")
            places = [i for i, word in enumerate(words) if word]
            for _ in range(20):
                damaged = list(words)
                damaged[draw.choice(places)] = draw.choice(["", words[draw.choice(places)]])
                self.write("m.machine", " ".join(damaged))
                command = [LOCKSTEP, "generate", "m.machine", "--to", "plantuml", "-o", "out"]
                done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE)
                self.assertIn(done.returncode, [0, ERROR], self.read("m.machine"))
                self.assertNotIn("internal error", done.stderr, self.read("m.machine"))
