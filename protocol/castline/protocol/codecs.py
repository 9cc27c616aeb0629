"""The two encodings of the socket's messages."""

import json
from collections.abc import Iterable
from typing import Any, Final, NoReturn

import msgpack
from pydantic_core import from_json

from castline.protocol.errors import Refusal


class Codec:
    """A tick is joined from events and states that were encoded one by one, so no audience costs a second encoding."""

    subprotocol: str
    is_binary: bool

    def encode(self, value: object) -> bytes:
        raise NotImplementedError

    def encode_each(self, values: Iterable[object]) -> list[bytes]:
        return list(map(self.encode, values))

    def decode(self, payload: bytes) -> Any:
        raise NotImplementedError

    def join_tick(self, tick: int, events: list[bytes], ack: int | None, actors: list[bytes]) -> bytes:
        raise NotImplementedError


class _Json(Codec):
    subprotocol = "castline.v1.json"
    is_binary = False
    _encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False, allow_nan=False)

    def encode(self, value: object) -> bytes:
        return self._encoder.encode(value).encode()

    def decode(self, payload: bytes) -> Any:
        try:
            return from_json(payload)
        except ValueError as error:
            raise Refusal("invalid", f"the message is not JSON: {error}") from None

    def join_tick(self, tick: int, events: list[bytes], ack: int | None, actors: list[bytes]) -> bytes:
        tail = b"" if ack is None else b',"ack":%d' % ack
        if actors:
            tail += b',"actors":[%b]' % b",".join(actors)
        return b'{"type":"tick","tick":%d,"events":[%b]%b}' % (tick, b",".join(events), tail)


def _refuse_extension(code: int, data: bytes) -> NoReturn:
    raise ValueError("extension types are not allowed")


class _MessagePack(Codec):
    subprotocol = "castline.v1.msgpack"
    is_binary = True
    _packer = msgpack.Packer()

    def encode(self, value: object) -> bytes:
        payload: bytes = self._packer.pack(value)
        return payload

    def encode_each(self, values: Iterable[object]) -> list[bytes]:
        return list(map(self._packer.pack, values))

    def decode(self, payload: bytes) -> Any:
        try:
            # The hook is not asked about timestamps; the length limit refuses those.
            return msgpack.unpackb(payload, ext_hook=_refuse_extension, max_ext_len=0)
        except (ValueError, TypeError) as error:
            reason = str(error) or type(error).__name__
            raise Refusal("invalid", f"the message is not plain MessagePack: {reason}") from None

    def join_tick(self, tick: int, events: list[bytes], ack: int | None, actors: list[bytes]) -> bytes:
        pack, header = self._packer.pack, self._packer.pack_array_header
        parts = [header(4 if actors else 2 if ack is None else 3), pack(tick), header(len(events)), *events]
        if actors:
            parts += (pack(ack), header(len(actors)), *actors)
        elif ack is not None:
            parts.append(pack(ack))
        return b"".join(parts)


JSON: Final[Codec] = _Json()
MESSAGEPACK: Final[Codec] = _MessagePack()
CODECS: Final = {codec.subprotocol: codec for codec in (MESSAGEPACK, JSON)}
