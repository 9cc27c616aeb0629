"""The field types for points, which a game file gives as coordinates, or by the name of a point or a zone."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo

from castline.game.models.fields import Coordinate, Name, Scope, scope_of
from castline.game.problems import UnknownName, quote
from castline.game.specs.zones import zone_meant


def _point(value: Any) -> Any:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError("must be a point, such as [3, -1.5]")
    return value


def as_points(value: Any) -> Any:
    return value if isinstance(value, list) and all(isinstance(point, list) for point in value) else [value]


def points_named(name: str, info: ValidationInfo) -> list[Any]:
    """Return the points that `space.points` has under a name, or else the middle of each part of that zone."""
    scope = scope_of(info)
    named: Any = scope.get("point", {})
    if name in named:
        return list(as_points(named[name]))
    zones: Any = scope.get("zone", {})
    if (zone := zone_meant(name, zones)) in zones:
        return list(zones[zone])
    if not (known := [*named, *zones]):
        raise ValueError(f"must be a point, such as [3, -1.5], and the space has no point named {quote(name)}")
    raise UnknownName("point", name, known)


def with_zone_for_at(data: dict[str, Any], scope: Scope) -> dict[str, Any]:
    """Read an `at` that names a zone as `zone`."""
    at, zones = data.get("at"), scope["zone"]
    if isinstance(at, str) and zone_meant(at, zones) in zones and at not in scope["point"] and "zone" not in data:
        data = {("zone" if key == "at" else key): value for key, value in data.items()}
    return data | {"zone": zone_meant(data["zone"], zones)} if isinstance(data.get("zone"), str) else data


def read_points(value: Any, info: ValidationInfo) -> Any:
    """Read one point or name, or a list of them, as a list of points."""
    scope = info.context or {}
    names = [*scope.get("point", ()), *scope.get("zone", ())]
    is_name = isinstance(value, list) and any(
        isinstance(part, str) and zone_meant(part, names) in names for part in value
    )
    is_list = isinstance(value, list) and (is_name or not value or any(isinstance(part, list) for part in value))
    entries = value if is_list else [value]
    return [point for entry in entries for point in (points_named(entry, info) if isinstance(entry, str) else [entry])]


Point = Annotated[list[Coordinate], Field(min_length=2, max_length=2), BeforeValidator(_point)]
Points = Annotated[list[Point], BeforeValidator(read_points, json_schema_input_type=list[Point | Name] | Point | Name)]
