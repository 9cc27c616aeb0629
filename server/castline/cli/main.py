"""Declares the commands and their flags. A command's docstring is its text in `--help`.

The help texts are also the entries in `docs/reference/command-line.md`.

Each command imports its implementation only when it runs, so that a quick command such as `check` does not spend time
importing the whole server.
"""

import inspect
import io
import json
import os
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from castline.cli.build import prefer_sources, release
from castline.cli.secrets import SECRETS_HELP
from castline.protocol.limits import LOAD_PLAYERS, LOAD_SECONDS, SECONDS, ServerLimits

# The plain help is used because Typer's rich help cuts long names of variables short, to fit them into its columns.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

_DataDir = Annotated[
    Path,
    typer.Option(
        envvar="CASTLINE_DATA_DIR", help="The server's data folder, which holds the journal and the admin token."
    ),
]
_DEFAULT_DATA_DIR = Path(".castline")


def _show_version(asked: bool) -> None:
    if asked:
        print(release())
        raise typer.Exit


@app.callback()
def castline(
    _version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Print the version, and whether the build is compiled.",
        ),
    ] = False,
) -> None:
    """An authoritative multiplayer server for input actions, skills and animation state machines."""


def _with_limit_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag and an environment variable for each field of `ServerLimits`.

    Typer builds flags from a function's signature, so this replaces the command's last parameter, `**limits`, with one
    keyword parameter for each field.
    """
    signature, flags = inspect.signature(command), []
    for limit in fields(ServerLimits):
        option = typer.Option(
            envvar=f"CASTLINE_{limit.name.upper()}",
            help=limit.metadata["reason"],
            min=None if limit.type is str else limit.metadata["least"],
        )
        annotation = Annotated[limit.type, option]  # type: ignore[name-defined]
        flags.append(
            inspect.Parameter(limit.name, inspect.Parameter.KEYWORD_ONLY, default=limit.default, annotation=annotation)
        )
        command.__annotations__[limit.name] = annotation
    own_parameters = list(signature.parameters.values())[:-1]
    vars(command)["__signature__"] = signature.replace(parameters=[*own_parameters, *flags])
    return command


def _game_files(given: list[Path]) -> list[Path]:
    """Undo the split of a CASTLINE_GAME that names one file with the separator of `PATH` in its path."""
    whole = Path(os.pathsep.join(map(str, given)))
    return [whole] if os.path.isfile(whole) else given  # noqa: PTH113 (Path.is_file raises for a very long name)


@app.command(epilog=SECRETS_HELP)
@_with_limit_flags
def serve(
    game: Annotated[
        list[Path] | None,
        typer.Argument(
            envvar="CASTLINE_GAME",
            help="The game files to serve. A room gets the first unless it is asked for with another game's `name`. In "
            "the variable, separate the files as in `PATH`. The default is the bundled souls kit.",
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            envvar="CASTLINE_HOST", help="The address to listen on. Use `0.0.0.0` to let other machines connect."
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int,
        typer.Option(
            envvar="CASTLINE_PORT",
            min=0,
            max=65535,
            help="The port to listen on. With 0, the system picks a free port.",
        ),
    ] = 8000,
    data_dir: _DataDir = _DEFAULT_DATA_DIR,
    allow_guests: Annotated[
        bool,
        typer.Option(
            "--allow-guests",
            envvar="CASTLINE_ALLOW_GUESTS",
            help="Let anyone play without a ticket. Guests are also let in when the server listens on a "
            "loopback address and has no ticket secret.",
        ),
    ] = False,
    webhook_url: Annotated[
        str | None,
        typer.Option(
            envvar="CASTLINE_WEBHOOK_URL",
            help="Post webhooks, such as each match's result, to this URL, signed with `CASTLINE_WEBHOOK_SECRET`.",
        ),
    ] = None,
    webhook_events: Annotated[
        str,
        typer.Option(
            envvar="CASTLINE_WEBHOOK_EVENTS",
            help="The types of webhook to post, separated by commas: `match.ended`, `player.joined`, `player.left` and "
            "`room.closed`, or `all`. A game's own webhooks are always posted.",
        ),
    ] = "match.ended",
    service: Annotated[
        list[str] | None,
        typer.Option(
            envvar="CASTLINE_SERVICE",
            metavar="NAME=URL",
            help="A service of your backend that game code may ask, with calls that are signed as webhooks are. Repeat "
            "the flag for each service. In the variable, separate the services with spaces.",
        ),
    ] = None,
    reload: Annotated[
        bool,
        typer.Option(
            "--reload",
            envvar="CASTLINE_RELOAD",
            help="Start a game's rooms again whenever its file or its code is saved.",
        ),
    ] = False,
    journal: Annotated[
        bool,
        typer.Option(
            envvar="CASTLINE_JOURNAL",
            help="Whether to write rooms to a journal, so that they survive a crash and have recordings.",
        ),
    ] = True,
    log_format: Annotated[
        Literal["auto", "json", "text"],
        typer.Option(
            envvar="CASTLINE_LOG_FORMAT",
            help="How the log is written. `auto` gives text in a terminal, and JSON anywhere else.",
        ),
    ] = "auto",
    redis: Annotated[
        str | None,
        typer.Option(
            envvar="CASTLINE_REDIS", help="Join the cluster that uses this Redis, such as `redis://HOST:6379`."
        ),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="CASTLINE_PUBLIC_URL",
            help="In a cluster, the URL at which players reach this particular server. `{port}` stands for the "
            "server's own port. The default is the address that the server listens on.",
        ),
    ] = None,
    internal_url: Annotated[
        str | None,
        typer.Option(
            envvar="CASTLINE_INTERNAL_URL",
            help="In a cluster, the URL at which the other servers reach this one. The default is the public URL.",
        ),
    ] = None,
    processes: Annotated[
        int,
        typer.Option(
            envvar="CASTLINE_PROCESSES",
            min=1,
            max=1024,
            help="How many servers to run, normally one for each core. More than one needs `--redis`.",
        ),
    ] = 1,
    **limits: Any,
) -> None:
    """Run a server for one or more games.

    The server prints the addresses of its playground, its sockets and its REST API. It exits with 1 if a game file or
    a setting is wrong.
    """
    from castline.cli.serving.clustering import Clustering
    from castline.cli.serving.serve import Options, run

    options = Options(
        _game_files(game or []),
        host,
        port,
        data_dir,
        allow_guests,
        webhook_url,
        webhook_events,
        service or [],
        reload,
        journal,
        log_format,
        Clustering(redis, public_url, internal_url, processes),
    )
    raise typer.Exit(run(options, ServerLimits(**limits)))


@app.command()
def ticket(
    room: Annotated[
        str, typer.Argument(help="The room that the ticket is for. The room must exist by the time the player joins.")
    ],
    player: Annotated[str, typer.Argument(help="The player's id in your own system.")],
    actor: Annotated[
        str | None, typer.Option(help="The id for the player's actor. The default is a new id of the form `player-N`.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="The kind of the player's actor. The default is the game's `player` kind.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The player's display name.")] = None,
    team: Annotated[
        str | None,
        typer.Option(help="The player's team. The default is the kind's team, or else the smallest joinable team."),
    ] = None,
    stat: Annotated[
        list[str] | None,
        typer.Option(help="A stat for the actor to start with, such as `hp=50`. Repeat the flag for more stats."),
    ] = None,
    skill: Annotated[
        list[str] | None,
        typer.Option(help="A skill for the actor to have besides those of its kind. Repeat the flag for more skills."),
    ] = None,
    spectate: Annotated[
        bool, typer.Option("--spectate", help="Make a ticket for a spectator, who watches and has no actor.")
    ] = False,
    expires_in: Annotated[
        int, typer.Option(min=1, max=int(SECONDS), help="How many seconds the ticket stays valid for.")
    ] = 300,
) -> None:
    """Print a ticket that lets one player join one room.

    The ticket is signed with `CASTLINE_TICKET_SECRET`, which must be the same as the server's.
    """
    from castline.cli.ticket import run

    grant = {
        "sub": player,
        "actor": actor,
        "kind": kind,
        "name": name,
        "team": team,
        "skills": skill,
        "spectate": spectate,
    }
    given_claims = {claim: value for claim, value in grant.items() if value}
    raise typer.Exit(run(room, given_claims, stat or [], expires_in))


@app.command()
def replay(
    recording: Annotated[Path, typer.Argument(help="The recording, as saved from `GET /v1/rooms/ROOM/recording`.")],
    as_json: Annotated[
        bool,
        typer.Option(
            "--json", help="Print the recorded events as JSON, one on each line, instead of drawing the timeline."
        ),
    ] = False,
    verify: Annotated[
        Path | None,
        typer.Option(
            help="Play the recorded commands again with this game file, and name the first event that differs."
        ),
    ] = None,
    cut: Annotated[
        Path | None,
        typer.Option(
            help="Write a scenario to this file. The scenario sends the recorded commands, and expects the "
            "events between `--from` and `--to`."
        ),
    ] = None,
    game: Annotated[
        Path | None,
        typer.Option(help="The game file that the scenario from `--cut` is to name. A game that has code needs this."),
    ] = None,
    first: Annotated[int, typer.Option("--from", min=0, help="The first tick to show.")] = 0,
    last: Annotated[
        int | None, typer.Option("--to", min=0, help="The last tick to show. The default is the recording's last tick.")
    ] = None,
    actor: Annotated[
        list[str] | None, typer.Option(help="Show only this actor's events. Repeat the flag for more actors.")
    ] = None,
) -> None:
    """Draw or verify a recorded match, or cut a scenario from it.

    The command exits with 1 if `--verify` finds a difference, and with 2 if a file is wrong.
    """
    from castline.cli.viewing.replay import Window, run

    raise typer.Exit(run(recording, Window(first, last, actor or []), as_json, verify, cut, game))


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, which must not exist yet.")],
    data_dir: _DataDir = _DEFAULT_DATA_DIR,
) -> None:
    """Copy a server's journal to a file.

    The copy is whole and consistent, even while the server is running.
    """
    from castline.cli.backup import run

    raise typer.Exit(run(data_dir, file))


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(help="The folder to write the game into. No existing file is overwritten.")],
) -> None:
    """Write a small game to start from, with a scenario and a test."""
    from castline.cli.new import run

    raise typer.Exit(run(folder))


@app.command()
def check(
    game: Annotated[
        list[Path],
        typer.Argument(help="The game files to check. To try the open rooms, give the same files as to `serve`."),
    ],
    data_dir: Annotated[
        Path | None,
        typer.Option(help="Also try the game's code on the open rooms that are stored in this data folder."),
    ] = None,
    redis: Annotated[
        str | None, typer.Option(help="Also try the game's code on the open rooms of the cluster that uses this Redis.")
    ] = None,
) -> None:
    """Print every error and warning in a game file.

    The command also prints a note for each skill that clients cannot fully predict. It exits with 1 if there are
    errors, and with 2 if the open rooms cannot be read.
    """
    from castline.cli.check import run

    raise typer.Exit(run(game, data_dir, redis))


@app.command()
def simulate(
    scenarios: Annotated[list[Path], typer.Argument(help="The scenario files to run.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the events as JSON, one on each line, instead of drawing a timeline.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only whether each scenario passed.")] = False,
) -> None:
    """Run scenarios with no server, and draw what happens.

    The command exits with 1 if an expectation fails, and prints the nearest event and how it differs on standard error.
    It exits with 2 if a file is wrong.
    """
    from castline.cli.scenarios.simulate import run

    raise typer.Exit(max([run(path, as_json, quiet) for path in scenarios]))


@app.command("import")
def import_(
    file: Annotated[
        Path,
        typer.Argument(
            help="The file to import: a Unity `.controller` or `.overrideController`, or a `.gltf` or `.glb` model."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The file to write. Without this flag, the controller is printed."),
    ] = None,
    check_only: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit with 1 if the `--out` file is out of date.")
    ] = False,
    name: Annotated[
        str | None, typer.Option(help="The name to give the controller. The default is the imported file's name.")
    ] = None,
    assets: Annotated[
        list[Path] | None, typer.Option(help="Another folder to search for clips. Repeat the flag for more folders.")
    ] = None,
    lengths: Annotated[
        list[Path] | None,
        typer.Option(
            help="A glTF file whose clips supply the lengths that are otherwise unknown. Repeat the flag for "
            "more files."
        ),
    ] = None,
    fps: Annotated[
        float | None,
        typer.Option(
            min=1, max=1000, help="The frame rate to assume for a model whose FBX file is missing or is not FBX."
        ),
    ] = None,
) -> None:
    """Import animations from a Unity Animator or a glTF model.

    The result is a controller asset, in a file that a game can include. The command exits with 2 if the file cannot be
    imported.
    """
    from castline.cli.import_ import Request, run

    raise typer.Exit(run(Request(file, name, assets or [], lengths or [], fps), out, check_only))


@app.command()
def profile(
    scenario: Annotated[Path, typer.Argument(help="The scenario file to play.")],
    seconds: Annotated[
        float,
        typer.Option(min=0, max=LOAD_SECONDS, help="How many seconds to spend playing the scenario over and over."),
    ] = 3,
) -> None:
    """Show which skills, hooks and scripts take the most time."""
    prefer_sources()  # The profiler samples Python stack frames, and compiled code has none.
    from castline.cli.scenarios.profile import run

    raise typer.Exit(run(scenario, seconds))


@app.command()
def load(
    url: Annotated[
        str,
        typer.Argument(
            help="The address of a server of your own, such as `http://127.0.0.1:8000`. With one room's "
            "`ws://` address, every bot joins that room."
        ),
    ],
    players: Annotated[
        int, typer.Option(min=1, max=LOAD_PLAYERS, help="How many bots to connect. Each has its own socket.")
    ] = 64,
    room_size: Annotated[
        int, typer.Option(min=1, help="How many bots to put in each room. A game with fewer `seats` gets that many.")
    ] = 16,
    seconds: Annotated[
        int,
        typer.Option(min=1, max=LOAD_SECONDS, help="How many seconds to measure for, once all the bots have joined."),
    ] = 30,
    presses: Annotated[float, typer.Option(min=0.01, max=100, help="How many keys each bot presses in a second.")] = 2,
    game: Annotated[
        str | None, typer.Option(help="The name of the game to play. The default is the server's first game.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Have bots play on a server, and report latency and bandwidth.

    The bots join as guests. If `CASTLINE_TICKET_SECRET` and `CASTLINE_ADMIN_TOKEN` are set, the command makes rooms and
    signs tickets instead. It exits with 1 if any bot lost its seat, and with 2 if none got a seat.
    """
    from castline.cli.load.run import Plan, run

    raise typer.Exit(run(Plan(url, players, room_size, seconds, presses, game), as_json))


@app.command()
def types(
    game: Annotated[Path, typer.Argument(help="The game file to read the names from.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write the files into.")] = Path(),
    only: Annotated[
        Literal["typescript", "csharp", "gdscript"] | None,
        typer.Option(help="Write the file for this language only. The default is all three languages."),
    ] = None,
) -> None:
    """Write the game's names as TypeScript, C# and GDScript.

    A misspelt name in a client then fails to compile. The files are `castline-game.ts`, `CastlineGame.cs` and
    `castline_game.gd`.
    """
    from castline.cli.types import run

    raise typer.Exit(run(game, out, [only] if only else ["typescript", "csharp", "gdscript"]))


@app.command()
def schema() -> None:
    """Print the game file's JSON Schema, for your editor to use."""
    from castline.game.models.game import json_schema

    print(json.dumps(json_schema(), indent=2))


@app.command()
def watch(
    url: Annotated[
        str, typer.Argument(help="The room's socket address, such as `ws://127.0.0.1:8000/v1/rooms/arena/ws`.")
    ],
    ticket: Annotated[
        str | None,
        typer.Option(
            envvar="CASTLINE_TICKET",
            help="A spectator's ticket, which `castline ticket --spectate` prints. Without one, you watch as a guest.",
        ),
    ] = None,
) -> None:
    """Watch a room live in the terminal, as a spectator.

    If the output goes to a pipe or a file, the command prints one event on each line instead.
    """
    from castline.cli.viewing.watch import run

    raise typer.Exit(run(url, ticket))


def main() -> None:
    # Names may hold any Unicode character. Escape those that the terminal cannot encode, so that printing never fails.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Kubernetes sets CASTLINE_PORT to a tcp:// URL in every pod that can see a service named "castline". That value is
    # not meant for --port, which would reject it.
    if "://" in os.environ.get("CASTLINE_PORT", ""):
        del os.environ["CASTLINE_PORT"]
    app()
