"""Writes a model as .pedal, Promela, Murphi or mCRL2, each with the same states and transitions.

In .pedal every input is followed by one output. The other notations spell that out with the
variable `pending`, which an input sets and the output clears.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from models.syntax import Assign, Chain, Expression, Model, Not, Rule, Statement, all_of

PLANES = ("NONE", "FR", "LT", "BI")
XRAY_TYPES = ("Standby", "Fluo", "SingleShot", "Series")


@dataclass(frozen=True)
class Dialect:
    """How a notation spells expressions and statements."""

    operators: Mapping[str, str]
    assignment: str
    conditional: tuple[str, str, str]

    def expression(self, node: Expression) -> str:
        if isinstance(node, bool):
            return "true" if node else "false"
        if isinstance(node, str):
            return node
        if isinstance(node, Not):
            return self.operators["not"] + self._operand(node.operand)
        return self.operators[node.operator].join(map(self._operand, node.operands))

    def block(self, body: Iterable[Statement], indent: str = "    ") -> Iterator[str]:
        for node in body:
            if isinstance(node, Assign):
                yield indent + self.assignment.format(node.variable, self.expression(node.value))
            else:
                opening, middle, closing = self.conditional
                yield indent + opening.format(self.expression(node.condition))
                yield from self.block(node.then, indent + "    ")
                yield indent + middle
                yield from self.block(node.otherwise, indent + "    ")
                yield indent + closing

    def _operand(self, node: Expression) -> str:
        text = self.expression(node)
        return text if isinstance(node, (bool, str)) else f"({text})"


PEDAL = Dialect(
    {"not": "not ", "and": " and ", "or": " or ", "==": " == "},
    "{} := {};",
    ("if {} then", "else", "fi"),
)
PROMELA = Dialect(
    {"not": "!", "and": " && ", "or": " || ", "==": " == "},
    "{} = {};",
    ("if :: ({}) ->", ":: else ->", "fi;"),
)
MURPHI = Dialect(
    {"not": "!", "and": " & ", "or": " | ", "==": " = "},
    "{} := {};",
    ("if {} then", "else", "endif;"),
)
MCRL2 = PROMELA  # for expressions; mCRL2 has no statements


def pedal(model: Model) -> Iterator[str]:
    yield "InActions: " + " ".join(rule.action for rule in model.rules)
    yield "Boolean variables: " + " ".join(model.variables)
    yield "Init:"
    yield from PEDAL.block(Assign(name, False) for name in model.variables)
    for rule in model.rules:
        yield f"Rule: {rule.action} guard: {PEDAL.expression(rule.guard)} do:"
        yield from PEDAL.block(rule.body)


def promela(model: Model) -> Iterator[str]:
    """Bit fields and one d_step a rule, so that SPIN stores small states and none in between."""
    for constants in (PLANES, XRAY_TYPES):
        yield from (f"#define {name} {code}" for code, name in enumerate(constants))
    yield from (f"bit {name};" for name in (*model.variables, "pending"))
    yield "unsigned OutputType : 2;"
    yield "unsigned OutputPlane : 2;"
    yield "active proctype model() { do"
    for rule in _alternating(model):
        yield f":: d_step {{ ({PROMELA.expression(rule.guard)}) -> /* {rule.action} */"
        yield from PROMELA.block(rule.body)
        yield "}"
    yield "od }"


def murphi(model: Model) -> Iterator[str]:
    booleans = (*model.variables, "pending")
    yield "var"
    yield from (f"    {name}: boolean;" for name in booleans)
    yield f"    OutputType: enum {{{', '.join(XRAY_TYPES)}}};"
    yield f"    OutputPlane: enum {{{', '.join(PLANES)}}};"
    yield "startstate begin"
    yield from MURPHI.block(Assign(name, False) for name in booleans)
    yield from MURPHI.block([Assign("OutputType", "Standby"), Assign("OutputPlane", "NONE")])
    yield "endstartstate;"
    for rule in _alternating(model):
        yield f'rule "{rule.action}" {MURPHI.expression(rule.guard)} ==> begin'
        yield from MURPHI.block(rule.body)
        yield "endrule;"


def mcrl2(model: Model) -> Iterator[str]:
    """One linear process with a parameter for each variable, which mCRL2 explores fastest."""
    booleans = (*model.variables, "pending")
    yield f"sort Plane = struct {' | '.join(PLANES)};"
    yield f"sort XRay = struct {' | '.join(XRAY_TYPES)};"
    yield f"act {', '.join(rule.action for rule in model.rules)};"
    yield "act output: XRay # Plane;"
    yield f"proc Model({', '.join(booleans)}: Bool, OutputType: XRay, OutputPlane: Plane) ="
    for index, rule in enumerate(_alternating(model)):
        action = "output(OutputType, OutputPlane)" if rule.action == "output" else rule.action
        updates = ", ".join(f"{name} = {value}" for name, value in _effect(rule.body, {}).items())
        summand = f"({MCRL2.expression(rule.guard)}) -> {action} . Model({updates})"
        yield f"  {'+' if index else ' '} {summand}"
    yield ";"
    yield f"init Model({'false, ' * len(booleans)}Standby, NONE);"


RENDERERS: dict[str, Callable[[Model], Iterator[str]]] = {
    "pedal": pedal,
    "promela": promela,
    "murphi": murphi,
    "mcrl2": mcrl2,
}


def _alternating(model: Model) -> Iterator[Rule]:
    yield Rule("output", "pending", (Assign("pending", False),))
    for rule in model.rules:
        guard = all_of(Not("pending"), rule.guard)
        yield Rule(rule.action, guard, (*rule.body, Assign("pending", True)))


def _effect(body: Iterable[Statement], before: Mapping[str, str]) -> dict[str, str]:
    """The statements as one simultaneous assignment, in mCRL2's terms over the old values."""
    values = dict(before)
    for node in body:
        if isinstance(node, Assign):
            term = MCRL2.expression(_substitute(node.value, values))
            values[node.variable] = term if term.isidentifier() else f"({term})"
            continue
        condition = MCRL2.expression(_substitute(node.condition, values))
        then, otherwise = _effect(node.then, values), _effect(node.otherwise, values)
        for name in then | otherwise:
            yes, no = then.get(name, name), otherwise.get(name, name)
            values[name] = yes if yes == no else f"if({condition}, {yes}, {no})"
    return values


def _substitute(node: Expression, values: Mapping[str, str]) -> Expression:
    if isinstance(node, bool):
        return node
    if isinstance(node, str):
        return values.get(node, node)
    if isinstance(node, Not):
        return Not(_substitute(node.operand, values))
    return Chain(node.operator, tuple(_substitute(each, values) for each in node.operands))
