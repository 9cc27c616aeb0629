"""Writes an entry for each key of the game file and of a scenario file.

The entries are read from the JSON Schema, so the manual and an editor's tooltip always say the same.
"""

import json
import re
from collections.abc import Iterator

from castline.cli.scenarios.scenario import ScenarioModel
from castline.game.models.fields import Model
from castline.game.models.game import json_schema
from protocol.schema.generate.common import ROOT, paragraphs
from protocol.schema.generate.markdown import table

from .entries import Undescribed, anchor, described, listed, split_default
from .key_types import Schema, model_name, type_in_words

# The page's sections in order, each with the guide that teaches it.
_GUIDES = {
    "game-file.md": "Game Kind",
    "stats.md": "Stat Regen Effect Chance Counter",
    "input.md": "Action Activators Repeat",
    "skills.md": "Skill State Cancel Condition",
    "statuses.md": "Status Shield",
    "combat.md": "Reaction",
    "space.md": "Space Wall Team SpawnPoint Body",
    "doors-and-zones.md": "Barrier Zone Region",
    "hits.md": "Hit Cone Box Chain Projectile Area Pickup",
    "matches.md": "Room Variable Spawn Ending Fate Rule",
    "phases.md": "Phase Branch",
    "animation.md": "Animation Controller Asset Layer Clip Transition Blend Motion ClipEvent",
    "game-code.md": "Step Press SetClip",
    "big-games.md": "Sheet",
}


def game_file() -> dict[str, list[str]]:
    schema = json_schema()
    models = {"Game": schema} | {model_name(name): model for name, model in schema["$defs"].items()}
    guides = {model: guide for guide, names in _GUIDES.items() for model in names.split()}
    for name in models.keys() - guides.keys():
        raise Undescribed(f"the model {name} needs a guide that teaches it, in docs/generate/keys.py")
    sections = (block for name, guide in guides.items() for block in _section(name, models[name], guide))
    contents = ([_guide_link(guide), ", ".join(map(_link, names.split()))] for guide, names in _GUIDES.items())
    return {
        "contents": table(["guide", "sections of this page"], contents),
        "formats": table(["key", "format 1", "format 2"], _format_rows(models)),
        "keys": paragraphs(sections),
    }


def scenario_file() -> dict[str, list[str]]:
    schema = ScenarioModel.model_json_schema()
    entries = (block for key in schema["properties"] for block in entry(key, key, schema))
    return {"keys": paragraphs([[described("Scenario", schema.get("description"))], *entries])}


def entry(title: str, key: str, model: Schema) -> Iterator[list[str]]:
    """Yield the paragraphs of one key's entry."""
    schema = model["properties"][key]
    text, stated_default = split_default(title, schema.get("description"))
    is_required = key in model.get("required", ())
    default = "**Required.**" if is_required else f"**Default:** {stated_default or _default(schema)}."
    yield [f"### `{title}`"]
    yield [f"**Type:** {type_in_words(schema)}. {default}"]
    yield [text]


def _section(name: str, model: Schema, guide: str) -> Iterator[list[str]]:
    homes = {key: _home(name, key) for key in model["properties"]}
    own = [key for key, home in homes.items() if home == name]
    yield [f"## {name}"]
    yield [described(name, model.get("description"))]
    yield [f"**Guide:** {_guide_link(guide)}. **Keys:** {', '.join(_key_link(name, key) for key in own)}."]
    for other in dict.fromkeys(home for home in homes.values() if home != name):
        shared = [_key_link(other, key) for key, home in homes.items() if home == other]
        yield [f"It also takes these keys of {_link(other)}: {listed(shared, 'and')}."]
    for key in own:
        yield from entry(f"{name}.{key}", key, model)


def _classes(base: type[Model] = Model) -> dict[str, type[Model]]:
    """Map the name of every model to its class, including the base classes that only hold shared keys."""
    found = {model_name(base.__name__): base}
    for subclass in base.__subclasses__():
        found |= _classes(subclass)
    return found


def _home(name: str, key: str) -> str:
    """Return the section that has a key's one entry. Of the models that inherit a key, that is the page's first."""
    classes = _classes()
    field = next(field for field, info in classes[name].model_fields.items() if (info.alias or field) == key)

    def definer(model: str) -> type | None:
        return next((base for base in classes[model].__mro__ if field in getattr(base, "__annotations__", ())), None)

    return next(model for names in _GUIDES.values() for model in names.split() if definer(model) is definer(name))


def _format_rows(models: dict[str, Schema]) -> Iterator[list[str]]:
    for name, model in sorted(models.items()):
        for key, default in _classes()[name].FORMAT_2_DEFAULTS.items():
            link = _link(f"`{name}.{key}`")
            yield [link, _default(model["properties"][key]), _default({"default": default})]


def _default(schema: Schema) -> str:
    default = schema.get("default")
    if default is None:
        return "none"
    if isinstance(default, dict) or default == []:
        return "empty"
    return f"`{default}`" if isinstance(default, str) else "`" + re.sub(r"\.0\b", "", json.dumps(default)) + "`"


def _link(heading: str) -> str:
    return f"[{heading}]({anchor(heading)})"


def _key_link(model: str, key: str) -> str:
    return f"[`{key}`]({anchor(model + key)})"


def _guide_link(page: str) -> str:
    heading = (ROOT / "docs" / "guides" / page).read_text(encoding="utf-8").partition("\n")[0]
    return f"[{heading.removeprefix('# ')}](../guides/{page})"
