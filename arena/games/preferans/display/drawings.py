"""The 32 French-suited cards, in SVG."""

from arena.games.parts.drawing import BACK, INK, cap, card, crown, head, lettering, place

RED = "#c4222a"
COLOURS = {"S": INK, "D": RED, "H": RED, "C": INK}
SHAPES = {
    "S": "M0-10C3-5 9-2 9 3c0 4-5 6-8 2l2 5h-6l2-5c-3 4-8 2-8-2 0-5 6-8 9-13z",
    "D": "M0-10Q3-4 8 0 3 4 0 10-3 4-8 0-3-4 0-10z",
    "H": "M0 10C-3 5-9 1-9-4c0-6 7-7 9-1 2-6 9-5 9 1 0 5-6 9-9 14z",
    "C": "M-2.5-1.7a4.5 4.5 0 1 1 5 0a4.5 4.5 0 1 1-1.5 5.7l2 6h-6l2-6a4.5 4.5 0 1 1-1.5-5.7z",
}
_SIX = [(x, y) for x in (-15, 15) for y in (-38, 0, 38)]
_EIGHT = [(x, y) for x in (-15, 15) for y in (-42, -14, 14, 42)]
PIPS = {"7": [*_SIX, (0, -19)], "8": [*_SIX, (0, -19), (0, 19)], "9": [*_EIGHT, (0, 0)]}
"""The position of each pip, relative to the centre of the card's face."""
PIPS["T"] = [*_EIGHT, (0, -28), (0, 28)]


def drawings() -> str:
    shapes = [f'<path id="suit-{suit}" d="{shape}" fill="{COLOURS[suit]}"/>' for suit, shape in SHAPES.items()]
    faces = [card(rank + suit, _face(rank, suit)) for suit in SHAPES for rank in "789TJQKA"]
    return "".join([*shapes, *faces, card("back", BACK)])


def _face(rank: str, suit: str) -> str:
    corner = lettering(rank.replace("T", "10"), 17, 28, 23 if rank == "T" else 27, COLOURS[suit])
    corner += place(f"suit-{suit}", 16, 45, 1.05)
    if rank in PIPS:
        return corner + "".join(place(f"suit-{suit}", 60 + x, 90 + y, 0.95, 180 if y > 0 else 0) for x, y in PIPS[rank])
    if rank == "A":
        return corner + place(f"suit-{suit}", 56, 92, 2.8)
    robe = RED if COLOURS[suit] == RED else "#28599c"
    half = f'<path d="M37 92q0-22 22-24 22 2 22 24z" fill="{robe}" stroke="{INK}" stroke-width=".8"/>'
    half += '<path d="M51 69l8 23 8-23z" fill="#e8b424"/>'
    if rank == "Q":
        half += '<path d="M47 72q-4-26 12-26t12 26z" fill="#d99a2b"/>' + head(59, 59, "#d99a2b")
        half += '<path d="M51 51l2-7 3 3 3-5 3 5 3-3 2 7z" fill="#e8b424"/>'
    elif rank == "K":
        half += head(59, 59, "#c9c9c9") + crown(59, 52)
    else:
        half += head(59, 59, "#8a5a2b") + cap(59, 53, robe)
    frame = '<rect x="31" y="32" width="56" height="120" rx="3" fill="#f7efd8" stroke="#b9ad8c"/>'
    return f'{corner}{frame}{half}<g transform="rotate(180 59 92)">{half}</g>'
