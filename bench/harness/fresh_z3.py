"""The baseline for `.motion` models: a fresh Z3 for each question about the whole model, and plain delta debugging.

With hysteresis, a question leaves the previous activation state free. `unsat` then proves the property. A violation
is asked for once more, from the states that one step reaches, and one that is not found there is an error. Delta
debugging asks only the first, cheaper question.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.measure import BenchError, run
from models.motion import MOVEMENTS, Limit, Restriction, Scanner, Sensor, StandStill, Target

PRELUDE = """(define-fun least ((a Real) (b Real)) Real (ite (< a b) a b))
(define-fun most ((a Real) (b Real)) Real (ite (< a b) b a))
"""
SECONDS_A_QUESTION = 60

Restrictions = Sequence[Restriction]
Violation = Callable[[Restrictions], str]  # commands that can be satisfied if these restrictions violate a property
Instance = tuple[str, ...]  # a pattern, an object and a movement, or the name of a property


@dataclass
class Outcome:
    verdicts: dict[Instance, str]
    blamed: set[str]
    questions: int = 0
    seconds: float = 0  # of Z3's processes alone


def check(model: Scanner, scratch: Path) -> Outcome:
    outcome = Outcome({}, set())
    file = scratch / "question.smt2"

    def is_violated(violation: Violation, restrictions: Restrictions, is_reached: bool = False) -> bool:
        start = _after_one_step(model, restrictions) if is_reached else ""
        file.write_text(_declarations(model, restrictions) + start + violation(restrictions) + "(check-sat)\n")
        answer = run(["z3", file], limit=SECONDS_A_QUESTION)
        outcome.questions += 1
        outcome.seconds += answer.seconds
        if answer.output.strip() not in ("sat", "unsat"):
            raise BenchError(f"z3 answered {answer.output.strip()}")
        return answer.output.strip() == "sat"

    for instance, violation in _instances(model):
        fails = is_violated(violation, model.restrictions)
        outcome.verdicts[instance] = "fail" if fails else "pass"
        if fails:
            if not is_violated(violation, model.restrictions, is_reached=True):
                raise BenchError(f"the baseline cannot decide {' '.join(instance)}")
            outcome.blamed.add(_pivot(model.restrictions, partial(is_violated, violation)).name)
    return outcome


def _pivot(restrictions: Restrictions, fails: Callable[[Restrictions], bool]) -> Restriction:
    """Halves the difference between a passing and a failing set until it is one restriction."""
    passing, failing = 0, len(restrictions)
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passing, failing = (passing, middle) if fails(restrictions[:middle]) else (middle, failing)
    return restrictions[passing]


def _instances(model: Scanner) -> Iterator[tuple[Instance, Violation]]:
    patterns = {
        "defined": _undefined,
        "absolute-range": _negative,
        "relative-range": _outside_unit_range,
        "monotone": _raised,
        "deadlock": _deadlock,
    }
    for name in model.objects:
        for movement in MOVEMENTS:
            for pattern, violation in patterns.items():
                yield (pattern, name, movement), partial(violation, model, (name, movement))
    for own in model.properties:
        yield (own.name,), partial(_moving, own)


def _undefined(_: Scanner, target: Target, restrictions: Restrictions) -> str:
    limits = [(r, limit.divisor) for r in restrictions for limit in r.limits if target in limit.targets]
    return _assert(restrictions, _any([f"(and {r.name} (= {divisor.smt} 0.0))" for r, divisor in limits if divisor]))


def _negative(_: Scanner, target: Target, restrictions: Restrictions) -> str:
    return _assert(restrictions, _some(restrictions, target, "absolute", "<", "0.0"))


def _outside_unit_range(_: Scanner, target: Target, restrictions: Restrictions) -> str:
    some = partial(_some, restrictions, target, "relative")
    return _assert(restrictions, f"(or {some('<', '0.0')} (and {some('>', '1.0')} (not {some('<=', '1.0')})))")


def _raised(model: Scanner, target: Target, restrictions: Restrictions) -> str:
    """A limit in force is at most `bound`, and no longer so when pair number `pair` is closer by `amount`."""
    distances = [sensor for sensor in model.sensors if sensor.function == "Distance"]
    pairs = list(dict.fromkeys(sensor.objects for sensor in distances))
    text = "(declare-const bound Real) (declare-const amount Real) (declare-const pair Real) (assert (> amount 0.0))\n"
    text += "(declare-const is_absolute Bool)\n" + _variables(distances, "closer_")
    for sensor in distances:
        moved = f"(ite (= pair {pairs.index(sensor.objects)}.0) (- {sensor.name} amount) {sensor.name})"
        text += f"(assert (= closer_{sensor.name} {moved}))\n"
    absolute, relative = (_some(restrictions, target, kind, "<=", "bound") for kind in ("absolute", "relative"))
    bounded = _step(restrictions, f"(ite is_absolute {absolute} {relative})")
    return text + f"(assert {bounded})\n(assert (not {_renamed(distances, 'closer_', bounded)}))\n"


def _deadlock(model: Scanner, target: Target, restrictions: Restrictions) -> str:
    chosen = [sensor for sensor in model.sensors if sensor.geometry == "LookAhead"]
    variables = " ".join(f"({sensor.name} Real)" for sensor in chosen)
    possible = _all([_in_range(sensor, "") for sensor in chosen])
    return f"(assert (forall ({variables}) (=> {possible} {_step(restrictions, _still(restrictions, target))})))\n"


def _moving(own: StandStill, restrictions: Restrictions) -> str:
    still = _all([_still(restrictions, target) for target in own.targets])
    return _assert(restrictions, f"(and {own.condition.smt} (not {still}))")


def _still(restrictions: Restrictions, target: Target) -> str:
    return _any([_some(restrictions, target, kind, "<=", "0.0") for kind in ("absolute", "relative")])


def _some(restrictions: Restrictions, target: Target, kind: str, relation: str, bound: str) -> str:
    """Some active limit has this relation to the bound."""
    return _any([
        f"(and {restriction.name} ({relation} {restriction.name}_{number} {bound}))"
        for restriction in restrictions
        for number, limit in enumerate(restriction.limits)
        if limit.kind == kind and target in limit.targets
    ])


def _step(restrictions: Restrictions, formula: str) -> str:
    """The formula, in which a restriction's name says that it is active, and NAME_0 is the value of its first limit."""
    bindings = []
    for r in restrictions:
        held = f"(and was_{r.name} (not {r.deactivation.smt}))" if r.deactivation else "false"
        bindings.append(f"({r.name} (or {r.activation.smt} {held}))")
        bindings += [f"({r.name}_{number} {_value(limit)})" for number, limit in enumerate(r.limits)]
    return f"(let ({' '.join(bindings)}) {formula})"


def _value(limit: Limit) -> str:
    return f"(ite (= {limit.divisor.smt} 0.0) 0.0 {limit.value.smt})" if limit.divisor else limit.value.smt


def _assert(restrictions: Restrictions, formula: str) -> str:
    return f"(assert {_step(restrictions, formula)})\n"


def _declarations(model: Scanner, restrictions: Restrictions) -> str:
    state = "".join(f"(declare-const was_{r.name} Bool)\n" for r in restrictions if r.deactivation)
    return PRELUDE + _variables(model.sensors, "") + state


def _after_one_step(model: Scanner, restrictions: Restrictions) -> str:
    state = _all([f"(= was_{r.name} {r.activation.smt})" for r in restrictions if r.deactivation])
    return _variables(model.sensors, "first_") + f"(assert {_renamed(model.sensors, 'first_', state)})\n"


def _variables(sensors: Sequence[Sensor], prefix: str) -> str:
    return "".join(f"(declare-const {prefix}{s.name} Real) (assert {_in_range(s, prefix)})\n" for s in sensors)


def _in_range(sensor: Sensor, prefix: str) -> str:
    return f"(<= 0.0 {prefix}{sensor.name}" + (")" if sensor.high is None else f" {sensor.high}.0)")


def _renamed(sensors: Sequence[Sensor], prefix: str, formula: str) -> str:
    return f"(let ({' '.join(f'({s.name} {prefix}{s.name})' for s in sensors)}) {formula})"


def _any(formulas: Sequence[str]) -> str:
    return f"(or false {' '.join(formulas)})"


def _all(formulas: Sequence[str]) -> str:
    return f"(and true {' '.join(formulas)})"
