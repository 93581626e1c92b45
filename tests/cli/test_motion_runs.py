"""The meaning of `.motion` models, under `run` and `simulate`."""

import math
import operator
import random
from fractions import Fraction

from support import ERROR, FAIL, Case, lines

MODEL = """\
object A object B
model M predefined
function Tilt(1): dg in [-90 dg, 90 dg]
define Gap = Distance[M](A, B)
restriction Near
  activation Gap < 10 cm
  deactivation Gap >= 0.2m
  effect absolute limit A[Translation], B[Translation] at (Gap - 5 cm) / 10 s
"""
MOVE = "move(A, Translation, 30, 0, -40)"
FULL, STOP = "speed(A, Translation, 30, 0, -40)", "speed(A, Translation, 0, 0, 0)"


def gap(value):
    return f"Distance(M, A, B, {value})"


class Running(Case):
    def setUp(self):
        super().setUp()
        self.write("m.motion", MODEL)

    def replies(self, *inputs, model="m.motion"):
        return self.lockstep("run", model, stdin=lines(*inputs)).stdout.splitlines()

    def speeds(self, *gaps, model="m.motion"):
        replies = self.replies(*(line for value in gaps for line in [gap(value), MOVE]), model=model)
        return [math.hypot(*map(float, reply[:-1].split(",")[2:])) for reply in replies]

    def test_hysteresis(self):
        self.assertEqual(self.speeds(150, 100, 75, 150, 200, 150, 10), [50, 50, 2.5, 10, 50, 50, 0])

    def test_only_a_move_is_a_step(self):
        self.assertEqual(self.replies(gap(10), gap(150), MOVE), [FULL])

    def test_a_bad_reading_stops_and_keeps_the_activation(self):
        for bad in ["nan", "-NaN", "inf", "-1", "-1e-900", "1/0", "1e99999999999", "wide", "", "12 cm"]:
            with self.subTest(bad):
                self.assertEqual(self.speeds(75, bad, 150, 200, bad, 150), [2.5, 0, 10, 50, 0, 50])

    def test_numbers_are_read_exactly(self):
        self.assertEqual(self.speeds("1e2", "+100.", "300/3", "99.99999999999999999999999"), [50, 50, 50, 5])

    def test_requests(self):
        requests = ["nan, 1, 1", "1, inf, 1", "1e999, 0, 0", "x, 0, 0", "0, -0, 0", "1.2e308, 0, 1.6e308", ".1,1/4,0"]
        self.assertEqual(
            self.replies(gap(75), *(f"move(A, Translation, {request})" for request in requests)),
            [STOP] * 5 + ["speed(A, Translation, 1.5, 0, 2)", "speed(A, Translation, 0.1, 0.25, 0)"],
        )

    def test_control_lines_and_missing_readings(self):
        self.assertEqual(
            self.replies(MOVE, "Distance(M,B,A,60)", "#elapse 5", "#sync", MOVE, "#reset", MOVE, gap(150), MOVE),
            [STOP, "#elapse 5", "#sync", "speed(A, Translation, 0.6, 0, -0.8)", "#reset", STOP, FULL],
        )

    def test_unused_readings_are_accepted_and_unknown_lines_warned_of(self):
        unused = ["Tilt(M, A, nan)", "Distance(M, A, A, 5)"]
        unknown = ["#what", "jump", "Distance(N, A, B, 1)", "Distance(M, A, C, 1)", "Tilt(M, 1)", "move(A,Up,1,1,1)"]
        stdin = lines(gap(300), *unused, *unknown, MOVE)
        answer = self.answer("run", "m.motion", stdin=stdin)
        self.assertEqual((answer["trace"], answer["ignored"]), ([gap(300), *unused, MOVE, FULL], len(unknown)))
        self.assertIn("standard input:7: warning: ignored", self.lockstep("run", "m.motion", stdin=stdin).stderr)

    def test_zero_divisors(self):
        ratio = "1 mm / (Gap - 5 mm)"
        for conditions, value, speeds in [
            (f"{ratio} > 9", "0.5", [50, 25, 50]),
            (f"Gap != 5 mm && {ratio} > 9", "0.5", [50, 50, 50]),
            (f"Gap < 5 mm deactivation {ratio} > 0", "0.5", [25, 25, 50]),
            ("true", f"abs({ratio})", [50, 0, 50]),
        ]:
            with self.subTest(conditions):
                rule = f"restriction R activation {conditions} effect relative limit A[Translation] at {value}"
                model = self.write("z.motion", MODEL.split("restriction")[0] + rule)
                self.assertEqual(self.speeds(4, 5, 6, model=model), speeds)

    def test_simulate_takes_units_and_gives_a_trace_that_replays(self):
        answer = self.answer("simulate", "m.motion", "--steps", MOVE, gap("7.5 cm"), "move(A,Translation,3cmps,0,-40)")
        self.assertEqual(answer["trace"], [MOVE, STOP, gap(75), MOVE, "speed(A, Translation, 1.5, 0, -2)"])
        self.assertEqual(answer["steps"][0]["missing"], ["Distance[M](A, B)"])
        self.assertEqual(answer["steps"][2]["active"], ["Near"])
        self.assertEqual(
            answer["steps"][2]["limits"], [{"kind": "absolute", "value": "2.5", "restriction": "Near", "line": 8}]
        )
        again = self.answer("simulate", "m.motion", "--trace", self.write("t.trace", lines(*answer["trace"])))
        self.assertEqual(again, answer)

    def test_simulate_refuses(self):
        for steps in [[gap(75), MOVE, FULL], [STOP]]:
            answer = self.answer("simulate", "m.motion", "--steps", *steps, status=FAIL)
            self.assertEqual(answer["diagnostics"][0]["line"], len(steps))
        for line in [gap("3 dg"), gap("wide"), "jump", "undo x", "save", "state now"]:
            self.assertEqual(self.answer("simulate", "m.motion", stdin=line, status=ERROR)["diagnostics"][0]["line"], 1)

    def test_the_dialogue(self):
        said = [gap(75), MOVE, "state", "save t.trace", "undo", gap(150), MOVE, "reset", "load t.trace", "quit", "jump"]
        shown = self.lockstep("simulate", "m.motion", stdin=lines("help", *said)).stdout
        self.assertIn("absolute limit B[Translation] at 2.5 mmps, from Near (line 8)", shown)
        self.assertRegex(shown, r"(?s)Back after input 1.*no restriction is active.*Back at the start.*active: Near")
        self.assertEqual(self.read("t.trace"), lines(gap(75), MOVE, "speed(A, Translation, 1.5, 0, -2)"))

    def test_a_terminal_completes_names_and_survives_a_mistake(self):
        terminal = self.terminal("simulate", "m.motion")
        terminal.prompt()
        self.assertIn("is not an input", terminal.enter("jump"))
        self.assertIn("is missing", terminal.enter("move(A, Tra\t, 1, 0, 0)"))
        terminal.type("quit\n")
        self.assertEqual(terminal.finish()[0], 0)

    def test_what_properties_say_about_limits(self):
        limit = "absolute limit A[Translation]"
        for distance, value in [(60, 1), (70, 2), (80, 3), (50, 0), (40, -1), (500, math.inf)]:
            claims = {"active(Near)": distance < 100, "still(A[Translation], B[Translation])": value <= 0}
            claims["still(A)"] = False
            for symbol, holds in COMPARISONS.items():
                claims |= {f"{limit} {symbol} 2 mmps": holds(value, 2), f"2 mmps {symbol} {limit}": holds(2, value)}
            self.write("p.motion", MODEL + lines(*(f"property p{i}: always {c}" for i, c in enumerate(claims))))
            shown = self.lockstep("simulate", "p.motion", "--steps", gap(distance), MOVE).stdout
            self.assertEqual({claim: f"property p{i} " not in shown for i, claim in enumerate(claims)}, claims)


COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS |= {"==": operator.eq, "!=": operator.ne}
SENSORS = {"Distance[M](A, B)": "Distance(M, B, A, {})", "F[M](A, B)": "F(M, A, B, {})", "F[M](B, A)": "F(M, B, A, {})"}


class Terms:
    """Random terms, each as a text of the notation and a text of Python, which supplies the precedence."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    @staticmethod
    def fill(form, *parts, python=None):
        return form.format(*(part[0] for part in parts)), (python or form).format(*(part[1] for part in parts))

    def length(self, depth):
        size, sensor = self.random.randrange(4), self.random.randrange(len(SENSORS))
        leaves = [(f"{size} mm", f"F({size})"), (f"0.{size}cm", f"F({size})"), (list(SENSORS)[sensor], f"g[{sensor}]")]
        if depth == 0:
            return self.random.choice(leaves + leaves[2:] * 2)
        forms = ["{} + {}", "{} - {}", "-{}", "abs({})", "min({}, {})", "max({}, {}, {})", "({})*({})/({})", "{} * 2"]
        return self.fill(self.random.choice(forms), *(self.length(self.random.randrange(depth)) for _ in range(3)))

    def condition(self, depth):
        if depth == 0:
            return self.fill(f"{{}} {self.random.choice(list(COMPARISONS))} {{}}", self.length(2), self.length(0))
        forms = [("{} && {}", "{} and {}"), ("{} || {}", "{} or {}"), ("!{}", "not {}"), ("({})", "({})")]
        form, python = self.random.choice([*forms, ("({} => {})", "(not ({}) or {})")])
        return self.fill(form, *(self.condition(self.random.randrange(depth)) for _ in range(2)), python=python)


def value_of(term, readings, undefined):
    try:
        return eval(term[1], {"F": Fraction, "g": readings})
    except ZeroDivisionError:
        return undefined


class Twin(Case):
    def test_random_models_against_the_equations(self):
        for seed in range(40):
            terms = Terms(seed)
            rules = [(terms.condition(2), i % 2 and terms.condition(2), terms.length(3)) for i in range(4)]
            text = "object A object B model M predefined function F(2): mm\n"
            for i, (on, off, value) in enumerate(rules):
                kind, scale = ("absolute", "1 s") if i < 2 else ("relative", "4 mm")
                text += f"restriction R{i} activation {on[0]} {f'deactivation {off[0]}' if off else ''}\n"
                text += f"  effect {kind} limit A[Translation] at ({value[0]}) / {scale}\n"
            active, inputs, wanted = [False] * len(rules), [], []
            for _ in range(30):
                g = [Fraction(terms.random.randrange(low, 8), 2) for low in [0, -2, -2]]
                inputs += [*map(str.format, SENSORS.values(), g), "move(A, Translation, 0, 3, 0)"]
                active = [
                    value_of(on, g, True) or bool(off and was and not value_of(off, g, False))
                    for (on, off, _), was in zip(rules, active)
                ]
                limits = [value_of(rules[i][2], g, 0) * (1 if i < 2 else Fraction(3, 4)) for i in range(4) if active[i]]
                wanted.append(([f"R{i}" for i in range(4) if active[i]], float(max(0, min([3, *limits])))))
            steps = self.answer("simulate", self.write("m.motion", text), stdin=lines(*inputs))["steps"]
            found = [(step["active"], float(step["output"].split(",")[3])) for step in steps if "output" in step]
            self.assertEqual(found, wanted, text)
