"""Runs the examples in the docs, and checks their tables against the code. docs/development.md has the conventions."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from castline.cli.scenarios.expectations import matches, unmet
from castline.cli.scenarios.scenario import load_scenario
from castline.game.expressions.parser import BUILT_INS, FUNCTION_NAMES
from castline.game.models.fields import CASTING, DEATH_STATS, ROOM_VALUES
from castline.protocol import limits
from tests.support.games import KITS, ROOT, merged
from tests.support.hosting import KEY
from tests.support.serving import PATIENCE, environment, server_process

DOCS = ROOT / "docs"
# A page is known by its path under docs/, such as `guides/combat`.
PAGES = {"README": ROOT / "README.md"} | {
    path.relative_to(DOCS).with_suffix("").as_posix(): path for path in sorted(DOCS.rglob("*.md"))
}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
# The examples of these pages are run by tests/test_tutorial.py, tests/examples and tests/client.
RUN_ELSEWHERE = ("tutorial", "guides/cookbook", "guides/typescript-client", "guides/csharp-client", "guides/godot")
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)

pytestmark = pytest.mark.any_build


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in TEXTS[page] and page != "tutorial"])
def test_examples_print_what_they_show(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    env = environment(COLUMNS="100", CASTLINE_TICKET_SECRET=KEY)
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    with server_process("--allow-guests", cwd=tmp_path, CASTLINE_TICKET_SECRET=KEY) as server:
        for language, title, text in BLOCK.findall(TEXTS[page].replace(":8000", f":{server.port}")):
            if title:
                (tmp_path / title).parent.mkdir(exist_ok=True)
                (tmp_path / title).write_text(text, encoding="utf-8")
            elif language == "console":
                script = "\n".join(line[2:] for line in text.splitlines() if line.startswith("$ "))
                shown = "".join(line for line in text.splitlines(keepends=True) if not line.startswith("$ "))
                command = ["bash", "-ec", f"exec 2>&1\n{script}"]
                ran = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=PATIENCE)
                # An ellipsis stands for any text within a line, or for any lines if it is alone on its line.
                pattern = re.escape(shown).replace("\\\n…\\\n", "\n(?:.*\n)+").replace("…", ".*")
                assert re.fullmatch(pattern, ran.stdout), ran.stdout
                assert ran.returncode == 0


@pytest.mark.parametrize("page", [page for page in PAGES if page not in RUN_ELSEWHERE])
def test_no_example_is_left_unrun(page):
    blocks = BLOCK.findall(TEXTS[page])
    for language, title, _ in blocks:
        if title:
            assert any(Path(title).stem in text for _, _, text in blocks)
        elif (page, language) != ("guides/proxies", "nginx"):  # tests/host/net/test_proxy.py runs those blocks.
            assert language in ("console", "sh", "powershell", "text", "yaml")  # A text block is a diagram.
    assert short_examples(page).keys() == scenarios_for(page).keys()


def short_examples(page):
    """Return the page's untitled YAML blocks by their heading. The blocks under one heading are merged."""
    examples, heading = {}, None
    for found in re.finditer(rf"{BLOCK.pattern}|^#+ ([^\n]*)", TEXTS[page], BLOCK.flags):
        language, title, text, new_heading = found.groups()
        heading = new_heading or heading
        if language == "yaml" and not title:
            examples[heading] = merged(examples.get(heading), YAML(typ="safe").load(text))
    return examples


def scenarios_for(page):
    """Return the scenarios that play the page's short examples, by heading."""
    path = ROOT / "tests" / "manual" / f"{page}.yaml"
    scenarios = YAML(typ="safe").load(path) if path.exists() else {}
    return {heading: scenario for heading, scenario in scenarios.items() if not heading.startswith("x-")}


@pytest.mark.parametrize(("page", "heading"), [(page, heading) for page in PAGES for heading in scenarios_for(page)])
def test_a_short_example_does_what_its_page_says(page, heading, tmp_path):
    written = scenarios_for(page)[heading]
    game = merged({"format": 2, "name": "example", **written.get("game", {})}, short_examples(page)[heading])
    (tmp_path / "scenario.json").write_text(json.dumps(written | {"game": game}), encoding="utf-8")
    scenario = load_scenario(tmp_path / "scenario.json")
    events = list(scenario.run())
    assert scenario.model.expect
    assert [str(problem) for problem in (*scenario.warnings(), *unmet(scenario, events))] == []
    surprises = [event for event in events if not any(matches(pattern, event) for pattern in scenario.model.expect)]
    assert [event for event in surprises if event["event"] in ("error", "warning")] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", TEXTS[page]):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def readme_blocks(wanted):
    return [text for language, _, text in BLOCK.findall(TEXTS["README"]) if language == wanted]


def test_ci_runs_the_readmes_test_command():
    (command,) = [text for text in readme_blocks("sh") if "pytest" in text]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


def test_the_readmes_windows_commands_match_the_others():
    def for_windows(command):
        return command.replace("python3", "py").replace(" &&", ";").replace("/bin/", "\\Scripts\\")

    assert readme_blocks("powershell") == list(map(for_windows, readme_blocks("sh")[:2]))


def test_the_readme_quotes_the_game_that_it_pictures():
    (excerpt,) = readme_blocks("yaml")
    kit = YAML(typ="safe").load(KITS["souls"])
    quoted = YAML(typ="safe").load(excerpt)
    assert quoted["skills"]["light"]["hit"].pop("effects")[0] in kit["skills"]["light"]["hit"]["effects"]
    assert merged(kit, quoted) == kit


def test_every_limit_is_listed_with_its_value():
    listed = dict(re.findall(r"^\| `([A-Z_]+)` \| ([\d,.e+]+) \|", TEXTS["reference/limits"], re.MULTILINE))
    values = {name: value for name, value in vars(limits).items() if name.isupper() and name != "DEFAULTS"}
    assert {name: float(value.replace(",", "")) for name, value in listed.items()} == values


def test_every_built_in_of_an_expression_is_listed():
    page = TEXTS["reference/expressions"]
    rows = re.findall(r"^\| `(\w+)` \| ((?:`\w+`(?:, )?)+) \|", page, re.MULTILINE)
    listed = {(prefix, name) for name, prefixes in rows for prefix in re.findall(r"\w+", prefixes)}
    assert listed == {(prefix, name) for prefix, names in BUILT_INS.items() for name in names}
    assert set(re.findall(r"^\| `(\w+)\(", page, re.MULTILINE)) == set(FUNCTION_NAMES)
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", page, re.MULTILINE))
    names = {CASTING, *DEATH_STATS, *(f"room.{name}" for name in ROOM_VALUES)}
    assert names - set(re.findall(r"`(.+?)`", first_cells)) == set()
