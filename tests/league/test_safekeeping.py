"""An organiser's commands lose nothing and leak nothing, on a full disk or after a kill too."""

import csv
import errno
import io
import json
import os
import shutil
import signal
import socket
import stat
import threading
import time
from contextlib import closing

import pytest
from leagues import FIRST, LAST, start_league, submit
from sites import Site
from support import FIXTURES, linux_only, required_program

from arena.analysis import handout
from arena.apps.site import client
from arena.core.errors import ArenaError
from arena.core.files import draft_path
from arena.league.contest.final import all_finals, latest_final
from arena.league.registry import Registry

NOTER = "from arena.sdk import serve\nserve(lambda ask: (ask.legal[0], 'a\\x9b\\u202eb'))\n"


def tokens_of(arena, *words):
    printed = arena("league", "invite", "ladder", "--list", "class.csv", *words).stdout
    return dict(list(csv.reader(io.StringIO(printed)))[1:])


def with_entrants(arena, **sources):
    for name, source in sources.items():
        arena.write(name, source).chmod(0o755)
        submit(arena, name)
    return arena.folder / "ladder"


def test_the_tokens_of_a_class_can_be_printed_again(league):
    registry = Registry(league.folder / "ladder")
    league.write("class.csv", "Ана Јовић\nivo".encode("cp1251"))
    first = tokens_of(league, "--encoding", "windows-1251")
    league.write("class.csv", "Ана Јовић\nIVO\neva")
    second = tokens_of(league)
    assert second == first | {"eva": second["eva"]} and list(map(registry.owner, second.values())) == list(second)
    assert "--again" in league("league", "invite", "ladder", "eva", status=2).stderr
    assert league("league", "invite", "ladder", "eva", "--again").stdout.strip() == second["eva"]
    league("league", "revoke", "ladder", "ivo")
    assert "ivo" not in tokens_of(league) and not registry.has_token("ivo")
    league("league", "invite", "ladder", "ivo")
    assert tokens_of(league)["ivo"] != first["ivo"] and registry.owner(first["ivo"]) is None
    stored = b"".join(path.read_bytes() for path in registry.folder.iterdir() if path.is_file())
    assert not any(token.encode() in stored for token in second.values())
    assert "is unknown" in league("league", "invite", "ladder", "class.csv", "--encoding", "hex", status=2).stderr


@linux_only
@pytest.mark.parametrize("words", [("ana",), ("--list", "class.csv")])
def test_an_invitation_on_a_full_disk_can_be_repeated(league, words):
    league.write("class.csv", "ana")
    with open("/dev/full", "w") as full:
        league("league", "invite", "ladder", *words, stdout=full, status=1)
    token = league("league", "invite", "ladder", *words).stdout.strip()[-40:]
    assert Registry(league.folder / "ladder").owner(token) == "ana"


def test_an_entrant_of_an_earlier_release_gets_a_second_token(arena):
    folder = shutil.copytree(FIXTURES / "4da4196" / "skopa-contest", arena.folder / "ladder")
    registry = Registry(folder)
    with registry.locked() as connection:
        old = dict(connection.execute("SELECT token_hash, name FROM tokens JOIN entrants USING (folded)"))
    arena.write("class.csv", "\n".join(old.values()))
    new = tokens_of(arena)
    assert old and new == tokens_of(arena) and list(map(registry.owner, new.values())) == list(old.values())
    with registry.locked() as connection:
        assert old.keys() < {hashed for (hashed,) in connection.execute("SELECT token_hash FROM tokens")}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_handout_replaces_only_its_own_files_and_only_when_it_is_whole(league, monkeypatch):
    folder = with_entrants(league, **{"ana.py": NOTER, "ivo.py": LAST})
    league("league", "final", "ladder", "--matches", 2)
    league("league", "handout", "ladder")
    out = folder / "handout"
    matches = (out / "ana/matches.jsonl").read_text()
    assert matches.isascii() and "\u202e" in "".join(json.loads(matches.splitlines()[0])["deals"][0]["notes"].values())
    league.write("ladder/handout/ana/grade.txt", "5")
    league.write("ladder/handout/ivo/standings.txt", "Well done")
    before = files_in(out)

    def no_room(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full, pytest.raises(ArenaError, match="Is the disk full"):
        full.setattr(handout, "own_log", no_room)
        handout.hand_out(folder, None, 10)
    assert files_in(out) == before

    league.write(draft_path(out, "handout") / "handout/ana/half.txt", "A killed command left this.")
    league("league", "run", "ladder", "--matches", 20)
    league("league", "final", "ladder", "--withdraw")
    league("league", "handout", "ladder")
    after = files_in(out)
    assert after.keys() == {name for name in before if "/final/" not in name} | {"ivo/standings.kept-1.txt"}
    assert (after["ana/grade.txt"], after["ivo/standings.kept-1.txt"]) == (b"5", b"Well done")
    assert after["ivo/standings.txt"] == after["ana/standings.txt"] != before["ana/standings.txt"]


def test_a_backup_and_a_starter_that_were_killed_can_be_made_again(league):
    league.write(draft_path(league.folder, "copy") / "copy/run.db", "half")
    league("league", "backup", "ladder", "copy")
    assert league.report("copy")["league"] and not draft_path(league.folder, "copy").exists()
    league("new", "mine")
    whole = files_in(league.folder / "mine")
    league.write("mine/bot.py", "")
    league("new", "mine")
    assert files_in(league.folder / "mine") == whole and "already exists" in league("new", "mine", status=2).stderr


def test_secrets_are_closed_to_other_users_under_the_usual_umask(arena):
    (arena.folder / "ladder").mkdir(0o755)
    usual = {"preexec_fn": lambda: os.umask(0o022)}
    arena("league", "init", "ladder", "--game", "skopa", "--no-sandbox", **usual)
    arena("league", "backup", "ladder", "copy", **usual)
    arena("league", "handout", "ladder", "--out", "out", **usual)
    shutil.copytree(FIXTURES / "league-1", arena.folder / "old").chmod(0o755)
    arena("league", "set", "old", **usual)
    with open(os.devnull) as nothing:
        arena("play", "skopa", stdin=nothing, **usual)
    (saved,) = arena.folder.glob("results/games/*.saved.json")
    assert [
        name for name in ("ladder", "copy", "out", "old", saved) if (arena.folder / name).stat().st_mode & 0o77
    ] == []
    (arena.folder / "ladder").chmod(0o775)
    arena("league", "set", "ladder")
    assert stat.S_IMODE((arena.folder / "ladder").stat().st_mode) == 0o770


def test_a_final_does_not_drop_a_finalist_whose_runtime_is_missing(league):
    required_program("node")
    folder = with_entrants(league, **{"ana.py": FIRST, "ivo.py": LAST})
    submit(league, "first.js")
    league.environment["PATH"] = str(league.folder)
    for _ in ("in play", "suspended"):
        refusal = league("league", "final", "ladder", "--matches", 2, status=1).stderr
        assert "'first@1' cannot start" in refusal and "--skip-broken" in refusal and not all_finals(folder)
        league("league", "run", "ladder", "--matches", 2)
    assert "Left out: bot 'first@1'" in league("league", "final", "ladder", "--matches", 2, "--skip-broken").stdout


def test_a_final_names_an_entrant_who_has_entered_nothing(league):
    with_entrants(league, **{"ana.py": FIRST, "ivo.py": LAST})
    for name in ("Cvita", "gone"):
        league("league", "invite", "ladder", name)
    league("league", "revoke", "ladder", "gone")
    shown = league("league", "final", "ladder", "--matches", 2).stdout
    assert "Left out: Cvita sent no bot" in shown and "gone" not in shown


def test_entrants_see_no_trial_final_and_none_that_is_withdrawn(arena, confinement):
    start_league(arena, "--placement", 2, "--deadline", "2999-01-01")
    folder = with_entrants(arena, **{"ana.py": FIRST, "ivo.py": LAST})
    site = Site(arena, "league", "serve", "ladder", "--per-hour", 0)

    def is_public_after(*words):
        arena("league", words[0], "ladder", *words[1:])
        return site.send("/final/api/standings")[0] == 200

    assert not is_public_after("final", "--matches", 2)
    assert not is_public_after("set", "--deadline", "2020-01-01")
    assert not is_public_after("final", "--matches", 2, "--trial")
    assert is_public_after("final", "--matches", 2) and latest_final(folder) == all_finals(folder)[2]
    assert not is_public_after("set", "--deadline", "2999-01-01")
    assert is_public_after("set", "--deadline", "none")
    assert not is_public_after("final", "--withdraw") and len(all_finals(folder)) == 3
    site.process.send_signal(signal.SIGINT)


@pytest.mark.parametrize(
    ("address", "is_safe"),
    {
        "http://cards.example": False,
        "HTTP://192.0.2.1:8000": False,
        "http://localhost.example": False,
        "http://127.0.0.1@cards.example": False,
        "https://cards.example": True,
        "http://localhost:8000": True,
        "http://127.0.0.1": True,
        "http://[::1]:8000": True,
    }.items(),
)
def test_a_token_crosses_no_network_in_clear_unless_the_user_insists(address, is_safe):
    client.Client(address, "token", print, allow_http=True).close()  # Making a client sends nothing.
    if is_safe:
        client.Client(address, "token", print).close()
    else:
        with pytest.raises(ArenaError, match="--allow-http"):
            client.Client(address, "token", print)


def test_a_steady_upload_may_take_longer_than_the_timeout(monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    content = bytes(24 << 20)

    def read_slowly(listener):
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as request:
            while request.readline().strip():
                pass
            for _ in range(len(content) >> 18):
                request.read(1 << 18)
                time.sleep(0.03)
            connection.sendall(b"HTTP/1.1 202 Accepted\r\nContent-Length: 1\r\n\r\n7")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=read_slowly, args=[listener], daemon=True).start()
        with closing(client.Client(f"http://127.0.0.1:{listener.getsockname()[1]}", "token", pytest.fail)) as sender:
            assert sender.ask("/api/submissions", int, content) == 7
