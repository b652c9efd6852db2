"""Parsing a move as a player would type it, in English or Serbian."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from arena.games.moves import Move
from arena.games.parts.presenter import Presenter

MAX_LINE_CHARS = 200
FILLER_WORDS = {
    "play",
    "take",
    "with",
    "lay",
    "down",
    "discard",
    "and",
    "of",
    "igram",
    "bacam",
    "uzimam",
    "uzmi",
    "i",
    "sa",
}
_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "a b v g d dj e z z i j k l lj m n nj o p r s t c u f h c c dz s"
_TO_LATIN = str.maketrans({"đ": "dj", **dict(zip(_CYRILLIC, _LATIN.split(), strict=True))})


def plain(text: str) -> str:
    """Return the text in lower-case Latin letters, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text[:MAX_LINE_CHARS].casefold().translate(_TO_LATIN))
    kept = "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))
    return " ".join(re.sub(r"[^\w♠♦♥♣?]", " ", kept).split())


def cards_named(presenter: Presenter[Any, Any], text: str) -> set[str]:
    """Return the cards in a text such as `7d`, `7 dinari` or `pik kec`.

    Return no cards if the text holds anything else, since a move cannot be taken back.
    """
    ranks = presenter.rank_words
    suits = presenter.suit_words
    words = re.sub("([♠♦♥♣])", r" \1 ", text).split()
    cards = set()
    while words:
        word = words.pop(0)
        following = "".join(words[:1])
        if word in ranks and following in suits:
            cards.add(ranks[word] + suits[following])
            del words[0]
        elif word in suits and following in ranks:
            cards.add(ranks[following] + suits[word])
            del words[0]
        elif word in presenter.card_words:
            cards.add(presenter.card_words[word])
        elif word[:-1] in ranks and word[-1] in suits:
            cards.add(ranks[word[:-1]] + suits[word[-1]])
        else:
            return set()
    return cards


def moves_meant(presenter: Presenter[Any, Any], text: str, legal: Sequence[Move]) -> list[Move]:
    """Return the legal moves that a text may mean. A card that can take in more than one way gives several."""
    parts = {move: presenter.cards_in(move) for move in legal}
    bare = " ".join(word for word in text.split() if word not in FILLER_WORDS)
    without_cards = [move for move in legal if not parts[move].hand]
    if spoken := [move for move in without_cards if bare in {plain(move.text), *presenter.words_for(move)}]:
        return spoken
    named = cards_named(presenter, bare)
    # Once the card from the hand is settled, what it takes is enough.
    settled = len({tuple(own) for own, _ in parts.values()}) == 1
    return [
        move
        for move, (own, taken) in parts.items()
        if named and (settled or named & set(own)) and named <= {*own, *taken}
    ]
