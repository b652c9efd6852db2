"""This benchmark gives each champion's lead over the older strong bot of its game, on decks that no training has had.

Skopa is played in single deals, or in whole matches for the form `matches`. With --exploiter it gives instead the lead
of those weights over the champion's own, in single deals and with no search on either side.
"""

import json
import shutil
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
BUNDLED = Path(__file__).parent.parent / "bots"
BOTS = {"skopa": ("maestro", "expert"), "preferans": ("pera", "zika")}


@click.command(help=__doc__)
@click.argument("form", type=click.Choice(list(FORMS)))
@click.option("--matches", default=1200)
@click.option("--effort", type=int, help="The champion's. Default: its own.")
@click.option("--seed", default=2027)
@click.option("--workers", default=2, help="Times a decision hold only if each has a free core.")
@click.option("--exploiter", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A file of weights.")
def main(form: str, matches: int, effort: int | None, seed: int, workers: int, exploiter: Path | None) -> None:
    game, rules = FORMS[form]
    champion, older = BOTS[game]
    bots = [{"use": champion, "options": {} if effort is None else {"effort": effort}}, older]
    with tempfile.TemporaryDirectory() as name:
        if exploiter:
            copy = shutil.copytree(BUNDLED / champion, Path(name, "exploiter"))
            shutil.copy(exploiter, copy / "weights.npz")
            rules = rules | {"max_deals": 1}
            bots = [{"use": use, "name": Path(use).name, "options": {"effort": 0}} for use in (str(copy), champion)]
        config = write_config(
            Path(name), game=game, rules=rules, bots=bots, matches=matches, seed=seed, workers=workers
        )
        report = json.loads(timed(Path(name), "run", config, "--format", "json").output)
    (met,) = report["head_to_head"]
    kind = "score" if met["luckless_gap"] is None else "luckless"
    gap, low, high = (met[f"{kind}_gap{end}"] for end in ("", "_low", "_high"))
    print(f"{form}: {met['bot']} leads by {gap:+.2f} ({low:+.2f} to {high:+.2f}), and wins {met['share']:.1%}")
    for bot in report["bots"]:
        print(f"  {bot['name']}: Elo {bot['elo']:.0f}, {bot['think_ms']:.2f} ms a decision, {bot['faults']} faults")


if __name__ == "__main__":
    main()
