"""`suite` and `test` on .motion models, against a safety layer in Python's doubles."""

import shlex
import sys
from xml.etree import ElementTree

from support import FAIL, INCONCLUSIVE, LOCKSTEP, Case

MODEL = """\
object Table object Arm object Lamp
model Now predefined
define Gap = Distance[Now](Table, Arm)
restriction Brake activation Gap < 18.51 cm
  effect absolute limit Arm[Rotation] at (Gap - 35.1 mm) / 15 cm * 10 dgps
restriction Crawl activation Gap < 60 mm deactivation Gap > 80 mm
  effect relative limit Arm[Rotation], Table[Translation] at 0.25
restriction Shade activation Distance[Now](Arm, Lamp) <= 50 mm
  effect absolute limit Arm[Rotation] at 3 dgps
"""

LAYER = """\
import math, re, sys
readings, crawls = {}, False
for line in sys.stdin:
    name, *words = re.findall(r"[^(), \\n]+", line)
    if name == "#reset":
        readings, crawls = {}, False
    if name.startswith("#"):
        print(name, flush=True)
    elif name == "Distance":
        readings[words[2]] = float(words[3])
    else:
        gap, lamp = readings.get("Arm", math.nan), readings.get("Lamp", math.nan)
        target, request = "".join(words[:2]), [float(word) for word in words[2:]]
        length, cap, share = math.hypot(*request), math.inf, 0
        if 0 <= gap < math.inf and 0 <= lamp < math.inf:
            crawls = gap < 60 or crawls and not gap > 80
            share = 0.25 if crawls and target in ("ArmRotation", "TableTranslation") else 1
            if target == "ArmRotation" and gap / 10 < 18.51:
                cap = max(0, (gap - 35.1) / 150 * 10)
            if target == "ArmRotation" and lamp <= 50:
                cap = min(cap, 3)
        speed = [part * min(share, cap / length) if length else 0 for part in request]
        print(f"speed({words[0]}, {words[1]}, {speed[0]!r}, {speed[1]!r}, {speed[2]!r})", flush=True)
"""

FAULTS = [
    ("gap < 60", "gap <= 60"),
    ("gap > 80", "gap > 80.1"),
    (" or crawls and not gap > 80", ""),
    ("lamp <= 50", "lamp < 50"),
    ("/ 150", "/ 150.1"),
    ("min(cap, 3)", "3"),
    ("max(0, (gap - 35.1) / 150 * 10)", "(gap - 35.1) / 150 * 10"),
    ('"TableTranslation")', '"TableTranslation", "LampRotation")'),
    ("math.hypot(*request)", "max(map(abs, request))"),
    ("min(share, cap / length)", "share * min(1, cap / length)"),
    ("0 <= lamp < math.inf", "not lamp < 0"),
    ("0 <= gap < math.inf", "gap < math.inf"),
    ('readings.get("Lamp", math.nan)', 'readings.get("Lamp", 1000)'),
    ('readings.get("Arm", math.nan)', 'readings.get("Arm", 0)'),
    ("if length else 0", "if length else math.nan"),
    ("        readings, crawls = {}, False", "        readings = {}"),
]


class MotionTesting(Case):
    def setUp(self):
        super().setUp()
        self.write("m.motion", MODEL)

    def program(self, old="", new=""):
        self.assertIn(old, LAYER)
        return ["--sut", shlex.join([sys.executable, "-S", self.write("layer.py", LAYER.replace(old, new))])]

    def test_a_right_program_passes(self):
        coverage = self.answer("test", "m.motion", *self.program(), "--sync")["coverage"]
        self.assertEqual((coverage["groups"], coverage["parts"][0]["covered"], coverage["gaps"]), (2, 5, []))
        self.assertEqual(coverage["parts"][1], {"measure": "limits", "covered": 5, "total": 5})
        walk = self.answer("test", "m.motion", *self.program(), "--sync", "--walk", "2k")
        self.assertGreaterEqual(walk["inputs"], 2000)
        answer = self.answer("test", "m.motion", *self.program(), "--cover", "states", "--silence-timeout", "20ms")
        self.assertEqual(answer["coverage"]["total"], 5)

    def test_each_fault_is_found_without_the_model(self):
        self.lockstep("suite", "m.motion", "-o", "m.suite")
        for old, new in FAULTS:
            with self.subTest(old):
                self.answer("test", "--suite", "m.suite", *self.program(old, new), "--sync", status=FAIL)

    def test_a_failure_is_shrunk_and_replays(self):
        program = [*self.program("gap > 80", "gap > 70"), "--sync"]
        answer = self.answer("test", "m.motion", *program, "--save-trace", "t", "--junit", "j.xml", status=FAIL)
        self.assertEqual(sum(label.startswith("move") for label in answer["trace"]), 2)
        self.assertEqual((answer["active"], answer["flaky"]), (["Brake", "Crawl"], False))
        self.assertLess(answer["coverage"]["covered"], answer["coverage"]["total"])
        self.assertIn("Crawl (line 7)", self.execute(shlex.split(answer["replay"]), FAIL).stdout)
        self.assertIsNotNone(ElementTree.fromstring(self.read("j.xml")).find(".//failure"))
        self.answer("test", "m.motion", *self.program(), "--sync", "--trace", "t")

    def test_faults_of_the_protocol(self):
        crash = self.program("float(words[3])", "float(words[3]) if words[3] != 'nan' else sys.exit('no')")
        answer = self.answer("test", "m.motion", *crash, "--sync", status=FAIL)
        self.assertEqual((answer["error_output"], answer["trace"][-1][-4:]), ("no\n", "nan)"))
        chatter = self.program("float(words[3])", "print('ok', flush=True)")
        self.assertEqual(self.answer("test", "m.motion", *chatter, "--sync", status=FAIL)["expected"], ["delta"])

    def test_the_suite_has_its_tolerance(self):
        rough = [*self.program("{speed[0]!r}", "{speed[0]:.4g}"), "--sync"]
        self.lockstep("suite", "m.motion", "--tolerance", "1e-3", "-o", "m.suite")
        self.answer("test", "--suite", "m.suite", *rough)
        answer = self.answer("test", "m.motion", "--suite", "m.suite", "--only", "2", *rough)
        self.assertEqual(answer["results"], [{"name": "2", "verdict": "pass"}])
        answer = self.answer("test", "--suite", "m.suite", "--tolerance", "1e-6", "--keep-going", *rough, status=FAIL)
        self.assertGreater(len(answer["failures"]), 1)
        self.execute(shlex.split(answer["replay"]), FAIL)

    def test_open_goals_are_no_pass(self):
        program = [*self.program(), "--sync"]
        answer = self.answer("test", "m.motion", *program, "--max-states", "2", status=INCONCLUSIVE)
        self.assertEqual([gap["reason"] for gap in answer["coverage"]["gaps"]], ["too_many"])
        self.assertEqual(answer["coverage"]["groups"], 3)
        self.answer("suite", "m.motion", "--max-states", "2", status=INCONCLUSIVE)
        answer = self.answer("test", "m.motion", *program, "--max-inputs", "9", status=INCONCLUSIVE)
        self.assertEqual(answer["inputs"], 9)

    def test_a_state_that_doubles_cannot_hit_is_named(self):
        self.write("m.motion", MODEL.replace("<= 50 mm", "== 50.1 mm"))
        gaps = self.answer("test", "m.motion", "--sut", f"{LOCKSTEP} run m.motion", "--sync", status=INCONCLUSIVE)["coverage"]["gaps"]
        self.assertEqual((gaps[0]["reason"], gaps[0]["items"][0]), ("too_narrow", "the state {Shade}"))
        self.write("m.motion", MODEL + "assume Fixed: 3 * Distance[Now](Arm, Lamp) == 1 mm")
        self.answer("suite", "m.motion", status=INCONCLUSIVE)

    def test_mistakes(self):
        self.lockstep("suite", "m.motion", "-o", "m.suite")
        self.lockstep("suite", "m.pedal", "-o", "pedal.suite")
        self.write("other.motion", MODEL.replace("0.25", "0.3"))
        self.write("bad.suite", self.read("m.suite").replace("! speed(", "! sped("))
        self.write("wide.suite", self.read("m.suite").replace("1e-06", "2"))
        for arguments, message in [
            (["other.motion", "--suite", "m.suite"], "the model answers"),
            (["m.pedal", "--suite", "m.suite"], "is for a .motion model"),
            (["m.motion", "--suite", "pedal.suite"], "not for a .motion model"),
            (["--suite", "bad.suite"], "not a speed"),
            (["--suite", "wide.suite"], "not a tolerance"),
            (["m.motion", "--steps", "move(Arn, Rotation, 1, 0, 0)"], "no input"),
            (["m.motion", "--cover", "rules"], "unknown kind of coverage"),
            (["m.motion", "--complete", "1"], "not supported"),
            (["m.motion", "--tolerance", "nan"], "needs a number"),
            (["m.pedal", "--tolerance", "0.01"], "only for .motion"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.mistake("test", "--sut", "true", *arguments)["message"])
