"""The one exception that the clients raise."""


class CastlineError(Exception):
    """`error` is the server's word for it, such as `room_full`; or `unreachable` or `disconnected`.

    `code` is SetState's code and `status` the HTTP status, where there is one.
    """

    def __init__(self, error: str, message: str, *, code: int | None = None, status: int | None = None) -> None:
        super().__init__(f"{error}: {message}")
        self.error = error
        self.message = message
        self.code = code
        self.status = status
