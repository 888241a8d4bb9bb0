"""The manual's fences are labelled, and its links lead somewhere."""

import re

import pytest

from manual import PAGES, blocks, fences, pages_with
from support import ROOT


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pages_with(fences)
def test_every_fence_says_what_it_holds(page):
    assert {label for label, _ in fences(page)} <= {"sh", "python", "toml", "json", "text"}
    assert not re.search(r"^(\S*throng|blender|pip|python3?) ", "".join(blocks(page, "text")), re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}
