"""The web table's HTML page and static files, which are the same for every visitor."""

from pathlib import Path

from arena.analysis.assets.loading import asset, card_labels, embedded
from arena.analysis.reports.html.templates import templates
from arena.apps.table.options import ServerOptions

STATIC = Path(__file__).with_name("static")


def files() -> dict[str, str]:
    own = {path.name: path.read_text(encoding="utf-8") for path in STATIC.iterdir() if path.suffix in (".css", ".js")}
    return own | {name: asset(name) for name in ("cards.css", "cards.js", "report.css", "viewer.js")}


def page(options: ServerOptions, game: str | None, template: str = "page.html") -> str:
    """Return a page with the cards of this game, or the front page if `game` is None."""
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
            "levels": {level.name: level.elo for level in offer.game.hosting.levels},
            "language": presenter.language,
            "phrases": dict(presenter.page_phrases),
            "showcase": offer.game.pack.names[::-9][:4],  # Every ninth card from the end, for a fan of mixed cards.
        }
        if name == game:
            drawings = presenter.drawings()
            labels = card_labels(presenter)
        elif game is None:
            drawings += presenter.drawings().replace('"card-', f'"card-{name}-')  # Packs may share card names.
    return templates(STATIC).get_template(template).render(games=embedded(games), labels=labels, drawings=drawings)
