import pytest
from support import Arena, required_program


@pytest.fixture
def arena(tmp_path):
    command = Arena(tmp_path)
    yield command
    command.close()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = required_program("chromium", "chromium-browser", "google-chrome")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)
