"""Understanding a move as a player would type it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from arena.games.presenting import Presenter

LONGEST = 200


def plain(text: str) -> str:
    """In lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text[:LONGEST].casefold().replace("đ", "dj"))
    kept = "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))
    return " ".join(re.sub(r"[^\w♠♦♥♣?]", " ", kept).split())


def cards_named(presenter: Presenter[Any], text: str) -> list[str]:
    """`7d`, `7 dinari` and `kralj kupe`, in order, from text that is `plain`."""
    ranks, suits = (
        "|".join(sorted(words, key=len, reverse=True)) for words in (presenter.rank_words, presenter.suit_words)
    )
    found = re.findall(rf"(?<![\w])({ranks}) ?({suits})(?!\w)", re.sub("([♠♦♥♣])", r"\1 ", text))
    return [presenter.rank_words[rank] + presenter.suit_words[suit] for rank, suit in found]


def moves_meant(presenter: Presenter[Any], text: str, legal: Sequence[str]) -> list[str]:
    """Several if the text leaves a choice open, as a card that can take in more than one way does."""
    if spoken := [
        move for move in legal if text in {plain(move), *presenter.words_for(move)} and not presenter.cards_in(move)[0]
    ]:
        return spoken
    named = set(cards_named(presenter, text))
    parts = {move: presenter.cards_in(move) for move in legal}
    return [move for move, (own, taken) in parts.items() if named & set(own) and named <= {*own, *taken}]
