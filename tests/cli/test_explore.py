"""`explore`: counts, and the `.aut` and `.dot` files."""

import json
import re

from support import FLUO, PASS, STANDBY, XRAY, Case, switches

EDGES = [(0, "Press", 1), (1, FLUO, 2), (2, "Release", 3), (2, "Jam", 4), (3, STANDBY, 0), (4, FLUO, 5)]


class Explore(Case):
    def test_counts(self):
        self.assertIn("6 states, 6 transitions", self.lockstep("explore", "m.pedal").stdout)
        answer = self.answer("explore", self.write("s.pedal", switches(14)))
        self.assertEqual((answer["states"], answer["transitions"], answer["complete"]), (2 << 14, 15 << 14, True))

    def test_aut_is_numbered_breadth_first(self):
        self.lockstep("explore", "m.pedal", "-o", "m.aut")
        header, *rows = self.read("m.aut").splitlines()
        self.assertEqual(header.replace(" ", ""), "des(0,6,6)")
        edges = [re.fullmatch(r'\((\d+), ?"(.*)", ?(\d+)\)', row).groups() for row in rows]
        self.assertCountEqual([(int(source), label, int(target)) for source, label, target in edges], EDGES)

    def test_graphviz_reads_the_dot_file(self):
        self.lockstep("explore", "m.pedal", "-o", "m.dot")
        done = self.execute(["dot", "-Tjson0", "m.dot"], PASS)
        graph = json.loads(done.stdout)
        names = [node["name"] for node in graph["objects"]]
        edges = [(names[edge["tail"]], edge.get("label", ""), names[edge["head"]]) for edge in graph["edges"]]
        self.assertCountEqual(edges, [("__start0", "", "s0")] + [(f"s{a}", label, f"s{b}") for a, label, b in EDGES])

    def test_the_file_does_not_depend_on_the_threads(self):
        for name in ["x.aut", "x.dot"]:
            with self.subTest(name):
                written = set()
                for threads in "125":
                    self.lockstep("explore", XRAY / "handler.pedal", "-o", name, "--threads", threads)
                    written.add(self.read(name))
                self.assertEqual(len(written), 1)

    def test_the_file_has_the_counts_of_the_answer(self):
        answer = self.answer("explore", XRAY / "handler.pedal", "-o", "x.aut")
        header, *rows = self.read("x.aut").splitlines()
        self.assertEqual(header.replace(" ", ""), f"des(0,{answer['transitions']},{answer['states']})")
        self.assertEqual(len(set(rows)), answer["transitions"])

    def test_states_wider_than_two_words(self):
        count = 200
        names = [f"b{i}" for i in range(count)]
        shift = " ".join(f"b{i} := b{i - 1};" for i in range(count - 1, 0, -1))
        self.write(
            "wide.pedal",
            f"InActions: Shift Boolean variables: {' '.join(names)} Init: {' '.join(n + ' := false;' for n in names)}\n"
            f"Rule: Shift guard: not {names[-1]} do: {shift} b0 := true;",
        )
        answer = self.answer("explore", "wide.pedal")
        self.assertEqual((answer["states"], answer["transitions"]), (2 * count + 1, 2 * count))

    def test_an_unknown_format_is_refused(self):
        found = self.mistake("explore", "m.pedal", "-o", "m.png")
        self.assertIn(".aut", found["message"] + found["hint"])
        self.assertEqual(self.files(), ["m.pedal"])
