"""Checks the C++ with clang-format and clang-tidy, the Python in bench/, examples/ and scripts/ with mypy, and each npm
package in web/ and editors/ with its own `lint` script.

A pass of clang-tidy is remembered in $XDG_CACHE_HOME/lockstep/clang-tidy (by default under ~/.cache), so a file is
checked again only when it, a header it reads, its flags, the configuration or the tool changes.

Most of clang-tidy's time goes to the libraries' headers, so it gets each group of the unity build as one translation
unit. If that fails, those that it complains of are checked alone.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATABASE = ROOT / "build" / "lint" / "compile_commands.json"
GROUPS = DATABASE.parent / "groups.txt"
CONSUMER = ROOT / "tests" / "consumer"  # A project of its own, which needs an installed Lockstep to compile.
CONFIG = ROOT / ".clang-tidy"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lockstep" / "clang-tidy"
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

CPP_FOLDERS = ("examples", "src", "tests")
CPP_SUFFIXES = (".cpp", ".cc", ".h", ".hpp")
PYTHON_FOLDERS = ("bench", "examples", "scripts")
NPM_PACKAGES = ("web/package.json", "editors/*/package.json")

CLANG_FORMAT = "clang-format-19"
CLANG_TIDY = "clang-tidy-19"
CLANG_SCAN_DEPS = "clang-scan-deps-19"  # Installed with clang-tidy.
# Compiler warnings are the build's business. Its flags are for g++, and mean other things to clang.
TIDY_OPTIONS = ("--quiet", "--extra-arg=-w")


@dataclass
class Unit:
    """A source file in the compilation database. `reads` is empty if its includes could not be followed."""

    commands: list[list[str]] = field(default_factory=list)
    reads: set[Path] = field(default_factory=set)


def files_in(folders: tuple[str, ...], limits: list[Path]) -> list[Path]:
    files = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    return sorted(path for path in files if any(path.is_relative_to(limit) for limit in limits))


def is_python(path: Path) -> bool:
    if path.suffix:
        return path.suffix == ".py"
    with path.open("rb") as file:
        return re.match(rb"#!.*python", file.readline(200)) is not None


def relative(files: list[Path]) -> list[str]:
    return [str(path.relative_to(ROOT)) for path in files]


def report(tool: str, passed: bool, detail: str) -> bool:
    print(f"{tool}: {'ok' if passed else 'FAILED'} ({detail})", flush=True)
    return passed


def check_format(files: list[Path], fix: bool) -> bool:
    mode = ["-i"] if fix else ["--dry-run", "--Werror"]
    passed = subprocess.run([CLANG_FORMAT, *mode, *relative(files)], cwd=ROOT).returncode == 0
    return report("clang-format", passed, f"files: {len(files)}" if passed else "scripts/lint --fix formats")


def check_types(files: list[Path]) -> bool:
    passed = True
    # One run for each top folder, which is where its scripts import from.
    for folder in sorted({ROOT / path.relative_to(ROOT).parts[0] for path in files}):
        cache = ROOT / "build" / "mypy" / folder.name
        command = ["mypy", "--strict", "--scripts-are-modules", "--no-error-summary", f"--cache-dir={cache}"]
        command += relative([path for path in files if path.is_relative_to(folder)])
        passed &= subprocess.run(command, cwd=ROOT, env=os.environ | {"MYPYPATH": str(folder)}).returncode == 0
    return report("mypy", passed, f"files: {len(files)}")


def packages_in(limits: list[Path]) -> list[Path]:
    folders = (path.parent for pattern in NPM_PACKAGES for path in sorted(ROOT.glob(pattern)))
    return [one for one in folders if any(one.is_relative_to(limit) or limit.is_relative_to(one) for limit in limits)]


def check_package(folder: Path, fix: bool) -> bool:
    install = "install --no-save --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund".split()
    steps = [install, *([["run", "--if-present", "format"]] if fix else []), ["run", "lint"]]
    npm = ["npm", "--loglevel=error", "--no-update-notifier"]
    passed = all(subprocess.run([*npm, *step], cwd=folder).returncode == 0 for step in steps)
    return report("npm run lint", passed, *relative([folder]))


def read_units() -> dict[Path, Unit]:
    units: dict[Path, Unit] = {}
    entries = json.loads(DATABASE.read_text())
    for entry in entries:
        # Warning flags mean nothing under -w, so builds with and without -Werror share their results.
        words = [word for word in shlex.split(entry["command"]) if not re.fullmatch(r"-W[^,]+", word)]
        units.setdefault(Path(entry["file"]).resolve(), Unit()).commands.append(words)
        entry["command"] += " -w"

    # A file that does not preprocess is left out of the answer. It is then never cached, and clang-tidy says why.
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(entries, database)
        database.flush()
        command = [CLANG_SCAN_DEPS, f"--compilation-database={database.name}", "--format=experimental-full"]
        scan = subprocess.run([*command, "-j", str(CORES)], capture_output=True, text=True)
    if not scan.stdout:
        sys.exit(f"{CLANG_SCAN_DEPS} failed:\n{scan.stderr}")
    resolve = functools.cache(lambda name: Path(name).resolve())
    for scanned in json.loads(scan.stdout)["translation-units"]:
        for job in scanned["commands"]:
            units[resolve(job["input-file"])].reads.update(map(resolve, job["file-deps"]))
    return units


def choose_sources(files: list[Path], units: dict[Path, Unit]) -> list[Path]:
    """What to give clang-tidy to cover `files`: a header is checked through a source that includes it, if any does."""
    chosen = [path for path in files if path in units]
    for path in files:
        if path in units or any(path in units[source].reads for source in chosen if source in units):
            continue
        includers = [source for source, unit in units.items() if path in unit.reads]
        chosen.append(min(includers, key=lambda source: len(units[source].reads), default=path))
    return chosen


@functools.cache
def digest(path: Path, _modified: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def fingerprint(source: Path, unit: Unit, version: str) -> str:
    """A hash of everything that clang-tidy's answer depends on, the same wherever the checkout is."""

    def portable(text: str) -> str:
        return text.replace(str(DATABASE.parent), "<root>/build").replace(str(ROOT), "<root>")

    inputs = (path for path in unit.reads | {source, CONFIG} if path.exists())
    contents = sorted((portable(str(path)), digest(path, path.stat().st_mtime_ns)) for path in inputs)
    commands = [[portable(word) for word in command] for command in unit.commands]
    return hashlib.sha256(json.dumps([version, TIDY_OPTIONS, commands, contents]).encode()).hexdigest()


def flags_of(unit: Unit) -> tuple[str, ...]:
    """The options of a source that has one command, which ends in `-o OBJECT -c SOURCE`."""
    return tuple(unit.commands[0][1:-4]) if len(unit.commands) == 1 else ()


def batches_of(sources: list[Path], units: dict[Path, Unit]) -> list[list[Path]]:
    """The groups of the unity build, whose private names do not clash. Any other source is a batch of its own."""
    lines = (line.rpartition("\t") for line in GROUPS.read_text().splitlines())
    groups = {Path(source).resolve(): group for source, _, group in lines}
    batches: dict[tuple[str, tuple[str, ...]], list[Path]] = defaultdict(list)
    for source in sorted(sources):
        batches[groups.get(source, str(source)), flags_of(units[source])].append(source)
    return list(batches.values())


def run_tidy(source: Path, *arguments: str) -> str:
    """The complaints, if there are any."""
    # Without --config-file, clang-tidy answers a broken configuration by passing with its defaults.
    command = [CLANG_TIDY, *TIDY_OPTIONS, f"--config-file={CONFIG}", str(source), *arguments]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if run.returncode == 0:
        return ""
    output = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", run.stdout)
    return output or f"{source}: clang-tidy ended with status {run.returncode}\n"


def suspects_in(batch: list[Path], units: dict[Path, Unit]) -> list[Path]:
    """The sources that have to be checked alone, after the batch has been checked as one."""
    if len(batch) < 2:
        return batch
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joint:
        joint.writelines(f'#include "{source}"  // NOLINT(bugprone-suspicious-include)\n' for source in batch)
        joint.flush()
        output = run_tidy(Path(joint.name), "--", *flags_of(units[batch[0]]))
    if not output:
        return []
    named = {Path(name).resolve() for name in re.findall(r"(?m)^(/.+?):\d+:\d+: error:", output)}
    suspects = [source for source in batch if named & (units[source].reads | {source})] or batch
    # Two sources may clash, and what does not compile has not been checked.
    is_checked = "clang-diagnostic-error" not in output and "warnings-as-errors" in output
    return suspects if is_checked else suspects + suspects_in([one for one in batch if one not in suspects], units)


def tidy(batch: list[Path], units: dict[Path, Unit], version: str) -> str:
    keys = {source: fingerprint(source, units[source], version) for source in batch}
    suspects = suspects_in(batch, units)
    complaints = {one: run_tidy(one, "-p", str(DATABASE.parent)) if one in suspects else "" for one in batch}
    for source, key in keys.items():
        # A file that was edited during the run may not be the one that passed.
        if not complaints[source] and units[source].reads and fingerprint(source, units[source], version) == key:
            CACHE.mkdir(parents=True, exist_ok=True)
            (CACHE / key).touch()
    return "".join(complaints.values())


def check_tidy(files: list[Path]) -> bool:
    known = read_units()
    units = {source: known.get(source, Unit()) for source in choose_sources(files, known)}
    about = subprocess.run([CLANG_TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    version = "".join(line for line in about.splitlines() if "version" in line)  # Another line names the processor.
    changed = [source for source, unit in units.items() if not (CACHE / fingerprint(source, unit, version)).exists()]
    # The largest go first, so that no core is left waiting for one long batch at the end.
    batches = sorted(batches_of(changed, units), key=lambda batch: -sum(source.stat().st_size for source in batch))
    passed = True
    pool = ThreadPoolExecutor(CORES)
    try:
        for done in as_completed([pool.submit(tidy, batch, units, version) for batch in batches]):
            print(done.result(), end="", flush=True)
            passed &= not done.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return report("clang-tidy", passed, f"translation units: {len(units)}, cached: {len(units) - len(changed)}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="format the C++ and TypeScript instead of checking them")
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="check only these files and folders")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if not path.exists():
            parser.error(f"{path} does not exist")

    limits = [path.resolve() for path in arguments.paths] or [ROOT]
    cpp = [path for path in files_in(CPP_FOLDERS, limits) if path.suffix in CPP_SUFFIXES]
    python = [path for path in files_in(PYTHON_FOLDERS, limits) if is_python(path)]
    packages = packages_in(limits)
    if not cpp and not python and not packages:
        parser.error("there is nothing to check in these paths")
    needs = {CLANG_FORMAT: cpp, CLANG_TIDY: cpp, CLANG_SCAN_DEPS: cpp, "mypy": python, "npm": packages}
    for tool, paths in needs.items():
        if paths and not shutil.which(tool):
            parser.error(f"{tool} is not installed")

    results = [check_types(python)] if python else []
    results += [check_package(folder, arguments.fix) for folder in packages]
    if cpp:
        ours = [path for path in cpp if not path.is_relative_to(CONSUMER)]
        results += [check_format(cpp, arguments.fix), check_tidy(ours)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
