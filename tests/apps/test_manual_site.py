"""The manual builds as a site, in which no link is dead."""

import subprocess
import sys

from support import ROOT

# Sphinx changes global state, so it gets a process of its own.
BUILD = "import pathlib, runpy, sys; sys.exit(runpy.run_path(sys.argv[1])['build'](pathlib.Path.cwd()))"


def build(folder, pages):
    index = "# Home\n\n## Guides\n\n| Page |\n|---|\n| [One](guides/one.md) |\n"
    for name, text in {"docs/index.md": index, **pages}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    command = [sys.executable, "-c", BUILD, ROOT / "docs" / "generate" / "build_site.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def test_linked_files_outside_the_docs_become_pages(tmp_path):
    pages = {
        "docs/guides/one.md": "# One\n\n[News](../../NEWS.md#old), [bots](../../bots) and `code[0](no.md)`\n",
        "NEWS.md": "# News\n\n## Old\n\n[Guides](docs/index.md#guides)\n",
        "bots/first.py": "print('trumps')\n",
    }
    done = build(tmp_path, pages)
    assert done.returncode == 0, done.stderr
    site = tmp_path / "build" / "site"
    assert 'href="../source/NEWS.html#old"' in (site / "guides" / "one.html").read_text()
    assert "trumps" in (site / "source" / "bots" / "first.py.html").read_text()
    assert "trump" not in (site / "searchindex.js").read_text()


def test_each_dead_link_and_unlisted_page_is_reported(tmp_path):
    links = "[a](gone.md) [b](../index.md#nowhere) [c](#not-here) [d](../../gone.py)"
    done = build(tmp_path, {"docs/guides/one.md": f"# One\n\n{links}\n", "docs/unlisted.md": "# Two\n"})
    assert done.returncode == 1
    assert [name for name in ("gone.md", "nowhere", "not-here", "gone.py", "unlisted") if name not in done.stderr] == []


def test_a_missing_heading_alone_fails_the_build(tmp_path):
    assert build(tmp_path, {"docs/guides/one.md": "# One\n\n[a](../index.md#nowhere)\n"}).returncode == 1
