"""Tests, on real sockets and both event loops, that frames which go past the transport keep their order."""

import asyncio
import os
import random
import socket
import struct
import sys
from contextlib import asynccontextmanager

import pytest

from castline.host.net.outlet import Outlet, Writes
from tests.support.serving import PATIENCE, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows writes everything through the transport")


@pytest.fixture(params=["asyncio", "uvloop"])
def run(request):
    return pytest.importorskip(request.param).run


class Sender(asyncio.Protocol):
    """The server's end of a connection. It notes which file its descriptor stands for when the connection is lost."""

    inode_at_loss = None

    def connection_made(self, transport):
        self.transport, self.outlet = transport, Outlet(transport)
        self.inode = os.fstat(self.outlet.descriptor).st_ino

    def connection_lost(self, error):
        self.inode_at_loss = os.fstat(self.outlet.descriptor).st_ino
        self.outlet.forget_descriptor()


@asynccontextmanager
async def connection():
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as client:
        accepted = listener.accept()[0]
        accepted.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16_384)
        client.setblocking(False)
        transport, sender = await asyncio.get_running_loop().connect_accepted_socket(Sender, accepted)
        yield sender, client
        transport.abort()


def write_together(*pairs):
    writes = Writes()
    for sender, frame in pairs:
        writes.add(sender.outlet, frame)
    writes.finish()


async def read(client, size):
    data = b""
    async with asyncio.timeout(PATIENCE):
        while len(data) < size:
            data += await asyncio.get_running_loop().sock_recv(client, size - len(data))
    return data


def test_a_slow_reader_gets_every_byte_in_order_and_holds_up_no_other(run):
    async def play():
        dice, unread, was_full = random.Random(0), b"", False
        async with connection() as (slow, slow_client), connection() as (quick, quick_client):
            for step in range(300):
                frame = dice.randbytes(dice.choice([1, 100, 90_000]))
                unread += frame
                if dice.random() < 0.2:
                    slow.outlet.write(frame)
                else:
                    write_together((slow, frame), (quick, b"tick"))
                    assert await read(quick_client, 4) == b"tick"
                was_full |= not slow.outlet.is_clear()
                size = len(unread) if step % 100 == 99 else min(len(unread), dice.choice([0, 0, 30_000]))
                assert await read(slow_client, size) == unread[:size]
                unread = unread[size:]
            assert was_full
            await until(slow.outlet.is_clear)

    run(play())


@pytest.mark.parametrize("ending", ["reset", "abort", "close"])
def test_a_descriptor_stays_its_sockets_own_until_the_outlet_forgets_it(run, ending):
    async def play():
        async with connection() as (lost, client), connection() as (other, other_client):
            if ending == "reset":
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                client.close()
            else:
                getattr(lost.transport, ending)()
            write_together((lost, b"lost"), (other, b"kept"))
            assert await read(other_client, 4) == b"kept"
            assert await until(lambda: lost.inode_at_loss) == lost.inode
            assert not lost.outlet.is_clear()

    run(play())
