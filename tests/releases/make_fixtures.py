"""Stores one of everything with the installed arena, so that later releases can be tested against it.

    python tests/releases/make_fixtures.py FOLDER

Run it with a release's own Python and extras, and then copy FOLDER to tests/fixtures/COMMIT. It uses only the public
commands and routes. Beside each stored thing lies what that release printed for it, and what it gave when it
played on.
"""

import asyncio
import gzip
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import urllib.request
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path

import numpy as np
from aiohttp import ClientSession

ARENA = [sys.executable, "-m", "arena"]
HERE = Path(__file__).resolve().parent
# The strong bots repeat exactly only while they are not short of time.
TIME_MS = 600_000
BOTS = {
    "skopa": ["random", "greedy", {"use": "expert", "options": {"effort": 60}}],
    "preferans": ["random", "mika", {"use": "zika", "options": {"effort": 3}}],
}
RIVALS = {"skopa": ["greedy", "random"], "preferans": ["mika", "random"]}
TABLE_OPTIONS = {"skopa": 4, "preferans": 20}
PRESETS = {"skopa": "napoletana", "preferans": "traditional"}
CHAMPIONS = {"skopa": "maestro", "preferans": "pera"}
# A bundled bot has an option that changes a few of its moves, under rules in which such a change is branched.
KNOBS = {"skopa": ("table", 0.5, ["--rule", "players=3"]), "preferans": ("bid", 5.6, [])}
NARROW = 8
"""The stored networks have hidden layers of this width, which keeps their files small."""


def arena(*words, keys=""):
    return subprocess.run([*ARENA, *map(str, words)], input=keys, stdout=subprocess.PIPE, text=True, check=True).stdout


def keep(path, text):
    Path(f"{path}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def has_blocks(folder):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{folder}/run.db?mode=ro", uri=True)) as store:
        return store.execute("SELECT count(*) FROM blocks").fetchone()[0]


def interrupt(folder, *words):
    with subprocess.Popen([*ARENA, *map(str, words), "--out", folder], stdout=subprocess.DEVNULL) as process:
        while not has_blocks(folder):
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    shutil.copytree(folder, "resumed")
    arena("resume", "resumed")
    keep(f"{folder}/resumed.jsonl", arena("export", "resumed"))
    shutil.rmtree("resumed")


def describe(folder):
    records = arena("export", folder)
    keep(f"{folder}/records.jsonl", records)
    keep(f"{folder}/report.json", arena("report", folder, "--format", "json"))
    keep(f"{folder}/replay.txt", arena("replay", folder, "--match", json.loads(records.splitlines()[0])["match"]))
    for litter in ("run.log", "run.lock"):
        Path(folder, litter).unlink(missing_ok=True)


def store_runs(game):
    config = {"name": game, "game": game, "rules": {"max_deals": 2}, "bots": BOTS[game], "seed": 11, "matches": 18}
    Path("config.yaml").write_text(json.dumps(config | {"workers": 1, "time_ms": TIME_MS, "luck": True}))
    comparison = "compare", *RIVALS[game], "--game", game, "--rule", "max_deals=1", "--seed", 12, "--workers", 1
    comparison += "--bounds", 0, 100
    arena("run", "config.yaml", "--out", f"{game}-run")
    interrupt(f"{game}-run-interrupted", "run", "config.yaml")
    arena(*comparison, "--out", f"{game}-comparison")
    interrupt(f"{game}-comparison-interrupted", *comparison)
    Path("config.yaml").unlink()
    for folder in Path().glob(f"{game}-*/"):
        describe(folder)
    words = "--bot", RIVALS[game][0], "--decisions", 12, "--judge-option", "effort=3", "--format", "json"
    keep(f"{game}-run/review.json", arena("review", f"{game}-run", *words))


def store_versions(game):
    """Store a comparison on branches, a diff and a tuning, each of a bundled bot with one option changed."""
    bot, (knob, value, rules) = RIVALS[game][0], KNOBS[game]
    common = "--game", game, *rules, "--rule", "max_deals=2", "--seed", 15, "--workers", 1, "--time-ms", TIME_MS
    pair = bot, bot, "--option-a", f"{knob}={value}", *common
    arena("compare", *pair, "--matches", 24, "--out", f"{game}-branched")
    interrupt(f"{game}-branched-interrupted", "compare", *pair, "--matches", 24)
    arena("diff", *pair, "--matches", 24, "--out", f"{game}-diff")
    arena(
        "tune", bot, "--param", f"{knob}={value - 0.5}:{value + 1}", *common, "--matches", 90, "--out", f"{game}-tuning"
    )
    for kind in ("branched", "branched-interrupted", "diff", "tuning"):
        describe(f"{game}-{kind}")


def store_preset(game):
    config = {"game": game, "rules": {"preset": PRESETS[game], "max_deals": 3}, "bots": RIVALS[game], "seed": 16}
    Path("config.yaml").write_text(json.dumps(config | {"matches": 12, "workers": 1, "time_ms": TIME_MS}))
    arena("run", "config.yaml", "--out", f"{game}-preset")
    Path("config.yaml").unlink()
    describe(f"{game}-preset")


def store_faults(game):
    """One bot faults now and then, and another is disqualified."""
    shutil.copy(HERE.parent / "bots" / "moody.py", ".")
    moods = {"careless": {"mood": "illegal", "one_in": 8}, "hopeless": {"mood": "illegal"}}
    bots = [*RIVALS[game], *({"name": name, "use": "moody.py", "options": mood} for name, mood in moods.items())]
    config = {"name": game, "game": game, "rules": {"max_deals": 1}, "bots": bots, "seed": 14, "matches": 60}
    Path("config.yaml").write_text(json.dumps(config | {"workers": 1, "time_ms": TIME_MS}))
    arena("run", "config.yaml", "--out", f"{game}-faults")
    for litter in ("config.yaml", "moody.py"):
        Path(litter).unlink()
    describe(f"{game}-faults")


def store_league(game):
    folder, anchors = f"{game}-league", [word for name in RIVALS[game] for word in ("--anchor", name)]
    words = "--rule", "max_deals=1", "--placement", 6, "--time-ms", TIME_MS, "--no-sandbox"
    arena("league", "init", folder, "--game", game, *anchors, *words)
    first = (HERE.parent / "bots" / "first.py").read_text()
    for source in (first, first.replace("[0]", "[-1]")):
        Path("entry.py").write_text(source)
        arena("submit", "entry.py", "--league", folder, "--workers", 1)
    Path("entry.py").unlink()
    arena("league", "retire", folder, "entry@1")
    if game == "skopa":
        # The league keeps a copy of a bundled bot that is submitted, with whatever that release's bot imported.
        arena("submit", "expert", "--league", folder, "--workers", 1)
    describe(folder)


def store_contest(game):
    """Store a league that entrants have used over the network, its final, and what its API then answered."""

    def send(path, token, body=None, method=None):
        request = urllib.request.Request(url + path, body, {"Authorization": f"Bearer {token}"}, method=method)
        return json.load(urllib.request.urlopen(request))

    folder, anchors = f"{game}-contest", [word for name in RIVALS[game] for word in ("--anchor", name)]
    words = "--rule", "max_deals=1", "--placement", 6, "--time-ms", TIME_MS
    arena("league", "init", folder, "--game", game, *anchors, *words)
    tokens = {name: arena("league", "invite", folder, name).strip() for name in ("ana", "ivo", "eva")}
    first = (HERE.parent / "bots" / "first.py").read_text()
    uploads = [("ana", first), ("ana", f"{first}# Again.\n"), ("ivo", first.replace("[0]", "[-1]")), ("eva", "oops")]
    command = [*ARENA, "league", "serve", folder, "--port", "0", "--workers", "1", "--per-hour", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        url = server.stdout.readline().split()[-1].rstrip("/")
        for name, source in uploads:
            receipt = send("/api/submissions?file=bot.py", tokens[name], source.encode())
            while not send(f"/api/submissions/{receipt['id']}", tokens[name])["done"]:
                time.sleep(0.5)
        send("/api/me/choice", tokens["ana"], b'{"entry": "ana@1"}', "PUT")
        arena("league", "final", folder, "--matches", 12, "--workers", 1)
        time.sleep(3)  # The server's figures may lag.
        match = json.loads(arena("export", folder).splitlines()[0])["match"]
        paths = "league", "me", "submissions", "standings", "bots/ana@1", "bots/ana@1/matches", f"matches/{match}"
        routes = [*(f"/api/{path}" for path in paths), "/final/api/standings"]
        answers = {route: send(route, tokens["ana"]) for route in routes}
        server.terminate()
    keep(f"{folder}/api.json", json.dumps({"token": tokens["ana"], "answers": answers}))
    describe(folder)
    describe(*Path(folder).glob("finals/*"))


def store_training(game):
    """Store a short training, and the matches that its bot played."""
    folder = f"{game}-training"
    words = "train", folder, "--game", game, "--rule", "max_deals=2", "--minutes", "0.1", "--seed", "17"
    arena(*words, "--width", str(2 * NARROW))
    config = {"game": game, "rules": {"max_deals": 2}, "bots": [folder, "random"], "seed": 18, "matches": 2}
    Path("config.yaml").write_text(json.dumps(config | {"time_ms": TIME_MS}))
    arena("run", "config.yaml", "--out", "played")
    keep(f"{game}.trained.jsonl", arena("export", "played"))
    shutil.rmtree("played")
    for litter in ("config.yaml", f"{folder}/progress.svg", f"{folder}/run.lock"):
        Path(litter).unlink()


def store_weights(game):
    """Store the first few hidden units of each layer of a champion. public_api.py prints what such a network thinks."""
    with np.load(files("arena") / "bots" / CHAMPIONS[game] / "weights.npz") as weights:
        hidden = len(weights["actor.first.bias"]), len(weights["move.bias"])
        narrow = {
            name: values[tuple(slice(NARROW if size in hidden else None) for size in values.shape)]
            for name, values in weights.items()
        }
        narrow |= {"about": weights["about"]} if "about" in weights else {}
    np.savez_compressed(f"{game}.weights.npz", **narrow)


def store_saved_game(game):
    words = "--rule", "max_deals=2", "--seed", 13, "--name", "player", "--against", RIVALS[game][0]
    arena("play", game, *words, keys="2\n" * 7)
    (saved,) = Path("results/games").glob("*.saved.json")
    shutil.copy(saved, f"{game}.saved.json")
    arena("play", "--resume", keys="1\n" * 99)
    keep(f"{game}.played.jsonl", next(Path("results/games").glob("*.jsonl")).read_text())
    shutil.rmtree("results")


def store_room(game):
    async def play(url, made):
        async with ClientSession(url) as session, session.ws_connect(f"/api/rooms/{made['room']}/socket") as socket:
            await socket.send_json({"type": "hello", "token": made["token"]})
            while (state := await socket.receive_json())["turn"] < 9 or not state["legal"]:
                move = {"move": state["legal"][-1]["move"]} if state["legal"] else {}
                if move or "sheet" in state:
                    await socket.send_json({"type": "move" if move else "next", "turn": state["turn"], **move})
            return state

    command = [*ARENA, "serve", "--port", "0", "--pace-ms", "0", "--rule", "max_deals=2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        url = server.stdout.readline().split()[-1]
        asked = json.dumps({"game": game, "option": TABLE_OPTIONS[game], "name": "player"}).encode()
        made = json.load(urllib.request.urlopen(f"{url}api/rooms", asked))
        state = asyncio.run(play(url, made))
        server.terminate()
    shutil.copy(f"results/table/rooms/{made['room']}.json", f"{game}.room.json")
    keep(f"{game}.seat.json", json.dumps({"token": made["token"], "state": state}))
    shutil.rmtree("results")


STORES = (
    *(store_runs, store_versions, store_preset, store_faults, store_league, store_contest),
    *(store_training, store_weights, store_saved_game, store_room),
)

if __name__ == "__main__":
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    for name in BOTS:
        for store in STORES:
            store(name)
