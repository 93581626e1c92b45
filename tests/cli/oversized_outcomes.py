"""Input for those rows of docs/limits.md past which there is something else than an error at a line."""

from oversized import BEHAVIOUR, SHELF, custom, each, intentions, machine, model, motion, poosl, properties, scxml
from support import ERROR, INCONCLUSIVE, PASS, megabytes


def symbolic(job):
    return [*job[0], "--engine", "bdd"], job[1]


def toggles(n):
    head = f"InActions: A Boolean variables: {each('b#', n)} Init: {each('b# := false;', n)}"
    return ["explore", "wide.pedal"], {"wide.pedal": f"{head} Rule: A guard: true do: {each('b# := not b#;', n)}"}


def graph(edges, start=0):
    states = max(max(source, target) for source, _, target in edges) + 1
    return f"des ({start},{len(edges)},{states})\n" + "".join('({},"{}",{})\n'.format(*edge) for edge in edges)


def answering(outputs, n):
    """Tests of a model that answers its one input `n` times with one of the outputs."""
    edges = [(0, "?a", 1), *((i, f"!{output}", (i + 1) % (n + 1)) for i in range(1, n + 1) for output in outputs)]
    return ["suite", "m.aut", "i.satel"], {"m.aut": graph(edges), "i.satel": "intention I; <a with _> in I;"}


def ladders(n):
    """Two graphs that only a formula with `n` alternating modalities tells apart."""
    edges = [(0, "c", 0)]
    for low in range(0, 2 * n, 2):
        edges += [(low + 2, "a", low), (low + 2, "a", low + 1), (low + 3, "a", low)]
    files = {"l.aut": graph(edges, 2 * n), "r.aut": graph(edges, 2 * n + 1)}
    return ["compare", *files, "--by", "strong"], files


def objects(n):
    return ["explore", "m.xmi", "--language", "l.lang"], {
        "s.metamodel": SHELF,
        "l.lang": 'import "s.metamodel" start Shelf function value(): Int value() = 0;' + BEHAVIOUR,
        "m.xmi": '<s:Shelf xmlns:s="s">' + "<items/>" * (n - 1) + "</s:Shelf>",
    }


def long_formula(n):
    joined = "t . " * (n // 5000 + 1)
    return intentions(f"helper H; var t: formula; {'<Press>' * 5000} in H; t in H, nbEvents({joined} T) > 0 => T in I;")


def with_x(start, transitions):
    return scxml(f'<datamodel><data id="x" expr="{start}"/></datamodel><state>{transitions}</state>')


def strings(n):
    assignments = each("""<transition event="e#"><assign location="x" expr="'s#'"/></transition>""", n)
    return with_x("'s0'", assignments + """<transition event="z" cond="x == 's1'"/>""")


def endless(n):
    """A process that has no end of states, and whose declarations allow `n` labels."""
    text = f"sort D = struct {each('c#', n, '|')}; act a: D; proc P(n: Nat) = a(c0) . P(n + 1); init P(0);"
    return ["simulate", "m.mcrl2", "--steps", "a(c0)", "--max-memory", megabytes(64)], {"m.mcrl2": text}


def calls(n):
    """The first two calls and the `skip` count too."""
    return poosl("M0()() " + each("M#()() M#+()()", n - 3) + f" M{n - 3}()() skip")


def wide_variable(n):
    return ["check", "m.machine", "p.mcf"], {**machine(f"var x: 1..{n} state S")[1], "p.mcf": "val(x > 0)"}


def ranges(n):
    """Each number below the bound is a range, and all others are one more."""
    return properties("mcf", f"forall i: Nat . val(i < {n - 1} => i mod 2 == 0 || i mod 2 == 1)")


# For each section: the first words of a row, and the input. These are errors without a line.
UNPLACED = {
    "Engines": [("`--threads`", lambda n: (["explore", "m.pedal", "--threads", str(n)], {}))],
    "Languages": [("Objects", objects)],
    "Test intentions": [
        ("Outputs", lambda n: answering("o", n)),
        ("Reactions", lambda n: answering("op", n.bit_length())),
    ],
    "Traces, suites and programs": [("K in", lambda n: (["suite", "m.pedal", "--complete", str(n)], {}))],
}

# These are inconclusive.
STOPPED = {
    "Engines": [
        ("`bdd`: bits", lambda n: symbolic(toggles(n))),
        ("`bdd`: states", lambda n: symbolic(properties("props", f"property p: ltl F (Down and {'X ' * 13} Jammed)"))),
        ("`bdd`: instances", lambda n: symbolic(properties("mcf", f"nu X(i: Nat = 1) . val(i == {n}) || X(i + 1)"))),
    ],
    "Languages": [("Entries", lambda n: custom(f"length({{i: i for i in 1 .. {n}}})"))],
    "Test intentions": [("Operators of a test", long_formula)],
}

# These pass at the limit. Past it they have this status, and these words in the answer.
EDGES = {
    "SCXML": [
        ("Operands", lambda n: with_x(0, f'<transition event="a" cond="{each("1", n, "+")}"/>'), PASS, "abstracted"),
        ("Strings", strings, PASS, "abstracted"),
    ],
    "mCRL2": [
        ("Distance", lambda n: model("mcrl2", f"act a: Nat; init a({n});"), ERROR, "too large"),
        ("Distance", lambda n: model("mcrl2", f"act a: Int; init a(-{n - 1} - 1);"), ERROR, "overflows"),
        ("Labels", endless, INCONCLUSIVE, "memory"),
    ],
    "POOSL": [("Calls", calls, ERROR, "without a step")],
    "Properties": [
        ("Values of a machine's", wide_variable, ERROR, "so many values"),
        ("Ranges", ranges, INCONCLUSIVE, "bound 'i'"),
    ],
}

# Each has `n` mistakes, and this status.
CUT_OFF = {
    "All files": [
        ("Errors", lambda n: machine(f"state S {{ {each('on a goto T#', n)} }}"), ERROR),
        ("Errors", lambda n: motion(each("constant c# = 1", n)), PASS),
    ],
    "Languages": [
        ("Syntax", lambda n: custom("0", 'syntax A = A: Name ";"', "A*", ("a;;\n" + "b;\n" * 20) * n), ERROR),
        (
            "Ambiguities",
            lambda n: custom("0", 'syntax A = A: "=" X ";" syntax X = B: Name | C: Name', "A*", "= a;\n" * n),
            ERROR,
        ),
    ],
}
