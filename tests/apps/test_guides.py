"""The README and the guides work as written, and print what they show."""

import shutil

import pytest
from support import ROOT
from transcripts import follow, missing_lines

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_works_as_written(arena, confinement, page):
    folder = arena.folder / "reader"
    folder.mkdir()
    if page.name == "README.md":
        shutil.copytree(ROOT / "configs", folder / "configs")
    assert follow(page, folder, arena.environment) > 0


def test_shown_output_is_compared_by_its_words():
    assert missing_lines("greedy  1,792\n...\nSaved in ...", "Saved in results/x\ngreedy 17") == []
    assert missing_lines("greedy is better", "greedy is not better") == ["greedy is better"]
