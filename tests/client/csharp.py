"""Builds and runs the C# client with the .NET SDK."""

import os
import shutil
import subprocess

import pytest

from tests.support.games import ROOT

PACKAGE = ROOT / "clients" / "csharp"
# One worker runs all the tests that need the build, because two builds at once would share a folder.
DOTNET_MARKS = [
    pytest.mark.skipif(not shutil.which("dotnet") and not os.environ.get("CI"), reason="needs the .NET 8 SDK"),
    pytest.mark.xdist_group("dotnet"),
]


def dotnet(*arguments):
    quiet = dict.fromkeys(
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"), "1"
    )
    command = ["dotnet", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | quiet, capture_output=True, text=True, timeout=120, check=False)


def build(project, folder):
    return dotnet("build", project, "--output", folder, "--disable-build-servers")
