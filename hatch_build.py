"""Compiles the simulation and the host's hot path with mypyc, where HATCH_BUILD_HOOKS_ENABLE=1 asks for it."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Final

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOTS: Final = ("protocol", "server", "clients/python")
# Game code subclasses and is handed what is in sim/code/scripting, so that folder stays plain Python.
COMPILED: Final = {
    "protocol": "clips clock codecs emitted events motion packing",
    "protocol/dense": "*",
    "protocol/generated": "compact dense fields packers",
    "game/expressions": "nodes rounding",
    "game/geometry": "*",
    "game/paths": "*",
    "game/specs": "*",
    "sim": "*",
    "sim/*": "*",
    "host": "lease loop rate_limit",
    "host/journal": "chapters recorder",
    "host/net": "direct_link link outlet session",
    "host/replication": "*",
    "host/rooms": "hosted_room inbox persistence scheduler",
    "host/seats": "roster seat seating",
    "host/telemetry": "metrics",
}


class Hook(BuildHookInterface[Any]):
    """The step of a wheel's build that compiles the listed modules with mypyc and adds them to the wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._merged = Path(mkdtemp())
        if version == "editable":  # a compiled module would hide each edit to its source
            return
        for root in ROOTS:
            shutil.copytree(Path(self.root, root, "castline"), self._merged / "castline", dirs_exist_ok=True)
        if subprocess.run(
            [sys.executable, Path(self.root, "hatch_build.py")], cwd=self._merged, check=False
        ).returncode:
            raise RuntimeError("compiling needs a C compiler and Python's headers; or unset HATCH_BUILD_HOOKS_ENABLE")
        for path in (self._merged / "castline").rglob("*"):
            if path.suffix in (".so", ".pyd"):
                build_data["force_include"][str(path)] = path.relative_to(self._merged).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._merged)


def compile_here() -> None:
    from mypyc.build import mypycify
    from setuptools import Extension, setup
    from setuptools.command.build_ext import build_ext

    class OnEveryCore(build_ext):  # type: ignore[misc]
        def build_extensions(self) -> None:
            compile_all = self.compiler.compile

            def compile_each(sources: list[str], **options: Any) -> list[str]:
                with ThreadPoolExecutor(os.cpu_count()) as pool:
                    return list(pool.map(lambda source: compile_all([source], **options)[0], sources))

            self.compiler.compile = compile_each
            super().build_extensions()

    sources = [
        str(path)
        for folder, names in COMPILED.items()
        for name in names.split()
        for path in sorted(Path("castline").glob(f"{folder}/{name}.py"))
        if path.stem != "__init__"
    ]
    flags = ["--explicit-package-bases", "--ignore-missing-imports"]
    extensions = mypycify(
        [*flags, *sources], opt_level="2", debug_level="0", multi_file=True, group_name="castline.protocol.native"
    )
    for extension in extensions:
        extension.include_dirs.append("build/castline/protocol")  # where mypyc puts a dotted group's headers
        if sys.platform != "win32":
            # A fused multiply-add rounds once where Python rounds twice, and recordings would then differ.
            extension.extra_compile_args = [*extension.extra_compile_args, "-ffp-contract=off", "-fvisibility=hidden"]
    # Each handwritten C file replaces the Python module of the same name. They use system calls that only Linux has.
    for path in sorted(Path("castline").rglob("*.c")) if sys.platform == "linux" else ():
        extensions.append(Extension(".".join(path.with_suffix("").parts), [str(path)]))
    setup(
        name="castline",
        packages=[],
        ext_modules=extensions,
        cmdclass={"build_ext": OnEveryCore},
        script_args=["--quiet", "build_ext", "--inplace"],
    )


if __name__ == "__main__":
    compile_here()
