"""`lockstep suite MODEL INTENTIONS`: what each notation offers to intentions, and where the tests go."""

import shlex
import signal

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, LOCKSTEP, PASS, PATIENCE, STANDBY, XRAY, Case, lines, switches

EXAMPLES = XRAY.parent
WALKS = "helper Any; intention Walks; var t: formula; T in Any; t in Any => <_ with _> . t in Any;\n"
JOBS = """\
semantics UML
const LIMIT = 2
type Level = 0..3
type Way = up | down
type Job = record { floor: Level, way: Way }
type Order = stop | move(to: Level)
input set(Level), queue(Job), give(Order)
output high, low, took(Job)
function is_high(n: Level) = n > LIMIT
state Only {
    on set(n) { if is_high(n) { send high } else { send low } }
    on queue(job) { send took(job) }
    on give(order) when order == stop { send low }
}
"""


def walks(length):
    return WALKS + f"t in Any, nbEvents(t) == {length} => t in Walks;\n"


def aut(*edges):
    states = 1 + max(max(source, target) for source, _, target in edges)
    return lines(f"des (0,{len(edges)},{states})", *(f'({a},"{label}",{b})' for a, label, b in edges))


class IntentionSuites(Case):
    def formulas(self, model, intentions, *options):
        return self.lockstep("suite", str(model), self.write("i.satel", intentions), *options).stdout.splitlines()

    def run_on(self, model, *options, status=PASS):
        sut = shlex.join([LOCKSTEP, "run", str(model)])
        return self.answer("test", "--suite=s.suite", "--sut", sut, "--sync", *options, status=status)

    def test_each_notation_passes_its_own_suite(self):
        self.write("m.aut", aut((0, "?open door", 1), (1, "tau", 2), (2, "!say(a > b)", 3), (3, "!x, y", 0)))
        self.write("m.dot", 'digraph { __start0 -> s0; s0 -> s1 [label="a/x"]; s1 -> s0 [label="a/y"]; }')
        examples = ["machines/safe.machine", "scxml/shutter.scxml", "footswitch/footswitch.pedal"]
        for model in ["m.aut", "m.dot", *(str(EXAMPLES / name) for name in examples)]:
            with self.subTest(model=model):
                written = self.answer("suite", model, self.write("i.satel", walks(3)), "-o", "s.suite")
                self.assertEqual(written["tests"], len(self.formulas(model, walks(3))))
                self.assertEqual(self.run_on(model)["passed"], written["tests"])
                self.write("s.suite", lines(*self.formulas(model, walks(3))))
                self.assertEqual(self.run_on(model, model)["passed"], written["tests"])

    def test_the_examples_pass_on_their_models(self):
        for model in [XRAY / "handler.pedal", EXAMPLES / "machines" / "elevator.machine"]:
            written = self.answer("suite", str(model), str(model.with_suffix(".satel")), "-o", "s.suite")
            self.assertEqual((written["warnings"], self.run_on(model)["passed"]), ([], written["tests"]))

    def test_process_models_have_the_tests_of_their_equals(self):
        folder = EXAMPLES / "footswitch"
        self.assertCountEqual(
            self.formulas(folder / "footswitch.mcrl2", walks(3), "--outputs=output"),
            self.formulas(folder / "footswitch.pedal", walks(3)),
        )
        self.assertIn("an input or an output", self.mistake("suite", str(folder / "footswitch.mcrl2"), "i.satel")["message"])
        exposure = self.formulas(EXAMPLES / "poosl" / "exposure.poosl", walks(1))
        self.assertEqual([test.count("Pulse") for test in exposure], [2])

    def test_a_machine_lends_its_types_constants_and_functions(self):
        self.write("j.machine", JOBS)
        for axiom, wanted in [
            ("is_high(n) => <set(n) with _>", ["<set(3) with high>"]),
            ("<set(LIMIT - 1) with _>", ["<set(1) with low>"]),
            ("subuniformity(n) => <set(n) with _>", ["<set(0) with low>", "<set(3) with high>"]),
            ("floor(j) == 2, way(j) != up => <queue(j) with _>", ["<queue({floor: 2, way: down}) with took({floor: 2, way: down})>"]),
            ("<queue(Job(1, up)) with _>", ["<queue({floor: 1, way: up}) with took({floor: 1, way: up})>"]),
            ("<give(move(1))> <give(stop) with _>", ["<give(move(1))> <give(stop) with low>"]),
        ]:  # fmt: skip
            self.assertEqual(self.formulas("j.machine", f"intention I; var n: Level; var j: Job; {axiom} in I;"), wanted)

    def test_sorts_are_inferred_from_labels(self):
        self.write("m.aut", aut((0, "?put(red, 5)", 1), (0, "?put(blue, 10)", 1), (1, "!got(red)", 0)))
        text = "intention I; var c: put_1; var n: put_2; n * 2 < 30 => <put(c, n) with got(c)> in I;"
        self.assertEqual(self.formulas("m.aut", text), ["<put(red, 5) with got(red)>"])

    def test_labels_are_renamed_and_hidden(self):
        self.assertEqual(self.formulas("m.pedal", walks(1), "--rename=Press=Push,FR=Front"), ["<Push with output(Fluo, Front)>"])
        self.assertEqual(self.formulas("m.pedal", walks(1), "--hide=output"), ["<Press>"])

    def test_a_model_that_never_rests_is_refused(self):
        self.write("m.aut", aut((0, "?go", 1), (1, "!beat", 1)))
        message = self.mistake("suite", "m.aut", self.write("i.satel", walks(1)), "-o", "s.suite")["message"]
        self.assertIn("does not come to rest after 'go'", message)
        self.assertNotIn("s.suite", self.files())

    def test_an_error_of_a_machine_is_an_output_with_a_warning(self):
        self.write("e.machine", "semantics UML\ninput go\nvar n: 0..1 = 0\nstate A { on go { n += 1 } }\n")
        answer = self.answer("suite", "e.machine", self.write("i.satel", walks(2)))
        self.assertEqual(answer["suite"], "<go> <go with runtime_error>\n")
        self.assertIn("can reach an error", answer["warnings"][0]["message"])

    def test_a_language_without_a_composition_is_seen_through_its_labels(self):
        language = EXAMPLES / "pedal" / "pedal.lang"
        self.assertCountEqual(self.formulas("m.pedal", walks(3), f"--language={language}"), self.formulas("m.pedal", walks(3)))

    def test_the_suite_says_what_else_the_model_allows(self):
        self.write("m.aut", aut((0, "!ready", 1), (1, "?push", 2), (2, "!tea", 3), (2, "!coffee", 1)))
        text = "intention I; <push with tea> not <push with tea> in I;"
        self.assertEqual(
            self.formulas("m.aut", text, "--format=suite"),
            ["lockstep formulas 1", "start ready", "", "test I.1 <push with tea> not <push with tea>",
             "  at 1 <push with tea> or <push with coffee>", "  at 2 refused", "", "end"],
        )  # fmt: skip

    def test_negative_tests_come_on_request_and_catch_a_missing_guard(self):
        text = f"intention I; <Press with {FLUO}> in I; <Release with {STANDBY}> in I;"
        self.assertEqual(self.formulas("m.pedal", text), [f"<Press with {FLUO}>"])
        self.assertEqual(self.formulas("m.pedal", text, "--negative")[1:], [f"not <Release with {STANDBY}>"])
        written = self.answer("suite", "m.pedal", "i.satel", "--negative", "-o", "s.suite")
        self.assertEqual(written["intentions"], [{"name": "I", "tests": 2, "positive": 1, "negative": 1}])
        self.run_on("m.pedal")
        self.write("bad.pedal", self.read("m.pedal").replace("Release guard: Down and", "Release guard:"))
        self.assertEqual(self.run_on("bad.pedal", status=FAIL)["name"], "I.2")

    def test_tests_stream_from_a_model_of_any_size_until_the_reader_leaves(self):
        process = self.start("suite", self.write("big.pedal", switches(60)), self.write("i.satel", walks(9)))
        self.assertEqual(process.stdout.readline().count(b"<Flip"), 9)
        process.stdout.close()
        self.assertEqual((process.wait(PATIENCE), process.stderr.read()), (PASS, b""))

    def test_a_stop_leaves_whole_lines_and_no_file(self):
        arguments = ["suite", self.write("big.pedal", switches(60)), self.write("i.satel", walks(9))]
        process = self.start(*arguments)
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual((process.returncode, errors[:21]), (INCONCLUSIVE, b"inconclusive: stopped"))
        self.assertEqual({line[-3:] for line in (first + rest).splitlines(keepends=True)}, {b")>\n"})
        before = self.files()
        self.answer(*arguments, "--max-states=5k", "-o", "s.suite", status=INCONCLUSIVE)
        self.assertEqual(self.files(), before)

    def test_options_that_do_not_go_together_are_refused(self):
        self.write("i.satel", walks(1))
        for options in [["--negative"], ["i.satel", "--cover=rules"], ["i.satel", "--format=xml"], ["i.satel", "-o", "i.satel"]]:
            self.lockstep("suite", "m.pedal", *options, status=ERROR)
