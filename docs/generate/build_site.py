"""Build the manual as a searchable site in build/site: `python docs/generate/build_site.py`.

The pages are plain Markdown, so this copies them to build/site-source and adds there what Sphinx needs:

- The navigation. Each section of index.md lists the pages that begin its table rows.
- A page for each file outside docs/ that a page links to, since the site has no repository behind it.

A link to a missing file or heading fails the build, and so does a page that index.md does not list.
The site works from its files, but a search shows excerpts only if it is served: `python -m http.server -d build/site`.
"""

import os
import re
import shutil
import sys
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = """\
project = "arena"
html_title = "The arena manual"
html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_show_copyright = False
html_copy_source = False
highlight_language = "text"
smartquotes = False  # It would turn the two hyphens of an option into a dash.
extensions = ["myst_parser"]
myst_heading_anchors = 6
suppress_warnings = ["misc.highlighting_failure"]  # Examples are cut with "...".
"""
STYLE = """\
/* Reports are wider than the theme's column. */
@media (min-width: 92em) { .content { width: 56em; } .sidebar-drawer { width: calc(50% - 31em); } }
article table.docutils { margin-left: 0; }
article table.docutils th { text-align: left; }
"""
CODE_OR_LINK = re.compile(r"^ *```.*?^ *```|`[^`\n]*`|\]\((?![a-z]+:)(?P<path>[^)#\s]+)", re.M | re.S)
NOT_SEARCHED = "nosearch: true\n"
LANGUAGES = {".py": "python", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml", ".json": "json", ".js": "javascript"}


class Sources:
    """The folder that Sphinx reads. `problems` collects the links that lead to no file."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.docs = root / "docs"
        self.folder = folder
        self.problems: list[str] = []
        self._added: set[Path] = set()

    def add(self, path: Path) -> Path:
        """Add a file or folder of the repository, with all that it links to, and return its place here."""
        is_image = path.suffix in (".png", ".svg", ".jpg")
        is_manual = path.is_relative_to(self.docs) and (is_image or path.suffix == ".md")
        place = self.folder / (path.relative_to(self.docs) if is_manual else "source" / path.relative_to(self.root))
        if not is_image and path.suffix != ".md":
            place = place.with_name(f"{place.name}.md")
        if path in self._added:
            return place
        self._added.add(path)
        place.parent.mkdir(parents=True, exist_ok=True)
        if is_image:
            shutil.copyfile(path, place)
            return place
        text = self._linked(path, place) if path.suffix == ".md" else self._listing(path, place)
        if path == self.docs / "index.md":
            text += navigation(text)
        if not is_manual:
            text = f"---\norphan: true\n{'' if path.suffix == '.md' else NOT_SEARCHED}---\n{text}"
        place.write_text(text, encoding="utf-8")
        return place

    def _link(self, target: Path, place: Path) -> str:
        return os.path.relpath(self.add(target), place.parent)

    def _linked(self, page: Path, place: Path) -> str:
        def moved(found: re.Match[str]) -> str:
            if not found["path"]:
                return found[0]
            target = (page.parent / found["path"]).resolve()
            if target == self.docs:
                target /= "index.md"
            if not target.exists() or self.root not in target.parents:
                self.problems.append(f"{page.relative_to(self.root)}: there is no {found['path']}")
                return found[0]
            return f"]({self._link(target, place)}"

        return CODE_OR_LINK.sub(moved, page.read_text(encoding="utf-8"))

    def _listing(self, path: Path, place: Path) -> str:
        """Return a page that shows a source file, or the files of a folder."""
        if path.is_dir():
            files = [each for each in sorted(path.iterdir()) if not each.name.startswith((".", "__pycache__"))]
            body = "\n".join(f"- [`{each.name}`]({self._link(each, place)})" for each in files)
        elif b"\0" in (content := path.read_bytes()):
            body = f"This is a binary file of {len(content):,} bytes."
        else:
            body = f"`````{LANGUAGES.get(path.suffix, 'text')}\n{content.decode().rstrip()}\n`````"
        return f"# `{path.relative_to(self.root)}`\n\n{body}\n"


def navigation(index: str) -> str:
    trees = []
    for section in index.split("\n## ")[1:]:
        caption = section.partition("\n")[0]
        pages = "\n".join(re.findall(r"^\| \[[^]]+\]\(([^)#]+)\.md\)", section, re.M))
        trees.append(f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n")
    return "".join(trees)


def build(root: Path) -> int:
    """Build the site of a repository, and return the exit status."""
    site = root / "build" / "site"
    sources = Sources(root, root / "build" / "site-source")
    for folder in (site, sources.folder):
        shutil.rmtree(folder, ignore_errors=True)
    for page in sorted(sources.docs.rglob("*.md")):
        sources.add(page)
    (sources.folder / "conf.py").write_text(SETTINGS)
    (sources.folder / "_static").mkdir()
    (sources.folder / "_static" / "manual.css").write_text(STYLE)
    cache = sources.folder / ".doctrees"
    status = build_main([str(sources.folder), str(site), "--fail-on-warning", "--quiet", "--doctree-dir", str(cache)])
    if status or sources.problems:
        print(*sources.problems, "The manual has the errors above.", sep="\n", file=sys.stderr)
        return 1
    print(f"The manual is in {os.path.relpath(site / 'index.html')}")
    return 0


if __name__ == "__main__":
    sys.exit(build(ROOT))
