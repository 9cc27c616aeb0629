"""Plays the duel against an installed copy, in an empty folder: `python -m tests.support.installed PATH/castline`."""

import asyncio
import sys
from tempfile import TemporaryDirectory

from tests.support.duelling import play_the_duel
from tests.support.serving import TOKEN, served

with TemporaryDirectory() as folder, served(cwd=folder, command=sys.argv[1:], CASTLINE_ADMIN_TOKEN=TOKEN) as server:
    asyncio.run(play_the_duel(server))
    print("The installed copy served the duel.")
