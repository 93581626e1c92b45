"""`lockstep generate` and `lockstep crosscheck`."""

import os
import re
import shlex
import shutil
import sys
import unittest

from support import ERROR, FAIL, FLUO, INCONCLUSIVE, PASS, PEDAL, STANDBY, XRAY, Case, lines, switches

TARGETS = ["c", "cpp", "mcrl2", "poosl", "promela", "smv", "smv-flat", "smt2", "aml"]
JUDGED = ["c", "cpp", "mcrl2", "poosl", "promela", "smt2", *(["smv", "smv-flat"] if shutil.which("NuSMV") else [])]

SWAP = """\
InActions: Turn Look
Plane variables: a b
Init: a := FR; b := LT;
Rule: Turn guard: true do: a := b; b := a; OutputPlane := b;
Rule: Look guard: a != NONE do: if a == FR then OutputType := Fluo; else OutputType := Series; fi
"""
# What a generator with each mistake would make of that model.
MISTAKES = {
    "simultaneous assignment": ("a := b; b := a; OutputPlane := b;", "OutputPlane := b; b := a; a := OutputPlane;"),
    "a dropped else": ("else OutputType := Series;", ""),
    "a swapped output": ("Fluo; else OutputType := Series", "Series; else OutputType := Fluo"),
    "a dropped negation": ("a != NONE", "a == NONE"),
    "a wrong initial value": ("a := FR", "a := BI"),
}
AWKWARD = """\
InActions: int init état class_ main
Boolean variables: class self EOF errno next a__b a_b answering s stay
Init: class := true; self := false; EOF := true; errno := false; next := true; a__b := true; a_b := false;
  answering := false; s := false; stay := false;
Rule: int guard: (class == s) == (s == class) do: self := not self; if self then OutputType := Fluo; fi
Rule: init guard: EOF and not errno do: errno := a__b; answering := true;
Rule: état guard: next or a_b do: a_b := next; next := s; OutputPlane := BI;
Rule: class_ guard: answering do: stay := true;
Rule: main guard: not (s or OutputPlane != FR or NONE != OutputPlane) do:
property class: always class
"""


class Generate(Case):
    def test_each_target_is_the_same_on_every_run_and_points_to_the_source(self):
        for target in TARGETS:
            texts = [[self.read(path) for path in self.answer("generate", "m.pedal", "--to", target, "-o", out)["files"]] for out in "ab"]
            self.assertEqual(texts[0], texts[1])
            for wanted in ["m.pedal:6", "Jammed", "Release"]:
                self.assertIn(wanted, texts[0][0], target)

    def test_the_name_of_the_file_stays_text(self):
        self.answer("crosscheck", self.write("main *\\\n'é??.pedal", PEDAL))
        self.answer("crosscheck", self.write("main.pedal", PEDAL), "--to=c,cpp")

    def test_a_property_that_the_target_lacks_is_named(self):
        answer = self.answer("generate", "m.pedal", "--property=p: recoverable Down", "--to=promela", "-o", "out")
        self.assertIn("'p' is left out", answer["warnings"][0]["message"])

    def test_what_cannot_be_generated_is_refused(self):
        self.write("m.aut", lines("des (0,0,1)"))
        self.assertIn("not supported", self.mistake("generate", "m.aut", "--to=c", "-o", "out")["message"])
        self.assertIn("promela", self.mistake("generate", "m.pedal", "--to=promla", "-o", "out")["hint"])
        self.assertNotIn("out", self.files())

    def test_the_flat_form_has_one_trans(self):
        text = self.read(self.answer("generate", "m.pedal", "--flat", "--to=smv", "-o", "out")["files"][0])
        self.assertEqual(re.findall("^(?:TRANS|ASSIGN|INVAR)", text, re.MULTILINE), ["TRANS"])
        self.assertIn("--to smv", self.mistake("generate", "m.pedal", "--to=c", "--flat", "-o", "out")["message"])

    def test_a_long_rule_does_not_blow_up(self):
        body = "if a == b then a := not a or c; else b := a and not b; fi c := a != b;" * 40
        self.write("m.pedal", f"InActions: Go Boolean variables: a b c Init: a := true; b := true; c := false; Rule: Go guard: true do: {body}")
        for target in TARGETS:
            files = self.answer("generate", "m.pedal", "--to", target, "-o", "out")["files"]
            self.assertLess(len(self.read(files[0])), 200_000, target)


class Crosscheck(Case):
    def passed(self, *arguments):
        return {row["name"] for row in self.answer("crosscheck", *arguments)["artifacts"] if row["verdict"] == "pass"}

    def test_awkward_names_are_safe(self):
        self.assertEqual(self.passed(self.write("m.pedal", AWKWARD)), set(JUDGED))

    def test_the_properties_of_the_example_keep_their_verdicts(self):
        rows = self.answer("crosscheck", "m.pedal", "--to=mcrl2,promela", "--property=Press leads to Release", "--property=Press precedes Jam")
        for row in rows["artifacts"]:
            self.assertTrue(row["verdict"] == "skipped" or "has 2 of 2 properties" in row["detail"], row)
        self.assertEqual(self.passed(XRAY / "handler.pedal", "--to=c"), {"c"})

    def test_each_judge_catches_each_planted_mistake(self):
        self.write("m.pedal", SWAP)
        for mistake, (old, new) in [("none", ("", "")), *MISTAKES.items()]:
            self.write("wrong.pedal", SWAP.replace(old, new))
            for target in JUDGED:
                with self.subTest(mistake=mistake, target=target):
                    self.answer("generate", "wrong.pedal", "--to", target, "-o", target)
                    rows = self.answer("crosscheck", "m.pedal", "--artifact", target, status=FAIL if old else PASS)["artifacts"]
                    for row in rows:
                        self.assertIn(row["verdict"], ["skipped", "fail" if old else "pass"])
                        self.assertTrue(row["verdict"] != "fail" or row["trace"] or target.startswith("smv") or "starts in" in row["detail"], row)

    def edited(self, target, old, new):
        path = self.answer("generate", "m.pedal", "--to", target, "-o", target)["files"][0]
        self.assertIn(old, self.read(path))
        self.write(path, self.read(path).replace(old, new))
        return self.answer("crosscheck", "m.pedal", "--artifact", path, status=FAIL)["artifacts"][0]

    def test_whatever_promela_prints_is_a_label(self):
        for extra in [r" odd\n", "odd", r"alarm: odd\n", r"1\n"]:
            self.edited("promela", r'printf("Jam\n");', rf'printf("Jam\n"); printf("{extra}");')

    @unittest.skipUnless("smv" in JUDGED, "needs NuSMV")
    def test_smv_without_a_fair_run_proves_nothing(self):
        for addition in ["TRANS FALSE", "INIT FALSE", "FAIRNESS FALSE", "INVAR !Jammed", "TRANS step != Release"]:
            self.edited("smv", "\nASSIGN", f"\n{addition}\nASSIGN")
        self.assertEqual(self.edited("smv", "stay};", "stay, odd};")["trace"], ["odd"])

    def test_an_edited_relation_is_caught(self):
        opening = "transition () Bool (and"
        for addition, detail, last in [
            ("false", "lacks", "Press"),
            ("(not |Jammed'|)", "lacks", "Jam"),
            ("(=> Jammed (not (= label |output(Fluo, FR)|)))", "lacks", FLUO),
        ]:
            row = self.edited("smt2", opening, f"{opening} {addition}")
            self.assertEqual((detail in row["detail"], row["trace"][-1]), (True, last))
        self.assertEqual(self.edited("smt2", "(= label Jam)", "(= label 99)")["trace"], ["Press", FLUO, "label 99"])
        self.assertIn("not one of the model's", self.edited("smt2", "(= |Jammed'|", "(or true")["detail"])
        self.assertIn("starts in another", self.edited("smt2", "(not Down)\n", "")["detail"])
        self.assertIn("in_range", self.edited("smt2", "(<= 0 OutputType 3)", "(<= 0 OutputType 0)")["detail"])
        self.assertIn("'assert'", self.edited("smt2", "(declare-const rule Int)", "(declare-const rule Int) (assert false)")["detail"])
        self.assertIn("could not read", self.edited("smt2", "(declare-const rule Int)", "")["detail"])
        self.assertIn("brackets", self.edited("smt2", "(declare-const rule Int)", ")")["detail"])

    def test_a_model_too_large_to_store_is_tested_but_not_proved(self):
        rows = self.answer("crosscheck", self.write("big.pedal", switches(60)), "--to=c,smt2", status=INCONCLUSIVE)["artifacts"]
        self.assertEqual([row["verdict"] for row in rows], ["pass", "inconclusive"])
        self.assertIn("a sample", rows[0]["detail"])
        self.assertIn("--max-states", rows[1]["detail"])

    def test_an_interrupt_keeps_the_rows_so_far(self):
        os.chmod(self.folder / self.write("cc", "#!/bin/sh\nkill -INT $PPID\nexec sleep 60\n"), 0o755)
        self.environment["PATH"] = f"{self.folder}:{self.environment['PATH']}"
        self.write("m.pedal", PEDAL.replace("do: Jammed := true;", "do: " + "Jammed := Jammed != Down;" * 501))
        rows = self.answer("crosscheck", "m.pedal", "--to=mcrl2,c,smt2", status=INCONCLUSIVE)["artifacts"]
        self.assertEqual((rows[0]["verdict"], rows[-1]["name"], rows[-1]["verdict"]), ("pass", "smt2", "inconclusive"))

    def test_an_input_is_not_an_output(self):
        self.write("a.pedal", "InActions: Go Rule: Go guard: true do:")
        for marks, status in [("?!", PASS), ("!?", FAIL)]:
            self.write("a.aut", lines("des (0,2,2)", f'(0,"{marks[0]}Go",1)', f'(1,"{marks[1]}{STANDBY}",0)'))
            self.answer("crosscheck", "a.pedal", "--artifact=a.aut", status=status)

    def test_a_missing_judge_is_skipped_and_never_a_pass(self):
        self.environment["PATH"] = os.devnull
        rows = self.answer("crosscheck", "m.pedal", "--to=c,promela,smv,aml", "--junit=r.xml", status=INCONCLUSIVE)["artifacts"]
        self.assertEqual(self.junit_problems("r.xml"), [("inconclusive", "inconclusive: 4 skipped")])
        self.assertEqual([row["verdict"] for row in rows], ["skipped"] * 4)
        self.assertEqual(rows[1]["detail"], "spin is not on PATH")

    def test_a_difference_that_no_trace_shows_comes_with_a_formula(self):
        self.write("a.aut", lines("des (0,3,4)", "(0,a,1)", "(1,b,2)", "(1,c,3)"))
        self.write("b.aut", lines("des (0,4,5)", "(0,a,1)", "(0,a,4)", "(1,b,2)", "(4,c,3)"))
        self.assertTrue(self.answer("crosscheck", "a.aut", "--artifact=b.aut", status=FAIL)["artifacts"][0]["formula"])

    def test_a_broken_artifact_fails_or_is_an_error(self):
        self.assertIn("oops", self.answer("crosscheck", "m.pedal", "--artifact", self.write("x.c", "oops"), status=FAIL)["artifacts"][0]["log"])
        for name in ["x.pml", "x.smt2"]:
            self.answer("crosscheck", "m.pedal", "--artifact", self.write(name, "oops"), status=FAIL)
        for name in [self.write("x.aut", "oops"), self.write("x.txt", ""), "absent.c", "."]:
            self.answer("crosscheck", "m.pedal", "--artifact", name, status=ERROR)


class Random(Case):
    def generator(self, code):
        self.write("g.py", f"import sys\ntext = open(sys.argv[1]).read()\n{code}\nopen(sys.argv[2] + '/m.pedal', 'w').write(text)\n")
        return shlex.join([sys.executable, "-S", "g.py", "{model}", "{out}"])

    def test_our_generators_pass(self):
        self.assertEqual(self.answer("crosscheck", "--random=5")["models"], 5)
        self.answer("crosscheck", "--random=60", "--to=mcrl2" if not shutil.which("lps2lts") else "--to=poosl")

    def test_every_pair_of_constructs_is_drawn(self):
        answer = self.answer("crosscheck", "--random=300", "--generator=cp {model} {out}")
        self.assertEqual((answer["constructs"]["missing"], answer["pairs"]["missing"]), ([], []))

    def test_a_failing_model_is_shrunk_to_the_mistake(self):
        generator = self.generator("text = text.replace(' implies ', ' or ')")
        model = self.answer("crosscheck", "--random=100", "--generator", generator, status=FAIL)["model"]
        self.assertIn("implies", model)
        self.assertLessEqual(len(model.splitlines()), 8)

    def test_a_generator_that_crashes_fails_and_one_that_is_absent_is_an_error(self):
        answer = self.answer("crosscheck", "--random=100", "--generator", self.generator("assert 'else' not in text"), status=FAIL)
        self.assertEqual(answer["model"].count("else"), 1)
        self.answer("crosscheck", "--random=1", "--generator=./absent {model} {out}", status=ERROR)
        self.answer("crosscheck", "--random=1", "--generator=sleep 99 {model}", status=ERROR)
        self.answer("crosscheck", "--random=1", "--generator=sh -c 'sleep 99' {model} {out}", "--timeout=0.3", status=INCONCLUSIVE)
