"""Reading `.motion` files: what is accepted, and every diagnostic."""

from support import ERROR, Case, lines

CONTEXT = "object A object B model M predefined\n"
GAP = "Distance[M](A, B)"


def when(condition):
    return f"restriction R activation {condition} effect relative limit A[Rotation] at 1"


def limited(limit):
    return f"restriction R activation true effect {limit}"


def chain(name, first, body, length):
    """Definitions of name0 to nameLENGTH, each of which is `body` of the one before."""
    rest = (f"define {name}{i + 1} = {body.replace('@', f'{name}{i}')}\n" for i in range(length))
    return f"define {name}0 = {first}\n" + "".join(rest)


# A line of a model with § where the mistake is shown, and a part of the message or the hint.
MISTAKES = [
    ("§objet C", "did you mean 'object'?"),
    ("object §effect", "is a keyword"),
    ("model N §fixed", "'predefined' or 'userdependent'"),
    ("object §A", "a second object is named 'A'"),
    ("model §M userdependent", "a second model"),
    ("function §Distance(2)", "built in"),
    ("constant c = 1 define §c = 2", "a second constant or expression"),
    ("assume a: true assume §a: true", "a second assumption"),
    ("property p: always true property §p: always true", "a second property"),
    (when("true") + " restriction §R activation true effect relative limit A[Rotation] at 1", "a second restriction"),
    ("restriction R activation true §relative limit A[Rotation] at 1", "expected 'effect'"),
    (limited("§limit A[Rotation] at 1"), "'absolute' or 'relative'"),
    (limited("relative limit §A at 1"), "an object and a movement"),
    (limited("relative limit §C[Rotation] at 1"), "unknown object 'C'"),
    (limited("relative limit A[§Spin] at 1"), "unknown movement"),
    (limited("relative limit A[Rotation] at §1 mm"), "a relative limit is a plain number, but this is a length"),
    (limited("absolute limit A[Rotation] at §1 mmps"), "is an angular speed, but this is a linear speed"),
    (limited("absolute limit A[Translation] at §0.5"), "is written in mmps, cmps or mps"),
    (limited("absolute limit A[Translation] at §1 mm * 1 mm"), "a value in mm^2"),
    (limited("absolute limit A[Rotation], §B[Translation] at 0"), "a rotation and a translation"),
    (limited("relative limit A[Rotation] at §true"), "expected a number, found a condition"),
    (when(f"§{GAP}"), "expected a condition, found a length"),
    (when(f"{GAP} < 1 mm §+ 1 dg"), "cannot add a length and an angle"),
    (when(f"{GAP} §- 1 < 1 mm"), "cannot subtract a length and a plain number"),
    (when(f"{GAP} §< 1"), "cannot compare a length and a plain number"),
    (when(f"min(0, {GAP}, §1 s) < 1 mm"), "cannot compare a length and a time"),
    ("constant z = 0 " + when(f"{GAP} §> z"), "cannot compare"),
    (when(f"{GAP} < 1 §inch"), "unknown unit 'inch'"),
    (when(f"{GAP} < 1.5§inch"), "unknown unit 'inch'"),
    (when(f"{GAP} < §.5 m"), "starts with a digit"),
    (when("1 < 2 §< 3"), "cannot be chained"),
    (when("1 §= 2"), "write '=='"),
    (when("true §& true"), "write '&&'"),
    (when("Distance[§N](A, B) < 1 m"), "unknown model 'N'"),
    (when("§Distanse[M](A, B) < 1 m"), "did you mean 'Distance'?"),
    (when("§Distance(A, B) < 1 m"), "needs a model"),
    (when("§Distance[M] < 1 m"), "a function has a model and objects"),
    (when("§Distance[M](A) < 1 m"), "takes 2 objects, not 1"),
    (when("Distance[M](A, §1) < 1 m"), "the name of an object"),
    (when("§sqrt(2) < 1"), "unknown operation"),
    (when("§min(2) < 1"), "two or more"),
    (when("§abs(1, 2) < 1"), "one argument"),
    (when("§near"), "unknown constant or expression"),
    (when("§still(A)"), "only a property"),
    ("define s = active(R) " + when("§!s"), "only a property"),
    ("assume a: §relative limit A[Rotation] < 1", "only a property"),
    ("define a = b define b = 1 + §a", "in terms of itself"),
    (f"constant c = §{GAP}", "no constant"),
    ("constant c = §1 / 0", "divides by zero"),
    ("function F(§0)", "from 1 to 8 objects"),
    ("function F(§A)", "the number of objects"),
    ("function §move(1)", "adapter protocol"),
    ("function F(1): §feet", "unknown unit"),
    ("function §F(1) in [2, 1]", "is empty"),
    ("function F(1): dg in [§1 mm, *]", "a bound of 'F' is an angle"),
    (f"function F(1): mm in [*, §{GAP}]", "must be a constant"),
    ("property p: §never true", "not supported for .motion files"),
    ("property p: always active(§S)", "unknown restriction"),
    ("property p: always still(A, §C)", "unknown object"),
    ("property p: always §relative limit A[Rotation] + 1 < 2", "only be compared"),
    ("property p: always absolute limit A[Rotation] < §1 mmps", "an angular speed"),
    (when("§" + "9" * 2001 + " < 1"), "too long"),
]


class Reading(Case):
    def load(self, text, *options):
        return self.answer("run", self.write("m.motion", CONTEXT + text), *options)

    def refusal(self, text):
        return self.mistake("run", self.write("m.motion", CONTEXT + text))

    def test_each_mistake_is_reported_once_at_its_place(self):
        for text, words in MISTAKES:
            with self.subTest(text[:100]):
                self.write("m.motion", CONTEXT + text.replace("§", ""))
                [found] = self.answer("run", "m.motion", status=ERROR)["diagnostics"]
                self.assertEqual((found["line"], found["column"]), (2, text.index("§") + 1), found)
                self.assertIn(words, f"{found['message']} {found['hint']}")

    def test_several_mistakes_in_one_run(self):
        for text in [lines("object", "model N", "define a = ("), lines("define a = x", "define b = y", "object A")]:
            self.write("m.motion", CONTEXT + text)
            self.assertEqual(len(self.answer("run", "m.motion", status=ERROR)["diagnostics"]), 3)

    def test_an_empty_file_is_no_model(self):
        self.assertIn("no object", self.mistake("run", self.write("m.motion", "// later\n"))["message"])

    def test_declarations_come_in_any_order(self):
        text = when("Tilt[N](C) < most") + " function Tilt(1): dg in [0, most] constant most = 9dg object C"
        self.assertEqual(self.load(text + " model N userdependent")["warnings"], [])

    def test_warnings(self):
        text = lines("constant c = 1", "define s = still(A)", limited("relative limit A[Rotation], A[Rotation] at 1"))
        self.assertEqual(
            [(warning["line"], warning["message"]) for warning in self.load(text)["warnings"]],
            [(2, "'c' is never used"), (4, "this limit names A[Rotation] twice")],
        )

    def test_warnings_of_deactivations(self):
        for condition, words in [("true", "no effect"), (f"{GAP} < 1 m", "the same as the activation")]:
            [warning] = self.load(when(f"{GAP} < 1 m deactivation {condition}"))["warnings"]
            self.assertIn(words, warning["message"])

    def test_given_properties_take_the_place_of_the_own(self):
        self.write("m.motion", CONTEXT + when("near") + f" define near = {GAP} < 1 m property own: always false")
        self.write("p.props", "property filed: always near => active(R)")
        given = ["--property", "reachable  near // close", "--property", "named: always !still(B)"]
        names = [result["name"] for result in self.answer("check", "m.motion", "p.props", *given)["results"]]
        self.assertLessEqual({"filed", "reachable near", "named"}, set(names))
        self.assertNotIn("own", names)
        for arguments, place, words in [
            (["--property", "always far"], "--property", "unknown constant"),
            (["--property", "always near near"], "--property", "unexpected"),
            ([self.write("q.props", "always near")], "q.props", "expected 'property'"),
            ([self.write("q.mcf", "true")], "q.mcf", "not supported"),
            (["--engine", "bdd"], "m.motion", "not supported"),
        ]:
            found = self.mistake("check", "m.motion", *arguments)
            self.assertEqual(found["file"], place)
            self.assertIn(words, found["message"])

    def test_shared_expressions_do_not_grow(self):
        text = chain("d", f"{GAP} / 1 mm", "(@ + @) / 2", 300) + limited("relative limit A[Rotation] at d300")
        stdin = lines("Distance(M, A, B, 1/4)", "move(A, Rotation, 8, 0, 0)")
        done = self.lockstep("run", self.write("m.motion", CONTEXT + text), stdin=stdin)
        self.assertEqual(done.stdout, "speed(A, Rotation, 2, 0, 0)\n")

    def test_deep_brackets_and_long_conjunctions_are_within_the_limits(self):
        self.assertEqual(self.load(when("(" * 990 + "true" + ")" * 990 + " && true" * 5000))["warnings"], [])

    def test_options_and_commands_that_make_no_sense(self):
        self.write("m.motion", CONTEXT)
        self.write("l.lang", "")
        for arguments in [
            ["simulate", "--semantics", "UML"],
            ["simulate", "--set", "c=1"],
            ["simulate", "--hide", "move"],
            ["simulate", "--run-timers"],
            ["simulate", "--steps", "a", "--loop", "b"],
            ["run", "--language", "l.lang"],
            ["explore"],
            ["reduce", "--by", "strong"],
        ]:
            with self.subTest(arguments):
                found = self.mistake(arguments[0], "m.motion", *arguments[1:])
                self.assertIn("is not supported for .motion files", found["message"])
        self.assertIn(".motion", self.mistake("run", self.write("m.motions", ""))["hint"])
