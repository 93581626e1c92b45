"""mCRL2 specifications as models."""

import re

from support import ERROR, FAIL, INCONCLUSIVE, XRAY, Case, lines

FOOTSWITCH = XRAY.parent / "footswitch"

DATA = """\
sort Colour = struct red | green | blue;
     Shape = struct dot ? isDot | box(width: Nat, colour: Colour) | ring(colour: Colour);
     Paint = Colour -> Nat;
     Pairs = List(struct pair(first: Nat, Bool));
map  total: List(Int) -> Int; sign: Int -> Int; same: Nat # Nat -> Bool; zero: Nat -> Nat; plus: Nat -> Nat -> Nat;
     size: Shape -> Nat; size: Colour -> Bool; even, uneven: Nat -> Bool; dull: Paint;
var  i: Int; l: List(Int); m, n: Nat; p: Pos; c: Colour;
eqn  total([]) = 0; total(i |> l) = i + total(l);
     i < 0 -> sign(i) = -1; sign(0) = 0; sign(p) = 1;
     same(n, n) = true; m != n -> same(m, n) = false;
     zero = lambda k: Nat . 0; plus(m)(n) = m + n;
     size(dot) = 0; size(box(n, c)) = n; size(c) = c == red;
     even(n) = if(n == 0, true, uneven(Int2Nat(n - 1))); uneven(n) = n != 0 && even(Int2Nat(n - 1));
     dull(c) = 0;
"""

VALUES = {
    "Int": {
        "1 + 2 * 3 - 4": "3",
        "-7 div 2": "-4",
        "-7 mod 2": "1",
        "12 div 2 * 3": "2",
        "exp(-2, 5) + abs(-1) + max(1, 2) + min(1, 2) + succ(0) + pred(1)": "-27",
        "total([1, -2, 3] ++ [4] <| 5)": "11",
        "sign(-5) + 10 * sign(7) + sign(0)": "9",
        "[4, 5, 6] . 1 + #[1, 2] + head([7]) + rhead([1, 9])": "23",
        "x * y whr x = 2, y = x + 1 whr x = 4 end end": "10",
        "plus(2)(3) + zero[4 -> 10](4) + zero[4 -> 10](5)": "15",
        "size(box(3, red)) + first(pair(1, true))": "4",
    },
    "Bool": {
        "false => false => false": "true",
        "head(tail([1])) == 1 && false": "false",
        "same(2, 2) && !same(2, 3) && size(red) && even(100)": "true",
        "isDot(dot) && !isDot(ring(red)) && colour(ring(blue)) == colour(box(1, blue))": "true",
        "red < blue && box(1, blue) < box(2, red) && [1] < [1, 0] && false < true": "true",
        "dull[red -> 1][red -> 0] == (lambda d: Colour . 0)": "true",
        "zero[1 -> 2][3 -> 4] == zero[3 -> 4][5 -> 0][1 -> 2] && zero[1 -> 2] != zero": "true",
        "forall d: Colour . exists e: Colour . d != e": "true",
        "exists k: Nat . k < 10 && k * k == 49": "true",
        "forall k: Int . -2 <= k && k < 3 => k * k < 4": "false",
        "!exists b: Bool . b == false": "true",
        "false && exists b: Bool . b || true": "true",
        "exists f: Colour -> Bool . f(red) && !f(blue)": "true",
    },
    "List(Shape)": {"dot |> rtail([box(1, red), dot])": "[dot, box(1, red)]", "tail([dot])": "[]"},
}

# The start of the message, and a specification in which `$` marks the place.
MISTAKES = [
    ("sets and bags are not supported", "map s: $Set(Nat); init delta;"),
    ("the sort 'Real' is not supported", "act a: $Real; init delta;"),
    ("time ('@') is not supported", "act a; init a $@ 1;"),
    ("probability ('dist') is not supported", "act a; init $dist b: Bool[1] . a;"),
    ("the left merge '||_' is not supported", "act a; init a $||_ a;"),
    ("'cons' is not supported", "$cons c: Nat; init delta;"),
    ("global variables ('glob') are not supported", "$glob g: Nat; init delta;"),
    ("a sort without a definition is not supported", "sort $D; init delta;"),
    ("a pattern with '+' is not supported", "map f: Nat -> Nat; var n: Nat; eqn f($n + 1) = n; init delta;"),
    ("an equation for anything but a 'map'", "var n: Nat; eqn $n + 0 = n; init delta;"),
    ("an unbounded sum over Nat", "act a: Nat; init $sum n: Nat . a(n);"),
    ("an unbounded sum over Nat", "act a, b, c: Nat; init comm({a | b -> c}, ($sum n: Nat . a(n)) || b(1));"),
    ("an unbounded sum over Nat", "act a, b: Nat; init hide({a}, $sum n: Nat . a(n)) || b(1);"),
    ("an unbounded quantifier over Nat", "act a; init ($forall n: Nat . n * n >= n) -> a;"),
    ("expected 'init'", "act a;$"),
    ("there is no action or process 'b'", "act a; init $b;"),
    ("'a' does not take Int", "act a: Nat; init $a(1 - 1);"),
    ("expected Bool, but this has the sort Pos", "act a; init ($1) -> a;"),
    ("this sort is defined by itself", "sort A = $List(A); init delta;"),
    ("'m' has no value here", "map f: Nat -> Nat; var m, n: Nat; eqn f(n) = $m; init delta;"),
    ("the parameter 'n' gets no value", "act a; proc P(n: Nat) = a; init $P();"),
    ("these actions do not take the same sorts", "act a: Nat; b; init rename({$a -> b}, a(1));"),
    ("'f(1)' has no value", "map f: Nat -> Bool; eqn f(0) = true; act a; init $f(1) -> a;"),
    ("'Int2Nat(n - 1)' has no value", "act a; proc P(n: Nat) = a . P($Int2Nat(n - 1)); init P(3);"),
    ("'n * n' overflows", "act a; proc P(n: Pos) = a . P($n * n); init P(2);"),
    ("this number is too large", "act a: Nat; init a($99999999999999999999);"),
]


class Mcrl2(Case):
    def model(self, text):
        return self.write("m.mcrl2", text)

    def labels(self, text):
        self.lockstep("explore", self.model(text), "-o", "m.aut")
        return re.findall(r'"(.*)"', self.read("m.aut"))

    def size(self, text, *options):
        answer = self.answer("explore", self.model(text), *options)
        return answer["states"], answer["transitions"]

    def assert_bisimilar(self, declarations, left, right):
        with self.subTest(left):
            one, other = (self.write(f"{n}.mcrl2", f"{declarations} init {p};") for n, p in enumerate([left, right]))
            self.lockstep("compare", one, other, "--by", "strong")

    def test_the_example_is_strongly_bisimilar_to_its_twin(self):
        twins = [FOOTSWITCH / "footswitch.mcrl2", FOOTSWITCH / "footswitch.pedal"]
        self.lockstep("compare", *twins, "--by", "strong")
        self.assertEqual(*(self.answer("explore", twin)["states"] for twin in twins))
        changed = twins[0].read_text().replace("[set(DoorOpen, true), stop]", "[set(DoorOpen, true)]")
        self.lockstep("compare", self.model(changed), twins[1], "--by", "strong", status=FAIL)

    def test_data(self):
        for sort, values in VALUES.items():
            for expression, value in values.items():
                with self.subTest(expression):
                    labels = self.labels(f"{DATA} act is: {sort}; init is({expression}) . delta;")
                    self.assertEqual(labels, [f"is({value})"])

    def test_equal_functions_are_one_state(self):
        for domain, start in [("Bool", "lambda x: Bool . false"), ("Nat", "lambda x: Nat . false")]:
            keys = "[true, false]" if domain == "Bool" else "[3, 7]"
            text = f"""act flip: {domain};
                proc P(f: {domain} -> Bool) = sum k: {domain} . (k in {keys}) -> flip(k) . P(f[k -> !f(k)]);
                init P({start});"""
            self.assertEqual(self.size(text), (4, 8))

    def test_process_operators(self):
        for left, right in [
            ("a . b + c", "(a . b) + c"),
            ("false -> a . b <> c . a + b", "c . a + b"),
            ("true -> false -> a <> b", "b"),
            ("(a + b . c) . a", "a . a + b . c . a"),
            ("a || b", "a . b + b . a + a | b"),
            ("sum n: Int . (-1 <= n && n < 2 || n == 7) -> s(n)", "s(-1) + s(0) + s(1) + s(7)"),
            ("sum n: Nat . (n > 1) -> delta <> s(n)", "s(0) + s(1)"),
            ("block({a}, a || b)", "b . delta"),
            ("hide({a}, a . a | b)", "tau . b"),
            ("rename({a -> b, b -> a}, a . b)", "b . a"),
            ("allow({c}, comm({a | b -> c}, a || b))", "c"),
            ("allow({a | b, c}, a || b || tau . delta)", "(tau . a | b + a | b . tau + a | b) . delta"),
            ("allow({c}, hide({a}, a | c || a))", "c . tau + tau . c + c"),
            ("allow({t}, comm({s | r -> t}, s(1) || r(2)))", "delta"),
            ("allow({t, s}, comm({s | r -> t}, (sum n: Int . r(n) . s(n + 1)) || s(4)))", "t(4) . s(5) + s(4) . delta"),
        ]:
            self.assert_bisimilar("act a, b, c; r, s, t: Int;", left, right)

    def test_assignments_keep_the_other_parameters(self):
        declarations = "act s: Nat # Bool; proc P(n: Nat, b: Bool) = s(n, b) . Q(n = 5); Q(b: Bool, n: Nat) = s(n, !b);"
        self.assert_bisimilar(declarations, "P(b = true, n = 1)", "s(1, true) . s(5, false)")

    def test_labels(self):
        self.assertEqual(self.labels("act b; a: Int; init tau . b | a(-1);"), ["tau", "a(-1)|b", "Terminate"])

    def test_many_components_do_not_multiply_their_steps(self):
        ring = " || ".join(f"P({n}, {str(n == 0).lower()})" for n in range(40))
        text = f"""act put, get, pass: Nat;
            proc P(n: Nat, has: Bool) = has -> put((n + 1) mod 40) . P(has = false) <> get(n) . P(has = true);
            init allow({{pass}}, comm({{put | get -> pass}}, {ring}));"""
        self.assertEqual(self.size(text), (40, 40))

    def test_threads_share_the_states(self):
        text = """act a, b; proc P(m, n: Nat) = (m < 150) -> a . P(m = m + 1) + (n < 150) -> b . P(n = n + 1) + a . P(0, n);
            init P(0, 0);"""
        for threads in ["1", "3"]:
            self.lockstep("explore", self.model(text), "--threads", threads, "-o", f"{threads}.aut")
        self.assertEqual(self.read("1.aut"), self.read("3.aut"))

    def test_properties_name_the_parameters_of_a_linear_process(self):
        model = self.model("sort C = struct r | g; act go; proc P(c: C, on: Bool) = go . P(g, c == g); init P(r, false);")
        self.lockstep("check", model, "--property", "always on implies c == g")
        answer = self.answer("check", model, "--property", "always not on", status=FAIL)
        self.assertEqual(answer["results"][0]["trace"], ["go", "go"])

    def test_a_condition_may_apply_a_function_that_it_computes(self):
        head = "map f: Nat -> Nat -> Bool; var x, y: Nat; eqn f(x)(y) = x < y; act a, b; init "
        for condition in ["f(1)(2)", "(f(1))(2)", "(lambda x: Nat . x < 2)(1)", "(f(1)[0 -> true])(0)"]:
            self.lockstep("check", self.model(f"{head} ({condition} -> a <> b);"), "--property", "never b")

    def test_an_infinite_model(self):
        model = self.model("act up, down; proc P = up . P . down + down; init P . delta;")
        self.lockstep("simulate", model, "--steps", "up", "up", "down", "down")
        self.assertEqual(self.answer("run", model, stdin=lines("up", "down"))["trace"], ["up", "down"])
        self.lockstep("check", model, status=FAIL)
        self.lockstep("explore", model, "--max-states", "100", status=INCONCLUSIVE)
        counter = self.model("act a: Nat; proc P(n: Nat) = a(n) . P(n + 1); init P(0);")
        self.lockstep("explore", counter, "--max-states", "100", status=INCONCLUSIVE)

    def test_mistakes_are_named_and_located(self):
        for message, text in MISTAKES:
            with self.subTest(text):
                found = self.mistake("explore", self.model(text.replace("$", "")))
                self.assertEqual(found["message"][: len(message)], message)
                self.assertEqual((found["file"], found["line"], found["column"]), ("m.mcrl2", 1, text.index("$") + 1))

    def test_several_mistakes_in_one_run(self):
        for text in ["act a b;\nproc P = a . ;\ninit P;", "act a; proc P = b;\nQ = a(1);\ninit P;"]:
            found = self.answer("explore", self.model(text), status=ERROR)["diagnostics"]
            self.assertEqual([mistake["line"] for mistake in found], [1, 2])

    def test_endless_recursion_is_an_error(self):
        function = "map f: Nat -> Nat; act a: Nat; init a(f(60)); var n: Nat; eqn f(n) ="
        for text, message in [
            ("act a; proc P = P + a; init P;", "deeper than"),
            ("act a; proc P = a || P; init P;", "deeper than"),
            ("act a; proc P = a . hide({a}, P); init P;", "deeper than"),
            (f"{function} f(n + 1);", "deeper than"),
            (f"{function} (lambda k: Nat . f(k))[0 -> 1](n);", "deeper than"),
            (f"{function} if(exists k: Nat . k < 2 && f(n) == k, 0, 1);", "deeper than"),
            (f"{function} if(n == 0, 0, f(Int2Nat(n - 1)) + f(Int2Nat(n - 1)));", "operations"),
        ]:
            with self.subTest(text):
                self.assertIn(message, self.mistake("explore", self.model(text))["message"])

    def test_deep_nesting_is_an_error(self):
        for before, inner, after in [("(", "a(1)", ")"), ("a(1) . ", "a(1)", ""), ("true -> ", "a(1)", "")]:
            text = f"act a: Int; init {before * 5000}{inner}{after * 5000};"
            self.assertIn("nested more than", self.mistake("explore", self.model(text))["message"])
        for before, after in [("(", ")"), ("-", ""), ("1 + ", ""), ("abs(", ")"), ("", " whr x = 1 end")]:
            text = f"act a: Int; init a({before * 5000}1{after * 5000});"
            self.assertIn("nested more than", self.mistake("explore", self.model(text))["message"])
