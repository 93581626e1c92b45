"""What the constructs of a `.machine` file expand to."""

import shlex

from support import ERROR, FAIL, Case, lines


class Machine(Case):
    def outputs(self, text, *inputs, options=()):
        """What the machine sends for these inputs."""
        done = self.lockstep("run", self.write("m.machine", text), *options, stdin=lines(*inputs))
        return [line for line in done.stdout.splitlines() if not line.startswith("#")]

    def verdicts(self, text, *options, status=0):
        results = self.answer("check", self.write("m.machine", text), *options, status=status)["results"]
        return {result["name"]: result["verdict"] for result in results}


class Triggers(Machine):
    def test_data_are_bound_ignored_or_compared(self):
        text = """
            type Temp = cold | hot
            input set(Temp, 0..3), pair(0..3, 0..3)
            output got(0..3), same, other
            var limit: 0..3 = 3
            state S {
                on set(hot, n) { send got(n) }
                on set(_, limit - 1) priority 1 { send other }
                on set(_, limit + 1) priority 2 { send other }
                on pair(n, n) { send same }
            }"""
        self.assertEqual(self.outputs(text, "set(hot, 1)", "set(cold, 1)", "set(hot, 2)"), ["got(1)", "other"])
        self.assertEqual(self.outputs(text, "pair(1, 2)", "pair(2, 2)"), ["same"])

    def test_a_variable_elsewhere_does_not_turn_a_name_into_a_test(self):
        text = "input set(0..3) output got(0..3) state A { on set(n) { send got(n) } } state B { var n: 0..3 }"
        self.assertEqual(self.outputs(text, "set(2)"), ["got(2)"])

    def test_indices_are_constants_names_or_wildcards(self):
        text = """
            input a[1..2][bool], b[0..1], c[0..1]
            output got(1..2, bool), any, second
            state S {
                on a[i][f] { send got(i, f) }
                on b[_] { send any }
                on c[2 - 1] { send second }
            }"""
        self.assertEqual(
            self.outputs(text, "a(2, false)", "a(1, true)", "b(0)", "b(1)", "c(0)", "c(1)"),
            ["got(2, false)", "got(1, true)", "any", "any", "second"],
        )

    def test_and_or_and_not(self):
        text = """
            semantics STATEMATE { inputs = several }
            input a, b, c[0..1]
            output both, either
            parallel { state S { on a and b and not c { send both } } state T { on a or c[1] { send either } } }"""
        for inputs, sent in [("a b", ["both", "either"]), ("a b c(0)", ["either"]), ("b", []), ("c(1)", ["either"])]:
            with self.subTest(inputs):
                self.assertEqual(sorted(self.outputs(text, *inputs.split(), "react")), sent)

    def test_a_prefix_matches_only_if_the_semantics_says_so(self):
        text = "input door.open, door.shut.hard, doorbell output seen state S { on door { send seen } }"
        inputs = ["door.open", "doorbell", "door.shut.hard"]
        self.assertEqual(self.outputs(text, *inputs, options=["--semantics", "SCXML"]), ["seen"] * 2)
        self.assertIn("matching = prefix", self.mistake("explore", "m.machine")["hint"])

    def test_done_waits_for_all_regions(self):
        text = """
            input a, b output over
            parallel Job {
                on done goto Rest { send over }
                state A { state Busy { on a goto End } final End }
                state B { state Busy { on b goto End } final End }
            }
            state Rest"""
        for completion in ["condition", "event"]:
            with self.subTest(completion):
                options = ["--semantics", f"completion = {completion}"]
                self.assertEqual(self.outputs(text, "a", "a", options=options), [])
                self.assertEqual(self.outputs(text, "b", "a", "a", options=options), ["over"])

    def test_a_timer_restarts_on_entry_only(self):
        text = """
            const DELAY = 2
            input stay, again output ring
            state S { after DELAY s goto T { send ring }  on stay {}  on again goto S }
            state T { after 500ms goto S { send ring } }"""
        self.assertEqual(self.outputs(text, "#elapse 1500", "stay", "#elapse 500"), ["ring"])
        self.assertEqual(self.outputs(text, "#elapse 1500", "again", "#elapse 1500"), [])
        self.assertEqual(self.outputs(text, "#elapse 2500"), ["ring", "ring"])

    def test_an_array_of_the_environment_has_an_input_for_each_element(self):
        text = """
            environment level: array[1..2] of array[bool] of 0..3
            input ask output told(0..3, 0..3)
            state S { on ask { send told(level[1][true], level[2][false]) } }"""
        self.assertEqual(self.outputs(text, "level(2, false, 3)", "level(1, true, 1)", "ask"), ["told(1, 3)"])


class Actions(Machine):
    def test_a_send_picks_its_member_from_variables(self):
        names = [f"v{i}" for i in range(40)]
        text = f"""
            type Name = {" | ".join(names)}
            input number(-20..20), name(Name) output n[-20..20][bool], v[Name]
            state S {{ on number(i) {{ send n[i][i > 0] }} on name(x) {{ send v[x] }} }}"""
        numbers = range(-20, 21)
        self.assertEqual(
            self.outputs(text, *(f"number({i})" for i in numbers), *(f"name({name})" for name in names)),
            [f"n({i}, {str(i > 0).lower()})" for i in numbers] + [f"v({name})" for name in names],
        )

    def test_an_index_out_of_range_is_an_error_step(self):
        for high in [0, 2]:
            text = f"input go(0..3) output o[0..{high}] state S {{ on go(i) {{ send o[i] }} }}"
            self.assertEqual(self.outputs(text, f"go({high})"), [f"o({high})"])
            trace = self.answer("simulate", "m.machine", "--steps", "go(3)", "runtime_error")["trace"]
            self.assertEqual(trace[-1], "runtime_error")

    def test_places_loops_and_conditionals(self):
        text = """
            input bump(0..2) output total(0..99)
            var cells: array[0..2] of record { n: 0..9, seen: bool }
            var t: 0..99
            state S {
                on bump(i) {
                    cells[i].n += 2; cells[i].n -= 1; cells[i].seen := true
                    t := 0
                    for k in 0..2 {
                        if k == 0 { t += cells[k].n } else if cells[k].seen { t += 10 * cells[k].n } else { t += 3 }
                    }
                    send total(t)
                }
            }"""
        self.assertEqual(self.outputs(text, "bump(0)", "bump(2)", "bump(2)"), ["total(7)", "total(14)", "total(24)"])


class States(Machine):
    def test_initial_states_history_and_local_transitions(self):
        text = """
            input in_, out_, back, next, reset output a, b, c, left
            state Work {
                exit { send left }
                on out_ goto Rest
                on reset goto A
                state A { entry { send a } on next goto B }
                initial state B { entry { send b } }
                state C { entry { send c } }
                history H goto C
            }
            initial state Rest { on in_ goto Work  on back goto H }"""
        self.assertEqual(self.outputs(text, "back"), ["c"])
        self.assertEqual(self.outputs(text, "in_", "reset", "out_", "back"), ["b", "a", "left", "a"])

    def test_several_targets(self):
        text = """
            input go output a, b
            state Off { on go goto L.Y, R.Y }
            ordered {
                state L { state X state Y { entry { send a } } }
                state R { state X state Y { entry { send b } } }
            }"""
        self.assertEqual(self.outputs(text, "go"), ["a", "b"])

    def test_each_instance_has_its_own_variables_and_internal_events(self):
        text = """
            input poke[0..1] output count(0..1, 0..9)
            component Cell(i: 0..1, step: 1..5) {
                var n: 0..9
                internal tell
                on poke[i] { n += step; raise tell }
                on tell { send count(i, n) }
            }
            parallel { state cell[k: 0..1] = Cell(k, k + 2) }"""
        self.assertEqual(
            self.outputs(text, "poke(0)", "poke(1)", "poke(0)"), ["count(0, 2)", "count(1, 3)", "count(0, 4)"]
        )

    def test_a_copy_with_a_false_guard_may_name_what_does_not_exist(self):
        text = """
            input up output at(0..2)
            state floor[i: 0..2] { entry { send at(i) } on up when i < 2 goto floor[i + 1] }"""
        self.assertEqual(self.outputs(text, "up", "up", "up"), ["at(0)", "at(1)", "at(2)"])

    def test_names_are_the_shortest_unique_paths(self):
        self.write(
            "m.machine",
            """input go
               component Car { state Outer { state On { on go goto On } } }
               parallel { state car[i: 0..1] = Car  state Lamp { state Lit } }""",
        )
        configurations = self.answer("simulate", "m.machine", "--steps", "go")["configurations"]
        self.assertEqual(sorted(configurations[0]), ["Lit", "car[0].On", "car[1].On"])

    def test_the_words_of_the_grammar_can_be_names(self):
        text = """
            input on, exit, done output send, entry(0..3)
            var state, for, input: 0..3
            state choice { on on goto final { state := 1; for += 2 input := for send send } }
            state final { on done { send entry(state + input) } on exit goto choice }"""
        self.assertEqual(self.outputs(text, "on", "done"), ["send", "entry(3)"])

    def test_a_property_ends_before_the_next_member(self):
        text = """
            type Axis = X | F
            var axis: Axis
            property p: always axis == X
            input go
            property q: mcf <true* . go> true  % in the words of mCRL2
            property r: reachable G
            state S { on go goto G }
            property s: always G or S state G { on go goto S }"""
        self.assertEqual(set(self.verdicts(text).values()), {"pass"})


class Files(Machine):
    def test_an_import_is_read_once_from_the_folder_of_its_file(self):
        (self.folder / "lib").mkdir()
        self.write("lib/types.machine", "type Id = 0..N - 1\ninput go output id(Id)")
        self.write("lib/parts.machine", 'import "types.machine"\ncomponent Part(i: Id) { on go { send id(i) } }')
        text = 'const N = 2 import "lib/parts.machine" import "lib/../lib/types.machine" state P = Part(N - 1)'
        self.assertEqual(self.outputs(text, "go"), ["id(1)"])
        self.assertEqual(self.outputs(text, "go", options=["--set", "N=5"]), ["id(4)"])

    def test_set_keeps_the_type_of_a_constant(self):
        text = """
            type Mode = slow | fast
            const n = 1 const small: 0..3 = 1 const flag = false const mode = slow
            input go output o(-9..9, 0..3, bool, Mode)
            state S { on go { send o(n, small, flag, mode) } }"""
        options = ["--set=n=-4", "--set", "small = 1 + 2", "--set", "flag=true", "--set", "mode=fast"]
        self.assertEqual(self.outputs(text, "go", options=options), ["o(-4, 3, true, fast)"])
        for setting, message in [
            ("n=true", "needs a number"),
            ("flag=1", "needs Boolean"),
            ("small=4", "needs a value in 0..3"),
            ("mode=quick", "unknown name 'quick'"),
            ("smal=1", "no constant 'smal'"),
            ("Mode=1", "no constant 'Mode'"),
            ("n", "expected '='"),
            ("n=1,flag=true", "unexpected ','"),
        ]:
            with self.subTest(setting):
                mistake = self.mistake("explore", "m.machine", "--set", setting)
                self.assertIn(message, mistake["message"])
                self.assertEqual(mistake["file"], "--set")
        self.assertIn("set twice", self.mistake("explore", "m.machine", "--set=n=1", "--set=n=2")["message"])

    def test_options_are_refused_where_they_mean_nothing(self):
        self.write("m.machine", "state S")
        for arguments, message in [
            (["m.pedal", "--set", "N=1"], "--set is not supported"),
            (["m.pedal", "--semantics", "UML"], "--semantics is not supported"),
            (["m.machine", "--range", "x=0..1"], "only for .scxml"),
            (["m.machine", "--semantics", "UML", "--semantics", "SDL"], "more than once"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.mistake("explore", *arguments)["message"])
        self.assertIn("needs a MODEL", self.mistake("test", "--suite", "s", "--sut", "cat", "--set", "N=1")["message"])

    def test_a_replay_has_the_options(self):
        self.write("m.machine", "const N = 0 input go(0..N) var x: 0..9 state S { on go(n) { x := n } }")
        options = ["--set", "N=2", "--semantics", "RSML, queue_size = 2"]
        result = self.answer("check", "m.machine", *options, "--property", "always x < 2", status=FAIL)["results"][0]
        replay = shlex.split(result["replay"])
        self.assertLessEqual(set(options), set(replay))
        self.execute(replay, 0)
        self.assertIn("go(2)", self.execute([word for word in replay if word not in options], ERROR).stderr)
