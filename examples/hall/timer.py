"""The timer as a program: an input label a line in, and an output label a line out."""

import sys


class Timer:
    LIMIT = 10

    def __init__(self) -> None:
        self.count = 0

    def tick(self) -> bool:
        """Whether the alarm goes off now."""
        if self.count == self.LIMIT:
            return False
        self.count += 1
        return self.count == self.LIMIT

    def mark(self) -> int:
        reached, self.count = self.count, 0
        return reached


def serve(kind: type[Timer]) -> None:
    timer = kind()
    for line in map(str.strip, sys.stdin):
        if line == "#reset":
            timer = kind()
        if line.startswith("#"):
            print(line, flush=True)
        elif line == "mark":
            print(f"time({timer.mark()})", flush=True)
        elif line != "tick":
            sys.exit(f"unknown input '{line}'")
        elif timer.tick():
            print("alarm", flush=True)


if __name__ == "__main__":
    serve(Timer)
