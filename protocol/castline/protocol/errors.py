"""A refusal, in the words that scenarios, the socket and REST share."""

from typing import Any, Final

SET_STATE_CODES: Final = {
    "no_asset": -1,
    "no_layer_name": -2,
    "no_clip_name": -3,
    "unknown_layer": -4,
    "unknown_clip": -5,
}


class Refusal(Exception):
    """`error` is for programs and `message` is for people."""

    def __init__(self, error: str, message: str) -> None:
        super().__init__(message)
        self.error = error
        self.message = message

    def fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"error": self.error, "message": self.message}
        if self.error in SET_STATE_CODES:
            fields["code"] = SET_STATE_CODES[self.error]
        return fields
