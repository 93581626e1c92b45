#!/usr/bin/env python3
"""Fills a folder with the fuzzer's `sandbox`, and for each target its `seeds` and a dictionary.

A seed's first line names its reader and its files, as input.hpp says. A target is a group of seeds.
"""

import hashlib
import itertools
import json
import re
import shutil
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import uses
from uses import Use

MAX_SEED_BYTES = 12_000
MAX_WORDS = 16  # of a command; some have hundreds of random properties

# The target and the reader for each ending.
FILES = {
    **{f".{name}": (name, "model") for name in ["pedal", "machine", "scxml", "poosl", "mcrl2", "motion"]},
    **dict.fromkeys([".aut", ".dot"], ("records", "model")),
    **dict.fromkeys([".props", ".mcf"], ("properties", "properties")),
    **dict.fromkeys([".ecore", ".metamodel"], ("metamodels", "metamodel")),
    **dict.fromkeys([".rules", ".dsltrans"], ("transformations", "rules")),
    **dict.fromkeys([".contracts", ".syvolt"], ("transformations", "contracts")),
    ".xmi": ("metamodels", "objects"),
    ".lang": ("languages", "language"),
    ".satel": ("satel", "intentions"),
}
FILE_OPTIONS = {"--trace": ("records", "trace"), "--inputs": ("records", "trace"), "--suite": ("records", "suite")}
TEXT_OPTIONS = {
    "--property": ("properties", "property"),
    "--formula": ("transformations", "contracts"),
    **dict.fromkeys(["--timeout", "--max-states", "--max-memory", "--sut", "--tolerance"], ("adapter", "option")),
}
STANDARD_INPUTS = {"run": ("adapter", "stimuli"), "simulate": ("records", "trace"), "view": ("requests", "questions")}
NEED_A_MODEL = {"intentions", "settings", "questions"}


@dataclass
class Seed:
    target: str
    reader: str
    names: list[str]  # the file that has the text, and the others
    text: bytes


def seeds_in(use: Use) -> Iterator[Seed]:
    named = [word for word in dict.fromkeys(use.words) if word in use.files]
    languages = [name for name in named if name.endswith(".lang")]
    named = [name for name in named if name not in languages] + languages
    settings = ""
    for option, word in itertools.pairwise(use.words[:MAX_WORDS]):
        if word in named:
            is_custom = languages and word == named[0] and word not in languages
            kind = FILE_OPTIONS.get(option) or (("languages", "model") if is_custom else FILES.get(Path(word).suffix))
            others = [name for name in named if name != word]
            if kind:
                yield Seed(*kind, [word, *others], use.files[word])
            if kind and option not in FILE_OPTIONS and len(use.files[word]) % 4 == 0:  # a sample, as it is slow
                yield Seed("editing", "document", [word, *languages], use.files[word])
        elif option in TEXT_OPTIONS:
            target, reader = TEXT_OPTIONS[option]
            yield Seed(target, reader, ["text"] + (named if reader != "option" else []), word.encode(errors="replace"))
        elif option in ["--semantics", "--set", "--range"]:
            settings += f"{option} {word}\n"
    if settings and named:
        target = "scxml" if named[0].endswith(".scxml") else "machine"
        yield Seed(target, "settings", ["text", *named], settings.encode(errors="replace"))
    if use.stdin and use.words[0] in STANDARD_INPUTS:
        yield Seed(*STANDARD_INPUTS[use.words[0]], ["text", *named], use.stdin.encode(errors="replace"))


def session(name: str, text: str) -> list[bytes]:
    """What an editor sends about one file."""
    document = {"uri": f"file:///here/{Path(name).name}"}
    place = {"line": text.count("\n") // 2, "character": 9}
    span = {"start": place, "end": {"line": place["line"], "character": 12}}
    abilities = {
        "workspace": {"workspaceEdit": {"documentChanges": True}},
        "textDocument": {"hover": {"contentFormat": ["markdown"]}, "rename": {"prepareSupport": True}},
    }
    options = {"timeLimit": 1, "memoryLimit": 100, "checkOnSave": True}
    question = {"textDocument": document, "position": place, "range": span, "newName": "other"}
    change = {"textDocument": {**document, "version": 2}, "contentChanges": [{"range": span, "text": "é😀\r\n"}]}
    methods = "hover definition references documentHighlight completion documentSymbol prepareRename rename formatting"
    messages = [
        {"id": 0, "method": "initialize", "params": {"capabilities": abilities, "initializationOptions": options}},
        {"method": "initialized"},
        {"method": "textDocument/didOpen", "params": {"textDocument": {**document, "version": 1, "text": text}}},
        *({"id": one, "method": f"textDocument/{one}", "params": question} for one in methods.split()),
        {"method": "textDocument/didChange", "params": change},
        {"id": 1, "method": "textDocument/codeAction", "params": question},
        {"id": 2, "method": "textDocument/semanticTokens/full", "params": question},
        {"method": "$/cancelRequest", "params": {"id": 2}},
        {"method": "textDocument/didSave", "params": {"textDocument": document}},
        {"method": "workspace/didChangeWatchedFiles", "params": {"changes": [document]}},
        {"method": "workspace/didChangeConfiguration", "params": {"settings": {"lockstep": options}}},
        {"method": "textDocument/didClose", "params": {"textDocument": document}},
        {"id": 3, "result": None},
        {"id": 4, "method": "shutdown"},
    ]
    return [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]


def seeds_for_examples() -> Iterator[Seed]:
    """The examples themselves, and what programs and editors would say about them."""
    for name, text in uses.EXAMPLES.items():
        if Path(name).suffix in FILES:
            yield Seed(*FILES[Path(name).suffix], [name], text)
            yield Seed("editing", "document", [name], text)
            if len(text) < 2500 and not name.endswith(".satel"):  # each request searches an intention's model
                messages = session(name, text.decode())
                yield Seed("requests", "messages", [name], b"\n".join(messages))
    header = b"Content-Type: application/json; charset=utf-8\r\nContent-Length: %d\r\n\r\n%s"
    stream = b"".join(header % (len(message), message) for message in session("m.pedal", "😀")[:3])
    yield Seed("requests", "frames", ["text"], stream)

    pedal, arm = "examples/footswitch/footswitch.pedal", "examples/scanner/repaired.motion"
    fluo, idle = b"output(Fluo, FR)\n", b"output(Standby, NONE)\n"
    for model in [pedal, "examples/scxml/shutter.scxml", "examples/poosl/exposure.poosl"]:
        yield Seed("adapter", "answers", ["text", model], fluo + idle + idle)
        yield Seed("adapter", "answers", ["text", model], b"#sync\n%s#sync\n#elapse 1\n#sync\n#reset\n#sync\n" % fluo)
        yield Seed("adapter", "stimuli", ["text", model], b"Press\n#sync\n#elapse 500\n#reset\n")
    script = b'(set-logic QF_LIA) ; a\n(declare-const |x y| Int)\n(define-fun f () Bool (and (> |x y| 0) (= "a" "b")))'
    yield Seed("adapter", "artifact", ["text"], script)

    journal = uses.ROOT / "tests" / "cli" / "learn_format_1.journal"
    yield Seed("checkpoints", "journal", ["text"], journal.read_bytes())
    # A release, three checksums, notes, a run of two ranks, and room for the checksum of it all.
    words = struct.pack("<Q8s13Q", 5, b"0.1.0", 11, 12, 13, 2, 21, 22, 7, 2, 100, 31, 200, 32, 0)
    yield Seed("checkpoints", "manifest", ["text"], b"lockstep checkpoint 1\n" + words)

    for sample in sorted(Path(__file__).with_name("samples").iterdir()):
        if sample.suffix == ".suite":
            for others in [[], [arm if sample.stem == "motion" else pedal]]:
                yield Seed("records", "suite", ["text", *others], sample.read_bytes())
        else:
            yield Seed(*FILES[sample.suffix], [sample.name], sample.read_bytes())


def save(folder: Path, files: dict[str, bytes], seeds: Iterator[Seed], known: dict[str, set[object]]) -> None:
    # A name that follows from the content keeps a corpus of earlier runs valid. Readers look one folder up, too.
    home = hashlib.sha1(repr(files).encode()).hexdigest()[:12] + "/files"
    for seed in seeds:
        identity = (seed.reader, seed.text, *(files.get(name) for name in seed.names[1:]))
        is_whole = len(seed.names) > 1 or seed.reader not in NEED_A_MODEL
        if len(seed.text) > MAX_SEED_BYTES or identity in known[seed.target] or not is_whole:
            continue
        known[seed.target].add(identity)
        if not (folder / "sandbox" / home).exists():
            for name, text in files.items():
                write(folder / "sandbox" / home / name, text)
        header = "\t".join([seed.reader, *(f"{home}/{name}" for name in seed.names)])
        content = header.encode(errors="replace") + b"\n" + seed.text
        write(folder / "seeds" / seed.target / hashlib.sha1(content).hexdigest(), content)


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def dictionary(seeds: Path) -> str:
    texts = [seed.read_bytes().partition(b"\n")[2] for seed in sorted(seeds.iterdir())]
    words = Counter(word for text in texts for word in dict.fromkeys(re.findall(rb"\w{2,30}|[^\w\s]{1,3}", text)))
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word, _ in words.most_common(500))


def main(folder: Path) -> None:
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    known: dict[str, set[object]] = defaultdict(set)
    save(folder, uses.EXAMPLES, seeds_for_examples(), known)
    for use in itertools.chain(uses.in_manual(), uses.in_tests()):
        save(folder, use.files, seeds_in(use), known)
    for target in known:
        (folder / "seeds" / f"{target}.dict").write_text(dictionary(folder / "seeds" / target))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
