"""Turns a model named on the command line into files that the tools can read."""

import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.measure import BenchError, run
from models.families import FAMILIES
from models.machines import MACHINES
from models.render import PEDAL, RENDERERS

SUFFIXES = {"pedal": ".pedal", "promela": ".pml", "murphi": ".m", "mcrl2": ".mcrl2"}


@dataclass(frozen=True)
class Workload:
    """One model, with a file for each notation that it exists in. There is a .pedal or a .machine."""

    name: str
    files: Mapping[str, Path]
    invariant: str | None
    ltl: Mapping[str, str] = field(default_factory=dict)


def load(spec: str, invariant: str | None, scratch: Path) -> Workload:
    """Accepts FILE.pedal, FAMILY:SIZE or SCRIPT:SIZE. A family brings its own properties."""
    if spec.endswith(".pedal"):
        return _from_files(Path(spec), invariant)
    source, _, size = spec.rpartition(":")
    if not source or not size.isdecimal():
        raise BenchError(f"{spec}: expected FILE.pedal, FAMILY:SIZE or SCRIPT:SIZE")
    if source in MACHINES:
        return Workload(spec, _write(MACHINES[source](int(size)), scratch), None)
    if source in FAMILIES:
        return _from_family(source, int(size), scratch)
    return _from_script(Path(source), size, invariant, scratch)


def _from_files(path: Path, invariant: str | None) -> Workload:
    if not path.is_file():
        raise BenchError(f"{path}: no such file")
    siblings = {notation: path.with_suffix(suffix) for notation, suffix in SUFFIXES.items()}
    files = {notation: file.resolve() for notation, file in siblings.items() if file.is_file()}
    return Workload(path.name, files, invariant)


def _from_family(family: str, size: int, scratch: Path) -> Workload:
    try:
        model = FAMILIES[family](size)
    except ValueError as error:
        raise BenchError(f"{family}:{size}: {error}") from error
    texts = {notation: "\n".join(render(model)) + "\n" for notation, render in RENDERERS.items()}
    invariant = PEDAL.expression(model.invariant)
    return Workload(f"{family}:{size}", _write(texts, scratch), invariant, model.ltl)


def _from_script(script: Path, size: str, invariant: str | None, scratch: Path) -> Workload:
    if not script.is_file():
        raise BenchError(f"{script}: neither a file nor a family ({', '.join(FAMILIES)})")
    interpreter = [] if os.access(script, os.X_OK) else [sys.executable]
    texts = {}
    for notation in SUFFIXES:
        try:
            texts[notation] = run([*interpreter, script.resolve(), size, notation]).output
        except BenchError as error:
            if notation == "pedal":
                raise
            print(f"bench: no {notation} model: {error}", file=sys.stderr)
    return Workload(f"{script.name}:{size}", _write(texts, scratch), invariant)


def _write(texts: Mapping[str, str], scratch: Path) -> dict[str, Path]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    files = {notation: folder / f"model{SUFFIXES.get(notation, '.machine')}" for notation in texts}
    for notation, file in files.items():
        file.write_text(texts[notation], encoding="utf-8")
    return files
