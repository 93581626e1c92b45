"""The step of the build that holds the includes to the order of the layers."""

import re
from pathlib import Path

from support import PASS, Case, lines

SCRIPT = Path(__file__).resolve().parents[2] / "cmake" / "check_layers.cmake"


class Layers(Case):
    def faults(self, files, status):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, text)
        done = self.execute(["cmake", f"-DSOURCES={self.folder}", "-DLAYERS=low,middle,high", "-P", SCRIPT], status)
        return re.findall(rf"(?m)^{re.escape(str(self.folder))}/(.*)", done.stderr)

    def test_a_layer_includes_itself_and_earlier_ones(self):
        text = lines('#include "low/a.hpp"', '#include "middle/high/b.hpp"', "#include <highs/x>", '// "high/c"')
        self.assertEqual(self.faults({"middle/a.cpp": text, "high/c.hpp": text}, PASS), [])

    def test_each_include_of_a_later_layer_is_named(self):
        text = lines('#include "high/c.hpp"', "int a[1]; // [;", "", "# include <middle/b.hpp>", '#include "../high/d"')
        self.assertEqual(
            self.faults({"low/deep/a.hpp": text}, 1),
            [
                "low/deep/a.hpp:1: error: 'low' includes high/c.hpp, but 'high' is a later layer",
                "low/deep/a.hpp:4: error: 'low' includes middle/b.hpp, but 'middle' is a later layer",
                "low/deep/a.hpp:5: error: 'low' includes high/d, but 'high' is a later layer",
            ],
        )

    def test_a_folder_that_is_no_layer_is_named(self):
        self.assertEqual(self.faults({"aside/a.hpp": ""}, 1), ["aside/a.hpp:1: error: this file is in no layer"])
