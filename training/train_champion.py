"""This recipe trains a champion's network further in FOLDER, and then tests it against the bundled one.

It plays single deals without search, in each main form of the game. If no form is worse, copy FOLDER/weights.npz over
the champion's, and raise the champion's version.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import click

import arena
from arena.analysis.output import estimate_text
from arena.games.registry import BUNDLED, find_game

CHAMPION_WIDTH = 256
MAIN_FORM_SHARE = 100
"""A main form has at least this number of a thousand deals in training."""


@click.command(help=__doc__)
@click.argument("game_name", metavar="GAME", type=click.Choice(list(BUNDLED)))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--minutes", help="How long to train. Default: the rest of an interrupted training, or else 10.")
@click.option("--anew", is_flag=True, help="Start from nothing, and not from the champion's weights.")
@click.option("--deals", default=30_000, help="How many deals to test each form on.")
def main(game_name: str, folder: Path, minutes: str | None, anew: bool, deals: int) -> None:
    game = find_game(game_name)
    champion = f"bundled:{game.hosting.adviser}"
    start = ["--width", str(CHAMPION_WIDTH)] if anew else ["--start", champion]
    command = ["train", str(folder), "--game", game_name, "--all-rules", *start]
    if minutes:
        command += ["--minutes", minutes]
    if status := subprocess.run([sys.executable, "-m", "arena", *command]).returncode:
        sys.exit(status)
    bots = [
        {"use": use, "name": name, "options": {"effort": 0}}
        for name, use in (("new", str(folder.resolve())), ("old", champion))
    ]
    for share, form in game.curriculum().forms:
        if share >= MAIN_FORM_SHARE:
            config = {"game": game_name, "rules": {**form, "max_deals": 1}, "bots": bots, "matches": deals}
            with tempfile.TemporaryDirectory() as scratch:
                (met,) = arena.run(config, out=Path(scratch, "run")).report()["head_to_head"]
            lead = estimate_text(met["score_gap"], met["score_gap_low"], met["score_gap_high"], "+,.3f", "per deal")
            click.echo(f"{game.title(game.rules(form))}: the {met['bot']} network leads by {lead}")


if __name__ == "__main__":
    main()
