"""Deals and decisions as rows, and the names of variants."""

import csv
import json
import re

import msgspec
import pytest
from click.testing import CliRunner
from stores import lose_block

from arena.analysis import export_text
from arena.analysis.output import as_csv, columns_as_csv
from arena.apps import display
from arena.apps.cli.commands import cli
from arena.core.errors import ArenaError
from arena.engine import Match
from arena.tournament.labels import labels_of
from arena.tournament.store.reader import RunReader


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_every_level_agrees_with_the_records_as_json_and_as_csv(arena, game):
    noisy = {"use": "moody.py", "options": {"mood": "note", "note": '=1+1, "x"'}}
    arena.run(noisy, "random", game=game, rules={"max_deals": 3}, matches=6)
    records = arena.records()
    deals = arena.records("--level", "deal")
    assert records == arena.records("--level", "match")
    for record in records:
        match = Match(game, record["rules"], decks=[deal["deck"] for deal in record["deals"]])
        own = []
        for deal in record["deals"]:
            for _, move in deal["moves"]:
                match.apply(move)
            own.append(match.last_deal)
        rows = [row for row in deals if row["match"] == record["match"]]
        assert [row["points"] for row in rows] == [deal.points for deal in own] and rows[-1]["scores"] == record[
            "scores"
        ]
        assert game == "skopa" or [row["tricks"] for row in rows] == [deal.view(0)["tricks"] for deal in own]
        assert record["options"] == [noisy["options"] if name == "moody" else {} for name in record["seats"]]
    decisions = arena.records("--level", "decision", "--bot", "moody")
    assert len(decisions) == next(bot["decisions"] for bot in arena.report()["bots"] if bot["name"] == "moody")
    assert all(row["played"] == row["legal"][0] and row["note"] == noisy["options"]["note"] for row in decisions)

    def table(level, *words):
        return list(csv.DictReader(arena("export", "--level", level, "--format", "csv", *words).stdout.splitlines()))

    assert [int(row["scores_1"]) for row in table("match")] == [record["scores"][1] for record in records]
    assert [int(row["tricks_0"]) for row in table("deal")] == [row["tricks"][0] for row in deals]
    rows = table("decision", "--bot", "moody")
    assert [json.loads(row["view"]) for row in rows] == [row["view"] for row in decisions] and rows[0]["note"][0] == "'"


def test_variants_are_named_by_what_differs_for_people_only_and_a_key_finds_its_match(arena):
    for name in ("a.py", "b.py", "notes.txt"):
        arena.write(f"subs/{name}", (arena.folder / "first.py").read_text())
    variants = [{"use": "greedy", "options": {"risk": risk, "table": 1}} for risk in (4, 2)]
    config = arena.config(*variants, "subs/*", matches=12, rules={"max_deals": 1})
    with config.open() as stdin:
        done = arena("run", "-", stdin=stdin)
    assert "greedy risk=4" in done.stdout and "greedy risk=2" in done.stdout and "#2" not in done.stdout
    assert "not a bot: subs/notes.txt" in done.stderr
    bots = {bot["name"]: bot["options"].get("risk") for bot in arena.report()["bots"]}
    assert bots == {"greedy": 4, "greedy#2": 2, "a": None, "b": None}
    record = arena.records("--bot", "greedy risk=2")[-1]
    shown = arena("replay", "--match", record["key"]).stdout
    assert shown.startswith(f"Match {record['match']}:") and "greedy risk=2" in shown
    assert "has no bot 'nobody'" in arena("export", "--bot", "nobody", status=2).stderr
    assert "matches no bot" in arena("run", arena.config("random", "none/*"), status=2).stderr


@pytest.mark.parametrize(
    ("names", "options", "labels"),
    [
        (["sk", "sk#2"], [{}, {"risk": 4}], ["sk", "sk risk=4"]),
        (["sk", "sk#2", "sk"], [{"a": 1}, {"a": 1}, {"a": 1}], ["sk", "sk#2", "sk"]),
        (["sk", "sk#2", "sk x=1"], [{}, {"x": 1}, {}], ["sk", "sk#2", "sk x=1"]),
        (["sk", "sk#2"], [{"risk": 4}, {}], ["sk risk=4", "sk (defaults)"]),
        (["sk#2", "sk#2"], [{}, {}], ["sk#2", "sk#2"]),
        (["sk", "other"], [{"x": 1}, {}], ["sk", "other"]),
    ],
)
def test_labels_never_confuse_two_bots(names, options, labels):
    assert labels_of(names, options) == labels


def test_helpers_give_the_same_text_and_all_of_it_up_to_a_damaged_block(arena, monkeypatch):
    arena("run", arena.config("greedy", "random", rules={"max_deals": 1}, matches=60), "--out", "run")
    alone = arena("export", "run", "--level", "decision", "--format", "csv").stdout
    monkeypatch.setattr(export_text, "PAGE_SECONDS", 0)
    monkeypatch.setattr(export_text, "usable_cores", lambda: 2)
    with RunReader(arena.folder / "run") as stored:
        assert b"".join(export_text.export_text(stored, export_text.Export("decision", None, "csv"))).decode() == alone
    lose_block(arena.folder / "run" / "run.db", 20)
    pieces = []
    with RunReader(arena.folder / "run") as stored, pytest.raises(ArenaError, match="block 20 is missing"):
        for piece in export_text.export_text(stored, export_text.Export("match", None, "json")):
            pieces.append(piece)
    assert [json.loads(line)["match"] for line in b"".join(pieces).splitlines()] == list(range(40))


@pytest.mark.parametrize("words", [["verify", "run"], ["verify", "matches.jsonl"], ["export", "run"]])
def test_a_long_read_shows_its_progress_and_a_short_one_does_not(arena, monkeypatch, words):
    arena("run", arena.config("greedy", "random", rules={"max_deals": 1}, matches=1000), "--out", "run")
    arena.write("matches.jsonl", arena("export", "run").stdout)
    assert not arena(*words).stderr
    monkeypatch.chdir(arena.folder)
    monkeypatch.setattr(display, "QUIET_SECONDS", 0)
    monkeypatch.setattr(display, "LINE_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(export_text, "PAGE_SECONDS", 0)
    monkeypatch.setattr(export_text, "usable_cores", lambda: 1)
    with display.reading_shown():
        last_line = CliRunner().invoke(cli, words).stderr.splitlines()[-1]
    assert re.fullmatch(r"([\d,]+)/\1 (matches|kilobytes), 00:00 left", last_line)


def test_columns_give_the_csv_of_their_rows():
    texts = ["", "a,b", 'say "hi"', "=1+1", " -x", "two\nlines\r", "ž\x1b[31m\u2028", None]
    mixed = [1, True, 1.0, None, [1, "a"], {"k": "\x7f"}, msgspec.Raw(b'{"a":[1]}'), "1"]
    columns = [texts, mixed, [None] * 8, [True, False] * 4, [-1, 2.5] * 4, [1, None] * 4]
    assert columns_as_csv(columns) == as_csv(zip(*columns, strict=True))
