"""The verdicts of `lockstep test --suite` on random formulas, held against what they mean on random Mealy machines."""

import json
import random
import shlex

from support import FAIL, INCONCLUSIVE, LOCKSTEP, PASS, Case, lines

INPUTS = ["a", "b"]
ANSWERS = [(), ("x",), ("y",), ("x", "y")]
TRUE = ("T",)


def random_machine(draw, choices, refusals):
    """For each state and input, the pairs of an answer and a target."""
    size = draw.randint(2, 4)

    def reactions():
        count = 0 if draw.random() < refusals else 2 if draw.random() < choices else 1
        return sorted({(draw.choice(ANSWERS), draw.randrange(size)) for _ in range(count)})

    return {(state, name): reactions() for state in range(size) for name in INPUTS}


def as_aut(machine):
    size = len(machine) // len(INPUTS) + 1
    edges = [(size - 1, f"?{name}", size - 1) for name in INPUTS]  # out of reach: it declares the inputs
    for (state, name), reactions in machine.items():
        for answer, target in reactions:
            stops = [state, *range(size, size + len(answer)), target]
            size += len(answer)
            edges += zip(stops, [f"?{name}", *(f"!{output}" for output in answer)], stops[1:])
    return lines(f"des (0,{len(edges)},{size})", *(f'({a},"{label}",{b})' for a, label, b in edges))


def random_formula(draw, machine, state, depth):
    kind = draw.random()
    if depth == 0:
        return TRUE
    if kind < 0.2:
        return ("not", random_formula(draw, machine, state, depth - 1))
    if kind < 0.4:
        return ("and", random_formula(draw, machine, state, depth - 1), random_formula(draw, machine, state, depth - 1))
    name = draw.choice(INPUTS)
    reactions = machine[state, name] if draw.random() < 0.8 else []
    answer, target = draw.choice(reactions or [(draw.choice(ANSWERS), state)])
    return ("next", name, answer, random_formula(draw, machine, target, depth - 1))


def spell(formula):
    if formula[0] == "next":
        outputs = " with " + ", ".join(formula[2]) if formula[2] else ""
        return f"<{formula[1]}{outputs}> {spell(formula[3])}"
    if formula[0] == "and":
        return f"({spell(formula[1])} and {spell(formula[2])})"
    return "T" if formula == TRUE else "not " + spell(formula[1])


def holds(formula, machine, state=0):
    if formula[0] == "next":
        reactions = machine[state, formula[1]]
        return any(answer == formula[2] and holds(formula[3], machine, target) for answer, target in reactions)
    if formula[0] == "and":
        return holds(formula[1], machine, state) and holds(formula[2], machine, state)
    return formula == TRUE or not holds(formula[1], machine, state)


def conforms(program, machine, formula, own=frozenset([0]), states=frozenset([0])):
    """Whether the model allows each answer to the formula's inputs. Both ignore an input that they do not take."""
    if formula[0] != "next":
        return all(conforms(program, machine, part, own, states) for part in formula[1:])
    name, wanted, rest = formula[1:]
    given, allowed = (
        [reaction for state in some for reaction in whose[state, name] or [((), state)]]
        for whose, some in [(program, own), (machine, states)]
    )
    if not any(machine[state, name] for state in states):
        return True
    after = [frozenset(target for answer, target in reactions if answer == wanted) for reactions in [given, allowed]]
    return {answer for answer, _ in given} <= {answer for answer, _ in allowed} and (
        not after[0] or conforms(program, machine, rest, *after)
    )


class Verdicts(Case):
    def verdicts(self, draw, machine, program):
        """Pairs of a formula that the model satisfies, and its verdict."""
        formulas = [random_formula(draw, machine, 0, draw.randint(1, 5)) for _ in range(25)]
        formulas = [formula if holds(formula, machine) else ("not", formula) for formula in formulas]
        self.write("model.aut", as_aut(machine))
        self.write("program.aut", as_aut(program))
        self.write("s.suite", lines(*map(spell, formulas)))
        sut = shlex.join([LOCKSTEP, "run", "program.aut"])
        answer = self.any_answer("test", "model.aut", "--suite=s.suite", "--sut", sut, "--sync", "--keep-going")
        self.assertEqual([result["name"] for result in answer["results"]], [str(i + 1) for i in range(len(formulas))])
        return [(formula, result["verdict"]) for formula, result in zip(formulas, answer["results"])]

    def any_answer(self, *arguments):
        process = self.start(*arguments, "--json")
        answer = json.loads(process.communicate()[0])
        found = {result["verdict"] for result in answer["results"]}
        self.assertEqual(process.returncode, FAIL if "fail" in found else INCONCLUSIVE if "inconclusive" in found else PASS)
        return answer

    def test_a_model_never_fails_its_own_tests(self):
        seen = set()
        for seed in range(30):
            draw = random.Random(seed)
            choices, refusals = draw.choice([0, 0.4]), draw.choice([0, 0.2])
            machine = random_machine(draw, choices, refusals)
            for formula, verdict in self.verdicts(draw, machine, machine):
                seen.add(verdict)
                self.assertIn(verdict, ["pass", "inconclusive"] if choices or refusals else ["pass"], (seed, spell(formula)))
        self.assertEqual(seen, {"pass", "inconclusive"})

    def test_a_mutant_passes_only_what_it_satisfies_and_fails_only_with_a_reason(self):
        seen = set()
        for seed in range(40):
            draw = random.Random(seed)
            choices, refusals = draw.choice([0, 0.4]), draw.choice([0, 0.2])
            machine = random_machine(draw, choices, refusals)
            program = {key: [draw.choice(reactions or [((), key[0])])] for key, reactions in machine.items()}
            program[draw.choice(sorted(program))] = [(draw.choice(ANSWERS), 0)]
            for formula, verdict in self.verdicts(draw, machine, program):
                seen.add(verdict)
                is_right = holds(formula, program) and conforms(program, machine, formula)
                if verdict != "inconclusive" or not (choices or refusals):
                    self.assertEqual(verdict, "pass" if is_right else "fail", (seed, spell(formula)))
        self.assertEqual(seen, {"pass", "fail", "inconclusive"})
