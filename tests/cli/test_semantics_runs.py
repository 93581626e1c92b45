"""Small machines whose behaviour was worked out from docs/semantics.md, for each parameter and each operator."""

import re
from collections import defaultdict
from pathlib import Path

from support import FAIL, Case, lines

PAGE = Path(__file__).resolve().parents[2] / "docs" / "semantics.md"
HEAD = "input a, b, c\ninternal e, r(0..3)\noutput X, Y, Z, N(0..3)\nvar n: 0..3\n"

CHAIN = "state S { on a goto T { send X } } state T { goto U { send Y } } state U"
HISTORY = """
state P { on b goto Q; history H; state A { on a goto B } state B { entry { send X } } }
state Q { on c goto H }"""
RACE = "parallel { state A { on a { n := 1 } } state B { on a { n := 2 } on b { send N(n) } } }"
NESTED = "state P { on a goto Q { send X } state A { on a priority 1 goto B { send Y } } state B } state Q"

# For each parameter: a model, the rest of its semantics, inputs, and for each value all runs on them.
PARAMETERS = {
    "next_CS": (HISTORY, "UML", "a b c", {"resumed": "a X b c X", "entered": "a X b c"}),
    "reset_CSa": (
        "state S { on a { send X } }",
        "STATEMATE, en_states = src in CSa, next_CSa = CSa - moved",
        "a a",
        {"CS": "a X a X", "CS - CSa": "a a X"},
    ),
    "next_CSa": (
        CHAIN,
        "STATEMATE, en_states = src in CSa, reset_CSa = CS",
        "a",
        {"CSa - moved": "a X", "CSa + entered": "a X Y", "CS": "a X", "CS - exited + entered": "a X Y"},
    ),
    "en_states": (
        CHAIN,
        "STATEMATE, reset_CSa = CS, next_CSa = CSa - moved",
        "a",
        {"src in CS": "a X Y", "src in CSa": "a X"},
    ),
    "reset_IE": (
        "state S { on a { send e } on e { send X } }",
        "STATEMATE, macro = simple",
        "a b",
        {"{}": "a b", "IE": "a b X"},
    ),
    "next_IE": (
        "state S { on a goto T { send e } } state T { goto U } state U { on e goto V { send X } } state V",
        "STATEMATE",
        "a",
        {"gen": "a", "IE + gen": "a X", "IE + raised": "a", "IE + sent": "a X"},
    ),
    "reset_IEa": (
        "state S { on a { send X } }",
        "STATEMATE, next_IEa = IEa + pos, en_events = pos in sensed - IEa",
        "a a",
        {"{}": "a X a X", "IEa": "a X a"},
    ),
    "next_IEa": (
        "state S { on a and not e goto T } state T { goto U { send e; send X } } state U",
        "STATEMATE, en_events = pos in sensed and neg & sensed == {} and gen & IEa == {}",
        "a",
        {"{}": "a X", "IEa + neg": "a"},
    ),
    "reset_Ia": ("state S { on a and b { send X } }", "STATEMATE", "a b", {"I": "a b", "Ia + I": "a b X"}),
    "next_Ia": (
        "state S { on a goto T { send X } } state T { on a goto U { send Y } } state U",
        "STATEMATE",
        "a",
        {"{}": "a X", "Ia": "a X Y", "Ia - pos": "a X"},
    ),
    "sensed": (
        "state S { on a goto T { send e } } state T { on a goto U { send X } on e goto U { send Y } } state U",
        "STATEMATE, next_Ia = Ia",
        "a",
        {"IE + Ia": "a X | a Y", "if IE != {} then IE else Ia": "a Y", "head(Ia ++ IE)": "a X"},
    ),
    "en_events": (
        "state S { on a goto T { send e } } state T { goto U { send X } } state U { on e goto S }",
        "STATEMATE",
        "a",
        {"pos in sensed": "a X", "pos == sensed": "a"},
    ),
    "reset_AV": (
        "environment t: bool\nstate S { on a when t { send X } }",
        "STATEMATE",
        "t(true) a",
        {"AV + I": "t(true) a X", "AV": "t(true) a"},
    ),
    "next_AV": (
        "state S { on a goto T { n := 1 } } state T { goto U { n := n + 1; send N(n) } } state U { on b { send N(n) } }",
        "STATEMATE, reset_AVa = AV",
        "a b",
        {
            "AV + asn(AV)": "a N(1) b N(2)",
            "AV + run(AV)": "a N(2) b N(2)",
            "AV + asn(AVa)": "a N(0) b N(1)",
            "AV + run(AVa)": "a N(1) b N(1)",
        },
    ),
    "reset_AVa": (
        "environment t: 0..3\nstate S { when t == 2 goto T { send N(old(t)) } } state T",
        "STATEMATE",
        "t(2)",
        {"AV": "t(2) N(0)", "AV + I": "t(2) N(2)"},
    ),
    "next_AVa": (
        "state S { on a goto T { n := 1 } } state T { goto U { n := 2 } } state U { goto V { send N(old(n)) } } state V",
        "STATEMATE, reset_AVa = AV",
        "a",
        {"AVa": "a N(0)", "AV": "a N(1)"},
    ),
    "en_cond": (
        "state S { on a goto T { n := 1 } } state T { when n == 1 goto U { send X } when n == 0 goto U { send Y } }"
        "state U",
        "STATEMATE, reset_AVa = AV",
        "a",
        {"cond(AV)": "a X", "cond(AVa)": "a Y", "true": "a X | a Y", "cond(AV) and cond(AVa)": "a"},
    ),
    "reset_O": ("state S { on a { send X } on b { send Y } }", "RSML", "a b", {"{}": "a X b Y", "O": "a X b X Y"}),
    "next_O": (
        "state S { on a { send Y; raise X; send Y } }",
        "STATEMATE",
        "a",
        {"O ++ gen": "a Y X Y", "gen": "a X Y", "O ++ sent": "a Y Y", "head(gen)": "a Y"},
    ),
    "macro": (CHAIN, "STATEMATE", "a", {"stable": "a X Y", "simple": "a X", "nondiligent": "a X | a"}),
    "pri": (
        NESTED,
        "STATEMATE",
        "a",
        {
            "none": "a X | a Y",
            "-rank(scope)": "a X",
            "rank(src)": "a Y",
            "-rank(dest)": "a X",
            "number": "a Y",
            "-position": "a X",
            "rank(src) - number": "a X | a Y",
            "[1, -number, rank(src)]": "a X",
        },
    ),
    "resolve": (
        RACE,
        "STATEMATE",
        "a b",
        {"any": "a b N(1) | a b N(2)", "last": "a b N(2)", "error": "a runtime_error refuses b"},
    ),
    "regions": (
        """parallel {
            state A { state A1 { on a goto A2 { n := 1; send X } } state A2 { goto A3 { send Y } } state A3 }
            state B { state B1 { on a goto B2 { send N(n) } } state B2 }
        }""",
        "STATEMATE, next_Ia = Ia, next_O = O ++ gen",
        "a",
        {
            "simultaneous": "a X N(0) Y",
            "ordered": "a X N(1) Y",
            "cascade": "a X Y N(1)",
            "alternate": "a X Y N(1) | a N(0) X Y",
            "interleave": "a X Y N(1) | a N(0) X Y | a X N(1) Y",
            "independent": "a X Y N(1) | a N(0) X Y | a X N(1) Y | a X N(0) Y",
        },
    ),
    "selection": (
        "state P { on a { send X } state A { on a { send Y } on a { send Z } } }",
        "STATEMATE, pri = none",
        "a",
        {"operators": "a X | a Y | a Z", "document": "a Y"},
    ),
    "eventless_first": (
        "state S { on a goto T { send e } } state T { on e goto U { send X } goto U { send Y } } state U",
        "STATEMATE",
        "a",
        {"false": "a X | a Y", "true": "a Y"},
    ),
    "unheard": (
        "state S { on a goto T } state T { on b { send X } }",
        "UML",
        "b a b",
        {"drop": "b a b X", "keep": "b a b"},
    ),
    "unused_input": ("state S { on a goto T } state T", "STATEMATE", "a a", {"accept": "a a", "refuse": "a refuses a"}),
    "inputs": (
        "state S { on a and b { send X } }",
        "STATEMATE",
        "a b react",
        {"one": "a b refuses react", "several": "a b react X"},
    ),
    "spontaneous": (
        CHAIN,
        "STATEMATE, macro = simple",
        "a",
        {"false": "a X", "true": "a X | a X Y"},
    ),
    "outputs": (CHAIN, "STATEMATE", "a", {"each_step": "a X Y", "when_stable": "a Y"}),
    "queues": (
        """parallel {
            state A { state A1 { defer b; on a goto A2 } state A2 { on b { send X } } }
            state B { on b { send Y } }
        }""",
        "UML, queue_size = 2",
        "b a",
        {"shared": "b Y a", "per_process": "b Y a X"},
    ),
    "queue_size": (
        "state S { on a { send e; send e } on e { send X } }",
        "UML",
        "a",
        {"2": "a X X", "1": "a runtime_error"},
    ),
    "completion": (
        "state P { on done when n == 1 goto Q { send X } on b { n := 1 } state A { on a goto F } final F } state Q",
        "UML",
        "a b",
        {"condition": "a b X", "event": "a b"},
    ),
    "matching": (
        "input key, key.up\nstate S { on key { send X } }",
        "UML",
        "key.up",
        {"exact": "key.up", "prefix": "key.up X"},
    ),
}


class MachineCase(Case):
    def steps(self, model, semantics):
        """The initial state, and for each state its steps as (label, target)."""
        self.write("m.machine", HEAD + model)
        self.lockstep("explore", "m.machine", "--semantics", semantics, "-o", "m.aut")
        text = self.read("m.aut")
        steps = defaultdict(list)
        for source, label, target in re.findall(r'^\((\d+), *"?(.*?)"?, *(\d+)\)$', text, re.M):
            if label != "tau" or source != target:
                steps[source].append((label, target))
        return re.match(r"des *\((\d+)", text)[1], steps

    def runs(self, model, semantics, inputs):
        """Each run on these inputs, without `tau`, to a state that takes inputs or has no step."""
        initial, steps = self.steps(model, semantics)
        found, seen, todo = set(), set(), [(initial, (), tuple(inputs.split()))]
        while todo:
            state, run, rest = item = todo.pop()
            self.assertLess(len(run), 40, "the outputs never end")
            if item in seen:
                continue
            seen.add(item)
            own = [(label, target) for label, target in steps[state] if re.match("[A-Z]|tau|runtime_error", label)]
            taken = [target for label, target in steps[state] if rest and label == rest[0]]
            todo += [(target, run if label == "tau" else (*run, label), rest) for label, target in own]
            todo += [(target, (*run, rest[0]), rest[1:]) for target in taken]
            if rest and not own and not taken:
                found.add(" ".join([*run, "refuses", rest[0]]))
            elif not rest and (not own or len(own) < len(steps[state])):
                found.add(" ".join(run))
        return found

    def expect(self, model, inputs, runs_under):
        """Each key is one semantics, or presets separated by spaces. Its value has the runs, separated by bars."""
        for key, runs in runs_under.items():
            for semantics in [key] if "=" in key else key.split():
                with self.subTest(semantics=semantics, inputs=inputs):
                    self.assertEqual(self.runs(model, semantics, inputs), set(runs.split(" | ")))


class Parameters(MachineCase):
    def test_each_value_has_its_own_behaviour(self):
        for name, (model, rest, inputs, values) in PARAMETERS.items():
            self.assertGreater(len(set(values.values())), 1, name)
            self.expect(model, inputs, {f"{rest}, {name} = {value}": runs for value, runs in values.items()})

    def test_every_parameter_of_the_manual_has_a_case(self):
        tables = PAGE.read_text().split("### Values from a menu")[1].split("Whatever may read events")[0]
        names = {name for row in re.findall(r"^\| (`.*?) \|", tables, re.M) for name in re.findall(r"\w+", row)}
        self.assertEqual(names - {"reset_CS", "macro_semantics"}, set(PARAMETERS))

    def test_an_input_changes_no_state_by_itself(self):
        self.expect(CHAIN, "b a", {"STATEMATE, reset_CS = CS": "b a X Y"})
        self.assertIn("reset_CS", self.mistake("explore", "m.machine", "--semantics", "reset_CS = {}")["message"])

    def test_the_beginning_is_a_firing(self):
        semantics = "STATEMATE, reset_CSa = CSa, next_CSa = CSa + entered, en_states = src in CSa"
        self.expect(CHAIN, "a", {semantics: "a X Y"})

    def test_an_element_can_hold_events_that_no_trigger_names(self):
        semantics = "STATEMATE, sensed = Ia + output, next_IEa = sensed, en_events = pos in sensed and IEa & output == {}"
        self.expect(CHAIN, "a", {semantics: "a X"})

    def test_a_rendezvous_generates_nothing(self):
        model = "rendezvous on r { state A { on a { send r(1) } } state B { on r(v) { send N(v) } } }"
        self.expect(model, "a", {"STATEMATE, en_events = pos in sensed and gen & internal == {}": "a N(1)"})

    def test_dest_is_for_flat_machines(self):
        self.expect(CHAIN, "a", {"STATEMATE, next_CS = dest": "a X Y"})
        self.write("m.machine", HEAD + NESTED)
        self.assertIn("nested", self.mistake("explore", "m.machine", "--semantics", "next_CS = dest")["message"])


def pair(operator):
    return f"""{operator} {{
        state A {{ state A1 {{ on a goto A2 {{ send X }} }} final A2 }}
        state B {{ state B1 {{ on a goto B2 {{ send Y }} }} final B2 }}
    }}"""


class Operators(MachineCase):
    IN_TURN = "a X a Y | a Y a X"

    def test_simultaneous_and_ordered(self):
        for operator in ["simultaneous", "ordered"]:
            runs = {"STATEMATE UML RSML SCXML Harel SCR SDL": "a X Y a", "CCS CSP": "a X Y refuses a"}
            self.expect(pair(operator), "a a", runs)

    def test_only_ordered_operands_see_earlier_writes(self):
        operands = "{ state A { on a { n := 1 } } state B { on a when n == 0 { send N(n) } } }"
        self.expect("simultaneous " + operands, "a", {"STATEMATE UML SCXML CCS": "a N(0)"})
        self.expect("ordered " + operands, "a", {"STATEMATE UML SCXML CCS": "a N(1)"})

    def test_interleave_and_alternate(self):
        for operator in ["interleave", "alternate"]:
            runs = {"STATEMATE UML CCS": self.IN_TURN, "Harel": "a X Y a", "SDL": "a X Y a | a Y X a"}
            self.expect(pair(operator), "a a", runs)

    def test_alternate_keeps_the_turn(self):
        operands = """{
            state A { state A1 { on a goto A2 { send X } } state A2 { goto A3 { send Y } } state A3 }
            state B { on a { send Z } }
        }"""
        self.expect("alternate " + operands, "a", {"SDL": "a X Y Z | a Z X Y"})
        self.expect("interleave " + operands, "a", {"SDL": "a X Y Z | a Z X Y | a X Z Y"})

    def test_independent(self):
        runs = {"STATEMATE UML": self.IN_TURN + " | a X Y a", "CCS": self.IN_TURN + " | a X Y refuses a"}
        self.expect(pair("independent"), "a a", runs)

    def test_cascade(self):
        self.expect(pair("cascade"), "a a", {"STATEMATE UML CCS": "a X a Y", "SCR SDL": "a X Y a"})

    def test_parallel_is_what_the_preset_says(self):
        runs = {"STATEMATE RSML UML SCXML SCR SDL Harel": "a X Y a", "CCS CSP LOTOS": self.IN_TURN}
        self.expect(pair("parallel"), "a a", runs)

    def test_choice(self):
        runs = {"STATEMATE UML SCXML Harel": "a X a | a Y a", "CCS LOTOS": "a X refuses a | a Y refuses a"}
        self.expect(pair("choice"), "a a", runs)

    def test_a_choice_that_is_entered_again_is_open_again(self):
        model = "state P { on c goto P; choice { state A { on a { send X } } state B { on b { send Y } } } }"
        self.expect(model, "a b c b a", {"STATEMATE UML": "a X b c b Y a", "CSP": "a X refuses b"})

    def test_sequence(self):
        # Under Harel handing over takes a macro-step, which the second input may be used up in.
        self.expect(pair("sequence"), "a a", {"STATEMATE UML SCXML CSP LOTOS": "a X a Y", "Harel": "a X a Y | a X a"})

    def test_interrupt(self):
        model = "interrupt { state W { on b goto H { send Y } state V { on a { send X } on b { send Z } } } state H }"
        runs = {"STATEMATE": "a X b Y a", "UML SCXML": "a X b Z a X", "LOTOS": "a X b Y refuses a | a X b Z a X"}
        self.expect(model, "a b a", runs)

    def test_sync(self):
        operands = """{
            state A { on a { send X } on c { send Z } }
            state B { state B1 { on b goto B2 } state B2 { on a goto B1 { send Y } } }
        }"""
        self.expect("sync " + operands, "a b a c", {"STATEMATE UML SCXML": "a b a X Y c Z", "CSP LOTOS": "refuses a"})
        self.expect("sync " + operands, "b a c", {"CSP LOTOS": "b a X Y c Z"})
        self.expect("sync on a, c " + operands, "b a c", {"STATEMATE UML": "b a X Y c", "LOTOS": "b a X Y refuses c"})

    def test_rendezvous(self):
        model = """rendezvous on r {
            state A { on a { send r(2); send X } on c { send r(3) } }
            state B { state B1 { on b goto B2 } state B2 { on r(v) when v < 3 goto B1 { send N(v) } } }
        }"""
        self.expect(model, "a b c a", {"STATEMATE UML RSML": "a b c a X N(2)", "CCS CSP": "refuses a"})
        self.expect(model, "b a b c", {"CCS CSP": "b a X N(2) b refuses c"})

    def test_a_rendezvous_has_one_receiver(self):
        model = """rendezvous on r {
            state A { on a { send r(0) } }
            simultaneous { state B { on r(_) { send X } } state C { on r(_) { send Y } } }
        }"""
        self.expect(model, "a", {"STATEMATE UML CCS": "a X | a Y"})

    def test_priority_comes_before_synchronisation(self):
        model = "rendezvous on r { state A { on a priority 1 { send r(0) } on a { send X } } state B }"
        self.expect(model, "a", {"UML": "a", "CCS": "refuses a", "CCS, pri = none": "a X"})

    def test_transition_systems_move_by_themselves(self):
        model = "parallel { state A { when n == 0 { n := 1; send X } } state B { when n < 2 { n := 2; send Y } } }"
        self.expect(model, "", {"BTS CCS": "X Y | Y"})


class Firings(MachineCase):
    def test_exits_then_the_transition_then_entries(self):
        model = """
        state P { exit { send N(1) } state A { exit { send N(0) } on a goto B { send X } } }
        state Q { entry { send N(2) } state C state B { entry { send N(3) } } }"""
        self.expect(model, "a", {"UML SCXML SDL": "a N(0) N(1) X N(2) N(3)", "STATEMATE": "a X N(3)"})

    def test_a_state_is_active_in_its_own_actions(self):
        model = """
        state S { exit { if In(S) { send X } } on a goto T { if In(S) or In(T) { send Y } } }
        state T { entry { if In(T) { send Z } } }"""
        self.expect(model, "a", {"UML STATEMATE": "a X Z"})

    def test_several_targets(self):
        model = """
        state S { on a goto A2, B2 }
        parallel {
            state A { state A1 { entry { send N(1) } } state A2 { entry { send X } } }
            state B { state B1 { entry { send N(1) } } state B2 { entry { send Y } } }
            state C { state C1 { entry { send Z } } }
        }"""
        self.expect(model, "a", {"UML SCXML": "a X Y Z"})

    def test_conflicting_picks(self):
        model = """
        parallel P { on a goto Q { send Z } state A { on a goto Q { send X } } state B { on a goto Q { send Y } } state C }
        state Q"""
        self.expect(model, "a", {"SCXML": "a X", "UML": "a X | a Y", "STATEMATE": "a X | a Y | a Z"})

    def test_shallow_and_deep_history(self):
        model = """
        state Q { on c goto H }
        state P {
            on b goto Q
            %s H goto R
            state A { entry { send Z } }
            state R { state R1 { entry { send X } on a goto R2 } state R2 { entry { send Y } } }
        }"""
        self.expect(model % "history", "c a b c", {"UML STATEMATE SCXML": "c X a Y b c X"})
        self.expect(model % "deep history", "c a b c", {"UML STATEMATE SCXML": "c X a Y b c Y"})

    def test_deferred_events_come_back_in_order_and_first(self):
        model = """
        input d(0..1)
        state S { defer d; on a goto T { send e } }
        state T { on d(v) { send N(v) } on e { send X } }"""
        runs = "d(1) d(0) a N(1) N(0) X"
        self.expect(model, "d(1) d(0) a", {"UML, queue_size = 3": runs, "SDL, queue_size = 3": runs})

    def test_too_many_deferred_events(self):
        self.expect("state S { defer a }", "a a a", {"UML, queue_size = 2": "a a a runtime_error"})

    def test_an_input_can_come_before_a_timer_that_is_due(self):
        model = "state S { after 20 ms goto T { send X } on a goto T { send Y } } state T { after 30 ms goto U } state U"
        self.expect(model, "elapse(10) a", {"UML STATEMATE SCXML": "elapse(10) a Y"})
        waited = "elapse(10) elapse(10)"
        self.expect(model, f"{waited} a", {"UML STATEMATE SCXML": f"{waited} a Y | {waited} X a"})
        self.expect(model, f"{waited} elapse(10)", {"UML STATEMATE CCS": f"{waited} X elapse(10)"})

    def test_leaving_a_state_stops_its_timer(self):
        model = "state S { after 2 s { send X } after 1 s { send Y } on a goto S }"
        tick = "elapse(1000)"
        self.expect(model, f"{tick} a {tick} b", {"UML": " | ".join(
            f"{tick} {first}a {tick} {rest}" for first in ["", "Y "] for rest in ["b", "Y b", "b Y"]
        )})  # fmt: skip

    def test_time_passes_only_for_a_timer_where_inputs_are_refused(self):
        model = "state S { after 5 ms goto T } state T"
        self.expect(model, "elapse(5) elapse(5)", {"UML": "elapse(5) elapse(5)", "CCS": "elapse(5) refuses elapse(5)"})

    def test_forty_regions_take_one_step(self):
        region = "state R[i: 0..39] { state Off { on a goto On { n := 1 } } state On }"
        self.write("m.machine", f"{HEAD}simultaneous {{ {region} }}")
        self.write("run.trace", lines("a"))
        answer = self.answer("simulate", "m.machine", "--semantics", "STATEMATE", "--trace", "run.trace")
        self.assertEqual(answer["configurations"][-1], [f"R[{i}].On" for i in range(40)])


class Errors(MachineCase):
    def failure(self, model, semantics="UML"):
        """The trace without `tau`, and the text, of a `check` that must fail though its property holds."""
        arguments = [self.write("m.machine", HEAD + model), "--semantics", semantics, "--property", "always true"]
        failed = [one for one in self.answer("check", *arguments, status=FAIL)["results"] if one["verdict"] == "fail"]
        done = self.lockstep("check", *arguments, status=FAIL)
        return [label for label in failed[0]["trace"] if label != "tau"], done.stdout + done.stderr

    def test_each_kind_of_error_ends_the_run(self):
        for declaration, action, words in [
            ("", "n := n + 4", "the value 4 is not in 0..3"),
            ("", "send N(n - 1)", "the value -1 is not in 0..3"),
            ("", "n := 1 / n", "divisor"),
            ("var v: array[1..2] of bool", "v[n] := true", "the index 0 is not in 1..2"),
            ("var v: list[1] of bool", "v := tail(v)", "the list is empty"),
            ("var v: list[1] of bool = [true]", "v := append(v, true)", "the list is full"),
            ("type T = P | Q(f: 0..3)\nvar v: T", "n := v.f", "no field 'f'"),
            ("", "send e; send e; send e", "queue_size"),
        ]:
            with self.subTest(action=action):
                model = f"{declaration}\nstate S {{ on a {{ send X; {action} }} on e {{}} }}"
                self.expect(model, "a a", {"UML, queue_size = 2": "a runtime_error refuses a"})
                trace, text = self.failure(model, "UML, queue_size = 2")
                self.assertEqual(trace[0], "a")
                self.assertIn(words, text)

    def test_a_racing_write_is_named(self):
        self.assertIn("two regions write 'n'", self.failure(RACE, "UML, resolve = error")[1])

    def test_a_guard_with_an_error_counts_as_true(self):
        model = "state S { on a when 1 / n == 1 { send X } on b when 1 / n == 1 { send X } on b priority 1 { send Y } }"
        self.expect(model, "b a", {"UML STATEMATE": "b Y a runtime_error", "UML, en_cond = true": "b Y a X"})

    def test_an_error_at_the_beginning_is_bad_input(self):
        mistake = self.mistake("explore", self.write("m.machine", HEAD + "state S { entry { n := n - 1 } }"))
        self.assertEqual((mistake["line"], mistake["column"]), (5, 24))
        self.assertIn("when the machine starts", mistake["message"])

    def test_a_macro_step_that_never_ends(self):
        model = "state S { on a goto T } state T { goto U } state U { goto T }"
        for semantics in ["UML", "STATEMATE", "SCXML"]:
            self.assertEqual(self.failure(model, semantics)[0], ["a"])
        for semantics in ["Harel", "SCR", "CCS"]:
            self.lockstep("check", "m.machine", "--semantics", semantics, "--property", "always true")
