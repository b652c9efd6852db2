"""Show a whole match, one deal or one position as lines for the terminal."""

from collections.abc import Iterator
from typing import Any

from arena.analysis.replay.renderer import TextRenderer, padded
from arena.analysis.replay.results import with_partner
from arena.core.errors import InputError
from arena.core.records import Record
from arena.core.text import listed, printable
from arena.games.parts.presenter import Scene
from arena.games.registry import find_game
from arena.games.replayer import ReplayStep, replay_record

MOVE_COLUMNS = 30


class Transcript:
    """A match in words, as one `seat` saw it, or with open cards if that is None."""

    def __init__(self, record: Record, seat: int | None, colour: bool) -> None:
        self._record = record
        self._seat = seat
        game = find_game(record.game)
        self._title = f"Match {record.match}: {game.title(game.rules(record.rules))}"
        self._presenter = game.presenter(game.rules(record.rules))
        self._sides = game.sides(game.rules(record.rules))
        self._renderer = TextRenderer(self._presenter, record.seats or [], colour)
        self._seats = range(len(record.scores))
        if seat is not None and seat not in self._seats:
            known = listed(f"{seat} ({printable(name)})" for seat, name in enumerate(record.seats or ()))
            raise InputError(f"match {record.match} has no seat {seat}. It has {known}.")

    def lines(self, deal: int | None = None, move: int | None = None) -> Iterator[str]:
        """Yield the match, or one `deal`. With a `move`, stop before it and show the position."""
        self._check(deal, move)
        record = self._record
        renderer = self._renderer
        cards = "open cards" if self._seat is None else f"as {renderer.names[self._seat]} saw it, at seat {self._seat}"
        yield renderer.styled(f"{self._title}; {cards}", "bold")
        yield from filter(None, [renderer.styled(self._presenter.legend, "dim")])
        hand_sizes: list[int] = []
        for step in replay_record(record):
            if deal not in (None, step.deal):
                continue
            if not step.move:
                yield ""
                yield renderer.styled(f"Deal {step.deal}, dealt by {renderer.names[step.match.state.dealer]}", "bold")
                hand_sizes = []
            if record.deals[step.deal].misdeal:
                yield f"  A misdeal. The score is {', '.join(map(str, step.match.state.scores()))}."
                continue
            scene = self._scene(step)
            if step.move:
                yield from self._move(step)
            yield from self._faults(step)
            if step.move == move:
                yield from self._position(step, scene)
                return
            if step.played is None:
                yield from self._end_of_deal(step)
                if deal is not None:
                    return
            else:
                yield from self._new_cards(scene, hand_sizes)
                hand_sizes = [hand.size for hand in scene.hands]
        if deal is None:
            order = sorted(self._seats, key=record.ranks.__getitem__)
            results = (f"{record.ranks[seat]}. {renderer.names[seat]} {record.scores[seat]}" for seat in order)
            yield ""
            yield renderer.styled(f"Result: {', '.join(results)}", "bold")

    def _check(self, deal: int | None, move: int | None) -> None:
        deals = self._record.deals
        match = f"match {self._record.match}"
        if deal is None:
            return
        if deal >= len(deals):
            raise InputError(f"{match} has no deal {deal}. It has 0 to {len(deals) - 1}.")
        count = len(deals[deal].moves or ())
        if move is not None and move >= count:
            raise InputError(
                f"deal {deal} of {match} has no move {move}. It has {f'0 to {count - 1}' if count else 'none'}."
            )

    def _view(self, step: ReplayStep) -> Any:
        """Return the viewer's view. With open cards it is that of the seat that just moved, which knows its move."""
        if self._seat is not None:
            return step.match.state.view(self._seat)
        mover, _ = step.match.last_move()
        return step.match.state.view(mover)

    def _scene(self, step: ReplayStep) -> Scene:
        if self._seat is not None:
            return self._presenter.scene({self._seat: step.match.state.view(self._seat)}, len(self._seats))
        deck = [card.strip().upper() for card in self._record.deals[step.deal].deck or ()]
        views = {seat: step.match.state.view(seat) for seat in self._seats}
        return self._presenter.scene(views, len(self._seats), deck)

    def _new_cards(self, scene: Scene, hand_sizes: list[int]) -> Iterator[str]:
        renderer = self._renderer
        for seat, hand in enumerate(scene.hands):
            if hand.cards and (not hand_sizes or hand.size > hand_sizes[seat]):
                yield f"      {renderer.name(seat)}  holds {renderer.cards(hand.cards)}"
        if not hand_sizes:
            yield from (f"    {line}" for line in renderer.spots(scene))

    def _move(self, step: ReplayStep) -> Iterator[str]:
        renderer = self._renderer
        view = self._view(step)
        seat, move = step.match.last_move()
        told = padded(renderer.text(self._presenter.tell(view, move)), MOVE_COLUMNS)
        aftermath = self._presenter.aftermath(view)
        note = self._note(step.deal, step.move - 1, seat)
        # After the name of another seat, the note would read as that seat's.
        is_apart = bool(note) and "[@" in aftermath
        parts = [told, "" if is_apart else renderer.text(aftermath), note]
        yield f"  {step.move - 1:2}  {renderer.name(seat)}  {'  '.join(filter(None, parts))}".rstrip()
        if is_apart:
            yield f"      {renderer.text(aftermath)}"

    def _note(self, deal: int, move: int, seat: int) -> str:
        """Return a move's note. Another seat's note is withheld, because it may give that seat's cards away."""
        note = self._record.deals[deal].notes.get(str(move)) if self._seat in (None, seat) else None
        return self._renderer.styled(f"“{printable(note)}”", "dim") if note else ""

    def _faults(self, step: ReplayStep) -> Iterator[str]:
        for fault in self._record.faults:
            if (fault.deal, fault.move) == (step.deal, step.move):
                detail = f", {printable(fault.detail)}" if fault.detail and self._seat in (None, fault.seat) else ""
                name = self._renderer.names[fault.seat]
                partner = self._renderer.text(with_partner(self._sides, fault))
                line = f"{name} forfeits ({fault.kind}{detail}){partner}. A stand-in plays on."
                yield f"      {self._renderer.styled(line, 'red')}"

    def _end_of_deal(self, step: ReplayStep) -> Iterator[str]:
        view = self._view(step)
        yield f"  {self._renderer.text(self._presenter.outcome(view))}"
        yield from self._renderer.sheet(self._presenter.sheet(view, step.match.scores()))

    def _position(self, step: ReplayStep, scene: Scene) -> Iterator[str]:
        renderer = self._renderer
        turn = step.match.state.turn
        legal = step.match.state.legal
        yield ""
        yield from renderer.scene(scene)
        if self._seat in (None, turn) and step.played:
            view = step.match.state.view(turn)
            offers = (renderer.text(self._presenter.offer(view, move)) for move in legal)
            yield f"  {renderer.names[turn]} may: {listed(offers, 12)}"
            chosen = renderer.text(self._presenter.offer(view, step.played))
            yield f"  Move {step.move} was: {chosen}  {self._note(step.deal, step.move, turn)}".rstrip()
