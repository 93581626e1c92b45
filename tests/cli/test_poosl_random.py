"""Random POOSL processes against the manual's rules, applied here to terms with no unfolding or analysis."""

import os
import random

from support import Case, lines

COUNT = int(os.environ.get("POOSL_MODELS", "40"))
CONDITIONS = {"p": lambda p, n: p, "!p": lambda p, n: not p, "n < 2": lambda p, n: n < 2}
UPDATES = {
    "p := p not": lambda p, n: (not p, n),
    "n := (n + 1) modulo(3)": lambda p, n: (p, (n + 1) % 3),
    "if p then n := 0 else p := n = 1 fi": lambda p, n: (p, 0) if p else (n == 1, n),
}
FORMS = {
    "in": "I?{} {{ {} }}",
    "out": "O!v(n)",
    "do": "{{ {} }}",
    "call": "M{}()()",
    "guard": "[{}] ({})",
    "if": "if {} then {} else {} fi",
    "while": "while {} do {} od",
    "seq": "({}; {})",
    "sel": "sel {} or {} les",
    "par": "par {} and {} rap",
    "abort": "(abort {} with ({}))",
}


def statement(draw, depth, callable_methods):
    """A tuple of a kind and the parts that fill its form."""
    kinds = ["in", "in", "out", "do"] + ["call"] * bool(callable_methods)
    kind = draw.choice(kinds if depth == 0 else ["guard", "if", "while", "seq", "seq", "sel", "par", "abort", "out"])
    condition, update = draw.choice(list(CONDITIONS)), draw.choice(list(UPDATES))
    if kind in kinds:
        return {
            "in": (kind, draw.choice("ab"), update),
            "do": (kind, update),
            "call": (kind, draw.randrange(callable_methods or 1)),
        }.get(kind, (kind,))
    parts = [statement(draw, depth - 1, callable_methods) for _ in range(1 if kind in ("guard", "while") else 2)]
    return (kind, condition, *parts) if kind in ("guard", "if", "while") else (kind, *parts)


def spell(term):
    return FORMS[term[0]].format(*(spell(part) if isinstance(part, tuple) else part for part in term[1:]))


def steps(term, data, methods):
    """Each step as its label, what is left of the term or None, and the new data."""

    def of(part):
        return steps(part, data, methods)

    match term:
        case "in", message, update:
            return [(message, None, UPDATES[update](*data))]
        case ("out",):
            return [(f"v({data[1]})", None, data)]
        case "do", update:
            return [("tau", None, UPDATES[update](*data))]
        case "call", method:
            return of(methods[method])
        case "guard", condition, body:
            return of(body) if CONDITIONS[condition](*data) else []
        case "if", condition, yes, no:
            return [("tau", yes if CONDITIONS[condition](*data) else no, data)]
        case "while", condition, body:
            return [("tau", ("seq", body, term) if CONDITIONS[condition](*data) else None, data)]
        case "seq", first, second:
            return [(label, ("seq", rest, second) if rest else second, new) for label, rest, new in of(first)]
        case "sel", left, right:
            return of(left) + of(right)
        case "par", left, right:
            return [(label, ("par", rest, right) if rest else right, new) for label, rest, new in of(left)] + [
                (label, ("par", left, rest) if rest else left, new) for label, rest, new in of(right)
            ]
        case "abort", body, handler:
            return [(label, rest and ("abort", rest, handler), new) for label, rest, new in of(body)] + of(handler)
    raise AssertionError(term)


def model(seed):
    """A model and its graph. A method calls the ones before it, and the last one starts again when it is done."""
    draw = random.Random(seed)
    methods = [statement(draw, 1, 0), statement(draw, 1, 1), ("seq", statement(draw, 3, 2), ("call", 2))]
    text = lines(
        "process class P ports I, O messages I?a, I?b, O!v(Integer) variables p : Boolean, n : Integer",
        "init Start()() methods Start()() { p := false; n := 0 }; M2()()",
        *(f"M{i}()() {spell(body)}" for i, body in enumerate(methods)),
        "system instances one : P channels",
    )
    states = [(("call", 2), (False, 0))]
    numbers = {states[0]: 1}
    edges = ['(0,"tau",1)']
    for state in states:
        for label, rest, data in steps(*state, methods):
            if (rest, data) not in numbers:
                states.append((rest, data))
                numbers[rest, data] = len(states)
            edges.append(f'({numbers[state]},"{label}",{numbers[rest, data]})')
    return text, lines(f"des (0,{len(edges)},{len(states) + 1})", *edges)


class RandomModels(Case):
    def test_the_reader_and_the_translation_follow_the_rules(self):
        for seed in range(COUNT):
            text, graph = model(seed)
            with self.subTest(seed=seed, text=text):
                self.lockstep("compare", self.write("m.poosl", text), self.write("m.aut", graph), "--by", "strong")
                self.lockstep("generate", "m.poosl", "--to", "mcrl2", "-o", "out")
                self.lockstep("compare", "out/m.mcrl2", "m.aut", "--by", "strong")
