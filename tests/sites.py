"""What the tests of `arena view` and of a contest's server share."""

import json
import re
import socket
import subprocess
import urllib.request
from contextlib import contextmanager
from urllib.error import HTTPError

from support import ROOT, required_program, wait_until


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

    def open(self, browser, path="/", width=1280, address=None, **device):
        page = browser.new_context(viewport={"width": width, "height": 900}, **device).new_page()
        page.problems = []
        page.on("console", lambda message: "status of 4" in message.text or page.problems.append(message.text))
        page.on("pageerror", lambda problem: page.problems.append(problem))
        page.on("dialog", lambda problem: page.problems.append(problem))
        page.goto((address or self.url) + path)
        return page


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def tls_proxy(arena, port, upstream):
    """Run nginx as the manual sets it up, with a certificate that the arena's commands trust."""
    folder = arena.folder / "nginx"
    manual = (ROOT / "docs" / "contest.md").read_text()
    block = re.search(r"client_max_body_size.*?^}", manual, re.S | re.M)[0].replace("http://127.0.0.1:8000", upstream)
    temporary = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    server = f"listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {block}"
    main = "daemon off; master_process off; pid pid; error_log log; events {}"
    arena.write("nginx/conf", f"{main} http {{ access_log off; {temporary} server {{ {server} }} }}")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem"
    names = "-subj", "/CN=arena", "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run([required_program("openssl"), *request.split(), *names], cwd=folder, check=True)
    arena.environment["SSL_CERT_FILE"] = str(folder / "cert.pem")
    command = [required_program("nginx", "/usr/sbin/nginx"), "-p", f"{folder}/", "-c", "conf", "-e", "log"]
    with subprocess.Popen(command) as nginx:
        try:
            wait_until((folder / "pid").exists)
            yield
        finally:
            nginx.kill()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
