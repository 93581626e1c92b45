"""An output file appears whole or not at all. A limit on the size of files stands for the full disk."""

import os

from support import ERROR, FAIL, INCONCLUSIVE, PEDAL, TO_DEADLOCK, XRAY, Case, lines

# The arguments, standard input, and the file that they write.
WRITERS = [
    (["explore", "m.pedal", "-o", "out.aut"], "", "out.aut"),
    (["explore", "m.pedal", "-o", "out.dot"], "", "out.dot"),
    (["check", "m.pedal", "--save-trace", "out.trace"], "", "out.trace"),
    (["check", "m.pedal", "--evidence", "."], "", "property-1.trace"),
    (["simulate", "m.pedal"], "Press\nsave saved.trace\n", "saved.trace"),
]


class OutputFiles(Case):
    def test_a_full_disk_leaves_no_file(self):
        for arguments, stdin, name in WRITERS:
            with self.subTest(name):
                self.assertIn(name, self.mistake(*arguments, stdin=stdin, file_size=10)["file"])
                self.assertEqual(self.files(), ["m.pedal"])

    def test_a_full_disk_keeps_the_old_file(self):
        for arguments, stdin, name in WRITERS:
            with self.subTest(name):
                self.write(name, "old")
                before = self.files()
                self.lockstep(*arguments, stdin=stdin, file_size=10, status=ERROR)
                self.assertEqual((self.read(name), self.files()), ("old", before))

    def test_a_disk_that_fills_half_way(self):
        self.lockstep("explore", XRAY / "handler.pedal", "-o", "x.aut", file_size=3 << 20, status=ERROR)
        self.assertEqual(self.files(), ["m.pedal"])

    def test_a_search_that_is_cut_short_keeps_the_old_file(self):
        self.write("m.aut", "old")
        self.lockstep("explore", "m.pedal", "-o", "m.aut", "--max-states", "3", status=INCONCLUSIVE)
        self.assertEqual((self.read("m.aut"), self.files()), ("old", ["m.aut", "m.pedal"]))

    def test_a_missing_folder_is_named(self):
        self.assertEqual(self.mistake("explore", "m.pedal", "-o", "no/m.aut")["file"], "no/m.aut")
        self.assertEqual(self.mistake("check", "m.pedal", "--save-trace", "no/t")["file"], "no/t")
        self.assertEqual(self.mistake("check", "m.pedal", "--evidence", "m.pedal")["file"], "m.pedal")

    def test_a_replaced_file_keeps_its_permissions_and_links_to_it(self):
        os.chmod(self.folder / self.write("t", "old"), 0o640)
        os.symlink("t", self.folder / "link")
        self.lockstep("check", "m.pedal", "--save-trace", "link", status=FAIL)
        self.assertEqual(self.read("t"), lines(*TO_DEADLOCK))
        self.assertEqual((self.folder / "t").stat().st_mode & 0o777, 0o640)

    def test_a_trace_does_not_replace_the_model(self):
        self.lockstep("check", "m.pedal", "--save-trace", "m.pedal", status=ERROR)
        self.assertEqual(self.read("m.pedal"), PEDAL)

    def test_standard_output_on_a_full_disk_is_an_error(self):
        for arguments in [["explore"], ["explore", "--json"], ["check"], ["simulate"], ["run"]]:
            with self.subTest(arguments), open(self.folder / "log", "w") as log:
                done = self.lockstep(*arguments, "m.pedal", stdin="Press\n", stdout=log, file_size=4, status=ERROR)
                self.assertIn("standard output", done.stderr)


class Generated(Case):
    def test_a_file_of_the_user_is_not_replaced(self):
        self.write("main.c", "int main(void) { return 0; }\n")
        self.assertEqual(self.mistake("generate", "m.pedal", "--to", "c", "-o", ".")["file"], "./main.c")
        self.assertEqual((self.files(), self.read("main.c")), (["m.pedal", "main.c"], "int main(void) { return 0; }\n"))

    def test_each_target_replaces_its_own_files(self):
        self.write("m.machine", "semantics SCXML\ninput a\nstate S { on a goto T }\nstate T\n")
        for target in "c cpp mcrl2 poosl promela smv smv-flat smt2 aml plantuml scxml".split():
            model = "m.machine" if target in ("plantuml", "scxml") else "m.pedal"
            with self.subTest(target):
                first, second = (self.answer("generate", model, "--to", target, "-o", "out") for _ in range(2))
                self.assertEqual(first, second)

    def test_a_header_does_not_hide_a_standard_one(self):
        self.write("stdio.pedal", self.read("m.pedal"))
        files = self.answer("generate", "stdio.pedal", "--to", "c", "-o", "out")["files"]
        self.assertIn("out/stdio_model.h", files)
        self.execute(["cc", "-Iout", "-Werror", "-fsyntax-only", "out/main.c"], 0)
