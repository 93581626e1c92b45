"""What `check` advises on a .motion model, its HTML page, and `compare`."""

import json
import shlex

from support import ERROR, FAIL, INCONCLUSIVE, Case

HEAD = "object A object B model Now predefined model Next userdependent\ndefine D = Distance[Now](A, B)\n"
SLOW = "absolute limit A[Rotation] at 2 dgps"


def model(*restrictions, more=""):
    """Each is an activation, perhaps with a deactivation, and an effect. They are R0, R1, ... from line 3."""
    rows = [f"restriction R{i} activation {on} effect {effect}\n" for i, (on, effect) in enumerate(restrictions)]
    return HEAD + "".join(rows) + more


class Advice(Case):
    def check(self, text, *options, **expected):
        return self.answer("check", self.write("m.motion", text), *options, **expected)

    def test_an_assumption_can_keep_a_restriction_from_being_active(self):
        answer = self.check(model(("D < 5 mm", SLOW), more="assume Apart: D >= 1 cm"))
        self.assertEqual(answer["never_active"], ["R0"])
        self.assertEqual([(w["line"], w["message"]) for w in answer["warnings"]], [(3, "'R0' is never active")])

    def test_two_restrictions_mask_a_third_together(self):
        stricter = "absolute limit A[Rotation] at 1 dgps"
        text = model(("D < 20 mm", SLOW), ("D < 10 mm", stricter), ("D >= 10 mm && D < 30 mm", stricter))
        self.assertEqual(self.check(text)["always_masked"], [{"restriction": "R0", "by": ["R1", "R2"]}])

    def test_twins_are_not_both_said_to_be_needless(self):
        warnings = self.check(model(("D < 20 mm", SLOW), ("D < 2 cm", SLOW)))["warnings"]
        self.assertEqual(len(warnings), 2)
        for warning in warnings:
            self.assertIn("one at a time", warning["hint"])

    def test_masking_counts_reachable_states_only(self):
        text = model(("D < 10 mm deactivation D > 30 mm", SLOW), ("D < 20 mm deactivation D > 40 mm", SLOW))
        self.assertEqual(self.check(text)["always_masked"], [{"restriction": "R0", "by": ["R1"]}])

    def test_a_limit_that_is_negative_on_two_sides_gets_no_threshold(self):
        limit = "absolute limit A[Rotation] at min(D - 10 mm, 15 mm - D) / 1 mm * 1 dgps"
        repair = self.check(model(("D < 20 mm", limit)), status=FAIL)["repairs"][0]
        self.assertEqual((repair["pattern"], repair["cause"]), ("absolute-range", ""))
        self.assertEqual(repair["ways"][0]["edits"][0]["new"], "max(0 dgps, ...)")

    def test_a_divisor_that_changes_sign_gets_no_guard(self):
        limit = "relative limit A[Rotation] at 1 mm / (D - 5 mm)"
        repair = self.check(model(("D < 20 mm", limit)), status=FAIL)["repairs"][0]
        self.assertEqual(repair["cause"], "the divisor is zero where Distance[Now](A, B) == 5 mm")
        self.assertEqual(repair["ways"], [])

    def test_no_look_ahead_is_offered_if_the_user_cannot_move_away(self):
        stop = ("D < 20 mm", "relative limit A[Rotation] at 0")
        self.assertEqual([r["pattern"] for r in self.check(model(stop), status=FAIL)["repairs"]], ["deadlock"])
        stuck = model(stop, more="assume Stuck: Distance[Next](A, B) < D")
        self.assertEqual(self.check(stuck, status=FAIL)["repairs"], [])


class Html(Case):
    def saved(self):
        return json.loads(self.read("m.html").rpartition('id="saved">')[2].partition("</script>")[0])

    def test_the_page_has_the_source_the_witnesses_and_the_plots(self):
        limit = "absolute limit A[Rotation] // </script>&amp;\n at (D - 1 cm) / 1 s * 1 dg / 1 cm"
        name = self.write('<img src="x">.motion', model(("D < 2 cm deactivation D > 3 cm", limit)))
        self.lockstep("check", name, "--html", "m.html", status=FAIL)
        saved = self.saved()
        self.assertEqual(saved["description"]["sources"], [{"name": name, "text": self.read(name)}])
        (plot,) = saved["report"]["overview"]["plots"]
        self.assertEqual((plot["unit"], len(plot["marks"]), plot["rising"][0]["y"]), ("dgps", 2, -1))
        for violation in saved["report"]["checks"]["violations"]:
            self.assertLessEqual(violation["witness"]["steps"][-1]["limits"][0]["value"], 0)

    def test_numbers_beyond_floating_point_are_drawn_at_the_edge(self):
        huge = "1" + "0" * 350
        self.write("m.motion", model((f"D < {huge} mm", f"absolute limit A[Rotation] at {huge} dgps")))
        self.lockstep("check", "m.motion", "--html", "m.html")
        self.assertEqual(self.saved()["report"]["overview"]["plots"][0]["falling"][-1]["y"], 1e100)

    def test_it_is_refused_over_the_model(self):
        self.lockstep("check", self.write("m.motion", HEAD), "--html", "m.motion", status=ERROR)
        self.assertEqual((self.files(), self.read("m.motion")), (["m.motion", "m.pedal"], HEAD))


class Compare(Case):
    def compare(self, left, right, *options, **expected):
        return self.answer("compare", self.write("l.motion", left), self.write("r.motion", right), *options, **expected)

    def test_outputs_count_and_limits_do_not(self):
        near = "D < 20 mm"
        stop = (near, "relative limit A[Rotation] at 0")
        self.compare(model(stop), model((near, "absolute limit A[Rotation] at -3 dgps")))
        self.compare(model(stop, ("D < 10 mm", SLOW)), model(stop))
        self.compare(model((near, "relative limit A[Rotation] at 1 + D / 1 mm")), HEAD, "--by", "trace")

    def test_names_count_and_their_order_does_not(self):
        right = "model Now predefined object B object A restriction Other activation Distance[Now](B, A) < 2 cm effect "
        self.assertEqual(self.compare(model(("D < 20 mm", SLOW)), right + SLOW)["warnings"], [])

    def test_hysteresis_takes_two_steps_that_replay(self):
        left, right = model(("D < 1 cm deactivation D > 2 cm", SLOW)), model(("D < 1 cm", SLOW))
        answer = self.compare(left, right, "--save-trace", "t", status=FAIL)
        self.assertEqual((answer["targets"], len(answer["before"])), (["A[Rotation]"], 1))
        self.assertEqual(self.read("t").splitlines(), answer["trace"])
        for side, speed in [("left", 2), ("right", 10)]:
            self.assertEqual(answer[side]["output"], f"{speed} dgps")
            replay = self.answer(*shlex.split(answer[side]["replay"])[1:])
            self.assertEqual(replay["trace"][-1], f"speed(A, Rotation, {speed}, 0, 0)")

    def test_the_request_is_small_enough_to_show_a_relative_limit(self):
        tiny = ("true", "absolute limit A[Rotation] at 0.001 dgps")
        half = ("D < 1 cm", "relative limit A[Rotation] at 0.5")
        self.assertEqual(self.compare(model(tiny, half), model(tiny), status=FAIL)["request"], "0.001 dgps")

    def test_an_assumption_counts_only_if_both_make_it(self):
        apart = "assume Apart: D >= 1 cm"
        left = model(("D < 5 mm", SLOW), more=apart)
        self.compare(left, HEAD + apart)
        self.assertIn("is not used", str(self.compare(left, HEAD, status=FAIL)["warnings"]))

    def test_an_object_that_one_lacks_has_no_limits_there(self):
        answer = self.compare(HEAD, model(("true", "relative limit C[Rotation] at 0"), more="object C"), status=FAIL)
        self.assertEqual((answer["targets"], answer["left"]["replay"]), (["C[Rotation]"], None))
        self.assertEqual(answer["warnings"][-1]["message"], "l.motion has no object 'C'")

    def test_what_cannot_be_compared_is_refused(self):
        left, right = (model(("T[Now](A) < 5 dg", SLOW), more=f"function T(1): dg in [0, {n} dg]") for n in (9, 10))
        self.assertIn("another range", self.compare(left, right, status=ERROR)["diagnostics"][0]["message"])
        for options in [["--by", "ioco"], ["--save-formula", "f"], ["--max-states", "9"], ["--hide", "move"]]:
            refusal = self.compare(left, left, *options, status=ERROR)["diagnostics"][0]
            self.assertIn("not supported for .motion", refusal["message"])
        for pair in [("l.motion", "m.pedal"), ("m.pedal", "l.motion")]:
            self.assertEqual(self.mistake("compare", *pair)["file"], "m.pedal")

    def test_a_difference_at_an_irrational_reading_is_no_pass(self):
        self.compare(model(("D * D == 2 mm * 1 mm", SLOW)), HEAD, "--junit=r.xml", status=INCONCLUSIVE)
        self.assertEqual([kind for kind, _ in self.junit_problems("r.xml")], ["inconclusive"])
