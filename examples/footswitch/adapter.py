"""Lets Lockstep drive the footswitch: an input label a line in, and an output label a line out."""

import sys
from collections.abc import Callable

from footswitch import Footswitch

EVENTS: dict[str, Callable[[Footswitch], None]] = {
    "Press": Footswitch.press,
    "Release": Footswitch.release,
    "Open": Footswitch.open_door,
    "Close": Footswitch.close_door,
    "Swap": Footswitch.swap_tubes,
}


def main() -> None:
    handler = Footswitch()
    for line in map(str.strip, sys.stdin):
        if line == "#reset":
            handler = Footswitch()
        if line.startswith("#"):
            answer = line  # No output is ever pending, so a control line is answered at once.
        elif line in EVENTS:
            EVENTS[line](handler)
            tube = handler.radiating
            answer = f"output(Fluo, {tube.value})" if tube else "output(Standby, NONE)"
        else:
            print(f"unknown input '{line}'", file=sys.stderr)
            sys.exit(2)
        print(answer, flush=True)


if __name__ == "__main__":
    main()
