"""A name in a property that could mean two things never gives a silent pass."""

from support import FAIL, XRAY, Case, lines

SHADOW = "sort M = struct idle | busy; act go; proc P(mode: M, idle: M) = go . P(busy, busy); init P(idle, idle);"

# The `x` of instance `a` and the `a_x` of `d` get one name.
CLASH = lines(
    "process class C() ports In messages In?go variables x : Boolean init R()()",
    "methods R()() x := false; In?go; R()()",
    "process class D() ports Q messages Q?hit variables a_x : Boolean, calm : Boolean, bad : Boolean init R()()",
    "methods R()() {a_x := true; calm := false; bad := true}; Q?hit; R()()",
    "system instances a : C() b : C() d : D() channels",
)


def scxml(variable):
    data = f'<datamodel><data id="{variable}" expr="false"/></datamodel>'
    transition = f'<transition event="go" target="armed"><assign location="{variable}" expr="true"/></transition>'
    return f'<scxml xmlns="http://www.w3.org/2005/07/scxml">{data}<state id="idle">{transition}</state><state id="armed"/></scxml>'


class DoubleMeanings(Case):
    def refusal(self, name, text, claim):
        return self.mistake("check", self.write(name, text), "--property", claim)["message"]

    def warnings(self, name, text, claim):
        answer = self.answer("check", self.write(name, text), "--property", claim)
        return "\n".join(warning["message"] for warning in answer["warnings"])

    def test_a_variable_and_a_value(self):
        for claim in ["always mode == idle", "always idle == mode", "mcf [true*] val(mode == idle)"]:
            self.assertEqual(self.refusal("m.mcrl2", SHADOW, claim), "several things are named 'idle'")

    def test_two_variables(self):
        for claim in ["always not a_x", "mcf [true*] val(!a_x)"]:
            self.assertEqual(self.refusal("m.poosl", CLASH, claim), "several things are named 'a_x'")
        for claim in ["always not {}", "mcf [true*] val(!{})"]:
            self.answer("check", "m.poosl", "--property", claim.format("bad"), status=FAIL)
            self.answer("check", "m.poosl", "--property", claim.format("calm"))

    def test_two_sorts(self):
        own = "type Pos = 0..2 input go output at(Pos) state A { on go { send at(0) } }"
        self.assertIn("named 'Pos'", self.refusal("m.machine", own, "mcf forall p: Pos . [true* . at(p)] false"))
        two = "parallel { state A { type Mode = a1 | a2 var x: Mode } state B { type Mode = b1 | b2 var y: Mode } }"
        self.assertIn("named 'Mode'", self.refusal("m.machine", two, "mcf forall m: Mode . [true*] val(y != m)"))

    def test_a_condition_and_an_action(self):
        process = "act alarm; proc P(alarm: Bool) = alarm . P(false); init P(false);"
        self.assertIn("is read as the condition", self.warnings("m.mcrl2", process, "never alarm"))
        machine = "input go output alarm var alarm: bool state A { on go { send alarm } }"
        self.assertIn("both a condition and an action", self.refusal("m.machine", machine, "never (alarm <-> true)"))

    def test_a_keyword_and_an_action(self):
        graph = lines("des (0,2,2)", '(0,"deadlock",1)', '(1,"enabled(false)",0)')
        for claim in ["never deadlock", "ltl F enabled(true)"]:
            self.assertIn("is read as the keyword", self.warnings("m.aut", graph, claim))

    def test_a_variable_of_scxml_and_a_state_or_stable(self):
        self.assertIn("'armed' does not mean this variable", self.warnings("m.scxml", scxml("armed"), "reachable armed"))
        self.assertIn("hides the built-in 'stable'", self.warnings("m.scxml", scxml("stable"), "reachable stable"))
        self.assertIn("set twice", self.mistake("explore", "m.scxml", "--set=stable=true", "--set=stable=false")["message"])

    def test_a_quantifier_whose_sort_no_label_has(self):
        answer = self.answer("check", XRAY / "handler.pedal", "--property", "mcf forall p: Nat . [true* . output(Fluo, p)] false")
        self.assertIn("has no action", answer["warnings"][0]["message"])
