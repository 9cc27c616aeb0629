"""The commands and their flags. Each imports its work as it runs, so that `check` does not wait for the server."""

import io
import json
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"castline {version('castline')}")
        raise typer.Exit


@app.callback()
def castline(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """An authoritative multiplayer server for input actions, skills and animation state machines."""


@app.command()
def serve(
    game: Annotated[
        Path | None, typer.Argument(envvar="CASTLINE_GAME", help="The game file; the bundled duel if not given.")
    ] = None,
    host: Annotated[str, typer.Option(envvar="CASTLINE_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="CASTLINE_PORT", min=0, max=65535, help="0 picks a free one.")] = 8000,
    data_dir: Annotated[Path, typer.Option(envvar="CASTLINE_DATA_DIR", help="Keeps the admin token.")] = Path(
        ".castline"
    ),
    allow_guests: Annotated[
        bool,
        typer.Option(
            "--allow-guests", envvar="CASTLINE_ALLOW_GUESTS", help="Let anyone play, also when not on loopback."
        ),
    ] = False,
    webhook_url: Annotated[
        str | None,
        typer.Option(envvar="CASTLINE_WEBHOOK_URL", help="Where to post results, signed with CASTLINE_WEBHOOK_SECRET."),
    ] = None,
    reload: Annotated[
        bool,
        typer.Option(
            "--reload", envvar="CASTLINE_RELOAD", help="Restart the rooms when the game or its code is edited."
        ),
    ] = False,
) -> None:
    """Serve a game. The admin token is CASTLINE_ADMIN_TOKEN, or is made up and kept in the data folder."""
    from castline.cli.serve import run

    raise typer.Exit(run(game, host, port, data_dir, allow_guests, webhook_url, reload))


@app.command()
def new(folder: Annotated[Path, typer.Argument(help="Where to write it. No file is overwritten.")]) -> None:
    """Write a small working game, with code, a scenario and a test."""
    from castline.cli.new import run

    raise typer.Exit(run(folder))


@app.command()
def check(game: Annotated[Path, typer.Argument(help="The game file.")]) -> None:
    """Print every error and warning in a game file. Exits 1 on errors."""
    from castline.cli.check import run

    raise typer.Exit(run(game))


@app.command()
def simulate(
    scenarios: Annotated[list[Path], typer.Argument(help="Scenario files.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one event a line, not a timeline.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only whether each one passed.")] = False,
) -> None:
    """Run scenarios with no network. Exits 1 where an expectation fails, and 2 where a file is wrong."""
    from castline.cli.simulate import run

    raise typer.Exit(max([run(path, as_json, quiet) for path in scenarios]))


@app.command()
def schema() -> None:
    """Print the game file's JSON Schema, for editors."""
    from castline.game.models.game import json_schema

    print(json.dumps(json_schema(), indent=2))


@app.command()
def watch(url: Annotated[str, typer.Argument(help="Such as ws://127.0.0.1:8000/v1/rooms/arena/ws")]) -> None:
    """Watch a room live, as a spectator. Into a pipe, it prints one event a line."""
    from castline.cli.watch import run

    raise typer.Exit(run(url))


def main() -> None:
    # A name in any script must not crash a terminal that cannot show it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app()
