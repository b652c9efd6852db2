"""`arena runs`, on what earlier releases stored."""

import csv
import io
import json
import os
import shutil

import pytest
from support import FIXTURES, assert_holds

import arena as library
from arena.apps.library.listing import listing
from arena.apps.listing import stores
from arena.apps.listing.formats import format_listing

RELEASE = FIXTURES / "4da4196"


@pytest.fixture
def results(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    for name in ("run", "run-interrupted", "comparison", "diff", "tuning", "contest", "training"):
        shutil.copytree(RELEASE / f"skopa-{name}", arena.folder / "results" / name)
    return arena.folder / "results"


def test_every_kind_is_listed_and_nothing_stops_the_list(arena, results):
    arena.write("results/games/skopa.saved.json", (RELEASE / "skopa.saved.json").read_bytes())
    arena.write("results/table/skopa-20270101-120000-ab12.jsonl", (FIXTURES / "record-1-skopa.jsonl").read_bytes())
    arena.write(f"results/table/rooms/{'5e' * 16}.json", (RELEASE / "skopa.room.json").read_bytes())
    arena.write("results/cut/run.db", (RELEASE / "skopa-run" / "run.db").read_bytes()[:9000])
    arena.write("results/<b>\x1b[2J/run.db", "not a store")
    arena.write("results/torch/checkpoint.npz", "not a training")
    arena.write("results/notes/plan.txt", "not the arena's")
    (results / "notes" / "loop").symlink_to(results)
    (results / "latest").symlink_to("run")
    os.mkfifo(results / "pipe.saved.json")
    printed = arena("runs", "--format", "json").stdout
    found = json.loads(printed)["runs"]
    assert found == library.runs()
    assert {item["path"].removeprefix("results/"): item["kind"] for item in found} == {
        **{kind: kind for kind in ("run", "comparison", "diff", "tuning", "training")},
        **dict.fromkeys(("cut", "<b>\x1b[2J", "torch"), "unreadable"),
        **dict.fromkeys(("games/skopa.saved.json", "table/skopa-20270101-120000-ab12.jsonl"), "game"),
        "run-interrupted": "run",
        "contest": "league",
        "contest/finals/20270102-125712": "final",
        "table/rooms": "rooms",
    }
    assert "5e5e" not in printed
    text = {form: format_listing(listing(None, None, None, None, None), form) for form in ("table", "csv", "html")}
    assert "arena repair results/cut" in text["table"] and "2 of 18" in text["table"]
    assert "\x1b" not in "".join(text.values()) and "<b>" not in text["html"]
    assert len(list(csv.DictReader(io.StringIO(text["csv"])))) == len(found)


def test_the_list_is_filtered_and_keeps_its_format(results):
    assert_holds(library.runs(kind="comparison"), json.loads((FIXTURES / "runs-1.json").read_text())["runs"])
    assert [item["kind"] for item in library.runs(bot="TABLE=0.5", last=1)] == ["diff"]
    assert library.runs(game="preferans") == []
    with pytest.raises(library.InputError, match="Did you mean 'comparison'"):
        library.runs(kind="comparisons")
    with pytest.raises(library.InputError, match="nowhere does not exist"):
        library.runs("nowhere")


def test_a_store_is_read_again_only_when_it_has_changed(results, monkeypatch):
    library.runs()
    read = []
    describe = stores.describe_store
    monkeypatch.setattr(stores, "describe_store", lambda folder: read.append(folder.name) or describe(folder))
    library.resume("run-interrupted", matches=24, workers=1)
    assert sorted(item["matches"] for item in library.runs(bot="expert")) == [18, 24]
    assert read == ["run-interrupted"]
