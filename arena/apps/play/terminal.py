"""The terminal interface in which a person plays against bots."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from arena.analysis.replay.renderer import TextRenderer, width
from arena.apps.play import typed_moves
from arena.apps.play.match import InteractiveMatch, MadeMove
from arena.core.text import printable, quoted
from arena.games.moves import Move
from arena.games.parts.presenter import Scene
from arena.referee.replies import Answers, ChosenMove

PAUSE_SECONDS = 0.4
LINE_COLUMNS = 78
HINT = {"hint", "h", "?", "savet", "savjet"}
SHEET = {"sheet", "score", "bula"}
HELP = {"help", "pomoc"}
QUIT = {"quit", "q", "exit", "save", "kraj"}

Asker = Callable[[int, Sequence[str]], Answers]
"""A function that sends requests to a seat's bot. For the person's own seat, that is the bot that gives hints."""


class _MenuEntry(NamedTuple):
    label: str
    moves: list[Move]
    """The moves that remain candidates once the entry is chosen."""


class Terminal:
    """The dialogue with the person. It calls `save` after every move. The end of input, or `quit`, raises EOFError."""

    def __init__(
        self, match: InteractiveMatch, ask: Asker, save: Callable[[], None], time_ms: int, colour: bool
    ) -> None:
        self._match = match
        self._ask = ask
        self._save = save
        self._time_ms = time_ms
        players = match.players
        self._seat = next(seat for seat, player in enumerate(players) if player.bot is None)
        self._presenter = match.game.presenter(match.state.rules)
        partners = [side == match.sides[self._seat] and seat != self._seat for seat, side in enumerate(match.sides)]
        names = [
            f"{player.name}, partner" if partner else player.name
            for player, partner in zip(players, partners, strict=True)
        ]
        self._renderer = TextRenderer(self._presenter, names, colour)
        self._interactive = sys.stdin.isatty() and sys.stdout.isatty()

    def play(self) -> None:
        match = self._match
        state = self._match.state
        renderer = self._renderer
        print(renderer.styled(match.game.title(state.rules), "bold"))
        self._help()
        self._announce_deal()
        for earlier in match.recent:
            self._tell(earlier)
        while True:
            if match.between_deals:
                self._end_of_deal()
                if state.over:
                    break
                match.next_deal()
                self._announce_deal()
            self._one_move()
            self._save()
            self._tell(match.recent[-1])
        for seat in set(range(state.seats)) - {self._seat}:
            self._ask(seat, match.take_notices(seat))
        scores = match.scores()
        ranks = match.ranks()
        results = (
            f"{ranks[seat]}. {renderer.names[seat]} {scores[seat]}"
            for seat in sorted(range(state.seats), key=ranks.__getitem__)
        )
        print(renderer.styled(f"\nResult: {', '.join(results)}", "bold"))

    def _one_move(self) -> None:
        match = self._match
        seat = self._match.state.turn
        if seat == self._seat and match.needs_decision:
            match.play(match.state.legal.index(self._choose()))
            return
        time.sleep(PAUSE_SECONDS if self._interactive else 0)
        if not match.needs_decision:
            match.play_unasked()
        elif fault := match.play_answer(self._ask(seat, [*match.take_notices(seat), match.request(self._time_ms)])):
            reason = f"{fault.kind}: {printable(fault.detail)}"
            line = f"{self._renderer.names[seat]} forfeits ({reason}). A stand-in plays on."
            print(f"  {self._renderer.styled(line, 'red')}")

    def _announce_deal(self) -> None:
        state = self._match.state
        print(self._renderer.styled(f"\nDeal {state.deals - 1}, dealt by {self._renderer.names[state.dealer]}", "bold"))

    def _tell(self, made: MadeMove) -> None:
        renderer = self._renderer
        view = made.after.view(self._seat)
        told = renderer.text(self._presenter.tell(view, made.move))
        after = renderer.text(self._presenter.aftermath(view))
        print(f"  {renderer.name(made.seat)}  {told}{f'; {after}' if after else ''}")

    def _end_of_deal(self) -> None:
        state = self._match.state
        print(f"\n{self._renderer.text(self._presenter.outcome(state.view(self._seat)))}")
        self._show_sheet()
        if self._interactive and not state.over:
            self._read("Enter for the next deal. ")

    def _show_sheet(self) -> None:
        self._print(
            self._renderer.sheet(self._presenter.sheet(self._match.state.view(self._seat), self._match.scores()))
        )

    def _help(self) -> None:
        print(f"Type a number, a word, or a card such as {self._presenter.example}.\nAlso: hint, sheet, help, quit.")
        self._print(filter(None, [self._presenter.legend]))

    def _choose(self) -> Move:
        state = self._match.state
        print()
        self._show(self._presenter.scene({self._seat: state.view(self._seat)}, state.seats))
        legal = list[Move](state.legal)
        candidates = legal
        while len(candidates) > 1:
            menu = self._menu(candidates)
            labels = (self._renderer.text(entry.label) for entry in menu)
            self._print(_wrap_entries(f"{number}) {label}" for number, label in enumerate(labels, 1)))
            candidates = self._read_choice(menu, candidates, legal)
        return candidates[0]

    def _show(self, scene: Scene) -> None:
        renderer = self._renderer
        print(renderer.styled(scene.heading, "bold"))
        for seat, hand in enumerate(scene.hands):
            print(f"  {renderer.name(seat)}  {renderer.styled(hand.status, 'dim')}")
        self._print(renderer.spots(scene))
        print(f"  {renderer.styled('Your hand:', 'bold')} {renderer.cards(scene.hands[self._seat].cards or ())}")

    def _menu(self, moves: list[Move]) -> list[_MenuEntry]:
        """Return the menu for these moves. A move of several cards is chosen one card at a time."""
        own = {move: self._presenter.cards_in(move).hand for move in moves}
        cards = dict.fromkeys(card for held in own.values() for card in held)
        chosen = [card for card in cards if all(card in held for held in own.values())]
        if len(own[moves[0]]) - len(chosen) < 2:
            return [_MenuEntry(self._offer(move), [move]) for move in moves]
        print(f"Choose {len(own[moves[0]])} cards to put away.")
        return [_MenuEntry(f"[{card}]", [move for move in moves if card in own[move]]) for card in cards]

    def _offer(self, move: Move) -> str:
        return self._presenter.offer(self._match.state.view(self._seat), move)

    def _read_choice(self, menu: list[_MenuEntry], candidates: list[Move], legal: list[Move]) -> list[Move]:
        """Read lines until one narrows the candidates, and return those that remain. An empty line starts over."""
        while True:
            line = self._read("> ")
            text = typed_moves.plain(line)
            words = text.split()
            numbers = [int(word) for word in words if word.isdecimal()]
            # `plain` drops a minus sign, so the line itself is searched for one.
            only_numbers = len(numbers) == len(words) and "-" not in line
            if text in HINT:
                self._hint()
            elif text in SHEET:
                self._show_sheet()
            elif text in HELP:
                self._help()
            elif not text:
                return legal
            elif only_numbers and all(1 <= number <= len(menu) for number in numbers):
                if meant := [move for move in candidates if all(move in menu[number - 1].moves for number in numbers)]:
                    return meant
                print("Give one number.")
            else:
                for moves in (candidates, legal):
                    if meant := typed_moves.moves_meant(self._presenter, text, moves):
                        return meant
                print(
                    f"{quoted(line.strip())} is not a move that you can make now. Give a number from 1 to {len(menu)}."
                )

    def _hint(self) -> None:
        answer = self._match.read(self._ask(self._seat, [self._match.request(self._time_ms)]))
        if isinstance(answer, ChosenMove):
            offer = self._offer(self._match.state.legal[answer.choice])
            print(f"Hint: {self._renderer.text(offer)}, “{printable(answer.note)}”")
        else:
            print(f"There is no hint: {printable(answer.detail)}")

    def _read(self, prompt: str) -> str:
        if self._interactive:
            with suppress(ImportError):
                import readline  # noqa: F401 - it gives `input` the arrow keys.
            line = input(prompt) + "\n"
        else:
            print(prompt, end="", flush=True)
            line = sys.stdin.readline(1 << 16)
            print(printable(line.strip()[: typed_moves.MAX_LINE_CHARS]))
        if not line or typed_moves.plain(line) in QUIT:
            raise EOFError
        return line

    def _print(self, lines: Iterable[str]) -> None:
        for line in lines:
            print(line)


def _wrap_entries(entries: Iterable[str]) -> list[str]:
    lines = [""]
    for entry in entries:
        if lines[-1] and width(lines[-1]) + width(entry) + 2 > LINE_COLUMNS:
            lines.append("")
        lines[-1] += f"  {entry}"
    return lines
