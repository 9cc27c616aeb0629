"""Runs a real host with no sockets and no waiting: its clock is fake, and its links collect frames in lists."""

import time
import uuid
from types import SimpleNamespace

import jwt

from castline.host.host import Host
from castline.host.loop import TickLoop
from castline.host.net.link import unframe
from castline.host.net.outlet import Outlet
from castline.host.net.session import Session, Sessions
from castline.host.seats.admission import identify_caller
from castline.protocol.codecs import DENSE, JSON
from castline.protocol.dense.reading import Expander
from castline.protocol.limits import ServerLimits
from tests.support.games import duel

KEY, OLD_KEY = "current-" * 8, "earlier-" * 8
LOCAL = identify_caller("127.0.0.1", is_forwarded=False)


def ticket(key=KEY, algorithm="HS256", **claims):
    """Signs a ticket as a studio's backend would. A claim of None is left out."""
    defaults = {"sub": "ana", "aud": "castline", "room": "arena", "exp": time.time() + 600, "jti": uuid.uuid4().hex}
    return jwt.encode({name: value for name, value in (defaults | claims).items() if value is not None}, key, algorithm)


class FakeClock:
    """A clock that moves only when a test sets `now`."""

    now = 100.0

    def __call__(self):
        return self.now


class FakeClient:
    """A client of a FakeServer. It is also the `Link` that its session writes to, and it keeps the frames."""

    def __init__(self, sessions, room, codec, caller):
        self.codec = codec
        self.decode = Expander().decode if codec is DENSE else codec.decode
        self.frames = []
        self.writes = 0  # How many system calls a real link would have made.
        self.pings = 0
        self.waiting_bytes = 0
        self.closed = None
        # An outlet takes this transport for one with TLS, and so passes every write on to it.
        self.outlet = Outlet(SimpleNamespace(write=self.write, get_extra_info=lambda name: name))
        self.session = Session(sessions, room, self, codec, caller)

    def send(self, **message):
        self.session.silent_sweeps = 0
        self.session.receive(self.codec.encode(message))

    def take(self, kind=None):
        """Decodes and clears all the frames received so far. With `kind`, it returns only messages of that type."""
        payloads, self.frames = [unframe(frame) for frame in self.frames], []
        messages = [self.decode(payload.encode() if isinstance(payload, str) else payload) for payload in payloads]
        return [message for message in messages if kind is None or message["type"] == kind]

    def events(self, name):
        """Clears the frames received so far, and returns the events of this name that they held."""
        return [event for tick in self.take("tick") for event in tick["events"] if event["event"] == name]

    # The `Link` interface, which the host calls

    def write(self, data):
        assert self.closed is None, "written to after it closed"
        self.writes += 1
        while data:
            head = {126: 4, 127: 10}.get(data[1], 2)
            size = head + (int.from_bytes(data[2:head]) or data[1])
            self.frames.append(data[:size])
            data = data[size:]

    def backlog(self):
        return self.waiting_bytes

    def ping(self):
        self.pings += 1
        return True

    def close(self, code, cause=None):
        self.closed = code
        self.session.dropped(code, cause)

    def abort(self, cause=None):
        self.closed = "aborted"
        self.session.dropped(None, cause)


class FakeServer:
    """A host whose time passes only in `tick` and `wait`. It serves the duel unless it is given another game."""

    def __init__(self, game=None, allow_guests=True, journal=None, cluster=None, observer=None, backend=None, **limits):
        self.clock = FakeClock()
        settings = {"ticket_secrets": [KEY, OLD_KEY], "server_limits": ServerLimits(**limits), "journal": journal}
        self.host = Host(
            game or duel(),
            allow_guests=allow_guests,
            loop=TickLoop(self.clock),
            cluster=cluster,
            observer=observer,
            backend=backend,
            **settings,
        )
        self.sessions = Sessions(self.host)

    def connect(self, room="arena", codec=JSON, caller=LOCAL):
        return FakeClient(self.sessions, room, codec, caller)

    def join(self, room="arena", codec=JSON, caller=LOCAL, **fields):
        """Connects, joins and runs one tick. The client's `welcome` is the first reply, which may be an error."""
        client = self.connect(room, codec, caller)
        client.send(type="join", **fields)
        self.tick(room)
        client.welcome = client.take()[0]
        client.actor = client.welcome.get("actor")
        return client

    def tick(self, room="arena", count=1):
        """Runs the loop until the room has advanced by `count` ticks or has closed."""
        hosted = self.host.rooms.get(room)
        last = hosted.room.tick + count if hosted else 0
        while self.host.rooms.get(room) and hosted.room.tick < last:
            self.clock.now = self.host.loop.run_due()

    def wait(self, seconds):
        end = self.clock.now + seconds
        while (due := self.host.loop.run_due()) <= end:
            self.clock.now = due
        self.clock.now = end
