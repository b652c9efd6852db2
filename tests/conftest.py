import os
import signal

import pytest
from leagues import start_league
from support import ROOT, Arena, required_program

from arena.core.errors import ArenaError
from arena.referee.launch.probe import require_sandbox
from arena.tournament.executors.cores import usable_cores

QUICK = (
    *(
        "games/test_conformance",
        "games/test_preferans",
        "games/test_properties",
        "games/test_skopa",
        "games/test_solver",
    ),
    *(
        "referee/test_clock",
        "referee/test_referee",
        "referee/test_replies",
        "referee/test_requests",
        "analysis/test_records",
        "public/test_public_names",
    ),
    *("tournament/test_config", "tournament/test_pace", "tournament/test_schedule", "tournament/test_stats"),
    *("public/test_forward_model", "releases/test_fixtures"),
)


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="run the browser tests in Firefox in place of Chromium")


def pytest_xdist_auto_num_workers():
    # Many tests wait for a clock or a browser, which leaves room for one more worker than there are cores.
    return usable_cores() + 1


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would every command that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    # The contest's tests are the longest. At the end of a run they would keep one core busy and leave the other idle.
    items.sort(key=lambda item: item.path.name != "test_contest.py")


def pytest_itemcollected(item):
    if item.path in [ROOT / "tests" / f"{name}.py" for name in QUICK]:
        item.add_marker("quick")


@pytest.fixture
def arena(tmp_path):
    command = Arena(tmp_path)
    yield command
    command.close()


@pytest.fixture
def league(arena):
    return start_league(arena, "--no-sandbox")


@pytest.fixture
def confinement():
    try:
        require_sandbox()
    except ArenaError as error:
        if os.environ.get("ARENA_TEST_EVERYTHING"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def browser(request):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        if request.config.getoption("firefox"):
            program = required_program("firefox-esr", "firefox")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            program = required_program("chromium", "chromium-browser", "google-chrome")
            quiet = ["background-networking", "component-update", "sync", "quic"]
            yield playwright.chromium.launch(executable_path=program, args=[f"--disable-{each}" for each in quiet])


@pytest.fixture
def new_page(browser):
    """Opens an address as a new visitor. An error, or a request to another host, fails the test."""
    problems, contexts = [], []

    def opened(url, script=None, expected=(), **device):
        contexts.append(context := browser.new_context(**device))
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda said: any(part in said.text for part in expected) or problems.append(said.text))
        page.on("request", lambda sent: sent.url.startswith((url[:16], "data:")) or problems.append(sent.url))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not problems
