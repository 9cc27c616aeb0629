"""A TCP proxy on loopback that makes a link slow."""

import asyncio
import random
from contextlib import suppress


async def start_proxy(port: int, round_trip: float, jitter: float) -> asyncio.Server:
    """Forward to `port`. Each direction takes half of `round_trip`, give or take half of `jitter`, in seconds."""
    loop, dice = asyncio.get_running_loop(), random.Random(0)

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # One queue keeps the bytes in order, so a slow chunk holds up those behind it, as it does in TCP.
        chunks: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def read() -> None:
            with suppress(ConnectionError):
                while data := await reader.read(65536):
                    chunks.put_nowait((loop.time() + (round_trip + dice.uniform(-jitter, jitter)) / 2, data))
            chunks.put_nowait((0, b""))

        reading = asyncio.create_task(read())
        while (chunk := await chunks.get())[1] and not writer.is_closing():
            await asyncio.sleep(chunk[0] - loop.time())
            if not writer.is_closing():
                writer.write(chunk[1])
        reading.cancel()
        writer.close()

    async def link(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    return await asyncio.start_server(link, "127.0.0.1", 0)
