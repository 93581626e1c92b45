"""`lockstep fmt`. Random models of the notations that have a generator in C++ are in tests/unit/format_test.cpp."""

import os
import random
import re
import shutil

import test_mcrl2
import test_poosl_random
from support import ERROR, FAIL, PEDAL, XRAY, Case, lines

BUILT_IN = ".pedal .machine .props .mcf .motion .lang .satel .mcrl2 .poosl .rules .contracts .metamodel"
ENDINGS = [*BUILT_IN.split(), ".hall", ".calc", ".talk"]
SYMBOLS = r"---+|<->|:=|[=!<>]=|&&|\|\||[=-]>|\.\.|\|>|<\||\+\+|<>"
TOKEN = rf""""(?:\\.|[^"])*"|\d+\.\d\w*|\w[\w']*|//.*|/\*.*\*/|%%.*|{SYMBOLS}"""


def scrambled(text, ending, draw):
    """The same tokens and comments on the same lines, with any spaces and tabs between them."""
    token = re.compile(TOKEN + (r"|%.*" if ending in (".mcrl2", ".mcf") else "") + r"|\S")
    result = []
    for line in text.split("\n"):
        made = last = ""
        for one in token.findall(line):
            gap = draw.choice(["", "", " ", "   ", "\t"])
            made += (gap or ("" if token.findall(last + one) == [last, one] and last + one != "--" else " ")) + one
            last = one
        result.append(made + draw.choice(["", "", " ", "\t"]))
    return "\n".join(result)


class Fmt(Case):
    maxDiff = None

    def assert_layout(self, name, text, *options):
        """The text is formatted, and comes back from any indentation and spacing."""
        for seed in range(3):
            self.write(name, scrambled(text, os.path.splitext(name)[1], random.Random(seed)) if seed else text)
            self.lockstep("fmt", name, *options)
            self.assertMultiLineEqual(self.read(name), text)

    def assert_becomes(self, name, text, wanted, *options):
        self.lockstep("fmt", self.write(name, text), *options)
        self.assertMultiLineEqual(self.read(name), wanted)
        self.lockstep("fmt", "--check", name, *options)


class Examples(Fmt):
    def test_they_are_formatted_and_come_back_from_any_spacing(self):
        shutil.copytree(XRAY.parent, self.folder / "examples")
        paths = [path for path in (self.folder / "examples").rglob("*") if path.suffix in ENDINGS]
        self.assertGreater(len(paths), 25)
        self.lockstep("fmt", "--check", *paths)
        texts = [path.read_text() for path in paths]
        for path, text in zip(paths, texts):
            path.write_text(scrambled(text, path.suffix, random.Random(path.name)))
        self.assertEqual(len(self.answer("fmt", *paths)["changed"]), len(paths))
        for path, text in zip(paths, texts):
            self.assertMultiLineEqual(path.read_text(), text)


class Layout(Fmt):
    def test_machine(self):
        self.assert_layout("m.machine", """\
semantics UML {
    queue_size = 2,
    macro = stable
}

type Place = record { x: -1..1, lit: bool }
type Mode = on | off
input go(-1..1),
    stop
var mode: Mode = on
var at: Place = {
    x: -1,
    lit: true
}
var log: list[2] of 0..3 = []

state A {
    on go(n)
        when n != -1
        and not (mode == off) goto B {
        mode := on
        at.x -= -n
        if !at.lit {
            log := append(log,
                          1)
        } else {
            log := []
        }
    }
    after (1 + 1) s goto B
    when mode == off goto B
}
state B
{
    entry {}
}

property p: ctl A[mode == on U B] or
    AG (EF A)
property q: ltl [] <> (mode == off)
property r: mcf [true* . stop+] <go(-1)> true  %% in mCRL2's dialect
interleave { state C state D }
""")  # fmt: skip

    def test_pedal(self):
        self.assert_layout("m.pedal", """\
InActions: A
Boolean variables: x
                   y
Init: x := false; y := !x;

Rule: A
    guard: x
           or y
    do:
        if x
        then
            y := x
                and y;
            // The end of this branch.
        else if y then
            x := y;
        fi fi
""")  # fmt: skip

    def test_the_properties_of_a_motion_model(self):
        shutil.copy(XRAY.parent / "scanner" / "faulty.motion", self.folder / "s.motion")
        self.assert_layout("s.props", lines(
            "property P:    always max(Arm - 1 mm, -Arm) > 2.5 mm",
            "property Long: reachable still(CArm[Rotation])",
            "                         && Arm < Margin",
        ))  # fmt: skip

    def test_formula(self):
        self.assert_layout("f.mcf", """\
% A comment.
nu X(n: Int = -1, l: List(Nat) = [1, 2]) . val(n < #l && n * 2 > -3)
    && [(Press + Jam)+ . !Release*] (
        <true> X(n + 1, 1 |> l)
        || mu Y . <Press || Jam> Y)
""")  # fmt: skip

    def test_mcrl2(self):
        self.assert_layout("m.mcrl2", """\
sort S = struct a?is_a
       | b(n: Nat);
act  r, s, t: Nat;
proc P(l: List(Nat)) =
       sum n: Nat . (n < 2 && #l < 1) -> r(n) . P(l <| n) <> delta
       + s(0) . P([]);
init
  allow({r, s | t},
        P([]));
""")  # fmt: skip

    def test_poosl(self):
        self.assert_layout("m.poosl", """\
@Note
process class P(k : Integer)
ports
    In
messages
    In?a(Integer), In!b
variables
    n : Integer
init
    Run()()
methods
    /* One /* in another */ comment. */
    @Test
    Run()() | m : Integer |
        n := -k;
        switch n do
            case 1 then
                In!b
            default
                skip
        od;
        while !(n > 0) do
            par
                [n = 0] (In!b; In!b)
            and
                In?a(m | (m >= 0) & (m < 2));
                n := m
            rap
        od;
        abort
            In!b
        with
            Wait()()
    Wait()()
        Run()()

system
instances
    p : P(k := 1)
channels
""")  # fmt: skip

    def test_a_users_language(self):
        self.write("l.lang", """\
language L
comment "#"
comment "(*" "*)"
syntax Model = Model: "program" Name Item*
syntax Item
  = Set: Name ":=" Expr ";"
  | If: "if" Expr "then" Item* ("else" Item*)? "end-if"
  | Task: "task" Name "needs" ":" Name* "does" ":" Body
syntax Body = Body: "{" Steps "}"
syntax Steps = Last: "stop" | Step: "step" Name Steps
syntax Expr = Sub: Expr "-" Expr left > Minus: "-" Expr | Less: "--" Expr > Max: "max" "(" {Expr ","}+ ")"
  | Lit: Number | Range: "]" Number "[" | "(" Expr ")"
function initial(): Int
  initial() = 0;
relation step(Int) -> (Label, Int)
rule Idle: step(n) -> (Tau, n)
""")  # fmt: skip
        text = """\
program P
x := - -1 - --2;
if max(1, 2) then
  y := 1
    - (2 - 3);
else
  if 1 then
    y := 2;
  end-if
end-if
task T
  needs:
    a b
  does: {
    step a
    step b
    stop
  }
"""
        flat = re.sub(r"(?m)^ +", "", text).replace("1, 2", "1 ,2").replace("(2 - 3)", "( 2-3 )")
        self.assert_becomes("m.l", flat, text, "--language", "l.lang")
        unpaired = "program P(*a*)x:=]1[;#b"
        self.assert_becomes("m.l", unpaired, "program P (*a*) x := ] 1[;  #b\n", "--language", "l.lang")

    def test_comments_and_blank_lines(self):
        self.assert_becomes(
            "m.machine",
            "\n\n  /* a\n* b\n     */\ninput é// c \t\ninput go /*d*/,stop      // e\n\n\n\nstate A {\n\n// f\n"
            "on go goto A\n// g\n\n/* h\n      i */\n}\n   // j",
            "/* a\n * b\n */\ninput é               // c\ninput go /*d*/, stop  // e\n\nstate A {\n    // f\n"
            "    on go goto A\n    // g\n\n    /* h\n      i */\n}\n// j\n",
        )


class Meaning(Fmt):
    def test_the_spaces_in_an_actions_argument_stay(self):
        self.write("m.aut", lines("des (0,2,2)", '(0,"f(a+b, c)",1)', '(1,"f(a  - b, c)",0)'))
        self.assert_becomes(
            "p.props",
            "property p:ltl F f( a+b,c )and G!f(a + b,_)and F f(a  - b,c)",
            "property p: ltl F f(a+b, c) and G !f(a + b, _) and F f(a  - b, c)\n",
        )
        self.lockstep("check", "m.aut", "p.props")

    def test_a_result_with_an_error_is_not_written(self):
        text = "state A { history H\n\u00a0goto B state B }\n"
        self.assertIn("would have an error", self.mistake("fmt", self.write("m.machine", text))["message"])
        self.assertEqual(self.read("m.machine"), text)

    def assert_same_graph(self, name, text, seed):
        self.lockstep("explore", self.write(name, text), "-o", "before.aut")
        self.lockstep("fmt", self.write(name, scrambled(text, os.path.splitext(name)[1], random.Random(seed))))
        self.lockstep("explore", name, "-o", "after.aut")
        self.assertEqual(self.read("after.aut"), self.read("before.aut"))
        self.assert_becomes(name, text, self.read(name))

    def test_random_poosl(self):
        for seed in range(8):
            self.assert_same_graph("m.poosl", test_poosl_random.model(seed)[0].replace("; ", ";\n"), seed)

    def test_mcrl2s_data_in_labels(self):
        values = test_mcrl2.VALUES
        actions = " . ".join(f"out({text})" for sort in ("Int", "Bool") for text in values[sort])
        self.assert_same_graph("m.mcrl2", f"{test_mcrl2.DATA}act out: Int; out: Bool;\ninit {actions};\n", 0)


class Files(Fmt):
    MESSY = PEDAL.replace("Jammed := true", "Jammed:=true")

    def test_check_names_each_file_and_its_first_line(self):
        files = [self.write("a b.pedal", self.MESSY), "m.pedal", self.write("c.pedal", PEDAL[:-1])]
        self.assertEqual(
            self.lockstep("fmt", "--check", *files, status=FAIL).stdout,
            lines("a b.pedal:6: not formatted", "c.pedal:7: not formatted", "fail: 2 of 3 files would change"),
        )
        changed = self.answer("fmt", "--check", *files, status=FAIL)["changed"]
        self.assertEqual(changed, [{"file": "a b.pedal", "line": 6}, {"file": "c.pedal", "line": 7}])
        self.assertEqual(self.read("a b.pedal"), self.MESSY)

    def test_errors_stop_no_other_file(self):
        wrong = self.MESSY.replace("implies Down", "implies Dawn")
        (self.folder / "d.pedal").mkdir()
        files = [self.write("a.pedal", wrong), "none.pedal", self.write("b.scxml", "<a/>"), self.write("c.txt", ""),
                 "d.pedal", self.write("e.pedal", b"\xff\xfe"), self.write("m.pedal", self.MESSY)]  # fmt: skip
        answer = self.answer("fmt", *files, status=ERROR)
        self.assertEqual([one["file"] for one in answer["diagnostics"]], files[:-1])
        self.assertEqual(answer["diagnostics"][2]["message"], "this type of file is not formatted")
        self.assertEqual((self.read("a.pedal"), self.read("m.pedal")), (wrong, PEDAL))

    def test_line_ends_and_the_byte_order_mark_stay(self):
        for end in ("\r\n", "\r"):
            messy, tidy = ("\ufeff" + text.replace("\n", end) for text in (self.MESSY, PEDAL))
            self.assert_becomes("M.PEDAL", messy, tidy)

    def test_permissions_and_links_stay_and_a_formatted_file_is_not_touched(self):
        path = self.folder / self.write("m.pedal", self.MESSY)
        path.chmod(0o640)
        (self.folder / "link.pedal").symlink_to("m.pedal")
        self.lockstep("fmt", "link.pedal")
        before = path.stat()
        self.assertEqual((before.st_mode & 0o777, self.read("m.pedal")), (0o640, PEDAL))
        self.lockstep("fmt", "m.pedal")
        self.assertEqual((path.stat().st_ino, path.stat().st_mtime_ns), (before.st_ino, before.st_mtime_ns))

    def test_the_owner_stays_and_hard_links_are_not_split(self):
        path = self.folder / self.write("m.pedal", self.MESSY)
        owner = (1234, 1234) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        os.chown(path, *owner)
        os.link(path, self.folder / "hard.pedal")
        self.lockstep("fmt", "m.pedal", status=ERROR)
        self.assertEqual(self.read("m.pedal"), self.MESSY)
        (self.folder / "hard.pedal").unlink()
        self.lockstep("fmt", "m.pedal")
        self.assertEqual((path.stat().st_uid, path.stat().st_gid, self.read("m.pedal")), (*owner, PEDAL))

    def test_a_full_disk_leaves_the_file(self):
        self.lockstep("fmt", self.write("m.pedal", self.MESSY), status=ERROR, file_size=100)
        self.assertEqual((self.files(), self.read("m.pedal")), (["m.pedal"], self.MESSY))

    def test_lines_do_not_hang_under_the_end_of_a_long_one(self):
        text = "property p: always " + "Down or " * 200 + "(Down" + "\nor Down" * 200 + ")\n"
        self.assert_becomes("p.props", text, text.replace("\nor", "\n    or"))
