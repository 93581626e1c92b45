"""The part of the .pedal language that the benchmark models use."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Not:
    operand: Expression


@dataclass(frozen=True)
class Chain:
    """Two or more operands with the same operator between them."""

    operator: Literal["and", "or", "=="]
    operands: tuple[Expression, ...]


# A string names a variable or a constant.
Expression = bool | str | Not | Chain


@dataclass(frozen=True)
class Assign:
    variable: str
    value: Expression


@dataclass(frozen=True)
class If:
    condition: Expression
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...]


Statement = Assign | If


@dataclass(frozen=True)
class Rule:
    action: str
    guard: Expression
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Model:
    """Boolean variables that all start false, the rules, and properties that hold."""

    variables: tuple[str, ...]
    rules: tuple[Rule, ...]
    invariant: Expression
    ltl: Mapping[str, str]  # formulas by name


def all_of(*operands: Expression) -> Expression:
    return Chain("and", operands) if len(operands) > 1 else operands[0]


def implies(premise: Expression, conclusion: Expression) -> Expression:
    return Chain("or", (Not(premise), conclusion))


def equal(left: Expression, right: Expression) -> Expression:
    return Chain("==", (left, right))
