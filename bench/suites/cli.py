"""The command line of bench/run.

A suite is a module with a docstring, `add_arguments(parser)` and `run(options, scratch)`, which
returns whether every comparison could be made. To add one, list it in SUITES.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from harness.measure import BenchError
from suites import editing, explore, generate, languages, learn, machines, motion, motion_mutants
from suites import prove, ranks, reduce, symbolic, temporal, testing, transform

SUITES = {
    "explore": explore,
    "machines": machines,
    "ranks": ranks,
    "temporal": temporal,
    "symbolic": symbolic,
    "reduce": reduce,
    "testing": testing,
    "learn": learn,
    "generate": generate,
    "languages": languages,
    "motion": motion,
    "motion-mutants": motion_mutants,
    "prove": prove,
    "transform": transform,
    "editing": editing,
}


def main() -> int:
    options = _parser().parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix="lockstep-bench-") as scratch:
            return 0 if SUITES[options.suite].run(options, Path(scratch)) else 1
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Times build/lockstep, or the program in $LOCKSTEP, beside other tools.",
        epilog="The exit status is 1 when a peer fails or disagrees, and 2 on any other error.",
    )
    commands = parser.add_subparsers(dest="suite", required=True)
    for name, suite in SUITES.items():
        text = suite.__doc__ or ""
        command = commands.add_parser(
            name,
            help=text.partition("\n")[0],
            description=text,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.add_argument("--quick", action="store_true", help="use small built-in models")
        command.add_argument(
            "--runs",
            type=_positive,
            default=3,
            metavar="N",
            help="take Lockstep's median over N runs (default: %(default)s)",
        )
        suite.add_arguments(command)
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)
