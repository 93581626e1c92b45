"""The default mu-calculus formulas, and LTL formulas in SPIN's notation."""

import re
from collections import deque

from harness.measure import BenchError

# These speak only of outputs, so they fit any .pedal model. Each has to look at every state to
# hold. They have no quantifiers, which would cost mCRL2 time and Lockstep none.
MU_CALCULUS = {
    # An output has a plane exactly when it is an X-ray.
    "safety": "[true* . (output(Standby, FR) || output(Standby, LT) || output(Standby, BI)"
    " || output(Fluo, NONE) || output(SingleShot, NONE) || output(Series, NONE))] false",
    # Standby answers frontal fluoroscopy, on every run that is fair to what it can reach.
    "response": "[true* . output(Fluo, FR) . (!output(Standby, NONE))*]"
    " <true* . output(Standby, NONE)> true",
    # From every state, some run has frontal fluoroscopy infinitely often.
    "alternating": "[true*] nu X . mu Y . (<output(Fluo, FR)> X || <!output(Fluo, FR)> Y)",
}

TOKEN = re.compile(r"<->|[=-]>|[=!]=|&&|\|\||<>|\[]|\w+|\S")
PREFIX = {"not": "!", "!": "!", "G": "[]", "[]": "[]", "F": "<>", "<>": "<>", "X": "X"}
# From loose to tight. Each is either associative or groups to the right.
INFIX = (
    {"implies": "->", "=>": "->", "->": "->", "<->": "<->"},
    {"or": "||", "||": "||"},
    {"and": "&&", "&&": "&&"},
    {"U": "U", "W": "W", "R": "V"},
)


def spin_ltl(formula: str) -> str:
    """Translates a formula over variables, with every bracket, as SPIN's precedences differ."""
    tokens: deque[str] = deque([*TOKEN.findall(formula), ""])

    def unexpected(token: str) -> BenchError:
        return BenchError(f"cannot put '{formula}' to SPIN: unexpected '{token or 'end'}'")

    def name() -> str:
        if not tokens[0].isidentifier():
            raise unexpected(tokens[0])
        return tokens.popleft()

    def closed_by(token: str) -> str:
        text = infix(0)
        if tokens[0] != token:
            raise unexpected(tokens[0])
        tokens.popleft()
        return text

    def infix(level: int) -> str:
        if level == len(INFIX):
            return operand()
        left = infix(level + 1)
        if tokens[0] not in INFIX[level]:
            return left
        operator, right = INFIX[level][tokens.popleft()], infix(level)
        # SPIN's own expansion of W gives a safety formula an automaton that needs a cycle search.
        if operator == "W":
            return f"({right} V ({left} || {right}))"
        return f"({left} {operator} {right})"

    def operand() -> str:
        if re.fullmatch("[GFX]{2,}", tokens[0]):
            tokens.extendleft(reversed(tokens.popleft()))
        if tokens[0] in PREFIX:
            return f"({PREFIX[tokens.popleft()]} {operand()})"
        if tokens[0] == "(":
            tokens.popleft()
            return closed_by(")")
        left = name()
        return f"({left} {tokens.popleft()} {name()})" if tokens[0] in ("==", "!=") else left

    return closed_by("")
