"""The error that a server reports to a visitor."""


class RequestError(Exception):
    """A request that is refused or cannot be answered.

    At the site the message is a sentence for the visitor. At the web table it is a key, which the page puts into the
    visitor's language. `status` is the HTTP status, and `retry_after` the seconds for the Retry-After header. Neither
    is sent over a WebSocket.
    """

    def __init__(self, message: str, *, status: int = 400, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
