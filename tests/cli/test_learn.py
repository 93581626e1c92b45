"""`learn`, and Mealy machines in `.dot`."""

import json
import random
import shlex
import sys

from support import FAIL, INCONCLUSIVE, PASS, Case, lines

# Follows machine.json, and adds a byte to the file `count` for each input.
PROGRAM = """\
import json, sys
machine, state, seen = json.load(open("machine.json")), 0, 0
count = open("count", "ab", buffering=0)
if "greets" in sys.argv:
    print("hello", flush=True)
for line in sys.stdin:
    line = line.strip()
    outputs = [line]
    if line == "#reset":
        state = 0
        outputs += ["hello"] * ("greets" in sys.argv)
    elif line != "#sync":
        seen += count.write(b".")
        outputs, state = machine[state][line]
        if seen > 20 and "quits" in sys.argv:
            sys.exit("out of paper")
        if seen > 20 and "drifts" in sys.argv:
            outputs = ["drift"]
    print(*outputs, sep="\\n", flush=True)
"""
TOGGLE = [{"a": (["on"], 1), "b": ([], 0)}, {"a": (["off", "click"], 0), "b": (["on"], 1)}]


def random_machine(seed):
    r = random.Random(seed)
    size, inputs = r.randint(1, 12), ["a", "b/c", "d(1, 2)"][: r.randint(1, 3)]
    replies = [[], ["x"], ["x", "y / z"], ["back\\n", 'a "quote"']][: r.randint(2, 4)]
    return [{name: (r.choice(replies), r.randrange(size)) for name in inputs} for _ in range(size)]


def as_aut(machine):
    edges, states = [], len(machine)
    for source, row in enumerate(machine):
        for name, (outputs, target) in row.items():
            stops = [source, *range(states, states + len(outputs)), target]
            states += len(outputs)
            edges += zip(stops, ["?" + name, *("!" + output for output in outputs)], stops[1:])
    return lines(f"des (0,{len(edges)},{states})", *(f'({s},"{label}",{t})' for s, label, t in edges))


class Learn(Case):
    def learn(self, machine, *options, quirk="", status=PASS):
        self.write("machine.json", json.dumps(machine))
        self.write("inputs.txt", lines(*machine[0]))
        self.write("count", "")
        program = shlex.join([sys.executable, "-S", self.write("program.py", PROGRAM), quirk])
        return self.answer("learn", "--sut", program, "--inputs", "inputs.txt", "-o", "l.dot", *options, status=status)

    def assert_learned(self, machine):
        self.lockstep("compare", "l.dot", self.write("m.aut", as_aut(machine)), "--by", "strong")

    def test_random_machines(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                machine = random_machine(seed)
                answer = self.learn(machine, "--sync", "--effort", "100", "--seed", str(seed))
                self.assert_learned(machine)
                self.assertLessEqual(answer["states"], len(machine))
                self.assertEqual(answer["symbols"], len(self.read("count")))
                self.assertGreaterEqual(answer["test_symbols"], 100 * answer["transitions"])

    def test_a_state_that_differs_from_a_sink_in_one_input(self):
        sink = {name: (["closed"], 2) for name in "abcd"}
        start = {name: (["alert"], 2) for name in "abc"} | {"d": (["ok"], 1)}
        machine = [start, sink | {"d": (["ok"], 2)}, sink]
        for seed in range(5):
            with self.subTest(seed=seed):
                self.learn(machine, "--sync", "--effort", "100", "--seed", str(seed))
                self.assert_learned(machine)

    def test_a_seed_repeats_a_run(self):
        first, second = (self.learn(random_machine(5), "--sync", "--effort", "5", "--seed", "7") for _ in range(2))
        self.assertEqual(first, second)

    def test_without_sync(self):
        self.learn(TOGGLE, "--effort", "1", "--startup-timeout", "1s")
        self.assert_learned(TOGGLE)

    def test_a_budget_is_kept_and_leaves_a_hypothesis(self):
        for budget in [1, 2, 7, 30, 200]:
            answer = self.learn(TOGGLE, "--sync", "--budget", str(budget), status=INCONCLUSIVE)
            self.assertEqual(answer["symbols"], len(self.read("count")))
            self.assertLessEqual(answer["symbols"], budget)
            self.lockstep("explore", "l.dot")
        self.assert_learned(TOGGLE)

    def test_outputs_before_the_first_input(self):
        self.learn(TOGGLE, "--sync", "--effort", "10", quirk="greets")
        self.lockstep("simulate", "l.dot", "--steps", "!hello", "?a", "!on")

    def test_nondeterminism_is_shown_by_two_runs(self):
        answer = self.learn(TOGGLE, "--sync", quirk="drifts", status=FAIL)
        runs = answer["earlier_trace"], answer["trace"]
        self.assertNotEqual(*runs)
        self.assertEqual(*([label for label in run if label[0] == "?"] for run in runs))

    def test_a_program_that_quits(self):
        answer = self.learn(TOGGLE, "--sync", quirk="quits", status=FAIL)
        self.assertIn("out of paper", answer["error_output"])
        self.lockstep("explore", "l.dot")

    def test_mistakes(self):
        for inputs, output, message in [("\n", "l.dot", "no inputs"), ("!a", "l.dot", "!a"), ("a", "l.aut", "Mealy")]:
            mistake = self.mistake("learn", "--sut", "cat", "--inputs", self.write("i.txt", inputs), "-o", output)
            self.assertIn(message, mistake["message"])


class MealyFiles(Case):
    def test_dialects(self):
        self.write("m.aut", as_aut([{"a": (["x"], 1), "b": (["x"], 1)}, {"a": (["y / z"], 0)}]))
        there, back = 'p -> q [label="a/x"] p -> q [label=" b / x "]', 'q -> p [label="a/y / z"]'
        for body in [
            f"q; {there} {back}",
            f"{back} {there} p [color=red]",
            f"{back} {there} __start0 -> p",
            f"p -> q [label=<a | b<br />x>] {back}",
        ]:
            self.lockstep("compare", self.write("m.dot", f"digraph {{ {body} }}"), "m.aut", "--by", "strong")

    def test_other_graphs_are_refused(self):
        for text in [
            "",
            "digraph { p }",
            "digraph { p -> q }",
            'digraph { p -> q [label="a"] }',
            'graph { p -- q [label="a/x"] }',
            'digraph { p -> q [label="a/x"] p -> p [label="a/x"] }',
            "digraph { __start0 -> p __start0 -> q }",
            "digraph {} digraph {}",
        ]:
            mistake = self.mistake("explore", self.write("m.dot", text))
            self.assertEqual(mistake["file"], "m.dot")
            self.assertIn("no Mealy machine", mistake["message"])

    def test_a_syntax_error_has_a_line(self):
        good = self.write("good.dot", 'digraph {\np -> p [label="a/x"]\n}\n')
        mistake = self.mistake("compare", good, self.write("m.dot", "digraph {\np\n-> ]\n}"), "--by", "strong")
        self.assertEqual((mistake["file"], mistake["line"]), ("m.dot", 3))
