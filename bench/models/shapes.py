"""Long, thin transition systems, on which naive partition refinement takes quadratic time.

A shape takes a number of states and yields its transitions. Every state is reachable from 0.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

Transitions = Iterator[tuple[int, str, int]]
Shape = Callable[[int], Transitions]

LABELS = 1000
HEADER_WIDTH = 48


def chain(states: int) -> Transitions:
    return ((i, "a", i + 1) for i in range(states - 1))


def tau_path(states: int) -> Transitions:
    return ((i, "tau", i + 1) for i in range(states - 1))


def alternating(states: int) -> Transitions:
    return ((i, "tau" if i % 2 else "a", i + 1) for i in range(states - 1))


def doubled(states: int) -> Transitions:
    """Each state has both a tau and an `a` to its successor."""
    return ((i, label, i + 1) for i in range(states - 1) for label in ("tau", "a"))


def comb(states: int) -> Transitions:
    """A tau path whose state i has an `a` into state i of a chain."""
    teeth = states // 2
    yield from tau_path(teeth)
    yield from ((i, "a", teeth + i) for i in range(teeth))
    yield from ((i, "a", i + 1) for i in range(teeth, states - 1))


def many_labels(states: int) -> Transitions:
    """A tau path whose states each have one of LABELS labels, into a common deadlock."""
    end = states - 1
    yield from tau_path(end)
    yield from ((i, f"a{i % LABELS}", end) for i in range(end))


def hub(states: int) -> Transitions:
    """The initial state points to every state of a chain."""
    yield from ((0, "b", i) for i in range(1, states))
    yield from ((i, "a", i + 1) for i in range(1, states - 1))


SHAPES: dict[str, Shape] = {
    "chain": chain,
    "tau path": tau_path,
    "alternating": alternating,
    "tau and a": doubled,
    "comb": comb,
    "many labels": many_labels,
    "hub": hub,
}


def write_aut(shape: Shape, states: int, path: Path) -> None:
    # Streamed, since a child's peak memory can only be measured above this script's own.
    with path.open("w", encoding="ascii") as file:
        file.write(" " * HEADER_WIDTH + "\n")
        count = 0
        for count, (source, label, target) in enumerate(shape(states), 1):
            file.write(f'({source},"{label}",{target})\n')
        file.seek(0)
        file.write(f"des (0,{count},{states})")
