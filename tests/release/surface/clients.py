"""Lists what the TypeScript, C# and Godot clients make public. The first two are built for that."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release.releases import ROOT

HERE = Path(__file__).parent
NODE_MODULES = ROOT / "clients" / "typescript" / "node_modules"
GDSCRIPT_MEMBER = re.compile(r"^(?:@\S+ )?(func|var|const|signal) ([A-Za-z]\w*)(?:\(([^)]*)\))?", re.MULTILINE)
DOTNET_SETTINGS = ("DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT")


def typescript(source):
    package = source / "clients" / "typescript"
    exports = json.loads((package / "package.json").read_text(encoding="utf-8"))["exports"]
    with TemporaryDirectory() as folder:
        built = Path(folder)
        shutil.copy(package / "package.json", built)
        (built / "node_modules").symlink_to(NODE_MODULES)  # The three.js binding imports its peer.
        _output_of(NODE_MODULES / ".bin" / "tsc", "-p", package / "tsconfig.build.json", "--outDir", built / "dist")
        entries = {name: str(built / files["types"]) for name, files in exports.items()}
        return _output_of("node", HERE / "list-exports.mjs", NODE_MODULES, json.dumps(entries)).splitlines()


def csharp(source):
    # Both projects are built in a copy, because dotnet writes an `obj` folder beside each.
    with TemporaryDirectory() as folder:
        work, leftovers = Path(folder), shutil.ignore_patterns("obj", "bin")
        shutil.copytree(source / "clients" / "csharp", work / "client", ignore=leftovers)
        shutil.copytree(HERE / "ListMembers", work / "ListMembers")
        shutil.copy(work / "client" / "Build~" / "nuget.config", work)
        build_dotnet(work / "ListMembers", work / "out")
        return _output_of("dotnet", work / "out" / "ListMembers.dll").splitlines()


def godot(source):
    """List the members of each class that has a global name. GDScript has no private members, only the underscore."""
    for path in sorted((source / "clients" / "godot" / "addons").rglob("*.gd")):
        code = path.read_text(encoding="utf-8")
        for owner in re.findall(r"^class_name (\w+)", code, re.MULTILINE):
            yield owner
            for kind, name, parameters in GDSCRIPT_MEMBER.findall(code):
                yield f"{owner}.{name}"
                # Arguments are passed by position, so a parameter's name is no part of the promise.
                for place, parameter in enumerate(re.findall(r"[^,]*\w[^,]*", re.sub(r"\[.*?]", "", parameters)), 1):
                    yield f"{owner}.{name}({place})"
                    if kind == "signal" or "=" not in parameter:
                        yield f"{owner}.{name} requires {place}"


def build_dotnet(project, folder):
    _output_of("dotnet", "build", project, "--output", folder, "--disable-build-servers")


def _output_of(*command):
    env = os.environ | dict.fromkeys(DOTNET_SETTINGS, "1")
    ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout
