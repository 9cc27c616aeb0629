import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.serving import serving  # noqa: E402 (the line above must come first)


@pytest.fixture
async def server():
    async with serving() as address:
        yield address
