"""Run the commands that a page of the manual shows, and compare what they print with what it shows.

In a `console` block a line that begins with `$ ` is a command, and the lines below it are its output. Each of those
must come in the real output, in any order and with any numbers. In a shown line `...` stands for any text. The page's
commands run in order in one folder, and keep their variables and their current folder. A comment on the line before
a block changes what is done with it:

    <!-- file: my_bot/bot.py -->   The block, in any language, is written to that file.
    <!-- fails -->                 Its commands may exit with a status other than 0.
    <!-- keeps running -->         Its command is a server. The page goes on once the shown output has come.
    <!-- quicker: A => B -->       The test replaces the text A by B in its commands, and does not compare the output.
    <!-- not run: REASON -->       It is left out.

The port 8000 is replaced by a free one.
"""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from support import wait_until

BLOCK = re.compile(r"(?:^<!-- ([^\n]*) -->\n)?^```(\w*)\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def shape(text):
    """Return a line without its layout and its numbers, which depend on the machine and the cards."""
    return " ".join(re.sub(r"[-+−]?\d[\d,.:]*", "0", text).split())


def missing_lines(shown, printed):
    real = [shape(line) for line in printed.splitlines()]
    patterns = {line: ".*".join(re.escape(shape(part)) for part in line.split("...")) for line in shown.splitlines()}
    return [
        line for line, pattern in patterns.items() if pattern and not any(re.fullmatch(pattern, each) for each in real)
    ]


class Shell:
    def __init__(self, folder, environment):
        self.state = folder.parent / f"{folder.name}-shell"
        self.state.write_text(f"cd '{folder}'\n")
        self.environment = {**environment, "PATH": f"{Path(sys.executable).parent}:{environment['PATH']}"}

    def start(self, command, output):
        remember = f"""{{ export -p; printf 'cd %q\\n' "$PWD"; }} > '{self.state}'"""
        script = f". '{self.state}'; set -a -o pipefail\n{command}\nstatus=$?; {remember}; exit $status"
        streams = {"stdin": subprocess.PIPE, "stdout": output, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(["bash", "-c", script], env=self.environment, start_new_session=True, **streams)

    def run(self, command, text=""):
        with self.start(command, subprocess.PIPE) as process:
            try:
                return process.communicate(text, timeout=300)[0], process.wait()
            except subprocess.TimeoutExpired:
                stop(process)
                raise


def stop(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.communicate()


def follow(page, folder, environment):
    """Do what a page says, and return how many commands were run."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        text = re.sub(r"(?<![\d,.])8000\b", str(free.getsockname()[1]), page.read_text())
    shell = Shell(folder, environment)
    count = 0
    with ExitStack() as servers:
        for note, language, body in BLOCK.findall(text):
            kind, _, detail = note.partition(": ")
            assert kind in ("", "file", "fails", "keeps running", "quicker", "not run"), note
            if kind == "file":
                assert shell.run(f"""mkdir -p "$(dirname '{detail}')" && cat > '{detail}'""", body) == ("", 0)
            elif kind != "not run":
                assert language != "sh", f"write this as a `console` block, or say why it is not run:\n{body}"
                for command, shown in COMMAND.findall(body) if language == "console" else ():
                    count += 1
                    if kind == "keeps running":
                        serve(shell, command, shown, folder.parent / f"{folder.name}-{count}.log", servers)
                    elif kind == "quicker":
                        check(shell, command.replace(*detail.split(" => ")), "", may_fail=False)
                    else:
                        check(shell, command, shown, may_fail=kind == "fails")
    return count


def check(shell, command, shown, may_fail):
    printed, status = shell.run(command)
    assert may_fail or status == 0, f"{command}\n{printed}"
    assert not (missing := missing_lines(shown, printed)), f"{command}\ndid not print {missing}, but\n{printed}"


def serve(shell, command, shown, log, servers):
    with log.open("w") as output:
        process = shell.start(command, output)
    servers.callback(stop, process)
    wait_until(lambda: process.poll() is not None or not missing_lines(shown, log.read_text()))
    assert process.poll() is None, log.read_text()
