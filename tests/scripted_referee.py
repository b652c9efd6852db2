"""A referee whose bots are scripted processes in memory."""

import json
from types import SimpleNamespace

from arena.games.dealer import match_key
from arena.games.registry import find_game
from arena.referee.conduct import FaultLedger
from arena.referee.failures import Cause, Failure
from arena.referee.referee import Referee
from arena.referee.replies import Answers, DuplicateReply, parse_reply
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.schedule.seatings import BlockShape, Rota

SEED = 7
NUMBERS = {match_key(SEED, number): number for number in range(400)}
TWICE = "twice"
TWICE_LATE = "twice, and the second answer is read in the next exchange"


def chosen(ask):
    """Every bot's own move depends on the request alone, and is often not the stand-in's."""
    return ask["legal"][ask["seed"] % len(ask["legal"])]


class Process:
    """A process answers as `BotProcess` would for a bot that follows the pool's script."""

    def __init__(self, pool, slot):
        self.pool = pool
        self.slot = slot
        self.exchanges = []
        self.next_id = 1
        self.late = []
        self.dead = False

    def exchange_lines(self, lines, count, limit_ms, bank_ms, shared_deadline):
        assert shared_deadline == (count > 1)
        assert not self.dead, "a dead process was asked"
        assert limit_ms == self.pool.limits.time_ms
        asks = list(map(json.loads, lines.splitlines()))
        assert [ask["id"] for ask in asks] == list(range(self.next_id, self.next_id + count))
        self.next_id += count
        self.exchanges.append(asks)
        self.pool.exchanges.append((self.slot, asks))
        answers, self.late = Answers(repeats=self.late), []
        for place, ask in enumerate(asks):
            deed = self.pool.script(ask, self) if self.slot.bot in self.pool.scripted else None
            if isinstance(deed, Failure):
                answers.failure = deed
                self.dead = True
                break
            reply = {"id": ask["id"], "move": chosen(ask) if ask["type"] == "act" else None}
            line = json.dumps(reply | (deed if isinstance(deed, dict) else {})).encode()
            answers.replies.append(parse_reply(line))
            answers.lines.append(line)
            answers.seconds.append(0.5 if ask["id"] == 2 else 0.25)
            if deed == TWICE:
                answers.repeats.append(DuplicateReply(place, line))
            elif deed == TWICE_LATE:
                assert ask is asks[-1]
                self.late.append(DuplicateReply(-1, line))
        return answers

    def stderr_tail(self):
        return "last words"


class Pool:
    """`script` says what the `scripted` bots do with a request. Each of their slots can start `lives` times."""

    def __init__(self, limits, script, scripted, wants, lives, size):
        self.limits = limits
        self.script = script
        self.scripted = scripted
        self.lives = lives
        self.wants = dict.fromkeys(scripted, wants)
        self.live = {}
        self.processes = []
        self.exchanges = []
        self.batching = SimpleNamespace(size=lambda bot: size, learn=lambda *timing: None)

    def owner(self, slot):
        return slot

    def start(self, slots):
        return {slot: outcome for slot in slots if isinstance(outcome := self.process(slot), Failure)}

    def process(self, slot):
        if slot not in self.live:
            if slot.bot in self.scripted and sum(each.slot == slot for each in self.processes) >= self.lives:
                return Failure(Cause.DIED, "at hello: exited with status 1")
            self.live[slot] = Process(self, slot)
            self.processes.append(self.live[slot])
        return self.live[slot]

    def discard(self, slot):
        self.live.pop(slot).dead = True


class Session:
    """A session plays some blocks. With two sides, bot 0 opens the even matches from its first slot."""

    def __init__(
        self,
        script=lambda ask, process: None,
        *,
        game="skopa",
        rules=None,
        bots=2,
        blocks=4,
        in_flight=64,
        scripted=(0,),
        wants=(),
        lives=1000,
        before=None,
        size=10_000,
    ):
        self.game = find_game(game)
        self.rules = self.game.rules({"max_deals": 2, **(rules or {})})
        sides = self.game.sides(self.rules)
        rota = Rota(BlockShape(len(sides), len(set(sides)), bots, True))
        entrants = tuple(Bot(f"bot{number}", "file", "", (), ()) for number in range(bots))
        setup = Setup(game, self.rules, entrants, Limits(time_ms=777, in_flight=in_flight))
        self.pool = Pool(setup.limits, script, scripted, wants, lives, size)
        self.referee = Referee(setup, self.pool, SEED, FaultLedger(before or {}))
        self.referee.seat({block: rota.seatings(block, tuple(range(bots))) for block in range(blocks)})
        self.referee.start_processes()
        self.matches = {match.number: match for match in self.referee.play()}
        assert all(match.state.over for match in self.matches.values())

    def faults(self):
        """Return the match, seat, kind, deal and move of each fault."""
        return [
            (number, fault.seat, fault.kind, fault.deal, fault.move)
            for number, match in self.matches.items()
            for fault in match.faults
        ]

    def played(self, but=()):
        return {
            number: (match.deal_records(), match.scores(), match.ranks(), match.faults)
            for number, match in self.matches.items()
            if number not in but
        }

    def asked(self, slot):
        """Return the numbers of the matches in each exchange with a slot."""
        return [[number_of(ask) for ask in asks] for each, asks in self.pool.exchanges if each == slot]

    def asks(self, number):
        return [ask for _, asks in self.pool.exchanges for ask in asks if number_of(ask) == number]


def number_of(ask):
    return NUMBERS[ask["match"]]
