"""The SVG shapes that the drawings of all packs share. A card is 100 by 160 units."""

from collections.abc import Iterable

INK = "#22252b"

BACK = (
    '<pattern id="weave" width="12" height="12" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">'
    '<rect width="12" height="12" fill="#8c2331"/><path d="M0 6h12M6 0v12" stroke="#c9747e"/></pattern>'
    '<rect x="8" y="8" width="84" height="144" rx="4" fill="url(#weave)"/>'
)


def card(name: str, face: str) -> str:
    blank = '<rect x="1" y="1" width="98" height="158" rx="8" fill="#fffdf6" stroke="#8a857a" stroke-width="1.5"/>'
    return f'<symbol id="card-{name}" viewBox="0 0 100 160">{blank}{face}</symbol>'


def lettered_pack(names: Iterable[str]) -> str:
    """Draw plain cards that show their names, for a game without drawings of its own."""
    return "".join([*(card(name, lettering(name, 30, 32, 24, INK)) for name in names), card("back", BACK)])


def place(shape: str, x: float, y: float, scale: float = 1, degrees: float = 0) -> str:
    """Draw at (x, y) a shape that was defined around the origin, rotated by `degrees`."""
    return f'<use href="#{shape}" transform="translate({x:g} {y:g}) rotate({degrees:g}) scale({scale:g})"/>'


def lettering(text: str, x: float, y: float, size: float, colour: str) -> str:
    font = f'font-family="Georgia,serif" font-weight="700" font-size="{size:g}"'
    return f'<text x="{x:g}" y="{y:g}" {font} text-anchor="middle" fill="{colour}">{text}</text>'


def head(x: float, y: float, hair: str) -> str:
    return (
        f'<g transform="translate({x:g} {y:g})" stroke="{INK}" stroke-width=".8">'
        f'<path d="M-10 8q-4-19 10-19t10 19z" fill="{hair}"/><ellipse rx="7.5" ry="9" fill="#f6d7b8"/>'
        '<path d="M-4-1h2M2-1h2M-2 5q2 1.5 4 0" fill="none" stroke-width="1.2"/></g>'
    )


def crown(x: float, y: float) -> str:
    return f'<path d="M{x - 9:g} {y:g}l-2-12 6 5 5-8 5 8 6-5-2 12z" fill="#e8b424" stroke="{INK}" stroke-width=".8"/>'


def cap(x: float, y: float, colour: str) -> str:
    return (
        f'<path d="M{x - 12:g} {y:g}q2-10 12-10t13 8z" fill="{colour}" stroke="{INK}" stroke-width=".8"/>'
        f'<path d="M{x + 4:g} {y - 8:g}q6-9 14-6q-5 7-14 6z" fill="#e8b424"/>'
    )
