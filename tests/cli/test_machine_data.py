"""The data language, worked out as constants, in actions and in properties."""

from support import ERROR, Case, lines

TYPES = """
type Temp = cold | ok | hot
type Job = wait | move(to: 0..3, fast: bool) | park(to: 0..3)
type Point = record { x: -9..9, lit: bool }
function twice(n: -9..9) = 2 * n
function factorial(n: 0..5): 1..120 = if n == 0 then 1 else n * factorial(n - 1)
"""
VALUES = [
    "a: -9..9 = -7",
    "b: 0..3 = 2",
    "zero: 0..3 = 0",
    "t: Temp = ok",
    "job: Job = move(3, true)",
    "idle: Job = wait",
    "p: Point = { lit: true, x: -2 }",
    "squares: array[0..3] of 0..9 = [for i in 0..3: i * i]",
    "warmth: array[Temp] of 0..9 = [1, 5, 9]",
    "grid: array[bool] of Point = [{ x: 1, lit: false }, { x: 4, lit: true }]",
    "q: list[3] of 0..3 = [2, 1]",
    "empty: list[3] of 0..3 = []",
]

TRUE = [
    "1 + b * 3 == 7 and (1 + b) * 3 == 9 and 9 - b - 3 == 4 and -b * 2 == -4",
    "a / b == -4 and a % b == 1 and -a / b == 3 and -a % b == 1",
    "min(a, b) == -7 and max(a, b) == 2 and abs(a) == 7 and abs(b) == 2",
    "a < b and a <= a and b > a and b >= b and not a >= b",
    "b == 0 implies b == 1 implies b == 3",
    "b == 2 or b == 0 and b == 1",
    "(if t == ok then a else b) == -7 and (if t != ok then 1 else if b == 2 then 2 else 3) == 2",
    "t in [cold, ok] and not t in [hot] and 4 in squares and not 2 in squares",
    "1 in q and not 0 in q and not 0 in empty",
    "job is move and not job is park and job.to == 3 and job.fast and idle is wait and t is ok",
    "job == move(b + 1, true) and job != move(3, false) and job != park(3) and park(b).to == 2",
    "p.x == -2 and p == { x: -b, lit: true } and p != grid[true] and grid[p.lit].x == 4",
    "squares[b] == 4 and squares[squares[1] + b] == 9 and warmth[t] == 5 and squares == [0, 1, 4, 9]",
    "len(q) == 2 and head(q) == 2 and q[1] == 1 and tail(q) == [1] and append(q, b) == [2, 1, 2]",
    "tail(tail(q)) == empty and append(empty, 0) != empty",
    "(forall i in 0..3: squares[i] >= i) and not (forall x in Temp: warmth[x] > 1)",
    "(exists x in Temp: warmth[x] == 9) and not (exists i in 0..3: squares[i] == b)",
    "(count i in 0..3: squares[i] > zero) == 3 and (sum x in Temp: warmth[x] * b) == 30",
    "twice(a) == -14 and twice(twice(b)) == 8 and factorial(5) == 120",
    "not (len(empty) > 0 and head(empty) == 1) and (zero == 0 or 1 / zero == 1) and (idle is move implies idle.fast)",
]

FAULTY = [
    "b / zero == 0",
    "b % a == 0",
    "squares[a] == 0",
    "q[b] == 0",
    "head(empty) == 0",
    "len(tail(empty)) == 0",
    "len(append(append(q, 0), 0)) == 3",
    "idle.to == 0",
    "park(a) is park",
    "twice(a - 3) < 0",
]

ILL_TYPED = [
    ("t == 1", "needs Temp"),
    ("t < hot", "needs a number"),
    ("b and true", "needs Boolean"),
    ("a < b < 3", "cannot be chained"),
    ("p.y == 0", "has no field 'y'"),
    ("p == { x: 1 }", "each of its fields once"),
    ("squares == [1, 2]", "has 2 elements"),
    ("[1] == [1]", "is not known"),
    ("job is stop", "no constructor"),
    ("twice(1, 2) == 0", "takes 1 argument"),
    ("len(squares) == 4", "needs a list"),
    ("exists x in Point: true", "cannot be counted through"),
    ("a * 2000000000000000000 > 0", "could overflow"),
    ("factorial(b) == 2", "grows too large"),
    ("b == 1.5", "fractions are not supported"),
]


def declared(word):
    return TYPES + lines(*(f"{word} {value}" for value in VALUES))


def asking(word, conditions):
    """A machine that answers `ask(i)` with the value of condition i."""
    rules = lines(*(f"on ask({i}) {{ send answer({condition}) }}" for i, condition in enumerate(conditions)))
    return declared(word) + f"input ask(0..{len(conditions) - 1}) output answer(bool) state S {{\n{rules}}}\n"


class Data(Case):
    def test_values_in_actions(self):
        conditions = TRUE + [f"not ({condition})" for condition in TRUE]
        for word in ["const", "var"]:
            self.write("m.machine", asking(word, conditions))
            answers = self.lockstep("run", "m.machine", stdin=lines(*(f"ask({i})" for i in range(len(conditions)))))
            expected = ["answer(true)"] * len(TRUE) + ["answer(false)"] * len(TRUE)
            self.assertEqual(list(zip(conditions, answers.stdout.split())), list(zip(conditions, expected)))

    def test_values_in_the_state_space(self):
        self.write("m.machine", asking("var", TRUE))
        self.answer("check", "m.machine", "--property", "never answer(false)")

    def test_values_in_properties(self):
        self.write("m.machine", declared("var") + "state S")
        claims = [f"always {condition}" for condition in TRUE] + [f"expect fail reachable {one}" for one in FAULTY]
        self.answer("check", "m.machine", *(f"--property={claim}" for claim in claims))

    def test_a_fault_is_an_error_step(self):
        self.write("m.machine", asking("var", FAULTY))
        self.lockstep("explore", "m.machine", "-o", "m.aut")
        self.assertNotIn("answer", self.read("m.aut"))
        for i, condition in enumerate(FAULTY):
            with self.subTest(condition):
                trace = self.answer("simulate", "m.machine", "--steps", f"ask({i})", "runtime_error")["trace"]
                self.assertEqual(trace[-1], "runtime_error")

    def test_a_fault_in_a_constant_is_bad_input(self):
        text = declared("const") + lines(*(f"const c{i} = {one}" for i, one in enumerate(FAULTY))) + "state S"
        found = self.answer("explore", self.write("m.machine", text), status=ERROR)["diagnostics"]
        self.assertEqual(len({one["line"] for one in found}), len(FAULTY))

    def test_mistakes_in_types(self):
        for condition, message in ILL_TYPED:
            with self.subTest(condition):
                self.write("m.machine", asking("var", [condition]))
                self.assertIn(message, self.mistake("explore", "m.machine")["message"])

    def test_a_variable_without_a_value_is_blank(self):
        text = """
            var flag: bool  var high: 3..5  var low: -5..-3  var wide: -1..1  var job: Job  var q: list[2] of Point
            var grid: array[bool] of Temp
            state S"""
        blank = "not flag and high == 3 and low == -3 and wide == 0 and job == wait"
        blank += " and q == [] and grid == [cold, cold]"
        self.answer("check", self.write("m.machine", TYPES + text), "--property", f"always {blank}")

    def test_old_and_new_values(self):
        text = """
            semantics SCR
            environment level: 0..3
            output seen(before: 0..3, after: 0..3, rose: bool, fell: bool)
            state S {
                when changes(level) { send seen(old(level), now(level), rises(level > 1), falls(level > 1)) }
            }"""
        done = self.lockstep("run", self.write("m.machine", text), stdin=lines(*(f"level({n})" for n in [2, 2, 3, 1])))
        self.assertEqual(
            done.stdout, lines("seen(0, 2, true, false)", "seen(2, 3, false, false)", "seen(3, 1, false, true)")
        )
