"""Three families of machines, each written as the users of Lockstep, SPIN and Rumur would write it.

In each notation a step is atomic and no scratch value outlives it, so the three have the same states.
"""

from collections.abc import Callable, Mapping
from string import Template

PHILOSOPHERS = {
    "machine": """
semantics BTS { macro = simple }
const N = $size
type Seat = 0..N-1
var holder: array[Seat] of 0..N      // of each fork: nobody, or a seat plus one

component Philosopher(me: Seat, first: Seat, second: Seat) {
    state Thinking { when holder[first] == 0 goto Hungry { holder[first] := me + 1 } }
    state Hungry { when holder[second] == 0 goto Eating { holder[second] := me + 1 } }
    state Eating { goto Thinking { holder[first] := 0; holder[second] := 0 } }
}
interleave Table {
    state guest[i: Seat] = Philosopher(i, min(i, (i + 1) % N), max(i, (i + 1) % N))
}
property exclusive: always forall i in Seat: not (guest[i].Eating and guest[(i + 1) % N].Eating)
""",
    "promela": """
#define N $size
#define FIRST (_pid == N - 1 -> 0 : _pid)
#define SECOND (_pid == N - 1 -> _pid : _pid + 1)
byte holder[N];

active [N] proctype philosopher() {
    do
    :: d_step { holder[FIRST] == 0 -> holder[FIRST] = _pid + 1 };
       d_step { holder[SECOND] == 0 -> holder[SECOND] = _pid + 1 };
       d_step { holder[FIRST] = 0; holder[SECOND] = 0 }
    od
}
""",
    "murphi": """
const N: $size;
type Seat: 0..N-1;
var holder: array[Seat] of 0..N;
    mood: array[Seat] of enum {Thinking, Hungry, Eating};

startstate for i: Seat do holder[i] := 0; mood[i] := Thinking; end; end;

ruleset i: Seat do
  alias first: holder[i = N - 1 ? 0 : i]; second: holder[i = N - 1 ? i : i + 1] do
    rule mood[i] = Thinking & first = 0 ==> first := i + 1; mood[i] := Hungry; end;
    rule mood[i] = Hungry & second = 0 ==> second := i + 1; mood[i] := Eating; end;
    rule mood[i] = Eating ==> first := 0; second := 0; mood[i] := Thinking; end;
  end;
end;
""",
}

# Go-back-N over two lossy channels. A frame carries the number of its message, for the property.
WINDOW = {
    "machine": """
semantics BTS { macro = simple  next_AV = AV + run(AV) }
const ROOM = $size
const WINDOW = 3
type Number = 0..3
type Message = 0..15
type Frame = record {number: Number, message: Message}
var frames: list[ROOM] of Frame
var acks: list[ROOM] of Number
var base: Message                    // the oldest without an acknowledgement
var sent: 0..WINDOW                  // how many from there on
var due: Message
var in_order: bool = true

function gain(ack: Number): Number = (ack + 4 - base % 4) % 4
interleave Protocol {
    state Sender {
        when sent < WINDOW and len(frames) < ROOM {
            frames := append(frames, {number: (base + sent) % 4, message: (base + sent) % 16})
            sent := sent + 1
        }
        when sent == WINDOW { sent := 0 }
        when len(acks) > 0 {
            sent := max(0, sent - gain(head(acks)))
            base := (base + gain(head(acks))) % 16
            acks := tail(acks)
        }
    }
    state Receiver {
        when len(frames) > 0 and len(acks) < ROOM {
            if head(frames).number == due % 4 {
                in_order := head(frames).message == due
                due := (due + 1) % 16
            }
            frames := tail(frames)
            acks := append(acks, due % 4)
        }
    }
    state Wire {
        when len(frames) > 0 { frames := tail(frames) }
        when len(acks) > 0 { acks := tail(acks) }
    }
}
property ordered: always in_order
""",
    "promela": """
#define ROOM $size
#define WINDOW 3
chan frames = [ROOM] of { byte, byte };
chan acks = [ROOM] of { byte };
byte base, sent, due;
bool in_order = true;
byte number, message, gain;          /* zero between steps */

active proctype sender() {
    do
    :: d_step { sent < WINDOW && nfull(frames) -> frames!(base + sent) % 4, (base + sent) % 16; sent++ }
    :: d_step { sent == WINDOW -> sent = 0 }
    :: d_step {
           nempty(acks) -> acks?number;
           gain = (number + 4 - base % 4) % 4;
           sent = (sent > gain -> sent - gain : 0);
           base = (base + gain) % 16;
           number = 0; gain = 0
       }
    od
}
active proctype receiver() {
    do
    :: d_step {
           nempty(frames) && nfull(acks) -> frames?number, message;
           if
           :: number == due % 4 -> in_order = (message == due); due = (due + 1) % 16
           :: else
           fi;
           acks!due % 4;
           number = 0; message = 0
       }
    od
}
active proctype wire() {
    do
    :: frames?_, _
    :: acks?_
    od
}
""",
    "murphi": """
const ROOM: $size; WINDOW: 3;
type Number: 0..3; Message: 0..15; Place: 0..ROOM-1;
var frames: array[Place] of record number: Number; message: Message; end;
    acks: array[Place] of Number;
    frame_count, ack_count: 0..ROOM;
    base, due: Message;
    sent: 0..WINDOW;
    in_order: boolean;

procedure take_frame(); begin
  for i := 0 to ROOM - 2 do frames[i] := frames[i + 1]; end;
  clear frames[ROOM - 1]; frame_count := frame_count - 1;
end;
procedure take_ack(); begin
  for i := 0 to ROOM - 2 do acks[i] := acks[i + 1]; end;
  clear acks[ROOM - 1]; ack_count := ack_count - 1;
end;

startstate
  clear frames; clear acks; frame_count := 0; ack_count := 0;
  base := 0; due := 0; sent := 0; in_order := true;
end;

rule sent < WINDOW & frame_count < ROOM ==>
  frames[frame_count].number := (base + sent) % 4; frames[frame_count].message := (base + sent) % 16;
  frame_count := frame_count + 1; sent := sent + 1;
end;
rule sent = WINDOW ==> sent := 0; end;
rule ack_count > 0 ==> var gain: Number; begin
  gain := (acks[0] + 4 - base % 4) % 4;
  sent := sent > gain ? sent - gain : 0;
  base := (base + gain) % 16;
  take_ack();
end;
rule frame_count > 0 & ack_count < ROOM ==>
  if frames[0].number = due % 4 then in_order := frames[0].message = due; due := (due + 1) % 16; end;
  take_frame();
  acks[ack_count] := due % 4; ack_count := ack_count + 1;
end;
rule frame_count > 0 ==> take_frame(); end;
rule ack_count > 0 ==> take_ack(); end;
""",
}

# Three lifts answer up to two calls at a time.
LIFTS = {
    "machine": """
semantics CSP
const FLOORS = $size
type Floor = 0..FLOORS-1
type Lift = 0..2
input press[Floor]
var call: array[Floor] of 0..4       // none, waiting, or the lift that comes plus two
var calls: 0..2

component Car(me: Lift) {
    var at: Floor
    var target: Floor
    state Idle {
        for f in Floor { when call[f] == 1 goto Moving { call[f] := me + 2; target := f } }
    }
    state Moving {
        when at < target { at := at + 1 }
        when at > target { at := at - 1 }
        when at == target goto Open { call[at] := 0; calls := calls - 1; target := 0 }
    }
    state Open { goto Idle }
}
interleave Bank {
    state Hall {
        for f in Floor { on press[f] when call[f] == 0 and calls < 2 { call[f] := 1; calls := calls + 1 } }
    }
    state car[i: Lift] = Car(i)
}
property booked: always forall i in Lift: car[i].Moving implies call[car[i].target] == i + 2
""",
    "promela": """
#define FLOORS $size
byte call[FLOORS];
byte calls;

active [3] proctype car() {
    byte at, target;
    do
    :: if
$answers
       fi;
       do
       :: d_step { at < target -> at++ }
       :: d_step { at > target -> at-- }
       :: d_step { at == target -> call[at] = 0; calls--; target = 0 }; break
       od;
       skip
    od
}
active proctype hall() {
    do
$presses
    od
}
""",
    "murphi": """
const FLOORS: $size;
type Floor: 0..FLOORS-1; Lift: 0..2;
var call: array[Floor] of 0..4;
    calls: 0..2;
    car: array[Lift] of record mode: enum {Idle, Moving, Open}; at, target: Floor; end;

startstate clear call; clear car; calls := 0; end;

ruleset f: Floor do
  rule call[f] = 0 & calls < 2 ==> call[f] := 1; calls := calls + 1; end;
end;
ruleset i: Lift do alias c: car[i] do
  ruleset f: Floor do
    rule c.mode = Idle & call[f] = 1 ==> call[f] := i + 2; c.target := f; c.mode := Moving; end;
  end;
  rule c.mode = Moving & c.at < c.target ==> c.at := c.at + 1; end;
  rule c.mode = Moving & c.at > c.target ==> c.at := c.at - 1; end;
  rule c.mode = Moving & c.at = c.target ==>
    call[c.at] := 0; calls := calls - 1; c.target := 0; c.mode := Open;
  end;
  rule c.mode = Open ==> c.mode := Idle; end;
end; end;
""",
}


def _filled(texts: Mapping[str, str], size: int, **more: str) -> dict[str, str]:
    return {notation: Template(text).substitute(size=size, **more) for notation, text in texts.items()}


def _lifts(floors: int) -> dict[str, str]:
    def for_each_floor(line: str) -> str:
        return "\n".join(line.replace("@", str(floor)) for floor in range(floors))

    return _filled(
        LIFTS,
        floors,
        answers=for_each_floor("       :: d_step { call[@] == 1 -> call[@] = _pid + 2; target = @ }"),
        presses=for_each_floor("    :: d_step { call[@] == 0 && calls < 2 -> call[@] = 1; calls++ }"),
    )


MACHINES: Mapping[str, Callable[[int], dict[str, str]]] = {
    "philosophers": lambda size: _filled(PHILOSOPHERS, size),
    "window": lambda size: _filled(WINDOW, size),
    "lifts": _lifts,
}
