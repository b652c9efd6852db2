"""The referee is tested on scripted processes in memory."""

import json
from collections import Counter, defaultdict

import pytest
from scripted_referee import TWICE, TWICE_LATE, Session, chosen, number_of

from arena.games.driver import Driver
from arena.games.replayer import replay_choices
from arena.referee.conduct import FaultCount
from arena.referee.failures import Cause, Failure
from arena.referee.pool import Slot

CRASH = Failure(Cause.DIED, "exited with status 3", exit_status=3)
HANG = Failure(Cause.NO_REPLY, "no reply within 1,000 ms")
MEMORY = Failure(Cause.MEMORY, "ran out of memory")
WRONG_ID = Failure(Cause.WRONG_ID, "replied with the wrong id")
NOTICES = ["deal_end", "match_end"]
SPOTLESS = dict.fromkeys(range(3), FaultCount(0, 10_000))
"""After this conduct no bot is disqualified within a few blocks."""
FORMS = [("skopa", {}, 2), ("skopa", {"players": 3}, 2), ("skopa", {"players": 4}, 2), ("preferans", {}, 3)]

deadly = pytest.mark.parametrize("failure", [CRASH, HANG, MEMORY], ids=lambda failure: failure.kind)


def is_opening(ask):
    return ask["type"] == "act" and ask["deal"] == 0 and not ask["view"]["history"]


def at_opening(deeds):
    """Return a script that does these deeds, by the number of the match, whenever it is asked for the first move."""
    return lambda ask, process: deeds.get(number_of(ask)) if is_opening(ask) else None


def only_once(script):
    done = []

    def once(ask, process):
        if done or (deed := script(ask, process)) is None:
            return None
        done.append(deed)
        return deed

    return once


def test_good_bots_play_their_own_moves_and_are_credited_with_their_time():
    session = Session(lambda ask, process: {"note": f"move {len(ask['view']['history'])}"})
    assert list(session.matches) == list(range(8)) and not session.faults()
    for number, match in session.matches.items():
        assert [seat.bot for seat in match.seats] == [number % 2, 1 - number % 2]
        for ask in session.asks(number):
            deal = match.deals[ask["deal"]]
            move = len(ask["view"]["history"])
            assert ask["legal"][deal.choices[move]] == chosen(ask)
            assert deal.notes.get(move) == (f"move {move}" if ask["seat"] == number % 2 else None)
            assert len(ask["legal"]) > 1 and ask["time_ms"] == 777
        for seat in match.seats:
            times = [0.5 if ask["id"] == 2 else 0.25 for ask in session.asks(number) if ask["seat"] == seat.number]
            assert (seat.decisions, seat.thinking, seat.slowest) == (len(times), sum(times), max(times))
    assert session.referee.conduct(0) == session.referee.conduct(1) == FaultCount(0, 8)


@deadly
def test_the_request_that_fails_again_by_itself_is_charged(failure):
    def dies_before_it_flushes(ask, process):
        return failure if any(number_of(each) == 4 for each in process.exchanges[-1]) else None

    session = Session(dies_before_it_flushes)
    assert session.faults() == [(4, 0, failure.kind, 0, 0)]
    assert session.asked(Slot(0, 0))[:5] == [[0, 2, 4, 6], [0], [2], [4], [6]]
    assert session.played(but=[4]) == Session().played(but=[4])
    assert session.referee.conduct(0) == FaultCount(1, 8)


@deadly
def test_the_oldest_unanswered_request_is_charged_if_none_fails_again(failure):
    session = Session(only_once(at_opening({2: failure})))
    assert session.faults() == [(2, 0, failure.kind, 0, 0)]
    assert session.asked(Slot(0, 0))[:4] == [[0, 2, 4, 6], [2], [4], [6]]
    assert session.matches[2].charges[0].failure == failure
    assert session.matches[2].seats[0].decisions == 0  # Its second answer is not played.
    assert session.played(but=[2]) == Session().played(but=[2])


def test_each_request_that_fails_again_is_charged_with_its_own_failure():
    session = Session(at_opening({2: CRASH, 6: HANG}))
    assert session.faults() == [(2, 0, "crash", 0, 0), (6, 0, "timeout", 0, 0)]


@deadly
def test_a_request_that_waited_alone_is_charged_without_a_second_try(failure):
    session = Session(only_once(at_opening({6: failure})))
    assert session.faults() == [(6, 0, failure.kind, 0, 0)]
    assert [ask["seat"] for ask in session.asks(6)].count(0) == 1


def test_a_protocol_failure_is_charged_at_once_and_the_rest_are_asked_together():
    session = Session(only_once(at_opening({2: WRONG_ID})))
    assert session.faults() == [(2, 0, "protocol", 0, 0)]
    assert session.asked(Slot(0, 0))[:2] == [[0, 2, 4, 6], [4, 6]]
    assert session.played(but=[2]) == Session().played(but=[2])


@pytest.mark.parametrize(("move", "kind"), [("11X", "illegal"), (5, "illegal"), (None, "protocol")])
def test_a_bad_move_costs_one_match_and_the_process_lives_on(move, kind):
    session = Session(at_opening({2: {"move": move}}))
    assert session.faults() == [(2, 0, kind, 0, 0)]
    (charge,) = session.matches[2].charges
    assert (charge.bot, charge.failure.stderr, json.loads(charge.failure.reply)["move"]) == (0, "last words", move)
    assert len(session.pool.processes) == 4
    assert session.played(but=[2]) == Session().played(but=[2])


def test_a_process_that_cannot_restart_forfeits_each_match_of_its_slot_once():
    session = Session(at_opening({4: CRASH}), lives=1)
    assert session.faults() == [
        (0, 0, "crash", 0, 2),
        (2, 0, "crash", 0, 2),
        (4, 0, "crash", 0, 0),
        (6, 0, "crash", 0, 0),
    ]
    assert session.matches[0].faults[0].detail == "at hello: exited with status 1"
    assert session.played(but=[0, 2, 4, 6]) == Session().played(but=[0, 2, 4, 6])


def test_a_bot_that_never_starts_forfeits_each_match_at_its_first_decision():
    session = Session(lives=0)
    assert session.faults() == [(number, number % 2, "crash", 0, number % 2) for number in range(8)]
    assert session.referee.conduct(0) == FaultCount(8, 8)


@pytest.mark.parametrize(("number", "deed"), [(0, TWICE), (2, TWICE), (6, TWICE), (6, TWICE_LATE)])
def test_a_second_answer_is_charged_to_the_request_that_it_repeats(number, deed):
    session = Session(at_opening({number: deed}))
    clean = Session()
    assert session.faults() == [(number, 0, "protocol", 0, 0)]
    assert session.matches[number].faults[0].detail == "answered twice"
    assert session.matches[number].deals[0].choices[0] == clean.matches[number].deals[0].choices[0]
    assert session.matches[number].seats[0].decisions == 1
    assert session.played(but=[number]) == clean.played(but=[number])


def test_a_bot_that_answers_twice_all_through_a_match_is_charged_once():
    session = Session(lambda ask, process: TWICE if number_of(ask) == 2 else None)
    assert len(session.faults()) == session.referee.conduct(0).faults == 1


@pytest.mark.parametrize("wants", [[], ["deal_end"], ["match_end"], NOTICES])
def test_a_bot_gets_just_the_notices_that_it_wants_in_order(wants):
    session = Session(wants=wants)
    for number, match in session.matches.items():
        notices = [ask for ask in session.asks(number) if ask["type"] != "act"]
        assert [ask["type"] for ask in notices] == [kind for kind in ["deal_end", *NOTICES] if kind in wants]
        assert all(ask["seat"] == number % 2 for ask in notices)
        if "match_end" in wants:
            assert (notices[-1]["scores"], notices[-1]["ranks"]) == (match.scores(), match.ranks())
    assert session.played() == Session().played()


@pytest.mark.parametrize(("deed", "kind"), [(CRASH, "crash"), (WRONG_ID, "protocol"), (TWICE, "protocol")])
@pytest.mark.parametrize(("notice", "deal"), [("deal_end", 0), ("match_end", 1)])
def test_a_fault_on_a_notice_forfeits_its_match_at_the_end_of_that_deal(notice, deal, deed, kind):
    session = Session(lambda ask, _: deed if (ask["type"], number_of(ask)) == (notice, 2) else None, wants=NOTICES)
    assert session.faults() == [(2, 0, kind, deal, 36)]
    assert session.matches[2].ranks() == [2, 1]
    assert json.loads(session.matches[2].charges[0].request)["type"] == notice
    assert session.played(but=[2]) == Session().played(but=[2])


def test_a_move_in_the_answer_to_a_notice_is_ignored():
    session = Session(lambda ask, process: None if ask["type"] == "act" else {"move": "11X"}, wants=NOTICES)
    assert session.played() == Session().played()


def test_a_seat_that_has_forfeited_is_sent_nothing_more():
    session = Session(at_opening({2: {"move": "11X"}}), wants=NOTICES)
    assert [ask["type"] for ask in session.asks(2) if ask["seat"] == 0] == ["act"]


@pytest.mark.parametrize("in_flight", [1, 2, 5, 8])
def test_as_many_requests_wait_as_in_flight_allows_and_no_more(in_flight):
    session = Session(at_opening({2: CRASH, 4: WRONG_ID}), blocks=8, in_flight=in_flight, wants=NOTICES)
    assert max(len(asks) for _, asks in session.pool.exchanges) == in_flight


@pytest.mark.parametrize(("game", "rules", "bots"), FORMS)
def test_no_slot_holds_two_seats_of_a_block_and_each_seat_keeps_its_slot(game, rules, bots):
    session = Session(game=game, rules=rules, bots=bots, blocks=3, scripted=range(bots), wants=NOTICES)
    held = defaultdict(set)
    holders = defaultdict(set)
    for slot, asks in session.pool.exchanges:
        for ask in asks:
            match = session.matches[number_of(ask)]
            assert match.seats[ask["seat"]].bot == slot.bot
            held[slot, match.dealer.block].add((match.number, ask["seat"]))
            holders[match.number, ask["seat"]].add(slot)
    assert {len(seats) for seats in held.values()} == {len(slots) for slots in holders.values()} == {1}
    assert len(held) == sum(len(match.seats) for match in session.matches.values()) == 3 * len(session.pool.processes)


@pytest.mark.parametrize(("game", "rules", "bots"), FORMS)
def test_a_stand_in_finishes_the_seat_and_its_side_ranks_last(game, rules, bots):
    def script(ask, process):
        return {"move": "11X"} if ask["seat"] == 0 and ask["seed"] % 3 == 0 else None

    session = Session(
        script, game=game, rules=rules | {"max_deals": 4}, bots=bots, scripted=range(bots), before=SPOTLESS
    )
    forfeited = [match for match in session.matches.values() if match.faults]
    stood_in = Counter()
    for match in forfeited:
        (fault,) = match.faults
        again = Driver(session.game, session.rules, match.dealer.deck)
        for choice in replay_choices(again, match.choices()):
            legal = [move.text for move in again.state.legal]
            place = (len(again.deals) - 1, len(again.state.history))
            if again.state.turn == 0 and place >= (fault.deal, fault.move):
                assert legal[choice] == next((move for move in ("pass", "stay") if move in legal), legal[0])
                stood_in[legal[choice]] += 1
        assert match.scores() == again.scores()
        last = len(set(match.sides))
        assert [rank == last for rank in match.ranks()] == [side == 0 for side in match.sides]
    assert any(match.scores()[0] == max(match.scores()) for match in forfeited)
    assert stood_in and (game == "skopa" or (stood_in["pass"] and stood_in["stay"]))


def test_the_partner_of_a_seat_that_forfeits_plays_on_and_shares_its_rank():
    session = Session(at_opening({0: CRASH}), rules={"players": 4}, blocks=1)
    assert session.faults() == [(0, 0, "crash", 0, 0)]
    assert session.matches[0].ranks() == [2, 1, 2, 1]
    assert [seat.decisions > 0 for seat in session.matches[0].seats] == [False, True, True, True]


def test_sides_that_both_forfeit_rank_by_their_scores():
    session = Session(lambda ask, process: {"move": "11X"}, scripted=(0, 1))
    assert len(session.faults()) == 16
    for match in session.matches.values():
        assert match.ranks() == [1 + (score < max(match.scores())) for score in match.scores()]


@pytest.mark.parametrize("deed", [CRASH, WRONG_ID, {"move": "11X"}, TWICE, TWICE_LATE], ids=str)
@pytest.mark.parametrize(("game", "rules", "bots"), FORMS)
def test_the_stored_request_of_a_fault_is_the_one_that_was_sent(game, rules, bots, deed):
    sent = []

    def script(ask, process):
        if ask["deal"] == 1 and len(ask["view"]["history"]) > 3 and not sent:
            sent.append(ask)
            return deed
        return None

    session = Session(script, game=game, rules=rules | {"max_deals": 3}, bots=bots, in_flight=1)
    ((charge,),) = [match.charges for match in session.matches.values() if match.charges]
    assert [json.loads(charge.request)] == sent
    assert (charge.fault.deal, charge.fault.move) == (1, len(sent[0]["view"]["history"]))


def test_the_tenth_fault_disqualifies_and_calls_off_the_matches_without_one():
    session = Session(lambda ask, process: {"move": "11X"}, blocks=20)
    assert session.referee.disqualified == {0}
    assert list(session.matches) == [number for number, *_ in session.faults()] == list(range(0, 20, 2))
    assert session.referee.conduct(0).faults == 10
    assert [slot for slot, _ in session.pool.exchanges].count(Slot(0, 0)) == 1 and not session.asked(Slot(0, 1))


def test_a_match_that_has_ended_is_kept_at_a_disqualification():
    def script(ask, process):
        return CRASH if number_of(ask) == 1 and ask["deal"] == 1 else None

    session = Session(script, before={0: FaultCount(9, 20)})
    assert session.referee.disqualified == {0}
    assert list(session.matches) == [0, 1, 2, 4, 6]
    assert session.played(but=[1]) == Session().played(but=[1, 3, 5, 7])


@pytest.mark.parametrize(
    ("before", "out"),
    [(FaultCount(8, 8), set()), (FaultCount(9, 95), {0}), (FaultCount(9, 96), set()), (FaultCount(9, 9), {0})],
)
def test_a_fault_is_weighed_with_the_run_before_and_the_matches_answered_so_far(before, out):
    session = Session(at_opening({6: {"move": "11X"}}), before={0: before})
    assert session.referee.disqualified == out
    assert list(session.matches) == ([6] if out else list(range(8)))


@pytest.mark.parametrize(("game", "rules", "bots"), FORMS)
def test_the_matches_and_faults_are_the_same_whatever_in_flight_is(game, rules, bots):
    def script(ask, process):
        deeds = [CRASH, HANG, WRONG_ID, {"move": "11X"}]
        return deeds[ask["seed"] % 4] if ask["type"] == "act" and ask["seed"] % 41 == 0 else None

    form = {"game": game, "rules": rules, "bots": bots, "blocks": 7, "wants": NOTICES, "before": SPOTLESS}
    alone, *others = (Session(script, in_flight=in_flight, **form) for in_flight in (1, 3, 64))
    assert len({kind for _, _, kind, _, _ in alone.faults()}) > 1
    assert all(other.played() == alone.played() for other in others)


@pytest.mark.parametrize("size", [1, 3])
def test_the_size_of_the_batches_does_not_change_the_order_of_the_requests(size):
    whole, split = (Session(blocks=8, size=each).pool.exchanges for each in (64, size))
    assert max(len(asks) for _, asks in split) == size
    assert [ask for _, asks in split for ask in asks] == [ask for _, asks in whole for ask in asks]
