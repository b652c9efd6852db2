"""The entry point of the `arena` command. It imports little, so that it can handle Ctrl-C as early as possible."""

import gc
import os
import signal
import sys

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def main() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # They wait until the commands have loaded.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The arena's matrices are small, and idle BLAS threads would spin on the workers' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    from arena.core.installation import name_clash

    if clash := name_clash():  # This comes first, as the other distribution may have broken the imports below.
        print(f"Warning: {clash}", file=sys.stderr)
    from arena.apps.cli.endings import run_command

    status = run_command(STOP_SIGNALS)
    gc.freeze()  # Otherwise Python would search all that it has loaded for cycles, several times, on its way out.
    sys.exit(status)
