"""Keeps Python's objects in huge pages of memory. On Linux, the compiled build replaces this with `huge_pages.c`.

A tick visits many small objects that lie all over the heap, and the CPU remembers the addresses of only a few thousand
pages. With pages of 2 MB instead of 4 KB, those cover the whole heap of a large room.
"""


def use_huge_pages() -> None:
    """Has the objects that are made from now on kept in huge pages, if this build and the kernel can do that."""
