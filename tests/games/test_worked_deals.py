"""The worked deals on the rules pages are legal, and end in the figures that the pages give."""

import re

from support import ROOT

from arena.engine import Match

SETANTE = {7: 21, 6: 18, 1: 16, 5: 15, 4: 14, 3: 13, 2: 12, 8: 10, 9: 10, 10: 10}


def worked_deal(game):
    """Return the section's text, and the body of each of its tables as rows of cells."""
    text = (ROOT / "docs" / f"{game}.md").read_text().split("## A worked deal\n")[1].split("\n## ")[0]
    tables = [table.replace("`", "").splitlines()[2:] for table in re.findall(r"(?:^\|.*\n)+", text, re.M)]
    return text, [[row.strip("| ").split(" | ") for row in table] for table in tables]


def setante(pile):
    best = [max((SETANTE[int(card[:-1])] for card in pile if card[-1] == suit), default=0) for suit in "BDKS"]
    return sum(best) if all(best) else 0


def test_the_skopa_deal():
    text, (hands, sheet) = worked_deal("skopa")
    deck = [card for first, second, _ in hands for card in f"{first} {second}".split()]
    deck[6:6] = re.search(r"table begins as `(.*?)`", text)[1].split()
    match = Match("skopa", decks=[deck])
    for *_, moves in hands:
        for move in moves.split():
            match.apply(move)
    end = match.last_deal.view(0)
    for seat, pile in enumerate(end["piles"]):
        counts = [len(pile), sum(card[-1] == "D" for card in pile), pile.count("7D"), setante(pile)]
        assert list(map(int, sheet[seat])) == [seat, *counts, end["sweeps"][seat], match.scores[seat]]


def test_the_preferans_deal():
    text, (hands, tricks, sheet) = worked_deal("preferans")
    match = Match("preferans", decks=[[card for _, cards in hands for card in cards.split()]])
    for move in re.findall(r"`([a-z].*?)`", text):
        match.apply(move)
    taken = [0, 0, 0]
    for _, leader, cards, winner in tricks:
        assert match.turn == int(leader)
        for card in cards.split():
            match.apply(card)
        taken[int(winner)] += 1
        assert (match.last_deal or match).view(0)["tricks"] == taken
    end = match.last_deal.view(0)
    for seat in range(3):
        figures = [seat, taken[seat], end["bula"][seat], sum(end["supe"][seat]), match.scores[seat]]
        assert list(map(int, sheet[seat])) == figures
