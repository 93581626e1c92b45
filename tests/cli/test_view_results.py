"""What the page is told of properties, semantics and tests, and the pages that --html writes."""

import json
import random
import re
import shlex

from support import ERROR, FAIL, INCONCLUSIVE, LOCKSTEP, PASS, PEDAL, TO_DEADLOCK, counter, lines
from view_support import EXAMPLES, ViewCase

# Under STATEMATE the outer transition wins, and under UML the inner one.
NESTED = """\
semantics UML
input go, back
output inner, outer
state A {
    on go goto C { send outer }
    state B { on go goto D { send inner } }
    state D { on back goto B }
}
state C { on back goto A }
property stays_in: always not (C and go)
"""


def labels(evidence):
    return [step["label"] for step in evidence["run"]["steps"] if step["label"] != "tau"]


def verdicts(check):
    return {result["name"]: result["verdict"] for result in check["results"]}


def taken(coverage):
    return {number for number, rule in enumerate(coverage["rules"]) if rule["is_taken"]}


def program(model):
    return ["--sut", shlex.join([LOCKSTEP, "run", model]), "--sync"]


class Properties(ViewCase):
    def test_the_verdicts_are_those_of_check(self):
        for name in ["bridge", "lights"]:
            model = str(EXAMPLES / "machines" / f"{name}.machine")
            printed = self.answer("check", model)
            self.assertEqual(verdicts(self.view(model).ask("check")), verdicts(printed))

    def test_files_add_to_the_models_own_and_a_bad_one_is_named(self):
        good = self.write("a.props", "property up: reachable Down\n")
        bad = self.write("b.props", "property p: always Dwn\n")
        check = self.view("m.pedal", good, bad).ask("check")
        self.assertEqual(verdicts(check), {"no deadlock": "fail", "asked": "pass", "up": "pass"})
        self.assertEqual(labels(check["results"][0]["evidence"]), TO_DEADLOCK)
        self.assertEqual([one["place"]["file"] for one in check["diagnostics"] if one["severity"] == "error"], [2])

    def test_a_limit_leaves_it_undecided(self):
        check = self.view(self.write("m.pedal", counter(40)), "--timeout", "0.3").ask("check")
        self.assertEqual(verdicts(check), {"no deadlock": "inconclusive"})
        self.assertIn("time limit", check["extent"])


class Semantics(ViewCase):
    def test_each_preset_can_be_spelled_out_on_top_of_another(self):
        server = self.view(self.write("m.machine", "state A {}\n"))
        for preset in server.ask("menu")["presets"]:
            text = "; ".join(f"{name} = {value}" for name, value in preset["values"].items())
            self.assertEqual(server.ask("menu", semantics=f"SCR; {text}")["chosen"]["values"], preset["values"])

    def test_the_first_run_that_differs(self):
        server = self.view(self.write("m.machine", NESTED))
        self.assertEqual(server.ask("difference", semantics="UML; queue_size = 3")["verdict"], "pass")
        difference = server.ask("difference", semantics="STATEMATE")
        self.assertEqual(difference["verdict"], "fail")
        runs = [labels(side["evidence"]) for side in difference["sides"]]
        self.assertIn(runs, [[["go", "inner"], ["go"]], [["go"], ["go", "outer"]]])


class Coverage(ViewCase):
    def test_against_sets_of_states_on_random_machines(self):
        for seed in range(12):
            with self.subTest(seed=seed):
                self.compare_coverage(random.Random(seed), f"m{seed}.machine")

    def compare_coverage(self, chance, name):
        edges = sorted(
            (source, chance.choice("ab"), chance.choice(["", "x", "y"]), chance.randrange(4))
            for source in range(4)
            for _ in range(3)
        )
        edges = list(dict.fromkeys(edges))
        text = "input a, b\noutput x, y\n"
        for state in range(4):
            own = [f"on {i} goto S{t}" + (f" {{ send {o} }}" if o else "") for s, i, o, t in edges if s == state]
            text += f"state S{state} {{\n{lines(*own)}}}\n"
        suite, expected = ["lockstep suite 1"], set()
        for test in range(2):
            suite.append(f"test {test}")
            state, possible = 0, {0}
            for given in chance.choices("ab", k=3):
                ways = {s: [edge for edge in edges if edge[:2] == (s, given)] or [(s, given, "", s)] for s in range(4)}
                _, _, answer, state = chance.choice(ways[state])
                suite += [f"? {given}"] + [f"! {answer}"] * bool(answer)
                fitting = {edge for s in possible for edge in ways[s] if edge[2] == answer}
                expected |= {edges.index(edge) for edge in fitting if edge in edges}
                possible = {edge[3] for edge in fitting}
        coverage = self.view(self.write(name, text)).ask("tests", suite=lines(*suite, "end"))["coverage"]
        self.assertEqual((taken(coverage), coverage["foreign_steps"]), (expected, 0))

    def test_a_result_shows_its_failure_and_only_the_turns_that_went_well(self):
        model = self.write("m.machine", NESTED)
        faulty = self.write("faulty.machine", NESTED.replace("send outer", "send inner"))
        result = self.answer("test", model, *program(faulty), "--steps", "go", "go", status=FAIL)
        tests = self.view(model).ask("tests", result=result)
        [failure] = tests["failures"]
        self.assertEqual(labels(failure["evidence"]), ["go", "inner", "go"])
        self.assertEqual((failure["expected"], failure["observed"]), ([["outer"]], ["inner"]))
        self.assertEqual([rule["place"]["line"] for rule in tests["coverage"]["rules"] if rule["is_taken"]], [6])

        edited = self.view(self.write("edited.machine", NESTED.replace("send inner", ""))).ask("tests", result=result)
        self.assertTrue(edited["failures"][0]["is_foreign"])
        self.assertEqual((edited["coverage"]["foreign_steps"], taken(edited["coverage"])), (1, set()))

    def test_other_files_are_refused(self):
        server = self.view(self.write("m.machine", NESTED))
        self.assertIn("not the result of a test", server.reply("tests", result={"verdict": "pass"})["error"])
        self.assertIn("damaged", server.reply("tests", result={"verdict": "pass", "failures": 3})["error"])
        self.assertIn("neither", server.reply("tests", suite="go\n")["error"])
        self.assertIn("not supported", server.reply("tests", suite="lockstep formulas 1\n")["error"])


class SavedPages(ViewCase):
    def saved(self):
        return json.loads(re.findall(r'<script[^<>]* id="saved"[^<>]*>(\{.*?)</script>', self.read("p.html"))[-1])

    def page(self, *arguments, status):
        self.lockstep(*arguments, "--html", "p.html", status=status)
        return self.saved()["report"]

    def test_runs_have_the_models_own_labels(self):
        report = self.page("check", "m.pedal", "--hide", "Press", "--rename", "Jam=Stick", status=FAIL)
        self.assertEqual(labels(report["results"][0]["evidence"]), TO_DEADLOCK)

    def test_a_comparison_has_both_sources(self):
        left, right = self.write("l.aut", 'des (0,1,2)\n(0,"</script>",1)\n'), "m.pedal"
        report = self.page("compare", left, right, "--by", "trace", status=FAIL)
        self.assertEqual([source["name"] for source in self.saved()["description"]["sources"]], ["l.aut", "m.pedal"])
        self.assertEqual(report["sides"][0]["own_labels"], ["</script>"])

    def test_a_test_with_and_without_its_model(self):
        model = self.write("m.machine", NESTED)
        self.assertEqual(taken(self.page("test", model, *program(model), status=PASS)["coverage"]), {0, 1, 2, 3})
        self.lockstep("suite", model, "-o", "m.suite")
        faulty = self.write("faulty.machine", NESTED.replace("send outer", ""))
        report = self.page("test", "--suite", "m.suite", *program(faulty), status=FAIL)
        self.assertEqual(report["failures"][0]["observed"], ["delta"])

    def test_it_is_written_after_a_limit(self):
        model = self.write("m.pedal", counter(40))
        report = self.page("check", model, "--timeout", "0.2", status=INCONCLUSIVE)
        self.assertEqual(verdicts(report), {"no deadlock": "inconclusive"})
        report = self.page("compare", model, model, "--by", "strong", "--max-states", "9", status=INCONCLUSIVE)
        self.assertIn("9 states", report["stopped"])

    def test_it_is_written_after_an_interrupt(self):
        model = self.write("m.machine", NESTED)
        interrupter = "sh -c 'kill -INT $(cat pid); exec sleep 60'"
        command = [LOCKSTEP, "test", model, "--sut", interrupter, "--sync", "--html", "p.html"]
        self.execute(["sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *command], INCONCLUSIVE)
        self.assertEqual(self.saved()["report"]["verdict"], "inconclusive")

    def test_it_has_the_options_that_bear_on_its_verdicts(self):
        self.page("check", "m.pedal", "--hide", "Press", "--rename", "Jam=Stick", "--no-slice", "--json", status=FAIL)
        options = self.saved()["description"]["options"]
        self.assertCountEqual(options, ["--hide Press", "--rename Jam=Stick", "--no-slice"])
        self.page("compare", "m.pedal", "m.pedal", "--by", "strong", status=PASS)
        self.assertEqual(self.saved()["description"]["options"], ["--by strong"])

    def test_it_replaces_only_a_page(self):
        other = self.write("other.pedal", PEDAL)
        model = "m.pedal"
        for command in [["check", model], ["compare", model, model, "--by", "weak"], ["test", model, *program(model)]]:
            self.lockstep(*command, "--html", other, status=ERROR)
        self.assertEqual(self.read(other), PEDAL)
        self.lockstep("check", model, "--html", "p.HTM", status=FAIL)

    def test_it_must_be_writable_and_no_input(self):
        slow, other = self.write("m.pedal", counter(60)), self.write("other.pedal", PEDAL)
        for command in [["check", slow], ["compare", slow, other, "--by", "strong"], ["test", slow, *program(other)]]:
            for path in ["absent/p.html", slow]:
                self.lockstep(*command, "--html", path, status=ERROR)
        self.lockstep("compare", slow, other, "--by", "strong", "--html", other, status=ERROR)
        self.assertEqual((self.read("m.pedal"), self.read("other.pedal")), (counter(60), PEDAL))
