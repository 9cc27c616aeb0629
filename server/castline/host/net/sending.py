"""Writes many sockets in one call. On Linux, the compiled build replaces this module with `sending.c`."""

import os


def send_each(descriptors: list[int], frames: list[bytes]) -> list[tuple[int, int]]:
    """Writes each frame to the non-blocking socket at the same index.

    Returns the index of every frame that was not written whole, with the number of its bytes that were.
    """
    unfinished = []
    for index, (descriptor, frame) in enumerate(zip(descriptors, frames, strict=True)):
        try:
            sent = os.write(descriptor, frame)
        except OSError:
            sent = 0
        if sent < len(frame):
            unfinished.append((index, sent))
    return unfinished
