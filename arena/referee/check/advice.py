"""The advice that a check gives for each way of failing."""

import re

from arena.core import protocol
from arena.referee.failures import Cause, Failure

INTERLEAVED = (
    "It plays these matches well one at a time, so it keeps state across interleaved matches. One process serves "
    "many at once: decide from the request alone, or key what you remember by `match`."
)
IN_FLIGHT = (
    "It answers when requests come one at a time. Several may wait on stdin, so read line by line and answer each; "
    "and one process serves many interleaved matches, so key any state by `match`."
)
SLOW = "Slow moves: think less, or watch the clock. Each request has its limit in `time_ms`."
IGNORES_SEED = "It seems to ignore `seed`, so its runs will not repeat. Draw all chance from the request's `seed`."
REMEMBERS = (
    "Its runs will not repeat. Either it keeps state across interleaved matches (key it by `match`), or it "
    "ignores `seed` and draws from one generator (start a new one from each request's `seed`)."
)
UNKNOWN_TYPE = 'Answer every line. For a type that you do not know, reply {"id": N} alone.'
STAYS = "Exit when stdin ends, or it is killed and loses what it has not written."
JOINED = " This match was joined in the middle of a deal, as after a restart: take all that you need from `view`."


_BY_CAUSE = {
    Cause.LATE_REPLY: SLOW,
    Cause.MEMORY: "Use less memory. What it keeps for a match can go when `match_end` comes.",
    Cause.ILLEGAL_MOVE: "Reply with one of the strings in `legal`, not with its place or a card of your own choice.",
    Cause.WRONG_ID: "Copy `id` from each request as a number, and answer the requests in order.",
    Cause.NO_MOVE: 'The reply to `act` needs the key "move". With arena.sdk, does `choose` return one in every case?',
}


def advice_for(failure: Failure, request: protocol.Message) -> str:
    at_hello = isinstance(request, protocol.Hello)
    if failure.cause in _BY_CAUSE:
        return _BY_CAUSE[failure.cause]
    if failure.kind == "protocol":
        return 'Write exactly one line for each request, such as {"id": 1, "move": "7D"}.'
    if failure.kind == "timeout":
        return _advice_for_silence(failure, request)
    if failure.exit_status == 0:
        return "It must go on reading until stdin ends: loop over its lines, or with arena.sdk call serve(choose)."
    if advice := missing_package_advice(failure.stderr):
        return advice
    if at_hello and "KeyError" in failure.stderr and ("legal" in failure.stderr or "view" in failure.stderr):
        return 'The first request is `hello`, which has no `legal` or `view`. Answer it with {"id": 0}.'
    return "The end of its stderr should say why." + (
        "" if at_hello else " To debug it, pipe `hello` and this request to it."
    )


def missing_package_advice(stderr: str) -> str:
    """Return advice if a bot's stderr shows that it lacks a Python module, and otherwise ""."""
    missing = re.findall(r"ModuleNotFoundError: No module named '(\w+)", stderr)
    if not missing:
        return ""
    if missing[-1] == "arena":
        return "This Python has no arena.sdk. Name only the script, as in `run: bot.py`, so that the arena's runs it."
    return (
        f"Its Python has no module {missing[-1]!r}. If that is a package, put the bot in a folder whose bot.yaml has "
        "`requirements: requirements.txt`, or a list such as `requirements: [scipy]`. A contest must allow it. "
        "If it is a file of yours, give the folder that holds both."
    )


def _advice_for_silence(failure: Failure, request: protocol.Message) -> str:
    """Guess the mistake from what the bot wrote in place of a reply."""
    reply = failure.reply.strip()
    if "'id'" in reply and "'type'" not in reply:  # With a type it is only the request, printed for debugging.
        return "That is a Python dict printed in place of JSON. Use print(json.dumps(reply), flush=True)."
    if isinstance(request, protocol.Act) and reply in request.legal:
        return f'A move must be wrapped in JSON, with the id of its request: {{"id": 1, "move": "{reply}"}}.'
    if failure.cause is Cause.UNENDED_LINE:
        return "End each reply with a newline."
    if reply == "}":
        return "Write each reply on one line, without indentation."
    if (reply.startswith("{") or '"id"' in reply) and "type" not in reply:
        return "A reply must be valid JSON, alone on its line, with the request's `id` in it."
    if '"id"' in failure.stderr:
        return "Replies go to stdout; this one went to stderr."
    return "No reply: did you flush stdout? Also read one line at a time, and answer every one with JSON" + (
        ', `hello` too: {"id": 0}.' if isinstance(request, protocol.Hello) else ". If all that is so, it hangs."
    )
