"""This benchmark measures the time and size of the HTML report on 100,000 matches."""

import tempfile
from pathlib import Path

from harness import timed, write_config


def main() -> None:
    for game, bots in (("skopa", ["greedy", "random"]), ("preferans", ["mika", "random"])):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            timed(folder, "run", write_config(folder, game=game, bots=bots, rules={"max_deals": 1}, matches=100_000))
            plain = timed(folder, "report")
            page = timed(folder, "report", "--format", "html")
            size = len(page.output.encode()) / 1e6
            print(
                f"{game}: HTML in {page.seconds:.1f} s, {page.seconds / plain.seconds:.1f} × the tables; {size:.2f} MB"
            )
            timed(folder, "run", write_config(folder, game=game, bots=[bots[0]] * 2, matches=300))
            page = timed(folder, "report", "--format", "html")
            size = len(page.output.encode()) / 1e6
            print(f"{game}, whole matches: HTML in {page.seconds:.1f} s, {size:.2f} MB")


if __name__ == "__main__":
    main()
