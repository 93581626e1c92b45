"""What is abstracted from SCXML, and the verdicts that are then sound."""

import os
import random
import re
from collections import Counter

from charts import ChartCase, assign, chart, data, out, when
from support import INCONCLUSIVE

FORK = """<state id="a"><transition event="go" cond="sensor()" target="b"/><transition event="skip" target="c"/></state>
<state id="b"><transition event="go" target="a"/></state><state id="c"><transition event="go" target="a"/></state>
<state id="d"/>"""
FORK_VERDICTS = {
    "always not d": "pass",
    "always not c": "fail",
    "always not b": "inconclusive",
    "reachable c": "pass",
    "reachable d": "fail",
    "reachable b": "inconclusive",
    "expect fail always not c": "pass",
    "expect fail always not b": "inconclusive",
    "no deadlock": "pass",
    "ltl G F stable": "pass",
    "ltl G F a": "fail",
    "ltl G (b implies X b)": "inconclusive",
    "ctl AG (b implies not c)": "pass",
    "ctl EF c": "pass",
    "ctl EF d": "fail",
    "ctl EF b": "inconclusive",
    "ctl AG EF b": "inconclusive",
    "mcf [true*]val(!d)": "pass",
    "mcf <tau.skip>val(c)": "pass",
    "mcf <tau.go>val(b)": "inconclusive",
}


def after(content, guard, start=""):
    """A chart that runs the content on `go`, and can then reach `c` if the guard holds."""
    return f"""{data(x=0, y=0)}{start}<state id="a"><transition event="go" target="b">{content}</transition></state>
        <state id="b"><transition event="ask" cond="{guard}" target="c"/></state><state id="c"/>"""


class Verdicts(ChartCase):
    def test_each_kind_of_property(self):
        self.assertEqual(dict(zip(FORK_VERDICTS, self.verdicts(self.chart(FORK), *FORK_VERDICTS))), FORK_VERDICTS)

    def test_the_possible_trace_is_shown(self):
        model = self.chart(FORK)
        (result,) = self.answer("check", model, "--property", "always not b", status=INCONCLUSIVE)["results"]
        self.assertEqual((result["trace"], result["reason"]), (["tau", "go"], "it depends on what was abstracted"))
        text = self.lockstep("check", model, "--property", "always not b", status=INCONCLUSIVE).stdout
        self.assertRegex(text, r"(?s)Possible run for always not b\n.* 2 +go .*There is no verdict")

    def test_deadlocks(self):
        body = '<state id="a"><transition event="go" cond="f()" target="b"/>{}</state><state id="b">{}</state>'
        back = '<transition event="go" target="a"/>'
        for parts, verdict in [
            (("", back), "inconclusive"),  # the guard may never hold
            ((back, back), "pass"),
            ((back, ""), "inconclusive"),
            (('<transition event="other" target="b"/>', ""), "fail"),
        ]:
            self.assertEqual(self.verdicts(self.chart(body.format(*parts)), "no deadlock"), [verdict], parts)

    def test_unknowns_need_a_semantics_in_which_no_step_depends_on_them(self):
        self.assertIn("something unknown needs", self.mistake("check", self.chart(FORK), "--semantics", "CSP")["message"])

    def test_what_happens_either_way_is_certain(self):
        model = self.chart("""<state id="a"><transition cond="f()" target="b"/><transition target="c"/></state>
            <state id="b"><transition event="left" target="d"/></state>
            <state id="c"><transition event="right" target="d"/></state><state id="d"/>""")
        self.assertEqual(self.verdicts(model, "reachable d", "reachable b"), ["pass", "inconclusive"])
        self.assertEqual(self.verdicts(model, "always not d"), ["fail"])

    def test_errors_and_endless_macro_steps(self):
        overflow = assign("x", "9")
        for content, verdict in [(overflow, "fail"), (when("f()", overflow), "inconclusive")]:
            answer = self.any_answer("check", self.chart(after(content, "x"), 'lockstep:ranges="x=0..1"'), "--property", "always true")
            self.assertEqual([(r["name"], r["verdict"]) for r in answer["results"][1:]], [("no runtime error", verdict)])
        answer = self.any_answer("check", self.chart('<state id="a"><transition cond="f()"/></state>'), "--property", "always a")
        self.assertEqual([r["verdict"] for r in answer["results"]], ["pass", "inconclusive"])

    def test_an_unknown_at_the_start(self):
        model = self.chart(f'{data(x=0)}<state id="a"><onentry>{when("f()", assign("x", "1"), assign("x", "2"))}</onentry></state>')
        properties = ["always a and x > 0", "ltl a", "ctl AG a", "reachable x == 0", "reachable x == 1"]
        self.assertEqual(self.verdicts(model, *properties), ["pass", "pass", "pass", "fail", "inconclusive"])

    def test_a_property_of_an_unknown_value(self):
        model = self.chart(after(assign("x", "_event.data.x") + assign("y", "1"), "y == 1"))
        results = self.results(model, ["always x < 5", "reachable x == 3", "ltl G x == 0", "reachable x == 0", "reachable c"])
        self.assertEqual([r["verdict"] for r in results], ["inconclusive"] * 3 + ["pass"] * 2)
        self.assertIn("'x' is not always known", results[0]["reason"])


class Abstractions(ChartCase):
    def test_what_code_might_write(self):
        for content, start, verdicts in [
            ("<script>if (f()) { x = 1 }</script>", "", "inconclusive fail"),
            ("<script>for (;;) [y] = g()</script>", "", "fail inconclusive"),
            ("<script>bump()</script>", "<script>function bump() { x++ }</script>", "inconclusive fail"),
            ("<script>log(x, 'y = 1') // y = 1</script>", "", "fail fail"),
            ("<script>eval(code)</script>", "", "inconclusive inconclusive"),
            ("<script>this.y = 1</script>", "", "inconclusive inconclusive"),
            ("", '<script src="lib.js"/>', "inconclusive inconclusive"),
            ('<log expr="y += 1"/>', "", "fail inconclusive"),
            ('<foreach array="[1]" item="x"/>', "", "inconclusive fail"),
            (assign("x", "1 / 2"), "", "inconclusive fail"),
            (assign("x", "f()") + assign("x", "1"), "", "pass fail"),
        ]:
            with self.subTest(content + start):
                found = [self.verdicts(self.chart(after(content, guard, start)), "reachable c")[0] for guard in "xy"]
                self.assertEqual(found, verdicts.split())

    def test_nothing_rests_on_a_send_that_is_not_known(self):
        for content in [
            '<send eventexpr="f()"/>',
            '<send event="ask" delayexpr="f()"/>',
            '<send event="ask" targetexpr="f()"/>',
            '<foreach array="f()" item="i"><raise event="ask"/></foreach>',
        ]:
            model = self.chart(after(content, "true"), 'lockstep:inputs="go"')
            self.assertEqual(self.verdicts(model, "always not c", "reachable a"), ["inconclusive", "pass"], content)
            self.assertEqual(self.abstracted(model), [2])
        model = self.chart(after("""<send eventexpr="'show.' + f()"/>""", "true"), 'lockstep:inputs="go"')
        self.assertEqual(self.outputs(model, ["go"]), ["show.other"])
        self.assertEqual(self.verdicts(model, "always not c"), ["pass"])

    def test_code_may_throw_if_the_chart_listens(self):
        body = """<state id="a"><transition event="go"><script>f()</script></transition>
            <transition event="{}" target="b"/></state><state id="b"/>"""
        self.assertEqual(self.verdicts(self.chart(body.format("error.*")), "reachable b"), ["inconclusive"])

    def test_a_service_may_finish(self):
        model = self.chart("""<state id="a"><invoke id="job" src="job.scxml"/>
            <transition event="done.invoke.job" target="b"/></state>
            <state id="b"><transition event="done.invoke" target="c"/></state><state id="c"/>""")
        self.assertEqual(self.verdicts(model, "reachable b", "reachable c"), ["inconclusive", "fail"])

    def test_every_line_is_listed(self):
        model = self.chart('<state id="a">' + '<transition event="e" cond="f()"/>\n' * 80 + "</state>")
        warnings = self.answer("explore", model)["warnings"]
        listed = [w["line"] for w in warnings] + [int(n) for w in warnings for n in re.findall(r"\d+", w["message"])]
        self.assertEqual(sorted(listed), list(range(2, 82)))


STATES = ["s0", "s1", "s2", "s3"]
ANSWERS = {"COND": ["true", "false", "x == 1", "y != 0", "In('s1')"], "VALUE": ["0", "1", "2", "y"]}


def random_chart(draw):
    """A chart in which COND and VALUE stand for unknowns."""

    def condition():
        return draw.choice(["COND", "COND", "x == 1", "y < 2", "x != 0 || COND", "!(y == 0 && COND)", "true", "true"])

    def actions():
        some = [assign("y", "(y + 1) % 3"), assign("x", "y"), assign("x", "VALUE"), out("o"), '<raise event="r"/>', "", "", ""]
        return draw.choice(some) if draw.random() < 0.8 else when(condition(), draw.choice(some[:4]), draw.choice(some[:4]))

    def transition():
        event = draw.choice(['event="a"'] * 4 + ['event="b"'] * 4 + ['event="r"', ""])
        guard = condition().replace("&", "&amp;").replace("<", "&lt;")
        return f'<transition {event} cond="{guard}" target="{draw.choice(STATES)}">{actions()}</transition>'

    def state(name):
        entry = f"<onentry>{actions()}</onentry>" if draw.random() < 0.3 else ""
        return f'<state id="{name}">{entry}{"".join(transition() for _ in range(draw.randint(1, 3)))}</state>'

    return chart(data(x=0, y=0) + "".join(map(state, STATES)), 'lockstep:inputs="a b" lockstep:semantics="queue_size = 2"')


def random_properties(draw):
    def atom():
        return draw.choice(STATES + [f"not {name}" for name in STATES] + ["y == 1", "y != 2", "x == 0"])

    shapes = """always {} or {}; reachable {} and {}; ltl G F {}; ltl ({}) U ({}); ltl G ({} implies X {}); ctl AG EF {}
        ctl EG {}; ctl AF {}; ctl not EF ({} and EX {}); ctl EF AG {}; ltl G F {} assuming strong a, strong b"""
    fixed = ["no deadlock", "mcf <true*.o>true", "mcf [true*.a.o]false", "mcf [true*]<true*.o>true"]
    return fixed + [shape.strip().format(atom(), atom()) for shape in re.split("[;\n]", shapes)]


class Twin(ChartCase):
    def all_verdicts(self, text, properties):
        """By name. The checks that every machine gets are listed only if they do not pass."""
        arguments = [word for one in properties for word in ("--property", one)]
        results = self.any_answer("check", self.write("c.scxml", text), *arguments)["results"]
        return {"no runtime error": "pass", "every macro-step ends": "pass"} | {r["name"]: r["verdict"] for r in results}

    def test_a_verdict_holds_for_each_way_to_answer_the_unknowns(self):
        tally = Counter()
        for seed in range(int(os.environ.get("LOCKSTEP_CHARTS", 25))):
            draw = random.Random(seed)
            text, properties = random_chart(draw), random_properties(draw)
            verdicts = self.all_verdicts(re.sub("COND|VALUE", "unknown()", text), properties)
            tally.update(verdicts.values())
            for way in range(4):
                resolved = re.sub(
                    "COND|VALUE", lambda m: f"({ANSWERS[m[0]][way] if way < 2 else draw.choice(ANSWERS[m[0]])})", text
                )
                for name, truth in self.all_verdicts(resolved, properties).items():
                    self.assertNotEqual(truth, "inconclusive")
                    self.assertIn(verdicts[name], [truth, "inconclusive"], f"seed {seed}: {name}\n{resolved}")
        self.assertGreater(min(tally[verdict] for verdict in ["pass", "fail", "inconclusive"]), tally.total() / 10, tally)
