"""Times Lockstep and one peer on the same job, and withholds the ratio unless they agree."""

import shutil
from dataclasses import dataclass, field

from harness.measure import BenchError, Measurement, OutOfTime, run, summary
from harness.reducers import Answer, Entrant
from harness.table import UNKNOWN, duration, megabytes, ratio

# One run of a peer that is quicker than this is mostly noise, so both tools then run more often.
BRIEF_SECONDS = 0.15
BRIEF_RUNS = 11
COLUMNS = ["Result", "Lockstep", "MB", "mCRL2", "MB", "vs mCRL2"]


@dataclass
class Lane:
    """One tool's runs. After a failure there are no samples, and `absence` takes their place."""

    samples: list[Measurement] = field(default_factory=list)
    answer: Answer | None = None
    absence: str = UNKNOWN

    @property
    def seconds(self) -> float | None:
        return summary(self.samples).seconds if self.samples else None

    def cells(self) -> list[str]:
        if not self.samples:
            return [self.absence, UNKNOWN]
        result = summary(self.samples)
        return [duration(result.seconds), megabytes(result.peak_bytes)]


@dataclass(frozen=True)
class Race:
    ours: Lane
    theirs: Lane
    valid: bool

    def cells(self) -> list[str]:
        """The cells under COLUMNS."""
        speed_up = ratio(self.theirs.seconds, self.ours.seconds) if self.valid else UNKNOWN
        result = str(self.ours.answer or UNKNOWN)
        return [result, *self.ours.cells(), *self.theirs.cells(), speed_up]


@dataclass
class Referee:
    """Holds the races of one table and gathers its notes."""

    runs: int
    limit: float | None
    with_peer: bool
    notes: list[str] = field(default_factory=list)
    sound: bool = True

    def race(
        self, name: str, ours: Entrant, theirs: Entrant | None, expected: Answer | None = None
    ) -> Race:
        us, them = Lane(), Lane()
        self._lap(name, ours, us)
        if theirs is not None and self._available(theirs):
            try:
                self._lap(name, theirs, them)
            except BenchError as error:
                them = Lane(absence="failed")
                self._object(f"{name}: {error}")

        brief = them.seconds is not None and them.seconds < BRIEF_SECONDS
        for _ in range(1, max(self.runs, BRIEF_RUNS) if brief else self.runs):
            if us.samples:
                self._lap(name, ours, us)
            if brief and theirs is not None and them.samples:
                self._lap(name, theirs, them)

        if not us.samples:
            self.sound = False
            return Race(us, them, False)
        if them.samples and them.answer != us.answer:
            self._object(f"No ratio for {name}: Lockstep gives {us.answer}, mCRL2 {them.answer}.")
            return Race(us, them, False)
        if expected is not None and us.answer != expected:
            self._object(f"No ratio for {name}: it gives {us.answer} in place of {expected}.")
            return Race(us, them, False)
        return Race(us, them, True)

    def _lap(self, name: str, entrant: Entrant, lane: Lane) -> None:
        try:
            sample = run(entrant.command, statuses=entrant.statuses, limit=self.limit)
        except OutOfTime as error:
            lane.samples, lane.answer, lane.absence = [], None, f"> {self.limit:g} s"
            self.notes.append(f"{name}: {error}.")
        else:
            lane.samples.append(sample)
            lane.answer = entrant.answer(sample)

    def _available(self, peer: Entrant) -> bool:
        if not self.with_peer:
            return False
        program = peer.command[0]
        if shutil.which(program):
            return True
        if (note := f"mCRL2 skipped: {program} is not on PATH.") not in self.notes:
            self.notes.append(note)
        return False

    def _object(self, note: str) -> None:
        self.notes.append(note)
        self.sound = False
