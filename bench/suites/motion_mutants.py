"""How many faults the suite of a collision-prevention model finds.

Each mutant of a model is played by `lockstep run`. Those that are no model, or that `compare` finds equivalent or
cannot decide, are left out. The others meet the suites of --cover states, limits and all, and a random walk as long
as the last. The exit status is 1 if a mutant survives --cover all.

A MODEL is a .motion file, or `room` for the generated one of 81 restrictions. The default is the repaired scanner.
"""

import argparse
import random
import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import lockstep, measure
from harness.measure import BenchError
from harness.table import UNKNOWN, print_notes, print_table
from models.motion import MOVEMENTS
from models.mutants import Mutant
from models.scanner import scanner

SCANNER = Path(__file__).resolve().parents[2] / "examples" / "scanner" / "repaired.motion"
COVERS = ("states", "limits", "all")
MODES = (*COVERS, "walk")
QUICK_MUTANTS = 10
ANY_STATUS = (0, 1, 2, 3)
DECLARATION = re.compile(r"^(?=object|model|function|constant|define|assume|restriction|property)", re.M)
COMPARISONS = {"<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="], "&&": ["||"], "||": ["&&"]}
ARITHMETIC = {"+": ["-"], "-": ["+"], "min": ["max"], "max": ["min"], "abs": [""]}
WITHOUT_HYSTERESIS = r"(?s)(?<!de)activation(?:(?!deactivation).)*?(?=effect)"
NUMBER = r"(?<![\w.])\d+(?:\.\d+)?"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument("--mutants", type=int, metavar="N", help="draw this many of each model (default: all)")
    parser.add_argument("--mode", action="append", choices=MODES, help="repeatable (default: each)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the mutants and the walk")


def run(options: argparse.Namespace, scratch: Path) -> bool:
    survivors = [note for name in options.models or [str(SCANNER)] for note in _study(name, options, scratch)]
    print_notes(survivors)
    return not survivors


def _changes(text: str, chance: random.Random) -> list[tuple[str, str, Callable[[str], list[str]]]]:
    """For each kind of fault, the pattern that it changes, and what a match becomes."""

    def another(names: list[str]) -> Callable[[str], list[str]]:
        return lambda old: chance.sample(others, 1) if (others := [name for name in names if name != old]) else []

    def one_more(old: str) -> list[str]:
        names = another(declared("object"))(old)
        return [f"{name}[{movement}], {old}" for name in names for movement in MOVEMENTS]

    def declared(word: str) -> list[str]:
        return re.findall(rf"^{word} (\w+)", text, re.M)

    names = declared("constant") + declared("define")
    return [
        ("number", NUMBER, lambda old: [f"{value:g}" for value in _near(float(old))]),
        ("comparison", r"<=|>=|<|(?<!=)>|&&|\|\|", COMPARISONS.__getitem__),
        ("arithmetic", r"(?<= )[-+](?= )|\bmin\b|\bmax\b|\babs\b", ARITHMETIC.__getitem__),
        ("name", rf"(?<!define )(?<!constant )\b(?:{'|'.join(names) or '$^'})\b", another(names)),
        ("geometry", rf"(?<=\[)(?:{'|'.join(declared('model'))})(?=\])", another(declared("model"))),
        ("target", r"\w+(?=\[(?:Rotation|Translation)\])", another(declared("object"))),
        ("target", r"Rotation|Translation", lambda old: list(MOVEMENTS)),
        ("target", r", \w+\[(?:Rotation|Translation)\]", lambda old: [""]),
        ("target", r"(?<=limit )\w+(?=\[)", one_more),
        ("kind", r"(?s)relative limit [^\n]*?\[\w+\]\s+at [^\n]*", _as_absolute),
        ("deactivation", r"deactivation[^\n]*", lambda old: ["", "deactivation false"]),
        ("deactivation", WITHOUT_HYSTERESIS, lambda old: [old + "deactivation false\n"]),
        ("dropped", r"(?s)\Arestriction.*", lambda old: [""]),
        ("dropped", r"&&[^\n&]*", lambda old: [""]),
    ]


def _near(value: float) -> list[float]:
    step = 1 if value >= 2 else 0.01
    return [value + step, abs(value - step), value * 2]


def _as_absolute(limit: str) -> list[str]:
    head, value = re.split(r"\bat ", limit, maxsplit=1)
    return [f"{head.replace('relative', 'absolute')}at ({value}) * 10 {unit}" for unit in ("dgps", "mmps")]


def _mutants(text: str, seed: int) -> Iterator[Mutant]:
    """The assumptions stay, and the properties go, since they may name what a mutant drops."""
    parts = [part for part in DECLARATION.split(re.sub(r"//.*", "", text)) if not part.startswith("property")]
    changes = _changes(text, random.Random(seed))
    for place, part in enumerate(parts):
        if not part.startswith(("constant", "define", "restriction")):
            continue
        before, after, name = "".join(parts[:place]), "".join(parts[place + 1 :]), part.split()[1]
        for kind, pattern, replacements in changes:
            for match in re.finditer(pattern, part):
                for new in sorted(set(replacements(match[0])) - {match[0]}):
                    changed = part[: match.start()] + new + part[match.end() :]
                    description = f"in {name} at {match.start()}, {match[0][:30]!r} to {new[:30]!r}"
                    yield Mutant(kind=kind, description=description, text=before + changed + after)
        if "effect" in part and after.startswith("restriction"):
            (head, own), (other, theirs) = (text.split("effect") for text in (part, parts[place + 1]))
            swapped = f"{before}{head}effect{theirs}{other}effect{own}{''.join(parts[place + 2 :])}"
            yield Mutant(kind="swapped", description=f"the effects of {name} and the next", text=swapped)


def _study(name: str, options: argparse.Namespace, scratch: Path) -> list[str]:
    try:
        text = scanner().text() if name == "room" else Path(name).read_text(encoding="utf-8")
    except (OSError, UnicodeError) as error:
        raise BenchError(f"cannot read {name}: {error}") from error
    model, file = scratch / "model.motion", scratch / "mutant.motion"
    model.write_text(text, encoding="utf-8")
    modes = [mode for mode in MODES if mode in (options.mode or MODES)]
    inputs: dict[str, int] = {}
    tests: dict[str, list[str | Path]] = {}
    for cover in {"all", *modes} - {"walk"}:
        suite = scratch / f"{cover}.suite"
        command = lockstep.command("suite", model, "--cover", cover, "-o", suite)
        inputs[cover] = lockstep.count(measure.run(command, statuses=lockstep.VERDICT_STATUSES), "inputs")
        tests[cover] = ["--suite", suite]
    inputs["walk"] = inputs["all"]
    tests["walk"] = [model, "--walk", str(inputs["walk"]), "--seed", str(options.seed)]

    def verdict(*arguments: str | Path) -> str:
        return lockstep.verdict(measure.run(lockstep.command(*arguments), statuses=ANY_STATUS))

    pool = list(_mutants(text, options.seed))
    wanted = min(len(pool), max(0, options.mutants or (QUICK_MUTANTS if options.quick else len(pool))))
    judged: Counter[str] = Counter()
    counts: dict[str, Counter[str]] = {}
    survivors = []
    for mutant in random.Random(options.seed).sample(pool, wanted):
        file.write_text(mutant.text, encoding="utf-8")
        judged[difference := verdict("compare", model, file, "--timeout", "10s")] += 1
        if difference != "fail":
            continue
        player = shlex.join([lockstep.binary(), "run", str(file)])
        killers = [mode for mode in modes if verdict("test", *tests[mode], "--sut", player, "--sync") == "fail"]
        counts.setdefault(mutant.kind, Counter()).update(["different", *killers])
        if "all" in modes and "all" not in killers:
            survivors.append(f"{Path(name).name}, {mutant.kind}: {mutant.description} survives")

    total = sum(counts.values(), Counter[str]())
    rows = [[kind, *(str(count[key]) for key in ("different", *modes))] for kind, count in sorted(counts.items())]
    shares = [f"{total[mode] / total['different']:.1%}" if total else UNKNOWN for mode in modes]
    rows += [["killed", str(total["different"]), *shares], ["inputs", "", *(f"{inputs[mode]:,}" for mode in modes)]]
    title = (
        f"{Path(name).name}: {wanted} of {len(pool)} mutants, of which {judged['error']} are no model, "
        f"{judged['pass']} are equivalent and {judged['inconclusive']} undecided"
    )
    print_table(title, ["Kind", "Different", *modes], rows)
    return survivors
