"""HALL, as examples/hall/hall.lang defines it, under every command."""

import shlex
import sys

from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, PASS, XRAY, Case, lines

HALL = XRAY.parent / "hall"
LANGUAGE = ["--language", str(HALL / "hall.lang")]
TIMER, PANEL = str(HALL / "timer.hall"), str(HALL / "panel.hall")
NATURALS = (HALL / "timer.hall").read_text().partition("input tick")[0]
FIRST_LINE = NATURALS.count("\n") + 1


def program(name):
    return ["--sut", shlex.join([sys.executable, "-B", str(HALL / name)]), "--sync"]


def player(model):
    return ["--sut", shlex.join([LOCKSTEP, "run", model, *LANGUAGE]), "--sync"]


class HallCase(Case):
    def model(self, text):
        return self.write("m.hall", NATURALS + text)

    def changed(self, model, old, new):
        text = (HALL / model).read_text()
        self.assertIn(old, text)
        return self.write("changed.hall", text.replace(old, new))

    def outputs(self, model, *inputs):
        return self.lockstep("run", model, *LANGUAGE, stdin=lines(*inputs)).stdout.splitlines()

    def suite(self, model, intentions):
        return self.lockstep("suite", model, str(intentions), *LANGUAGE).stdout.splitlines()


class Timer(HallCase):
    def test_has_the_five_tests_of_the_paper(self):
        expected = ["<tick> " * n + f"<mark with time({n})>" for n in range(1, 6)]
        self.assertEqual(self.suite(TIMER, HALL / "timer.satel"), expected)

    def test_intentions_have_the_inputs_that_the_other_commands_have(self):
        text = "input put(Nat) output got(Nat) component C { on put(n) do emit got(n) }"
        model = self.write("m.hall", NATURALS.replace("bound 10", "bound 1") + text)
        intentions = self.write("i.satel", "intention I; var n: Nat; n < 5 => <put(n) with _> in I;")
        self.assertEqual(self.suite(model, intentions), ["<put(0) with got(0)>", "<put(1) with got(1)>"])
        self.write("m.hall", NATURALS.replace("bound 10", "") + text)
        self.assertIn("up to the bound 10", self.answer("check", model, *LANGUAGE)["warnings"][0]["message"])

    def test_its_suite_passes_the_timer_and_catches_the_faulty_one(self):
        self.lockstep("suite", TIMER, str(HALL / "timer.satel"), *LANGUAGE, "-o", "t.suite")
        self.lockstep("test", "--suite", "t.suite", *program("timer.py"))
        done = self.lockstep("test", "--suite", "t.suite", *program("faulty_timer.py"), status=FAIL)
        self.assertIn("Expected time(4), but got time(0)", done.stdout)

    def test_is_tested_without_a_suite(self):
        self.lockstep("test", TIMER, *LANGUAGE, *program("timer.py"), "--complete", "1")
        answer = self.answer("test", TIMER, *LANGUAGE, *program("faulty_timer.py"), status=FAIL)
        self.assertEqual(answer["trace"], ["tick"] * 4 + ["mark", "time(0)"])

    def test_rings_once_at_ten(self):
        self.assertEqual(self.outputs(TIMER, *["tick"] * 12, "mark", "mark"), ["alarm", "time(10)", "time(0)"])
        self.lockstep("check", TIMER, *LANGUAGE, "--property", "always (Timer == Ringing) == (Timer.count == 10)")

    def test_is_explored_reduced_and_compared(self):
        # Eleven counts at rest, the same before their time is told, and one before the alarm.
        self.assertEqual(self.answer("explore", TIMER, *LANGUAGE)["states"], 23)
        self.lockstep("reduce", TIMER, *LANGUAGE, "--by", "strong", "-o", "small.aut")
        self.lockstep("compare", TIMER, "small.aut", *LANGUAGE, "--by", "strong")
        deaf = self.changed("timer.hall", " do emit alarm", "")
        self.lockstep("compare", TIMER, deaf, *LANGUAGE, "--by", "strong", status=FAIL)
        self.lockstep("crosscheck", TIMER, *LANGUAGE, "--artifact", "small.aut")
        self.lockstep("crosscheck", deaf, *LANGUAGE, "--artifact", "small.aut", status=FAIL)


class Panel(HallCase):
    def test_has_its_properties_unless_the_crate_lets_any_level_pass(self):
        self.lockstep("check", PANEL, str(HALL / "panel.props"), *LANGUAGE)
        careless = self.changed("panel.hall", "command(c, limit(c))", "command(c, n)")
        done = self.lockstep("check", careless, str(HALL / "panel.props"), *LANGUAGE, status=FAIL)
        self.assertIn("fail  within_limits", done.stdout)

    def test_handlers_end_rewrite_and_turn_messages(self):
        inputs = ["request(inner, 1)", "key", "request(inner, 9)", "request(outer, 2)", "overcurrent(outer)"]
        self.assertEqual(
            self.outputs(PANEL, *inputs),
            ["refused", "level(inner, 4)", "level(outer, 2)", "siren(true)", "level(inner, 0)", "level(outer, 0)"],
        )

    def test_a_step_shows_its_derivation(self):
        done = self.lockstep("simulate", PANEL, *LANGUAGE, "--steps", "request(inner, 1)", "--derivations")
        for rule in ["Receive", "Fire", "Advance", "Emits"]:
            self.assertIn(f" {rule}: ", done.stdout)

    def test_subuniformity_finds_the_level_above_the_limit(self):
        levels = [test for test in self.suite(PANEL, HALL / "panel.satel") if test.count("<") == 2]
        self.assertEqual(len(levels), 3)
        self.lockstep("suite", PANEL, str(HALL / "panel.satel"), *LANGUAGE, "-o", "p.suite")
        self.lockstep("test", "--suite", "p.suite", *player(PANEL))
        for old, new in [("command(c, limit(c))", "command(c, n)"), ("from Alarm to Normal", "from Alarm")]:
            self.lockstep("test", "--suite", "p.suite", *player(self.changed("panel.hall", old, new)), status=FAIL)

    def test_the_compiled_rules_agree_with_the_interpreter(self):
        self.lockstep("crosscheck", PANEL, *LANGUAGE)


class Meaning(HallCase):
    def test_a_transition_reads_the_old_data_and_may_set_those_of_others(self):
        model = self.model(
            "input swap output is_now(Nat, Nat, Bool)\n"
            "component A { data a: Nat = 1\n"
            "  on swap set a := B.b, B.b := a, B is Used do emit is_now(a, B.b, B is Used)\n"
            "  component B { data b: Nat = 1 + 1 states Fresh, Used } }"
        )
        self.assertEqual(self.outputs(model, "swap", "swap"), ["is_now(1, 2, false)", "is_now(2, 1, true)"])

    def test_a_message_stops_at_end_and_is_lost_in_a_stuck_handler(self):
        model = self.model(
            "input go(Nat) output at(Nat) message m(Nat)\n"
            "component A { on go(n) do send m(n) down, emit at(0)\n"
            "  component B { on m(n) do emit at(1)\n"
            "    handler m(n) { states S, E end, C continue  from S to E when n == 1  from S to C when n > 1 }\n"
            "    component C { on m(n) do emit at(2) } } }"
        )
        for number, places in enumerate([[0], [1, 0], [1, 2, 0]]):
            self.assertEqual(self.outputs(model, f"go({number})"), [f"at({place})" for place in places])

    def test_values_of_a_recursive_sort_are_listed_up_to_its_bound(self):
        model = self.model(
            "algebra Lists { sort List = nil | cons(Bool, List) bound 2  variable b: Bool  variable l: List\n"
            "  operation trues(List): Nat  equation trues(nil) = 0\n"
            "  equation trues(cons(b, l)) = trues(l) + 1 when b  equation trues(cons(b, l)) = trues(l) }\n"
            "input put(List) output has(Nat) component A { on put(all) do emit has(trues(all)) }"
        )
        self.assertEqual(self.answer("explore", model, *LANGUAGE)["transitions"], (1 + 2 + 4) + 3)
        self.assertEqual(self.outputs(model, "put(cons(true, cons(false, nil)))"), ["has(1)"])

    def test_an_unbounded_model_works_on_demand(self):
        model = self.model(
            "input tick input mark output time(Nat)\n"
            "component A { data n: Nat = 0  on tick set n := n + 1  on mark do emit time(n) }"
        )
        self.lockstep("explore", model, *LANGUAGE, status=INCONCLUSIVE)
        self.lockstep("check", model, *LANGUAGE, "--property", "reachable A.n == 3", status=PASS)
        late = self.write("late.satel", f"intention Late; {'<tick> ' * 12}<mark with _> in Late;")
        self.assertEqual(self.suite(model, late), ["<tick> " * 12 + "<mark with time(12)>"])

    def test_what_has_no_end_or_no_value_is_an_error(self):
        for text, message in [
            ("component A { on go do send m down  on m do send m down  component B { on m do send m up } }", "to rest"),
            ("component A { on go when never(1) }", "no equation of the model applies to never(1)"),
            ("component A { on go when ever(1) }", "does not end"),
        ]:
            model = self.model(
                "algebra B { operation never(Nat): Bool  operation ever(Nat): Bool\n"
                "  equation ever(x) = ever(succ(x)) }\n"
                f"input go message m {text}"
            )
            self.assertIn(message, self.mistake("explore", model, *LANGUAGE)["message"])


class Mistakes(HallCase):
    def test_each_is_reported_at_its_place(self):
        """A `^` marks the place."""
        events = "input go(Nat) output said(Nat) message m "
        rest = events + "component A { on go(n) }"
        algebras = {
            "sort ^Nat = other": "the sort 'Nat' is declared twice",
            "sort S = s(^Colour)": "unknown sort 'Colour'",
            "sort ^S = s(S)": "the sort 'S' has no values",
            "operation ^zero: Nat": "'zero' is declared twice",
            "equation ^succ(x) = x": "the left side of an equation must apply an operation",
            "equation ^x + x = x": "'x' stands twice on the left side",
            "equation x + 1 = ^y": "the variable 'y' has no value here",
            "equation x + 1 = ^true": "expected a value of sort Nat, but this has sort Bool",
        }
        members = {
            "data d: Nat = ^A.d": "an equation or an initial value cannot read data",
            "states S on m to ^T": "'A' has no state 'T'",
            "on ^said(n)": "'said' is no input and no message",
            "on ^go": "'go' takes (Nat), but has 0 arguments",
            "on m when ^k": "unknown name 'k'",
            "on m when ^B is S": "unknown component 'B'",
            "on m when ^succ(1, 2) == 1": "'succ' takes (Nat), but has 2 arguments",
            "on m when 1 == ^true": "expected a value of sort Nat, but this has sort Bool",
            "on m set ^zero := 1": "only a datum can be set",
            "on m do emit said(^true)": "expected a value of sort Nat, but this has sort Bool",
            "on m do send ^said(1) up": "'said' is no message",
            "on m do ^turn up": "only a handler can turn a message",
            "handler m { states S from S to ^T }": "this handler has no state 'T'",
            "handler m { states S, T end from S to T when ^n }": "unknown name 'n'",
            "component ^A { }": "the component 'A' is declared twice",
        }
        cases = {f"algebra B {{ {text} }} {rest}": message for text, message in algebras.items()}
        cases |= {f"{events} component A {{ {text} }}": message for text, message in members.items()}
        for text, message in cases.items():
            with self.subTest(text):
                done = self.lockstep("check", self.model(text.replace("^", "")), *LANGUAGE, status=ERROR)
                self.assertIn(f"m.hall:{FIRST_LINE}:{text.index('^') + 1}: error: {message}\n", done.stderr)
