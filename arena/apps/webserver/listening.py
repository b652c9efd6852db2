"""Running an aiohttp application behind the guards, until a signal stops it."""

import asyncio
import logging
import signal
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from arena.apps.webserver.addresses import network_origin, origin_of
from arena.apps.webserver.guards import Origins
from arena.core.errors import ArenaError
from arena.core.text import json_for_terminal

BROKEN_REQUEST = (ConnectionError, HttpProcessingError, web.RequestPayloadError)
CONTENT_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'"
_SECURITY_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Referrer-Policy": "same-origin",  # A room's link is its secret.
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def json_response(value: object, status: int = 200) -> web.Response:
    body = json_for_terminal(msgspec.json.encode(value))
    return web.Response(body=body, status=status, content_type="application/json")


def static_route(files: Mapping[str, str]) -> web.RouteDef:
    """Return the route to a page's styles and scripts, which are given by name."""

    async def show_file(request: web.Request) -> web.Response:
        if (name := request.match_info["name"]) not in files:
            raise web.HTTPNotFound
        return web.Response(text=files[name], content_type="text/css" if name.endswith(".css") else "text/javascript")

    return web.get("/static/{name}", show_file)


def guarded_application(
    server_name: str, origins: Origins, middleware: Middleware, max_bytes: int, headers: Mapping[str, str] = {}
) -> web.Application:
    """Return an application that answers only to its own addresses. A refusal calls it by `server_name`."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not origins.knows_host(request.host) or not origins.allows(request.headers.get("Origin"), request.host):
            raise web.HTTPForbidden(
                text=f"This {server_name} does not answer to that address. Its host can add it with --origin."
            )
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        for name, value in (_SECURITY_HEADERS | dict(headers)).items():
            response.headers.setdefault(name, value)

    application = web.Application(middlewares=[guard, middleware], client_max_size=max_bytes)
    application.on_response_prepare.append(add_headers)
    return application


async def listen(
    application: web.Application, server_name: str, host: str, port: int, each_second: Callable[[], None]
) -> None:
    """Print the address, and serve until SIGINT or SIGTERM."""
    terminal = logging.StreamHandler()
    terminal.addFilter(_is_own_failure)  # Otherwise any visitor could fill the host's terminal with tracebacks.
    logging.basicConfig(handlers=[terminal], format="%(message)s")
    stop = asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:
            raise ArenaError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}") from None
        _, port, *_ = runner.addresses[0]
        print(f"The {server_name} is open at {origin_of(host, port)}/", flush=True)
        if (shared := network_origin(host, port)) not in (None, origin_of(host, port)):
            print(f"Other devices can open {shared}/", flush=True)
        while not stop.is_set():
            each_second()
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
    finally:
        await runner.cleanup()


def _is_own_failure(record: logging.LogRecord) -> bool:
    """Say whether a log record shows a fault in the arena's code, and not a request that was broken or dropped."""
    _, error, trace = record.exc_info or (None, None, None)
    modules = [str(record.name), *(frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(trace))]
    return not isinstance(error, BROKEN_REQUEST) and any(module.startswith("arena.") for module in modules)
