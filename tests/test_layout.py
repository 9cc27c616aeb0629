"""Checks the rules that keep the code easy to find and to read: small folders, named variables and docstrings."""

import ast
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from pygments.lexers import get_lexer_by_name
from pygments.token import Name

from tests.support.games import ROOT

pytestmark = pytest.mark.any_build

MOST_FILES_IN_A_FOLDER = 15
LANGUAGES = {
    ".py": "python",
    ".ts": "ts",
    ".js": "js",
    ".mjs": "js",
    ".cs": "csharp",
    ".gd": "gd",
    ".lua": "lua",
    ".c": "c",
}
BUNDLE = Path("server/castline/host/playground/app.js")  # The bundler writes this file, and chooses its names.
PROSE = re.compile(r'^ *(?:#|//|/\*\*|\* ).*$|^ *"""(?s:.*?)"""$', re.MULTILINE)
CODE_BLOCK = re.compile(r"^```(\w+)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def files():
    """List the project's files, including those that are yet to be committed, relative to its root."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    return [Path(name) for name in listed.split("\0") if (ROOT / name).is_file()]


@pytest.fixture(scope="module")
def sources(files):
    return {path: read(path) for path in files if path.suffix in LANGUAGES and path != BUNDLE}


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def names_something_it(code, language):
    """Tell whether the code has the identifier `it`, as opposed to that word in a comment or a string."""
    # Lexing is slow, so it is kept for code that has the word outside its whole-line comments and docstrings.
    if not re.search(r"\bit\b", PROSE.sub("", code)):
        return False
    return any(kind in Name and text == "it" for kind, text in get_lexer_by_name(language).get_tokens(code))


def missing_docstrings(code):
    module = ast.parse(code)
    classes = [node for node in module.body if isinstance(node, ast.ClassDef) and not node.name.startswith("_")]
    return [getattr(node, "name", "the module") for node in (module, *classes) if not ast.get_docstring(node)]


def test_no_folder_has_too_many_source_files(sources):
    counts = Counter(str(path.parent) for path in sources)
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES_IN_A_FOLDER} == {}


def test_no_variable_is_named_it(sources):
    assert [str(path) for path, code in sources.items() if names_something_it(code, LANGUAGES[path.suffix])] == []


def test_no_variable_in_the_docs_is_named_it(files):
    blocks = [(str(path), *block) for path in files if path.suffix == ".md" for block in CODE_BLOCK.findall(read(path))]
    assert blocks
    assert [page for page, language, code in blocks if names_something_it(code, language)] == []


def test_each_source_module_and_public_class_has_a_docstring(sources):
    modules = {path: code for path, code in sources.items() if path.suffix == ".py" and path.parts[0] != "tests"}
    assert [f"{path}: {name}" for path, code in modules.items() for name in missing_docstrings(code)] == []


@pytest.mark.parametrize(
    ("language", "variable", "prose"),
    [
        ("python", "[it for it in skills]", 'say("use it")  # and stop it'),
        ("ts", "skills.map((it) => it.id);", "say(`use it`); // and stop it"),
        ("csharp", "skills.Select(it => it.Id);", 'Say("use it"); // and stop it'),
    ],
)
def test_a_variable_is_told_from_the_english_word(language, variable, prose):
    assert names_something_it(variable, language)
    assert not names_something_it(prose, language)
