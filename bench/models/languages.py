"""Families of models in languages that rules define. Each gives a model's text, and the same as facts for Prolog."""

from collections.abc import Callable

NATURALS = """\
algebra Naturals {
  sort Nat = zero | succ(Nat) bound 3
  numerals zero, succ
  operation "<="(Nat, Nat): Bool
  operation min(Nat, Nat): Nat
  variable x, y: Nat
  equation zero <= y = true
  equation succ(x) <= zero = false
  equation succ(x) <= succ(y) = x <= y
  equation min(x, y) = x when x <= y
  equation min(x, y) = y
}
"""

PANEL = """\
input key
input request(Channel, Nat)
input overcurrent(Channel)
input acknowledge
output level(Channel, Nat)
output refused
output siren(Bool)
message command(Channel, Nat)
message report(Channel, Nat)
message trip
message shutdown
message denial
message calm

component Panel {
  states Normal, Alarm
  on request(c, n) from Normal do send command(c, n) down
  on request(c, n) from Alarm do emit refused
  on report(c, n) do emit level(c, n)
  on denial do emit refused
  on shutdown to Alarm
  on acknowledge from Alarm to Normal do send calm down
  handler trip {
    states Heard, Ordered continue
    from Heard to Ordered do rewrite shutdown, turn down
  }
  component Display {
    data sounding: Bool = false
    on shutdown when not sounding set sounding := true do emit siren(true)
    on calm set sounding := false do emit siren(false)
  }
  component Crate {
    states Locked, Unlocked
    on key from Locked to Unlocked
    on key from Unlocked to Locked do send shutdown down
    handler command(c, n) {
      states Asked, Allowed, Denied end, Passed continue
      from Asked to Denied when Crate is Locked do send denial up
      from Asked to Allowed when Crate is Unlocked
      from Allowed to Passed do rewrite command(c, min(n, 2))
    }
"""

CHANNEL = """\
    component Channel{i} {{
      data volts: Nat = 0
      states Off, On
      on command(c, n) to On when c == c{i} and n != 0 set volts := n do send report(c{i}, n) up
      on command(c, n) to Off when c == c{i} and n == 0 set volts := 0 do send report(c{i}, 0) up
      on shutdown from On to Off set volts := 0 do send report(c{i}, 0) up
      on overcurrent(c) from On when c == c{i} do send trip up
    }}
"""

# The store has the panel's state, whether the siren sounds, the crate's state, and two places for each channel.
PANEL_FACTS = """\
equation(at_most(zero, _), [], value(true)).
equation(at_most(succ(_), zero), [], value(false)).
equation(at_most(succ(X), succ(Y)), [], invoke(at_most, [value(X), value(Y)])).
equation(min(X, Y), [invoke(at_most, [value(X), value(Y)])], value(X)).
equation(min(_, Y), [], value(Y)).
message(command(_, _)).
message(report(_, _)).
message(trip).
message(shutdown).
message(denial).
message(calm).
input(key).
input(acknowledge).
listeners(key, [crate]).
listeners(request(_, _), [panel]).
listeners(acknowledge, [panel]).
neighbours(panel, up, []).
neighbours(panel, down, [display, crate]).
neighbours(display, up, [panel]).
neighbours(display, down, []).
neighbours(crate, up, [panel]).
move(panel, request(C, N), move([among(1, [normal])], [], [send(down, command, [value(C), value(N)])])).
move(panel, request(_, _), move([among(1, [alarm])], [], [emit(refused, [])])).
move(panel, report(C, N), move([], [], [emit(level, [value(C), value(N)])])).
move(panel, denial, move([], [], [emit(refused, [])])).
move(panel, shutdown, move([], [1-value(alarm)], [])).
move(panel, acknowledge, move([among(1, [alarm])], [1-value(normal)], [send(down, calm, [])])).
move(display, shutdown,
     move([choose(read(2), value(false), value(true))], [2-value(true)], [emit(siren, [value(true)])])).
move(display, calm, move([], [2-value(false)], [emit(siren, [value(false)])])).
move(crate, key, move([among(3, [locked])], [3-value(unlocked)], [])).
move(crate, key, move([among(3, [unlocked])], [3-value(locked)], [send(down, shutdown, [])])).
handler(panel, trip, heard).
handler(crate, command(_, _), asked).
hop(panel, trip, heard, move([], [], [rewrite(shutdown, []), turn(down)]), ordered).
hop(crate, command(_, _), asked, move([among(3, [locked])], [], [send(up, denial, [])]), denied).
hop(crate, command(_, _), asked, move([among(3, [unlocked])], [], []), allowed).
hop(crate, command(C, N), allowed,
    move([], [], [rewrite(command, [value(C), invoke(min, [value(N), value(succ(succ(zero)))])])]), passed).
final(panel, trip, ordered, continue).
final(crate, command(_, _), denied, end).
final(crate, command(_, _), passed, continue).
"""

CHANNEL_FACTS = """\
input(request(c{i}, zero)).
input(request(c{i}, succ(zero))).
input(request(c{i}, succ(succ(zero)))).
input(request(c{i}, succ(succ(succ(zero))))).
input(overcurrent(c{i})).
neighbours(channel{i}, up, [crate]).
neighbours(channel{i}, down, []).
move(channel{i}, command(C, N),
     move([choose(same(value(C), value(c{i})), choose(same(value(N), value(zero)), value(false), value(true)),
                  value(false))],
          [{state}-value(on), {volts}-value(N)], [send(up, report, [value(c{i}), value(N)])])).
move(channel{i}, command(C, N),
     move([choose(same(value(C), value(c{i})), same(value(N), value(zero)), value(false))],
          [{state}-value(off), {volts}-value(zero)], [send(up, report, [value(c{i}), value(zero)])])).
move(channel{i}, shutdown,
     move([among({state}, [on])], [{state}-value(off), {volts}-value(zero)],
          [send(up, report, [value(c{i}), value(zero)])])).
move(channel{i}, overcurrent(C),
     move([among({state}, [on]), same(value(C), value(c{i}))], [], [send(up, trip, [])])).
"""


def panel(channels: int) -> tuple[str, str]:
    """Like examples/hall/panel.hall, with any number of channels that each have three levels."""
    numbers = range(channels)
    sort = f"algebra Channels {{ sort Channel = {' | '.join(f'c{i}' for i in numbers)} }}\n"
    text = NATURALS + sort + PANEL + "".join(CHANNEL.format(i=i) for i in numbers) + "  }\n}\n"
    names = ", ".join(f"channel{i}" for i in numbers)
    facts = (
        PANEL_FACTS
        + "".join(CHANNEL_FACTS.format(i=i, state=4 + 2 * i, volts=5 + 2 * i) for i in numbers)
        + f"listeners(overcurrent(_), [{names}]).\nneighbours(crate, down, [{names}]).\n"
        + f"first_store(store(normal, false, locked{', off, zero' * channels})).\n"
    )
    return text, facts


def sequences(length: int) -> str:
    """The intention that has every sequence of 1 to `length` events, for a panel."""
    return (
        "helper Any;\nintention Sequences;\nvar t: formula;\nvar c: Channel;\nvar n: Nat;\nT in Any;\n"
        "t in Any => <key with _> . t in Any;\n"
        "t in Any => <acknowledge with _> . t in Any;\n"
        "t in Any => <overcurrent(c) with _> . t in Any;\n"
        "t in Any, n <= 3 => <request(c, n) with _> . t in Any;\n"
        f"t in Any, nbEvents(t) >= 1, nbEvents(t) <= {length} => t in Sequences;\n"
    )


def scheduler(cyclers: int) -> tuple[str, str]:
    """Milner's scheduler: a ring of cyclers that start their tasks in turn, and let them finish in any order."""
    text, facts = "", ""
    for i in range(cyclers):
        after = (i + 1) % cyclers
        text += (
            f"process Wait{i} = turn{i}?.Go{i}\n"
            f"process Go{i} = start{i}?.(turn{after}!.finish{i}!.Wait{i} + finish{i}!.turn{after}!.Wait{i})\n"
        )
        turn, finish, wait = f"send(turn{after})", f"send(finish{i})", f"call(wait{i})"
        facts += (
            f"body(wait{i}, prefix(receive(turn{i}), call(go{i}))).\n"
            f"body(go{i}, prefix(receive(start{i}), choice(prefix({turn}, prefix({finish}, {wait})), "
            f"prefix({finish}, prefix({turn}, {wait}))))).\n"
        )
    ring, term = "Go0", "call(go0)"
    for i in range(1, cyclers):
        ring, term = f"{ring} | Wait{i}", f"parallel({term}, call(wait{i}))"
    turns = ", ".join(f"turn{i}" for i in range(cyclers))
    return f"{text}run new {turns} ({ring})\n", f"{facts}initial(private([{turns}], {term})).\n"


WITH_FACTS: dict[str, tuple[str, Callable[[int], tuple[str, str]]]] = {
    "panel": ("hall", panel),
    "scheduler": ("ccs", scheduler),
}
