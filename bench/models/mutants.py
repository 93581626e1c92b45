"""Makes mutants of a .pedal model: copies with one mistake each, as edits of its text.

The model must spell its operators as words, and have its properties after its last rule.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from models.render import PLANES, XRAY_TYPES

BOOLEANS = ("false", "true")
HIDDEN_MUTANTS = 30  # of each of the two kinds

RULE = re.compile(r"Rule:\s*(\w+)\s+guard:.*?\bdo:.*?(?=Rule:|\Z)", re.DOTALL)
ASSIGNMENT = re.compile(r"(\w+)\s*:=\s*([^;]+);")
CONDITION = re.compile(r"(?:\bguard:|\bif\b)(.*?)\b(?:do:|then\b)", re.DOTALL)
TERM = re.compile(r"\b(?!(?:not|and|or|implies)\b)\w+(?:\s*[=!]=\s*\w+)?")
# Changes the output, whatever it was.
WRONG_PLANE = "if OutputPlane == FR then OutputPlane := LT; else OutputPlane := FR; fi"


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Mutant:
    kind: str
    description: str
    text: str


class Source:
    """A model without its comments and properties, and with its lines where they were."""

    def __init__(self, text: str) -> None:
        self.text = re.split(r"\bproperty\b", re.sub(r"//.*", "", text))[0]
        self.rules = list(RULE.finditer(self.text))
        self.booleans = self._declared("Boolean")
        self.planes = self._declared("Plane")

    def find(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches inside the rules."""
        return pattern.finditer(self.text, self.rules[0].start())

    def in_conditions(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        for condition in self.find(CONDITION):
            yield from pattern.finditer(self.text, *condition.span(1))

    def values(self, variable: str) -> Sequence[str]:
        if variable in self.booleans:
            return BOOLEANS
        return XRAY_TYPES if variable == "OutputType" else PLANES

    def alike(self, name: str) -> list[str]:
        """The other variables of this one's type; none if it is not a variable."""
        groups = (self.booleans, [*self.planes, "OutputPlane"])
        return [other for group in groups if name in group for other in group if other != name]

    def edited(self, *edits: Edit) -> str:
        text = self.text
        for edit in sorted(edits, key=lambda edit: -edit.start):
            text = text[: edit.start] + edit.text + text[edit.end :]
        return text

    def describe(self, edit: Edit) -> str:
        line = self.text.count("\n", 0, edit.start) + 1
        old, new = (" ".join(text.split()) for text in (self.text[edit.start : edit.end], edit.text))
        return f"line {line}: `{old}` becomes `{new}`"

    def _declared(self, kind: str) -> list[str]:
        section = re.search(rf"{kind} variables:(.*?)\w+(?: variables)?:", self.text, re.DOTALL)
        return re.findall(r"\w+", section[1]) if section else []


def mutants(text: str, seed: int) -> list[Mutant]:
    """Each kind of edit at each place where it fits, and then the hidden variables.

    Where an edit has a choice of replacements, the seed picks one.
    """
    source, chance = Source(text), random.Random(seed)
    result = [
        Mutant(kind, source.describe(edit), source.edited(edit))
        for kind, edits in EDITS.items()
        for edit in edits(source, chance)
    ]
    for hide in (_hidden_counter, _hidden_sequence):
        result += [hide(source, chance) for _ in range(HIDDEN_MUTANTS)]
    return list({mutant.text: mutant for mutant in result}.values())


def _dropped_assignments(source: Source, _: random.Random) -> Iterator[Edit]:
    for assignment in source.find(ASSIGNMENT):
        yield Edit(*assignment.span(), "")


def _wrong_values(source: Source, chance: random.Random) -> Iterator[Edit]:
    for assignment in source.find(ASSIGNMENT):
        variable, old = assignment.groups()
        others = [value for value in source.values(variable) if value != old]
        yield Edit(*assignment.span(), f"{variable} := {chance.choice(others)};")
    for comparison in source.in_conditions(re.compile(r"(\w+)\s*([=!]=)\s*(\w+)")):
        variable, operator, old = comparison.groups()
        others = [value for value in source.values(variable) if value != old]
        yield Edit(*comparison.span(), f"{variable} {operator} {chance.choice(others)}")


def _wrong_variables(source: Source, chance: random.Random) -> Iterator[Edit]:
    for name in source.find(re.compile(r"\w+")):
        if others := source.alike(name[0]):
            yield Edit(*name.span(), chance.choice(others))


def _negated_terms(source: Source, _: random.Random) -> Iterator[Edit]:
    for term in source.in_conditions(TERM):
        yield Edit(*term.span(), f"(not {term[0]})")


def _weakened_or_strengthened(source: Source, chance: random.Random) -> Iterator[Edit]:
    for term in source.in_conditions(TERM):
        yield Edit(*term.span(), chance.choice(BOOLEANS))
    for operator in source.in_conditions(re.compile(r"\b(and|or)\b")):
        yield Edit(*operator.span(), "and" if operator[0] == "or" else "or")


def _swapped_branches(source: Source, _: random.Random) -> Iterator[Edit]:
    unclosed: list[list[re.Match[str]]] = []  # for each `if`, its `then` and any `else`
    for word in source.find(re.compile(r"\b(then|else|fi)\b")):
        if word[0] == "then":
            unclosed.append([word])
        elif word[0] == "else":
            unclosed[-1].append(word)
        else:
            then, *rest = unclosed.pop()
            first = source.text[then.end() : (rest[0] if rest else word).start()]
            second = source.text[rest[0].end() : word.start()] if rest else " "
            yield Edit(then.end(), word.start(), f"{second}else{first}")


EDITS: dict[str, Callable[[Source, random.Random], Iterator[Edit]]] = {
    "dropped assignment": _dropped_assignments,
    "wrong value": _wrong_values,
    "wrong variable": _wrong_variables,
    "negated term": _negated_terms,
    "weaker or stronger condition": _weakened_or_strengthened,
    "swapped branches": _swapped_branches,
}


def _hidden_counter(source: Source, chance: random.Random) -> Mutant:
    """One input gets a wrong answer every 2nd, 4th, 8th or 16th time."""
    action = chance.choice(source.rules)[1]
    bits = [f"Hidden{i}" for i in range(chance.randint(1, 4))]
    count = WRONG_PLANE
    for bit in reversed(bits):
        count = f"{bit} := not {bit}; if not {bit} then {count} fi"
    text = _with_hidden(source, bits, lambda name: count if name == action else "")
    return Mutant("hidden counter", f"{action} goes wrong once in {2 ** len(bits)} times", text)


def _hidden_sequence(source: Source, chance: random.Random) -> Mutant:
    """Two or three inputs in a row end in a wrong answer, if the first leaves four Booleans so."""
    actions = [rule[1] for rule in chance.sample(source.rules, chance.randint(2, 3))]
    terms = [chance.choice(("", "not ")) + name for name in chance.sample(source.booleans, 4)]
    flags = [f"Hidden{i}" for i in range(len(actions) - 1)]
    reached = [" and ".join(terms), *flags]  # what lets each of the actions go on

    def ending(name: str) -> str:
        fault = f"if {reached[-1]} then {WRONG_PLANE} fi " if name == actions[-1] else ""
        steps = [
            f"{flag} := {condition if name == action else 'false'};"
            for flag, action, condition in zip(flags, actions, reached)
        ]
        return fault + " ".join(reversed(steps))

    description = f"{actions[0]} into `{reached[0]}`, then {', '.join(actions[1:])}"
    return Mutant("hidden sequence", description, _with_hidden(source, flags, ending))


def _with_hidden(source: Source, names: Sequence[str], ending: Callable[[str], str]) -> str:
    """The model with more Booleans, which start false, and with statements after each rule's own."""

    def after(heading: str, text: str) -> Edit:
        place = source.text.index(heading) + len(heading)
        return Edit(place, place, f" {text} ")

    return source.edited(
        after("Boolean variables:", " ".join(names)),
        after("Init:", " ".join(f"{name} := false;" for name in names)),
        *(Edit(rule.end(), rule.end(), f"{ending(rule[1])}\n") for rule in source.rules),
    )
