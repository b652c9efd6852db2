"""This benchmark times playouts and the solver, as ratios to plain C in the same run. It needs a C compiler."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path
from time import process_time

from arena.engine import Match
from arena.games.preferans.rules.cards import NO_TRUMP, PACK
from arena.search import skopa_playouts, solve

POSITIONS = 200


def playout_rate() -> float:
    """Return whole two-player deals a second, each with a fresh guess at the hidden cards and with its scoring."""
    matches = [Match("skopa", seed=seed) for seed in range(50)]
    count = 10_000
    started = process_time()
    for seed, match in enumerate(matches):
        skopa_playouts(match.view(0), 0, match.rules, match.legal()[:1], count, seed)
    return len(matches) * count / (process_time() - started)


def compare_solvers(baseline: Path, contract: str) -> None:
    chance = random.Random(1)
    positions = []
    lines = []
    for _ in range(POSITIONS):
        cards = chance.sample(PACK.names, 30)
        leader = chance.randrange(3)
        hands = [cards[seat::3] for seat in range(3)]
        longest = max(range(4), key=lambda suit: sum(card[1] == "SDHC"[suit] for card in hands[0]))
        trump = longest if contract == "trumps" else NO_TRUMP
        betl = contract == "betl"
        positions.append((hands, 0, leader, [*"SDHC", None][trump], betl))
        lines.append(" ".join(map(str, [*map(PACK.mask, hands), leader, trump, int(betl)])))
    *expected, seconds = subprocess.check_output([baseline, "solve"], input="\n".join(lines), text=True).split()
    started = process_time()
    tricks = [solve(*position).declarer_tricks for position in positions]
    took = process_time() - started
    if tricks != list(map(int, expected)):
        sys.exit("the solvers disagree")
    print(
        f"{contract}: {1000 * took / POSITIONS:.2f} ms with every card's value, {took / float(seconds):.2f} of C's time"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        baseline = Path(folder, "baselines")
        subprocess.run(["cc", "-O2", "-o", baseline, Path(__file__).with_name("baselines.c")], check=True)
        plain = float(subprocess.check_output([baseline, "playouts"]))
        ours = playout_rate()
        print(f"playouts: {ours:,.0f} deals a second, {ours / plain:.2f} of C's rate")
        for contract in ("trumps", "sans", "betl"):
            compare_solvers(baseline, contract)


if __name__ == "__main__":
    main()
