"""The manual's pages as HTML, for entrants who have nothing but the site."""

import posixpath
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors.index import anchors_plugin

from arena.core.resources import bundled

PREFIX = "/manual/"
_markdown = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=4)


class ManualPage(NamedTuple):
    title: str
    body: Markup


@cache
def manual_files() -> dict[str, Path]:
    """Return the manual's pages and pictures, by their paths within it."""
    folder = bundled("docs")
    paths = (path for pattern in ("*.md", "guides/*.md", "*.png") for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path for path in paths}


@cache
def manual_page(name: str) -> ManualPage:
    """Return a page with its first heading as its title. Its links work from any address of the site."""
    tokens = _markdown.parse(manual_files()[name].read_text(encoding="utf-8"))
    _, title, _, *body = tokens
    for token in body:
        for part in token.children or ():
            _relink(part, name)
        if token.type == "table_open":
            token.attrSet("tabindex", "0")  # It may scroll.
    html = _markdown.renderer.render(body, _markdown.options, {})
    return ManualPage(title.content, Markup(html.replace("<pre>", '<pre tabindex="0">')))  # So may these.


def _relink(token: Token, page: str) -> None:
    for attribute in ("href", "src"):
        target = str(token.attrs.get(attribute, "#"))
        if not target.startswith(("#", "https://")):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(page), target))
            if path.partition("#")[0] in manual_files():
                token.attrSet(attribute, PREFIX + path)
            else:
                del token.attrs[attribute]  # It leads into the source code.
