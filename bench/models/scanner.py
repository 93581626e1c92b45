"""Generates the safety rules of a biplane X-ray scanner, with five planted faults.

One room has 26 objects, 16 geometric quantities, 81 restrictions and 264 properties: five patterns for each
movement of each object, and four of its own. A model grows by more rooms, which share nothing, or by more
restrictions on the objects of one room.
"""

import random
from collections.abc import Sequence

from models.motion import MOVEMENTS, Limit, Restriction, Scanner, Sensor, StandStill, Target, Term
from models.motion import least, most, quantity

RESTRICTIONS = 81
ASSEMBLIES = [
    ["Table", "TableBase", "Cradle", "HeadRest", "ArmRest", "Rail", "Injector"],
    ["CArm", "Stand", "Propeller", "Detector", "Tube", "Collimator", "Grid"],
    ["LArc", "Carriage", "SideDetector", "SideTube", "SideCollimator", "SideGrid"],
    ["Monitor", "Boom", "Shield", "ShieldArm", "Lamp", "LampArm"],
]
PAIRS = [
    ("Table", "CArm"),
    ("Table", "Detector"),
    ("Table", "SideTube"),
    ("CArm", "LArc"),
    ("Detector", "Monitor"),
    ("LArc", "Shield"),
    ("Table", "Lamp"),
]
SPEED_UNITS = {"Rotation": "dgps", "Translation": "mmps"}
TOP_SPEEDS = {"Rotation": (10, 15, 20, 25), "Translation": (50, 100, 150, 200)}

CONSTANTS = {"Margin": 35, "Play": 10, "Near": 100, "Slow": 150, "Far": 250, "Reach": 400}
MARGIN, PLAY, NEAR, SLOW, FAR, REACH = (Term(name, f"{value}.0") for name, value in CONSTANTS.items())
ZERO, ONE = quantity(0), quantity(1)


def scanner(rooms: int = 1, density: int = 1, seed: int = 1) -> Scanner:
    model = Scanner(["function Tilt(1): dg in [0 dg, 90 dg]", "function Height(1): mm in [0 mm, 1200 mm]"])
    model.declarations += [f"constant {name} = {value} mm" for name, value in CONSTANTS.items()]
    chance = random.Random(seed)
    for room in range(rooms):
        _Room(model, str(room + 1) if rooms > 1 else "", chance).fill(RESTRICTIONS * density)
    return model


class _Room:
    def __init__(self, model: Scanner, suffix: str, chance: random.Random) -> None:
        self.model, self.suffix, self.chance = model, suffix, chance
        self.assemblies = [[name + suffix for name in assembly] for assembly in ASSEMBLIES]
        self.pairs = [(a + suffix, b + suffix) for a, b in PAIRS]
        self.restrictions: list[Restriction] = []
        tilt = Sensor("Tilt", "Actuals", (self.assemblies[0][0],), 90)
        height = Sensor("Height", "Actuals", (self.assemblies[0][0],), 1200)
        self.tilt, self.height = tilt.term, height.term
        model.objects += [name for assembly in self.assemblies for name in assembly]
        model.sensors += [Sensor("Distance", view, pair) for pair in self.pairs for view in ("Actuals", "LookAhead")]
        model.sensors += [tilt, height]

    def fill(self, count: int) -> None:
        for pair in self.pairs:
            self._stop(pair)
        self._plant_faults()
        shapes = [self._ramp, self._ramp, self._held_ramp, self._crawl, self._held_crawl, self._pose, self._squeeze]
        while len(self.restrictions) < count:
            number = len(self.restrictions)
            shapes[number % len(shapes)](self.chance.choice(self.pairs), f"{number}")
        self.chance.shuffle(self.restrictions)
        self.model.restrictions += self.restrictions

    # Sound restrictions. Only a look-ahead distance brings a limit to zero, so the user can always move away.

    def _stop(self, pair: tuple[str, str]) -> None:
        actual, ahead = _distances(pair)
        targets = _targets(pair)
        limit = Limit("relative", targets, most(ZERO, (ahead - MARGIN) / SLOW))
        self._add("Stop" + "".join(pair), (ahead < MARGIN + SLOW) & (ahead < actual), None, [limit])
        if pair in self.pairs[:4]:
            is_too_close = (ahead < MARGIN) & (ahead < actual)
            self.model.properties.append(StandStill("Keep" + "".join(pair), is_too_close, targets))

    def _ramp(self, pair: tuple[str, str], number: str) -> None:
        actual, ahead = _distances(pair)
        margin, zone = self._length(20, 60), self._length(80, 240)
        limits = self._slow_down(pair, most(ZERO, (ahead - margin) / zone))
        self._add("Approach" + number, (ahead < margin + zone) & (ahead < actual), None, limits)

    def _held_ramp(self, pair: tuple[str, str], number: str) -> None:
        _, ahead = _distances(pair)
        zone = self._length(80, 240)
        limits = self._slow_down(pair, least(ONE, most(ZERO, (ahead - MARGIN) / zone)))
        self._add("Brake" + number, ahead < MARGIN + zone, ahead > MARGIN + zone + PLAY, limits)

    def _crawl(self, pair: tuple[str, str], number: str) -> None:
        actual, _ = _distances(pair)
        zone = self._length(80, 240)
        self._add("Close" + number, actual < zone, None, self._slow_down(pair, most(self._share(), actual / zone)))

    def _held_crawl(self, pair: tuple[str, str], number: str) -> None:
        actual, _ = _distances(pair)
        edge = self._length(40, 200)
        self._add("Crawl" + number, actual < edge, actual > edge + PLAY, self._slow_down(pair, self._share()))

    def _pose(self, pair: tuple[str, str], number: str) -> None:
        actual, _ = _distances(pair)
        tilted, low = self.tilt > quantity(self.chance.randrange(5, 30), "dg"), self.height < self._length(600, 900)
        self._add("Pose" + number, (tilted | low) & (actual < FAR), None, self._slow_down(pair, self._share()))

    def _squeeze(self, pair: tuple[str, str], number: str) -> None:
        other = self.chance.choice([other for other in self.pairs if other != pair])
        room, zone = _distances(pair)[0] + _distances(other)[0], self._length(150, 300)
        self._add("Squeeze" + number, room < zone, None, self._slow_down(pair, most(self._share(), room / zone)))

    def _plant_faults(self) -> None:
        """Each is in a rule for whole assemblies, and so violates many properties."""
        table, frontal, lateral, ceiling = self.assemblies
        first = len(self.restrictions)

        # The ramp goes on below zero.
        actual, _ = _distances(self.pairs[0])
        limits = self._absolute(_targets(table + frontal + lateral), (actual - MARGIN) / SLOW)
        self._add("FaultNegative", actual < MARGIN + SLOW, None, limits)

        # The ramp goes on above one while hysteresis holds it.
        _, ahead = _distances(self.pairs[3])
        limit = Limit("relative", _targets(frontal + lateral + ceiling + table), most(ZERO, ahead / REACH))
        self._add("FaultAboveOne", ahead < REACH, ahead > REACH + PLAY, [limit])

        # The limit is lifted when the objects come closer still.
        actual, _ = _distances(self.pairs[4])
        limits = self._absolute(_targets(frontal + ceiling + lateral + table), quantity(0.02))
        self._add("FaultBand", (actual > MARGIN) & (actual < NEAR), None, limits)

        # Nothing that the user does ends the stop.
        actual, _ = _distances(self.pairs[5])
        limit = Limit("relative", _targets(lateral + ceiling), ZERO)
        self._add("FaultTrap", actual < MARGIN, actual > MARGIN + PLAY, [limit])

        # A level table has no tilt to divide by.
        limit = Limit("relative", _targets(table), least(ONE, quantity(10, "dg") / self.tilt), self.tilt)
        self._add("FaultDivisor", self.height > quantity(1000, "mm"), None, [limit])

        self.model.faults |= {restriction.name for restriction in self.restrictions[first:]}

    def _add(self, name: str, activation: Term, deactivation: Term | None, limits: list[Limit]) -> None:
        name += f"Room{self.suffix}" if self.suffix else ""
        self.restrictions.append(Restriction(name, activation, deactivation, limits))

    def _slow_down(self, pair: tuple[str, str], share: Term) -> list[Limit]:
        """Limits on a few movements of the assemblies to which the pair belongs."""
        parts = [name for assembly in self.assemblies if set(assembly) & set(pair) for name in assembly]
        targets = tuple(sorted(self.chance.sample(_targets(parts), self.chance.randint(2, 6))))
        return [Limit("relative", targets, share)] if self.chance.random() < 0.4 else self._absolute(targets, share)

    def _absolute(self, targets: tuple[Target, ...], share: Term) -> list[Limit]:
        limits = []
        for movement in MOVEMENTS:
            if some := tuple(target for target in targets if target[1] == movement):
                speed = quantity(self.chance.choice(TOP_SPEEDS[movement]), SPEED_UNITS[movement])
                limits.append(Limit("absolute", some, share * speed))
        return limits

    def _length(self, low: int, high: int) -> Term:
        return quantity(self.chance.randrange(low, high + 1, 5), "mm")

    def _share(self) -> Term:
        return quantity(self.chance.randrange(10, 65, 5) / 100)


def _distances(pair: tuple[str, str]) -> tuple[Term, Term]:
    return Sensor("Distance", "Actuals", pair).term, Sensor("Distance", "LookAhead", pair).term


def _targets(objects: Sequence[str]) -> tuple[Target, ...]:
    return tuple((name, movement) for name in objects for movement in MOVEMENTS)
