"""Writing machines as SCXML, judged by reading them back."""

from charts import ChartCase, assign, data, out, when
from support import FAIL

LIFT = """
semantics SCXML
type Floor = 0..2
type Way = up | down
input press[Floor], dial(Floor, bool), door, door.jam, error
output show(Floor, Way), bell
internal arrived
var wanted: array[Floor] of bool
var trip: record { from: Floor, to: Floor }
var way: Way = up
var recent: list[2] of Floor

parallel Lift {
    state Buttons {
        on press[f] { wanted[f] := true }
        on dial(f, true) when len(recent) < 2 { recent := append(recent, f) }
        on door when len(recent) > 0 priority 1 { wanted[head(recent)] := true; recent := tail(recent) }
        on door { send bell }
    }
    state Car {
        on door.jam goto Stuck
        state Running {
            history Before
            state Idle {
                when wanted[(trip.to + 1) % 3] goto Moving { trip := { from: trip.to, to: (trip.to + 1) % 3 } }
            }
            state Moving {
                entry { way := if trip.from < trip.to then up else down }
                after 2 s goto There { raise arrived }
            }
            final There
            on arrived { wanted[trip.to] := false; send show(trip.to, way) }
            on done goto Idle { trip := { from: trip.to, to: trip.to } }
        }
        state Stuck { on error goto Before }
    }
}
"""


class RoundTrip(ChartCase):
    def judge(self, model):
        (row,) = self.answer("crosscheck", model, "--to", "scxml")["artifacts"]
        self.assertEqual((row["name"], row["judge"], row["verdict"]), ("scxml", "read back", "pass"))

    def test_a_machine_with_data(self):
        model = self.write("lift.machine", LIFT)
        self.judge(model)
        respelled = self.answer("generate", model, "--to", "scxml", "-o", "out")["respelled"]
        self.assertEqual((respelled["press(1)"], respelled["error"]), ("press.1", "error_"))
        self.assertEqual(self.outputs("out/lift.scxml", ["press.1", "#elapse 2000", "door"]), ["show.1.up", "bell"])
        self.assertEqual(self.abstracted("out/lift.scxml"), [])

    def test_errors_and_swaps(self):
        text = """semantics SCXML
            input more, swap, pick  output told(0..2)
            var n: 0..3  var pair: array[0..1] of 0..2 = [1, 2]
            state A {
                on more { n += 1 }
                on swap { pair := [pair[1], pair[0]] }
                on pick when pair[n] == 1 { send told(n + pair[0]) }
            }"""
        self.judge(self.write("m.machine", text))

    def test_a_chart(self):
        self.judge(
            self.chart(f"""{data(mode="'a&b'", n="undefined")}
            <state id="a-1"><initial><transition target="x">{out("hello")}</transition></initial><state id="x"/>
                <transition event="key" cond="_event.name !== 'key.esc'">{assign("n", "((n || 0) + 1) % 3")}</transition>
                <transition event="key.esc" target="end">{when("n === 2", out("two"), assign("mode", "'<c>'"))}
                <send event="late" target="#_parent" delay="1s"/></transition>
            </state><state id="end"/>""", 'lockstep:inputs="key key.esc"')
        )  # fmt: skip

    def test_an_edited_file_is_caught(self):
        model = self.write("m.machine", "semantics SCXML input a output b state A { on a goto B { send b } } state B")
        self.answer("generate", model, "--to", "scxml", "-o", "out")
        self.answer("crosscheck", model, "--artifact", "out/m.scxml")
        self.write("out/m.scxml", self.read("out/m.scxml").replace('target="B"', 'target="A"'))
        self.answer("crosscheck", model, "--artifact", "out/m.scxml", status=FAIL)


class Refusals(ChartCase):
    def refusal(self, model, *options):
        return self.mistake("generate", model, "--to", "scxml", "-o", "out", *options)["message"]

    def test_semantics_counts_by_value(self):
        model = self.write("m.machine", "semantics SCXML { resolve = any } input a state A { on a goto A }")
        self.assertIn("differs from SCXML's in resolve", self.refusal(model))
        self.answer("generate", model, "--to", "scxml", "-o", "out", "--semantics", "resolve = last")

    def test_constructs(self):
        for text, message in [
            ("input a state A { defer a }", "deferred events"),
            ("environment e: bool state A", "environment variables"),
            ("input a interleave P { state A state B }", "the operator of 'P'"),
            ("input a(0..999) state A { on a goto A }", "more than 256 values"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("m.machine", "semantics SCXML\n" + text)))
        self.assertIn("unknowns", self.refusal(self.chart('<state id="a"><transition event="e" cond="f()"/></state>')))
        self.assertIn("only a state machine", self.refusal("m.pedal"))
