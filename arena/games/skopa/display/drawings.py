"""The Triestine pack in SVG, with straight bate, curved špade, round dinari and lidded kupe."""

from arena.games.parts.drawing import BACK, INK, cap, card, crown, head, lettering, place

GOLD = "#e8b424"
RED = "#c0302c"
BLUE = "#28599c"
GREEN = "#2c7a45"
COLOURS = {"B": GREEN, "D": "#a86f00", "K": RED, "S": BLUE}
COURTS = {8: "fanat 11", 9: "konj 12", 10: "kralj 13"}

SHAPES = {
    "B": f'<path d="M-2.5-46h5v92h-5z" fill="{GREEN}"/><path d="M-2.5-14h5v28h-5z" fill="{GOLD}"/>'
    f'<path d="M-5-55h10l-2 11h-6zM-5 55h10l-2-11h-6z" fill="{RED}"/>',
    "D": f'<circle r="13" fill="{GOLD}"/><circle r="9" fill="#fbe9a6"/>'
    f'<path d="M0-8l2.3 5.7L8 0 2.3 2.3 0 8-2.3 2.3-8 0-2.3-2.3z" fill="{RED}" stroke="none"/>',
    "K": f'<path d="M-11-6h22q0 11-9 13v4l6 4h-16l6-4v-4q-9-2-9-13z" fill="{GOLD}"/>'
    f'<path d="M-11-6q3-8 11-8t11 8z" fill="{RED}"/><path d="M-10-1h20" stroke="{BLUE}" stroke-width="2"/>'
    f'<circle cy="-15" r="1.8" fill="{GOLD}"/>',
    "S": f'<path d="M0-55l4 9v80h-8v-80z" fill="#a9c6e8"/><path d="M-11 33h22v4h-22z" fill="{GOLD}"/>'
    f'<path d="M-2.5 37h5v13h-5z" fill="{RED}"/><circle cy="52" r="3.5" fill="{GOLD}"/>',
    "sabre": f'<path d="M20-55Q-24 0 15 45l3-3Q-14 0 20-55z" fill="{BLUE}"/>'
    f'<path d="M10 48l11-10 2 2-11 10z" fill="{GOLD}"/><path d="M16 47l3-3 7 8-3 3z" fill="{RED}"/>',
}
PIPS = {
    1: [(0, 0)],
    2: [(0, -28), (0, 28)],
    3: [(0, -38), (0, 0), (0, 38)],
    4: [(x, y) for x in (-17, 17) for y in (-28, 28)],
    5: [(0, 0), *((x, y) for x in (-18, 18) for y in (-34, 34))],
    6: [(x, y) for x in (-17, 17) for y in (-36, 0, 36)],
    7: [(0, -19), *((x, y) for x in (-20, 20) for y in (-40, 4, 40))],
}
CENTRE = 55, 92


def drawings() -> str:
    shapes = [f'<g id="sign-{name}" stroke="{INK}" stroke-width=".7">{shape}</g>' for name, shape in SHAPES.items()]
    faces = [card(f"{value}{suit}", _face(value, suit)) for value in range(1, 11) for suit in COLOURS]
    return "".join([*shapes, *faces, card("back", BACK)])


def _face(value: int, suit: str) -> str:
    # The corner gives the value that takes, and stays in sight in a fanned hand.
    small = place(f"sign-{suit}", 16, 43, 0.62) if suit in "DK" else place(f"sign-{suit}", 13, 50, 0.36)
    corner = lettering(str(value), 18 if value == 10 else 15, 28, 24 if value == 10 else 27, COLOURS[suit]) + small
    return (_court(value, suit) if value in COURTS else _pips(value, suit)) + corner


def _pips(value: int, suit: str) -> str:
    x, y = CENTRE
    if suit in "DK":
        scale = {1: 2.1, 2: 1.5, 3: 1.2}.get(value, 1)
        return "".join(place(f"sign-{suit}", x + 3 + dx, y + dy, scale) for dx, dy in PIPS[value])
    # Long suits cross in pairs, with an odd one upright between them.
    parts = [place(f"sign-{suit}", x, y)] if value % 2 else []
    for pair in range(value // 2):
        if suit == "B":
            shift = 9 * (pair - (value // 2 - 1) / 2)
            parts += [place("sign-B", x + shift, y, 1, degrees) for degrees in (-17, 17)]
        else:
            parts += [
                f'<g transform="translate({x} {y}) scale({side} 1)">{place("sign-sabre", -12 - 7 * pair, 0)}</g>'
                for side in (1, -1)
            ]
    return "".join(parts)


def _court(value: int, suit: str) -> str:
    colour = GOLD if suit == "D" else COLOURS[suit]
    if value == 8:
        body = f'<path d="M44 108h7v28h-10l3-4zM55 108h7v24l3 4h-10z" fill="{RED if suit != "K" else BLUE}"/>'
        body += f'<path d="M41 68q12-6 24 0l4 42h-32z" fill="{colour}"/><path d="M39 92h28v4h-28z" fill="#fff"/>'
        top = head(53, 57, "#8a5a2b") + cap(53, 51, colour)
    elif value == 9:
        body = '<path d="M34 96h40q12 0 12 22l-5-8-2 26h-5l-3-20h-24l-3 20h-5l-2-24-6-16-9 6-5-5 11-17 2-6 4 6z" '
        body += f'fill="#d9c3a0"/><path d="M46 62q10-5 20 0l3 36-8 2 1 18h-8l-7-20z" fill="{colour}"/>'
        top = head(56, 51, "#3b2a1a") + cap(56, 45, colour)
    else:
        body = f'<path d="M40 66q13-6 26 0l12 70h-50z" fill="{colour}"/><path d="M49 66h8l4 70h-16z" fill="#fff"/>'
        top = head(53, 55, "#c9c9c9") + crown(53, 48)
    held = place(f"sign-{suit}", 80, 62, 0.9) if suit in "DK" else place(f"sign-{suit}", 79, 60, 0.65, 10)
    return f'<g stroke="{INK}" stroke-width=".8">{body}</g>{top}{held}' + lettering(COURTS[value], 52, 151, 12, INK)
