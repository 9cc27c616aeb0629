from textwrap import dedent

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.serving import serving  # noqa: E402 (the line above must come first)


@pytest.fixture
def code(tmp_path):
    """Saves game code, with all of castline.api in reach, and returns its path for the `code` key."""

    def write(source):
        (path := tmp_path / "rules.py").write_text("from castline.api import *\n" + dedent(source).lstrip("\n"))
        return str(path)

    return write


@pytest.fixture
async def server():
    async with serving() as address:
        yield address
