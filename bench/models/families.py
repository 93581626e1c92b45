"""The model families. Each takes one number, its size."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from models.syntax import Assign, Expression, If, Model, Not, Rule, all_of, equal, implies

STATIONS = 8
SENSORS = 144


def conveyor(slots: int) -> Model:
    """A baggage scanner: a belt that moves both ways, past stations that load and unload it.

    It has 2^(slots + 1) states. From STATIONS slots on, every size has the same number of
    transitions a state, so time a state shows what the size of the store costs.
    """
    if slots < 1:
        raise ValueError("a conveyor needs at least one slot")
    belt = [f"Slot{i}" for i in range(slots)]
    stations = min(STATIONS, slots)
    scanned = belt[slots // 2]
    scan = _radiate_when(scanned)

    rules = [
        Rule("Forward", True, (*_shift(belt, False), scan)),
        Rule("Backward", True, (*_shift(belt[::-1], False), scan)),
    ]
    for station in range(stations):
        slot = belt[station * slots // stations]
        effect = (scan,) if slot == scanned else ()
        rules.append(Rule(f"Load{station}", Not(slot), (Assign(slot, True), *effect)))
        rules.append(Rule(f"Unload{station}", slot, (Assign(slot, False), *effect)))
    invariant = implies(equal("OutputType", "Fluo"), scanned)
    # On a belt with more slots than stations, only the belt can fill the last slot.
    ltl = _filled_through(belt[-1], belt[-2]) if slots > STATIONS else {}
    return Model(tuple(belt), tuple(rules), invariant, ltl)


def collimator(blades: int) -> Model:
    """Blades that each uncover a row of light sensors, one sensor a step.

    The blades share SENSORS sensors, so a state is wider than 128 bits at every size. Each
    sensor changes and is read. It has 2 (SENSORS // blades + 1)^blades states.
    """
    if not 1 <= blades <= 8:
        raise ValueError("a collimator has 1 to 8 blades")
    rows = [[f"Lit{blade}_{i}" for i in range(SENSORS // blades)] for blade in range(blades)]
    aperture = all_of(*(row[len(row) // 2] for row in rows))
    expose = _radiate_when(aperture)

    rules = []
    for blade, row in enumerate(rows):
        rules.append(Rule(f"Open{blade}", Not(row[-1]), (*_shift(row, True), expose)))
        rules.append(Rule(f"Close{blade}", row[0], (*_shift(row[::-1], False), expose)))
    invariant = all_of(
        implies(equal("OutputType", "Fluo"), aperture),
        *(implies(row[-1], row[0]) for row in rows),
    )
    ltl = _filled_through(rows[0][-1], f"({rows[0][-2]} and not {rows[0][-1]})")
    return Model(tuple(sensor for row in rows for sensor in row), tuple(rules), invariant, ltl)


FAMILIES: dict[str, Callable[[int], Model]] = {"conveyor": conveyor, "collimator": collimator}


def _shift(cells: Sequence[str], incoming: bool) -> list[Assign]:
    """Moves every value on to the next cell. The last one is lost."""
    moves = [Assign(target, source) for target, source in pairwise(reversed(cells))]
    return [*moves, Assign(cells[0], incoming)]


def _filled_through(cell: str, approach: str) -> dict[str, str]:
    """LTL formulas for a cell that becomes true only from a state in which `approach` holds.

    The automaton of each one's negation stays alive in every state. That of the liveness formula
    also reaches accepting states, so only a search for cycles can prove it.
    """
    return {
        "safety": f"G (not {cell} implies ((not {cell}) W {approach}))",
        "liveness": f"(GF {cell} and GF not {cell}) implies GF {approach}",
    }


def _radiate_when(condition: Expression) -> If:
    return If(
        condition,
        (Assign("OutputType", "Fluo"), Assign("OutputPlane", "FR")),
        (Assign("OutputType", "Standby"), Assign("OutputPlane", "NONE")),
    )
