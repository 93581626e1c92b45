"""Options that several suites take."""

import argparse
from collections.abc import Sequence


def add_models_and_parts(parser: argparse.ArgumentParser, parts: Sequence[str]) -> None:
    """Models of the user's own are for the first part."""
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument(
        "--part",
        action="append",
        choices=parts,
        help=f"run this part; repeatable (default: all, or {parts[0]} when a MODEL is given)",
    )
