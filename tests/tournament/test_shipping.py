"""Shipping a bot to a cluster's worker, and unpacking it there."""

import os
import tarfile
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import load_config

from arena.core.errors import ArenaError
from arena.referee.launch.command import PYTHON
from arena.referee.launch.files import fingerprint
from arena.referee.setup import Bot
from arena.tournament.executors.cluster import remote, shipping


@pytest.fixture
def home(arena, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    return arena.folder


def bot_of(home, kind, name, *run):
    bot = Bot(name, kind, str(home), run, (name,))
    return replace(bot, fingerprint=fingerprint(bot))


def shipped(bot):
    shipping.pack(bot, archive := Path(bot.home, "packed"))
    packed = archive.read_bytes()
    for start, end in ((0, 300), (300, 600), (300, 600), (600, None)):  # Dask may repeat a call.
        shipping.receive(bot, "upload", start, packed[start:end], end is None)
    return shipping.localised(bot)


@pytest.mark.parametrize("name", ["bot.zip", "latest.zip"])
def test_an_archive_travels_as_one_file_even_if_it_is_named_by_a_link(home, name):
    (home / "bot.zip").write_bytes(b"packed")
    (home / "latest.zip").symlink_to("bot.zip")
    there = shipped(bot_of(home, "archive", name, "./inside"))
    assert {path.name: path.read_bytes() for path in Path(there.home).iterdir()} == {name: b"packed"}
    assert there.home != str(home) and (there.files, there.run) == ((name,), ("./inside",))


def test_a_bot_that_changes_before_it_is_shipped_is_refused(home):
    bot = bot_of(home, "file", "first.py", "./first.py")
    (home / "first.py").write_text("changed")
    with pytest.raises(ArenaError, match="changed while the run was starting"):
        shipped(bot)
    assert not (home / "packed").exists()


def test_a_link_to_a_file_that_would_stay_behind_is_refused(home):
    (home / "lib").mkdir()
    (home / "lib" / "bot.py").symlink_to("../first.py")
    with pytest.raises(ArenaError, match=r"lib/bot\.py leads out"):
        shipped(bot_of(home, "run", "lib", "lib/bot.py"))


def test_a_bot_arrives_with_all_its_files_under_their_exact_names(home):
    names = ["venv/pyvenv.cfg", "venv/lib.py", "._data", "Thumbs.db", "back\\slash", "z\u030c"]
    (home / "only" / "venv").mkdir(parents=True)
    (home / "empty").mkdir()
    for name in names:
        (home / "only" / name).write_text(name)
    bot = Bot("bot", "run", str(home), ("true",), ("only", "only/._data", "empty"))
    bot = replace(bot, fingerprint=fingerprint(bot))
    there = shipped(bot)
    assert there.fingerprint == bot.fingerprint and Path(there.home, "empty").is_dir()


def test_a_folder_bot_that_is_named_by_a_link_is_shipped(home):
    (home / "real").mkdir()
    (home / "real" / "bot.py").write_text("text")
    (home / "latest").symlink_to("real")
    bot = Bot("bot", "folder", str(home / "latest"), ("./bot.py",), (".",), outputs=(str(home / "latest" / "packed"),))
    there = shipped(replace(bot, fingerprint=fingerprint(bot)))
    assert Path(there.home, "bot.py").read_text() == "text"


def test_a_worker_names_each_bot_that_it_cannot_run(arena, home):
    runs = ("archive", "./inside"), ("run", PYTHON, "-m", "first"), ("run", "no-such-program"), ("run", "never-sent")
    bots = tuple(bot_of(home, kind, "first.py", *run) for kind, *run in runs)
    for bot in bots[:-1]:
        shipped(bot)
    setup = load_config(arena.config("random", "random"), print).setup._replace(bots=bots)
    problems = remote.register_run("run", setup, range(4), 1)
    remote.dismiss("run")
    assert problems.keys() == {2, 3} and "needs 'no-such-program'" in problems[2] and "No such file" in problems[3]


def member(name, kind=tarfile.REGTYPE, link=""):
    info = tarfile.TarInfo(name)
    info.type = kind
    info.linkname = link
    return info


def test_files_keep_their_contents_times_links_and_run_bits(tmp_path, monkeypatch):
    monkeypatch.delattr(tarfile.TarFile, "extractall")  # It cannot be made safe before Python 3.11.4.
    (source := tmp_path / "source" / "lib").mkdir(parents=True)
    (source / "run").write_text("text")
    (source / "run").chmod(0o4777)
    os.utime(source / "run", (7, 7))
    (source / "twin").hardlink_to(source / "run")
    (source / "up").symlink_to("../lib/run")
    with tarfile.open(tmp_path / "bot.tar", "w") as tar:
        tar.add(source.parent, ".")
    shipping.unpack(tmp_path / "bot.tar", top := tmp_path / "top")
    assert {path.name: path.read_text() for path in top.glob("lib/*")} == dict.fromkeys(["run", "twin", "up"], "text")
    facts = (top / "lib" / "run").stat()
    assert (facts.st_mode & 0o7777, facts.st_mtime) == (0o755, 7) and (top / "lib" / "up").is_symlink()


@pytest.mark.parametrize(
    "members",
    [
        [member("../outside/file")],
        [member("{outside}/file")],
        [member("link", tarfile.SYMTYPE, "../outside")],
        [member("link", tarfile.SYMTYPE, "/")],
        [member("link", tarfile.SYMTYPE, "../outside"), member("link/file")],
        [member("link", tarfile.SYMTYPE, "../outside"), member("link/inner", tarfile.SYMTYPE, "../top")],
        [member("link", tarfile.SYMTYPE, "here/../outside"), member("here", tarfile.SYMTYPE, ".")],
        [member("twin", tarfile.LNKTYPE, "../bot.tar")],
        [member("pipe", tarfile.FIFOTYPE)],
    ],
    ids=lambda members: " ".join(f"{each.name}>{each.linkname}" for each in members),
)
def test_nothing_leads_out(tmp_path, members):
    (outside := tmp_path / "outside").mkdir()
    with tarfile.open(tmp_path / "bot.tar", "w") as tar:
        for each in members:
            each.name = each.name.format(outside=outside)
            tar.addfile(each)
    with pytest.raises(ArenaError, match="its archive is refused"):
        shipping.unpack(tmp_path / "bot.tar", tmp_path / "top")
    assert not list(outside.iterdir())
