"""Reading SCXML: the algorithm, events, data, our attributes, and bad documents."""

from charts import ChartCase, assign, chart, data, out, when
from support import FAIL


def go(event, target, more=""):
    return f'<transition event="{event}" target="{target}" {more}/>'


def on(event, content):
    return f'<transition event="{event}">{content}</transition>'


def logged(name, inner=""):
    return f'<state id="{name}"><onentry>{out("in." + name)}</onentry><onexit>{out("ex." + name)}</onexit>{inner}</state>'


class Algorithm(ChartCase):
    def test_internal_transitions_stay_in_their_source(self):
        inner = go("outer", "b") + go("inner", "b", 'type="internal"') + on("none", out("stay")) + logged("b")
        model = self.chart(logged("a", inner))
        self.assertEqual(
            self.outputs(model, ["inner", "none", "outer"]),
            "in.a in.b  ex.b in.b  stay  ex.b ex.a in.a in.b".split(),
        )

    def test_eventless_then_raised_then_sent(self):
        model = self.chart(f"""
            <state id="a"><transition event="go" target="b"><send event="sent"/><raise event="raised"/>
                <send event="inner" target="#_internal"/></transition></state>
            <state id="b"><transition target="c">{out("first")}</transition>{on("raised", out("early"))}</state>
            <state id="c">{on("sent", out("fourth"))}{on("raised", out("second"))}{on("inner", out("third"))}</state>""")
        self.assertEqual(self.outputs(model, ["go"]), ["first", "second", "third", "fourth"])

    def test_history(self):
        def states(kind):
            model = self.chart(f"""
                <state id="out">{go("back", "h")}</state>
                <state id="p">{go("leave", "out")}<history id="h" type="{kind}"><transition target="q"/></history>
                    <state id="unused"/><state id="q"><state id="q1">{go("on", "q2")}</state><state id="q2"/></state>
                </state>""")
            return self.configurations(model, ["back", "on", "leave", "back"])

        self.assertEqual(states("deep"), ["out", "q1", "q2", "out", "q2"])
        self.assertEqual(states("shallow"), ["out", "q1", "q2", "out", "q1"])

    def test_done_events(self):
        regions = "".join(f'<state id="{r}"><state>{go(r, r + "_end")}</state><final id="{r}_end"/></state>' for r in "ab")
        model = self.chart(f"""<parallel id="p">{regions}{on("done.state.a", out("half"))}{go("done.state.p", "end")}
            </parallel><final id="end"><onexit>{out("bye")}</onexit></final>""")
        self.assertEqual(self.outputs(model, ["a", "b"]), ["half", "bye"])
        self.assertEqual(self.configurations(model, ["b", "a"])[-1], "end")
        self.assertEqual(self.configurations(model, ["b", "a"], "--semantics", "completion = condition")[1], "_state3 b_end")

    def test_prefixes_and_events_that_only_the_trace_names(self):
        model = self.chart(f"""<state id="a">{go("key.*", "b")}</state><state id="b">{go("key.up door", "c")}</state>
            <state id="c">{go("*", "a")}</state>""")
        steps = ["keys", "key.down.left", "key", "door.open", "whatever"]
        self.assertEqual(self.configurations(model, steps), ["a", "a", "b", "b", "c", "a"])
        self.assertEqual(self.configurations(model, steps, "--semantics", "matching = exact")[2:4], ["a", "b"])

    def test_delays_and_cancel(self):
        model = self.chart(f"""<state id="a">
            {on("arm", '<send id="t" event="ring" delay="1.5s"/><send event="late" target="#_parent" delay="2s"/>')}
            {on("stop", '<cancel sendid="t"/>')}{on("ring", out("bell"))}</state>""")
        self.assertEqual(self.outputs(model, ["arm", "#elapse 1000"]), [])
        self.assertEqual(self.outputs(model, ["arm", "#elapse 1000", "arm", "#elapse 1000"]), ["bell", "late"])
        self.assertEqual(self.outputs(model, ["arm", "arm", "stop", "#elapse 2000"]), ["late", "late"])

    def test_too_many_pending_sends_are_an_error(self):
        body = '<state id="a">' + on("arm", '<send event="ring" delay="1s" {}/>') + on("ring", "") + "</state>"
        for attribute, sends in [("", 5), ('lockstep:pending="2"', 3)]:
            results = self.answer("check", self.chart(body.format(attribute)), status=FAIL)["results"]
            traces = [result["trace"] for result in results if result["verdict"] == "fail"]
            self.assertEqual(traces[0].count("arm"), sends)

    def test_an_error_ends_its_block_only(self):
        model = self.chart(f"""{data(x="undefined")}<state id="a">
            <transition event="go" target="b">{when("true", assign("x", "x.length") + out("no"))}{out("no")}</transition>
            </state><state id="b"><onentry>{assign("nowhere", "1")}{out("no")}</onentry><onentry>{out("next")}</onentry>
            {on("error.execution", out("caught"))}</state>""")
        self.assertEqual(self.outputs(model, ["go"]), ["next", "caught", "caught"])

    def test_late_binding(self):
        body = f"""<state id="a">{on("ask", when("x === undefined", out("unset")))}{go("go", "b")}</state>
            <state id="b">{data(x=1)}<onentry>{assign("x", "x % 3 + 1")}{when("x == 3", out("kept"))}</onentry>
            {go("go", "b")}</state>"""
        self.assertEqual(self.outputs(self.chart(body, 'binding="late"'), ["ask", "go", "go"]), ["unset", "kept"])
        self.assertEqual(self.outputs(self.chart(body), ["ask", "go", "go"]), ["kept"])


class Events(ChartCase):
    BODY = f"""<state id="a">{on("tick", '<raise event="tock"/><send event="shown"/>' + out("tick"))}
        {go("tock", "b")}{go("done.state.b error.*", "b")}{on("done", "")}</state><state id="b"/>"""

    def labels(self, model):
        self.lockstep("explore", model, "-o", "c.aut")
        return {line.split('"')[1].lstrip("?!") for line in self.read("c.aut").splitlines()[1:] if '"' in line} - {"tau"}

    def test_what_the_chart_sends_itself_is_no_input(self):
        model = self.chart(self.BODY)
        self.assertEqual(self.labels(model), {"tick", "done", "shown", "out.tick"})
        self.assertIn("only the chart itself is taken to send 'error.*' and 'tock'", self.lockstep("explore", model).stderr)

    def test_listed_inputs(self):
        model = self.chart(self.BODY, 'lockstep:inputs="tock error.sensor"')
        self.assertEqual(self.labels(model), {"tock", "error.sensor"})
        self.assertNotIn("only the chart", self.lockstep("explore", model).stderr)

    def test_the_name_of_the_event(self):
        model = self.chart(f"""<state id="a"><transition event="key" cond="_event.name != 'key.esc'">
            <send eventexpr="'echo.' + _event.name"/></transition>{go("key.esc", "b")}</state><state id="b"/>""")
        self.assertEqual(self.outputs(model, ["key", "key.esc", "key"]), ["echo.key"])
        self.assertIn("echo.key.x", self.replay(model, ["key.x"])["trace"])


class Data(ChartCase):
    # Each is true in ECMAScript where n = -7, m = 2, s = 'ab', t = true and u is undefined.
    TRUTHS = """n % m === -1; 7 % -m === 1; n % (m - 2) !== n % (m - 2); (n - 1) / m === -4; Math.floor(n / m) === -4
        Math.ceil(n / m) === -3; Math.trunc(n / -m) === 3; Math.max(n, m, 1) === 2; Math.abs(n) === 7; -n * m === 14
        t == 1; t !== 1; t + t === 2; m == '2'; m !== '2'; m + '1' === '21'; '3' * m === 6; s < 'b'; '10' < '9'
        !('10' < 9); s.length === 2; s + m === 'ab2'; u == null; u !== null; u != 0; !(u < 1); !(u >= 1); null >= 0
        typeof u === 'undefined'; typeof (u + 1) === 'number'; (u || m) === 2; (m && s) === 'ab'; (0 && f()) === 0
        (t ? m : s) === 2; !''; !!'0'; '' == 0; s != 0; (m | 5) === 7; (n >> 1) === -4; ~m === -3; 0x10 === 16
        1 + 2 * 3 - 4 - 1 === 2; In('a'); !In('b'); f() || t; !(f() && !t); _name === 'it'"""

    def test_expressions_mean_what_they_do_in_ecmascript(self):
        truths = [text.strip() for line in self.TRUTHS.splitlines() for text in line.split(";")]
        tests = "".join(when(text, out(f"yes{i}"), out(f"no{i}")) for i, text in enumerate(truths))
        values = {"n": "-7", "m": "2", "s": "'ab'", "t": "true", "u": "undefined"}
        settings = "".join(assign(name, code) for name, code in values.items())
        for start in [values, {"n": 0, "m": 3, "s": "'c'", "t": "false", "u": 1}]:  # as constants, and as variables
            body = f'{data(**start)}<state id="a">{on("go", settings + tests)}</state><state id="b"/>'
            model = self.chart(body, 'name="it" lockstep:inputs="go"')
            self.assertEqual(self.outputs(model, ["go"]), [f"yes{i}" for i in range(len(truths))])
            self.assertEqual(self.verdicts(model, "ctl AG EF not stable"), ["pass"])  # so no guess was met

    def test_simple_scripts(self):
        model = self.chart(f"""<script>var n = 1, on = false; function twice(k) {{ return 2 * k }}</script>
            <state id="a"><transition event="go"><script>n *= 3; n++ // once more
            on = !on</script></transition>
            {go("go2", "b", 'cond="n == 13 &amp;&amp; !on"')}</state><state id="b"/>""")
        self.assertEqual(self.configurations(model, ["go", "go2", "go", "go2"]), ["a", "a", "a", "a", "b"])

    def test_the_text_in_data(self):
        values = '<datamodel><data id="s"> two \n words</data><data id="n">-3</data></datamodel>'
        test = when("s === 'two words' && n === -3", out("read"))
        self.assertEqual(self.outputs(self.chart(f'{values}<state id="a">{on("go", test)}</state>'), ["go"]), ["read"])

    def test_a_replay_needs_no_range(self):
        model = self.chart(f"""{data(n=1)}<state id="a">{on("go", assign("n", "n * 16"))}
            {go("ask", "b", f'cond="n === {2**44}"')}</state><state id="b"/>""")
        self.assertEqual(self.configurations(model, ["go"] * 11 + ["ask"])[-1], "b")

    def test_ranges(self):
        body = f'{data(n=0)}<state id="a">{on("go", assign("n", "n + 1"))}</state>'
        for attribute, options in [('lockstep:ranges="n=0..2"', []), ('lockstep:ranges="n=0..9"', ["--range", "n=0..2"])]:
            results = self.answer("check", self.chart(body, attribute), *options, status=FAIL)["results"]
            self.assertEqual([r["trace"].count("go") for r in results if r["verdict"] == "fail"][0], 3)
        self.assertIn("starts as 0", self.mistake("check", "c.scxml", "--range", "n=1..2")["message"])
        self.assertIn("no variable 'k'", self.mistake("check", "c.scxml", "--range", "k=1..2")["message"])
        model = self.chart(body.replace("n + 1", "(n + 1) % 50"))
        self.assertEqual(self.verdicts(model, "always n < 50", "reachable n == 49"), ["pass", "pass"])

    def test_set_replaces_an_initial_value(self):
        model = self.chart(data(n=0) + '<state id="a"><transition event="go" cond="n == 3" target="b"/></state><state id="b"/>')
        self.assertEqual(self.configurations(model, ["go"], "--set", "n=3"), ["a", "b"])

    def test_properties_name_states_and_variables(self):
        model = self.chart(f"""{data(mode="'idle'", late="undefined")}
            <state id="door.shut"><transition event="go" target="wide-open">{assign("mode", "'busy'")}{assign("late", "4")}
            </transition></state><state id="wide-open"/>""")
        properties = ["always door.shut or wide_open", "always wide_open implies mode == busy and late == 4"]
        self.assertEqual(self.verdicts(model, *properties, "always mode == idle"), ["pass", "pass", "fail"])


class OurNamespace(ChartCase):
    def test_operators_and_semantics(self):
        regions = "".join(f'<state><state id="{r}0">{go("go", r + "1")}</state><state id="{r}1"/></state>' for r in "ab")
        apart = "reachable a1 and b0"
        self.assertEqual(self.verdicts(self.chart(f"<parallel>{regions}</parallel>"), apart), ["fail"])
        for operator, verdict in [("interleave", "pass"), ("sync", "fail")]:
            model = self.chart(f'<parallel lockstep:operator="{operator}">{regions}</parallel>', 'lockstep:semantics="CSP"')
            self.assertEqual(self.verdicts(model, apart), [verdict])

    def test_rendezvous(self):
        model = self.chart(
            f"""<parallel lockstep:operator="rendezvous" lockstep:events="hand">
            <state><state id="a0"><transition event="go" target="a1"><raise event="hand"/></transition></state>
                <state id="a1"/></state>
            <state><state id="b0">{go("ready", "b1")}</state><state id="b1">{go("hand", "b2")}</state><state id="b2"/>
            </state></parallel>""",
            'lockstep:semantics="CCS"',
        )
        self.assertEqual(self.verdicts(model, "always a1 == b2", "reachable b2"), ["pass", "pass"])

    def test_properties(self):
        model = self.chart(
            f"""{data(n=1)}<lockstep:property name="small">always n &lt; 2</lockstep:property>
            <state id="a" lockstep:properties="property stays: always a">{go("go", "b")}</state><final id="b"/>"""
        )
        results = {r["name"]: r["verdict"] for r in self.answer("check", model, status=FAIL)["results"]}
        self.assertEqual((results["small"], results["stays"], results["no deadlock"]), ("pass", "fail", "pass"))
        mistake = self.mistake("check", self.chart('<state id="a"/><lockstep:property>always b</lockstep:property>'))
        self.assertEqual((mistake["line"], mistake["column"]), (2, 42))


class Documents(ChartCase):
    def test_prefixes_and_editors(self):
        self.write(
            "c.scxml",
            """\ufeff<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<!DOCTYPE scxml>
            <s:scxml xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:e="urn:editor" e:zoom="2"><e:state id="x"/>
            <s:state id="a"><s:transition event="go" target="b"><e:editorinfo x="1"/></s:transition></s:state>
            <s:state id="b"/></s:scxml>""",
        )
        answer = self.replay("c.scxml", ["go"])
        self.assertEqual((answer["configurations"], answer["warnings"]), ([["a"], ["b"]], []))

    def test_mistakes(self):
        state = '<state id="a">{}</state>'.format
        for body, column, message in [
            ('<state id="a">', 3, "not well-formed"),
            (state('<transition target="c"/>'), 35, "no state has the id 'c'"),
            (state('<transition taget="a"/>'), 27, "no attribute 'taget'"),
            (state("<onenter/>"), 16, "cannot be in <state>"),
            (state('<state id="a"/>'), 26, "a second state"),
            (state('<x:y id="b"/>'), 16, "prefix 'x'"),
            ('<state id="a" id="b"/>', 15, "a second attribute"),
            ('<state id="a" src="b.scxml"/>', 15, "no attribute 'src'"),
            ('<state id="a" lockstep:operator="sink"/>', 34, "no operator"),
            (state(on("e", '<send event="e" delay="soon"/>')), 60, "no delay"),
            (state(on("e", '<send event="e" eventexpr="e"/>')), 53, "both"),
            (state(on("f(1)", "")), 34, "no name for an event"),
            (state(on("e", '<if cond="true"><else/><else/></if>')), 61, "follows <else>"),
            (state('<include xmlns="http://www.w3.org/2001/XInclude"/>'), 16, "XInclude"),
            ("<state>" * 300 + "</state>" * 300, 1395, "nested more than 200"),
        ]:
            with self.subTest(message):
                mistake = self.mistake("explore", self.chart(body))
                self.assertIn(message, mistake["message"])
                self.assertEqual(mistake["column"], column)
                self.assertTrue(mistake["hint"])

    def test_whole_files(self):
        good = chart('<state id="é"/>')
        for content, message in [
            (b"", "not well-formed"),
            (chart(""), "no state"),
            ("<html/>", "not <scxml>"),
            (good + good, "second root"),
            (good.encode("utf-16"), "not UTF-8"),
            (good.encode("latin-1"), "not UTF-8"),
            ('<?xml version="1.0" encoding="windows-1252"?>' + good, "'windows-1252' is not supported"),
            ('<!DOCTYPE scxml [<!ENTITY a "b">]>' + good, "DOCTYPE"),
            (good.replace("urn:lockstep:scxml", "urn:other").replace("id=", "lockstep:id="), "Lockstep's namespace"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.mistake("explore", self.write("c.scxml", content))["message"])

    def test_long_and_deep_code_is_unknown(self):
        for code in ["(" * 20_000 + "1" + ")" * 20_000, "1" + " + 1" * 20_000, "!" * 20_000 + "1"]:
            self.assertEqual(self.abstracted(self.chart(f'<state id="a">{on("go", when(code, out("x")))}</state>')), [2])
