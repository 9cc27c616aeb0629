"""Turns the JSON Schema of a key into words, such as "list of Effect".

The words are those of the table of types at the top of the game file's page. That table gives the general bounds, so
an entry shows only a bound that is the key's own.
"""

import re
from typing import Any

from castline.protocol import limits

from .entries import anchor, bounded, listed

Schema = dict[str, Any]

_GENERAL_BOUNDS = (limits.NUMBER, limits.SECONDS, limits.SHORTEST_PERIOD, limits.WORLD, limits.STACKS, 2**63)


def model_name(class_name: str) -> str:
    return class_name.removesuffix("Model")


def type_in_words(schema: Schema) -> str:
    forms = _forms(schema)
    for form in forms:
        others = [other for other in forms if other is not form]
        if form.get("type") == "array" and _forms(form["items"]) == others:
            return f"{_either(others)}, or a list of them"
    return _either(forms)


def _plural(schema: Schema) -> str:
    return re.sub(r"(?<![#`])(?<!or a )\b(name|point|number|expression|list|map)\b", r"\1s", type_in_words(schema))


def _forms(schema: Schema) -> list[Schema]:
    return [form for form in schema.get("anyOf", [schema]) if form.get("type") != "null"]


def _either(forms: list[Schema]) -> str:
    # Whatever else may stand in a model's place is a shorthand for one of its keys, which the description explains.
    if models := [model_name(form["$ref"].rpartition("/")[2]) for form in forms if "$ref" in form]:
        return listed(f"[{model}]({anchor(model)})" for model in models)
    types = {form.get("type") for form in forms}
    if {"string", "number", "boolean"} <= types and {"type": "string"} in forms:
        return "expression"
    if "number" not in types:
        words = [word for form in forms for word in _words(form)]
        return ", or ".join(words) if "object" in types else listed(words)
    takes_fractions = any("pattern" in form for form in forms)
    words = []
    for form in forms:
        if form["type"] == "number":
            words.append(_number(form, "seconds" if takes_fractions else "number"))
        elif form == {"type": "string"}:
            words.append("expression")
        elif "pattern" not in form and form["type"] != "boolean":
            words += _words(form)
    return listed(words)


def _words(form: Schema) -> list[str]:
    if "enum" in form or "const" in form:
        return [f"`{value}`" for value in form.get("enum", [form.get("const")])]
    match form["type"]:
        case "boolean":
            return ["`true`", "`false`"]
        case "integer":
            return [_number(form, "whole number")]
        case "string":
            return ["name" if form.get("maxLength") == limits.NAME_CHARS else "text"]
        case "array" if form.get("minItems") == form.get("maxItems") == 2:
            return ["two points" if form["items"]["type"] == "array" else "point"]
        case "array":
            return [f"list of {_plural(form['items'])}"]
        case "object" if isinstance(values := form.get("additionalProperties"), dict):
            return [f"map from names to {_plural(values)}"]
        case "object":
            return ["map"]
    raise NotImplementedError(f"the reference has no words for the type {form}")


def _number(form: Schema, noun: str) -> str:
    least, most = (
        None if bound is None or abs(bound) in _GENERAL_BOUNDS else bound
        for bound in (form.get("minimum"), form.get("maximum"))
    )
    if noun == "seconds" and least == 0 and most is None:
        return noun
    if "exclusiveMinimum" in form:
        noun += f" above {form['exclusiveMinimum']:g}"
    return bounded(noun, least, most)
