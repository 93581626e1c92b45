"""What `lockstep view` tells a page of a transition system: `describe`, `simulate` and `successors`."""

import random

from support import FLUO, PEDAL, switches
from view_support import EXAMPLES, ViewCase

DOOR = """semantics UML
input open, tick
output ring
var n: 0..1 = 0
state Shut { on open /* any time */ goto Ajar { send ring } }
parallel Ajar {
    state Lamp { state Dim { on tick goto Bright } state Bright }
    state Count { state Some { on tick when n >= 0 { n += 1 } } }
    after 300 ms goto Shut
    after 200 ms { send ring }
}
"""

MODELS = [
    ["xray/handler.pedal"],
    ["machines/safe.machine"],
    ["machines/bridge.machine"],
    ["scxml/shutter.scxml"],
    ["poosl/exposure.poosl"],
    ["footswitch/footswitch.mcrl2"],
    ["hall/timer.hall", "--language", "hall/hall.lang"],
]


def labels(steps):
    return [step["label"] for step in steps]


def text_at(description, place):
    line = description["sources"][place["file"]]["text"].split("\n")[place["line"] - 1]
    return line[place["column"] - 1 : place["end_column"] - 1]


class Machines(ViewCase):
    def setUp(self):
        super().setUp()
        self.server = self.view(self.write("door.machine", DOOR))
        self.description = self.server.ask("describe")
        self.chart = self.description["chart"]

    def take(self, *wanted):
        run = {"route": []}
        for label in wanted:
            run = self.server.ask("simulate", route=run["route"], take=label, settle=True)
        return run

    def active(self, snapshot):
        return {self.chart["states"][state]["name"].split(".")[-1] for state in snapshot["active"] if state > 0}

    def test_the_chart(self):
        states = self.chart["states"]
        self.assertEqual([state["parent"] for state in states], [None, 0, 0, 2, 3, 3, 2, 6])
        self.assertEqual([state["kind"] for state in states[1:5]], ["basic", "parallel", "exclusive", "basic"])
        self.assertEqual([number for number, state in enumerate(states) if state["is_initial"]], [1, 4, 7])
        self.assertEqual(text_at(self.description, states[5]["place"]), "Bright")
        self.assertCountEqual(
            [(one["source"], one["targets"], one["text"]) for one in self.chart["transitions"]],
            [
                (1, [2], "on open { send ring }"),
                (2, [1], "after 300 ms"),
                (2, [], "after 200 ms { send ring }"),
                (4, [5], "on tick"),
                (7, [], "on tick when n >= 0 { n += 1 }"),
            ],
        )
        self.assertEqual(text_at(self.description, self.description["variables"][0]["place"]), "n")

    def test_a_move_names_all_that_it_fires(self):
        run = self.take("open", "tick")
        tick = run["steps"][labels(run["steps"]).index("tick")]
        self.assertEqual([self.chart["transitions"][one]["source"] for one in tick["transitions"]], [4, 7])
        self.assertEqual(self.active(tick["target"]), {"Ajar", "Lamp", "Bright", "Count", "Some"})
        self.assertEqual(tick["target"]["values"][0], "1")

    def test_micro_steps_and_macro_steps(self):
        micro = self.server.ask("simulate", take="open")
        self.assertEqual(labels(micro["steps"]), ["tau", "open"])  # the first ends the macro-step of the start
        self.assertEqual([step["target"]["is_stable"] for step in micro["steps"]], [True, False])
        self.assertEqual([(move["label"], move["direction"]) for move in micro["moves"]], [("ring", "output")])
        macro = self.server.ask("simulate", route=micro["route"], settle=True)
        self.assertEqual(macro["route"], self.take("open")["route"])
        self.assertTrue(macro["steps"][-1]["target"]["is_stable"])

    def test_timers(self):
        def remaining(run):
            return sorted(timer["remaining"] for timer in run["steps"][-1]["target"]["timers"])

        self.assertEqual(remaining(self.take("open")), [200, 300])
        later = self.take("open", "elapse(200)")
        self.assertEqual((remaining(later), labels(later["steps"]).count("ring")), ([100], 2))
        self.assertEqual([step["direction"] for step in later["steps"]].count("time"), 2)
        self.assertEqual(self.active(self.take("open", "elapse(300)")["steps"][-1]["target"]), {"Shut"})
        self.assertIn("ticks of 100 ms", self.server.reply("simulate", trace="open\nelapse(30)\n")["error"])
        self.assertIn("up to 20,000 steps", self.take("open", "elapse(900000000)")["diagnostics"][0]["message"])

    def test_an_error_is_shown_where_it_happens(self):
        run = self.take("open", "tick", "tick")
        self.assertEqual([(one["severity"], one["place"]["line"]) for one in run["diagnostics"]], [("error", 8)])
        self.assertIn("Bright", self.active(run["steps"][-1]["target"]))
        self.assertEqual(run["moves"], [])

    def test_a_request_may_have_its_own_semantics(self):
        self.assertIn("tick", labels(self.server.ask("simulate", settle=True)["moves"]))
        other = "UML, unused_input = refuse"
        refusing = self.server.ask("simulate", semantics=other, settle=True)
        self.assertEqual(labels(refusing["moves"]), ["open"])
        again = self.server.ask("successors", semantics=other, key=refusing["steps"][-1]["target"]["key"])
        self.assertEqual(again["moves"], refusing["moves"])
        self.assertIn("UMK", self.server.reply("simulate", semantics="UMK")["error"])

    def test_a_file_as_it_is_saved_on_windows(self):
        other = self.view(self.write("the dôor.machine", "\ufeff" + DOOR.replace("\n", "\r\n"))).ask("describe")
        self.assertEqual(other["chart"], self.chart)
        self.assertEqual(other["sources"], [{"name": "the dôor.machine", "text": DOOR}])

    def test_captions_of_scxml(self):
        self.write(
            "m.scxml",
            '<scxml xmlns="http://www.w3.org/2005/07/scxml"><state id="a">'
            '<transition event="go" cond="1 &lt;\n 2" target="a"><raise event="e"/></transition></state></scxml>',
        )
        chart = self.view("m.scxml").ask("describe")["chart"]
        self.assertEqual(chart["transitions"][0]["text"], "go [1 < 2] / raise e")


class Notations(ViewCase):
    def test_random_walks_agree_with_the_simulator(self):
        for model in MODELS:
            with self.subTest(model[0]):
                arguments = [word if word.startswith("-") else str(EXAMPLES / word) for word in model]
                server, chance = self.view(*arguments), random.Random(1)
                state, walk = server.ask("simulate")["initial"], []
                while len(walk) < 25 and (moves := server.ask("successors", key=state["key"])["moves"]):
                    walk.append(chance.choice(moves))
                    state = walk[-1]["target"]
                run = server.ask("simulate", route=[[move["label"], move["choice"]] for move in walk])
                self.assertEqual(run["steps"], walk)
                self.assertEqual(len(state["values"]), len(server.ask("describe")["variables"]))
                self.assertEqual(server.ask("simulate", trace=run["trace"])["steps"], walk)
                replayed = self.answer("simulate", *arguments, "--trace", self.write("walk.trace", run["trace"]))
                self.assertEqual(replayed["trace"], labels(walk))

    def test_keys_unfold_the_whole_state_space(self):
        server = self.view("m.pedal")
        keys, transitions = [server.ask("simulate")["initial"]["key"]], 0
        for key in keys:
            targets = [move["target"]["key"] for move in server.ask("successors", key=key)["moves"]]
            transitions += len(targets)
            keys.extend(set(targets) - set(keys))
        whole = self.answer("explore", "m.pedal")
        self.assertEqual((len(keys), transitions), (whole["states"], whole["transitions"]))

    def test_a_trace_keeps_choices_and_its_loop(self):
        server = self.view(self.write("m.aut", 'des (0, 3, 3)\n(0, "a", 1)\n(0, "a", 2)\n(2, "b", 2)\n'))
        for choice in [0, 1]:
            run = server.ask("simulate", route=[["a", choice]])
            self.assertEqual(server.ask("simulate", trace=run["trace"])["route"], [["a", choice]])
        self.assertEqual(server.ask("simulate", trace="a\n# loop\nb\n")["loop"], 1)

    def test_a_run_ends_where_the_model_refuses(self):
        server = self.view("m.pedal")
        route = [["Press", 0], [FLUO, 0]]
        for request in [
            {"route": [*route, ["Gone", 0], ["Jam", 0]], "take": "Jam"},
            {"route": [*route, ["Jam", 1]]},
            {"route": route, "take": "Press"},
            {"trace": "Press\nPress\n"},
        ]:
            run = server.ask("simulate", **request)
            self.assertEqual(run["route"], route)
            self.assertIn("after 2 steps", run["diagnostics"][0]["message"])
        self.assertIn("Press", server.reply("simulate", trace="Pres\n")["diagnostics"][0]["hint"])
        self.assertEqual(server.ask("describe")["sources"][0]["text"], PEDAL)

    def test_moves_come_in_pages(self):
        server = self.view(self.write("wide.pedal", switches(450)))
        first = server.ask("simulate")
        pages = [server.ask("successors", key=first["initial"]["key"], offset=offset) for offset in [0, 200, 400]]
        self.assertEqual([page["more"] for page in [first, *pages]], [250, 250, 50, 0])
        offered = [label for page in pages for label in labels(page["moves"])]
        self.assertCountEqual(offered, [f"Flip{i}" for i in range(450)])
        self.assertEqual(labels(server.ask("simulate", filter="flip449")["moves"]), ["Flip449"])
