"""How the time and memory of `transform` grow with the input.

The rules in bench/models/census use direct and indirect links, traces, witnesses, a forbidden
pattern and a join on texts. Their output has about as many objects as their input. Shapes:
  flat   one country that holds all the families itself
  tree   a country of cities, each with a hundred families

Every time is that of a whole process, reading and writing included, and MB its peak resident
memory. The last columns are for a run that also checks three contracts.

Examples:
  bench/run transform --quick
  bench/run transform 10000 3000000
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from harness import lockstep, measure
from harness.table import duration, megabytes, per_state, print_table

CASE = Path(__file__).resolve().parents[1] / "models" / "census"
SIZES, QUICK_SIZES = (10**4, 10**5, 10**6), (10**3, 10**4)
FAMILY_OBJECTS, CITY_FAMILIES = 5, 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sizes", nargs="*", type=int, metavar="OBJECTS")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    model = scratch / "land.xmi"
    plain = lockstep.command("transform", CASE / "census.rules", model, "-o", scratch / "out.xmi")
    checked = [*plain, "--contracts", CASE / "census.contracts"]
    rows = []
    for shape in ("flat", "tree"):
        for size in options.sizes or (QUICK_SIZES if options.quick else SIZES):
            with model.open("w", encoding="utf-8") as file:
                file.writelines(_land(size, nested=shape == "tree"))
            alone, with_contracts = measure.medians([plain, checked], options.runs)
            objects = lockstep.count(alone, "input_objects")
            rows.append(
                [shape, f"{objects:,}", f"{lockstep.count(alone, 'firings'):,}"]
                + [duration(alone.seconds), per_state(alone.seconds * 1e6, objects)]
                + [megabytes(alone.peak_bytes), duration(with_contracts.seconds)]
                + [megabytes(with_contracts.peak_bytes)]
            )
    header = ["Shape", "Objects", "Firings", "Time", "µs an object", "MB", "With contracts", "MB"]
    print_table("Transforming", header, rows)
    return True


def _land(objects: int, nested: bool) -> Iterator[str]:
    cities = max(1, objects // (FAMILY_OBJECTS * CITY_FAMILIES))
    yield '<Land:Country xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:Land="Land">\n'
    for city in range(cities):
        families = "".join(_family(city * CITY_FAMILIES + n, cities) for n in range(CITY_FAMILIES))
        opening = f'<cities name="City {city}">\n'
        yield f"{opening}{families}</cities>\n" if nested else f"{opening}</cities>\n{families}"
    yield "</Land:Country>\n"


def _family(number: int, cities: int) -> str:
    members = "".join(
        f'  <{role} name="{name}" town="City {number % cities}"/>\n'
        for role, name in zip(("parents", "parents", "children", "children"), ("Al", "Bo", "Cy", "Di"))
    )
    return f'<families name="Family {number}">\n{members}</families>\n'
