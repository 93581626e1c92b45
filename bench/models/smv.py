"""Models for NuSMV, as guarded commands with the same states as the models that Lockstep gets.

Variables that are read together are declared together, which gives NuSMV its first order.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

Variable = tuple[str, str, object]  # the name, the type and the initial value
Rule = tuple[str, Mapping[str, object]]  # the guard, and the new values


@dataclass(frozen=True)
class Commands:
    variables: Sequence[Variable]
    rules: Sequence[Rule]
    invariant: str


def _philosophers(count: int) -> Commands:
    variables: list[Variable] = []
    rules: list[Rule] = []
    for i in range(count):
        mood = f"mood{i}"
        first, second = (f"holder{fork}" for fork in sorted((i, (i + 1) % count)))
        variables += [(f"holder{i}", f"0..{count}", 0), (mood, "{Thinking, Hungry, Eating}", "Thinking")]
        rules += [
            (f"{mood} = Thinking & {first} = 0", {mood: "Hungry", first: i + 1}),
            (f"{mood} = Hungry & {second} = 0", {mood: "Eating", second: i + 1}),
            (f"{mood} = Eating", {mood: "Thinking", first: 0, second: 0}),
        ]
    pairs = (f"!(mood{i} = Eating & mood{(i + 1) % count} = Eating)" for i in range(count))
    return Commands(variables, rules, " & ".join(pairs))


def _window(room: int) -> Commands:
    def put(length: str, **values: str) -> dict[str, str]:
        return {length: f"{length} + 1"} | {
            f"{name}{i}": f"{length} = {i} ? {value} : {name}{i}" for name, value in values.items() for i in range(room)
        }

    def take(length: str, *names: str) -> dict[str, str]:
        return {length: f"{length} - 1"} | {
            f"{name}{i}": f"{name}{i + 1}" if i + 1 < room else "0" for name in names for i in range(room)
        }

    variables: list[Variable] = [("base", "0..15", 0), ("sent", "0..3", 0), ("due", "0..15", 0)]
    variables += [("in_order", "boolean", "TRUE"), ("frames", f"0..{room}", 0), ("acks", f"0..{room}", 0)]
    variables += [(f"{name}{i}", f"0..{top}", 0) for i in range(room) for name, top in (("number", 3), ("message", 15))]
    variables += [(f"ack{i}", "0..3", 0) for i in range(room)]
    gain, accepts = "(ack0 + 4 - base mod 4) mod 4", "number0 = due mod 4"
    due = f"({accepts} ? (due + 1) mod 16 : due)"
    take_frame, take_ack = take("frames", "number", "message"), take("acks", "ack")
    put_frame = put("frames", number="(base + sent) mod 4", message="(base + sent) mod 16")
    receive = {"due": due, "in_order": f"{accepts} ? message0 = due : in_order"}
    rules: list[Rule] = [
        (f"sent < 3 & frames < {room}", put_frame | {"sent": "sent + 1"}),
        ("sent = 3", {"sent": 0}),
        ("acks > 0", take_ack | {"sent": f"max(0, sent - {gain})", "base": f"(base + {gain}) mod 16"}),
        (f"frames > 0 & acks < {room}", take_frame | put("acks", ack=f"{due} mod 4") | receive),
        ("frames > 0", take_frame),
        ("acks > 0", take_ack),
    ]
    return Commands(variables, rules, "in_order")


def _lifts(floors: int) -> Commands:
    variables: list[Variable] = [("calls", "0..2", 0)]
    rules: list[Rule] = [(f"call{f} = 0 & calls < 2", {f"call{f}": 1, "calls": "calls + 1"}) for f in range(floors)]
    booked = []
    for i in range(3):
        mode, at, target = f"mode{i}", f"at{i}", f"target{i}"
        variables += [(mode, "{Idle, Moving, Open}", "Idle"), *((name, f"0..{floors - 1}", 0) for name in (at, target))]
        rules += [
            (f"{mode} = Moving & {at} < {target}", {at: f"{at} + 1"}),
            (f"{mode} = Moving & {at} > {target}", {at: f"{at} - 1"}),
            (f"{mode} = Open", {mode: "Idle"}),
        ]
        for f in range(floors):
            call, heads_there = f"call{f}", f"{mode} = Moving & {target} = {f}"
            rules += [
                (f"{mode} = Idle & {call} = 1", {mode: "Moving", call: i + 2, target: f}),
                (f"{heads_there} & {at} = {f}", {mode: "Open", call: 0, target: 0, "calls": "calls - 1"}),
            ]
            booked.append(f"({heads_there} -> {call} = {i + 2})")
    variables += [(f"call{f}", "0..4", 0) for f in range(floors)]
    return Commands(variables, rules, " & ".join(booked))


FAMILIES: Mapping[str, Callable[[int], Commands]] = {
    "philosophers": _philosophers,
    "window": _window,
    "lifts": _lifts,
}

_WORDS = {"not": "!", "and": "&", "or": "|", "implies": "->", "&&": "&", "||": "|", "==": "="}
_WORDS |= {"true": "TRUE", "false": "FALSE"}


def _expression(text: str) -> str:
    """From mCRL2's notation or Lockstep's."""
    result = ""
    brackets: list[list[str]] = []  # for each that is open, what its commas stand for
    for token in re.findall(r"if\(|\w+|&&|\|\||==|.", text):
        if token.endswith("("):
            brackets.append([" :", " ?"] if token == "if(" else [])
        elif token == ")":
            brackets.pop()
        result += brackets[-1].pop() if token == "," else "(" if token == "if(" else _WORDS.get(token, token)
    return result


def from_mcrl2(text: str, invariant: str) -> Commands:
    """From one linear process on Booleans and enumerations, with a summand a line. Raises ValueError."""
    process, start = re.search(r"^proc (\w+)\((.*)\) =", text, re.M), re.search(r"^init \w+\((.*)\);", text, re.M)
    if process is None or start is None:
        raise ValueError("its mCRL2 is not one linear process")
    types = {name: "{" + values.replace(" |", ",") + "}" for name, values in re.findall(r"(\w+) = struct (.*);", text)}
    declared = [
        (name, types.get(sort, "boolean"))
        for names, sort in re.findall(r"(\w[\w, ]*): (\w+)", process[2])
        for name in names.split(", ")
    ]
    variables = [(*each, value) for each, value in zip(declared, map(_expression, start[1].split(", ")), strict=True)]
    rules: list[Rule] = []
    for guard, updates in re.findall(rf"^[ +]*(.*) -> .* \. {process[1]}\((.*)\)$", text, re.M):
        _, *parts = re.split(r"(?:^|, )(\w+) = ", updates)
        rules.append((_expression(guard), dict(zip(parts[::2], map(_expression, parts[1::2])))))
    return Commands(variables, rules, _expression(invariant))


def _module(model: Commands, relation: Iterator[str]) -> str:
    variables = (f"VAR {name} : {values}; INIT {name} = {initial}" for name, values, initial in model.variables)
    return "\n".join(("MODULE main", *variables, *relation, f"INVARSPEC {model.invariant}", ""))


def as_disjunction(model: Commands) -> str:
    """One TRANS with a case for each rule, and no input variable to quantify away."""

    def relation() -> Iterator[str]:
        yield "TRANS FALSE"
        for guard, values in model.rules:
            after = (f"next({name}) = ({values.get(name, name)})" for name, _, _ in model.variables)
            yield f"  | ({guard}) & {' & '.join(after)}"

    return _module(model, relation())


def as_conjunction(model: Commands) -> str:
    """A TRANS for each variable, which NuSMV can partition. An input variable picks the rule."""

    def relation() -> Iterator[str]:
        yield f"IVAR rule : 0..{len(model.rules) - 1};"
        yield "TRANS " + " | ".join(f"rule = {i} & ({guard})" for i, (guard, _) in enumerate(model.rules))
        for name, _, _ in model.variables:
            cases = (f"rule = {i} : {values[name]}; " for i, (_, values) in enumerate(model.rules) if name in values)
            yield f"TRANS next({name}) = case {''.join(cases)}TRUE : {name}; esac"

    return _module(model, relation())
