"""Validates a document against a model, and rewords pydantic's errors for a designer."""

import re
from collections.abc import Iterator
from typing import TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from castline.game.models.fields import Model, Scope, UnknownKey
from castline.game.problems import FileError, Problem, UnknownName, quote, suggest, unknown
from castline.game.read.document import Document
from castline.protocol import limits

_M = TypeVar("_M", bound=Model)

# Maps a type of pydantic error to the words for what the value should have been.
_EXPECTED = {
    "model_type": "a map of keys",
    "dict_type": "a map of keys",
    "list_type": "a list, such as [a, b]",
    "string_type": "a name or text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "float_type": "a number",
    "float_parsing": "a number",
    "finite_number": "a finite number",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
}


def validate(model: type[_M], document: Document, also: list[Problem] | None = None, scope: Scope | None = None) -> _M:
    """Build a model from a document. `scope` holds names that are declared outside the document.

    Raises FileError with the document's errors and those in `also`, in the order of their files and lines.
    """
    problems = [*document.problems, *(also or [])]
    try:
        read = model.model_validate(document.data, context=scope or {})
    except ValidationError as error:
        problems += document.problems_at((fault["loc"], text) for fault in error.errors() for text in complaints(fault))
    if not problems:
        return read
    shown = document.in_order(problems)[: limits.PROBLEMS_SHOWN]
    if len(problems) > len(shown):
        shown.append(
            Problem(
                str(document.path),
                None,
                f"stopped at the limit of {limits.PROBLEMS_SHOWN} errors; fix these, and run again to see the rest",
            )
        )
    raise FileError(shown)


def complaints(fault: ErrorDetails) -> Iterator[str]:
    """Yield the messages for one pydantic error. An expression with several unknown names gives one for each."""
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, UnknownName):
        yield from cause.explanations()
    else:
        yield str(cause) if cause else _reword(fault)


def _reword(fault: ErrorDetails) -> str:
    kind, value = fault["type"], fault["input"]
    if isinstance(value, UnknownKey):
        return f"unknown key; {suggest(str(fault['loc'][-1]), value.known)}"
    if kind == "missing":
        return "this key is missing, and is required"
    if value is None:
        return "this entry has no value; give it one"
    if kind == "too_short":
        fewest = fault["ctx"]["min_length"]
        return "needs at least one entry" if fewest == 1 else f"needs at least {fewest} entries"
    if kind == "literal_error" and isinstance(value, str):
        return unknown("choice", value, re.findall(r"'(\w+)'", fault["ctx"]["expected"]))
    if kind in _EXPECTED:
        return f"must be {_EXPECTED[kind]}, not {_describe_value(value)}"
    return f"{re.sub(r'^(Input|String) should', 'must', fault['msg'])}, not {_describe_value(value)}"


def _describe_value(value: object) -> str:
    if isinstance(value, dict | list):
        return "a map" if isinstance(value, dict) else "a list"
    return str(value).lower() if isinstance(value, bool) else quote(value)
