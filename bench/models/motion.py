"""Collision-prevention models as data, each part of which is spelled both as `.motion` and as SMT-LIB."""

from dataclasses import dataclass, field

Target = tuple[str, str]  # an object and a movement
MOVEMENTS = ("Rotation", "Translation")


@dataclass(frozen=True)
class Term:
    """A number or a condition. In SMT-LIB lengths are in millimetres and angles in degrees."""

    text: str
    smt: str
    is_atom: bool = True

    def __add__(self, other: "Term") -> "Term":
        return self._join("+", "+", other)

    def __sub__(self, other: "Term") -> "Term":
        return self._join("-", "-", other)

    def __mul__(self, other: "Term") -> "Term":
        return self._join("*", "*", other)

    def __truediv__(self, other: "Term") -> "Term":
        return self._join("/", "/", other)

    def __lt__(self, other: "Term") -> "Term":
        return self._join("<", "<", other)

    def __gt__(self, other: "Term") -> "Term":
        return self._join(">", ">", other)

    def __and__(self, other: "Term") -> "Term":
        return self._join("&&", "and", other)

    def __or__(self, other: "Term") -> "Term":
        return self._join("||", "or", other)

    def _join(self, symbol: str, function: str, other: "Term") -> "Term":
        left, right = (term.text if term.is_atom else f"({term.text})" for term in (self, other))
        return Term(f"{left} {symbol} {right}", f"({function} {self.smt} {other.smt})", is_atom=function in "<>")


def quantity(amount: float, unit: str = "") -> Term:
    """Not negative, and in a base unit."""
    return Term(f"{amount:g} {unit}".strip(), f"{amount:.3f}")


def least(a: Term, b: Term) -> Term:
    return Term(f"min({a.text}, {b.text})", f"(least {a.smt} {b.smt})")


def most(a: Term, b: Term) -> Term:
    return Term(f"max({a.text}, {b.text})", f"(most {a.smt} {b.smt})")


@dataclass(frozen=True)
class Sensor:
    function: str
    geometry: str  # Actuals, which is predefined, or LookAhead
    objects: tuple[str, ...]
    high: int | None = None  # the low end is zero

    @property
    def name(self) -> str:
        return "_".join((self.function, self.geometry, *self.objects))

    @property
    def term(self) -> Term:
        return Term(f"{self.function}[{self.geometry}]({', '.join(self.objects)})", self.name)


@dataclass(frozen=True)
class Limit:
    kind: str
    targets: tuple[Target, ...]
    value: Term
    divisor: Term | None = None  # one in the value that may be zero


@dataclass(frozen=True)
class Restriction:
    name: str
    activation: Term
    deactivation: Term | None
    limits: list[Limit]


@dataclass(frozen=True)
class StandStill:
    """A property of the user's own: where the condition holds, the targets stand still."""

    name: str
    condition: Term
    targets: tuple[Target, ...]


@dataclass
class Scanner:
    declarations: list[str] = field(default_factory=list)  # of functions and constants
    objects: list[str] = field(default_factory=list)
    sensors: list[Sensor] = field(default_factory=list)
    restrictions: list[Restriction] = field(default_factory=list)
    properties: list[StandStill] = field(default_factory=list)
    faults: set[str] = field(default_factory=set)  # the names of the restrictions with a planted fault

    def text(self) -> str:
        lines = [f"object {name}" for name in self.objects]
        lines += ["model Actuals predefined", "model LookAhead userdependent", *self.declarations]
        for restriction in self.restrictions:
            lines += ["", f"restriction {restriction.name}", f"  activation {restriction.activation.text}"]
            if restriction.deactivation:
                lines.append(f"  deactivation {restriction.deactivation.text}")
            lines.append("  effect")
            for limit in restriction.limits:
                lines += [f"    {limit.kind} limit {_list(limit.targets)}", f"      at {limit.value.text}"]
        for own in self.properties:
            lines += ["", f"property {own.name}: always {own.condition.text} => still({_list(own.targets)})"]
        return "\n".join(lines) + "\n"


def _list(targets: tuple[Target, ...]) -> str:
    return ", ".join(f"{name}[{movement}]" for name, movement in targets)
