# cython: auto_pickle=True
"""A match between bots: a driver that also writes the requests of the protocol. match.pxd gives the C types."""

from collections.abc import Collection
from typing import Any

import msgspec

from arena.core import protocol, records
from arena.core.protocol import Act
from arena.games import bits
from arena.games.dealer import Dealer
from arena.games.driver import Driver
from arena.games.parts.json_buffer import JsonBuffer
from arena.games.rules import Game, Rules
from arena.referee.failures import Failure
from arena.referee.replies import Answers, ChosenMove, read_last_move

Notice = protocol.DealEnd[Any] | protocol.MatchEnd
NOTICES = ("deal_end", "match_end")
NO_BANK = -1
"""The `bank_ms` of a seat that has no time bank, and whose requests do not mention one."""


class ProtocolMatch(Driver):
    """The match through which tournaments, `check` and games with people all ask their bots. Bots know it by `key`."""

    def __init__(self, game: Game, rules: Rules, dealer: Dealer, key: int) -> None:
        Driver.__init__(self, game, rules, dealer.deck)
        self.dealer = dealer
        self.set_key(key)

    def set_key(self, key: int) -> None:
        self.key = key
        self._key_json = b',"match":%d,"deal":' % key

    def act(self, time_ms: int, bank_ms: int = NO_BANK) -> Act[Any]:
        """Return the request for the seat to move. Its view shares lists with the state, so send it before a move."""
        state = self.state
        legal = [move.text for move in state.legal]
        act = Act(0, self.key, state.deals - 1, state.turn, self.seed(), time_ms, state.view(state.turn), legal)
        if bank_ms >= 0:
            act.bank_ms = bank_ms
        return act

    def write_act(self, buffer: JsonBuffer, request_id: int, time_ms: int, bank_ms: int) -> int:
        """Write the JSON of `act` without building the object.

        Return the offset of the first legal move in the buffer.
        """
        if not bits.COMPILED:  # Only compiled code gains by writing it piece by piece.
            buffer.add(protocol.encode(msgspec.structs.replace(self.act(time_ms, bank_ms), id=request_id)))
            return buffer.text.rindex(b',"legal":[', 0, buffer.size) + len(b',"legal":[')
        state = self.state
        buffer.add(b'{"type":"act","id":')
        buffer.number(request_id)
        buffer.add(self._key_json)
        buffer.number(state.deals - 1)
        buffer.add(b',"seat":')
        buffer.number(state.turn)
        buffer.add(b',"seed":')
        buffer.number(self.seed())
        buffer.add(b',"time_ms":')
        buffer.number(time_ms)
        buffer.add(b',"view":')
        state.write_view(buffer, state.turn)
        buffer.add(b',"legal":[')
        first_move = buffer.size
        state.write_legal(buffer)
        buffer.close()
        if bank_ms >= 0:
            buffer.add(b',"bank_ms":')
            buffer.number(bank_ms)
        buffer.put(ord("}"))
        return first_move

    def seed(self) -> int:
        """Return the `seed` of the request that is due."""
        state = self.state
        return self.dealer.move_seed(state.deals - 1, len(state.history) * state.seats + state.turn)

    def notices(self, seat: int, wants: Collection[str] = NOTICES) -> list[Notice]:
        """Return what a seat is told of the deal that has just ended, as far as it `wants` that."""
        state = self.state
        notices = list[Notice]()
        if "deal_end" in wants:
            view = msgspec.Raw(protocol.encode(state.view(seat)))
            notices.append(protocol.DealEnd(0, self.key, state.deals - 1, seat, view))
        if state.over and "match_end" in wants:
            notices.append(protocol.MatchEnd(0, self.key, seat, self.scores(), self.ranks()))
        return notices

    def read(self, answers: Answers) -> ChosenMove | Failure:
        """Return the move in a bot's answer to the request that is due, or the failure."""
        return read_last_move(self.game, [move.text for move in self.state.legal], answers)

    def play_answer(self, answers: Answers) -> records.Fault | None:
        """Play a bot's answer. After a fault, as in a tournament, a stand-in finishes the seat."""
        answer = self.read(answers)
        state = self.state
        if isinstance(answer, ChosenMove):
            self.play(answer.choice, answer.note)
            return None
        fault = self.charge(state.turn, answer, state.deals - 1, len(state.history))
        self.play_unasked()
        return fault

    def charge(self, seat: int, failure: Failure, deal: int, move: int) -> records.Fault:
        """Make a seat forfeit for its failure to answer the request that it got at this move."""
        if (seat, deal, move) == (self.state.turn, self.state.deals - 1, len(self.state.history)):
            failure = self.explained(failure)
        fault = records.Fault(seat, failure.kind, deal, move, failure.detail)
        self.forfeit(fault)
        return fault

    def explained(self, failure: Failure) -> Failure:
        """Add to a failure the rule variation that shapes the present decision, which the bot may not know."""
        variation = self.state.variation()
        return failure._replace(detail=f"{failure.detail}, {variation}") if variation else failure
