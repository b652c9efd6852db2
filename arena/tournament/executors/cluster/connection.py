"""Connect to a Dask scheduler, with Dask's own settings for TLS."""

from typing import Any

from arena.core.errors import ArenaError, InputError
from arena.core.installation import missing_package
from arena.core.text import quoted

CONNECT_SECONDS = 4


def list_workers(client: Any) -> dict[str, dict[str, Any]]:
    """Return the scheduler's information on every worker, by address.

    Up to distributed 2026.8, `scheduler_info` returns a cache that the client meanwhile refills with a cut list.
    """
    workers: dict[str, dict[str, Any]] = client.sync(client.scheduler.identity, n_workers=-1)["workers"]
    return workers


def connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise ArenaError(missing_package("--cluster", "distributed")) from None
    # The client's own finaliser waits for a connection that never came, and then prints a traceback.
    client: Any = type("Client", (distributed.Client,), {"__del__": lambda self: None})
    try:
        return client(address, timeout=CONNECT_SECONDS, set_as_default=False, direct_to_workers=False)
    except ValueError as error:
        raise InputError(f"--cluster: {quoted(address)} is not an address such as tcp://host:8786: {error}") from None
    except Exception as error:
        cause = str(error.__cause__ or error) or f"no answer in {CONNECT_SECONDS} s"
        tls = "Check Dask's TLS settings." if address.startswith("tls:") else "If it uses TLS, write tls://."
        raise ArenaError(f"cannot reach a Dask scheduler at {address}: {cause}. Is it running? {tls}") from None
