"""Score candidates: bots that are tried in one side's place on the same cards, to see which does best."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from arena.games.dealer import derived_seed
from arena.games.registry import find_game
from arena.referee.branching.audit import Audit, audit, stateful_bots
from arena.referee.branching.gains import gain_of, holders
from arena.referee.branching.lines import Branch, BranchContext, lines_of
from arena.referee.live_match import ChargedFault, LiveMatch
from arena.referee.pool import BotPool
from arena.referee.referee import Referee
from arena.referee.setup import Seating, Setup


class CandidateSet(NamedTuple):
    """The `candidates` that are tried in place of the bot `centre`."""

    centre: int
    candidates: Sequence[int]
    by_branches: bool
    """If true, the centre plays the matches and the candidates branch from them. Otherwise each plays whole matches."""
    audited_in: int | None = None
    """The block at whose table each candidate also plays a match to be audited, since options may turn on its memory.
    """


class CandidateScores(NamedTuple):
    results: dict[tuple[int, int], float]
    """The game's `prospects` by block and candidate. Blocks in which some other bot faulted are left out."""
    faults: dict[int, ChargedFault]
    """The first fault of each bot that faulted. Such a candidate's results are meaningless."""
    decisions: int
    remembering: frozenset[int]
    """The bots that depend on their memory. If there are any, the results of branches are meaningless."""


def score(
    setup: Setup, pool: BotPool, seed: int, field: CandidateSet, tables: Mapping[int, Sequence[int]]
) -> CandidateScores:
    """Try the candidates on these blocks. Each block's table names the bot on every side, and has the centre once."""
    scoring = find_game(setup.game).scoring(setup.rules)
    players = [field.centre] if field.by_branches else field.candidates
    referee = Referee(setup, pool, seed, None, on_trial=field.candidates)
    referee.seat({block: _seatings(block, table, field, players) for block, table in tables.items()})
    played: list[LiveMatch] = referee.play()
    results = dict.fromkeys(product(tables, field.candidates), 0.0)
    audits: list[Audit] = []
    own_matches: list[LiveMatch] = []
    if field.by_branches:
        context = BranchContext(setup, seed, Referee(setup, pool, seed, None, on_trial=field.candidates))
        lines = [line for match in played if not match.faults for line in lines_of(match)]
        audits = audit(context, lines)
        branches = [
            Branch(context, line, tables[line.dealer.block].index(field.centre), candidate)
            for line in lines
            for candidate in field.candidates
        ]
        context.referee.play_out(branches)
        for branch in branches:
            results[branch.dealer.block, branch.bot] += gain_of(branch, scoring)
        played += branches
        if field.audited_in is not None and field.audited_in in tables:
            own_matches, own_audits = _audit_candidates(setup, pool, seed, field, tables[field.audited_in])
            audits += own_audits
    else:
        for match in played:
            if match.state.over:  # A fault abandons a candidate's matches.
                side = tables[match.dealer.block].index(field.centre)
                results[match.dealer.block, holders(match)[side]] = scoring.prospects(match.state)[side]
    faults: dict[int, ChargedFault] = {}
    for match in played:
        for charge in match.charges:
            faults.setdefault(charge.bot, charge)
            if charge.bot not in field.candidates:
                results = {key: result for key, result in results.items() if key[0] != match.dealer.block}
    decisions = sum(seat.decisions for match in (*played, *own_matches, *audits) for seat in match.seats)
    listening = pool.listening(field.candidates if field.by_branches else ())
    return CandidateScores(results, faults, decisions, stateful_bots(audits) | listening)


def _audit_candidates(
    setup: Setup, pool: BotPool, seed: int, field: CandidateSet, table: Sequence[int]
) -> tuple[list[LiveMatch], list[Audit]]:
    seed = derived_seed(seed, f"audit {field.audited_in}")
    referee = Referee(setup, pool, seed, None)
    referee.seat({candidate: _seatings(candidate, table, field, [candidate]) for candidate in field.candidates})
    matches = referee.play()
    lines = (line for match in matches if not match.faults for line in lines_of(match))
    return matches, audit(BranchContext(setup, seed, Referee(setup, pool, seed, None)), lines, one_in=1)


def _seatings(block: int, table: Sequence[int], field: CandidateSet, players: Sequence[int]) -> list[Seating]:
    """Return one seating of the table for each of the `players`, in the centre's place."""
    return [
        Seating(block * len(players) + place, [player if bot == field.centre else bot for bot in table])
        for place, player in enumerate(players)
    ]
