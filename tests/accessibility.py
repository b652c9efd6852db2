"""The check of pages by axe."""

import re

from axe_playwright_python.sync_playwright import Axe

PAGE_LINKS = """() => [...document.querySelectorAll("a[href]")]
    .filter((link) => link.origin === location.origin)
    .map((link) => link.pathname)"""


def problems_of(page):
    found = Axe().run(page).response["violations"]
    return [f"{page.url}: {each['id']}: {node['html'][:160]}" for each in found for node in each["nodes"][:3]]


def assert_accessible(page):
    problems = problems_of(page)
    assert not problems, "\n".join(problems)


def assert_site_is_accessible(page, url, paths, seen):
    """Check a page of each kind that these paths lead to, but for the kinds that have been `seen`."""
    problems = []
    paths = list(paths)
    for path in paths:
        kind = re.sub(r"(?<=/bots/)[^/]+|\d+|(?<=/manual/).*", "*", path)
        if kind not in seen:
            seen.add(kind)
            if "html" in page.request.get(url + path).headers["content-type"]:
                page.goto(url + path, wait_until="networkidle" if "/matches/" in path or path == "/" else "load")
                problems += problems_of(page)
                paths += page.evaluate(PAGE_LINKS)
    assert not problems, "\n".join(problems)
