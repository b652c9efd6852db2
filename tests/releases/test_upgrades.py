"""A later arena, with one more rule option or with changed bots, opens what this one and its forerunners stored.

Each test edits a copy of the package as a later release would.
"""

import gzip
import json
import shutil

import pytest
from support import FIXTURES, ROOT, assert_holds, assert_same_table, by_name, serve
from visitors import visit

RELEASE = FIXTURES / "acd3ce9"
NEW_OPTION = {"doubled": False}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def stored(arena, name):
    return shutil.copytree(RELEASE / name, arena.folder / name)


def with_new_option(path):
    records = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return [record | {"rules": record["rules"] | NEW_OPTION} for record in records]


@pytest.fixture
def later(arena):
    """The commands of `arena` run from this copy."""
    for folder in ("arena", "bots"):
        shutil.copytree(ROOT / folder, arena.folder / "later" / folder)
    arena.environment["PYTHONPATH"] = str(arena.folder / "later")
    return arena.folder / "later"


@pytest.fixture(params=["skopa", "preferans"])
def game(request, later):
    """This game has gained an option that each match reads, and a new rules version."""
    folder = later / "arena" / "games" / request.param
    edit(folder / "game.py", '"max_deals": MAX_DEALS,', '"max_deals": MAX_DEALS, "doubled": Option(False),')
    edit(folder / "game.py", "    pack = PACK\n", "    pack = PACK\n    rules_version = 2\n")
    start = f"        return {request.param.capitalize()}State("
    edit(folder / "game.py", start, f'        assert not rules["doubled"]\n{start}')
    return request.param


def test_a_run_is_read_and_resumed_through_the_new_default(arena, game):
    folder = stored(arena, f"{game}-run-interrupted")
    assert_holds(arena.records(folder), with_new_option(folder / "records.jsonl.gz"))
    assert "data-frames" in arena("report", folder, "--format", "html").stdout
    assert "Result: 1." in arena("replay", folder, "--match", arena.records(folder)[0]["match"]).stdout
    arena("resume", folder)
    assert_holds(arena.records(folder), with_new_option(folder / "resumed.jsonl.gz"))
    arena("verify", folder)
    arena("verify", arena.write("old.jsonl", gzip.decompress((folder / "records.jsonl.gz").read_bytes())))


def test_a_league_a_saved_game_and_a_room_play_on(arena, game):
    report = json.loads(
        arena("league", "run", stored(arena, f"{game}-league"), "--matches", 6, "--format", "json").stdout
    )
    assert report["rules"].items() >= NEW_OPTION.items() and not any(bot["faults"] for bot in report["bots"])

    with arena.write("keys", "1\n" * 99).open() as keys:
        arena("play", "--resume", shutil.copy(RELEASE / f"{game}.saved.json", arena.folder), stdin=keys)
    (then,) = with_new_option(RELEASE / f"{game}.played.jsonl.gz")
    assert_holds(json.loads((arena.folder / f"{game}.jsonl").read_text()), then | {"rules_version": 2})

    room = json.loads((RELEASE / f"{game}.room.json").read_text())
    seat = json.loads(gzip.decompress((RELEASE / f"{game}.seat.json.gz").read_bytes()))
    arena.write("results/table/rooms/old.json", json.dumps(room | {"touched": 4e9}))

    async def scene(visitor):
        sitting = await visitor.sit("old", seat["token"])
        assert_same_table(sitting.state, seat["state"])
        await sitting.play_on()

    visit(serve(arena)[1], scene)


def test_only_what_a_later_arena_stored_asks_for_an_upgrade(arena, game):
    arena.run("random", "random", game=game, rules={"max_deals": 1}, matches=2)
    arena.write("later.jsonl", arena("export").stdout)
    del arena.environment["PYTHONPATH"]
    for words in (["report"], ["verify", "later.jsonl"]):
        assert f"rules version '2' of {game}. Upgrade arena" in arena(*words, status=2).stderr


def test_a_bundled_bot_is_the_same_player_until_its_version_changes(arena, later):
    runs = [shutil.copytree(RELEASE / "skopa-run-interrupted", arena.folder / name) for name in ("same", "changed")]
    league = stored(arena, "skopa-league")

    def anchors():
        report = json.loads(arena("league", "run", league, "--matches", 2, "--format", "json").stdout)
        return {name: bot["retired"] for name, bot in by_name(report).items() if bot["anchor"]}

    edit(later / "bots" / "greedy" / "greedy.py", "from math import comb", "import math\ncomb = math.comb")
    assert "Warning" not in arena("resume", runs[0]).stderr
    assert anchors() == {"greedy": False, "random": False}

    edit(later / "bots" / "greedy" / "bot.yaml", "version: 1", "version: 2")
    assert "bundles another version of it" in arena("resume", runs[1], status=2).stderr
    assert anchors() == {"greedy": True, "greedy@2": False, "random": False}


def test_a_bot_among_the_bundled_ones_that_declares_no_version_goes_by_its_files(arena, later):
    arena.write("later/bots/mine/bot.yaml", "run: bot.py")
    fingerprints = set()
    for comment in ("", "# Tuned.\n"):
        arena.write("later/bots/mine/bot.py", (arena.folder / "first.py").read_text() + comment)
        fingerprints.add(by_name(arena.run("mine", "random", matches=2))["mine"]["fingerprint"])
    assert len(fingerprints) == 2
