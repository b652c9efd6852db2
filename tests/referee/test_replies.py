"""The reading of replies is tested on bare lines."""

import json

import pytest

from arena.core import protocol
from arena.games.registry import find_game
from arena.referee.failures import Cause, Failure
from arena.referee.process import replies_in_turn
from arena.referee.replies import (
    Answers,
    ChosenMove,
    DuplicateReply,
    parse_reply,
    read_last_move,
    read_move,
)

CRASH = Failure(Cause.DIED, "exited with status 3", exit_status=3)
HANG = Failure(Cause.NO_REPLY, "no reply within 1,000 ms")
SKOPA = find_game("skopa")
LEGAL = ["3B", "7D:1D+6S", "7D:3K+4K"]


@pytest.mark.parametrize(
    ("move", "choice"), [("3B", 0), ("7D:3K+4K", 2), ("3b", 0), ("7d:6s+1D", 1), (" 7D : 4K + 3K\r", 2)]
)
def test_a_move_is_found_in_any_letter_case_and_order_of_cards(move, choice):
    assert read_move(SKOPA, LEGAL, move, b"") == choice


def test_a_preferans_move_is_found_in_any_letter_case_and_order_of_cards():
    legal = ["pass", "discard:7S+8H", "contract:sans"]
    moves = ["PASS", "Discard:8h+7s", "contract:SANS"]
    assert [read_move(find_game("preferans"), legal, move, b"") for move in moves] == [0, 1, 2]


@pytest.mark.parametrize(
    ("move", "shown"),
    [
        ("7D", "'7D'"),
        ("7D:1D", "'7D:1D'"),
        ("7D:1D+6S+6S", "'7D:1D+6S+6S'"),
        ("", "''"),
        ("š\n", r"'\u0161\n'"),
        (0, "0"),
        (True, "True"),
        (1.5, "its move"),
        (["3B"], "its move"),
        ({"3B": 1}, "its move"),
    ],
)
def test_any_other_move_is_illegal_and_is_shown_safely(move, shown):
    failure = read_move(SKOPA, LEGAL, move, b"the line")
    assert failure == Failure(Cause.ILLEGAL_MOVE, f"{shown} is not a legal move", "the line")
    assert failure.kind == "illegal"


def test_a_huge_move_leaves_a_short_failure():
    failure = read_move(SKOPA, LEGAL, "x" * 10**6, b"x" * 10**6)
    assert failure.kind == "illegal" and len(failure.detail) < 200 and len(failure.reply) < 10_000


def test_a_reply_without_a_move_is_a_protocol_fault():
    failure = read_move(SKOPA, LEGAL, None, b'{"id": 1}')
    assert (failure.kind, failure.detail, failure.reply) == ("protocol", "replied without a move", '{"id": 1}')


def answered(*replies, **others):
    lines = [json.dumps(reply).encode() for reply in replies]
    return Answers(list(map(parse_reply, lines)), lines, **others)


@pytest.mark.parametrize(
    ("note", "kept"), [(None, ""), ("lijepa", "lijepa"), (7, "7"), ([1], ""), ("é" * 300, "é" * 200), ("a\ud800", "a?")]
)
def test_the_last_reply_of_an_exchange_gives_the_move_and_a_clean_note(note, kept):
    answers = answered({"id": 1, "move": "3B", "note": "early"}, {"id": 2, "move": "7d:4k+3k", "note": note})
    assert read_last_move(SKOPA, LEGAL, answers) == ChosenMove(2, kept)


def test_a_failure_comes_before_a_second_answer_and_that_before_the_last_move():
    good = {"id": 1, "move": "3B"}
    repeats = [DuplicateReply(0, b"again")]
    assert read_last_move(SKOPA, LEGAL, answered(failure=HANG)) == HANG
    assert read_last_move(SKOPA, LEGAL, answered(good, repeats=repeats, failure=CRASH)) == CRASH
    twice = Failure(Cause.ANSWERED_TWICE, "answered twice", "again")
    assert read_last_move(SKOPA, LEGAL, answered(good, repeats=repeats)) == twice
    assert read_last_move(SKOPA, LEGAL, answered(good, {"id": 2})).reply == '{"id": 2}'


def test_tidy_lines_with_the_first_awaited_ids_are_read_in_bulk():
    lines = [b'{"id":5,"move":"3B","other":1}', b'{"note": "hm", "id": 6}\r']
    replies = [protocol.Reply(5, "3B"), protocol.Reply(6, note="hm")]
    assert replies_in_turn(lines, 5, 7) == replies_in_turn(lines, 5, 99) == replies


@pytest.mark.parametrize(
    "line",
    [
        b'{"id":5}',
        b'{"id":7}',
        b'{"id":"6"}',
        b'{"move":"3B"}',
        b'{"id":6}{"id":7}',
        b'{"id":6',
        b'[{"id":6}]',
        b"thinking",
        b"",
        b'\xef\xbb\xbf{"id":6}',
        b'{"id":6,"note":"\xff"}',
        pytest.param(b'{"id":6,"note":' + b"[" * 100_000, id="deep"),
    ],
)
def test_one_odd_line_leaves_the_rest_to_be_read_one_by_one(line):
    assert replies_in_turn([b'{"id":5}', line, b'{"id":6}'], 5, 9) == [protocol.Reply(5)]


def test_more_lines_than_are_awaited_are_not_read_in_bulk():
    assert replies_in_turn([b'{"id":5}', b'{"id":6}'], 5, 6) == [protocol.Reply(5)]
    assert replies_in_turn([b'{"id":5}'], 5, 5) == []


@pytest.mark.parametrize("extra", [b'"x":NaN', b'"x":"\t"', b'"x":"\xff"'])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_an_untidy_line_is_still_a_reply_when_read_alone(start, extra):
    assert parse_reply(start + b'{"id":1,"move":"3B",' + extra + b"}\r") == protocol.Reply(1, "3B")


@pytest.mark.parametrize("line", [b"", b"thinking", b'"id"', b'["id"]', b'{"depth":3}', b'{"x":{"id":1}}', b'{"id":'])
def test_a_line_that_is_no_object_with_an_id_is_no_reply(line):
    assert parse_reply(line) is None
