import gc
from textwrap import dedent

import pytest

pytest.register_assert_rewrite("tests.support")

from castline.cli.build import release  # noqa: E402 (the line above must come first)
from tests.support.clustering import Redis  # noqa: E402
from tests.support.serving import serving  # noqa: E402


def pytest_report_header():
    return release()


def pytest_collection_finish():
    """Spares the garbage collector the test modules, and has it run less often. That saves a tenth of the time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def code(tmp_path):
    """Saves game code, with all of castline.api in reach, and returns its path for the `code` key."""

    def write(source):
        (path := tmp_path / "rules.py").write_text("from castline.api import *\n" + dedent(source).lstrip("\n"))
        return str(path)

    return write


@pytest.fixture
def store(tmp_path):
    with Redis(tmp_path) as redis:
        yield redis


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path):
    """Where the journal is kept. A test that takes this runs once with a data folder and once with Redis."""
    return tmp_path / "data" if request.param == "sqlite" else request.getfixturevalue("store")


@pytest.fixture
async def server():
    async with serving() as address:
        yield address
