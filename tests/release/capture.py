"""Writes a release's archive in `tests/stored/releases/`: `python -m tests.release.capture COMMIT`.

The capture needs Node, the .NET SDK and redis-server, and takes a few minutes. It runs the commit's own code, to list
the public names and to play the fights.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from tests.release.releases import RELEASES, ROOT, SUFFIX, importing_from, unpack

KEPT_SOURCE = (
    "clients/csharp/Build~",
    "clients/csharp/Runtime",
    "clients/csharp/Samples~",
    "clients/csharp/Tests~",
    "clients/godot/addons",
    "clients/python",
    "clients/typescript/package.json",
    "clients/typescript/src",
    "clients/typescript/test/play-a-kit.ts",
    "examples",
    "protocol/castline",
    "tests/cases",
)


def capture(commit, work):
    archive, tree, kept = RELEASES / f"{commit}{SUFFIX}", work / "tree", work / "kept"
    if archive.exists():
        sys.exit(f"{archive} exists already, and a stored release is never written again.")
    _export(commit, tree)
    _export(commit, kept / "source", *KEPT_SOURCE)
    for module, output in ("surface.listing", kept / "surface.txt"), ("fights", kept / "fights"):
        command = [sys.executable, "-m", f"tests.release.{module}", tree, output]
        subprocess.run(command, cwd=ROOT, env=importing_from(tree), check=True)
    RELEASES.mkdir(exist_ok=True)
    flags = ["--sort=name", "--owner=0", "--group=0", "--use-compress-program=xz -9e"]
    subprocess.run(["tar", "--create", "--file", archive, *flags, "--directory", kept, "."], check=True)


def _export(commit, folder, *paths):
    folder.mkdir(parents=True)
    with NamedTemporaryFile() as tar:
        subprocess.run(["git", "archive", "--format=tar", "--output", tar.name, commit, *paths], cwd=ROOT, check=True)
        unpack(tar.name, folder)


if __name__ == "__main__":
    with TemporaryDirectory() as work:
        capture(sys.argv[1], Path(work))
