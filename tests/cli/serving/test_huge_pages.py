"""Tests that the compiled build asks for huge pages, and that objects live and die in them as usual."""

import subprocess
import sys
from pathlib import Path

from castline.cli.build import release

PROGRAM = """
from pathlib import Path
from castline.cli.serving.huge_pages import use_huge_pages

use_huge_pages()
for _ in range(3):
    texts = [str(number) for number in range(300_000)]
    assert sum(map(int, texts)) == sum(range(300_000))
    del texts[1000:]
maps = Path("/proc/self/smaps")
print(maps.exists() and " hg" in maps.read_text())
"""


def test_only_the_compiled_build_marks_its_heap_for_huge_pages():
    printed = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True).stdout
    kernel_has_them = Path("/sys/kernel/mm/transparent_hugepage").exists()
    assert printed == f"{kernel_has_them and '(compiled)' in release()}\n"
