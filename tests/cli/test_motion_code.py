"""`generate` and `crosscheck` on .motion models."""

import math
import shlex
import shutil
import sys
import unittest

from support import FAIL, LOCKSTEP, Case, lines

CONTEXT = """\
object A object B
model Real predefined model Wish userdependent
define D = Distance[Real](A, B)
"""
BRAKE = (
    CONTEXT
    + """\
restriction Brake
  activation D < 10 cm
  deactivation D > 12 cm
  effect absolute limit A[Rotation] at (D - 35 mm) / 10 cm * 10 dgps
"""
)
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
TURN = "move(A, Rotation, 100, 0, 0)"

needs_z3 = unittest.skipUnless(shutil.which("z3"), "z3 is not on PATH")


def rule(name, activation, limit, deactivation=None):
    off = f" deactivation {deactivation}" if deactivation else ""
    return f"restriction {name} activation {activation}{off} effect relative limit A[Rotation] at {limit}\n"


def at(*distances):
    return [line for distance in distances for line in [f"Distance(Real, A, B, {distance})", TURN]]


class Layer(Case):
    def build(self, model, target="c", name="m"):
        self.lockstep("generate", self.write(f"{name}.motion", model), "--to", target, "-o", target)
        sources = [f"{target}/{file}" for file in self.files(target) if file.endswith("." + target)]
        self.execute([*(["cc", "-std=c99"] if target == "c" else ["c++", "-std=c++17"]), *STRICT, *sources], 0)

    def vectors(self, inputs):
        answers = self.execute(["./a.out"], 0, stdin=lines(*inputs)).stdout.splitlines()
        return [[float(part) for part in line[:-1].split(", ")[2:]] for line in answers if line.startswith("speed(")]

    def speeds(self, inputs):
        return [round(vector[0], 9) for vector in self.vectors(inputs)]

    def test_hysteresis_and_bad_readings(self):
        for target in ["c", "cpp"]:
            self.build(BRAKE, target)
            self.assertEqual(self.speeds(at(110, 85, 120, 120.5, 110, 20)), [100, 5, 8.5, 100, 100, 0])
            self.assertEqual(self.speeds([TURN, *at(200), "#reset", TURN]), [0, 100, 0])
            for bad in ["-1", "nan", "inf", "1e999", "", "12 0", "far", "1/0", "1" * 9000]:
                self.assertEqual(self.speeds(at(110, bad, 110, 85, bad, 110)), [100, 0, 100, 5, 0, 7.5], bad[:9])
            self.assertEqual(self.speeds(["Distance( Real,B , A, 255/3)", TURN]), [5])

    def test_extreme_requests(self):
        self.build(BRAKE)
        requests = ["nan, 1, 1", "1, inf, 1", "0, 0, 0", "1, 1", "1.2e308, 0, -1.6e308", "3e-320, 0, 4e-320"]
        got = self.vectors([*at(85), *(f"move(A, Rotation, {request})" for request in requests)])[1:]
        self.assertEqual(got[:4], [[0, 0, 0]] * 4)
        self.assertLess(math.dist(got[4], [3, 0, -4]), 1e-12)
        self.assertEqual(got[5], [3e-320, 0, 4e-320])

    def test_zero_divisors_and_short_circuits(self):
        self.build(
            CONTEXT
            + rule("Skips", "D != 10 mm && 1 mm / (D - 10 mm) > 100", 0.1)
            + rule("On", "1 mm / (D - 20 mm) > 100 && false", 0.2)
            + rule("Stays", "D == 30 mm", 0.3, "1 mm / (D - 40 mm) < 100 || true")
            + rule("Zero", "D == 50 mm", "min(1, 1 mm / (D - 50 mm))")
        )
        self.assertEqual(self.speeds(at(10, 20, 30, 40, 41, 50)), [100, 20, 30, 30, 100, 0])

    def test_an_overflow_lifts_no_limit(self):
        for activation, limit, most in [
            ("D * D - D * D < 1 mm * 1 mm", 0.5, 50),
            ("D / (D * D) > 0 / 1 mm", 0.5, 50),
            ("true", "max(0.25, D * D / (D * D * 2))", 50),
            ("true", "min(1, D * D / D / D / 2)", 50),
        ]:
            self.build(CONTEXT + rule("R", activation, limit))
            ordinary, huge = self.speeds(at(7, 1e200))
            self.assertEqual(ordinary, most)
            self.assertLessEqual(huge, most)

    def test_constants_are_folded_exactly(self):
        self.build(CONTEXT + rule("R", "D < max(0.1 mm, 0 mm) + 0.2 mm", 0.5))
        self.assertEqual(self.speeds(at(0.3, 0.29999999999999993)), [100, 50])

    def test_a_number_beyond_doubles_is_refused(self):
        self.write("m.motion", CONTEXT + rule("R", f"D < 1{'0' * 310} mm", 0.5))
        mistake = self.mistake("generate", "m.motion", "--to", "c", "-o", "out")
        self.assertEqual((mistake["line"], mistake["message"]), (4, "this number is too large for a double"))
        self.assertNotIn("out", self.files())

    def test_fast_math_is_refused(self):
        self.build(BRAKE)
        self.assertIn("without -ffast-math", self.execute(["cc", "-ffast-math", "-c", "c/m.c"], 1).stderr)

    def test_awkward_names(self):
        model = "object int object Tàble object Tu00E0ble model MAX predefined model assert predefined\n"
        model += "object EXP function DBL(1) function static(1) define D = Distance[MAX](int, Tàble)\n"
        for name in ["while", "NAN", "é", "u00E9", "a_", "a__"]:
            model += f"restriction {name} activation DBL[MAX](EXP) < static[assert](int) && D < 1 m\n"
            model += "effect relative limit Tàble[Rotation], int[Rotation] at 0.5\n"
        inputs = ["DBL(MAX, EXP, -1)", "static(assert, int, 0)", "Distance(MAX, int, Tàble, 5)"]
        for target in ["c", "cpp"]:
            self.build(model, target, name="main")
            moves = [f"move({name}, Rotation, 2, 0, 0)" for name in ["Tàble", "Tu00E0ble"]]
            self.assertEqual(self.speeds(inputs + moves), [1, 2])

    def test_a_model_without_restrictions(self):
        self.build("object A")
        self.assertEqual(self.speeds([TURN]), [100])

    def test_shared_and_deep_expressions_stay_small(self):
        model = CONTEXT + "define x0 = D define c0 = 1 mm / (D - 5 mm) < 0\n"
        for i in range(80):
            model += f"define x{i + 1} = max(x{i}, x{i} - 1 mm) define c{i + 1} = c{i} || (c{i} && x{i} > 1 mm)\n"
        self.build(model + rule("R", "D != 5 mm && c80", "x80 / 8 mm") + rule("S", "c80", 0.75))
        self.assertLess(len(self.read("c/m.c")), 40_000)
        self.assertEqual(self.speeds(at(2, 5, 6)), [25, 75, 100])

    def test_refusals(self):
        self.write("m.motion", BRAKE)
        for arguments in [["generate", "m.motion", "-o", "out"], ["crosscheck", "--random=1", "--notation=motion"]]:
            self.assertIn("'promela' is not supported", self.mistake(*arguments, "--to", "promela")["message"])
        answer = self.answer("generate", "m.motion", "--to", "c", "-o", "out", "--property", "always true")
        self.assertIn("has no properties", answer["warnings"][0]["message"])


@needs_z3
class Queries(Case):
    def answers(self, model):
        self.lockstep("generate", self.write("m.motion", model), "--to", "smt2", "-o", ".")
        said = self.execute(["z3", "m.smt2"], 0).stdout.replace('"', "").splitlines()
        return dict(zip(said[::2], said[1::2], strict=True))

    def test_the_patterns(self):
        answers = self.answers(BRAKE)
        self.assertEqual(len(answers), 21)
        self.assertEqual(
            [name for name, answer in answers.items() if answer != "unsat"],
            ["assumptions", "A[Rotation] absolute-range", "A[Rotation] deadlock"],
        )

    def test_a_way_out_is_no_deadlock(self):
        trap = CONTEXT + rule("R", "Distance[Wish](A, B) < D", 0)
        self.assertEqual(self.answers(trap)["A[Rotation] deadlock"], "unsat")
        self.assertEqual(self.answers(trap + "assume S: Distance[Wish](A, B) < 1 m")["A[Rotation] deadlock"], "sat")

    def test_each_latch_may_need_a_step_of_its_own(self):
        model = CONTEXT + "".join(rule(f"R{i}", f"D == {i} mm", 1, "false") for i in range(4))
        model += "assume S: D == 0 || D == 1 mm || D == 2 mm || D == 3 mm\n"
        model += "property All: reachable active(R0) && active(R1) && active(R2) && active(R3)\n"
        model += "property None: reachable !(active(R0) || active(R1) || active(R2) || active(R3))\n"
        answers = self.answers(model)
        self.assertEqual((answers["property All"], answers["property None"]), ("sat", "unsat"))


class Crosscheck(Case):
    def edited(self, target, old, new):
        self.lockstep("generate", self.write("m.motion", BRAKE), "--to", target, "-o", "out")
        text = self.read(f"out/m.{target}")
        self.assertIn(old, text)
        self.write(f"out/m.{target}", text.replace(old, new))
        return self.answer("crosscheck", "m.motion", "--artifact", "out", status=FAIL)["artifacts"][0]

    @needs_z3
    def test_all_targets_pass(self):
        rows = self.answer("crosscheck", self.write("m.motion", BRAKE))["artifacts"]
        self.assertEqual([(row["name"], row["verdict"]) for row in rows], [(t, "pass") for t in ["c", "cpp", "smt2"]])

    def test_edited_code_is_caught(self):
        for old, new in [("> 120.0", "> 119.0"), ("< 100.0", "<= 100.0")]:
            self.assertTrue(self.edited("c", old, new)["trace"][-1].startswith("move(A, Rotation"))
        self.assertTrue(self.edited("c", "reading.is_known && ", "")["trace"])
        self.assertTrue(self.edited("c", "reading.value >= low && ", "low == low && ")["trace"])
        self.assertIn("error", self.edited("c", "return true;", "return yes;")["log"])

    @needs_z3
    def test_an_edited_script_is_caught(self):
        self.assertIn("absolute-range' is unsat, and must be sat", self.edited("smt2", " 35.0)", " 0.0)")["detail"])
        self.assertIn("has no query", self.edited("smt2", '(echo "B[Rotation] defined")', "")["detail"])

    def test_another_model(self):
        self.write("m.motion", BRAKE)
        self.answer("crosscheck", "m.motion", "--artifact", self.write("n.motion", BRAKE.replace("10 cm", "0.1 m")))
        self.write("n.motion", BRAKE.replace("12 cm", "13 cm"))
        row = self.answer("crosscheck", "m.motion", "--artifact", "n.motion", status=FAIL)["artifacts"][0]
        said = [self.lockstep("run", name, stdin=lines(*row["trace"])).stdout for name in ["m.motion", "n.motion"]]
        self.assertNotEqual(*(text.splitlines()[-1] for text in said))

    @needs_z3
    def test_random_models(self):
        answer = self.answer("crosscheck", "--random", "6", "--notation", "motion", "--to", "c,smt2")
        self.assertEqual([row["detail"] for row in answer["artifacts"]], ["on 6 models"] * 2)

    def test_a_faulty_generator_is_caught_and_its_model_shrunk(self):
        self.write(
            "forgets.py",
            "import re, sys\nopen(sys.argv[2] + '/m.motion', 'w')"
            ".write(re.sub('deactivation.*', '', open(sys.argv[1]).read()))",
        )
        command = f"{shlex.quote(sys.executable)} -S forgets.py {{model}} {{out}}"
        answer = self.answer("crosscheck", "--random=20", "--notation=motion", "--generator", command, status=FAIL)
        self.assertEqual((answer["model"].count("restriction"), answer["model"].count("deactivation")), (1, 1))

    def test_a_sound_generator_passes(self):
        command = f"{shlex.quote(LOCKSTEP)} generate {{model}} --to c -o {{out}}"
        answer = self.answer("crosscheck", "--random=2", "--notation=motion", "--generator", command)
        self.assertEqual(answer["models"], 2)
