"""Writes a game's names, and the data of its messages, as TypeScript types."""

import json
from collections.abc import Iterator
from typing import Any, Final

from castline.cli.names.gathering import computes_custom_names, names_of
from castline.game.specs.game import Game

Schema = dict[str, Any]

_SCALARS: Final = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
_NO_DATA: Final = "Record<string, never>"


def typescript_lines(game: Game) -> Iterator[str]:
    unions = {what: " | ".join(map(json.dumps, listed)) or "never" for what, listed in names_of(game).items()}
    if computes_custom_names(game):
        unions["custom"] = "string"
    yield from ("/** For `join<GameNames>(url)`. */", "export interface GameNames {")
    yield from (f"  {what}: {union};" for what, union in unions.items())
    yield "  payloads: {"
    for name, message in game.code.messages.items():
        schema = None if message.adapter is None else message.adapter.json_schema()
        yield f"    {json.dumps(name)}: {_NO_DATA if schema is None else _type(schema, schema.get('$defs', {}))};"
    yield from ("  };", "}")
    if game.version is not None:
        yield from ("", "/** For `join(url, { version })`. */", f"export const version = {json.dumps(game.version)};")


def _type(schema: Schema, definitions: dict[str, Schema]) -> str:
    """Return the type of the values that fit a JSON Schema. A shape that contains itself is `unknown` where it does."""
    match schema:
        case {"$ref": reference}:
            inner = dict(definitions)
            return _type(inner.pop(reference.rpartition("/")[2], {}), inner)
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": options} | {"oneOf": options}:
            return " | ".join(_type(option, definitions) for option in options)
        case {"prefixItems": items}:
            return f"readonly [{', '.join(_type(item, definitions) for item in items)}]"
        case {"type": "array"}:
            return f"ReadonlyArray<{_type(schema.get('items', {}), definitions)}>"
        case {"properties": properties}:
            members = [
                f"{json.dumps(key)}{'' if key in schema.get('required', ()) else '?'}: {_type(value, definitions)}"
                for key, value in properties.items()
            ]
            return f"{{ {'; '.join(members)} }}" if members else _NO_DATA
        case {"additionalProperties": dict(values)}:
            return f"Record<string, {_type(values, definitions)}>"
        case {"type": "object"}:
            return "Record<string, unknown>"
        case {"type": str(name)}:
            return _SCALARS[name]
    return "unknown"
