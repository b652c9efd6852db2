"""What the tests of leagues and of packed bots share."""

import io
import stat
import zipfile

from support import ROOT

FIRST = (ROOT / "tests" / "bots" / "first.py").read_text()
LAST = FIRST.replace("[0]", "[-1]")
QUICK = "--anchor", "greedy", "--anchor", "random", "--rule", "max_deals=1"


def start_league(arena, *words):
    arena("league", "init", "ladder", "--game", "skopa", *QUICK, "--precision", 300, "--max-mb", 1, *words)
    return arena


def shown(arena):
    return arena.report("ladder")


def contents(arena):
    """The ladder and the league's files, but for logs."""
    paths = (str(path.relative_to(arena.folder)) for path in (arena.folder / "ladder").rglob("*"))
    return shown(arena), sorted(path for path in paths if "run.db-" not in path and "log" not in path)


def submit(arena, *words, status=0):
    return arena("submit", *words, "--league", "ladder", "--workers", 1, status=status)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            if isinstance(content, tuple):
                member.external_attr, (content,) = (stat.S_IFLNK | 0o777) << 16, content
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
