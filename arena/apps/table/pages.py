"""The web table's HTML page and static files, which are the same for every visitor."""

from pathlib import Path

import jinja2

from arena.analysis.assets.loading import asset, card_labels, embedded
from arena.apps.table.options import ServerOptions

STATIC = Path(__file__).with_name("static")


def files() -> dict[str, str]:
    own = {path.name: path.read_text(encoding="utf-8") for path in STATIC.iterdir() if path.suffix in (".css", ".js")}
    return own | {name: asset(name) for name in ("cards.css", "cards.js")}


def page(options: ServerOptions, game: str | None) -> str:
    """Return the page for a room of this game, or the front page if `game` is None."""
    games = {}
    drawings = ""
    labels = "{}"
    for name, offer in options.offers.items():
        option = offer.game.hosting.table_option or ""
        usual = offer.game.rules({})
        presenter = offer.game.presenter(usual)
        games[name] = {
            "option": option,
            "variants": {
                variant: {
                    "values": list(forms),
                    "bots": [bot for bot in offer.bots if (bot, variant) not in offer.unsupported],
                }
                for variant, forms in offer.forms.items()
            },
            "usual": usual[option],
            "opponents": list(offer.game.hosting.opponents.values()),
            "language": presenter.language,
            "phrases": dict(presenter.page_phrases),
            "showcase": offer.game.pack.names[:12:-7],  # Every seventh card from the end, for a fan of mixed cards.
        }
        if name == game:
            drawings = presenter.drawings()
            labels = card_labels(presenter)
        elif game is None:
            drawings += presenter.drawings().replace('"card-', f'"card-{name}-')  # Packs may share card names.
    template = jinja2.Template((STATIC / "page.html").read_text(encoding="utf-8"), autoescape=True)
    return str(template.render(games=embedded(games), labels=labels, drawings=drawings))
