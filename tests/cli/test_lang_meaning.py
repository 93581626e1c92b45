"""What the reader makes of sound `.lang` files, against plain twins in Python."""

import itertools
import operator
import random

from support import ERROR, PASS, Case

BEHAVIOUR = """
syntax Model = Model: "go"
function initial(): Int initial() = 0;
relation step(Int) -> (Label, Int)
type Nat = Zero | Succ(Nat)
relation below(Int) -> Int
rule Below: m in 0 .. n - 1 --- below(n) -> m
relation parts(Int) -> (Int, Int)
rule Parts: below(n) -> a, a > 0 --- parts(n) -> (a, n - a)
relation odd(Int)
rule Odd: n % 2 == 1 --- odd(n)
"""

VALUES = [
    ("-7 / 2", "-4"),
    ("-7 % 2", "1"),
    ("2 - -3 - (4)", "1"),
    ("-(1 + 2) * 2", "-6"),
    ("false and 1 / 0 == 0", "false"),
    ("true or 1 / 0 == 0", "true"),
    ("[0] ++ 1 .. 1 + 2", "[0, 1, 2, 3]"),
    ('"a" ++ "b"', "ab"),
    ("[1, 2 | [3]]", "[1, 2, 3]"),
    ("(Zero < Succ(Zero), [2] > [1, 5], false >= true)", "(true, true, false)"),
    ("(2 in [1, 2], 2 not in [1, 2], 1 in {1: 5}, 5 in {1: 5})", "(true, false, true, false)"),
    ("{2: 0, 1: 5, 2: 6}[3 := 7]", "{1: 5, 2: 6, 3: 7}"),
    ("({1: 5}[1], [7, 8][1], length({1: 5}), length([]))", "(5, 8, 1, 0)"),
    ("(reverse([1, 2]), sort([2, 1, 2]), entries(erase({1: 5, 2: 6}, 1)))", "([2, 1], [1, 2], [(2, 6)])"),
    ('join([1, 2], "+")', "1+2"),
    ("{v: k for (k, v) in {1: 5, 2: 6}}", "{5: 1, 6: 2}"),
    ("[(x, y) for x in 1 .. 3, y in 1 .. x, x + y == 4]", "[(2, 2), (3, 1)]"),
    ("[x for (x, x) in [(1, 2), (3, 3)]]", "[3]"),
    ("[x for x in [1, 2], x in [2, 2]]", "[2]"),
    ("[(x, rest) for [x, -1 | rest] in [[1], [2, -1], [3, -1, 4], [5, 1]]]", "[(2, []), (3, [4])]"),
    ("[n for n @ Succ(_) in [Zero, Succ(Zero)]]", "[Succ(Zero)]"),
    ("[x for x in [1]] ++ [x for x in [2]]", "[1, 2]"),
    ("[(a, b) for parts(3) -> (a, b)]", "[(1, 2), (2, 1)]"),
    ("[n for n in 0 .. 3, not parts(n) -> _]", "[0, 1]"),
    ("[n for n in 0 .. 3, not below(n) -> 1]", "[0, 1]"),
    ("([n for n in 0 .. 3, not odd(n)], odd(1) and not odd(2))", "([0, 2], true)"),
    (r'"\{\"\\} {{1: 2}[1]} {model}"', '{"\\} 2 Model'),
    (f"{list(range(100_000))} == 0 .. 99999", "true"),
    ("{" + ", ".join(f"{i % 500}: {i}" for i in range(2000)) + "}[7]", "1507"),
    (" + ".join(["1"] * 990), "990"),
    (" and ".join(["true"] * 990), "true"),
    ("(" * 190 + "1" + ")" * 190, "1"),
    ("length(" + "[" * 190 + "]" * 190 + ")", "1"),
    ("exists(" + ", ".join(["_ in [1]"] * 990) + ")", "true"),
]

COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}

# For each sort, its operators with their binding powers, their meanings and the sorts of their operands.
OPERATORS = {
    int: [("+", 5, operator.add, int), ("-", 5, operator.sub, int), ("*", 6, operator.mul, int)],
    bool: [("or", 1, operator.or_, bool), ("and", 2, operator.and_, bool), ("==", 4, operator.eq, bool)]
    + [(sign, 4, getattr(operator, name), int) for sign, name in COMPARISONS.items()],
}


def expression(generator, sort, depth, least=0):
    """A text with no more brackets than it needs, and its value."""
    if depth == 0:
        result = generator.randint(-3, 3) if sort is int else generator.random() < 0.5
        return str(result).lower(), result
    if generator.random() < 0.2:
        power = 7 if sort is int else 3
        inner, operand = expression(generator, sort, depth - 1, power)
        text, result = (f"- {inner}", -operand) if sort is int else (f"not {inner}", not operand)
    else:
        sign, power, meaning, operands = generator.choice(OPERATORS[sort])
        left, a = expression(generator, operands, generator.randrange(depth), power + (power == 4))
        right, b = expression(generator, operands, generator.randrange(depth), power + 1)
        text, result = f"{left} {sign} {right}", meaning(a, b)
    return (text if power >= least else f"({text})"), result


def trees(depth):
    """All terms of `type T = A | B(Bool) | C(T, T)` down to a depth, below which A stands for any."""
    if depth == 0:
        return [("A",)]
    pairs = itertools.product(trees(depth - 1), repeat=2)
    return [("A",), ("B", ("true",)), ("B", ("false",))] + [("C", *pair) for pair in pairs]


def pattern(generator, depth):
    head = generator.choice("_ABCC") if depth > 0 else "_"
    if head == "C":
        return ("C", pattern(generator, depth - 1), pattern(generator, depth - 1))
    return ("B", (generator.choice(["true", "false", "_"]),)) if head == "B" else (head,)


def matches(shape, term):
    return shape[0] == "_" or (shape[0] == term[0] and all(map(matches, shape[1:], term[1:])))


def spelled(term):
    return term[0] + (f"({', '.join(map(spelled, term[1:]))})" if term[1:] else "")


def row_of_items(generator):
    return [f"S{generator.randrange(8)}{generator.choice(['', '', '+', '?'])}" for _ in range(generator.randint(0, 3))]


def needs(row):
    return {item.rstrip("+") for item in row if not item.endswith("?")}


class Meaning(Case):
    def assert_values(self, table):
        """A static check shows each value as a warning."""
        checks = "".join(f'check Model if v = {text} warning "{i}={{v}}"\n' for i, (text, _) in enumerate(table))
        self.write("m.lang", BEHAVIOUR + checks)
        found = self.answer("explore", self.write("a.go", "go"), "--language", "m.lang")["warnings"]
        shown = dict(d["message"].split("=", 1) for d in found)
        for i, (text, wanted) in enumerate(table):
            self.assertEqual(shown[str(i)], wanted, text[:200])

    def reported_lines(self, lines, words, status):
        answer = self.answer("check", self.write("m.lang", "\n".join(lines)), status=status)
        found = answer.get("diagnostics" if status == ERROR else "warnings", [])
        return sorted(d["line"] for d in found if words in d["message"])

    def test_each_form_of_expression(self):
        self.assert_values(VALUES)

    def test_random_expressions_have_the_value_of_their_tree(self):
        for seed in range(10):
            generator = random.Random(seed)
            drawn = [expression(generator, generator.choice([int, bool]), 5) for _ in range(50)]
            self.assert_values([(text, str(result).lower()) for text, result in drawn])

    def test_an_equation_is_reported_as_hidden_if_no_arguments_reach_it(self):
        for seed in range(20):
            generator = random.Random(seed)
            lines, hidden = ["type T = A | B(Bool) | C(T, T)"], []
            for function in range(4):
                lines.append(f"function f{function}(T, T): Int")
                left = set(itertools.product(trees(2), trees(1)))
                for _ in range(12):
                    row = (pattern(generator, 2), pattern(generator, 1))
                    taken = {arguments for arguments in left if all(map(matches, row, arguments))}
                    lines.append(f"{spelled((f'f{function}', *row))} = 0;")
                    hidden += [] if taken else [len(lines)]
                    left -= taken
            self.assertEqual(self.reported_lines(lines, "never applies", PASS), hidden, seed)

    def test_a_sort_is_refused_if_no_text_has_it(self):
        for seed in range(30):
            generator = random.Random(seed)
            grammar = {f"S{s}": [row_of_items(generator) for _ in range(generator.randint(1, 2))] for s in range(8)}
            ending = set()
            for _ in grammar:
                ending = {sort for sort, rows in grammar.items() if any(needs(row) <= ending for row in rows)}
            lines = [
                f"syntax {sort} = " + " | ".join(f'{sort}_{i}: "x" {" ".join(row)}' for i, row in enumerate(rows))
                for sort, rows in grammar.items()
            ]
            endless = [s + 1 for s in range(8) if f"S{s}" not in ending]
            self.assertEqual(self.reported_lines(lines, "no text has", ERROR if endless else PASS), endless, seed)
