"""This benchmark gives each champion's lead over the older strong bot of its game, on decks that no training has had.

Skopa is played in single deals, or in whole matches for the form `matches`.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import click
from harness import timed, write_config

FORMS: dict[str, tuple[str, dict[str, Any]]] = {
    "two": ("skopa", {"max_deals": 1}),
    "three": ("skopa", {"max_deals": 1, "players": 3}),
    "pairs": ("skopa", {"max_deals": 1, "players": 4}),
    "matches": ("skopa", {}),
    "preferans": ("preferans", {}),
    "traditional": ("preferans", {"preset": "traditional"}),
}
BOTS = {"skopa": ("maestro", "expert"), "preferans": ("pera", "zika")}


@click.command(help=__doc__)
@click.argument("form", type=click.Choice(list(FORMS)))
@click.option("--matches", default=1200)
@click.option("--effort", type=int, help="The champion's. Default: its own.")
@click.option("--seed", default=2027)
@click.option("--workers", default=2, help="Times a decision hold only if each has a free core.")
@click.option("--bot", type=click.Path(exists=True, path_type=Path), help="A trained bot, in place of the champion.")
@click.option("--older-effort", type=int, help="The older bot's. Default: its own.")
def main(
    form: str, matches: int, effort: int | None, seed: int, workers: int, bot: Path | None, older_effort: int | None
) -> None:
    game, rules = FORMS[form]
    champion, older = BOTS[game]
    efforts = {str(bot.resolve()) if bot else champion: effort, older: older_effort}
    bots = [{"use": use, "options": {} if own is None else {"effort": own}} for use, own in efforts.items()]
    with tempfile.TemporaryDirectory() as name:
        config = write_config(
            Path(name), game=game, rules=rules, bots=bots, matches=matches, seed=seed, workers=workers
        )
        report = json.loads(timed(Path(name), "run", config, "--format", "json").output)
    (met,) = report["head_to_head"]
    kind = "score" if met["luckless_gap"] is None else "luckless"
    gap, low, high = (met[f"{kind}_gap{end}"] for end in ("", "_low", "_high"))
    if low is None:
        raise click.UsageError("an interval needs more --matches")
    wins = f"{met['share']:.1%} ({met['share_low']:.1%} to {met['share_high']:.1%})"
    print(f"{form}: {met['bot']} leads by {gap:+.2f} ({low:+.2f} to {high:+.2f}), and wins {wins}")
    for row in report["bots"]:
        print(f"  {row['name']}: Elo {row['elo']:.0f}, {row['think_ms']:.2f} ms a decision, {row['faults']} faults")


if __name__ == "__main__":
    main()
