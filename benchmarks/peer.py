"""This benchmark sets the arena's Preferans beside OpenSpiel's nearest game, Skat. It needs `pip install open_spiel`.

Both have three seats and 32 cards. OpenSpiel has no runner for such bots, so it is driven in the two obvious ways, on
two cores. Only a choice between several moves counts as a decision.
"""

import json
import random
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from multiprocessing import Pool
from pathlib import Path
from time import perf_counter

from harness import timed, write_config
from lockstep import PLAIN_BOT

SECONDS = 10


def skat_rate(through_processes: bool) -> float:
    """Return one core's decisions a second. Each is given its seat's observation and its legal moves."""
    game = import_module("pyspiel").load_game("skat")
    chance = random.Random(1)
    decisions = 0
    with ExitStack() as stack:
        command = [sys.executable, str(PLAIN_BOT)]
        pipe = subprocess.PIPE
        bots = [
            stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe))
            for _ in range(3 * through_processes)
        ]
        started = perf_counter()
        while perf_counter() < started + SECONDS:
            state = game.new_initial_state()
            while not state.is_terminal():
                legal = state.legal_actions()
                move = chance.choice(legal)
                if len(legal) > 1 and not state.is_chance_node():
                    decisions += 1
                    view = state.observation_string()
                    if bots:
                        # The bot takes the first move, and would otherwise always pass.
                        request = {"id": decisions, "view": view, "legal": [move, *legal[1:]]}
                        move = ask(bots[state.current_player()], request)
                state.apply_action(move)
        return decisions / (perf_counter() - started)


def ask(bot: subprocess.Popen[bytes], request: dict[str, object]) -> int:
    assert bot.stdin and bot.stdout
    bot.stdin.write(json.dumps({"type": "act"} | request).encode() + b"\n")
    bot.stdin.flush()
    return int(json.loads(bot.stdout.readline())["move"])


def arena_rate(bot: str, **keys: object) -> float:
    with tempfile.TemporaryDirectory() as name:
        config = write_config(Path(name), game="preferans", bots=[bot] * 3, **keys)
        run = timed(Path(name), "run", config, "--format", "json")
    return float(json.loads(run.output)["decisions"] / run.seconds)


def main() -> None:
    for title, through_processes in (("random moves in its own process", False), ("plain bot processes", True)):
        with Pool(2) as pool:
            print(f"OpenSpiel, {title}: {sum(pool.map(skat_rate, [through_processes] * 2)):,.0f} decisions a second")
    print(f"arena, random bot processes: {arena_rate('random', matches=1500):,.0f}")
    print(f"arena, plain bot processes: {arena_rate(str(PLAIN_BOT.resolve()), matches=3000):,.0f}")


if __name__ == "__main__":
    main()
