"""Languages of several files: `import` and `compose`. `§` marks where a mistake must be reported."""

from support import PASS
from test_lang_reader import BEHAVIOUR, COMPOSE, HEAD, Reading

BOX = """\
parameter syntax Item
parameter type Weight
parameter function weigh(Item): Weight
parameter relation heavy(Weight)
syntax Box = Box: "[" Item* "]"
function weights(Box): [Weight]
  weights(Box(items)) = [w for item in items, w = weigh(item), heavy(w)];
"""

PARTS = HEAD + "function size(Expr): Nat size(_) = Zero;\n"
SORTS, RULES = "syntax Item = Expr, Weight = Nat", "rules weigh = size, heavy = even"

COMPOSITIONS = [
    (f'compose §"box.lang" syntax Item = Expr {RULES}', "add 'Weight = ...' after 'syntax'"),
    (f'compose §"box.lang" {SORTS} rules weigh = size', "one like 'relation heavy(Nat)'"),
    (f'compose "box.lang" {SORTS}, §Weight = Int {RULES}', "bound twice"),
    (f'compose "box.lang" {SORTS} {RULES}, §heavy = even', "bound twice"),
    (f'compose "box.lang" {SORTS}, §Box = Int {RULES}', "are Item and Weight"),
    (f'compose "box.lang" {SORTS} {RULES}, §weigth = size', "did you mean 'weigh'"),
    (f'compose "box.lang" syntax Item = §Nat, Weight = Nat {RULES}', "not a nonterminal"),
    (f'compose "box.lang" syntax Item = §[Expr], Weight = Nat {RULES}', "not a nonterminal"),
    (f'compose "box.lang" syntax Item = §Exp, Weight = Nat {RULES}', "did you mean 'Expr'"),
    (f'compose "box.lang" {SORTS} rules weigh = §double, heavy = even', "must be 'function double(Expr): Nat'"),
    (f'compose "box.lang" {SORTS} rules weigh = size, heavy = §size', "must be 'relation size(Nat)'"),
    (f'compose "box.lang" {SORTS} rules weigh = §mass, heavy = even', "declare 'function mass(Expr): Nat'"),
    (f'compose "box.lang" {SORTS} rules weigh = size §heavy = even', "commas between them"),
    (f'compose "box.lang" {SORTS} {RULES} type A = [§Weight]', "known only there"),
    (f'compose "box.lang" {SORTS} {RULES} type §Box = Zero2', "of box.lang"),
    (f'compose "box.lang" {SORTS} {RULES} compose §"./box.lang" {SORTS} {RULES}', "composed twice"),
    ('import §"box.lang"', "write 'compose'"),
    ('compose §"empty.lang"', "has no parameters"),
    ("compose §HALL", "no built-in language"),
    ('import §"absent.lang"', "there is no file"),
    ('import §"."', "there is no file"),
    ('import §"m.lang"', "m.lang -> m.lang"),
]


class Composition(Reading):
    def test_bindings(self):
        self.write("box.lang", BOX)
        self.write("empty.lang", "")
        self.reports({"m.lang": PARTS + f'compose "box.lang" {SORTS} {RULES}'}, status=PASS)
        self.each(COMPOSITIONS, head=PARTS)

    def test_a_parametric_file_cannot_rely_on_what_it_is_bound_to(self):
        files = {
            "box.lang": BOX + "function light(): Weight light() = §0;",
            "m.lang": 'syntax A = A: Name function one(A): Int one(_) = 1; relation any(Int)\n'
            'compose "box.lang" syntax Item = A, Weight = Int rules weigh = one, heavy = any',
        }
        self.assertIn("expected the sort Weight, but this has Int", self.reports(files))

    def test_the_composed_grammar_is_checked_again(self):
        files = {
            "box.lang": BOX.replace("Item*", "§Item*"),
            "m.lang": 'syntax A = A: Name? function one(A): Int one(_) = 1; relation any(Int)\n'
            'compose "box.lang" syntax Item = A, Weight = Int rules weigh = one, heavy = any',
        }
        self.assertIn("cannot be repeated", self.reports(files))

    def test_a_parameter_can_be_passed_on(self):
        files = {
            "box.lang": BOX,
            "crate.lang": "parameter syntax Thing parameter function weigh(Thing): Int\n"
            "relation big(Int) rule Big: n > 2 --- big(n)\n"
            'compose "box.lang" syntax Item = Thing, Weight = Int rules weigh = weigh, heavy = big',
            "m.lang": 'start Box syntax Brick = Brick: Number function mass(Brick): Int mass(Brick(n)) = n;\n'
            'compose "crate.lang" syntax Thing = Brick rules weigh = mass\n'
            'check box @ Box(_) warning "{weights(box)}"' + BEHAVIOUR,
            "a.box": "§[1 5 2 3]",
        }
        self.assertIn("[5, 3]", self.reports(files, "explore", "a.box", "--language", "m.lang", status=PASS))

    def test_paths_start_at_the_naming_file_and_each_file_comes_once(self):
        files = {
            "m.lang": 'import "lib/a.lang" import "lib/deep/b.lang" type M = (A, B)',
            "lib/a.lang": 'import "deep/../deep/b.lang" type A = [B]',
            "lib/deep/b.lang": "type B = One | Two",
        }
        self.reports(files, status=PASS)

    def test_a_file_sees_only_what_it_names(self):
        files = {"m.lang": 'import "a.lang" type M = One | Two', "a.lang": "type A = [§M]"}
        self.assertIn("does not import", self.reports(files))

    def test_a_cycle_names_its_files(self):
        files = {"m.lang": 'import "a.lang"', "a.lang": 'import "b.lang"', "b.lang": 'import §"a.lang"'}
        self.assertIn("a.lang -> b.lang -> a.lang", self.reports(files))

    def test_satel_says_what_it_needs(self):
        sorts = ", ".join(f"{name} = Nat" for name in "Machine Algebra Sort Operation Input Output Value".split())
        said = self.reports({"m.lang": HEAD + f"compose §SATEL syntax {sorts}, State = Int"})
        self.assertEqual(said.count("is not bound"), 12)
        self.assertIn("relation oracle(Int, Nat, [Nat]) -> ([(Nat, [Nat])], Int)", said)

    def test_the_statements_run_over_both_languages_of_expressions(self):
        for language, model, inputs, outputs in [
            ("integers.lang", "change.calc", "quarter buy", "show(10) show(5) show(5)"),
            ("texts.lang", "lock.talk", "blue red red blue pull red pull", "show(open) show(locked)"),
        ]:
            arguments = [COMPOSE / model, "--language", COMPOSE / language]
            self.assertFalse(self.answer("check", *arguments).get("warnings"))
            said = self.lockstep("run", *arguments, stdin="\n".join(inputs.split()) + "\n").stdout
            self.assertEqual(said.split(), outputs.split())
