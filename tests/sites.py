"""What the tests of `arena view` and of a contest's server share."""

import json
import urllib.request
from urllib.error import HTTPError

from support import wait_until


class Site:
    """A server that the test has started, on a free port unless it names one."""

    def __init__(self, arena, *words, port=0):
        self._arena = arena
        self._words = words
        with (arena.folder / "server.log").open("a") as log:
            self.process = arena.start(*words, "--port", port, stderr=log)
        opening = self.process.stdout.readline()
        assert opening, self.errors
        self.url = opening.split()[-1].rstrip("/")

    @property
    def errors(self):
        return (self._arena.folder / "server.log").read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def again(self):
        return Site(self._arena, *self._words, port=self.url.rpartition(":")[2])

    def send(self, path, token=None, body=None, method=None, **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        try:
            with urllib.request.urlopen(
                urllib.request.Request(self.url + path, body, headers, method=method)
            ) as answer:
                return answer.status, answer.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()

    def json(self, path, token=None, body=None, method=None, status=200):
        found, text = self.send(path, token, body, method)
        assert found == status, text
        return json.loads(text)

    def upload(self, token, content, file="bot.py", status=202):
        content = content if isinstance(content, bytes) else content.encode()
        return self.json(f"/api/submissions?file={file}", token, content, status=status)

    def ended(self, token, receipt):
        def done():
            status, text = self.send(f"/api/submissions/{receipt['id']}", token)
            return status == 200 and json.loads(text)["done"] and json.loads(text)

        return wait_until(done, 100, pause=0.2)

    def open(self, browser, path="/", width=1280):
        page = browser.new_context(viewport={"width": width, "height": 900}).new_page()
        page.problems = []
        page.on("console", lambda message: "status of 4" in message.text or page.problems.append(message.text))
        page.on("pageerror", lambda problem: page.problems.append(problem))
        page.on("dialog", lambda problem: page.problems.append(problem))
        page.goto(self.url + path)
        return page


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
