"""Reading and verifying records, and reading replies."""

import json
import random
import tempfile
from pathlib import Path

import pytest
from support import ROOT

from arena.analysis.verify import verify_record
from arena.core.errors import ArenaError, InputError
from arena.core.protocol import encode
from arena.core.recordfiles import read_records
from arena.referee.replies import clean_note, parse_reply

FIXTURES = ROOT / "tests" / "fixtures"


def fixture_lines(game="skopa"):
    return (FIXTURES / f"record-1-{game}.jsonl").read_text().splitlines()


def verified(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "file").write_bytes(data if isinstance(data, bytes) else data.encode())
        return [verify_record(record, place) for place, record in read_records(Path(folder, "file"))]


def clean_record():
    return next(record for record in map(json.loads, fixture_lines()) if not record["faults"])


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_records_as_people_save_them(game):
    lines = fixture_lines(game)
    text = "\n".join(lines)
    records = list(map(json.loads, lines))
    moves = [sum(len(deal["moves"]) for deal in record["deals"]) for record in records]
    for variant in (
        text,
        *(text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be")),
        "\r\n\r\n".join(lines) + "\r\n",
        "\n".join(f"\ufeff{line}" for line in lines),
        text.lower().replace('"game"', '"Game"'),
        json.dumps(records, indent=2),
        "\n".join(json.dumps(record, indent=40) for record in records),
    ):
        assert verified(variant) == moves


def test_a_record_needs_little_and_may_hold_a_misdeal():
    record = {"game": "skopa", "rules": {"target": 4}, "deals": [{"dealer": 1, "misdeal": True}], "extra": 1}
    assert verified(json.dumps({**record, "scores": [4, 0], "ranks": [1, 2]})) == [0]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (
            lambda record: record["deals"][1]["moves"][3].__setitem__(1, "11X"),
            "deal 1, move 3: seat 0 cannot play '11X'",
        ),
        (lambda record: record["deals"][0]["moves"][2].__setitem__(0, 1), "deal 0, move 2: .* seat 0's turn"),
        (lambda record: record["deals"][0]["moves"].pop(), "deal 0, move 35: the moves end"),
        (lambda record: record["deals"][0]["moves"].append([0, "1B"]), "move 36: '1B' comes after the end"),
        (lambda record: record["deals"][0]["deck"].pop(), "deal 0: the deck holds .* 0 times"),
        (lambda record: record["deals"][0].update(dealer=0), "the dealer is seat 1"),
        (lambda record: record["deals"].pop(), "the match does not"),
        (lambda record: record["deals"].append(record["deals"][0]), "the record goes on"),
        (lambda record: record.update(scores=[99, 0]), "the scores are"),
        (lambda record: record.update(ranks=[2, 2]), "the ranks are"),
        (lambda record: record.update(faults=[{"seat": 5, "kind": "crash"}]), "a fault names"),
    ],
)
def test_the_first_wrong_thing_is_named(spoil, words):
    record = clean_record()
    spoil(record)
    with pytest.raises(ArenaError, match=f"file, line 2, match {record['match']}.*{words}") as refusal:
        verified(f"{fixture_lines()[0]}\n{json.dumps(record)}")
    assert refusal.value.exit_status == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"game": "skopa",\n}', "line 1: not valid JSON"),
        ('\n\n{"game": "sko', "line 3: not valid JSON"),
        ("match,score", "must be a JSON object"),
        ('{"game": "skopa", "game": "skopa"}', "given twice"),
        ('{"format": 2}', "Upgrade"),
        ('{"game": "skopa", "deals": [{"moves": [[0]]}]}', r"deals\[0\].moves\[0\]"),
        ('{"game": "scopa", "deals": [], "scores": [], "ranks": []}', "Did you mean 'skopa'"),
        ('{"a":' + "[" * 100_000, "nested"),
        ('{"match":' + "9" * 5000 + "}", "digits"),
        ("[", "ends inside"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_record_is_bad_input(text, words):
    with pytest.raises(InputError, match=words):
        verified(text)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"rules": {"players": "2"}}, "players must be .* not the text '2'. Write it without quotes"),
        ({"rules": {"players": 2.0}}, "not the decimal 2.0"),
        ({"rules": {"players": 5}}, "not 5$"),
        ({"rules": {"setante_needs_all_suits": "true"}}, "not the text 'true'"),
        ({"format": "2"}, "format 2 is newer"),
        ({"format": "2", "deals": None}, "format 2 is newer"),
        ({"deals": [{"dealer": "0", "misdeal": True}]}, "the dealer is seat 1, not 0$"),
    ],
)
def test_a_number_in_quotes_is_blamed_for_the_right_thing(change, words):
    with pytest.raises(ArenaError, match=words):
        verified(json.dumps(clean_record() | change))


def test_the_command(arena):
    record = clean_record()
    arena.write("good.json", json.dumps(record))
    assert "Verified 1 match" in arena("verify", "good.json").stdout
    assert (
        "the scores are"
        in arena("verify", arena.write("bad", json.dumps({**record, "scores": [0, 0]})), status=1).stderr
    )
    assert "no records" in arena("verify", arena.write("empty", "\n"), status=2).stderr
    assert "does not exist" in arena("verify", "missing.jsonl", status=2).stderr


ODD_VALUES = [
    None,
    True,
    -1,
    2**70,
    1.5,
    float("inf"),
    "",
    "\ud800",
    "\x1b[2J",
    [],
    [[]],
    {},
    {"players": []},
    [0, "x"],
]


def with_an_odd_value(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.15:
        return rng.choice(ODD_VALUES)
    place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed = value.copy()
    changed[place] = with_an_odd_value(value[place], rng)
    return changed


def mangled(value, rng):
    data = bytearray(json.dumps(with_an_odd_value(value, rng)).encode())
    if rng.random() < 0.4:
        at = rng.randrange(len(data))
        data[at : at + rng.choice((0, 1, 30))] = rng.randbytes(rng.randrange(3))
    return bytes(data)


def test_mangled_records_are_verified_or_refused_and_nothing_else():
    rng = random.Random(1)
    refused = 0
    records = [json.loads(line) for game in ("skopa", "preferans") for line in fixture_lines(game)]
    for _ in range(3000):
        try:
            verified(mangled(rng.choice(records), rng))
        except ArenaError:
            refused += 1
    assert 1500 < refused < 3000


def test_mangled_replies_are_read_or_logged_and_nothing_else():
    rng = random.Random(2)
    lines = [mangled({"id": 1, "move": "7D", "note": "why", "wants": ["deal_end"]}, rng) for _ in range(20_000)]
    lines += [b'{"id":' + b"[" * 100_000, b'{"id":' + b"9" * 5000 + b"}", b'{"id":1,"note":' + b"9" * 4000 + b"}"]
    replies = [reply for line in lines if (reply := parse_reply(line))]
    assert 5000 < len(replies) < len(lines)
    assert all(len(json.loads(encode(clean_note(reply.note)))) <= 200 for reply in replies)
