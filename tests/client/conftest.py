"""The fixtures that the clients' tests share."""

import pytest

from tests.client.csharp import PACKAGE, build


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The folder into which the C# client and its tests have been built."""
    folder = tmp_path_factory.mktemp("csharp")
    done = build(PACKAGE / "Tests~", folder)
    assert done.returncode == 0, done.stdout
    return folder
