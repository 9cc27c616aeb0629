"""The encodings of the socket's messages: JSON, MessagePack, and MessagePack with dense ticks."""

import json
from collections.abc import Callable, Iterable
from typing import Any, Final, NoReturn

import msgpack
from pydantic_core import from_json

from castline.protocol.errors import Refusal

_to_json: Final = json.JSONEncoder(separators=(",", ":"), check_circular=False, allow_nan=False).encode
_packer: Final = msgpack.Packer()
_pack: Final[Callable[[object], bytes]] = _packer.pack
_header: Final[Callable[[int], bytes]] = _packer.pack_array_header


class Codec:
    """One encoding of the socket's messages.

    Each event and state is encoded once, and `join_tick` splices those bytes into a message. Clients that are sent
    different selections of a tick's events therefore cost no second encoding.
    """

    subprotocol: str
    is_binary: bool

    def encode(self, value: object) -> bytes:
        raise NotImplementedError

    def encode_each(self, values: Iterable[object]) -> list[bytes]:
        return list(map(self.encode, values))

    def decode(self, payload: bytes) -> Any:
        """Decode one message. Raises `Refusal` if the payload is malformed."""
        raise NotImplementedError

    def join_tick(self, tick: int, events: list[bytes], ack: int | None, actors: list[bytes]) -> bytes:
        """Build a `tick` message from events and actors' states that are already encoded."""
        raise NotImplementedError

    def join_list(self, items: list[bytes]) -> bytes:
        """Build a list from items that are already encoded."""
        raise NotImplementedError

    def join_map(self, fields: dict[str, bytes]) -> bytes:
        """Build a map from values that are already encoded."""
        raise NotImplementedError


class _Json(Codec):
    subprotocol = "castline.v1.json"
    is_binary = False

    def encode(self, value: object) -> bytes:
        return _to_json(value).encode()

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

    def join_list(self, items: list[bytes]) -> bytes:
        return b"[%b]" % b",".join(items)

    def join_map(self, fields: dict[str, bytes]) -> bytes:
        # A value may be megabytes long, so the parts are joined in one step, which copies each value only once.
        parts: list[bytes] = []
        for name, value in fields.items():
            parts += [b",", self.encode(name), b":", value]
        return b"".join([b"{", *parts[1:], b"}"])


def _refuse_extension(code: int, data: bytes) -> NoReturn:
    raise ValueError("extension types are not allowed")


class _MessagePack(Codec):
    subprotocol = "castline.v1.msgpack"
    is_binary = True

    def encode(self, value: object) -> bytes:
        return _pack(value)

    def encode_each(self, values: Iterable[object]) -> list[bytes]:
        return [_pack(value) for value in values]

    def decode(self, payload: bytes) -> Any:
        try:
            # msgpack decodes its timestamp extension without calling `ext_hook`, so `max_ext_len` must refuse that.
            return msgpack.unpackb(payload, ext_hook=_refuse_extension, max_ext_len=0)
        except (ValueError, TypeError) as error:
            reason = str(error) or type(error).__name__
            raise Refusal("invalid", f"the message is not plain MessagePack: {reason}") from None

    def join_tick(self, tick: int, events: list[bytes], ack: int | None, actors: list[bytes]) -> bytes:
        # The bytes 0x92, 0x93 and 0x94 begin MessagePack arrays of two, three and four items.
        if actors:
            return b"".join(
                [b"\x94", _pack(tick), _header(len(events)), *events, _pack(ack), _header(len(actors)), *actors]
            )
        if ack is None:
            return b"".join([b"\x92", _pack(tick), _header(len(events)), *events])
        return b"".join([b"\x93", _pack(tick), _header(len(events)), *events, _pack(ack)])

    def join_list(self, items: list[bytes]) -> bytes:
        return b"".join([_header(len(items)), *items])

    def join_map(self, fields: dict[str, bytes]) -> bytes:
        parts: list[bytes] = [_packer.pack_map_header(len(fields))]
        for name, value in fields.items():
            parts += [_pack(name), value]
        return b"".join(parts)


class _Dense(_MessagePack):
    """MessagePack in which a tick may also be dense. Such ticks depend on earlier ones, so `dense/` deals with them."""

    subprotocol = "castline.v2.msgpack"


JSON: Final[Codec] = _Json()
MESSAGEPACK: Final[Codec] = _MessagePack()
DENSE: Final[Codec] = _Dense()
CODECS: Final = {codec.subprotocol: codec for codec in (DENSE, MESSAGEPACK, JSON)}
