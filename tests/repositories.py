"""Make a git repository, `repo`, in a test's folder."""

import os
import subprocess


def git(folder, *words):
    identity = {f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    environment = {**os.environ, **identity, "GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.check_output(["git", *words], cwd=folder, env=environment, text=True).strip()


def commit(arena, subject, files):
    for name, text in files.items():
        arena.write(f"repo/{name}", text)
    folder = arena.folder / "repo"
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", subject)
    return git(folder, "rev-parse", "HEAD")
