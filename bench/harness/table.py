"""Prints results as Markdown tables that also line up in a terminal."""

from collections.abc import Sequence

UNKNOWN = "-"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The first column is set to the left, the others to the right."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for first, *rest in (header, rule, *rows):
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print(f"| {' | '.join(cells)} |", flush=True)


def print_notes(notes: Sequence[str]) -> None:
    if notes:
        print("", *notes, sep="\n", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.1f} ms"


def ratio(numerator: float | None, denominator: float | None) -> str:
    return UNKNOWN if numerator is None or not denominator else f"{numerator / denominator:.2f}x"


def megabytes(amount: int | None) -> str:
    return UNKNOWN if amount is None else f"{amount / 1e6:,.0f}"


def per_state(amount: float | None, states: int) -> str:
    return UNKNOWN if amount is None else f"{amount / states:.1f}"
