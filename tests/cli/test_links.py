"""The manual's links lead somewhere, and so do the names of its pages in the sources."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = ["bench", "cmake", "editors", "examples", "scripts", "src", "tests", "web/src", "web/tests"]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """The relative ones. Code, such as `Distance[Now](Table, Arm)`, has none."""
    return re.findall(r"\]\((?!\w+:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


def anchors(page):
    """As GitHub makes them from the headings, but without the numbered ones for a heading that is repeated."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def source_files():
    for source in SOURCES:
        for folder, inner, names in os.walk(ROOT / source):
            inner[:] = [name for name in inner if name not in ("node_modules", "__pycache__")]
            yield from (Path(folder) / name for name in names)


class Links(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self):
        broken = [f"{page.name}: {link}" for page in PAGES for link in links(page) if not leads_somewhere(page, link)]
        self.assertEqual(broken, [])

    def test_the_readme_leads_to_each_page(self):
        linked = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
        self.assertEqual([page.name for page in PAGES[1:] if page not in linked], [])

    def test_each_page_that_a_source_names_exists(self):
        named = [
            (file, name)
            for file in source_files()
            for name in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", file.read_text(encoding="utf-8", errors="replace"))
        ]
        self.assertTrue(named)
        self.assertEqual([f"{file}: {name}" for file, name in named if not leads_somewhere(PAGES[0], name)], [])
